use std::fmt;
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use tintype_kernel::{Input, Inputs, MessageRecord, State, Tick, Value, WorldTick};
use tintype_replay::text::printable;
use tintype_replay::{Explanation, FieldPath, Recording};

use crate::arguments::Moment;
use crate::failure::{Failure, Outcome, Status};
use crate::{GameView, output, reading};

#[derive(Args)]
pub struct Why {
    /// A recording
    file: PathBuf,
    /// A field, such as `objects[crate].position.y`, or a row
    path: String,
    #[command(flatten)]
    moment: Moment,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Answer {
    path: String,
    tick: Tick,
    #[serde(skip_serializing_if = "Option::is_none")]
    frame: Option<WorldTick>,
    old: Option<Value>,
    new: Option<Value>,
    /// From the message that wrote it back to the first.
    chain: Vec<Link>,
    inputs: Inputs,
    /// The changes that led to it, the latest first.
    earlier: Vec<Answer>,
    #[serde(skip)]
    is_of_row: bool,
    /// Whether its row was there before and after, so that only an item of a list can have come or gone.
    #[serde(skip)]
    is_of_item: bool,
    /// What else there is to say of its tick, a line at a time.
    #[serde(skip)]
    remarks: Vec<String>,
}

#[derive(Serialize)]
struct Link {
    message: String,
    phase: &'static str,
    sender: String,
    receivers: Vec<String>,
    detail: Option<String>,
    /// The fields that a service went by.
    reads: Vec<String>,
}

impl Why {
    pub fn run(self, game: &dyn GameView) -> Outcome<Status> {
        let recording = reading::open(&self.file, game)?;
        let (path, tick) =
            (reading::field_path(&self.path, &recording)?, self.moment.or_end(&recording)?);
        let bar = output::progress(tick);
        let found = tintype_replay::why(recording.timeline(), &path, tick, move |at| {
            bar.set_position(tick.0 - at.0)
        });
        let Some(found) = found.map_err(|error| Failure::in_file(&self.file, error))? else {
            let absence = path.absence(&recording.at(tick)?.state);
            return Err(Failure::in_file(
                &self.file,
                format!("up to tick {tick} there was {absence}"),
            ));
        };
        let mut answer = Answer::new(found, &recording, true)?;
        let origin = recording.timeline().lineage().origin(tick);
        if origin != tick && answer.tick != tick {
            answer.remarks.push(format!("tick {tick} itself went back to tick {origin}"));
        }
        output::report(&answer, self.json).map(|()| Status::Success)
    }
}

impl Link {
    fn new(message: &MessageRecord, recording: &Recording, states: &[&State]) -> Self {
        let schema = recording.timeline().schema();
        let reads =
            message.reads.iter().filter_map(|&spot| FieldPath::of_spot(spot, schema, states));
        Self {
            message: message.name.to_string(),
            phase: message.phase.name(),
            sender: message.sender.map_or("kernel", |id| schema.service_name(id)).into(),
            receivers: message.receivers.iter().map(|id| schema.service_name(id).into()).collect(),
            detail: message.detail.clone(),
            reads: reads.map(|path| path.to_string()).collect(),
        }
    }
}

impl Answer {
    fn new(found: Explanation, recording: &Recording, is_asked: bool) -> Outcome<Self> {
        let Explanation { path, record, old, new, cause, earlier, .. } = found;
        let (timeline, tick) = (recording.timeline(), record.tick);
        let (schema, frame) = (timeline.schema(), timeline.lineage().world_tick(tick));
        let (now, before) =
            (recording.at(tick)?.state, recording.at(Tick(tick.0.saturating_sub(1)))?.state);
        let chain = cause.into_iter().flat_map(|cause| cause.chain(&record.messages));
        let chain =
            Vec::from_iter(chain.map(|message| Link::new(message, recording, &[&now, &before])));

        let (Inputs { commands, players }, mut remarks) = (&record.inputs, Vec::new());
        if schema.is_inferred() {
            remarks.extend(record.equals.map(|_| {
                format!("that is the rollback to frame {frame}, which did not restore it")
            }));
            let last = Tick(tick.0.saturating_sub(1));
            if timeline.is_unrestored(last) {
                let had = path.read(&recording.at(timeline.lineage().origin(last))?.state);
                remarks.extend(had.filter(|had| path.read(&before).as_ref() != Some(had)).map(
                    |had| {
                        format!(
                            "before that, the rollback in tick {last} failed to restore it to {had}"
                        )
                    },
                ));
            }
            let notes = record.messages.iter().filter(|note| note.name != "cause");
            remarks.extend(notes.map(|note| {
                format!(
                    "that tick's note: {} {}",
                    note.name,
                    note.detail.as_deref().unwrap_or_default()
                )
            }));
            remarks
                .extend(record.inputs.value().map(|value| format!("that tick's input: {value}")));
        } else if is_asked || chain.last().is_some_and(|first| first.message != "phase") {
            let commands = Vec::from_iter(commands.iter().map(|command| &*command.name));
            remarks.extend(
                (!commands.is_empty())
                    .then(|| format!("that tick's commands: {}", commands.join(", "))),
            );
            remarks.push(match players.values().all(|input| *input == Input::default()) {
                true => "that tick's input: none".into(),
                false => format!("that tick's input: input {}", schema.controls.describe(players)),
            });
        }
        Ok(Self {
            path: path.to_string(),
            tick,
            frame: schema.is_inferred().then_some(frame),
            old,
            new,
            chain,
            inputs: record.inputs.clone(),
            earlier: earlier
                .into_iter()
                .map(|it| Self::new(it, recording, false))
                .collect::<Outcome<_>>()?,
            is_of_row: path.is_whole_row(),
            is_of_item: tick > Tick(0)
                && [&now, &before].iter().all(|state| path.row_in(state).is_some()),
            remarks,
        })
    }

