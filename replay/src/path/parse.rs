//! Reading a path. A game's own names may have any character in them, so the text is held against the
//! schema's names, and is not cut into words first.

use tintype_kernel::{FieldType, Schema, TableId, TableSchema, Text};

use super::word::{Word, after_name, bracketed, is_in_name, strip_name};
use super::{FieldPath, Index, MAX_STARS};
use crate::ConditionError;
use crate::text::{nearest, suggest};

/// The collections that a condition goes through.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Stars {
    /// Each is the path up to a `*`: a whole row's, for a table.
    pub all: Vec<FieldPath>,
    /// Which have been met since this was last emptied, each before those that lie within it.
    pub met: Vec<usize>,
}

impl Stars {
    /// The number of the `*` that follows a path, which is the same wherever that is written.
    fn after(&mut self, path: &FieldPath) -> Result<usize, ConditionError> {
        let is_same = |known: &FieldPath| {
            (known.table, known.field, &known.parts) == (path.table, path.field, &path.parts)
                && (known.row == path.row || path.is_whole_row())
        };
        let star = self.all.iter().position(is_same).unwrap_or(self.all.len());
        if star == MAX_STARS {
            return Err(format!(
                "a condition goes through at most {MAX_STARS} collections with `[*]`"
            )
            .into());
        }
        self.all.extend((star == self.all.len()).then(|| path.clone()));
        self.met.extend((!self.met.contains(&star)).then_some(star));
        Ok(star)
    }
}

type Found<'a> = (TableId, &'a TableSchema);

pub(super) fn path<'a>(
    text: &'a str,
    schema: &Schema,
    stars: &mut Stars,
) -> Result<(FieldPath, &'a str), ConditionError> {
    let indexed = tables(schema).filter_map(|(id, table)| {
        let (row, rest) = bracketed(strip_name(text, &table.path())?.trim_start())?;
        Some(((id, table), row, rest))
    });
    let indexed = indexed.min_by_key(|((_, table), ..)| !text.starts_with(&table.path()));
    let ((id, table), row, field, mut rest) = match indexed {
        Some((table, row, rest)) => {
            (table, row, rest.strip_prefix('.').filter(|it| !it.starts_with(' ')), rest)
        }
        None => (owner_of(text, schema)?, "0", Some(text), text),
    };
    let mut path = FieldPath {
        text: String::new(),
        table: id,
        table_path: table.path(),
        row: Index::Each(0),
        field: None,
        field_name: None,
        under: Vec::new(),
        parts: Vec::new(),
        column: None,
        holds: FieldType::Bool,
    };
    path.row = if row == "*" {
        Index::Each(stars.after(&path)?)
    } else {
        Index::One(row_name(row, table)?)
    };
    if let Some(field) = field.filter(|field| !field.is_empty()) {
        rest = read_field(&mut path, field, table)?;
        while let Some(after) = read_part(&mut path, rest, stars)? {
            rest = after;
        }
    }
    path.text = text[..text.len() - rest.len()].to_owned();
    Ok((path, rest))
}

fn row_name(typed: &str, table: &TableSchema) -> Result<Word, ConditionError> {
    let (row, path) = (Word::parse(typed)?, table.path());
    if row.text.is_empty() && !row.is_quoted {
        return Err(format!("`{path}[]` needs a row's name or id in its brackets").into());
    }
    let has_names = table.name_field().or(table.field_index("name")).is_some();
    if !has_names && row.text.parse::<u64>().is_err() {
        return Err(
            format!("`{}` is not an id, and the rows of `{path}` have no names", row.text).into()
        );
    }
    Ok(row)
}

/// The longest name of a field, or of a struct that was flattened, that some text starts with.
fn field_at<'t>(text: &str, table: &'t TableSchema) -> Option<&'t str> {
    let names = table.fields.iter().flat_map(|field| {
        let structs = field.name.match_indices('.').map(|(at, _)| &field.name[..at]);
        structs.chain([&*field.name])
    });
    let fitting = names.filter(|name| !name.is_empty() && strip_name(text, name).is_some());
    fitting.max_by_key(|name| (name.len(), text.starts_with(name)))
}

fn read_field<'a>(
    path: &mut FieldPath,
    text: &'a str,
    table: &TableSchema,
) -> Result<&'a str, ConditionError> {
    let unknown = |name: &str| {
        let suggestion = suggest(name, table.field_names());
        ConditionError::from(format!("`{}` has no field `{name}`; {suggestion}", table.name))
    };
    let name = field_at(text, table).ok_or_else(|| unknown(after_name(text).0))?;
    let rest = &text[name.len()..];
    let under = table.fields.iter().enumerate().filter_map(|(index, field)| {
        Some((Text::from(field.name.strip_prefix(name)?.strip_prefix('.')?), index))
    });
    (path.field, path.under) = (table.field_index(name), under.collect());
    path.column = path.field.map(|field| table.fields[field].clone());
    path.field_name = path.column.as_ref().map(|column| column.name.clone());
    path.holds = path.column.as_ref().map_or(FieldType::Map, |column| column.holds);
    match rest.strip_prefix('.') {
        Some(member) if !path.under.is_empty() => {
            Err(unknown(&format!("{name}.{}", after_name(member).0)))
        }
        _ if path.field.is_none() && rest.starts_with('[') => {
            Err(format!("`{name}` is a struct, and not a list").into())
        }
        _ => Ok(rest),
    }
}

