//! What the use key would work on.

use tintype_kernel::{RowId, State};

use crate::Pose;
use crate::registrar::{self, Object};

/// How far from the eye something can be used.
const REACH: f32 = 2.5;
/// The cosine of how far off the aim may be.
const AIM: f32 = 0.7;
/// Within this distance along the ground, something can be used without looking at it.
const AT_HAND: f32 = 1.2;

/// The best aimed at of the usable objects that are within reach of an eye.
pub fn within_reach(state: &State, eye: Pose) -> Option<(RowId, Object)> {
    let offset =
        |object: &Object| object.pose().transform(object.own_bounds().center()) - eye.position;
    let aim = |object: &Object| {
        // Of something tall, the part that is nearest to eye level is aimed at.
        let (bounds, middle) = (object.bounds(), offset(object));
        middle
            .with_y(eye.position.y.max(bounds.min.y).min(bounds.max.y) - eye.position.y)
            .normalize_or_zero()
            .dot(eye.forward())
    };
    let reachable = |object: &Object| {
        let at_hand = offset(object).with_y(0.0).length() <= AT_HAND;
        object.is_active() && offset(object).length() <= REACH && (at_hand || aim(object) >= AIM)
    };
    let usable = registrar::tagged(state, Object::USABLE).filter(|(_, object)| reachable(object));
    usable.max_by(|a, b| aim(&a.1).total_cmp(&aim(&b.1)))
}
