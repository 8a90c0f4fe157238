//! The ways in which a frustum can divide a mesh.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::{Deserialize, Serialize};
use tintype_kernel::choice;

use super::{Keep, Region, Relation, Split};
use crate::mesh::Mesh;

choice! {
    /// How a frustum divides a mesh.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    pub enum Cutter {
        /// Exactly at its planes, with caps. It takes any mesh.
        Native = "native",
        /// Not at all: a mesh is on the side that the centre of its box is on.
        Whole = "whole",
        /// By manifold-rust's booleans, which take only solids. It needs the `manifold` feature.
        Manifold = "manifold",
    }
}

/// Why a mesh could not be cut.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum CutError {
    #[error("this build has no `manifold` cutter; build it with `--features manifold`")]
    NotBuilt,
    #[error("the `manifold` cutter takes only closed solids, and {0}; `native` takes any mesh")]
    NotSolid(String),
    #[error("the cutter broke down: {0}")]
    Panicked(String),
}

/// What a frustum makes of a mesh.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "it is only ever returned")]
pub enum Parts {
    /// All of it is inside.
    Inside,
    /// All of it is outside.
    Outside,
    /// Some of it is on each side. Each part is there if it was wanted.
    Across {
        /// The intersection.
        inside: Option<Mesh>,
        /// The difference.
        outside: Option<Mesh>,
    },
}

impl Parts {
    /// The inside and the outside of the mesh that was cut, each empty if there is none.
    pub fn into_meshes(self, mesh: &Mesh) -> [Mesh; 2] {
        match self {
            Self::Inside => [mesh.clone(), mesh.emptied()],
            Self::Outside => [mesh.emptied(), mesh.clone()],
            Self::Across { inside, outside } => {
                [inside, outside].map(|part| part.unwrap_or_else(|| mesh.emptied()))
            }
        }
    }
}

impl Cutter {
    /// Whether this build has it.
    pub fn check(self) -> Result<Self, CutError> {
        if self == Self::Manifold && !cfg!(feature = "manifold") {
            Err(CutError::NotBuilt)
        } else {
            Ok(self)
        }
    }

    /// Divides a mesh, and builds the parts that are to be kept.
    pub fn split(self, mesh: &Mesh, region: &Region, keep: Keep) -> Result<Parts, CutError> {
        guarded(|| match self {
            Self::Native => Ok(native(mesh, region, keep)),
            Self::Whole if region.contains(mesh.bounds().center()) => Ok(Parts::Inside),
            Self::Whole => Ok(Parts::Outside),
            #[cfg(feature = "manifold")]
            Self::Manifold => super::manifold::split(mesh, region, keep),
            #[cfg(not(feature = "manifold"))]
            Self::Manifold => Err(CutError::NotBuilt),
        })?
    }
}

pub(super) fn native(mesh: &Mesh, region: &Region, keep: Keep) -> Parts {
    let mut split = Split::new(mesh, &region.planes, region.tolerance);
    match split.relation() {
        Relation::Inside => Parts::Inside,
        Relation::Outside => Parts::Outside,
        Relation::Across => Parts::Across {
            inside: keep.has_inside().then(|| split.inside()),
            outside: keep.has_outside().then(|| split.outside()),
        },
    }
}

/// Keeps a panic over one mesh from ending the tick.
pub(super) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, CutError> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        CutError::Panicked(text.or(panic.downcast_ref().copied()).unwrap_or("no message").into())
    })
}
