//! Rays through the scenery, and the colours of what they hit.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use image::RgbaImage;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::Ray;
use tintype_kernel::{BlobError, Blobs};
use tintype_services::mesh::{Map, Material, Mesh, Slot, Triangle};
use tintype_services::{Color, Pose};

use crate::assets::Assets;
use crate::drawable::Drawable;

/// Beyond so many, scenery is left out.
const MAX_TRIANGLES: usize = 2_000_000;

/// A small copy of a texture.
#[derive(Clone)]
struct Swatch(Map, Arc<RgbaImage>);

impl Swatch {
    fn at(&self, uvs: [Vec2; 2]) -> Vec3 {
        let Self(Map { mapping, .. }, image) = self;
        let size = Vec2::new(image.width() as f32, image.height() as f32);
        let place =
            (mapping.transform().transform_point2(uvs[usize::from(mapping.second)]).fract_gl()
                * size)
                .min(size - 1.0);
        let [red, green, blue, _] = image.get_pixel(place.x as u32, place.y as u32).0;
        Color([red, green, blue]).linear()
    }

    fn mean_alpha(&self) -> f32 {
        self.1.pixels().map(|pixel| f32::from(pixel[3]) / 255.0).sum::<f32>()
            / self.1.pixels().len() as f32
    }
}

/// One piece of scenery.
pub(super) struct Prop {
    mesh: Arc<Mesh>,
    pose: Pose,
    scale: Vec3,
    color: Vec3,
    /// For each material, those of its colour and of its glow.
    swatches: Vec<[Option<Swatch>; 2]>,
}

impl Prop {
    pub(super) fn new(
        drawable: &Drawable,
        assets: &Assets,
        blobs: &Blobs,
    ) -> Result<Self, BlobError> {
        let (mesh, &Drawable { pose, scale, color, .. }) =
            (assets.mesh(drawable.mesh, blobs)?, drawable);
        let swatch =
            |map: Option<Map>| Some(Swatch(map?, assets.materials.thumbnail(map?.texture)?));
        let swatches = mesh
            .materials()
            .iter()
            .map(|it| [it.color_map(), it.map(Slot::Emissive)].map(swatch))
            .collect();
        Ok(Self { mesh, pose, scale, color, swatches })
    }

    /// For each material, whether it stops most light.
    fn stops_light(&self) -> Vec<bool> {
        let materials = self.mesh.materials().iter().zip(&self.swatches);
        Vec::from_iter(materials.map(|(material, [swatch, _])| {
            let alpha = material.color.w * swatch.as_ref().map_or(1.0, Swatch::mean_alpha);
            material.transmission < 0.5
                && (alpha >= 0.5 || !material.blended && material.alpha_cutoff.is_none())
        }))
    }
}

struct Facet {
    corners: [Vec3; 3],
    prop: u32,
    triangle: Triangle,
}

#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub distance: f32,
    pub place: Vec3,
    /// On the side that the ray came from.
    pub normal: Vec3,
    pub is_back: bool,
    /// That of its triangle.
    pub area: f32,
    facet: u32,
}

pub(super) struct Tracer {
    props: Vec<Prop>,
    facets: Vec<Facet>,
    tree: Bvh,
}

