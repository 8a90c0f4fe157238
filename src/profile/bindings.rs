//! Which button does what.

use std::collections::BTreeMap;

use serde::de::value::StrDeserializer;
use serde::{Deserialize, Serialize};
use tintype_kernel::choice;
use tintype_replay::text::suggest;
use tintype_services::Key;
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

choice! {
    /// What a button can do, with what the menu calls it.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    pub(crate) enum Control {
        Forward = "Walk forward",
        Back = "Walk back",
        Left = "Step left",
        Right = "Step right",
        Jump = "Jump",
        Use = "Use",
        Raise = "Raise",
        Click = "Take or place",
        NextPhoto = "Next photo",
        PreviousPhoto = "Previous photo",
        NextItem = "Next camera",
        RollLeft = "Turn the photo left",
        RollRight = "Turn the photo right",
        Rewind = "Rewind",
        Slow = "Slowly",
        Drop = "Drop",
        Level = "Level the view",
        Ping = "Ping",
        View = "Third person",
        Hint = "Hint",
        Restart = "Restart the level",
        Fly = "Fly",
        Edit = "Edit",
    }
}

impl Control {
    /// The simulation's key, unless it is the window's own affair.
    pub(crate) fn key(self) -> Option<Key> {
        Some(match self {
            Self::Forward => Key::Forward,
            Self::Back => Key::Back,
            Self::Left => Key::Left,
            Self::Right => Key::Right,
            Self::Jump => Key::Jump,
            Self::Use => Key::Use,
            Self::Raise => Key::Raise,
            Self::Click => Key::Click,
            Self::NextPhoto => Key::NextPhoto,
            Self::PreviousPhoto => Key::PreviousPhoto,
            Self::NextItem => Key::NextItem,
            Self::Rewind => Key::Rewind,
            Self::Slow => Key::Slow,
            Self::Drop => Key::Drop,
            Self::Level => Key::Level,
            Self::Ping => Key::Ping,
            Self::View => Key::View,
            Self::RollLeft
            | Self::RollRight
            | Self::Hint
            | Self::Restart
            | Self::Fly
            | Self::Edit => {
                return None;
            }
        })
    }

    fn usual_button(self) -> &'static str {
        match self {
            Self::Forward => "W",
            Self::Back => "S",
            Self::Left => "A",
            Self::Right => "D",
            Self::Jump => "Space",
            Self::Use => "E",
            Self::Raise => "Right button",
            Self::Click => "Left button",
            Self::NextPhoto => "Q",
            Self::PreviousPhoto => "Z",
            Self::NextItem => "F",
            Self::RollLeft => "1",
            Self::RollRight => "2",
            Self::Rewind => "R",
            Self::Slow => "ShiftLeft",
            Self::Drop => "X",
            Self::Level => "C",
            Self::Ping => "Middle button",
            Self::View => "V",
            Self::Hint => "H",
            Self::Restart => "Backspace",
            Self::Fly => "F4",
            Self::Edit => "F2",
        }
    }
}

/// A key or a mouse button, by name. Keys go by their place, so WASD is under the same fingers on any layout.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Button(pub String);

impl Button {
    /// The one that someone means by a name in any letter case.
    pub(super) fn named(typed: &str) -> Result<Self, String> {
        let typed = typed.trim();
        let numbered =
            String::from_iter(typed.matches(char::is_numeric)).parse().map(MouseButton::Other);
        let mouse = {
            use MouseButton::{Back, Forward, Left, Middle, Right};
            [Left, Right, Middle, Back, Forward].into_iter().chain(numbered).map(Self::from)
        };
        let all = Vec::from_iter(key_codes().iter().copied().map(Self::of_code).chain(mouse));
        all.iter().find(|button| button.0.eq_ignore_ascii_case(typed)).cloned().ok_or_else(|| {
            let suggestion = suggest(typed, all.iter().map(|button| &button.0));
            format!("is not bound: there is no button `{typed}`; {suggestion}")
        })
    }

    fn of_code(name: &str) -> Self {
        Self(name.trim_start_matches("Key").trim_start_matches("Digit").into())
    }
}

/// The names of winit's keys, which it lists only when it is asked to read an unknown one.
fn key_codes() -> &'static [&'static str] {
    #[derive(Debug, thiserror::Error)]
    #[error("it is one of {0:?}")]
    struct Listed(&'static [&'static str]);

    impl serde::de::Error for Listed {
        fn custom<T: std::fmt::Display>(_: T) -> Self {
            Self(&[])
        }

        fn unknown_variant(_: &str, known: &'static [&'static str]) -> Self {
            Self(known)
        }
    }

    KeyCode::deserialize(StrDeserializer::<Listed>::new("")).err().map_or(&[], |listed| listed.0)
}

impl From<KeyCode> for Button {
    fn from(code: KeyCode) -> Self {
        Self::of_code(&format!("{code:?}"))
    }
}

impl From<MouseButton> for Button {
    fn from(button: MouseButton) -> Self {
        Self(format!("{button:?} button"))
    }
}

/// Those that are not the usual ones.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Bindings(BTreeMap<Control, Button>);

impl Bindings {
    pub(crate) fn button(&self, control: Control) -> Button {
        self.0.get(&control).cloned().unwrap_or_else(|| Button(control.usual_button().into()))
    }

    /// What a button does. The arrows and the right Shift serve too, unless they are bound.
    pub(crate) fn control(&self, button: &Button) -> Option<Control> {
        const SPARE: [(&str, Control); 5] = [
            ("ArrowUp", Control::Forward),
            ("ArrowDown", Control::Back),
            ("ArrowLeft", Control::Left),
            ("ArrowRight", Control::Right),
            ("ShiftRight", Control::Slow),
        ];
        self.holder(button).or_else(|| {
            SPARE.iter().find(|(name, _)| *name == button.0).map(|&(_, control)| control)
        })
    }

    fn holder(&self, button: &Button) -> Option<Control> {
        self.0
            .keys()
            .chain(Control::ALL)
            .copied()
            .find(|&control| self.button(control).0.eq_ignore_ascii_case(&button.0))
    }

    /// Whatever had the button gets this control's old one, so that nothing is left without.
    pub(crate) fn bind(&mut self, control: Control, button: Button) {
        let displaced = self.holder(&button).map(|other| (other, self.button(control)));
        self.0.extend(displaced.into_iter().chain([(control, button)]));
    }
}
