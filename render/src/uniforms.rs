//! What the shaders read, laid out as they declare it.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};
use tintype_services::Finish;
use tintype_services::mesh::{Mapping, Material, Shading, Slot};

use crate::drawable::Drawable;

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
    color: Vec4,
    glow: Vec3,
    alpha_cutoff: f32,
    picture: f32,
    tiled: f32,
    padding: [f32; 2],
    mapping: MappingUniform,
}

impl MaterialUniform {
    pub(crate) fn of(material: &Material) -> Self {
        Self {
            color: material.color,
            glow: material.glow,
            // What is blended throws a shadow where it is mostly there.
            alpha_cutoff: material.alpha_cutoff.unwrap_or(if material.blended { 0.5 } else { 0.0 }),
            picture: material.picture.into(),
            tiled: material.tiled.into(),
            padding: [0.0; 2],
            mapping: MappingUniform::of(material.mapping),
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MappingUniform([Vec2; 4]);

impl MappingUniform {
    fn of(mapping: Mapping) -> Self {
        let transform = mapping.transform();
        Self([
            transform.x_axis,
            transform.y_axis,
            transform.translation,
            Vec2::X * f32::from(mapping.second),
        ])
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct OpticsUniform {
    reflectance: Vec3,
    specular: f32,
    metallic: f32,
    roughness: f32,
    transmission: f32,
    blended: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    padding: [f32; 2],
    mappings: [MappingUniform; 5],
}

impl OpticsUniform {
    pub(crate) fn of(material: &Material) -> Self {
        let share = |x: f32| x.clamp(0.0, 1.0);
        Self {
            reflectance: material.reflectance,
            specular: if material.shading == Shading::Physical {
                share(material.specular)
            } else {
                0.0
            },
            metallic: share(material.metallic),
            roughness: share(material.roughness),
            transmission: share(material.transmission),
            blended: material.blended.into(),
            normal_scale: material.map(Slot::Normal).map_or(0.0, |_| material.normal_scale),
            occlusion_strength: share(material.occlusion_strength),
            padding: [0.0; 2],
            mappings: material.maps.map(|map| MappingUniform::of(map.unwrap_or_default().mapping)),
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GpuVertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uvs: [Vec2; 2],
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
