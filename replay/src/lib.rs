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
mod frames;
mod needs;
mod path;
mod recorder;
mod recording;
mod resume;
mod session;
mod shrink;
pub mod text;
mod timeline;
mod verify;
mod why;

pub use condition::{Condition, ConditionError, Verdict};
pub use diff::{Alignment, Diff, DiffKind, DiffOptions, Extent, FirstDifference, Onset, diff};
pub use dump::Dump;
pub use error::{Divergence, RecordError, RecordingError, SessionError};
pub use format::{Crash, FORMAT_VERSION, Header, Label};
pub use path::FieldPath;
pub use recorder::{Pace, Recorder};
pub use recording::{Damage, Recording, Sizes};
pub use session::{Session, SessionOptions};
pub use shrink::{Trial, shrink};
pub use timeline::{Entry, TickError, Timeline};
pub use verify::{Verification, verify};
pub use why::{Explanation, why};
