//! Any glTF scene is refused with problems that can be shown, or starts and keeps its numbers finite.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tintype_fuzz::{Only, try_level};
use tintype_services::Source;

fuzz_target!(|bytes: &[u8]| {
    try_level(
        Source::new("level.toml", "scene = 'scene.gltf'"),
        &Only { extension: "gltf", bytes },
    );
});
