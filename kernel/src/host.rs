//! A service of any type, and its supervision.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use crate::mail::Envelope;
use crate::service::Handler;
use crate::{Blobs, Context, Fault, Handled, Saved, Service, State};

/// A service of any type.
pub(crate) trait Hosted: Send {
    fn deliver(&mut self, mail: &[Envelope], cx: &mut Context) -> Result<(), Fault>;
    fn save(&mut self) -> Result<Option<Saved>, Fault>;
    fn restore(&mut self, saved: Option<&Saved>, state: &State, blobs: &Blobs)
    -> Result<(), Fault>;
    fn fingerprint(&mut self) -> Result<u64, Fault>;
}

/// Makes a service of some type, as often as it is asked.
pub(crate) type Recipe = Arc<dyn Fn() -> Host + Send + Sync>;

pub(crate) fn recipe<S: Service>(
    make: impl Fn() -> S + Send + 'static,
    handlers: Vec<Handler<S>>,
) -> Recipe {
    let (make, handlers) = (Mutex::new(make), Arc::<[_]>::from(handlers));
    let make = Arc::new(move || make.lock().unwrap_or_else(PoisonError::into_inner)());
    Arc::new(move || {
        let (make, handlers) = (make.clone(), handlers.clone());
        Host(Box::new(Supervised { service: make(), make, handlers, cold: false }))
    })
}

/// A service that is replaced by a new one when it panics or fails.
struct Supervised<S> {
    service: S,
    make: Arc<dyn Fn() -> S + Send + Sync>,
    handlers: Arc<[Handler<S>]>,
    /// Whether the service is a replacement that has not seen the tables yet.
    cold: bool,
}

impl<S: Service> Supervised<S> {
    fn guard<T>(
        &mut self,
        message: &str,
        run: impl FnOnce(&mut S, &[Handler<S>]) -> Result<T, Box<dyn std::error::Error + Send + Sync>>,
    ) -> Result<T, Fault> {
        let outcome = catch_unwind(AssertUnwindSafe(|| run(&mut self.service, &self.handlers)));
        let (service, message) = (|| S::NAME.into(), || message.into());
        let fault = match outcome {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(e)) => {
                Fault::Failed { service: service(), message: message(), cause: e.to_string() }
            }
            Err(p) => {
                Fault::Panicked { service: service(), message: message(), cause: text_of(&*p) }
            }
        };
        (self.service, self.cold) = ((self.make)(), true);
        Err(fault)
    }
}

fn text_of(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned()
}

impl<S: Service> Hosted for Supervised<S> {
    fn deliver(&mut self, mail: &[Envelope], cx: &mut Context) -> Result<(), Fault> {
        if self.cold {
            self.restore(None, cx.state(), cx.blobs())?;
        }
        mail.iter().try_for_each(|envelope| {
            self.guard(envelope.name, |service, handlers| -> Handled {
                let handler = &handlers[envelope.handler];
                cx.handling(envelope.id, |cx| handler(service, &*envelope.body, cx))
            })
        })
    }

    fn save(&mut self) -> Result<Option<Saved>, Fault> {
        self.guard("save", |service, _| Ok(service.save()))
    }

    fn restore(
        &mut self,
        saved: Option<&Saved>,
        state: &State,
        blobs: &Blobs,
    ) -> Result<(), Fault> {
        self.cold = false;
        self.guard("restore", |service, _| service.restore(saved, state, blobs))
    }

    fn fingerprint(&mut self) -> Result<u64, Fault> {
        self.guard("fingerprint", |service, _| Ok(service.fingerprint()))
    }
}

/// A service, wherever it is [placed](crate::placement).
pub(crate) struct Host(pub Box<dyn Hosted>);

/// One round's mail for one service. The reply is the context, with the outbox in it.
pub(crate) struct Deliver {
    pub mail: Vec<Envelope>,
    /// It is moved many times on its way.
    pub cx: Box<Context>,
}

impl Host {
    pub(crate) fn deliver(
        &mut self,
        Deliver { mail, mut cx }: Deliver,
    ) -> Result<Box<Context>, Fault> {
        #[allow(
            clippy::disallowed_types,
            reason = "the time goes only into the record, where no service can read it"
        )]
        let started = web_time::Instant::now();
        self.0.deliver(&mail, &mut cx)?;
        cx.outbox.busy = started.elapsed();
        Ok(cx)
    }
}
