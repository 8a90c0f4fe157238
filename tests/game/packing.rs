//! The extensions that pack a model's vertices and images, and what a valid file may leave out.

use serde_json::{Value, json};
use tintype_kernel::Blobs;
use tintype_services::Disk;
use tintype_services::mesh::Texture;
use tintype_services::model::Model;

use crate::importing::{bytes_of, changed, cube, cube_vertices, embedded, load, textured};
use crate::workshop::{Workshop, shared};

fn packed_cube() -> Value {
    let vertices = cube_vertices();
    let packed = meshopt::encode_vertex_buffer(vertices.as_chunks::<32>().0).unwrap();
    changed(cube(), |file| {
        file["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
        file["buffers"] = json!([{"byteLength": vertices.len()}, embedded(&packed)]);
        let keys = json!({"buffer": 1, "byteLength": packed.len(), "byteStride": 32, "count": 36, "mode": "ATTRIBUTES"});
        file["bufferViews"][0]["extensions"] = json!({"EXT_meshopt_compression": keys});
    })
}

#[test]
fn meshopt_gives_the_mesh_that_was_packed() {
    let (shop, blobs) = (Workshop::new(), Blobs::default());
    assert_eq!(load(&shop, &packed_cube(), &blobs).mesh, load(&shop, &cube(), &blobs).mesh);
}

#[test]
fn damaged_packing_is_refused_with_its_place() {
    let meshopt = |key: &str, value: u64| {
        changed(packed_cube(), |file| {
            file["bufferViews"][0]["extensions"]["EXT_meshopt_compression"][key] = value.into()
        })
    };
    let draco =
        json!({"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}});
    let instances = changed(cube(), |file| {
        file["accessors"][1] = json!({"componentType": 5126, "count": 300_000, "type": "VEC3"});
        file["nodes"][1]["extensions"] =
            json!({"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 1}}});
    });
    let shop = Workshop::new().with("a.ktx2", b"\xabKTX 20\xbb\r\n\x1a\n and no more");
    for (file, told) in [
        (meshopt("byteStride", 6), ["buffer view 0", "stride cannot be 6"]),
        (meshopt("byteLength", 20), ["buffer view 0", "damaged"]),
        (meshopt("count", 1 << 40), ["buffer view 0", "over 1024 MiB"]),
        (
            changed(cube(), |file| file["meshes"][0]["primitives"][0]["extensions"] = draco),
            ["primitive 0", "Draco data"],
        ),
        (instances, ["node 1", "at most 250000 instances"]),
        (textured("a.ktx2"), ["image 0", "KTX2"]),
        (
            changed(cube(), |file| file["nodes"][1]["scale"] = json!([1])),
            ["nodes[1].scale", "length"],
        ),
    ] {
        shop.write("a.gltf", file.to_string());
        shop.ends(2, "check a.gltf").tells(&told);
    }
}

#[test]
fn a_webp_image_needs_no_fallback() {
    let (shop, blobs) = (Workshop::new(), Blobs::default());
    image::RgbImage::from_pixel(4, 2, [200, 10, 0].into()).save(shop.path("a.webp")).unwrap();
    let file = changed(textured("a.webp"), |file| {
        file["textures"][0] = json!({"extensions": {"EXT_texture_webp": {"source": 0}}})
    });
    let texture = load(&shop, &file, &blobs).mesh.materials()[0].texture.unwrap();
    assert_eq!(
        blobs.get::<Texture>(texture).unwrap().pixels().unwrap().get_pixel(3, 1).0,
        [200, 10, 0, 255]
    );
}

#[test]
fn instances_are_copies_in_a_model_and_objects_in_a_scene() {
    let file = changed(cube(), |file| {
        let places = bytes_of([0.0, 0.0, 0.0, 3.0, 0.0, 0.0, 6.0, 0.0, 0.0]);
        let list =
            |file: &mut Value, name: &str, item| file[name].as_array_mut().unwrap().push(item);
        list(file, "buffers", embedded(&places));
        list(file, "bufferViews", json!({"buffer": 1, "byteLength": 36}));
        list(
            file,
            "accessors",
            json!({"bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC3"}),
        );
        let instanced = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 3}}});
        file["nodes"][1] = json!({"name": "Post", "mesh": 0, "extensions": instanced, "extras": {"tags": "fence"}});
    });
    let shop = Workshop::new().with(
        "a.script",
        "expect objects[Post.3].position.x == 6\nexpect objects[Post.3].tags[0] == fence",
    );
    assert_eq!(load(&shop, &file, &Blobs::default()).mesh.volume(), 3.0);
    shop.ends(0, "run a.gltf --script a.script");
}

#[test]
fn what_the_specification_allows_loads_and_what_is_left_out_is_named_once() {
    let file = changed(textured("a.png"), |file| {
        file["scenes"].as_array_mut().unwrap().push(json!({"name": "Empty"}));
        file["accessors"][0]["count"] = 36.0.into();
        file["textures"][0] = json!({});
        file["extensionsUsed"] =
            json!(["KHR_materials_sheen", "KHR_animation_pointer", "KHR_materials_ior"]);
        file["animations"] = json!([{"samplers": [{"input": 0, "output": 0}], "channels": [{"sampler": 0, "target": {"path": "pointer"}}]}]);
    });
    let twice = "object = [{ model = 'a.gltf' }, { model = 'a.gltf', scale = 2 }]";
    let shop = Workshop::new().with("a.gltf", file.to_string()).with("a.toml", twice);
    for level in ["a.gltf", "a.toml"] {
        let told = shop.ends(0, &format!("check {level}")).err;
        let counts =
            ["KHR_materials_sheen", "KHR_animation_pointer", "has no image", "KHR_materials_ior"]
                .map(|it| told.matches(it).count());
        assert_eq!(counts, [1, 1, 1, 0], "{told}");
    }
    shop.write("a.gltf", r#"{"asset": {"version": "2.0"}, "scenes": [{}]}"#);
    shop.ends(0, "check a.gltf");
}

#[test]
#[cfg_attr(not(public_models), ignore = "it needs ../shared/models")]
fn the_files_of_real_packers_load() {
    let volume = |name: &str| {
        Model::load(&Disk, &shared("models/materials").join(name), &Blobs::default())
            .unwrap()
            .mesh
            .volume()
    };
    assert!((volume("Box-Draco/Box.gltf") - 1.0).abs() < 0.01);
    assert!((volume("WebP/box-textured-separate.gltf") - 1.0).abs() < 0.01);
    assert!(volume("Meshopt/meshopt-no-fallback.gltf") > 8.0);
}
