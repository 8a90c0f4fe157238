//! What a gamepad means. Having none, or no way to find one, is no error.

use gilrs::{Axis, Button, EventType, Gilrs};
use glam::Vec2;
use tintype_render::Legend;

use super::menus::Steer;
use super::router::InputRouter;
use crate::profile::Control;

const DEGREES_PER_SECOND: f32 = 170.0;
/// How far the left stick is pushed to count as a key.
const THRESHOLD: f32 = 0.4;
/// What each button does, and what hints call it.
const BUTTONS: [(Button, Control, &str); 15] = [
    (Button::South, Control::Jump, "A"),
    (Button::West, Control::Use, "X"),
    (Button::East, Control::Drop, "B"),
    (Button::North, Control::NextItem, "Y"),
    (Button::LeftTrigger2, Control::Raise, "LT"),
    (Button::RightTrigger2, Control::Click, "RT"),
    (Button::LeftTrigger, Control::Rewind, "LB"),
    (Button::RightTrigger, Control::NextPhoto, "RB"),
    (Button::DPadLeft, Control::RollLeft, "D-pad"),
    (Button::DPadRight, Control::RollRight, "D-pad"),
    (Button::DPadUp, Control::Ping, "D-pad"),
    (Button::DPadDown, Control::PreviousPhoto, "D-pad"),
    (Button::RightThumb, Control::Level, "R3"),
    (Button::LeftThumb, Control::View, "L3"),
    (Button::Select, Control::Hint, "Select"),
];
const FEET: [Control; 4] = [Control::Forward, Control::Back, Control::Left, Control::Right];

pub(super) struct Gamepads {
    gilrs: Option<Gilrs>,
    left: Vec2,
    right: Vec2,
    /// Which of [`FEET`] the left stick holds down.
    walking: [bool; 4],
}

impl Gamepads {
    pub(super) fn open() -> Self {
        Self { gilrs: Gilrs::new().ok(), left: Vec2::ZERO, right: Vec2::ZERO, walking: [false; 4] }
    }

    pub(super) fn poll(&mut self, router: &mut InputRouter, seconds: f32, has_focus: bool) {
        while let Some(event) = self.gilrs.as_mut().and_then(Gilrs::next_event) {
            match event.event {
                _ if !has_focus => (self.left, self.right) = Default::default(),
                EventType::ButtonPressed(button, _) => press(router, button, true),
                EventType::ButtonReleased(button, _) => press(router, button, false),
                EventType::AxisChanged(Axis::LeftStickX, value, _) => self.left.x = value,
                EventType::AxisChanged(Axis::LeftStickY, value, _) => self.left.y = value,
                EventType::AxisChanged(Axis::RightStickX, value, _) => self.right.x = value,
                EventType::AxisChanged(Axis::RightStickY, value, _) => self.right.y = value,
                EventType::Disconnected => {
                    (self.left, self.right) = Default::default();
                    router.let_go();
                }
                _ => {}
            }
        }
        let pushes =
            [self.left.y, -self.left.y, -self.left.x, self.left.x].map(|push| push > THRESHOLD);
        let steers = [Steer::Move(-1), Steer::Move(1), Steer::Turn(-1), Steer::Turn(1)];
        for (i, _) in std::mem::replace(&mut self.walking, pushes)
            .into_iter()
            .enumerate()
            .filter(|&(i, was)| was != pushes[i])
        {
            if router.menu().is_none() {
                router.work(FEET[i], pushes[i]);
            } else if pushes[i] {
                router.steer(steers[i]);
            }
        }
        if self.right != Vec2::ZERO {
            // Squared, a small push aims finely.
            router.look(
                self.right
                    * self.right.length()
                    * Vec2::new(-1.0, 1.0)
                    * DEGREES_PER_SECOND
                    * seconds,
            );
        }
    }
}

fn press(router: &mut InputRouter, button: Button, is_down: bool) {
    router.pad_legend = Some(legend());
    let steer = match button {
        Button::DPadUp => Some(Steer::Move(-1)),
        Button::DPadDown => Some(Steer::Move(1)),
        Button::DPadLeft => Some(Steer::Turn(-1)),
        Button::DPadRight => Some(Steer::Turn(1)),
        Button::South => Some(Steer::Accept),
        Button::East | Button::Start => Some(Steer::Back),
        _ => None,
    };
    match (router.menu(), BUTTONS.iter().find(|(known, ..)| *known == button)) {
        (Some(_), _) => steer.filter(|_| is_down).into_iter().for_each(|steer| router.steer(steer)),
        (None, Some(&(_, control, _))) => router.work(control, is_down),
        (None, None) if button == Button::Start && is_down => router.pause(),
        (None, None) => {}
    }
}

fn legend() -> Legend {
    let mut legend = Legend::default();
    let names = BUTTONS
        .iter()
        .map(|&(_, control, name)| (control, name))
        .chain(FEET.map(|control| (control, "Left stick")));
    legend.keys = names.filter_map(|(control, name)| Some((control.key()?, name.into()))).collect();
    (legend.roll, legend.hint) = ("D-pad".into(), "Select".into());
    legend
}
