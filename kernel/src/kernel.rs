//! Running a tick: phases, rounds, and the commit.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::change::RowDelta;
use crate::context::{Outbox, ServiceEnv};
use crate::host::{Deliver, Hosted, Recipe};
use crate::mail::{Audience, Batches, Letter, Mailroom, Routes, Topic};
use crate::placement::Placement;
use crate::{
    Blobs, Change, Context, Fault, Inputs, Kind, Lineage, MessageRecord, Phase, PlayerInput,
    ResumePoint, Schema, ServiceId, State, StateHash, Text, Tick, WorldTick,
};

/// Bounds that turn a message loop into an error.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Rounds in one phase.
    pub rounds: usize,
    /// Messages in one tick.
    pub messages: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { rounds: 1024, messages: 250_000 }
    }
}

pub(crate) struct Slot {
    pub placement: Placement,
    pub recipe: Recipe,
    pub env: Arc<ServiceEnv>,
}

/// Services, their tables, and the order in which they talk.
///
/// A tick that ends in a [`Fault`] leaves the tables as they were, but not the services' private
/// state: [restore](Self::restore) that before going on. The same holds after a rewind tick.
pub struct Kernel {
    pub(crate) slots: Vec<Slot>,
    pub(crate) schema: Arc<Schema>,
    pub(crate) routes: Arc<Routes>,
    pub(crate) state: State,
    pub(crate) lineage: Lineage,
    pub(crate) horizon: WorldTick,
    pub(crate) busy: Vec<Duration>,
    pub(crate) blobs: Blobs,
    pub(crate) attached: Option<Arc<dyn Any + Send + Sync>>,
    pub(crate) limits: Limits,
    pub(crate) shuffle_seed: Option<u64>,
}

/// All that happened in one tick.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TickRecord {
    /// Which tick it was.
    pub tick: Tick,
    /// For a rewind tick, the earlier one that it equals.
    pub equals: Option<Tick>,
    /// What entered it.
    pub inputs: Inputs,
    /// The world's hash after it.
    pub hash: StateHash,
    /// The writes that turn the previous tick's state into this one's, in order.
    pub changes: Vec<Change>,
    /// The messages, in the order delivered.
    pub messages: Vec<MessageRecord>,
    /// The labels that services [put on it](Context::note_moment).
    pub moments: Vec<Text>,
}

/// A tick whose inputs the session services have seen, and the world has not. Dropping it
/// abandons the tick.
pub struct OpenTick {
    inputs: Inputs,
    state: State,
    world_tick: WorldTick,
    mailroom: Mailroom,
    /// They are put end to end only once, as there may be thousands.
    changes: Vec<Vec<Change>>,
    moments: Vec<Text>,
    rewind_to: Option<Tick>,
    horizon: WorldTick,
}

impl OpenTick {
    fn new(inputs: Inputs, state: State, world_tick: WorldTick, running: Audience) -> Self {
        let (mailroom, changes, moments) = (Mailroom::new(running), Vec::new(), Vec::new());
        Self {
            inputs,
            state,
            world_tick,
            mailroom,
            changes,
            moments,
            rewind_to: None,
            horizon: WorldTick(0),
        }
    }

    /// The tick that a service [wants the world returned to](Context::rewind_to).
    pub fn rewind_to(&self) -> Option<Tick> {
        self.rewind_to
    }
}

/// A hash of one world service's private state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fingerprint {
    /// Whose it is.
    pub service: ServiceId,
    /// What [`Service::fingerprint`](crate::Service::fingerprint) gave.
    pub hash: u64,
}

impl Kernel {
    /// The names of its services and tables.
    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    /// The tables after the last completed tick.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The completed ticks.
    pub fn lineage(&self) -> &Lineage {
        &self.lineage
    }

    /// The youngest world that a rewind may [still go to](Context::forget_before).
    pub fn horizon(&self) -> WorldTick {
        self.horizon
    }

    /// How long each service has worked since the last tick was opened, by slot. It depends on the
    /// machine, and no service can see it.
    pub fn busy(&self) -> &[Duration] {
        &self.busy
    }

