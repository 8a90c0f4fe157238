//! The meshes of surfaces.

use glam::{Vec2, Vec3};

use tintype_world::mesh::{Kit, Mesh, exit_outline};

/// The width and height of the way through an exit.
pub(super) const DOORWAY: Vec2 = Vec2::new(1.2, 2.25);

/// Glass that faces +Z from the origin, in a frame of some width, and perhaps on a board.
pub(super) fn pane(size: Vec2, frame: f32, backed: bool) -> Mesh {
    let mut kit = Kit::default().picture(Vec3::ZERO, size / 2.0);
    let reach = (size + frame) / 2.0;
    for side in [-1.0, 1.0].into_iter().filter(|_| frame > 0.0) {
        // The posts are a little stouter than the rails, so that no faces coincide.
        kit = kit
            .block([reach.x * side, 0.0, 0.0], [frame, size.y + 2.2 * frame, 0.07], Vec3::ONE)
            .block([0.0, reach.y * side, 0.0], [size.x + frame, frame, 0.06], Vec3::ONE);
    }
    if backed {
        kit.block([0.0, 0.0, -0.018], [size.x + frame, size.y + frame, 0.02], Vec3::ONE)
    } else {
        kit
    }
    .finish()
}

/// Glass in the shape of an exit's doorway, about the origin.
pub(super) fn doorway() -> Mesh {
    let outline = exit_outline(0.6).into_iter().map(|corner| corner - Vec2::Y * DOORWAY.y / 2.0);
    Kit::default().picture_within(outline).finish()
}
