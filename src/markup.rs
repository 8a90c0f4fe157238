//! Text that must stay text in HTML, XML and spreadsheets.

use tintype_replay::text::printable;

/// For an element's content, or an attribute in double quotes.
pub(crate) fn escaped(text: impl std::fmt::Display) -> String {
    let line = |line: &str| {
        printable(line)
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace('"', "&quot;")
            .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
    };
    Vec::from_iter(text.to_string().split('\n').map(line)).join("&#10;")
}

/// A CSV cell that no spreadsheet takes for a formula.
pub(crate) fn cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", printable(text).replace('"', "\"\""))
}
