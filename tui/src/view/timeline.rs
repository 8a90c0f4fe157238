//! The timeline: for each recording a row of landmarks over a track, and a legend under them.

use std::collections::BTreeMap;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use tintype_kernel::Tick;

use super::text::{phrases, take_rows};
use super::{Painter, Target, theme};
use crate::landmark::{Landmark, LandmarkKind};
use crate::side::Side;

const KEPT: &str = "━";
pub(super) const ABANDONED: &str = "┄";
const PLAYHEAD: &str = "█";

/// Spreads the ticks over some columns, with the first and the last on the ends.
#[derive(Clone, Copy, Default)]
pub(super) struct Ruler {
    left: u16,
    /// The number of columns after the first.
    span: u16,
    last: Tick,
}

impl Ruler {
    pub(super) fn tick(self, column: u16) -> Tick {
        let offset = column.saturating_sub(self.left).min(self.span);
        Tick(rescale(offset.into(), self.span.into(), self.last.0))
    }

    fn column(self, tick: Tick) -> u16 {
        self.left + rescale(tick.0, self.last.0, self.span.into()) as u16
    }
}

/// What is to `to` as `value` is to `from`, to the nearest whole number.
fn rescale(value: u64, from: u64, to: u64) -> u64 {
    let [value, from, to] = [value, from, to].map(u128::from);
    (value * to + from / 2).checked_div(from).unwrap_or(0) as u64
}

impl Painter<'_> {
    pub(super) fn timeline(&mut self, mut area: Rect) {
        let app = self.app;
        let indent = theme::letter(&app.sides[0]).width() as u16;
        if area.width <= indent {
            return;
        }
        let (left, span) = (area.x + indent, area.width - indent - 1);
        self.screen.ruler = Ruler { left, span, last: app.playhead.last() };
        self.hotspot(area, Target::Timeline);
        for side in &app.sides {
            self.landmarks(take_rows(&mut area, 1), side);
            self.track(take_rows(&mut area, 1), side);
        }
        self.put_right(area, legend());
    }

    fn landmarks(&mut self, row: Rect, side: &Side) {
        let mut columns = BTreeMap::<u16, &Landmark>::new();
        for landmark in &side.landmarks {
            let shown = columns.entry(self.screen.ruler.column(landmark.tick)).or_insert(landmark);
            if landmark.kind > shown.kind {
                *shown = landmark;
            }
        }
        for (x, landmark) in columns {
            let cell = Rect { x, width: 1, ..row };
            self.put(cell, theme::landmark(landmark.kind, ""));
            self.hotspot(cell, Target::Landmark(landmark.tick));
        }
    }

    fn track(&mut self, row: Rect, side: &Side) {
        let ruler = self.screen.ruler;
        let playhead = ruler.column(self.app.playhead.tick());
        let mut line = Line::from(theme::letter(side));
        line.extend((ruler.left..row.right()).map(|column| match ruler.tick(column) {
            _ if column == playhead => Span::styled(PLAYHEAD, theme::ACCENT),
            tick if tick > side.timeline().last() => Span::raw(" "),
            tick if side.is_abandoned(tick) => Span::styled(ABANDONED, theme::FAINT),
            _ => Span::raw(KEPT),
        }));
        self.put(row, line);
    }
}

fn legend() -> Line<'static> {
    let entries = [
        theme::landmark(LandmarkKind::Moment, "key moment"),
        theme::landmark(LandmarkKind::Mark, "mark"),
        theme::landmark(LandmarkKind::Rewind, "rewind"),
        theme::landmark(LandmarkKind::Crash, "crash"),
        Span::raw(format!("{KEPT} led to the end")),
        Span::raw(format!("{ABANDONED} abandoned")),
    ];
    phrases(entries).style(theme::FAINT)
}
