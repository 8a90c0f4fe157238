//! Cutting meshes and collision shapes by frustums. Start with [`Frustum`] and [`Cutter`].

mod clipper;
mod cutter;
pub mod fragments;
mod frustum;
pub mod hulls;
#[cfg(feature = "manifold")]
mod manifold;
mod part;
mod parts;
mod split;

use split::{Relation, Split};

pub use cutter::Cutter;
pub use frustum::{Frustum, Lens, LensError, Plane, Region};
pub use parts::{CutError, Parts, guarded};

/// Which side of a cut is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// What is in the frustum.
    Inside,
    /// What is not.
    Outside,
    /// Both.
    Both,
}

impl Keep {
    /// Whether what is in the frustum is wanted.
    pub fn has_inside(self) -> bool {
        self != Self::Outside
    }

    pub(super) fn has_outside(self) -> bool {
        self != Self::Inside
    }
}
