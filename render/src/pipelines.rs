//! The layouts and pipelines of the shaders. Each pipeline is made when it is first needed, or ahead of that for a window.

use std::cell::RefCell;
use std::collections::HashMap;

use wgpu::{
    BindGroupLayout, BindingType, BlendComponent, BlendFactor, BlendState, CompareFunction,
    SamplerBindingType, TextureFormat, TextureSampleType,
};

use crate::gpu::Gpu;
use crate::style::{Grade, Part, PipelineKey, Program};
use crate::uniforms::{GpuVertex, Instance};
use crate::{Quality, shaders};

pub(crate) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(crate) const FLOAT: TextureFormat = TextureFormat::Rgba16Float;

const BUFFERS: [Option<wgpu::VertexBufferLayout>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<GpuVertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Unorm16x4, 8 => Float32],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![4 => Float32x3, 5 => Float32x4, 6 => Float32x3, 7 => Float32x3, 9 => Uint32x2, 10 => Float32x4, 11 => Float32x4, 12 => Float32x4, 13 => Float32x4],
    }),
];

#[derive(Clone)]
pub(crate) struct Layouts {
    /// The globals with the shadow map.
    pub view: BindGroupLayout,
    /// The globals alone, for drawing into that map.
    pub caster: BindGroupLayout,
    pub material: BindGroupLayout,
    pub optics: BindGroupLayout,
    pub lighting: BindGroupLayout,
    pub decal: BindGroupLayout,
    pub intermediate: BindGroupLayout,
    pub glass: BindGroupLayout,
}

impl Layouts {
    fn new(device: &wgpu::Device) -> Self {
        let buffer = |has_dynamic_offset| BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let (uniform, color, depth) = (
            buffer(false),
            texture(TextureSampleType::Float { filterable: true }),
            texture(TextureSampleType::Depth),
        );
        let [smooth, comparing] = [SamplerBindingType::Filtering, SamplerBindingType::Comparison]
            .map(BindingType::Sampler);
        let layout =
            |types: &[BindingType]| {
                let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
                let entries = types.iter().zip(0..).map(|(&ty, binding)| {
                    wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
                });
                device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                    label: None,
                    entries: &Vec::from_iter(entries),
                })
            };
        Self {
            view: layout(&[uniform, depth, comparing]),
            caster: layout(&[uniform]),
            material: layout(&[uniform, color, smooth]),
            optics: layout(&[&[uniform], &[color, smooth].repeat(5)[..]].concat()),
            lighting: layout(&[
                uniform,
                uniform,
                texture(TextureSampleType::Uint),
                depth,
                color,
                color,
                smooth,
            ]),
            decal: layout(&[uniform, color, color, depth, smooth, comparing]),
            intermediate: layout(&[color, color, smooth]),
            glass: layout(&[buffer(true), color, smooth]),
        }
    }
}

pub(crate) struct Pipelines {
    pub layouts: Layouts,
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    quality: Quality,
    /// With the format that each draws into.
    made: RefCell<HashMap<(PipelineKey, TextureFormat), wgpu::RenderPipeline>>,
}

struct PipelineSpec<'a> {
    layouts: Vec<&'a BindGroupLayout>,
    vertex: &'a str,
    fragment: Option<&'a str>,
    constants: Vec<(&'static str, f64)>,
    blend: Option<BlendState>,
    depth_compare: Option<CompareFunction>,
    depth_write: bool,
    samples: u32,
}

