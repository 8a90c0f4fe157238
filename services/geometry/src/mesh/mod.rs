//! Triangle meshes that know which of their parts are solid, so that they can be cut.

mod bend;
mod blob;
pub(crate) mod chain;
mod faces;
mod furniture;
pub mod hands;
mod kit;
mod material;
mod measure;
mod pieces;
mod primitives;
pub mod props;
pub(crate) mod rig;
mod shells;
mod soup;
mod subset;
mod texture;
mod track;
mod triangulate;
mod weld;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{BVec3, DVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Bounds, Effort};

pub use bend::bent;
pub use kit::Kit;
pub use material::{Map, Mapping, Material, Shading, Slot, Wrap};
pub use measure::Measures;
pub use pieces::Piece;
pub use primitives::{Primitive, card, card_size, cube_faces, exit_arch, exit_outline};
pub use props::{canvas, figure};
pub use rig::{ClipTime, Rig};
pub(crate) use shells::Groups;
pub use soup::{Corner, Soup};
pub(crate) use subset::{Subset, chained};
pub use texture::Texture;
pub use track::Track;
pub(crate) use triangulate::triangulate;

/// How the surface looks at one of a mesh's points. Several may share the point.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// An index into [`Mesh::points`].
    pub point: u32,
    /// The shading normal, of about unit length.
    pub normal: Vec3,
    /// The texture coordinates.
    pub uv: Vec2,
    /// Linear red, green, blue and alpha.
    pub color: [u16; 4],
    /// Those that a [`Mapping`] may ask for instead.
    pub second_uv: Vec2,
}

/// Three vertices, anticlockwise as seen from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Triangle {
    /// Indices into [`Mesh::vertices`].
    pub corners: [u32; 3],
    /// An index into [`Mesh::materials`].
    pub material: u16,
    pub(crate) flags: u16,
}

impl Triangle {
    /// It belongs to the same flat face as the triangle before it.
    pub(crate) const CONTINUES_FACE: u16 = 1;
    pub(crate) const CAP: u16 = 2;
    pub(crate) const LID: u16 = 4;

    pub(crate) fn starts_face(&self) -> bool {
        self.flags & Self::CONTINUES_FACE == 0
    }

    /// Whether a cut made it, to close the solid.
    pub fn is_cap(&self) -> bool {
        self.flags & Self::CAP != 0
    }

    /// Whether it closes a flat opening of the model. A lid makes the model a solid for cutting
    /// and for its volume, but is neither drawn nor collided with.
    pub fn is_lid(&self) -> bool {
        self.flags & Self::LID != 0
    }
}

/// What a solid looks like where it is cut open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub(crate) struct Filling {
    pub material: u16,
    pub color: [u16; 4],
    pub uv: Vec2,
    /// How fast a tiling texture runs across a cap. For an atlas it is 0, which keeps one colour.
    pub uv_per_unit: f32,
    pub second_uv: Vec2,
}

tintype_kernel::layout!(Filling, up to uv_per_unit);

impl Filling {
    /// A vertex of a cap that faces along `normal`.
    pub(crate) fn vertex(&self, point: u32, place: Vec3, normal: DVec3) -> Vertex {
        // The texture runs level across it, as courses of bricks do.
        let across = DVec3::Y.cross(normal).try_normalize().unwrap_or(DVec3::X);
        let flat = Vec2::from(
            [across, across.cross(normal)].map(|axis| axis.dot(place.as_dvec3()) as f32),
        );
        Vertex {
            point,
            normal: normal.as_vec3(),
            uv: self.uv + flat * self.uv_per_unit,
            color: self.color,
            second_uv: self.second_uv,
        }
    }
}

/// A run of triangles that is cut as one: a solid with its cavities, or sheets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub(crate) struct Shell {
    pub triangles: Range<usize>,
    /// `None` for sheets, which get no caps.
    pub filling: Option<Filling>,
}

tintype_kernel::layout!(Shell, up to filling);

/// What every piece of a mesh has from the mesh that was first imported.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub(crate) struct SharedMeshData {
    pub materials: Vec<Material>,
    /// The largest coordinates, which set the rounding error that a cut must allow for.
    pub reach: Vec3,
    /// The size of the grid that sorts triangles into collision chunks. Pieces keep it, so that
    /// the chunks that a cut did not touch come out the same.
    pub chunk_size: f32,
}

tintype_kernel::layout!(SharedMeshData, up to chunk_size);

/// An immutable mesh. Points are welded: no two are in the same place.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    pub(crate) points: Vec<Vec3>,
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) triangles: Vec<Triangle>,
    pub(crate) shells: Vec<Shell>,
    pub(crate) shared: SharedMeshData,
    pub(crate) primitive: Option<Primitive>,
    bounds: Bounds,
}

impl Mesh {
    pub(crate) fn new(
        points: Vec<Vec3>,
        vertices: Vec<Vertex>,
        triangles: Vec<Triangle>,
        shells: Vec<Shell>,
        shared: SharedMeshData,
    ) -> Self {
        let bounds = Bounds::around(points.iter().copied());
        Self { points, vertices, triangles, shells, shared, primitive: None, bounds }
    }

