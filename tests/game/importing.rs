//! glTF files as people have them, whole and broken.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::{Vec2, Vec3};
use serde_json::{Value, json};
use tintype_kernel::Blobs;
use tintype_services::geometry::{Frustum, Lens};
use tintype_services::mesh::{Mesh, Texture};
use tintype_services::model::{self, Model};
use tintype_services::{Disk, Pose};

use crate::cutting::cuboid;
use crate::workshop::Workshop;

pub(crate) fn bytes_of(floats: impl IntoIterator<Item = f32>) -> Vec<u8> {
    floats.into_iter().flat_map(f32::to_le_bytes).collect()
}

pub(crate) fn embedded(bytes: &[u8]) -> Value {
    json!({"byteLength": bytes.len(), "uri": format!("data:application/octet-stream;base64,{}", STANDARD.encode(bytes))})
}

/// Position, texture coordinates and colour, interleaved. The last two follow from the first.
pub(crate) fn cube_vertices() -> Vec<u8> {
    let corners = cuboid(Vec3::ZERO, Vec3::ONE).into_flattened();
    bytes_of(corners.into_iter().flat_map(|Vec3 { x, y, z }| [x, y, z, x, y, z, 0.5, x]))
}

/// A unit cube with no indices and no normals.
pub(crate) fn cube() -> Value {
    let accessor = |offset, shape| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 36, "type": shape});
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "Root", "children": [1]}, {"mesh": 0}],
        "meshes": [{"name": "Crate", "primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "COLOR_0": 2}}]}],
        "accessors": [accessor(0, "VEC3"), accessor(12, "VEC2"), accessor(20, "VEC3")],
        "bufferViews": [{"buffer": 0, "byteLength": 36 * 32, "byteStride": 32}],
        "buffers": [embedded(&cube_vertices())],
    })
}

