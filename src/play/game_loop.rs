//! The simulation's task: ticks in real time, level after level, each with its recording.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use tintype_kernel::{Inputs, RowId, Tick};
use tintype_replay::{RecordError, Session, SessionOptions};
use tintype_services::game::{self, FIRST_PLAYER, Machine};
use tintype_services::player::Player;
use tintype_services::registrar::Stage;
use tintype_services::script::Driver;
use tintype_services::surface;
use tintype_tools::stderr;
use tintype_tui::Order;
use web_time::Instant;

use super::company::{Company, Inspection};
use super::link::{Feed, Request, View};
use super::lookout::Lookout;
use super::motions::{Backlog, Motion};
use super::options::{Past, PlayOptions};
use super::settling::Settling;
use crate::command_files::{CommandFiles, Level};
use crate::failure::{Failure, Outcome};
use crate::pack::{Achieved, Pack};
use crate::platform;
use crate::profile::{Place, Reloading};
use crate::program;
use crate::simulation;
use crate::solution;
use crate::watch::Watch;

/// How long a solved level stays before the next one loads.
const APPLAUSE_TICKS: u32 = 130;
/// How often the level's files are looked at.
const WATCH_TICKS: u64 = 15;

pub(crate) struct GameLoop {
    feed: Feed,
    backlog: Backlog,
    driver: Option<Driver>,
    take_over: bool,
    /// Whether the script is a solution, and its level has an exit.
    must_solve: bool,
    inspection: Option<Box<dyn Inspection>>,
    halt: Option<StopReason>,
    /// Why there is no recording, if there is none.
    unrecorded: Option<String>,
    machine: Machine,
    party: Option<Box<dyn Company>>,
    last_tick: Option<Tick>,
    /// Whether a menu is open.
    paused: bool,
    watch: Watch,
    reloading: Reloading,
    /// `None` until the window has said.
    achieved: Option<Achieved>,
    /// Why the level that was asked for, or saved, is not the one in play.
    unloaded: Option<String>,
    is_trial: bool,
    keeping: Keeping,
}

/// How far the offer to keep a solution has come.
#[derive(Default)]
enum Keeping {
    #[default]
    Offered,
    Asked,
    /// The window has been told that it takes a moment.
    Begun,
    Done(String),
}

/// The level to go on with, and the inputs that it starts with.
struct Next {
    level: Level,
    replay: Vec<Inputs>,
}

impl From<Level> for Next {
    fn from(level: Level) -> Self {
        Self { level, replay: Vec::new() }
    }
}

/// Why time stands still.
enum StopReason {
    Fault(String),
    /// The inspector is showing this tick.
    Inspector(Tick),
}

impl GameLoop {
    pub(crate) async fn run(
        feed: Feed,
        PlayOptions {
            mut level,
            watch,
            at_title,
            is_trial,
            script,
            take_over,
            is_solution,
            output,
            mut past,
            inspect,
            machine,
            party,
            last_tick,
        }: PlayOptions,
    ) -> Outcome<()> {
        let mut game = Self {
            feed,
            backlog: Backlog::default(),
            driver: script.map(Driver::new),
            take_over,
            must_solve: is_solution,
            inspection: None,
            halt: None,
            unrecorded: None,
            machine,
            party,
            last_tick,
            paused: at_title,
            watch,
            reloading: Reloading::default(),
            achieved: None,
            unloaded: None,
            is_trial,
            keeping: Keeping::default(),
        };
        let mut replay = Vec::new();
        let mut path =
            output.clone().map_or_else(|| platform::claim_recording(&level.stem(), None), Ok)?;
        loop {
            let mut session = game.open(&level, past.take(), &path, inspect.is_some()).await?;
            for inputs in replay {
                if session.step(inputs).await.is_err() {
                    break;
                }
            }
            // A save must not name a recording that is still on its way to the disk.
            _ = session.catch_up();
            game.inspection = inspect.map(|start| start(&path)).transpose()?;
            let next = game.play(&mut session, &level, &path).await;
            let is_cut_short =
                game.feed.is_interrupted() || matches!(game.halt, Some(StopReason::Fault(_)));
            let recorded = simulation::complete(session, next.is_ok() && !is_cut_short);
            let inspected = game.inspection.take().map_or(Ok(()), Inspection::finish);
            match (recorded, game.unrecorded.take()) {
                (Ok(()), None) => stderr::tell(format_args!("recorded {}", path.display())),
                (Err(error), _) => {
                    stderr::tell(format_args!("warning: the recording stopped early: {error}"))
                }
                (_, Some(cause)) => {
                    stderr::tell(format_args!("warning: nothing was recorded: {cause}"))
                }
            }
            let Some(next) = inspected.and(next)? else { return Ok(()) };
            Next { level, replay } = next;
            path = platform::claim_recording(&level.stem(), output.as_deref())?;
        }
    }

