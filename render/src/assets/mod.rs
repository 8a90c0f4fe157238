//! Meshes, textures and pictures on the GPU. They are known by their blobs' addresses, which mean
//! the same before and after a rewind, and are freed when no frame has needed them for a while.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use image::RgbaImage;
use image::imageops::{FilterType, resize};
use tintype_kernel::{BlobError, BlobId, Blobs, PlayerId};
use tintype_services::mesh::{self, ClipTime, Material, Mesh, Rig, Texture, Wrap};
use tintype_services::player::Player;
use wgpu::{BindingResource, BufferUsages, FilterMode};

use crate::decal::Decal;
use crate::gpu::Gpu;
use crate::mesh_id::{CANVAS, figure};
use crate::picture_id::PictureId;
use crate::pipelines::{GpuVertex, MaterialUniform, Style};
use crate::{RenderError, Size};

/// How many frames something may go unused. A short rewind then finds it still there.
pub(crate) const IDLE_FRAMES: u64 = 120;

/// Things by key, each with the frame that last used it.
pub(crate) struct Cache<K, T>(HashMap<K, (T, u64)>);

impl<K, T> Default for Cache<K, T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Copy + Eq + Hash, T> Cache<K, T> {
    pub(crate) fn get(&self, id: K) -> Option<&T> {
        self.0.get(&id).map(|(item, _)| item)
    }

