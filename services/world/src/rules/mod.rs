//! Rules: what a level does when something happens.
//!
//! Owns `rules` and `speech`. Receives [`Happened`], [`Used`], [`Solve`] and the photos' [`Hook`]s. Sends
//! [`Begun`], and whatever the actions need. A mechanic adds the [`Event`]s that it announces, and its [`Verb`]s.

mod actions;
mod events;
mod keys;
mod rows;
mod target;

use tintype_kernel::{
    Cells, Command, Context, Declaration, Handled, Message, Phase, RowId, Service,
};

use crate::level::{LevelPart, LevelStep};
use crate::photo::{Hook, Stage};
use crate::player::Used;
use crate::registrar::{Feature, Object, Solve};
use crate::{GameBuilder, Mechanic};

pub use actions::{Verb, called};
pub use events::{Event, EventSource, Happened};
pub use rows::{Action, Arguments, Rule, Speech};

const RULES: LevelPart<Vec<Rule>> = LevelPart::new("rules");

/// `[[rule]]`, with the core's own events and actions.
pub struct Rules;

impl Mechanic for Rules {
    const NAME: &'static str = "rules";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| RuleService)
            .add(LevelStep::End(keys::read))
            .add(Event::START)
            .add(Event::SOLVED);
        game.add(
            Event::USED.of("something with a `prompt`", |draft, _| draft.object.prompt.is_some()),
        );
        Stage::ALL.iter().for_each(|stage| _ = game.add(Event::new(stage.name())));
        actions::add_core_verbs(game);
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

struct RuleService;

impl Service for RuleService {
    const NAME: &'static str = "rules";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Rule>().owns::<Speech>().on(Self::load).on(Self::begin);
        service.on_phase(Phase::React, Self::hush).only_while::<Speech>();
        service.on(|_, happened, cx| fire(happened, cx)).only_while::<Rule>();
        service.on(|_, used: &Used, cx| raise(used.object, Event::USED, cx)).only_while::<Rule>();
        service
            .on(|_, solve: &Solve, cx| raise(solve.exit, Event::SOLVED, cx))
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
        Ok(())
    }

    fn begin(&mut self, _: &Begin, cx: &mut Context) -> Handled {
        fire(&Happened::named("", Event::START), cx)?;
        cx.send(Begun);
        Ok(())
    }

    fn hook(&mut self, hook: &Hook, cx: &mut Context) -> Handled {
        let event = Event::new(hook.stage.name());
        hook.subjects.iter().try_for_each(|subject| fire(&Happened::to(&subject.object, event), cx))
    }

    fn hush(&mut self, cx: &mut Context) -> Handled {
        if cx
            .state()
            .rows()
            .cell(RowId::ONLY, Speech::until)
            .is_some_and(|until| until <= cx.world_tick())
        {
            cx.remove::<Speech>(RowId::ONLY);
        }
        Ok(())
    }
}

fn raise(object: RowId, event: Event, cx: &mut Context) -> Handled {
    cx.get::<Object>(object).map_or(Ok(()), |object| fire(&Happened::to(&object, event), cx))
}

fn fire(happened: &Happened, cx: &mut Context) -> Handled {
    let waits = |(_, cells): &(RowId, &Cells)| {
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
        rule.then.iter().for_each(|action| actions::perform(action, cx));
    }
    Ok(())
}
