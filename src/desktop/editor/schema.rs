//! What the editor knows of each kind of thing: only what the mechanics' reading of levels has told the schema.

use std::collections::BTreeMap;

use serde_json::Value;

use super::tables::{LEVEL, PLAYER, Table};
use super::values::{self, Keys};
use crate::program;

pub(super) struct Schema(Value);

/// A name that one of a table's keys has, however deep.
pub(super) struct Mention<'a> {
    pub key: &'a str,
    pub name: &'a str,
}

impl Schema {
    pub(super) fn of_game() -> Self {
        Self(program::game().level_schema())
    }

    /// Those that a level has a list of.
    pub(super) fn kinds(&self) -> impl Iterator<Item = &str> {
        let top = self.0["properties"].as_object().into_iter().flatten();
        top.filter(|(_, key)| key["items"]["properties"].is_object()).map(|(kind, _)| &**kind)
    }

    /// Each key's schema, by its name.
    pub(super) fn keys_of(&self, kind: &str) -> &Value {
        match kind {
            LEVEL => &self.0["properties"],
            PLAYER => &self.0["properties"][PLAYER]["properties"],
            _ => &self.0["properties"][kind]["items"]["properties"],
        }
    }

    pub(super) fn has(&self, kind: &str, key: &str) -> bool {
        !self.keys_of(kind)[key].is_null()
    }

    /// A key may also be known only for some things of a kind, as `power` is for what is animated.
    pub(super) fn always_has(&self, kind: &str, key: &str) -> bool {
        self.keys_of(kind)[key].as_object().is_some_and(|facts| !facts.is_empty())
    }

    /// The keys that a kind must have, with their examples. Names are left for its designer to point at.
    pub(super) fn required(&self, kind: &str) -> Keys {
        let keys = self
            .keys_of(kind)
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, schema)| !names_things(schema));
        keys.filter_map(|(key, schema)| {
            Some((key.clone(), values::from_toml(schema["x-example"].as_str()?)?))
        })
        .collect()
    }

    pub(super) fn mentions<'a>(&self, table: &'a Table) -> Vec<Mention<'a>> {
        fn gather<'a>(
            key: &'a str,
            value: &'a Value,
            schema: &Value,
            found: &mut Vec<Mention<'a>>,
        ) {
            match value {
                Value::String(name) if names_things(schema) => found.push(Mention { key, name }),
                Value::Array(items) => {
                    items.iter().for_each(|item| gather(key, item, schema, found))
                }
                Value::Object(keys) => keys.iter().for_each(|(inner, value)| {
                    gather(key, value, inner_schema(schema, inner), found)
                }),
                _ => {}
            }
        }
        let mut found = Vec::new();
        table.keys.iter().for_each(|(key, value)| {
            gather(key, value, &self.keys_of(&table.kind)[key], &mut found)
        });
        found
    }
}

pub(super) fn names_things(schema: &Value) -> bool {
    schema["format"] == "name"
}

/// That of a key in a table, or in the tables of a list.
fn inner_schema<'a>(schema: &'a Value, key: &str) -> &'a Value {
    &schema.get("items").unwrap_or(schema)["properties"][key]
}

/// Old names, each with what it is to be.
pub(super) type Renaming = BTreeMap<String, String>;

/// Changes each mention of some names in a value, also as the `table[name]` of a condition.
pub(super) fn rename(value: &mut Value, schema: &Value, names: &Renaming) {
    match value {
        Value::String(name) if names_things(schema) => {
            *name = names.get(name).unwrap_or(name).clone()
        }
        Value::String(text) => {
            let mut parts = Vec::from_iter(text.split('[').map(String::from));
            for at in 1..parts.len() {
                let end = parts[at]
                    .find([']', '~'])
                    .filter(|_| parts[at - 1].ends_with(char::is_alphabetic));
                if let Some((end, new)) = end.and_then(|end| {
                    Some((end, names.get(parts[at][..end].trim().trim_matches('"'))?))
                }) {
                    parts[at].replace_range(..end, new);
                }
            }
            *text = parts.join("[");
        }
        Value::Array(items) => items.iter_mut().for_each(|item| rename(item, schema, names)),
        Value::Object(keys) => {
            keys.iter_mut().for_each(|(key, value)| rename(value, inner_schema(schema, key), names))
        }
        _ => {}
    }
}
