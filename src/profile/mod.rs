//! What is kept from one run to the next: a player's settings and their progress.

mod bindings;
mod kept;
mod settings;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub(crate) use bindings::{Bindings, Button, Control};
use kept::{Kept, Mishap};
pub(crate) use settings::{Knob, Reloading, Settings};

use crate::{library, output};

pub(crate) struct Profile {
    pub settings: Kept<Settings>,
    pub progress: Kept<Progress>,
    /// What the player has yet to be told.
    pub notices: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Progress {
    /// The names of built-in levels.
    pub solved: BTreeSet<String>,
    pub place: Option<Place>,
}

/// A level in play. Its recording is the saved game, with all of its past.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub level: PathBuf,
    pub recording: PathBuf,
}

impl Profile {
    pub(crate) fn load() -> Self {
        let folders = library::folders();
        Self::at(
            folders.as_ref().map(|folders| folders.config_dir().join("settings.toml")),
            folders.map(|folders| folders.data_dir().join("save.toml")),
        )
    }

    /// With no path, that part is not kept.
    pub(crate) fn at(settings: Option<PathBuf>, progress: Option<PathBuf>) -> Self {
        let ((mut settings, of_settings), (progress, of_progress)) =
            (Kept::<Settings>::load(settings), Kept::load(progress));
        settings.value.confine();
        let mut profile = Self { settings, progress, notices: Vec::new() };
        [of_settings, of_progress].into_iter().for_each(|mishap| profile.report(mishap));
        profile
    }

    pub(crate) fn save_settings(&mut self) {
        self.report(self.settings.save());
    }

    pub(crate) fn save_progress(&mut self) {
        self.report(self.progress.save());
    }

    pub(crate) fn tell(&mut self, english: &str, values: &[&dyn Display]) {
        let notice = self.settings.value.legible_language().fill(english, values);
        if !self.notices.contains(&notice) {
            output::tell(format_args!("warning: {notice}"));
            self.notices.push(notice);
        }
    }

    fn report(&mut self, mishap: Option<Mishap>) {
        match mishap {
            Some(Mishap::SetAside { path, to, cause }) => self.tell(
                "{} is damaged, and has been set aside as {}: {}",
                &[&path.display(), &to.file_name().unwrap_or_default().display(), &cause],
            ),
            Some(Mishap::LeftAlone { path, cause }) => {
                self.tell("{} cannot be used, and is left as it is: {}", &[&path.display(), &cause])
            }
            Some(Mishap::Unwritten { path, cause }) => {
                self.tell("{} cannot be written: {}", &[&path.display(), &cause])
            }
            None => {}
        }
    }
}
