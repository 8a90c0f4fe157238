//! The level's one row, and its hints.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use tintype_geometry::cut::Cutter;
use tintype_kernel::{BlobId, RowId, State, Text, choice, row};

choice! {
    /// What a pocket world can be started without.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    pub enum Feature {
        /// Bodies move. Players walk either way.
        Physics = "physics",
        /// Switches and conditions act.
        Signals = "signals",
        /// It is heard.
        Sound = "sound",
    }
}

impl Feature {
    /// Whether a world has it.
    pub fn is_on(self, state: &State) -> bool {
        state
            .rows()
            .cell(RowId::ONLY, Stage::without)
            .is_none_or(|without| !without.contains(&self))
    }
}

row! {
    /// The level's settings, and how far play has come.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Stage in "level" {
        /// The level's name.
        pub name: Text,
        /// Whether a player has stepped into an exit.
        pub solved: bool,
        /// The level that that exit leads to.
        pub next: Option<Text>,
        /// Its first hint.
        pub hint: Option<Text>,
        /// The filters that a player starts with.
        pub filters: Vec<crate::Filter>,
        /// The tags of what does not exist for them.
        pub absent: Vec<Text>,
        /// Where a player's feet start.
        pub start: Vec3,
        /// The way that they face.
        pub start_yaw: f32,
        /// How far up they look.
        pub start_pitch: f32,
        /// The cameras that the first player starts with.
        pub holds: Vec<Text>,
        /// The height of the lowest thing that was ever added. Falls are measured from it.
        pub bottom: f32,
        /// The most objects that placing a photo may leave in the world.
        pub object_limit: u32,
        /// The id of the latest light. They rise, so that they tell which placement came last.
        pub last_light: RowId,
        /// Whether this is a pocket world.
        pub in_pocket: bool,
        /// What it has been started without, if so.
        pub without: Vec<Feature>,
        /// How photos divide objects.
        pub cutter: Cutter,
        /// Its view cameras.
        pub playbook: Option<BlobId>,
        /// World ticks that a rewind goes back in a tick.
        pub rewind_speed: f32,
        /// How far behind the furthest world tick a rewind may go.
        pub rewind_limit_ticks: Option<u64>,
        /// The translations of its texts.
        pub phrases: Option<BlobId>,
        /// When it was solved.
        pub solved_at: Option<tintype_kernel::WorldTick>,
    }
}

tintype_kernel::layout!(Stage, up to solved_at);

row! {
    /// One of a level's hints after its first. Each gives more away than the last.
    #[non_exhaustive]
    pub struct Advice in "hints" {
        /// Its words.
        pub advice: Text,
    }
}

impl Stage {
    /// The level's hints, from a nudge to the answer.
    pub fn hints(state: &State) -> Vec<Text> {
        let later = state.rows::<Advice>().iter().map(|(_, hint)| hint.advice);
        state.rows().cell(RowId::ONLY, Self::hint).flatten().into_iter().chain(later).collect()
    }

    /// Whether a player has stepped into an exit.
    pub fn is_solved(state: &State) -> bool {
        state.rows().cell(RowId::ONLY, Self::solved).unwrap_or(false)
    }

    /// How far below the bottom a player has fallen off the world.
    pub(crate) const FALLEN_DEPTH: f32 = 8.0;

    /// How far below the bottom things stop falling, so that they stop costing time.
    pub(crate) const LIMBO_DEPTH: f32 = 150.0;
}
