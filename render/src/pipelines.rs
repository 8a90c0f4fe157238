//! The layouts and pipelines of `scene.wgsl`, all made before the first frame.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Quat, Vec3, Vec4};
use wgpu::{BindingType, CompareFunction, SamplerBindingType, TextureSampleType};

use crate::Quality;
use crate::gpu::Gpu;

pub(crate) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Globals {
    pub clip_from_world: Mat4,
    pub shadow_from_world: [Mat4; 3],
    pub cascades: Vec4,
    pub right: Vec4,
    pub up: Vec4,
    pub forward: Vec4,
    pub sun: Vec4,
    pub sunlight: Vec4,
    pub zenith: Vec4,
    pub horizon: Vec4,
    pub ground: Vec4,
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
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    pub origin: Vec3,
    pub rotation: [f32; 4],
    pub scale: Vec3,
    pub tint: Vec3,
}

impl Instance {
    pub(crate) fn new(origin: Vec3, rotation: Quat, scale: Vec3, tint: Vec3) -> Self {
        Self { origin, rotation: rotation.to_array(), scale, tint }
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
    pub sky: wgpu::RenderPipeline,
    /// By masked, then double-sided.
    surfaces: [[wgpu::RenderPipeline; 2]; 2],
    shadows: [wgpu::RenderPipeline; 2],
}

struct Recipe<'a> {
    layouts: &'a [Option<&'a wgpu::BindGroupLayout>],
    vertex: &'a str,
    buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    fragment: Option<&'a str>,
    targets: &'a [Option<wgpu::ColorTargetState>],
    cull_mode: Option<wgpu::Face>,
    depth_compare: CompareFunction,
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

        let module = device.create_shader_module(wgpu::include_wgsl!("scene.wgsl"));
        let build = |recipe| build(device, &module, quality, &recipe);
        let surface = Recipe {
            layouts: &[Some(&view_layout), Some(&material_layout)],
            vertex: "place",
            buffers: &[
                Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<GpuVertex>() as u64,
                    step_mode: wgpu::VertexStepMode::Vertex,
                    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm16x4],
                }),
                Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<Instance>() as u64,
                    step_mode: wgpu::VertexStepMode::Instance,
                    attributes: &wgpu::vertex_attr_array![4 => Float32x3, 5 => Float32x4, 6 => Float32x3, 7 => Float32x3],
                }),
            ],
            fragment: None,
            targets: &[Some(format.into())],
            cull_mode: None,
            depth_compare: CompareFunction::GreaterEqual,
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
            depth_compare: CompareFunction::Less,
            samples: 1,
            ..surface
        };
        let shadows =
            [None, Some("masked_shadow")].map(|fragment| build(Recipe { fragment, ..shadow }));
        let layouts = &[Some(&view_layout)];
        let sky = build(Recipe {
            layouts,
            vertex: "cover",
            buffers: &[],
            fragment: Some("sky"),
            ..surface
        });
        Self { view_layout, caster_layout, material_layout, sky, surfaces, shadows }
    }

    pub(crate) fn surface(&self, style: Style) -> &wgpu::RenderPipeline {
        &self.surfaces[usize::from(style.masked)][usize::from(style.double_sided)]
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
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(recipe.depth_compare),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: recipe.samples, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}
