//! A level's way with light: `bounce`, `tone`, `exposure`, and the sky's image.

use glam::Vec3;
use tintype_geometry::files::beside;

use super::{Reader, Section};
use crate::Pose;
use crate::mesh::Texture;
use crate::object::{Light, Look, Object, SkyImage, Surroundings, Tone};

const MAX_IMAGE_BYTES: u64 = 256 << 20;

impl Reader<'_, '_> {
    /// The level's light, for its objects.
    pub(super) fn light(&self, top: &Section, objects: &[Object]) -> Light {
        let (mut light, mut image) = (Light::default(), None);
        if let Some(sky) = top.section("sky") {
            light.zenith = sky.color("zenith").unwrap_or(light.zenith);
            light.horizon = sky.color("horizon").unwrap_or(light.horizon);
            light.ground = sky.color("ground").unwrap_or(light.ground);
            light.clouds = sky.number_in("clouds", 0.0..=1.0).unwrap_or(light.clouds);
            ["exposure", "tone", "bounce"]
                .into_iter()
                .for_each(|key| sky.mistaken(key, "it belongs at the top, before any table"));
            image = self.sky_image(&sky);
            if image.is_some() {
                // It has its own sun, and no one colour at the horizon.
                (light.intensity, light.haze) = (0.0, 0.0);
            }
            light.haze = sky.number_in("haze", 0.0..=100.0).unwrap_or(light.haze);
        }
        if let Some(sun) = top.section("sun") {
            let [yaw, pitch] = Light::DAYLIGHT;
            let (yaw, pitch) = (
                sun.number("yaw").unwrap_or(yaw),
                sun.number_in("pitch", -90.0..=90.0).unwrap_or(pitch),
            );
            light.sun = Pose::new(Vec3::ZERO, yaw, pitch, 0.0).forward();
            light.color = sun.color("color").unwrap_or(light.color);
            light.intensity = sun.number_in("intensity", 0.0..=10.0).unwrap_or(1.0);
        }
        let has_lamps = || objects.iter().any(|object| object.has_tag(Object::LAMP));
        let look = Look {
            bounce: top.flag("bounce").unwrap_or_else(|| image.is_some() || has_lamps()),
            tone: top.choice("tone", Tone::ALL, Tone::name).unwrap_or_default(),
            exposure: top.number_in("exposure", -20.0..=20.0).unwrap_or(0.0),
            sky: image,
        };
        let surroundings =
            (look != Look::default()).then(|| Surroundings { look, ..Surroundings::default() });
        Light { casters: surroundings.map(|it| self.blobs().put(it)), ..light }
    }

    fn sky_image(&self, sky: &Section) -> Option<SkyImage> {
        let (strength, turn) = (sky.number_in("strength", 0.0..=1e4), sky.number("turn"));
        ["strength", "turn"]
            .into_iter()
            .for_each(|key| sky.needs(key, sky.has("image"), "an `image`"));
        let path = beside(self.source.path(), &sky.path("image")?);
        let bytes =
            self.cache.files.read(&path, MAX_IMAGE_BYTES).map_err(|error| error.to_string());
        let texture =
            bytes.and_then(Texture::new).and_then(|texture| texture.radiance().map(|_| texture));
        let texture = texture
            .map_err(|cause| sky.error("image", format!("{}: {cause}", path.display())))
            .ok()?;
        Some(SkyImage {
            texture: self.blobs().put(texture),
            strength: strength.unwrap_or(1.0),
            turn: turn.unwrap_or(0.0),
        })
    }
}
