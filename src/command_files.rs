//! Where levels, scripts and recordings are found: built in, or on the disk.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};

use tintype_kernel::Blobs;
use tintype_replay::Recording;
use tintype_replay::output::{Output, is_descriptor};
use tintype_replay::text::suggest;
use tintype_services::files::has_extension;
use tintype_services::level::{self, LoadedLevel};
use tintype_services::script::Script;
use tintype_services::{Disk, Files, Source, game};
use tintype_tools::outputs::Outputs;
use tintype_tools::product::{Product, is_recording};

use crate::built_in::{self, stem};
use crate::failure::{self, Failure, Outcome};
use crate::watch::Watch;
use crate::{blender, program};

/// Where recordings that nobody has named go, in the data folder.
pub(crate) const RECORDINGS: &str = "recordings";

const MAX_CACHED_BYTES: u64 = 16 << 20;

pub(crate) fn folders() -> Option<directories::ProjectDirs> {
    directories::ProjectDirs::from("", "", "tintype")
}

/// Replaces a file all at once, so that a failure halfway leaves the old one.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Output::claim(path)?.write(bytes)
}

/// The folder for recordings that nobody has named. It is made if it is missing.
pub(crate) fn recordings_folder() -> Outcome<PathBuf> {
    let homeless = || Failure::trouble("there is no home folder to record in; name a file with -o");
    let folder = folders().ok_or_else(homeless)?.data_dir().join(RECORDINGS);
    std::fs::create_dir_all(&folder)
        .map_err(|error| Failure::in_file(&folder, format!("{error}; name a file with -o")))?;
    Ok(folder)
}

/// A level, with the store that its models are in.
#[derive(Clone)]
pub(crate) struct Level {
    pub file: LoadedLevel,
    pub blobs: Blobs,
}

/// Reads a command's inputs, and remembers them so that no output overwrites one.
#[derive(Default)]
pub(crate) struct CommandFiles {
    pub outputs: Outputs,
    /// Those of its inputs that the user has named, which alone may be pipes.
    named: RefCell<Vec<PathBuf>>,
    watch: RefCell<Watch>,
}

impl CommandFiles {
    /// Loads a level by its path or its built-in name, and shows its warnings. A recording stands for
    /// the level that it was started on.
    pub(crate) fn level(&self, named: &Path) -> Outcome<Level> {
        if is_recording(named) {
            self.outputs.protect(named);
            return Level::of_recording(&Recording::open(named)?);
        }
        self.named.borrow_mut().push(named.into());
        self.level_at(&locate(named)?).inspect(|level| failure::warn_of(&level.file.warnings))
    }

    /// Loads a level that a file has named.
    pub(crate) fn level_at(&self, path: &Path) -> Outcome<Level> {
        let blobs = Blobs::default();
        let file = program::game().load(level::source(self, path)?, self, &blobs)?;
        Ok(Level { file, blobs })
    }

    pub(crate) fn script(&self, path: &Path) -> Outcome<Script> {
        self.named.borrow_mut().push(path.into());
        Ok(Script::parse(Source::read(self, path)?, program::game().schema())?)
    }

    /// The script beside a level that has its name.
    pub(crate) fn solution(&self, level: &Level) -> Outcome<Script> {
        let path = level.solution_path();
        if !self.exists(&path) {
            return Err(Failure::in_file(
                level.file.source.path(),
                format!("it has no solution: {} is missing", path.display()),
            ));
        }
        self.script(&path)
    }

    /// The files that have been read or tried so far.
    pub(crate) fn watch(&self) -> Watch {
        self.watch.borrow().clone()
    }

    /// Checks where a game in real time is to be recorded. Its recorder claims the file.
    pub(crate) fn check_live_output(&self, path: &Option<PathBuf>) -> Outcome<()> {
        match self.outputs.claim_if_asked(path, Product::Recording)? {
            Some(destination) if destination.is_stdout() => Err(Failure::trouble(
                "each level is recorded in a file of its own, so -o cannot be standard output",
            )),
            _ => Ok(()),
        }
    }
}

