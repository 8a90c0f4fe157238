//! glTF models, in and out.
//!
//! The `gltf` crate parses the JSON. Its accessors and its validation panic on a broken file, so
//! every index and range is followed here instead, with a check.

mod accessor;
mod caps;
mod clips;
mod document;
mod draco;
mod export;
mod extensions;
mod foothold;
mod instances;
mod lights;
mod material;
mod meshopt;
mod nodes;
mod rig;
mod scene;
mod tree;

use std::path::{Path, PathBuf};

use glam::DVec3;
use tintype_kernel::Blobs;

use self::document::Document;
use self::material::Materials;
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
        let model = open(files, path).and_then(|file| read(&file, blobs));
        model.map_err(|cause| ModelError { path: path.into(), cause })
    }
}

pub use export::{Instance, scene_to_glb, to_glb};
pub use lights::Light;
pub use nodes::{Node, Scene};

/// Those of the files that are read as glTF. It is for [`Files`] to have Blender export its own.
pub const EXTENSIONS: [&str; 3] = ["glb", "gltf", "blend"];

/// A file, with what its extensions have packed laid out plainly.
fn open<'a>(files: &'a dyn Files, path: &'a Path) -> Result<Document<'a>, Flaw> {
    let mut file = Document::open(files, path)?;
    extensions::check(&file)?;
    meshopt::unpack(&mut file)?;
    draco::unpack(&mut file)?;
    instances::expand(&mut file)?;
    if file.root.scenes.iter().filter(|scene| !scene.nodes.is_empty()).count() > 1 {
        file.warn("it has several scenes, and only its default one is read".into());
    }
    Ok(file)
}

fn read(file: &Document, blobs: &Blobs) -> Result<Model, Flaw> {
    let (mut placed, hidden) = (scene::place_primitives(file)?, scene::hidden_nodes(file)?);
    placed.retain(|placed| !hidden[placed.node.value()]);
    let (triangles, mut materials) =
        (scene::count_triangles(file, &placed)?, Materials::new(file, blobs));
    let (mesh, origin, rig) = if rig::is_needed(file) {
        let rig = rig::read(file, &placed, &clips::read(file)?, None, &mut materials)?;
        let mesh = caps::colored(rig.frozen(ClipTime::REST), &materials.thumbnails);
        (mesh, DVec3::ZERO, Some(rig).filter(|rig| !rig.clips.is_empty()))
    } else {
        let origin = scene::choose_origin(file, &placed)?;
        (scene::flatten(file, &placed, origin, &mut materials)?, origin, None)
    };
    if mesh.is_empty() {
        return Err("its scene has no triangles".into());
    }
    if !lights::read(&file.json).is_empty() {
        file.warn("its lights shine only if it is a level's `scene`".into());
    }
    Ok(Model { mesh, origin, rig, triangles, warnings: file.take_warnings() })
}
