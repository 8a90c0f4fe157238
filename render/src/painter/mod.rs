//! Draws one scene into one target: layer by layer, each with its shadows; then what is see-through; and
//! then the bloom, and the filters that look at their neighbours.

mod attachments;
mod casting;
mod sheer;
mod strokes;

use std::borrow::Cow;

use glam::{Vec2, Vec3, Vec4};
use tintype_kernel::{BlobError, Blobs};
use tintype_services::viewer::Tier;
use wgpu::{
    BindingResource, BufferUsages, LoadOp, Operations, StoreOp, TextureFormat, TextureUsages,
};

use self::attachments::Attachments;
use self::sheer::{Sheer, Step};
use crate::assets::Assets;
use crate::batch::batches;
use crate::cache::Cache;
use crate::decal::Decal;
use crate::drawable::Drawable;
use crate::glass::{Glass, GlassUniforms, Target};
use crate::gpu::Gpu;
use crate::lights::Lights;
use crate::pipelines::{DEPTH, FLOAT, Pipelines};
use crate::scene::{Layer, Scene};
use crate::shadows::{self, RADII};
use crate::style::{Grade, Program, Style};
use crate::uniforms::{Globals, Instance};
use crate::{Quality, Size};

pub(crate) use attachments::IntermediateTarget;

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

/// What all the steps of one scene share.
struct Job<'a> {
    scene: &'a Scene,
    decals: &'a [Decal],
    glasses: &'a [Glass],
    target: Canvas<'a>,
    attachments: Attachments,
    /// That of the attachments.
    format: TextureFormat,
    retouched: bool,
}

pub(crate) struct Painter {
    pub gpu: Gpu,
    pub format: TextureFormat,
    pub quality: Quality,
    pub pipelines: Pipelines,
    pub smooth: wgpu::Sampler,
    pub comparing: wgpu::Sampler,
    pub glass_uniforms: GlassUniforms,
    /// What glass that has no image is drawn with, made when there first is some.
    no_image: Option<Target>,
    /// Made when a scene first has more than matte things in daylight.
    lights: Option<Lights>,
    /// Whether somebody is waiting for each frame.
    is_live: bool,
    shadow_size: u32,
    shadow_map: wgpu::TextureView,
    view: Viewpoint,
    /// For the sun's maps, or the faces of a lamp's.
    casting: [Viewpoint; 6],
    instances: wgpu::Buffer,
    attachments: Cache<(Size, TextureFormat), Attachments>,
    /// What stands for a bloom where there is none.
    black: wgpu::TextureView,
    frame_size: Option<Size>,
    /// How many layers beyond each scene's first have been drawn since the allowance was last renewed.
    extra_layers: usize,
    frame: u64,
}