impl Pipelines {
    pub(crate) fn new(gpu: &Gpu, quality: Quality) -> Self {
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(shaders::SOURCE.into()),
        });
        Self {
            layouts: Layouts::new(&gpu.device),
            device: gpu.device.clone(),
            module,
            quality,
            made: RefCell::default(),
        }
    }

    pub(crate) fn get(
        &self,
        key: impl Into<PipelineKey>,
        format: TextureFormat,
    ) -> wgpu::RenderPipeline {
        let key = key.into();
        self.made
            .borrow_mut()
            .entry((key, format))
            .or_insert_with(|| self.build(key, format))
            .clone()
    }

    /// Makes all that a level in daylight can need, so that no later frame waits for one.
    pub(crate) fn prepare(&self, format: TextureFormat) {
        use Program::{
            Adorned, Backdrop, Bare, Decal, Depth, Glass, Masked, Picture, Screen, Shadow, Sky,
        };
        let surfaces = [Bare, Adorned, Masked]
            .map(|it| [it.culling(Some(wgpu::Face::Back)), it.culling(None)]);
        let others = [
            Picture,
            Backdrop,
            Decal,
            Glass,
            Sky { filtered: false },
            Sky { filtered: true },
            Screen("retouch"),
            Screen("stretch"),
        ];
        surfaces
            .into_iter()
            .flatten()
            .chain(others.map(Into::into))
            .for_each(|key| drop(self.get(key, format)));
        for masked in [false, true] {
            [Shadow { masked }, Depth { masked }]
                .into_iter()
                .for_each(|key| drop(self.get(key, DEPTH)));
        }
    }

    fn spec(&self, program: Program) -> PipelineSpec<'_> {
        let Layouts { view, caster, material, optics, lighting, decal, intermediate, glass } =
            &self.layouts;
        let is_plain = self.quality == Quality::Plain;
        let surface = |fragment| PipelineSpec {
            layouts: vec![view, material],
            vertex: "place",
            fragment: Some(fragment),
            constants: Vec::new(),
            blend: None,
            depth_compare: Some(CompareFunction::GreaterEqual),
            depth_write: true,
            samples: self.quality.samples(),
        };
        let depth = |masked: bool, compare| PipelineSpec {
            layouts: vec![caster, material],
            fragment: masked.then_some("masked_shadow"),
            depth_compare: Some(compare),
            samples: 1,
            ..surface("")
        };
        let graded = |grade: Grade| {
            vec![("BOUNCE", f64::from(grade.bounce)), ("FILMIC", f64::from(grade.filmic))]
        };
        match program {
            Program::Bare if is_plain => {
                PipelineSpec { vertex: "place_painted", ..surface("painted") }
            }
            Program::Bare => surface("bare"),
            Program::Adorned => surface("opaque"),
            Program::Masked => surface("masked"),
            Program::Physical { part, mapped, unlit, grade } => PipelineSpec {
                layouts: vec![view, material, optics, lighting],
                vertex: if is_plain { "place_shaded" } else { "place" },
                constants: [
                    graded(grade),
                    vec![
                        ("PART", f64::from(part as u8)),
                        ("MAPPED", mapped.into()),
                        ("UNLIT", unlit.into()),
                    ],
                ]
                .concat(),
                blend: blend_of(part),
                depth_write: blend_of(part).is_none(),
                ..surface(if is_plain { "shaded" } else { "physical" })
            },
            Program::Picture => surface("picture"),
            Program::Backdrop => PipelineSpec { depth_write: false, ..surface("picture") },
            Program::Decal => {
                let mix = sum_of(BlendFactor::Constant, BlendFactor::OneMinusConstant);
                PipelineSpec {
                    layouts: vec![view, material, decal],
                    blend: Some(BlendState { color: mix, alpha: mix }),
                    depth_compare: Some(CompareFunction::Equal),
                    depth_write: false,
                    ..surface("projected")
                }
            }
            Program::Glass => PipelineSpec {
                layouts: vec![view, material, glass, glass],
                vertex: "place_glass",
                ..surface("glazed")
            },
            Program::Sky { filtered } => PipelineSpec {
                layouts: vec![view],
                vertex: "cover",
                ..surface(if filtered { "filtered_sky" } else { "sky" })
            },
            Program::ExposedSky { panoramic, grade } => PipelineSpec {
                layouts: vec![view, material, optics, lighting],
                vertex: "cover",
                constants: graded(grade),
                ..surface(if panoramic { "panoramic_sky" } else { "exposed_sky" })
            },
            Program::Shadow { masked } => PipelineSpec {
                vertex: if masked { "place" } else { "place_depth" },
                ..depth(masked, CompareFunction::Less)
            },
            Program::Depth { masked } => depth(masked, CompareFunction::GreaterEqual),
            Program::Wipe => PipelineSpec {
                layouts: Vec::new(),
                vertex: "cover_far",
                ..depth(false, CompareFunction::Always)
            },
            Program::Screen(fragment) => PipelineSpec {
                layouts: vec![view, intermediate],
                vertex: "cover",
                depth_compare: None,
                samples: 1,
                ..surface(fragment)
            },
        }
    }

    fn build(&self, key: PipelineKey, format: TextureFormat) -> wgpu::RenderPipeline {
        let (spec, module) = (self.spec(key.program), &self.module);
        let layout = wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &Vec::from_iter(spec.layouts.iter().copied().map(Some)),
            immediate_size: 0,
        };
        let constants = &[&shaders::constants(self.quality), &spec.constants[..]].concat();
        let options = || wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let target = [Some(wgpu::ColorTargetState { blend: spec.blend, ..format.into() })];
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: spec.fragment,
            layout: Some(&self.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(spec.vertex),
                compilation_options: options(),
                buffers: if spec.vertex.starts_with("place") { &BUFFERS } else { &[] },
            },
            fragment: spec.fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: options(),
                targets: if format == DEPTH { &[] } else { &target },
            }),
            primitive: wgpu::PrimitiveState { cull_mode: key.culled, ..Default::default() },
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
}

fn sum_of(src_factor: BlendFactor, dst_factor: BlendFactor) -> BlendComponent {
    BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add }
}

fn blend_of(part: Part) -> Option<BlendState> {
    let color = match part {
        Part::Whole | Part::Solid => return None,
        Part::Blended => sum_of(BlendFactor::One, BlendFactor::OneMinusSrcAlpha),
        Part::Tint => sum_of(BlendFactor::Zero, BlendFactor::Src),
        Part::Sheen => sum_of(BlendFactor::One, BlendFactor::OneMinusSrc),
    };
    // Alpha has the marks for retouching.
    Some(BlendState { color, alpha: sum_of(BlendFactor::Zero, BlendFactor::One) })
}
