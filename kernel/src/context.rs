//! All that a handler can see and do.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use crate::change::RowDelta;
use crate::mail::{Delivery, Letter};
use crate::{
    Assignment, Blobs, Cells, Change, Column, Command, Edit, Field, FieldSet, Kind, Lineage,
    Message, MessageId, MessageRecord, Phase, Read, Row, RowId, ServiceId, Spot, State, Table,
    TableId, Text, Tick, Value, WorldTick,
};

/// What is the same for a service in every round.
pub(crate) struct ServiceEnv {
    pub service: ServiceId,
    pub kind: Kind,
    pub blobs: Blobs,
    /// For each table, the fields that anybody watches.
    pub watched: Arc<[FieldSet]>,
    pub attached: Option<Arc<dyn Any + Send + Sync>>,
}

/// What a service did in one round.
#[derive(Default)]
pub(crate) struct Outbox {
    pub letters: Vec<Letter>,
    pub changes: Vec<Change>,
    pub moments: Vec<Text>,
    pub handed_down: Vec<Command>,
    pub rewind_to: Option<Tick>,
    pub horizon: WorldTick,
    /// How long that took.
    pub busy: Duration,
    /// Until they are logged, their ids count down from the greatest.
    pub grounds: Vec<MessageRecord>,
}

impl Outbox {
    /// Gives its grounds their places among a tick's messages.
    pub(crate) fn log_grounds(&mut self, log: &mut Vec<MessageRecord>) {
        let (first, count) = (log.len() as u32, self.grounds.len() as u32);
        if count == 0 {
            return;
        }
        let changes = self.changes.iter_mut().map(|change| &mut change.cause);
        let letters = self.letters.iter_mut().map(|letter| &mut letter.cause);
        let grounds = self.grounds.iter_mut().map(|grounds| &mut grounds.cause);
        for MessageId(id) in changes.chain(letters).chain(grounds).flatten() {
            if u32::MAX - *id < count {
                *id = first + (u32::MAX - *id);
            }
        }
        log.append(&mut self.grounds);
    }
}

/// The changes to one table that watchers have yet to be told of.
struct Unannounced {
    table: &'static str,
    deltas: Vec<RowDelta>,
}

/// A handler's window on the tick: it reads any table as it stood at the end of the last round,
/// reads and writes its service's own, and sends messages.
pub struct Context {
    pub(crate) state: State,
    pub(crate) outbox: Outbox,
    env: Arc<ServiceEnv>,
    phase: Phase,
    world_tick: WorldTick,
    lineage: Option<Lineage>,
    cause: Option<MessageId>,
    unannounced: Vec<Unannounced>,
}

impl Context {
    pub(crate) fn new(
        env: Arc<ServiceEnv>,
        state: &State,
        phase: Phase,
        world_tick: WorldTick,
        lineage: &Lineage,
    ) -> Self {
        Self {
            state: state.seen_by(env.kind),
            outbox: Outbox::default(),
            lineage: (env.kind != Kind::World).then(|| lineage.clone()),
            env,
            phase,
            world_tick,
            cause: None,
            unannounced: Vec::new(),
        }
    }

    /// The tables that this kind of service may read.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// One row.
    pub fn get<R: Row>(&self, id: RowId) -> Option<R> {
        self.state.get(id)
    }

    /// The blob store.
    pub fn blobs(&self) -> &Blobs {
        &self.env.blobs
    }

    /// The value that was [attached](crate::KernelBuilder::attach) to the kernel, if it is a `T`.
    pub fn attached<T: Any>(&self) -> Option<&T> {
        self.env.attached.as_ref()?.downcast_ref()
    }

    /// The world tick that is being made. Until a rewind is decided, it is the next one.
    pub fn world_tick(&self) -> WorldTick {
        self.world_tick
    }

    /// The ticks before this one. World services get `None`: after a rewind they must do the
    /// same again, so they cannot know of it.
    pub fn lineage(&self) -> Option<&Lineage> {
        self.lineage.as_ref()
    }

    /// Sends a message, which its subscribers get in the next round.
    pub fn send<M: Message>(&mut self, message: M) {
        self.post(message, Delivery::NextRound);
    }

    /// Sends a message once all other mail of this phase has been handled. It is the barrier
    /// with which a service lets every listener finish before it goes on.
    pub fn send_when_quiet<M: Message>(&mut self, message: M) {
        self.post(message, Delivery::WhenQuiet);
    }

    /// Sends a message at the start of a later phase of this tick.
    ///
    /// # Panics
    /// If that phase has begun: no mail crosses a tick.
    pub fn send_in<M: Message>(&mut self, phase: Phase, message: M) {
        assert!(phase > self.phase, "the {} phase has already begun", phase.name());
        self.post(message, Delivery::InPhase(phase));
    }

