//! Portals and filter doors as ways from one place to another.

use glam::{Quat, Vec2, Vec3};
use tintype_kernel::{Blobs, RowId, State};

use super::{Kind, Surface};
use crate::Pose;
use crate::mesh::Mesh;
use crate::registrar::Object;

/// A portal or a filter door that is open.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Passage {
    /// Its id.
    pub id: RowId,
    /// Its row.
    pub surface: Surface,
    /// Its object.
    pub object: Object,
    /// Its [anchor](Surface::anchor): what goes in at its glass comes out there, towards -Z.
    pub exit: Pose,
}

impl Passage {
    /// Every one, by rising id.
    pub fn all(state: &State) -> Vec<Self> {
        let open =
            |(id, surface): (RowId, Surface)| {
                let object = state.get::<Object>(id).filter(Object::is_active)?;
                let partner = surface
                    .link
                    .and_then(|link| state.get::<Object>(link))
                    .filter(|partner| !partner.flat);
                let exit = surface.anchor(object.pose(), partner.map(|partner| partner.pose()))?;
                (surface.active && !surface.destroyed && !surface.teleport_forbidden)
                    .then_some(Self { id, surface, object, exit })
            };
        let rows = state.rows::<Surface>().cells().filter(|(_, cells)| {
            matches!(Surface::kind.read(cells), Kind::Portal | Kind::FilterDoor)
        });
        rows.filter_map(|(id, cells)| open((id, tintype_kernel::Row::from_cells(cells)))).collect()
    }

    /// Where a pose comes out.
    pub fn carry(&self, pose: Pose) -> Pose {
        self.exit.compose(self.object.pose().relate(pose))
    }

    /// How it turns what goes through.
    pub fn turn(&self) -> Quat {
        (self.exit.rotation * self.object.rotation.inverse()).normalize()
    }

    /// Whether a point of the glass's plane is within the box around what is left of it.
    pub fn spans(&self, point: Vec2) -> bool {
        let (bounds, half) = (self.object.own_bounds(), self.surface.size / 2.0);
        point.cmpge(bounds.min.truncate().max(-half)).all()
            && point.cmple(bounds.max.truncate().min(half)).all()
    }

    /// Where in the glass's plane a line goes in from the front, if it does within that box.
    pub fn entry(&self, from: Vec3, to: Vec3) -> Option<Vec2> {
        let [from, to] = [from, to].map(|point| self.object.pose().untransform(point));
        (from.z > 0.0 && to.z <= 0.0)
            .then(|| from.lerp(to, from.z / (from.z - to.z)).truncate())
            .filter(|&point| self.spans(point))
    }

    /// Whether cuts have left glass at a point of its plane.
    pub(super) fn has_glass_at(&self, point: Vec2, blobs: &Blobs) -> bool {
        let Ok(mesh) = blobs.get::<Mesh>(self.object.mesh) else { return false };
        let holds = |corners: [Vec3; 3]| {
            crate::mesh::sides(corners.map(Vec3::truncate))
                .iter()
                .all(|&[a, b]| (b - a).perp_dot(point - a) >= -1e-6)
        };
        self.spans(point)
            && mesh.surface().any(|triangle| {
                mesh.materials()[usize::from(triangle.material)].picture
                    && holds(mesh.positions(triangle))
            })
    }

    /// Where something that is held out from a point ends up: as it is, or beyond a portal.
    pub fn held_out(state: &State, from: Vec3, pose: Pose) -> Pose {
        Self::all(state)
            .iter()
            .find(|passage| passage.entry(from, pose.position).is_some())
            .map_or(pose, |passage| passage.carry(pose))
    }
}
