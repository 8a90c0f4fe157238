//! The actions that need no mechanic.

use std::collections::BTreeSet;

use tintype_kernel::{Context, RowId};

use super::{Action, Verb, called, conditions, speech};
use crate::GameBuilder;
use crate::pool::Despawn;
use crate::registrar::{self, Alter, Alteration, Object};
use crate::sound::{Played, Sound};

/// These two do nothing themselves. They put off the actions after them.
pub(super) const WAIT: &str = "wait";
pub(super) const WAIT_UNTIL: &str = "wait_until";

pub(super) fn add_to(game: &mut GameBuilder) {
    let verbs = [
        Verb::new("show").does(|_, objects, cx| set_visible(objects, true, cx)),
        Verb::new("hide").does(|_, objects, cx| set_visible(objects, false, cx)),
        Verb::new("remove").does(remove),
    ];
    for verb in verbs {
        game.add(verb.needs("thing in the world, not a template", |draft, _| !draft.is_template));
    }
    game.add(speech::verb());
    game.add(Verb::new(WAIT).reads_all(|_, section, action| {
        action.amount = section.number_in(WAIT, 0.0..=3600.0);
    }));
    game.add(Verb::new(WAIT_UNTIL).reads_all(|reader, section, action| {
        let conditions = conditions::read(reader, section, WAIT_UNTIL);
        action.target = match &conditions[..] {
            [only] => only.clone(),
            all => format!("({})", all.join(") and (")).into(),
        };
    }));
    game.add(Verb::new("sound").does(sound).reads_all(|reader, section, action| {
        let names = Vec::from_iter(reader.game().all::<Sound>().iter().map(|sound| sound.name));
        action.target = section.choice("sound", &names, |name| name).unwrap_or_default().into();
        action.amount = section.number_in("pitch", -36.0..=36.0);
        action.with =
            section.reference("at").inspect(|at| reader.require(at.clone())).map(|at| at.name);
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

fn sound(Action { target, with, amount, .. }: &Action, _: &[RowId], cx: &mut Context) {
    let at = with.as_ref().and_then(|label| cx.get::<Object>(*called(label, cx).first()?));
    let semitones = amount.unwrap_or(0.0);
    // Each note of a chord has a row.
    let id =
        RowId::of_name(&format!("{target} {semitones} {}", with.as_deref().unwrap_or_default()));
    let plays = cx.state().rows().cell(id, Played::plays).unwrap_or(0).wrapping_add(1);
    cx.put(id, &Played { name: target.clone(), plays, spot: at.map(|at| at.middle()), semitones });
}
