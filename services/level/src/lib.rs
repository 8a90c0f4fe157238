//! Reads a level's TOML: includes, templates, arrays, and the keys of each table, with every
//! problem at its place.
//!
//! It knows no mechanic's keys. Whoever wants one asks a [`Section`] for it, and that one call reads
//! it, checks it, and describes it for the [schema](Findings::into_schema).

pub mod arrays;
mod bundle;
mod datum;
mod findings;
mod key;
mod likeness;
pub mod limits;
mod outline;
mod overlay;
mod phrase;
pub mod scene;
mod section;
mod source;
mod survey;
mod values;

pub use bundle::Bundle;
pub use datum::Datum;
pub use findings::{Findings, Reference};
pub use key::Key;
pub use outline::{Entry, Outline, OwnTable};
pub use phrase::{Language, Phrase, Phrasebook};
pub use section::{Document, Member, Section};
pub use source::{MAX_PROBLEMS, Problem, Problems, Source};
