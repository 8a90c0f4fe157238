//! glTF materials, reduced to what the renderer draws.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Index};
use tintype_kernel::{BlobId, Blobs};

use super::Flaw;
use super::document::{Document, item, part};
use crate::mesh::{Material, Texture, Wrap};

/// How a primitive uses its material.
#[derive(Clone, Copy)]
pub(super) struct Usage {
    pub index: u16,
    /// Which set of texture coordinates it reads.
    pub uv_set: u32,
    pub uv_transform: Affine2,
}

/// The materials that a scene uses, each converted when it is first met.
pub(super) struct Materials<'a> {
    file: &'a Document<'a>,
    blobs: &'a Blobs,
    pub list: Vec<Material>,
    usages: BTreeMap<Option<usize>, Usage>,
    pub images: BTreeMap<usize, BlobId>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(file: &'a Document<'a>, blobs: &'a Blobs) -> Self {
        Self { file, blobs, list: Vec::new(), usages: BTreeMap::new(), images: BTreeMap::new() }
    }

    pub(super) fn usage(&mut self, index: Option<Index<json::Material>>) -> Result<Usage, Flaw> {
        let key = index.map(|index| index.value());
        if let Some(&usage) = self.usages.get(&key) {
            return Ok(usage);
        }
        let slot = u16::try_from(self.list.len()).map_err(|_| "it uses over 65,536 materials")?;
        let mut usage = Usage { index: slot, uv_set: 0, uv_transform: Affine2::IDENTITY };
        let mut material = Material::default();
        if let Some(index) = index {
            let source = item(&self.file.root.materials, index, "material")?;
            let pbr = &source.pbr_metallic_roughness;
            material.color = Vec4::from_array(pbr.base_color_factor.0);
            material.double_sided = source.double_sided;
            // Without its texture, which says where, a glow would cover the whole surface.
            if source.emissive_texture.is_none() {
                material.glow = Vec3::from_array(source.emissive_factor.0);
            }
            material.alpha_cutoff = match source.alpha_mode {
                Valid(AlphaMode::Mask) => Some(source.alpha_cutoff.unwrap_or_default().0),
                // Nothing is blended: what is all but clear is a hole, and the rest is opaque.
                Valid(AlphaMode::Blend) => Some(material.color.w / 2.0),
                _ => None,
            };
            if let Some(info) = &pbr.base_color_texture {
                let in_material =
                    |flaw| format!("{}: {flaw}", part("material", index.value(), &source.name));
                self.texture(info, &mut material, &mut usage).map_err(in_material)?;
            }
        }
        self.list.push(material);
        self.usages.insert(key, usage);
        Ok(usage)
    }

    fn texture(
        &mut self,
        info: &Info,
        material: &mut Material,
        usage: &mut Usage,
    ) -> Result<(), Flaw> {
        let root = &self.file.root;
        let texture = item(&root.textures, info.index, "texture")?;
        material.texture = Some(self.image(texture.source)?);
        if let Some(sampler) = texture.sampler {
            let sampler = item(&root.samplers, sampler, "sampler")?;
            material.wrap = [sampler.wrap_s, sampler.wrap_t].map(wrap);
            material.pixelated = sampler.mag_filter == Some(Valid(MagFilter::Nearest));
        }
        usage.uv_set = info.tex_coord;
        if let Some(transform) = info.extensions.as_ref().and_then(|e| e.texture_transform.as_ref())
        {
            let (scale, offset) = (Vec2::from(transform.scale.0), Vec2::from(transform.offset.0));
            // Texture space has its y downwards, so its rotations run the other way.
            usage.uv_transform =
                Affine2::from_scale_angle_translation(scale, -transform.rotation.0, offset);
            usage.uv_set = transform.tex_coord.unwrap_or(usage.uv_set);
        }
        Ok(())
    }

    fn image(&mut self, index: Index<json::Image>) -> Result<BlobId, Flaw> {
        if let Some(&id) = self.images.get(&index.value()) {
            return Ok(id);
        }
        let image = item(&self.file.root.images, index, "image")?;
        let read = || -> Result<Texture, Flaw> {
            let texture = Texture::new(match (image.buffer_view, &image.uri) {
                (Some(view), _) => self.file.view(view)?.0.to_vec(),
                (None, Some(uri)) => self.file.fetch(uri)?,
                (None, None) => return Err("it has no data".into()),
            })?;
            texture.pixels().map(|_| texture)
        };
        let texture = read()
            .map_err(|flaw| format!("{}: {flaw}", part("image", index.value(), &image.name)))?;
        Ok(*self.images.entry(index.value()).or_insert(self.blobs.put(texture)))
    }
}

fn wrap(mode: Checked<WrappingMode>) -> Wrap {
    match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}
