//! What a rule can do.

use std::collections::BTreeSet;

use tintype_kernel::{Context, RowId, Tick, WorldTick};

use super::target::{Fits, Target};
use super::{Action, Speech};
use crate::level::{Reader, Section};
use crate::pool::Despawn;
use crate::registrar::{self, Alter, Alteration, Object};
use crate::{Extension, Game, GameBuilder};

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

pub(super) fn add_core_verbs(game: &mut GameBuilder) {
    let verbs = [
        Verb::new("show").does(|_, objects, cx| set_visible(objects, true, cx)),
        Verb::new("hide").does(|_, objects, cx| set_visible(objects, false, cx)),
        Verb::new("remove").does(remove),
    ];
    for verb in verbs {
        game.add(verb.needs("thing in the world, not a template", |draft, _| !draft.is_template));
    }
    game.add(Verb::new("say").does(say).reads_all(|_, section, action| {
        action.amount = section.number_in("seconds", 0.0..=3600.0);
        action.target = section.words("say").unwrap_or_default();
    }));
}

fn set_visible(objects: &[RowId], visible: bool, cx: &mut Context) {
    cx.send(Alter {
        ids: objects.into(),
        alteration: Alteration::new(move |object| object.visible = visible),
    });
}

fn remove(_: &Action, ids: &[RowId], cx: &mut Context) {
    let children = ids
        .iter()
        .filter_map(|&id| cx.get::<Object>(id))
        .flat_map(|object| registrar::descendants(&object, |child| cx.get(child)));
    let ids = BTreeSet::from_iter(children.map(|(id, _)| id).chain(ids.iter().copied()));
    cx.send(Despawn { ids: Vec::from_iter(ids) });
}

fn say(Action { target, amount, .. }: &Action, _: &[RowId], cx: &mut Context) {
    let seconds = amount.unwrap_or(2.0 + target.chars().count() as f32 / 15.0);
    let until = WorldTick(cx.world_tick().0.saturating_add((seconds * Tick::RATE as f32) as u64));
    cx.put(RowId::ONLY, &Speech { text: target.clone(), until });
}
