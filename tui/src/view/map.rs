//! The top-down map, in braille.

use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Style};
use ratatui::symbols;
use ratatui::text::Span;
use ratatui::widgets::Widget;
use ratatui::widgets::canvas::{self, Canvas};
use tintype_kernel::RowId;
use unicode_width::UnicodeWidthChar;

use super::text::width;
use super::{Painter, theme};
use crate::atlas::{Bounds, Point, Projection};
use crate::screen::Slot;
use crate::{Marker, Shape};

/// Braille dots in a cell. A cell is about twice as tall as it is wide, so the dots are square.
const DOTS: Point = [2.0, 4.0];

/// The map's cells, and those of them that text has taken.
struct MapCanvas {
    area: Rect,
    projection: Projection,
    taken: Vec<bool>,
}

impl MapCanvas {
    fn cell(&self, [x, y]: Point) -> Position {
        let (across, up) = ((x / DOTS[0]) as u16, (y / DOTS[1]) as u16);
        Position::new(self.area.x + across, self.area.bottom() - 1 - up)
    }

    /// Takes some cells of a row, if all are on the sheet and free.
    fn claim(&mut self, at: Position, width: usize) -> Option<Rect> {
        let column = usize::from(at.x.checked_sub(self.area.x)?);
        let mut rows = self.taken.chunks_mut(self.area.width.into());
        let cells = rows.nth((at.y - self.area.y).into())?.get_mut(column..column + width)?;
        if cells.contains(&true) {
            return None;
        }
        cells.fill(true);
        Some(Rect::new(at.x, at.y, width as u16, 1))
    }

    fn claim_right_of(&mut self, at: Position, width: usize) -> Option<Rect> {
        self.claim(Position { x: at.x + 1, ..at }, width)
    }

    fn claim_left_of(&mut self, at: Position, width: usize) -> Option<Rect> {
        self.claim(Position { x: at.x.checked_sub(width.try_into().ok()?)?, ..at }, width)
    }
}

impl Painter<'_> {
    /// `excuse` is why it stands in for the picture, if it does.
    pub(super) fn map(&mut self, slot: Slot, area: Rect, excuse: &str) {
        let app = self.app;
        let Some(atlas) = &app.atlas else { return };
        let (side, map) = (&app.sides[slot.side], &atlas.maps[slot.side]);
        let zoom = atlas.magnification();
        let note = if zoom > 1 { format!("{zoom}× {excuse}") } else { excuse.to_owned() };
        let frame = self.frame(slot, area, &format!("{}Map", theme::letter(side)), note.trim_end());
        if let Err(gap) = &side.still {
            return self.placeholder(frame, theme::gap(gap));
        }
        let area = frame.inner;
        if area.is_empty() {
            return;
        }
        let corner =
            [f64::from(area.width) * DOTS[0] - 1.0, f64::from(area.height) * DOTS[1] - 1.0];
        let Some(projection) = atlas.projection(map, corner) else {
            return self.placeholder(frame, Span::styled("nothing to draw", theme::FAINT));
        };

        let table = app.browser.listing();
        let chosen = table.and_then(|table| Some((&*table.path, table.row_in(side)?.id)));
        let is_selected = |row: Option<(&str, RowId)>| row.is_some() && row == chosen;
        let (selected, others): (Vec<_>, Vec<_>) = map
            .shapes
            .iter()
            .partition(|shape| is_selected(shape.row.map(|it| (it.table, it.row))));
        let canvas = Canvas::default().marker(symbols::Marker::Braille);
        let canvas =
            canvas.x_bounds([0.0, corner[0]]).y_bounds([0.0, corner[1]]).paint(|context| {
                others
                    .iter()
                    .for_each(|shape| outline(context, projection, shape, rgb(shape.color)));
                selected.iter().for_each(|shape| outline(context, projection, shape, Color::Cyan));
            });
        canvas.render(area, self.buffer);

        // Text that is placed first keeps its cells: the symbols, the pointer, and then the labels.
        let mut sheet = MapCanvas { area, projection, taken: vec![false; area.area() as usize] };
        let mut markers: Vec<_> = map.markers.iter().collect();
        markers.sort_by_key(|marker| !is_selected(marker.shown_row()));
        let mut labelled = Vec::new();
        for marker in markers {
            let style =
                if is_selected(marker.shown_row()) { theme::SELECTED } else { theme::STRONG };
            let style = style.fg(rgb(marker.color));
            labelled.extend(self.symbol(&mut sheet, marker, style).map(|at| (at, marker, style)));
        }
        if !labelled.iter().any(|(_, marker, _)| is_selected(marker.shown_row())) {
            let name = table.and_then(|table| table.row_in(side)?.name());
            self.pointer(&mut sheet, &selected, name.unwrap_or_default());
        }
        for (at, marker, style) in labelled {
            self.label(&mut sheet, at, &marker.label, style.not_bold());
        }
    }

    fn symbol(&mut self, sheet: &mut MapCanvas, marker: &Marker, style: Style) -> Option<Position> {
        let at = sheet.cell(sheet.projection.dot(marker.at)?);
        let (symbol, width) = match marker.symbol.width() {
            Some(width @ 1..) => (marker.symbol, width),
            _ => ('?', 1),
        };
        self.put(sheet.claim(at, width)?, Span::styled(symbol.to_string(), style));
        Some(at)
    }

    fn label(&mut self, sheet: &mut MapCanvas, at: Position, label: &str, style: Style) {
        if label.is_empty() {
            return;
        }
        if let Some(area) = sheet.claim_right_of(at, width(label) + 1) {
            self.put(area, Span::styled(format!(" {label}"), style));
        } else if let Some(area) = sheet.claim_left_of(at, width(label) + 1) {
            self.put(area, Span::styled(format!("{label} "), style));
        }
    }

    /// Points at the selected row's shapes, which would otherwise stand out by colour alone.
    fn pointer(&mut self, sheet: &mut MapCanvas, shapes: &[&Shape], name: &str) {
        let lines = shapes.iter().flat_map(|shape| &shape.lines);
        let ends = lines.filter_map(|&line| sheet.projection.line(line)).flatten();
        let Some(bounds) = Bounds::around(ends) else { return };
        let middle = bounds.centre()[1];
        let [left, right] = [bounds.min[0], bounds.max[0]].map(|x| sheet.cell([x, middle]));
        let width = width(name) + 1;
        let (area, text) = if let Some(area) = sheet.claim_right_of(right, width) {
            (area, format!("◂{name}"))
        } else if let Some(area) = sheet.claim_left_of(left, width) {
            (area, format!("{name}▸"))
        } else {
            let Some(area) = sheet.claim(right, 1) else { return };
            (area, "◂".to_owned())
        };
        self.put(area, Span::styled(text, theme::ACCENT.reversed()));
    }
}

fn outline(context: &mut canvas::Context<'_>, projection: Projection, shape: &Shape, color: Color) {
    for [[x1, y1], [x2, y2]] in shape.lines.iter().filter_map(|&line| projection.line(line)) {
        context.draw(&canvas::Line { x1, y1, x2, y2, color });
    }
}

fn rgb([red, green, blue]: [u8; 3]) -> Color {
    Color::Rgb(red, green, blue)
}