    /// Records why `act` writes or sends what it does: for the fields that were read, and not just for the
    /// message that is being handled. `why` goes on from a write to those fields' own last changes.
    ///
    /// `name` is a word for the record, such as `read` or `contact`. If `act` does nothing, nothing
    /// is recorded, and `reads` is not gone through.
    pub fn because<T>(
        &mut self,
        name: &'static str,
        reads: impl IntoIterator<Item = Read>,
        act: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let done = |outbox: &Outbox| outbox.changes.len() + outbox.letters.len();
        let (index, before) = (self.outbox.grounds.len(), done(&self.outbox));
        let cause = self.cause.replace(MessageId(u32::MAX - index as u32));
        let (sender, blank) = (Some(self.env.service), MessageRecord::new(name, self.phase));
        self.outbox.grounds.push(MessageRecord { sender, cause, ..blank });
        let result = act(self);
        self.cause = cause;
        if done(&self.outbox) == before {
            self.outbox.grounds.truncate(index);
        } else {
            let spot = |Read { table, row, field }| {
                Some(Spot { table: self.state.id_of(table)?, row, field: Some(field) })
            };
            self.outbox.grounds[index].reads = reads.into_iter().filter_map(spot).collect();
        }
        result
    }

    /// Marks this tick on the timeline.
    pub fn note_moment(&mut self, label: &str) {
        self.outbox.moments.push(label.into());
    }

    /// Makes this a rewind tick, whose world is that of an earlier one. That should be in the
    /// present world's past: the blobs of a future are freed two seconds after it was abandoned.
    ///
    /// # Panics
    /// Unless a session service calls it in the input phase, with a tick in the past.
    pub fn rewind_to(&mut self, tick: Tick) {
        assert!(self.env.kind == Kind::Session, "only a session service can rewind");
        assert!(self.phase == Phase::Input, "a rewind is decided in the input phase");
        let past = self.lineage.as_ref().is_some_and(|lineage| tick < lineage.next());
        assert!(past, "tick {tick} is not in the past");
        self.outbox.rewind_to = Some(tick);
    }

    /// Adds a command to this tick's inputs, for the world alone, unless it turns out to be a rewind tick. It is how
    /// what has outlived a rewind enters the world, which can then be simulated again from its inputs. Such commands
    /// among the inputs that a tick is given are passed over, since the same service will hand them down again.
    ///
    /// # Panics
    /// Unless a session service calls it in the input phase, with a name that starts with `+`.
    pub fn hand_down(&mut self, command: Command) {
        assert!(self.env.kind == Kind::Session, "only a session service can hand down a command");
        assert!(self.phase == Phase::Input, "a command is handed down in the input phase");
        assert!(
            command.is_handed_down(),
            "`{}` must start with `{}`",
            command.name,
            Command::HANDED_DOWN
        );
        self.outbox.handed_down.push(command);
    }

    /// Says, for this tick, that no rewind is expected to a world younger than this, so that what
    /// only such a rewind needs can be freed.
    ///
    /// # Panics
    /// Unless a session service calls it.
    pub fn forget_before(&mut self, age: WorldTick) {
        assert!(self.env.kind == Kind::Session, "only a session service can bound rewinds");
        self.outbox.horizon = age;
    }

    /// Adds a row, or changes those of its fields that differ.
    ///
    /// # Panics
    /// As every write does, if this service does not own the table.
    pub fn put<R: Row>(&mut self, id: RowId, row: &R) {
        let (table, rows) = self.own::<R>();
        let Some(old) = rows.get(id) else {
            return self.add_or_remove::<R>(table, id, Edit::Insert(row.to_cells()));
        };
        let dirty = row.differing(old);
        if dirty != FieldSet::default() {
            self.overwrite::<R>(
                table,
                id,
                dirty.indices().map(|field| (field as u8, row.cell(field))),
            );
        }
    }

    /// Changes a row, if it exists.
    pub fn edit<R: Row>(&mut self, id: RowId, edit: impl FnOnce(&mut R)) {
        if let Some(mut row) = self.get(id) {
            edit(&mut row);
            self.put(id, &row);
        }
    }

    /// Changes one field, if the row exists and the value differs.
    pub fn set<R: Row, T: Field>(&mut self, id: RowId, column: Column<R, T>, value: T) {
        self.set_all(id, [column.to(value)]);
    }

