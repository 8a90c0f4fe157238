//! The layouts and pipelines of the shaders, all made before the first frame.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};
use tintype_services::Finish;
use wgpu::{BindingType, CompareFunction, SamplerBindingType, TextureSampleType};

use crate::Quality;
use crate::drawable::Drawable;
use crate::gpu::Gpu;
use crate::shaders;

pub(crate) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Globals {
    pub clip_from_world: Mat4,
    pub shadow_from_world: [Mat4; 4],
    pub cascades: Vec4,
    pub right: Vec4,
    pub up: Vec4,
    pub forward: Vec4,
    pub sun: Vec4,
    pub sunlight: Vec4,
    pub zenith: Vec4,
    pub horizon: Vec4,
    pub ground: Vec4,
    pub options: [u32; 4],
    pub axis: Vec4,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct DecalUniform {
    pub clip_from_own: Mat4,
    pub source: Vec4,
    pub range: Vec4,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MaterialUniform {
    pub color: Vec4,
    pub glow: Vec3,
    pub alpha_cutoff: f32,
    pub picture: f32,
    pub tiled: f32,
    pub padding: [f32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GpuVertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: [f32; 2],
    pub color: [u16; 4],
    /// 0, or for a cap, a number from 1 up that tells overlapping solids apart.
    pub cap: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    pub origin: Vec3,
    pub rotation: [f32; 4],
    pub scale: Vec3,
    pub tint: Vec3,
    pub style: [u32; 2],
    pub clips: [[f32; 4]; 2],
    pub finish: [[f32; 4]; 2],
}

impl Instance {
    pub(crate) fn of(drawable: &Drawable) -> Self {
        let Drawable { pose, scale, color, filters, looks, clips, .. } = *drawable;
        Self {
            origin: pose.position,
            rotation: pose.rotation.to_array(),
            scale,
            tint: color,
            style: [filters.0, looks],
            clips: clips.map(Into::into),
            finish: numbers_of(drawable.finish()),
        }
    }
}

/// A finish as `finishes.wgsl` takes it. First, the size of a block and how far each course is shifted.
/// Then how dark the joints are, how much blocks differ, and the strength and the frequency of mottling.
fn numbers_of(finish: Finish) -> [[f32; 4]; 2] {
    const METRES: [f32; 4] = [1.0, 1.0, 1.0, 0.0];
    match finish {
        Finish::Stone => [[1.2, 0.5, 0.8, 0.5], [0.26, 0.16, 0.1, 1.3]],
        Finish::Brick => [[0.44, 0.16, 0.3, 0.5], [-0.5, 0.34, 0.14, 0.9]],
        Finish::Tiles => [[0.66, 0.66, 0.66, 0.0], [0.24, 0.15, 0.08, 0.6]],
        Finish::Planks => [[2.6, 0.22, 0.22, 0.37], [0.5, 0.3, 0.12, 3.0]],
        Finish::Plaster => [METRES, [0.0, 0.0, 0.11, 0.8]],
        Finish::Grass => [[0.09, 0.09, 0.09, 0.5], [0.0, 0.16, 0.5, 0.45]],
        Finish::Water => [METRES, [0.0, 0.0, 0.3, 1.6]],
        Finish::Rind => [METRES, [0.0, 0.0, 0.3, 9.0]],
        _ => [METRES, [0.16, 0.0, 0.0, 1.0]],
    }
}

/// Which of the pipelines a material needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Style {
    pub masked: bool,
    pub double_sided: bool,
    /// Whether it has no texture, filter or marking. A software driver pays even for branches that are not taken.
    pub common: bool,
    /// Whether its object's picture takes the place of its texture.
    pub picture: bool,
}

pub(crate) struct Pipelines {
    /// The globals with the shadow map.
    pub view_layout: wgpu::BindGroupLayout,
    /// The globals alone, for drawing into that map.
    pub caster_layout: wgpu::BindGroupLayout,
    pub material_layout: wgpu::BindGroupLayout,
    pub decal_layout: wgpu::BindGroupLayout,
    pub intermediate_layout: wgpu::BindGroupLayout,
    pub glass_layout: wgpu::BindGroupLayout,
    pub glass: wgpu::RenderPipeline,
    /// Without filters, and with.
    pub skies: [wgpu::RenderPipeline; 2],
    pub backdrop: wgpu::RenderPipeline,
    pub decal: wgpu::RenderPipeline,
    pub retouch: wgpu::RenderPipeline,
    pub stretch: wgpu::RenderPipeline,
    picture: wgpu::RenderPipeline,
    /// Common, opaque and masked; then by double-sided.
    surfaces: [[wgpu::RenderPipeline; 2]; 3],
    /// By masked.
    shadows: [wgpu::RenderPipeline; 2],
    depths: [wgpu::RenderPipeline; 2],
}

struct PipelineSpec<'a> {
    layouts: &'a [Option<&'a wgpu::BindGroupLayout>],
    vertex: &'a str,
    buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    fragment: Option<&'a str>,
    targets: &'a [Option<wgpu::ColorTargetState>],
    cull_mode: Option<wgpu::Face>,
    depth_compare: Option<CompareFunction>,
    depth_write: bool,
    samples: u32,
}

