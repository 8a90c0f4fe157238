//! Tintype's [standard game](game::standard): the core's modules and each mechanic's, side by side.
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

pub mod game;
pub mod level;

pub use game::Standard;
pub use tintype_mechanics::*;
pub use tintype_world::*;
