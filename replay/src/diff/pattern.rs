//! The names of what a comparison ignores or tolerates.

use tintype_kernel::{Difference, Schema};

use crate::ConditionError;
use crate::path::word::{Word, bracketed};
use crate::text::suggest;

/// A field of a row, or with no `row`, of any.
struct Place<'a> {
    table: &'a str,
    is_root: bool,
    row: Option<&'a Difference>,
    field: &'a str,
}

/// Whether a pattern names a field that differs, or something that has it.
pub(super) fn covers(pattern: &str, difference: &Difference) -> bool {
    let Difference { table, field, within, is_in_root, .. } = difference;
    let field = format!("{field}{within}");
    Place { table, is_root: *is_in_root, row: Some(difference), field: &field }.is_under(pattern)
}

/// Fails unless a pattern could cover something in one of some schemas.
pub(super) fn check(pattern: &str, schemas: &[&Schema]) -> Result<(), ConditionError> {
    let mut known = Vec::new();
    for table in schemas.iter().flat_map(|schema| &schema.tables) {
        let path = table.path();
        known.push(path.clone());
        for field in table.fields.iter().map(|field| &*field.name).chain([table.id_label()]) {
            let place = Place { table: &path, is_root: table.is_root(), row: None, field };
            // Within an inferred field, the schema does not say what there is.
            let starts = pattern.match_indices(['.', '[']).map(|(at, _)| &pattern[..at]);
            let mut starts = starts.filter(|start| table.inferred && start.ends_with(field));
            if place.is_under(pattern) || starts.any(|start| place.is_under(start)) {
                return Ok(());
            }
            for end in field.match_indices('.').map(|(at, _)| at).chain([field.len()]) {
                known.extend([&*path, "*"].map(|table| format!("{table}.{}", &field[..end])));
            }
            known.extend(table.is_root().then(|| field.to_owned()));
        }
    }
    let row = pattern.find('[').and_then(|at| Some((&pattern[..at], bracketed(&pattern[at..])?)));
    let in_any = format!("*.{pattern}");
    let suggestion = match row {
        Some((table, (row, rest))) => suggest(&format!("{table}{rest}"), &known)
            .replace(&format!("`{table}."), &format!("`{table}[{row}].")),
        None => suggest(if known.contains(&in_any) { &in_any } else { pattern }, &known),
    };
    Err(format!("there is no `{pattern}`; {suggestion}").into())
}

impl Place<'_> {
    fn is_under(&self, pattern: &str) -> bool {
        if starts(self.table, pattern) || self.is_root && starts(self.field, pattern) {
            return true;
        }
        let Some(rest) = pattern.strip_prefix(self.table).or(pattern.strip_prefix('*')) else {
            return false;
        };
        let (row, rest) = bracketed(rest).unwrap_or(("*", rest));
        let is_row = |difference: &Difference| {
            Word::parse(row).is_ok_and(|Word { text, .. }| {
                difference.name.as_ref() == Some(&text) || text.parse() == Ok(difference.row.0)
            })
        };
        (row == "*" || self.row.is_none_or(is_row))
            && rest.strip_prefix('.').map_or(rest.is_empty(), |field| starts(self.field, field))
    }
}

/// Whether a path is another, or leads on from it.
fn starts(path: &str, start: &str) -> bool {
    path.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}
