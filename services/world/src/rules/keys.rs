//! `[[rule]]`.

use std::collections::BTreeSet;

use tintype_kernel::RowId;

use super::target::{Target, either};
use super::{Action, Event, EventSource, GUARDS, Guard, RULES, Rule, Verb, conditions, variables};
use crate::level::{Reader, Reference, Section};

pub(super) fn read(reader: &mut Reader, top: &Section) {
    let (mut rules, mut guards) = (Vec::new(), Vec::new());
    for (index, section) in top.sections("rule").iter().enumerate() {
        let when = event(reader, section);
        let rule = rule(reader, section, index, when);
        guards
            .extend(guard(reader, section, &rule, when).map(|guard| (RowId(index as u64), guard)));
        rules.push(rule);
    }
    reader.put(&RULES, &rules, Vec::new());
    if !guards.is_empty() {
        reader.put(&GUARDS, &guards, Vec::new());
    }
}

/// A rule with none fires when its `if` comes true.
fn event(reader: &Reader, section: &Section) -> Option<Event> {
    if !section.has("if") {
        section.require("when", "\"on\"");
    }
    let sourced = reader.game().all::<EventSource>().iter().map(|source| source.event);
    let events = reader.game().all::<Event>().iter().copied().chain(sourced);
    let events = Vec::from_iter(BTreeSet::from_iter(events.map(Event::name)));
    section.choice("when", &events, |name| name).map(Event::new)
}

fn rule(reader: &mut Reader, section: &Section, index: usize, when: Option<Event>) -> Rule {
    section.require("then", "[{ open = \"gate\" }]");
    let of = section.reference("of");
    of.iter().for_each(|of| check_source(reader, when, of.clone()));
    Rule {
        name: section.name("rule", index),
        when: when.map_or("", Event::name).into(),
        of: of.map(|of| of.name),
        once: section.flag("once").unwrap_or(false),
        then: actions(reader, section, "then"),
        ..Rule::default()
    }
}

fn guard(
    reader: &mut Reader,
    section: &Section,
    rule: &Rule,
    when: Option<Event>,
) -> Option<Guard> {
    let (sequence, times) = (section.references("in_order"), section.count("times", 1..=1_000_000));
    sequence.iter().for_each(|label| check_source(reader, when, label.clone()));
    for key in ["of", "times"].into_iter().filter(|key| !sequence.is_empty() && section.has(key)) {
        section.error(
            key,
            format!(
                "`in_order` says what the event happens to and how often, so leave out `{key}`"
            ),
        );
    }
    for key in ["of", "in_order", "times"].into_iter().filter(|key| section.has(key)) {
        if !section.has("when") && section.has("if") {
            section.error(key, format!("`{key}` needs an event, as in `when = \"on\"`"));
        }
    }
    let guard = Guard {
        name: rule.name.clone(),
        conditions: conditions::read(reader, section, "if"),
        times: times.unwrap_or(sequence.len() as u32),
        sequence: sequence.into_iter().map(|label| label.name).collect(),
        within_ticks: section.ticks("within"),
        otherwise: actions(reader, section, "else"),
        ..Guard::default()
    };
    section.needs("within", guard.times > 1, "`in_order` or `times`");
    let can_fail = ["if", "in_order", "within"].into_iter().any(|key| section.has(key));
    section.needs("else", can_fail, "`if`, `in_order` or `within`");
    (guard.times > 1 || !guard.sequence.is_empty() || !guard.conditions.is_empty()).then_some(guard)
}

fn actions(reader: &mut Reader, section: &Section, key: &'static str) -> Vec<Action> {
    section.sections(key).iter().filter_map(|section| action(reader, section)).collect()
}

/// Whether one of the things that have a name or tag is of one of some sorts. `None` if there are no such things.
fn fits(reader: &Reader, label: &Reference, targets: &[Target]) -> Option<bool> {
    let found = reader.drafts.iter().filter(|draft| draft.object.answers_to(&label.name));
    found.map(|draft| targets.iter().any(|target| (target.fits)(draft, reader.blobs()))).max()
}

fn check_source(reader: &mut Reader, when: Option<Event>, of: Reference) {
    let when = match when {
        Some(Event::START) => {
            return reader.findings.error(of.span, "the `start` is of the whole level");
        }
        Some(when) => when,
        None => return,
    };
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
    if let Some(variable) = (name == "set")
        .then(|| section.text("set"))
        .flatten()
        .filter(|it| variables::is_declared(reader, it))
    {
        _ = section.has("to");
        section
            .error("set", format!("a variable is set as `{{ assign = \"{variable}\", to = 1 }}`"));
        return None;
    }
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
