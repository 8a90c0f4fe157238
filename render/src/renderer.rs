//! One frame from start to end: the pictures that it needs, the world, and the HUD.

use tintype_kernel::{BlobId, Blobs};
use tintype_services::photo::Exposure;

use crate::assets::Assets;
use crate::gpu::Gpu;
use crate::hud::{self, Held};
use crate::overlay::Overlay;
use crate::painter::{Attachments, Painter};
use crate::scene::Scene;
use crate::{Frame, Quality, RenderError, Size};

/// Photos within photos are drawn to this depth. Deeper ones are blank.
const NESTING: u32 = 6;

pub(crate) struct Renderer {
    pub gpu: Gpu,
    painter: Painter,
    pub assets: Assets,
    overlay: Overlay,
    attachments: Option<Attachments>,
}

impl Renderer {
    pub(crate) fn new(
        gpu: Gpu,
        format: wgpu::TextureFormat,
        quality: Quality,
    ) -> Result<Self, RenderError> {
        let painter = Painter::new(&gpu, format, quality);
        let assets = Assets::new(&gpu, &painter.pipelines.material_layout);
        let overlay = Overlay::new(&gpu, format);
        gpu.check()?;
        Ok(Self { gpu, painter, assets, overlay, attachments: None })
    }

    pub(crate) fn draw(
        &mut self,
        frame: &Frame,
        target: &wgpu::TextureView,
        size: Size,
    ) -> Result<(), RenderError> {
        let held = Held::of(frame)?;
        let scene = Scene::of_world(frame, size, held.as_ref().map(Held::lens));
        self.prepare(&scene, frame.blobs, NESTING)?;
        let attachments = self.attachments.take().filter(|attachments| attachments.size == size);
        let attachments = attachments.unwrap_or_else(|| self.painter.attachments(size));
        self.painter.paint(&scene, &self.assets, target, self.attachments.insert(attachments));

        if frame.hud {
            let photo = held.as_ref().and_then(Held::exposure);
            photo.map(|photo| self.develop(photo, frame.blobs, NESTING)).transpose()?;
            let picture = photo
                .and_then(|photo| self.assets.pictures.get(photo))
                .map(|picture| &picture.view);
            self.overlay.draw(target, size, picture, |painter, picture| {
                hud::draw(painter, frame, held.as_ref(), picture, scene.half_size.y);
            });
        }
        self.assets.end_frame();
        self.gpu.check()
    }

    fn prepare(&mut self, scene: &Scene, blobs: &Blobs, nesting: u32) -> Result<(), RenderError> {
        for thing in scene.things.iter().chain(scene.casters.iter().flatten()) {
            self.assets.need_mesh(thing.mesh, blobs)?;
        }
        let mut photos =
            scene.things.iter().filter_map(|thing| thing.photo).filter(|_| nesting > 0);
        photos.try_for_each(|photo| self.develop(photo, blobs, nesting - 1))
    }

    /// Draws a photo's picture, unless that has been done.
    fn develop(&mut self, photo: BlobId, blobs: &Blobs, nesting: u32) -> Result<(), RenderError> {
        if self.assets.pictures.touch(photo, self.assets.frame) {
            return Ok(());
        }
        let scene = Scene::of_photo(&*blobs.get::<Exposure>(photo)?);
        self.prepare(&scene, blobs, nesting)?;
        let pixels = scene.half_size / scene.half_size.max_element()
            * self.painter.quality.picture_size() as f32;
        let size = Size { width: (pixels.x as u32).max(1), height: (pixels.y as u32).max(1) };
        let view =
            self.gpu.texture(size, self.painter.format, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let attachments = self.painter.attachments(size);
        self.painter.paint(&scene, &self.assets, &view, &attachments);
        self.assets.add_picture(photo, view);
        Ok(())
    }
}
