//! glTF's materials.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{MagFilter, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Index};
use image::RgbaImage;
use serde::Deserialize;
use serde_json::Value;
use tintype_kernel::{BlobId, Blobs};

use super::Flaw;
use super::document::{Document, NO_IMAGE, item, part};
use super::extensions::{
    EMISSIVE_STRENGTH, IMAGES, IOR, SPECULAR, SPECULAR_GLOSSINESS, TEXTURE_TRANSFORM, TRANSMISSION,
    UNLIT,
};
use crate::mesh::{Map, Mapping, Material, Shading, Texture, Wrap};

/// The side of the small copy that is kept of each image.
const THUMBNAIL: u32 = 256;

/// One of a primitive's sets of texture coordinates, as it goes into the vertices.
#[derive(Clone, Copy)]
pub(super) struct UvSet {
    pub number: u32,
    pub transform: Affine2,
}

/// How a primitive uses its material.
#[derive(Clone, Copy)]
pub(super) struct Usage {
    pub index: u16,
    pub uv_sets: [Option<UvSet>; 2],
}

/// A texture, with the number of the set of coordinates that it asks for.
type Wish = Option<(Map, u32)>;

/// The materials that a mesh uses, each converted when it is first met.
pub(super) struct Materials<'a> {
    file: &'a Document<'a>,
    blobs: &'a Blobs,
    list: Vec<Material>,
    usages: BTreeMap<Option<usize>, Usage>,
    images: BTreeMap<usize, BlobId>,
    pub thumbnails: BTreeMap<BlobId, RgbaImage>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(file: &'a Document<'a>, blobs: &'a Blobs) -> Self {
        let (list, usages, images, thumbnails) = Default::default();
        Self { file, blobs, list, usages, images, thumbnails }
    }

    /// Those that have been used. The next mesh starts afresh, but for the images.
    pub(super) fn take(&mut self) -> Vec<Material> {
        self.usages.clear();
        std::mem::take(&mut self.list)
    }

    pub(super) fn usage(&mut self, index: Option<Index<json::Material>>) -> Result<Usage, Flaw> {
        let key = index.map(|index| index.value());
        if let Some(&usage) = self.usages.get(&key) {
            return Ok(usage);
        }
        let slot = u16::try_from(self.list.len()).map_err(|_| "it uses over 65,536 materials")?;
        let (material, [first, second]) = match index {
            Some(index) => {
                let source = item(&self.file.root.materials, index, "material")?;
                let name = part("material", index.value(), &source.name);
                self.convert(source, &self.file.json["materials"][index.value()])
                    .map_err(|flaw| format!("{name}: {flaw}"))?
            }
            None => Default::default(),
        };
        let first = first.or(Some(UvSet { number: 0, transform: Affine2::IDENTITY }));
        let usage = Usage { index: slot, uv_sets: [first, second] };
        self.list.push(material);
        self.usages.insert(key, usage);
        Ok(usage)
    }

    fn convert(
        &mut self,
        source: &json::Material,
        raw: &Value,
    ) -> Result<(Material, [Option<UvSet>; 2]), Flaw> {
        let (pbr, raw_pbr, more) =
            (&source.pbr_metallic_roughness, &raw["pbrMetallicRoughness"], &raw["extensions"]);
        let bending = number(&more[IOR]["ior"], 1.5);
        let mirrored = (bending - 1.0) / (bending + 1.0);
        let reflectance = if bending == 1.5 { Material::REFLECTANCE } else { mirrored * mirrored };
        let mut material = Material {
            color: Vec4::from_array(pbr.base_color_factor.0),
            double_sided: source.double_sided,
            alpha_cutoff: (source.alpha_mode == Valid(AlphaMode::Mask))
                .then(|| source.alpha_cutoff.unwrap_or_default().0),
            blended: source.alpha_mode == Valid(AlphaMode::Blend),
            shading: if more[UNLIT].is_null() { Shading::Physical } else { Shading::Unlit },
            glow: Vec3::from_array(source.emissive_factor.0)
                * number(&more[EMISSIVE_STRENGTH]["emissiveStrength"], 1.0),
            metallic: pbr.metallic_factor.0,
            roughness: pbr.roughness_factor.0,
            transmission: number(&more[TRANSMISSION]["transmissionFactor"], 0.0),
            reflectance: (numbers(&more[SPECULAR]["specularColorFactor"]).truncate() * reflectance)
                .min(Vec3::ONE),
            specular: number(&more[SPECULAR]["specularFactor"], 1.0),
            normal_scale: number(&raw["normalTexture"]["scale"], 1.0),
            occlusion_strength: number(&raw["occlusionTexture"]["strength"], 1.0),
            ..Material::default()
        };
        let mut textures = [
            &raw_pbr["baseColorTexture"],
            &raw_pbr["metallicRoughnessTexture"],
            &raw["normalTexture"],
            &raw["occlusionTexture"],
            &raw["emissiveTexture"],
            &more[TRANSMISSION]["transmissionTexture"],
        ];
        if let Some(glossy) = more.get(SPECULAR_GLOSSINESS).filter(|_| raw_pbr.is_null()) {
            (material.color, material.metallic) = (numbers(&glossy["diffuseFactor"]), 0.0);
            if glossy["specularGlossinessTexture"].is_null() {
                material.reflectance = numbers(&glossy["specularFactor"]).truncate();
                material.roughness = 1.0 - number(&glossy["glossinessFactor"], 1.0);
            }
            textures[0] = &glossy["diffuseTexture"];
        }
        self.name_omissions(&material, raw);

        let mut wishes = [None; 6];
        for (wish, texture) in
            wishes.iter_mut().zip(textures).filter(|(_, texture)| !texture.is_null())
        {
            *wish = self.wish(texture)?;
        }
        let uv_sets = share_out(&mut wishes);
        if textures.iter().zip(&wishes).any(|(texture, wish)| !texture.is_null() && wish.is_none())
        {
            self.file.warn("a texture that has no image, or that needs a third set of coordinates, is left out".into());
        }
        let [color, maps @ ..] = wishes.map(|wish| wish.map(|(map, _)| map));
        let Map { wrap, pixelated, mapping, .. } = color.unwrap_or_default();
        Ok((
            Material {
                texture: color.map(|map| map.texture),
                wrap,
                pixelated,
                mapping,
                maps,
                ..material
            },
            uv_sets,
        ))
    }

    fn name_omissions(&self, material: &Material, raw: &Value) {
        let more = &raw["extensions"];
        for key in ["specularTexture", "specularColorTexture"]
            .into_iter()
            .filter(|key| !more[SPECULAR][key].is_null())
        {
            self.file.warn(format!("the {key} of {SPECULAR} is not drawn"));
        }
        if raw["pbrMetallicRoughness"].is_null()
            && !more[SPECULAR_GLOSSINESS]["specularGlossinessTexture"].is_null()
        {
            self.file.warn(format!(
                "the specularGlossinessTexture of {SPECULAR_GLOSSINESS} is not drawn"
            ));
        }
        if material.transmission > 0.0 && material.roughness > 0.2 {
            self.file.warn("rough glass does not blur what is behind it".into());
        }
    }

    fn wish(&mut self, info: &Value) -> Result<Wish, Flaw> {
        let (root, index) = (
            &self.file.root,
            Index::deserialize(&info["index"]).map_err(|_| "a texture has no index")?,
        );
        let texture = item(&root.textures, index, "texture")?;
        let others = &self.file.json["textures"][index.value()]["extensions"];
        let source = match texture.source.value() as u32 {
            NO_IMAGE => {
                IMAGES.iter().find_map(|name| Index::deserialize(&others[name]["source"]).ok())
            }
            _ => Some(texture.source),
        };
        let Some(source) = source else { return Ok(None) };
        let mut map = Map { texture: self.image(source)?, ..Map::default() };
        if let Some(sampler) = texture.sampler {
            let sampler = item(&root.samplers, sampler, "sampler")?;
            map.wrap = [sampler.wrap_s, sampler.wrap_t].map(wrap);
            map.pixelated = sampler.mag_filter == Some(Valid(MagFilter::Nearest));
        }
        let transform = &info["extensions"][TEXTURE_TRANSFORM];
        let pair = |key: &str, usual| Vec2::from([0, 1].map(|i| number(&transform[key][i], usual)));
        map.mapping = Mapping {
            second: false,
            scale: pair("scale", 1.0),
            rotation: number(&transform["rotation"], 0.0),
            offset: pair("offset", 0.0),
        };
        let set = transform["texCoord"].as_u64().or(info["texCoord"].as_u64()).unwrap_or(0);
        Ok(Some((map, set as u32)))
    }

    fn image(&mut self, index: Index<json::Image>) -> Result<BlobId, Flaw> {
        if let Some(&id) = self.images.get(&index.value()) {
            return Ok(id);
        }
        let image = item(&self.file.root.images, index, "image")?;
        let read = || -> Result<(RgbaImage, Texture), Flaw> {
            let texture = Texture::new(match (image.buffer_view, &image.uri) {
                (Some(view), _) => self.file.view(view)?.0.to_vec(),
                (None, Some(uri)) => self.file.fetch(uri)?,
                (None, None) => return Err("it has no data".into()),
            })?;
            Ok((texture.pixels()?, texture))
        };
        let (pixels, texture) = read()
            .map_err(|flaw| format!("{}: {flaw}", part("image", index.value(), &image.name)))?;
        let ((width, height), id) = (pixels.dimensions(), self.blobs.put(texture));
        let [across, down] = [width, height].map(|side| side.min(THUMBNAIL));
        let pixel = |x, y| *pixels.get_pixel(x * width / across, y * height / down);
        self.thumbnails.insert(id, RgbaImage::from_fn(across, down, pixel));
        self.images.insert(index.value(), id);
        Ok(id)
    }
}

