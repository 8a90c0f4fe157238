//! Why a command stopped short, which may be for problems in a level or a script, and how those are shown.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::path::Path;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, Report, Severity,
};
use tintype_render::RenderError;
use tintype_replay::text::{printable, steers};
use tintype_replay::{RecordingError, SessionError};
use tintype_services::{Problem, Problems};
use tintype_tools::{failure as plain, stderr};

pub(crate) use plain::Status;

pub(crate) type Outcome<T> = Result<T, Failure>;

/// Why a command stopped short.
#[derive(Debug)]
pub(crate) struct Failure {
    status: Status,
    cause: Cause,
}

#[derive(Debug)]
enum Cause {
    Message(String),
    Problems(Problems),
}

impl Failure {
    pub(crate) fn trouble(message: impl Display) -> Self {
        plain::Failure::trouble(message).into()
    }

    pub(crate) fn in_file(path: &Path, cause: impl Display) -> Self {
        plain::Failure::in_file(path, cause).into()
    }

    /// A script's line that was understood, but did not work out.
    pub(crate) fn of_line(problem: Problem) -> Self {
        Self { status: Status::Different, cause: Cause::Problems(problem.into()) }
    }

    pub(crate) fn unsolved() -> Self {
        let cause = "the solution ends with the level unsolved; `--script` plays a script that need not solve it";
        Self { status: Status::Different, ..Self::trouble(cause) }
    }

    /// Another message about a file, with the same status.
    pub(crate) fn summed_up(&self, path: &Path, cause: impl Display) -> Self {
        Self { status: self.status, ..Self::in_file(path, cause) }
    }

    pub(crate) fn interrupted() -> Self {
        plain::Failure::interrupted().into()
    }

    /// Shows it on standard error.
    pub(crate) fn report(&self) -> Status {
        match &self.cause {
            Cause::Message(message) => stderr::tell(format_args!("error: {message}")),
            Cause::Problems(problems) => show(&problems.0, Severity::Error),
        }
        self.status
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.cause {
            Cause::Message(message) => message.fmt(f),
            Cause::Problems(problems) => problems.fmt(f),
        }
    }
}

impl From<plain::Failure> for Failure {
    fn from(plain::Failure { status, message }: plain::Failure) -> Self {
        Self { status, cause: Cause::Message(message) }
    }
}

impl From<Problems> for Failure {
    fn from(problems: Problems) -> Self {
        Self { status: Status::Trouble, cause: Cause::Problems(problems) }
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Problems::from(problem).into()
    }
}

impl From<SessionError> for Failure {
    fn from(error: SessionError) -> Self {
        Self { status: Status::Different, ..Self::trouble(error) }
    }
}

impl From<RecordingError> for Failure {
    fn from(error: RecordingError) -> Self {
        Self::trouble(error)
    }
}

impl From<RenderError> for Failure {
    fn from(error: RenderError) -> Self {
        Self::trouble(error)
    }
}

/// Shows warnings on standard error.
pub(crate) fn warn_of(problems: &[Problem]) {
    // A script asks in every tick.
    if !problems.is_empty() {
        show(problems, Severity::Warning);
    }
}

fn show(problems: &[Problem], severity: Severity) {
    let colored = io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let mut theme =
        if colored { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    (theme.characters.error, theme.characters.warning) = ("error:".into(), "warning:".into());
    // A wrapped path could be neither clicked nor searched for.
    let handler =
        GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_context_lines(0);
    for problem in problems {
        let diagnostic =
            MietteDiagnostic::new(printable(&problem.to_string())).with_severity(severity);
        let report = match Excerpt::of(problem) {
            Some(excerpt) => {
                Report::new(diagnostic.with_label(LabeledSpan::underline(excerpt.span.clone())))
                    .with_source_code(excerpt)
            }
            None => Report::new(diagnostic),
        };
        let mut text = String::new();
        if handler.render_report(&mut text, report.as_ref()).is_ok() {
            stderr::tell_styled(text.trim_start());
        }
    }
}

/// The line that a problem starts in, made safe for a terminal.
struct Excerpt {
    text: String,
    /// How many lines come before it.
    line: usize,
    span: std::ops::Range<usize>,
}

impl Excerpt {
    /// A line that is longer is not quoted.
    const MAX_BYTES: usize = 400;

    fn of(problem: &Problem) -> Option<Self> {
        let span = problem.span.as_ref()?;
        let (before, rest) = problem.file.text().split_at_checked(span.start)?;
        let (head, tail) = (before.rsplit('\n').next()?, rest.split(['\n', '\r']).next()?);
        let (marked, tail) = tail.split_at_checked(span.len().min(tail.len()))?;
        let [head, marked, tail] =
            [head, marked, tail].map(|part| part.replace(|c| c != '\t' && steers(c), "\u{fffd}"));
        let (span, text) = (head.len()..head.len() + marked.len(), head + &marked + &tail);
        (1..=Self::MAX_BYTES).contains(&text.len()).then(|| Self {
            text,
            line: before.matches('\n').count(),
            span,
        })
    }
}

impl miette::SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &miette::SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn miette::SpanContents<'a> + 'a>, miette::MietteError> {
        let whole = (0..self.text.len()).into();
        Ok(Box::new(miette::MietteSpanContents::new(self.text.as_bytes(), whole, self.line, 0, 1)))
    }
}
