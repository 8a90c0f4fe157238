//! Draws flat things over a finished picture, with egui.

use egui::{LayerId, RawInput, Rect, TextureId};
use wgpu::{FilterMode, LoadOp, Operations, StoreOp};

use crate::Size;
use crate::gpu::Gpu;

/// The layout is made for a picture at least this many points wide and high, and scaled to fit.
const LAYOUT: egui::Vec2 = egui::vec2(880.0, 600.0);

pub(crate) fn pixels_per_point(size: Size) -> f32 {
    (egui::vec2(size.width as f32, size.height as f32) / LAYOUT).min_elem().max(0.1)
}

/// Panels that take input, such as an editor's. The renderer keeps their context, since its textures are the GPU's.
pub trait Interface {
    /// Runs one pass of egui.
    fn run(&self, context: &egui::Context) -> egui::FullOutput;
}

pub(crate) struct Overlay {
    gpu: Gpu,
    context: egui::Context,
    renderer: egui_wgpu::Renderer,
    /// The one texture of ours that egui knows.
    picture: Option<(wgpu::TextureView, TextureId)>,
}

impl Overlay {
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let renderer = egui_wgpu::Renderer::new(&gpu.device, format, options);
        let context = egui::Context::default();
        context.add_font_provider(std::sync::Arc::new(crate::fonts::fallback));
        Self { gpu: gpu.clone(), context, renderer, picture: None }
    }

    /// Calls `paint` with a painter that covers the target, and egui's name for `picture`.
    pub(crate) fn draw(
        &mut self,
        target: &wgpu::TextureView,
        size: Size,
        picture: Option<&wgpu::TextureView>,
        paint: impl Fn(&egui::Painter, Option<TextureId>),
    ) {
        let device = &self.gpu.device;
        if self.picture.as_ref().map(|(view, _)| view) != picture {
            self.picture.take().into_iter().for_each(|(_, id)| self.renderer.free_texture(&id));
            self.picture = picture.map(|view| {
                (
                    view.clone(),
                    self.renderer.register_native_texture(device, view, FilterMode::Linear),
                )
            });
        }
        let pixels = egui::vec2(size.width as f32, size.height as f32);
        let pixels_per_point = pixels_per_point(size);
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(egui::Pos2::ZERO, pixels / pixels_per_point)),
            max_texture_side: Some(self.gpu.max_size() as usize),
            ..RawInput::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(pixels_per_point);
        let picture = self.picture.as_ref().map(|&(_, id)| id);
        let output = self.context.run_pass(input, |context| {
            paint(&context.layer_painter(LayerId::background()), picture)
        });
        self.submit(target, size, output);
    }

    pub(crate) fn show(
        &mut self,
        target: &wgpu::TextureView,
        size: Size,
        interface: &dyn Interface,
    ) {
        self.submit(target, size, interface.run(&self.context));
    }

    fn submit(&mut self, target: &wgpu::TextureView, size: Size, mut output: egui::FullOutput) {
        let (Gpu { device, queue, .. }, pixels_per_point) = (&self.gpu, output.pixels_per_point);
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.renderer.update_texture(device, queue, id, delta));
        }
        let jobs = self.context.tessellate(std::mem::take(&mut output.shapes), pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [size.width, size.height],
            pixels_per_point,
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.renderer.update_buffers(device, queue, &mut encoder, &jobs, &screen);
        let ops = Operations { load: LoadOp::Load, store: StoreOp::Store };
        let color = wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            ..Default::default()
        });
        self.renderer.render(&mut pass.forget_lifetime(), &jobs, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        output.textures_delta.free.drain().for_each(|id| self.renderer.free_texture(&id));
    }
}
