//! Rules: what a level does when something happens.
//!
//! Owns `rules`, `guards`, `waits`, `variables`, `speech`, `dialogue` and `sounds`.
//! Receives [`Happened`], [`Used`], [`Solve`] and the photos' [`Hook`]s. Sends
//! [`Begun`], and whatever the actions need. A mechanic adds the [`Event`]s that it announces, and its [`Verb`]s.

mod actions;
mod conditions;
mod core_verbs;
mod events;
mod firing;
mod keys;
mod rows;
mod speech;
mod target;
mod variables;

use tintype_kernel::{Command, Context, Declaration, Handled, Message, Phase, RowId, Service};

use crate::level::{LevelPart, LevelStep};
use crate::photo::{Hook, Stage};
use crate::player::Used;
use crate::registrar::{Object, Solve};
use crate::sound::Played;
use crate::{GameBuilder, Mechanic};
use firing::Firing;

pub use actions::{Verb, called};
pub use events::{Event, EventSource, Happened};
pub use rows::{Action, Arguments, Guard, Line, Rule, Speech, Variable, Wait};

const RULES: LevelPart<Vec<Rule>> = LevelPart::new("rules");
const GUARDS: LevelPart<Vec<(RowId, Guard)>> = LevelPart::new("guards");

/// `[[rule]]`, with the core's own events and actions.
pub struct Rules;

impl Mechanic for Rules {
    const NAME: &'static str = "rules";

    fn build(&self, game: &mut GameBuilder) {
        game.service(RuleService::default)
            .add(LevelStep::End(keys::read))
            .add(Event::START)
            .add(Event::SOLVED);
        game.add(
            Event::USED.of("something with a `prompt`", |draft, _| draft.object.prompt.is_some()),
        );
        Stage::ALL.iter().for_each(|stage| _ = game.add(Event::new(stage.name())));
        core_verbs::add_to(game);
        variables::add_to(game);
    }
}

/// The level stands, so its rules can start.
struct Begin;

impl Message for Begin {
    const NAME: &'static str = "begin";
}

/// The rules of the level's start have fired. It comes after all that they sent.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Begun;

impl Message for Begun {
    const NAME: &'static str = "begun";
}

#[derive(Default)]
struct RuleService {
    firing: Firing,
}

impl Service for RuleService {
    const NAME: &'static str = "rules";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Rule>().owns::<Speech>().on(Self::load).on(Self::begin);
        service.owns::<Guard>().owns::<Wait>().owns::<Variable>().owns::<Line>().owns::<Played>();
        service.on_phase(Phase::React, |_, cx| speech::go_on(cx)).only_while::<Speech>();
        service.on_phase(Phase::React, |own, cx| own.firing.resume(cx)).only_while::<Wait>();
        service.on_phase(Phase::React, |own, cx| own.firing.watch(cx)).only_while::<Guard>();
        service.on(|own, happened, cx| own.firing.hear(happened, cx)).only_while::<Rule>();
        service
            .on(|own, used: &Used, cx| own.raise(used.object, Event::USED, cx))
            .only_while::<Rule>();
        service
            .on(|own, solve: &Solve, cx| own.raise(solve.exit, Event::SOLVED, cx))
            .only_while::<Rule>();
        service.on(Self::hook).only_while::<Rule>();
    }
}

impl RuleService {
    fn load(&mut self, command: &Command, cx: &mut Context) -> Handled {
        if let Some(rules) = RULES.loaded_by(command, cx)? {
            rules.iter().zip(0..).for_each(|(rule, id)| cx.put(RowId(id), rule));
            cx.send_in(Phase::React, Begin);
        }
        for (id, guard) in GUARDS.loaded_by(command, cx)?.into_iter().flatten() {
            cx.put(id, &guard);
        }
        for (name, value) in variables::VARIABLES.loaded_by(command, cx)?.into_iter().flatten() {
            cx.put(RowId::of_name(&name), &Variable { name, value });
        }
        Ok(())
    }

    fn begin(&mut self, _: &Begin, cx: &mut Context) -> Handled {
        self.firing.hear(&Happened::named("", Event::START), cx)?;
        cx.send(Begun);
        Ok(())
    }

    fn hook(&mut self, hook: &Hook, cx: &mut Context) -> Handled {
        let event = Event::new(hook.stage.name());
        let mut events = hook.subjects.iter().map(|subject| Happened::to(&subject.object, event));
        events.try_for_each(|happened| self.firing.hear(&happened, cx))
    }

    fn raise(&mut self, object: RowId, event: Event, cx: &mut Context) -> Handled {
        let happened = cx.get::<Object>(object).map(|object| Happened::to(&object, event));
        happened.map_or(Ok(()), |happened| self.firing.hear(&happened, cx))
    }
}
