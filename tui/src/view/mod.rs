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
mod ruler;
mod tables;
mod text;
mod theme;
mod timeline;
mod tracks;

use std::collections::BTreeMap;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};
use tintype_kernel::{RowId, Tick};

use self::layout::{Plan, Slot};
pub(crate) use self::ruler::Ruler;
pub(crate) use self::theme::Palette;
use crate::app::{App, Mode, Pane};

/// What the mouse can point at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Timeline,
    Landmark(Tick),
    Pane(Pane),
    Table(usize),
    Row(RowId),
    Field(usize),
    Message(usize),
    Track(usize),
    Actor(usize),
}

impl Target {
    /// The pane that it is in; none for the timeline.
    pub(crate) fn pane(self) -> Option<Pane> {
        match self {
            Self::Timeline | Self::Landmark(_) => None,
            Self::Pane(pane) => Some(pane),
            Self::Table(_) => Some(Pane::Tables),
            Self::Row(_) => Some(Pane::Rows),
            Self::Field(_) => Some(Pane::Fields),
            Self::Message(_) => Some(Pane::Messages),
            Self::Track(_) => Some(Pane::Tracks),
            Self::Actor(_) => Some(Pane::Actors),
        }
    }
}

struct Hotspot {
    area: Rect,
    target: Target,
}

/// The lines of a list that were in view.
#[derive(Clone, Copy, Default)]
struct Window {
    first: usize,
    height: usize,
}

/// What the last frame put where, so that the next scrolls on from it and the mouse finds things.
pub(crate) struct Screen {
    palette: Palette,
    /// Later ones lie on top.
    hotspots: Vec<Hotspot>,
    windows: BTreeMap<Slot, Window>,
    ruler: Ruler,
    /// The cells for one picture, while one is wanted.
    picture_room: Option<Size>,
    hidden_help_lines: usize,
}

impl Screen {
    pub(crate) fn new(palette: Palette) -> Self {
        let (hotspots, windows, ruler) = Default::default();
        Self { palette, hotspots, windows, ruler, picture_room: None, hidden_help_lines: 0 }
    }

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

    pub(crate) fn target_at(&self, position: Position) -> Option<Target> {
        self.hotspots.iter().rfind(|spot| spot.area.contains(position)).map(|spot| spot.target)
    }

    /// The tick under a column of the timeline, or at its nearer end.
    pub(crate) fn tick_at(&self, column: u16) -> Tick {
        self.ruler.tick(column)
    }

    /// How many items a page of this pane has.
    pub(crate) fn page(&self, pane: Pane) -> isize {
        self.windows.get(&Slot { pane, side: 0 }).map_or(1, |window| window.height.max(1) as isize)
    }

    pub(crate) fn ruler(&self) -> Ruler {
        self.ruler
    }

    pub(crate) fn picture_room(&self) -> Option<Size> {
        self.picture_room
    }

    pub(crate) fn hidden_help_lines(&self) -> usize {
        self.hidden_help_lines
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
