//! Changes to a level's TOML that leave all the rest of its text as it is.

use std::ops::Range;

use serde_json::Value;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, TableLike};

use super::values::{self, Keys};

/// Where a table is written.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Home {
    Top,
    Player,
    /// In the list of a kind, at an index.
    Own(String, usize),
    /// Only in an included file. A table of its kind and its name changes it, if it has a name.
    Included(String, Option<String>),
}

pub(super) struct Rewrite {
    document: DocumentMut,
    has_crlf: bool,
}

impl Rewrite {
    pub(super) fn of(text: &str) -> Result<Self, String> {
        let document =
            text.parse().map_err(|_| "The file is not valid TOML; mend that first, or undo.")?;
        Ok(Self { document, has_crlf: text.contains("\r\n") })
    }

    pub(super) fn finish(self) -> String {
        let text = self.document.to_string();
        if self.has_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
    }

    /// Null takes the key away.
    pub(super) fn set(&mut self, home: &Home, key: &str, value: &Value) -> Result<(), String> {
        self.table(home).map(|table| set_in(table, key, value))
    }

    /// Takes an item out of a list that a table has written. The other items keep their comments.
    pub(super) fn remove_item(&mut self, home: &Home, key: &str, index: usize) {
        let list = self
            .table(home)
            .ok()
            .and_then(|table| table.as_table_like_mut()?.get_mut(key)?.as_array_mut());
        let Some(list) = list.filter(|list| index < list.len()) else { return };
        // An item's prefix has the comment of the line before it.
        let prefix = list
            .remove(index)
            .decor()
            .prefix()
            .and_then(|it| it.as_str())
            .unwrap_or_default()
            .to_owned();
        let last_line = |text: &str| text.rsplit('\n').next().unwrap_or_default().to_owned();
        match (list.get_mut(index), prefix.rsplit_once('\n')) {
            (Some(next), _) => next.decor_mut().set_prefix(prefix),
            (None, Some((comments, _))) => list.set_trailing(format!(
                "{comments}\n{}",
                last_line(list.trailing().as_str().unwrap_or_default())
            )),
            (None, None) => {}
        }
    }

    fn table(&mut self, home: &Home) -> Result<&mut Item, String> {
        let table = match home {
            Home::Top => Some(self.document.as_item_mut()),
            Home::Player => Some(self.document.entry("player").or_insert(toml_edit::table())),
            Home::Own(kind, index) => {
                self.document.get_mut(kind).and_then(|list| list.get_mut(index))
            }
            Home::Included(_, None) => {
                return Err("It is in an included file, and has no name to be changed by.".into());
            }
            Home::Included(kind, Some(name)) => {
                let is_it = |table: &Item| table.get("name").and_then(Item::as_str) == Some(name);
                let own =
                    (0..).map_while(|index| self.document.get(kind)?.get(index)).position(is_it);
                let index = own.unwrap_or_else(|| {
                    self.add(kind, &Keys::from_iter([("name".into(), name.clone().into())]))
                });
                return self.table(&Home::Own(kind.clone(), index));
            }
        };
        Ok(table.ok_or("Its table is gone from the file.")?)
    }

    /// Adds a table at the end of a kind's list, in that list's style, and gives its index.
    pub(super) fn add(&mut self, kind: &str, keys: &Keys) -> usize {
        let list = self.document.entry(kind).or_insert(ArrayOfTables::new().into());
        if let Some(items) = list.as_array_mut() {
            push(items, values::to_toml(&keys.clone().into()));
            return items.len() - 1;
        }
        let table = Table::from_iter(
            values::in_order(keys).into_iter().map(|(key, value)| (key, values::to_toml(value))),
        );
        list.as_array_of_tables_mut().map_or(0, |tables| {
            tables.push(table);
            tables.len() - 1
        })
    }
}

fn set_in(table: &mut Item, key: &str, value: &Value) {
    // The space before the closing brace is the last value's.
    let last_suffix = |table: &mut dyn TableLike, suffix: &str| {
        let last = table.iter_mut().last().and_then(|(_, item)| item.as_value_mut());
        let is_plain = |last: &&mut toml_edit::Value| {
            last.decor()
                .suffix()
                .and_then(|it| it.as_str())
                .is_some_and(|it| it.trim_matches(' ').is_empty())
        };
        last.filter(is_plain).into_iter().for_each(|last| last.decor_mut().set_suffix(suffix));
    };
    let is_inline = table.is_inline_table();
    let Some(table) = table.as_table_like_mut() else { return };
    match table.get_mut(key) {
        Some(old) if !value.is_null() => update(old, value),
        _ if value.is_null() => {
            table.remove(key);
            is_inline.then(|| last_suffix(table, " "));
        }
        _ => {
            is_inline.then(|| last_suffix(table, ""));
            table.insert(key, values::to_toml(value).into());
        }
    }
}