    /// A session that has run its level's first tick, or the ticks of a recording that it takes over.
    async fn open(
        &mut self,
        level: &Level,
        past: Option<Past>,
        path: &Path,
        inspect: bool,
    ) -> Outcome<Session> {
        let mut options = SessionOptions::default();
        options.keeps_blobs = inspect;
        let start = |recording| {
            simulation::session(
                level,
                program::game().on(&self.machine).kernel(&level.blobs),
                options,
                recording,
            )
        };
        let mut session = match start(Some((path, simulation::Keeping::RealTime))) {
            // A wrong path is the user's to mend, but a full disk is no reason not to play.
            Err(error) if !inspect && is_out_of_room(&error.cause) => {
                self.unrecorded = Some(error.to_string());
                start(None)
            }
            started => started,
        }?;
        let opening = match self.party.as_deref().is_some_and(Company::is_headless) {
            true => game::opening_empty(&level.file),
            false => game::opening(&level.file),
        };
        let opened = match past {
            Some(past) => past.give_to(&mut session).await,
            None => session.step(opening).await.map(drop).map_err(Failure::from),
        };
        if let Err(failure) = opened {
            return simulation::finish(session, Err(failure));
        }
        self.must_solve &= program::game()
            .exits(session.state(), session.blobs())
            .is_ok_and(|all| !all.is_empty());
        self.party.iter_mut().for_each(|party| party.begin(&level.file.name));
        Ok(session)
    }

    /// Plays one level, and gives the next unless the game is over.
    async fn play(
        &mut self,
        session: &mut Session,
        level: &Level,
        recording: &Path,
    ) -> Outcome<Option<Next>> {
        self.feed.due = Instant::now();
        let mut view = View::still(session.state().clone(), session.blobs());
        let place = Place { level: level.file.source.path().into(), recording: recording.into() };
        let (mut solved_ticks, mut farewell) = (0, None);
        let (mut settling, mut lookout) = (Settling::default(), Lookout::over(session));
        view.place = Some(place);
        for turn in 1u64.. {
            let Some(motions) = self.feed.show(&view).await else { break };
            let pressed = motions.iter().any(|motion| matches!(motion, Motion::Press(_)));
            self.halt.take_if(|halt| pressed && matches!(halt, StopReason::Fault(_)));
            motions.into_iter().for_each(|motion| self.backlog.push(motion));
            if let Some(next) =
                self.requested(session, level).or_else(|| self.reloaded(session, level, turn))
            {
                return Ok(Some(next));
            }
            // The others' time does not stop for the host's menu.
            let paused = self.paused && self.party.is_none();
            let action = settling.amend(self.backlog.action(), FIRST_PLAYER, session.state());
            let played = Inputs::of(FIRST_PLAYER, action.into());

            let Some(orders) =
                self.inspection.as_deref().map_or(Some(Vec::new()), Inspection::orders)
            else {
                break;
            };
            let mut runs = true;
            for order in orders {
                runs &= self.obey(order, session, &played).await?;
            }
            if !runs || self.halt.is_none() && !paused && !self.tick(session, played).await? {
                break;
            }

            let tick = if let Some(StopReason::Inspector(tick)) = self.halt {
                tick
            } else {
                session.timeline().last()
            };
            let shown = session.timeline().at(tick).map_err(Failure::trouble)?.state;
            view.past = surface::Past::gather(session.timeline(), tick, &shown, |earlier| earlier);
            (view.previous, view.at) = (std::mem::replace(&mut view.state, shown), self.feed.due);
            let at_the_controls = self.driver.is_none() && self.halt.is_none() && !paused;
            view.looked = at_the_controls.then_some(self.backlog.used);
            view.dead_end = (at_the_controls && self.party.is_none())
                .then(|| lookout.dead_end(session, action))
                .flatten();
            view.caption = match self.halt {
                Some(StopReason::Inspector(tick)) => {
                    Some(format!("Paused by the inspector, at tick {tick}"))
                }
                _ => None,
            };

            let applauding =
                at_the_controls && self.inspection.is_none() && game::is_solved(&view.state);
            solved_ticks = if applauding { solved_ticks + 1 } else { 0 };
            if solved_ticks == APPLAUSE_TICKS && !self.is_trial {
                let next = view.state.rows().cell(RowId::ONLY, Stage::next).flatten();
                let path = level.file.source.path();
                match next
                    .map(|next| level.file.path_of(&next))
                    .or_else(|| level.pack.as_ref()?.after(path))
                {
                    // Or else a stranger's recording could name any file.
                    _ if tintype_tools::product::is_recording(path) => {
                        farewell =
                            Some("This level came from a recording, so its exit leads no further.")
                    }
                    Some(next) => {
                        if let Some(next) = self.load(level.pack.as_ref(), &next) {
                            return Ok(Some(next.into()));
                        }
                    }
                    None => farewell = Some("That was the last level. Thank you for playing!"),
                }
            }
            let offer = self.offer(session, level, applauding);
            view.notice = (self.notice(session).or(self.unloaded.clone()).or(offer))
                .or(farewell.filter(|_| solved_ticks >= APPLAUSE_TICKS).map(String::from));
        }
        Ok(None)
    }

