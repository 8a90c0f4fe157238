//! `[[rule]]`.

use tintype_kernel::{Blobs, Row, Text};
use tintype_replay::text::suggest;

use super::links::Draft;
use super::read::{self, Reader};
use super::section::{Reference, Section};
use super::views;
use crate::props::{Door, Platform};
use crate::signals::{Action, Event, Kind, Part, Rule, Verb};
use crate::surface::Glazing;

fn has<R: Row + serde::de::DeserializeOwned>(draft: &Draft, blobs: &Blobs) -> bool {
    matches!(draft.object.unpack::<R>(blobs), Ok(Some(_)))
}

impl Reader<'_, '_> {
    pub(super) fn level_rules(&mut self, top: &Section, drafts: &[Draft]) -> Vec<Rule> {
        top.sections("rule")
            .iter()
            .enumerate()
            .map(|(index, section)| self.rule(section, index, drafts))
            .collect()
    }

    fn rule(&mut self, section: &Section, index: usize, drafts: &[Draft]) -> Rule {
        section.require("when", "\"on\"");
        section.require("then", "[{ open = \"gate\" }]");
        let (when, of) = (
            section.choice("when", &Event::all(), Event::name).unwrap_or(Event::Used),
            section.reference("of"),
        );
        match (when, &of) {
            (Event::Start, Some(_)) => section.error("of", "the `start` is of the whole level"),
            (Event::On | Event::Off, Some(of))
                if !drafts
                    .iter()
                    .any(|draft| draft.plan.is_some() && draft.object.answers_to(&of.name)) =>
            {
                self.wiring.require_signal(of, section.findings);
            }
            _ => self.wiring.wanted.extend(of.clone()),
        }
        self.warn_if_impossible(when, of.as_ref(), drafts, section);
        Rule {
            name: read::name(section, "rule", index),
            when: when.name().into(),
            of: of.map(|of| of.name),
            once: section.flag("once").unwrap_or(false),
            then: section
                .sections("then")
                .iter()
                .filter_map(|action| self.action(action, drafts))
                .collect(),
            ..Rule::default()
        }
    }

    fn warn_if_impossible(
        &self,
        when: Event,
        of: Option<&Reference>,
        drafts: &[Draft],
        section: &Section,
    ) {
        let (what, fits): (_, fn(&Draft, &Blobs) -> bool) = match when {
            Event::Used => ("something with a `prompt`", |draft, _| draft.object.prompt.is_some()),
            Event::Opened | Event::Closed => ("a door", has::<Door>),
            _ => return,
        };
        let found = Vec::from_iter(
            drafts.iter().filter(|draft| of.is_some_and(|of| draft.object.answers_to(&of.name))),
        );
        // Being something's `switch` makes a thing usable too.
        let is_switch = |name: &Text| {
            drafts.iter().any(|draft| draft.switch().is_some_and(|switch| switch.name == *name))
        };
        if !found.is_empty()
            && !found
                .iter()
                .any(|draft| fits(draft, self.cache.blobs) || is_switch(&draft.object.name))
        {
            section
                .findings
                .warn(section.span_of("of"), format!("only {what} is ever {}", when.name()));
        }
    }

    fn action(&mut self, section: &Section, drafts: &[Draft]) -> Option<Action> {
        let [verb] =
            Vec::from_iter(Verb::ALL.iter().copied().filter(|verb| section.has(verb.name())))[..]
        else {
            section.error("", "an action has one verb, as in `{ open = \"gate\" }`");
            return None;
        };
        if verb == Verb::Say {
            let amount = section.number_in("seconds", 0.0..=3600.0);
            return Some(Action {
                verb,
                target: section.words("say")?,
                with: None,
                amount,
                arguments: Default::default(),
            });
        }
        let target = section.reference(verb.name())?;
        let mut action = Action {
            verb,
            target: target.name.clone(),
            with: None,
            amount: None,
            arguments: Default::default(),
        };
        if matches!(verb, Verb::View | Verb::EndView | Verb::Tune) {
            return self.view_action(section, action);
        }
        action.with = self.second_name(section, &action, drafts);
        if verb == Verb::Set {
            section.require("parameter", "\"steam\"");
            section.require("to", "1");
            (action.with, action.amount) =
                (section.text("parameter").map(Into::into), section.number_in("to", 0.0..=1.0));
            let known = Glazing::default().amounts().map(|(name, _)| name);
            if let Some(name) = action.with.as_ref().filter(|name| !known.contains(&&***name)) {
                section.error(
                    "parameter",
                    format!("glass has no parameter `{name}`; {}", suggest(name, known)),
                );
            }
        }
        self.require_fit(verb, target, drafts, section);
        Some(action)
    }

