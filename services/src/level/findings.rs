//! What reading a level turns up beside the level.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;

use tintype_kernel::Text;

use super::bundle::Bundle;
use super::schema::Survey;
use super::section::Reference;
use crate::Problem;
use crate::source::MAX_PROBLEMS;
use crate::words::Phrasebook;

pub(super) struct Findings<'a> {
    pub bundle: &'a Bundle,
    pub errors: RefCell<Vec<Problem>>,
    pub warnings: RefCell<Vec<Problem>>,
    pub phrases: RefCell<Phrasebook>,
    /// The names that have been found missing, each with its place.
    missing: RefCell<BTreeSet<(Option<usize>, Text)>>,
    /// Where the tables start and end whose templates could not be applied.
    excused: RefCell<BTreeSet<(usize, usize)>>,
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
            missing: RefCell::default(),
            excused: RefCell::default(),
            survey: None,
        }
    }

    pub(super) fn surveying(bundle: &'a Bundle) -> Self {
        Self { survey: Some(Survey::default()), ..Self::new(bundle) }
    }

    pub(super) fn error(&self, span: Option<Range<usize>>, message: impl Into<String>) {
        self.add(&self.errors, span, message.into());
    }

    /// Has nothing more reported of a table as a whole, such as a key that it lacks.
    pub(super) fn excuse(&self, table: Range<usize>) {
        self.excused.borrow_mut().insert((table.start, table.end));
    }

    /// Whether there are so many errors that no more are wanted.
    pub(super) fn is_full(&self) -> bool {
        self.errors.borrow().len() >= MAX_PROBLEMS
    }

    /// Whether it is worth looking for a suggestion for a name that is missing. An array asks once for each member.
    pub(super) fn is_news(&self, Reference { name, span }: &Reference) -> bool {
        let mut missing = self.missing.borrow_mut();
        !self.is_full() && missing.insert((span.as_ref().map(|span| span.start), name.clone()))
    }

    /// A repeat does not count towards the most that are kept.
    fn add(&self, list: &RefCell<Vec<Problem>>, span: Option<Range<usize>>, message: String) {
        if span.as_ref().is_some_and(|span| self.excused.borrow().contains(&(span.start, span.end)))
        {
            return;
        }
        let (mut list, problem) = (list.borrow_mut(), self.bundle.problem(span, message));
        let is_same = |other: &Problem| {
            (&other.span, &other.message, other.file.path())
                == (&problem.span, &problem.message, problem.file.path())
        };
        if list.len() < MAX_PROBLEMS && !list.iter().any(is_same) {
            list.push(problem);
        }
    }

    pub(super) fn warn(&self, span: Option<Range<usize>>, message: impl Into<String>) {
        self.add(&self.warnings, span, message.into());
    }
}

/// In the order of their lines, and each once, though an array or a template repeats it.
pub(super) fn sorted(mut problems: Vec<Problem>) -> Vec<Problem> {
    let mut seen = BTreeSet::new();
    let place = |problem: &Problem| {
        (problem.file.path().to_owned(), problem.span.as_ref().map(|span| span.start))
    };
    problems.retain(|problem| seen.insert((place(problem), problem.message.clone())));
    problems.sort_by_cached_key(place);
    problems
}
