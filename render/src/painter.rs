//! Draws one scene into one target: its shadows, its surfaces, and the sky behind them.

use std::ops::Range;

use glam::{Mat4, Vec3, Vec4};
use tintype_kernel::BlobId;
use wgpu::{BindingResource, BufferUsages, LoadOp, Operations, StoreOp, TextureUsages};

use crate::assets::Assets;
use crate::gpu::Gpu;
use crate::pipelines::{DEPTH, Globals, Instance, Pipelines, Style};
use crate::scene::{Scene, Thing};
use crate::shadows::{self, RADII};
use crate::{Quality, Size};

/// What a target of one size needs beside itself.
pub(crate) struct Attachments {
    pub size: Size,
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

/// One pass's globals.
struct Viewpoint {
    buffer: wgpu::Buffer,
    binding: wgpu::BindGroup,
}

/// Instances that share a mesh and a picture.
struct Batch {
    mesh: BlobId,
    photo: Option<BlobId>,
    instances: Range<u32>,
}

pub(crate) struct Painter {
    gpu: Gpu,
    pub format: wgpu::TextureFormat,
    pub quality: Quality,
    pub pipelines: Pipelines,
    shadow_size: u32,
    shadow_map: wgpu::TextureView,
    view: Viewpoint,
    cascades: [Viewpoint; RADII.len()],
    instances: wgpu::Buffer,
}

impl Painter {
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat, quality: Quality) -> Self {
        let pipelines = Pipelines::new(gpu, format, quality);
        let shadow_size = quality.shadow_size().min(gpu.max_size() / 2);
        let atlas = Size { width: 2 * shadow_size, height: 2 * shadow_size };
        let shadow_map = gpu.texture(atlas, DEPTH, 1, TextureUsages::TEXTURE_BINDING);
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let viewpoint = |layout, more: &[BindingResource]| {
            let buffer = gpu.buffer(size_of::<Globals>(), BufferUsages::UNIFORM);
            Viewpoint {
                binding: gpu.bind(layout, &[&[buffer.as_entire_binding()], more].concat()),
                buffer,
            }
        };
        let shadows =
            [BindingResource::TextureView(&shadow_map), BindingResource::Sampler(&sampler)];
        let view = viewpoint(&pipelines.view_layout, &shadows);
        let cascades = RADII.map(|_| viewpoint(&pipelines.caster_layout, &[]));
        let instances = gpu.buffer(1024 * size_of::<Instance>(), BufferUsages::VERTEX);
        Self {
            gpu: gpu.clone(),
            format,
            quality,
            pipelines,
            shadow_size,
            shadow_map,
            view,
            cascades,
            instances,
        }
    }

    pub(crate) fn attachments(&self, size: Size) -> Attachments {
        let samples = self.quality.samples();
        let texture = |format| self.gpu.texture(size, format, samples, TextureUsages::empty());
        Attachments {
            size,
            multisampled: (samples > 1).then(|| texture(self.format)),
            depth: texture(DEPTH),
        }
    }

