//! A tick's messages as trees, each message under the one that caused it.

use tintype_kernel::{MessageId, MessageRecord, Schema};

use crate::browser::moved;
use crate::filter::Filter;
use crate::side::Side;

/// Deeper messages are not indented further, so that a long chain stays on the screen.
const MAX_INDENT: usize = 8;

/// One line of a tree.
#[derive(Clone)]
pub(crate) struct Node {
    pub id: MessageId,
    /// Whether the filter admits it. If not, it is listed as the cause of one that it does.
    pub admitted: bool,
    depth: usize,
    /// For each level of indentation, whether another branch follows further down.
    continues: [bool; MAX_INDENT],
}

impl Node {
    /// The lines that tie it to its cause.
    pub(crate) fn branches(&self) -> String {
        let branch = |level: usize| match (level + 1 == self.depth, self.continues.get(level)) {
            (_, None) => "… ",
            (true, Some(true)) => "├ ",
            (true, Some(false)) => "└ ",
            (false, Some(true)) => "│ ",
            (false, Some(false)) => "  ",
        };
        (0..self.depth.min(MAX_INDENT + 1)).map(branch).collect()
    }
}

#[derive(Default)]
pub(crate) struct Mail {
    /// The lines of each side.
    pub trees: Vec<Vec<Node>>,
    /// The selected line. The sides share it, so that they scroll together.
    pub line: usize,
    pub filter: Filter,
}

impl Mail {
    pub(crate) fn list(&mut self, sides: &[Side]) {
        let tree_of = |side: &Side| {
            let Ok(still) = &side.still else { return Vec::new() };
            let schema = side.timeline().schema();
            tree(&still.record().messages, |message| admits(&self.filter, message, schema))
        };
        self.trees = sides.iter().map(tree_of).collect();
    }

    pub(crate) fn move_line(&mut self, by: isize) {
        let len = self.trees.iter().map(Vec::len).max().unwrap_or(0);
        // The line may have been selected in a busier tick.
        self.line = moved(moved(self.line, 0, len), by, len);
    }

    /// Selects a message of one side, even if the filter hides it.
    pub(crate) fn reveal(&mut self, sides: &[Side], side: usize, id: MessageId) {
        self.filter = Filter::default();
        self.list(sides);
        self.line = self.trees[side].iter().position(|node| node.id == id).unwrap_or(0);
    }
}

pub(crate) fn sender<'a>(message: &MessageRecord, schema: &'a Schema) -> &'a str {
    message.sender.map_or("kernel", |id| schema.service_name(id))
}

fn admits(filter: &Filter, message: &MessageRecord, schema: &Schema) -> bool {
    let words = [&message.name, message.phase.name(), sender(message, schema)];
    let receivers = message.receivers.iter().map(|id| schema.service_name(id));
    let mut words = words.into_iter().chain(message.detail.as_deref()).chain(receivers);
    words.any(|word| filter.admits(word))
}

fn tree(messages: &[MessageRecord], admits: impl Fn(&MessageRecord) -> bool) -> Vec<Node> {
    // A cause is always earlier than its effects, so one pass backwards finds all that is kept.
    // It leaves each list with the latest first, which is the order that a stack wants.
    let mut effects = vec![Vec::new(); messages.len()];
    let mut stack = Vec::new();
    for (index, message) in messages.iter().enumerate().rev() {
        let admitted = admits(message);
        if admitted || !effects[index].is_empty() {
            let id = MessageId(index as u32);
            let node = Node { id, admitted, depth: 0, continues: [false; MAX_INDENT] };
            message.cause.map_or(&mut stack, |cause| &mut effects[cause.0 as usize]).push(node);
        }
    }

    let mut lines = Vec::new();
    while let Some(cause) = stack.pop() {
        for (later, effect) in effects[cause.id.0 as usize].drain(..).enumerate() {
            let mut continues = cause.continues;
            if let Some(level) = continues.get_mut(cause.depth) {
                *level = later > 0;
            }
            stack.push(Node { depth: cause.depth + 1, continues, ..effect });
        }
        lines.push(cause);
    }
    lines
}

#[cfg(test)]
mod tests {
    use tintype_kernel::Phase;

    use super::*;

    /// Draws messages that are named by their index and have these causes.
    fn drawn(causes: &[Option<u32>], admits: fn(&str) -> bool) -> Vec<String> {
        let message = |(index, cause): (usize, &Option<u32>)| {
            let mut message = MessageRecord::new(index.to_string(), Phase::Act);
            message.cause = cause.map(MessageId);
            message
        };
        let messages: Vec<_> = causes.iter().enumerate().map(message).collect();
        let nodes = tree(&messages, |message| admits(&message.name));
        nodes.iter().map(|node| format!("{}{}", node.branches(), node.id.0)).collect()
    }

    const CAUSES: [Option<u32>; 6] = [None, None, Some(0), Some(0), Some(2), Some(3)];

    #[test]
    fn effects_hang_under_their_causes_in_the_order_delivered() {
        assert_eq!(drawn(&CAUSES, |_| true), ["0", "├ 2", "│ └ 4", "└ 3", "  └ 5", "1"]);
    }

    #[test]
    fn a_filter_keeps_the_causes_of_what_it_admits() {
        assert_eq!(drawn(&CAUSES, |name| name == "4"), ["0", "└ 2", "  └ 4"]);
    }

    #[test]
    fn a_very_long_chain_stops_indenting() {
        let causes: Vec<_> = (0..100_000u32).map(|index| index.checked_sub(1)).collect();
        assert_eq!(drawn(&causes, |_| true)[99_999], format!("{:16}… 99999", ""));
    }
}
