//! Who gets which message, and in which order.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use crate::change::RowDelta;
use crate::{
    Fault, FieldSet, Kind, Message, MessageId, MessageRecord, Phase, Schema, ServiceId, ServiceSet,
};

/// What a handler can subscribe to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    Message(TypeId),
    Phase(Phase),
    Table(&'static str),
}

#[derive(Clone, Copy)]
pub(crate) enum Delivery {
    NextRound,
    WhenQuiet,
    InPhase(Phase),
}

/// Which services a letter may reach.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    Everyone,
    World,
    /// Session and local services.
    Outer,
    Local,
}

impl Audience {
    fn includes(self, kind: Kind) -> bool {
        match self {
            Self::Everyone => true,
            Self::World => kind == Kind::World,
            Self::Outer => kind != Kind::World,
            Self::Local => kind == Kind::Local,
        }
    }
}

/// A message that has been sent.
pub(crate) struct Letter {
    pub topic: Topic,
    pub name: &'static str,
    pub body: Arc<dyn Any + Send + Sync>,
    pub detail: Option<String>,
    pub dirty: FieldSet,
    pub delivery: Delivery,
    pub audience: Audience,
    pub sender: Option<ServiceId>,
    pub cause: Option<MessageId>,
}

impl Letter {
    fn new(topic: Topic, name: &'static str, body: impl Any + Send + Sync) -> Self {
        Self {
            topic,
            name,
            body: Arc::new(body),
            detail: None,
            dirty: FieldSet::ALL,
            delivery: Delivery::NextRound,
            audience: Audience::Everyone,
            sender: None,
            cause: None,
        }
    }

    pub(crate) fn of<M: Message>(message: M) -> Self {
        let detail = message.detail();
        Self { detail, ..Self::new(Topic::Message(TypeId::of::<M>()), M::NAME, message) }
    }

    pub(crate) fn phase(phase: Phase) -> Self {
        Self::new(Topic::Phase(phase), "phase", ())
    }

    pub(crate) fn notice(table: &'static str, deltas: Vec<RowDelta>) -> Self {
        let dirty = deltas.iter().fold(FieldSet::default(), |dirty, delta| dirty | delta.dirty);
        let detail = Some(table.to_owned());
        Self { dirty, detail, ..Self::new(Topic::Table(table), "changed", deltas) }
    }

    pub(crate) fn from(self, sender: ServiceId, cause: Option<MessageId>) -> Self {
        Self { sender: Some(sender), cause, ..self }
    }

    pub(crate) fn to(self, audience: Audience) -> Self {
        Self { audience, ..self }
    }
}

/// A letter on its way to one handler.
pub(crate) struct Envelope {
    pub id: MessageId,
    pub name: &'static str,
    pub handler: usize,
    pub body: Arc<dyn Any + Send + Sync>,
}

pub(crate) struct Route {
    pub service: ServiceId,
    pub kind: Kind,
    pub handler: usize,
    pub fields: FieldSet,
    pub needs: Option<crate::TableId>,
}

/// Every topic's subscribers, by slot.
pub(crate) type Routes = BTreeMap<Topic, Vec<Route>>;

/// One round's mail, by slot, for the services that have any.
pub(crate) type Batches = Vec<(ServiceId, Vec<Envelope>)>;

/// Room for the messages of an ordinary tick.
const USUAL_MESSAGES: usize = 16;

/// The mail of one tick.
pub(crate) struct Mailroom {
    /// Who takes part in this tick.
    pub running: Audience,
    pub log: Vec<MessageRecord>,
    next_round: Vec<Letter>,
    when_quiet: VecDeque<Letter>,
    later: [Vec<Letter>; Phase::ALL.len()],
}

impl Mailroom {
    pub(crate) fn new(running: Audience) -> Self {
        let (next_round, when_quiet, later) = Default::default();
        Self { running, log: Vec::with_capacity(USUAL_MESSAGES), next_round, when_quiet, later }
    }

    pub(crate) fn post(&mut self, letter: Letter) {
        match letter.delivery {
            Delivery::NextRound => self.next_round.push(letter),
            Delivery::WhenQuiet => self.when_quiet.push_back(letter),
            Delivery::InPhase(phase) => self.later[phase as usize].push(letter),
        }
    }

    /// Announces a phase, and releases the mail that was held for it.
    pub(crate) fn begin(&mut self, phase: Phase, audience: Audience, routes: &Routes) {
        let mut subscribers = routes.get(&Topic::Phase(phase)).into_iter().flatten();
        if subscribers.any(|r| audience.includes(r.kind) && self.running.includes(r.kind)) {
            self.next_round.push(Letter::phase(phase).to(audience));
        }
        self.next_round.append(&mut self.later[phase as usize]);
    }

    /// Sorts the next round's mail, if there is any.
    pub(crate) fn next_round(
        &mut self,
        phase: Phase,
        routes: &Routes,
        schema: &Schema,
        state: &crate::State,
    ) -> Result<Option<Batches>, Fault> {
        if self.next_round.is_empty() {
            // One at a time: what the first sets off must settle before the second is quiet.
            let Some(letter) = self.when_quiet.pop_front() else { return Ok(None) };
            self.next_round.push(letter);
        }
        let mut batches = Batches::new();
        for letter in self.next_round.drain(..) {
            let Letter { topic, name, body, detail, dirty, audience, sender, cause, .. } = letter;
            let id = MessageId(self.log.len() as u32);
            let mut receivers = ServiceSet::default();
            for route in routes.get(&topic).into_iter().flatten() {
                if let Some(sender) = sender.map(|id| &schema.services[usize::from(id.0)])
                    && route.kind < sender.kind
                {
                    let (sender, receiver) =
                        (sender.name.clone(), schema.service_name(route.service));
                    return Err(Fault::Backflow {
                        sender,
                        message: name.into(),
                        receiver: receiver.into(),
                    });
                }
                let reached = audience.includes(route.kind) && self.running.includes(route.kind);
                let is_idle = route
                    .needs
                    .and_then(|table| state.table(table))
                    .is_some_and(|table| table.is_empty());
                if reached && !is_idle && route.fields.meets(dirty) {
                    receivers.insert(route.service);
                    let envelope =
                        Envelope { id, name, handler: route.handler, body: body.clone() };
                    match batches.iter_mut().find(|(service, _)| *service == route.service) {
                        Some((_, mail)) => mail.push(envelope),
                        None => batches.push((route.service, vec![envelope])),
                    }
                }
            }
            self.log.push(MessageRecord {
                name: name.into(),
                phase,
                sender,
                receivers,
                cause,
                detail,
                reads: Vec::new(),
            });
        }
        batches.sort_unstable_by_key(|(service, _)| *service);
        Ok(Some(batches))
    }

    /// Who has lately been sending what to whom, to explain a loop.
    pub(crate) fn recent_exchanges(&self, schema: &Schema) -> Vec<String> {
        const RECENT: usize = 64;
        let mut exchanges = Vec::new();
        for message in &self.log[self.log.len().saturating_sub(RECENT)..] {
            let sender = message.sender.map_or("kernel", |id| schema.service_name(id));
            for receiver in message.receivers.iter().map(|id| schema.service_name(id)) {
                exchanges.push(format!("`{sender}` sends `{}` to `{receiver}`", message.name));
            }
        }
        exchanges.sort();
        exchanges.dedup();
        exchanges
    }
}
