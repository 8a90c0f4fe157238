//! Going through every level of a pack, and making one file of it.

use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};
use std::io;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use tintype_kernel::Tick;
use tintype_services::script::Script;
use tintype_services::words::Language;
use tintype_services::{Files, Source, game};
use tintype_tools::interrupt::Interrupt;
use tintype_tools::output::listed;
use tintype_tools::stderr;

use crate::built_in::stem;
use crate::command_files::{CommandFiles, Level};
use crate::failure::{self, Failure, Outcome};
use crate::pack::archive::{self, Archive};
use crate::pack::{self, Kept, Pack, Store, manifest};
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

/// Opens each level that a pack lists or that an exit leads to, and reports all that is wrong.
pub(crate) fn check(pack: &Arc<Pack>, files: &dyn Files, solutions: Solutions) -> Outcome<Tally> {
    let (mut pending, mut seen) = (VecDeque::from(pack.levels()), BTreeSet::new());
    let (mut tally, mut broken, mut last_failure) = (Tally::default(), Vec::new(), None);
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
        let checked = Level::load(files, Some(pack), &path).and_then(|level| {
            failure::warn_of(&level.file.warnings);
            let solution = level.solution(files)?;
            pack.picture_of(&path)
                .map(|picture| pack::read_picture(files, &picture))
                .transpose()?;
            tally.levels += 1;
            tally.warnings += level.file.warnings.len();
            tally.solutions += usize::from(solution.is_some());
            let is_puzzle = pack.manifest.puzzles().any(|puzzle| pack.path(puzzle) == path);
            if is_puzzle && solution.is_none() {
                stderr::tell(format_args!(
                    "warning: {}: it has no solution, so nothing shows that it can be solved",
                    path.display()
                ));
                tally.warnings += 1;
            }
            play(level.clone(), solution.filter(|_| solutions == Solutions::Run))?;
            // Read as no pack's, it has the exits that only a later game would.
            let next = play(Level::load(files, None, &path)?, None)?;
            pending.extend(next.iter().map(|next| level.file.path_of(next)));
            Ok(())
        });
        if let Err(failure) = checked {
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

/// Opens a level, plays any solution, and gives the levels that its exits name.
fn play(level: Level, solution: Option<Script>) -> Outcome<Vec<String>> {
    platform::block_on(NonZeroUsize::MIN, async move {
        let mut session = simulation::unrecorded(&level);
        let exits = simulation::open(&mut session, &level).await?;
        let must_solve = solution.is_some() && !exits.is_empty();
        simulation::play_out(&mut session, solution, Tick(0), &Interrupt::default()).await?;
        if must_solve && !game::is_solved(session.state()) {
            return Err(Failure::unsolved()
                .summed_up(&level.solution_path(), "it ends with the level unsolved"));
        }
        Ok(exits.iter().filter_map(|exit| Some(exit.next.as_ref()?.to_string())).collect())
    })
}

/// A pack's file, which has only what its levels read, their solutions and their pictures.
pub(crate) struct Packed {
    pub bytes: Vec<u8>,
    pub files: usize,
    pub tally: Tally,
}

/// Packs a folder, or one level with what it leads to. It is its user's own, so Blender is run for its scenes.
pub(crate) fn pack(path: &Path, files: &CommandFiles) -> Outcome<Packed> {
    let (pack, source) = to_pack(path)?;
    let archive = Archive::from([(manifest::FILE.into(), source.text().into())]).into();
    let collector = Collector { store: &pack.store, files, archive };
    let tally = check(&pack, &collector, Solutions::Run)?;
    let archive = collector.archive.into_inner();
    let bytes = archive::encode(&archive).map_err(|cause| Failure::in_file(path, cause))?;
    Ok(Packed { bytes, files: archive.len(), tally })
}

fn to_pack(path: &Path) -> Outcome<(Arc<Pack>, Source)> {
    if path.is_dir() {
        if !Pack::is_at(path) {
            let cause = format!(
                "it has no {}; write one, such as `{}`",
                manifest::FILE,
                manifest::EXAMPLE.replace('\n', "` and `")
            );
            return Err(Failure::in_file(path, cause));
        }
        let pack = Pack::open(path)?;
        let source = Source::read(&pack.store, &path.join(manifest::FILE))?;
        return Ok((pack, source));
    }
    let root = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(".".as_ref());
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if name == manifest::FILE {
        return to_pack(root);
    }
    let titled = |title: &str| {
        let [title, level] = [title, &name].map(toml::Value::from);
        let source = Source::new(
            path,
            &format!("format = 1\ntitle = {title}\nchapter = [{{ levels = [{level}] }}]\n"),
        );
        Outcome::Ok((
            Pack::with_manifest(source.clone(), Store { root: root.into(), kept: Kept::Folder })?,
            source,
        ))
    };
    path.metadata().map_err(|cause| Failure::in_file(path, cause))?;
    let (untitled, _) = titled("untitled")?;
    titled(&untitled.title_of(&untitled.first_puzzle(), Language::English))
}

/// Keeps every file that is read from a folder.
struct Collector<'a> {
    store: &'a Store,
    files: &'a CommandFiles,
    archive: RefCell<Archive>,
}

impl Files for Collector<'_> {
    fn read(&self, path: &Path, limit_bytes: u64) -> io::Result<Vec<u8>> {
        let inner = self.store.inner(path)?;
        if let Some(bytes) = self.archive.borrow().get(&inner) {
            return Ok(bytes.clone());
        }
        let bytes = self.files.read(&self.store.on_disk(path)?, limit_bytes)?;
        self.archive.borrow_mut().insert(inner, bytes.clone());
        Ok(bytes)
    }

    fn exists(&self, path: &Path) -> bool {
        self.store.exists(path)
    }
}
