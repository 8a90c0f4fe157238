//! What reading a level turns up beside the level.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;

use tintype_kernel::Text;

use crate::bundle::Bundle;
use crate::phrase::{Language, Phrase, Phrasebook};
use crate::source::{MAX_PROBLEMS, Problem};
use crate::survey::Survey;

/// A name, and where it was written.
#[derive(Clone)]
pub struct Reference {
    /// The name.
    pub name: Text,
    /// Its place in the bundle.
    pub span: Option<Range<usize>>,
}

/// The problems of one level file, and its translated texts.
pub struct Findings<'a> {
    /// The file, with what it includes.
    pub bundle: &'a Bundle,
    errors: RefCell<Vec<Problem>>,
    warnings: RefCell<Vec<Problem>>,
    pub(crate) phrases: RefCell<Phrasebook>,
    /// The names that have been found missing, each with its place.
    missing: RefCell<BTreeSet<(Option<usize>, Text)>>,
    /// Where the tables start and end whose templates could not be applied.
    excused: RefCell<BTreeSet<(usize, usize)>>,
    /// If the reading is only for the sake of the schema.
    pub(crate) survey: Option<Survey>,
}

impl<'a> Findings<'a> {
    /// None yet.
    pub fn new(bundle: &'a Bundle) -> Self {
        Self {
            bundle,
            errors: RefCell::default(),
            warnings: bundle.warnings().into(),
            phrases: RefCell::default(),
            missing: RefCell::default(),
            excused: RefCell::default(),
            survey: None,
        }
    }

    /// For a reading that is only to give the [schema](Self::into_schema).
    pub fn surveying(bundle: &'a Bundle) -> Self {
        Self { survey: Some(Survey::default()), ..Self::new(bundle) }
    }

    /// Whether the reading is only for the schema, so that it should ask for every key that it ever could.
    pub fn is_survey(&self) -> bool {
        self.survey.is_some()
    }

    /// The JSON Schema of every key that was asked for in a survey.
    pub fn into_schema(self) -> serde_json::Value {
        self.survey.unwrap_or_default().into_schema()
    }

    /// Takes the errors and the warnings, each in the order of their lines.
    pub fn take_problems(&self) -> [Vec<Problem>; 2] {
        [&self.errors, &self.warnings].map(|list| sorted(list.take()))
    }

    /// Takes the texts that have been read in more than English.
    pub fn take_phrases(&self) -> Phrasebook {
        self.phrases.take()
    }

    /// Gives a phrase's English, and keeps any other languages.
    pub(crate) fn english_of(&self, phrase: Phrase) -> Text {
        let english = Text::from(phrase.in_language(Language::English));
        self.phrases.borrow_mut().0.extend((phrase.0.len() > 1).then(|| (english.clone(), phrase)));
        english
    }

    /// Adds the errors of another file that this one needs.
    pub fn adopt(&self, errors: Vec<Problem>) {
        self.errors.borrow_mut().extend(errors);
    }

    /// Reports what stops the level from being played.
    pub fn error(&self, span: Option<Range<usize>>, message: impl Into<String>) {
        self.add(&self.errors, span, message.into());
    }

    /// Has nothing more reported of a table as a whole, such as a key that it lacks.
    pub(crate) fn excuse(&self, table: Range<usize>) {
        self.excused.borrow_mut().insert((table.start, table.end));
    }

    /// Whether there are so many errors that no more are wanted.
    pub fn is_full(&self) -> bool {
        self.survey.is_none() && self.errors.borrow().len() >= MAX_PROBLEMS
    }

    /// Whether it is worth looking for a suggestion for a name that is missing. An array asks once for each member.
    pub fn is_news(&self, Reference { name, span }: &Reference) -> bool {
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

    /// Reports what may be a mistake.
    pub fn warn(&self, span: Option<Range<usize>>, message: impl Into<String>) {
        self.add(&self.warnings, span, message.into());
    }
}

/// In the order of their lines, and each once, though an array or a template repeats it.
fn sorted(mut problems: Vec<Problem>) -> Vec<Problem> {
    let mut seen = BTreeSet::new();
    let place = |problem: &Problem| {
        (problem.file.path().to_owned(), problem.span.as_ref().map(|span| span.start))
    };
    problems.retain(|problem| seen.insert((place(problem), problem.message.clone())));
    problems.sort_by_cached_key(place);
    problems
}