pub(crate) fn textured(image: &str) -> Value {
    let mut file = cube();
    file["meshes"][0]["primitives"][0]["material"] = 0.into();
    file["materials"] =
        json!([{"name": "Wood", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
    (file["textures"], file["images"]) = (json!([{"source": 0}]), json!([{"uri": image}]));
    file
}

pub(crate) fn changed(mut file: Value, change: impl FnOnce(&mut Value)) -> Value {
    change(&mut file);
    file
}

pub(crate) fn load(shop: &Workshop, file: &Value, blobs: &Blobs) -> Model {
    shop.write("a.gltf", file.to_string());
    Model::load(&Disk, &shop.path("a.gltf"), blobs).unwrap()
}

fn drill() -> Frustum {
    Frustum {
        eye: Pose::new(Vec3::new(0.2, 0.4, 2.0), -9.0, 4.0, 20.0),
        lens: Lens { fov: 25.0, ..Lens::default() },
    }
}

#[test]
fn outside_files_are_found_by_encoded_and_plain_names() {
    let shop = Workshop::new().with("größe 1.bin", cube_vertices());
    for (name, uri) in
        [("木 a.png", "%E6%9C%A8%20a.png"), ("木 b.jpg", "木 b.jpg"), ("100%.png", "100%25.png")]
    {
        image::RgbImage::from_pixel(4, 2, [200, 0, 0].into()).save(shop.path(name)).unwrap();
        let blobs = Blobs::default();
        let model = load(
            &shop,
            &changed(textured(uri), |file| {
                file["buffers"][0]["uri"] = "gr%C3%B6%C3%9Fe%201.bin".into()
            }),
            &blobs,
        );
        let pixels = blobs
            .get::<Texture>(model.mesh.materials()[0].texture.unwrap())
            .unwrap()
            .pixels()
            .unwrap();
        assert_eq!((pixels.dimensions(), model.mesh.volume()), ((4, 2), 1.0));
    }
}

#[test]
fn nodes_nest_and_mirror_without_turning_a_solid_inside_out() {
    let file = changed(cube(), |file| {
        (file["nodes"][0]["translation"], file["nodes"][1]["scale"]) =
            (json!([10, 0, 0]), json!([-2, 3, 0.5]));
    });
    let mesh = load(&Workshop::new(), &file, &Blobs::default()).mesh;
    assert_eq!(
        (mesh.bounds().min, mesh.bounds().max, mesh.volume()),
        (Vec3::X * 8.0, Vec3::new(10.0, 3.0, 0.5), 3.0)
    );
    let outwards = |position: Vec3| position - mesh.bounds().center();
    assert!(
        mesh.vertices()
            .iter()
            .all(|v| v.normal.dot(outwards(mesh.points()[v.point as usize])) > 0.0)
    );
}

#[test]
fn a_cut_keeps_texture_coordinates_colours_normals_and_materials() {
    let shop = Workshop::new();
    image::RgbImage::new(1, 1).save(shop.path("a.png")).unwrap();
    let file = changed(textured("a.png"), |file| {
        let transform = json!({"KHR_texture_transform": {"offset": [0.25, 0], "scale": [2, 3]}});
        file["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = transform;
        (file["materials"][0]["alphaMode"], file["materials"][0]["doubleSided"]) =
            ("MASK".into(), true.into());
    });
    let blobs = Blobs::default();
    let whole = load(&shop, &file, &blobs).mesh;
    for part in [drill().intersection(&whole), drill().difference(&whole)] {
        for triangle in part.surface() {
            let [a, b, c] = part.positions(triangle);
            let vertices = triangle.corners.map(|vertex| part.vertices()[vertex as usize]);
            for (vertex, Vec3 { x, y, z }) in vertices.into_iter().zip([a, b, c]) {
                assert!(vertex.normal.dot((b - a).cross(c - a).normalize()) > 0.99);
                let color =
                    Vec3::from_array([0, 1, 2].map(|i| f32::from(vertex.color[i]) / 65535.0));
                let kept = vertex.uv.abs_diff_eq(Vec2::new(0.25 + 2.0 * x, 3.0 * y), 1e-5)
                    && color.abs_diff_eq(Vec3::new(z, 0.5, x), 1e-3);
                assert!(kept || triangle.is_cap(), "{vertex:?}");
            }
            // The texture tiles, so it runs across the caps too.
            assert!(!triangle.is_cap() || vertices[0].uv != vertices[1].uv);
        }
        shop.write("part.glb", model::to_glb(&part, Default::default(), &blobs).unwrap());
        let read = Model::load(&Disk, &shop.path("part.glb"), &blobs).unwrap().mesh;
        assert_eq!(read.materials(), whole.materials());
    }
    assert_eq!(
        (whole.materials()[0].alpha_cutoff, whole.materials()[0].double_sided),
        (Some(0.5), true)
    );
}

#[test]
fn a_model_thirty_kilometres_out_is_cut_as_one_at_the_origin() {
    let far = changed(cube(), |file| file["nodes"][0]["translation"] = json!([30_000, 0, 30_000]));
    let shop =
        Workshop::new().with("near.gltf", cube().to_string()).with("far.gltf", far.to_string());
    let near = shop.json("slice near.gltf --eye 0.3,0.4,2 --target 0.6,0.5,0 --fov 20");
    let far =
        shop.json("slice far.gltf --eye 30000.3,0.4,30002 --target 30000.6,0.5,30000 --fov 20");
    let volume = |figures: &Value| figures["inside"]["volume"].as_f64().unwrap();
    assert!((volume(&far) / volume(&near) - 1.0).abs() < 1e-5 && far["outside"]["closed"] == true);
}

#[test]
fn points_and_lines_are_skipped_with_a_warning() {
    let file = changed(cube(), |file| {
        file["meshes"][0]["primitives"]
            .as_array_mut()
            .unwrap()
            .push(json!({"attributes": {"POSITION": 0}, "mode": 1}));
    });
    let shop = Workshop::new()
        .with("a.gltf", file.to_string())
        .with("a.toml", "object = [{ model = 'a.gltf' }]");
    shop.ends(0, "check a.toml").tells(&["warning", "a.gltf", "primitive 1 is points or lines"]);
}

#[test]
fn a_broken_model_is_refused_with_its_file_and_part() {
    let shop =
        Workshop::new().with("a.toml", "object = [{ model = 'a.gltf' }]").with("junk.png", "junk");
    image::GrayImage::new(8193, 1).save(shop.path("wide.png")).unwrap();
    let glb = model::to_glb(
        &Mesh::from_triangles(cuboid(Vec3::ZERO, Vec3::ONE)),
        Default::default(),
        &Blobs::default(),
    )
    .unwrap();
    let text = |file: Value| file.to_string().into_bytes();
    let with = |change: fn(&mut Value)| text(changed(cube(), change));
    let cases: [(Vec<u8>, &[&str]); 13] = [
        (
            with(|file| {
                // Read as an index, the bits of 0.5 are over a billion.
                file["accessors"][1] = json!({"bufferView": 0, "byteOffset": 24, "componentType": 5125, "count": 3, "type": "SCALAR"});
                file["meshes"][0]["primitives"][0] =
                    json!({"attributes": {"POSITION": 0}, "indices": 1});
            }),
            &["mesh 0 (\"Crate\"), primitive 0", "out of range"],
        ),
        (
            with(|file| file["buffers"][0] = embedded(&bytes_of([f32::NAN; 36 * 8]))),
            &["accessor 0", "NaN"],
        ),
        (
            with(|file| file["buffers"][0] = embedded(&cube_vertices()[..100])),
            &["buffer view 0", "truncated"],
        ),
        (
            with(|file| file["buffers"][0]["uri"] = "gone.bin".into()),
            &["buffer 0", "gone.bin is missing"],
        ),
        (with(|file| file["nodes"][1]["children"] = json!([0])), &["node 0 (\"Root\")", "cycle"]),
        (with(|file| file["nodes"][1]["mesh"] = 7.into()), &["node 1", "mesh 7 does not exist"]),
        (
            with(|file| file["extensionsRequired"] = json!(["KHR_materials_sheen"])),
            &["requires", "KHR_materials_sheen"],
        ),
        (
            with(|file| {
                file["accessors"][0] =
                    json!({"componentType": 5126, "count": 6_000_000, "type": "VEC3"});
                file["meshes"][0]["primitives"][0]["mode"] = 5.into();
            }),
            &["5999998 triangles", "limit is 5000000"],
        ),
        (text(textured("gone.png")), &["material 0 (\"Wood\")", "image 0", "gone.png is missing"]),
        (text(textured("junk.png")), &["image 0", "not a PNG, JPEG"]),
        (text(textured("wide.png")), &["image 0", "8193x1", "8192"]),
        (glb[..glb.len() / 2].to_vec(), &["truncated"]),
        (b"v 0 0 0".to_vec(), &["not a glTF model"]),
    ];
    for (file, parts) in cases {
        shop.write("a.gltf", file);
        for command in ["check a.toml", "slice a.gltf --eye 0,0,3 --target 0,0,0"] {
            shop.ends(2, command).tells(&[&["a.gltf"], parts].concat());
        }
    }
}

#[test]
fn a_model_with_any_number_changed_is_refused_or_can_be_cut() {
    fn numbers(value: &Value, path: String, found: &mut Vec<String>) {
        match value {
            Value::Number(_) => found.push(path),
            Value::Array(items) => items
                .iter()
                .enumerate()
                .for_each(|(i, item)| numbers(item, format!("{path}/{i}"), found)),
            Value::Object(items) => {
                items.iter().for_each(|(key, item)| numbers(item, format!("{path}/{key}"), found))
            }
            _ => {}
        }
    }
    let (shop, mut paths) = (Workshop::new(), Vec::new());
    image::RgbImage::new(1, 1).save(shop.path("a.png")).unwrap();
    numbers(&textured("a.png"), String::new(), &mut paths);
    for (path, number) in paths.iter().flat_map(|path| {
        [0, 1, 3, 35, 5121, u32::MAX.into(), u64::MAX].map(|number| (path, number))
    }) {
        shop.write(
            "a.gltf",
            changed(textured("a.png"), |file| *file.pointer_mut(path).unwrap() = number.into())
                .to_string(),
        );
        match Model::load(&Disk, &shop.path("a.gltf"), &Blobs::default()) {
            Ok(Model { mesh, .. }) => assert!(
                !(drill().intersection(&mesh).is_empty() && drill().difference(&mesh).is_empty())
            ),
            Err(error) => assert!(error.to_string().contains("a.gltf"), "{path} = {number}"),
        }
    }
}
