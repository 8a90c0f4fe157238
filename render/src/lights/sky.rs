//! The light of the sky, from its colours or from its image.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};
use half::f16;
use image::Rgb32FImage;
use tintype_kernel::{BlobError, BlobId, Blobs};
use tintype_services::mesh::Texture;
use tintype_services::registrar::{Light, Look};

use crate::Size;
use crate::bounce::OpenSky;
use crate::cache::Cache;
use crate::gpu::Gpu;
use crate::pipelines::FLOAT;

/// The sky's light is added up from an image of at most this width.
const COARSE: u32 = 32;
/// A wider image is halved.
const MAX_WIDTH: u32 = 4096;

pub(super) struct Sky {
    pub open: OpenSky,
    pub panorama: Option<wgpu::TextureView>,
    /// As `lighting.wgsl` takes them.
    pub numbers: Vec4,
}

#[derive(Clone)]
struct Panorama {
    view: wgpu::TextureView,
    coarse: Arc<Rgb32FImage>,
}

#[derive(Default)]
pub(super) struct Skies(Cache<BlobId, Panorama>);

impl Skies {
    pub(super) fn sweep(&mut self, frame: u64) {
        self.0.sweep(frame);
    }

    pub(super) fn of(
        &mut self,
        light: &Light,
        look: &Look,
        gpu: &Gpu,
        blobs: &Blobs,
        frame: u64,
    ) -> Result<Sky, BlobError> {
        let Some(image) = look.sky else {
            let open = if look.bounce { of_colors(light) } else { of_daylight(light) };
            return Ok(Sky { open, panorama: None, numbers: Vec4::new(1.0, 0.0, 0.0, -1.0) });
        };
        let (id, turn) = (image.texture, image.turn.to_radians());
        let panorama = match self.0.get(id) {
            Some(panorama) => panorama.clone(),
            None => upload(
                blobs
                    .get::<Texture>(id)?
                    .radiance()
                    .map_err(|cause| BlobError::Unreadable { id, cause })?,
                gpu,
            ),
        };
        self.0.insert(id, panorama.clone(), frame);
        let (coarse, last_level) =
            (&panorama.coarse, panorama.view.texture().mip_level_count() - 1);
        let open = summed(coarse.dimensions(), Quat::from_rotation_y(turn), |[x, y], _| {
            Vec3::from(coarse.get_pixel(x, y).0) * image.strength
        });
        Ok(Sky {
            open,
            panorama: Some(panorama.view),
            numbers: Vec4::new(turn.cos(), turn.sin(), image.strength, last_level as f32),
        })
    }
}

/// Adds up the light of each cell of longitude and latitude.
fn summed(
    (width, height): (u32, u32),
    turn: Quat,
    light: impl Fn([u32; 2], Vec3) -> Vec3,
) -> OpenSky {
    let mut sums = [Vec4::ZERO; 6];
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let (across, down) =
            (((x as f32 + 0.5) / width as f32 - 0.5) * TAU, (y as f32 + 0.5) / height as f32 * PI);
        let way =
            turn * Vec3::new(across.cos() * down.sin(), down.cos(), across.sin() * down.sin());
        let light = light([x, y], way).extend(1.0) * down.sin();
        sums.iter_mut()
            .zip(OpenSky::SIDES)
            .for_each(|(sum, side)| *sum += light * way.dot(side).max(1e-6));
    }
    OpenSky(sums.map(|sum| sum.truncate() / sum.w))
}

/// As `sky_light` in `scene.wgsl` draws it.
fn of_colors(light: &Light) -> OpenSky {
    let [zenith, horizon, ground] =
        [light.zenith, light.horizon, light.ground].map(|color| color.linear());
    summed((8, 12), Quat::IDENTITY, |_, way| {
        if way.y > 0.0 { zenith } else { ground }.lerp(horizon, (1.0 - way.y.abs()).powi(4))
    })
}

/// As `lit` in `scene.wgsl` has it, which stands in for the light that the ground gives back too.
fn of_daylight(light: &Light) -> OpenSky {
    let from_sky = light.horizon.linear().lerp(light.zenith.linear(), 0.3);
    let bounced = light.ground.linear().lerp(light.color.linear() * light.intensity, 0.5) * 0.55;
    OpenSky(OpenSky::SIDES.map(|side| {
        bounced.lerp(from_sky, side.y * 0.5 + 0.5) * (0.62 + 0.1 * side.dot(light.sun))
    }))
}

fn upload(image: Rgb32FImage, gpu: &Gpu) -> Panorama {
    // The `image` crate's resizing would clamp each value to 1.
    let halved = |image: &Rgb32FImage| {
        let (width, height) = image.dimensions();
        let pixel =
            |x: u32, y: u32| Vec3::from(image.get_pixel(x.min(width - 1), y.min(height - 1)).0);
        let mean = |x, y| (0..4).map(|i| pixel(2 * x + i % 2, 2 * y + i / 2)).sum::<Vec3>() / 4.0;
        (width.max(height) > 1).then(|| {
            Rgb32FImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
                mean(x, y).to_array().into()
            })
        })
    };
    let longest = |image: &Rgb32FImage| image.width().max(image.height());
    let levels = Vec::from_iter(
        std::iter::successors(Some(image), halved)
            .filter(|level| longest(level) <= gpu.max_size().min(MAX_WIDTH)),
    );
    let texels = |level: &Rgb32FImage| {
        Vec::from_iter(
            level
                .pixels()
                .map(|it| [it[0], it[1], it[2], 1.0].map(|x| f16::from_f32(x.clamp(0.0, 6e4)))),
        )
    };
    let all = Vec::from_iter(levels.iter().map(texels));
    let size = Size { width: levels[0].width(), height: levels[0].height() };
    let view = gpu.texture_of(
        size,
        FLOAT,
        &Vec::from_iter(all.iter().map(|level| bytemuck::cast_slice(level))),
    );
    Panorama {
        view,
        coarse: levels
            .into_iter()
            .find(|level| longest(level) <= COARSE)
            .unwrap_or_default()
            .into(),
    }
}
