//! Which of glTF's extensions are read.

use super::Flaw;
use super::document::Document;

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub(super) const LIGHTS: &str = "KHR_lights_punctual";
pub(super) const VISIBILITY: &str = "KHR_node_visibility";
pub(super) const IMAGES: [&str; 2] = ["EXT_texture_webp", "KHR_texture_basisu"];
pub(super) const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
pub(super) const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
pub(super) const IOR: &str = "KHR_materials_ior";
pub(super) const SPECULAR: &str = "KHR_materials_specular";
pub(super) const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
pub(super) const TRANSMISSION: &str = "KHR_materials_transmission";
pub(super) const UNLIT: &str = "KHR_materials_unlit";

/// They say nothing of how a model looks.
const METADATA: [&str; 2] = ["KHR_xmp", "KHR_xmp_json_ld"];

fn is_read(name: &str) -> bool {
    let geometry = [DRACO, INSTANCING, LIGHTS, VISIBILITY, "KHR_mesh_quantization"];
    let materials = [
        TEXTURE_TRANSFORM,
        EMISSIVE_STRENGTH,
        IOR,
        SPECULAR,
        SPECULAR_GLOSSINESS,
        TRANSMISSION,
        UNLIT,
    ];
    [&geometry[..], &materials, &MESHOPT, &IMAGES, &METADATA].concat().contains(&name)
}

/// Refuses a file that cannot do without one that is not read, and names the others.
pub(super) fn check(file: &Document) -> Result<(), Flaw> {
    if let Some(lacking) = file.root.extensions_required.iter().find(|name| !is_read(name)) {
        return Err(format!(
            "it requires the extension {lacking}, which is not supported; export it without"
        ));
    }
    for name in file.root.extensions_used.iter().filter(|name| !is_read(name)) {
        file.warn(format!("the extension {name} is not supported, and what it adds is left out"));
    }
    Ok(())
}
