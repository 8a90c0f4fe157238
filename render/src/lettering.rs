//! Words that stand in the world.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use egui::{Align2, Color32, FontId};
use tintype_services::roster::Member;

use crate::Size;
use crate::overlay::Overlay;
use crate::renderer::Renderer;
use crate::setting::PictureId;

impl Renderer {
    /// Draws the tag over a player's head, unless that has been done.
    pub(crate) fn write_name(&mut self, id: PictureId, member: &Member) {
        let ([r, g, b], name) = (member.color.0, &member.name);
        self.letter(id, Size { width: 384, height: 96 }, name, |painter| {
            let room = painter.clip_rect();
            let size = (room.height() * 0.7).min(room.width() * 1.6 / name.chars().count() as f32);
            painter.rect_filled(room.expand(1.0), 0.0, Color32::from_rgb(r, g, b));
            painter.text(
                room.center(),
                Align2::CENTER_CENTER,
                name,
                FontId::proportional(size),
                Color32::from_gray(20),
            );
        });
    }

    fn letter(&mut self, id: PictureId, size: Size, text: &str, paint: impl Fn(&egui::Painter)) {
        let (stamp, format) =
            (BuildHasherDefault::<DefaultHasher>::default().hash_one(text), self.painter.format);
        self.assets.pictures.touch(id, self.assets.frame);
        if self.assets.pictures.get(id).is_none_or(|picture| picture.stamp != stamp) {
            let view = self.gpu.texture(size, format, 1, wgpu::TextureUsages::TEXTURE_BINDING);
            self.captures.scribe.get_or_insert_with(|| Overlay::new(&self.gpu, format)).draw(
                &view,
                size,
                None,
                |painter, _| paint(painter),
            );
            self.assets.add_picture(id, view, size, stamp);
        }
    }
}
