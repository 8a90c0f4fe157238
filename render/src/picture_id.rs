//! What the pictures that the renderer makes are cached by.

use tintype_kernel::{BlobId, PlayerId, RowId};

use crate::filters::Filters;

/// A picture that the renderer makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum PictureId {
    Photo(BlobId, Filters),
    /// What the fixed camera that is this object sees.
    Screen(RowId, Filters),
    /// Some text, by a hash of it and of its shape.
    Lettering(u64),
    /// A sign.
    Sign(BlobId),
    /// A player's name.
    Name(PlayerId),
    /// The pocket world of this level, as an icon.
    Icon(BlobId),
    /// The view through what is raised, pixel for pixel.
    Raised,
    /// The view from a projection's eye, with its objects or without, at a depth of nesting.
    Projected {
        /// Of its id and those of the projections that it is within.
        path: u64,
        with_objects: bool,
        nesting: u32,
    },
}
