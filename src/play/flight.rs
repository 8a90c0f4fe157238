//! The designer's fly mode. It is the window's alone, and no part of the game or its recording.

use glam::Vec3;
use tintype_services::player::Player;
use tintype_services::{Key, Keys, Pose};

use super::motions::Motion;

const METRES_PER_SECOND: f32 = 8.0;

pub(super) struct Flight {
    /// Only its place and its look count.
    pilot: Player,
    held: Keys,
}

impl Flight {
    pub(super) fn new(pilot: Player) -> Self {
        Self { pilot, held: Keys::default() }
    }

    pub(super) fn eye(&self) -> Pose {
        self.pilot.eye()
    }

    pub(super) fn steer(&mut self, motion: Motion) {
        match motion {
            Motion::Press(key) => self.held = self.held | key,
            Motion::Release(key) => self.held = self.held.without(key),
            Motion::ReleaseAll => self.held = Keys::default(),
            Motion::Look { yaw, pitch } => self.pilot.look(yaw, pitch),
            Motion::Roll(_) | Motion::Transport(_) => {}
        }
    }

    pub(super) fn advance(&mut self, seconds: f32) {
        let own = Vec3::new(
            self.held.axis(Key::Right, Key::Left),
            0.0,
            self.held.axis(Key::Back, Key::Forward),
        );
        let way = self.eye().rotation * own + Vec3::Y * self.held.axis(Key::Jump, Key::Level);
        self.pilot.position +=
            way * seconds * METRES_PER_SECOND * if self.held.has(Key::Slow) { 0.2 } else { 1.0 };
    }

    /// The pose, as each kind of table in a level takes it.
    pub(super) fn as_toml(&self) -> String {
        let (eye, Player { position: feet, yaw, pitch, .. }) = (self.eye(), &self.pilot);
        let (at, target) = (eye.position, eye.position + eye.forward() * 10.0);
        format!(
            "player = {{ position = {feet:.2}, yaw = {yaw:.1}, pitch = {pitch:.1} }}\nposition = {at:.2}\nrotation = [{yaw:.1}, {pitch:.1}, 0]\nfrom = {{ eye = {at:.2}, target = {target:.2} }}"
        )
    }
}