impl Painter {
    pub(crate) fn new(gpu: &Gpu, format: TextureFormat, quality: Quality) -> Self {
        let pipelines = Pipelines::new(gpu, quality);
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
            &pipelines.layouts.view,
            &[BindingResource::TextureView(&shadow_map), BindingResource::Sampler(&comparing)],
        );
        Self {
            casting: std::array::from_fn(|_| viewpoint(&pipelines.layouts.caster, &[])),
            instances: gpu.buffer(1024 * size_of::<Instance>(), BufferUsages::VERTEX),
            glass_uniforms: GlassUniforms::new(gpu),
            no_image: None,
            lights: None,
            is_live: false,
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
            black: gpu.texture_of(
                Size { width: 1, height: 1 },
                TextureFormat::Rgba8Unorm,
                &[&[0; 4]],
            ),
            frame_size: None,
            extra_layers: 0,
            frame: 0,
        }
    }

    /// From now on, pipelines are made ahead of need, and bounced light may lag rather than hold up a frame.
    pub(crate) fn go_live(&mut self) {
        self.is_live = true;
        self.pipelines.prepare(self.format);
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

    /// Changes whenever bounced light has come that earlier pictures were drawn without.
    pub(crate) fn late_bakes(&self) -> u64 {
        self.lights.as_ref().map_or(0, Lights::late_bakes)
    }

    /// Whether a layer needs meshes that are fine enough to be lit at their vertices.
    pub(crate) fn lights_vertices_of(&self, layer: &Layer) -> bool {
        self.quality == Quality::Plain && layer.lighting.is_some()
    }

    pub(crate) fn end_frame(&mut self) {
        self.frame += 1;
        self.attachments.sweep(self.frame);
        self.lights.iter_mut().for_each(Lights::end_frame);
    }

    /// Draws a scene whose meshes and pictures are in `assets`.
    pub(crate) fn paint(
        &mut self,
        scene: &Scene,
        decals: &[Decal],
        glasses: &[Glass],
        assets: &Assets,
        blobs: &Blobs,
        target: Canvas,
    ) -> Result<(), BlobError> {
        let steps = sheer::steps(scene, assets);
        self.extra_layers += steps.iter().skip(1).filter(|step| !step.layer.is_backdrop).count();
        let retouched = target.tier >= Tier::High && scene.needs_retouching();
        let is_physical = scene.layers.iter().any(|layer| is_physical(layer, assets));
        let format = if is_physical && self.can_bloom() { FLOAT } else { self.format };
        let attachments = self.attachments(target.size, format, retouched);
        if !glasses.is_empty() {
            let uniforms = Vec::from_iter(glasses.iter().map(|glass| glass.uniform));
            self.gpu.queue.write_buffer(&self.glass_uniforms.0, 0, bytemuck::cast_slice(&uniforms));
            self.no_image =
                self.no_image.take().or_else(|| Some(self.target(Size { width: 1, height: 1 })));
        }
        let job = Job { scene, decals, glasses, target, attachments, format, retouched };
        for (i, step) in steps.iter().enumerate() {
            self.paint_step(&job, step, [i == 0, i + 1 == steps.len()], assets, blobs)?;
        }
        Ok(())
    }

    fn can_bloom(&self) -> bool {
        let features = self.gpu.adapter.get_texture_format_features(FLOAT);
        self.quality != Quality::Plain
            && features.allowed_usages.contains(TextureUsages::RENDER_ATTACHMENT)
            && features.flags.sample_count_supported(self.quality.samples())
    }

    fn paint_step(
        &mut self,
        job: &Job,
        step: &Step,
        [is_first, is_last]: [bool; 2],
        assets: &Assets,
        blobs: &Blobs,
    ) -> Result<(), BlobError> {
        let (layer, format) = (step.layer, job.format);
        let lit =
            is_physical(layer, assets).then(|| self.light(layer, assets, blobs)).transpose()?;
        let grade = lit.as_ref().map(|(_, grade)| *grade).filter(|_| layer.lighting.is_some());
        let lighting = lit.as_ref().map(|(binding, _)| binding);
        let maps = self.sun_maps(layer, job.target.tier);
        let globals = self.view_globals(job, layer, maps > 0);

        let mut instances = Vec::new();
        let drawables = self.finely(layer);
        let solid = if step.is_solid { &drawables[..] } else { &[] };
        let visible = batches(solid.iter(), &mut instances);
        let panes = solid.iter().filter(|drawable| drawable.glass).filter_map(|drawable| {
            let index = job.glasses.iter().position(|glass| glass.id == drawable.id)?;
            Some((index, batches([drawable].into_iter(), &mut instances).pop()?))
        });
        let panes = Vec::from_iter(panes);
        let thrown = Vec::from_iter(
            job.decals.iter().filter(|_| step.is_solid && !layer.is_backdrop).map(|decal| {
                let uniform = decal.uniform(job.scene.view.eye.position, layer.light.rotation);
                (
                    decal,
                    uniform,
                    batches(
                        solid.iter().filter(|it| !it.in_hand && uniform.may_reach(it)),
                        &mut instances,
                    ),
                )
            }),
        );
        let sheer =
            Vec::from_iter(step.sheer.iter().flat_map(|&Sheer { drawable, surface, .. }| {
                batches([&drawables[drawable]].into_iter(), &mut instances)
                    .pop()
                    .map(|batch| (batch, surface))
            }));
        let casters = Vec::from_iter(globals.shadow_from_world.iter().take(maps).map(|matrix| {
            batches(
                layer.casters.iter().filter(|drawable| drawable.may_show(matrix)),
                &mut instances,
            )
        }));
        self.upload(&globals, &globals.shadow_from_world, &instances);
        if self.is_live && step.is_solid && lighting.is_some() {
            self.prepare_for(layer, grade, format, assets);
        }

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        if maps > 0 {
            self.paint_sun_maps(&mut encoder, &casters, assets);
        }
        let intermediate =
            job.attachments.intermediate.as_ref().filter(|_| job.retouched || format == FLOAT);
        let (canvas, samples) = (
            intermediate.map_or(job.target.view, |it| &it.view),
            job.attachments.multisampled.as_ref(),
        );
        let color = wgpu::RenderPassColorAttachment {
            view: samples.unwrap_or(canvas),
            depth_slice: None,
            resolve_target: samples.filter(|_| is_last).map(|_| canvas),
            ops: if is_first {
                Operations::default()
            } else {
                Operations { load: LoadOp::Load, store: StoreOp::Store }
            },
        };
        let load = if is_first { LoadOp::Clear(0.0) } else { LoadOp::Load };
        let mut pass = begin(&mut encoder, Some(color), &job.attachments.depth, load);
        job.target.confine(&mut pass);
        pass.set_bind_group(0, &self.view.binding, &[]);
        pass.set_bind_group(3, lighting, &[]);
        self.draw(&mut pass, &visible, assets, format, |style| match layer.is_backdrop {
            true => Some(Program::Backdrop.into()),
            false => style.solid(grade),
        });
        for (decal, uniform, reached) in &thrown {
            self.gpu.queue.write_buffer(&decal.buffer, 0, bytemuck::bytes_of(uniform));
            pass.set_bind_group(2, &decal.binding, &[]);
            pass.set_blend_constant(decal.channels);
            self.draw(&mut pass, reached, assets, format, |style| {
                style.depth().and(Some(Program::Decal.into()))
            });
        }
        panes
            .iter()
            .for_each(|(index, batch)| self.draw_glass(&mut pass, job, *index, batch, assets));
        pass.set_bind_group(3, lighting, &[]);
        if is_first {
            let sky = match layer.lighting.as_ref().zip(grade) {
                Some((lighting, grade)) => {
                    Program::ExposedSky { panoramic: lighting.look.sky.is_some(), grade }
                }
                None => Program::Sky { filtered: job.scene.sky_filters.0 != 0 },
            };
            // The sky has no material, but Mesa misreads a layout with a gap in it.
            for (group, binding) in (1..).zip(assets.materials.usual.iter().flatten()) {
                pass.set_bind_group(group, binding, &[]);
            }
            pass.set_pipeline(&self.pipelines.get(sky, format));
            pass.draw(0..3, 0..1);
        }
        sheer.iter().for_each(|(batch, surface)| {
            self.draw_sheer(&mut pass, batch, *surface, grade, assets, format)
        });
        drop(pass);
        if let Some(intermediate) = intermediate.filter(|_| is_last) {
            self.finish(&mut encoder, intermediate, job);
        }
        self.gpu.queue.submit([encoder.finish()]);
        Ok(())
    }

    /// A layer's drawables, with finer meshes if it needs those.
    fn finely<'a>(&self, layer: &'a Layer) -> Cow<'a, [Drawable]> {
        let fine =
            |it: &Drawable| Drawable { mesh: it.subdivided().map_or(it.mesh, |(id, _)| id), ..*it };
        match self.lights_vertices_of(layer) {
            true => layer.drawables.iter().map(fine).collect(),
            false => Cow::from(&layer.drawables),
        }
    }

    /// Makes the pipelines for what is not in view yet.
    fn prepare_for(
        &self,
        layer: &Layer,
        grade: Option<Grade>,
        format: TextureFormat,
        assets: &Assets,
    ) {
        if self.frame.is_multiple_of(256) {
            self.pipelines.prepare(format);
            for style in styles(&layer.casters, assets) {
                style
                    .solid(grade)
                    .into_iter()
                    .chain(style.sheer(grade))
                    .for_each(|key| drop(self.pipelines.get(key, format)));
            }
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
            self.upload(&globals, &[globals.clip_from_world], &instances);
            let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
            let mut pass = begin(
                &mut encoder,
                None,
                target,
                if i == 0 { LoadOp::Clear(0.0) } else { LoadOp::Load },
            );
            pass.set_bind_group(0, &self.casting[0].binding, &[]);
            self.draw(&mut pass, &visible, assets, DEPTH, Style::depth);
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
        Target { binding: self.gpu.bind(&self.pipelines.layouts.glass, &resources), view, size }
    }

    fn view_globals(
        &self,
        Job { scene, target, retouched, .. }: &Job,
        layer: &Layer,
        shadowed: bool,
    ) -> Globals {
        let focal_length = target.region.height as f32 / 2.0 / scene.view.half_size.y;
        let axis = Vec2::ONE + scene.view.centre / scene.view.half_size * Vec2::new(-1.0, 1.0);
        Globals {
            options: [
                scene.sky_filters.0,
                (*retouched).into(),
                shadowed.into(),
                focal_length as u32,
            ],
            axis: (axis * target.region.pixels() / 2.0).extend(0.0).extend(0.0),
            ..self.globals(layer)
        }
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

    /// `casting` has the matrices for the maps that are about to be drawn.
    fn upload(&mut self, globals: &Globals, casting: &[glam::Mat4], instances: &[Instance]) {
        if size_of_val(instances) as u64 > self.instances.size() {
            self.instances = self.gpu.buffer(2 * size_of_val(instances), BufferUsages::VERTEX);
        }
        let queue = &self.gpu.queue;
        queue.write_buffer(&self.instances, 0, bytemuck::cast_slice(instances));
        queue.write_buffer(&self.view.buffer, 0, bytemuck::bytes_of(globals));
        for (viewpoint, &clip_from_world) in self.casting.iter().zip(casting) {
            queue.write_buffer(
                &viewpoint.buffer,
                0,
                bytemuck::bytes_of(&Globals { clip_from_world, ..*globals }),
            );
        }
    }
}

fn styles<'a>(drawables: &'a [Drawable], assets: &'a Assets) -> impl Iterator<Item = Style> + 'a {
    let meshes = drawables.iter().filter_map(|drawable| assets.meshes.get(drawable.mesh));
    meshes.flat_map(|mesh| &mesh.surfaces).map(|surface| surface.style)
}

/// Whether a layer needs the physical shaders.
fn is_physical(layer: &Layer, assets: &Assets) -> bool {
    layer.lighting.is_some() || styles(&layer.drawables, assets).any(|style| !style.is_simple())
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
