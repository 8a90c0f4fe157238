//! `[glass]`, `[[profile]]`, and the keys that they share with every surface.

use std::collections::BTreeMap;

use tintype_kernel::{Context, RowId, Text};

use super::{GLAZING, Glaze, Glazing, Terms};
use tintype_world::level::{Reader, Reference, Section, suggest};
use tintype_world::rules::Action;

/// What a level says of all its glass.
#[derive(Default)]
pub(super) struct GlassDefaults {
    profiles: BTreeMap<String, Glazing>,
    pub level_wide: Glazing,
    terms: Terms,
}

pub(super) fn read(reader: &mut Reader, top: &Section) {
    let defaults = GlassDefaults::new(reader, top);
    reader.put(&GLAZING, &defaults.level_wide, Vec::new());
    reader.notes.put(defaults);
}

impl GlassDefaults {
    fn new(reader: &Reader, top: &Section) -> Self {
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
                (glass_defaults.glazing(&section), glass_defaults.terms(reader, &section));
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
    pub(super) fn terms(&self, reader: &Reader, section: &Section) -> Terms {
        let conditions =
            |key, inherited: &[Text]| [&reader.conditions(section, key), inherited].concat();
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

pub(super) fn read_set(_: &mut Reader, section: &Section, action: &mut Action) {
    section.require("parameter", "\"steam\"");
    section.require("to", "1");
    (action.with, action.amount) =
        (section.text("parameter").map(Into::into), section.number_in("to", 0.0..=1.0));
    let known = Glazing::default().amounts().map(|(name, _)| name);
    if let Some(name) = action.with.as_ref().filter(|name| !known.contains(&&***name)) {
        section.error(
            "parameter",
            format!("glass has no parameter `{name}`; {}", suggest(name, known)),
        );
    }
}

pub(super) fn set(action: &Action, surfaces: &[RowId], cx: &mut Context) {
    for &id in surfaces {
        let (parameter, value) =
            (action.with.clone().unwrap_or_default(), action.amount.unwrap_or_default());
        cx.send(Glaze::new(id, move |glazing| {
            let named = glazing.amounts().into_iter().filter(|(name, _)| *name == &*parameter);
            named.for_each(|(_, amount)| *amount = value);
        }));
    }
}
