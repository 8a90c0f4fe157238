//! Which pipeline draws what.

use tintype_services::mesh::{Material, Shading};
use tintype_services::registrar::{Look, Tone};

/// What a surface needs of a pipeline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Style {
    pub masked: bool,
    pub double_sided: bool,
    /// Whether it has no texture, filter or marking. A software driver pays even for branches that are not taken.
    pub common: bool,
    /// Whether its object's picture takes the place of its texture.
    pub picture: bool,
    pub shading: Shading,
    /// Whether it has textures beside the colour's.
    pub mapped: bool,
    pub opacity: Opacity,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Opacity {
    Opaque,
    Blended,
    Transmissive,
}

/// Which part of a surface is drawn, as `physical.wgsl` numbers them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Whole,
    Solid,
    Blended,
    Tint,
    Sheen,
}

/// What a layer's look settles in its shaders.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Grade {
    pub bounce: bool,
    pub filmic: bool,
}

impl Grade {
    pub(crate) fn of(look: &Look, has_probes: bool) -> Self {
        Self { bounce: has_probes, filmic: look.tone == Tone::Filmic }
    }
}

/// What a pipeline draws.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Program {
    /// Matte surfaces in daylight: those that are common, the others, and those with holes.
    Bare,
    Adorned,
    Masked,
    Physical {
        part: Part,
        mapped: bool,
        unlit: bool,
        grade: Grade,
    },
    Picture,
    Backdrop,
    Decal,
    Glass,
    Sky {
        filtered: bool,
    },
    ExposedSky {
        panoramic: bool,
        grade: Grade,
    },
    Shadow {
        masked: bool,
    },
    Depth {
        masked: bool,
    },
    /// Clears a part of a shadow map.
    Wipe,
    /// Covers a target with this fragment shader's reading of another.
    Screen(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PipelineKey {
    pub program: Program,
    pub culled: Option<wgpu::Face>,
}

impl Program {
    pub(crate) fn culling(self, culled: Option<wgpu::Face>) -> PipelineKey {
        PipelineKey { program: self, culled }
    }
}

impl From<Program> for PipelineKey {
    fn from(program: Program) -> Self {
        let is_flat = matches!(program, Program::Picture | Program::Backdrop | Program::Glass);
        program.culling(is_flat.then_some(wgpu::Face::Back))
    }
}

impl Style {
    pub(crate) fn of(material: &Material) -> Self {
        let is_glass = material.transmission > 0.0 && material.shading == Shading::Physical;
        Self {
            masked: material.alpha_cutoff.is_some() || material.blended,
            double_sided: material.double_sided,
            common: material.texture.is_none(),
            picture: material.picture,
            shading: material.shading,
            mapped: material.maps.iter().any(Option::is_some),
            opacity: match (is_glass, material.blended) {
                (true, _) => Opacity::Transmissive,
                (_, true) => Opacity::Blended,
                _ => Opacity::Opaque,
            },
        }
    }

    /// Whether the quicker shaders for daylight can draw it.
    pub(crate) fn is_simple(self) -> bool {
        self.shading == Shading::Matte && self.opacity == Opacity::Opaque && !self.mapped
    }

    fn physical(self, part: Part, grade: Option<Grade>) -> Program {
        let (unlit, grade) = (self.shading == Shading::Unlit, grade.unwrap_or_default());
        Program::Physical { part, mapped: self.mapped, unlit, grade }
    }

    /// What draws its solid part. A layer with a `grade` has more than daylight.
    pub(crate) fn solid(self, grade: Option<Grade>) -> Option<PipelineKey> {
        let program = match self {
            Self { opacity: Opacity::Transmissive, .. } => return None,
            Self { picture: true, masked: false, .. } => return Some(Program::Picture.into()),
            Self { picture: true, .. } => Program::Masked,
            Self { masked, .. } if grade.is_some() || !self.is_simple() => {
                self.physical(if masked { Part::Solid } else { Part::Whole }, grade)
            }
            Self { masked: true, .. } => Program::Masked,
            Self { common: true, .. } => Program::Bare,
            _ => Program::Adorned,
        };
        Some(program.culling((!self.double_sided).then_some(wgpu::Face::Back)))
    }

    /// What draws its see-through part, in order: the far side first.
    pub(crate) fn sheer(self, grade: Option<Grade>) -> impl Iterator<Item = PipelineKey> {
        let parts: &[Part] = match self.opacity {
            Opacity::Opaque => &[],
            Opacity::Blended => &[Part::Blended],
            Opacity::Transmissive => &[Part::Tint, Part::Sheen],
        };
        let sides =
            [wgpu::Face::Front, wgpu::Face::Back].into_iter().skip(usize::from(!self.double_sided));
        sides.flat_map(move |culled| {
            parts.iter().map(move |&part| self.physical(part, grade).culling(Some(culled)))
        })
    }

    /// Light passes through glass.
    pub(crate) fn shadow(self) -> Option<PipelineKey> {
        (self.opacity != Opacity::Transmissive)
            .then(|| Program::Shadow { masked: self.masked }.into())
    }

    pub(crate) fn depth(self) -> Option<PipelineKey> {
        (self.opacity != Opacity::Transmissive)
            .then(|| Program::Depth { masked: self.masked }.into())
    }
}
