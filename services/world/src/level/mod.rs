//! Levels: from a TOML file to the blob that the `load` command takes.
//!
//! The core reads what every level may have. A mechanic adds a [`LevelKind`] of its own, [`LevelKeys`] for
//! another's, or a [`LevelStep`] for the level as a whole. Each is given the [`Reader`].

mod cache;
mod cameras;
mod draft;
mod extensions;
mod forms;
mod gear;
mod inner;
mod links;
mod load;
mod loaded;
mod look;
mod models;
mod names;
mod objects;
mod progress;
mod read;
mod reader;
mod schema;
mod since;
mod stage;

pub use draft::{Draft, Notes, Rigged};
pub use extensions::{LevelKeys, LevelKind, LevelStep};
pub use inner::InnerLevel;
pub use load::Sketch;
pub use loaded::{LoadedLevel, source};
pub use progress::{Progress, Standing};
pub(crate) use read::add_core_kinds;
pub use reader::Reader;
pub(crate) use reader::conditions;
pub use tintype_level::limits::MAX_METRES;
pub use tintype_level::{Entry, Findings, Outline, OwnTable, Reference, Section};
pub use tintype_replay::text::suggest;

pub use crate::object::LevelPart;

/// The newest version of the level format. A level may say which it is in, as `format = 1`.
pub const FORMAT_VERSION: u32 = 1;