    /// A white, flat-shaded mesh of loose triangles, each anticlockwise as seen from outside.
    /// Those with a corner that is not finite are left out.
    pub fn from_triangles(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let mut soup = Soup::default();
        let finite =
            triangles.into_iter().filter(|corners| corners.iter().all(|corner| corner.is_finite()));
        finite.for_each(|corners| soup.triangle(corners.map(Corner::at), 0));
        soup.finish(vec![Material::default()])
    }

    /// It, mirrored along some axes.
    #[must_use]
    pub fn mirrored(&self, axes: BVec3) -> Self {
        let signs = Vec3::select(axes, Vec3::NEG_ONE, Vec3::ONE);
        let Self { mut points, mut vertices, mut triangles, shells, shared, .. } = self.clone();
        points.iter_mut().for_each(|point| *point *= signs);
        vertices.iter_mut().for_each(|vertex| vertex.normal *= signs);
        if signs.element_product() < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.corners.swap(1, 2));
        }
        Self::new(points, vertices, triangles, shells, shared)
    }

    /// A piece of it that has nothing.
    pub(crate) fn emptied(&self) -> Self {
        Self::new(Vec::new(), Vec::new(), Vec::new(), Vec::new(), self.shared.clone())
    }

    /// The positions.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// The vertices.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The triangles that can be seen: all but the [lids](Triangle::is_lid).
    pub fn surface(&self) -> impl Iterator<Item = &Triangle> {
        self.triangles.iter().filter(|triangle| !triangle.is_lid())
    }

    /// The triangles of each solid, and then those of the sheets, with any lids.
    pub fn parts(&self) -> impl Iterator<Item = &[Triangle]> {
        self.shells.iter().map(|shell| &self.triangles[shell.triangles.clone()])
    }

    /// What can be touched of its solids, or else of its sheets.
    pub fn touchable(&self, solid: bool) -> impl Iterator<Item = &Triangle> {
        let shells = self.shells.iter().filter(move |shell| shell.filling.is_some() == solid);
        shells
            .flat_map(|shell| &self.triangles[shell.triangles.clone()])
            .filter(|triangle| !triangle.is_lid())
    }

    /// For a mesh that collides as chunks, the lowest corner of their grid and the side of a cell. Its
    /// pieces have the same.
    pub fn chunk_grid(&self) -> Option<(Vec3, f32)> {
        (self.shared.chunk_size > 0.0).then_some((-self.shared.reach, self.shared.chunk_size))
    }

    /// The materials.
    pub fn materials(&self) -> &[Material] {
        &self.shared.materials
    }

    /// The materials, to change.
    pub fn materials_mut(&mut self) -> &mut [Material] {
        &mut self.shared.materials
    }

    /// Has each of its solids show one of its materials where it is cut open.
    pub fn fill_with(&mut self, material: u16) {
        self.shells
            .iter_mut()
            .flat_map(|shell| &mut shell.filling)
            .for_each(|filling| filling.material = material);
    }

    /// The box around it.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The exact shape that it stands for, until it is cut.
    pub fn primitive(&self) -> Option<Primitive> {
        self.primitive
    }

    /// How many triangles it has, with those that only close it.
    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    /// That of going through it once.
    pub fn effort(&self) -> Effort {
        Effort { triangles: self.triangles.len() }
    }

    /// Whether it has no triangles.
    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    /// Whether any part of it has no inside.
    pub fn has_sheets(&self) -> bool {
        self.shells.iter().any(|shell| shell.filling.is_none())
    }

    /// A triangle's corners, as indices into [`Self::points`].
    #[inline]
    pub fn point_ids(&self, triangle: &Triangle) -> [u32; 3] {
        triangle.corners.map(|vertex| self.vertices[vertex as usize].point)
    }

    /// Where a triangle's corners are.
    #[inline]
    pub fn positions(&self, triangle: &Triangle) -> [Vec3; 3] {
        self.point_ids(triangle).map(|point| self.points[point as usize])
    }

    /// A triangle's normal, as long as twice its area.
    pub(crate) fn area_vector(&self, triangle: &Triangle) -> DVec3 {
        let [a, b, c] = self.positions(triangle).map(|p| p.as_dvec3());
        (b - a).cross(c - a)
    }

    /// The flat faces of a shell, each as its run of triangles.
    pub(crate) fn faces(&self, shell: &Shell) -> impl Iterator<Item = &[Triangle]> {
        let triangles = &self.triangles[shell.triangles.clone()];
        triangles.chunk_by(|_, next| !next.starts_face())
    }
}

/// A point as a key. Adding zero makes -0 and 0 the same place.
pub(crate) fn place_of(point: Vec3) -> [u32; 3] {
    (point + Vec3::ZERO).to_array().map(f32::to_bits)
}

/// A triangle's three sides, in order.
pub fn sides<T: Copy>([a, b, c]: [T; 3]) -> [[T; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}