    /// Goes on with the offer to keep the way that a level was solved, and gives what to say of it.
    fn offer(&mut self, session: &Session, level: &Level, is_solved: bool) -> Option<String> {
        let keeping = std::mem::take(&mut self.keeping);
        if !is_solved || self.party.is_some() || !solution::can_be_kept_for(level) {
            return None;
        } else if level.starts_elsewhere {
            return Some("To keep a solution, play from the start: F5 in the editor.".into());
        }
        self.keeping = match keeping {
            Keeping::Asked => Keeping::Begun,
            Keeping::Begun => {
                let told = solution::keep(level, session.timeline())
                    .unwrap_or_else(|failure| failure.to_string());
                stderr::tell(&told);
                Keeping::Done(told)
            }
            other => other,
        };
        Some(match &self.keeping {
            Keeping::Offered => "Enter keeps this as the level's solution.".into(),
            Keeping::Asked | Keeping::Begun => "Writing it down…".into(),
            Keeping::Done(told) => told.clone(),
        })
    }

    fn requested(&mut self, session: &mut Session, level: &Level) -> Option<Next> {
        let mut next = None;
        while let Ok(request) = self.feed.requests.try_recv() {
            match request {
                Request::Pause(paused) => {
                    self.paused = paused;
                    // The player may never come back.
                    _ = session.flush();
                }
                Request::Reloading(reloading) => self.reloading = reloading,
                Request::Achieved(achieved) => {
                    let opens_all = achieved.opens_all;
                    let before = self.achieved.replace(achieved);
                    let (pack, path) = (level.pack.as_ref(), level.file.source.path());
                    if before.is_some_and(|before| before.opens_all != opens_all)
                        && pack.and_then(|pack| pack.hub()).is_some_and(|hub| hub == path)
                    {
                        next = self.load(pack, path);
                    }
                }
                Request::Restart => {
                    next = self
                        .load(level.pack.as_ref(), level.file.source.path())
                        .or_else(|| Some(level.clone()))
                }
                Request::Open(pack, path) => next = self.load(Some(&pack), &path),
                Request::KeepSolution if matches!(self.keeping, Keeping::Offered) => {
                    self.keeping = Keeping::Asked
                }
                Request::KeepSolution => {}
            }
        }
        next.inspect(|_| (self.driver, self.halt) = (None, None)).map(Next::from)
    }

