//! `[glass]`, `[[profile]]`, and the keys that they share with every surface.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use tintype_kernel::{Blobs, Kind, Schema, Text};
use tintype_replay::Condition;
use tintype_replay::text::suggest;

use super::section::{Reference, Section};
use crate::game;
use crate::surface::{Glazing, Terms};

/// What a level says of all its glass.
#[derive(Default)]
pub(super) struct GlassDefaults {
    profiles: BTreeMap<String, Glazing>,
    pub level_wide: Glazing,
    terms: Terms,
}

impl GlassDefaults {
    pub(super) fn new(top: &Section) -> Self {
        let presets = Glazing::PRESETS
            .into_iter()
            .filter_map(|name| Some((name.to_owned(), Glazing::preset(name)?)));
        let mut glass_defaults = Self { profiles: presets.collect(), ..Self::default() };
        for section in top.sections("profile") {
            section.require("name", "\"bathroom\"");
            let (name, glazing) = (
                section.text("name").map(|name| name.trim().to_lowercase()),
                glass_defaults.glazing(&section),
            );
            if name.is_some_and(|name| glass_defaults.profiles.insert(name, glazing).is_some()) {
                section.error("name", "a preset or another profile has this name");
            }
        }
        if let Some(section) = top.section("glass") {
            (glass_defaults.level_wide, glass_defaults.terms) =
                (glass_defaults.glazing(&section), glass_defaults.terms(&section));
        }
        glass_defaults
    }

    pub(super) fn glazing(&self, section: &Section) -> Glazing {
        let preset = section.text("preset").and_then(|name| {
            let found = self.profiles.get(&name.trim().to_lowercase());
            if found.is_none() {
                section.error(
                    "preset",
                    format!(
                        "no preset or earlier profile is called `{name}`; {}",
                        suggest(name, self.profiles.keys())
                    ),
                );
            }
            found
        });
        let mut glazing = preset.cloned().unwrap_or_default();
        glazing.amounts().into_iter().for_each(|(key, amount)| {
            *amount = section.number_in(key, 0.0..=1.0).unwrap_or(*amount)
        });
        Glazing { writing: section.words("writing").or(glazing.writing), ..glazing }
    }

    /// A section's conditions, with the level's.
    pub(super) fn terms(&self, section: &Section) -> Terms {
        let conditions = |key, inherited: &[Text]| [&conditions(section, key), inherited].concat();
        Terms {
            switch: None,
            forbid_capture: conditions("forbid_capture", &self.terms.forbid_capture),
            forbid_teleport: conditions("forbid_teleport", &self.terms.forbid_teleport),
            destroy_when: conditions("destroy_when", &self.terms.destroy_when),
        }
    }
}

/// The rows that a section's conditions name, of the tables whose rows are called after its things.
pub(super) fn rows_named(section: &Section) -> Vec<Reference> {
    let row = |Reference { name: condition, span }| {
        let (table, rest) = condition.split_once('[')?;
        let name = rest.split_once(']')?.0.trim().trim_matches(['"', '\'']);
        let is_own = !table.contains('/')
            && !["photos", "groups", "rules"].iter().any(|other| table.ends_with(other));
        (is_own && name.parse::<u64>().is_err()).then(|| Reference { name: name.into(), span })
    };
    ["forbid_capture", "forbid_teleport", "destroy_when"]
        .into_iter()
        .flat_map(|key| section.references(key))
        .filter_map(row)
        .collect()
}

/// One condition on the world's tables, or a list.
pub(super) fn conditions(section: &Section, key: &'static str) -> Vec<Text> {
    static WORLD: LazyLock<Schema> = LazyLock::new(|| {
        let mut schema = game::kernel(&Blobs::default()).schema();
        schema.tables.retain(|table| table.kind == Kind::World);
        schema
    });
    let texts = section.texts(key).unwrap_or_default();
    texts
        .iter()
        .filter_map(|text| Condition::parse(text, &WORLD).err())
        .for_each(|error| section.error(key, error.to_string()));
    texts.into_iter().map(Text::from).collect()
}
