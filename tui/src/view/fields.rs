//! The selected row's fields: each value, what it was, and the messages that changed it.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use tintype_kernel::{Change, Edit, TickRecord};

use super::list::{Item, marks};
use super::text::{GAP, abridged, column, padded, width, wrap};
use super::{Painter, theme};
use crate::app::App;
use crate::browser::Listing;
use crate::pane::Pane;
use crate::screen::{Slot, Target};

use crate::side::{Gap, Side};
use crate::still::ChangeKind;

const MAX_NAME_WIDTH: usize = 28;

/// Values wrap, because a bug may be in the last digit, but a list of thousands is cut.
const MAX_VALUE_BYTES: usize = 400;

/// With less room than this for each, two recordings' values stand one above the other.
const MIN_COLUMN_WIDTH: usize = 28;

/// The messages pane has the rest of a longer chain of causes.
const MAX_CAUSES: usize = 3;

/// What one recording has to say on one line of a row.
#[derive(PartialEq)]
struct Reading {
    change_kind: Option<ChangeKind>,
    phrases: Vec<Span<'static>>,
}

impl Reading {
    fn absent(why: Span<'static>) -> Self {
        Self { change_kind: None, phrases: vec![why] }
    }
}

impl Painter<'_> {
    pub(super) fn fields(&mut self, slot: Slot, area: Rect) {
        let app = self.app;
        let Some(table) = app.browser.listing() else { return };
        let frame = self.frame(slot, area, "Fields", &path(app, table));
        let exists = app.sides.iter().any(|side| table.row_in(side).is_some());
        let Some(id) = table.row.filter(|_| exists) else {
            return self.placeholder(frame, why_empty(app, table));
        };

        let longest = table.fields.iter().map(|name| width(name)).fold("id".len(), usize::max);
        let name_width = longest.min(MAX_NAME_WIDTH).min(frame.line_width() * 2 / 5);
        let indent = marks(app, false, None).width() + name_width + 1;
        let room = frame.line_width().saturating_sub(indent);
        let differing = app.differing(&table.path).and_then(|rows| rows.get(&id));

        let mut items = Vec::new();
        if let Some(width) = column_width(app, room) {
            let letters = app.sides.iter().map(|side| vec![theme::letter(side).into()]).collect();
            items.extend(side_by_side(letters, width).into_iter().map(|letters| Item {
                line: Line::from_iter([Span::raw(" ".repeat(indent))].into_iter().chain(letters)),
                target: Target::Pane(Pane::Fields),
            }));
        }
        let fields = table.fields.iter().map(|name| Some(&**name));
        for (index, field) in [None].into_iter().chain(fields).enumerate() {
            let name = field.unwrap_or(table.schema.id_label());
            let readings: Vec<_> = app.sides.iter().map(|s| read(s, table, field)).collect();
            let differs = differing.is_some_and(|fields| fields.iter().any(|f| &**f == name));
            let mut label =
                marks(app, differs, readings.iter().find_map(|reading| reading.change_kind));
            let style = if differs { theme::DIFFERENT } else { theme::FAINT };
            label.push_span(Span::styled(column(&tail(name, name_width), name_width), style));
            for values in arrange(app, &readings, room, frame.inner.height.into()) {
                let mut line = padded(std::mem::take(&mut label), indent);
                line.extend(values);
                items.push(Item { line, target: Target::Field(index) });
            }
        }
        self.short_list(frame, &items, Target::Field(table.line));
    }
}

/// Of a nested field's name that is too long, the end says the most.
fn tail(name: &str, room: usize) -> String {
    let fitting = name.char_indices().map(|(at, _)| &name[at..]).find(|rest| width(rest) < room);
    match fitting.filter(|_| width(name) > room && name.contains('.')) {
        Some(rest) => format!("…{rest}"),
        None => name.to_owned(),
    }
}

/// The selected row, as conditions and `diff` spell it.
pub(super) fn path(app: &App, table: &Listing) -> String {
    let Some(id) = table.row else { return table.path.clone() };
    let name = app.sides.iter().find_map(|side| table.row_in(side)?.name());
    format!("{}[{}]", table.path, name.map_or_else(|| id.to_string(), str::to_owned))
}

fn why_empty(app: &App, table: &Listing) -> Span<'static> {
    match (app.sides.iter().find_map(|side| side.still.as_ref().err()), table.row) {
        (Some(gap @ Gap::Unreadable(_)), _) => theme::gap(gap),
        (_, Some(id)) => Span::styled(format!("no row {id} in this tick"), theme::FAINT),
        (_, None) => Span::default(),
    }
}

