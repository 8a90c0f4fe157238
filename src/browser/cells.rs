//! The inspector's cells as runs of styled text, and the page's events as the inspector's.

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::Modifier;
use ratatui::text::Span;
use serde::Serialize;
use tintype_tui::input::{KeyCode, KeyModifiers};

#[derive(Serialize)]
pub(super) struct Run {
    text: String,
    /// In cells.
    width: usize,
    #[serde(flatten)]
    style: Style,
}

#[derive(PartialEq, Serialize)]
struct Style {
    /// A terminal's name for a colour, or `#RRGGBB`.
    ink: String,
    paper: String,
    /// Of `bold`, `dim`, `reversed` and so on.
    manner: String,
}

impl Style {
    fn of(cell: &Cell) -> Self {
        let manners = cell.modifier.iter_names().map(|(name, _): (_, Modifier)| name);
        let [ink, paper] = [cell.fg, cell.bg].map(|color| color.to_string().to_lowercase());
        Self { ink, paper, manner: Vec::from_iter(manners).join(" ").to_lowercase() }
    }
}

/// A character that is not ASCII is a run of its own, since the font that has it may not be of the cells' width.
pub(super) fn lines(buffer: &Buffer) -> Vec<Vec<Run>> {
    let line = |cells: &[Cell]| {
        let (mut runs, mut column) = (Vec::<Run>::new(), 0);
        while let Some(cell) = cells.get(column) {
            let (text, style) = (cell.symbol(), Style::of(cell));
            let width = Span::raw(text).width().max(1);
            match runs.last_mut() {
                Some(run) if run.style == style && run.text.is_ascii() && text.is_ascii() => {
                    (run.text, run.width) =
                        (std::mem::take(&mut run.text) + text, run.width + width)
                }
                _ => runs.push(Run { text: text.into(), width, style }),
            }
            column += width;
        }
        runs
    };
    buffer.content.chunks(buffer.area.width.max(1).into()).map(line).collect()
}

/// By what a `KeyboardEvent` calls its `key`.
pub(super) fn key_code(key: &str, modifiers: KeyModifiers) -> Option<KeyCode> {
    Some(match key {
        "Backspace" => KeyCode::Backspace,
        "Enter" => KeyCode::Enter,
        "Escape" => KeyCode::Esc,
        "Tab" if modifiers.contains(KeyModifiers::SHIFT) => KeyCode::BackTab,
        "Tab" => KeyCode::Tab,
        "ArrowLeft" => KeyCode::Left,
        "ArrowRight" => KeyCode::Right,
        "ArrowUp" => KeyCode::Up,
        "ArrowDown" => KeyCode::Down,
        "Home" => KeyCode::Home,
        "End" => KeyCode::End,
        "PageUp" => KeyCode::PageUp,
        "PageDown" => KeyCode::PageDown,
        _ => KeyCode::Char(key.parse().ok()?),
    })
}