    /// The blob store.
    pub fn blobs(&self) -> &Blobs {
        &self.blobs
    }

    /// The value that was [attached](crate::KernelBuilder::attach) to it, if it is a `T`.
    pub fn attached<T: Any>(&self) -> Option<&T> {
        self.attached.as_ref()?.downcast_ref()
    }

    /// Runs one tick of a game that never rewinds.
    pub async fn tick(&mut self, inputs: Inputs) -> Result<TickRecord, Fault> {
        let open = self.open(inputs).await?;
        if open.rewind_to.is_some() {
            return Err(Fault::NoTimeline);
        }
        self.advance(open).await
    }

    /// Begins a tick: session and local services get the inputs, and may ask for a rewind. Finish
    /// with [`Self::rewind`] if they did, and with [`Self::advance`] if not.
    pub async fn open(&mut self, mut inputs: Inputs) -> Result<OpenTick, Fault> {
        inputs.commands.retain(|command| !command.is_handed_down());
        self.busy.fill(Duration::ZERO);
        let world_tick = self.lineage.world_tick(self.lineage.next());
        let mut tick = OpenTick::new(inputs, self.state.clone(), world_tick, Audience::Everyone);
        self.input_phase(&mut tick, Audience::Outer).await?;
        Ok(tick)
    }

    /// Finishes an ordinary tick.
    pub async fn advance(&mut self, mut tick: OpenTick) -> Result<TickRecord, Fault> {
        self.world_phases(&mut tick).await?;
        let record = self.commit(tick);
        self.lineage.advance_to(Tick(record.tick.0 + 1));
        Ok(record)
    }

    /// Finishes a rewind tick, given the state at [its target](OpenTick::rewind_to). No world
    /// service runs.
    ///
    /// # Panics
    /// If no rewind was asked for.
    pub async fn rewind(&mut self, mut tick: OpenTick, past: &State) -> Result<TickRecord, Fault> {
        let target = tick.rewind_to.expect("a service has asked for a rewind");
        tick.inputs.commands.retain(|command| !command.is_handed_down());
        let before = tick.state.clone();
        tick.state.adopt(past, |table| table.kind == Kind::World);
        tick.changes.push(before.changes_to(&tick.state));
        tick.world_tick = self.lineage.world_tick(target);
        tick.mailroom.running = Audience::Outer;
        self.later_phases(&mut tick).await?;
        let record = self.commit(tick);
        Ok(TickRecord { equals: self.lineage.rewind_to(target).map(|jump| jump.equals), ..record })
    }

    /// Runs one tick of a replica: the world's and the session's tables become those of a state that another
    /// kernel made, and only local services run. They get the inputs, and a notice of each change.
    pub async fn mirror(&mut self, inputs: Inputs, original: &State) -> Result<TickRecord, Fault> {
        self.busy.fill(Duration::ZERO);
        let mut tick = OpenTick::new(
            inputs,
            self.state.clone(),
            self.lineage.world_tick(self.lineage.next()),
            Audience::Local,
        );
        tick.state.adopt(original, |table| table.kind != Kind::Local);
        tick.changes.push(self.state.changes_to(&tick.state));
        for (&topic, _) in self
            .routes
            .iter()
            .filter(|(_, routes)| routes.iter().any(|route| route.kind == Kind::Local))
        {
            if let Topic::Table(name) = topic
                && let [Some((_, old)), Some((_, new))] =
                    [&self.state, &tick.state].map(|state| state.housed("", name))
            {
                let deltas = Vec::from_iter(old.pairs(new).map(RowDelta::of));
                if !deltas.is_empty() {
                    tick.mailroom.post(Letter::notice(name, deltas));
                }
            }
        }
        self.input_phase(&mut tick, Audience::Local).await?;
        self.later_phases(&mut tick).await?;
        let record = self.commit(tick);
        self.lineage.advance_to(Tick(record.tick.0 + 1));
        Ok(record)
    }