    pub(crate) fn get_mut(&mut self, id: K) -> Option<&mut T> {
        self.0.get_mut(&id).map(|(item, _)| item)
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = K> {
        self.0.keys().copied()
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// Marks an item as used, if it is there.
    pub(crate) fn touch(&mut self, id: K, frame: u64) -> bool {
        self.0.get_mut(&id).map(|(_, used)| *used = frame).is_some()
    }

    pub(crate) fn insert(&mut self, id: K, item: T, frame: u64) {
        self.0.insert(id, (item, frame));
    }

    pub(crate) fn sweep(&mut self, frame: u64) {
        self.0.retain(|_, (_, used)| frame - *used < IDLE_FRAMES);
    }

    pub(crate) fn keep_latest(&mut self, count: usize) {
        while let Some((&oldest, _)) =
            self.0.iter().min_by_key(|(_, (_, used))| *used).filter(|_| self.0.len() > count)
        {
            self.0.remove(&oldest);
        }
    }
}

/// The triangles of one material.
pub(crate) struct Surface {
    pub indices: Range<u32>,
    pub style: Style,
    pub binding: wgpu::BindGroup,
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
    layout: wgpu::BindGroupLayout,
    white: wgpu::TextureView,
    /// For a picture that there is not.
    blank: wgpu::TextureView,
    pub meshes: Cache<BlobId, GpuMesh>,
    pub pictures: Cache<PictureId, Picture>,
    pub decals: Cache<PictureId, Decal>,
    /// Meshes that are no blobs: what a projection will leave of others.
    pub remainders: Cache<BlobId, Arc<Mesh>>,
    textures: Cache<BlobId, wgpu::TextureView>,
    pub frame: u64,
}

impl Assets {
    pub(crate) fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Self {
        Self {
            gpu: gpu.clone(),
            layout: layout.clone(),
            white: upload(gpu, RgbaImage::from_pixel(1, 1, [255; 4].into())),
            blank: upload(gpu, RgbaImage::from_pixel(1, 1, [110, 115, 125, 255].into())),
            meshes: Cache::default(),
            pictures: Cache::default(),
            textures: Cache::default(),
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
        for &texture in self.meshes.0.values().flat_map(|(mesh, _)| &mesh.textures) {
            self.textures.touch(texture, self.frame);
        }
        self.textures.sweep(self.frame);
    }

    /// How many blobs have something on the GPU.
    pub(crate) fn count(&self) -> usize {
        self.meshes.0.len() + self.pictures.0.len() + self.textures.0.len()
    }

    pub(crate) fn mesh(&self, id: BlobId, blobs: &Blobs) -> Result<Arc<Mesh>, BlobError> {
        match id {
            CANVAS => return Ok(mesh::canvas().into()),
            _ if id == figure(PlayerId(id.0[0])) => {
                return Ok(mesh::figure(Player::color(PlayerId(id.0[0]))).into());
            }
            _ => {}
        }
        self.remainders.get(id).cloned().map_or_else(|| blobs.get(id), Ok)
    }

    pub(crate) fn need_mesh(&mut self, id: BlobId, blobs: &Blobs) -> Result<(), RenderError> {
        if self.meshes.touch(id, self.frame) {
            return Ok(());
        }
        let mesh = self.mesh(id, blobs)?;
        self.add_mesh(id, &mesh, blobs).map(drop)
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
            Some(self.add_mesh(id, &rig.outline(), blobs)?)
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
        blobs: &Blobs,
    ) -> Result<Vec<GpuVertex>, RenderError> {
        let mut vertices = Vec::from_iter(mesh.vertices().iter().map(|v| GpuVertex {
            position: mesh.points()[v.point as usize],
            normal: if v.normal == Vec3::ZERO { Vec3::Y } else { v.normal },
            uv: v.uv.into(),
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
        let (mut indices, mut surfaces, mut textures) = (Vec::new(), Vec::new(), Vec::new());
        for (material, corners) in by_material {
            let material = &mesh.materials()[usize::from(material)];
            let image = material.texture.map(|id| self.texture(id, blobs)).transpose()?;
            textures.extend(material.texture);
            surfaces.push(Surface {
                indices: indices.len() as u32..(indices.len() + corners.len()) as u32,
                style: Style {
                    masked: material.alpha_cutoff.is_some(),
                    double_sided: material.double_sided,
                    common: material.texture.is_none(),
                    picture: material.picture,
                },
                binding: self.bind(
                    material,
                    image.as_ref().unwrap_or(if material.picture {
                        &self.blank
                    } else {
                        &self.white
                    }),
                ),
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
        let mut material = Material::default();
        (material.picture, material.wrap) = (true, [Wrap::Clamp; 2]);
        let binding = self.bind(&material, &view);
        self.pictures.insert(id, Picture { view, size, stamp, binding }, self.frame);
    }

    fn texture(&mut self, id: BlobId, blobs: &Blobs) -> Result<wgpu::TextureView, BlobError> {
        if let Some(view) = self.textures.get(id) {
            return Ok(view.clone());
        }
        let pixels = blobs
            .get::<Texture>(id)?
            .pixels()
            .map_err(|cause| BlobError::Unreadable { id, cause })?;
        let view = upload(&self.gpu, pixels);
        self.textures.insert(id, view.clone(), self.frame);
        Ok(view)
    }

    fn bind(&self, material: &Material, image: &wgpu::TextureView) -> wgpu::BindGroup {
        let uniform = MaterialUniform {
            color: material.color,
            glow: material.glow,
            alpha_cutoff: material.alpha_cutoff.unwrap_or(0.0),
            picture: material.picture.into(),
            tiled: material.tiled.into(),
            padding: [0.0; 2],
        };
        let [address_mode_u, address_mode_v] = material.wrap.map(|wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        });
        let sampler = self.gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter: if material.pixelated { FilterMode::Nearest } else { FilterMode::Linear },
            min_filter: FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        let buffer = self.gpu.buffer_of(&[uniform], BufferUsages::UNIFORM);
        let resources = [
            buffer.as_entire_binding(),
            BindingResource::TextureView(image),
            BindingResource::Sampler(&sampler),
        ];
        self.gpu.bind(&self.layout, &resources)
    }
}

/// Uploads an image with all its smaller levels, leaving out any that are too large for the GPU.
fn upload(gpu: &Gpu, image: RgbaImage) -> wgpu::TextureView {
    let longest = |image: &RgbaImage| image.width().max(image.height());
    let halved = |image: &RgbaImage| {
        let [width, height] = [image.width(), image.height()].map(|side| (side / 2).max(1));
        (longest(image) > 1).then(|| resize(image, width, height, FilterType::Triangle))
    };
    let levels =
        std::iter::successors(Some(image), halved).filter(|level| longest(level) <= gpu.max_size());
    let levels = Vec::from_iter(levels);
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: Size { width: levels[0].width(), height: levels[0].height() }.extent(),
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let data = Vec::from_iter(levels.iter().map(|level| &level.as_raw()[..])).concat();
    let texture = wgpu::util::DeviceExt::create_texture_with_data(
        &gpu.device,
        &gpu.queue,
        &descriptor,
        Default::default(),
        &data,
    );
    texture.create_view(&Default::default())
}
