//! Finding objects by name, tag and volume.

use glam::Vec3;
use tintype_kernel::{Row, RowId, State};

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

/// The objects whose boxes may reach into a frustum, by rising id. With the direction in which
/// a `sun` stands, also those that may throw a shadow into it.
pub fn near_frustum(state: &State, frustum: &Frustum, sun: Option<Vec3>) -> Vec<(RowId, Object)> {
    // Light enters through the planes that face the sun, so being outside those excludes nothing.
    let excludes = |plane: &Plane| sun.is_none_or(|sun| plane.normal.dot(sun.as_dvec3()) <= 0.0);
    let mut planes = frustum.planes(Pose::default(), Vec3::ONE).to_vec();
    planes.retain(excludes);
    let mut found = Vec::new();
    for (id, cells) in state.rows::<Object>().cells() {
        let (position, scale) = (Object::position.read(cells), Object::scale.read(cells));
        let bounds =
            Bounds { min: Object::min.read(cells) * scale, max: Object::max.read(cells) * scale };
        let radius = f64::from(bounds.min.abs().max(bounds.max.abs()).length());
        if planes.iter().any(|plane| plane.distance(position) > radius) {
            continue;
        }
        let own_from_world = Object::rotation.read(cells).as_dquat().inverse();
        let own = |plane: &Plane| Plane {
            normal: own_from_world * plane.normal,
            offset: plane.distance(position),
        };
        if planes.iter().all(|plane| own(plane).range(bounds)[0] <= 0.0) {
            found.push((id, Object::from_cells(cells)));
        }
    }
    found
}
