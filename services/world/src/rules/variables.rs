//! `[variables]`, and the actions that change one.

use std::collections::BTreeMap;

use tintype_kernel::{Context, RowId, Text};
use tintype_level::Datum;

use super::{Action, Event, Happened, Variable, Verb};
use crate::GameBuilder;
use crate::level::{LevelPart, LevelStep, Reader, Reference, Section, suggest};

pub(super) const VARIABLES: LevelPart<BTreeMap<Text, f32>> = LevelPart::new("variables");

const CHANGED: Event = Event::new("changed");

/// A level's variables, with the values that they start with.
#[derive(Default)]
struct Declared(BTreeMap<Text, f32>);

pub(super) fn add_to(game: &mut GameBuilder) {
    game.add(LevelStep::Start(read)).add(CHANGED.of_names(require));
    game.add(Verb::new("assign").does(assign).reads_all(|reader, section, action| {
        section.require("to", "0");
        (action.target, action.amount) = (named(reader, section, "assign"), section.number("to"));
    }));
    game.add(Verb::new("add").does(add).reads_all(|reader, section, action| {
        (action.target, action.amount) = (named(reader, section, "add"), section.number("by"));
    }));
}

fn read(reader: &mut Reader, top: &Section) {
    let mut declared = BTreeMap::new();
    for (Reference { name, span }, datum) in top.section("variables").iter().flat_map(Section::data)
    {
        let value = if let Datum::Number(value) = datum {
            value
        } else {
            top.findings.error(
                span,
                format!("the variable `{name}` must be a number; 0 and 1 serve for a flag"),
            );
            0.0
        };
        declared.insert(name, value);
    }
    if !declared.is_empty() {
        reader.put(&VARIABLES, &declared, Vec::new());
    }
    reader.notes.put(Declared(declared));
}

fn named(reader: &Reader, section: &Section, key: &'static str) -> Text {
    let variable = section.reference(key).inspect(|variable| require(reader, variable));
    variable.map(|variable| variable.name).unwrap_or_default()
}

pub(super) fn require(reader: &Reader, Reference { name, span }: &Reference) {
    if let Some(Declared(known)) =
        reader.notes.get().filter(|it: &&Declared| !it.0.contains_key(name))
    {
        let mend = match known.is_empty() {
            true => format!("declare it as `variables = {{ {name} = 0 }}`"),
            false => suggest(name, known.keys()),
        };
        reader.findings.error(span.clone(), format!("there is no variable `{name}`; {mend}"));
    }
}

pub(super) fn is_declared(reader: &Reader, name: &str) -> bool {
    reader.notes.get().is_some_and(|Declared(known)| known.contains_key(name))
}

fn assign(Action { target, amount, .. }: &Action, _: &[RowId], cx: &mut Context) {
    change(target, |_| amount.unwrap_or(0.0), cx);
}

fn add(Action { target, amount, .. }: &Action, _: &[RowId], cx: &mut Context) {
    change(target, |value| (value + amount.unwrap_or(1.0)).clamp(f32::MIN, f32::MAX), cx);
}

fn change(name: &str, to: impl Fn(f32) -> f32, cx: &mut Context) {
    let id = RowId::of_name(name);
    if let Some(old) = cx.state().rows().cell(id, Variable::value).filter(|&old| to(old) != old) {
        cx.set(id, Variable::value, to(old));
        cx.send(Happened::named(name, CHANGED));
    }
}
