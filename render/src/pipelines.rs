//! The layouts and pipelines of the shaders, all made before the first frame.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};
use wgpu::{BindingType, CompareFunction, SamplerBindingType, TextureSampleType};

use crate::Quality;
use crate::gpu::Gpu;
use crate::setting::Thing;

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
}

impl Instance {
    pub(crate) fn of(thing: &Thing) -> Self {
        let Thing { pose, scale, color, filters, looks, clips, .. } = *thing;
        Self {
            origin: pose.position,
            rotation: pose.rotation.to_array(),
            scale,
            tint: color,
            style: [filters.0, looks],
            clips: clips.map(Into::into),
        }
    }
}

/// Which of the pipelines a material needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Style {
    pub masked: bool,
    pub double_sided: bool,
}

pub(crate) struct Pipelines {
    /// The globals with the shadow map.
    pub view_layout: wgpu::BindGroupLayout,
    /// The globals alone, for drawing into that map.
    pub caster_layout: wgpu::BindGroupLayout,
    pub material_layout: wgpu::BindGroupLayout,
    pub decal_layout: wgpu::BindGroupLayout,
    pub proof_layout: wgpu::BindGroupLayout,
    pub glass_layout: wgpu::BindGroupLayout,
    pub glass: wgpu::RenderPipeline,
    pub sky: wgpu::RenderPipeline,
    pub backdrop: wgpu::RenderPipeline,
    pub decal: wgpu::RenderPipeline,
    pub retouch: wgpu::RenderPipeline,
    /// By masked, then double-sided.
    surfaces: [[wgpu::RenderPipeline; 2]; 2],
    /// By masked.
    shadows: [wgpu::RenderPipeline; 2],
    depths: [wgpu::RenderPipeline; 2],
}

struct Recipe<'a> {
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
        let proof_layout = layout(device, &[color]);
        let of_each = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let glass_layout = layout(device, &[of_each, color, samplers[0]]);
        let source = concat!(
            include_str!("scene.wgsl"),
            include_str!("noise.wgsl"),
            include_str!("finishes.wgsl"),
            include_str!("sky.wgsl"),
            include_str!("filters.wgsl"),
            include_str!("decal.wgsl"),
            include_str!("glass.wgsl")
        );
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let build = |recipe| build(device, &module, quality, &recipe);
        let surface = Recipe {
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
                    attributes: &wgpu::vertex_attr_array![4 => Float32x3, 5 => Float32x4, 6 => Float32x3, 7 => Float32x3, 9 => Uint32x2, 10 => Float32x4, 11 => Float32x4],
                }),
            ],
            fragment: None,
            targets: &[Some(format.into())],
            cull_mode: None,
            depth_compare: Some(CompareFunction::GreaterEqual),
            depth_write: true,
            samples: quality.samples(),
        };
        let surfaces = ["opaque", "masked"].map(|fragment| {
            [Some(wgpu::Face::Back), None]
                .map(|cull_mode| build(Recipe { fragment: Some(fragment), cull_mode, ..surface }))
        });
        let layouts = &[Some(&caster_layout), Some(&material_layout)];
        let shadow = Recipe {
            layouts,
            targets: &[],
            depth_compare: Some(CompareFunction::Less),
            samples: 1,
            ..surface
        };
        let shadows =
            [None, Some("masked_shadow")].map(|fragment| build(Recipe { fragment, ..shadow }));
        let depths = [None, Some("masked_shadow")].map(|fragment| {
            build(Recipe { fragment, depth_compare: surface.depth_compare, ..shadow })
        });
        let backdrop = build(Recipe {
            fragment: Some("opaque"),
            cull_mode: Some(wgpu::Face::Back),
            depth_write: false,
            ..surface
        });

        let layouts =
            &[Some(&view_layout), Some(&material_layout), Some(&glass_layout), Some(&glass_layout)];
        let glass = build(Recipe {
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
        let decal = build(Recipe {
            layouts,
            targets,
            fragment: Some("projected"),
            depth_compare: Some(CompareFunction::Equal),
            depth_write: false,
            ..surface
        });
        let layouts = &[Some(&view_layout), Some(&proof_layout)];
        let retouch = build(Recipe {
            layouts,
            vertex: "cover",
            buffers: &[],
            fragment: Some("retouch"),
            depth_compare: None,
            samples: 1,
            ..surface
        });
        let layouts = &[Some(&view_layout)];
        let sky = build(Recipe {
            layouts,
            vertex: "cover",
            buffers: &[],
            fragment: Some("sky"),
            ..surface
        });
        Self {
            view_layout,
            caster_layout,
            material_layout,
            decal_layout,
            proof_layout,
            glass_layout,
            glass,
            sky,
            backdrop,
            decal,
            retouch,
            surfaces,
            shadows,
            depths,
        }
    }

    pub(crate) fn surface(&self, style: Style) -> &wgpu::RenderPipeline {
        &self.surfaces[usize::from(style.masked)][usize::from(style.double_sided)]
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
    recipe: &Recipe,
) -> wgpu::RenderPipeline {
    let layout = wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: recipe.layouts,
        immediate_size: 0,
    };
    let constants = &[("SOFT", f64::from(quality == Quality::Top))];
    let options = || wgpu::PipelineCompilationOptions { constants, ..Default::default() };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: recipe.fragment,
        layout: Some(&device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(recipe.vertex),
            compilation_options: options(),
            buffers: recipe.buffers,
        },
        fragment: recipe.fragment.map(|entry| wgpu::FragmentState {
            module,
            entry_point: Some(entry),
            compilation_options: options(),
            targets: recipe.targets,
        }),
        primitive: wgpu::PrimitiveState { cull_mode: recipe.cull_mode, ..Default::default() },
        depth_stencil: recipe.depth_compare.map(|compare| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(recipe.depth_write),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: recipe.samples, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}
