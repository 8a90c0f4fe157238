//! What is kept from one run to the next: a player's settings and their progress.

mod bindings;
mod save;
mod settings;
mod settings_file;
mod stored;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use bindings::{Bindings, Button, Control};
pub(crate) use save::Place;
pub(crate) use save::Save;
pub(crate) use settings::{Reloading, SettingLine, Settings};
use settings_file::SettingsFile;
use stored::FileProblem;

use tintype_services::words::Translate;
use tintype_tools::stderr;

use crate::pack::{Achieved, Pack};
use crate::{built_in, platform};

pub(crate) struct Profile {
    pub settings: SettingsFile,
    /// The pack whose menus are shown, and whose progress this has.
    pub pack: Arc<Pack>,
    pub progress: Save,
    /// What the player has yet to be told.
    pub notices: Vec<String>,
}

impl Profile {
    pub(crate) fn load() -> Self {
        Self::in_pack(Pack::built_in())
    }

    pub(crate) fn in_pack(pack: Arc<Pack>) -> Self {
        let folders = platform::folders();
        let save = if pack.is_built_in() {
            "save.toml".into()
        } else {
            format!("save-{}.toml", pack.identity())
        };
        Self::at(
            folders.as_ref().map(|folders| folders.config.join("settings.toml")),
            folders.map(|folders| folders.data.join(save)),
            pack,
        )
    }

    /// With no path, that part is not kept.
    pub(crate) fn at(
        settings: Option<PathBuf>,
        progress: Option<PathBuf>,
        pack: Arc<Pack>,
    ) -> Self {
        let (settings, of_settings) = settings.map(SettingsFile::load).unwrap_or_default();
        let root = if pack.is_built_in() { PathBuf::new() } else { pack.store.root.clone() };
        let (progress, of_progress) =
            progress.map(|path| Save::load(path, root)).unwrap_or_default();
        let mut profile = Self { settings, pack, progress, notices: Vec::new() };
        of_settings.into_iter().chain(of_progress).for_each(|problem| profile.report(problem));
        profile
    }

    pub(crate) fn achieved(&self) -> Achieved {
        let Save { solved, found, .. } = &self.progress;
        let opens_all = self.settings.value.open_chapters;
        Achieved {
            solved: solved.clone(),
            found: found.clone(),
            opens_all,
            is_solitary: !platform::HAS_SOCKETS,
        }
    }

    pub(crate) fn save_settings(&mut self) {
        self.settings.store().unwrap_or_else(|problem| self.report(problem));
    }

    pub(crate) fn save_progress(&mut self) {
        self.progress.store().unwrap_or_else(|problem| self.report(problem));
    }

    /// Adds what another save has solved and found in this pack, and gives what to say of that.
    pub(crate) fn take_progress_from(&mut self, path: &Path) -> String {
        let (before, other) =
            (self.progress.solved.len(), Save::load(path.into(), PathBuf::new()).0);
        let levels =
            BTreeSet::from_iter(self.pack.levels().iter().map(|path| built_in::stem(path)));
        self.progress.solved.extend(&other.solved & &levels);
        self.progress.found.extend(&other.found & &levels);
        let new = self.progress.solved.len() - before;
        self.save_progress();
        let name = path.file_name().unwrap_or_default().display();
        let language = self.settings.value.legible_language();
        if other.solved.is_disjoint(&levels) && !other.solved.is_empty() {
            let title = self.pack.manifest.title.in_language(language);
            return language.fill("{}: none of its solved levels are in {}.", &[&name, &title]);
        }
        language.fill("{}: {} of its solved levels are new here.", &[&name, &new])
    }

    pub(crate) fn tell(&mut self, english: &str, values: &[&dyn Display]) {
        let notice = self.settings.value.legible_language().fill(english, values);
        if !self.notices.contains(&notice) {
            stderr::tell(format_args!("warning: {notice}"));
            self.notices.push(notice);
        }
    }

    fn report(&mut self, problem: FileProblem) {
        match problem {
            FileProblem::SetAside { path, to, cause } => self.tell(
                "{} is damaged, and has been set aside as {}: {}",
                &[&path.display(), &to.file_name().unwrap_or_default().display(), &cause],
            ),
            FileProblem::LeftAlone { path, cause } => {
                self.tell("{} cannot be used, and is left as it is: {}", &[&path.display(), &cause])
            }
            FileProblem::Unwritten { path, cause } => {
                self.tell("{} cannot be written: {}", &[&path.display(), &cause])
            }
            FileProblem::BadLine { path, line, cause } => {
                self.tell("{}, line {}: {}", &[&path.display(), &line, &cause])
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_save_adds_what_it_has_of_this_pack_and_a_level_is_no_save() {
        let folder = tempfile::tempdir().unwrap();
        let [own, other, level] = ["own", "other", "level"].map(|name| folder.path().join(name));
        std::fs::write(&own, "format = 2\nsolved = ['gap', 'loft']").unwrap();
        std::fs::write(&other, "format = 2\nsolved = ['gap', 'fall', 'unknown']\nfound = ['fall']")
            .unwrap();
        std::fs::write(&level, "format = 1\nname = 'A level'").unwrap();
        assert_eq!([&other, &level].map(|path| Save::is_at(path)), [true, false]);

        let load = || Profile::at(None, Some(own.clone()), Pack::built_in());
        assert_eq!(
            load().take_progress_from(&other),
            "other: 1 of its solved levels are new here."
        );
        let Save { solved, found, .. } = load().progress;
        assert_eq!((Vec::from_iter(solved).join(" "), found.len()), ("fall gap loft".into(), 1));

        std::fs::write(&other, "format = 2\nsolved = ['unknown']").unwrap();
        let told = load().take_progress_from(&other);
        assert_eq!(told, "other: none of its solved levels are in Tintype.");
    }
}
