//! Sorts things so that all of one mesh are drawn at once.

use std::ops::Range;

use tintype_kernel::BlobId;

use crate::pipelines::Instance;
use crate::thing::{PictureId, Thing};

/// Instances that share a mesh and a picture.
pub(crate) struct Batch {
    pub mesh: BlobId,
    pub picture: Option<PictureId>,
    pub clipped: bool,
    /// Whether none has a filter or a marking.
    pub common: bool,
    /// Whether their pictures are glass, which is drawn by itself.
    pub glass: bool,
    pub instances: Range<u32>,
}

/// Appends some things' instances, and says how to draw them.
pub(crate) fn batches<'a>(
    things: impl Iterator<Item = &'a Thing>,
    instances: &mut Vec<Instance>,
) -> Vec<Batch> {
    let mut things = Vec::from_iter(things);
    let key = |thing: &&Thing| {
        (thing.mesh, thing.picture, thing.is_clipped(), thing.is_common(), thing.glass)
    };
    things.sort_by_key(key);
    let batch = |alike: &[&Thing]| {
        let first = instances.len() as u32;
        instances.extend(alike.iter().map(|thing| Instance::of(thing)));
        Batch {
            mesh: alike[0].mesh,
            picture: alike[0].picture,
            clipped: alike[0].is_clipped(),
            common: alike[0].is_common(),
            glass: alike[0].glass,
            instances: first..instances.len() as u32,
        }
    };
    things.chunk_by(|a, b| key(a) == key(b)).map(batch).collect()
}
