//! Recording the inputs of a recording again, and keeping the new run.

use std::io;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use tintype_kernel::Tick;
use tintype_replay::output::Output;
use tintype_replay::{Recording, SessionOptions, Verification, is_stream};
use tintype_services::game;

use crate::command_files::Level;
use crate::failure::{Failure, Outcome};
use crate::program;
use crate::simulation::{self, Keeping};

/// A new run, in a temporary file.
pub(super) struct Rerun {
    pub recording: Recording,
    /// How it broke down, if it did.
    pub crash: Option<Verification>,
    _folder: tempfile::TempDir,
}

impl Rerun {
    /// With its marks, and at its end the inputs of a crash that ended it.
    pub(super) async fn of(old: &Recording, level: &Level, bar: &ProgressBar) -> Outcome<Self> {
        old.check()?;
        let (timeline, folder) = (old.timeline(), tempfile::tempdir().map_err(Failure::trouble)?);
        let (path, kernel) = (folder.path().join("new.ttr"), program::game().kernel(&level.blobs));
        let mut session = simulation::session(
            level,
            kernel,
            SessionOptions::default(),
            Some((&path, Keeping::Repeatable)),
        )?;
        let fatal = old.crashes().iter().find(|crash| crash.tick > timeline.last());
        let (mut marks, mut crash) = (timeline.marks().iter().peekable(), None);
        for tick in (0..=timeline.last().0 + u64::from(fatal.is_some())).map(Tick) {
            let mut inputs = match fatal.filter(|_| tick > timeline.last()) {
                Some(fatal) => fatal.inputs.clone(),
                None => old.at(tick)?.record.inputs.clone(),
            };
            if tick == Tick(0) {
                inputs = game::reopening(&level.file, &inputs)
                    .unwrap_or_else(|| game::opening(&level.file));
            }
            if let Err(error) = session.step(inputs).await {
                let recorded = tick > timeline.last();
                crash = Some(Verification::Crashed { tick, message: error.to_string(), recorded });
                break;
            }
            while let Some(mark) = marks.next_if(|mark| mark.tick <= tick) {
                session.mark(&mark.name);
            }
            bar.set_position(tick.0);
        }
        session.finish()?;
        match (Recording::open(&path), crash) {
            (Err(_), Some(Verification::Crashed { message, .. })) => {
                Err(Failure::in_file(old.path(), message))
            }
            (recording, crash) => Ok(Self { recording: recording?, crash, _folder: folder }),
        }
    }

    /// Replaces a file with it, all at once.
    pub(super) fn save_as(&self, path: &Path) -> io::Result<()> {
        let mut draft = Output::claim(path)?.begin()?;
        io::copy(&mut std::fs::File::open(self.recording.path())?, &mut draft)?;
        draft.finish()
    }
}

/// Where a recording's new run is left, unless that came through a pipe.
pub(super) fn beside(recording: &Path) -> Option<PathBuf> {
    let is_piped = is_stream(recording) || tintype_replay::output::is_descriptor(recording);
    (!is_piped).then(|| recording.with_added_extension("new"))
}
