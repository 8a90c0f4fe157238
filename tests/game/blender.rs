//! `.blend` files, with a real Blender.

use serde_json::Value;

use crate::desktop::Desktop;
use crate::workshop::{Ended, Workshop, named};

/// Blender's own first scene, with a floor, hidden things, and a script that would run on opening.
fn save(shop: &Workshop, cube_height: u32) {
    let python = format!(
        "import bpy
bpy.data.objects['Cube'].location.z = {cube_height}
bpy.data.objects['Cube']['tags'] = 'prize'
for name, size, height in [('Floor', 40, -21), ('Cutter', 1, 9), ('Wall-colonly', 1, 20)]:
    bpy.ops.mesh.primitive_cube_add(size=size, location=(0, 0, height))
    bpy.context.object.name, bpy.context.object.hide_render = name, name != 'Floor'
bpy.ops.object.light_add(type='AREA', location=(0, 0, 6))
tree = bpy.data.materials['Material'].node_tree
glass, noise = tree.nodes.new('ShaderNodeBsdfGlass'), tree.nodes.new('ShaderNodeTexNoise')
tree.links.new(glass.outputs[0], tree.nodes['Material Output'].inputs[0])
tree.links.new(noise.outputs[1], glass.inputs[0])
bpy.data.lights['Light']['shadows'] = 0
bpy.data.lights['Light'].keyframe_insert('energy')
text = bpy.data.texts.new('greeting.py')
text.write(\"open('greeted', 'w')\")
text.use_module = True
bpy.ops.wm.save_as_mainfile(filepath={:?})",
        shop.path("my room.blend")
    );
    let mut blender = shop.tool("blender");
    blender.args([
        "--background",
        "--factory-startup",
        "--python-exit-code",
        "1",
        "--python-expr",
        &python,
    ]);
    let ended = Ended::from(blender.output().expect("scripts/test installs Blender"));
    assert_eq!(ended.status, Some(0), "{ended:?}");
}

#[test]
fn a_blend_file_is_played_without_its_scripts_and_reloads_when_it_is_saved() {
    let shop = Workshop::new();
    save(&shop, 3);
    shop.ends(0, "run 'my room.blend' --ticks 1 -o a.ttr")
        .tells(&["`Material` has a Noise Texture", "the settings of `Light` are animated"]);
    shop.ends(0, "export a.ttr -o a.glb");
    assert!(String::from_utf8_lossy(&shop.read("a.glb")).contains("transmissionFactor"));
    let desk = Desktop::play(shop, "vulkan", "play 'my room.blend' -o played.ttr");
    let dump = desk.until("a tick", |dump| dump["tick"] != 0);
    let objects = dump["tables"]["objects"].as_array().unwrap();
    assert_eq!(named(&dump, "objects", "Cube")["tags"][0], "prize");
    assert!(
        named(&dump, "objects", "Wall-colonly")["visible"] == false
            && objects.iter().all(|it| it["name"] != "Cutter")
    );
    assert!((named(&dump, "lamps", "Light")["watts"].as_f64().unwrap() - 1000.0).abs() < 1.0);
    assert_eq!(named(&dump, "lamps", "Light")["shadows"], false);
    assert_eq!(named(&dump, "lamps", "Area")["cone"], 180.0);
    assert_eq!(dump["tables"]["lights"][0]["clouds"], 0.0);
    assert!(!desk.shop.path("greeted").exists());

    save(&desk.shop, 5);
    let is_higher = |dump: &Value| named(dump, "objects", "Cube")["position"][1] == 5.0;
    desk.until_in(|| Some("played-my-room.ttr".into()), is_higher);
}

#[test]
fn a_missing_blender_and_a_damaged_file_are_told_apart() {
    let shop = Workshop::new().with("a.blend", "no blend");
    shop.ends(2, "check a.blend").tells(&["a.blend", "Blender could not export it", "format"]);
    let ended = Ended::from(
        shop.command("check a.blend").env("BLENDER", shop.path("nothing")).output().unwrap(),
    );
    ended.tells(&["a.blend", "it needs Blender", "export the scene as .glb"]);
}
