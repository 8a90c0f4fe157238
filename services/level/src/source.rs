//! Text that people wrote, and what is wrong with it.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tintype_geometry::Files;

/// The largest level or script.
const MAX_BYTES: u64 = 64 << 20;
const MAX_MESSAGE_BYTES: usize = 2000;
/// After this many problems, the rest of a file is not read.
pub const MAX_PROBLEMS: usize = 200;

/// A level's or a script's text, and where it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    path: Arc<Path>,
    text: Arc<str>,
}

impl Source {
    /// Text that is already at hand. Paths in it are relative to `path`.
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Self {
        Self { path: path.into().into(), text: text.trim_start_matches('\u{feff}').into() }
    }

    /// Reads a file in UTF-8, or in UTF-16 with a byte-order mark.
    pub fn read(files: &dyn Files, path: &Path) -> Result<Self, Problem> {
        let unreadable = |cause: String| Self::new(path, "").problem(None, cause);
        let bytes = files
            .read(path, MAX_BYTES)
            .map_err(|e| unreadable(format!("it cannot be read: {e}")))?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        match text.find(|c| c == '\0' || is_malformed && c == char::REPLACEMENT_CHARACTER) {
            Some(at) => {
                let line = text[..at].split('\n').count();
                Err(unreadable(format!("line {line} is not UTF-8 text; save the file as UTF-8")))
            }
            None => Ok(Self::new(path, &text)),
        }
    }

    /// Where it came from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The problem that ends a list which is too long.
    pub fn given_up(&self) -> Problem {
        self.problem(None, format!("reading has stopped after {MAX_PROBLEMS} problems"))
    }

    /// A problem at some bytes of the text, or with all of it.
    pub fn problem(&self, span: Option<Range<usize>>, message: impl Into<String>) -> Problem {
        let mut message = message.into();
        // It may quote a word of any length.
        if message.len() > MAX_MESSAGE_BYTES {
            let [from, to] = [MAX_MESSAGE_BYTES / 2, message.len() - MAX_MESSAGE_BYTES / 2]
                .map(|at| message.floor_char_boundary(at));
            message.replace_range(from..to, "…");
        }
        Problem { file: self.clone(), span, message }
    }
}

/// Something wrong at a place in a level or script. It displays as `FILE:LINE:COLUMN: MESSAGE`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The file.
    pub file: Source,
    /// The bytes of its text that are at fault, unless it is the file as a whole.
    pub span: Option<Range<usize>>,
    /// The cause, and how to mend it.
    pub message: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:", self.file.path.display())?;
        if let Some(before) = self.span.as_ref().and_then(|span| self.file.text.get(..span.start)) {
            let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
            write!(f, "{}:{column}:", before.matches('\n').count() + 1)?;
        }
        write!(f, " {}", self.message)
    }
}

impl std::error::Error for Problem {}

/// Everything that is wrong with a file, in the order of its lines. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problems(pub Vec<Problem>);

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Problems {}
