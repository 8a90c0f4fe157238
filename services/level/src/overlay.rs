//! Laying one table over another, as a file does over its includes and a thing over its template.

use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

/// Lays a table over another. Tables are merged, lists of tables are joined, and the rest is replaced.
pub(crate) fn overlay<'a>(under: &mut DeTable<'a>, over: DeTable<'a>) {
    // A thing has one shape, so a new one takes the place of the old and of its keys.
    const SHAPES: [[&str; 2]; 4] =
        [["box"; 2], ["sphere"; 2], ["shape", "size"], ["model", "node"]];
    if SHAPES.iter().any(|[shape, _]| over.contains_key(*shape)) {
        for keys in SHAPES {
            if under.contains_key(keys[0]) && !over.contains_key(keys[0]) {
                keys.into_iter().for_each(|key| drop(under.remove(key)));
            }
        }
    }
    for (key, mut value) in over {
        match (under.remove(&key).map(Spanned::into_inner), value.get_mut()) {
            (Some(DeValue::Table(mut old)), DeValue::Table(new)) => {
                overlay(&mut old, std::mem::replace(new, DeTable::new()));
                *new = old;
            }
            (Some(DeValue::Array(old)), DeValue::Array(new))
                if old.first().is_some_and(|item| item.get_ref().is_table()) =>
            {
                *new = joined(old, std::mem::replace(new, DeArray::new()));
            }
            _ => {}
        }
        under.insert(key, value);
    }
}

/// One list after another. A table that has the name of an earlier one is laid over that.
fn joined<'a>(mut old: DeArray<'a>, new: DeArray<'a>) -> DeArray<'a> {
    let name = |item: &Spanned<DeValue>| {
        Some(item.get_ref().get("name")?.get_ref().as_str()?.trim().to_owned())
    };
    let mut places = std::collections::BTreeMap::from_iter(
        old.iter().enumerate().filter_map(|(i, item)| Some((name(item)?, i))),
    );
    for item in new {
        match (
            name(&item).and_then(|name| places.remove(&name)).map(|i| old.as_mut()[i].get_mut()),
            item.get_ref(),
        ) {
            (Some(DeValue::Table(under)), DeValue::Table(over)) => overlay(under, over.clone()),
            _ => old.push(item),
        }
    }
    old
}
