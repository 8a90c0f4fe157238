//! Messages and services' timings, in the JSON trace format that Perfetto opens.
//!
//! Ticks stand as far apart as in play. The record has only each service's total
//! for a tick, so within one the services are laid end to end.

use serde_json::{Value, json};
use tintype_kernel::{Schema, TickRecord};
use tintype_replay::Recording;

use super::Export;
use crate::destination::Destination;
use crate::failure::Outcome;

impl Export {
    pub(super) fn trace(&self, recording: &Recording, destination: Destination) -> Outcome<u64> {
        let (timeline, ticks) = (recording.timeline(), self.stretch.ticks(recording, 1)?);
        let schema = timeline.schema();
        if timeline.timings(timeline.last()).is_none() && !schema.is_inferred() {
            crate::stderr::tell(format_args!(
                "warning: {}: it has no timings; `run --timings` records them",
                self.file.display()
            ));
        }
        destination.stream(|out| {
            let mut put = |before: &str, event: Value| write!(out, "{before}\n{event}").map_err(|error| self.unwritten(error));
            let name = |kind, track: usize, name: &str| json!({"ph": "M", "name": kind, "pid": 1, "tid": track + 1, "args": {"name": name}});
            put("{\"traceEvents\": [", name("process_name", 0, &recording.header().level))?;
            let tracks = ["ticks"].into_iter().chain(schema.services.iter().map(|service| &*service.name));
            tracks.enumerate().try_for_each(|(track, title)| put(",", name("thread_name", track, title)))?;

            let (mut count, mut free_from) = (0, 0.0f64);
            for tick in ticks {
                let busy = Vec::from_iter(timeline.timings(tick).unwrap_or_default().iter().map(|time| time.as_nanos() as f64 / 1e3));
                // A tick that took too long holds up those after it.
                let start = free_from.max((recording.header().rate.seconds(tick.0) * 1e6).round());
                free_from = (start + busy.iter().sum::<f64>()).ceil() + 1.0;
                events(&recording.at(tick)?.record, schema, start, &busy).into_iter().try_for_each(|event| put(",", event))?;
                count += 1;
            }
            writeln!(out, "\n]}}").map(|()| count).map_err(|error| self.unwritten(error))
        })
    }
}

fn events(record: &TickRecord, schema: &Schema, start: f64, busy: &[f64]) -> Vec<Value> {
    let name = if record.equals.is_some() { "rewind" } else { "tick" };
    let about = json!({"tick": record.tick, "hash": record.hash, "changes": record.changes.len(), "moments": record.moments});
    let mut events = vec![
        json!({"ph": "X", "name": name, "pid": 1, "tid": 1, "ts": start, "dur": busy.iter().sum::<f64>(), "args": about}),
    ];
    let mut from = start;
    for (slot, service) in schema.services.iter().enumerate() {
        let mail = record.messages.iter().enumerate().filter(|(_, message)| {
            // A note has only a sender.
            let sender = message.sender.filter(|_| message.receivers.0 == 0);
            message.receivers.iter().chain(sender).any(|id| usize::from(id.0) == slot)
        });
        let (mail, time) = (Vec::from_iter(mail), busy.get(slot).copied().unwrap_or(0.0));
        if time > 0.0 {
            events.push(json!({"ph": "X", "name": service.name, "pid": 1, "tid": slot + 2, "ts": from, "dur": time, "args": {"tick": record.tick}}));
        }
        for (i, (id, message)) in mail.iter().enumerate() {
            let sender = message.sender.map_or("kernel", |id| schema.service_name(id));
            let about = json!({"id": id, "cause": message.cause.map(|cause| cause.0), "sender": sender, "phase": message.phase.name(), "detail": message.detail});
            let at = from + time * i as f64 / mail.len() as f64;
            events.push(json!({"ph": "i", "s": "t", "name": message.name, "pid": 1, "tid": slot + 2, "ts": at, "args": about}));
        }
        from += time;
    }
    events
}
