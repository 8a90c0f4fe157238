//! Draws the shadow maps of a layer's sun and lamps.

use tintype_kernel::{BlobError, Blobs};
use tintype_services::viewer::Tier;
use wgpu::LoadOp;

use super::{Painter, begin};
use crate::assets::Assets;
use crate::batch::{Batch, batches};
use crate::lights::{Face, Lights};
use crate::pipelines::DEPTH;
use crate::scene::Layer;
use crate::shadows::{self, RADII};
use crate::style::{Grade, Program, Style};

impl Painter {
    /// How many of the sun's maps a layer needs.
    pub(super) fn sun_maps(&self, layer: &Layer, tier: Tier) -> usize {
        match &layer.lighting {
            _ if layer.is_backdrop || layer.drawables.is_empty() => 0,
            // However cheaply a room is drawn, the sun must stay out of it.
            Some(lighting) if lighting.look.bounce => {
                usize::from(layer.light.intensity > 0.0) * RADII.len()
            }
            _ if tier > Tier::Low => self.quality.shadow_maps(),
            _ => 0,
        }
    }

    pub(super) fn paint_sun_maps(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        casters: &[Vec<Batch>],
        assets: &Assets,
    ) {
        let mut pass = begin(encoder, None, &self.shadow_map, LoadOp::Clear(1.0));
        for (i, (viewpoint, casters)) in (0u8..).zip(self.casting.iter().zip(casters)) {
            let [size, side] = [self.shadow_size, shadows::side(i.into(), self.shadow_size)]
                .map(|texels| texels as f32);
            pass.set_viewport(
                f32::from(i % 2) * size,
                f32::from(i / 2) * size,
                side,
                side,
                0.0,
                1.0,
            );
            pass.set_bind_group(0, &viewpoint.binding, &[]);
            self.draw(&mut pass, casters, assets, DEPTH, Style::shadow);
        }
    }

    /// Readies all that the physical shaders read for a layer.
    pub(super) fn light(
        &mut self,
        layer: &Layer,
        assets: &Assets,
        blobs: &Blobs,
    ) -> Result<(wgpu::BindGroup, Grade), BlobError> {
        let lights = self.lights.get_or_insert_with(|| {
            Lights::new(&self.gpu, &self.pipelines.layouts, self.quality, self.is_live)
        });
        let (lit, atlas) = (lights.shine_on(layer, assets, blobs)?, lights.shadow_atlas());
        for faces in lit.stale_faces.chunks(self.casting.len()) {
            self.paint_faces(faces, layer, assets, &atlas);
        }
        Ok((lit.binding, lit.grade))
    }

    fn paint_faces(
        &mut self,
        faces: &[Face],
        layer: &Layer,
        assets: &Assets,
        atlas: &wgpu::TextureView,
    ) {
        let mut instances = Vec::new();
        let casters = Vec::from_iter(
            faces.iter().map(|face| batches(face.casters.iter().copied(), &mut instances)),
        );
        self.upload(
            &self.globals(layer),
            &Vec::from_iter(faces.iter().map(|face| face.clip_from_world)),
            &instances,
        );
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = begin(&mut encoder, None, atlas, LoadOp::Load);
        for ((face, casters), viewpoint) in faces.iter().zip(&casters).zip(&self.casting) {
            let [x, y, side] =
                [face.corner.x, face.corner.y, face.side].map(|texels| texels as f32);
            pass.set_viewport(x, y, side, side, 0.0, 1.0);
            pass.set_pipeline(&self.pipelines.get(Program::Wipe, DEPTH));
            pass.draw(0..3, 0..1);
            pass.set_bind_group(0, &viewpoint.binding, &[]);
            self.draw(&mut pass, casters, assets, DEPTH, Style::shadow);
        }
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
    }
}
