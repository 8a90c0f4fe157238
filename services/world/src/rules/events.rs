//! What a rule can wait for.

use tintype_kernel::{Context, Message, RowId, Text};

use super::target::{Fits, Target};
use crate::Extension;
use crate::level::{Reader, Reference};
use crate::registrar::{Copies, Object};

/// Something that happens, by the name that a rule's `when` has for it. A mechanic adds each that it
/// [announces](Happened), as it is or as [one of some things](Self::of).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event(&'static str);

impl Extension for Event {}

impl Event {
    /// The level has begun.
    pub const START: Self = Self("start");
    /// A player has used an object.
    pub const USED: Self = Self("used");
    /// A player has stepped into an exit.
    pub const SOLVED: Self = Self("solved");
    /// Something that can be switched has come on.
    pub const ON: Self = Self("on");
    /// It has gone off.
    pub const OFF: Self = Self("off");

    /// One of this name, in lower case.
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }

    /// What a level calls it.
    pub fn name(self) -> &'static str {
        self.0
    }

    /// It, as happening only to the things that `fits`. A rule that waits for it of another gets a warning.
    pub fn of(self, what: &'static str, fits: Fits) -> EventSource {
        EventSource { event: self, target: Some(Target { what, fits }), check: None }
    }

    /// It, as happening to names that are not things'. `check` reports one that it can never happen to.
    pub fn of_names(self, check: fn(&Reader, &Reference)) -> EventSource {
        EventSource { event: self, target: None, check: Some(check) }
    }

    /// Tells the level's rules that it has happened to an object.
    pub fn announce(self, object: RowId, cx: &mut Context) {
        cx.get::<Object>(object)
            .into_iter()
            .for_each(|object| cx.send(Happened::to(&object, self)));
    }
}

/// An event, with what it can happen to. Several mechanics may each add one for the same event.
#[derive(Clone, Copy)]
pub struct EventSource {
    pub(super) event: Event,
    pub(super) target: Option<Target>,
    pub(super) check: Option<fn(&Reader, &Reference)>,
}

impl Extension for EventSource {}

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

    /// For something that is no object.
    pub fn named(name: &str, event: Event) -> Self {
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
