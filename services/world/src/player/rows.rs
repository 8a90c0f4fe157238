use glam::Vec3;
use tintype_kernel::{PlayerId, Text, Tick, row};

use super::{Cross, Walker};
use crate::registrar::Object;
use crate::{Action, Color, Filter, Key, Keys, Pose, Turn};

row! {
    /// One player. The row's id is theirs.
    #[derive(Default)]
    pub struct Player in "players" {
        /// Where their feet are.
        pub position: Vec3,
        /// How far they are turned to the left, from over -180 to 180 degrees.
        pub yaw: f32,
        /// How far they look up, from -90 to 90 degrees.
        pub pitch: f32,
        /// How fast they are rising, in m/s.
        pub rise: f32,
        /// The level speed that they have been thrown with, in m/s.
        pub drift: Vec3,
        /// Whether they stand on something.
        pub grounded: bool,
        /// How much longer they can jump, having walked off an edge.
        pub grace_ticks: u32,
        /// The free place that they are being eased towards, if something has buried them.
        pub escape: Option<Vec3>,
        /// Whether they have fallen off the world.
        pub fallen: bool,
        /// The keys that they hold.
        pub held: Keys,
        /// The filters that they see through.
        pub filters: Vec<Filter>,
        /// The tags of what does not exist for them.
        pub absent: Vec<Text>,
        /// How often they have [crossed](Cross) to somewhere else.
        pub crossings: u32,
    }
}

impl Player {
    /// How far the eye is above the feet.
    pub const EYE_HEIGHT: f32 = 1.6;

    /// How many can play together. The ids from here on are those of [doubles](super::Double).
    pub const MAX_IN_THE_FLESH: u8 = 8;

    /// What lists of names call a player's body.
    pub const NAME: &'static str = "player";

    /// Where their body stands.
    pub fn stance(&self) -> Pose {
        Pose::new(self.position, self.yaw, 0.0, 0.0)
    }

    /// Where they see from, which aims photos.
    pub fn eye(&self) -> Pose {
        Pose::new(self.position + Vec3::Y * Self::EYE_HEIGHT, self.yaw, self.pitch, 0.0)
    }

    /// Turns their head.
    pub fn look(&mut self, yaw: Turn, pitch: Turn) {
        self.yaw = Turn::of(self.yaw).wrapping_add(yaw).degrees();
        self.pitch =
            Turn(Turn::of(self.pitch).0.saturating_add(pitch.0)).degrees().clamp(-90.0, 90.0);
    }

    /// Turns their head as an action says, of whose keys some have just been pressed.
    pub(crate) fn aim(&mut self, Action { yaw, pitch, .. }: Action, pressed: Keys) {
        self.look(yaw, pitch);
        if pressed.has(Key::Level) {
            self.pitch = 0.0;
        }
    }

    /// The way that their keys would walk: level, and of length 1 or 0.
    pub(crate) fn heading(&self) -> Vec3 {
        let own = Vec3::new(
            self.held.axis(Key::Right, Key::Left),
            0.0,
            self.held.axis(Key::Back, Key::Forward),
        );
        glam::Quat::from_rotation_y(self.yaw.to_radians()) * own.normalize_or_zero()
    }

    /// The colour of a player's body. A [double](super::Double) has its original's, faded.
    pub fn color(player: PlayerId) -> Color {
        const COLORS: [[u8; 3]; Player::MAX_IN_THE_FLESH as usize] = [
            [225, 85, 63],
            [60, 170, 240],
            [255, 200, 60],
            [100, 205, 110],
            [180, 130, 250],
            [255, 130, 190],
            [80, 220, 205],
            [235, 235, 235],
        ];
        let own = COLORS[usize::from(player.0) % COLORS.len()];
        Color(if usize::from(player.0) < COLORS.len() {
            own
        } else {
            own.map(|part| 170 + part / 3)
        })
    }

    /// Whether an object exists for them.
    pub fn meets(&self, object: &Object) -> bool {
        !self.absent.iter().any(|tag| object.has_tag(tag))
    }

    /// Takes them through a gateway.
    pub fn cross(&mut self, &Cross { eye, turn, step, gain, outwards, ref sight, .. }: &Cross) {
        /// Enough to lift the feet clear of glass that the eye has come up through.
        const LEAST_RISE: f32 = 8.2;
        let mut momentum = turn * (self.drift + Vec3::Y * self.rise);
        if !self.grounded && gain != Vec3::ZERO {
            (momentum, self.rise) = (momentum + gain, self.rise + gain.y);
        }
        if (turn * Vec3::Y).y > 0.9999 {
            self.look(Turn::of(Pose { rotation: turn, ..eye }.yaw()), Turn(0));
        } else {
            self.look(Turn::between(self.yaw, eye.yaw()), Turn::of(eye.pitch() - self.pitch));
            let rise = (turn * step).y * Tick::RATE as f32;
            (self.rise, self.grounded, self.grace_ticks) =
                (if outwards.y > 0.7 { rise.max(LEAST_RISE) } else { rise }, false, 0);
        }
        self.drift =
            Some(momentum.with_y(0.0)).filter(|drift| drift.length() > 0.01).unwrap_or_default();
        (self.position, self.escape, self.crossings) =
            (eye.position - Vec3::Y * Self::EYE_HEIGHT, None, self.crossings.wrapping_add(1));
        if let Some(sight) = sight {
            (self.filters, self.absent) = (sight.filters.clone(), sight.absent.clone());
        }
    }

    pub(crate) fn walker(&self) -> Walker {
        let &Self { position, rise, drift, grounded, grace_ticks, escape, .. } = self;
        Walker { position, rise, drift, grounded, grace_ticks, escape }
    }

    pub(crate) fn set_walker(&mut self, walker: Walker) {
        let Walker { position, rise, drift, grounded, grace_ticks, escape } = walker;
        *self =
            Self { position, rise, drift, grounded, grace_ticks, escape, ..std::mem::take(self) };
    }

    /// Whether their body reaches into an object's box, or to within a margin of it.
    pub fn touches(&self, object: &Object, margin: f32) -> bool {
        let spine = [Walker::RADIUS, Walker::HEIGHT / 2.0, Walker::HEIGHT - Walker::RADIUS];
        let distance = |height| {
            object
                .own_bounds()
                .distance(object.pose().untransform(self.position + Vec3::Y * height))
        };
        spine.into_iter().any(|height| distance(height) <= Walker::RADIUS + margin)
    }
}