    /// As [`Self::set`], for several fields of one row at the cost of one.
    pub fn set_all<R: Row, const N: usize>(&mut self, id: RowId, fields: [Assignment<R>; N]) {
        let (table, rows) = self.own::<R>();
        let Some(old) = rows.get(id) else { return };
        let news = fields
            .map(|it| (old[usize::from(it.field)] != it.value).then_some((it.field, it.value)));
        if news.iter().any(Option::is_some) {
            self.overwrite::<R>(table, id, news.into_iter().flatten());
        }
    }

    /// Removes a row, if it exists.
    pub fn remove<R: Row>(&mut self, id: RowId) {
        let (table, rows) = self.own::<R>();
        if rows.get(id).is_some() {
            self.add_or_remove::<R>(table, id, Edit::Remove);
        }
    }

    /// Makes the tables that this service [houses](crate::Declaration::houses) under a path equal to
    /// an inner world's. Nobody is notified.
    pub fn put_world(&mut self, path: &str, inner: &State) {
        let first = self.outbox.changes.len();
        for (_, theirs) in inner.tables() {
            let housed = self
                .state
                .housed(path, &theirs.schema().name)
                .filter(|(_, table)| table.schema().owner == self.env.service);
            let (table, ours) =
                housed.unwrap_or_else(|| panic!("wrote to the world `{path}` without housing it"));
            ours.edits_to(theirs, |row, edit| {
                self.outbox.changes.push(Change { table, row, edit, cause: self.cause })
            });
        }
        for change in &self.outbox.changes[first..] {
            self.state.apply(change).expect("a world is housed with its own fields");
        }
    }

    /// Runs one handler, with `cause` as the cause of all that it does.
    pub(crate) fn handling<T>(&mut self, cause: MessageId, run: impl FnOnce(&mut Self) -> T) -> T {
        self.cause = Some(cause);
        let result = run(self);
        for Unannounced { table, deltas } in self.unannounced.drain(..) {
            let notice = Letter::notice(table, deltas);
            self.outbox.letters.push(notice.from(self.env.service, self.cause));
        }
        result
    }

    fn post<M: Message>(&mut self, message: M, delivery: Delivery) {
        let letter = Letter { delivery, ..Letter::of(message) };
        self.outbox.letters.push(letter.from(self.env.service, self.cause));
    }

    fn own<R: Row>(&self) -> (TableId, &Table) {
        let table = self.state.id_of_rows::<R>().and_then(|id| Some((id, self.state.table(id)?)));
        match table {
            Some((id, table)) if table.schema().owner == self.env.service => (id, table),
            _ => panic!("wrote to the table `{}` without owning it", R::TABLE),
        }
    }

    /// The row must exist, and have other values in those fields.
    fn overwrite<R: Row>(
        &mut self,
        table: TableId,
        row: RowId,
        fields: impl Iterator<Item = (u8, Value)>,
    ) {
        let (first, mut dirty) = (self.outbox.changes.len(), FieldSet::default());
        self.outbox.changes.extend(fields.map(|(field, value)| {
            dirty |= FieldSet::of(field);
            Change { table, row, edit: Edit::Set { field: field.into(), value }, cause: self.cause }
        }));
        let (rows, watched) =
            (self.state.table_mut(table), dirty.meets(self.env.watched[table.index()]));
        let old = watched.then(|| rows.get(row).cloned()).flatten();
        let new = rows
            .set(row, self.outbox.changes[first..].iter().filter_map(|it| it.edit.assignment()));
        if watched {
            let new = new.cloned();
            self.announce(R::TABLE, row, old, new, dirty);
        }
    }

    fn add_or_remove<R: Row>(&mut self, table: TableId, row: RowId, edit: Edit) {
        let dirty = FieldSet::ALL;
        let watched = dirty.meets(self.env.watched[table.index()]);
        let cells = |state: &State| state.table(table).and_then(|t| t.get(row)).cloned();
        let old = if watched { cells(&self.state) } else { None };
        let change = Change { table, row, edit, cause: self.cause };
        self.state.apply(&change).expect("the callers have checked that the edit fits");
        self.outbox.changes.push(change);
        if watched {
            let new = cells(&self.state);
            self.announce(R::TABLE, row, old, new, dirty);
        }
    }

    fn announce(
        &mut self,
        table: &'static str,
        id: RowId,
        old: Option<Cells>,
        new: Option<Cells>,
        dirty: FieldSet,
    ) {
        let pending = match self.unannounced.iter().position(|pending| pending.table == table) {
            Some(i) => &mut self.unannounced[i],
            None => self.unannounced.push_mut(Unannounced { table, deltas: Vec::new() }),
        };
        match pending.deltas.last_mut() {
            Some(last) if last.id == id => (last.new, last.dirty) = (new, last.dirty | dirty),
            _ => pending.deltas.push(RowDelta { id, old, new, dirty }),
        }
    }
}
