//! What each service did in the second up to the playhead, and the blobs that its tables need.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use tintype_kernel::{BlobId, ServiceId, State, Tick, TickRecord};
use tintype_replay::Recording;

/// A count in the tick at the playhead, and in the second that ends with it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally<T> {
    pub tick: T,
    pub second: T,
}

impl<T: Copy + std::ops::AddAssign> Tally<T> {
    fn add(&mut self, amount: T, is_now: bool) {
        self.second += amount;
        if is_now {
            self.tick += amount;
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Workload {
    pub mail: Tally<u32>,
    pub time: Tally<Duration>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Route {
    /// `None` for the kernel.
    pub sender: Option<ServiceId>,
    pub receiver: ServiceId,
    pub message: String,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Heap {
    pub blobs: usize,
    pub bytes: u64,
}

/// What is worth remembering of a blob, so that it is read only once.
struct BlobSummary {
    kind: String,
    references: Vec<BlobId>,
}

#[derive(Default)]
pub(crate) struct Totals {
    /// The tick that it was taken at.
    pub tick: Option<Tick>,
    /// By slot.
    pub services: Vec<Workload>,
    pub traffic: BTreeMap<Route, Tally<u32>>,
    /// By kind.
    pub heaps: BTreeMap<String, Heap>,
    cards: BTreeMap<BlobId, BlobSummary>,
}

impl Totals {
    pub(crate) fn take(&mut self, recording: &Recording, now: Tick, state: &State) {
        let timeline = recording.timeline();
        self.tick = Some(now);
        self.services = vec![Workload::default(); timeline.schema().services.len()];
        self.traffic.clear();
        for tick in
            (now.0.saturating_sub(recording.header().rate.second_ticks() - 1)..=now.0).map(Tick)
        {
            if let Ok(entry) = timeline.at(tick) {
                self.count_mail(&entry.record, tick == now);
            }
            for (service, time) in
                self.services.iter_mut().zip(timeline.timings(tick).unwrap_or_default())
            {
                service.time.add(time, tick == now);
            }
        }
        self.count_blobs(recording, state);
    }

    fn count_mail(&mut self, record: &TickRecord, is_now: bool) {
        for message in &record.messages {
            for receiver in message.receivers.iter() {
                let route =
                    Route { sender: message.sender, receiver, message: message.name.to_string() };
                self.traffic.entry(route).or_default().add(1, is_now);
                if let Some(service) = self.services.get_mut(usize::from(receiver.0)) {
                    service.mail.add(1, is_now);
                }
            }
        }
    }

    fn count_blobs(&mut self, recording: &Recording, state: &State) {
        let (mut pending, mut seen) = (Vec::new(), BTreeSet::new());
        let cells =
            state.tables().flat_map(|(_, table)| table.iter()).flat_map(|(_, cells)| cells.iter());
        cells.for_each(|value| value.visit_blobs(&mut |id| pending.push(id)));
        self.heaps.clear();
        while let Some(id) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            let card = self.cards.entry(id).or_insert_with(|| match recording.blobs().stored(id) {
                Ok(blob) => BlobSummary { kind: blob.kind().into(), references: blob.references() },
                Err(_) => BlobSummary { kind: "unreadable".into(), references: Vec::new() },
            });
            pending.extend(&card.references);
            let heap = self.heaps.entry(card.kind.clone()).or_default();
            heap.blobs += 1;
            heap.bytes += recording.blob_bytes(id).unwrap_or(0);
        }
    }
}
