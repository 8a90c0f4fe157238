//! glTF's materials, as they are drawn and exported.

use glam::Vec3;
use image::RgbaImage;
use serde_json::{Value, json};
use tintype_kernel::Blobs;
use tintype_render::Quality;
use tintype_services::mesh::{Mesh, Texture};
use tintype_services::model::{self, Model};
use tintype_services::{Disk, Pose};

use crate::importing::{bytes_of, changed, embedded, load, textured};
use crate::pictures::sized_shot;
use crate::studio::{QUALITIES, Studio};
use crate::workshop::Workshop;

/// A square with sides of 2 that faces +Z. Its second coordinates run the other way across.
fn square(material: Value) -> Value {
    let corners = [[-1f32, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let bytes = bytes_of(corners.into_iter().flat_map(|[x, y]| {
        [x, y, 0.0, 0.5 + x / 2.0, 0.5 - y / 2.0, 0.5 - x / 2.0, 0.5 - y / 2.0]
    }));
    let accessor = |offset, shape| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 6, "type": shape});
    json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2}, "material": 0}]}],
        "materials": [material],
        "textures": [{"source": 0}],
        "images": [{"uri": "halves.png"}],
        "accessors": [accessor(0, "VEC3"), accessor(12, "VEC2"), accessor(20, "VEC2")],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len(), "byteStride": 28}],
        "buffers": [embedded(&bytes)],
    })
}

fn halves(shop: &Workshop, [left, right]: [[u8; 4]; 2]) {
    RgbaImage::from_fn(64, 64, |x, _| if x < 32 { left } else { right }.into())
        .save(shop.path("halves.png"))
        .unwrap();
}

/// The colours of the left and the right half of such a square.
fn sides(studio: &mut Studio, material: Value, texels: [[u8; 4]; 2], keys: &str) -> [Vec3; 2] {
    halves(&studio.shop, texels);
    studio.shop.write("a.gltf", square(material).to_string());
    studio
        .set(&format!("{keys}\nplayer.position = [0, 0, 900]\nobject = [{{ model = 'a.gltf' }}]"));
    [-0.5, 0.5].map(|x| studio.color([x, 0.0, 2.0], [x, 0.0, 0.0]))
}

const BLACK_AND_WHITE: [[u8; 4]; 2] = [[0, 0, 0, 255], [255; 4]];
const NIGHT: &str =
    "sun.intensity = 0\nsky = { zenith = '#000', horizon = '#000', ground = '#000' }";