/// Reads a field, or without one the row's id, which also tells of its arrival or departure.
fn read(side: &Side, table: &Listing, field: Option<&str>) -> Reading {
    let absent = |why| Reading::absent(Span::styled(why, theme::FAINT));
    let (still, row) = match (&side.still, table.row_in(side), field) {
        (Ok(still), Some(row), _) => (still, row),
        (_, _, Some(_)) => return absent("·"),
        (Err(gap), _, None) => return Reading::absent(theme::gap(gap)),
        _ if side.table(&table.schema).is_none() => return absent("no such table"),
        _ => return absent("no such row"),
    };
    let Some(name) = field else {
        let write = row.arrival_or_departure();
        let change_kind = write.and(row.change_kind());
        let mut phrases = vec![Span::raw(row.id.to_string())];
        if let Some(write) = write {
            let what = if write.edit == Edit::Remove { "removed" } else { "added" };
            phrases.push(Span::styled(what, theme::change_kind(change_kind).style));
            phrases.extend(causes(write, still.record()));
        }
        return Reading { change_kind, phrases };
    };
    let Some(field) = row.field(name) else { return absent("no such field") };
    let change_kind = field.write.map(|_| ChangeKind::Changed);
    let gone = row.change_kind() == Some(ChangeKind::Removed);
    let style = if gone { theme::FAINT } else { theme::change_kind(change_kind).style };
    let mut phrases = vec![Span::styled(abridged(field.value, MAX_VALUE_BYTES), style)];
    if let Some(was) = field.was {
        phrases.push(Span::styled(format!("was {}", abridged(was, MAX_VALUE_BYTES)), theme::FAINT));
    }
    phrases.extend(field.write.and_then(|write| causes(write, still.record())));
    Reading { change_kind, phrases }
}

/// As `← shove ← input`.
fn causes(write: &Change, record: &TickRecord) -> Option<Span<'static>> {
    let Some(cause) = write.cause else {
        return record.equals.map(|_| Span::styled("← rewind", theme::CAUSE));
    };
    // The kernel's own two names say little without which phase began, or which table changed.
    let mut names = cause.chain(&record.messages).map(|m| match (&*m.name, &m.detail) {
        ("phase", _) if m.sender.is_none() => format!("{} phase", m.phase.name()),
        ("changed", Some(table)) => format!("{table} changed"),
        ("cause", Some(detail)) => {
            detail.split_once(": ").map_or(&**detail, |(_, cause)| cause).to_owned()
        }
        (name, _) => name.to_owned(),
    });
    let mut shown: Vec<_> = names.by_ref().take(MAX_CAUSES).collect();
    shown.extend(names.next().map(|_| "…".to_owned()));
    Some(Span::styled(format!("← {}", shown.join(" ← ")), theme::CAUSE))
}

/// The width of each recording's column, if there are two and both fit.
fn column_width(app: &App, room: usize) -> Option<usize> {
    let width = room.saturating_sub(GAP.len()) / 2;
    (app.sides.len() == 2 && width >= MIN_COLUMN_WIDTH).then_some(width)
}

/// Two values that differ come first, and share a pane's `height`, so that both are in sight together.
fn arrange(app: &App, readings: &[Reading], room: usize, height: usize) -> Vec<Line<'static>> {
    if let Some(width) = column_width(app, room) {
        return side_by_side(readings.iter().map(|r| wrap(&r.phrases, width)).collect(), width);
    }
    if readings.iter().all(|reading| *reading == readings[0]) {
        return wrap(&readings[0].phrases, room);
    }
    let (indent, share) = (theme::letter(&app.sides[0]).width(), (height / 2).max(1));
    let wrapped = |phrases: &[Span<'static>]| wrap(phrases, room.saturating_sub(indent));
    let values = Vec::from_iter(readings.iter().map(|reading| wrapped(&reading.phrases[..1])));
    let agreeing = values[0]
        .iter()
        .zip(&values[1])
        .take_while(|(a, b)| a.to_string() == b.to_string())
        .count();
    let skipped =
        agreeing.min(values.iter().map(Vec::len).max().unwrap_or(0).saturating_sub(share));

    let (mut lines, mut remarks) = (Vec::new(), Vec::new());
    for ((side, reading), mut value) in app.sides.iter().zip(readings).zip(values) {
        let whole = wrapped(&reading.phrases);
        let (value, remark) =
            match whole.len() == value.len() && skipped == 0 && whole.len() <= share {
                true => (whole, Vec::new()),
                false => (
                    value.drain(skipped.min(value.len())..).take(share).collect(),
                    wrapped(&reading.phrases[1..]),
                ),
            };
        for (part, to) in [(value, &mut lines), (remark, &mut remarks)] {
            let mut letter = Line::from(theme::letter(side));
            to.extend(part.into_iter().map(|line| {
                Line::from_iter(padded(std::mem::take(&mut letter), indent).into_iter().chain(line))
            }));
        }
    }
    [lines, remarks].concat()
}

fn side_by_side(columns: Vec<Vec<Line<'static>>>, width: usize) -> Vec<Line<'static>> {
    let mut lines = vec![Line::default(); columns.iter().map(Vec::len).max().unwrap_or(0)];
    for (index, column) in columns.into_iter().enumerate() {
        for (line, cell) in lines.iter_mut().zip(column) {
            *line = padded(std::mem::take(line), index * (width + GAP.len()));
            line.extend(cell);
        }
    }
    lines
}
