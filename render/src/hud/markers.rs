//! What the HUD draws over places in the world: the outline and prompt of what can be used, and markers.

use egui::{Align2, Color32, Painter, Pos2, Shape, Stroke, vec2};
use glam::{Vec2, Vec3};
use tintype_kernel::RowId;
use tintype_services::hud::{Markers, Prompt, Prompts};
use tintype_services::mesh::Mesh;
use tintype_services::photo::{Camera, Hands};
use tintype_services::player::{Player, Reach, within_reach};
use tintype_services::words::Translate;

use super::{AMBER, INK, PAPER, SHADE, label};
use crate::Frame;
use crate::scene::View;

/// What is nearer to the eye than this is left out of an outline.
pub(super) const NEAR: f32 = 0.1;
/// A mesh with more triangles is outlined by a sample of them.
const MAX_TRIANGLES: usize = 4000;
/// How far from the screen's edge the arrows stay.
const INSET: f32 = 60.0;

pub(crate) fn draw(painter: &Painter, frame: &Frame, view: View, raised: bool) {
    let Some(player) = frame.state.get::<Player>(frame.player.into()) else { return };
    let is_free = !raised
        && frame.eye.is_none()
        && frame.game.world_played_by(frame.state, frame.player).is_none();
    if let Some(reach) =
        is_free.then(|| within_reach(frame.game, frame.state, frame.player, &player)).flatten()
    {
        outline(painter, frame, view, &reach);
        prompt(painter, frame, &reach);
    }
    for (position, color) in
        frame.game.all::<Markers>().iter().flat_map(|markers| markers.0(frame.state))
    {
        let [r, g, b] = color.0;
        pin(
            painter,
            view,
            position,
            position.distance(player.eye().position),
            Color32::from_rgb(r, g, b),
        );
    }
}

/// Where a point of the eye's own space is, in points from the middle of the screen.
pub(super) fn offset(painter: &Painter, view: View, own: Vec3) -> Vec2 {
    let half_screen = Vec2::new(painter.clip_rect().width(), -painter.clip_rect().height()) / 2.0;
    own.truncate() / own.z.abs().max(1e-3) / view.half_size * half_screen
}

pub(super) fn place(painter: &Painter, offset: Vec2) -> Pos2 {
    painter.clip_rect().center() + vec2(offset.x, offset.y)
}

fn outline(painter: &Painter, frame: &Frame, view: View, Reach { object, .. }: &Reach) {
    let Ok(mesh) = frame.blobs.get::<Mesh>(object.mesh) else { return };
    let (pose, mut points) = (view.eye.relate(object.pose()), Vec::new());
    for triangle in mesh.surface().step_by(mesh.surface().count() / MAX_TRIANGLES + 1) {
        let [a, b, c] = mesh.positions(triangle).map(|point| pose.transform(point * object.scale));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            points.extend((from.z <= -NEAR).then_some(from));
            points.extend(
                ((from.z <= -NEAR) != (to.z <= -NEAR))
                    .then(|| from.lerp(to, (-NEAR - from.z) / (to.z - from.z))),
            );
        }
    }
    let hull = hull(points.into_iter().map(|point| offset(painter, view, point)).collect());
    let hull = Vec::from_iter(hull.into_iter().map(|corner| place(painter, corner)));
    for stroke in [Stroke::new(4.5, SHADE), Stroke::new(2.0, PAPER)] {
        painter.add(Shape::closed_line(hull.clone(), stroke));
    }
}

/// The convex outline of some points, by the monotone chain.
fn hull(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let half = |points: &mut dyn Iterator<Item = &Vec2>| {
        let mut chain = Vec::<Vec2>::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if (b - a).perp_dot(point - a) <= 1.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [half(&mut points.iter()), half(&mut points.iter().rev())].concat()
}

fn prompt(painter: &Painter, frame: &Frame, Reach { id, object, .. }: &Reach) {
    let other = frame.game.all::<Prompts>().iter().find_map(|prompts| prompts.0(frame.state, *id));
    let (text, color) = match other {
        Some(Prompt::Refused(cause)) => (frame.read(cause), AMBER),
        Some(Prompt::Slider(_)) | None => {
            let own = format!(
                "{}  {}",
                super::hints::button(frame, tintype_services::Key::Use),
                frame.read(object.prompt.as_deref().unwrap_or("use"))
            );
            let with_film = film_of_fixed_camera(frame, *id)
                .map(|film| frame.display_settings.language.fill("{} · film: {}", &[&own, &film]));
            (with_film.unwrap_or(own), PAPER)
        }
        Some(_) => return,
    };
    let mut top = painter.clip_rect().center() + vec2(0.0, 22.0);
    if let Some(Prompt::Slider(share)) = other {
        top.y += 0.2 * painter.clip_rect().height();
        let ends = [-110.0, 110.0].map(|x| top + vec2(x, 44.0));
        for stroke in [Stroke::new(6.0, SHADE), Stroke::new(2.5, PAPER)] {
            painter.line_segment(ends, stroke);
        }
        painter.circle(ends[0].lerp(ends[1], share), 7.0, AMBER, Stroke::new(1.5, INK));
    }
    label(painter, top, Align2::CENTER_TOP, &text, 16.0, color);
}

/// How many more photos the player can take with an object, if it is a fixed camera that has a limit.
fn film_of_fixed_camera(frame: &Frame, object: RowId) -> Option<u32> {
    let cameras = frame.state.rows::<Camera>();
    let (id, _) = cameras.cells().find(|(_, cells)| Camera::object.read(cells) == Some(object))?;
    let own = frame.state.get::<Camera>(id).filter(|camera| camera.fixed)?.film?;
    let spare = frame.state.rows().cell(frame.player.into(), Hands::film);
    Some(own.saturating_add(spare.unwrap_or_default()))
}

/// A diamond on a place, or an arrow at the screen's edge that points to it.
fn pin(painter: &Painter, view: View, position: Vec3, distance: f32, color: Color32) {
    let own = view.eye.untransform(position);
    let (offset, room) =
        (offset(painter, view, own), painter.clip_rect().size() / 2.0 - egui::Vec2::splat(INSET));
    let room = Vec2::new(room.x, room.y);
    let (at, corners) = if own.z < 0.0 && offset.abs().cmple(room + INSET).all() {
        (offset, vec![Vec2::X * 9.0, Vec2::Y * 12.0, Vec2::NEG_X * 9.0, Vec2::NEG_Y * 12.0])
    } else {
        let way = offset.normalize_or(Vec2::Y);
        (
            way * (room / way.abs()).min_element(),
            vec![way * 20.0, way.perp() * 11.0, way.perp() * -11.0],
        )
    };
    let corners = corners.into_iter().map(|corner| place(painter, at + corner)).collect();
    painter.add(Shape::convex_polygon(corners, color, Stroke::new(2.0, INK)));
    label(
        painter,
        place(painter, at) + vec2(0.0, 22.0),
        Align2::CENTER_TOP,
        &format!("{distance:.0} m"),
        13.0,
        color,
    );
}