#[test]
fn each_texture_does_its_part_by_its_own_coordinates() {
    let mut studio = Studio::new(Quality::Fast);
    let matte = json!({"metallicFactor": 0});
    let glowing = |texture| json!({"emissiveFactor": [0.1, 0, 0], "emissiveTexture": texture, "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 5}}});
    let [left, right] = sides(&mut studio, glowing(json!({"index": 0})), BLACK_AND_WHITE, NIGHT);
    assert_eq!((left, right.round()), (Vec3::ZERO, Vec3::X * 188.0));
    let mut both = glowing(json!({"index": 0, "texCoord": 1}));
    both["pbrMetallicRoughness"] = json!({"baseColorTexture": {"index": 0}});
    assert_eq!(sides(&mut studio, both, BLACK_AND_WHITE, NIGHT), [right, left]);

    let [hidden, open] = sides(
        &mut studio,
        json!({"pbrMetallicRoughness": matte, "occlusionTexture": {"index": 0}}),
        BLACK_AND_WHITE,
        "sun.intensity = 0",
    );
    assert!(hidden.z < 30.0 && open.z > 130.0, "{hidden} {open}");

    // The left half leans up the image and the right half down, under a sun from above.
    let bumpy = json!({"pbrMetallicRoughness": matte, "normalTexture": {"index": 0}});
    let sun = NIGHT.replace("sun.intensity = 0", "sun = { yaw = 180, pitch = 60 }");
    let [up, down] =
        sides(&mut studio, bumpy.clone(), [[128, 218, 218, 255], [128, 38, 218, 255]], &sun);
    assert!(up.x > down.x + 90.0, "{up} {down}");
    let [towards, away] = sides(
        &mut studio,
        bumpy,
        [[218, 128, 218, 255], [38, 128, 218, 255]],
        &sun.replace("180, pitch = 60", "-120, pitch = 0"),
    );
    assert!(towards.x > away.x + 90.0, "{towards} {away}");

    // A smooth metal shows the horizon, and what is rough and no metal has all the sky's light.
    let metal = json!({"pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}}});
    let sky = "sun.intensity = 0\nsky = { zenith = '#00f', horizon = '#f00', ground = '#00f' }";
    let [mirror, chalk] = sides(&mut studio, metal, [[0, 0, 255, 255], [0, 255, 0, 255]], sky);
    assert!(mirror.x > 220.0 && mirror.z < 70.0 && chalk.z > 90.0, "{mirror} {chalk}");

    let unlit = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "extensions": {"KHR_materials_unlit": {}}});
    assert_eq!(
        sides(&mut studio, unlit, [[200, 100, 0, 255], [255; 4]], NIGHT),
        [Vec3::new(200.0, 100.0, 0.0), Vec3::splat(255.0)]
    );
}

fn film(color: [f32; 4]) -> String {
    let material = json!({"pbrMetallicRoughness": {"baseColorFactor": color}, "alphaMode": "BLEND", "doubleSided": true, "extensions": {"KHR_materials_unlit": {}}});
    square(material).to_string()
}

#[test]
fn what_is_see_through_is_drawn_from_far_to_near_and_alpha_0_is_not_there() {
    for quality in QUALITIES {
        let mut studio = Studio::new(quality);
        let glass = json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1], "metallicFactor": 0, "roughnessFactor": 0}, "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}});
        for (name, file) in [
            ("red", film([1.0, 0.0, 0.0, 0.5])),
            ("blue", film([0.0, 0.0, 1.0, 0.5])),
            ("air", film([1.0, 1.0, 1.0, 0.0])),
            ("glass", square(glass).to_string()),
        ] {
            studio.shop.write(&format!("{name}.gltf"), file);
        }
        studio.set(&format!("{NIGHT}\nplayer.position = [0, 0, 900]\nobject = [{{ model = 'red.gltf' }}, {{ model = 'blue.gltf', position = [0, 0, 1] }}]"));
        let [front, back] = [4.0, -4.0].map(|z| studio.color([0.0, 0.0, z], [0.0; 3]));
        assert!(
            front.abs_diff_eq(Vec3::new(64.0, 0.0, 128.0), 2.0)
                && back.abs_diff_eq(Vec3::new(128.0, 0.0, 64.0), 2.0),
            "{front} {back}"
        );

        let wall = |more: &str| {
            format!(
                "sun = {{ yaw = 180, pitch = 20 }}\nplayer.position = [0, 0, 900]\nobject = [{{ box = [9, 9, 1], position = [0, 0, -2], color = '#fff' }}, {more}]"
            )
        };
        let [bare, aired] = ["", "{ model = 'air.gltf' }"]
            .map(|more| studio.set(&wall(more)).view([1.0, 0.0, 4.0], [0.0; 3]));
        assert!(crate::illusion::likeness(&bare, &aired) == 1.0, "{quality:?}");
        let tinted = studio.set(&wall("{ model = 'glass.gltf' }")).color([1.0, 0.0, 4.0], [0.0; 3]);
        assert!(tinted.y > 220.0 && tinted.x < 60.0, "{quality:?} {tinted}");
    }
}

