//! Rewindable timelines and self-describing recordings, for any game on `tintype-kernel`.
//!
//! A [`Session`] runs a kernel, keeps every tick in a [`Timeline`], carries out rewinds, and can
//! write a file as it goes. A [`Recording`] reads such a file back as the same `Timeline`.
//! Seeking, [`diff`] and [`Condition`]s only read the record, so they work on a recording from
//! any version of any game; only [`verify`] simulates.

mod condition;
mod diff;
mod dump;
mod error;
mod format;
mod needs;
mod recorder;
mod recording;
mod resume;
mod session;
pub mod text;
mod timeline;
mod verify;

pub use condition::{Condition, ConditionError, Verdict};
pub use diff::{Diff, DiffKind, FirstDifference, diff};
pub use dump::Dump;
pub use error::{Divergence, RecordError, RecordingError, SessionError};
pub use format::{Crash, FORMAT_VERSION, Header, Label};
pub use recorder::{Pace, Recorder};
pub use recording::{Recording, Sizes};
pub use session::{Session, SessionOptions};
pub use timeline::{Entry, TickError, Timeline};
pub use verify::{Verification, verify};
