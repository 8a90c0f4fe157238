//! Goes through a script, one tick's inputs at a time.

use std::collections::BTreeMap;

use tintype_kernel::{Command, Input, Inputs, PlayerId, State};
use tintype_replay::{Scene, Session, Timeline, unseen_names};

use super::steer::{Progress, Steering};
use super::{Line, Order, Script};
use crate::commands::FIRST_PLAYER;
use crate::{Action, Game, Keys, Problem, Source};

/// Plays a script, as the first player unless it says otherwise.
#[derive(Clone, Debug)]
pub struct Driver {
    script: Script,
    /// The line that is being carried out.
    line: usize,
    progress: Progress,
    who: PlayerId,
    /// For each player that it has steered, the keys that `hold` has left down.
    held: BTreeMap<PlayerId, Keys>,
    /// For the next tick.
    commands: Vec<Command>,
    warnings: Vec<Problem>,
    has_checked_names: bool,
}

impl Driver {
    /// A driver at the script's first line.
    pub fn new(script: Script) -> Self {
        Self {
            script,
            line: 0,
            progress: Progress::default(),
            who: FIRST_PLAYER,
            held: BTreeMap::new(),
            commands: Vec::new(),
            warnings: Vec::new(),
            has_checked_names: false,
        }
    }

    /// One with no lines yet, which is [fed](Self::feed) more each time that it has run out.
    pub(super) fn fed_by_line(source: Source) -> Self {
        Self { has_checked_names: true, ..Self::new(Script { source, lines: Vec::new() }) }
    }

    pub(super) fn feed(&mut self, line: Line) {
        self.script.lines.push(line);
    }

    /// Takes the line that is being carried out as complete.
    pub(super) fn cut_short(&mut self) {
        (self.line, self.progress) = (self.script.lines.len(), Progress::default());
    }

    pub(super) fn who(&self) -> PlayerId {
        self.who
    }

    pub(super) fn into_source(self) -> Source {
        self.script.source
    }

    /// Whether the script has ended.
    pub fn is_over(&self) -> bool {
        self.line >= self.script.lines.len()
    }

    /// The lines since the last call that were carried out, but may not have done what was meant.
    pub fn take_warnings(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.warnings)
    }

    /// The inputs for the session's next tick, or `None` when the script has ended. Lines that
    /// take no time are carried out on the way. An error is a line that failed.
    pub fn next(&mut self, session: &mut Session) -> Result<Option<Inputs>, Problem> {
        let state = session.state().clone();
        self.follow(session, &state, None)
    }

    /// The next input of a client, which is one player and reads a prediction. Until the host has `settled`
    /// every input, a line that needs more than the player's own walk waits, and this gives `None`.
    pub fn next_remote(
        &mut self,
        session: &mut Session,
        foreseen: &State,
        player: PlayerId,
        settled: bool,
    ) -> Result<Option<Input>, Problem> {
        self.who = player;
        Ok(self
            .follow(session, foreseen, Some(settled))?
            .and_then(|inputs| inputs.players.get(&player).copied()))
    }

    fn follow(
        &mut self,
        session: &mut Session,
        state: &State,
        settled: Option<bool>,
    ) -> Result<Option<Inputs>, Problem> {
        while let Some(line) = self.script.lines.get(self.line) {
            let fail = |message| self.script.source.problem(Some(line.span.clone()), message);
            if let (&Order::As(player), None) = (&line.order, settled) {
                self.who = player;
            }
            let held = self.held.entry(self.who).or_default();
            match &line.order {
                order if settled.is_some() && order.needs_the_host() => {
                    return Err(fail(super::NOT_FOR_CLIENTS.into()));
                }
                Order::Expect(_)
                | Order::Mark(_)
                | Order::Select(_)
                | Order::Take
                | Order::Place
                | Order::Roll(_)
                | Order::RewindBy(_)
                    if settled == Some(false) =>
                {
                    return Ok(None);
                }
                Order::Roster(command) => self.commands.push(command.clone()),
                Order::Together { players, ticks } if self.progress.ticks < *ticks => {
                    self.progress.ticks += 1;
                    let commands = std::mem::take(&mut self.commands);
                    return Ok(Some(Inputs { commands, players: players.clone() }));
                }
                Order::Hold(key) => *held = *held | *key,
                Order::Release(key) => *held = held.without(*key),
                Order::Mark(name) => session.mark(name),
                &Order::GoTo(tick) if tick > session.timeline().last() => {
                    return Err(fail(format!("tick {tick} is not in the past")));
                }
                &Order::GoTo(tick) => {
                    self.line += 1;
                    return Ok(Some(crate::commands::going_to(tick)));
                }
                Order::Expect(condition) => {
                    let verdict = condition.test(Scene::at_end(session.timeline(), state));
                    if !verdict.holds {
                        let (text, tick) = (
                            &self.script.source.text()[line.span.clone()],
                            session.timeline().last(),
                        );
                        return Err(fail(format!(
                            "`{text}` failed at tick {tick}: found {}",
                            verdict.found
                        )));
                    }
                }
                order => {
                    let steering = Steering::new(
                        Game::of_kernel(session.kernel()),
                        state,
                        Some(session.timeline()),
                        self.who,
                        *held,
                        &mut self.progress,
                    );
                    if let Some(action) = steering.follow(order).map_err(fail)? {
                        self.progress.ticks += 1;
                        let others = self.held.iter().map(|(&player, &keys)| {
                            (player, Action { keys, ..Action::default() }.into())
                        });
                        return Ok(Some(Inputs {
                            players: others.chain([(self.who, action.into())]).collect(),
                            commands: std::mem::take(&mut self.commands),
                        }));
                    }
                }
            }
            self.warnings.extend(std::mem::take(&mut self.progress).warning.map(fail));
            self.line += 1;
        }
        if !self.commands.is_empty() && !self.has_checked_names {
            let line =
                self.script.lines.iter().rfind(|line| matches!(line.order, Order::Roster(_)));
            let cause = "this goes with the next tick, and there is none; add `wait 1`";
            return Err(self.script.source.problem(line.map(|line| line.span.clone()), cause));
        }
        if !std::mem::replace(&mut self.has_checked_names, true) {
            self.check_names(session.timeline())?;
        }
        Ok(None)
    }

    /// Only at the end is it known that a name is in no tick.
    fn check_names(&mut self, timeline: &Timeline) -> Result<(), Problem> {
        let lines = self.script.lines.iter();
        let (spans, conditions): (Vec<_>, Vec<_>) =
            lines.filter_map(|line| Some((&line.span, line.order.condition()?))).unzip();
        let mut slip = None;
        for name in unseen_names(timeline, conditions) {
            let problem =
                self.script.source.problem(Some(spans[name.condition].clone()), name.message);
            match slip {
                None if name.is_slip => slip = Some(problem),
                _ if self.warnings.len() < tintype_level::MAX_PROBLEMS => {
                    self.warnings.push(problem)
                }
                _ => {}
            }
        }
        slip.map_or(Ok(()), Err)
    }

    /// The inputs of a player who does nothing.
    pub fn idle() -> Inputs {
        Inputs::of(FIRST_PLAYER, Action::default().into())
    }
}
