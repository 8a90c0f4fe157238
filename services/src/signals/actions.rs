//! Rules, and what they do.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tintype_kernel::{Context, Field, FieldType, RowId, Text, Tick, Value, WorldTick, choice, row};

use super::{Happened, Speech, circuit};
use crate::camera::{Arguments, EndView, StartView, TuneView};
use crate::meshes::{Borrowing, PlayClip, SpawnTemplate, SwapMesh};
use crate::pocket::Feature;
use crate::pool::Despawn;
use crate::projection::Switch;
use crate::props::{Operate, Order};
use crate::registrar::{self, Alter, Alteration, Object};
use crate::surface::{Activate, Glaze};

choice! {
    /// What an action does. `docs/signals.md` says what each takes.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "snake_case")]
    #[non_exhaustive]
    pub enum Verb {
        /// Opens doors, and runs platforms.
        Open = "open",
        /// Closes and stops them.
        Close = "close",
        /// Locks doors.
        Lock = "lock",
        /// Unlocks them.
        Unlock = "unlock",
        /// Makes objects visible.
        Show = "show",
        /// Makes them invisible.
        Hide = "hide",
        /// Takes them out of the world.
        Remove = "remove",
        /// Switches on switches, projections and surfaces.
        TurnOn = "turn_on",
        /// Switches them off.
        TurnOff = "turn_off",
        /// Shows some words.
        Say = "say",
        /// Sets a parameter of surfaces' glass.
Set = "set",
/// Adds a copy of a template.
Spawn = "spawn",
/// Gives objects another's mesh.
Swap = "swap",
/// Gives them another's mesh and children.
Copy = "copy",
/// Gives them another's mesh and children, as a ghost.
Ghost = "ghost",
/// Starts a clip.
Play = "play",
/// Starts a view, a modifier, an action or a patch.
View = "view",
/// Ends one.
EndView = "end_view",
/// Sets some of its parameters.
Tune = "tune",
    }
}

/// One thing that a rule does. Tables show it as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Action {
    /// What.
    pub verb: Verb,
    /// The name or tag that it is done to, or the words that are said.
    pub target: Text,
    /// A second name, for the verbs that take one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with: Option<Text>,
    /// A parameter's value, or a time in seconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub amount: Option<f32>,
    /// Values for a view's parameters.
    #[serde(default, skip_serializing_if = "Arguments::is_empty")]
    pub arguments: Arguments,
}

impl Field for Action {
    const TYPE: FieldType = FieldType::Text;

    fn to_value(&self) -> Value {
        Value::Text(serde_json::to_string(self).unwrap_or_default().into())
    }

    fn from_value(value: &Value) -> Option<Self> {
        serde_json::from_str(&Text::from_value(value)?).ok()
    }
}

row! {
    /// What a level does when something happens.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Rule in "rules" {
        /// Its name.
        pub name: Text,
        /// The [name](super::Event::name) of its event.
        pub when: Text,
        /// The name or tag of what that must happen to.
        pub of: Option<Text>,
        /// Whether it fires only the first time.
        pub once: bool,
        /// What it does, in order.
        pub then: Vec<Action>,
        /// How often it has fired.
        pub fired: u32,
        /// When it last did. It fires at most once in a tick, so rules cannot hang one.
        pub last: Option<WorldTick>,
    }
}

crate::packed::layout!(Rule, up to last);

pub(super) fn fire(happened: &Happened, cx: &mut Context) {
    let waits = |(_, cells): &(RowId, &tintype_kernel::Cells)| {
        &*Rule::when.read(cells) == happened.event.name()
            && Rule::of.read(cells).is_none_or(|of| happened.is_about(&of))
            && Rule::last
                .read(cells)
                .is_none_or(|last| last != cx.world_tick() && !Rule::once.read(cells))
            && Feature::Signals.is_on(cx.state())
    };
    for id in Vec::from_iter(cx.state().rows::<Rule>().cells().filter(waits).map(|(id, _)| id)) {
        let Some(rule) = cx.get::<Rule>(id) else { continue };
        cx.set(id, Rule::fired, rule.fired.saturating_add(1));
        cx.set(id, Rule::last, Some(cx.world_tick()));
        rule.then.iter().for_each(|action| action.perform(cx));
    }
}