impl Tracer {
    pub(super) fn new(props: Vec<Prop>) -> Self {
        let facets = props.iter().zip(0..).flat_map(|(it, prop)| {
            let stops_light = it.stops_light();
            it.mesh
                .surface()
                .filter(move |triangle| stops_light[usize::from(triangle.material)])
                .map(move |&triangle| Facet {
                    corners: it
                        .mesh
                        .positions(&triangle)
                        .map(|point| it.pose.transform(point * it.scale)),
                    prop,
                    triangle,
                })
        });
        let facets = Vec::from_iter(
            facets
                .filter(|it| it.corners.iter().all(|corner| corner.is_finite()))
                .take(MAX_TRIANGLES),
        );
        let boxes = Vec::from_iter(facets.iter().map(|Facet { corners: [a, b, c], .. }| {
            Aabb::new(a.min(*b).min(*c) - 1e-4, a.max(*b).max(*c) + 1e-4)
        }));
        Self { tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes), props, facets }
    }

    /// Where the scenery has its corners, or a fair sample of those.
    pub(super) fn details(&self) -> Vec<Vec3> {
        let sample = self
            .facets
            .iter()
            .step_by(self.facets.len() / 20_000 + 1)
            .flat_map(|facet| facet.corners);
        let whole = self.tree.root_aabb();
        sample
            .chain([whole.mins, whole.maxs].into_iter().filter(|_| !self.facets.is_empty()))
            .collect()
    }

    /// The props that have smooth metal and are no larger than furniture, each with a sphere around it, the largest first.
    pub(super) fn metals(&self) -> Vec<(u32, Vec4)> {
        const MAX_RADIUS: f32 = 4.0;
        let is_shiny = |it: &Material| {
            it.metallic > 0.5 && (it.roughness < 0.7 || it.map(Slot::MetallicRoughness).is_some())
        };
        let sphere = |prop: &Prop| {
            let bounds = prop.mesh.bounds();
            prop.pose
                .transform(bounds.center() * prop.scale)
                .extend((bounds.size() * prop.scale).length() * 0.51)
        };
        let shiny =
            (0..).zip(&self.props).filter(|(_, prop)| prop.mesh.materials().iter().any(is_shiny));
        let mut found = Vec::from_iter(
            shiny.map(|(index, prop)| (index, sphere(prop))).filter(|(_, it)| it.w < MAX_RADIUS),
        );
        found.sort_by(|(_, a), (_, b)| {
            (b.w, b.to_array())
                .partial_cmp(&(a.w, a.to_array()))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        found
    }

    /// `way` is of length 1.
    pub(super) fn cast(&self, from: Vec3, way: Vec3, reach: f32) -> Option<Hit> {
        self.cast_past(None, from, way, reach)
    }

    /// The same, but through one prop.
    pub(super) fn cast_past(
        &self,
        ignored: Option<u32>,
        from: Vec3,
        way: Vec3,
        reach: f32,
    ) -> Option<Hit> {
        let meet = |facet: u32, nearest: f32| {
            let facet = &self.facets[facet as usize];
            let (distance, _) = crossing(facet.corners, from, way)?;
            (distance < nearest && ignored != Some(facet.prop)).then_some(distance)
        };
        let (facet, distance) = self.tree.cast_ray(&Ray::new(from, way), reach, meet)?;
        let [a, b, c] = self.facets[facet as usize].corners;
        let (normal, area) =
            ((b - a).cross(c - a).normalize_or(-way), (b - a).cross(c - a).length() / 2.0);
        let is_back = normal.dot(way) > 0.0;
        Some(Hit {
            distance,
            place: from + way * distance,
            normal: if is_back { -normal } else { normal },
            is_back,
            area,
            facet,
        })
    }

    pub(super) fn is_cap(&self, hit: &Hit) -> bool {
        self.facets[hit.facet as usize].triangle.is_cap()
    }

    pub(super) fn is_double_sided(&self, hit: &Hit) -> bool {
        let Facet { prop, triangle, .. } = &self.facets[hit.facet as usize];
        self.props[*prop as usize].mesh.materials()[usize::from(triangle.material)].double_sided
    }

    /// The share of light that comes back from what a ray has hit, and what that gives off.
    pub(super) fn colors(&self, hit: &Hit) -> [Vec3; 2] {
        let Facet { corners, prop, triangle } = &self.facets[hit.facet as usize];
        let (prop, index) = (&self.props[*prop as usize], usize::from(triangle.material));
        let (_, shares) =
            crossing(*corners, hit.place + hit.normal, -hit.normal).unwrap_or_default();
        let [a, b, c] = triangle.corners.map(|corner| prop.mesh.vertices()[corner as usize]);
        let between = |a: Vec2, b: Vec2, c: Vec2| a + (b - a) * shares.x + (c - a) * shares.y;
        let uvs = [between(a.uv, b.uv, c.uv), between(a.second_uv, b.second_uv, c.second_uv)];
        let [color, glow] = prop.swatches[index]
            .each_ref()
            .map(|swatch| swatch.as_ref().map_or(Vec3::ONE, |it| it.at(uvs)));
        let (material, painted) =
            (&prop.mesh.materials()[index], Vec4::from(a.color.map(f32::from)) / 65535.0);
        [
            (color * prop.color * (material.color * painted).truncate())
                .clamp(Vec3::ZERO, Vec3::splat(0.9)),
            glow * material.glow,
        ]
    }
}

/// How far a ray goes to a triangle, and the weights there of its second and third corners.
fn crossing([a, b, c]: [Vec3; 3], from: Vec3, way: Vec3) -> Option<(f32, Vec2)> {
    /// So that no ray slips between two.
    const OVERLAP: f32 = 1e-5;
    let (normal, swept) = ((b - a).cross(c - a), (from - a).cross(way));
    let scale = -way.dot(normal).recip();
    let (distance, shares) =
        ((from - a).dot(normal) * scale, Vec2::new((c - a).dot(swept), (a - b).dot(swept)) * scale);
    (distance > 0.0 && shares.min_element() >= -OVERLAP && shares.element_sum() <= 1.0 + OVERLAP)
        .then_some((distance, shares))
}
