//! What the panes have in common: a titled rule, and a list that scrolls with its selection.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::text::{take_rows, wrap};
use super::{Painter, theme};
use crate::app::App;
use crate::screen::{Slot, Target, Window};
use crate::still::ChangeKind;

/// The columns to the left of a list's lines, where the selection is pointed out.
pub(super) const GUTTER: u16 = 1;

/// One line of a list.
#[derive(Clone)]
pub(super) struct Item {
    pub line: Line<'static>,
    pub target: Target,
}

/// A pane's rule, and the room under it.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub slot: Slot,
    pub rule: Rect,
    pub inner: Rect,
}

impl Frame {
    /// The width of a list's lines.
    pub(super) fn line_width(self) -> usize {
        self.inner.width.saturating_sub(GUTTER).into()
    }
}

impl Painter<'_> {
    /// Draws a pane's rule, which is heavy if the pane has the focus.
    pub(super) fn frame(&mut self, slot: Slot, area: Rect, title: &str, note: &str) -> Frame {
        let mut inner = area;
        let rule = take_rows(&mut inner, 1);
        let (stroke, stroke_style, title_style) = match self.app.focus == slot.pane {
            true => ("━", theme::ACCENT, theme::ACCENT),
            false => ("─", theme::FAINT, theme::STRONG),
        };
        self.put(rule, Span::styled(stroke.repeat(rule.width.into()), stroke_style));
        let mut line = Line::from(Span::styled(stroke, stroke_style));
        line.push_span(Span::styled(format!(" {title} "), title_style));
        line.extend((!note.is_empty()).then(|| format!("{note} ").into()));
        self.put(rule, line);
        Frame { slot, rule, inner }
    }

    /// Says why a pane has nothing to list.
    pub(super) fn placeholder(&mut self, frame: Frame, why: Span<'_>) {
        self.put_lines(right_of_gutter(frame.inner), wrap(&[why], frame.line_width()));
    }

    /// Draws the lines around the selected ones, and asks for no others. An empty selection still
    /// says where to look.
    pub(super) fn list(
        &mut self,
        frame: Frame,
        len: usize,
        selected: Range<usize>,
        item: impl Fn(usize) -> Item,
    ) {
        let window = self.screen.windows.entry(frame.slot).or_default();
        *window = window.following(&selected, len, frame.inner.height.into());
        let shown = window.first..len.min(window.first + window.height);
        let focused = self.app.focus == frame.slot.pane;
        for (index, row) in shown.clone().zip(frame.inner.rows()) {
            let Item { line, target } = item(index);
            self.put(right_of_gutter(row), line);
            self.hotspot(row, target);
            if index == selected.start && !selected.is_empty() {
                self.put(row, Span::styled("›", theme::ACCENT));
                self.buffer.set_style(row, if focused { theme::SELECTED } else { theme::STRONG });
            }
        }
        let more = match (shown.start > 0, shown.end < len) {
            (true, true) => " ↕",
            (true, false) => " ↑",
            (false, true) => " ↓",
            (false, false) => "",
        };
        self.put_right(frame.rule, more);
    }

    /// Draws a list that is short enough to have been formatted whole.
    pub(super) fn short_list(&mut self, frame: Frame, items: &[Item], selected: Target) {
        let start = items.iter().position(|item| item.target == selected).unwrap_or(0);
        let count = items.iter().filter(|item| item.target == selected).count();
        self.list(frame, items.len(), start..start + count, |index| items[index].clone());
    }
}

/// The start of a line: whether two recordings differ in it, and what this tick did to it.
pub(super) fn marks(app: &App, differs: bool, change_kind: Option<ChangeKind>) -> Line<'static> {
    let difference = app.comparison.is_some().then(|| theme::difference(differs));
    difference.into_iter().chain([theme::change_kind(change_kind), Span::raw(" ")]).collect()
}

pub(super) fn right_of_gutter(area: Rect) -> Rect {
    let gutter = GUTTER.min(area.width);
    Rect { x: area.x + gutter, width: area.width - gutter, ..area }
}

impl Window {
    /// The window that shows the selection, and a line either side of it, with the least scrolling.
    fn following(self, selected: &Range<usize>, len: usize, height: usize) -> Self {
        let margin = usize::from(height >= selected.len() + 2);
        let first = self.first.max((selected.end + margin).saturating_sub(height));
        let first = first.min(selected.start.saturating_sub(margin));
        Self { first: first.min(len.saturating_sub(height)), height }
    }
}