impl Level {
    pub(crate) fn of_recording(recording: &Recording) -> Outcome<Self> {
        check_can_be_simulated(recording)?;
        recording.check_blobs()?;
        Ok(Self {
            file: LoadedLevel::of_recording(program::game(), recording)?,
            blobs: recording.blobs().clone(),
        })
    }

    pub(crate) fn stem(&self) -> String {
        stem(self.file.source.path())
    }

    pub(crate) fn solution_path(&self) -> PathBuf {
        let [usual, capitals] =
            ["script", "SCRIPT"].map(|extension| self.file.source.path().with_extension(extension));
        if !usual.exists() && capitals.is_file() { capitals } else { usual }
    }
}

/// Refuses another game's recording.
pub(crate) fn check_is_own(recording: &Recording) -> Outcome<()> {
    if game::is_own(recording.timeline().schema()) {
        return Ok(());
    }
    let cause = format!(
        "it was made by `{}`, another game, which this one can neither simulate nor draw; \
         `info`, `dump`, `diff`, `why`, `find` and `inspect` read it",
        recording.header().program
    );
    Err(Failure::in_file(recording.path(), cause))
}

pub(crate) fn check_can_be_simulated(recording: &Recording) -> Outcome<()> {
    check_is_own(recording)?;
    if let lacking @ [_, ..] = &program::game().lacks(recording.header())[..] {
        let cause = format!(
            "it was made with the mechanic `{}`, which this program lacks, so it cannot be simulated; \
             `inspect`, `diff`, `shot` and `watch` read it",
            lacking.join("` and the mechanic `")
        );
        return Err(Failure::in_file(recording.path(), cause));
    }
    if recording.is_replica() {
        return Err(Failure::in_file(
            recording.path(),
            "it is what a client saw, and only the host's recording can be simulated; `diff` compares the two",
        ));
    }
    Ok(())
}

impl Files for CommandFiles {
    fn read(&self, path: &Path, limit_bytes: u64) -> io::Result<Vec<u8>> {
        if built_in::has(path) {
            return built_in::file(path).map(<[u8]>::to_vec).ok_or(io::ErrorKind::NotFound.into());
        }
        self.outputs.protect(path);
        // As with `/dev/stdin` or `<(…)`, whose writer is there already. A named pipe may never get one.
        if is_descriptor(path) && self.named.borrow().iter().any(|named| named == path) {
            return Disk::read_stream(path, limit_bytes);
        }
        self.watch.borrow_mut().add(path);
        match has_extension(path, &["blend"]) {
            true => blender::export(path, limit_bytes),
            false => Disk.read(path, limit_bytes),
        }
    }

    fn exists(&self, path: &Path) -> bool {
        built_in::file(path).is_some() || Disk.exists(path)
    }

    fn recall(&self, name: &str) -> Option<Vec<u8>> {
        Disk.read(&cache_folder()?.join(name), MAX_CACHED_BYTES).ok()
    }

    fn keep(&self, name: &str, bytes: &[u8]) {
        let write = |folder: PathBuf| {
            std::fs::create_dir_all(&folder).and_then(|()| write_whole(&folder.join(name), bytes))
        };
        // Without a cache, the work is only done again.
        drop(cache_folder().map(write));
    }
}

fn cache_folder() -> Option<PathBuf> {
    Some(folders()?.cache_dir().into())
}

/// One path for all the ways to a file.
pub(crate) fn identity(path: &Path) -> PathBuf {
    match built_in::has(path) {
        true => built_in::plain(path),
        false => path.canonicalize().unwrap_or_else(|_| path.into()),
    }
}

/// A file wins over a built-in level of the same name.
fn locate(named: &Path) -> Outcome<PathBuf> {
    let is_bare = named.extension().is_none() && named.components().count() == 1;
    if !is_bare || named.is_file() {
        return Ok(named.into());
    }
    let (name, levels) = (named.to_string_lossy(), built_in::levels());
    levels.iter().find(|path| stem(path).eq_ignore_ascii_case(&name)).cloned().ok_or_else(|| {
        let file = named.with_extension("toml");
        let suggestion = if file.is_file() {
            format!("did you mean `{}`?", file.display())
        } else {
            suggest(&name, levels.iter().map(|path| stem(path)))
        };
        Failure::in_file(named, format!("there is no such file or built-in level; {suggestion}"))
    })
}
