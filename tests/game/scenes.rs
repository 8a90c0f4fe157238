//! What a scene's nodes become: parts with their own meshes, volumes, colliders, lights and things that move.

use serde_json::{Value, json};

use crate::building::scene;
use crate::importing::{bytes_of, embedded};
use crate::workshop::{Workshop, named, shared};

/// A scene of these nodes on a floor, and its world after a script.
fn played(nodes: Value, change: impl FnOnce(&mut Value), script: &str) -> (Value, String) {
    let mut file: Value = serde_json::from_str(&scene(nodes)).unwrap();
    let floor =
        json!({"name": "Floor", "mesh": 0, "scale": [30, 1, 30], "translation": [0, -1, 0]});
    file["nodes"]
        .as_array_mut()
        .unwrap()
        .extend([floor, json!({"name": "Start", "extras": {"kind": "player"}})]);
    change(&mut file);
    let shop = Workshop::new().with("a.gltf", file.to_string()).with("a.script", script);
    let told = shop.ends(0, "run a.gltf --script a.script --sync-test 4 -o a.ttr").err;
    (shop.json("dump a.ttr"), told)
}

/// Adds an accessor of floats.
fn add(file: &mut Value, shape: &str, count: usize, numbers: &[f32]) -> usize {
    let mut push = |list: &str, item| {
        let list = file[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    };
    let buffer = push("buffers", embedded(&bytes_of(numbers.iter().copied())));
    let view = push("bufferViews", json!({"buffer": buffer, "byteLength": 4 * numbers.len()}));
    push(
        "accessors",
        json!({"bufferView": view, "componentType": 5126, "count": count, "type": shape}),
    )
}

/// Has a node go from one value to another in a second.
fn animate(file: &mut Value, node: usize, path: &str, values: &[f32]) {
    let (input, output) = (
        add(file, "SCALAR", 2, &[0.0, 1.0]),
        add(file, if values.len() == 8 { "VEC4" } else { "VEC3" }, 2, values),
    );
    let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
    file["animations"] = json!([{"name": "Act", "samplers": [{"input": input, "output": output}], "channels": [channel]}]);
}

#[test]
fn a_part_keeps_its_own_mesh_and_colour_and_works() {
    let nodes = json!([
        {"name": "Door", "mesh": 0, "scale": [1, 1.5, 0.1], "translation": [6, 1.5, 0], "extras": {"kind": "door", "power": "Lever"}},
        {"name": "Lever", "mesh": 0, "scale": [0.2, 0.9, 0.2], "translation": [0, 0.9, -1.5], "extras": {"kind": "switch"}},
        {"name": "Lift", "mesh": 0, "scale": [1, 0.1, 1], "translation": [-6, 0.1, 0], "extras": {"kind": "platform", "travel": [0, 2, 0]}},
        {"name": "Gate", "mesh": 0, "scale": [1, 1, 0.1], "translation": [0, 1, 9], "extras": {"kind": "exit"}},
        {"name": "Glass", "mesh": 0, "scale": [1, 1, 0.1], "translation": [9, 1, 9], "extras": {"kind": "mirror"}},
    ]);
    let script = "expect objects[Lever].color == \"#ffffff\"\nuse\nwait 60\nexpect doors[Door].angle > 60\nexpect objects[Lift].position.y > 1\nwalk to 0 9\nexpect solved";
    let (dump, told) = played(nodes, |_| {}, script);
    assert_eq!(told, "");
    for (name, volume) in [("Door", 1.2), ("Lift", 0.8), ("Gate", 0.8), ("Glass model", 0.8)] {
        let object = named(&dump, "objects", name);
        assert!(
            (object["volume"].as_f64().unwrap() - volume).abs() < 1e-4
                && object["color"] == "#ffffff",
            "{object}"
        );
    }
}

#[test]
fn an_emptys_scale_sizes_a_volume_and_godots_names_are_obeyed() {
    let nodes = json!([
        {"name": "Zone", "scale": [1, 2, 3], "translation": [9, 0, 0], "extras": {"kind": "trigger"}},
        {"name": "Horn", "scale": [4, 4, 4], "translation": [-9, 0, 0], "extras": {"kind": "emitter"}},
        {"name": "Wall-colonly.001", "mesh": 0, "translation": [0, 1, -3]},
        {"name": "Guide-noimp", "mesh": 0, "children": [4]},
        {"name": "Ruler", "mesh": 0},
        {"name": "Crate-rigid", "mesh": 0, "translation": [5, 4, 5]},
    ]);
    let script = "walk forward 90\nexpect players[0].position.z > -2\nexpect objects[Crate-rigid].position.y < 1.1\nexpect parts[Horn].amount == 4";
    let (dump, told) = played(nodes, |_| {}, script);
    assert_eq!((&*told, &named(&dump, "objects", "Zone")["volume"]), ("", &json!(48.0)));
    assert_eq!(named(&dump, "objects", "Wall-colonly.001")["visible"], false);
    assert_eq!(dump["tables"]["objects"].as_array().unwrap().len(), 5);
}

#[test]
fn a_nameless_child_with_the_mesh_is_part_of_its_named_parent() {
    let nodes = json!([
        {"name": "Crate", "translation": [4, 3, 0], "children": [1], "extras": {"body": "dynamic"}},
        {"mesh": 0, "scale": [0.5, 0.5, 0.5], "translation": [0, 0.5, 0]},
    ]);
    let (dump, _) = played(
        nodes,
        |_| {},
        "wait 90\nexpect objects[Crate].position.y < 0.05\nexpect objects[Crate].volume == 1",
    );
    assert_eq!(dump["tables"]["objects"].as_array().unwrap().len(), 2);
}

#[test]
fn a_node_moves_as_its_keys_say_also_within_a_scaled_and_mirrored_parent() {
    let nodes = json!([
        {"name": "Rig", "translation": [0, 5, 0], "scale": [-2, 2, 2], "children": [1]},
        {"name": "Arm", "translation": [1, 0, 0], "children": [2], "extras": {"loop": false}},
        {"name": "Tip", "mesh": 0, "translation": [1, 0, 0], "scale": [0.1, 0.1, 0.1]},
    ]);
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let turn = |file: &mut Value| {
        animate(file, 1, "rotation", &[0.0, 0.0, 0.0, 1.0, 0.0, half, 0.0, half])
    };
    let (dump, _) = played(nodes, turn, "expect objects[Tip].position.x < -3.99\nwait 70");
    let place = &named(&dump, "objects", "Tip")["position"];
    assert!(
        [-2.0, 5.0, -2.0]
            .iter()
            .enumerate()
            .all(|(i, x)| (place[i].as_f64().unwrap() - x).abs() < 1e-3),
        "{place}"
    );
}

#[test]
fn a_loop_that_jumps_back_flings_nobody_and_never_drifts() {
    let nodes =
        json!([{"name": "Belt", "mesh": 0, "scale": [4, 0.05, 4], "translation": [0, -0.03, 0]}]);
    let slide =
        |file: &mut Value| animate(file, 0, "translation", &[0.0, -0.03, 0.0, 1.0, -0.03, 0.0]);
    let (dump, _) = played(
        nodes,
        slide,
        "wait 121\nexpect players[0].position.x > 1.7 and players[0].position.x < 2.1\nwait 1200",
    );
    assert!(named(&dump, "objects", "Belt")["position"][0].as_f64().unwrap().abs() < 1e-6);
}

#[test]
fn a_skin_ignores_its_nodes_transform_and_plays_its_clip() {
    let nodes = json!([
        {"name": "Armature", "scale": [0.01, 0.01, 0.01], "translation": [5, 1, 0], "children": [1, 2]},
        {"name": "Bone", "scale": [100, 100, 100]},
        {"name": "Body", "mesh": 1, "skin": 0},
    ]);
    let skin = |file: &mut Value| {
        let (joints, weights) = (
            add(file, "VEC4", 8, &[0.0; 32]),
            add(file, "VEC4", 8, &[1.0, 0.0, 0.0, 0.0].repeat(8)),
        );
        let mesh = json!({"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights}, "indices": 1}]});
        file["meshes"].as_array_mut().unwrap().push(mesh);
        file["skins"] = json!([{"joints": [1]}]);
        animate(file, 1, "translation", &[0.0, 0.0, 0.0, 0.0, 100.0, 0.0]);
    };
    played(
        nodes,
        skin,
        "expect objects[Body].volume > 7.99 and objects[Body].volume < 8.01\nexpect animations[Body].clip == Act",
    );
}

#[test]
fn lights_have_blenders_watts_and_an_export_without_any_says_what_to_tick() {
    let nodes = json!([{"name": "Lamp", "translation": [0, 3, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}}]);
    let spot = json!({"type": "spot", "intensity": 5435.14, "spot": {"outerConeAngle": 0.5, "innerConeAngle": 0.25}});
    let script = "expect lamps[Lamp].watts > 99.9 and lamps[Lamp].watts < 100.1\nexpect lamps[Lamp].cone > 57.2 and lamps[Lamp].blend == 0.5\nexpect lights[0].intensity == 0";
    played(nodes, |file| file["extensions"]["KHR_lights_punctual"]["lights"][0] = spot, script);

    let mut bare: Value = serde_json::from_str(&scene(json!([{"mesh": 0}]))).unwrap();
    bare["asset"]["generator"] = "Khronos glTF Blender I/O v4.5".into();
    Workshop::new()
        .with("a.gltf", bare.to_string())
        .ends(0, "check a.gltf")
        .tells(&["tick Custom Properties, Cameras and Punctual Lights"]);
}

#[test]
#[cfg_attr(not(blender_room), ignore = "it needs ../shared/blender")]
fn the_rooms_windmill_turns_and_its_lift_takes_the_player_to_the_exit() {
    let script = "wait 30\nexpect objects[BladeA].rotation.z < -0.2
        walk to 0 -2.2\nwait until keyframes[Lift].played_ticks >= 240\nwalk to 0 -3.5
        wait until players[0].position.y > 1.95\nwalk to 0 -5.4\nexpect solved";
    let shop = Workshop::new().with("a.script", script);
    assert_eq!(
        shop.ends(
            0,
            &format!(
                "run '{}' --script a.script --sync-test 8",
                shared("blender/room.glb").display()
            )
        )
        .err,
        ""
    );
}

#[test]
fn a_kind_or_a_key_by_another_name_gets_the_right_one() {
    let (_, told) = played(
        json!([{"name": "Sconce", "mesh": 0, "translation": [9, 9, 9], "extras": {"kind": "lamp"}}]),
        |_| {},
        "",
    );
    assert!(
        told.contains(
            "node `Sconce`: there is no kind `lamp`, so the node is left out; a lamp is a `light`"
        ),
        "{told}"
    );
    let shop = Workshop::new()
        .with("a.toml", "sky.exposure = 1\nlight = [{ energy = 9 }]\ndoor = [{ node = 'a' }]");
    shop.ends(2, "check a.toml").tells(&["belongs at the top", "its `watts`", "needs a `model`"]);
}
