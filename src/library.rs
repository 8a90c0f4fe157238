//! Where levels, scripts and recordings are found: built in, or on the disk.

use std::cell::RefCell;
use std::io;
use std::path::{Component, Path, PathBuf};

use include_dir::{Dir, include_dir};
use tintype_kernel::Blobs;
use tintype_replay::text::suggest;
use tintype_replay::{RecordError, Recording};
use tintype_services::level::LevelFile;
use tintype_services::script::Script;
use tintype_services::words::Language;
use tintype_services::{Disk, Files, Source, game};

use crate::campaign;
use crate::failure::{self, Failure, Outcome};
use crate::product::Product;
use crate::replacement::Replacement;
use crate::watch::Watch;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/levels");

/// The folder that built-in files seem to be in.
const BUILT_IN_ROOT: &str = "<built-in>";

const MAX_CACHED_BYTES: u64 = 16 << 20;

/// The paths of the built-in levels: the campaign, then the rest by name.
pub(crate) fn built_in_levels() -> Vec<PathBuf> {
    let files = [&BUILT_IN].into_iter().chain(BUILT_IN.get_dir("gallery")).flat_map(Dir::files);
    let levels =
        files.map(|file| file.path()).filter(|path| path.extension().is_some_and(|e| e == "toml"));
    let mut levels = Vec::from_iter(levels.map(|path| Path::new(BUILT_IN_ROOT).join(path)));
    let rank = |name: &str| {
        campaign::puzzles()
            .chain([campaign::HUB])
            .position(|known| known == name)
            .unwrap_or(usize::MAX)
    };
    levels.sort_by_key(|path| (rank(&stem(path)), stem(path)));
    levels
}

pub(crate) fn is_built_in(path: &Path) -> bool {
    path.starts_with(BUILT_IN_ROOT)
}

/// The path of a built-in level, whatever files there are.
pub(crate) fn built_in_path(name: &str) -> PathBuf {
    built_in_levels().into_iter().find(|path| stem(path) == name).unwrap_or_else(|| name.into())
}

/// A built-in level's title, without loading it.
pub(crate) fn title(path: &Path, language: Language) -> String {
    let name = built_in(path)
        .and_then(|bytes| toml::from_slice::<toml::Table>(bytes).ok()?.remove("name"));
    let name = name.as_ref().and_then(|name| name.get(language.name()).unwrap_or(name).as_str());
    name.map_or_else(|| stem(path), String::from)
}

pub(crate) fn folders() -> Option<directories::ProjectDirs> {
    directories::ProjectDirs::from("", "", "tintype")
}

/// Replaces a file all at once, so that a failure halfway leaves the old one.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Replacement::holding(path, bytes)?.finish()
}

pub(crate) fn is_recording(path: &Path) -> bool {
    let other = |cause| matches!(cause, RecordError::NotARecording | RecordError::Io(_));
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ttr"))
        || path.is_file() && !Recording::open(path).is_err_and(|error| other(error.cause))
}

/// A file's name without its folder and extension.
pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The folder for recordings that nobody has named. It is made if it is missing.
pub(crate) fn recordings_folder() -> Outcome<PathBuf> {
    let homeless = || Failure::trouble("there is no home folder to record in; name a file with -o");
    let folder = folders().ok_or_else(homeless)?.data_dir().join("recordings");
    std::fs::create_dir_all(&folder)
        .map_err(|error| Failure::in_file(&folder, format!("{error}; name a file with -o")))?;
    Ok(folder)
}

/// A level, with the store that its models are in.
#[derive(Clone)]
pub(crate) struct Level {
    pub file: LevelFile,
    pub blobs: Blobs,
}

/// Reads a command's inputs, and remembers them so that no output overwrites one.
#[derive(Default)]
pub(crate) struct Library {
    read: RefCell<Vec<PathBuf>>,
    watch: RefCell<Watch>,
}