/// Gives the vertices the first two sets that are asked for. A transform that all of a set's textures have is worked into it.
fn share_out(wishes: &mut [Wish]) -> [Option<UvSet>; 2] {
    let mut numbers = Vec::new();
    for wish in wishes.iter_mut() {
        numbers.extend(wish.map(|(_, number)| number).filter(|number| !numbers.contains(number)));
        wish.take_if(|(_, number)| !numbers.iter().take(2).any(|kept| kept == number));
    }
    [0, 1].map(|place| {
        let number = *numbers.get(place)?;
        let users = wishes.iter_mut().flatten().filter(|(_, own)| *own == number);
        let mappings = Vec::from_iter(users.map(|(map, _)| &mut map.mapping));
        let shared =
            Some(*mappings[0]).filter(|first| mappings.iter().all(|other| **other == *first));
        for mapping in mappings {
            *mapping =
                Mapping { second: place == 1, ..shared.map_or(*mapping, |_| Mapping::default()) };
        }
        let transform = shared.filter(|shared| *shared != Mapping::default());
        Some(UvSet { number, transform: transform.map_or(Affine2::IDENTITY, Mapping::transform) })
    })
}

pub(super) fn number(value: &Value, usual: f32) -> f32 {
    value.as_f64().map(|x| x as f32).filter(|x| x.is_finite()).unwrap_or(usual)
}

/// A colour, which is white as far as it is missing.
pub(super) fn numbers(value: &Value) -> Vec4 {
    Vec4::from([0, 1, 2, 3].map(|i| number(&value[i], 1.0)))
}

fn wrap(mode: Checked<WrappingMode>) -> Wrap {
    match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}
