//! Starting a level, and running it with no window.

use std::path::Path;

use tintype_kernel::{Kernel, KernelBuilder, Tick};
use tintype_replay::{Pace, RecordingError, Session, SessionOptions};
use tintype_services::registrar::Object;
use tintype_services::script::{Driver, Fumbler, Script};
use tintype_services::{Problem, game};
use tintype_tools::interrupt::Interrupt;
use tintype_tools::stderr;

use crate::command_files::Level;
use crate::failure::{self, Failure, Outcome};
use crate::{platform, program};

pub(crate) const BUILD: &str = env!("TINTYPE_BUILD");

pub(crate) fn build(kernel: KernelBuilder) -> Kernel {
    kernel.build().expect("the game's own services fit together")
}

/// What a recording is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keeping {
    /// The same run gives the same bytes.
    Repeatable,
    /// A headless run, with its timings.
    Timings,
    /// Play, which never waits for the disk.
    RealTime,
}

/// A session that is about to run a level's [opening](game::opening), and where it is recorded.
pub(crate) fn session(
    level: &Level,
    kernel: KernelBuilder,
    options: SessionOptions,
    recording: Option<(&Path, Keeping)>,
) -> Result<Session, RecordingError> {
    let kernel = build(kernel);
    let mut header = game::header(&level.file);
    header.build = BUILD.into();
    let recorder = recording.map(|(path, keeping)| {
        let pace = if keeping == Keeping::RealTime { Pace::RealTime } else { Pace::Patient };
        let recorder = platform::recorder(path, header, &kernel, pace);
        recorder.map(|it| if keeping == Keeping::Timings { it.with_timings() } else { it })
    });
    Ok(Session::new(kernel, options, recorder.transpose()?))
}

/// A session that is not recorded.
pub(crate) fn unrecorded(level: &Level) -> Session {
    Session::new(build(program::game().kernel(&level.blobs)), SessionOptions::default(), None)
}

/// Opens the level, and gives its exits.
pub(crate) async fn open(session: &mut Session, level: &Level) -> Outcome<Vec<Object>> {
    session.step(game::opening(&level.file)).await?;
    program::game()
        .exits(session.state(), session.blobs())
        .map_err(|error| Failure::in_file(level.file.source.path(), error))
}

/// Plays a script in a level that has been opened, and then idles until a tick.
pub(crate) async fn play_out(
    session: &mut Session,
    script: Option<Script>,
    until: Tick,
    interrupt: &Interrupt,
) -> Outcome<()> {
    let mut driver = script.map(Driver::new);
    while !interrupt.has_come() {
        let scripted = driver.as_mut().map(|driver| drive(driver, |driver| driver.next(session)));
        match scripted.transpose()?.flatten() {
            Some(inputs) => session.step(inputs).await?,
            None if session.timeline().last() < until => session.step(Driver::idle()).await?,
            None => return Ok(()),
        };
    }
    Err(Failure::interrupted())
}

/// Plays a level's script with the errors of a seed, in a level that has been opened.
pub(crate) async fn fumble(
    session: &mut Session,
    level: &Level,
    script: Script,
    seed: u64,
    interrupt: &Interrupt,
) -> Outcome<()> {
    let play = async |fumbler: &mut Fumbler, session: &mut Session| {
        while let Some(inputs) = fumbler.next(session).map_err(Failure::of_line)? {
            session.step(inputs).await?;
            if interrupt.has_come() {
                return Err(Failure::interrupted());
            }
        }
        Ok(())
    };
    // What the rehearsal frees must not be the level's own.
    let level = &Level { blobs: level.blobs.layer(), ..level.clone() };
    let (mut fumbler, mut rehearsal) = (Fumbler::rehearsing(script), unrecorded(level));
    open(&mut rehearsal, level).await?;
    play(&mut fumbler, &mut rehearsal).await?;
    play(&mut fumbler.fumbling(seed), session).await
}

/// Asks a script for its next inputs, and shows its warnings.
pub(crate) fn drive<T>(
    driver: &mut Driver,
    next: impl FnOnce(&mut Driver) -> Result<T, Problem>,
) -> Outcome<T> {
    let inputs = next(driver);
    failure::warn_of(&driver.take_warnings());
    inputs.map_err(Failure::of_line)
}

/// Completes the recording. Unless all went well, the file that it replaced is kept.
pub(crate) fn complete(session: Session, went_well: bool) -> Result<(), RecordingError> {
    if went_well {
        return session.finish();
    }
    if let Some(backup) = session.finish_failed()? {
        stderr::tell(format_args!("an earlier recording is kept as {}", backup.display()));
    }
    Ok(())
}

/// Completes the recording, however the session ended.
pub(crate) fn finish<T>(session: Session, outcome: Outcome<T>) -> Outcome<T> {
    match (complete(session, outcome.is_ok()), outcome) {
        (Ok(()), outcome) => outcome,
        (Err(unwritten), outcome) => {
            outcome.err().as_ref().map(Failure::report);
            Err(unwritten.into())
        }
    }
}

/// A level in which a script has been played, after `each` has been shown every tick.
#[cfg(test)]
pub(crate) async fn played(level: &str, script: &str, mut each: impl FnMut(&Session)) -> Session {
    let (files, folder) =
        (crate::command_files::CommandFiles::default(), tempfile::tempdir().unwrap());
    let (level, path) = (files.level(Path::new(level)).unwrap(), folder.path().join("a.script"));
    std::fs::write(&path, script).unwrap();
    let (mut session, mut driver) = (unrecorded(&level), Driver::new(files.script(&path).unwrap()));
    open(&mut session, &level).await.unwrap();
    while let Some(inputs) = driver.next(&mut session).unwrap() {
        session.step(inputs).await.unwrap();
        each(&session);
    }
    session
}
