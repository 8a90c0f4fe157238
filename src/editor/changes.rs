//! What can be done to a level. Each is one step to undo, and is in the file at once.

use glam::Vec3;
use serde_json::Value;
use tintype_level::{Bundle, Outline};
use tintype_services::{Pose, Source};

use super::document::Arrival;
use super::rewrite::{self, Home, Rewrite};
use super::scene::Scene;
use super::schema::{self, Schema};
use super::tables::{Pick, Table, Thing};
use super::values::{self, Keys};
use super::{Editor, shaping};

/// What a change works with.
pub(super) struct Work<'a> {
    pub file: Rewrite,
    pub scene: &'a Scene,
    pub schema: &'a Schema,
    /// The selected things, with those of one table together.
    pub things: Vec<Thing<'a>>,
    /// What is selected afterwards.
    pub selection: Vec<Pick>,
    /// The tables that go.
    removed: Vec<&'a Table>,
}

impl Editor {
    pub(super) fn selected(&self) -> Vec<Thing<'_>> {
        let mut things =
            Vec::from_iter(self.selection.iter().filter_map(|pick| self.scene.tables.get(pick)));
        things.sort_by_key(|thing| (std::ptr::from_ref(thing.table), thing.member));
        things
    }

    /// Takes in what other programs have saved.
    pub(super) fn catch_up(&mut self) {
        match self.document.take_in() {
            Ok(None) if !self.scene.is_outdated() => return,
            Ok(None) => {}
            Ok(Some(Arrival::Taken)) => self.tell("The file was saved elsewhere, and has been read again."),
            Ok(Some(Arrival::Merged { clashes: 0 })) => self.tell("An older copy was saved elsewhere. Its changes and yours have been merged."),
            Ok(Some(Arrival::Merged { .. })) => {
                self.tell("An older copy was saved elsewhere, and won where both had changed a line. Undo twice for yours.")
            }
            Err(failure) => return self.tell(failure.to_string()),
        }
        self.read_again();
    }

    pub(super) fn read_again(&mut self) {
        self.scene.read(self.document.path(), self.document.text());
        self.shown = None;
    }

    pub(super) fn change(&mut self, work: impl FnOnce(&mut Work) -> Result<(), String>) {
        self.catch_up();
        let changed = self.rewritten(work).and_then(|(text, selection)| {
            self.document.change(text).map_err(|failure| failure.to_string()).map(|()| selection)
        });
        match changed {
            Ok(selection) => self.selection = selection,
            Err(cause) => self.tell(cause),
        }
        self.read_again();
    }

    pub(super) fn rewritten(
        &self,
        work: impl FnOnce(&mut Work) -> Result<(), String>,
    ) -> Result<(String, Vec<Pick>), String> {
        let text = self.document.text();
        let (file, things, selection) =
            (Rewrite::of(text)?, self.selected(), self.selection.clone());
        if self.scene.is_stale {
            return Err("The level cannot be read as it is; mend that first, or undo.".into());
        }
        let mut made = Work {
            file,
            scene: &self.scene,
            schema: &self.schema,
            things,
            selection,
            removed: Vec::new(),
        };
        work(&mut made)?;
        let text = made.file.finish();
        if made.removed.is_empty() {
            return Ok((text, made.selection));
        }
        // Other changes have moved the tables that are to go.
        let outline = Outline::of(&Bundle::alone(Source::new(self.path(), &text)))
            .map_err(|problem| problem.to_string())?;
        let spans = outline.entries.into_iter().filter_map(|entry| {
            let own = entry.own?;
            made.removed
                .iter()
                .any(|table| table.home == Home::Own(entry.kind.clone(), own.index))
                .then_some(own.span)
        });
        Ok((rewrite::without(&text, spans.collect()), made.selection))
    }

    pub(super) fn undo(&mut self, is_redo: bool) {
        self.catch_up();
        match if is_redo { self.document.redo() } else { self.document.undo() } {
            Ok(true) => self.read_again(),
            Ok(false) => self.tell(if is_redo {
                "There is nothing to do again."
            } else {
                "There is nothing to undo."
            }),
            Err(failure) => self.tell(failure.to_string()),
        }
    }
}

