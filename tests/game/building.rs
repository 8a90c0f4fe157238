//! Templates, arrays, includes, scenes, signs and the schema.

use base64::Engine;
use serde_json::{Value, json};

use crate::mechanics;
use crate::workshop::{Workshop, named};

fn loaded(shop: &Workshop, level: &str) -> Value {
    shop.ends(0, &format!("run {level} --ticks 60 -o a.ttr"));
    shop.json("dump a.ttr")
}

#[track_caller]
fn assert_near(found: &Value, wanted: [f64; 3]) {
    assert!(
        (0..3).all(|axis| (found[axis].as_f64().unwrap() - wanted[axis]).abs() < 0.05),
        "{found} is not {wanted:?}"
    );
}

#[test]
fn a_level_is_laid_over_what_it_includes_and_arrays_repeat_a_template() {
    let shop = Workshop::new().with("a.toml", "include = 'kit/kit.toml'
        template.red = { like = 'block', color = '#ff0000' }
        object = [
            { name = 'floor', color = '#00ff00' },
            { name = 'row', like = 'red', sphere = 1, position = [1, 0, 0], at = [[0, 0, 0], [0, 5, 0]], array = { count = 3, step = [2, 0, 0] } },
            { name = 'ring', like = 'block', position = [0, 0, -4], array = { count = 4, turn = 90, around = [0, 0, 0] } },
        ]");
    std::fs::create_dir(shop.path("kit")).unwrap();
    shop.write("kit/kit.toml", "template.block = { box = [1, 2, 1], color = '#0000ff' }\nobject = [{ name = 'floor', box = [9, 1, 9] }]\nexit = [{ next = '../a.toml' }]");
    let dump = loaded(&shop, "a.toml");
    let object = |name| named(&dump, "objects", name);
    assert_eq!(
        (&object("floor")["volume"], &object("floor")["color"]),
        (&json!(81.0), &json!("#00ff00"))
    );
    assert_eq!(
        (&object("row-6")["color"], &object("row-6")["tags"], &object("exit1")["next"]),
        (&json!("#ff0000"), &json!(["row"]), &json!("a.toml"))
    );
    assert_near(&object("row-6")["position"], [5.0, 5.0, 0.0]);
    assert_near(&object("ring-2")["position"], [-4.0, 0.0, 0.0]);
}

#[test]
fn a_mistake_is_named_once_in_the_file_that_has_it() {
    for (level, kit, told) in [
        (
            "include = 'kit.toml'\nobject = [{ like = 'a', array = { count = 9 } }]",
            "\n[template.a]\nbox = [1, 1, 1]\ncolour = 1",
            "kit.toml:4:1: unknown key `colour`",
        ),
        ("include = 'kit.toml'", "include = 'a.toml'", "kit.toml:1:11: `a.toml` includes itself"),
        ("include = 'nothing.toml'", "", "a.toml:1:11: nothing.toml"),
        ("template.a.like = 'a'\nobject = [{ like = 'a', sphere = 1 }]", "", "in a cycle"),
        ("template.ab.sphere = 1\nobject = [{ like = 'abc' }]", "", "there is no `[template.abc]`"),
        (
            "object = [{ sphere = 1, array = [{ count = 9999 }, { count = 9999 }] }]",
            "",
            "at most 100000 members",
        ),
        ("sign = [{ text = { fr = 'Non' } }]", "", "`text` must be text in quotes, or"),
        (
            "include = 'kit.toml'\nobject = [{ name = 'crat', carry = true }]",
            "object = [{ name = 'crate', sphere = 1 }]",
            "did you mean `crate`",
        ),
        ("object = [{ shape = 'arc' }]", "", "`shape` cannot be `arc`"),
    ] {
        let told_all =
            Workshop::new().with("a.toml", level).with("kit.toml", kit).ends(2, "check a.toml").err;
        assert_eq!(told_all.matches(told).count(), 1, "{told_all}");
    }
}

/// A scene whose one mesh is a cube with sides of 2.
pub(crate) fn scene(nodes: Value) -> String {
    let corners = (0..8)
        .flat_map(|i| [1, 2, 4].map(|bit| if i & bit == 0 { -1f32 } else { 1.0 }))
        .flat_map(f32::to_le_bytes);
    let faces =
        [[0u8, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let bytes = Vec::from_iter(
        corners.chain(faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d])),
    );
    json!({
        "asset": { "version": "2.0" },
        "nodes": nodes,
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
        "cameras": [{ "type": "perspective", "perspective": { "yfov": 0.6, "aspectRatio": 1.5, "znear": 0.1 } }],
        "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "directional", "color": [1, 0, 0] }] } },
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3" }, { "bufferView": 1, "componentType": 5121, "count": 36, "type": "SCALAR" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 96 }, { "buffer": 0, "byteOffset": 96, "byteLength": 36 }],
        "buffers": [{ "byteLength": 132, "uri": format!("data:;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes)) }],
    })
    .to_string()
}

fn room() -> Workshop {
    Workshop::new().with("room.gltf", scene(json!([
        { "name": "Floor", "mesh": 0, "scale": [10, 1, 10], "translation": [50, 19, 0] },
        { "name": "Roof", "mesh": 0, "scale": [10, 0.1, 10], "translation": [50, 25, 0] },
        { "name": "Shelf", "translation": [50, 22, 0], "children": [3, 4] },
        { "name": "Crate#1", "mesh": 0, "scale": [-0.5, 0.5, 0.5], "extras": { "body": "dynamic", "carry": 1, "color": [0, 1, 0, 1], "tags": "a, b", "addon": { "x": null } } },
        { "name": "Way out", "translation": [0, -2, -8], "extras": { "kind": "exit" } },
        { "name": "Camera", "camera": 0, "translation": [50, 40, 30] },
        { "name": "Sun", "rotation": [-0.5, 0, 0, 0.866], "extensions": { "KHR_lights_punctual": { "light": 0 } } },
    ])))
}

#[test]
fn a_scene_is_a_level_with_a_safe_start_a_camera_its_sun_and_its_properties() {
    let shop = room().with("room.script", "take\nwalk to 50 -8\nexpect solved");
    let dump = loaded(&shop, "room.gltf");
    let (player, light) = (&dump["tables"]["players"][0], &dump["tables"]["lights"][0]);
    assert!(
        player["grounded"] == true && (player["position"][1].as_f64().unwrap() - 20.0).abs() < 0.05,
        "{player}"
    );
    assert_near(&named(&dump, "objects", "Crate_1")["position"], [50.0, 20.5, 0.0]);
    assert_eq!(
        ["color", "tags"].map(|key| &named(&dump, "objects", "Crate_1")[key]),
        [&json!("#00ff00"), &json!(["a", "b", "usable"])]
    );
    assert_near(&light["sun"], [0.0, 0.866, 0.5]);
    assert_eq!(
        (&light["color"], dump["tables"]["objects"].as_array().unwrap().len()),
        (&json!("#ff0000"), 5)
    );
    shop.ends(0, "run room.gltf --solution --sync-test 4")
        .tells(&["room.gltf: node `Crate_1`: unknown key `addon`"]);
}

#[test]
fn a_level_changes_a_scenes_nodes_by_name_and_takes_photos_from_its_cameras() {
    let shop = room().with("a.toml", "scene = 'room.gltf'\nobject = [{ name = 'Crate_1', body = 'fixed' }]\nphoto = [{ from = { camera = 'Camera' } }]");
    let dump = loaded(&shop, "a.toml");
    assert_near(&named(&dump, "objects", "Crate_1")["position"], [50.0, 22.0, 0.0]);
    assert_eq!(dump["tables"]["prefabs"].as_array().unwrap().len(), 1);
}

#[test]
fn a_scene_with_nowhere_to_stand_gets_a_ground() {
    let shop =
        Workshop::new().with("a.gltf", scene(json!([{ "mesh": 0, "scale": [0.1, 0.1, 0.1] }])));
    assert_eq!(loaded(&shop, "a.gltf")["tables"]["players"][0]["grounded"], true);
}

#[test]
fn the_schema_has_every_key_of_every_level_with_its_type() {
    fn check(value: &Value, schema: &Value, path: &str, missing: &mut Vec<String>) {
        let schema = if schema["anyOf"].is_array() {
            &schema["anyOf"][usize::from(value.is_array())]
        } else {
            schema
        };
        let kind = match value {
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Array(_) => "array",
            _ => "object",
        };
        if schema.is_null()
            || !schema["type"].is_null()
                && !schema["type"].to_string().replace("integer", "number").contains(kind)
        {
            return missing.push(path.into());
        }
        // The pins of a view's nodes are the program's to choose.
        if !schema["properties"].is_null() && !path.starts_with(".view") {
            value.as_object().into_iter().flatten().for_each(|(key, value)| {
                check(value, &schema["properties"][key], &format!("{path}.{key}"), missing)
            });
        }
        value
            .as_array()
            .into_iter()
            .flatten()
            .filter(|item| item.is_object())
            .for_each(|item| check(item, &schema["items"], path, missing));
    }
    let (schema, mut missing) = (Workshop::new().ends(0, "schema").json(), Vec::new());
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let own = ["levels", "levels/kit", "levels/gallery", "tests/mechanics"]
        .map(|folder| root.join(folder));
    let folders =
        own.into_iter().chain(["gallery", "tests"].into_iter().flat_map(mechanics::folders));
    for path in folders.flat_map(|folder| mechanics::levels_in(&folder)) {
        check(&toml::from_slice(&std::fs::read(path).unwrap()).unwrap(), &schema, "", &mut missing);
    }
    assert_eq!(missing, [""; 0]);
    assert!(
        schema
            .pointer("/properties/object/items/properties/material/examples")
            .unwrap()
            .as_array()
            .unwrap()
            .contains(&json!("brick"))
    );
}

#[test]
fn a_level_reads_only_levels_and_models_and_a_recording_says_what_it_embeds() {
    let shop = room().with("secret.txt", "name = 'secret'");
    for level in [
        "include = 'secret.txt'",
        "exit = [{ next = 'secret.txt' }]",
        "window = [{ level = 'secret.txt' }]",
        "photo = [{ from = { level = 'secret.txt', camera = 'a' } }]",
    ] {
        shop.write("a.toml", level);
        shop.ends(2, "check a.toml").tells(&["secret.txt is no level"]);
    }
    shop.write(
        "thief.gltf",
        shop.text("room.gltf").replace("data:;base64,", "secret.txt\",\"name\":\""),
    );
    shop.ends(2, "check thief.gltf").tells(&["`secret.txt` is not a .bin file"]);
    shop.ends(0, "run room.gltf -o a.ttr");
    let embeds = shop.json("info a.ttr")["embeds"].take();
    assert!(
        embeds["mesh"]["count"].as_u64() >= Some(2) && embeds["text"]["count"] == 1,
        "{embeds}"
    );
}
