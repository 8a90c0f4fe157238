//! Portals and filter doors as ways from one place to another.

use glam::{Quat, Vec2, Vec3};
use tintype_kernel::{Blobs, RowId, State};

use super::capture::{self, Rectangle};
use super::{Kind, Surface};
use tintype_world::Pose;
use tintype_world::mesh::Mesh;
use tintype_world::player::Gateway;
use tintype_world::registrar::Object;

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

    /// The box around what is left of its glass, and where that leads.
    pub fn gateway(&self) -> Gateway {
        let Rectangle { min, max } = capture::glass_of(&self.surface, &self.object);
        let leads_elsewhere = self.surface.kind == Kind::Portal;
        Gateway {
            entrance: self.object.pose(),
            corners: [min, max],
            exit: self.exit,
            leads_elsewhere,
        }
    }

    /// How it turns what goes through.
    pub fn turn(&self) -> Quat {
        (self.exit.rotation * self.object.rotation.inverse()).normalize()
    }

    /// Whether cuts have left glass at a point of its plane.
    pub(super) fn has_glass_at(&self, point: Vec2, blobs: &Blobs) -> bool {
        let Ok(mesh) = blobs.get::<Mesh>(self.object.mesh) else { return false };
        let holds = |corners: [Vec3; 3]| {
            tintype_world::mesh::sides(corners.map(Vec3::truncate))
                .iter()
                .all(|&[a, b]| (b - a).perp_dot(point - a) >= -1e-6)
        };
        self.gateway().spans(point)
            && mesh.surface().any(|triangle| {
                mesh.materials()[usize::from(triangle.material)].picture
                    && holds(mesh.positions(triangle))
            })
    }
}

pub(super) fn gateways(state: &State) -> Vec<Gateway> {
    Passage::all(state).iter().map(Passage::gateway).collect()
}
