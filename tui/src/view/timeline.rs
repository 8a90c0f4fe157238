//! The timeline: for each recording a row of landmarks over a track, and a legend under them.

use std::collections::BTreeMap;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::text::{padded, phrases, take_rows};
use super::theme::{ABANDONED, KEPT};
use super::{Painter, theme, tracks};
use crate::landmark::{Landmark, LandmarkKind};
use crate::pane::Pane;
use crate::ruler::Ruler;
use crate::screen::Target;
use crate::side::Side;

const PLAYHEAD: &str = "█";

impl Painter<'_> {
    pub(super) fn timeline(&mut self, mut area: Rect) {
        let app = self.app;
        let indent = match app.focus {
            Pane::Tracks => tracks::indent(area.width),
            _ => theme::letter(&app.sides[0]).width() as u16,
        };
        if area.width <= indent {
            return;
        }
        let (left, span) = (area.x + indent, area.width - indent - 1);
        self.screen.ruler = Ruler { left, span, ticks: app.playhead.in_view() };
        self.hotspot(area, Target::Timeline);
        for side in &app.sides {
            self.landmarks(take_rows(&mut area, 1), side);
            self.track(take_rows(&mut area, 1), side);
        }
        let view = app.playhead.in_view();
        if view.span() == app.playhead.last().0 {
            self.put_right(area, legend());
        } else {
            let rest = self.put_right(area, Span::styled(view.last.to_string(), theme::ACCENT));
            self.put(
                Rect { x: left, width: rest.width.saturating_sub(indent), ..rest },
                Span::styled(format!("{}  zoomed in; o zooms out", view.first), theme::ACCENT),
            );
        }
    }

    fn landmarks(&mut self, row: Rect, side: &Side) {
        let mut columns = BTreeMap::<u16, &Landmark>::new();
        for landmark in &side.landmarks {
            let Some(column) = self.screen.ruler.column(landmark.tick) else { continue };
            // One of another kind steps aside, if there is room.
            let clashes = columns.get(&column).is_some_and(|shown| shown.kind != landmark.kind);
            let shown = columns
                .entry(column + u16::from(clashes && column + 1 < row.right()))
                .or_insert(landmark);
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
        let mut line = padded(theme::letter(side).into(), (ruler.left - row.x).into());
        line.extend((ruler.left..row.right()).map(|column| match ruler.tick(column) {
            _ if Some(column) == playhead => Span::styled(PLAYHEAD, theme::ACCENT),
            tick if tick > side.last() => Span::raw(" "),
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
