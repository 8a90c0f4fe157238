//! Draws one scene into one target: layer by layer, each with its shadows, and then the filters
//! that look at their neighbours.

use glam::{Vec2, Vec3, Vec4};
use tintype_services::viewer::Tier;
use wgpu::{BindingResource, BufferUsages, LoadOp, Operations, StoreOp, TextureUsages};

use crate::assets::{Assets, Cache};
use crate::batch::{Batch, batches};
use crate::decal::Decal;
use crate::glass::{Glass, GlassUniforms, Target};
use crate::gpu::Gpu;
use crate::pipelines::{DEPTH, Globals, Instance, Pipelines, Style};
use crate::scene::{Layer, Scene};
use crate::shadows::{self, RADII};
use crate::{Quality, Size};

/// What a target of one size needs beside itself.
#[derive(Clone)]
struct Attachments {
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
    /// What is drawn first if it is to be retouched, made when that is first so.
    intermediate: Option<IntermediateTarget>,
}

/// A picture that a later pass reads.
#[derive(Clone)]
pub(crate) struct IntermediateTarget {
    pub view: wgpu::TextureView,
    binding: wgpu::BindGroup,
}

/// One pass's globals.
struct Viewpoint {
    buffer: wgpu::Buffer,
    binding: wgpu::BindGroup,
}

/// Where a scene is drawn, and with how much.
#[derive(Clone, Copy)]
pub(crate) struct Canvas<'a> {
    pub view: &'a wgpu::TextureView,
    pub size: Size,
    /// The part of it that is drawn, from the top left.
    pub region: Size,
    pub tier: Tier,
}

impl<'a> Canvas<'a> {
    pub(crate) fn whole(view: &'a wgpu::TextureView, size: Size) -> Self {
        Self { view, size, region: size, tier: Tier::Hero }
    }

    fn confine(self, pass: &mut wgpu::RenderPass) {
        pass.set_viewport(0.0, 0.0, self.region.width as f32, self.region.height as f32, 0.0, 1.0);
    }
}

pub(crate) struct Painter {
    pub gpu: Gpu,
    pub format: wgpu::TextureFormat,
    pub quality: Quality,
    pub pipelines: Pipelines,
    pub smooth: wgpu::Sampler,
    pub comparing: wgpu::Sampler,
    pub glass_uniforms: GlassUniforms,
    /// What glass that has no image is drawn with, made when there first is some.
    no_image: Option<Target>,
    shadow_size: u32,
    shadow_map: wgpu::TextureView,
    view: Viewpoint,
    cascades: [Viewpoint; shadows::MAPS],
    instances: wgpu::Buffer,
    attachments: Cache<Size, Attachments>,
    frame_size: Option<Size>,
    /// How many layers beyond each scene's first have been drawn since the allowance was last renewed.
    extra_layers: usize,
    frame: u64,
}

