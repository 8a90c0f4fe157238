//! A small deterministic kernel: actor services that talk by messages and keep their state in
//! tables.
//!
//! A [`Kernel`] runs [`Service`]s one tick at a time. Given the same [`Inputs`], it produces the
//! same [`State`] on any number of threads. It knows nothing of any game, and does no I/O.
//!
//! ```
//! use tintype_kernel::{
//!     Context, Declaration, Handled, Input, Inputs, Kernel, PlayerId, PlayerInput, RowId, Service, row,
//! };
//!
//! row! {
//!     #[derive(Default)]
//!     struct Score in "scores" {
//!         points: i64,
//!     }
//! }
//!
//! #[derive(Default)]
//! struct Scorer;
//!
//! impl Service for Scorer {
//!     const NAME: &'static str = "scorer";
//!
//!     fn declare(service: &mut Declaration<Self>) {
//!         service.owns::<Score>().on(Self::pressed);
//!     }
//! }
//!
//! impl Scorer {
//!     fn pressed(&mut self, input: &PlayerInput, cx: &mut Context) -> Handled {
//!         let row = RowId::from(input.player);
//!         let points = cx.get::<Score>(row).map_or(0, |score| score.points);
//!         cx.put(row, &Score { points: points + i64::from(input.input.buttons) });
//!         Ok(())
//!     }
//! }
//!
//! # tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
//! let mut kernel = Kernel::builder().service(Scorer::default).build()?;
//! let input = Input { buttons: 2, ..Input::default() };
//! kernel.tick(Inputs::of(PlayerId(0), input)).await?;
//! assert_eq!(kernel.state().rows::<Score>().cell(RowId(0), Score::points), Some(2));
//! # Ok::<(), Box<dyn std::error::Error>>(()) }).unwrap();
//! ```

#[cfg(feature = "actors")]
mod actor;
mod blob;
mod builder;
mod change;
mod context;
mod controls;
mod difference;
mod edit;
mod error;
mod field;
mod field_set;
mod host;
mod id;
mod inner;
mod input;
mod kernel;
mod lineage;
mod mail;
mod message;
pub mod packed;
mod placement;
mod resume_point;
mod row;
mod schema;
mod service;
mod spot;
mod state;
mod table;
mod understudy;
mod value;

pub use blob::{Blob, BlobError, BlobId, BlobSource, Blobs, StoredBlob};
pub use builder::KernelBuilder;
pub use change::{Change, Notice, RowChange};
pub use context::Context;
pub use controls::{Controls, Input};
pub use difference::{Difference, RowMatch};
pub use edit::Edit;
pub use error::{BuildError, ChangeError, Fault};
pub use field::{Domain, Field, Role};
pub use field_set::FieldSet;
pub use id::{PlayerId, RowId};
pub use inner::{InnerKernel, InnerPoint};
pub use input::{Command, Inputs, PlayerInput};
pub use kernel::{Fingerprint, Kernel, Limits, OpenTick, TickRecord};
pub use lineage::{Jump, Lineage, Tick, WorldTick};
pub use message::{Message, MessageId, MessageRecord, Phase};
pub use resume_point::ResumePoint;
pub use row::{Assignment, Column, Row, Rows};
#[doc(hidden)]
pub use row::{NoRowDefault, RowDefault};
pub use schema::{
    FieldSchema, Kind, Schema, ServiceId, ServiceSchema, ServiceSet, TableId, TableSchema,
};
pub use service::{Declaration, Handled, Saved, Service};
pub use spot::{Read, Spot};
pub use state::{State, StateHash};
pub use table::Table;
pub use understudy::Understudy;
pub use value::{Cells, FieldType, Text, Value, steers};
