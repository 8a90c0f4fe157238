//! The name of one value in a state, such as `objects[crate].position.y`.

use std::fmt;

use tintype_kernel::{
    Cells, FieldSchema, FieldType, RowId, Schema, State, Table, TableId, TableSchema, Text, Value,
};

use crate::ConditionError;
use crate::text::{nearest, suggest};

pub(crate) const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

/// A row, a field of it, or a component of that. The row goes by its name or its id.
///
/// A field's name alone, such as `solved`, stands for row 0 of the one table that has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldPath {
    text: String,
    pub(crate) table: TableId,
    pub(crate) table_path: String,
    pub(crate) row: Word,
    pub(crate) field: Option<usize>,
    pub(crate) column: Option<FieldSchema>,
    component: Option<usize>,
    pub(crate) holds: FieldType,
}

/// A name or a text, as it was typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Word {
    pub text: Text,
    pub is_quoted: bool,
}

impl Word {
    pub(crate) fn parse(typed: &str) -> Result<Self, ConditionError> {
        let mut characters = typed.chars();
        match characters.next() {
            Some(quote @ ('"' | '\'')) => match characters.as_str().split_once(quote) {
                Some((text, "")) => Ok(Self { text: text.into(), is_quoted: true }),
                Some((_, rest)) => {
                    Err(format!("`{}` does not belong after the closing quote", rest.trim()).into())
                }
                None => Err(format!("the quote in `{typed}` is never closed").into()),
            },
            Some('“' | '”' | '„' | '‘' | '’' | '«' | '`') => {
                Err(format!("put text in straight quotes, \"…\" or '…', and not as {typed}").into())
            }
            _ => Ok(Self { text: typed.into(), is_quoted: false }),
        }
    }
}

impl FieldPath {
    /// Reads a path, and checks its table and field against a schema.
    pub fn parse(text: &str, schema: &Schema) -> Result<Self, ConditionError> {
        match Self::parse_start(text.trim(), schema)? {
            (path, "") => Ok(path),
            (_, rest) => Err(format!(
                "`{}` does not belong after a path such as `TABLE[ROW].FIELD`",
                rest.trim()
            )
            .into()),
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
        let bracketed = text
            .split_once('[')
            .filter(|(name, _)| !name.contains(['=', '<', '>']))
            .and_then(|(name, rest)| Some((name, rest.split_once(']')?)));
        let ((id, table), row, (field, rest)) = match bracketed {
            Some((name, (row, rest))) => {
                let field = rest.strip_prefix('.').map(word).filter(|(field, _)| !field.is_empty());
                (find_table(name, schema)?, row.trim(), field.unwrap_or(("", rest)))
            }
            None => (owner_of(text, word(text).0, schema)?, "0", word(text)),
        };
        let row = Word::parse(row)?;
        if row.text.is_empty() {
            return Err(
                format!("`{}[]` needs a row's name or id in its brackets", table.path()).into()
            );
        }
        if table.field_index("name").is_none() && row.text.parse::<u64>().is_err() {
            let (table, row) = (table.path(), &row.text);
            return Err(
                format!("`{row}` is not an id, and the rows of `{table}` have no names").into()
            );
        }
        let name = field.to_lowercase();
        let (name, part) =
            name.split_once('.').map_or((&*name, None), |(name, part)| (name, Some(part)));
        let field = table.field_index(name);
        if field.is_none() && !name.is_empty() {
            let suggestion = suggest(name, table.field_names());
            return Err(format!("`{}` has no field `{name}`; {suggestion}", table.name).into());
        }
        let column = field.map(|field| table.fields[field].clone());
        let mut path = Self {
            text: text[..text.len() - rest.len()].to_owned(),
            table: id,
            table_path: table.path(),
            row,
            field,
            component: None,
            holds: column.as_ref().map_or(FieldType::Bool, |column| column.holds),
            column,
        };
        if let Some(part) = part {
            let parts = path.components();
            path.component = parts.iter().position(|known| *known == part);
            match path.component {
                Some(_) => path.holds = FieldType::Float,
                None if parts.is_empty() => {
                    return Err(format!("`{name}` is not a vector, so it has no `.{part}`").into());
                }
                None => return Err(format!("`{name}` has only `.{}`", parts.join("`, `.")).into()),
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
        let is_named = |name: usize, cells: &Cells| matches!(&cells[name], Value::Text(name) if *name == self.row.text);
        let named = table
            .schema()
            .field_index("name")
            .and_then(|name| table.iter().find(|(_, cells)| is_named(name, cells)));
        named.or_else(|| {
            let id = RowId(self.row.text.parse().ok()?);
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
        format!("no row `{}`; {}", self.row.text, suggest(&self.row.text, names))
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
        None => Err(format!(
            "there is no table `{name}`; {}",
            suggest(name, schema.tables.iter().map(|table| table.path()))
        )
        .into()),
    }
}

/// The one table that has a field, with which a text starts.
fn owner_of<'a>(
    text: &str,
    field: &str,
    schema: &'a Schema,
) -> Result<(TableId, &'a TableSchema), ConditionError> {
    let (outer, name) =
        (|| tables(schema).filter(|(_, table)| table.world.is_empty()), field.to_lowercase());
    let owners = Vec::from_iter(outer().filter(|(_, table)| table.field_index(&name).is_some()));
    let hint = match owners[..] {
        [owner] => return Ok(owner),
        [] => {
            let nearest = nearest(field, outer().flat_map(|(_, table)| table.field_names()));
            nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
        }
        _ => {
            let names = Vec::from_iter(owners.iter().map(|(_, table)| &*table.name));
            format!("; `{name}` is a field of `{}`", names.join("`, `"))
        }
    };
    Err(format!("`{text}` names no value, as `TABLE[ROW].FIELD` does{hint}").into())
}
