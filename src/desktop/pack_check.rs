//! Going through every level of a pack, and reporting all that is wrong.

use std::collections::{BTreeSet, VecDeque};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tintype_kernel::Tick;
use tintype_services::script::Script;
use tintype_services::{Files, game};
use tintype_tools::interrupt::Interrupt;
use tintype_tools::output::listed;
use tintype_tools::stderr;

use crate::built_in::stem;
use crate::command_files::Level;
use crate::failure::{self, Failure, Outcome};
use crate::pack::{self, Achieved, Pack, manifest};
use crate::platform;
use crate::simulation;

/// What was found in a pack that is sound.
#[derive(Default)]
pub(crate) struct Tally {
    pub levels: usize,
    pub solutions: usize,
    pub warnings: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Solutions {
    Read,
    Run,
}

/// What a level's first tick shows.
struct Opened {
    /// The levels that its exits name.
    next: Vec<PathBuf>,
    hides_nothing: bool,
}

/// Opens each level that a pack lists or that an exit leads to.
pub(crate) fn check(pack: &Arc<Pack>, files: &dyn Files, solutions: Solutions) -> Outcome<Tally> {
    let reached = reach(pack, files)?;
    let puzzles = BTreeSet::from_iter(pack.manifest.puzzles().map(|puzzle| pack.path(puzzle)));
    let barren = reached.iter().filter(|(path, opened)| {
        puzzles.contains(path) && opened.as_ref().is_ok_and(|opened| opened.hides_nothing)
    });
    let barren = BTreeSet::from_iter(barren.map(|(path, _)| stem(path).to_lowercase()));

    let mut tally = Tally::default();
    let mut check_level = |path: &Path| {
        let mut progress = pack.progress(path, &Achieved::default());
        for (name, standing) in &mut progress {
            standing.hides_nothing = barren.contains(name);
        }
        let level = Level::load_for(progress, files, Some(pack), path)?;
        failure::warn_of(&level.file.warnings);
        let solution = level.solution(files)?;
        pack.picture_of(path).map(|picture| pack::read_picture(files, &picture)).transpose()?;
        tally.levels += 1;
        tally.warnings += level.file.warnings.len();
        tally.solutions += usize::from(solution.is_some());
        if puzzles.contains(path) && solution.is_none() {
            stderr::tell(format_args!(
                "warning: {}: it has no solution, so nothing shows that it can be solved",
                path.display()
            ));
            tally.warnings += 1;
        }
        play(level, solution.filter(|_| solutions == Solutions::Run))
    };
    let (mut broken, mut last_failure) = (Vec::new(), None);
    for (path, opened) in reached {
        if let Err(failure) = check_level(&path).and(opened) {
            failure.report();
            broken.push(stem(&path));
            last_failure = Some(failure);
        }
    }
    match last_failure {
        None => Ok(tally),
        Some(last) => {
            let cause = last.to_string().lines().next().unwrap_or_default().to_owned();
            Err(last
                .summed_up(&pack.store.root, format!("it fails at {}: {cause}", listed(&broken))))
        }
    }
}

/// Every level, opened as no pack's, so that it has the exits that only a later game would.
fn reach(pack: &Pack, files: &dyn Files) -> Outcome<Vec<(PathBuf, Outcome<Opened>)>> {
    let (mut pending, mut seen) = (VecDeque::from(pack.levels()), BTreeSet::new());
    let mut reached = Vec::new();
    while let Some(path) = pending.pop_front() {
        if !seen.insert(pack.store.inner(&path).unwrap_or_else(|_| path.display().to_string())) {
            continue;
        } else if seen.len() > manifest::MAX_LEVELS {
            let cause = format!(
                "a pack has at most {} levels, with those that its exits lead to",
                manifest::MAX_LEVELS
            );
            return Err(Failure::in_file(&pack.store.root, cause));
        }
        let opened = Level::load(files, &path).and_then(|level| play(level, None));
        pending.extend(opened.iter().flat_map(|opened| opened.next.clone()));
        reached.push((path, opened));
    }
    Ok(reached)
}

/// Opens a level, and plays any solution.
fn play(level: Level, solution: Option<Script>) -> Outcome<Opened> {
    platform::block_on(NonZeroUsize::MIN, async move {
        let mut session = simulation::unrecorded(&level);
        let exits = simulation::open(&mut session, &level).await?;
        let opened = Opened {
            next: exits
                .iter()
                .filter_map(|it| Some(level.file.path_of(it.next.as_ref()?)))
                .collect(),
            hides_nothing: pack::found_in(session.state()).is_none(),
        };
        let must_solve = solution.is_some() && !exits.is_empty();
        simulation::play_out(&mut session, solution, Tick(0), &Interrupt::default()).await?;
        if must_solve && !game::is_solved(session.state()) {
            return Err(Failure::unsolved()
                .summed_up(&level.solution_path(), "it ends with the level unsolved"));
        }
        Ok(opened)
    })
}
