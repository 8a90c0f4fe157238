//! The lowered camera or print, in the player's hand.
//!
//! They are in the world and have its light, but are so small and near that no wall comes between.

use glam::{Vec2, Vec3, vec3};
use tintype_kernel::BlobId;
use tintype_services::{Bounds, Pose};

use crate::drawable::Drawable;
use crate::hud::{Held, Kind};
use crate::mesh_id::{CANVAS, HAND, HELD_CAMERA, PAPER};
use crate::picture_id::PictureId;
use crate::scene::View;

/// How far away they look, and how much nearer they are.
const ARM: f32 = 0.5;
const SHRINKING: f32 = 0.2;
/// Half the diagonal of a lowered print.
const PRINT_RADIUS: f32 = 0.1;

/// In the world's space. `icon` is shown on a camera's back.
pub(crate) fn drawables(held: &Held, icon: Option<PictureId>, view: View) -> Vec<Drawable> {
    // They keep their place and size on the screen, whatever its shape and the field of view.
    let zoom = (view.half_size / Vec2::new(0.95, 0.65)).min_element();
    let corner = view.half_size * Vec2::new(1.0, -1.0) * ARM / zoom;
    let part = |mesh: BlobId, pose: Pose, scale: Vec3| {
        let position = (pose.position + Vec3::Z * ARM) * zoom - Vec3::Z * ARM;
        let bounds = Bounds { min: Vec3::splat(-0.1), max: Vec3::splat(0.1) };
        let pose = view.eye.compose(Pose { position: position * SHRINKING, ..pose });
        Drawable { in_hand: true, ..Drawable::plain(mesh, pose, scale * zoom * SHRINKING, bounds) }
    };
    match held.kind {
        _ if held.raised => Vec::new(),
        Kind::Camera(_) => {
            let pose = Pose::new((corner + Vec2::new(-0.2, 0.15)).extend(-ARM), 6.0, 4.0, 3.0);
            let back = pose.compose(Pose::at(vec3(-0.012, 0.012, 0.033)));
            let screen = icon
                .map(|_| Drawable { picture: icon, ..part(CANVAS, back, vec3(0.031, 0.023, 1.0)) });
            [part(HELD_CAMERA, pose, Vec3::ONE)].into_iter().chain(screen).collect()
        }
        Kind::Photo { exposure, filters, roll, slid, developed } => {
            let (lowered, raised) =
                (slid * slid * (3.0 - 2.0 * slid), held.lens.half_size() * ARM / zoom);
            let half = raised.lerp(raised.normalize() * PRINT_RADIUS, lowered);
            let place = ((corner + Vec2::new(-0.16, 0.18)) * lowered).extend(-ARM);
            let upright = Pose::new(place, -16.0 * lowered, -6.0 * lowered, 4.0 * lowered);
            let pose = upright.compose(Pose::new(Vec3::ZERO, 0.0, 0.0, roll));
            // The border is wider at the bottom, so that the roll can be seen.
            let border = 0.003 + half.length() * 0.035;
            let paper = pose.compose(Pose::at(Vec3::NEG_Y * border));
            // The hand holds the edge that is to the lower right, however the print is turned.
            let towards = Vec2::from_angle((-50.0 - roll).to_radians());
            let grip = pose
                .transform((towards / (towards.abs() / (half + border)).max_element()).extend(0.0));
            vec![
                part(PAPER, paper, (half + Vec2::new(border, 2.0 * border)).extend(1.0)),
                Drawable {
                    picture: Some(PictureId::Photo(exposure, filters)),
                    looks: Drawable::VEILED,
                    color: Vec3::splat(1.0 - developed * developed),
                    ..part(CANVAS, pose, half.extend(1.0))
                },
                part(HAND, Pose { position: grip, ..upright }, Vec3::ONE),
            ]
        }
    }
}
