//! What entered a tick, and the messages that followed from it.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use tintype_kernel::{Controls, Input, Inputs, MessageRecord, Schema, Tick};
use tintype_replay::FieldPath;

use super::list::{Item, right_of_gutter};
use super::text::{GAP, abridged, padded, phrases, take_rows, width, wrap};
use super::{Painter, theme};
use crate::browser::moved;
use crate::landmark::LandmarkKind;
use crate::mail::{Node, sender};
use crate::screen::{Slot, Target};
use crate::side::{MailRoom, Side};

const PHASE_WIDTH: usize = "physics ".len();

const MAX_ARGUMENT_BYTES: usize = 200;

/// In a pane this wide, names and routes are set in columns. A narrower one has no room to spare.
const MIN_COLUMNS_WIDTH: usize = 76;
const NAME_WIDTH: usize = 20;
const ROUTE_WIDTH: usize = 28;

impl Painter<'_> {
    pub(super) fn messages(&mut self, slot: Slot, area: Rect) {
        let app = self.app;
        let (side, tree) = (&app.sides[slot.side], &app.mail.trees[slot.side]);
        let filter = app.mail.filter.as_str();
        let note = if filter.is_empty() { String::new() } else { format!("/{filter}") };
        let title = match (side.timeline().schema().is_inferred(), app.mail_room) {
            (true, MailRoom::Messages) => "Inputs and notes",
            (true, _) => "Inputs",
            (false, _) => "Inputs and messages",
        };
        let title = format!("{}{title}", theme::letter(side));
        let mut frame = self.frame(slot, area, &title, &note);
        let (record, state) = match &side.still {
            Ok(still) => (still.record(), still.state()),
            Err(gap) => return self.placeholder(frame, theme::gap(gap)),
        };

        let mut stills = app.sides.iter().filter_map(|side| side.still.as_ref().ok());
        let differs = stills.any(|other| other.record().inputs != record.inputs);
        let schema = side.timeline().schema();
        let mut entered = Vec::from_iter(differs.then(|| theme::difference(true)));
        entered.extend(inputs(&record.inputs, &schema.controls));
        let mut lines = crashes(side, record.tick, frame.line_width());
        lines.extend(wrap(&entered, frame.line_width()));
        if app.mail_room < MailRoom::Messages {
            return self.put_lines(right_of_gutter(frame.inner), lines);
        }
        let height = lines.len().min(usize::from(frame.inner.height) * 2 / 3);
        self.put_lines(right_of_gutter(take_rows(&mut frame.inner, height as u16)), lines);

        if tree.is_empty() {
            let none = if schema.is_inferred() { "no notes" } else { "no messages" };
            let why = if filter.is_empty() { none } else { "no message matches" };
            return self.placeholder(frame, Span::styled(why, theme::FAINT));
        }
        let selected = moved(app.mail.line, 0, tree.len());
        let in_columns = frame.line_width() >= MIN_COLUMNS_WIDTH;
        self.list(frame, tree.len(), selected..selected + 1, |index| {
            let node = &tree[index];
            let message = &record.messages[node.id.0 as usize];
            let mut line = message_line(node, message, schema, in_columns);
            let reads =
                message.reads.iter().filter_map(|&spot| FieldPath::of_spot(spot, schema, &[state]));
            line.extend(reads.map(|path| Span::raw(format!("{GAP}{path}"))));
            if let Some(comparison) = &app.comparison {
                let differs = comparison.messages[slot.side].contains(&(node.id.0 as usize));
                line.spans.insert(0, theme::difference(differs));
            }
            Item { line, target: Target::Message(index) }
        });
    }
}

/// Each crash at this tick with its own inputs, which are not those of the tick that was recorded.
fn crashes(side: &Side, tick: Tick, width: usize) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    for crash in side.recording.crashes() {
        if crash.tick.min(side.timeline().last()) == tick {
            let mut phrases = vec![theme::landmark(LandmarkKind::Crash, "crashed on")];
            phrases.extend(inputs(&crash.inputs, &side.timeline().schema().controls));
            phrases.push(Span::styled(crash.message.clone(), theme::ALARM));
            lines.extend(wrap(&phrases, width));
        }
    }
    lines
}

fn inputs(inputs: &Inputs, controls: &Controls) -> Vec<Span<'static>> {
    if let Some(value) = inputs.value() {
        return vec![Span::raw(abridged(value, MAX_ARGUMENT_BYTES))];
    }
    let mut phrases = Vec::new();
    for (player, input) in &inputs.players {
        phrases.push(Span::styled(format!("player {}", player.0), theme::STRONG));
        let doings = doings(input, controls);
        phrases.extend(doings.is_empty().then(|| Span::styled("idle", theme::FAINT)));
        phrases.extend(doings.into_iter().map(Span::raw));
    }
    for command in &inputs.commands {
        let argument = abridged(&command.argument, MAX_ARGUMENT_BYTES);
        phrases.push(Span::styled(format!("command {}", command.name), theme::STRONG));
        phrases.push(Span::raw(argument));
    }
    phrases.extend(phrases.is_empty().then(|| Span::styled("no inputs", theme::FAINT)));
    phrases
}

/// The held buttons and the axes that moved, by number where the schema has no name.
fn doings(input: &Input, controls: &Controls) -> Vec<String> {
    let held = (0..u32::BITS as usize).filter(|bit| input.buttons >> bit & 1 == 1);
    let buttons = held.map(|bit| match controls.buttons.get(bit) {
        Some(name) => format!("[{name}]"),
        None => format!("[button {bit}]"),
    });
    let moving = input.axes.iter().enumerate().filter(|(_, delta)| **delta != 0);
    let axes = moving.map(|(axis, delta)| match controls.axes.get(axis) {
        Some(name) => format!("{name} {delta:+}"),
        None => format!("axis {axis} {delta:+}"),
    });
    buttons.chain(axes).collect()
}

fn message_line(
    node: &Node,
    message: &MessageRecord,
    schema: &Schema,
    in_columns: bool,
) -> Line<'static> {
    if schema.is_inferred() {
        let detail = message.detail.clone().unwrap_or_default();
        return phrases([Span::styled(message.name.clone(), theme::CAUSE), Span::raw(detail)]);
    }
    let receivers: Vec<_> = message.receivers.iter().map(|id| schema.service_name(id)).collect();
    let receivers = if receivers.is_empty() { "nobody".to_owned() } else { receivers.join(", ") };
    let route = match message.reads[..] {
        [] => format!("{} → {receivers}", sender(message, schema)),
        _ => format!("by {}", sender(message, schema)),
    };
    // A cell that is too long pushes the next one along; nothing is cut to keep a column.
    let align = |line: Line<'static>, column: usize| {
        let used = width(&line.to_string());
        padded(line, (used + GAP.len()).max(if in_columns { PHASE_WIDTH + column } else { 0 }))
    };

    let mut line = Line::from_iter([
        Span::styled(format!("{:PHASE_WIDTH$}", message.phase.name()), theme::FAINT),
        Span::styled(node.branches(), theme::FAINT),
        Span::styled(message.name.clone(), theme::CAUSE),
    ]);
    line = align(line, NAME_WIDTH);
    line.push_span(Span::styled(route, theme::FAINT));
    if let Some(detail) = &message.detail {
        line = align(line, NAME_WIDTH + ROUTE_WIDTH);
        line.push_span(detail.clone());
    }
    line.style(if node.admitted { theme::PLAIN } else { theme::FAINT })
}
