//! Compresses what a recorder sends, and writes it.

use std::io::{self, BufWriter, Write};
use std::thread::JoinHandle;

use crossbeam_channel::{Sender, TrySendError};
use tintype_kernel::{BlobId, Schema, State, StoredBlob, Tick};

use crate::RecordError;
use crate::format::{self, Crash, Ending, Events, Frame, Part};
use crate::packing::Packing;

/// Batches that may wait for the disk. One is a second of play.
const QUEUED_BATCHES: usize = 4096;

pub(crate) type Sink = Box<dyn Write + Send + Sync>;

pub(crate) enum Item {
    Blob(BlobId, StoredBlob),
    Schema(Schema),
    Events(Events),
    Packed(Packing),
    Snapshot(Tick, State),
    Crash(Crash),
    /// Is dropped when all before it has been written.
    Receipt(Sender<()>),
    End(Ending),
}

pub(crate) enum Writer {
    OnThread { queue: Sender<Vec<Item>>, thread: Option<JoinHandle<io::Result<()>>> },
    AtOnce(BufWriter<Sink>),
}

impl Writer {
    pub(crate) fn on_thread(out: impl Write + Send + 'static) -> io::Result<Self> {
        let (queue, batches) = crossbeam_channel::bounded(QUEUED_BATCHES);
        let write_all = move || {
            let mut out = BufWriter::new(out);
            for batch in batches {
                if write(&mut out, batch)? == Batch::Last {
                    break;
                }
            }
            Ok(())
        };
        let thread = std::thread::Builder::new().name("recorder".into()).spawn(write_all)?;
        Ok(Self::OnThread { queue, thread: Some(thread) })
    }

    /// If the queue is full, this `waits` or fails.
    pub(crate) fn send(&mut self, batch: Vec<Item>, waits: bool) -> Result<(), RecordError> {
        let sent = match self {
            Self::AtOnce(out) => return Ok(write(out, batch).map(drop)?),
            Self::OnThread { queue, .. } if waits => queue.send(batch).map_err(TrySendError::from),
            Self::OnThread { queue, .. } => queue.try_send(batch),
        };
        match sent {
            Ok(()) => Ok(()),
            Err(TrySendError::Full(_)) => Err(RecordError::Overrun),
            // The thread hangs up only when it has failed, and joining it says why.
            Err(TrySendError::Disconnected(_)) => Ok(self.join()?),
        }
    }

    /// Waits until it has written the end, or has failed.
    pub(crate) fn join(&mut self) -> io::Result<()> {
        let Self::OnThread { thread, .. } = self else { return Ok(()) };
        let outcome = thread.take().and_then(|thread| thread.join().ok());
        outcome.unwrap_or_else(|| Err(io::Error::other("the writer has stopped")))
    }
}

#[derive(PartialEq)]
pub(crate) enum Batch {
    Last,
    Other,
}

pub(crate) fn write(out: &mut impl Write, items: Vec<Item>) -> io::Result<Batch> {
    let mut batch = Batch::Other;
    for item in items {
        let frame = match item {
            Item::Packed(packing) => {
                packing.frame().map_err(io::Error::other)?.write_to(out)?;
                continue;
            }
            Item::Blob(id, blob) => Frame::pack(Part::Blob(id), &blob.to_bytes()),
            Item::Schema(schema) => Frame::pack(Part::Schema, &serde_json::to_vec(&schema)?),
            Item::Events(events) => Frame::pack(Part::Events, &serde_json::to_vec(&events)?),
            Item::Snapshot(tick, state) => {
                format::encode_snapshot(&state)?.pack(Part::Snapshot(tick))
            }
            Item::Crash(crash) => format::encode_crash(&crash)?.pack(Part::Crash(crash.tick)),
            Item::Receipt(receipt) => {
                out.flush()?;
                drop(receipt);
                continue;
            }
            Item::End(ending) => {
                batch = Batch::Last;
                Frame::pack(Part::End, &serde_json::to_vec(&ending)?)
            }
        };
        frame?.write_to(out)?;
    }
    out.flush().map(|()| batch)
}
