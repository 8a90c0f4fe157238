//! The camera or photo in a player's hands, and how it looks when it is raised.

use egui::emath::Rot2;
use egui::{
    Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, TextureId, Vec2, pos2, vec2,
};
use tintype_kernel::{BlobError, BlobId, RowId, Text};
use tintype_services::geometry::Lens;
use tintype_services::photo::{Camera, Exposure, Hands, Item, Mode, Photo};
use tintype_services::registrar::Copies;
use tintype_services::steps::{Clock, Moment, Occasion};
use tintype_services::words::Language;
use tintype_services::words::Translate;

use super::{AMBER, MARGIN, PAPER, SHADE, label};
use crate::Frame;
use crate::filters::Filters;

/// How long a new photo takes to slide from the viewfinder into the hand.
const SLIDE_TICKS: f32 = 20.0;
/// How long it takes to develop there. Raised, it is always finished, as it must match what it places.
const DEVELOP_TICKS: f32 = 110.0;

pub(crate) struct Held {
    name: Text,
    pub lens: Lens,
    pub raised: bool,
    pub kind: Kind,
}

pub(crate) enum Kind {
    Camera(Box<Camera>),
    Photo {
        exposure: BlobId,
        filters: Filters,
        roll: f32,
        /// How far it has come from the viewfinder, from 0 to 1.
        slid: f32,
        /// How far it has developed, from 0 to 1.
        developed: f32,
    },
}

impl Held {
    pub(crate) fn of(frame: &Frame) -> Result<Option<Self>, BlobError> {
        let hands = frame
            .state
            .get::<Hands>(frame.player.into())
            .filter(|_| frame.eye.is_none() && !tintype_services::game::is_solved(frame.state));
        let Hands { item, raised, camera, photo, film, .. } = hands.unwrap_or_default();
        let camera =
            camera.filter(|_| item == Item::Camera).and_then(|id| frame.state.get::<Camera>(id));
        if let Some(camera) = camera {
            let name =
                camera.film.map_or(frame.read(Copies::source_of(&camera.name)).into(), |own| {
                    frame
                        .display_settings
                        .language
                        .fill(
                            "{}, {} left",
                            &[
                                &frame.read(Copies::source_of(&camera.name)),
                                &own.saturating_add(film),
                            ],
                        )
                        .into()
                });
            return Ok(Some(Self {
                lens: camera.lens().check().unwrap_or_default(),
                name,
                raised,
                kind: Kind::Camera(camera.into()),
            }));
        }
        let Some(Photo { name, exposure, roll, filters, .. }) =
            photo.and_then(|id| frame.state.get(id))
        else {
            return Ok(None);
        };
        let lens = frame.blobs.get::<Exposure>(exposure)?.lens;
        let name = match name.strip_prefix("shot").filter(|number| number.parse::<u32>().is_ok()) {
            Some(number) => frame.display_settings.language.fill("shot {}", &[&number]),
            None => frame.read(Copies::source_of(&name)),
        };
        let name = if roll == 0.0 {
            name
        } else {
            frame.display_settings.language.fill("{}, turned {}°", &[&name, &roll])
        };
        let (age, filters) = (ticks_since_take(frame), Filters::new(&filters));
        let slid =
            if frame.display_settings.reduced_motion { 1.0 } else { (age / SLIDE_TICKS).min(1.0) };
        Ok(Some(Self {
            name: name.into(),
            lens,
            raised,
            kind: Kind::Photo {
                exposure,
                filters,
                roll,
                slid,
                developed: (age / DEVELOP_TICKS).min(1.0),
            },
        }))
    }

    /// `focal_length` is in points: raised, a frame is just as large as its frustum looks, and
    /// `picture` covers the screen.
    pub(super) fn draw(
        &self,
        painter: &Painter,
        picture: Option<TextureId>,
        focal_length: f32,
        language: Language,
    ) {
        let screen = painter.clip_rect();
        let raised_half = Vec2::from(self.lens.half_size().to_array()) * focal_length;
        let raised = Pane { center: screen.center(), half: raised_half, roll: 0.0 };
        match self.kind {
            _ if !self.raised => {}
            Kind::Camera(ref camera) => {
                raised.fill(painter, picture);
                viewfinder(painter, raised.rect(), camera, language);
            }
            Kind::Photo { roll, .. } => print(painter, picture, Pane { roll, ..raised }),
        }

        label(
            painter,
            screen.right_bottom() - vec2(MARGIN, MARGIN + 36.0),
            Align2::RIGHT_BOTTOM,
            &self.name,
            14.0,
            PAPER,
        );
    }
}

/// The part that is shown of a picture of the whole screen.
#[derive(Clone, Copy)]
struct Pane {
    center: Pos2,
    half: Vec2,
    roll: f32,
}

