//! Conditions on a state, such as `objects[crate].position.y < 1`.

use std::cmp::Ordering;

use tintype_kernel::{FieldType, RowId, Schema, State, Table, TableId, TableSchema, Value};

use crate::text::suggest;

/// How far apart two fractional numbers may be and still be `==`.
const TOLERANCE: f64 = 1e-4;

const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

/// Why some text is not a condition.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ConditionError(String);

fn refuse<T>(message: String) -> Result<T, ConditionError> {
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
    Count,
    /// Whether the row is there.
    Row(String),
    Field {
        row: String,
        field: usize,
        component: Option<usize>,
    },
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
    table: TableId,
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
        let (table, subject, holds, rest) = parse_subject(text, schema)?;
        let rest = rest.trim();
        let truth = |truth| (&[Ordering::Equal][..], Literal::Exactly(Value::Bool(truth)));
        let (accepted, literal) = match (&subject, rest.to_lowercase().as_str()) {
            (Subject::Row(_), "exists") => truth(true),
            (Subject::Row(_), "missing") => truth(false),
            (Subject::Row(_), _) => {
                return refuse("a row must be followed by `.FIELD`, `exists` or `missing`".into());
            }
            (_, "") if holds == FieldType::Bool => truth(true),
            _ => parse_comparison(rest, holds)?,
        };
        Ok(Self { table, subject, accepted, literal, negated })
    }

    /// Tests a state of the schema that this was parsed against. A condition on a field of a row
    /// that is not there never holds, with or without `not`.
    pub fn test(&self, state: &State) -> Verdict {
        let value = state.table(self.table).ok_or_else(|| "no such table".to_owned());
        match value.and_then(|table| self.read(table)) {
            Ok(value) => {
                let holds =
                    self.compare(&value).is_some_and(|order| self.accepted.contains(&order));
                let found = match (&self.subject, &value) {
                    (Subject::Row(_), Value::Bool(true)) => "that it exists".to_owned(),
                    (Subject::Row(_), _) => "that it is missing".to_owned(),
                    _ => value.to_string(),
                };
                Verdict { holds: holds != self.negated, found }
            }
            Err(found) => Verdict { holds: false, found },
        }
    }

    fn read(&self, table: &Table) -> Result<Value, String> {
        let find = |row: &str| {
            let named = table.iter().find(|(id, _)| table.row_name(*id) == Some(row));
            named.map(|(_, cells)| cells).or_else(|| table.get(RowId(row.parse().ok()?)))
        };
        match &self.subject {
            Subject::Count => Ok(Value::Int(table.len() as i64)),
            Subject::Row(row) => Ok(Value::Bool(find(row).is_some())),
            Subject::Field { row, field, component } => {
                let cells = find(row).ok_or_else(|| {
                    let name =
                        |(id, _)| table.row_name(id).map_or_else(|| id.to_string(), String::from);
                    format!("no row `{row}`; {}", suggest(row, table.iter().map(name)))
                })?;
                let value = cells.get(*field).cloned().unwrap_or_default();
                let part =
                    |i: usize| value.floats().get(i).copied().map_or(Value::None, Value::Float);
                Ok(component.map(part).unwrap_or(value))
            }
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
            (_, Literal::Exactly(literal)) if value == literal => Some(Ordering::Equal),
            _ => tests_equality.then_some(Ordering::Less),
        }
    }
}

fn find_table<'a>(
    name: &str,
    schema: &'a Schema,
) -> Result<(TableId, &'a TableSchema), ConditionError> {
    let mut tables = (0..=u16::MAX).map(TableId).zip(schema.tables.iter().map(|table| &**table));
    tables.find(|(_, table)| table.path().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
        let suggestion = suggest(name, schema.tables.iter().map(|table| table.path()));
        ConditionError(format!("there is no table `{name}`; {suggestion}"))
    })
}

/// Gives what is tested, its type, and the text after it.
fn parse_subject<'a>(
    text: &'a str,
    schema: &Schema,
) -> Result<(TableId, Subject, FieldType, &'a str), ConditionError> {
    if let Some((name, rest)) = text.strip_prefix("count(").and_then(|rest| rest.split_once(')')) {
        return Ok((find_table(name, schema)?.0, Subject::Count, FieldType::Int, rest));
    }
    let parts = text.split_once('[').and_then(|(name, rest)| Some((name, rest.split_once(']')?)));
    let Some((name, (row, rest))) = parts else {
        return refuse(format!("`{text}` is not a condition, such as `TABLE[ROW].FIELD < 1`"));
    };
    let (id, table) = find_table(name, schema)?;
    let row = unquoted(row.trim()).to_owned();
    let Some(rest) = rest.strip_prefix('.') else {
        return Ok((id, Subject::Row(row), FieldType::Bool, rest));
    };

    let is_path = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let (path, rest) = rest.split_at(rest.find(|c| !is_path(c)).unwrap_or(rest.len()));
    let path = path.to_lowercase();
    let (name, part) =
        path.split_once('.').map_or((&*path, None), |(name, part)| (name, Some(part)));
    let Some(field) = table.field_index(name) else {
        let suggestion = suggest(name, table.fields.iter().map(|field| &field.name));
        return refuse(format!("`{}` has no field `{name}`; {suggestion}", table.name));
    };
    let holds = table.fields[field].holds;
    let parts = &COMPONENTS[..match holds {
        FieldType::Vec2 => 2,
        FieldType::Vec3 => 3,
        FieldType::Vec4 => 4,
        _ => 0,
    }];
    let component = part.and_then(|part| parts.iter().position(|known| *known == part));
    match (part, component) {
        (_, Some(_)) => Ok((id, Subject::Field { row, field, component }, FieldType::Float, rest)),
        (None, _) if parts.is_empty() => {
            Ok((id, Subject::Field { row, field, component }, holds, rest))
        }
        (Some(part), _) if parts.is_empty() => {
            refuse(format!("`{name}` is not a vector, so it has no `.{part}`"))
        }
        _ => refuse(format!("`{name}` is a vector: choose one of `.{}`", parts.join("`, `."))),
    }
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

fn unquoted(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}
