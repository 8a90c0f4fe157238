//! Messages as bytes. Either end may be a stranger, so every length and depth is checked.

use tintype_kernel::{
    Change, Edit, Input, PlayerId, RowId, Schema, StateHash, TableId, Text, Tick,
};
pub use tintype_replay::codec::Malformed;
use tintype_replay::codec::{Decoder, Encoder, Reader, Writer};
use xxhash_rust::xxh3::xxh3_64;

use crate::mechanic::SIMULATION_VERSION;

/// Raised whenever these messages change.
pub const PROTOCOL_VERSION: u32 = 1;
/// The longest [`Hello`].
pub const MAX_HELLO_BYTES: usize = 256;
/// The most inputs in a [`Batch`].
pub const MAX_INPUTS: usize = 48;
/// The most characters in a name.
pub const MAX_NAME: usize = 24;

type Read<T> = Result<T, Malformed>;

/// What both ends must agree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    /// That of these messages.
    pub protocol: u32,
    /// That of the simulation.
    pub simulation: u32,
    /// A hash of the tables' names and fields.
    pub tables: u32,
}

impl Version {
    /// That of a game in this program.
    pub fn of(schema: &Schema) -> Self {
        let names = String::from_iter(schema.tables.iter().flat_map(|table| {
            table.fields.iter().map(|field| format!("{}.{} ", table.path(), field.name))
        }));
        Self {
            protocol: PROTOCOL_VERSION,
            simulation: SIMULATION_VERSION,
            tables: xxh3_64(names.as_bytes()) as u32,
        }
    }

    fn read(r: &mut Reader) -> Read<Self> {
        Ok(Self { protocol: r.uint()?, simulation: r.uint()?, tables: r.uint()? })
    }
}

impl std::fmt::Display for Version {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "protocol {}, simulation {}, tables {:08x}",
            self.protocol, self.simulation, self.tables
        )
    }
}

/// A client's first message. Every later protocol starts it with the same version.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hello {
    /// The client's.
    pub version: Version,
    /// From the join code.
    pub secret: [u8; 16],
    /// What they want to be called; empty to leave that to the host.
    pub name: Text,
}

impl Hello {
    /// Its bytes.
    pub fn encode(&self) -> Vec<u8> {
        let mut w = Writer::default();
        [self.version.protocol, self.version.simulation, self.version.tables]
            .into_iter()
            .for_each(|number| w.uint(number));
        w.0.extend(self.secret);
        w.text(&self.name);
        w.0
    }

    /// The version that one starts with.
    pub fn version(bytes: &[u8]) -> Read<Version> {
        Version::read(&mut Reader::new(bytes))
    }

    /// Reads one.
    pub fn decode(bytes: &[u8]) -> Read<Self> {
        let mut r = Reader::new(bytes);
        let hello = Self { version: Version::read(&mut r)?, secret: r.bytes()?, name: r.text()? };
        if !is_name(&hello.name) {
            return Err(Malformed("its name is too long, or has a control character"));
        }
        r.end(hello)
    }
}

/// Whether someone may be called this.
pub fn is_name(name: &str) -> bool {
    name.chars().count() <= MAX_NAME && !name.contains(tintype_replay::text::steers)
}

/// A client's latest inputs, with those before them that the host has not confirmed. So a lost one costs nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Batch {
    /// How many the client made before the first of these.
    pub first: u32,
    /// One for each tick.
    pub inputs: Vec<Input>,
}

impl Batch {
    /// Its bytes.
    pub fn encode(&self) -> Vec<u8> {
        let mut w = Writer::default();
        w.uint(self.first);
        w.uint(self.inputs.len() as u64);
        for input in &self.inputs {
            w.uint(input.buttons);
            input.axes.iter().for_each(|&axis| w.int(axis.into()));
        }
        w.0
    }

    /// Reads one.
    pub fn decode(bytes: &[u8]) -> Read<Self> {
        let mut r = Reader::new(bytes);
        let input = |r: &mut Reader| {
            let buttons = r.uint()?;
            let mut axis = || i32::try_from(r.int()?).map_err(|_| Malformed("a turn is too large"));
            Ok(Input { buttons, axes: [axis()?, axis()?, axis()?, axis()?] })
        };
        let batch = Self { first: r.uint()?, inputs: r.several(input)? };
        if batch.inputs.len() > MAX_INPUTS {
            return Err(Malformed("it has too many inputs"));
        }
        r.end(batch)
    }
}

/// What has changed at the host.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Delta {
    /// The host's tick that it leads to.
    pub tick: Tick,
    /// The world's hash there.
    pub hash: StateHash,
    /// For how many ticks the mechanics are to anticipate before the changes.
    pub anticipated_ticks: u8,
    /// The changes.
    pub changes: Vec<Change>,
}

