//! What the buttons and axes of an input mean in this game.

use std::ops::BitOr;

use tintype_kernel::{Controls, Field, FieldType, Input, Value, choice};

choice! {
    /// A button. Its place in this list is its bit in a recording, so new ones go at the end.
    #[non_exhaustive]
    pub enum Key {
        /// Walks forward.
        Forward = "forward",
        /// Walks back.
        Back = "back",
        /// Steps to the left.
        Left = "left",
        /// Steps to the right.
        Right = "right",
        /// Jumps.
        Jump = "jump",
        /// Picks up what is aimed at.
        Use = "use",
        /// Holds up the camera or photo.
        Raise = "raise",
        /// Takes or places a photo, while one is raised.
        Click = "click",
        /// Selects the next photo.
        NextPhoto = "next-photo",
        /// Selects the next thing that is carried.
        NextItem = "next-item",
        /// Rewinds while held. Tapped twice, it returns to the last key moment.
        Rewind = "rewind",
        /// Makes a rewind go back one tick at a time.
        Slow = "slow",
        /// Puts down what is in hand, or takes up a camera that can be moved.
        Drop = "drop",
        /// Makes the view level.
        Level = "level",
        /// Marks what is aimed at, for everybody.
        Ping = "ping",
        /// Goes between the first and the third person.
        View = "view",
        /// Selects the photo before.
        PreviousPhoto = "previous-photo",
    }
}

impl Key {
    /// The keys that move a player.
    pub const OF_FEET: [Self; 5] = [Self::Forward, Self::Back, Self::Left, Self::Right, Self::Jump];
}

/// Some buttons. Tables show them by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys(u32);

impl Keys {
    /// Whether this is one of them.
    pub fn has(self, key: Key) -> bool {
        self.0 & Self::from(key).0 != 0
    }

    /// 1, 0 or -1, by which of two opposite keys are among them.
    pub fn axis(self, more: Key, less: Key) -> f32 {
        f32::from(i8::from(self.has(more)) - i8::from(self.has(less)))
    }

    /// These, without those.
    pub fn without(self, others: impl Into<Self>) -> Self {
        Self(self.0 & !others.into().0)
    }
}

impl From<Key> for Keys {
    fn from(key: Key) -> Self {
        Self(1 << key as u32)
    }
}

impl<K: Into<Keys>> BitOr<K> for Keys {
    type Output = Self;

    fn bitor(self, others: K) -> Self {
        Self(self.0 | others.into().0)
    }
}

impl FromIterator<Key> for Keys {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Self {
        keys.into_iter().fold(Self::default(), BitOr::bitor)
    }
}

impl Field for Keys {
    const TYPE: FieldType = FieldType::List;

    fn to_value(&self) -> Value {
        Vec::from_iter(Key::ALL.iter().copied().filter(|&key| self.has(key))).to_value()
    }

    fn from_value(value: &Value) -> Option<Self> {
        let Value::List(keys) = value else { return None };
        keys.iter().map(Key::from_value).collect()
    }

    fn is_stored_as(&self, value: &Value) -> bool {
        Self::from_value(value) == Some(*self)
    }
}

/// An angle in thousandths of a degree. Whole numbers add up exactly, so turning away and back
/// gives the same view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turn(pub i32);

impl Turn {
    const HALF: i64 = 180_000;

    /// The nearest turn to some degrees.
    pub fn of(degrees: f32) -> Self {
        Self((f64::from(degrees) * 1000.0).round() as i32)
    }

    /// In degrees.
    pub fn degrees(self) -> f32 {
        (f64::from(self.0) / 1000.0) as f32
    }

    /// The sum, as the same direction from just over -180 to 180 degrees.
    pub fn wrapping_add(self, other: Self) -> Self {
        let sum = i64::from(self.0) + i64::from(other.0);
        Self((Self::HALF - (Self::HALF - sum).rem_euclid(2 * Self::HALF)) as i32)
    }

    /// The shorter way round from one angle to another.
    pub fn between(from_degrees: f32, to_degrees: f32) -> Self {
        Self::of(to_degrees % 360.0).wrapping_add(Self::of(-from_degrees % 360.0))
    }
}

/// What a player does in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Action {
    /// The buttons that are down.
    pub keys: Keys,
    /// How far they turn to the left.
    pub yaw: Turn,
    /// How far they look up.
    pub pitch: Turn,
    /// How far they turn the photo anticlockwise.
    pub roll: Turn,
}

impl From<Action> for Input {
    fn from(action: Action) -> Self {
        Self { buttons: action.keys.0, axes: [action.yaw.0, action.pitch.0, action.roll.0, 0] }
    }
}

impl From<Input> for Action {
    fn from(Input { buttons, axes: [yaw, pitch, roll, _] }: Input) -> Self {
        Self { keys: Keys(buttons), yaw: Turn(yaw), pitch: Turn(pitch), roll: Turn(roll) }
    }
}

pub(crate) fn names() -> Controls {
    Controls {
        buttons: Key::ALL.iter().map(|key| key.name().into()).collect(),
        axes: ["yaw", "pitch", "roll"].map(Into::into).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_wrap_and_survive_being_stored_as_degrees() {
        assert_eq!(Turn::between(170.0, -170.0), Turn(20_000));
        assert_eq!(Turn::between(0.0, -180.0), Turn(180_000));
        assert_eq!(Turn(i32::MAX).wrapping_add(Turn(i32::MAX)), Turn(167_294));
        assert!((-180_000..=180_000).all(|n| Turn::of(Turn(n).degrees()) == Turn(n)));
    }
}
