//! Conditions on a state, such as `objects[crate].position.y < 1`.

mod literal;
mod unseen;

use std::cmp::Ordering;

use tintype_kernel::{Domain, FieldType, Schema, State, TableId, Value};

use crate::path::find_table;
use crate::{ConditionError, FieldPath};
use literal::Literal;

pub use unseen::{UnseenName, unseen_names};

/// Whether a condition holds, and what it saw.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether it holds.
    pub holds: bool,
    /// The value found, in words.
    pub found: String,
}

#[derive(Clone, Debug, PartialEq)]
enum Subject {
    Count(TableId),
    Value(FieldPath),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// A test of one value in a state.
///
/// | form | example |
/// | --- | --- |
/// | a comparison, with `<`, `<=`, `>`, `>=`, `==` or `!=` | `objects[crate].position.y < 1` |
/// | a true-or-false field | `players[0].grounded` |
/// | a row, by name or id | `objects[crate~2] exists`, `objects[7] missing` |
/// | the number of rows | `count(objects) == 3` |
/// | the opposite | `not players[0].grounded` |
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    subject: Subject,
    operator: Operator,
    literal: Literal,
    negated: bool,
}

impl Condition {
    /// Reads a whole condition, and checks against a schema that its field can hold its value.
    pub fn parse(text: &str, schema: &Schema) -> Result<Self, ConditionError> {
        let text = text.trim();
        let (negated, text) = match text.split_once(char::is_whitespace) {
            Some((word, rest)) if word.eq_ignore_ascii_case("not") => (true, rest.trim_start()),
            _ => (false, text),
        };
        let (subject, rest) = match counted(text) {
            Some((name, rest)) => (Subject::Count(find_table(name, schema)?.0), rest),
            None => {
                let (path, rest) = FieldPath::parse_start(text, schema)?;
                (Subject::Value(path), rest)
            }
        };
        let rest = rest.trim();
        refuse_a_second_condition(rest)?;
        let (operator, literal) = match (subject.is_row(), rest.to_lowercase().as_str()) {
            (true, "exists") => (Operator::Equal, Literal::Truth(true)),
            (true, "missing") => (Operator::Equal, Literal::Truth(false)),
            (true, _) => {
                return Err("a row must be followed by `.FIELD`, `exists` or `missing`".into());
            }
            (_, "") if subject.holds() == FieldType::Bool => {
                (Operator::Equal, Literal::Truth(true))
            }
            _ => comparison(rest, &subject)?,
        };
        Ok(Self { subject, operator, literal, negated })
    }

    /// Whether it holds, as [`Self::test`] says.
    pub fn holds(&self, state: &State) -> bool {
        self.read(state)
            .is_some_and(|value| self.operator.accepts(&value, &self.literal) != self.negated)
    }

    /// Tests a state of the schema that this was parsed against. A condition on a field of a row
    /// that is not there never holds, with or without `not`.
    pub fn test(&self, state: &State) -> Verdict {
        let found = match (&self.subject, self.read(state)) {
            (subject, Some(Value::Bool(there))) if subject.is_row() => {
                format!("that it {}", if there { "exists" } else { "is missing" })
            }
            (subject, Some(Value::Int(bits))) if subject.is_unsigned() => {
                bits.cast_unsigned().to_string()
            }
            (_, Some(value)) => value.to_string(),
            (Subject::Value(path), None) => path.absence(state),
            (Subject::Count(_), None) => "no such table".into(),
        };
        Verdict { holds: self.holds(state), found }
    }

    fn read(&self, state: &State) -> Option<Value> {
        match &self.subject {
            Subject::Count(table) => Some(Value::Int(state.table(*table)?.len() as i64)),
            Subject::Value(path) => path.read(state),
        }
    }
}

impl Subject {
    fn is_row(&self) -> bool {
        matches!(self, Self::Value(path) if path.field.is_none())
    }

    fn holds(&self) -> FieldType {
        match self {
            Self::Count(_) => FieldType::Int,
            Self::Value(path) => path.holds,
        }
    }

    fn domain(&self) -> Option<Domain> {
        match self {
            Self::Count(_) => Some(Domain::default()),
            Self::Value(path) => path.column.as_ref()?.domain.clone(),
        }
    }

    fn is_unsigned(&self) -> bool {
        self.domain().is_some_and(|domain| domain.unsigned)
    }
}

impl Operator {
    const SIGNS: [(&str, Self); 7] = [
        ("==", Self::Equal),
        ("=", Self::Equal),
        ("!=", Self::Unequal),
        ("<", Self::Less),
        ("<=", Self::AtMost),
        (">", Self::Greater),
        (">=", Self::AtLeast),
    ];

    /// What has no order, as NaN and an unset field have none, is only unequal.
    fn accepts(self, value: &Value, literal: &Literal) -> bool {
        let is_ordered = |wanted: fn(Ordering) -> bool| literal.order_of(value).is_some_and(wanted);
        match self {
            Self::Equal => literal.equals(value),
            Self::Unequal => !literal.equals(value),
            Self::Less => is_ordered(Ordering::is_lt),
            Self::AtMost => is_ordered(Ordering::is_le),
            Self::Greater => is_ordered(Ordering::is_gt),
            Self::AtLeast => is_ordered(Ordering::is_ge),
        }
    }
}

/// The table in a leading `count(TABLE)`, and the text after that.
fn counted(text: &str) -> Option<(&str, &str)> {
    let (_, rest) = text.split_once('(').filter(|(word, _)| word.eq_ignore_ascii_case("count"))?;
    rest.split_once(')')
}

/// Looks at what follows the subject, up to any text in quotes.
fn refuse_a_second_condition(rest: &str) -> Result<(), ConditionError> {
    let bare = rest.split(['"', '\'']).next().unwrap_or_default().to_lowercase();
    let words = Vec::from_iter(bare.split_whitespace());
    // As the last word, it may be a value: a gate's kind is `and` or `or`.
    let joins = |word: &&str| ["and", "or"].contains(word);
    let word = words.split_last().and_then(|(_, before)| before.iter().copied().find(joins));
    match word.or(["&&", "||"].into_iter().find(|sign| bare.contains(sign))) {
        Some(word) => Err(format!(
            "a condition tests one value, so it has no `{word}`; write two, or put text in quotes"
        )
        .into()),
        None => Ok(()),
    }
}

fn comparison(text: &str, subject: &Subject) -> Result<(Operator, Literal), ConditionError> {
    let word = text.trim_start_matches(['<', '>', '=', '!']);
    let (sign, word) = (&text[..text.len() - word.len()], word.trim());
    if let Subject::Value(path) = subject
        && !path.components().is_empty()
        && !word.eq_ignore_ascii_case("none")
    {
        let parts = path.components().join("`, `.");
        return Err(format!("`{path}` is a vector: choose one of `.{parts}`").into());
    }
    if sign.is_empty() || word.is_empty() {
        return Err("a comparison is missing, such as `< 1` or `== 2`".into());
    }
    let Some(&(_, operator)) = Operator::SIGNS.iter().find(|(known, _)| *known == sign) else {
        return Err(format!("`{sign}` is not one of `==`, `!=`, `<`, `<=`, `>` and `>=`").into());
    };
    let literal = Literal::parse(word, subject.holds(), subject.domain().as_ref())?;
    if !literal.is_number() && !matches!(operator, Operator::Equal | Operator::Unequal) {
        return Err(format!("`{sign}` compares numbers; use `==` or `!=`").into());
    }
    Ok((operator, literal))
}
