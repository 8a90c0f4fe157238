//! Timing, and a game to time.

use std::path::{Path, PathBuf};
use std::time::Instant;

use tintype_kernel::{Blobs, KernelBuilder};
use tintype_replay::{Pace, Recorder, Session, SessionOptions};
use tintype_services::files::has_extension;
use tintype_services::level::LevelFile;
use tintype_services::script::{Driver, Script};
use tintype_services::{Disk, Source, game};
use tokio::runtime::Runtime;

/// How long some work takes, in milliseconds.
pub(crate) fn time<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    let result = std::hint::black_box(work());
    let ms = started.elapsed().as_secs_f64() * 1000.0;
    drop(result);
    ms
}

/// The median of each of the times that a round gives.
pub(crate) fn medians<const N: usize>(
    rounds: usize,
    round: impl FnMut(usize) -> [f64; N],
) -> [f64; N] {
    let rounds = Vec::from_iter((0..rounds).map(round));
    std::array::from_fn(|contender| {
        let mut times = Vec::from_iter(rounds.iter().map(|round| round[contender]));
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    })
}

/// The levels in some folders that have a solution beside them, by name.
pub(crate) fn solved_levels(folders: &[PathBuf]) -> Vec<PathBuf> {
    let files = folders.iter().flat_map(|folder| folder.read_dir()).flatten();
    let solutions = files.map(|entry| entry.unwrap().path());
    let solutions = solutions.filter(|path| has_extension(path, &["script"]));
    let mut levels = Vec::from_iter(solutions.map(|path| path.with_extension("toml")));
    levels.sort_by(|a, b| a.file_name().cmp(&b.file_name()));
    levels
}

/// A session on one thread.
pub(crate) struct Game {
    pub runtime: Runtime,
    pub session: Session,
}

impl Game {
    pub(crate) fn start(level: Source, recording: Option<&Path>) -> Self {
        Self::extended(level, recording, |kernel| kernel)
    }

    /// One whose every tick can be drawn afterwards, also those that were rewound.
    pub(crate) fn to_look_back_on(level: Source) -> Self {
        let mut options = SessionOptions::default();
        options.keeps_blobs = true;
        Self::with_options(level, None, |kernel| kernel, options)
    }

    pub(crate) fn extended(
        level: Source,
        recording: Option<&Path>,
        extend: fn(KernelBuilder) -> KernelBuilder,
    ) -> Self {
        Self::with_options(level, recording, extend, SessionOptions::default())
    }

    fn with_options(
        level: Source,
        recording: Option<&Path>,
        extend: fn(KernelBuilder) -> KernelBuilder,
        options: SessionOptions,
    ) -> Self {
        let blobs = Blobs::default();
        let level = LevelFile::load(level, &Disk, &blobs).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let session = runtime.block_on(async {
            let kernel = extend(game::kernel(&blobs)).build().unwrap();
            let record = |path| {
                Recorder::create(path, game::header(&level), &kernel, Pace::Patient).unwrap()
            };
            let recorder = recording.map(record);
            let mut session = Session::new(kernel, options, recorder);
            session.step(game::opening(&level)).await.unwrap();
            session
        });
        Self { runtime, session }
    }

    pub(crate) fn play(&mut self, script: Source) {
        let mut driver =
            Driver::new(Script::parse(script, self.session.timeline().schema()).unwrap());
        self.runtime.block_on(async {
            while let Some(inputs) = driver.next(&mut self.session).unwrap() {
                self.session.step(inputs).await.unwrap();
            }
        });
    }
}

/// The JSON that a command of the program prints.
pub(crate) fn answer(folder: &std::path::Path, arguments: &str) -> serde_json::Value {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tintype"));
    let ended = command.args(arguments.split(' ')).arg("--json").current_dir(folder).output();
    serde_json::from_slice(&ended.unwrap().stdout).unwrap()
}
