//! All that `lighting.wgsl` reads for one layer: the sky, the lamps with their shadows, and the probes.

mod atlas;
mod grid;
mod sky;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use tintype_kernel::{BlobError, Blobs};
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureView};

use self::atlas::Atlas;
use self::grid::Grid;
use self::sky::Skies;
use crate::assets::Assets;
use crate::bounce::{Bounce, MAX_ALONG, MIRRORS};
use crate::cache::Cache;
use crate::drawable::Drawable;
use crate::gpu::Gpu;
use crate::lighting::{Lighting, Shine};
use crate::pipelines::{FLOAT, Layouts};
use crate::scene::Layer;
use crate::style::Grade;
use crate::{Quality, Size};

pub(crate) use atlas::Face;

/// So many shine in one view: the nearest.
const MAX_LAMPS: usize = 255;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LightingUniform {
    sky: [Vec4; 6],
    panorama: Vec4,
    grid: [Vec4; 3],
    probes: Vec4,
    mirrors: [Vec4; MIRRORS],
    lattice: [Vec4; MAX_ALONG],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LampUniform {
    place: Vec4,
    color: Vec4,
    axis: Vec4,
    faces: Vec4,
}

pub(crate) struct Lit<'a> {
    pub binding: wgpu::BindGroup,
    pub grade: Grade,
    /// They must be drawn before the layer is.
    pub stale_faces: Vec<Face<'a>>,
}

pub(crate) struct Lights {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    uniform: wgpu::Buffer,
    lamps: wgpu::Buffer,
    grid: TextureView,
    atlas: Atlas,
    skies: Skies,
    bounce: Bounce,
    /// For probes or a sky that there are not.
    nothing: TextureView,
    sampler: wgpu::Sampler,
    /// By the hash of their textures.
    bindings: Cache<u64, wgpu::BindGroup>,
    frame: u64,
}

impl Lights {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts, quality: Quality, is_live: bool) -> Self {
        Self {
            gpu: gpu.clone(),
            layout: layouts.lighting.clone(),
            uniform: gpu.buffer(size_of::<LightingUniform>(), BufferUsages::UNIFORM),
            lamps: gpu.buffer(MAX_LAMPS * size_of::<LampUniform>(), BufferUsages::UNIFORM),
            grid: gpu.texture(
                grid::TEXTURE,
                TextureFormat::Rgba32Uint,
                1,
                wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            ),
            atlas: Atlas::new(gpu, quality),
            skies: Skies::default(),
            bounce: Bounce::new(gpu, is_live),
            nothing: gpu.texture_of(Size { width: 1, height: 1 }, FLOAT, &[&[0; 8]]),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: wgpu::AddressMode::Repeat,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            }),
            bindings: Cache::default(),
            frame: 0,
        }
    }

    pub(crate) fn end_frame(&mut self) {
        self.frame += 1;
        self.skies.sweep(self.frame);
        self.bounce.end_frame();
        self.bindings.keep_latest(16);
    }

    pub(crate) fn late_bakes(&self) -> u64 {
        self.bounce.late_bakes
    }

    pub(crate) fn shadow_atlas(&self) -> TextureView {
        self.atlas.view.clone()
    }

    /// Writes the buffers for a layer, which then hold until the next.
    pub(crate) fn shine_on<'a>(
        &mut self,
        layer: &'a Layer,
        assets: &Assets,
        blobs: &Blobs,
    ) -> Result<Lit<'a>, BlobError> {
        let (daylight, eye) = (Lighting::default(), layer.view.eye.position);
        let lighting = layer.lighting.as_ref().unwrap_or(&daylight);
        let sky = self.skies.of(&layer.light, &lighting.look, &self.gpu, blobs, self.frame)?;
        let probes = self.bounce.probes(lighting, &layer.light, sky.open, assets, blobs)?;

        let lamps = in_view(layer, &lighting.lamps);
        let (faces, stale_faces) = self.atlas.assign(&lamps, layer, &self.gpu);
        let uniform = |(lamp, faces): (&Shine, Vec4)| LampUniform {
            place: (lamp.pose.position - eye).extend(lamp.range),
            color: lamp.color.extend(lamp.cone[1]),
            axis: (lamp.pose.forward() * lamp.cone[0]).extend(0.0),
            faces,
        };
        let uniforms = Vec::from_iter(lamps.iter().zip(faces).map(uniform));
        self.gpu.queue.write_buffer(&self.lamps, 0, bytemuck::cast_slice(&uniforms));
        let grid = Grid::new(&lamps);
        grid.write(&self.gpu, &self.grid);

        let lattice = probes.as_ref().map(|probes| &probes.lattice);
        let uniform = LightingUniform {
            sky: sky.open.0.map(|light| light.extend(0.0)),
            panorama: sky.numbers,
            grid: [grid.corner - eye, grid.density, grid.size.as_vec3()].map(|it| it.extend(0.0)),
            probes: lattice
                .map_or(Vec3::ZERO, |it| it.size().as_vec3())
                .extend(lighting.look.exposure.exp2()),
            mirrors: std::array::from_fn(|i| {
                let sphere = probes.as_ref().and_then(|probes| probes.mirrors.get(i));
                sphere.map_or(Vec4::ZERO, |sphere| sphere - eye.extend(0.0))
            }),
            lattice: std::array::from_fn(|i| {
                lattice.map_or(Vec3::ZERO, |it| it.along(i) - eye).extend(0.0)
            }),
        };
        self.gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&uniform));

        let grade = Grade::of(&lighting.look, probes.is_some());
        let binding = self.bind(probes.map(|probes| probes.view), sky.panorama);
        Ok(Lit { binding, grade, stale_faces })
    }

    fn bind(
        &mut self,
        probes: Option<TextureView>,
        panorama: Option<TextureView>,
    ) -> wgpu::BindGroup {
        let [probes, panorama] =
            [&probes, &panorama].map(|view| view.as_ref().unwrap_or(&self.nothing));
        let views = [&self.grid, &self.atlas.view, probes, panorama];
        let key = crate::lighting::hash(views);
        let binding = self.bindings.get(key).cloned().unwrap_or_else(|| {
            let buffers = [self.uniform.as_entire_binding(), self.lamps.as_entire_binding()];
            let resources = [
                &buffers[..],
                &views.map(BindingResource::TextureView),
                &[BindingResource::Sampler(&self.sampler)],
            ];
            self.gpu.bind(&self.layout, &resources.concat())
        });
        self.bindings.insert(key, binding.clone(), self.frame);
        binding
    }
}

/// The lamps that may light anything that a layer shows, the nearest first.
fn in_view(layer: &Layer, all: &[Shine]) -> Vec<Shine> {
    let (eye, clip_from_own) = (layer.view.eye.position, layer.view.clip_from_world());
    let may_show = |lamp: &&Shine| {
        let reach = tintype_services::Bounds::default().grown(lamp.range);
        let place = tintype_services::Pose::at(lamp.pose.position - eye);
        Drawable::plain(Default::default(), place, Vec3::ONE, reach).may_show(&clip_from_own)
    };
    let mut lamps = Vec::from_iter(all.iter().filter(may_show).copied());
    lamps.sort_by(|a, b| a.pose.position.distance(eye).total_cmp(&b.pose.position.distance(eye)));
    lamps.truncate(MAX_LAMPS);
    lamps
}
