//! A level's tables, and the things that they stand for.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec3;
use serde_json::Value;
use tintype_kernel::Text;
use tintype_services::Pose;
use tintype_services::level::{Entry, Outline};

use super::rewrite::{Home, Rewrite};
use super::values::{self, Keys};

pub(super) const PLAYER: &str = "player";
/// The kind of the level's top.
pub(super) const LEVEL: &str = "level";

/// A thing, by what stays the same when the level is read again.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pick {
    pub name: Text,
    pub kind: String,
}

impl Pick {
    pub(super) fn new(kind: &str, name: &str) -> Self {
        Self { kind: kind.into(), name: name.into() }
    }
}

pub(super) struct Table {
    pub kind: String,
    /// With those that it inherits, and without.
    pub keys: Keys,
    pub own: Keys,
    pub names: Vec<Text>,
    pub home: Home,
    /// Its text in the level's own file.
    pub span: Option<Range<usize>>,
    pub is_included: bool,
}

#[derive(Default)]
pub(super) struct Tables {
    pub all: Vec<Table>,
    pub templates: Keys,
    places: BTreeMap<Pick, (usize, usize)>,
}

/// One of those that a table stands for.
#[derive(Clone, Copy)]
pub(super) struct Thing<'a> {
    pub table: &'a Table,
    pub member: usize,
}

impl Tables {
    /// `text` is that of the level's own file.
    pub(super) fn of(Outline { top, templates, entries, .. }: Outline, text: &str) -> Self {
        let own = toml::from_str::<Keys>(text).unwrap_or_default();
        let single = |kind: &str, home, keys, own| Table {
            kind: kind.into(),
            keys,
            own,
            names: vec![kind.into()],
            home,
            span: None,
            is_included: true,
        };
        let [player, own_player] =
            [&top, &own].map(|top| values::keys(top.get(PLAYER).cloned().unwrap_or_default()));
        let listed =
            entries.into_iter().map(|Entry { kind, keys, names, own, is_included, .. }| {
                let name = keys.get("name").and_then(Value::as_str).map(String::from);
                let home = own.as_ref().map_or(Home::Included(kind.clone(), name), |own| {
                    Home::Own(kind.clone(), own.index)
                });
                let (span, own) = own.map(|own| (own.span, own.keys)).unzip();
                Table { kind, keys, own: own.unwrap_or_default(), names, home, span, is_included }
            });
        let singles =
            [single(LEVEL, Home::Top, top, own), single(PLAYER, Home::Player, player, own_player)];
        let all = Vec::from_iter(singles.into_iter().chain(listed));
        let members = all.iter().enumerate().flat_map(|(index, table)| {
            table
                .names
                .iter()
                .enumerate()
                .map(move |(member, name)| (Pick::new(&table.kind, name), (index, member)))
        });
        Self { places: members.collect(), all, templates }
    }

    pub(super) fn get(&self, pick: &Pick) -> Option<Thing<'_>> {
        self.places.get(pick).map(|&(table, member)| Thing { table: &self.all[table], member })
    }

    /// The thing of a name. Only rules and views may share one with another.
    pub(super) fn named(&self, name: &str) -> Option<Thing<'_>> {
        let alike =
            self.places.range(Pick::new("", name)..).take_while(|(pick, _)| &*pick.name == name);
        alike
            .filter_map(|(pick, _)| self.get(pick))
            .min_by_key(|thing| ["rule", "view", LEVEL].contains(&&*thing.table.kind))
    }

    /// The first thing of each table that has a name or a tag.
    pub(super) fn called<'a>(&'a self, label: &'a str) -> impl Iterator<Item = Thing<'a>> {
        let has = move |table: &&Table| {
            ["name", "tags"]
                .iter()
                .any(|key| values::as_names(table.key(key)).any(|own| own == label))
        };
        let named = self.named(label);
        named
            .into_iter()
            .chain(self.all.iter().filter(move |_| named.is_none()).filter(has).map(Table::first))
    }

    /// A name that nothing has, and that is not among some more.
    pub(super) fn free_name(&self, wanted: &str, taken: &[Pick]) -> String {
        let stem = wanted
            .rsplit_once(' ')
            .filter(|(_, number)| number.parse::<u32>().is_ok())
            .map_or(wanted, |(stem, _)| stem);
        let stem = stem.replace(['~', '[', ']', '#'], "_");
        let mut names =
            (1..).map(|number| if number == 1 { stem.clone() } else { format!("{stem} {number}") });
        names
            .find(|name| {
                self.called(name).next().is_none() && taken.iter().all(|pick| *pick.name != **name)
            })
            .unwrap_or_default()
    }
}

impl Table {
    pub(super) fn key(&self, key: &str) -> &Value {
        self.keys.get(key).unwrap_or(&Value::Null)
    }

    pub(super) fn first(&self) -> Thing<'_> {
        Thing { table: self, member: 0 }
    }

    /// Sets a key, or one inside a table that a key has. Null takes it away.
    pub(super) fn set(
        &self,
        path: &[String],
        value: Value,
        file: &mut Rewrite,
    ) -> Result<(), String> {
        fn put(table: &mut Value, path: &[String], value: Value) {
            let [key, rest @ ..] = path else { return *table = value };
            let mut keys = values::keys(table.take());
            put(keys.entry(key).or_insert(Value::Null), rest, value);
            keys.retain(|_, value| !value.is_null());
            *table = if keys.is_empty() { Value::Null } else { keys.into() };
        }
        let [key, inner @ ..] = path else { return Ok(()) };
        let mut whole = self.own.get(key).cloned().unwrap_or_default();
        put(&mut whole, inner, value);
        file.set(&self.home, key, &whole)
    }
}

impl<'a> Thing<'a> {
    pub(super) fn name(self) -> &'a Text {
        &self.table.names[self.member]
    }

    pub(super) fn pick(self) -> Pick {
        Pick::new(&self.table.kind, self.name())
    }

    /// Its table's `at`, if that alone gives each member its place, so that one can be changed by itself.
    pub(super) fn places(self) -> Option<&'a Vec<Value>> {
        self.table.key("at").as_array().filter(|_| self.table.key("array").is_null())
    }

    /// The names of all that move with it because its table places them together.
    pub(super) fn fellows(self) -> &'a [Text] {
        if self.places().is_some() { std::slice::from_ref(self.name()) } else { &self.table.names }
    }

    /// Where its keys put it, in its parent's space. `None` if they say nothing of that.
    pub(super) fn written_pose(self) -> Option<Pose> {
        let table = self.table;
        if let Some(eye) = eye_of(&table.keys) {
            return Some(eye);
        }
        let keys = table.key("nodes").get(0).and_then(Value::as_object).unwrap_or(&table.keys);
        let read = |key| keys.get(key).and_then(values::as_vector);
        let at = self.places().and_then(|places| values::as_vector(places.get(self.member)?));
        let position = read("position")
            .into_iter()
            .chain(at)
            .reduce(|a, b| a + b)
            .or((table.kind == PLAYER).then_some(Vec3::ZERO))?;
        let yaw = Vec3::X * values::as_f32(table.key("yaw")).unwrap_or(0.0);
        let Vec3 { x: yaw, y: pitch, z: roll } = read("rotation").unwrap_or(yaw);
        Some(Pose::new(position, yaw, pitch, roll))
    }
}

/// The pose of an `eye` and a `target`.
pub(super) fn eye_of(keys: &Keys) -> Option<Pose> {
    Pose::looking_at(values::as_vector(keys.get("eye")?)?, values::as_vector(keys.get("target")?)?)
}