    /// Takes over the next tick from a record, or puts that in place of the last. No service runs,
    /// so before going on, [restore](Self::restore) the world's and [restart](Self::restart_outer) the others.
    pub fn inherit(&mut self, record: &TickRecord, state: State) {
        self.lineage.forget_from(record.tick);
        self.lineage.push(record.equals);
        self.busy.fill(Duration::ZERO);
        self.state = state;
    }

    /// Starts the session and local services cold from the tables.
    pub async fn restart_outer(&mut self) -> Result<(), Fault> {
        for slot in self.slots.iter().filter(|slot| slot.env.kind != Kind::World) {
            let (state, blobs) = (self.state.seen_by(slot.env.kind), self.blobs.clone());
            self.run_on_service(slot, move |service| service.restore(None, &state, &blobs)).await?;
        }
        Ok(())
    }

    /// Takes a resume point.
    pub async fn save(&mut self) -> Result<ResumePoint, Fault> {
        let mut saved = Vec::new();
        for slot in self.world_slots() {
            saved.push(self.run_on_service(slot, |service| service.save()).await?);
        }
        Ok(ResumePoint::new(self.state.clone(), saved))
    }

    /// Returns the world services' private state to a resume point. From there,
    /// [`Self::resimulate`] brings it up to the kernel's tables, which do not change.
    pub async fn restore(&mut self, point: &ResumePoint) -> Result<(), Fault> {
        for (i, slot) in self.world_slots().enumerate() {
            let saved = point.saved.get(i).cloned().flatten();
            let (state, blobs) = (point.state.seen_by(Kind::World), self.blobs.clone());
            self.run_on_service(slot, move |service| {
                service.restore(saved.as_ref(), &state, &blobs)
            })
            .await?;
        }
        Ok(())
    }

    /// Runs a past tick again, for the world services alone, and gives the state after it.
    pub async fn resimulate(
        &mut self,
        before: State,
        world_tick: WorldTick,
        inputs: Inputs,
    ) -> Result<State, Fault> {
        let mut tick = OpenTick::new(inputs, before, world_tick, Audience::World);
        self.world_phases(&mut tick).await?;
        Ok(tick.state)
    }

    /// Hashes each world service's private state.
    pub async fn fingerprints(&mut self) -> Result<Vec<Fingerprint>, Fault> {
        let mut fingerprints = Vec::new();
        for slot in self.world_slots() {
            let hash = self.run_on_service(slot, |service| service.fingerprint()).await?;
            fingerprints.push(Fingerprint { service: slot.env.service, hash });
        }
        Ok(fingerprints)
    }

    fn commit(&mut self, tick: OpenTick) -> TickRecord {
        let OpenTick { inputs, state, mailroom, changes: runs, moments, horizon, .. } = tick;
        let mut changes = Vec::with_capacity(runs.iter().map(Vec::len).sum());
        runs.into_iter().for_each(|mut run| changes.append(&mut run));
        (self.state, self.horizon) = (state, horizon);
        let (tick, hash) = (self.lineage.next(), self.state.hash());
        TickRecord { tick, equals: None, inputs, hash, changes, messages: mailroom.log, moments }
    }

    async fn world_phases(&mut self, tick: &mut OpenTick) -> Result<(), Fault> {
        if let Some(rebase) = tick.inputs.commands.iter().rfind(|command| command.is_rebase()) {
            if let Some(tables) = State::from_value(&rebase.argument, &self.schema) {
                let before = tick.state.clone();
                tick.state.adopt(&tables, |table| table.kind == Kind::World);
                tick.changes.push(before.changes_to(&tick.state));
            }
            self.restore(&ResumePoint::cold(tick.state.clone())).await?;
        }
        self.input_phase(tick, Audience::World).await?;
        self.later_phases(tick).await
    }

    async fn input_phase(&mut self, tick: &mut OpenTick, audience: Audience) -> Result<(), Fault> {
        for command in &tick.inputs.commands {
            tick.mailroom.post(Letter::of(command.clone()).to(audience));
        }
        for (&player, &input) in &tick.inputs.players {
            tick.mailroom.post(Letter::of(PlayerInput { player, input }).to(audience));
        }
        self.phase(tick, Phase::Input, audience).await
    }

