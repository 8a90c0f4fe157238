//! What can be done to a level. Each is one step to undo, and is in the file at once.

use glam::Vec3;
use serde_json::Value;
use tintype_level::{Bundle, Outline};
use tintype_services::{Pose, Source};

use super::document::Arrival;
use super::rewrite::{self, Home, Rewrite};
use super::scene::Scene;
use super::schema::{self, Renaming, Schema};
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
            Ok(None) if !self.path().exists() => return self.tell("Its file is gone. The next change writes it again."),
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
    pub(super) fn add(&mut self, kind: &str, label: &str, keys: Keys) {
        self.add_named(kind, &self.scene.tables.free_name(label, &self.selection), keys);
    }

    fn add_named(&mut self, kind: &str, name: &str, mut keys: Keys) {
        let is_several = keys.contains_key("array") || keys.contains_key("at");
        self.selection
            .push(Pick::new(kind, &if is_several { format!("{name}-1") } else { name.into() }));
        keys.insert("name".into(), name.into());
        self.file.add(kind, &keys);
    }

    /// The members of an `at` go by their numbers, so what names a later one follows it, and what names one that
    /// is gone becomes an error.
    pub(super) fn delete(&mut self) -> Result<(), String> {
        let mut names = Renaming::new();
        for fellows in self.things.chunk_by(|a, b| std::ptr::eq(a.table, b.table)) {
            let table = fellows[0].table;
            match fellows[0].places().filter(|places| places.len() > fellows.len()) {
                Some(places) => {
                    self.file.set(&table.home, "at", &places.clone().into())?;
                    fellows
                        .iter()
                        .rev()
                        .for_each(|thing| self.file.remove_item(&table.home, "at", thing.member));
                    let mut numbered = table.names.iter();
                    for (member, name) in table.names.iter().enumerate() {
                        let stays = fellows.iter().all(|thing| thing.member != member);
                        let new = stays
                            .then(|| numbered.next())
                            .flatten()
                            .map_or(format!("{name} (deleted)"), ToString::to_string);
                        names.insert(name.to_string(), new);
                    }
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
        self.follow(&names)
    }

    /// Copies that were wired to one another stay so.
    pub(super) fn duplicate(&mut self, shift: Vec3) -> Result<(), String> {
        let mut things = self.things.clone();
        things.retain(|thing| !matches!(thing.table.home, Home::Top | Home::Player));
        things.dedup_by(|a, b| std::ptr::eq(a.table, b.table) && a.places().is_none());
        let (mut names, mut taken) = (Renaming::new(), Vec::new());
        for thing in &things {
            let label = ["name", "like", "shape"]
                .iter()
                .find_map(|key| thing.table.own.get(*key).or(thing.table.keys.get(*key))?.as_str());
            let name = self.scene.tables.free_name(label.unwrap_or(&thing.table.kind), &taken);
            taken.push(Pick::new(&thing.table.kind, &name));
            names.extend((thing.fellows().len() == 1).then(|| (thing.name().to_string(), name)));
        }
        self.selection.clear();
        for (thing @ Thing { table, .. }, Pick { name, .. }) in things.into_iter().zip(taken) {
            let mut keys = if table.is_included { table.keys.clone() } else { table.own.clone() };
            let follows =
                table.key("parent").as_str().is_some_and(|parent| names.contains_key(parent));
            let own_shift =
                self.scene.space_of(thing).rotation.inverse() * shift * f32::from(!follows);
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
            keys.retain(|key, _| key != "at" || thing.places().is_none());
            keys.iter_mut().for_each(|(key, value)| {
                schema::rename(value, &self.schema.keys_of(&table.kind)[key], &names)
            });
            self.add_named(&table.kind, &name, keys);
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
        let members = (1..=thing.table.names.len())
            .map(|number| (format!("{old}-{number}"), format!("{new}-{number}")));
        let members =
            members.filter(|(member, _)| thing.table.names.iter().any(|name| **name == **member));
        self.follow(&members.chain([(old.into(), new.into())]).collect())?;
        let is_member = thing.table.names.len() > 1 || thing.places().is_some();
        self.selection = vec![Pick::new(
            &thing.table.kind,
            &if is_member { format!("{new}-{}", thing.member + 1) } else { new.into() },
        )];
        self.file.set(&thing.table.home, "name", &new.into())
    }

    /// Has all that the level's own file says of some names say it of others.
    fn follow(&mut self, names: &Renaming) -> Result<(), String> {
        for table in self.scene.tables.all.iter().filter(|table| table.home != Home::Top) {
            for (key, value) in &table.own {
                let mut renamed = value.clone();
                schema::rename(&mut renamed, &self.schema.keys_of(&table.kind)[key], names);
                (renamed != *value)
                    .then(|| self.file.set(&table.home, key, &renamed))
                    .transpose()?;
            }
        }
        Ok(())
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
