//! Words that stand in the world.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use egui::{Align2, Color32, FontId, Stroke, StrokeKind};
use tintype_services::Color;
use tintype_services::roster::Member;
use tintype_services::words::{Language, Sign};
use wgpu::TextureUsages;

use super::Renderer;
use crate::Size;
use crate::gpu::Gpu;
use crate::overlay::Overlay;
use crate::picture_id::PictureId;

/// The tallest letter that egui's atlas has room for, in pixels.
const MAX_LETTER: f32 = 700.0;
/// Enough for a sign to be sharp from a metre away, on a large screen.
const PIXELS_A_METRE: f32 = 1100.0;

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

    /// Draws a sign's picture, with its words as large as fits.
    pub(crate) fn write_sign(&mut self, id: PictureId, sign: &Sign, language: Language) {
        let (text, [board, ink]) = (
            sign.words.in_language(language),
            [sign.board, sign.ink].map(|Color([r, g, b])| Color32::from_rgb(r, g, b)),
        );
        let pixels = ((sign.size.max_element() * PIXELS_A_METRE) as u32)
            .clamp(512, self.painter.quality.sign_size());
        self.letter(id, Size::fitting(sign.size, pixels), text, |painter| {
            let whole = painter.clip_rect();
            let margin = whole.size().min_elem() * 0.07;
            let room = whole.shrink(2.0 * margin);
            painter.rect_filled(whole.expand(1.0), 0.0, board);
            painter.rect_stroke(
                whole.shrink(margin),
                margin,
                Stroke::new(margin / 6.0, ink.gamma_multiply(0.5)),
                StrokeKind::Middle,
            );
            // A word that is wider than the board would be broken.
            let longest = text
                .split_whitespace()
                .filter(|word| word.is_ascii())
                .map(str::len)
                .max()
                .unwrap_or(1) as f32;
            let lay_out = |steps| {
                let size = (room.height() * 0.8)
                    .min(room.width() / longest / 0.56)
                    .min(MAX_LETTER / painter.pixels_per_point())
                    * 0.9f32.powi(steps);
                let mut job = egui::text::LayoutJob::simple(
                    text.into(),
                    FontId::proportional(size.max(1.0)),
                    ink,
                    room.width(),
                );
                job.halign = egui::Align::Center;
                painter.layout_job(job)
            };
            let galley = (0..30)
                .map(lay_out)
                .find(|galley| galley.size().y <= room.height())
                .unwrap_or_else(|| lay_out(30));
            painter.galley(room.center() - egui::vec2(0.0, galley.size().y / 2.0), galley, ink);
        });
    }

    fn letter(&mut self, id: PictureId, size: Size, text: &str, paint: impl Fn(&egui::Painter)) {
        let (stamp, format) =
            (BuildHasherDefault::<DefaultHasher>::default().hash_one(text), self.painter.format);
        self.assets.pictures.touch(id, self.assets.frame);
        if self.assets.pictures.get(id).is_none_or(|picture| picture.stamp != stamp) {
            let scribe =
                self.captures.scribe.get_or_insert_with(|| Overlay::new(&self.gpu, format));
            let view = with_smaller_levels(&self.gpu, scribe, size, format, paint);
            self.assets.add_picture(id, view, size, stamp);
        }
    }
}

/// Paints a picture, and then halves it again and again, so that letters do not sparkle from afar.
fn with_smaller_levels(
    gpu: &Gpu,
    scribe: &mut Overlay,
    size: Size,
    format: wgpu::TextureFormat,
    paint: impl Fn(&egui::Painter),
) -> wgpu::TextureView {
    let mip_level_count = size.extent().max_mips(wgpu::TextureDimension::D2).min(7);
    let whole = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: size.extent(),
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        view_formats: &[],
    });
    let (mut encoder, mut larger) = (gpu.device.create_command_encoder(&Default::default()), None);
    for mip_level in 0..mip_level_count {
        let size = Size {
            width: (size.width >> mip_level).max(1),
            height: (size.height >> mip_level).max(1),
        };
        // GL cannot read one level of a texture while it draws into another.
        let level =
            gpu.texture(size, format, 1, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC);
        scribe.draw(&level, size, larger.as_ref(), |painter, larger| match larger {
            Some(larger) => {
                _ = painter.image(
                    larger,
                    painter.clip_rect(),
                    egui::Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::splat(1.0)),
                    Color32::WHITE,
                )
            }
            None => paint(painter),
        });
        encoder.copy_texture_to_texture(
            level.texture().as_image_copy(),
            wgpu::TexelCopyTextureInfo { mip_level, ..whole.as_image_copy() },
            size.extent(),
        );
        larger = Some(level);
    }
    gpu.queue.submit([encoder.finish()]);
    whole.create_view(&Default::default())
}