impl Painter {
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat, quality: Quality) -> Self {
        let pipelines = Pipelines::new(gpu, format, quality);
        let shadow_size = quality.shadow_size().min(gpu.max_size() / 2);
        let atlas = Size { width: 2 * shadow_size, height: 2 * shadow_size };
        let shadow_map = gpu.texture(atlas, DEPTH, 1, TextureUsages::TEXTURE_BINDING);
        let sampler = |compare| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare,
                ..Default::default()
            })
        };
        let comparing = sampler(Some(wgpu::CompareFunction::LessEqual));
        let viewpoint = |layout, more: &[BindingResource]| {
            let buffer = gpu.buffer(size_of::<Globals>(), BufferUsages::UNIFORM);
            Viewpoint {
                binding: gpu.bind(layout, &[&[buffer.as_entire_binding()], more].concat()),
                buffer,
            }
        };
        let view = viewpoint(
            &pipelines.view_layout,
            &[BindingResource::TextureView(&shadow_map), BindingResource::Sampler(&comparing)],
        );
        Self {
            cascades: std::array::from_fn(|_| viewpoint(&pipelines.caster_layout, &[])),
            instances: gpu.buffer(1024 * size_of::<Instance>(), BufferUsages::VERTEX),
            glass_uniforms: GlassUniforms::new(gpu),
            no_image: None,
            gpu: gpu.clone(),
            format,
            quality,
            pipelines,
            smooth: sampler(None),
            comparing,
            shadow_size,
            shadow_map,
            view,
            attachments: Cache::default(),
            frame_size: None,
            extra_layers: 0,
            frame: 0,
        }
    }

    /// Most sizes follow from the frame's, so a window that is being dragged would leave a trail of attachments.
    pub(crate) fn begin_frame(&mut self, size: Size) {
        self.renew_allowance();
        if self.frame_size.replace(size) != Some(size) {
            self.attachments = Cache::default();
        }
    }

    /// Whether more views within views can be afforded. Each draws every placed photo again, so mirrors among photos
    /// of mirrors would cost the product of the two.
    pub(crate) fn has_allowance(&self) -> bool {
        const EXTRA_LAYERS: usize = 128;
        self.extra_layers < EXTRA_LAYERS
    }

    pub(crate) fn renew_allowance(&mut self) {
        self.extra_layers = 0;
    }

    pub(crate) fn attachment_pixels(&self) -> u64 {
        self.attachments.keys().map(|size| u64::from(size.width) * u64::from(size.height)).sum()
    }

    pub(crate) fn end_frame(&mut self) {
        self.frame += 1;
        self.attachments.sweep(self.frame);
    }

    /// Draws a scene whose meshes and pictures are in `assets`.
    pub(crate) fn paint(
        &mut self,
        scene: &Scene,
        decals: &[Decal],
        glasses: &[Glass],
        assets: &Assets,
        target: Canvas,
    ) {
        self.extra_layers += scene.layers.iter().skip(1).filter(|layer| !layer.is_backdrop).count();
        let retouched = target.tier >= Tier::High && scene.needs_retouching();
        let (attachments, size) = (self.attachments(target.size, retouched), target.region);
        let intermediate = attachments.intermediate.as_ref().filter(|_| retouched);
        let canvas = intermediate.map_or(target.view, |intermediate| &intermediate.view);
        if !glasses.is_empty() {
            let uniforms = Vec::from_iter(glasses.iter().map(|glass| glass.uniform));
            self.gpu.queue.write_buffer(&self.glass_uniforms.0, 0, bytemuck::cast_slice(&uniforms));
            self.no_image =
                self.no_image.take().or_else(|| Some(self.target(Size { width: 1, height: 1 })));
        }
        for (i, layer) in scene.layers.iter().enumerate() {
            let (first, last, shadowed) = (
                i == 0,
                i + 1 == scene.layers.len(),
                !layer.is_backdrop
                    && !layer.drawables.is_empty()
                    && target.tier > Tier::Low
                    && self.quality.shadow_maps() > 0,
            );
            let focal_length = size.height as f32 / 2.0 / scene.view.half_size.y;
            let globals = Globals {
                options: [
                    scene.sky_filters.0,
                    retouched.into(),
                    shadowed.into(),
                    focal_length as u32,
                ],
                axis: ((Vec2::ONE
                    + scene.view.centre / scene.view.half_size * Vec2::new(-1.0, 1.0))
                    * size.pixels()
                    / 2.0)
                    .extend(0.0)
                    .extend(0.0),
                ..self.globals(layer)
            };
            let mut instances = Vec::new();
            let visible = batches(layer.drawables.iter(), &mut instances);
            let panes =
                layer.drawables.iter().filter(|drawable| drawable.glass).filter_map(|drawable| {
                    Some((glasses.iter().position(|glass| glass.id == drawable.id)?, drawable))
                });
            let panes = Vec::from_iter(panes.flat_map(|(index, drawable)| {
                batches([drawable].into_iter(), &mut instances).pop().map(|batch| (index, batch))
            }));
            let thrown =
                Vec::from_iter(decals.iter().filter(|_| !layer.is_backdrop).map(|decal| {
                    let uniform = decal.uniform(scene.view.eye.position, layer.light.rotation);
                    (
                        decal,
                        uniform,
                        batches(
                            layer.drawables.iter().filter(|drawable| uniform.may_reach(drawable)),
                            &mut instances,
                        ),
                    )
                }));
            let maps = globals.shadow_from_world.iter().take(self.quality.shadow_maps());
            let casters = Vec::from_iter(maps.map(|matrix| {
                batches(
                    layer.casters.iter().filter(|drawable| shadowed && drawable.may_show(matrix)),
                    &mut instances,
                )
            }));
            self.upload(&globals, &instances);

            let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
            if shadowed {
                self.paint_shadows(&mut encoder, &casters, assets);
            }
            let color = wgpu::RenderPassColorAttachment {
                view: attachments.multisampled.as_ref().unwrap_or(canvas),
                depth_slice: None,
                resolve_target: attachments.multisampled.as_ref().filter(|_| last).map(|_| canvas),
                ops: if first {
                    Operations::default()
                } else {
                    Operations { load: LoadOp::Load, store: StoreOp::Store }
                },
            };
            let mut pass = begin(
                &mut encoder,
                Some(color),
                &attachments.depth,
                if first { LoadOp::Clear(0.0) } else { LoadOp::Load },
            );
            target.confine(&mut pass);
            pass.set_bind_group(0, &self.view.binding, &[]);
            self.draw(&mut pass, &visible, assets, |pipelines, style| {
                if layer.is_backdrop { &pipelines.backdrop } else { pipelines.surface(style) }
            });
            for (decal, uniform, reached) in &thrown {
                self.gpu.queue.write_buffer(&decal.buffer, 0, bytemuck::bytes_of(uniform));
                pass.set_bind_group(2, &decal.binding, &[]);
                pass.set_blend_constant(decal.channels);
                self.draw(&mut pass, reached, assets, |pipelines, _| &pipelines.decal);
            }
            panes.iter().for_each(|(index, batch)| {
                self.draw_glass(&mut pass, glasses, *index, batch, assets)
            });
            if first {
                pass.set_pipeline(&self.pipelines.skies[usize::from(scene.sky_filters.0 != 0)]);
                pass.draw(0..3, 0..1);
            }
            drop(pass);
            if let Some(intermediate) = intermediate.filter(|_| last) {
                self.retouch(&mut encoder, &intermediate.binding, target);
            }
            self.gpu.queue.submit([encoder.finish()]);
        }
    }

    /// Draws how far each surface is from a scene's eye.
    pub(crate) fn paint_depth(
        &mut self,
        scene: &Scene,
        assets: &Assets,
        target: &wgpu::TextureView,
    ) {
        for (i, layer) in scene.layers.iter().filter(|layer| !layer.is_backdrop).enumerate() {
            let mut instances = Vec::new();
            let visible = batches(layer.drawables.iter(), &mut instances);
            let globals = self.globals(layer);
            self.upload(
                &Globals { shadow_from_world: [globals.clip_from_world; shadows::MAPS], ..globals },
                &instances,
            );
            let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
            let mut pass = begin(
                &mut encoder,
                None,
                target,
                if i == 0 { LoadOp::Clear(0.0) } else { LoadOp::Load },
            );
            pass.set_bind_group(0, &self.cascades[0].binding, &[]);
            self.draw(&mut pass, &visible, assets, Pipelines::depth);
            drop(pass);
            self.gpu.queue.submit([encoder.finish()]);
        }
    }

    pub(crate) fn target(&self, size: Size) -> Target {
        let view = self.gpu.texture(size, self.format, 1, TextureUsages::TEXTURE_BINDING);
        let resources = [
            self.glass_uniforms.binding(),
            BindingResource::TextureView(&view),
            BindingResource::Sampler(&self.smooth),
        ];
        Target { binding: self.gpu.bind(&self.pipelines.glass_layout, &resources), view, size }
    }

    pub(crate) fn intermediate(&self, size: Size) -> IntermediateTarget {
        let view = self.gpu.texture(size, self.format, 1, TextureUsages::TEXTURE_BINDING);
        IntermediateTarget {
            binding: self
                .gpu
                .bind(&self.pipelines.intermediate_layout, &[BindingResource::TextureView(&view)]),
            view,
        }
    }

    /// Fills a target with a smaller picture.
    pub(crate) fn stretch(&self, picture: &IntermediateTarget, target: &wgpu::TextureView) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = begin_flat(&mut encoder, target);
        pass.set_pipeline(&self.pipelines.stretch);
        pass.set_bind_group(0, &self.view.binding, &[]);
        pass.set_bind_group(1, &picture.binding, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
    }

    fn paint_shadows(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        casters: &[Vec<Batch>],
        assets: &Assets,
    ) {
        let mut pass = begin(encoder, None, &self.shadow_map, LoadOp::Clear(1.0));
        for (i, (cascade, casters)) in (0u8..).zip(self.cascades.iter().zip(casters)) {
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
            pass.set_bind_group(0, &cascade.binding, &[]);
            self.draw(&mut pass, casters, assets, Pipelines::shadow);
        }
    }

    fn retouch(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        intermediate: &wgpu::BindGroup,
        target: Canvas,
    ) {
        let mut pass = begin_flat(encoder, target.view);
        target.confine(&mut pass);
        pass.set_pipeline(&self.pipelines.retouch);
        pass.set_bind_group(0, &self.view.binding, &[]);
        pass.set_bind_group(1, intermediate, &[]);
        pass.draw(0..3, 0..1);
    }

    fn attachments(&mut self, size: Size, retouched: bool) -> Attachments {
        let samples = self.quality.samples();
        let texture = |format| self.gpu.texture(size, format, samples, TextureUsages::empty());
        let mut attachments = self.attachments.get(size).cloned().unwrap_or_else(|| Attachments {
            multisampled: (samples > 1).then(|| texture(self.format)),
            depth: texture(DEPTH),
            intermediate: None,
        });
        if retouched && attachments.intermediate.is_none() {
            attachments.intermediate = Some(self.intermediate(size));
        }
        // Pictures and captures come in many sizes.
        self.attachments.keep_latest(16);
        self.attachments.insert(size, attachments.clone(), self.frame);
        attachments
    }

    fn globals(&self, Layer { light, view, .. }: &Layer) -> Globals {
        let axis = |axis: Vec3| (view.eye.rotation * axis).extend(0.0);
        Globals {
            clip_from_world: view.clip_from_world(),
            shadow_from_world: shadows::matrices(self.shadow_size, light.sun, view.eye.position),
            cascades: Vec4::from((Vec3::from(RADII), 1.0 / self.shadow_size as f32)),
            right: axis(Vec3::X * view.half_size.x),
            up: axis(Vec3::Y * view.half_size.y),
            forward: axis(view.centre.extend(-1.0)),
            sun: light.sun.extend(0.0),
            sunlight: (light.color.linear() * light.intensity).extend(0.0),
            zenith: light.zenith.linear().extend(light.clouds),
            horizon: light.horizon.linear().extend(light.haze),
            ground: light.ground.linear().extend(0.0),
            options: [0; 4],
            axis: Vec4::ZERO,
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

    fn draw_glass(
        &self,
        pass: &mut wgpu::RenderPass,
        glasses: &[Glass],
        index: usize,
        batch: &Batch,
        assets: &Assets,
    ) {
        let (Some(mesh), Some(no_image), glass) =
            (assets.meshes.get(batch.mesh), &self.no_image, &glasses[index])
        else {
            return;
        };
        pass.set_pipeline(&self.pipelines.glass);
        pass.set_vertex_buffer(0, mesh.vertices.slice(..));
        pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
        for (group, image) in (2..).zip(&glass.images) {
            pass.set_bind_group(
                group,
                &image.as_ref().map_or(no_image, |image| &image.target).binding,
                &[(index * GlassUniforms::STRIDE) as u32],
            );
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

    fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        batches: &[Batch],
        assets: &Assets,
        pipeline: impl Fn(&Pipelines, Style) -> &wgpu::RenderPipeline,
    ) {
        pass.set_vertex_buffer(1, self.instances.slice(..));
        for batch in batches {
            let Some(mesh) = assets.meshes.get(batch.mesh) else { continue };
            let picture = batch.picture.and_then(|id| assets.pictures.get(id));
            pass.set_vertex_buffer(0, mesh.vertices.slice(..));
            pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            for surface in
                mesh.surfaces.iter().filter(|surface| !(surface.style.picture && batch.glass))
            {
                let binding = picture
                    .filter(|_| surface.style.picture)
                    .map_or(&surface.binding, |picture| &picture.binding);
                pass.set_pipeline(pipeline(
                    &self.pipelines,
                    Style {
                        masked: surface.style.masked || batch.clipped,
                        common: surface.style.common && batch.common,
                        ..surface.style
                    },
                ));
                pass.set_bind_group(1, binding, &[]);
                pass.draw_indexed(surface.indices.clone(), 0, batch.instances.clone());
                self.gpu.tally.draws.add(1);
                self.gpu.tally.instances.add(batch.instances.len() as u64);
            }
        }
    }
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: Option<wgpu::RenderPassColorAttachment>,
    depth: &wgpu::TextureView,
    load: LoadOp<f32>,
) -> wgpu::RenderPass<'a> {
    let depth_ops = Some(Operations { load, store: StoreOp::Store });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &Vec::from_iter(color.map(Some)),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

/// A pass with no depth.
fn begin_flat<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let color = wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Operations::default(),
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(color)],
        ..Default::default()
    })
}
