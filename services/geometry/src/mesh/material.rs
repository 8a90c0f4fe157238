//! How a surface is shaded.

use glam::{Affine2, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};
use tintype_kernel::BlobId;

/// What happens to texture coordinates outside 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "they are glTF's three modes")]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

/// What a surface does with light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shading {
    /// It scatters it evenly, as the game's own shapes do.
    #[default]
    Matte,
    /// It follows glTF's metallic-roughness model.
    Physical,
    /// It has its own colour in any light.
    Unlit,
}

/// Where on a surface a texture lies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mapping {
    /// Whether it follows the vertices' second coordinates.
    pub second: bool,
    /// What those are multiplied by.
    pub scale: Vec2,
    /// How far they are then turned, in radians.
    pub rotation: f32,
    /// What is then added.
    pub offset: Vec2,
}

impl Default for Mapping {
    fn default() -> Self {
        Self { second: false, scale: Vec2::ONE, rotation: 0.0, offset: Vec2::ZERO }
    }
}

impl Mapping {
    /// From a vertex's coordinates to the texture's.
    pub fn transform(self) -> Affine2 {
        // Texture space has its y downwards, so its rotations run the other way.
        Affine2::from_scale_angle_translation(self.scale, -self.rotation, self.offset)
    }
}

/// One use of a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Map {
    /// A [`Texture`](super::Texture).
    pub texture: BlobId,
    /// How it wraps across and down.
    pub wrap: [Wrap; 2],
    /// Whether it is magnified without smoothing.
    pub pixelated: bool,
    /// Where it lies.
    pub mapping: Mapping,
}

/// What a texture other than the colour's is for. Its channels are as glTF has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are glTF's names")]
pub enum Slot {
    MetallicRoughness,
    Normal,
    Occlusion,
    Emissive,
    Transmission,
}

impl Slot {
    /// In the order of [`Material::maps`].
    pub const ALL: [Self; 5] = [
        Self::MetallicRoughness,
        Self::Normal,
        Self::Occlusion,
        Self::Emissive,
        Self::Transmission,
    ];
}

/// How a surface is shaded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub struct Material {
    /// Linear red, green, blue and alpha, which multiply the texture and the vertices' colours.
    pub color: Vec4,
    /// A [`Texture`](super::Texture).
    pub texture: Option<BlobId>,
    /// How the texture wraps across and down.
    pub wrap: [Wrap; 2],
    /// Whether the texture is magnified without smoothing.
    pub pixelated: bool,
    /// The alpha below which there is a hole.
    pub alpha_cutoff: Option<f32>,
    /// Whether the back is drawn too.
    pub double_sided: bool,
    /// Light that it gives off.
    pub glow: Vec3,
    /// Whether it shows the picture of its object's photo.
    pub picture: bool,
    /// Whether it is scored with a line every metre, so that a plain box shows its size.
    pub tiled: bool,
    /// Where the texture lies.
    pub mapping: Mapping,
    /// Whether its alpha lets what is behind show through.
    pub blended: bool,
    /// What it does with light. The rest count only if that is physical.
    pub shading: Shading,
    /// From 0 for what is no metal, to 1.
    pub metallic: f32,
    /// From 0 for a mirror, to 1.
    pub roughness: f32,
    /// The share of light that passes through, taking its colour.
    pub transmission: f32,
    /// The share of light that it mirrors head on, unless it is a metal.
    pub reflectance: Vec3,
    /// What multiplies that, from every angle.
    pub specular: f32,
    /// How steep its normal map is.
    pub normal_scale: f32,
    /// How much its occlusion map counts.
    pub occlusion_strength: f32,
    /// One for each [`Slot`].
    pub maps: [Option<Map>; 5],
}

tintype_kernel::layout!(Material, up to tiled);

impl Default for Material {
    fn default() -> Self {
        Self {
            color: Vec4::ONE,
            texture: None,
            wrap: Default::default(),
            pixelated: false,
            alpha_cutoff: None,
            double_sided: false,
            glow: Vec3::ZERO,
            picture: false,
            tiled: false,
            mapping: Mapping::default(),
            blended: false,
            shading: Shading::Matte,
            metallic: 0.0,
            roughness: 1.0,
            transmission: 0.0,
            reflectance: Vec3::splat(Self::REFLECTANCE),
            specular: 1.0,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            maps: [None; 5],
        }
    }
}

impl Material {
    /// That of most things that are no metals.
    pub const REFLECTANCE: f32 = 0.04;

    /// The use of its colour's texture.
    pub fn color_map(&self) -> Option<Map> {
        let Self { wrap, pixelated, mapping, .. } = *self;
        self.texture.map(|texture| Map { texture, wrap, pixelated, mapping })
    }

    /// One of its other textures.
    pub fn map(&self, slot: Slot) -> Option<Map> {
        self.maps[slot as usize]
    }

    /// All its textures.
    pub fn textures(&self) -> impl Iterator<Item = BlobId> {
        self.texture.into_iter().chain(self.maps.iter().flatten().map(|map| map.texture))
    }
}
