use std::fmt;
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use tintype_kernel::{Input, Inputs, MessageRecord, Schema, Tick, Value};
use tintype_replay::text::printable;

use crate::failure::{Failure, Outcome, Status};
use crate::output;

#[derive(Args)]
pub(crate) struct Why {
    /// A recording
    file: PathBuf,
    /// A field, such as `objects[crate].position.y`, or a row
    path: String,
    /// Look back from this session tick, or mark
    #[arg(long, value_name = "T", default_value = "end")]
    tick: String,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Answer {
    path: String,
    tick: Tick,
    old: Option<Value>,
    new: Option<Value>,
    /// From the message that wrote it back to the first.
    chain: Vec<Link>,
    inputs: Inputs,
    /// What the players did, by the names that the recording has for its controls.
    #[serde(skip)]
    played: String,
}

#[derive(Serialize)]
struct Link {
    message: String,
    phase: &'static str,
    sender: String,
    receivers: Vec<String>,
    detail: Option<String>,
}

impl Link {
    fn new(message: &MessageRecord, schema: &Schema) -> Self {
        Self {
            message: message.name.to_string(),
            phase: message.phase.name(),
            sender: message.sender.map_or("kernel", |id| schema.service_name(id)).into(),
            receivers: message.receivers.iter().map(|id| schema.service_name(id).into()).collect(),
            detail: message.detail.clone(),
        }
    }
}

impl Why {
    pub(crate) fn run(self) -> Outcome<Status> {
        let recording = super::open(&self.file)?;
        let (timeline, path, tick) = (
            recording.timeline(),
            super::field_path(&self.path, &recording)?,
            super::resolve(&recording, &self.tick)?,
        );
        let bar = output::progress(tick);
        let found =
            tintype_replay::why(timeline, &path, tick, move |at| bar.set_position(tick.0 - at.0));
        let Some(found) = found.map_err(|error| Failure::in_file(&self.file, error))? else {
            return Err(Failure::in_file(
                &self.file,
                format!("up to tick {tick} there was {}", path.absence(&recording.at(tick)?.state)),
            ));
        };
        let chain = found.cause.into_iter().flat_map(|cause| cause.chain(&found.record.messages));
        let chain = chain.map(|message| Link::new(message, timeline.schema())).collect();
        let answer = Answer {
            path: path.to_string(),
            tick: found.record.tick,
            old: found.old,
            new: found.new,
            chain,
            inputs: found.record.inputs.clone(),
            played: timeline.schema().controls.describe(&found.record.inputs.players),
        };
        output::report(&answer, self.json).map(|()| Status::Success)
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, tick, .. } = self;
        match (&self.old, &self.new) {
            (Some(Value::Bool(true)), Some(Value::Bool(false))) if path.ends_with(']') => {
                writeln!(f, "{path} was removed in tick {tick}")
            }
            (_, Some(Value::Bool(true))) if path.ends_with(']') => {
                writeln!(f, "{path} was added in tick {tick}")
            }
            (Some(old), Some(new)) => {
                writeln!(f, "{path} changed from {old} to {new} in tick {tick}")
            }
            (None, Some(new)) => {
                writeln!(f, "{path} has been {new} since its row was added in tick {tick}")
            }
            (old, None) => writeln!(
                f,
                "{path} was {} when its row was removed in tick {tick}",
                old.clone().unwrap_or_default()
            ),
        }?;
        // A photo's steps follow one another as many messages of one name, which say nothing more.
        for run in self
            .chain
            .chunk_by(|a, b| a.message == b.message && a.detail == b.detail && a.sender == b.sender)
        {
            let Link { message, phase, sender, receivers, detail } = &run[0];
            let name =
                if run.len() > 1 { format!("{message} ×{}", run.len()) } else { message.clone() };
            let line = format!(
                "  ← {name:14} {phase:8} {sender} → {}  {}",
                receivers.join(", "),
                detail.as_deref().unwrap_or_default()
            );
            writeln!(f, "{}", printable(line.trim_end()))?;
        }
        let commands = Vec::from_iter(self.inputs.commands.iter().map(|command| &*command.name));
        if !commands.is_empty() {
            writeln!(f, "that tick's commands: {}", printable(&commands.join(", ")))?;
        }
        match self.inputs.players.values().all(|input| *input == Input::default()) {
            true => write!(f, "that tick's input: none"),
            false => write!(f, "that tick's input: input {}", printable(&self.played)),
        }
    }
}