#[test]
fn a_placed_pane_is_sorted_with_the_worlds_own_also_in_a_mirror() {
    let level = format!(
        "{NIGHT}\nplayer.holds = 'c'\ncamera = [{{ name = 'c', only = 'red', cuts = false, backdrop = false }}]
        mirror = [{{ position = [0, 1.6, -9] }}]
        object = [
            {{ box = [1, 1, 1], position = [0, -0.5, 0] }},
            {{ name = 'red', model = 'red.gltf', position = [0, 1.6, 4], scale = 0.4 }},
            {{ model = 'blue.gltf', position = [0, 1.6, -3], scale = 0.4 }},
        ]"
    );
    let shop = Workshop::new()
        .with("level.toml", level)
        .with("red.gltf", film([1.0, 0.0, 0.0, 0.5]))
        .with("blue.gltf", film([0.0, 0.0, 1.0, 0.5]));
    shop.record("a", "look 180 0\ntake\nlook 0 0\nplace");
    let is_redder = |view: &str| {
        let [red, _, blue] =
            sized_shot(&shop, "vulkan", &format!("a.ttr --no-hud --size 64x64 {view}"))
                .get_pixel(32, 32)
                .0;
        assert!(red > 30 && blue > 30, "{view}: {red} {blue}");
        red > blue
    };
    let views = [
        "--eye 1,1.6,-1 --target 0,1.6,-3.5",
        "--eye -1,1.6,-6 --target 0,1.6,-3.5",
        "--eye 0,1.6,-8 --target 0,1.6,-9",
    ];
    assert_eq!(views.map(is_redder), [false, true, true]);
}

#[test]
fn a_material_survives_a_cut_a_blob_and_an_export() {
    let (shop, blobs) = (Workshop::new(), Blobs::default());
    halves(&shop, BLACK_AND_WHITE);
    let turned = json!({"index": 0, "extensions": {"KHR_texture_transform": {"rotation": 0.5, "scale": [2, 1]}}});
    let material = json!({
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": turned, "metallicFactor": 0.25},
        "normalTexture": {"index": 0, "scale": 2}, "occlusionTexture": {"index": 0, "texCoord": 1, "strength": 0.5},
        "emissiveFactor": [1, 0.5, 0], "alphaMode": "BLEND",
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}, "KHR_materials_transmission": {"transmissionFactor": 0.5}},
    });
    let whole = load(&shop, &square(material), &blobs).mesh;
    let frustum =
        tintype_services::geometry::Frustum { eye: Pose::at(Vec3::Z), lens: Default::default() };
    let mut bytes = Vec::new();
    tintype_kernel::Blob::encode(&frustum.intersection(&whole), &mut bytes);
    let piece: Mesh = tintype_kernel::Blob::decode(&bytes).unwrap();
    shop.write("b.glb", model::to_glb(&piece, Default::default(), &blobs).unwrap());
    let read = Model::load(&Disk, &shop.path("b.glb"), &blobs).unwrap().mesh;
    assert_eq!(read.materials(), whole.materials());
    assert!(read.bounds().max.x < 0.6);
    assert!(
        read.vertices()
            .iter()
            .all(|it| (it.uv.x + it.second_uv.x - 1.0).abs() < 1e-5 && it.uv.x != it.second_uv.x
                || it.uv.x == 0.5)
    );
}

#[test]
fn a_cap_has_the_colour_that_most_of_its_solid_has() {
    let (shop, blobs) = (Workshop::new(), Blobs::default());
    // The cube's coordinates are its x and y, so this makes all but its underside white.
    let shrunk = json!({"KHR_texture_transform": {"scale": [0.5, 0.5], "offset": [0.25, 0.25]}});
    RgbaImage::from_fn(64, 64, |_, y| if y < 30 { [0, 60, 0, 255] } else { [255; 4] }.into())
        .save(shop.path("a.png"))
        .unwrap();
    let file = changed(textured("a.png"), |file| {
        file["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = shrunk
    });
    let whole = load(&shop, &file, &blobs).mesh;
    let cut = tintype_services::geometry::Frustum {
        eye: Pose::at(Vec3::new(0.5, 0.5, 1.2)),
        lens: Default::default(),
    }
    .difference(&whole);
    let pixels =
        blobs.get::<Texture>(whole.materials()[0].texture.unwrap()).unwrap().pixels().unwrap();
    let caps = Vec::from_iter(
        cut.surface()
            .filter(|triangle| triangle.is_cap())
            .map(|it| cut.vertices()[it.corners[0] as usize].uv * 64.0),
    );
    assert!(
        !caps.is_empty()
            && caps.iter().all(|uv| pixels.get_pixel(uv.x as u32, uv.y as u32).0 == [255; 4]),
        "{caps:?}"
    );
}
