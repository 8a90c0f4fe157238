//! Rewindable timelines and self-describing recordings, for any game on `tintype-kernel`.
//!
//! A [`Session`] runs a kernel, keeps every tick in a [`Timeline`], carries out rewinds, and can
//! write a file as it goes. A [`Recording`] reads such a file back as the same `Timeline`.
//! Seeking, [`diff`] and [`Condition`]s only read the record, so they work on a recording from
//! any version of any game; only [`verify`] simulates.
//!
//! ```
//! use tintype_kernel::{Declaration, Inputs, Kernel, Phase, RowId, Service, Tick, row};
//! use tintype_replay::{Condition, Header, Pace, Recorder, Recording, Session, Verification, verify};
//!
//! row! { struct Candle in "candles" { length: i64, } }
//!
//! struct Flame;
//!
//! impl Service for Flame {
//!     const NAME: &'static str = "flame";
//!
//!     fn declare(service: &mut Declaration<Self>) {
//!         service.owns::<Candle>().on_phase(Phase::Act, |_, cx| {
//!             let length = cx.get::<Candle>(RowId::ONLY).map_or(10, |candle| candle.length - 1);
//!             cx.put(RowId::ONLY, &Candle { length });
//!             Ok(())
//!         });
//!     }
//! }
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("candle.ttr");
//! # tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
//! let game = || Kernel::builder().service(|| Flame).build().expect("one service fits");
//! let kernel = game();
//! let file = Recorder::create(&path, Header::new("candle 1.0", 1, "table"), &kernel, Pace::Patient)?;
//! let mut session = Session::new(kernel, Default::default(), Some(file));
//! for _ in 0..8 {
//!     session.step(Inputs::default()).await?;
//! }
//! session.finish()?;
//!
//! let recording = Recording::open(&path)?;
//! let is_low = Condition::parse("candles[0].length < 5", recording.timeline().schema())?;
//! assert!(!is_low.holds(&recording.at(Tick(5))?.state));
//! assert!(is_low.holds(&recording.at(Tick(6))?.state));
//! assert_eq!(verify(&recording, game, |_| {}).await?, Verification::Same);
//! # Ok::<(), Box<dyn std::error::Error>>(()) }).unwrap();
//! ```

mod backup;
mod chunk;
#[doc(hidden)]
pub mod codec;
mod condition;
mod diff;
mod dump;
mod error;
mod format;
mod frames;
mod liveness;
#[doc(hidden)]
pub mod output;
mod path;
mod recorder;
mod recording;
mod resume;
mod session;
mod shrink;
mod spill;
mod stretch;
pub mod text;
mod timeline;
mod translation;
mod verify;
mod why;

#[doc(hidden)]
pub use backup::is_backup_of;
pub use condition::{Condition, UnseenName, Verdict, unseen_names};
pub use diff::{Alignment, Diff, DiffKind, DiffOptions, Extent, FirstDifference, Onset, diff};
pub use dump::Dump;
pub use error::{ConditionError, Damage, Divergence, RecordError, RecordingError, SessionError};
pub use format::{Crash, FORMAT_VERSION, Header, Label};
pub use path::FieldPath;
pub use recorder::{Pace, Recorder};
pub use recording::{Recording, Sizes};
pub use session::{Session, SessionOptions};
pub use shrink::{Trial, shrink};
pub use stretch::Entry;
pub use timeline::{TickError, Timeline};
pub use verify::{Verification, verify};
pub use why::{Explanation, why};
