//! Ticks, snapshots and crashes, to and from columns. Each writer stands above its reader.

use std::io;

use rkyv::util::AlignedVec;
use tintype_kernel::{
    Cells, Change, Command, Edit, Input, Inputs, MessageId, MessageRecord, Phase, PlayerId, RowId,
    Schema, ServiceId, ServiceSet, Spot, State, StateHash, TableId, Tick, TickRecord,
};

use super::columns::Stream::{Changes, Inputs as In, Messages};
use super::columns::{Archive, Reader, Series, Writer};
use super::{Crash, Malformed, Unpacked};
use crate::codec::{self, narrow};

const REMOVE: u64 = 0;
const INSERT: u64 = 1;
const FIRST_FIELD: u64 = 2;

pub(crate) fn encode_ticks<'a>(
    ticks: impl ExactSizeIterator<Item = &'a TickRecord>,
) -> io::Result<Archive> {
    let mut w = Writer::default();
    w.count(In, ticks.len());
    for tick in ticks {
        w.word(tick.hash.0);
        w.optional(In, tick.equals.map(|equals| equals.0));
        write_inputs(&mut w, &tick.inputs);
        w.count(Messages, tick.messages.len());
        tick.messages.iter().for_each(|message| write_message(&mut w, message));
        w.count(Messages, tick.moments.len());
        tick.moments.iter().for_each(|moment| w.text(Messages, moment));
        write_changes(&mut w, &tick.changes);
    }
    w.finish()
}

/// How much of each tick is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    Whole,
    WithoutMessages,
}

pub(crate) fn decode_ticks(
    raw: &Unpacked,
    first: Tick,
    depth: Depth,
) -> Result<Vec<TickRecord>, Malformed> {
    let ticks = Reader::new(&aligned(raw), raw.format)?.several(In, |r, i| {
        let mut tick = TickRecord::default();
        tick.tick = Tick(first.0 + i as u64);
        tick.hash = StateHash(r.word()?);
        tick.equals = r.optional(In)?.map(Tick);
        tick.inputs = read_inputs(r)?;
        if depth == Depth::Whole {
            tick.messages = r.several(Messages, read_message)?;
            tick.moments = r.several(Messages, |r, _| r.text(Messages))?;
        }
        tick.changes =
            read_changes(r, if depth == Depth::Whole { tick.messages.len() } else { usize::MAX })?;
        Ok(tick)
    })?;
    Ok(ticks)
}

/// A snapshot is the changes that fill empty tables.
pub(crate) fn encode_snapshot(state: &State) -> io::Result<Archive> {
    let rows = state.tables().flat_map(|(table, rows)| {
        let add = move |(row, cells): (_, &Cells)| Change {
            table,
            row,
            edit: Edit::Insert(cells.clone()),
            cause: None,
        };
        rows.iter().map(add)
    });
    let mut w = Writer::default();
    write_changes(&mut w, &Vec::from_iter(rows));
    w.finish()
}

pub(crate) fn decode_snapshot(raw: &Unpacked, schema: &Schema) -> Result<State, Malformed> {
    let mut state = State::empty(schema);
    let changes = read_changes(&mut Reader::new(&aligned(raw), raw.format)?, 0)?;
    crate::memory::apply_within_limit(&changes, &mut state).map(|()| state)
}

pub(crate) fn encode_crash(crash: &Crash) -> io::Result<Archive> {
    let mut w = Writer::default();
    write_inputs(&mut w, &crash.inputs);
    w.text(In, &crash.message);
    crash.sync_test_ticks.iter().for_each(|&ticks| w.uint(In, ticks));
    w.finish()
}

pub(crate) fn decode_crash(raw: &Unpacked, tick: Tick) -> Result<Crash, Malformed> {
    let bytes = aligned(raw);
    let mut r = Reader::new(&bytes, raw.format)?;
    let (inputs, message) = (read_inputs(&mut r)?, r.text(In)?.to_string());
    Ok(Crash { tick, inputs, message, sync_test_ticks: r.uint(In).ok() })
}

