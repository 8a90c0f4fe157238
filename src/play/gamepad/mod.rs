//! What a gamepad means. Having none, or no way to find one, is no error.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;

use glam::Vec2;
use tintype_render::Legend;

#[cfg(target_os = "linux")]
use self::linux::Pads;
#[cfg(not(target_os = "linux"))]
use self::portable::Pads;
use super::menus::Steer;
use super::router::InputRouter;
use crate::profile::Control;

const DEGREES_PER_SECOND: f32 = 170.0;
/// How far the left stick is pushed to count as a key.
const THRESHOLD: f32 = 0.4;
/// A stick that is let go of may rest this far from its middle.
const DEAD_ZONE: f32 = 0.15;
/// What each button does, and what hints call it.
const BUTTONS: [(Button, Control, &str); 15] = [
    (Button::South, Control::Jump, "A"),
    (Button::West, Control::Use, "X"),
    (Button::East, Control::Drop, "B"),
    (Button::North, Control::NextItem, "Y"),
    (Button::LeftTrigger, Control::Raise, "LT"),
    (Button::RightTrigger, Control::Click, "RT"),
    (Button::LeftBumper, Control::Rewind, "LB"),
    (Button::RightBumper, Control::NextPhoto, "RB"),
    (Button::DPadLeft, Control::RollLeft, "D-pad"),
    (Button::DPadRight, Control::RollRight, "D-pad"),
    (Button::DPadUp, Control::Ping, "D-pad"),
    (Button::DPadDown, Control::PreviousPhoto, "D-pad"),
    (Button::RightThumb, Control::Level, "R3"),
    (Button::LeftThumb, Control::View, "L3"),
    (Button::Select, Control::Hint, "Select"),
];
const FEET: [Control; 4] = [Control::Forward, Control::Back, Control::Left, Control::Right];

/// By its place on the pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Button {
    South,
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    LeftThumb,
    RightThumb,
    DPadUp,
    DPadDown,
    DPadLeft,
    DPadRight,
    Select,
    Start,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Axis {
    LeftX,
    LeftY,
    RightX,
    RightY,
}

/// What any of the pads has done.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Event {
    /// Whether it is down.
    Button(Button, bool),
    /// From -1 to 1, to the right or up.
    Axis(Axis, f32),
    Unplugged,
}

pub(crate) struct Gamepads {
    pads: Pads,
    left: Vec2,
    right: Vec2,
    /// Which of [`FEET`] the left stick holds down.
    walking: [bool; 4],
}

impl Gamepads {
    pub(crate) fn open() -> Self {
        Self { pads: Pads::open(), left: Vec2::ZERO, right: Vec2::ZERO, walking: [false; 4] }
    }

    pub(crate) fn poll(&mut self, router: &mut InputRouter, seconds: f32, has_focus: bool) {
        while let Some(event) = self.pads.next() {
            match event {
                _ if !has_focus => {}
                Event::Button(button, is_down) => press(router, button, is_down),
                Event::Axis(Axis::LeftX, value) => self.left.x = value,
                Event::Axis(Axis::LeftY, value) => self.left.y = value,
                Event::Axis(Axis::RightX, value) => self.right.x = value,
                Event::Axis(Axis::RightY, value) => self.right.y = value,
                Event::Unplugged => {
                    (self.left, self.right) = Default::default();
                    router.let_go();
                }
            }
        }
        if !has_focus {
            (self.left, self.right) = Default::default();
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
        if self.right.length() > DEAD_ZONE {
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
