//! A list of things to draw, from the tables or from a photo.

use glam::{Mat4, Quat, Vec2, Vec3, Vec4Swizzles};
use tintype_kernel::{BlobId, Row, RowId};
use tintype_services::geometry::Lens;
use tintype_services::photo::Exposure;
use tintype_services::player::Player;
use tintype_services::registrar::{Body, Light, Object};
use tintype_services::steps::Clock;
use tintype_services::{Bounds, Pose};

use crate::{Frame, Size};

const NEAR: f32 = 0.04;

/// The tangent of half the view's height, which is 66 degrees.
const HALF_HEIGHT: f32 = 0.65;

/// One object. Its position is relative to the eye, which keeps far-out worlds steady.
#[derive(Clone, Copy)]
pub(crate) struct Thing {
    pub mesh: BlobId,
    pub photo: Option<BlobId>,
    pub pose: Pose,
    pub scale: Vec3,
    pub color: Vec3,
    pub bounds: Bounds,
}

impl Thing {
    fn new(object: &Object, pose: Pose) -> Self {
        let &Object { mesh, photo, scale, color, .. } = object;
        Self { mesh, photo, pose, scale, color: color.linear(), bounds: object.own_bounds() }
    }

    /// Whether any of it may be within the sides of a view.
    pub(crate) fn may_show(&self, clip_from_world: &Mat4) -> bool {
        let outside = |corner| {
            let clip = *clip_from_world * self.pose.transform(corner).extend(1.0);
            clip.xy().cmpgt(clip.ww()).bitmask() | clip.xy().cmplt(-clip.ww()).bitmask() << 2
        };
        self.bounds.corners().map(outside).iter().fold(u32::MAX, |all, sides| all & sides) == 0
    }
}

pub(crate) struct Scene {
    pub eye: Pose,
    /// Half the picture's width and height, at a distance of 1.
    pub half_size: Vec2,
    pub light: Light,
    pub things: Vec<Thing>,
    /// What throws the shadows, if that is not `things`.
    pub casters: Option<Vec<Thing>>,
}

impl Scene {
    /// The world in a frame. The view widens as far as it must to show all of `held`.
    pub(crate) fn of_world(frame: &Frame, size: Size, held: Option<Lens>) -> Self {
        let eye = frame.eye.unwrap_or_else(|| player_eye(frame));
        let fitted = held
            .map_or(0.0, |lens| (lens.half_size() / Vec2::new(size.aspect(), 1.0)).max_element());
        let half_height = HALF_HEIGHT.max(fitted * 1.08);

        let earlier = frame.previous.rows::<Object>();
        let thing = |(id, cells): (RowId, &tintype_kernel::Cells)| {
            let object = Object::from_cells(cells);
            let mut pose = object.pose();
            // After a rewind an id may be another object's, which it would be wrong to glide from.
            let before = (object.body == Body::Dynamic).then(|| earlier.get(id)).flatten();
            if let Some(before) = before.filter(|before| before.name == object.name) {
                pose.position = before.position.lerp(pose.position, frame.blend);
                pose.rotation = before.rotation.lerp(pose.rotation, frame.blend);
            }
            Thing::new(&object, Pose { position: pose.position - eye.position, ..pose })
        };
        Self {
            eye,
            half_size: Vec2::new(half_height * size.aspect(), half_height),
            light: frame.state.get(Light::OF_LEVEL).unwrap_or_default(),
            things: frame.state.rows::<Object>().cells().map(thing).collect(),
            casters: None,
        }
    }

    /// What a photo's picture shows.
    pub(crate) fn of_photo(exposure: &Exposure) -> Self {
        let eye = Pose { position: Vec3::ZERO, rotation: exposure.rotation };
        let things = |objects: &[Object]| {
            objects.iter().map(|o| Thing::new(o, eye.compose(o.pose()))).collect()
        };
        Self {
            eye,
            half_size: exposure.lens.half_size(),
            light: exposure.light.clone(),
            things: things(&exposure.contents),
            casters: Some(things(&exposure.casters)),
        }
    }

    pub(crate) fn casters(&self) -> &[Thing] {
        self.casters.as_deref().unwrap_or(&self.things)
    }

    /// Depth runs from 1 at the near plane to 0 at infinity, which spends its precision best.
    pub(crate) fn clip_from_world(&self) -> Mat4 {
        let Vec2 { x, y } = self.half_size;
        let clip_from_view = glam::camera::rh::proj::directx::perspective_infinite_reverse(
            2.0 * y.atan(),
            x / y,
            NEAR,
        );
        clip_from_view * Mat4::from_quat(self.eye.rotation.inverse())
    }
}

fn player_eye(frame: &Frame) -> Pose {
    let mut player = frame.state.get::<Player>(frame.player.into()).unwrap_or_default();
    let before =
        frame.previous.get::<Player>(frame.player.into()).unwrap_or_else(|| player.clone()).eye();
    let position = before.position.lerp(player.eye().position, frame.blend);
    // In play the mouse leads the simulation, so that looking has no lag. A rewind replays the look.
    let rotation: Quat = if frame.state.rows().cell(RowId::ONLY, Clock::rewinding) == Some(true) {
        before.rotation.slerp(player.eye().rotation, frame.blend)
    } else {
        player.look(frame.pending_look[0], frame.pending_look[1]);
        player.eye().rotation
    };
    Pose { position, rotation }
}
