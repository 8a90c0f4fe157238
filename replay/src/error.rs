//! What can go wrong with a record, a file or a session.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;
use tintype_kernel::{Difference, Fault, Schema, Text, Tick, WorldTick};

/// Why part of a record could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum RecordError {
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("this is not a recording")]
    NotARecording,
    #[error(
        "this is a folder, a named pipe or a device; give a file, or `-` with a pipe on standard input"
    )]
    NotAFile,
    #[error(
        "it is in format {found}, and this version reads up to format {}",
        crate::FORMAT_VERSION
    )]
    NewerFormat { found: u32 },
    #[error("it is cut off before its first tick")]
    Empty,
    #[error("{part} cannot be read: {cause}")]
    Damaged { part: String, cause: String },
    #[error("it is damaged {0}")]
    Checksum(Damage),
    #[error("there is no tick {0}")]
    NoSuchTick(Tick),
    #[error("{0}")]
    Unrecordable(String),
    #[error("the inputs of tick {tick} are not of this game's type: {cause}")]
    OtherInputs { tick: Tick, cause: String },
    #[error("the disk cannot keep up")]
    Overrun,
    #[error("{cause}; an earlier recording is kept as {}", .copy.display())]
    Replacing { cause: Box<Self>, copy: PathBuf },
}

/// A part of a file that is not as it was written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Damage {
    /// Which.
    pub part: String,
    /// Where it starts.
    pub byte: u64,
    /// The first and the last tick that cannot be read because of it, if any cannot.
    pub ticks: Option<[Tick; 2]>,
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at byte {}, in {}, so ", self.byte, self.part)?;
        match self.ticks {
            Some([first, last]) => write!(f, "ticks {first} to {last} cannot be read"),
            None => write!(f, "that is lost, but every tick can be read"),
        }
    }
}

/// Why some text is not a condition, or a path.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ConditionError(String);

impl From<String> for ConditionError {
    fn from(message: String) -> Self {
        Self(message)
    }
}

impl From<&str> for ConditionError {
    fn from(message: &str) -> Self {
        Self(message.into())
    }
}

/// A [`RecordError`], and the file that it is about.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", .path.display())]
#[non_exhaustive]
pub struct RecordingError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong.
    pub cause: RecordError,
}

/// Why a session could not take a step.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SessionError {
    /// A service broke down. The session is still at its last good tick, and can go on.
    #[error("tick {tick}: {fault}")]
    Fault {
        /// The tick that was being run.
        tick: Tick,
        /// What happened.
        fault: Fault,
    },
    /// The same inputs gave another result the second time.
    #[error("{0}")]
    Diverged(Divergence),
    /// The session's own history is unreadable.
    #[error("the timeline is broken: {0}")]
    Timeline(#[from] RecordError),
}

/// A tick that came out differently when it was simulated again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Divergence {
    /// The first tick that differs.
    pub tick: Tick,
    /// For a game with a loop of its own, that tick's frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<WorldTick>,
    /// The services whose state differs.
    pub services: Vec<Text>,
    /// The fields that differ, with the first run as `a`. It is empty if only private state does.
    pub changes: Vec<Difference>,
}

impl Divergence {
    /// One in which some fields differ, whose owners are in that schema.
    pub fn in_tables(tick: Tick, changes: Vec<Difference>, schema: &Schema) -> Self {
        let mut owners: Vec<_> = changes.iter().map(|change| change.owner).collect();
        owners.sort();
        owners.dedup();
        let services = owners.into_iter().map(|id| schema.service_name(id).into()).collect();
        Self { tick, frame: None, services, changes }
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 8;
        let state = if self.changes.is_empty() { "private state" } else { "tables" };
        let services = self.services.join("`, `");
        match self.frame {
            Some(frame) => write!(f, "frame {frame} diverged"),
            None => {
                write!(
                    f,
                    "tick {} diverged in the {state} of `{}`",
                    self.tick,
                    services.escape_debug()
                )
            }
        }?;
        self.changes.iter().take(SHOWN).try_for_each(|change| write!(f, "\n  {change}"))?;
        if self.changes.len() > SHOWN {
            write!(f, "\n  and {} more", self.changes.len() - SHOWN)?;
        }
        Ok(())
    }
}
