//! Whether the screen has colour.

use std::ffi::OsStr;

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Style};

#[derive(Clone, Copy)]
pub(crate) enum Palette {
    Color,
    Monochrome,
}

impl Palette {
    /// The palette for this value of `NO_COLOR`, where an empty one counts as none.
    pub(crate) fn honouring(no_color: Option<&OsStr>) -> Self {
        if no_color.is_none_or(OsStr::is_empty) { Self::Color } else { Self::Monochrome }
    }

    /// Works on the finished frame, so that no pane can forget.
    pub(crate) fn apply(self, buffer: &mut Buffer) {
        if let Self::Monochrome = self {
            buffer.set_style(buffer.area, Style::new().fg(Color::Reset).bg(Color::Reset));
        }
    }
}
