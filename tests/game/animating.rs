//! Skins, morphs and clips, and photos of them.

use base64::Engine;
use serde_json::json;

use crate::illusion::likeness;
use crate::pictures::sized_shot;
use crate::workshop::{Workshop, named, shared};

/// A tetrahedron. In one second, the clip `grow` morphs its tip from 1 m up to 3 m, and `lean` has the
/// tip's joint carry it 2 m to the right.
fn model() -> String {
    let floats = |values: &[f32]| Vec::from_iter(values.iter().flat_map(|x| x.to_le_bytes()));
    let arrays = [
        ("VEC3", 4, 5126, floats(&[0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 1., 0.])),
        ("SCALAR", 12, 5121, vec![0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2]),
        ("VEC3", 4, 5126, floats(&[0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 2., 0.])),
        ("VEC4", 4, 5121, [[0; 4], [0; 4], [0; 4], [1, 0, 0, 0]].concat()),
        ("VEC4", 4, 5126, floats(&[1., 0., 0., 0.].repeat(4))),
        ("SCALAR", 2, 5126, floats(&[0., 1.])),
        ("VEC3", 2, 5126, floats(&[0., 0., 0., 2., 0., 0.])),
    ];
    let encoded = |bytes: &[u8]| {
        format!(
            "data:application/octet-stream;base64,{}",
            base64::engine::general_purpose::STANDARD.encode(bytes)
        )
    };
    let clip = |name, node, path, output| json!({ "name": name, "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }], "samplers": [{ "input": 5, "output": output }] });
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 1] }],
        "nodes": [{ "mesh": 0, "skin": 0 }, { "children": [2] }, {}],
        "skins": [{ "joints": [1, 2] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "JOINTS_0": 3, "WEIGHTS_0": 4 }, "indices": 1, "targets": [{ "POSITION": 2 }] }] }],
        "animations": [clip("grow", 0, "weights", 5), clip("lean", 2, "translation", 6)],
        "buffers": Vec::from_iter(arrays.iter().map(|(.., bytes)| json!({ "uri": encoded(bytes), "byteLength": bytes.len() }))),
        "bufferViews": Vec::from_iter(arrays.iter().enumerate().map(|(i, (.., bytes))| json!({ "buffer": i, "byteLength": bytes.len() }))),
        "accessors": Vec::from_iter(arrays.iter().enumerate().map(|(i, (shape, count, component, _))| json!({ "bufferView": i, "type": shape, "count": count, "componentType": component }))),
    })
    .to_string()
}

fn stage(actor: &str) -> String {
    format!("player = {{ holds = 'instant' }}\ncamera = [{{ name = 'instant' }}]\nswitch = [{{ position = [0, 0, 1] }}]
        object = [{{ box = [60, 1, 60], position = [0, -0.5, 0] }}, {{ name = 'actor', {actor} }}]\n")
}

#[test]
fn a_photo_freezes_a_morph_and_a_skin_and_a_cut_stops_the_original() {
    let level = stage("model = 'tip.gltf', clip = 'grow', position = [0, 0, -9]")
        + "rule = [{ when = 'used', then = [{ play = 'actor', clip = 'lean' }] }]";
    let script = "wait 28\ntake\nlook 90 0\nplace
        expect objects[actor~2].max.y == 2\nexpect objects[actor~2].volume == 0.3333\nexpect animations[actor~2] missing
        use\nexpect animations[actor].clip == lean\nlook 0 0\nwait 12\ntake\nlook -90 0\nplace
        expect objects[actor~3].max.y == 1\nexpect objects[actor~3].max.x == 1
        look 0 0\nwait 25\ntake\nlook 180 0\nplace\nexpect objects[actor~4].max.x > 1.4
        mark playing\ntake\nlook 26.5 0\nplace\nexpect animations[actor] missing\nexpect objects[actor] exists\nrewind to playing\nexpect animations[actor] exists";
    let shop = Workshop::new()
        .with("tip.gltf", model())
        .with("level.toml", level)
        .with("level.script", script);
    shop.ends(0, "run level.toml --solution --sync-test 8");
    shop.write("level.toml", stage("model = 'tip.gltf', clip = 'gorw'"));
    shop.ends(2, "check level.toml").tells(&["no clip `gorw`", "grow"]);
}

#[test]
#[cfg_attr(not(public_models), ignore = "it needs ../shared/models")]
fn a_fox_is_photographed_in_mid_stride() {
    let folder = shared("models");
    let actor = format!(
        "model = '{}', scale = 0.03, position = [0, 0, -6], rotation = [90, 0, 0], clip = 'Run'",
        folder.join("Fox.glb").display()
    );
    let shop = Workshop::new().with("level.toml", stage(&actor));
    shop.record("a", "wait 18\ntake\nmark taken\nwait 20\nmark later\nplace\nwait 17");
    let dump = shop.json("dump a.ttr");
    assert!(named(&dump, "objects", "actor~2")["volume"].as_f64() > Some(0.5));
    let [taken, later, placed] = ["taken", "later", "end"].map(|tick| {
        sized_shot(
            &shop,
            "vulkan",
            &format!(
                "a.ttr --tick {tick} --no-hud --size 320x180 --eye 0,1.3,-3.5 --target 0,1.3,-6"
            ),
        )
    });
    let [frozen, moved] = [&placed, &later].map(|other| likeness(&taken, other));
    assert!(frozen > 0.97 && moved < 0.95, "{frozen} {moved}");
}
