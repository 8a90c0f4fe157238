//! All that a rule can wait for.

use tintype_kernel::{Context, Declaration, Handled, Message, RowId, Text};

use super::{Signals, actions};
use crate::photo::Stage;
use crate::projection::{Change, Projected};
use crate::registrar::{Copies, Object, Solve};
use crate::surface::{Fright, Passed, Scare};

/// Something that happens to an object or a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The level has begun.
    Start,
    /// A signal or a projection has come on.
    On,
    /// It has gone off.
    Off,
    /// A player has used an object.
    Used,
    /// A door has begun to open.
    Opened,
    /// It has shut.
    Closed,
    /// A pane has been hit, and held.
    Cracked,
    /// It has not held.
    Shattered,
    /// A player has begun to carry a body.
    PickedUp,
    /// They have let go of it.
    Dropped,
    /// A player has got on a ladder.
    Mounted,
    /// A player has pinged an object.
    Pinged,
    /// Something has gone through a portal or a filter door.
    Passed,
    /// A wrong reflection has come fully.
    Scare,
    /// A projection's objects have become an image.
    Flattened,
    /// They have become real.
    Real,
    /// A player has stepped into an exit.
    Solved,
    /// A photo has reached a stage with an object.
    Photo(Stage),
}

impl Event {
    /// Every one.
    pub fn all() -> Vec<Self> {
        use Event::*;
        let plain = [
            Start, On, Off, Used, Opened, Closed, Cracked, Shattered, PickedUp, Dropped, Mounted,
            Pinged, Passed, Scare, Flattened, Real, Solved,
        ];
        plain.into_iter().chain(Stage::ALL.iter().copied().map(Photo)).collect()
    }

    /// What a level calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::On => "on",
            Self::Off => "off",
            Self::Used => "used",
            Self::Opened => "opened",
            Self::Closed => "closed",
            Self::Cracked => "cracked",
            Self::Shattered => "shattered",
            Self::PickedUp => "picked up",
            Self::Dropped => "dropped",
            Self::Mounted => "mounted",
            Self::Pinged => "pinged",
            Self::Passed => "passed",
            Self::Scare => "scare",
            Self::Flattened => "flattened",
            Self::Real => "real",
            Self::Solved => "solved",
            Self::Photo(stage) => stage.name(),
        }
    }
}

/// Tells the level's rules of an event.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Happened {
    /// What.
    pub event: Event,
    /// To what.
    pub name: Text,
    /// Its tags.
    pub tags: Vec<Text>,
}

impl Happened {
    /// For an object.
    pub fn to(object: &Object, event: Event) -> Self {
        Self { event, name: object.name.clone(), tags: object.tags.clone() }
    }

    pub(super) fn named(name: &str, event: Event) -> Self {
        Self { event, name: name.into(), tags: Vec::new() }
    }

    pub(super) fn is_about(&self, label: &Text) -> bool {
        self.tags.contains(label) || Copies::source_of(&self.name) == &**label
    }
}

impl Message for Happened {
    const NAME: &'static str = "happened";

    fn detail(&self) -> Option<String> {
        Some(format!("{} {}", self.name, self.event.name()))
    }
}

/// Has the rules hear of what other services announce.
pub(super) fn listen(service: &mut Declaration<Signals>) {
    service.on(|_, happened, cx| {
        actions::fire(happened, cx);
        Ok(())
    });
    service.on(|_, passed: &Passed, cx| relay(passed.surface, Some(Event::Passed), cx));
    service.on(|_, solve: &Solve, cx| relay(solve.exit, Some(Event::Solved), cx));
    service.on(|_, scare: &Scare, cx| {
        relay(scare.surface, (scare.fright == Fright::Strikes).then_some(Event::Scare), cx)
    });
    service.on(|_, &Projected { projection, change }, cx| {
        let event = match change {
            Change::Flattened => Event::Flattened,
            Change::Real => Event::Real,
            Change::On => Event::On,
            Change::Off => Event::Off,
        };
        relay(projection, Some(event), cx)
    });
}

fn relay(object: RowId, event: Option<Event>, cx: &mut Context) -> Handled {
    event.into_iter().for_each(|event| raise(object, event, cx));
    Ok(())
}

pub(super) fn raise(object: RowId, event: Event, cx: &mut Context) {
    if let Some(object) = cx.get::<Object>(object) {
        actions::fire(&Happened::to(&object, event), cx);
    }
}
