//! The calls that draw batches.

use wgpu::{RenderPass, TextureFormat};

use super::{Job, Painter};
use crate::assets::{Assets, GpuMesh, Surface};
use crate::batch::Batch;
use crate::glass::GlassUniforms;
use crate::style::{Grade, PipelineKey, Program, Style};

impl Painter {
    /// Draws each surface for which `pipeline` gives one.
    pub(super) fn draw(
        &self,
        pass: &mut RenderPass,
        batches: &[Batch],
        assets: &Assets,
        format: TextureFormat,
        pipeline: impl Fn(Style) -> Option<PipelineKey>,
    ) {
        for batch in batches {
            let Some(mesh) = self.set_mesh(pass, batch, assets) else { continue };
            let picture = batch.picture.and_then(|id| assets.pictures.get(id));
            for surface in
                mesh.surfaces.iter().filter(|surface| !(surface.style.picture && batch.glass))
            {
                let masked = surface.style.masked || batch.clipped;
                let style =
                    Style { masked, common: surface.style.common && batch.common, ..surface.style };
                let Some(key) = pipeline(style) else { continue };
                pass.set_bind_group(
                    1,
                    picture.filter(|_| style.picture).map_or(&surface.binding, |it| &it.binding),
                    &[],
                );
                self.draw_surface(pass, surface, batch, key, format);
            }
        }
    }

    /// Draws the see-through part of one of a mesh's surfaces.
    pub(super) fn draw_sheer(
        &self,
        pass: &mut RenderPass,
        batch: &Batch,
        surface: usize,
        grade: Option<Grade>,
        assets: &Assets,
        format: TextureFormat,
    ) {
        let Some(surface) =
            self.set_mesh(pass, batch, assets).and_then(|mesh| mesh.surfaces.get(surface))
        else {
            return;
        };
        pass.set_bind_group(1, &surface.binding, &[]);
        surface
            .style
            .sheer(grade)
            .for_each(|key| self.draw_surface(pass, surface, batch, key, format));
    }

    pub(super) fn draw_glass(
        &self,
        pass: &mut RenderPass,
        job: &Job,
        index: usize,
        batch: &Batch,
        assets: &Assets,
    ) {
        let (Some(mesh), Some(no_image), glass) =
            (self.set_mesh(pass, batch, assets), &self.no_image, &job.glasses[index])
        else {
            return;
        };
        pass.set_pipeline(&self.pipelines.get(Program::Glass, job.format));
        for (group, image) in (2..).zip(&glass.images) {
            let binding = &image.as_ref().map_or(no_image, |image| &image.target).binding;
            pass.set_bind_group(group, binding, &[(index * GlassUniforms::STRIDE) as u32]);
        }
        let lettering = glass.lettering.and_then(|id| assets.pictures.get(id));
        for surface in mesh.surfaces.iter().filter(|surface| surface.style.picture) {
            pass.set_bind_group(
                1,
                lettering.map_or(&surface.binding, |lettering| &lettering.binding),
                &[],
            );
            pass.draw_indexed(surface.indices.clone(), 0, batch.instances.clone());
        }
    }

    fn set_mesh<'a>(
        &self,
        pass: &mut RenderPass,
        batch: &Batch,
        assets: &'a Assets,
    ) -> Option<&'a GpuMesh> {
        let mesh = assets.meshes.get(batch.mesh)?;
        pass.set_vertex_buffer(0, mesh.vertices.slice(..));
        pass.set_vertex_buffer(1, self.instances.slice(..));
        pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
        Some(mesh)
    }

    fn draw_surface(
        &self,
        pass: &mut RenderPass,
        surface: &Surface,
        batch: &Batch,
        key: PipelineKey,
        format: TextureFormat,
    ) {
        if matches!(key.program, Program::Physical { .. }) {
            pass.set_bind_group(2, &surface.optics, &[]);
        }
        pass.set_pipeline(&self.pipelines.get(key, format));
        pass.draw_indexed(surface.indices.clone(), 0, batch.instances.clone());
        self.gpu.tally.draws.add(1);
        self.gpu.tally.instances.add(batch.instances.len() as u64);
    }
}
