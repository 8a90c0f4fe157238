//! Where levels, scripts and recordings are found: in a pack, or on the disk.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tintype_kernel::Blobs;
use tintype_replay::Recording;
use tintype_replay::output::is_descriptor;
use tintype_services::files::has_extension;
use tintype_services::level::{self, LoadedLevel, Progress};
use tintype_services::player::Player;
use tintype_services::script::Script;
use tintype_services::{Disk, Files, Source, game};
use tintype_tools::outputs::Outputs;
use tintype_tools::product::{Product, is_recording};

use crate::built_in::{self, stem};
use crate::failure::{self, Failure, Outcome};
use crate::pack::{Achieved, Kept, Pack};
use crate::platform::{self, Storage};
use crate::watch::Watch;
use crate::{blender, program};

const MAX_CACHED_BYTES: u64 = 16 << 20;

/// A level, with the store that its models are in.
#[derive(Clone)]
pub(crate) struct Level {
    pub file: LoadedLevel,
    pub blobs: Blobs,
    /// The pack that it is of, which is then all that it can read.
    pub pack: Option<Arc<Pack>>,
    /// Whether its player starts somewhere else than its file says.
    pub starts_elsewhere: bool,
}

/// Reads a command's inputs, and remembers them so that no output overwrites one.
#[derive(Default)]
pub(crate) struct CommandFiles {
    pub outputs: Outputs,
    /// What the levels of a pack are read for. Only a game at the window is past its beginning.
    achieved: Achieved,
    /// Those of its inputs that the user has named, which alone may be pipes.
    named: RefCell<Vec<PathBuf>>,
    watch: RefCell<Watch>,
}

impl CommandFiles {
    pub(crate) fn after(achieved: Achieved) -> Self {
        Self { achieved, ..Self::default() }
    }

    /// Loads a level by its path or its built-in name, and shows its warnings. A recording stands for
    /// the level that it was started on, and a pack for the one that it begins with.
    pub(crate) fn level(&self, named: &Path) -> Outcome<Level> {
        if is_recording(named) {
            self.outputs.protect(named);
            return Level::of_recording(&platform::open_recording(named)?);
        }
        self.named.borrow_mut().push(named.into());
        let (pack, path) = locate(named)?;
        self.level_at(pack.as_ref(), &path).inspect(|level| failure::warn_of(&level.file.warnings))
    }

    /// Loads a level that a file has named.
    pub(crate) fn level_at(&self, pack: Option<&Arc<Pack>>, path: &Path) -> Outcome<Level> {
        let progress = pack.map(|pack| pack.progress(path, &self.achieved)).unwrap_or_default();
        Level::load_for(progress, &self.within(pack), pack, path)
    }

    /// What a level of a pack, or of none, reads through.
    pub(crate) fn within<'a>(&'a self, pack: Option<&'a Arc<Pack>>) -> impl Files + 'a {
        Confined { files: self, pack: pack.map(|pack| &**pack) }
    }

    pub(crate) fn script(&self, path: &Path) -> Outcome<Script> {
        self.named.borrow_mut().push(path.into());
        Ok(Script::parse(Source::read(self, path)?, program::game().schema())?)
    }

