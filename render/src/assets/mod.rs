//! Meshes, textures and pictures on the GPU. They are known by their blobs' addresses, which mean
//! the same before and after a rewind, and are freed when no frame has needed them for a while.

mod materials;
mod subdivide;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use tintype_kernel::{BlobError, BlobId, Blobs};
use tintype_services::Bounds;
use tintype_services::mesh::{ClipTime, Material, Mesh, Rig};
use wgpu::BufferUsages;

use crate::cache::Cache;
use crate::decal::Decal;
use crate::drawable::Drawable;
use crate::gpu::Gpu;
use crate::picture_id::PictureId;
use crate::pipelines::Layouts;
use crate::style::Style;
use crate::uniforms::GpuVertex;
use crate::{Quality, RenderError, Size, mesh_id};

pub(crate) use materials::Materials;

/// The triangles of one material.
pub(crate) struct Surface {
    pub indices: Range<u32>,
    pub style: Style,
    /// In the mesh's own space.
    pub middle: Vec3,
    pub binding: wgpu::BindGroup,
    pub optics: wgpu::BindGroup,
}

pub(crate) struct GpuMesh {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub surfaces: Vec<Surface>,
    textures: Vec<BlobId>,
    /// For an animated one, its vertices and the moment that they are in.
    posed: Option<(Vec<GpuVertex>, ClipTime)>,
}

pub(crate) struct Picture {
    pub view: wgpu::TextureView,
    pub size: Size,
    /// Of the scene that it shows.
    pub stamp: u64,
    pub binding: wgpu::BindGroup,
}

pub(crate) struct Assets {
    gpu: Gpu,
    pub materials: Materials,
    pub meshes: Cache<BlobId, GpuMesh>,
    pub pictures: Cache<PictureId, Picture>,
    pub decals: Cache<PictureId, Decal>,
    /// Meshes that are no blobs: what a projection will leave of others.
    pub remainders: Cache<BlobId, Arc<Mesh>>,
    pub frame: u64,
}

