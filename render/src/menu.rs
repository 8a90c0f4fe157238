//! A menu over the world. It is plain data, so keys, a mouse and a gamepad can all steer it.

use std::sync::Arc;

use egui::{
    Align2, Color32, ColorImage, FontId, Id, Painter, Pos2, Rect, Stroke, TextureHandle,
    TextureOptions, pos2, vec2,
};
use image::RgbaImage;

use crate::Size;
use crate::overlay::pixels_per_point;
use crate::palette::{AMBER, INK, PAPER};

const WIDTH: f32 = 420.0;
const LEFT: f32 = 40.0;
const TOP: f32 = 140.0;
const ROW_HEIGHT: f32 = 32.0;

/// One page of a menu, in the player's language.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Menu {
    /// Its heading.
    pub title: String,
    /// A line below that.
    pub subtitle: String,
    /// From the top down.
    pub rows: Vec<MenuRow>,
    /// The row that is lit.
    pub selected: usize,
    /// The first that is shown.
    pub first: usize,
    /// Small print at the bottom.
    pub note: String,
    /// A print of what the lit row leads to.
    pub picture: Option<Arc<RgbaImage>>,
}

/// One line of a [`Menu`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MenuRow {
    /// What it is.
    pub label: String,
    /// What stands at its right.
    pub value: String,
    /// Whether it only names the rows below it.
    pub is_heading: bool,
}

impl Menu {
    /// How many rows are shown at once.
    pub const SHOWN: usize = 11;

    /// The row at a pixel of a picture, and how far across it that is, from 0 to 1.
    pub fn row_at(&self, size: Size, pixel: [f32; 2]) -> Option<(usize, f32)> {
        let point = Pos2::from(pixel) / pixels_per_point(size);
        self.places()
            .find(|(_, place)| place.contains(point))
            .map(|(row, place)| (row, (point.x - place.left()) / place.width()))
    }

    fn places(&self) -> impl Iterator<Item = (usize, Rect)> + use<> {
        let place = |line: usize| {
            Rect::from_min_size(
                pos2(LEFT - 12.0, TOP + ROW_HEIGHT * line as f32),
                vec2(WIDTH - 2.0 * LEFT + 24.0, ROW_HEIGHT),
            )
        };
        (self.first..self.rows.len()).zip((0..Self::SHOWN).map(place))
    }

    pub(crate) fn draw(&self, painter: &Painter) {
        let (screen, faint) = (painter.clip_rect(), Color32::from_rgb(120, 112, 104));
        painter.rect_filled(screen.with_max_x(WIDTH), 0.0, PAPER.gamma_multiply(0.95));
        self.picture.iter().for_each(|picture| print(painter, picture));
        let painter = &painter.with_clip_rect(screen.with_max_x(WIDTH));
        // A pack's title may be of any length.
        let width =
            painter.layout_no_wrap(self.title.clone(), FontId::proportional(46.0), INK).size().x;
        let size = (46.0 * (WIDTH - 2.0 * LEFT) / width).clamp(18.0, 46.0).floor();
        painter.text(
            pos2(LEFT, 88.0),
            Align2::LEFT_BOTTOM,
            &self.title,
            FontId::proportional(size),
            INK,
        );
        painter.text(
            pos2(LEFT, 94.0),
            Align2::LEFT_TOP,
            &self.subtitle,
            FontId::proportional(15.0),
            faint,
        );
        painter.hline(LEFT..=WIDTH - LEFT, TOP - 12.0, Stroke::new(1.5, AMBER));
        for (index, place) in self.places() {
            let (row, inner) = (&self.rows[index], place.shrink2(vec2(12.0, 0.0)));
            if index == self.selected {
                painter.rect_filled(place.shrink2(vec2(0.0, 1.0)), 6.0, AMBER);
            }
            let (size, color) =
                if row.is_heading { (14.0, Color32::from_rgb(186, 96, 60)) } else { (19.0, INK) };
            painter.text(
                inner.left_center(),
                Align2::LEFT_CENTER,
                &row.label,
                FontId::proportional(size),
                color,
            );
            painter.text(
                inner.right_center(),
                Align2::RIGHT_CENTER,
                &row.value,
                FontId::proportional(17.0),
                if index == self.selected { INK } else { faint },
            );
        }
        if self.rows.len() > Self::SHOWN {
            let at =
                |row: usize| TOP + ROW_HEIGHT * (Self::SHOWN * row) as f32 / self.rows.len() as f32;
            painter.vline(
                WIDTH - 16.0,
                at(self.first)..=at(self.first + Self::SHOWN),
                Stroke::new(4.0, faint),
            );
        }
        let note = painter.layout(
            self.note.clone(),
            FontId::proportional(13.0),
            faint,
            WIDTH - 2.0 * LEFT,
        );
        painter.galley(pos2(LEFT, screen.bottom() - 20.0 - note.size().y), note, faint);
    }
}

/// Draws a picture with a paper border, beside the menu.
fn print(painter: &Painter, picture: &Arc<RgbaImage>) {
    let (context, id) = (painter.ctx(), Id::unique("the menu's picture"));
    let kept = context.data(|data| data.get_temp::<(Arc<RgbaImage>, TextureHandle)>(id));
    let (_, texture) = kept.filter(|(kept, _)| Arc::ptr_eq(kept, picture)).unwrap_or_else(|| {
        let size = [picture.width(), picture.height()].map(|side| side as usize);
        let image = ColorImage::from_rgba_unmultiplied(size, picture);
        let made = (picture.clone(), context.load_texture("print", image, TextureOptions::LINEAR));
        context.data_mut(|data| data.insert_temp(id, made.clone()));
        made
    });
    let size = texture.size_vec2() * (vec2(384.0, 300.0) / texture.size_vec2()).min_elem();
    let place = Rect::from_min_size(pos2(WIDTH + LEFT, TOP + 12.0), size);
    painter.rect_filled(place.expand(12.0).with_max_y(place.bottom() + 36.0), 3.0, PAPER);
    painter.image(
        texture.id(),
        place,
        Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
        Color32::WHITE,
    );
}
