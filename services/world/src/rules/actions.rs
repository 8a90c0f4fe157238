//! What a rule can do.

use tintype_kernel::{Context, RowId};

use super::Action;
use super::target::{Fits, Target};
use crate::level::{Reader, Section};
use crate::registrar::Object;
use crate::{Extension, Game};

type Perform = fn(&Action, &[RowId], &mut Context);
type ReadAction = fn(&mut Reader, &Section, &mut Action);

/// An action, by the key that a rule's `then` has for it. Several mechanics may each add one of the
/// same name, and all of them then take part.
#[derive(Clone, Copy)]
#[must_use]
pub struct Verb {
    pub(super) name: &'static str,
    perform: Option<Perform>,
    pub(super) read: Option<ReadAction>,
    pub(super) target: Option<Target>,
    pub(super) is_of_objects: bool,
}

impl Extension for Verb {}

impl Verb {
    /// One whose value is a name or a tag, and that does nothing yet.
    pub fn new(name: &'static str) -> Self {
        Self { name, perform: None, read: None, target: None, is_of_objects: true }
    }

    /// `perform` is given the action and the objects that it names. It runs in the `rules` service, so it
    /// can read any table, and has the work done by sending messages.
    pub fn does(self, perform: Perform) -> Self {
        Self { perform: Some(perform), ..self }
    }

    /// Makes it an error to name only things that no mechanic's verb of this name `fits`.
    pub fn needs(self, what: &'static str, fits: Fits) -> Self {
        Self { target: Some(Target { what, fits }), ..self }
    }

    /// `read` fills in the action from further keys.
    pub fn reads(self, read: ReadAction) -> Self {
        Self { read: Some(read), ..self }
    }

    /// Its value names no object, and is left for `read`.
    pub fn reads_all(self, read: ReadAction) -> Self {
        Self { is_of_objects: false, ..self.reads(read) }
    }
}

/// The objects that have a name or tag, with their copies.
pub fn called(label: &str, cx: &Context) -> Vec<RowId> {
    cx.state()
        .rows::<Object>()
        .iter()
        .filter(|(_, object)| object.answers_to(label))
        .map(|(id, _)| id)
        .collect()
}

pub(super) fn perform(action: &Action, cx: &mut Context) {
    let (game, objects) = (Game::of(cx).clone(), called(&action.target, cx));
    let verbs = game.all::<Verb>().iter().filter(|verb| verb.name == &*action.verb);
    verbs.filter_map(|verb| verb.perform).for_each(|perform| perform(action, &objects, cx));
}
