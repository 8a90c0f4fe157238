//! Co-op: what goes over the network, and what each end does with it. `docs/co-op.md` is the manual.
//!
//! Nothing here opens a socket. A host's `Sender` turns ticks into `Update`s, a client's `Replica` applies
//! them, and its `Presenter` predicts and smooths. Those change with the protocol, so they are hidden, and only
//! for the `tintype` program. The local service `net` owns `traffic`, which it copies from a [`Meter`].

mod extensions;
mod predictor;
mod presenter;
mod replica;
mod sender;
mod smoothing;
#[doc(hidden)]
pub mod wire;

use std::sync::{Arc, Mutex, PoisonError};

use tintype_kernel::{
    Context, Declaration, Handled, KernelBuilder, Kind, Phase, RowId, Service, Text, row,
};

use crate::{Extension, Game};

pub use extensions::{Anticipation, Prediction, Urgent};
#[doc(hidden)]
pub use presenter::Presenter;
#[doc(hidden)]
pub use replica::Replica;
#[doc(hidden)]
pub use sender::{Sender, Update, blobs_for};

/// The most people in one game.
pub const MAX_PLAYERS: u8 = crate::player::Player::MAX_IN_THE_FLESH;

row! {
    /// What a host sends to one client, or of one table to that client.
    #[derive(Default)]
    #[non_exhaustive]
    pub struct Traffic in "traffic" {
        /// `CLIENT` for all its packets, `CLIENT/TABLE` for a table's changes, or `CLIENT/blobs`.
        pub name: Text,
        /// In the last second.
        pub bytes_per_second: u64,
        /// Since it joined.
        pub bytes: u64,
        /// For a client, the time there and back.
        pub round_trip_ms: Option<u32>,
    }
}

/// Takes measurements to the `traffic` table. Clones are handles to the same one.
#[derive(Clone, Debug, Default)]
pub struct Meter(Arc<Mutex<Vec<Traffic>>>);

impl Meter {
    /// Says how much has been sent under a name so far. It is to be called once a second.
    pub fn read(&self, name: &str, bytes: u64, round_trip_ms: Option<u32>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(Traffic {
            name: name.into(),
            bytes_per_second: 0,
            bytes,
            round_trip_ms,
        });
    }
}

impl Extension for Meter {}

#[derive(Default)]
pub(crate) struct Net;

impl Service for Net {
    const NAME: &'static str = "net";
    const KIND: Kind = Kind::Local;

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Traffic>();
    }
}

impl Net {
    /// It is woken only in a game that has a meter.
    pub(crate) fn add_to(kernel: KernelBuilder, game: &Game) -> KernelBuilder {
        kernel.service_declaring(Self::default, |service| {
            if !game.all::<Meter>().is_empty() {
                service.on_phase(Phase::View, Self::copy);
            }
        })
    }

    fn copy(&mut self, cx: &mut Context) -> Handled {
        let Some(meter) = Game::of(cx).all::<Meter>().last() else { return Ok(()) };
        let readings = std::mem::take(&mut *meter.0.lock().unwrap_or_else(PoisonError::into_inner));
        for reading in readings {
            let id = RowId::of_name(&reading.name);
            let before = cx
                .state()
                .rows()
                .cell(id, Traffic::bytes)
                .filter(|&before| before <= reading.bytes);
            cx.put(
                id,
                &Traffic { bytes_per_second: reading.bytes - before.unwrap_or(0), ..reading },
            );
        }
        Ok(())
    }
}
