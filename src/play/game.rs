//! The simulation's thread: ticks in real time, level after level, each with its recording.

use std::fs::File;
use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use tintype_kernel::{Blobs, Inputs, RowId, State, Tick};
use tintype_replay::{Pace, Session, SessionOptions};
use tintype_services::game::{self, FIRST_PLAYER};
use tintype_services::registrar::Stage;
use tintype_services::script::Driver;

use super::Programme;
use super::motions::{Backlog, Motion, Odometer};
use crate::failure::{Failure, Outcome};
use crate::interrupt::Interrupt;
use crate::library::{self, Level, Library};
use crate::output;
use crate::simulation::{self, Destination};

pub(super) const TICK: Duration = Duration::from_nanos(1_000_000_000 / Tick::RATE as u64);

/// After a longer stall the game goes on from now, instead of hurrying to catch up.
const MAX_LAG: Duration = Duration::from_millis(250);

/// How long a solved level stays before the next one loads.
const APPLAUSE_TICKS: u32 = 90;

/// What the window needs to draw the time around one tick.
#[derive(Clone)]
pub(super) struct View {
    pub state: State,
    pub previous: State,
    pub blobs: Blobs,
    /// When the tick was due.
    pub at: Instant,
    /// How much of the player's looking the state has; `None` while looking does nothing.
    pub looked: Option<Odometer>,
    pub notice: Option<String>,
}

/// The window's end of a running game.
pub(super) struct Link {
    pub motions: Sender<Motion>,
    /// Holds only the latest. It hangs up when the game is over.
    pub views: Receiver<View>,
    thread: JoinHandle<Outcome<()>>,
}

impl Link {
    pub(super) fn start(programme: Programme) -> Outcome<Self> {
        let (motions, heard) = crossbeam_channel::bounded(1 << 16);
        let (shown, views) = crossbeam_channel::bounded(1);
        let Programme { level, script, take_over, output } = programme;
        let game = Game {
            motions: heard,
            views: shown,
            unseen: views.clone(),
            backlog: Backlog::default(),
            interrupt: Interrupt::listen(),
            driver: script.map(Driver::new),
            take_over,
            due: Instant::now(),
        };
        let thread = std::thread::Builder::new().name("simulation".into());
        let thread =
            thread.spawn(move || simulation::block_on(NonZeroUsize::MIN, game.run(level, output)));
        Ok(Self { motions, views, thread: thread.map_err(Failure::trouble)? })
    }

    /// Ends the game, and waits until its recording is complete.
    pub(super) fn finish(self) -> Outcome<()> {
        drop(self.motions);
        self.thread
            .join()
            .unwrap_or_else(|_| Err(Failure::trouble("the simulation stopped unexpectedly")))
    }
}

struct Game {
    motions: Receiver<Motion>,
    views: Sender<View>,
    /// For taking back a view that the window was too slow for.
    unseen: Receiver<View>,
    backlog: Backlog,
    interrupt: Interrupt,
    driver: Option<Driver>,
    take_over: bool,
    /// When the next tick should run.
    due: Instant,
}

/// What happened while waiting for a tick.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Heard {
    Nothing,
    Press,
    Goodbye,
}

impl Game {
    async fn run(mut self, mut level: Level, output: Option<PathBuf>) -> Outcome<()> {
        let mut path = output.clone().map_or_else(|| new_recording(&level, None), Ok)?;
        loop {
            let destination = Some(Destination { path: &path, pace: Pace::RealTime });
            let mut session = simulation::session(
                &level,
                game::kernel(&level.blobs),
                SessionOptions::default(),
                destination,
            )?;
            let next = self.play(&mut session, &level).await;
            let recorded = session.recording_error().is_none();
            let next = simulation::finish(session, next);
            if recorded {
                output::tell(format_args!("recorded {}", path.display()));
            }
            let Some(next) = next? else { return Ok(()) };
            path = new_recording(&next, output.as_deref())?;
            level = next;
        }
    }

