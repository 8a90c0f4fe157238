//! Textures on the GPU, and the bindings of materials.

use std::sync::Arc;

use image::RgbaImage;
use image::imageops::{FilterType, resize};
use tintype_kernel::{BlobError, BlobId, Blobs};
use tintype_services::mesh::{Map, Material, Slot, Texture, Wrap};
use wgpu::{BindGroup, BindingResource, BufferUsages, FilterMode, TextureFormat, TextureView};

use crate::cache::Cache;
use crate::gpu::Gpu;
use crate::pipelines::Layouts;
use crate::style::Style;
use crate::uniforms::{MaterialUniform, OpticsUniform};
use crate::{Quality, Size};

/// The most pixels along a side of what bounced light knows of a texture.
const THUMBNAIL: u32 = 16;

/// Whether a texture's bytes are colours in sRGB, or plain numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Encoding {
    Srgb,
    Linear,
}

#[derive(Clone)]
struct Image {
    view: TextureView,
    thumbnail: Arc<RgbaImage>,
}

pub(crate) struct Materials {
    gpu: Gpu,
    layouts: Layouts,
    quality: Quality,
    white: TextureView,
    /// For a picture that there is not.
    blank: TextureView,
    /// Those of the default material. All that are matte share the second.
    pub usual: Option<[BindGroup; 2]>,
    images: Cache<(BlobId, Encoding), Image>,
}

impl Materials {
    pub(super) fn new(gpu: &Gpu, layouts: &Layouts, quality: Quality) -> Self {
        let plain = |color: [u8; 4]| {
            upload(gpu, RgbaImage::from_pixel(1, 1, color.into()), Encoding::Srgb).view
        };
        let mut materials = Self {
            gpu: gpu.clone(),
            layouts: layouts.clone(),
            quality,
            white: plain([255; 4]),
            blank: plain([110, 115, 125, 255]),
            usual: None,
            images: Cache::default(),
        };
        materials.usual = materials.bind(&Material::default(), &Blobs::default(), 0).ok();
        materials
    }

    pub(super) fn count(&self) -> usize {
        self.images.len()
    }

    pub(super) fn keep_only<'a>(&mut self, used: impl Iterator<Item = &'a BlobId>, frame: u64) {
        for key in used.flat_map(|&id| [(id, Encoding::Srgb), (id, Encoding::Linear)]) {
            self.images.touch(key, frame);
        }
        self.images.sweep(frame);
    }

    /// That of a colour's texture that a mesh on the GPU has.
    pub(crate) fn thumbnail(&self, id: BlobId) -> Option<Arc<RgbaImage>> {
        self.images.get((id, Encoding::Srgb)).map(|image| image.thumbnail.clone())
    }

    /// The group that every pipeline for surfaces has, and the one for physical shading.
    pub(crate) fn bind(
        &mut self,
        material: &Material,
        blobs: &Blobs,
        frame: u64,
    ) -> Result<[BindGroup; 2], BlobError> {
        let (view, sampler) = self.sampled(material.color_map(), Encoding::Srgb, blobs, frame)?;
        let is_blank = material.picture && material.texture.is_none();
        let colored =
            self.bind_color(material, if is_blank { &self.blank } else { &view }, &sampler);
        if let Some([_, matte]) = self.usual.clone().filter(|_| Style::of(material).is_simple()) {
            return Ok([colored, matte]);
        }
        let mut maps = Vec::new();
        for slot in Slot::ALL {
            let encoding = if slot == Slot::Emissive { Encoding::Srgb } else { Encoding::Linear };
            maps.push(self.sampled(material.map(slot), encoding, blobs, frame)?);
        }
        let buffer = self.gpu.buffer_of(&[OpticsUniform::of(material)], BufferUsages::UNIFORM);
        let maps = maps.iter().flat_map(|(view, sampler)| {
            [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
        });
        let optics = self.gpu.bind(
            &self.layouts.optics,
            &Vec::from_iter([buffer.as_entire_binding()].into_iter().chain(maps)),
        );
        Ok([colored, optics])
    }

    pub(super) fn bind_picture(&self, view: &TextureView) -> BindGroup {
        let sampler = self.sampler(
            Map { wrap: [Wrap::Clamp; 2], ..Map::default() },
            wgpu::MipmapFilterMode::Linear,
        );
        self.bind_color(&Material { picture: true, ..Material::default() }, view, &sampler)
    }

    fn bind_color(
        &self,
        material: &Material,
        view: &TextureView,
        sampler: &wgpu::Sampler,
    ) -> BindGroup {
        let buffer = self.gpu.buffer_of(&[MaterialUniform::of(material)], BufferUsages::UNIFORM);
        let resources = [
            buffer.as_entire_binding(),
            BindingResource::TextureView(view),
            BindingResource::Sampler(sampler),
        ];
        self.gpu.bind(&self.layouts.material, &resources)
    }

    fn sampled(
        &mut self,
        map: Option<Map>,
        encoding: Encoding,
        blobs: &Blobs,
        frame: u64,
    ) -> Result<(TextureView, wgpu::Sampler), BlobError> {
        let Some(map @ Map { texture: id, .. }) = map else {
            return Ok((self.white.clone(), self.gpu.device.create_sampler(&Default::default())));
        };
        let image = match self.images.get((id, encoding)) {
            Some(image) => image.clone(),
            None => {
                let pixels = blobs
                    .get::<Texture>(id)?
                    .pixels()
                    .map_err(|cause| BlobError::Unreadable { id, cause })?;
                upload(&self.gpu, pixels, encoding)
            }
        };
        self.images.insert((id, encoding), image.clone(), frame);
        let between_levels = match self.quality {
            Quality::Plain => wgpu::MipmapFilterMode::Nearest,
            _ => wgpu::MipmapFilterMode::Linear,
        };
        Ok((image.view, self.sampler(map, between_levels)))
    }

    fn sampler(&self, map: Map, mipmap_filter: wgpu::MipmapFilterMode) -> wgpu::Sampler {
        let [address_mode_u, address_mode_v] = map.wrap.map(|wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        });
        let is_sharpened = self.quality == Quality::Top && !map.pixelated;
        self.gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter: if map.pixelated { FilterMode::Nearest } else { FilterMode::Linear },
            min_filter: FilterMode::Linear,
            mipmap_filter,
            anisotropy_clamp: if is_sharpened { 16 } else { 1 },
            ..Default::default()
        })
    }
}

/// Uploads an image with all its smaller levels, leaving out any that are too large for the GPU.
fn upload(gpu: &Gpu, image: RgbaImage, encoding: Encoding) -> Image {
    let longest = |image: &RgbaImage| image.width().max(image.height());
    let halved = |image: &RgbaImage| {
        let [width, height] = [image.width(), image.height()].map(|side| (side / 2).max(1));
        (longest(image) > 1).then(|| resize(image, width, height, FilterType::Triangle))
    };
    let levels = Vec::from_iter(
        std::iter::successors(Some(image), halved).filter(|level| longest(level) <= gpu.max_size()),
    );
    let format = if encoding == Encoding::Srgb {
        TextureFormat::Rgba8UnormSrgb
    } else {
        TextureFormat::Rgba8Unorm
    };
    let size = Size { width: levels[0].width(), height: levels[0].height() };
    let view = gpu.texture_of(
        size,
        format,
        &Vec::from_iter(levels.iter().map(|level| &level.as_raw()[..])),
    );
    let thumbnail =
        levels.into_iter().find(|level| longest(level) <= THUMBNAIL).unwrap_or_default();
    Image { view, thumbnail: thumbnail.into() }
}
