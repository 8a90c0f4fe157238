//! Finding objects by name, tag and volume.

use glam::Vec3;
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::parry::shape::Triangle;
use tintype_kernel::{Blobs, Cells, Row, RowId, State};

use super::{Group, Object};
use crate::mesh::Mesh;
use crate::{Bounds, Pose};
use tintype_geometry::cut::{Frustum, Plane};

/// The object of this name.
pub fn named(state: &State, name: &str) -> Option<(RowId, Object)> {
    let id = state.rows().find(Object::name, name)?;
    Some((id, state.get(id)?))
}

/// The objects with this tag, by rising id.
pub fn tagged<'a>(state: &'a State, tag: &str) -> impl Iterator<Item = (RowId, Object)> + use<'a> {
    let members = state.rows().cell(RowId::of_name(tag), Group::members).unwrap_or_default();
    members.into_iter().filter_map(|id| Some((id, state.get(id)?)))
}

/// The objects whose boxes may reach into a frustum, by rising id.
pub fn near_frustum(state: &State, frustum: &Frustum) -> Vec<(RowId, Object)> {
    sifted(state, &RegionFilter::new(frustum))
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

/// The objects whose boxes a filter passes, by rising id.
pub fn sifted(state: &State, filter: &RegionFilter) -> Vec<(RowId, Object)> {
    let passes = |(_, cells): &(RowId, &Cells)| {
        let scale = Object::scale.read(cells);
        let pose =
            Pose { position: Object::position.read(cells), rotation: Object::rotation.read(cells) };
        filter.passes(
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
pub struct RegionFilter(Vec<Plane>);

impl RegionFilter {
    /// For a frustum.
    pub fn new(frustum: &Frustum) -> Self {
        Self(frustum.planes(Pose::default(), Vec3::ONE).to_vec())
    }

    /// For all of space.
    pub(crate) fn everywhere() -> Self {
        Self(Vec::new())
    }

    /// Also lets through what may throw a shadow into the region, under a sun in this direction.
    pub(crate) fn with_shadows(mut self, sun: Vec3) -> Self {
        // Light enters through the planes that face the sun, so being outside those excludes nothing.
        self.0.retain(|plane| plane.normal.dot(sun.as_dvec3()) <= 0.0);
        self
    }

    /// Whether a box that stands at a pose may reach into it.
    pub fn passes(&self, Pose { position, rotation }: Pose, bounds: Bounds) -> bool {
        let radius = f64::from(bounds.min.abs().max(bounds.max.abs()).length());
        let own = |plane: &Plane| Plane {
            normal: rotation.as_dquat().inverse() * plane.normal,
            offset: plane.distance(position),
        };
        self.0.iter().all(|plane| plane.distance(position) <= radius)
            && self.0.iter().all(|plane| own(plane).range(bounds)[0] <= 0.0)
    }
}

/// The first `wanted` object whose mesh a ray meets within `reach`, and how far along that is. It reads
/// only tables and blobs, for those who cannot ask physics.
pub fn first_on_ray(
    state: &State,
    blobs: &Blobs,
    from: Vec3,
    way: Vec3,
    mut reach: f32,
    wanted: impl Fn(&Object) -> bool,
) -> Option<(RowId, f32)> {
    let mut first = None;
    for (id, cells) in state.rows::<Object>().cells() {
        let (pose, scale) = (
            Pose { position: Object::position.read(cells), rotation: Object::rotation.read(cells) },
            Object::scale.read(cells),
        );
        let bounds = Bounds { min: Object::min.read(cells), max: Object::max.read(cells) };
        let ray = Ray::new(pose.untransform(from) / scale, pose.rotation.inverse() * way / scale);
        let is_near = bounds.distance(ray.origin) == 0.0
            || bounds.entry(ray.origin, ray.dir).is_some_and(|along| along < reach);
        let Some(mesh) = is_near
            .then(|| Object::from_cells(cells))
            .filter(&wanted)
            .and_then(|object| blobs.get::<Mesh>(object.mesh).ok())
        else {
            continue;
        };
        for [a, b, c] in mesh.surface().map(|triangle| mesh.positions(triangle)) {
            if let Some(along) = Triangle::new(a, b, c).cast_local_ray(&ray, reach, false) {
                (first, reach) = (Some((id, along)), along);
            }
        }
    }
    first
}
