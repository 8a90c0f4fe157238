//! A rule's conditions, and the names in them. One with a wrong name would never hold, or always.

use tintype_kernel::Text;

use super::variables;
use crate::level::{Reader, Reference, Section};

/// The tables whose rows do not go by the names of a level's things.
const OF_OTHER_NAMES: [&str; 10] = [
    "rules",
    "guards",
    "waits",
    "sounds",
    "groups",
    "photos",
    "prefabs",
    "cues",
    "views",
    "templates",
];

pub(super) fn read(reader: &Reader, section: &Section, key: &'static str) -> Vec<Text> {
    let texts = section.texts(key).unwrap_or_default();
    if let Some(advice) = texts.iter().find_map(|text| advice_for_bare_name(reader, text)) {
        section.error(key, advice);
        return Vec::new();
    }
    for (table, name) in texts.iter().flat_map(|text| rows_in(text)) {
        let name = Reference { name: name.into(), span: section.span_of(key) };
        match table {
            "variables" => variables::require(reader, &name),
            _ if OF_OTHER_NAMES.contains(&table) || name.name.starts_with("shot") => {}
            _ if reader.game().schema().tables.iter().any(|known| &*known.name == table) => {
                reader.expect(&name)
            }
            _ => {}
        }
    }
    reader.conditions(section, key)
}

/// Each `table[name]`, unless the name is an id or a `*`.
fn rows_in(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let row = |(at, _): (usize, &str)| {
        let table =
            text[..at].rsplit(|c: char| !c.is_alphanumeric() && !"_./".contains(c)).next()?;
        Some((table, text[at + 1..].split_once(']')?.0.trim().trim_matches(['"', '\''])))
    };
    text.match_indices('[')
        .filter_map(row)
        .filter(|(_, name)| *name != "*" && name.parse::<u64>().is_err())
}

/// People expect a variable or a signal to be tested by its name alone.
fn advice_for_bare_name(reader: &Reader, text: &str) -> Option<String> {
    let first =
        text.strip_prefix("not ").unwrap_or(text).split(['=', '<', '>', '!']).next()?.trim();
    let is_own = |name: &str| reader.drafts.iter().any(|draft| &*draft.object.name == name);
    let is_field = |name: &str| {
        reader.game().schema().tables.iter().any(|table| table.field_index(name).is_some())
    };
    match first {
        _ if variables::is_declared(reader, first) => {
            Some(format!("a variable is tested as `variables[{first}].value`"))
        }
        _ if is_own(first) && !is_field(first) => Some(format!(
            "`{first}` is a thing; test its signal as `signals[{first}].on`, or a field as `objects[{first}].visible`"
        )),
        _ => None,
    }
}
