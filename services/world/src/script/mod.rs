//! Scripts: a player written down. `docs/scripts.md` is the reference.
//!
//! A [`Driver`] stands outside the simulation. It reads the last tick's tables, as a player reads
//! the screen, and produces nothing but inputs.

mod driver;
mod fumble;
mod parse;
mod steer;
mod step;
mod write;

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec2;
use tintype_kernel::{Command, Input, PlayerId, Schema};
use tintype_replay::Condition;

use crate::Problem;
use crate::{Action, Key, Problems, Source};

pub use driver::Driver;
pub use fumble::Fumbler;
pub use step::Step;
pub use write::Writer;

/// The newest version of the script format. A script may say which it is in, as `format 2`.
/// That adds `player=`, `enrol` and `leave` to format 1.
pub const FORMAT_VERSION: u32 = 2;

/// A script whose every line has been understood.
#[derive(Clone, Debug)]
pub struct Script {
    source: Source,
    lines: Vec<Line>,
}

impl Script {
    /// Reads a script, checking its conditions against a game's schema, or says all that is wrong
    /// with it.
    pub fn parse(source: Source, schema: &Schema) -> Result<Self, Problems> {
        Ok(Self { lines: parse::lines(&source, schema)?, source })
    }

    /// Refuses a script with lines that only a host can carry out.
    pub fn for_client(self) -> Result<Self, Problem> {
        match self.lines.iter().find(|line| line.order.needs_the_host()) {
            Some(line) => Err(self.source.problem(Some(line.span.clone()), NOT_FOR_CLIENTS)),
            None => Ok(self),
        }
    }
}

const NOT_FOR_CLIENTS: &str =
    "a client's script has no `as`, `player=`, `enrol`, `leave`, `goto` or `rewind to`";

impl Order {
    fn needs_the_host(&self) -> bool {
        matches!(
            self,
            Self::As(_)
                | Self::Together { .. }
                | Self::Roster(_)
                | Self::GoTo(_)
                | Self::RewindTo(_)
        )
    }

    fn condition(&self) -> Option<&Condition> {
        match self {
            Self::Expect(condition) | Self::Await(condition) => Some(condition),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
struct Line {
    span: Range<usize>,
    order: Order,
}

/// What one line says to do.
#[derive(Clone, Debug)]
enum Order {
    /// `wait`, `walk` in a direction, and `input`.
    Repeat {
        action: Action,
        ticks: u64,
    },
    /// An `input` that names its players. Nobody else has any input in those ticks.
    Together {
        players: BTreeMap<PlayerId, Input>,
        ticks: u64,
    },
    /// `enrol` and `leave`, which go with the next tick.
    Roster(Command),
    Look {
        yaw: f32,
        pitch: f32,
    },
    WalkTo(Vec2),
    Press(Key),
    /// A press of the use key that is meant to touch something.
    Use,
    Hold(Key),
    Release(Key),
    Select(String),
    Take,
    Roll(f32),
    Place,
    Mark(String),
    GoTo(tintype_kernel::Tick),
    RewindBy(u64),
    RewindTo(String),
    Expect(Box<Condition>),
    Await(Box<Condition>),
    /// Whom the lines after it steer.
    As(PlayerId),
}
