//! Where a service runs: in an actor, or on the thread that ticks.

use std::sync::{Mutex, PoisonError};

use crate::host::{Deliver, Host, Hosted};
use crate::{Context, Fault};

pub(crate) enum Placement {
    #[cfg(feature = "actors")]
    Actor(kameo::actor::ActorRef<Host>),
    Inline(Mutex<Host>),
}

/// What a service gives, or will give, for a round's mail.
pub(crate) enum Reply {
    #[cfg(feature = "actors")]
    Awaited(kameo::request::PendingReply<Deliver, Result<Box<Context>, Fault>>),
    Given(Result<Box<Context>, Fault>),
}

/// An error of `None` means that the service's actor has stopped.
pub(crate) type Answer<T> = Result<T, Option<Fault>>;

impl Placement {
    /// In an actor, if there are any.
    pub(crate) fn usual(host: Host) -> Self {
        #[cfg(feature = "actors")]
        return Self::Actor(<Host as kameo::actor::Spawn>::spawn(host));
        #[cfg(not(feature = "actors"))]
        Self::inline(host)
    }

    pub(crate) fn inline(host: Host) -> Self {
        Self::Inline(host.into())
    }

    /// A mailbox always has room, as each reply is awaited before the next round.
    pub(crate) fn deliver(&self, batch: Deliver) -> Answer<Reply> {
        Ok(match self {
            #[cfg(feature = "actors")]
            Self::Actor(actor) => Reply::Awaited(actor.ask(batch).try_enqueue().map_err(|_| None)?),
            Self::Inline(host) => {
                Reply::Given(host.lock().unwrap_or_else(PoisonError::into_inner).deliver(batch))
            }
        })
    }

    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut dyn Hosted) -> Result<T, Fault> + Send + 'static,
    ) -> Answer<T> {
        match self {
            #[cfg(feature = "actors")]
            Self::Actor(actor) => {
                let asked = actor.ask(crate::actor::RunOnService(work)).try_enqueue();
                asked.map_err(|_| None)?.await.map_err(|error| error.err())
            }
            Self::Inline(host) => {
                Ok(work(&mut *host.lock().unwrap_or_else(PoisonError::into_inner).0)?)
            }
        }
    }
}

impl Reply {
    pub(crate) async fn received(self) -> Answer<Box<Context>> {
        match self {
            #[cfg(feature = "actors")]
            Self::Awaited(reply) => reply.await.map_err(|error| error.err()),
            Self::Given(reply) => Ok(reply?),
        }
    }
}
