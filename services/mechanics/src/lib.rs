//! The mechanics of the standard game. Each folder has all that is its mechanic's: the service and its
//! rows, the level keys, meshes, words and sounds, its levels for the gallery, and its tests.
//!
//! They can use only what `tintype-world` offers to anybody. One imports another only for its rows and
//! messages, and never in a circle.

pub mod carrying;
pub mod circuit;
pub mod dollhouse;
pub mod door;
pub mod echo;
pub mod integrity;
pub mod keyframes;
pub mod ladder;
pub mod lamp;
pub mod lantern;
pub mod lasting;
pub mod meshes;
pub mod music;
pub mod pane;
pub mod ping;
pub mod platform;
pub mod pocket;
pub mod projection;
pub mod reel;
pub mod sign;
pub mod stand_in;
pub mod surface;