/// Rewrites only the parts of a value that differ.
fn update(old: &mut Item, new: &Value) {
    let length = (0..).map_while(|index: usize| old.get(index)).count();
    match new {
        Value::Object(keys) if old.is_table_like() => {
            let written = old.as_table_like().into_iter().flat_map(|table| table.iter());
            let gone = Vec::from_iter(
                written.map(|(key, _)| key.to_owned()).filter(|key| !keys.contains_key(key)),
            );
            gone.iter().for_each(|key| set_in(old, key, &Value::Null));
            values::in_order(keys).into_iter().for_each(|(key, value)| set_in(old, key, value));
        }
        Value::Array(items)
            if length > 0 && (items.len() == length || items.len() > length && old.is_array()) =>
        {
            items
                .iter()
                .take(length)
                .enumerate()
                .for_each(|(index, item)| update(&mut old[index], item));
            old.as_array_mut().into_iter().for_each(|list| {
                items[length..].iter().for_each(|item| push(list, values::to_toml(item)))
            });
        }
        _ => {
            let mut value = values::to_toml(new);
            let number = |value: &toml_edit::Value| {
                value.as_float().or(value.as_integer().map(|whole| whole as f64))
            };
            let is_same = |old: &toml_edit::Value| {
                number(old) == number(&value)
                    && (old.as_str(), old.as_bool()) == (value.as_str(), value.as_bool())
            };
            if !old.as_value().is_some_and(|old| {
                !old.is_array()
                    && !old.is_inline_table()
                    && !new.is_array()
                    && !new.is_object()
                    && is_same(old)
            }) {
                *value.decor_mut() =
                    old.as_value().map(|old| old.decor().clone()).unwrap_or_default();
                *old = value.into();
            }
        }
    }
}

/// On a line of its own, if the last item is.
fn push(list: &mut Array, mut item: toml_edit::Value) {
    let prefix =
        list.iter().last().and_then(|last| last.decor().prefix()?.as_str()).unwrap_or_default();
    let Some((_, indent)) = prefix.rsplit_once('\n') else { return list.push(item) };
    let indent = indent.to_owned();
    // What stands after the last item, such as its comment, stays on that line.
    let last = list.len() - 1;
    let mut after = list
        .get(last)
        .and_then(|last| last.decor().suffix()?.as_str())
        .unwrap_or_default()
        .to_owned();
    after += list.trailing().as_str().unwrap_or_default();
    let (comments, closing) = after
        .rsplit_once('\n')
        .map_or((&*after, String::new()), |(comments, closing)| (comments, format!("\n{closing}")));
    list.get_mut(last).into_iter().for_each(|last| last.decor_mut().set_suffix(""));
    item.decor_mut().set_prefix(format!("{comments}\n{indent}"));
    list.push_formatted(item);
    list.set_trailing(closing);
}

/// A text without some of its tables. Their lines go, and the comments on other lines stay.
pub(super) fn without(text: &str, mut tables: Vec<Range<usize>>) -> String {
    let mut text = text.to_owned();
    tables.sort_by_key(|table| std::cmp::Reverse(table.start));
    tables.dedup();
    for Range { mut start, mut end } in tables {
        let blank = |text: &str| text.len() - text.trim_start_matches([' ', '\t']).len();
        end += blank(&text[end..]);
        if text[end..].starts_with(',') {
            end += 1 + blank(&text[end + 1..]);
        }
        let line = text[..start].rfind('\n').map_or(0, |at| at + 1);
        if text[line..start].trim().is_empty()
            && (text[end..].starts_with(['\r', '\n', '#']) || end == text.len())
        {
            end = text[end..].find('\n').map_or(text.len(), |at| end + at + 1);
            let is_gap = |rest: &str| rest.is_empty() || rest.starts_with(['\r', '\n']);
            let above = ["\n\r\n", "\n\n"]
                .into_iter()
                .find(|gap| text[..line].ends_with(gap) && is_gap(&text[end..]));
            start = line - above.map_or(0, |gap| gap.len() - 1);
        }
        text.replace_range(start..end, "");
    }
    text
}