impl Pipelines {
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat, quality: Quality) -> Self {
        let device = &gpu.device;
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let view_layout = layout(
            device,
            &[
                uniform,
                texture(TextureSampleType::Depth),
                BindingType::Sampler(SamplerBindingType::Comparison),
            ],
        );
        let caster_layout = layout(device, &[uniform]);
        let color = texture(TextureSampleType::Float { filterable: true });
        let material_layout =
            layout(device, &[uniform, color, BindingType::Sampler(SamplerBindingType::Filtering)]);

        let samplers = [SamplerBindingType::Filtering, SamplerBindingType::Comparison]
            .map(BindingType::Sampler);
        let decal_layout = layout(
            device,
            &[uniform, color, color, texture(TextureSampleType::Depth), samplers[0], samplers[1]],
        );
        let intermediate_layout = layout(device, &[color]);
        let of_each = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let glass_layout = layout(device, &[of_each, color, samplers[0]]);
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(shaders::SOURCE.into()),
        });
        let build = |spec| build(device, &module, quality, &spec);
        let surface = PipelineSpec {
            layouts: &[Some(&view_layout), Some(&material_layout)],
            vertex: "place",
            buffers: &[
                Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<GpuVertex>() as u64,
                    step_mode: wgpu::VertexStepMode::Vertex,
                    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm16x4, 8 => Float32],
                }),
                Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<Instance>() as u64,
                    step_mode: wgpu::VertexStepMode::Instance,
                    attributes: &wgpu::vertex_attr_array![4 => Float32x3, 5 => Float32x4, 6 => Float32x3, 7 => Float32x3, 9 => Uint32x2, 10 => Float32x4, 11 => Float32x4, 12 => Float32x4, 13 => Float32x4],
                }),
            ],
            fragment: None,
            targets: &[Some(format.into())],
            cull_mode: None,
            depth_compare: Some(CompareFunction::GreaterEqual),
            depth_write: true,
            samples: quality.samples(),
        };
        let common = if quality == Quality::Plain {
            ("place_painted", "painted")
        } else {
            ("place", "bare")
        };
        let surfaces =
            [common, ("place", "opaque"), ("place", "masked")].map(|(vertex, fragment)| {
                [Some(wgpu::Face::Back), None].map(|cull_mode| {
                    build(PipelineSpec { vertex, fragment: Some(fragment), cull_mode, ..surface })
                })
            });
        let framed = PipelineSpec {
            fragment: Some("picture"),
            cull_mode: Some(wgpu::Face::Back),
            ..surface
        };
        let (backdrop, picture) =
            (build(PipelineSpec { depth_write: false, ..framed }), build(framed));
        let layouts = &[Some(&caster_layout), Some(&material_layout)];
        let shadow = PipelineSpec {
            layouts,
            targets: &[],
            depth_compare: Some(CompareFunction::Less),
            samples: 1,
            ..surface
        };
        let shadows = [("place_depth", None), ("place", Some("masked_shadow"))]
            .map(|(vertex, fragment)| build(PipelineSpec { vertex, fragment, ..shadow }));
        let depths = [None, Some("masked_shadow")].map(|fragment| {
            build(PipelineSpec { fragment, depth_compare: surface.depth_compare, ..shadow })
        });

        let layouts =
            &[Some(&view_layout), Some(&material_layout), Some(&glass_layout), Some(&glass_layout)];
        let glass = build(PipelineSpec {
            layouts,
            vertex: "place_glass",
            fragment: Some("glazed"),
            cull_mode: Some(wgpu::Face::Back),
            ..surface
        });
        let mix = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::Constant,
            dst_factor: wgpu::BlendFactor::OneMinusConstant,
            operation: wgpu::BlendOperation::Add,
        };
        let layouts = &[Some(&view_layout), Some(&material_layout), Some(&decal_layout)];
        let targets = &[Some(wgpu::ColorTargetState {
            blend: Some(wgpu::BlendState { color: mix, alpha: mix }),
            ..format.into()
        })];
        let decal = build(PipelineSpec {
            layouts,
            targets,
            fragment: Some("projected"),
            depth_compare: Some(CompareFunction::Equal),
            depth_write: false,
            ..surface
        });
        let layouts = &[Some(&view_layout), Some(&intermediate_layout)];
        let [retouch, stretch] = ["retouch", "stretch"].map(|fragment| {
            build(PipelineSpec {
                layouts,
                vertex: "cover",
                buffers: &[],
                fragment: Some(fragment),
                depth_compare: None,
                samples: 1,
                ..surface
            })
        });
        let layouts = &[Some(&view_layout)];
        let skies = ["sky", "filtered_sky"].map(|fragment| {
            build(PipelineSpec {
                layouts,
                vertex: "cover",
                buffers: &[],
                fragment: Some(fragment),
                ..surface
            })
        });
        Self {
            view_layout,
            caster_layout,
            material_layout,
            decal_layout,
            intermediate_layout,
            glass_layout,
            glass,
            skies,
            backdrop,
            picture,
            decal,
            retouch,
            stretch,
            surfaces,
            shadows,
            depths,
        }
    }

    pub(crate) fn surface(&self, style: Style) -> &wgpu::RenderPipeline {
        if style.picture && !style.masked {
            return &self.picture;
        }
        &self.surfaces[if style.masked { 2 } else { usize::from(!style.common) }]
            [usize::from(style.double_sided)]
    }

    pub(crate) fn depth(&self, style: Style) -> &wgpu::RenderPipeline {
        &self.depths[usize::from(style.masked)]
    }

    pub(crate) fn shadow(&self, style: Style) -> &wgpu::RenderPipeline {
        &self.shadows[usize::from(style.masked)]
    }
}

fn layout(device: &wgpu::Device, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entries = types.iter().zip(0..).map(|(&ty, binding)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty,
        count: None,
    });
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &Vec::from_iter(entries),
    })
}

fn build(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    quality: Quality,
    spec: &PipelineSpec,
) -> wgpu::RenderPipeline {
    let layout = wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: spec.layouts,
        immediate_size: 0,
    };
    let constants = &shaders::constants(quality);
    let options = || wgpu::PipelineCompilationOptions { constants, ..Default::default() };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: spec.fragment,
        layout: Some(&device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(spec.vertex),
            compilation_options: options(),
            buffers: spec.buffers,
        },
        fragment: spec.fragment.map(|entry| wgpu::FragmentState {
            module,
            entry_point: Some(entry),
            compilation_options: options(),
            targets: spec.targets,
        }),
        primitive: wgpu::PrimitiveState { cull_mode: spec.cull_mode, ..Default::default() },
        depth_stencil: spec.depth_compare.map(|compare| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(spec.depth_write),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: spec.samples, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}