impl<'a> Work<'a> {
    pub(super) fn thing(&self, pick: &Pick) -> Result<Thing<'a>, String> {
        self.scene
            .tables
            .get(pick)
            .ok_or_else(|| format!("`{}` is gone from the level.", pick.name))
    }

    pub(super) fn carry(&mut self, by: Pose) -> Result<(), String> {
        shaping::carry(&self.things, by, self.scene, &mut self.file)
    }

    /// Adds a table with a name of its own, and selects that too.
    pub(super) fn add(&mut self, kind: &str, label: &str, mut keys: Keys) {
        let name = self.scene.tables.free_name(label, &self.selection);
        let is_several = keys.contains_key("array") || keys.contains_key("at");
        self.selection
            .push(Pick::new(kind, &if is_several { format!("{name}-1") } else { name.clone() }));
        keys.insert("name".into(), name.into());
        self.file.add(kind, &keys);
    }

    pub(super) fn delete(&mut self) -> Result<(), String> {
        for fellows in self.things.chunk_by(|a, b| std::ptr::eq(a.table, b.table)) {
            let table = fellows[0].table;
            match fellows[0].places().filter(|places| places.len() > fellows.len()) {
                Some(places) => {
                    let kept = places
                        .iter()
                        .enumerate()
                        .filter(|(member, _)| fellows.iter().all(|thing| thing.member != *member));
                    self.file.set(
                        &table.home,
                        "at",
                        &kept.map(|(_, place)| place.clone()).collect(),
                    )?;
                }
                None if matches!(table.home, Home::Top | Home::Player) => {
                    return Err(format!("The {} cannot be deleted.", table.kind));
                }
                None if table.is_included => {
                    return Err(format!(
                        "`{}` is in an included file, so it cannot be deleted here.",
                        table.names[0]
                    ));
                }
                None => self.removed.push(table),
            }
        }
        self.selection.clear();
        Ok(())
    }

    pub(super) fn duplicate(&mut self, shift: Vec3) -> Result<(), String> {
        self.selection.clear();
        let things = self.things.clone();
        for thing in things.iter().enumerate().filter(|&(at, thing)| {
            !matches!(thing.table.home, Home::Top | Home::Player)
                && (thing.places().is_some()
                    || at == 0
                    || !std::ptr::eq(things[at - 1].table, thing.table))
        }) {
            let (thing, table) = (*thing.1, thing.1.table);
            let mut keys = if table.is_included { table.keys.clone() } else { table.own.clone() };
            let own_shift = self.scene.space_of(thing).rotation.inverse() * shift;
            match thing.written_pose() {
                Some(eye) if table.keys.contains_key("eye") => {
                    keys.extend(shaping::eye_keys(Pose::at(shift).compose(eye)))
                }
                pose if self.schema.has(&table.kind, "position")
                    && self.scene.anchor(thing).is_some() =>
                {
                    keys.insert(
                        "position".into(),
                        values::vector(pose.unwrap_or_default().position + own_shift),
                    );
                }
                _ => {}
            }
            if thing.places().is_some() {
                keys.remove("at");
            }
            let label = ["name", "like", "shape"]
                .iter()
                .find_map(|key| table.own.get(*key).or(table.keys.get(*key))?.as_str());
            self.add(&table.kind, label.unwrap_or(&table.kind), keys);
        }
        Ok(())
    }

    /// Sets a key of all that is selected and has one so called.
    pub(super) fn set(&mut self, path: &[String], value: Value) -> Result<(), String> {
        if let ([thing], [key], Some(name)) = (&self.things[..], path, value.as_str())
            && key == "name"
            && thing.table.home != Home::Top
        {
            return self.rename(*thing, name.trim());
        }
        let mut tables = self
            .things
            .iter()
            .map(|thing| thing.table)
            .filter(|table| self.schema.has(&table.kind, &path[0]));
        tables.try_for_each(|table| table.set(path, value.clone(), &mut self.file))
    }

    /// Whatever in the level's own file has named it goes on doing so.
    fn rename(&mut self, thing: Thing, new: &str) -> Result<(), String> {
        let old = thing.table.key("name").as_str().unwrap_or(thing.name());
        if thing.table.is_included {
            return Err(format!("`{old}` has its name from an included file."));
        } else if self
            .scene
            .tables
            .named(new)
            .is_some_and(|other| !std::ptr::eq(other.table, thing.table))
        {
            return Err(format!("The name `{new}` is taken."));
        }
        for table in self.scene.tables.all.iter().filter(|table| table.home != Home::Top) {
            for (key, value) in &table.own {
                let mut renamed = value.clone();
                schema::rename(&mut renamed, &self.schema.keys_of(&table.kind)[key], old, new);
                (renamed != *value)
                    .then(|| self.file.set(&table.home, key, &renamed))
                    .transpose()?;
            }
        }
        let is_member = thing.table.names.len() > 1 || thing.places().is_some();
        self.selection = vec![Pick::new(
            &thing.table.kind,
            &if is_member { format!("{new}-{}", thing.member + 1) } else { new.into() },
        )];
        self.file.set(&thing.table.home, "name", &new.into())
    }

    /// The name by which others can refer to a thing. One that only has its number gets a name that will last.
    pub(super) fn lasting_name(&mut self, thing: Thing) -> Result<String, String> {
        if !thing.table.key("name").is_null()
            || matches!(thing.table.home, Home::Player | Home::Included(..))
        {
            return Ok(thing.name().to_string());
        }
        let name = self.scene.tables.free_name(&thing.table.kind, &[]);
        self.file.set(&thing.table.home, "name", &name.clone().into())?;
        let is_member =
            thing.table.keys.contains_key("at") || thing.table.keys.contains_key("array");
        Ok(if is_member { format!("{name}-{}", thing.member + 1) } else { name })
    }
}
