//! What the last frame put where. The view fills it in, and the app reads it.

use std::collections::BTreeMap;

use ratatui::layout::{Position, Rect, Size};
use tintype_kernel::{RowId, Tick};

use crate::palette::Palette;
use crate::pane::Pane;
use crate::ruler::Ruler;

/// A pane, and for those that each recording has its own of, whose.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot {
    pub pane: Pane,
    pub side: usize,
}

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

pub(crate) struct Hotspot {
    pub area: Rect,
    pub target: Target,
}

/// The lines of a list that were in view.
#[derive(Clone, Copy, Default)]
pub(crate) struct Window {
    pub first: usize,
    pub height: usize,
}

/// The next frame scrolls on from it, and the mouse finds things in it.
pub(crate) struct Screen {
    pub palette: Palette,
    /// Later ones lie on top.
    pub hotspots: Vec<Hotspot>,
    pub windows: BTreeMap<Slot, Window>,
    pub ruler: Ruler,
    /// The cells for one picture, while one is wanted.
    pub picture_room: Option<Size>,
    pub hidden_help_lines: usize,
}

impl Screen {
    pub(crate) fn new(palette: Palette) -> Self {
        let (hotspots, windows, ruler) = Default::default();
        Self { palette, hotspots, windows, ruler, picture_room: None, hidden_help_lines: 0 }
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
}
