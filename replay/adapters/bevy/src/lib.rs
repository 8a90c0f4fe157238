//! A Bevy plugin that records chosen components and resources, to be diffed and inspected.
//!
//! ```no_run
//! # use bevy::prelude::*;
//! # use tintype_bevy::RecordPlugin;
//! # #[derive(Component, serde::Serialize)] struct Velocity(Vec2);
//! # #[derive(Resource, serde::Serialize)] struct Score(u32);
//! # let mut app = App::new();
//! app.add_plugins(RecordPlugin::new("game.ttr").component::<Transform>().component::<Velocity>().resource::<Score>());
//! ```
//!
//! Entities are the rows of the table `entities`, as in `entities[ball-3].Transform.translation`. A resource goes by its
//! type's name, as in `Score`.

mod choice;
mod fixed;
mod recorder;
#[cfg(feature = "ggrs")]
mod rollback;
mod snapshot;

use std::path::PathBuf;

use bevy::prelude::*;
use serde::Serialize;

use choice::Choice;

pub use recorder::Recorder;
pub use tintype_replay;

/// Records a frame for each run of `FixedUpdate`, or with `rollback`, for each of bevy_ggrs's. Add it before anything is
/// spawned. It adds nothing to the game's entities, so its queries keep their order.
#[must_use]
pub struct RecordPlugin {
    path: PathBuf,
    choice: Choice,
    /// Adds the systems that say when a frame begins and ends.
    timing: fn(&mut App),
}

impl RecordPlugin {
    /// One that records nothing yet. If the file cannot be written, that is logged, and the game goes on.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), choice: Choice::default(), timing: fixed::add_systems }
    }

    /// Records a component, of every entity that has it.
    pub fn component<C: Component + Serialize>(mut self) -> Self {
        self.choice.add_component::<C>();
        self
    }

    /// Records a resource, while there is one.
    pub fn resource<R: Resource + Serialize>(mut self) -> Self {
        self.choice.add_resource::<R>();
        self
    }

    /// Knows an entity that has this component by its value, as in `entities[Player(1)]`, which no other may have.
    ///
    /// Any other entity is known by its `Name` and its place in the order of spawning, and never by its `Entity`, which
    /// depends on all else that a peer has spawned.
    pub fn key<K: Component + Serialize>(mut self) -> Self {
        self.choice.add_key::<K>();
        self
    }

    /// Leaves out the entities that lack a component, such as a camera with its `Transform`.
    pub fn only<C: Component>(mut self) -> Self {
        self.choice.require::<C>();
        self
    }

    /// Records a resource as each frame's inputs, as it is when `FixedUpdate` begins.
    pub fn inputs<R: Resource + Serialize>(mut self) -> Self {
        self.choice.take_inputs_from::<R>();
        self
    }

    /// Follows bevy_ggrs: its frames, inputs and rollbacks, and what it has confirmed. Only entities that have `Rollback` or
    /// a [key](Self::key) are recorded. Each session after the first gets a file of its own, such as `game-2.ttr`.
    #[cfg(feature = "ggrs")]
    pub fn rollback<C: bevy_ggrs::ggrs::Config>(mut self) -> Self {
        self.choice.place_of = Some(rollback::place_of);
        Self { timing: rollback::add_systems::<C>, ..self }
    }
}

impl Plugin for RecordPlugin {
    fn build(&self, app: &mut App) {
        self.choice.watch_spawns(app);
        app.insert_resource(Recorder::new(self.path.clone(), self.choice.clone()));
        app.add_systems(Last, recorder::finish_on_exit);
        (self.timing)(app);
    }
}
