use glam::Vec3;
use serde::{Deserialize, Serialize};
use tintype_kernel::{Context, Message, PlayerId, RowId, Text, WorldTick, choice, row};

use tintype_world::Color;

choice! {
    /// What makes a part be on. Each must also have all its `power`, except for the gates.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    pub enum Kind {
        /// It has been switched on.
        Switch = "switch",
        /// Batteries are in it.
        Socket = "socket",
        /// Enough weight is on it.
        Plate = "plate",
        /// Something is in it.
        Trigger = "trigger",
        /// It is whole, and lies where it was laid.
        Wire = "wire",
        /// Its power alone.
        Emitter = "emitter",
        /// An emitter that is on reaches it.
        Receiver = "receiver",
        /// Its power alone, which works a door or a platform.
        Motor = "motor",
        /// Its power alone, which makes it work.
        Exit = "exit",
        /// A gate: all its inputs are on.
        And = "and",
        /// A gate: one of them is.
        Or = "or",
        /// A gate: none is.
        Not = "not",
        /// A gate: all were, some time ago.
        Delay = "delay",
    }
}

impl Kind {
    /// Those that are no objects.
    pub const GATES: [Self; 4] = [Self::And, Self::Or, Self::Not, Self::Delay];

    /// Whether its colour shows if it is on.
    pub(super) fn has_lamp(self) -> bool {
        matches!(
            self,
            Self::Switch | Self::Socket | Self::Plate | Self::Wire | Self::Emitter | Self::Receiver
        )
    }
}

row! {
    /// One part of a circuit. The row's id is its object's, unless it is a gate.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Part in "parts" {
        /// Its name. Without a copy's suffix, that is the [`Signal`] that it gives.
        pub name: Text,
        /// What it is.
        pub kind: Kind,
        /// Whether it is on.
        pub on: bool,
        /// The signals that it takes.
        pub power: Vec<Text>,
        /// Whether a switch has been switched on; whether a delay's inputs are on.
        pub set: bool,
        /// How long a timed switch stays on, or a delay takes.
        pub ticks: Option<u32>,
        /// When it is to flip.
        pub flips: Vec<WorldTick>,
        /// How many batteries or kg it needs, or how far an emitter is heard.
        pub amount: f32,
        /// The names and tags of what sets off a trigger.
        pub senses: Vec<Text>,
        /// The bodies that it senses now.
        pub bodies: Vec<RowId>,
        /// The players that it senses now.
        pub players: Vec<PlayerId>,
        /// A wire's two ends, in its own space.
        pub ends: Vec<Vec3>,
        /// Where in the world those were laid.
        pub laid: Vec<Vec3>,
        /// Its colour while it is on.
        pub lamp: Color,
    }
}

tintype_kernel::layout!(Part, up to lamp);

impl Part {
    /// A lamp's colour while it is off.
    pub(super) const UNLIT: Color = Color([0x74, 0x7a, 0x86]);

    /// A gate's id. No object's is as high.
    pub(super) fn id_of_gate(index: usize) -> RowId {
        RowId((1 << 52) + index as u64)
    }

    /// It, before it has sensed anything. A timed switch has run out.
    pub(super) fn stowed(self) -> Self {
        Self {
            on: false,
            set: self.set && self.ticks.is_none(),
            flips: Vec::new(),
            bodies: Vec::new(),
            players: Vec::new(),
            ..self
        }
    }
}

row! {
    /// What one part and all its copies give.
    #[derive(Default)]
    #[non_exhaustive]
    pub struct Signal in "signals" {
        /// The original's name.
        pub name: Text,
        /// Whether any of them is on.
        pub on: bool,
        /// How many are.
        pub sources: u32,
        /// The parts that take it.
        pub listeners: Vec<RowId>,
    }
}

row! {
    /// A part that has to be looked at again. The row's id is the part's.
    #[non_exhaustive]
    pub struct Due in "due" {
        /// When.
        pub world_tick: WorldTick,
    }
}

impl Due {
    /// Has a part looked at by some tick.
    pub(super) fn wake(id: RowId, by: WorldTick, cx: &mut Context) {
        let world_tick = cx.state().rows().cell(id, Self::world_tick).map_or(by, |due| due.min(by));
        cx.put(id, &Self { world_tick });
    }
}

/// Sets a switch. Other parts are left alone.
#[derive(Clone, Copy, Debug)]
pub struct Throw {
    /// Which.
    pub switch: RowId,
    /// Which way.
    pub on: bool,
}

impl Message for Throw {
    const NAME: &'static str = "throw";
}