fn write_inputs(w: &mut Writer, inputs: &Inputs) {
    w.count(In, inputs.commands.len());
    for command in &inputs.commands {
        w.text(In, &command.name);
        w.value(In, Series::COMMANDS, &command.argument);
    }
    w.count(In, inputs.players.len());
    for (player, input) in &inputs.players {
        w.uint(In, player.0.into());
        w.uint(In, input.buttons.into());
        input.axes.iter().for_each(|&axis| w.int(In, axis.into()));
    }
}

fn read_inputs(r: &mut Reader) -> Result<Inputs, codec::Malformed> {
    let commands = r.several(In, |r, _| {
        Ok(Command { name: r.text(In)?, argument: r.value(In, Series::COMMANDS)? })
    })?;
    let players = r.several(In, |r, _| {
        let player = PlayerId(r.number(In)?);
        let mut input = Input { buttons: r.number(In)?, ..Input::default() };
        for axis in &mut input.axes {
            *axis = narrow(r.int(In)?)?;
        }
        Ok((player, input))
    })?;
    Ok(Inputs { commands, players: players.into_iter().collect() })
}

fn write_message(w: &mut Writer, message: &MessageRecord) {
    w.text(Messages, &message.name);
    w.uint(Messages, message.phase as u64);
    w.optional(Messages, message.sender.map(|sender| sender.0.into()));
    w.uint(Messages, message.receivers.0);
    w.optional(Messages, message.cause.map(|cause| cause.0.into()));
    w.count(Messages, usize::from(message.detail.is_some()) + 2 * message.reads.len());
    message.detail.iter().for_each(|detail| w.text(Messages, detail));
    for Spot { table, row, field } in &message.reads {
        w.uint(Messages, table.0.into());
        w.uint(Messages, row.0);
        w.optional(Messages, field.map(u64::from));
    }
}

fn read_message(r: &mut Reader, index: usize) -> Result<MessageRecord, codec::Malformed> {
    let (name, phase) = (r.string(Messages)?, Phase::ALL.get(r.number::<usize>(Messages)?));
    let mut message =
        MessageRecord::new(name, *phase.ok_or(codec::Malformed("a phase is unknown"))?);
    message.sender = r.optional(Messages)?.map(ServiceId);
    message.receivers = ServiceSet(r.uint(Messages)?);
    message.cause = cause_among(index, r.optional(Messages)?)?;
    let parts: usize = r.number(Messages)?;
    message.detail = (parts % 2 == 1).then(|| r.string(Messages)).transpose()?;
    message.reads = r.exactly(parts / 2, |r, _| {
        let (table, row) = (TableId(r.number(Messages)?), RowId(r.uint(Messages)?));
        Ok(Spot { table, row, field: r.optional(Messages)? })
    })?;
    Ok(message)
}

/// Refusing later causes here lets every reader follow a chain without checking for cycles.
fn cause_among(earlier: usize, cause: Option<u32>) -> Result<Option<MessageId>, codec::Malformed> {
    match cause {
        Some(id) if id as usize >= earlier => {
            Err(codec::Malformed("a cause is not an earlier message"))
        }
        _ => Ok(cause.map(MessageId)),
    }
}

fn write_changes(w: &mut Writer, changes: &[Change]) {
    w.count(Changes, changes.len());
    let mut last_row = 0;
    for &Change { table, row, ref edit, cause } in changes {
        w.uint(Changes, table.0.into());
        w.int(Changes, row.0.wrapping_sub(std::mem::replace(&mut last_row, row.0)).cast_signed());
        w.optional(Changes, cause.map(|cause| cause.0.into()));
        match edit {
            Edit::Remove => w.uint(Changes, REMOVE),
            Edit::Insert(cells) => {
                w.uint(Changes, INSERT);
                w.count(Changes, cells.len());
                for (field, value) in cells.iter().enumerate() {
                    w.value(Changes, Series::new(table, None, field), value);
                }
            }
            Edit::Set { field, value } => {
                w.uint(Changes, FIRST_FIELD + u64::from(*field));
                w.value(Changes, Series::new(table, Some(row), (*field).into()), value);
            }
        }
    }
}

