//! Playing, in a window or on a page.
//!
//! The front end tells an [`InputRouter`] what the devices do, and draws the latest view. The simulation is a task of its
//! own, joined to it by a [`Link`](link::Link).

mod company;
mod controls;
mod flight;
pub(crate) mod game_loop;
#[cfg(feature = "gamepad")]
pub(crate) mod gamepad;
mod keys;
mod layout;
pub(crate) mod link;
mod lookout;
mod menus;
pub(crate) mod motions;
pub(crate) mod mouse;
mod options;
mod pictures;
pub(crate) mod replay_viewer;
mod router;
pub(crate) mod settling;

pub(crate) use company::{Company, Inspection};
pub(crate) use controls::{Keystroke, Pointer};
pub(crate) use menus::Offers;
pub(crate) use options::{Past, PlayOptions};
pub(crate) use router::{InputRouter, Role, Wish};
