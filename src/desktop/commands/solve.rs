use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use tintype_kernel::{Blobs, Tick};
use tintype_replay::text::printable;
use tintype_services::Source;
use tintype_services::level::Outline;
use tintype_services::script::Script;
use tintype_tools::destination::unwritten;
use tintype_tools::interrupt::Interrupt;
use tintype_tools::output::{self, counted};
use tintype_tools::product::{Product, is_recording};
use tintype_tools::stderr;

use crate::command_files::{CommandFiles, Level};
use crate::failure::{Failure, Outcome, Status};
use crate::platform;
use crate::solver::{Needs, Search, Thing, Way};
use crate::{program, simulation, solution};

/// How often the search stops to show its progress, and to free what it no longer needs.
const ROUND: Duration = Duration::from_millis(1500);

#[derive(Args)]
pub(crate) struct Solve {
    /// A level file, or the name of a built-in level
    level: PathBuf,
    /// How long to search
    #[arg(long, value_name = "N", default_value = "60")]
    seconds: NonZeroU32,
    /// Stop when this many ways have been found
    #[arg(long, value_name = "N", default_value = "12")]
    ways: NonZeroUsize,
    /// Where the scripts go [default: NAME-ways]
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
    /// Another one tries other moves
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// Print the ways as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Written {
    script: PathBuf,
    /// When it was found.
    seconds: f32,
    #[serde(flatten)]
    needs: Needs,
}

impl Solve {
    pub(crate) fn run(self) -> Outcome<Status> {
        let (files, interrupt, started) =
            (CommandFiles::default(), Interrupt::listen(), Instant::now());
        let level = files.level(&self.level)?;
        if !has_exit(level.clone())? {
            return Err(Failure::in_file(
                level.file.source.path(),
                "it has no exit, in the world or in a photo",
            ));
        }
        let folder = self.output.unwrap_or_else(|| format!("{}-ways", level.stem()).into());
        let threads = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let mut search = Search::new(&level, &outline(&level, &files)?, threads, self.seed)?;
        let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} s, {msg}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(self.seconds.get().into())
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        let (end, mut written) =
            (started + Duration::from_secs(self.seconds.get().into()), Vec::new());
        while Instant::now() < end && written.len() < self.ways.get() && !interrupt.has_come() {
            let room = self.ways.get() - written.len();
            for way in search.go_on(end.min(Instant::now() + ROUND)).into_iter().take(room) {
                let (script, summary) =
                    (write(&way, &level, &folder, &files)?, summary(&way.needs));
                if !self.json {
                    bar.suspend(|| {
                        output::say(format_args!("{}: {}", script.display(), printable(&summary)))
                    })?;
                }
                written.push(Written {
                    script,
                    seconds: started.elapsed().as_secs_f32(),
                    needs: way.needs,
                });
            }
            bar.set_position(started.elapsed().as_secs());
            bar.set_message(format!(
                "{}, {}",
                counted(search.moves(), "move"),
                counted(written.len(), "way")
            ));
        }
        bar.finish_and_clear();
        self.json.then(|| output::say_json(&written)).transpose()?;
        stderr::tell(format_args!(
            "{}: {} in {:.0} s and {}",
            printable(&level.file.name),
            if written.is_empty() { "no way found".into() } else { counted(written.len(), "way") },
            started.elapsed().as_secs_f32(),
            counted(search.moves(), "move")
        ));
        Ok(match written.is_empty() {
            _ if interrupt.has_come() => Status::Interrupted,
            true => Status::Different,
            false => Status::Success,
        })
    }
}

fn has_exit(level: Level) -> Outcome<bool> {
    platform::block_on(NonZeroUsize::MIN, async move {
        Ok(!simulation::open(&mut simulation::unrecorded(&level), &level).await?.is_empty())
    })
}

/// A recording has no files to tell its things' kinds by.
fn outline(level: &Level, files: &CommandFiles) -> Outcome<Outline> {
    if is_recording(level.file.source.path()) {
        return Ok(Outline::default());
    }
    let files = files.within(level.pack.as_ref());
    Ok(program::game().sketch(level.file.source.clone(), &files, &Blobs::default())?.outline)
}

/// Plays a way as `run` would, and writes it under a name that no file has.
fn write(way: &Way, level: &Level, folder: &Path, files: &CommandFiles) -> Outcome<PathBuf> {
    let names = (1..).map(|number| folder.join(format!("{}-{number}.script", level.stem())));
    let path = names.into_iter().find(|path| !path.exists()).unwrap_or_default();
    let text = format!("# {}\n{}", printable(&summary(&way.needs)), solution::script(&way.steps));
    let script = Script::parse(Source::new(&path, &text), program::game().schema())?;
    let level = Level { blobs: level.blobs.layer(), ..level.clone() };
    platform::block_on(NonZeroUsize::MIN, async move {
        let mut session = simulation::unrecorded(&level);
        simulation::open(&mut session, &level).await?;
        simulation::play_out(&mut session, Some(script), Tick(0), &Interrupt::default()).await
    })?;
    std::fs::create_dir_all(folder).map_err(|cause| unwritten(folder, cause))?;
    files.outputs.claim(&path, Product::Script)?.write(text.as_bytes())?;
    Ok(path)
}

fn summary(Needs { takes, placements, turns_a_photo, unneeded }: &Needs) -> String {
    let turning = match (placements, turns_a_photo) {
        (0, _) => "",
        (_, true) => ", with a turn",
        (_, false) => ", with no turn",
    };
    let of_kind = |same: &[Thing]| {
        let names = Vec::from_iter(same.iter().map(|thing| thing.name.to_string()));
        format!("{} {}", same[0].kind, output::listed(&names))
    };
    let spared = match &Vec::from_iter(unneeded.chunk_by(|a, b| a.kind == b.kind).map(of_kind))[..]
    {
        [] => "It needs everything.".into(),
        kinds => format!("It does not need: {}.", kinds.join("; ")),
    };
    let summary =
        format!("It takes {} and places {placements}{turning}. {spared}", counted(takes, "photo"));
    summary.chars().take(900).collect()
}
