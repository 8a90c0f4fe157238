//! Where two tables disagree.

use std::fmt;

use serde::Serialize;

use crate::{Field, RowId, ServiceId, Table, TableSchema, Text, Value};

/// A row of one table, and the row of another that it is held against. Either may be missing.
pub type RowMatch = [Option<RowId>; 2];

/// A field on which two states disagree. A row that only one has differs in its `id`.
#[derive(Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The table's [path](crate::TableSchema::path).
    pub table: String,
    /// The row's id, in the first state if that has it.
    pub row: RowId,
    /// The row's name, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Text>,
    /// The field's name.
    pub field: Text,
    /// In an inferred table, the way on to the part of the field that differs, such as `[3].count`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub within: String,
    /// The value in the first state.
    pub a: Value,
    /// The value in the second state.
    pub b: Value,
    /// The service that owns the table, in the first state's schema.
    #[serde(skip)]
    pub owner: ServiceId,
    /// Whether only one state has the row.
    #[serde(skip)]
    pub is_of_row: bool,
    /// Whether its field goes [by its name alone](TableSchema::is_root).
    #[serde(skip)]
    pub is_in_root: bool,
}

impl Difference {
    /// What a table's rows hold that its counterpart in another schema, if it has one, has no place for.
    pub fn left_over(table: &Table, counterpart: Option<&TableSchema>) -> Vec<Self> {
        let Some(counterpart) = counterpart else {
            return Self::between(table, &table.emptied());
        };
        let mut found = Vec::new();
        for (row, cells) in table.iter() {
            let gone = table.schema().fields.iter().zip(cells.iter());
            let gone = gone.filter(|(field, _)| counterpart.field_index(&field.name).is_none());
            found.extend(
                gone.map(|(field, value)| {
                    Self::new(table, row, &field.name, [value, &Value::None])
                }),
            );
        }
        found
    }

    pub(crate) fn between(a: &Table, b: &Table) -> Vec<Self> {
        let side = |id, cells: Option<_>| cells.map(|_| id);
        if a.schema().has_fields_of(b.schema()) {
            let pairs =
                a.pairs(b).map(|pair| [side(pair.id, pair.ours), side(pair.id, pair.theirs)]);
            return Self::in_matches(a, b, pairs);
        }
        // Equal cells need not be of the same fields.
        let mut ids = Vec::from_iter(a.iter().chain(b.iter()).map(|(id, _)| id));
        ids.sort();
        ids.dedup();
        Self::in_matches(
            a,
            b,
            ids.into_iter().map(|id| [a, b].map(|table| side(id, table.get(id)))),
        )
    }

    /// How some rows of one table differ from their matches in another. Fields are matched by name.
    pub fn in_matches(
        a: &Table,
        b: &Table,
        matches: impl IntoIterator<Item = RowMatch>,
    ) -> Vec<Self> {
        let (ours, theirs) = (a.schema(), b.schema());
        let only_theirs = theirs.fields.iter().filter(|f| ours.field_index(&f.name).is_none());
        let fields =
            ours.fields.iter().chain(only_theirs).map(|field| {
                (&field.name, [ours, theirs].map(|table| table.field_index(&field.name)))
            });
        let fields =
            Vec::from_iter(fields.filter(|(_, places)| ours.inferred || !places.contains(&None)));

        let mut found = Vec::new();
        for ids in matches {
            let rows = [(a, ids[0]), (b, ids[1])].map(|(table, id)| table.get(id?));
            let (Some(row), [Some(_), Some(_)]) = (ids[0], rows) else {
                let (table, values) =
                    (if ids[0].is_some() { a } else { b }, ids.map(|id| id.to_value()));
                found.extend(ids[0].or(ids[1]).map(|row| Self {
                    is_of_row: true,
                    owner: ours.owner,
                    ..Self::new(table, row, &table.schema().id_label().into(), values.each_ref())
                }));
                continue;
            };
            for (field, places) in &fields {
                let cell = |side: usize| rows[side]?.get(places[side]?);
                let values = [0, 1].map(|side| cell(side).unwrap_or(&Value::None));
                if ours.inferred {
                    differing_parts(values, &mut String::new(), &mut |within, values| {
                        found.push(Self {
                            within: within.into(),
                            ..Self::new(a, row, field, values)
                        })
                    });
                } else if values[0] != values[1] {
                    found.push(Self::new(a, row, field, values));
                }
            }
        }
        found
    }

    fn new(table: &Table, row: RowId, field: &Text, [a, b]: [&Value; 2]) -> Self {
        let schema = table.schema();
        Self {
            table: schema.path(),
            row,
            name: table.row_name(row).map(Text::from),
            field: field.clone(),
            within: String::new(),
            a: a.clone(),
            b: b.clone(),
            owner: schema.owner,
            is_of_row: false,
            is_in_root: schema.is_root(),
        }
    }

    /// As `objects[crate].position`.
    pub fn path(&self) -> String {
        let Self { table, field, within, .. } = self;
        let row = self.name.as_deref().map_or_else(|| self.row.to_string(), str::to_owned);
        match self.is_in_root {
            true => format!("{field}{within}"),
            false => format!("{table}[{row}].{field}{within}"),
        }
    }
}

/// Goes into lists of one length, and maps of the same keys, as far as they differ.
fn differing_parts(
    values: [&Value; 2],
    way: &mut String,
    found: &mut dyn FnMut(&str, [&Value; 2]),
) {
    let mut go_into = |step: String, parts: [&Value; 2]| {
        way.push_str(&step);
        differing_parts(parts, way, found);
        way.truncate(way.len() - step.len());
    };
    match values {
        [a, b] if a == b => {}
        [Value::List(a), Value::List(b)] if a.len() == b.len() => {
            for (index, (a, b)) in a.iter().zip(b.iter()).enumerate().filter(|(_, (a, b))| a != b) {
                go_into(format!("[{index}]"), [a, b]);
            }
        }
        [Value::Map(a), Value::Map(b)] if a.iter().map(|e| &e.0).eq(b.iter().map(|e| &e.0)) => {
            for ((key, a), (_, b)) in a.iter().zip(b.iter()).filter(|(a, b)| a != b) {
                let key = key.label();
                let is_word = key.starts_with(char::is_alphabetic)
                    && key.chars().all(|c| c.is_alphanumeric() || c == '_');
                go_into(if is_word { format!(".{key}") } else { format!("[{key}]") }, [a, b]);
            }
        }
        _ => found(way, values),
    }
}

/// As `objects[crate].position: [0, 1, 0] against [0, 2, 0]`, safe to print on a terminal.
impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} against {}", self.path().escape_debug(), self.a, self.b)?;
        let side = if self.b == Value::None { "first" } else { "second" };
        if self.is_of_row { write!(f, " (only the {side} has this row)") } else { Ok(()) }
    }
}

/// As it is displayed, which is what a failed test should show.
impl fmt::Debug for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