impl Library {
    /// Loads a level by its path or its built-in name, and shows its warnings. A recording stands for
    /// the level that it was started on.
    pub(crate) fn level(&self, named: &Path) -> Outcome<Level> {
        if is_recording(named) {
            self.protect(named);
            return Level::of_recording(&Recording::open(named)?);
        }
        let blobs = Blobs::default();
        let file = LevelFile::load(LevelFile::source(self, &locate(named)?)?, self, &blobs)?;
        failure::warn_of(&file.warnings);
        Ok(Level { file, blobs })
    }

    pub(crate) fn script(&self, path: &Path) -> Outcome<Script> {
        Ok(Script::parse(Source::read(self, path)?, &game::kernel(&Blobs::default()).schema())?)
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

    /// Notes an input that is read by other means.
    pub(crate) fn protect(&self, path: &Path) {
        self.read.borrow_mut().extend(path.canonicalize());
    }

    /// Refuses a path that is one of the inputs, or that holds another kind of work, as when `--junit *.ttr` lacks a name.
    pub(crate) fn check_output(&self, path: &Path, product: Product) -> Outcome<()> {
        self.check_is_no_input(path)?;
        match Product::at(path) {
            old if old == product || old == Product::Other => Ok(()),
            old => Err(Failure::in_file(
                path,
                format!(
                    "it is a {old}, and this would write another kind of file over it; choose another name, or delete it"
                ),
            )),
        }
    }

    fn check_is_no_input(&self, path: &Path) -> Outcome<()> {
        if path
            .canonicalize()
            .is_ok_and(|real| real.is_file() && self.read.borrow().contains(&real))
        {
            return Err(Failure::in_file(
                path,
                "this command reads that file, so it will not write over it",
            ));
        }
        Ok(())
    }

    pub(crate) fn write(&self, path: &Path, bytes: &[u8]) -> Outcome<()> {
        self.write_together(&[(path, bytes)])
    }

    /// None is replaced until all are complete.
    pub(crate) fn write_together(&self, files: &[(&Path, impl AsRef<[u8]>)]) -> Outcome<()> {
        let unwritten =
            |path, error| Failure::in_file(path, format!("it cannot be written: {error}"));
        let mut ready = Vec::new();
        for (path, bytes) in files {
            self.check_is_no_input(path)?;
            ready.push((
                path,
                Replacement::holding(path, bytes.as_ref())
                    .map_err(|error| unwritten(path, error))?,
            ));
        }
        ready
            .into_iter()
            .try_for_each(|(path, new)| new.finish().map_err(|error| unwritten(path, error)))
    }
}

impl Level {
    pub(crate) fn of_recording(recording: &Recording) -> Outcome<Self> {
        Self::check_is_own(recording)?;
        recording.check_blobs()?;
        Ok(Self { file: LevelFile::of_recording(recording)?, blobs: recording.blobs().clone() })
    }

    /// Refuses a recording that cannot be simulated.
    pub(crate) fn check_is_own(recording: &Recording) -> Outcome<()> {
        if recording.is_replica() {
            return Err(Failure::in_file(
                recording.path(),
                "it is what a client saw, and only the host's recording can be simulated; `diff` compares the two",
            ));
        }
        Ok(())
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

impl Files for Library {
    fn read(&self, path: &Path, limit_bytes: u64) -> io::Result<Vec<u8>> {
        if is_built_in(path) {
            return built_in(path).map(<[u8]>::to_vec).ok_or(io::ErrorKind::NotFound.into());
        }
        self.protect(path);
        self.watch.borrow_mut().add(path);
        Disk.read(path, limit_bytes)
    }

    fn exists(&self, path: &Path) -> bool {
        built_in(path).is_some() || Disk.exists(path)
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

fn built_in(path: &Path) -> Option<&'static [u8]> {
    let mut plain = PathBuf::new();
    for part in path.strip_prefix(BUILT_IN_ROOT).ok()?.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    Some(BUILT_IN.get_file(plain)?.contents())
}

/// A file wins over a built-in level of the same name.
fn locate(named: &Path) -> Outcome<PathBuf> {
    let is_bare = named.extension().is_none() && named.components().count() == 1;
    if !is_bare || named.is_file() {
        return Ok(named.into());
    }
    let (name, levels) = (named.to_string_lossy(), built_in_levels());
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