    /// The level again, if one of its files has been saved and it is still sound.
    fn reloaded(&mut self, session: &Session, level: &Level, turn: u64) -> Option<Next> {
        let is_saved = turn.is_multiple_of(WATCH_TICKS)
            && self.inspection.is_none()
            && self.watch.has_changed();
        let mut level =
            is_saved.then(|| self.load(level.pack.as_ref(), level.file.source.path()))??;
        stderr::tell(format_args!("reloaded {}", level.file.source.path().display()));
        self.halt = None;
        if self.reloading == Reloading::Replay && self.party.is_none() {
            let ticks = (1..=session.timeline().last().0)
                .map_while(|tick| session.timeline().at(Tick(tick)).ok());
            return Some(Next {
                level,
                replay: ticks.map(|entry| entry.record.inputs.clone()).collect(),
            });
        }
        if let Some(player) =
            session.state().get::<Player>(FIRST_PLAYER.into()).filter(|player| !player.fallen)
        {
            level = level.starting_as(&player).ok()?;
        }
        Some(level.into())
    }

    /// Reads a level, and watches its files. What is wrong with it goes on the screen.
    fn load(&mut self, pack: Option<&Arc<Pack>>, path: &Path) -> Option<Level> {
        let files = CommandFiles::after(self.achieved.clone().unwrap_or_default());
        let level = match pack {
            Some(_) => files.level_at(pack, path),
            None => files.level(path),
        };
        (self.watch, self.unloaded) =
            (files.watch(), level.as_ref().err().map(ToString::to_string));
        level.inspect_err(|failure| _ = failure.report()).ok()
    }

    /// Runs a tick, and says whether the game goes on.
    async fn tick(&mut self, session: &mut Session, played: Inputs) -> Outcome<bool> {
        let inputs = match self
            .driver
            .as_mut()
            .map(|driver| simulation::drive(driver, |driver| driver.next(session)))
            .transpose()?
        {
            Some(Some(inputs)) => inputs,
            Some(None)
                if !self.take_over && self.must_solve && !game::is_solved(session.state()) =>
            {
                return Err(Failure::unsolved());
            }
            Some(None) if !self.take_over => return Ok(false),
            Some(None) | None => {
                self.driver = None;
                played
            }
        };
        let inputs = match &mut self.party {
            Some(party) => party.gather(inputs),
            None => inputs,
        };
        match session.step(inputs).await {
            Ok(entry) => {
                self.party.iter_mut().for_each(|party| party.publish(session, &entry));
                let is_done = self.party.as_deref().is_some_and(Company::is_deserted)
                    && game::is_solved(&entry.state);
                return Ok(!is_done && self.last_tick.is_none_or(|last| entry.record.tick < last));
            }
            Err(error)
                if self.driver.is_some()
                    || self.party.as_deref().is_some_and(Company::is_headless) =>
            {
                return Err(error.into());
            }
            Err(error) => {
                if self.inspection.is_none() {
                    stderr::tell(format_args!("error: {error}"));
                }
                self.halt = Some(StopReason::Fault(error.to_string()));
            }
        }
        Ok(true)
    }

    async fn obey(
        &mut self,
        order: Order,
        session: &mut Session,
        played: &Inputs,
    ) -> Outcome<bool> {
        let (Order::Show(tick) | Order::Step(tick) | Order::Resume(tick)) = order;
        let last = session.timeline().last();
        let tick = tick.map_or(last, |tick| tick.min(last));
        if tick < last && !matches!(order, Order::Show(_)) {
            // A script's next line would be for a future that is now undone.
            self.driver = None;
            session.step(game::going_to(tick)).await?;
        }
        let goes_on =
            !matches!(order, Order::Step(_)) || self.tick(session, played.clone()).await?;
        session.flush().map_err(Failure::trouble)?;
        self.halt = match order {
            Order::Show(_) => Some(StopReason::Inspector(tick)),
            Order::Step(_) => Some(StopReason::Inspector(session.timeline().last())),
            Order::Resume(_) => None,
        };
        Ok(goes_on)
    }

    fn notice(&self, session: &Session) -> Option<String> {
        if let Some(StopReason::Fault(fault)) = &self.halt {
            return Some(format!(
                "Paused, because of a fault in {fault}.\nRewind, or press a key to try again."
            ));
        }
        let cause =
            session.recording_error().map(ToString::to_string).or(self.unrecorded.clone())?;
        Some(format!("The recording has stopped: {cause}"))
    }
}

fn is_out_of_room(cause: &RecordError) -> bool {
    use ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    matches!(cause, RecordError::Io(error) if matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge))
}
