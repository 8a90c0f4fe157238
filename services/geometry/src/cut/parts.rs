//! What comes of a cut.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::mesh::Mesh;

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

/// Keeps a panic over one mesh from ending the tick.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, CutError> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        CutError::Panicked(text.or(panic.downcast_ref().copied()).unwrap_or("no message").into())
    })
}
