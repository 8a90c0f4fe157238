//! How two ticks' messages differ, and two levels' texts.

use std::collections::{BTreeMap, VecDeque};

use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use tintype_kernel::{Kind, MessageRecord, Schema, ServiceId, State, Text};

use super::DiffOptions;
use crate::path::about;
use crate::{Entry, Header};

/// A message, or a line of a level, that only one recording has there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LineDifference {
    /// Its index among the first recording's, if that has it.
    pub a: Option<usize>,
    /// Its index among the second's. With both, it has moved among the others.
    pub b: Option<usize>,
    /// What it says.
    pub text: String,
}

impl DiffOptions {
    /// The messages and notes that differ between two ticks, in content or in order. Those of services whose tables
    /// are not compared are left out.
    pub fn compare_messages(&self, ticks: [(&Entry, &Schema); 2]) -> Vec<LineDifference> {
        between(ticks.map(|(Entry { record, state, .. }, schema)| {
            let counts = |id: ServiceId| {
                schema
                    .services
                    .get(usize::from(id.0))
                    .is_some_and(|it| it.kind <= self.up_to() && it.kind != Kind::Local)
            };
            let lines =
                record.messages.iter().enumerate().filter(|(_, message)| match message.sender {
                    Some(sender) => counts(sender),
                    None => message.receivers.iter().any(counts),
                });
            lines.map(|(index, message)| (index, line(message, schema, state))).collect()
        }))
    }
}

fn line(message: &MessageRecord, schema: &Schema, state: &State) -> String {
    let mut detail = about(message, schema, &[state]);
    detail.insert_str(0, if detail.is_empty() { "" } else { ": " });
    if schema.is_inferred() {
        return format!("{}{detail}", message.name);
    }
    let sender = Text::from(message.sender.map_or("kernel", |id| schema.service_name(id)));
    format!("{} from {sender} in {}{detail}", message.name, message.phase.name())
}

/// Line ends, and the spaces before them, are no difference.
pub(super) fn of_levels(headers: [&Header; 2]) -> Vec<LineDifference> {
    between(headers.map(|header| {
        header.level_source.lines().map(|line| line.trim_end().to_owned()).enumerate().collect()
    }))
}

fn between([a, b]: [Vec<(usize, String)>; 2]) -> Vec<LineDifference> {
    let [ours, theirs] = [&a, &b].map(|lines| Vec::from_iter(lines.iter().map(|(_, text)| text)));
    let mut edits = capture_diff_slices(Algorithm::Myers, &ours, &theirs);
    edits.retain(|edit| edit.tag() != DiffTag::Equal);

    let mut arrivals = BTreeMap::<&str, VecDeque<usize>>::new();
    for (index, text) in edits.iter().flat_map(|edit| &b[edit.new_range()]) {
        arrivals.entry(text).or_default().push_back(*index);
    }
    let mut found = Vec::new();
    for edit in &edits {
        for (index, text) in &a[edit.old_range()] {
            let moved = arrivals.get_mut(&**text).and_then(VecDeque::pop_front);
            found.push(LineDifference { a: Some(*index), b: moved, text: text.clone() });
        }
        let added = b[edit.new_range()].iter();
        found.extend(added.map(|(index, text)| LineDifference {
            a: None,
            b: Some(*index),
            text: text.clone(),
        }));
    }
    let is_left = |line: &LineDifference| {
        line.b.is_some_and(|b| arrivals[&*line.text].binary_search(&b).is_ok())
    };
    found.retain(|line| line.a.is_some() || is_left(line));
    found
}
