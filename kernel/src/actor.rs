//! The kameo actor in which a service lives. It only ever gets `ask`s, so an error is a reply and does
//! not stop it.

use std::convert::Infallible;

use kameo::actor::{Actor, ActorRef};
use kameo::message::{Context as ActorContext, Message as ActorMessage};

use crate::host::{Deliver, Host, Hosted};
use crate::{Context, Fault};

impl Actor for Host {
    type Args = Self;
    type Error = Infallible;

    async fn on_start(host: Self, _: ActorRef<Self>) -> Result<Self, Infallible> {
        Ok(host)
    }
}

impl ActorMessage<Deliver> for Host {
    type Reply = Result<Box<Context>, Fault>;

    async fn handle(
        &mut self,
        batch: Deliver,
        _: &mut ActorContext<Self, Self::Reply>,
    ) -> Self::Reply {
        self.deliver(batch)
    }
}

/// Work on the service itself, between ticks.
pub(crate) struct RunOnService<F>(pub F);

impl<T, F> ActorMessage<RunOnService<F>> for Host
where
    T: Send + 'static,
    F: FnOnce(&mut dyn Hosted) -> Result<T, Fault> + Send + 'static,
{
    type Reply = Result<T, Fault>;

    async fn handle(
        &mut self,
        work: RunOnService<F>,
        _: &mut ActorContext<Self, Self::Reply>,
    ) -> Self::Reply {
        work.0(&mut *self.0)
    }
}
