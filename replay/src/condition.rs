//! Conditions on a state, such as `objects[crate].position.y < 1`.

use std::cmp::Ordering;

use tintype_kernel::{FieldType, Schema, State, TableId, Value};

use crate::FieldPath;
use crate::path::{find_table, unquoted};

/// How far apart two fractional numbers may be and still be `==`.
const TOLERANCE: f64 = 1e-4;

/// Why some text is not a condition, or a path.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ConditionError(String);

pub(crate) fn refuse<T>(message: String) -> Result<T, ConditionError> {
    Err(ConditionError(message))
}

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

#[derive(Clone, Debug, PartialEq)]
enum Literal {
    Number(f64),
    Exactly(Value),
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
    /// The orders of the value against the literal that make it hold.
    accepted: &'static [Ordering],
    literal: Literal,
    negated: bool,
}

const OPERATORS: [(&str, &[Ordering]); 7] = {
    use Ordering::{Equal, Greater, Less};
    [
        ("<=", &[Less, Equal]),
        (">=", &[Greater, Equal]),
        ("==", &[Equal]),
        ("!=", &[Less, Greater]),
        ("<", &[Less]),
        (">", &[Greater]),
        ("=", &[Equal]),
    ]
};

impl Condition {
    /// Reads a condition, and checks its table, field and type against a schema.
    pub fn parse(text: &str, schema: &Schema) -> Result<Self, ConditionError> {
        let text = text.trim();
        let (negated, text) = match text.split_once(char::is_whitespace) {
            Some((word, rest)) if word.eq_ignore_ascii_case("not") => (true, rest.trim_start()),
            _ => (false, text),
        };
        let (subject, holds, rest) = match counted(text) {
            Some((name, rest)) => {
                (Subject::Count(find_table(name, schema)?.0), FieldType::Int, rest)
            }
            None => {
                let (path, rest) = FieldPath::parse_start(text, schema)?;
                if !path.components().is_empty() && !rest.to_lowercase().ends_with("none") {
                    return refuse(format!(
                        "`{path}` is a vector: choose one of `.{}`",
                        path.components().join("`, `.")
                    ));
                }
                (Subject::Value(path.clone()), path.holds, rest)
            }
        };
        let truth = |truth| (&[Ordering::Equal][..], Literal::Exactly(Value::Bool(truth)));
        let (accepted, literal) = match (subject.is_row(), rest.trim().to_lowercase().as_str()) {
            (true, "exists") => truth(true),
            (true, "missing") => truth(false),
            (true, _) => {
                return refuse("a row must be followed by `.FIELD`, `exists` or `missing`".into());
            }
            (_, "") if holds == FieldType::Bool => truth(true),
            _ => parse_comparison(rest.trim(), holds)?,
        };
        Ok(Self { subject, accepted, literal, negated })
    }

    /// Whether it holds, as [`Self::test`] says.
    pub fn holds(&self, state: &State) -> bool {
        self.read(state).is_some_and(|value| {
            self.compare(&value).is_some_and(|order| self.accepted.contains(&order)) != self.negated
        })
    }

    /// Tests a state of the schema that this was parsed against. A condition on a field of a row
    /// that is not there never holds, with or without `not`.
    pub fn test(&self, state: &State) -> Verdict {
        let found = match (&self.subject, self.read(state)) {
            (subject, Some(Value::Bool(there))) if subject.is_row() => {
                format!("that it {}", if there { "exists" } else { "is missing" })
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

    fn compare(&self, value: &Value) -> Option<Ordering> {
        let tests_equality =
            matches!(self.accepted, [Ordering::Equal] | [Ordering::Less, Ordering::Greater]);
        match (value, &self.literal) {
            (Value::Int(n), Literal::Number(x)) => (*n as f64).partial_cmp(x),
            (Value::Float(f), Literal::Number(x))
                if tests_equality && (f64::from(*f) - x).abs() <= TOLERANCE =>
            {
                Some(Ordering::Equal)
            }
            (Value::Float(f), Literal::Number(x)) => f.partial_cmp(&(*x as f32)),
            // A choice may be called `none` too.
            (Value::Text(text), Literal::Exactly(Value::None)) if &**text == "none" => {
                Some(Ordering::Equal)
            }
            (Value::Text(text), Literal::Exactly(Value::Text(wanted)))
                if text.eq_ignore_ascii_case(wanted) =>
            {
                Some(Ordering::Equal)
            }
            (_, Literal::Exactly(literal)) if value == literal => Some(Ordering::Equal),
            _ => tests_equality.then_some(Ordering::Less),
        }
    }
}

impl Subject {
    fn is_row(&self) -> bool {
        matches!(self, Self::Value(path) if path.field.is_none())
    }
}

/// The table in a leading `count(TABLE)`, and the text after that.
fn counted(text: &str) -> Option<(&str, &str)> {
    let (_, rest) = text.split_once('(').filter(|(word, _)| word.eq_ignore_ascii_case("count"))?;
    rest.split_once(')')
}

fn parse_comparison(
    text: &str,
    holds: FieldType,
) -> Result<(&'static [Ordering], Literal), ConditionError> {
    let found = OPERATORS
        .iter()
        .find_map(|&(sign, accepted)| Some((sign, accepted, text.strip_prefix(sign)?)));
    let Some((sign, accepted, word)) = found.filter(|(.., word)| !word.trim().is_empty()) else {
        return refuse("a comparison is missing, such as `< 1` or `== 2`".into());
    };
    let word = word.trim();
    let literal = match (holds, word.to_lowercase().as_str()) {
        (_, "none") => Literal::Exactly(Value::None),
        (FieldType::Int | FieldType::Float, _) => match word.parse() {
            Ok(number) if f64::is_finite(number) => Literal::Number(number),
            _ => return refuse(format!("`{word}` is not a number")),
        },
        (FieldType::Bool, truth @ ("true" | "false")) => {
            Literal::Exactly(Value::Bool(truth == "true"))
        }
        (FieldType::Bool, _) => return refuse(format!("`{word}` is not `true` or `false`")),
        (FieldType::Text, _) => Literal::Exactly(Value::Text(unquoted(word).into())),
        _ => return refuse("this field can only be compared with `none`".into()),
    };
    if matches!(literal, Literal::Exactly(_)) && sign.starts_with(['<', '>']) {
        return refuse(format!("`{sign}` compares numbers; use `==` or `!=`"));
    }
    Ok((accepted, literal))
}
