//! Reading and writing glTF models.

use tintype_kernel::{BlobError, Blobs, State};

pub use tintype_geometry::model::*;

use crate::object::Object;

/// A `.glb` file of the objects that can be seen in a world, each a node with its name.
pub fn world_to_glb(state: &State, blobs: &Blobs) -> Result<Vec<u8>, BlobError> {
    let shown = state.rows::<Object>().iter().filter(|(_, object)| object.shows());
    let instance = |(_, object): (_, Object)| {
        let (pose, Object { name, mesh, scale, color, .. }) = (object.pose(), object);
        Instance { name, mesh, pose, scale, color }
    };
    scene_to_glb(shown.map(instance), blobs)
}
