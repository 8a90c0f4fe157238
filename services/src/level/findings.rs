//! What reading a level turns up beside the level.

use std::cell::RefCell;
use std::ops::Range;

use super::bundle::Bundle;
use super::schema::Survey;
use crate::Problem;
use crate::words::Phrasebook;

pub(super) struct Findings<'a> {
    pub bundle: &'a Bundle,
    pub errors: RefCell<Vec<Problem>>,
    pub warnings: RefCell<Vec<Problem>>,
    pub phrases: RefCell<Phrasebook>,
    /// If the reading is only for the sake of the schema.
    pub survey: Option<Survey>,
}

impl<'a> Findings<'a> {
    pub(super) fn new(bundle: &'a Bundle) -> Self {
        Self {
            bundle,
            errors: RefCell::default(),
            warnings: RefCell::default(),
            phrases: RefCell::default(),
            survey: None,
        }
    }

    pub(super) fn surveying(bundle: &'a Bundle) -> Self {
        Self { survey: Some(Survey::default()), ..Self::new(bundle) }
    }

    pub(super) fn error(&self, span: Option<Range<usize>>, message: impl Into<String>) {
        self.errors.borrow_mut().push(self.bundle.problem(span, message.into()));
    }

    pub(super) fn warn(&self, span: Option<Range<usize>>, message: impl Into<String>) {
        self.warnings.borrow_mut().push(self.bundle.problem(span, message.into()));
    }
}

/// In the order of their lines, and each once, though an array or a template repeats it.
pub(super) fn sorted(mut problems: Vec<Problem>) -> Vec<Problem> {
    let mut seen = std::collections::BTreeSet::new();
    let place = |problem: &Problem| {
        (problem.file.path().to_owned(), problem.span.as_ref().map(|span| span.start))
    };
    problems.retain(|problem| seen.insert((place(problem), problem.message.clone())));
    problems.sort_by_cached_key(place);
    problems
}
