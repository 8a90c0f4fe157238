//! Playing inputs, to see whether they come to something.

use tintype_kernel::{Fault, Inputs, Text, Tick};
use tintype_replay::{Condition, Scene, Session, SessionError, SessionOptions, Trial};
use tintype_services::game;
use tokio::runtime::{Builder, Runtime};

use crate::command_files::Level;
use crate::failure::{Failure, Outcome};
use crate::{program, simulation};

#[derive(Clone)]
pub(super) enum Goal {
    Condition(Condition),
    Crash {
        /// The services at fault, which the first trial shows.
        culprits: Option<Vec<Text>>,
        /// If it takes a sync test to show it, how far that goes back.
        sync_test_ticks: Option<u64>,
    },
}

impl Goal {
    pub(super) fn sync_test_ticks(&self) -> Option<u64> {
        if let Self::Crash { sync_test_ticks, .. } = self { *sync_test_ticks } else { None }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Start {
    /// From tick 0, as a script would.
    Afresh,
    /// From where the inputs part from the last trial's.
    Onward,
}

/// Plays one trial after another, on one thread at a time.
pub(super) struct Trials<'a> {
    player: Player<'a>,
    runtime: Runtime,
}

struct Player<'a> {
    level: &'a Level,
    goal: Goal,
    /// The last trial's session, and the inputs of its ticks that did not come to the goal.
    last: Option<(Session, Vec<Inputs>)>,
}

impl<'a> Trials<'a> {
    pub(super) fn new(level: &'a Level, goal: Goal) -> Outcome<Self> {
        let runtime = Builder::new_current_thread().build().map_err(Failure::trouble)?;
        Ok(Self { player: Player { level, goal, last: None }, runtime })
    }

    /// One for another thread, with the same goal.
    pub(super) fn another(&self) -> Outcome<Self> {
        Self::new(self.player.level, self.player.goal.clone())
    }

    /// Fails if the level cannot be opened, which would pass for inputs that never come to the goal.
    pub(super) fn check_level(&self) -> Outcome<()> {
        let level = self.player.level;
        self.runtime.block_on(async {
            simulation::open(&mut simulation::unrecorded(level), level).await.map(drop)
        })
    }

    pub(super) fn play(&mut self, inputs: &[Inputs], start: Start) -> Trial {
        self.player.last.take_if(|_| start == Start::Afresh);
        self.runtime.block_on(self.player.play(inputs))
    }
}

impl Player<'_> {
    async fn play(&mut self, inputs: &[Inputs]) -> Trial {
        let ticks = [&[game::opening(&self.level.file)], inputs].concat();
        let (mut session, mut played) = self.as_far_as(&ticks).await.unwrap_or_else(|| {
            let mut options = SessionOptions::default();
            options.sync_test_ticks = self.goal.sync_test_ticks();
            let kernel = simulation::build(program::game().kernel(&self.level.blobs));
            (Session::new(kernel, options, None), Vec::new())
        });
        let mut is_shown = false;
        for inputs in &ticks[played.len()..] {
            // A script could not give a `goto` that removing ticks has left pointing at the future.
            if game::goes_to(inputs).is_some_and(|tick| tick > session.timeline().last()) {
                break;
            }
            let outcome = session.step(inputs.clone()).await;
            let has_failed = outcome.is_err();
            is_shown = match (outcome, &mut self.goal) {
                (Ok(entry), Goal::Condition(it)) => {
                    it.holds(Scene::at_end(session.timeline(), &entry.state))
                }
                (Err(error), Goal::Crash { culprits, .. }) => {
                    let at_fault = services_at_fault(error);
                    *culprits.get_or_insert_with(|| at_fault.clone()) == at_fault
                }
                _ => false,
            };
            if is_shown || has_failed {
                break;
            }
            played.push(inputs.clone());
        }
        let trial = if is_shown { Trial::Shown(played.len()) } else { Trial::NotShown };
        self.last = Some((session, played));
        trial
    }

    /// The last session, taken back to what it has in common with some ticks.
    async fn as_far_as(&mut self, ticks: &[Inputs]) -> Option<(Session, Vec<Inputs>)> {
        let (mut session, mut played) = self.last.take()?;
        let shared = played.iter().zip(ticks).take_while(|(a, b)| a == b).count();
        let last = session.forget_after(Tick(shared.checked_sub(1)? as u64)).await.ok()?;
        played.truncate(last.0 as usize + 1);
        Some((session, played))
    }
}

fn services_at_fault(error: SessionError) -> Vec<Text> {
    match error {
        SessionError::Fault {
            fault: Fault::Panicked { service, .. } | Fault::Failed { service, .. },
            ..
        } => vec![service],
        SessionError::Diverged(divergence) => divergence.services,
        _ => Vec::new(),
    }
}