    /// The script beside a level that has its name.
    pub(crate) fn solution(&self, level: &Level) -> Outcome<Script> {
        level.solution(&self.within(level.pack.as_ref()))?.ok_or_else(|| {
            let cause =
                format!("it has no solution: {} is missing", level.solution_path().display());
            Failure::in_file(level.file.source.path(), cause)
        })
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
    /// Reads one as no pack's.
    pub(crate) fn load(files: &dyn Files, path: &Path) -> Outcome<Self> {
        Self::load_for(Progress::new(), files, None, path)
    }

    pub(crate) fn load_for(
        progress: Progress,
        files: &dyn Files,
        pack: Option<&Arc<Pack>>,
        path: &Path,
    ) -> Outcome<Self> {
        let (blobs, source) = (Blobs::default(), level::source(files, path)?);
        let file = program::game().load_for(progress, source, files, &blobs)?;
        Ok(Self { file, blobs, pack: pack.cloned(), starts_elsewhere: false })
    }

    /// It, starting where a player stands.
    pub(crate) fn starting_as(self, player: &Player) -> Outcome<Self> {
        let file = self.file.starting_as(player, &self.blobs).map_err(Failure::trouble)?;
        Ok(Self { file, starts_elsewhere: true, ..self })
    }

    /// The script beside it that has its name, if there is one.
    pub(crate) fn solution(&self, files: &dyn Files) -> Outcome<Option<Script>> {
        let path = self.solution_path();
        let read = || Ok(Script::parse(Source::read(files, &path)?, program::game().schema())?);
        files.exists(&path).then(read).transpose()
    }

    pub(crate) fn of_recording(recording: &Recording) -> Outcome<Self> {
        check_can_be_simulated(recording)?;
        recording.check_blobs()?;
        Ok(Self {
            file: LoadedLevel::of_recording(program::game(), recording)?,
            blobs: recording.blobs().clone(),
            pack: None,
            starts_elsewhere: false,
        })
    }

    pub(crate) fn stem(&self) -> String {
        stem(self.file.source.path())
    }

    pub(crate) fn solution_path(&self) -> PathBuf {
        let [usual, capitals] =
            ["script", "SCRIPT"].map(|extension| self.file.source.path().with_extension(extension));
        let exists = |path| {
            self.pack.as_ref().map_or_else(|| Storage.exists(path), |pack| pack.store.exists(path))
        };
        if !exists(&usual) && exists(&capitals) { capitals } else { usual }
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
            return Pack::built_in().store.read(path, limit_bytes);
        }
        self.outputs.protect(path);
        // As with `/dev/stdin` or `<(…)`, whose writer is there already. A named pipe may never get one.
        if is_descriptor(path) && self.named.borrow().iter().any(|named| named == path) {
            return Disk::read_stream(path, limit_bytes);
        }
        self.watch.borrow_mut().add(path);
        match has_extension(path, &["blend"]) {
            true => blender::export(path, limit_bytes),
            false => Storage.read(path, limit_bytes),
        }
    }

    fn exists(&self, path: &Path) -> bool {
        built_in::file(path).is_some() || Storage.exists(path)
    }

    fn recall(&self, name: &str) -> Option<Vec<u8>> {
        Storage.read(&cache_folder()?.join(name), MAX_CACHED_BYTES).ok()
    }

    fn keep(&self, name: &str, bytes: &[u8]) {
        let write = |folder: PathBuf| {
            platform::make_folder(&folder)
                .and_then(|()| platform::write_whole(&folder.join(name), bytes))
        };
        // Without a cache, the work is only done again.
        drop(cache_folder().map(write));
    }
}

struct Confined<'a> {
    files: &'a CommandFiles,
    pack: Option<&'a Pack>,
}

impl Files for Confined<'_> {
    fn read(&self, path: &Path, limit_bytes: u64) -> io::Result<Vec<u8>> {
        let Some(Pack { store, .. }) = self.pack else { return self.files.read(path, limit_bytes) };
        match store.kept {
            Kept::BuiltIn => {}
            Kept::Archive(_) => self.files.outputs.protect(&store.root),
            Kept::Folder => {
                self.files.outputs.protect(&store.on_disk(path)?);
                self.files.watch.borrow_mut().add(path);
            }
        }
        store.read(path, limit_bytes)
    }

    fn exists(&self, path: &Path) -> bool {
        self.pack.map_or_else(|| self.files.exists(path), |pack| pack.store.exists(path))
    }

    fn recall(&self, name: &str) -> Option<Vec<u8>> {
        self.files.recall(name)
    }

    fn keep(&self, name: &str, bytes: &[u8]) {
        self.files.keep(name, bytes);
    }
}

fn cache_folder() -> Option<PathBuf> {
    platform::folders()?.cache
}

/// One path for all the ways to a file.
pub(crate) fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| built_in::plain(path))
}

/// The level that a user means, and its pack. A file wins over a built-in level of the same name.
pub(crate) fn locate(named: &Path) -> Outcome<(Option<Arc<Pack>>, PathBuf)> {
    let is_bare = named.extension().is_none() && named.components().count() == 1;
    let (pack, what) = match named.parent() {
        _ if Pack::is_at(named) => {
            return Pack::open(named).map(|pack| (Some(pack.clone()), pack.beginning()));
        }
        _ if built_in::has(named) => return Ok((Some(Pack::built_in()), named.into())),
        _ if named.is_file() => return Ok((None, named.into())),
        _ if is_bare => (Pack::built_in(), "there is no such file or built-in level"),
        Some(parent)
            if Pack::is_at(parent) && (named.extension().is_none() || !parent.is_dir()) =>
        {
            (Pack::open(parent)?, "the pack has no such level")
        }
        _ => return Ok((None, named.into())),
    };
    let path = pack.find(&stem(named)).map_err(|suggestion| {
        let file = named.with_extension("toml");
        let suggestion =
            if file.is_file() { format!("did you mean `{}`?", file.display()) } else { suggestion };
        Failure::in_file(named, format!("{what}; {suggestion}"))
    })?;
    Ok((Some(pack), path))
}
