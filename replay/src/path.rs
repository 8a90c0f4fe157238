//! The name of one value in a state, such as `objects[crate].position.y`.

use std::fmt;

use tintype_kernel::{Cells, FieldType, RowId, Schema, State, Table, TableId, TableSchema, Value};

use crate::ConditionError;
use crate::condition::refuse;
use crate::text::suggest;

pub(crate) const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

/// A row, a field of it, or a component of that. The row goes by its name or its id.
///
/// A field's name alone, such as `solved`, stands for row 0 of the one table that has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldPath {
    text: String,
    pub(crate) table: TableId,
    row: String,
    pub(crate) field: Option<usize>,
    component: Option<usize>,
    pub(crate) holds: FieldType,
}

impl FieldPath {
    /// Reads a path, and checks its table and field against a schema.
    pub fn parse(text: &str, schema: &Schema) -> Result<Self, ConditionError> {
        match Self::parse_start(text.trim(), schema)? {
            (path, "") => Ok(path),
            (_, rest) => refuse(format!(
                "`{}` does not belong after a path such as `TABLE[ROW].FIELD`",
                rest.trim()
            )),
        }
    }

    /// Also gives the text after it.
    pub(crate) fn parse_start<'a>(
        text: &'a str,
        schema: &Schema,
    ) -> Result<(Self, &'a str), ConditionError> {
        let word = |text: &'a str| {
            text.split_at(
                text.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '.')
                    .unwrap_or(text.len()),
            )
        };
        let (table, row, (field, rest)) = match text
            .split_once('[')
            .and_then(|(name, rest)| Some((name, rest.split_once(']')?)))
        {
            Some((name, (row, rest))) => (
                find_table(name, schema)?,
                unquoted(row.trim()),
                rest.strip_prefix('.').map_or(("", rest), word),
            ),
            None => {
                let mut owners = tables(schema).filter(|(_, table)| {
                    table.world.is_empty()
                        && table.field_index(&word(text).0.to_lowercase()).is_some()
                });
                let (Some(owner), None) = (owners.next(), owners.next()) else {
                    return refuse(format!("`{text}` names no value, as `TABLE[ROW].FIELD` does"));
                };
                (owner, "0", word(text))
            }
        };
        let ((id, table), name) = (table, field.to_lowercase());
        let (name, part) =
            name.split_once('.').map_or((&*name, None), |(name, part)| (name, Some(part)));
        let text = text[..text.len() - rest.len()].to_owned();
        let mut path = Self {
            text,
            table: id,
            row: row.into(),
            field: table.field_index(name),
            component: None,
            holds: FieldType::Bool,
        };
        match path.field {
            Some(field) => path.holds = table.fields[field].holds,
            None if name.is_empty() => {}
            None => {
                return refuse(format!(
                    "`{}` has no field `{name}`; {}",
                    table.name,
                    suggest(name, table.fields.iter().map(|field| &field.name))
                ));
            }
        }
        if let Some(part) = part {
            let parts = path.components();
            path.component = parts.iter().position(|known| *known == part);
            match path.component {
                Some(_) => path.holds = FieldType::Float,
                None if parts.is_empty() => {
                    return refuse(format!("`{name}` is not a vector, so it has no `.{part}`"));
                }
                None => return refuse(format!("`{name}` has only `.{}`", parts.join("`, `."))),
            }
        }
        Ok((path, rest))
    }

    /// The names of its components, if it is a vector.
    pub fn components(&self) -> &'static [&'static str] {
        &COMPONENTS[..match self.holds {
            FieldType::Vec2 => 2,
            FieldType::Vec3 => 3,
            FieldType::Vec4 => 4,
            _ => 0,
        }]
    }

    /// Its value in a state of the schema that it was parsed against, unless the row is not there.
    /// For a whole row, that is whether it is.
    pub fn read(&self, state: &State) -> Option<Value> {
        let row = self.find_row(state);
        let Some(field) = self.field else { return Some(Value::Bool(row.is_some())) };
        let value = row?.1.get(field)?;
        Some(self.component.map_or_else(
            || value.clone(),
            |i| value.floats().get(i).copied().map_or(Value::None, Value::Float),
        ))
    }

    pub(crate) fn find_row<'a>(&self, state: &'a State) -> Option<(RowId, &'a Cells)> {
        let table = state.table(self.table)?;
        let is_named = |name: usize, cells: &Cells| matches!(&cells[name], Value::Text(name) if **name == self.row);
        let named = table
            .schema()
            .field_index("name")
            .and_then(|name| table.iter().find(|(_, cells)| is_named(name, cells)));
        named.or_else(|| {
            let id = RowId(self.row.parse().ok()?);
            Some((id, table.get(id)?))
        })
    }

    /// What to say where its row is not there.
    pub fn absence(&self, state: &State) -> String {
        let name =
            |table: &Table, id| table.row_name(id).map_or_else(|| id.to_string(), String::from);
        let names = state
            .table(self.table)
            .into_iter()
            .flat_map(|table| table.iter().map(move |(id, _)| name(table, id)));
        format!("no row `{}`; {}", self.row, suggest(&self.row, names))
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn tables(schema: &Schema) -> impl Iterator<Item = (TableId, &TableSchema)> {
    (0..=u16::MAX).map(TableId).zip(schema.tables.iter().map(|table| &**table))
}

pub(crate) fn find_table<'a>(
    name: &str,
    schema: &'a Schema,
) -> Result<(TableId, &'a TableSchema), ConditionError> {
    match tables(schema).find(|(_, table)| table.path().eq_ignore_ascii_case(name.trim())) {
        Some(found) => Ok(found),
        None => refuse(format!(
            "there is no table `{name}`; {}",
            suggest(name, schema.tables.iter().map(|table| table.path()))
        )),
    }
}

pub(crate) fn unquoted(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}
