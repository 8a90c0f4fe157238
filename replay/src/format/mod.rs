//! The `.ttr` file format, which `docs/format.md` specifies.

mod columns;
mod frame;
mod lane;
mod payload;
pub(crate) mod timings;

use serde::{Deserialize, Serialize};
use tintype_kernel::{Inputs, Schema, Text, Tick, WorldTick};

use crate::TickRate;

pub(crate) use frame::{Frame, FrameHead, Part, Unpacked};
pub(crate) use payload::{
    Depth, decode_crash, decode_snapshot, decode_ticks, encode_crash, encode_snapshot, encode_ticks,
};

/// The version of the file format that this crate writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 2;

/// How a file starts. As in PNG, it shows when a transfer has mangled high bits or line ends.
pub(crate) const MAGIC: [u8; 8] = *b"\x89TTR\r\n\x1a\n";

/// Why some bytes are not what they should be.
pub(crate) type Malformed = String;

/// What a game says about its recording.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Header {
    /// The program that made it, with its version.
    pub program: String,
    /// What tells two builds of one version apart.
    pub build: String,
    /// A number that the game raises whenever the same inputs would give other hashes.
    pub simulation: u32,
    /// The level's name.
    pub level: String,
    /// The name of the level's file, without its folder.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub level_file: String,
    /// The level as its author wrote it.
    pub level_source: String,
    /// The names of the parts that the game was put together from, which simulating it needs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mechanics: Vec<String>,
    /// How fast the game ticks.
    pub rate: TickRate,
}

impl Header {
    /// A header with no level source.
    pub fn new(program: &str, simulation: u32, level: &str) -> Self {
        Self { program: program.into(), simulation, level: level.into(), ..Self::default() }
    }
}

/// A file's first frame.
#[derive(Serialize, Deserialize)]
pub(crate) struct Preamble {
    pub header: Header,
    pub schema: Schema,
}

/// The [backup](crate::backup) of the file that a recording replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Replaced {
    /// 1 for `.old`, 2 for `.old-2`, and so on; 0 if there is none.
    pub number: u64,
    /// Of its content.
    pub hash: u64,
}

/// A file's last frame.
#[derive(Serialize, Deserialize)]
pub(crate) struct Ending {
    /// Whether the run went wrong, or was interrupted.
    pub failed: bool,
}

/// A name on a tick: a mark or a key moment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Label {
    /// The name.
    pub name: Text,
    /// The tick.
    pub tick: Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rewind {
    pub tick: Tick,
    pub equals: Tick,
}

/// What an overview of the timeline needs, kept apart so that opening a file reads no ticks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Events {
    pub rewinds: Vec<Rewind>,
    pub marks: Vec<Label>,
    pub moments: Vec<Label>,
    /// The first and the last of each run of [inherited](crate::Timeline::inherited) ticks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inherited: Vec<[Tick; 2]>,
    /// The last [confirmed](crate::Timeline::confirmed) frame, if that has moved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirmed: Option<WorldTick>,
}

/// A tick in which a service broke down, or after which a sync test failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Crash {
    /// The tick that was being run.
    pub tick: Tick,
    /// The inputs that caused it.
    pub inputs: Inputs,
    /// What happened.
    pub message: String,
    /// If it took a sync test to show it, how far that went back.
    #[serde(rename = "sync_test", skip_serializing_if = "Option::is_none")]
    pub sync_test_ticks: Option<u64>,
}
