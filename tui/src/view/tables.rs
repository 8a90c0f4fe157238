//! The list of tables, and the list of the selected table's rows.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use tintype_kernel::RowId;

use super::list::{Item, marks};
use super::text::column;
use super::{Painter, theme};
use crate::app::App;
use crate::browser::Listing;
use crate::pane::Pane;
use crate::screen::{Slot, Target};
use crate::still::{ChangeKind, shown_name};

/// A long id is cut to leave a row's name this much. The fields pane has the whole id.
const MIN_NAME_WIDTH: usize = 9;

impl Painter<'_> {
    pub(super) fn tables(&mut self, slot: Slot, area: Rect) {
        let app = self.app;
        let frame = self.frame(slot, area, "Tables", "");
        let mut items = Vec::new();
        let mut kind = None;
        for (index, table) in app.browser.tables.iter().enumerate() {
            if kind != Some(table.schema.kind) && !table.schema.inferred {
                kind = Some(table.schema.kind);
                let line = Line::styled(table.schema.kind.to_string(), theme::FAINT);
                items.push(Item { line, target: Target::Pane(Pane::Tables) });
            }
            let line = table_line(app, table, frame.line_width());
            items.push(Item { line, target: Target::Table(index) });
        }
        self.short_list(frame, &items, Target::Table(app.browser.table));
    }

    pub(super) fn rows(&mut self, slot: Slot, area: Rect) {
        let app = self.app;
        let browser = &app.browser;
        if app.sides.iter().all(|side| side.still.is_err()) {
            // The rows are unknown, which is not the same as none. The fields pane says why.
            self.frame(slot, area, "Rows", "");
            return;
        }
        let mut notes = vec![browser.rows.len().to_string()];
        notes.extend(browser.only_marked.then(|| "changed".to_owned()));
        notes.extend((!browser.filter.is_empty()).then(|| format!("/{}", browser.filter.as_str())));
        let frame = self.frame(slot, area, "Rows", &notes.join(" "));

        let (Some(table), Some(highest)) = (browser.listing(), browser.rows.last()) else {
            let narrowed = browser.only_marked || !browser.filter.is_empty();
            let why = if narrowed { "no row matches; Esc lists them all" } else { "no rows" };
            return self.placeholder(frame, Span::styled(why, theme::FAINT));
        };
        let mut id_width = highest.to_string().len();
        if shown_name(&table.schema).is_some() {
            let room = frame.line_width().saturating_sub(marks(app, false, None).width() + 1);
            id_width = id_width.min(room.saturating_sub(MIN_NAME_WIDTH));
        }
        let selected = browser.position().map_or_else(|gap| gap..gap, |index| index..index + 1);
        self.list(frame, browser.rows.len(), selected, |index| {
            let id = browser.rows[index];
            Item { line: row_line(app, table, id, id_width), target: Target::Row(id) }
        });
    }
}

fn table_line(app: &App, table: &Listing, width: usize) -> Line<'static> {
    let stills = || app.sides.iter().map(|side| side.table(&table.schema));
    let written = stills().flatten().any(|still| still.is_written());
    let mut counts: Vec<_> =
        stills().map(|still| still.map_or("·".to_owned(), |t| t.now.len().to_string())).collect();
    counts.dedup();
    let counts = format!(" {}", counts.join("/"));

    let differs = app.differing(&table.path).is_some();
    let mut line = marks(app, differs, written.then_some(ChangeKind::Changed));
    let room = width.saturating_sub(line.width() + counts.chars().count());
    line.extend([Span::raw(column(&table.path, room)), Span::styled(counts, theme::FAINT)]);
    line
}

fn row_line(app: &App, table: &Listing, id: RowId, id_width: usize) -> Line<'static> {
    let stills = || app.sides.iter().filter_map(|side| side.table(&table.schema)?.row(id));
    let differs = app.differing(&table.path).is_some_and(|rows| rows.contains_key(&id));
    let mut line = marks(app, differs, stills().find_map(|row| row.change_kind()));
    let id = stills().next().map_or(id, |row| row.id);
    let id = column(&format!("{id:>id_width$}"), id_width);
    match stills().find_map(|row| row.name()) {
        Some(key) if table.is_keyed() => line.push_span(key.to_owned()),
        Some(name) => line.extend([Span::styled(id, theme::FAINT), format!(" {name}").into()]),
        None => line.push_span(id),
    }
    line
}
