use std::fmt;
use std::num::{NonZeroU8, NonZeroU64};
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use serde::Serialize;
use tintype_kernel::{StateHash, Tick, WorldTick};
use tintype_replay::SessionOptions;
use tintype_replay::text::printable;
use tintype_services::{Files, game};
use tintype_tools::interrupt::Interrupt;
use tintype_tools::output::{self, counted};
use tintype_tools::product::Product;

use crate::built_in;
use crate::command_files::{CommandFiles, Level};
use crate::failure::{Failure, Outcome, Status};
use crate::pack::Pack;
use crate::platform;
use crate::program;
use crate::simulation::{self, Keeping};

#[derive(Args, Clone, Default)]
pub(crate) struct Run {
    /// A level file, a pack, or the name of a built-in level
    level: PathBuf,
    /// Play this script
    #[arg(long, value_name = "S", group = "scripted")]
    script: Option<PathBuf>,
    /// Play the script that lies beside the level and has its name, which must solve it
    #[arg(long, group = "scripted")]
    solution: bool,
    /// Play it as a person would, up to 0.4 m and 4° off
    #[arg(long, value_name = "SEED", requires = "scripted", conflicts_with = "ticks")]
    fumble: Option<u64>,
    /// After the script, idle until this session tick
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Record to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Record how long each service works too, so that no two files are the same
    #[arg(long, requires = "output")]
    timings: bool,
    /// Run the services on this many threads [default: 1]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU8>,
    /// After every tick, go back K ticks, simulate them again, and compare
    #[arg(long, value_name = "K")]
    sync_test: Option<NonZeroU64>,
    /// Poll each round's services in a random order
    #[arg(long, value_name = "SEED")]
    shuffle: Option<u64>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
pub(super) struct Summary {
    level: String,
    solved: bool,
    ticks: Tick,
    world_tick: WorldTick,
    hash: StateHash,
    /// The wall time, without loading the level.
    ms: f64,
    /// Whether a solution has left a level that has an exit unsolved.
    #[serde(skip)]
    falls_short: bool,
}

impl Run {
    pub(super) fn of_solution(level: &str, output: PathBuf) -> Self {
        Self {
            level: level.into(),
            solution: true,
            output: Some(output),
            timings: true,
            ..Self::default()
        }
    }

    pub(crate) fn run(self) -> Outcome<Status> {
        if Pack::is_at(&self.level) {
            return self.run_pack();
        }
        let json = self.json;
        let summary = self.simulate(Interrupt::listen())?;
        output::report(&summary, json)?;
        if summary.falls_short { Err(Failure::unsolved()) } else { Ok(Status::Success) }
    }

    /// Runs each level, and with `--solution` each that has one.
    fn run_pack(self) -> Outcome<Status> {
        let (pack, interrupt) = (Pack::open(&self.level)?, Interrupt::listen());
        if self.script.is_some() || self.output.is_some() {
            let first = self.level.join(built_in::stem(&pack.first_puzzle()));
            let cause = format!(
                "a script or a recording is of one level; name it, as in `{}`",
                first.display()
            );
            return Err(Failure::in_file(&self.level, cause));
        }
        let (mut summaries, mut status) = (Vec::new(), Status::Success);
        for path in pack.levels().into_iter().take_while(|_| !interrupt.has_come()) {
            let files = CommandFiles::default();
            let ran = files.level_at(Some(&pack), &path).and_then(|level| {
                let solution = self.solution
                    && (pack.hub() != Some(path) || pack.store.exists(&level.solution_path()));
                Self { solution, ..self.clone() }.play(&files, level, interrupt.clone())
            });
            match ran {
                Ok(summary) => {
                    if !self.json {
                        output::say(&summary)?;
                    }
                    status =
                        if summary.falls_short { Failure::unsolved().report() } else { status };
                    summaries.push(summary);
                }
                Err(failure) => status = failure.report(),
            }
        }
        self.json.then(|| output::say_json(&summaries)).transpose()?;
        if interrupt.has_come() { Ok(Status::Interrupted) } else { Ok(status) }
    }

    pub(super) fn simulate(self, interrupt: Interrupt) -> Outcome<Summary> {
        let files = CommandFiles::default();
        let level = files.level(&self.level)?;
        self.play(&files, level, interrupt)
    }

    fn play(self, files: &CommandFiles, level: Level, interrupt: Interrupt) -> Outcome<Summary> {
        let script = match &self.script {
            Some(path) => Some(files.script(path)?),
            None => self.solution.then(|| files.solution(&level)).transpose()?,
        };
        // The recorder claims it again.
        drop(files.outputs.claim_if_asked(&self.output, Product::Recording)?);

        platform::block_on(self.threads.unwrap_or(NonZeroU8::MIN).into(), async move {
            let started = Instant::now();
            let kernel = self
                .shuffle
                .into_iter()
                .fold(program::game().kernel(&level.blobs), |kernel, seed| kernel.shuffled(seed));
            let mut options = SessionOptions::default();
            options.sync_test_ticks = self.sync_test.map(NonZeroU64::get);
            let recording = self.output.as_deref().map(|path| {
                (path, if self.timings { Keeping::Timings } else { Keeping::Repeatable })
            });
            let mut session = simulation::session(&level, kernel, options, recording)?;

            let until = Tick(self.ticks.unwrap_or(0));
            let played = async {
                let exits = simulation::open(&mut session, &level).await?;
                match (script, self.fumble) {
                    (Some(script), Some(seed)) => {
                        simulation::fumble(&mut session, &level, script, seed, &interrupt).await?
                    }
                    (script, _) => {
                        simulation::play_out(&mut session, script, until, &interrupt).await?
                    }
                }
                Outcome::Ok(exits)
            };
            let exits = match played.await {
                Ok(exits) => exits,
                Err(failure) => return simulation::finish(session, Err(failure)),
            };
            let (state, ticks) = (session.state().clone(), session.timeline().last());
            let world_tick = session.timeline().lineage().world_tick(ticks);
            let falls_short = self.solution && !exits.is_empty() && !game::is_solved(&state);
            simulation::complete(session, !falls_short)?;
            let ms = started.elapsed().as_secs_f64() * 1000.0;
            Ok(Summary {
                level: level.file.name,
                solved: game::is_solved(&state),
                ticks,
                world_tick,
                hash: state.hash(),
                ms,
                falls_short,
            })
        })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { level, solved, ticks, world_tick, hash, ms, .. } = self;
        let (level, solved) = (printable(level), if *solved { "solved" } else { "not solved" });
        write!(
            f,
            "{level}: {solved} after {} (world tick {world_tick}, hash {hash}), in {ms:.0} ms",
            counted(ticks, "tick")
        )
    }
}