    async fn later_phases(&mut self, tick: &mut OpenTick) -> Result<(), Fault> {
        for &phase in &Phase::ALL[1..] {
            self.phase(tick, phase, Audience::Everyone).await?;
        }
        Ok(())
    }

    async fn phase(
        &mut self,
        tick: &mut OpenTick,
        phase: Phase,
        audience: Audience,
    ) -> Result<(), Fault> {
        tick.mailroom.begin(phase, audience, &self.routes);
        let mut rounds = 0;
        while let Some(batches) =
            tick.mailroom.next_round(phase, &self.routes, &self.schema, &tick.state)?
        {
            rounds += 1;
            let bound = if rounds > self.limits.rounds {
                format!("over {} rounds", self.limits.rounds)
            } else if tick.mailroom.log.len() > self.limits.messages {
                format!("over {} messages", self.limits.messages)
            } else {
                self.round(tick, phase, batches).await?;
                continue;
            };
            let exchanges = tick.mailroom.recent_exchanges(&self.schema);
            return Err(Fault::Loop { phase: phase.name(), bound, exchanges });
        }
        Ok(())
    }

    async fn round(
        &mut self,
        tick: &mut OpenTick,
        phase: Phase,
        mut batches: Batches,
    ) -> Result<(), Fault> {
        if let Some(seed) = &mut self.shuffle_seed {
            *seed = seed.wrapping_add(1);
            batches.sort_by_key(|(service, _)| xxh3_64_with_seed(&[service.0], *seed));
        }

        // Every service is asked before any is awaited, so that they can run side by side.
        let mut asked = Vec::with_capacity(batches.len());
        for (service, mail) in batches {
            let Slot { placement, env, .. } = &self.slots[usize::from(service.0)];
            let cx = Context::new(env.clone(), &tick.state, phase, tick.world_tick, &self.lineage);
            let reply = placement.deliver(Deliver { mail, cx: Box::new(cx) });
            asked.push((service, reply.map_err(|fault| self.fault(service, fault))?));
        }

        // Answers are taken by slot, whoever finished first. That alone fixes the order of mail.
        asked.sort_unstable_by_key(|(service, _)| *service);
        let mut is_written = false;
        for (service, reply) in asked {
            let mut cx = reply.received().await.map_err(|fault| self.fault(service, fault))?;
            cx.outbox.log_grounds(&mut tick.mailroom.log);
            let Outbox { letters, changes, moments, handed_down, rewind_to, horizon, busy, .. } =
                cx.outbox;
            self.busy[usize::from(service.0)] += busy;
            if !changes.is_empty() {
                // The first writer's tables are the round's as they are, which spares copying the list.
                match std::mem::replace(&mut is_written, true) {
                    false => tick.state.succeed(cx.state),
                    true => tick.state.adopt(&cx.state, |table| table.owner == service),
                }
                tick.changes.push(changes);
            }
            tick.moments.extend(moments);
            tick.inputs.commands.extend(handed_down);
            tick.rewind_to = rewind_to.or(tick.rewind_to);
            tick.horizon = tick.horizon.max(horizon);
            letters.into_iter().for_each(|letter| tick.mailroom.post(letter));
        }
        Ok(())
    }

    fn world_slots(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| slot.env.kind == Kind::World)
    }

    async fn run_on_service<T: Send + 'static>(
        &self,
        slot: &Slot,
        work: impl FnOnce(&mut dyn Hosted) -> Result<T, Fault> + Send + 'static,
    ) -> Result<T, Fault> {
        slot.placement.run(work).await.map_err(|fault| self.fault(slot.env.service, fault))
    }

    fn fault(&self, service: ServiceId, fault: Option<Fault>) -> Fault {
        fault.unwrap_or_else(|| Fault::Stopped(self.schema.service_name(service).into()))
    }
}
