//! glTF models, in and out.
//!
//! The `gltf` crate parses the JSON. Its accessors and its validation panic on a broken file, so
//! every index and range is followed here instead, with a check.

mod accessor;
mod document;
mod export;
mod foothold;
mod material;
mod nodes;
mod rig;
mod scene;

use std::path::{Path, PathBuf};

use glam::DVec3;
use tintype_kernel::Blobs;

use crate::Files;
use crate::mesh::{ClipTime, Mesh, Rig};

/// What is wrong with a model, starting with the part that it is in.
type Flaw = String;

/// Why a model could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {cause}", .path.display())]
#[non_exhaustive]
pub struct ModelError {
    /// The model's file.
    pub path: PathBuf,
    /// The part that is at fault, and what is wrong with it.
    pub cause: String,
}

/// A glTF file's scene, as one mesh.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Model {
    /// The scene. Its textures are in the blob store that it was loaded with.
    pub mesh: Mesh,
    /// Where the mesh's own origin is in the scene. It is zero unless the scene lies so far out
    /// that 32-bit coordinates would blur it.
    pub origin: DVec3,
    /// Its skins, morphs and clips, if it has any clips. The mesh is then the model at rest.
    pub rig: Option<Rig>,
    /// How many triangles the file has, with those that have two corners in one place.
    pub triangles: usize,
    /// What was left out.
    pub warnings: Vec<String>,
}

impl Model {
    /// The most triangles that a scene may have.
    pub const MAX_TRIANGLES: usize = 5_000_000;

    /// Reads a `.glb` or `.gltf` file, and the buffers and images that it names.
    pub fn load(files: &dyn Files, path: &Path, blobs: &Blobs) -> Result<Self, ModelError> {
        let model = document::Document::open(files, path).and_then(|file| read(&file, blobs));
        model.map_err(|cause| ModelError { path: path.into(), cause })
    }
}

pub use export::{Instance, scene_to_glb, to_glb};
pub use nodes::{Node, Scene};

fn read(file: &document::Document, blobs: &Blobs) -> Result<Model, Flaw> {
    let mut warnings = Vec::new();
    let placed = scene::place_primitives(file, &mut warnings)?;

    let triangles = scene::count_triangles(file, &placed)?;
    let (mesh, origin, rig) = if rig::is_needed(file) {
        let rig = rig::read(file, &placed, blobs)?;
        (rig.frozen(ClipTime::REST), DVec3::ZERO, Some(rig).filter(|rig| !rig.clips.is_empty()))
    } else {
        let origin = scene::choose_origin(file, &placed)?;
        (scene::flatten(file, &placed, origin, blobs)?, origin, None)
    };
    if mesh.is_empty() {
        return Err("its scene has no triangles".into());
    }
    warnings.sort();
    warnings.dedup();
    Ok(Model { mesh, origin, rig, triangles, warnings })
}
