//! Text that must stay text in HTML, XML and spreadsheets.

use tintype_replay::text::printable;

/// With only the characters that XML allows. Control characters, but for line breaks, become visible.
pub fn legal(text: impl std::fmt::Display) -> String {
    let lines = Vec::from_iter(text.to_string().split('\n').map(printable)).join("\n");
    lines.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// For an element's content, or an attribute in double quotes.
pub fn escaped(text: impl std::fmt::Display) -> String {
    legal(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\n', "&#10;")
}

/// A CSV cell that no spreadsheet takes for a formula.
pub fn cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", printable(text).replace('"', "\"\""))
}