impl Delta {
    /// Its bytes. `count` hears how many each change takes.
    pub fn encode(&self, mut count: impl FnMut(TableId, usize)) -> Vec<u8> {
        let mut w = Writer::default();
        w.uint(self.tick.0);
        w.0.extend(self.hash.0.to_le_bytes());
        w.uint(self.anticipated_ticks);
        w.uint(self.changes.len() as u64);
        for Change { table, row, edit, .. } in &self.changes {
            let start = w.0.len();
            w.uint(table.0);
            w.uint(row.0);
            match edit {
                Edit::Remove => w.uint(0u8),
                Edit::Insert(cells) => {
                    w.uint(1u8);
                    w.values(cells);
                }
                Edit::Set { field, value } => {
                    w.uint(2 + *field);
                    w.value(value);
                }
            }
            count(*table, w.0.len() - start);
        }
        w.0
    }

    fn read(r: &mut Reader) -> Read<Self> {
        let change = |r: &mut Reader| {
            let (table, row) = (TableId(r.uint()?), RowId(r.uint()?));
            let edit = match r.uint::<u8>()? {
                0 => Edit::Remove,
                1 => Edit::Insert(r.several(|r| r.value(0))?.into()),
                code => Edit::Set { field: (code - 2).into(), value: r.value(0)? },
            };
            Ok(Change { table, row, edit, cause: None })
        };
        Ok(Self {
            tick: Tick(r.uint()?),
            hash: StateHash(u64::from_le_bytes(r.bytes()?)),
            anticipated_ticks: r.uint()?,
            changes: r.several(change)?,
        })
    }
}

/// What a host tells a client.
#[derive(Clone, Debug, PartialEq)]
pub enum HostMessage {
    /// A level begins, with empty tables.
    Start {
        /// Who the client is.
        player: PlayerId,
        /// The level's name.
        level: Text,
    },
    /// The tables have changed.
    Update {
        /// How many of the client's inputs they have had.
        confirmed: u32,
        /// How.
        delta: Delta,
    },
}

impl HostMessage {
    /// The bytes of a start.
    pub fn start(player: PlayerId, level: &str) -> Vec<u8> {
        let mut w = Writer(vec![0, player.0]);
        w.text(level);
        w.0
    }

    /// The bytes of an update, around those of a [`Delta`], which all clients share.
    pub fn update(confirmed: u32, delta: &[u8]) -> Vec<u8> {
        let mut w = Writer(vec![1]);
        w.uint(confirmed);
        w.0.extend(delta);
        w.0
    }

    /// Reads either.
    pub fn decode(bytes: &[u8]) -> Read<Self> {
        let mut r = Reader::new(bytes);
        let news = match r.bytes()? {
            [0] => Self::Start { player: PlayerId(r.bytes::<1>()?[0]), level: r.text()? },
            [1] => Self::Update { confirmed: r.uint()?, delta: Delta::read(&mut r)? },
            _ => return Err(Malformed("its kind is unknown")),
        };
        r.end(news)
    }
}

#[cfg(test)]
mod tests {
    use tintype_kernel::{BlobId, Value};

    use super::*;

    fn delta() -> Delta {
        let cells = [
            Value::None,
            Value::Bool(true),
            Value::Int(i64::MIN),
            Value::Float(-0.0),
            Value::Vec2([1.0, 2.0]),
            Value::Vec3([f32::NAN; 3]),
            Value::Vec4([4.0; 4]),
            Value::Text("é".into()),
            Value::Blob(BlobId([7; 16])),
        ];
        let edits = [
            Edit::Remove,
            Edit::Insert(cells.clone().into()),
            Edit::Set { field: 63, value: Value::List(cells.into()) },
        ];
        let changes = edits
            .map(|edit| Change { table: TableId(300), row: RowId(u64::MAX), edit, cause: None })
            .into();
        Delta { tick: Tick(1 << 40), hash: StateHash(u64::MAX), anticipated_ticks: 3, changes }
    }

    #[test]
    fn messages_come_back_bit_for_bit() {
        let batch = Batch {
            first: 9,
            inputs: vec![
                Input { buttons: u32::MAX, axes: [i32::MIN, -1, 0, i32::MAX] };
                MAX_INPUTS
            ],
        };
        assert_eq!(Batch::decode(&batch.encode()), Ok(batch));
        assert_eq!(
            HostMessage::decode(&HostMessage::update(5, &delta().encode(|_, _| {}))),
            Ok(HostMessage::Update { confirmed: 5, delta: delta() })
        );
    }

    #[test]
    fn a_message_that_is_cut_off_is_refused_and_no_damage_panics() {
        let (bytes, mut dice) =
            (HostMessage::update(5, &delta().encode(|_, _| {})), fastrand::Rng::with_seed(1));
        assert!((0..bytes.len()).all(|length| HostMessage::decode(&bytes[..length]).is_err()));
        for _ in 0..20_000 {
            let mut bytes = bytes.clone();
            (0..3).for_each(|_| *dice.choice(&mut bytes).unwrap() = dice.u8(..));
            _ = (HostMessage::decode(&bytes), Batch::decode(&bytes[1..]), Hello::decode(&bytes));
        }
        let nested = [&[1, 0, 0][..], &[0; 8], &[0, 1, 0, 0, 2], &[10, 1].repeat(100_000)].concat();
        assert_eq!(
            HostMessage::decode(&nested),
            Err(Malformed("a value is of no known kind, or lies too deep"))
        );
    }
}
