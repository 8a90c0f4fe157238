//! From an event to a rule's actions, by way of its guard and its waits.

use tintype_kernel::{Cells, Context, Handled, RowId, Text, Tick, WorldTick};

use super::core_verbs::{WAIT, WAIT_UNTIL};
use super::{Action, Guard, Happened, Rule, Wait, actions};
use crate::Conditions;
use crate::registrar::Feature;

/// Its conditions are only a cache.
#[derive(Default)]
pub(super) struct Firing(Conditions);

impl Firing {
    pub(super) fn hear(&mut self, happened: &Happened, cx: &mut Context) -> Handled {
        let listens = |(_, cells): &(RowId, &Cells)| {
            &*Rule::when.read(cells) == happened.event.name()
                && Rule::of.read(cells).is_none_or(|of| happened.is_about(&of))
                && Feature::Signals.is_on(cx.state())
        };
        for id in
            Vec::from_iter(cx.state().rows::<Rule>().cells().filter(listens).map(|(id, _)| id))
        {
            match cx.get::<Guard>(id) {
                _ if !may_fire(id, cx) => {}
                Some(guard) => self.count(id, guard, happened, cx),
                None => self.fire(id, cx),
            }
        }
        Ok(())
    }

    /// Ends the counts whose time is up, and tests the rules that have only conditions.
    pub(super) fn watch(&mut self, cx: &mut Context) -> Handled {
        let guards =
            cx.state().rows::<Guard>().iter().filter(|_| Feature::Signals.is_on(cx.state()));
        for (id, guard) in Vec::from_iter(guards) {
            if guard.deadline.is_some_and(|deadline| deadline < cx.world_tick()) {
                self.refuse(id, guard, cx);
            } else if cx.state().rows().cell(id, Rule::when).is_some_and(|when| when.is_empty())
                && may_fire(id, cx)
                && self.all_hold(&guard.conditions, cx) != guard.was_true
            {
                cx.set(id, Guard::was_true, !guard.was_true);
                match guard.was_true {
                    true => self.refuse(id, Guard { was_true: false, ..guard }, cx),
                    false => self.fire(id, cx),
                }
            }
        }
        Ok(())
    }

    /// Goes on with the rules that have waited long enough.
    pub(super) fn resume(&mut self, cx: &mut Context) -> Handled {
        let is_due = |(_, cells): &(RowId, &Cells)| Wait::resumes.read(cells) <= cx.world_tick();
        for id in Vec::from_iter(cx.state().rows::<Wait>().cells().filter(is_due).map(|(id, _)| id))
        {
            if let Some(wait) =
                cx.get::<Wait>(id).filter(|wait| self.all_hold(wait.awaits.as_slice(), cx))
            {
                self.run(id, &wait.remainder, cx);
            }
        }
        Ok(())
    }

    fn count(&mut self, id: RowId, mut guard: Guard, happened: &Happened, cx: &mut Context) {
        if let Some(next) =
            guard.sequence.get(guard.tally as usize).filter(|next| !happened.is_about(next))
        {
            if !guard.sequence.iter().any(|label| label != next && happened.is_about(label)) {
                return;
            }
            // An `else` may undo what has just happened, so only without one is that a new start.
            if !guard.otherwise.is_empty() || !happened.is_about(&guard.sequence[0]) {
                return self.refuse(id, guard, cx);
            }
            guard.tally = 0;
        }
        if guard.tally == 0 {
            guard.deadline = guard.within_ticks.map(|ticks| after(ticks, cx));
        }
        guard.tally += 1;
        if guard.tally < guard.times {
            cx.put(id, &guard);
        } else if self.all_hold(&guard.conditions, cx) {
            cx.put(id, &Guard { tally: 0, deadline: None, ..guard });
            self.fire(id, cx);
        } else {
            self.refuse(id, guard, cx);
        }
    }

    fn all_hold(&mut self, conditions: &[Text], cx: &Context) -> bool {
        conditions.iter().all(|condition| self.0.holds(condition, cx.state()))
    }

    fn fire(&mut self, id: RowId, cx: &mut Context) {
        let Some(rule) = cx.get::<Rule>(id) else { return };
        cx.set(id, Rule::fired, rule.fired.saturating_add(1));
        cx.set(id, Rule::last, Some(cx.world_tick()));
        self.run(id, &rule.then, cx);
    }

    fn refuse(&mut self, id: RowId, guard: Guard, cx: &mut Context) {
        let refused = Some(cx.world_tick());
        cx.put(id, &Guard { tally: 0, deadline: None, refused, ..guard.clone() });
        if guard.refused != refused && !guard.otherwise.is_empty() {
            self.run(id, &guard.otherwise, cx);
        }
    }

    /// Does some of a rule's actions, up to the first that waits. What it was waiting to do is given up.
    fn run(&mut self, id: RowId, mut actions: &[Action], cx: &mut Context) {
        cx.remove::<Wait>(id);
        while let Some(action) = actions.split_off_first() {
            let (ticks, awaits) = match &*action.verb {
                WAIT => ((action.amount.unwrap_or(0.0) * Tick::RATE as f32).round() as u32, None),
                WAIT_UNTIL if !self.0.holds(&action.target, cx.state()) => {
                    (1, Some(action.target.clone()))
                }
                _ => {
                    actions::perform(action, cx);
                    continue;
                }
            };
            let name = cx.state().rows().cell(id, Rule::name).unwrap_or_default();
            let (resumes, remainder) = (after(ticks.max(1), cx), actions.to_vec());
            return cx.put(id, &Wait { name, resumes, awaits, remainder });
        }
    }
}

fn may_fire(id: RowId, cx: &Context) -> bool {
    let rules = cx.state().rows();
    let last = rules.cell(id, Rule::last).flatten();
    last.is_none_or(|last| last != cx.world_tick() && rules.cell(id, Rule::once) == Some(false))
}

fn after(ticks: u32, cx: &Context) -> WorldTick {
    WorldTick(cx.world_tick().0.saturating_add(ticks.into()))
}
