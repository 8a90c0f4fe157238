//! Fitting text into cells. All text reaches the screen through [`Painter::put`], which makes it
//! printable, and whatever measures text does the same first.

use std::fmt::{self, Write};

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use tintype_replay::text::printable;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::Painter;

/// What separates two phrases on a line.
pub(super) const GAP: &str = "  ";

impl Painter<'_> {
    /// Writes on an area's first row, and ends with an ellipsis if there is more than fits.
    pub(super) fn put<'t>(&mut self, area: Rect, line: impl Into<Line<'t>>) {
        if !area.is_empty() {
            self.buffer.set_line(area.x, area.y, &fit(line.into(), area.width.into()), area.width);
        }
    }

    /// Writes at the right end of an area's first row, and gives what is left of that row.
    pub(super) fn put_right<'t>(&mut self, area: Rect, line: impl Into<Line<'t>>) -> Rect {
        let line = fit(line.into(), area.width.into());
        let width = area.width.min(line.width() as u16);
        self.put(Rect { x: area.right() - width, width, ..area }, line);
        Rect { width: (area.width - width).saturating_sub(1), ..area }
    }

    /// Writes lines from the top of an area, as far as it has rows.
    pub(super) fn put_lines(&mut self, area: Rect, lines: Vec<Line<'_>>) {
        area.rows().zip(lines).for_each(|(row, line)| self.put(row, line));
    }
}

/// Splits off an area's first rows, or as many as it has.
pub(super) fn take_rows(area: &mut Rect, rows: u16) -> Rect {
    let taken = Rect { height: rows.min(area.height), ..*area };
    area.y += taken.height;
    area.height -= taken.height;
    taken
}

pub(super) fn width(text: &str) -> usize {
    printable(text).width()
}

/// Text that is cut or padded to exactly this width.
pub(super) fn column(text: &str, width: usize) -> String {
    padded(Line::raw(text), width).to_string()
}

/// A line that is cut or padded to exactly this width.
pub(super) fn padded(line: Line<'_>, width: usize) -> Line<'static> {
    let mut line = fit(line, width);
    line.push_span(" ".repeat(width.saturating_sub(line.width())));
    line
}

/// Phrases on one line, leaving out the empty ones.
pub(super) fn phrases<'t>(phrases: impl IntoIterator<Item = Span<'t>>) -> Line<'t> {
    let phrases = phrases.into_iter().filter(|phrase| !phrase.content.is_empty());
    phrases.flat_map(|phrase| [Span::raw(GAP), phrase]).skip(1).collect()
}

/// Phrases on as many lines as they need. Only one that is longer than a line is broken.
pub(super) fn wrap(phrases: &[Span<'_>], width: usize) -> Vec<Line<'static>> {
    let mut lines = Vec::<Line<'_>>::new();
    for phrase in phrases {
        let text = printable(&phrase.content);
        let styled = |text: &str| Span::styled(text.to_owned(), phrase.style);
        match lines.last_mut() {
            Some(line) if line.width() + GAP.len() + text.width() <= width => {
                line.extend([Span::raw(GAP), styled(&text)]);
            }
            _ => {
                let mut rest = &*text;
                while !rest.is_empty() {
                    let (line, after) = rest.split_at(line_break(rest, width));
                    lines.push(styled(line).into());
                    rest = after.strip_prefix(' ').unwrap_or(after);
                }
            }
        }
    }
    lines
}

/// Formats at most about this many bytes, so that a huge value costs no more than can be read.
pub(super) fn abridged(value: impl fmt::Display, max_bytes: usize) -> String {
    struct Bounded {
        text: String,
        max_bytes: usize,
    }

    impl Write for Bounded {
        fn write_str(&mut self, more: &str) -> fmt::Result {
            let fits = more.floor_char_boundary(self.max_bytes - self.text.len());
            self.text.push_str(&more[..fits]);
            if fits == more.len() { Ok(()) } else { Err(fmt::Error) }
        }
    }

    let mut out = Bounded { text: String::new(), max_bytes };
    if write!(out, "{value}").is_err() {
        out.text.push('…');
    }
    out.text
}

fn fit(line: Line<'_>, max_width: usize) -> Line<'static> {
    let too_long = line.iter().map(|span| width(&span.content)).sum::<usize>() > max_width;
    let mut room = max_width.saturating_sub(too_long.into());
    let mut fitted = Line::default().style(line.style);
    for span in &line {
        let text = printable(&span.content);
        if text.width() > room {
            let ellipsis = if max_width > 0 { "…" } else { "" };
            fitted.push_span(Span::styled([start(&text, room), ellipsis].concat(), span.style));
            break;
        }
        room -= text.width();
        fitted.push_span(Span::styled(text.into_owned(), span.style));
    }
    fitted
}

/// The longest start of a text that is no wider than this.
fn start(text: &str, width: usize) -> &str {
    let mut used = 0;
    let beyond = text.find(|c: char| {
        used += c.width().unwrap_or(0);
        used > width
    });
    &text[..beyond.unwrap_or(text.len())]
}

/// Where a text's first line ends: at a space if possible, and after one character at least.
fn line_break(text: &str, width: usize) -> usize {
    let fits = start(text, width);
    if fits.len() == text.len() || (!fits.is_empty() && text[fits.len()..].starts_with(' ')) {
        return fits.len();
    }
    fits.rfind(' ').unwrap_or(fits.len()).max(text.ceil_char_boundary(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_counts_cells_and_not_characters() {
        assert_eq!(column("木箱", 6), "木箱  ");
        assert_eq!(column("木箱木箱", 6), "木箱… ");
        assert_eq!(column("a\tb", 5), "a\\tb ");
        assert_eq!(column("abc", 0), "");
    }

    #[test]
    fn wrapping_keeps_phrases_and_numbers_whole_where_it_can() {
        let wrapped = |texts: &[&str], width| {
            let phrases: Vec<_> = texts.iter().copied().map(Span::raw).collect();
            wrap(&phrases, width).iter().map(Line::to_string).collect::<Vec<_>>()
        };
        assert_eq!(wrapped(&["12", "was 1", "← push"], 12), ["12  was 1", "← push"]);
        assert_eq!(wrapped(&["[1.25, 2.5, 3.75]"], 11), ["[1.25, 2.5,", "3.75]"]);
        assert_eq!(wrapped(&["abcde"], 2), ["ab", "cd", "e"]);
        assert_eq!(wrapped(&["木箱"], 0), ["木", "箱"]);
    }

    #[test]
    fn a_long_value_is_cut_between_characters() {
        assert_eq!(abridged("ééé", 5), "éé…");
        assert_eq!(abridged("ééé", 6), "ééé");
    }
}
