//! Records any game, and diffs, searches and verifies its recordings.
//!
//! A game that keeps its own loop gives its inputs and state to a [`StateRecorder`], and needs nothing else here.
//! With a step function it also gets a [`Simulation`]. `docs/your-game.md` is the guide.
//!
//! A [`Recording`] reads a file back as a [`Timeline`]. Seeking, [`diff`], [`why`] and [`Condition`]s only read the
//! record, so they work on a recording from any version of any game.
//!
//! For a game on `tintype-kernel`, a [`Session`] runs the kernel, keeps every tick, carries out rewinds, and can
//! write a file as it goes, which [`verify`] simulates again:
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
mod chores;
mod chunk;
#[doc(hidden)]
pub mod codec;
mod condition;
mod diff;
mod dump;
mod error;
mod format;
mod frames;
mod inference;
mod liveness;
mod medium;
mod memory;
#[doc(hidden)]
pub mod output;
mod packing;
mod path;
mod rate;
mod recorder;
mod recording;
mod rehearsal;
mod resume;
mod seal;
mod session;
mod shrink;
mod simulation;
mod source;
mod spill;
mod state_recorder;
mod stretch;
mod tape;
pub mod text;
mod timeline;
mod translation;
mod verify;
mod why;
mod writer;

#[doc(hidden)]
pub use backup::is_backup_of;
pub use condition::{Condition, Scene, UnseenName, Verdict, unseen_names};
pub use diff::{
    Alignment, Diff, DiffKind, DiffOptions, Extent, FirstDifference, LineDifference, Onset,
    RollbackCheck, RollbackFault, RollbackFaultKind, check_rollbacks, diff,
};
pub use dump::Dump;
pub use error::{ConditionError, Damage, Divergence, RecordError, RecordingError, SessionError};
pub use format::{Crash, FORMAT_VERSION, Header, Label};
pub use path::FieldPath;
pub use rate::TickRate;
pub use recorder::{Pace, Recorder};
pub use recording::{Recording, Sizes};
pub use session::{Session, SessionOptions};
pub use shrink::{Trial, shrink, shrink_side_by_side};
pub use simulation::Simulation;
#[doc(hidden)]
pub use source::is_stream;
pub use state_recorder::{Notes, StateRecorder, row_name};
pub use stretch::Entry;
pub use timeline::{TickError, Timeline};
pub use tintype_kernel::{Difference, Tick, Value, WorldTick};
pub use verify::{Verification, verify};
pub use why::{Explanation, why};