fn read_changes(r: &mut Reader, messages: usize) -> Result<Vec<Change>, codec::Malformed> {
    let mut row = RowId(0);
    r.several(Changes, |r, _| {
        let table = TableId(r.number(Changes)?);
        row.0 = row.0.wrapping_add_signed(r.int(Changes)?);
        let cause = cause_among(messages, r.optional(Changes)?)?;
        let edit = match r.uint(Changes)? {
            REMOVE => Edit::Remove,
            INSERT => {
                let cell =
                    |r: &mut Reader, field| r.value(Changes, Series::new(table, None, field));
                Edit::Insert(r.several(Changes, cell)?.into())
            }
            code => {
                let field: u16 = narrow(code - FIRST_FIELD)?;
                let value = r.value(Changes, Series::new(table, Some(row), field.into()))?;
                Edit::Set { field, value }
            }
        };
        Ok(Change { table, row, edit, cause })
    })
}

fn aligned(Unpacked { bytes, .. }: &Unpacked) -> AlignedVec {
    let mut aligned = AlignedVec::with_capacity(bytes.len());
    aligned.extend_from_slice(bytes);
    aligned
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use tintype_kernel::{BlobId, Value};

    use super::*;

    fn value() -> impl Strategy<Value = Value> {
        let float = || any::<u32>().prop_map(f32::from_bits);
        let leaf = prop_oneof![
            Just(Value::None),
            any::<bool>().prop_map(Value::Bool),
            any::<i64>().prop_map(Value::Int),
            any::<u64>().prop_map(Value::Uint),
            any::<u64>().prop_map(|bits| Value::Double(f64::from_bits(bits))),
            float().prop_map(Value::Float),
            [float(), float()].prop_map(Value::Vec2),
            [float(), float(), float()].prop_map(Value::Vec3),
            [float(), float(), float(), float()].prop_map(Value::Vec4),
            ".{0,4}".prop_map(|text| Value::Text(text.into())),
            any::<[u8; 16]>().prop_map(|id| Value::Blob(BlobId(id))),
        ];
        leaf.prop_recursive(2, 8, 4, |inner| {
            prop_oneof![
                vec(inner.clone(), 0..4).prop_map(|items| Value::List(items.into())),
                vec((inner.clone(), inner), 0..3).prop_map(|entries| Value::Map(entries.into())),
            ]
        })
    }

    fn ticks() -> impl Strategy<Value = Vec<TickRecord>> {
        let edit = prop_oneof![
            Just(Edit::Remove),
            vec(value(), 0..4).prop_map(|cells| Edit::Insert(cells.into())),
            (0..2u16, value()).prop_map(|(field, value)| Edit::Set { field, value }),
        ];
        let change =
            (0..2u16, prop_oneof![0..2u64, any::<u64>()], edit).prop_map(|(t, r, edit)| Change {
                table: TableId(t),
                row: RowId(r),
                edit,
                cause: None,
            });
        vec((vec(change, 0..12), any::<(u32, [i32; 4], u64)>()), 1..6).prop_map(|ticks| {
            let tick = |(i, (changes, (buttons, axes, hash)))| {
                let mut tick = TickRecord::default();
                (tick.tick, tick.changes, tick.hash) = (Tick(i), changes, StateHash(hash));
                tick.inputs = Inputs::of(PlayerId(3), Input { buttons, axes });
                tick
            };
            (0..).zip(ticks).map(tick).collect()
        })
    }

    fn encoded(ticks: &[TickRecord]) -> Unpacked {
        Unpacked {
            bytes: encode_ticks(ticks.iter()).unwrap().bytes.into_vec(),
            format: crate::FORMAT_VERSION,
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), ..Default::default() })]

        #[test]
        fn ticks_come_back_bit_for_bit(ticks in ticks()) {
            let bytes = encoded(&ticks);
            prop_assert_eq!(decode_ticks(&bytes, Tick(0), Depth::Whole).unwrap(), ticks);
        }

        #[test]
        fn forged_bytes_are_refused_or_read_as_ticks_that_encode_again(
            ticks in ticks(), at: prop::sample::Index, byte: u8,
        ) {
            let mut bytes = encoded(&ticks);
            *at.get_mut(&mut bytes.bytes) = byte;
            if let Ok(read) = decode_ticks(&bytes, Tick(0), Depth::Whole) {
                let again = encoded(&read);
                prop_assert_eq!(decode_ticks(&again, Tick(0), Depth::Whole).unwrap(), read);
            }
        }
    }
}
