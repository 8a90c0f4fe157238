//! Sorts drawables so that all of one mesh are drawn at once.

use std::ops::Range;

use tintype_kernel::BlobId;

use crate::drawable::Drawable;
use crate::picture_id::PictureId;
use crate::uniforms::Instance;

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

/// Appends some drawables' instances, and says how to draw them.
pub(crate) fn batches<'a>(
    drawables: impl Iterator<Item = &'a Drawable>,
    instances: &mut Vec<Instance>,
) -> Vec<Batch> {
    let mut drawables = Vec::from_iter(drawables);
    let key = |drawable: &&Drawable| {
        (
            drawable.mesh,
            drawable.picture,
            drawable.is_clipped(),
            drawable.is_common(),
            drawable.glass,
        )
    };
    drawables.sort_by_key(key);
    let batch = |alike: &[&Drawable]| {
        let first = instances.len() as u32;
        instances.extend(alike.iter().map(|drawable| Instance::of(drawable)));
        Batch {
            mesh: alike[0].mesh,
            picture: alike[0].picture,
            clipped: alike[0].is_clipped(),
            common: alike[0].is_common(),
            glass: alike[0].glass,
            instances: first..instances.len() as u32,
        }
    };
    drawables.chunk_by(|a, b| key(a) == key(b)).map(batch).collect()
}
