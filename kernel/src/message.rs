//! Messages, and what the record keeps of them.

use std::any::Any;
use std::borrow::Cow;

use crate::{ServiceId, ServiceSet, Spot, choice};

/// Something that services tell each other. Every service that subscribes to the type gets it.
pub trait Message: Any + Send + Sync {
    /// What the inspector calls it.
    const NAME: &'static str;

    /// A line for the record. Give one for what is notable; a message that is sent every tick
    /// should have none, and then costs a recording next to nothing.
    fn detail(&self) -> Option<String> {
        None
    }
}

choice! {
    /// The parts of a tick, in the order in which they run.
    pub enum Phase {
        /// Commands and players' inputs arrive.
        Input = "input",
        /// Services act on them.
        Act = "act",
        /// The world moves.
        Physics = "physics",
        /// Services respond to the movement.
        React = "react",
        /// What is shown is brought up to date.
        View = "view",
    }
}

/// A message's index among those of its tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MessageId(pub u32);

impl MessageId {
    /// This message among those of its tick, its cause, that one's cause, and so on.
    pub fn chain(self, messages: &[MessageRecord]) -> impl Iterator<Item = &MessageRecord> {
        let message = |id: Self| messages.get(id.0 as usize);
        std::iter::successors(message(self), move |effect| message(effect.cause?))
    }
}

/// What the record keeps of a message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MessageRecord {
    /// Its [name](Message::NAME).
    pub name: Cow<'static, str>,
    /// The phase in which it was delivered.
    pub phase: Phase,
    /// Who sent it; `None` for the kernel.
    pub sender: Option<ServiceId>,
    /// Who got it.
    pub receivers: ServiceSet,
    /// The message that the sender was handling, which is always an earlier one.
    pub cause: Option<MessageId>,
    /// Its [detail](Message::detail).
    pub detail: Option<String>,
    /// If it is no message but a service's [grounds](crate::Context::because), what that read.
    pub reads: Vec<Spot>,
}

impl MessageRecord {
    /// One that nobody sent or got, and that has no cause.
    pub fn new(name: impl Into<Cow<'static, str>>, phase: Phase) -> Self {
        let (name, receivers, reads) = (name.into(), ServiceSet::default(), Vec::new());
        Self { name, phase, sender: None, receivers, cause: None, detail: None, reads }
    }
}
