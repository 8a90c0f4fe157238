//! The whole game, tested as its users meet it. One program, so that it is linked once.

#![allow(clippy::unwrap_used)]

mod animating;
mod bad_input;
mod blender;
mod building;
mod campaign;
mod capturing;
mod circles;
mod colliders;
mod commands;
mod crowding;
mod cutting;
mod desktop;
mod determinism;
mod explaining;
mod exporting;
mod freeing;
#[cfg(feature = "sound")]
mod hearing;
mod hunting;
mod illusion;
mod importing;
mod in_ci;
mod inner_worlds;
mod layers;
mod lighting;
mod limits;
mod manual;
mod materials;
mod mechanics;
mod menus;
mod mishaps;
mod models;
mod oracle;
mod outputs;
mod packing;
mod pairs;
mod photos;
mod pictures;
mod released;
mod replicating;
mod riding;
mod saving;
mod scenes;
mod springs;
mod studio;
mod surfaces;
mod terminal;
mod together;
mod verdicts;
mod views;
mod window;
mod workshop;
mod yard;