    fn view_action(&self, section: &Section, action: Action) -> Option<Action> {
        let amount = (action.verb == Verb::View)
            .then(|| section.number_in("seconds", 0.0..=3600.0))
            .flatten();
        let data = (action.verb != Verb::EndView)
            .then(|| section.section("with"))
            .flatten()
            .map(|with| with.data())
            .unwrap_or_default();
        let Some(entry) = self.playbook.get(&action.target) else {
            let suggestion = suggest(&action.target, views::names(&self.playbook));
            section.error(
                action.verb.name(),
                format!(
                    "no view, modifier, action or patch is called `{}`; {suggestion}",
                    action.target
                ),
            );
            return None;
        };
        Some(Action {
            amount,
            arguments: views::arguments(data, entry, section.findings),
            ..action
        })
    }

    /// Where something is spawned, whose mesh it gets, or which clip it plays.
    fn second_name(
        &mut self,
        section: &Section,
        action: &Action,
        drafts: &[Draft],
    ) -> Option<Text> {
        let key = match action.verb {
            Verb::Spawn => "at",
            Verb::Swap | Verb::Copy | Verb::Ghost => "from",
            Verb::Play => "clip",
            _ => return None,
        };
        if action.verb != Verb::Spawn {
            section.require(key, "\"NAME\"");
        }
        let name = section.reference(key)?;
        if action.verb == Verb::Play {
            let animation = drafts
                .iter()
                .filter(|draft| draft.object.answers_to(&action.target))
                .find_map(|draft| draft.object.unpack(self.cache.blobs).ok()?);
            animation
                .map_or(Ok(()), |animation| {
                    super::objects::require_clip(&animation, &name, section, self.cache.blobs)
                })
                .ok()?;
        } else {
            self.wiring.wanted.push(name.clone());
        }
        Some(name.name)
    }

    /// Checks that an action's target exists, and that the verb can do something to it.
    fn require_fit(&mut self, verb: Verb, target: Reference, drafts: &[Draft], section: &Section) {
        let (what, fits): (_, fn(&Draft, &Blobs) -> bool) = match verb {
            Verb::Open | Verb::Close => ("door or platform", |draft, blobs| {
                has::<Door>(draft, blobs) || has::<Platform>(draft, blobs)
            }),
            Verb::Lock | Verb::Unlock => ("door", has::<Door>),
            Verb::Play => ("model with animations", has::<crate::meshes::Animation>),
            Verb::Show | Verb::Hide | Verb::Remove => {
                ("thing in the world, not a template", |draft, _| !draft.is_template)
            }
            Verb::Set => ("surface", |draft, _| draft.fitting.is_some()),
            Verb::TurnOn | Verb::TurnOff => ("switch, projection or surface", |draft, blobs| {
                draft.plan.is_some()
                    || draft.fitting.is_some()
                    || matches!(
                        draft.object.unpack(blobs),
                        Ok(Some(Part { kind: Kind::Switch, .. }))
                    )
            }),
            _ => ("object", |_, _| true),
        };
        let found =
            Vec::from_iter(drafts.iter().filter(|draft| draft.object.answers_to(&target.name)));
        if !found.is_empty() && !found.iter().any(|draft| fits(draft, self.cache.blobs)) {
            section.error(
                verb.name(),
                format!("`{}` needs a {what}, and `{}` is none", verb.name(), target.name),
            );
        }
        self.wiring.wanted.push(target);
    }
}