/// The objects that have a name or tag, with their copies.
fn called(label: &str, cx: &Context) -> Vec<RowId> {
    cx.state()
        .rows::<Object>()
        .iter()
        .filter(|(_, object)| object.answers_to(label))
        .map(|(id, _)| id)
        .collect()
}

impl Action {
    fn perform(&self, cx: &mut Context) {
        let &Self { verb, ref target, ref with, amount, ref arguments } = self;
        let (ids, with) = (called(target, cx), with.clone().unwrap_or_default());
        let mut operate = |order| ids.iter().for_each(|&object| cx.send(Operate { object, order }));
        match verb {
            Verb::Open => operate(Order::Open),
            Verb::Close => operate(Order::Close),
            Verb::Lock => operate(Order::Lock),
            Verb::Unlock => operate(Order::Unlock),
            Verb::Show | Verb::Hide => cx.send(Alter {
                ids,
                alteration: Alteration::new(move |object| object.visible = verb == Verb::Show),
            }),
            Verb::Remove => {
                let children = ids
                    .iter()
                    .filter_map(|&id| cx.get::<Object>(id))
                    .flat_map(|object| registrar::descendants(&object, |child| cx.get(child)));
                let ids =
                    BTreeSet::from_iter(children.map(|(id, _)| id).chain(ids.iter().copied()));
                cx.send(Despawn { ids: Vec::from_iter(ids) });
            }
            Verb::TurnOn | Verb::TurnOff => {
                let on = verb == Verb::TurnOn;
                for id in ids {
                    circuit::throw(id, on, cx);
                    cx.send(Switch { projection: id, on });
                    cx.send(Activate { surface: id, active: on });
                }
            }
            Verb::Spawn => {
                let places = if with.is_empty() {
                    vec![None]
                } else {
                    called(&with, cx)
                        .into_iter()
                        .map(|id| cx.get::<Object>(id).map(|place| place.pose()))
                        .collect()
                };
                places
                    .into_iter()
                    .for_each(|at| cx.send(SpawnTemplate { name: target.clone(), at }));
            }
            Verb::Swap | Verb::Copy | Verb::Ghost => {
                let borrowing = match verb {
                    Verb::Swap => Borrowing::Mesh,
                    Verb::Copy => Borrowing::Family,
                    _ => Borrowing::Ghost,
                };
                ids.into_iter()
                    .for_each(|object| cx.send(SwapMesh { object, from: with.clone(), borrowing }));
            }
            Verb::Play => {
                ids.into_iter().for_each(|object| cx.send(PlayClip { object, clip: with.clone() }))
            }
            Verb::View => cx.send(StartView {
                name: target.clone(),
                ticks: amount.map(|seconds| (seconds * Tick::RATE as f32).round() as u32),
                arguments: arguments.clone(),
            }),
            Verb::EndView => cx.send(EndView { name: target.clone() }),
            Verb::Tune => cx.send(TuneView { name: target.clone(), arguments: arguments.clone() }),

            Verb::Say => {
                let seconds = amount.unwrap_or(2.0 + target.chars().count() as f32 / 15.0);
                let until = WorldTick(
                    cx.world_tick().0.saturating_add((seconds * Tick::RATE as f32) as u64),
                );
                cx.put(RowId::ONLY, &Speech { text: target.clone(), until });
            }
            Verb::Set => {
                let value = amount.unwrap_or_default();
                for id in ids {
                    let parameter = with.clone();
                    cx.send(Glaze::new(id, move |glazing| {
                        glazing
                            .amounts()
                            .into_iter()
                            .filter(|(name, _)| *name == &*parameter)
                            .for_each(|(_, amount)| *amount = value);
                    }));
                }
            }
        }
    }
}
