//! Finding objects by name, tag and volume.

use glam::Vec3;
use tintype_kernel::{Cells, Row, RowId, State};

use super::{Group, Object};
use crate::geometry::{Frustum, Plane};
use crate::{Bounds, Pose};

/// The object of this name.
pub fn named(state: &State, name: &str) -> Option<(RowId, Object)> {
    let found =
        state.rows::<Object>().cells().find(|(_, cells)| &*Object::name.read(cells) == name);
    found.map(|(id, cells)| (id, Object::from_cells(cells)))
}

/// The objects with this tag, by rising id.
pub fn tagged<'a>(state: &'a State, tag: &str) -> impl Iterator<Item = (RowId, Object)> + use<'a> {
    let members = state.rows().cell(RowId::of_name(tag), Group::members).unwrap_or_default();
    members.into_iter().filter_map(|id| Some((id, state.get(id)?)))
}

/// The objects whose boxes may reach into a frustum, by rising id.
pub fn near_frustum(state: &State, frustum: &Frustum) -> Vec<(RowId, Object)> {
    sifted(state, &Sieve::new(frustum))
}

/// An object's children, their children, and so on.
pub fn descendants(of: &Object, get: impl Fn(RowId) -> Option<Object>) -> Vec<(RowId, Object)> {
    let (mut pending, mut found) = (of.children.clone(), std::collections::BTreeMap::new());
    while let Some(id) = pending.pop() {
        if let Some(child) = get(id).filter(|_| !found.contains_key(&id)) {
            pending.extend(&child.children);
            found.insert(id, child);
        }
    }
    found.into_iter().collect()
}

pub(crate) fn sifted(state: &State, sieve: &Sieve) -> Vec<(RowId, Object)> {
    let passes = |(_, cells): &(RowId, &Cells)| {
        let scale = Object::scale.read(cells);
        let pose =
            Pose { position: Object::position.read(cells), rotation: Object::rotation.read(cells) };
        sieve.passes(
            pose,
            Bounds { min: Object::min.read(cells) * scale, max: Object::max.read(cells) * scale },
        )
    };
    state
        .rows::<Object>()
        .cells()
        .filter(passes)
        .map(|(id, cells)| (id, Object::from_cells(cells)))
        .collect()
}

/// Tells the boxes that may reach into a region from those that cannot.
pub(crate) struct Sieve(Vec<Plane>);

impl Sieve {
    pub(crate) fn new(frustum: &Frustum) -> Self {
        Self(frustum.planes(Pose::default(), Vec3::ONE).to_vec())
    }

    /// Also lets through what may throw a shadow into the region, under a sun in this direction.
    pub(crate) fn with_shadows(mut self, sun: Vec3) -> Self {
        // Light enters through the planes that face the sun, so being outside those excludes nothing.
        self.0.retain(|plane| plane.normal.dot(sun.as_dvec3()) <= 0.0);
        self
    }

    pub(crate) fn passes(&self, Pose { position, rotation }: Pose, bounds: Bounds) -> bool {
        let radius = f64::from(bounds.min.abs().max(bounds.max.abs()).length());
        let own = |plane: &Plane| Plane {
            normal: rotation.as_dquat().inverse() * plane.normal,
            offset: plane.distance(position),
        };
        self.0.iter().all(|plane| plane.distance(position) <= radius)
            && self.0.iter().all(|plane| own(plane).range(bounds)[0] <= 0.0)
    }
}
