//! Standard error. Text from files passes through here, and stays text.

use std::fmt::Display;
use std::io::{self, Write};

use tintype_replay::text::printable;

/// Prints progress, a warning or an error.
pub fn tell(text: impl Display) {
    tell_styled(&harmless(text));
}

/// As [`tell`], for text whose escape codes are our own.
pub fn tell_styled(text: &str) {
    // There is nowhere left to report a failure to.
    drop(io::stderr().write_all(text.as_bytes()));
}

/// Lines that cannot steer a terminal.
pub fn harmless(text: impl Display) -> String {
    text.to_string().lines().map(|line| printable(line).into_owned() + "\n").collect()
}
