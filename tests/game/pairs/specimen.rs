//! A mechanic's specimen: the least level that shows it, and a script that must hold however that is treated.

use std::path::{Path, PathBuf};

use glam::Vec3;
use serde::Deserialize;
use toml::{Table, Value};

use super::stage::Treatment;
use crate::mechanics::{folders, levels_in};

/// The keys that scaling multiplies.
const SIZES: [&str; 4] = ["box", "sphere", "size", "height"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Specimen {
    pub mechanic: String,
    #[serde(default)]
    pub cannot_be: Vec<Treatment>,
    /// For a player who stands at the origin. `@` stands for a copy's suffix, and `within NAME X..X Y..Y Z..Z`
    /// says where an object or `player` is from that spot.
    pub script: String,
    level: Table,
    #[serde(skip)]
    folder: PathBuf,
}

impl Specimen {
    pub(super) fn all() -> Vec<Self> {
        let of_core = levels_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/specimens"));
        let files =
            folders("").into_iter().map(|folder| folder.join("specimen.toml")).chain(of_core);
        let read = |file: PathBuf| {
            let text =
                std::fs::read_to_string(&file).unwrap_or_else(|error| panic!("{file:?}: {error}"));
            Self { folder: file.parent().unwrap().into(), ..toml::from_str(&text).unwrap() }
        };
        let mut all = Vec::from_iter(files.map(read));
        all.sort_by(|a, b| a.mechanic.cmp(&b.mechanic));
        all
    }

    /// Its things, fixed to a `stand` that is at some place, and made larger or smaller.
    pub(super) fn things(&self, stand: &str, place: Vec3, scale: f64) -> Table {
        let mut level = self.level.clone();
        let lists = level.iter_mut().filter_map(|(_, list)| list.as_array_mut()).flatten();
        for thing in lists.map(|thing| thing.as_table_mut().unwrap()) {
            if thing.contains_key("position") {
                thing.insert("parent".into(), stand.into());
            }
            for (key, value) in thing.iter_mut() {
                match key.as_str() {
                    "level" => {
                        *value = self.folder.join(value.as_str().unwrap()).to_str().unwrap().into()
                    }
                    "motion" => {
                        let model = self.folder.join(value["model"].as_str().unwrap());
                        value["model"] = model.to_str().unwrap().into();
                    }
                    // A projection has no parent.
                    "eye" | "target" if value.is_array() => {
                        map_numbers(value, &|axis, x| x + f64::from(place[axis]))
                    }
                    key if SIZES.contains(&key) => map_numbers(value, &|_, x| x * scale),
                    _ => {}
                }
            }
        }
        level
    }
}

/// Changes a number, or each of a list with its index.
fn map_numbers(value: &mut Value, change: &dyn Fn(usize, f64) -> f64) {
    let numbers = match value {
        Value::Array(list) => &mut list[..],
        one => std::slice::from_mut(one),
    };
    for (index, number) in numbers.iter_mut().enumerate() {
        *number = change(index, number.clone().try_into().unwrap()).into();
    }
}