/// Gives the text after the `.PART` or `[PART]` that some text starts with, if it does.
fn read_part<'a>(
    path: &mut FieldPath,
    text: &'a str,
    stars: &mut Stars,
) -> Result<Option<&'a str>, ConditionError> {
    let dotted = text.strip_prefix('.').map(after_name).filter(|(part, _)| !part.is_empty());
    let Some((part, rest)) = dotted.or_else(|| bracketed(text)) else { return Ok(None) };
    let (axes, typed) = (path.components(), &text[..text.len() - rest.len()]);
    let name = path.column.as_ref().map_or("this", |column| &column.name);
    let is_axis = axes.iter().any(|axis| axis.eq_ignore_ascii_case(part))
        || part.parse().is_ok_and(|index: usize| index < axes.len());
    let holds = match path.holds {
        FieldType::List | FieldType::Map | FieldType::Any | FieldType::Unset => FieldType::Any,
        _ if axes.is_empty() => {
            let kind = if dotted.is_some() { "vector" } else { "list" };
            return Err(format!("`{name}` is not a {kind}, so it has no `{typed}`").into());
        }
        _ if is_axis || part == "*" => FieldType::Float,
        _ => return Err(format!("`{name}` has only `.{}`", axes.join("`, `.")).into()),
    };
    let index = if part == "*" {
        Index::Each(stars.after(path)?)
    } else {
        Index::One(Word::parse(part)?.text)
    };
    path.parts.push(index);
    path.column.take_if(|_| holds == FieldType::Any);
    (path.holds, path.under) = (holds, Vec::new());
    Ok(Some(rest))
}

fn tables(schema: &Schema) -> impl Iterator<Item = Found<'_>> {
    (0..=u16::MAX).map(TableId).zip(schema.tables.iter().map(|table| &**table))
}

pub(crate) fn find_table<'a>(name: &str, schema: &'a Schema) -> Result<Found<'a>, ConditionError> {
    let alike = tables(schema).filter(|(_, table)| table.path().eq_ignore_ascii_case(name.trim()));
    alike.min_by_key(|(_, table)| table.path() != name.trim()).ok_or_else(|| {
        let suggestion = suggest(name, schema.tables.iter().map(|table| table.path()));
        format!("there is no table `{name}`; {suggestion}").into()
    })
}

/// The one table that has a field, with which a text starts.
fn owner_of<'a>(text: &str, schema: &'a Schema) -> Result<Found<'a>, ConditionError> {
    let outer = || tables(schema).filter(|(_, table)| table.world.is_empty());
    let mut owners = Vec::from_iter(outer().filter(|(_, table)| field_at(text, table).is_some()));
    owners.sort_by_key(|(_, table)| !table.is_root());
    let (name, rest) =
        text.split_at(text.find(|c| !is_in_name(c) && c != '.' && c != '/').unwrap_or(text.len()));
    let start = after_name(text).0;
    // `players` is a table, though a part has a list of that name.
    let is_table = |owner: &TableSchema| {
        let field = field_at(text, owner).and_then(|name| owner.field_index(name));
        find_table(start, schema).is_ok()
            && field.is_some_and(|field| owner.fields[field].holds == FieldType::List)
    };
    let hint = match owners[..] {
        [owner, ..] if owner.1.is_root() => return Ok(owner),
        [owner] if !owner.1.inferred && !is_table(owner.1) => return Ok(owner),
        _ if rest.trim_start().starts_with('[') => {
            find_table(name, schema)?;
            return Err(format!("the `[` after `{name}` is never closed").into());
        }
        _ if find_table(start, schema).is_ok() => {
            format!("; `{start}` is a table, so name a row: `{start}[0]{}`", &name[start.len()..])
        }
        [] => {
            let nearest = nearest(name, outer().flat_map(|(_, table)| table.field_names()));
            nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
        }
        _ => {
            let names = Vec::from_iter(owners.iter().map(|(_, table)| &*table.name));
            format!("; `{}` is a field of `{}`", name.to_lowercase(), names.join("`, `"))
        }
    };
    let shown = if name.is_empty() { text } else { name };
    Err(format!("`{shown}` names no value, as `TABLE[ROW].FIELD` does{hint}").into())
}
