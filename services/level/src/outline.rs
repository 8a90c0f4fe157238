//! A level's tables as they are once includes and templates have been applied, for an editor.

use std::ops::Range;

use serde::Deserialize;
use serde_json::{Map, Value};
use tintype_kernel::Text;
use toml::Spanned;
use toml::de::{DeValue, ValueDeserializer};

use crate::limits::MAX_THINGS;
use crate::{Bundle, Findings, Problem, likeness};

/// What a level's files say, whether or not it is right.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outline {
    /// The keys of the top, without the lists of tables.
    pub top: Map<String, Value>,
    /// Each template's own keys.
    pub templates: Map<String, Value>,
    /// The tables of those lists.
    pub entries: Vec<Entry>,
}

/// One table of a list such as `[[object]]`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The list's key.
    pub kind: String,
    /// Its keys, with those that it inherits.
    pub keys: Map<String, Value>,
    /// The name of each thing that it stands for.
    pub names: Vec<Text>,
    /// Its table in the level's own file, unless it is only included.
    pub own: Option<OwnTable>,
    /// Whether a file that the level includes has it.
    pub is_included: bool,
}

/// A table that the level's own file has.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OwnTable {
    /// Its place in that file's list.
    pub index: usize,
    /// Its text, from its header or brace to its last value.
    pub span: Range<usize>,
    /// The keys that are written there.
    pub keys: Map<String, Value>,
}

impl Outline {
    /// Only TOML that cannot be parsed is an error.
    pub fn of(bundle: &Bundle) -> Result<Self, Problem> {
        let (mut merged, own, mut outline) = (bundle.merged()?, bundle.own()?, Self::default());
        outline.templates = merged.get("template").map(keys_of).unwrap_or_default();
        likeness::apply(&mut merged, &Findings::new(bundle))?;
        for (kind, value) in &merged {
            let kind = kind.get_ref().as_ref();
            let is_of_tables =
                |items: &&[Spanned<DeValue>]| items.iter().all(|it| it.get_ref().is_table());
            let Some(tables) = items(value).filter(|_| kind != "hint").filter(is_of_tables) else {
                outline.top.insert(kind.into(), json(value));
                continue;
            };
            let written = own.get(kind).and_then(items).unwrap_or_default();
            let mut counted = 0;
            for table in tables {
                let keys = keys_of(table);
                let place = written.binary_search_by_key(&table.span().start, |it| it.span().start);
                let is_same =
                    |it: &Spanned<DeValue>| name_of(it).is_some() && name_of(it) == name_of(table);
                let own = place.ok().or_else(|| written.iter().position(is_same)).map(|index| {
                    let span = written[index].span().start..end_of(&written[index]);
                    OwnTable { index, span, keys: keys_of(&written[index]) }
                });
                let count =
                    members(&keys).map(|count| count.min(MAX_THINGS.saturating_sub(counted)));
                let name = |number: usize| match (name_of(table), count) {
                    (Some(name), Some(_)) => format!("{name}-{number}").into(),
                    (Some(name), None) => name.into(),
                    (None, _) => format!("{kind}{}", counted + number).into(),
                };
                let names = Vec::from_iter((1..=count.unwrap_or(1).max(1)).map(name));
                counted += names.len();
                outline.entries.push(Entry {
                    kind: kind.into(),
                    keys,
                    names,
                    own,
                    is_included: place.is_err(),
                });
            }
        }
        Ok(outline)
    }
}

fn items<'a, 'b>(value: &'a Spanned<DeValue<'b>>) -> Option<&'a [Spanned<DeValue<'b>>]> {
    value.get_ref().as_array().map(|items| &items[..])
}

fn name_of<'a>(table: &'a Spanned<DeValue>) -> Option<&'a str> {
    Some(table.get_ref().get("name")?.get_ref().as_str()?.trim())
}

fn json(value: &Spanned<DeValue>) -> Value {
    Value::deserialize(ValueDeserializer::from(value.clone())).unwrap_or_default()
}

fn keys_of(table: &Spanned<DeValue>) -> Map<String, Value> {
    if let Value::Object(keys) = json(table) { keys } else { Map::new() }
}

/// The span of a table with a header is only that.
fn end_of(value: &Spanned<DeValue>) -> usize {
    let in_table = value.get_ref().as_table().into_iter().flat_map(|table| table.values());
    in_table.chain(items(value).unwrap_or_default()).map(end_of).fold(value.span().end, usize::max)
}

/// How many things a table stands for, if it has an `at` or an `array`.
fn members(keys: &Map<String, Value>) -> Option<usize> {
    let places = keys.get("at").and_then(Value::as_array).map(Vec::len);
    let rows = keys
        .get("array")
        .map(|rows| rows.as_array().map_or(std::slice::from_ref(rows), |rows| rows));
    let counts =
        rows.into_iter().flatten().map(|row| row["count"].as_f64().unwrap_or(1.0) as usize);
    counts.chain(places).reduce(usize::saturating_mul)
}