impl Pane {
    fn rect(self) -> Rect {
        Rect::from_center_size(self.center, self.half * 2.0)
    }

    fn turn(self) -> Rot2 {
        Rot2::from_angle(-self.roll.to_radians())
    }

    fn fill(self, painter: &Painter, picture: Option<TextureId>) {
        let Some(picture) = picture else { return };
        let mut mesh = egui::Mesh::with_texture(picture);
        mesh.add_rect_with_uv(
            self.rect(),
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        mesh.rotate(self.turn(), self.center);
        for vertex in &mut mesh.vertices {
            vertex.uv = (vertex.pos.to_vec2() / painter.clip_rect().size()).to_pos2();
        }
        painter.add(mesh);
    }
}

fn ticks_since_take(frame: &Frame) -> f32 {
    let now = frame.state.rows().cell(RowId::ONLY, Clock::world_tick).unwrap_or_default();
    let last = frame
        .state
        .rows::<Moment>()
        .iter()
        .next_back()
        .filter(|(_, last)| last.occasion == Occasion::Take);
    let age = last.and_then(|(_, take)| now.0.checked_sub(take.world_tick.0));
    age.map_or(f32::INFINITY, |age| age as f32 + frame.blend)
}

/// A picture with a paper border, which is wider at the bottom so that its roll can be seen.
fn print(painter: &Painter, picture: Option<TextureId>, pane: Pane) {
    let border = 4.0 + pane.half.length() * 0.02;
    let paper = pane.rect().expand(border).with_max_y(pane.rect().bottom() + 3.0 * border);
    let corners = [paper.left_top(), paper.right_top(), paper.right_bottom(), paper.left_bottom()];
    let corners = corners.map(|corner| pane.center + pane.turn() * (corner - pane.center));
    painter.add(Shape::convex_polygon(
        corners.into(),
        PAPER,
        Stroke::new(1.0, Color32::from_black_alpha(90)),
    ));
    pane.fill(painter, picture);
}

fn viewfinder(painter: &Painter, frame: Rect, camera: &Camera, language: Language) {
    painter.rect_stroke(
        frame,
        0.0,
        Stroke::new(painter.clip_rect().size().max_elem(), SHADE),
        StrokeKind::Outside,
    );
    for third in [1.0 / 3.0, 2.0 / 3.0] {
        let (at, faint) = (
            frame.lerp_inside(Vec2::splat(third)),
            Stroke::new(1.0, Color32::from_white_alpha(50)),
        );
        painter.hline(frame.x_range(), at.y, faint);
        painter.vline(at.x, frame.y_range(), faint);
    }
    let color = if camera.mode == Mode::Cut { AMBER } else { PAPER };
    for corner in [frame.left_top(), frame.right_top(), frame.right_bottom(), frame.left_bottom()] {
        let inwards =
            vec2((frame.center().x - corner.x).signum(), (frame.center().y - corner.y).signum())
                * 26.0;
        painter.line(
            vec![corner + vec2(inwards.x, 0.0), corner, corner + vec2(0.0, inwards.y)],
            Stroke::new(3.0, color),
        );
    }
    // A frame may be as high as the screen, or higher.
    let screen = painter.clip_rect();
    let (at, anchor) = match frame.bottom() + 2.0 * MARGIN < screen.bottom() {
        true => (frame.center_bottom() + vec2(0.0, 8.0), Align2::CENTER_TOP),
        false => (frame.intersect(screen).center_bottom() - vec2(0.0, 8.0), Align2::CENTER_BOTTOM),
    };
    label(painter, at, anchor, &caption(camera, language), 14.0, color);
}

/// What a camera does, with each way in which it is unlike the usual one.
fn caption(camera: &Camera, language: Language) -> String {
    let is_choosy = !camera.only.is_empty() || !camera.ignores.is_empty();
    let oddities = [(is_choosy, "sees only some things"), (!camera.cuts, "adds only")];
    let oddities = oddities.iter().filter(|it| it.0).map(|it| language.translate(it.1).to_string());
    let usual =
        [language.translate(camera.mode.name()).to_uppercase(), format!("{} m", camera.far)];
    Vec::from_iter(usual.into_iter().chain(oddities)).join(" · ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_viewfinder_says_how_its_camera_is_unusual() {
        let mut camera = Camera::default();
        (camera.far, camera.cuts) = (12.0, true);
        assert_eq!(caption(&camera, Language::English), "COPY · 12 m");
        (camera.only, camera.cuts) = (vec!["timber".into()], false);
        assert_eq!(
            caption(&camera, Language::English),
            "COPY · 12 m · sees only some things · adds only"
        );
        assert_eq!(
            caption(&camera, Language::Chinese),
            "复制 · 12 m · 只拍得到部分物体 · 放置时只添加"
        );
    }
}
