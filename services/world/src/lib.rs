//! The services that every level needs, and the means by which a [`Mechanic`] adds to them.
//!
//! Nothing here knows of any one mechanic, nor touches a GPU, a window, a terminal or a clock. Each
//! service has a module that exports its rows and messages, which is all that others may use.

pub mod camera;
pub mod commands;
mod component;
mod conditions;
mod controls;
mod filter;
mod finish;
mod gallery;
pub mod game;
pub mod geometry;
pub mod hud;
pub mod inner;
pub mod level;
mod mechanic;
pub mod model;
pub mod motors;
pub mod net;
mod object;
pub mod photo;
pub mod physics;
pub mod player;
pub mod pool;
pub mod registrar;
pub mod roster;
pub mod rules;
pub mod script;
pub mod soak;
pub mod sound;
pub mod steps;
pub mod viewer;
pub mod words;

pub use component::{Component, Declare};
pub use conditions::Conditions;
pub use controls::{Action, Key, Keys, Turn};
pub use filter::Filter;
pub use finish::Finish;
pub use gallery::Gallery;
pub use mechanic::{Extension, Game, GameBuilder, Mechanic};
pub use tintype_geometry::{Bounds, Color, Disk, Files, Pose, files, mesh, yaw_of};
pub use tintype_level::{Problem, Problems, Source};
