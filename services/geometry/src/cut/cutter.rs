//! The ways in which a frustum can divide a mesh.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use tintype_kernel::choice;

use super::{CutError, Frustum, Keep, Parts, Region, Relation, Split, guarded};
use crate::Pose;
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

impl Frustum {
    /// The part of a mesh that is in it, with caps. The mesh is in the space that the eye stands in.
    ///
    /// ```
    /// use glam::Vec3;
    /// use tintype_geometry::Pose;
    /// use tintype_geometry::cut::{Frustum, Lens};
    /// use tintype_geometry::mesh::Primitive;
    ///
    /// let eye = Pose::new(Vec3::Z, 0.0, 0.0, 0.0);
    /// let frustum = Frustum { eye, lens: Lens { fov: 20.0, ..Lens::default() } };
    /// let cube = Primitive::Cube.mesh();
    /// let (plug, rest) = (frustum.intersection(&cube), frustum.difference(&cube));
    /// assert!(plug.measure().closed && rest.measure().closed);
    /// assert!((plug.volume() + rest.volume() - 1.0).abs() < 1e-6);
    /// ```
    pub fn intersection(&self, mesh: &Mesh) -> Mesh {
        let [inside, _] = self.split(mesh, Keep::Inside);
        inside
    }

    /// The part of a mesh that is not in it, with caps.
    pub fn difference(&self, mesh: &Mesh) -> Mesh {
        let [_, outside] = self.split(mesh, Keep::Outside);
        outside
    }

    fn split(&self, mesh: &Mesh, keep: Keep) -> [Mesh; 2] {
        native(mesh, &self.region(Pose::default(), Vec3::ONE), keep).into_meshes(mesh)
    }
}

fn native(mesh: &Mesh, region: &Region, keep: Keep) -> Parts {
    let mut split = Split::new(mesh, &region.planes, region.tolerance);
    match split.relation() {
        Relation::Inside => Parts::Inside,
        Relation::Outside => Parts::Outside,
        Relation::Across => {
            let (inside, outside) = split.parts(keep);
            Parts::Across { inside, outside }
        }
    }
}
