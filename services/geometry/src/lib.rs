//! Meshes, the frustums that cut them, and the glTF files that they come from.
//!
//! These are plain functions and values. Nothing here knows of a service, an object or a level.

mod color;
pub mod curve;
pub mod cut;
mod effort;
pub mod files;
mod lookup;
pub mod mesh;
pub mod model;
mod space;

// It has only to be linked.
use tintype_maths as _;

pub use color::Color;
pub use effort::Effort;
pub use files::{Disk, Files};
pub use lookup::Lookup;
pub use space::{Bounds, Pose, yaw_of};
