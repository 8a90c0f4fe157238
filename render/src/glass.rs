//! What `glass.wgsl` needs for each pane, and the text that some have on them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use egui::{Color32, FontId};
use glam::{Mat4, Vec2};
use tintype_kernel::RowId;
use tintype_services::surface::Weather;

use crate::Size;
use crate::assets::Assets;
use crate::draw_list::Pane;
use crate::gpu::Gpu;
use crate::overlay::Overlay;
use crate::picture_id::PictureId;

/// The most panes that one view draws.
pub(crate) const MAX_PANES: usize = 4096;
/// The longer side of a pane's text, in pixels.
const LETTERING_SIZE: u32 = 768;

/// A texture that a view is captured into, bound for drawing on glass.
pub(crate) struct Target {
    pub view: wgpu::TextureView,
    pub size: Size,
    pub binding: wgpu::BindGroup,
}

/// A captured view.
#[derive(Clone)]
pub(crate) struct Image {
    pub target: Arc<Target>,
    /// From a point of the glass to homogeneous texture coordinates.
    pub image_from_own: Mat4,
    /// The middle of the last texel that was drawn.
    pub limit: Vec2,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GlassUniform {
    from_own: [Mat4; 2],
    limits: [Vec2; 2],
    amounts: [f32; 9],
    scanlines: f32,
    seconds: f32,
    flags: u32,
    size: Vec2,
    filters: u32,
    /// Up to the stride that every driver accepts.
    padding: [u32; 13],
}

/// One pane, ready to be drawn.
pub(crate) struct Glass {
    pub id: RowId,
    /// What it shows, and its wrong reflection.
    pub images: [Option<Image>; 2],
    pub lettering: Option<PictureId>,
    pub uniform: GlassUniform,
}

impl Glass {
    pub(crate) fn new(
        pane: &Pane,
        images: [Option<Image>; 2],
        lettering: Option<PictureId>,
        seconds: f32,
    ) -> Self {
        let (surface, mut glazing) = (&pane.surface, pane.glazing.clone());
        glazing.wrong *= f32::from(images.iter().all(Option::is_some));
        let is_page = surface.page.is_some();
        let flags = [
            images[0].is_some(),
            is_page && surface.is_lit(),
            !is_page && lettering.is_some(),
            surface.destroyed,
        ];
        let stages = [glazing.condensation, glazing.dirt, glazing.steam, glazing.wrong]
            .map(|amount| amount > 0.0);
        let weather =
            [Weather::Rain, Weather::Snow, Weather::Fog].map(|weather| surface.weather == weather);
        let uniform = GlassUniform {
            from_own: images
                .each_ref()
                .map(|image| image.as_ref().map_or(Mat4::IDENTITY, |image| image.image_from_own)),
            limits: images
                .each_ref()
                .map(|image| image.as_ref().map_or(Vec2::ZERO, |image| image.limit)),
            amounts: glazing.amounts().map(|(_, amount)| *amount),
            scanlines: surface.scanlines,
            seconds,

            size: surface.size,
            flags: flags
                .into_iter()
                .chain(stages)
                .chain(weather)
                .rev()
                .fold(0, |bits, flag| bits << 1 | u32::from(flag)),
            filters: pane.filters.0,
            padding: [0; 13],
        };
        Self { id: pane.id, images, lettering, uniform }
    }
}

/// The uniforms of all the panes in one view.
pub(crate) struct GlassUniforms(pub wgpu::Buffer);

impl GlassUniforms {
    pub(crate) const STRIDE: usize = size_of::<GlassUniform>();

    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self(gpu.buffer(MAX_PANES * Self::STRIDE, wgpu::BufferUsages::UNIFORM))
    }

    pub(crate) fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &self.0,
            offset: 0,
            size: wgpu::BufferSize::new(Self::STRIDE as u64),
        })
    }
}

/// Draws a monitor's page, or what is written in steam, unless that has been done.
pub(crate) fn letter(
    pane: &Pane,
    frame: &crate::Frame,
    scribe: &mut Option<Overlay>,
    assets: &mut Assets,
    gpu: &Gpu,
    format: wgpu::TextureFormat,
) -> Option<PictureId> {
    let (text, is_page) = (
        pane.surface.page.as_ref().or(pane.glazing.writing.as_ref())?,
        pane.surface.page.is_some(),
    );
    let text = &frame.read(text);
    let (size, mut hasher) =
        (Size::fitting(pane.surface.size, LETTERING_SIZE), DefaultHasher::new());
    (text, is_page, size).hash(&mut hasher);
    let id = PictureId::Lettering(hasher.finish());
    if !assets.pictures.touch(id, assets.frame) {
        let view = gpu.texture(size, format, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        scribe.get_or_insert_with(|| Overlay::new(gpu, format)).draw(
            &view,
            size,
            None,
            |painter, _| write(painter, text, is_page),
        );
        assets.add_picture(id, view, size, 0);
    }
    Some(id)
}

/// As large as fits, without breaking a word if that can be helped.
fn write(painter: &egui::Painter, text: &str, is_page: bool) {
    let room = painter.clip_rect().shrink(painter.clip_rect().size().min_elem() * 0.08);
    let longest =
        text.split_whitespace().map(|word| word.chars().count()).max().unwrap_or(1).min(40) as f32;
    let largest = (room.width() / longest / 0.65)
        .min(room.height() / if is_page { 7.0 } else { 3.0 })
        .min(240.0);
    let lay_out = |steps: i32| {
        let size = (largest * 0.85f32.powi(steps)).max(1.0);
        let font = if is_page { FontId::monospace(size) } else { FontId::proportional(size) };
        let mut job =
            egui::text::LayoutJob::simple(text.into(), font, Color32::WHITE, room.width());
        job.halign = if is_page { egui::Align::LEFT } else { egui::Align::Center };
        painter.layout_job(job)
    };
    let galley = (0..20)
        .map(lay_out)
        .find(|galley| galley.size().y <= room.height())
        .unwrap_or_else(|| lay_out(20));
    let at =
        if is_page { room.min } else { room.center() - egui::vec2(0.0, galley.size().y / 2.0) };
    painter.galley(at, galley, Color32::WHITE);
}
