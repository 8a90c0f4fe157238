//! Results, on standard output. Text from files passes through here, and stays text.

use std::fmt::Display;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use tintype_kernel::Tick;
use tintype_replay::output::Stdout;
use tintype_replay::text::{printable, steers};

use crate::failure::{Failure, Outcome};
use crate::stderr::{harmless, tell_styled};

static STDOUT_IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Leaves standard output to a file that is written there, and says whether it was free. Results
/// then go to standard error.
pub fn give_up_stdout() -> bool {
    !STDOUT_IS_TAKEN.swap(true, Ordering::Relaxed)
}

/// Prints a result.
pub fn say(text: impl Display) -> Outcome<()> {
    write_result(&harmless(text))
}

/// Prints a result as JSON if that is wanted, and otherwise as text.
pub fn report(result: &(impl Serialize + Display), json: bool) -> Outcome<()> {
    if json { say_json(result) } else { say(result) }
}

/// Prints a result as JSON.
pub fn say_json(value: &impl Serialize) -> Outcome<()> {
    let json = serde_json::to_string_pretty(value).map_err(Failure::trouble)?;
    // JSON allows some characters in its strings that a terminal would obey.
    let mut text = String::with_capacity(json.len() + 1);
    for c in json.chars().chain(['\n']) {
        match c != '\n' && steers(c) {
            true => text.push_str(&format!("\\u{:04x}", u32::from(c))),
            false => text.push(c),
        }
    }
    write_result(&text)
}

/// A bar that counts up to a tick. It shows only on a terminal, and goes when it is dropped.
pub fn progress(last: Tick) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} tick {pos} of {len}, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(last.0).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// `1 tick`, or `2 ticks`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Some names from a file, and how many more there are.
pub fn listed(names: &[String]) -> String {
    const SHOWN: usize = 12;
    let shown =
        Vec::from_iter(names.iter().take(SHOWN).map(|name| format!("`{}`", printable(name))));
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Prints text that is all our own.
pub fn write_result(text: &str) -> Outcome<()> {
    if STDOUT_IS_TAKEN.load(Ordering::Relaxed) {
        tell_styled(text);
        return Ok(());
    }
    let written = Stdout.write_all(text.as_bytes()).and_then(|()| Stdout.flush());
    written.map_err(|error| Failure::trouble(format!("standard output: {error}")))
}