impl Assets {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts, quality: Quality) -> Self {
        Self {
            gpu: gpu.clone(),
            materials: Materials::new(gpu, layouts, quality),
            meshes: Cache::default(),
            pictures: Cache::default(),
            remainders: Cache::default(),
            decals: Cache::default(),
            frame: 0,
        }
    }

    pub(crate) fn end_frame(&mut self) {
        self.frame += 1;
        self.meshes.sweep(self.frame);
        self.pictures.sweep(self.frame);
        self.decals.sweep(self.frame);
        self.remainders.sweep(self.frame);
        self.materials
            .keep_only(self.meshes.values().flat_map(|(mesh, _)| &mesh.textures), self.frame);
    }

    /// How many blobs have something on the GPU.
    pub(crate) fn count(&self) -> usize {
        self.meshes.len() + self.pictures.len() + self.materials.count()
    }

    pub(crate) fn mesh(&self, id: BlobId, blobs: &Blobs) -> Result<Arc<Mesh>, BlobError> {
        let own = mesh_id::made(id).map(Arc::new).or_else(|| self.remainders.get(id).cloned());
        own.map_or_else(|| blobs.get(id), Ok)
    }

    pub(crate) fn need_mesh(&mut self, id: BlobId, blobs: &Blobs) -> Result<(), RenderError> {
        if self.meshes.touch(id, self.frame) {
            return Ok(());
        }
        let mesh = self.mesh(id, blobs)?;
        self.add_mesh(id, &mesh, None, blobs).map(drop)
    }

    /// A drawable's mesh with enough vertices to be lit by them, if it is large enough to need more.
    pub(crate) fn need_subdivided(
        &mut self,
        drawable: &Drawable,
        blobs: &Blobs,
    ) -> Result<(), RenderError> {
        match drawable.subdivided() {
            Some((id, scale)) if !self.meshes.touch(id, self.frame) => {
                self.add_mesh(id, &*self.mesh(drawable.mesh, blobs)?, Some(scale), blobs).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// An animated object has buffers of its own, which are written again when it has moved.
    pub(crate) fn need_pose(
        &mut self,
        id: BlobId,
        rig: BlobId,
        at: ClipTime,
        blobs: &Blobs,
    ) -> Result<(), RenderError> {
        let rig = blobs.get::<Rig>(rig)?;
        let fresh = if self.meshes.touch(id, self.frame) {
            None
        } else {
            Some(self.add_mesh(id, &rig.outline(), None, blobs)?)
        };
        let Some(mesh) = self
            .meshes
            .get_mut(id)
            .filter(|mesh| mesh.posed.as_ref().is_none_or(|(_, had)| *had != at))
        else {
            return Ok(());
        };
        let mut vertices =
            fresh.or(mesh.posed.take().map(|(vertices, _)| vertices)).unwrap_or_default();
        vertices.iter_mut().zip(rig.pose(at)).for_each(|(vertex, [position, normal])| {
            (vertex.position, vertex.normal) = (position, normal)
        });
        self.gpu.queue.write_buffer(&mesh.vertices, 0, bytemuck::cast_slice(&vertices));
        mesh.posed = Some((vertices, at));
        Ok(())
    }

    fn add_mesh(
        &mut self,
        id: BlobId,
        mesh: &Mesh,
        subdivided_at: Option<Vec3>,
        blobs: &Blobs,
    ) -> Result<Vec<GpuVertex>, RenderError> {
        let mut vertices = Vec::from_iter(mesh.vertices().iter().map(|v| GpuVertex {
            position: mesh.points()[v.point as usize],
            normal: if v.normal == Vec3::ZERO { Vec3::Y } else { v.normal },
            uvs: [v.uv, v.second_uv],
            color: v.color,
            cap: 0.0,
        }));
        let mut by_material = BTreeMap::<u16, Vec<u32>>::new();
        for (part, triangle) in mesh
            .parts()
            .enumerate()
            .flat_map(|(i, part)| part.iter().map(move |triangle| (i, triangle)))
            .filter(|(_, t)| !t.is_lid())
        {
            by_material.entry(triangle.material).or_default().extend(triangle.corners);
            if triangle.is_cap() {
                triangle
                    .corners
                    .iter()
                    .for_each(|&corner| vertices[corner as usize].cap = 1.0 + (part % 8) as f32);
            }
        }
        if let Some(scale) = subdivided_at {
            subdivide::subdivide(&mut vertices, Vec::from_iter(by_material.values_mut()), scale);
        }
        let (mut indices, mut surfaces, mut textures) = (Vec::new(), Vec::new(), Vec::new());
        for (material, corners) in by_material {
            let material = &mesh.materials()[usize::from(material)];
            let [binding, optics] = self.materials.bind(material, blobs, self.frame)?;
            textures.extend(Material::textures(material));
            surfaces.push(Surface {
                indices: indices.len() as u32..(indices.len() + corners.len()) as u32,
                style: Style::of(material),
                middle: Bounds::around(
                    corners.iter().map(|&corner| vertices[corner as usize].position),
                )
                .center(),
                binding,
                optics,
            });
            indices.extend(corners);
        }
        let mesh = GpuMesh {
            vertices: self.gpu.buffer_of(&vertices, BufferUsages::VERTEX),
            indices: self.gpu.buffer_of(&indices, BufferUsages::INDEX),
            surfaces,
            textures,
            posed: None,
        };
        self.meshes.insert(id, mesh, self.frame);
        Ok(vertices)
    }

    pub(crate) fn add_picture(
        &mut self,
        id: PictureId,
        view: wgpu::TextureView,
        size: Size,
        stamp: u64,
    ) {
        if let Some(same) = self.pictures.get_mut(id).filter(|picture| picture.view == view) {
            same.stamp = stamp;
            return;
        }
        let binding = self.materials.bind_picture(&view);
        self.pictures.insert(id, Picture { view, size, stamp, binding }, self.frame);
    }
}
