use glam::Vec3;
use tintype_kernel::row;

use crate::physics::Walker;
use crate::registrar::Object;
use crate::{Keys, Pose, Turn};

row! {
    /// One player. The row's id is theirs.
    #[derive(Default)]
    #[non_exhaustive]
    pub struct Player in "players" {
        /// Where their feet are.
        pub position: Vec3,
        /// How far they are turned to the left, from over -180 to 180 degrees.
        pub yaw: f32,
        /// How far they look up, from -90 to 90 degrees.
        pub pitch: f32,
        /// How fast they are rising, in m/s.
        pub rise: f32,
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
    }
}

impl Player {
    /// How far the eye is above the feet.
    pub const EYE_HEIGHT: f32 = 1.6;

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

    pub(crate) fn walker(&self) -> Walker {
        let &Self { position, rise, grounded, grace_ticks, escape, .. } = self;
        Walker { position, rise, grounded, grace_ticks, escape }
    }

    pub(super) fn set_walker(&mut self, walker: Walker) {
        let Walker { position, rise, grounded, grace_ticks, escape } = walker;
        *self = Self { position, rise, grounded, grace_ticks, escape, ..*self };
    }

    /// Whether their body reaches into an object's box.
    pub(crate) fn touches(&self, object: &Object) -> bool {
        let spine = [Walker::RADIUS, Walker::HEIGHT / 2.0, Walker::HEIGHT - Walker::RADIUS];
        let distance = |height| {
            object
                .own_bounds()
                .distance(object.pose().untransform(self.position + Vec3::Y * height))
        };
        spine.into_iter().any(|height| distance(height) <= Walker::RADIUS)
    }
}
