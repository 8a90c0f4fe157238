use std::fmt;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use tintype_kernel::{StateHash, Tick};
use tintype_replay::{Condition, Scene, Session, SessionOptions, unseen_names};
use tintype_services::game;
use tintype_services::soak::{Invariants, Monkey};
use tintype_tools::interrupt::Interrupt;
use tintype_tools::output::{self, counted};
use tintype_tools::product::Product;

use crate::built_in;
use crate::command_files::{CommandFiles, Level};
use crate::failure::{Failure, Outcome, Status};
use crate::platform;
use crate::program;
use crate::simulation::{self, Keeping};

#[derive(Args)]
pub(crate) struct Soak {
    /// A level file, or the name of a built-in level
    level: PathBuf,
    /// The same seed plays the same way [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long to play
    #[arg(long, value_name = "N", default_value_t = 36_000)]
    ticks: u64,
    /// A further condition that must hold in every tick
    #[arg(long, value_name = "CONDITION")]
    expect: Vec<String>,
    /// After every tick, go back K ticks, simulate them again, and compare
    #[arg(long, value_name = "K")]
    sync_test: Option<NonZeroU64>,
    /// Record to this file, whether it fails or not [default: soak-LEVEL-SEED.ttr, if it fails]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    seed: u64,
    ticks: Tick,
    hash: StateHash,
    photos_placed: usize,
    failure: Option<String>,
    recording: Option<String>,
    /// The command that repeats it.
    repeat: String,
}

impl Soak {
    pub(crate) fn run(self) -> Outcome<Status> {
        let files = CommandFiles::default();
        let level = files.level(&self.level)?;
        let schema = program::game().schema().clone();
        let conditions = self
            .expect
            .iter()
            .map(|text| super::condition(text, &schema))
            .collect::<Result<Vec<_>, _>>()?;
        // The recorder claims it again.
        drop(files.outputs.claim_if_asked(&self.output, Product::Recording)?);
        let seed = self
            .seed
            .unwrap_or_else(|| jiff::Timestamp::now().as_millisecond() as u64 % 1_000_000_000);
        let (json, interrupt) = (self.json, Interrupt::listen());

        let heard = interrupt.clone();
        let report = platform::block_on(NonZeroUsize::MIN, async move {
            let scratch = tempfile::tempdir().map_err(Failure::trouble)?;
            let path = self.output.clone().unwrap_or_else(|| scratch.path().join("soak.ttr"));
            let mut options = SessionOptions::default();
            options.sync_test_ticks = self.sync_test.map(NonZeroU64::get);
            let kernel = program::game().kernel(&level.blobs);
            let mut session =
                simulation::session(&level, kernel, options, Some((&path, Keeping::Repeatable)))?;
            let failure =
                self.play(&mut session, &level, seed, &conditions, &interrupt).await.err();
            let (ticks, hash) = (session.timeline().last(), session.state().hash());
            let photos_placed = session
                .timeline()
                .moments()
                .iter()
                .filter(|moment| &*moment.name == "place")
                .count();
            if failure.is_none()
                && let Err(slip) = super::check_names(session.timeline(), &conditions)
            {
                return simulation::finish(session, Err(slip.into()));
            }
            simulation::complete(session, failure.is_none() && !interrupt.has_come())?;

            let saved = (failure.is_some() && self.output.is_none()).then(|| self.recording(seed));
            if let Some(saved) = &saved {
                let bytes = std::fs::read(&path).map_err(|error| Failure::in_file(&path, error))?;
                files.outputs.claim(saved, Product::Recording)?.write(&bytes)?;
            }
            let recording =
                self.output.as_ref().or(saved.as_ref()).map(|path| path.display().to_string());
            Ok(Report {
                ok: failure.is_none(),
                seed,
                ticks,
                hash,
                photos_placed,
                failure,
                recording,
                repeat: self.command(seed),
            })
        })?;
        output::report(&report, json)?;
        match report.ok {
            true if heard.has_come() => Err(Failure::interrupted()),
            true => Ok(Status::Success),
            false => Ok(Status::Different),
        }
    }

    async fn play(
        &self,
        session: &mut Session,
        level: &Level,
        seed: u64,
        conditions: &[Condition],
        interrupt: &Interrupt,
    ) -> Result<(), String> {
        let (mut monkey, mut invariants, bar) = (
            Monkey::new(seed),
            Invariants::new(program::game()),
            output::progress(Tick(self.ticks)),
        );
        for tick in (0..=self.ticks).take_while(|_| !interrupt.has_come()) {
            let inputs =
                if tick == 0 { game::opening(&level.file) } else { monkey.next(session.state()) };
            let entry = session.step(inputs).await.map_err(|error| error.to_string())?;
            invariants
                .check(&entry, session.blobs())
                .map_err(|flaw| format!("tick {tick}: {flaw}"))?;
            let scene = || Scene::at_end(session.timeline(), &entry.state);
            if let Some((condition, text)) =
                conditions.iter().zip(&self.expect).find(|(condition, _)| !condition.holds(scene()))
            {
                // There is nothing to shrink then.
                if let Some(unseen) =
                    unseen_names(session.timeline(), [condition]).pop().filter(|name| name.is_slip)
                {
                    return Err(format!("tick {tick}: `{text}` failed: {}", unseen.message));
                }
                return Err(format!(
                    "tick {tick}: `{text}` failed: found {}\nto shrink it: tintype minimize {} --until {}",
                    condition.test(scene()).found,
                    quoted(&self.recording(seed).to_string_lossy()),
                    quoted(&condition.breach(scene()))
                ));
            }
            bar.set_position(tick);
        }
        Ok(())
    }

    /// Where a failure is recorded.
    fn recording(&self, seed: u64) -> PathBuf {
        let usual = || format!("soak-{}-{seed}.ttr", built_in::stem(&self.level)).into();
        self.output.clone().unwrap_or_else(usual)
    }

    fn command(&self, seed: u64) -> String {
        let mut command = format!(
            "{} soak {} --seed {seed} --ticks {}",
            quoted(&program::name()),
            quoted(&self.level.to_string_lossy()),
            self.ticks
        );
        command.extend(self.expect.iter().map(|text| format!(" --expect {}", quoted(text))));
        command.extend(self.sync_test.map(|ticks| format!(" --sync-test {ticks}")));
        command
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.failure {
            None => writeln!(
                f,
                "ok, over {} with {} placed",
                counted(self.ticks, "tick"),
                counted(self.photos_placed, "photo")
            ),
            Some(failure) => writeln!(f, "failed in {failure}"),
        }?;
        self.recording.iter().try_for_each(|path| writeln!(f, "recorded {path}"))?;
        write!(f, "to repeat it: {}", self.repeat)
    }
}

/// One word for a shell.
pub(super) fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
    match is_plain {
        true => word.to_owned(),
        false if cfg!(windows) => format!("\"{}\"", word.replace('"', "\"\"")),
        false => format!("'{}'", word.replace('\'', "'\\''")),
    }
}
