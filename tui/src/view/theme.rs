//! Glyphs and styles. Whatever has a colour also has a glyph or a word.

use ratatui::style::{Color, Style};
use ratatui::text::Span;

use crate::landmark::LandmarkKind;
use crate::side::{Gap, Side};
use crate::still::ChangeKind;

// The named colours follow the user's own scheme, light or dark.
pub(super) const PLAIN: Style = Style::new();
pub(super) const FAINT: Style = Style::new().dim();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const ACCENT: Style = Style::new().cyan().bold();
pub(super) const CAUSE: Style = Style::new().cyan();
pub(super) const ALARM: Style = Style::new().red().bold();
pub(super) const DIFFERENT: Style = Style::new().magenta().bold();
pub(super) const SELECTED: Style = Style::new().reversed().not_dim().fg(Color::Reset);

// A tick on the way to the end, and one that a rewind left behind.
pub(super) const KEPT: &str = "━";
pub(super) const ABANDONED: &str = "┄";

pub(super) fn change_kind(change_kind: Option<ChangeKind>) -> Span<'static> {
    match change_kind {
        None => Span::raw(" "),
        Some(ChangeKind::Added) => Span::styled("+", PLAIN.green()),
        Some(ChangeKind::Changed) => Span::styled("~", PLAIN.yellow()),
        Some(ChangeKind::Removed) => Span::styled("-", PLAIN.red()),
    }
}

pub(super) fn difference(differs: bool) -> Span<'static> {
    if differs { Span::styled("≠", DIFFERENT) } else { Span::raw(" ") }
}

/// A landmark's glyph, and some text in its colour.
pub(super) fn landmark(kind: LandmarkKind, text: &str) -> Span<'static> {
    let (glyph, style) = match kind {
        LandmarkKind::Moment => ('◆', PLAIN.yellow()),
        LandmarkKind::Rewind => ('«', PLAIN.cyan()),
        LandmarkKind::Mark => ('⚑', PLAIN.green()),
        LandmarkKind::Crash => ('✗', ALARM),
    };
    let space = if text.is_empty() { "" } else { " " };
    Span::styled(format!("{glyph}{space}{text}"), style)
}

/// A side's letter and a space; nothing if it is the only one.
pub(super) fn letter(side: &Side) -> Span<'static> {
    side.letter.map(|letter| Span::styled(format!("{letter} "), STRONG)).unwrap_or_default()
}

pub(super) fn gap(gap: &Gap) -> Span<'static> {
    match gap {
        Gap::EndedAt(_) => Span::styled(gap.to_string(), FAINT),
        Gap::Unreadable(_) => Span::styled(format!("! {gap}"), ALARM),
    }
}