    /// Draws a scene whose meshes and pictures are in `assets`.
    pub(crate) fn paint(
        &mut self,
        scene: &Scene,
        assets: &Assets,
        target: &wgpu::TextureView,
        attachments: &Attachments,
    ) {
        let globals = self.globals(scene);
        let mut instances = Vec::new();
        let visible = batches(&scene.things, &globals.clip_from_world, &mut instances);
        let casters = globals
            .shadow_from_world
            .map(|matrix| batches(scene.casters(), &matrix, &mut instances));
        self.upload(&globals, &instances);

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let depth = |view, clear, store| {
            let depth_ops = Some(Operations { load: LoadOp::Clear(clear), store });
            Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
        };
        let depth_stencil_attachment = depth(&self.shadow_map, 1.0, StoreOp::Store);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment,
            ..Default::default()
        });
        for (i, (cascade, casters)) in (0u8..).zip(self.cascades.iter().zip(&casters)) {
            let size = self.shadow_size as f32;
            pass.set_viewport(
                f32::from(i % 2) * size,
                f32::from(i / 2) * size,
                size,
                size,
                0.0,
                1.0,
            );
            pass.set_bind_group(0, &cascade.binding, &[]);
            self.draw(&mut pass, casters, assets, Pipelines::shadow);
        }
        drop(pass);

        let color = wgpu::RenderPassColorAttachment {
            view: attachments.multisampled.as_ref().unwrap_or(target),
            depth_slice: None,
            resolve_target: attachments.multisampled.as_ref().map(|_| target),
            ops: Operations::default(),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: depth(&attachments.depth, 0.0, StoreOp::Discard),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.view.binding, &[]);
        self.draw(&mut pass, &visible, assets, Pipelines::surface);
        pass.set_pipeline(&self.pipelines.sky);
        pass.draw(0..3, 0..1);
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
    }

    fn globals(&self, scene: &Scene) -> Globals {
        let Scene { eye, half_size, light, .. } = scene;
        let axis = |axis: Vec3| (eye.rotation * axis).extend(0.0);
        Globals {
            clip_from_world: scene.clip_from_world(),
            shadow_from_world: RADII.map(|radius| {
                shadows::clip_from_world(radius, self.shadow_size, light.sun, eye.position)
            }),
            cascades: Vec4::from((Vec3::from(RADII), 1.0 / self.shadow_size as f32)),
            right: axis(Vec3::X * half_size.x),
            up: axis(Vec3::Y * half_size.y),
            forward: axis(Vec3::NEG_Z),
            sun: light.sun.extend(0.0),
            sunlight: (light.color.linear() * light.intensity).extend(0.0),
            zenith: light.zenith.linear().extend(0.0),
            horizon: light.horizon.linear().extend(0.0),
            ground: light.ground.linear().extend(0.0),
        }
    }

    fn upload(&mut self, globals: &Globals, instances: &[Instance]) {
        if size_of_val(instances) as u64 > self.instances.size() {
            self.instances = self.gpu.buffer(2 * size_of_val(instances), BufferUsages::VERTEX);
        }
        let queue = &self.gpu.queue;
        queue.write_buffer(&self.instances, 0, bytemuck::cast_slice(instances));
        queue.write_buffer(&self.view.buffer, 0, bytemuck::bytes_of(globals));
        for (cascade, clip_from_world) in self.cascades.iter().zip(globals.shadow_from_world) {
            queue.write_buffer(
                &cascade.buffer,
                0,
                bytemuck::bytes_of(&Globals { clip_from_world, ..*globals }),
            );
        }
    }

    fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        batches: &[Batch],
        assets: &Assets,
        pipeline: fn(&Pipelines, Style) -> &wgpu::RenderPipeline,
    ) {
        pass.set_vertex_buffer(1, self.instances.slice(..));
        for batch in batches {
            let Some(mesh) = assets.meshes.get(batch.mesh) else { continue };
            let picture = batch.photo.and_then(|photo| assets.pictures.get(photo));
            pass.set_vertex_buffer(0, mesh.vertices.slice(..));
            pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            for surface in &mesh.surfaces {
                let binding = picture
                    .filter(|_| surface.picture)
                    .map_or(&surface.binding, |picture| &picture.binding);
                pass.set_pipeline(pipeline(&self.pipelines, surface.style));
                pass.set_bind_group(1, binding, &[]);
                pass.draw_indexed(surface.indices.clone(), 0, batch.instances.clone());
            }
        }
    }
}

/// Appends the instances that may show in a view, and says how to draw them.
fn batches(things: &[Thing], clip_from_world: &Mat4, instances: &mut Vec<Instance>) -> Vec<Batch> {
    let mut visible = Vec::from_iter(things.iter().filter(|thing| thing.may_show(clip_from_world)));
    visible.sort_by_key(|thing| (thing.mesh, thing.photo));
    let batch = |alike: &[&Thing]| {
        let first = instances.len() as u32;
        instances.extend(
            alike.iter().map(|t| Instance::new(t.pose.position, t.pose.rotation, t.scale, t.color)),
        );
        Batch {
            mesh: alike[0].mesh,
            photo: alike[0].photo,
            instances: first..instances.len() as u32,
        }
    };
    visible.chunk_by(|a, b| (a.mesh, a.photo) == (b.mesh, b.photo)).map(batch).collect()
}
