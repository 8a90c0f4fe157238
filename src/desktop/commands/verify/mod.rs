mod junit;
mod levels;
mod rerun;
mod trial;
mod verdict;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use clap::Args;
use indicatif::MultiProgress;
use serde::Serialize;
use tintype_tools::arguments::Comparing;
use tintype_tools::output::{self, counted};
use tintype_tools::product::Product;
use tintype_tools::stderr;

use crate::command_files::CommandFiles;
use crate::failure::{Failure, Outcome, Status};
use crate::program;
use levels::LevelFolder;
use trial::{Ground, Verifier};
use verdict::Trial;

#[derive(Args)]
pub(crate) struct Verify {
    /// Recordings, and folders to look for them in
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Try the recorded inputs on this level, and judge by --expect instead of by hashes
    #[arg(long, value_name = "LEVEL")]
    level: Option<PathBuf>,
    /// Try each on its own level as that is now, which is looked for in this folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "level")]
    levels: Option<PathBuf>,
    /// Record anew those that come out differently, unless they no longer solve their levels
    #[arg(long, conflicts_with = "level")]
    update: bool,
    #[command(flatten)]
    comparing: Comparing,
    /// What must hold at the end [default with --level: solved]
    #[arg(long, value_name = "CONDITION")]
    expect: Vec<String>,
    /// Verify this many at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "X.xml")]
    junit: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Accept a recording that is cut off
    #[arg(long)]
    allow_partial: bool,
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    files: Vec<Verdict>,
}

#[derive(Serialize)]
struct Verdict {
    file: String,
    #[serde(flatten)]
    finding: Finding,
    seconds: f64,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Finding {
    Tried(Trial),
    Unreadable { result: &'static str, message: String },
}

impl Verdict {
    fn status(&self) -> Status {
        match &self.finding {
            Finding::Tried(trial) if trial.passed() => Status::Success,
            Finding::Tried(_) => Status::Different,
            Finding::Unreadable { .. } => Status::Trouble,
        }
    }
}

impl Verify {
    pub(crate) fn run(mut self) -> Outcome<Status> {
        let files = CommandFiles::default();
        let ground = match (&self.level, &self.levels) {
            (Some(level), _) => Ground::Level(files.level(level)?),
            (_, Some(folder)) => Ground::Folder(LevelFolder::open(folder)?),
            _ => Ground::Own,
        };
        let compares = self.update
            || self.comparing.is_given()
            || self.level.is_none() && (self.levels.is_none() || self.expect.is_empty());
        if !compares && self.expect.is_empty() {
            self.expect.push("solved".into());
        }
        if self.update && self.files.iter().any(|path| rerun::beside(path).is_none()) {
            return Err(Failure::trouble("--update cannot record anew what comes through a pipe"));
        }
        let schema = program::game().schema().clone();
        let expected = self
            .expect
            .iter()
            .map(|text| Ok((text.clone(), super::condition(text, &schema)?)))
            .collect::<Outcome<_>>()?;
        let paths = self
            .files
            .iter()
            .map(|path| recordings_at(path))
            .collect::<Outcome<Vec<_>>>()?
            .concat();
        paths.iter().for_each(|file| files.outputs.protect(file));
        let junit = files.outputs.claim_if_asked(&self.junit, Product::Other)?;

        let verdicts = self.try_all(
            &paths,
            &Verifier {
                ground,
                expected,
                compares,
                comparing: &self.comparing,
                updates: self.update,
                allow_partial: self.allow_partial,
                bars: MultiProgress::new(),
            },
        );
        for Verdict { file, finding, .. } in &verdicts {
            match finding {
                Finding::Tried(trial) if !self.json => {
                    output::say(format_args!("{}: {trial}", tintype_replay::text::printable(file)))?
                }
                Finding::Tried(_) => {}
                Finding::Unreadable { message, .. } => {
                    stderr::tell(format_args!("error: {message}"))
                }
            }
        }
        if let Some(file) = junit {
            file.write(junit::document(&verdicts).map_err(Failure::trouble)?.as_bytes())?;
        }
        let worst = verdicts.iter().map(Verdict::status).max().unwrap_or(Status::Success);
        if self.json {
            output::say_json(&Report { ok: worst == Status::Success, files: verdicts })?;
        } else if verdicts.len() > 1 {
            let passed =
                verdicts.iter().filter(|verdict| verdict.status() == Status::Success).count();
            output::say(format_args!("{passed} of {} ok", counted(verdicts.len(), "recording")))?;
        }
        Ok(worst)
    }

    /// The verdicts come in the order of the files, however long each takes.
    fn try_all(&self, files: &[PathBuf], verifier: &Verifier) -> Vec<Verdict> {
        let jobs =
            self.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let next = AtomicUsize::new(0);
        let (done, results) = crossbeam_channel::unbounded();
        std::thread::scope(|scope| {
            for _ in 0..jobs.min(files.len()) {
                scope.spawn(|| {
                    while let Some((index, path)) = Some(next.fetch_add(1, Ordering::Relaxed))
                        .and_then(|index| Some((index, files.get(index)?)))
                    {
                        let started = Instant::now();
                        let unreadable = |failure: Failure| Finding::Unreadable {
                            result: "unreadable",
                            message: failure.to_string(),
                        };
                        let finding =
                            verifier.try_out(path).map_or_else(unreadable, Finding::Tried);
                        drop(done.send((
                            index,
                            Verdict {
                                file: path.display().to_string(),
                                finding,
                                seconds: started.elapsed().as_secs_f64(),
                            },
                        )));
                    }
                });
            }
        });
        std::collections::BTreeMap::from_iter(results.try_iter()).into_values().collect()
    }
}

/// A file, or the recordings in a folder and those below it.
fn recordings_at(path: &Path) -> Outcome<Vec<PathBuf>> {
    if path.is_dir() { files_below(path, &["ttr"]) } else { Ok(vec![path.into()]) }
}

/// Those that have one of some extensions, of which there must be any. Links to folders are not followed.
fn files_below(top: &Path, extensions: &[&str]) -> Outcome<Vec<PathBuf>> {
    let (mut folders, mut found) = (vec![top.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
        for entry in entries.map_err(|error| Failure::in_file(&folder, error))? {
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(path);
            } else if path
                .extension()
                .is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
            {
                found.push(path);
            }
        }
    }
    found.sort();
    match found.is_empty() {
        true => Err(Failure::in_file(
            top,
            format!("there is no .{} file in this folder", extensions[0]),
        )),
        false => Ok(found),
    }
}
