//! Gamepads through gilrs.

use gilrs::{EventType, Gilrs};

use super::{Axis, Button, Event};

pub(super) struct Pads(Option<Gilrs>);

impl Pads {
    pub(super) fn open() -> Self {
        Self(Gilrs::new().ok())
    }

    pub(super) fn next(&mut self) -> Option<Event> {
        let gilrs = self.0.as_mut()?;
        std::iter::from_fn(|| gilrs.next_event()).find_map(|event| match event.event {
            EventType::ButtonPressed(own, _) => Some(Event::Button(button(own)?, true)),
            EventType::ButtonReleased(own, _) => Some(Event::Button(button(own)?, false)),
            EventType::AxisChanged(own, value, _) => Some(Event::Axis(axis(own)?, value)),
            EventType::Disconnected => Some(Event::Unplugged),
            _ => None,
        })
    }
}

fn button(own: gilrs::Button) -> Option<Button> {
    Some(match own {
        gilrs::Button::South => Button::South,
        gilrs::Button::East => Button::East,
        gilrs::Button::West => Button::West,
        gilrs::Button::North => Button::North,
        gilrs::Button::LeftTrigger => Button::LeftBumper,
        gilrs::Button::RightTrigger => Button::RightBumper,
        gilrs::Button::LeftTrigger2 => Button::LeftTrigger,
        gilrs::Button::RightTrigger2 => Button::RightTrigger,
        gilrs::Button::LeftThumb => Button::LeftThumb,
        gilrs::Button::RightThumb => Button::RightThumb,
        gilrs::Button::DPadUp => Button::DPadUp,
        gilrs::Button::DPadDown => Button::DPadDown,
        gilrs::Button::DPadLeft => Button::DPadLeft,
        gilrs::Button::DPadRight => Button::DPadRight,
        gilrs::Button::Select => Button::Select,
        gilrs::Button::Start => Button::Start,
        _ => return None,
    })
}

fn axis(own: gilrs::Axis) -> Option<Axis> {
    Some(match own {
        gilrs::Axis::LeftStickX => Axis::LeftX,
        gilrs::Axis::LeftStickY => Axis::LeftY,
        gilrs::Axis::RightStickX => Axis::RightX,
        gilrs::Axis::RightStickY => Axis::RightY,
        _ => return None,
    })
}
