//! Goes through a script, one tick's inputs at a time.

use tintype_kernel::Inputs;
use tintype_replay::Session;

use super::steer::{Progress, Steering};
use super::{Order, Script};
use crate::game::FIRST_PLAYER;
use crate::{Action, Keys, Problem};

/// Plays a script as the first player.
#[derive(Clone, Debug)]
pub struct Driver {
    script: Script,
    /// The line that is being carried out.
    line: usize,
    progress: Progress,
    /// The keys that `hold` has left down.
    held: Keys,
}

impl Driver {
    /// A driver at the script's first line.
    pub fn new(script: Script) -> Self {
        Self { script, line: 0, progress: Progress::default(), held: Keys::default() }
    }

    /// The inputs for the session's next tick, or `None` when the script has ended. Lines that
    /// take no time are carried out on the way. An error is a line that failed.
    pub fn next(&mut self, session: &mut Session) -> Result<Option<Inputs>, Problem> {
        while let Some(line) = self.script.lines.get(self.line) {
            let fail = |message| self.script.source.problem(Some(line.span.clone()), message);
            match &line.order {
                Order::Hold(key) => self.held = self.held | *key,
                Order::Release(key) => self.held = self.held.without(*key),
                Order::Mark(name) => session.mark(name),
                &Order::GoTo(tick) if tick > session.timeline().last() => {
                    return Err(fail(format!("tick {tick} is not in the past")));
                }
                &Order::GoTo(tick) => {
                    self.line += 1;
                    return Ok(Some(crate::game::going_to(tick)));
                }
                Order::Expect(condition) => {
                    let verdict = condition.test(session.state());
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
                    let steering = Steering::new(session, self.held, &mut self.progress);
                    if let Some(action) =
                        steering.and_then(|steering| steering.follow(order)).map_err(fail)?
                    {
                        self.progress.ticks += 1;
                        return Ok(Some(Inputs::of(FIRST_PLAYER, action.into())));
                    }
                }
            }
            (self.line, self.progress) = (self.line + 1, Progress::default());
        }
        Ok(None)
    }

    /// The inputs of a player who does nothing.
    pub fn idle() -> Inputs {
        Inputs::of(FIRST_PLAYER, Action::default().into())
    }
}
