//! The steps recorder: world time, key moments, and turning the rewind key into rewinds.
//!
//! A session service, so it outlives the rewinds that it asks for. Owns `steps`, `gestures` and
//! `moments`. Receives inputs and [`KeyMoment`].

mod gesture;
mod rows;

use tintype_kernel::{
    Command, Context, Declaration, Handled, Kind, Lineage, Phase, PlayerInput, RowId, Service,
    Tick, WorldTick,
};

use crate::Action;
use crate::commands::GO_TO;
use crate::registrar::Stage;
use gesture::TimeRequest;

pub use rows::{Clock, Gesture, KeyMoment, Moment, Occasion};

/// A return to a key moment takes at most this long.
const GLIDE_TICKS: u64 = 5 * Tick::RATE as u64 / 2;

#[derive(Default)]
pub(crate) struct Steps {
    /// World ticks that the rewind key asks for in this tick.
    asked: Option<u64>,
    /// Whether this tick has a command, which the world must not miss.
    commanded: bool,
    /// The tick that a command asks for.
    ordered: Option<Tick>,
}

impl Service for Steps {
    const NAME: &'static str = "steps";
    const KIND: Kind = Kind::Session;

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Clock>().owns::<Gesture>().owns::<Moment>();
        service.on(Self::command).on(Self::input).on_phase(Phase::Input, Self::decide);
        service.on(Self::key_moment);
    }
}

impl Steps {
    fn command(&mut self, command: &Command, _: &mut Context) -> Handled {
        match command.argument_of(GO_TO) {
            Some(tick) => self.ordered = Some(tick),
            None => self.commanded |= !crate::roster::is_own(command),
        }
        Ok(())
    }

    fn input(&mut self, input: &PlayerInput, cx: &mut Context) -> Handled {
        let id = RowId::from(input.player);
        let speed = cx.state().rows().cell(RowId::ONLY, Stage::rewind_speed).unwrap_or(0.0);
        let mut gesture = cx.get::<Gesture>(id).unwrap_or_default();
        match gesture.follow(Action::from(input.input).keys, speed) {
            TimeRequest::Play => {}
            TimeRequest::Rewind { ticks, first } => {
                // The first tap of two already rewinds, so the goal is chosen before it does.
                if first {
                    gesture.goal = choose_goal(cx);
                }
                self.asked = self.asked.max(Some(ticks));
                cx.set(RowId::ONLY, Clock::asker, input.player);
            }
            TimeRequest::Return => {
                let lineage = past(cx);
                let distance = now(&lineage).1.0.saturating_sub(lineage.world_tick(gesture.goal).0);
                let pace = distance.div_ceil(GLIDE_TICKS).max(speed.ceil() as u64).max(1);
                cx.edit(RowId::ONLY, |clock: &mut Clock| {
                    (clock.goal, clock.pace, clock.asker) = (Some(gesture.goal), pace, input.player)
                });
            }
        }
        cx.put(id, &gesture);
        Ok(())
    }

    /// Runs after every input of the tick has been heard.
    fn decide(&mut self, cx: &mut Context) -> Handled {
        let Self { asked, commanded, ordered } = std::mem::take(self);
        let lineage = past(cx);
        let (present, age) = now(&lineage);
        let mut clock = cx.get::<Clock>(RowId::ONLY).unwrap_or_default();
        let back = |ticks: u64| WorldTick(age.0.saturating_sub(ticks)).max(clock.earliest);
        let target = match (clock.goal, asked) {
            _ if commanded || lineage.latest().is_none() => None,
            _ if let Some(tick) = ordered.filter(|&tick| tick <= present) => {
                (clock.goal, clock.earliest) = (None, clock.earliest.min(lineage.world_tick(tick)));
                Some(tick)
            }
            (Some(goal), _)
                if lineage.world_tick(goal) < clock.earliest
                    && back(clock.pace) == clock.earliest =>
            {
                clock.goal = None;
                lineage.ancestor(present, clock.earliest)
            }
            (Some(goal), _) if back(clock.pace) <= lineage.world_tick(goal) => clock.goal.take(),
            (Some(_), _) => lineage.ancestor(present, back(clock.pace)),
            (None, Some(ticks)) => lineage.ancestor(present, back(ticks)),
            (None, None) => None,
        };

        clock.rewinding = target.is_some();
        clock.world_tick = target.map_or(cx.world_tick(), |target| lineage.world_tick(target));
        if let Some(limit) =
            cx.state().rows().cell(RowId::ONLY, Stage::rewind_limit_ticks).flatten()
        {
            clock.earliest =
                clock.earliest.max(WorldTick(clock.world_tick.0.saturating_sub(limit)));
        }
        cx.forget_before(clock.earliest);
        cx.put(RowId::ONLY, &clock);
        if let Some(target) = target {
            cx.rewind_to(target);
        }
        Ok(())
    }

    fn key_moment(&mut self, &KeyMoment { occasion }: &KeyMoment, cx: &mut Context) -> Handled {
        cx.put(RowId(past(cx).next().0), &Moment { occasion, world_tick: cx.world_tick() });
        cx.note_moment(occasion.name());
        Ok(())
    }
}

fn past(cx: &Context) -> Lineage {
    cx.lineage().cloned().unwrap_or_default()
}

fn now(lineage: &Lineage) -> (Tick, WorldTick) {
    let present = lineage.latest().unwrap_or_default();
    (present, lineage.world_tick(present))
}

/// The tick just before the last key moment, or the start. Going there undoes that moment, so
/// going again leads to the one before. Moments that have been undone are forgotten on the way.
fn choose_goal(cx: &mut Context) -> Tick {
    let lineage = past(cx);
    let gliding_to = cx.state().rows().cell(RowId::ONLY, Clock::goal).flatten();
    let from = gliding_to.unwrap_or(now(&lineage).0);
    loop {
        let Some((id, moment)) = cx.state().rows::<Moment>().iter().next_back() else {
            return Tick(0);
        };
        if lineage.leads_to(Tick(id.0), from) {
            let before = WorldTick(moment.world_tick.0.saturating_sub(1));
            return lineage.ancestor(from, before).unwrap_or_default();
        }
        cx.remove::<Moment>(id);
    }
}