    fn headline(&self) -> String {
        let Self { path, tick, .. } = self;
        let when = match self.frame {
            Some(frame) if frame.0 == tick.0 => format!("frame {frame}"),
            Some(frame) => format!("frame {frame} (tick {tick})"),
            None => format!("tick {tick}"),
        };
        let whole = if self.is_of_item { "it" } else { "its row" };
        match (&self.old, &self.new) {
            (_, Some(Value::Bool(false))) if self.is_of_row => {
                format!("{path} was removed in {when}")
            }
            _ if self.is_of_row => format!("{path} was added in {when}"),
            (Some(old), Some(new)) => format!("{path} changed from {old} to {new} in {when}"),
            (None, Some(new)) => format!("{path} has been {new} since {whole} was added in {when}"),
            (old, None) => format!(
                "{path} was {} when {whole} was removed in {when}",
                old.clone().unwrap_or_default()
            ),
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", printable(&self.headline()))?;
        // A photo's steps follow one another as many messages of one name, which say nothing more.
        for run in self.chain.chunk_by(|a, b| {
            (&a.message, &a.detail, &a.sender, &a.reads)
                == (&b.message, &b.detail, &b.sender, &b.reads)
        }) {
            let Link { message, phase, sender, receivers, detail, reads } = &run[0];
            let name =
                if run.len() > 1 { format!("{message} ×{}", run.len()) } else { message.clone() };
            let to = if receivers.is_empty() {
                String::new()
            } else {
                format!(" → {}", receivers.join(", "))
            };
            let about = detail.clone().unwrap_or_else(|| reads.join(", "));
            let line = match self.frame {
                Some(_) => format!("  ← {about}"),
                None => format!("  ← {name:14} {phase:8} {sender}{to}  {about}"),
            };
            writeln!(f, "{}", printable(line.trim_end()))?;
        }
        self.remarks
            .iter()
            .try_for_each(|remark| writeln!(f, "{}", printable(remark.trim_end())))?;
        if !self.earlier.is_empty() {
            writeln!(f, "\nwhat led to that, the latest first:")?;
        }
        self.earlier.iter().try_for_each(|earlier| write!(f, "\n{earlier}"))
    }
}
