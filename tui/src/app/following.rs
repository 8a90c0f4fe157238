//! What Enter does: going on from a table to its rows, from a field to its cause, and from that to its own.

use super::{App, Prompt};
use crate::browser::moved;
use crate::filter::Filter;
use crate::pane::Pane;

impl App {
    pub(super) fn follow(&mut self) {
        match self.focus {
            Pane::Tables => self.focus = Pane::Rows,
            Pane::Rows | Pane::Map => self.focus = Pane::Fields,
            Pane::Fields => self.follow_field(),
            Pane::Messages => self.follow_message(),
            Pane::Tracks => self.follow_track(),
            Pane::Actors => {
                let services = &self.sides[0].timeline().schema().services;
                let filter = services.get(self.actor).map(|service| Filter::new(&service.name));
                self.set_filter(Prompt::MessageFilter, filter.unwrap_or_default());
                self.focus = Pane::Messages;
            }
            Pane::Picture => {}
        }
    }

    /// From a service's grounds, goes to the last change of what it read: of the last field, if there are several.
    fn follow_read(&mut self) -> Option<()> {
        let (side, read) = self.sides.iter().zip(&self.mail.trees).find_map(|(side, tree)| {
            let node = tree.get(moved(self.mail.line, 0, tree.len()))?;
            Some((
                side,
                *side
                    .still
                    .as_ref()
                    .ok()?
                    .record()
                    .messages
                    .get(node.id.0 as usize)?
                    .reads
                    .last()?,
            ))
        })?;
        let table = side.timeline().schema().tables.get(usize::from(read.table.0))?;
        let field = read.field.and_then(|field| table.fields.get(usize::from(field)));
        self.browser.select_field(
            &table.path(),
            side.table(table)?.listed(read.row),
            field.map(|it| &*it.name),
        );
        self.list_rows();
        self.find_origin();
        Some(())
    }

    fn follow_message(&mut self) {
        self.catch_up();
        if self.follow_read().is_some() {
            return;
        }
        let cause = self.sides.iter().zip(&self.mail.trees).find_map(|(side, tree)| {
            let node = tree.get(moved(self.mail.line, 0, tree.len()))?;
            let cause =
                side.still.as_ref().ok()?.record().messages.get(node.id.0 as usize)?.cause?;
            tree.iter().position(|node| node.id == cause)
        });
        match cause {
            Some(line) => self.mail.line = line,
            None => self.notice = Some("the chain of causes starts here".to_owned()),
        }
    }

    pub(super) fn follow_field(&mut self) {
        self.catch_up();
        let causes = self.sides.iter().enumerate().filter_map(|(index, side)| {
            let table = self.browser.listing()?;
            let row = table.row_in(side)?;
            let write = table.field().and_then(|name| row.field(name)?.write);
            Some((
                index,
                write
                    .or(row.arrival_or_departure())
                    .or(row.last_write().filter(|_| table.field().is_none()))?
                    .cause,
            ))
        });
        match causes.min_by_key(|(_, cause)| cause.is_none()) {
            Some((_, None)) => {
                self.notice = Some("it changed in this tick, and no cause is recorded".into())
            }
            Some((side, Some(message))) => {
                self.mail.reveal(&self.sides, side, message);
                self.focus = Pane::Messages;
            }
            None => {
                self.notice = Some(
                    "no message wrote this field in this tick; w finds the last that did"
                        .to_owned(),
                )
            }
        }
    }
}
