//! `[[rule]]`.

use std::collections::BTreeSet;

use super::target::{Target, either};
use super::{Action, Event, EventSource, RULES, Rule, Verb};
use crate::level::{Reader, Reference, Section};

pub(super) fn read(reader: &mut Reader, top: &Section) {
    let sections = top.sections("rule");
    let rules =
        sections.iter().enumerate().map(|(index, section)| rule(reader, section, index)).collect();
    reader.put(&RULES, &rules, Vec::new());
}

fn rule(reader: &mut Reader, section: &Section, index: usize) -> Rule {
    section.require("when", "\"on\"");
    section.require("then", "[{ open = \"gate\" }]");
    let sourced = reader.game().all::<EventSource>().iter().map(|source| source.event);
    let events = reader.game().all::<Event>().iter().copied().chain(sourced);
    let events = Vec::from_iter(BTreeSet::from_iter(events.map(Event::name)));
    let when = section.choice("when", &events, |name| name).map_or(Event::USED, Event::new);
    let of = section.reference("of");
    match of.clone() {
        Some(_) if when == Event::START => section.error("of", "the `start` is of the whole level"),
        Some(of) => check_source(reader, when, of),
        None => {}
    }
    Rule {
        name: section.name("rule", index),
        when: when.name().into(),
        of: of.map(|of| of.name),
        once: section.flag("once").unwrap_or(false),
        then: section
            .sections("then")
            .iter()
            .filter_map(|section| action(reader, section))
            .collect(),
        ..Rule::default()
    }
}

/// Whether one of the things that have a name or tag is of one of some sorts. `None` if there are no such things.
fn fits(reader: &Reader, label: &Reference, targets: &[Target]) -> Option<bool> {
    let found = reader.drafts.iter().filter(|draft| draft.object.answers_to(&label.name));
    found.map(|draft| targets.iter().any(|target| (target.fits)(draft, reader.blobs()))).max()
}

fn check_source(reader: &mut Reader, when: Event, of: Reference) {
    let sources = reader.game().all::<EventSource>().iter().filter(|source| source.event == when);
    let targets = Vec::from_iter(sources.clone().filter_map(|source| source.target));
    match (fits(reader, &of, &targets), sources.filter_map(|source| source.check).next_back()) {
        (Some(true), _) => {}
        (_, Some(check)) => check(reader, &of),
        (Some(false), None) if !targets.is_empty() => reader
            .findings
            .warn(of.span, format!("only {} is ever {}", either(&targets), when.name())),
        _ => reader.require(of),
    }
}

fn action(reader: &mut Reader, section: &Section) -> Option<Action> {
    let verbs = reader.game().all::<Verb>();
    let given = Vec::from_iter(verbs.iter().filter(|verb| section.has(verb.name)));
    if section.findings.is_survey() {
        for verb in verbs {
            _ = verb.is_of_objects.then(|| section.reference(verb.name));
            verb.read.into_iter().for_each(|read| read(reader, section, &mut Action::default()));
        }
    }
    let Some(&&Verb { name, is_of_objects, .. }) =
        given.first().filter(|first| given.iter().all(|verb| verb.name == first.name))
    else {
        // A misspelt one is reported as an unknown key.
        if !given.is_empty() || section.is_empty() {
            section.error("", "an action has one verb, as in `{ open = \"gate\" }`");
        }
        return None;
    };
    let mut action = Action { verb: name.into(), ..Action::default() };
    if is_of_objects {
        let (target, targets) =
            (section.reference(name)?, Vec::from_iter(given.iter().filter_map(|verb| verb.target)));
        if !targets.is_empty() && fits(reader, &target, &targets) == Some(false) {
            section.error(
                name,
                format!("`{name}` needs a {}, and `{}` is none", either(&targets), target.name),
            );
        }
        action.target = target.name.clone();
        reader.require(target);
    }
    given.iter().filter_map(|verb| verb.read).for_each(|read| read(reader, section, &mut action));
    Some(action)
}
