use std::collections::{BTreeSet, VecDeque};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use tintype_services::Files;
use tintype_services::registrar::Object;
use tintype_tools::output::{self, counted};
use tintype_tools::stderr;

use crate::command_files::{self, CommandFiles, Level};
use crate::desktop::pack_check::{self, Solutions, Tally};
use crate::failure::{Failure, Outcome, Status};
use crate::pack::Pack;
use crate::platform;
use crate::simulation;

#[derive(Args)]
pub(crate) struct Check {
    /// A level file, a pack, or the name of a built-in level
    level: PathBuf,
}

/// What a level's first tick shows. Only then are its photos taken, and its colliders built.
struct Opened {
    objects: usize,
    /// The levels that its exits lead to.
    next: Vec<PathBuf>,
}

/// How many of the levels that another leads to are sound, and how many of those lead to none.
#[derive(Default)]
struct Followed {
    opened: usize,
    missing: usize,
}

impl Check {
    pub(crate) fn run(self) -> Outcome<Status> {
        let files = CommandFiles::default();
        if Pack::is_at(&self.level) {
            return check_pack(&files, &Pack::open(&self.level)?);
        }
        let level = files.level(&self.level)?;
        let pack = level.pack.clone();
        let script = level.solution(&files.within(pack.as_ref()))?;
        let solution = if script.is_some() { "a solution that was not run" } else { "no solution" };
        let (path, warnings) = (level.file.source.path().to_owned(), level.file.warnings.len());
        let Opened { objects, next } = open(level)?;
        // The exits of a level that came from a recording lead nowhere.
        let next = if tintype_tools::product::is_recording(&path) { Vec::new() } else { next };
        let Followed { opened, missing } = follow(&files, pack.as_ref(), &path, next)?;
        let leads = match opened {
            0 => String::new(),
            count => format!("; it also opened {} that it leads to", counted(count, "level")),
        };
        let (objects, warnings) =
            (counted(objects, "object"), counted(warnings + missing, "warning"));
        output::say(format_args!(
            "{}: ok, with {objects}, {solution} and {warnings}{leads}",
            path.display()
        ))?;
        Ok(Status::Success)
    }
}

fn check_pack(files: &CommandFiles, pack: &Arc<Pack>) -> Outcome<Status> {
    let Tally { levels, solutions, warnings } =
        pack_check::check(pack, &files.within(Some(pack)), Solutions::Read)?;
    output::say(format_args!(
        "{}: ok, with {}, {} not run and {}",
        pack.store.root.display(),
        counted(levels, "level"),
        counted(solutions, "solution"),
        counted(warnings, "warning")
    ))?;
    Ok(Status::Success)
}

fn open(level: Level) -> Outcome<Opened> {
    platform::block_on(NonZeroUsize::MIN, async move {
        let mut session = simulation::unrecorded(&level);
        let exits = simulation::open(&mut session, &level).await?;
        let next = exits.iter().filter_map(|exit| Some(level.file.path_of(exit.next.as_ref()?)));
        Ok(Opened { objects: session.state().rows::<Object>().len(), next: next.collect() })
    })
}

/// Opens every level that a player can come to from the first, and reports each that is broken.
fn follow(
    files: &CommandFiles,
    pack: Option<&Arc<Pack>>,
    first: &Path,
    next: Vec<PathBuf>,
) -> Outcome<Followed> {
    let mut pending = VecDeque::from_iter(next.into_iter().map(|next| (first.to_owned(), next)));
    let (mut seen, mut followed, mut broken) =
        (BTreeSet::from([command_files::identity(first)]), Followed::default(), Vec::new());
    while let Some((from, path)) = pending.pop_front() {
        if !seen.insert(command_files::identity(&path)) {
            continue;
        }
        if !files.within(pack).exists(&path) {
            // Reading the first has warned of its own.
            if from != first {
                let (from, path) = (from.display(), path.display());
                stderr::tell(format_args!("warning: {from}: the next level, {path}, is missing"));
                followed.missing += 1;
            }
            continue;
        }
        match files.level_at(pack, &path).and_then(open) {
            Ok(Opened { next, .. }) => {
                pending.extend(next.into_iter().map(|next| (path.clone(), next)));
                followed.opened += 1;
            }
            Err(failure) => {
                failure.report();
                broken.push(path.display().to_string());
            }
        }
    }
    match broken.is_empty() {
        true => Ok(followed),
        false => Err(Failure::in_file(
            first,
            format!("it leads to {}, which cannot be played", broken.join(" and ")),
        )),
    }
}
