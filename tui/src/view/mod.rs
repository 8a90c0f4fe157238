//! Draws an [`App`]. Nothing in here changes one.

mod actors;
mod fields;
mod header;
mod keys;
mod layout;
mod list;
mod map;
mod messages;
mod picture;
mod tables;
mod text;
mod theme;
mod timeline;
mod tracks;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use self::layout::Plan;
use crate::app::{App, Mode};
use crate::pane::Pane;
use crate::screen::{Hotspot, Screen, Target};

impl Screen {
    pub(crate) fn draw(&mut self, app: &App, buffer: &mut Buffer) {
        self.hotspots.clear();
        self.picture_room = None;
        let plan = Plan::new(app, buffer.area);
        let mut painter = Painter { app, buffer, screen: self };
        painter.header(plan.header);
        painter.timeline(plan.timeline);
        for (slot, area) in plan.panes {
            painter.hotspot(area, Target::Pane(slot.pane));
            match slot.pane {
                Pane::Tables => painter.tables(slot, area),
                Pane::Rows => painter.rows(slot, area),
                Pane::Fields => painter.fields(slot, area),
                Pane::Messages => painter.messages(slot, area),
                Pane::Map => painter.map(slot, area, ""),
                Pane::Tracks => painter.tracks(slot, area),
                Pane::Actors => painter.actors(slot, area),
                Pane::Picture => painter.picture(slot, area),
            }
        }
        painter.footer(plan.footer);
        if let Mode::Help { first_line } = app.mode {
            painter.help(first_line);
        }
        self.palette.apply(buffer);
    }
}

/// One frame in the making. Each of this module's files adds the methods for its part.
struct Painter<'a> {
    app: &'a App,
    buffer: &'a mut Buffer,
    screen: &'a mut Screen,
}

impl Painter<'_> {
    fn hotspot(&mut self, area: Rect, target: Target) {
        self.screen.hotspots.push(Hotspot { area, target });
    }
}
