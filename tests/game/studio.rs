//! Draws levels in this process, at any quality and from any place.

use glam::Vec3;
use image::{DynamicImage, RgbImage};
use tintype_kernel::{Blobs, State};
use tintype_render::{Frame, Offscreen, Quality, Size};
use tintype_services::level::LevelFile;
use tintype_services::{Disk, Pose, Source, game};

use crate::workshop::Workshop;

pub(crate) const QUALITIES: [Quality; 3] = [Quality::Top, Quality::Fast, Quality::Plain];

pub(crate) struct Studio {
    pub shop: Workshop,
    pub screen: Offscreen,
    pub size: Size,
    world: Option<(State, Blobs)>,
}

impl Studio {
    pub(crate) fn new(quality: Quality) -> Self {
        let (screen, size) = (Offscreen::new(quality).unwrap(), Size { width: 96, height: 96 });
        Self { shop: Workshop::new(), screen, size, world: None }
    }

    /// A level that is beside the shop's files.
    pub(crate) fn set(&mut self, level: &str) -> &mut Self {
        let blobs = Blobs::default();
        let level =
            LevelFile::load(Source::new(self.shop.path("level.toml"), level), &Disk, &blobs)
                .unwrap();
        let mut world = game::kernel(&blobs).build_inner().unwrap();
        world.tick(game::opening(&level)).unwrap();
        self.world = Some((world.state().clone(), blobs));
        self
    }

    pub(crate) fn view(&mut self, eye: [f32; 3], target: [f32; 3]) -> RgbImage {
        let (state, blobs) = self.world.as_ref().unwrap();
        let mut frame = Frame::new(state, blobs, game::FIRST_PLAYER);
        (frame.hud, frame.eye) = (false, Pose::looking_at(eye.into(), target.into()));
        DynamicImage::from(self.screen.draw(&frame, self.size).unwrap()).into_rgb8()
    }

    /// The colour of a place.
    pub(crate) fn color(&mut self, eye: [f32; 3], target: [f32; 3]) -> Vec3 {
        Vec3::from(
            self.view(eye, target)
                .get_pixel(self.size.width / 2, self.size.height / 2)
                .0
                .map(f32::from),
        )
    }
}
