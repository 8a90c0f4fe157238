//! Tintype's world: its services, and the levels, models and scripts that drive them.
//!
//! Nothing here touches a GPU, a window, a terminal or a clock. Each service has a module that
//! exports its rows and messages, which is all that other services and the renderer may use.
//!
//! ```
//! use tintype_kernel::Blobs;
//! use tintype_replay::{Session, SessionOptions};
//! use tintype_services::level::LevelFile;
//! use tintype_services::script::{Driver, Script};
//! use tintype_services::{Disk, Source, game};
//!
//! let level = "[[object]]\nbox = [9, 1, 9]\nposition = [0, -0.5, 0]\n[[exit]]\nposition = [0, 0, -3]";
//! let blobs = Blobs::default();
//! let level = LevelFile::load(Source::new("small.toml", level), &Disk, &blobs)?;
//! let kernel = game::kernel(&blobs);
//! let script = Script::parse(Source::new("small.script", "walk to 0 -3"), &kernel.schema())?;
//!
//! tokio::runtime::Builder::new_current_thread().build()?.block_on(async {
//!     let mut session = Session::new(kernel.build()?, SessionOptions::default(), None);
//!     session.step(game::opening(&level)).await?;
//!     let mut driver = Driver::new(script);
//!     while let Some(inputs) = driver.next(&mut session)? {
//!         session.step(inputs).await?;
//!     }
//!     assert!(game::is_solved(session.state()));
//!     Ok::<(), Box<dyn std::error::Error>>(())
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod camera;
pub mod capture;
mod color;
mod components;
mod conditions;
mod controls;
mod curve;
mod files;
mod filter;
mod finish;
pub mod game;
pub mod geometry;
mod integrity;
pub mod lantern;
pub mod level;
mod lookup;
pub mod mesh;
pub mod meshes;
pub mod model;
pub mod net;
mod packed;
pub mod photo;
pub mod physics;
pub mod ping;
pub mod player;
pub mod pocket;
pub mod pool;
pub mod projection;
pub mod props;
pub mod registrar;
pub mod roster;
pub mod script;
pub mod signals;
pub mod soak;
mod source;
mod space;
mod stand_ins;
pub mod steps;
pub mod surface;
pub mod words;

pub use color::Color;
pub use controls::{Action, Key, Keys, Turn};
pub use files::{Disk, Files};
pub use filter::Filter;
pub use finish::Finish;
pub use source::{Problem, Problems, Source};
pub use space::{Bounds, Pose};