    /// Plays one level, and gives the next if an exit leads to one.
    async fn play(&mut self, session: &mut Session, level: &Level) -> Outcome<Option<Level>> {
        let state = session.step(game::opening(&level.file)).await?.state;
        self.due = Instant::now();
        let mut view = View {
            previous: state.clone(),
            state,
            blobs: session.blobs().clone(),
            at: self.due,
            looked: None,
            notice: None,
        };
        let (mut paused, mut solved_ticks) = (false, 0);
        loop {
            drop(self.unseen.try_recv());
            drop(self.views.try_send(view.clone()));
            let heard = self.wait();
            let played = Inputs::of(FIRST_PLAYER, self.backlog.action().into());
            if heard == Heard::Goodbye {
                return Ok(None);
            }
            if paused && heard != Heard::Press {
                continue;
            }
            let scripted = self
                .driver
                .as_mut()
                .map(|driver| driver.next(session))
                .transpose()
                .map_err(Failure::of_line)?;
            let inputs = match scripted {
                Some(Some(inputs)) => inputs,
                Some(None) if !self.take_over => return Ok(None),
                Some(None) | None => {
                    self.driver = None;
                    played
                }
            };

            let stepped = session.step(inputs).await;
            view.previous = std::mem::replace(&mut view.state, session.state().clone());
            view.at = self.due;
            match stepped {
                Ok(_) if std::mem::take(&mut paused) => view.notice = None,
                Ok(_) => {}
                Err(error) if self.driver.is_some() => return Err(error.into()),
                Err(error) => {
                    output::tell(format_args!("error: {error}"));
                    (paused, view.notice) = (
                        true,
                        Some(format!(
                            "Paused, because of a fault in {error}.\nHold R to rewind, or press a key to try again."
                        )),
                    );
                }
            }
            view.looked = (self.driver.is_none() && !paused).then_some(self.backlog.used);
            if let Some(error) = session.recording_error().filter(|_| !paused) {
                view.notice = Some(format!("The recording has stopped: {error}"));
            }

            let applauding = self.driver.is_none() && game::is_solved(&view.state);
            if !applauding && std::mem::take(&mut solved_ticks) > 0 && !paused {
                view.notice = None;
            }
            solved_ticks += u32::from(applauding);
            if solved_ticks == APPLAUSE_TICKS {
                match next_level(level, &view.state) {
                    Ok(next) => return Ok(Some(next)),
                    Err(notice) => view.notice = Some(notice),
                }
            }
        }
    }

    /// Listens until the next tick is due.
    fn wait(&mut self) -> Heard {
        self.due = (self.due + TICK).max(Instant::now().checked_sub(MAX_LAG).unwrap_or(self.due));
        let mut heard = Heard::Nothing;
        while !self.interrupt.has_come() {
            match self.motions.recv_deadline(self.due) {
                Ok(motion) => {
                    self.backlog.push(motion);
                    heard = if matches!(motion, Motion::Press(_)) { Heard::Press } else { heard };
                }
                Err(RecvTimeoutError::Timeout) => return heard,
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Heard::Goodbye
    }
}

/// The level that the exit leads to, or what to tell the player instead.
fn next_level(level: &Level, state: &State) -> Result<Level, String> {
    let next = state
        .rows()
        .cell(RowId::ONLY, Stage::next)
        .flatten()
        .ok_or("That was the last level. Thank you for playing!")?;
    Library::default().level(&level.file.path_of(&next)).map_err(|failure| {
        failure.report();
        format!("The next level cannot be loaded: {failure}")
    })
}

/// Claims a name that no file has: beside the first recording if that was named, and otherwise in
/// the user's data folder.
fn new_recording(level: &Level, first: Option<&Path>) -> Outcome<PathBuf> {
    let start = match first.filter(|first| first.is_file()) {
        Some(first) => first.with_file_name(library::stem(first)),
        None => library::recordings_folder()?
            .join(jiff::Zoned::now().strftime("%Y-%m-%d-%H%M%S").to_string()),
    };
    let name = library::stem(level.file.source.path());
    let mut attempt = 1;
    loop {
        let mut path = start.clone().into_os_string();
        path.push(if attempt == 1 {
            format!("-{name}.ttr")
        } else {
            format!("-{name}-{attempt}.ttr")
        });
        match File::create_new(&path) {
            Ok(_) => return Ok(path.into()),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            Err(error) => return Err(Failure::in_file(path.as_ref(), error)),
        }
    }
}
