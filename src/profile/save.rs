//! A pack's save: the levels that are solved, and which recording is the game in play.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::stored::{self, FileProblem, Flaw};
use crate::platform::RECORDINGS;

/// Format 1 named the recording by its whole path, so it was lost when the folder moved.
const FORMAT_VERSION: i64 = 2;

#[derive(Default)]
pub(crate) struct Save {
    /// The names of the pack's levels.
    pub solved: BTreeSet<String>,
    /// Of those in which what is hidden has been found.
    pub found: BTreeSet<String>,
    pub place: Option<Place>,
    /// Whether that is to take the place of the one in the file.
    has_moved: bool,
    /// `None` if there is nowhere to keep it.
    pub path: Option<PathBuf>,
    /// What is left out of a level's stored path, so that a pack can move.
    root: PathBuf,
}

/// A level in play. Its recording is the saved game, with all of its past.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Place {
    pub level: PathBuf,
    pub recording: PathBuf,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Contents {
    format: i64,
    solved: BTreeSet<String>,
    found: BTreeSet<String>,
    place: Option<StoredPlace>,
}

/// The same on every system, and wherever the folder is.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct StoredPlace {
    level: String,
    recording: String,
}

impl Save {
    pub(super) fn load(path: PathBuf, root: PathBuf) -> (Self, Option<FileProblem>) {
        let read = read(&path).map_err(|flaw| flaw.deal_with(&path));
        let (Contents { solved, found, place, .. }, problem) = match read {
            Ok(contents) => (contents, None),
            Err(problem) => (Contents::default(), Some(problem)),
        };
        let place = place.map(|place| place.beside(&path, &root));
        (Self { solved, found, has_moved: false, place, path: Some(path), root }, problem)
    }

    /// Whether a file is one, of any pack.
    pub(crate) fn is_at(path: &Path) -> bool {
        read(path).is_ok_and(|contents| contents.format > 0)
    }

    /// Has Continue lead to a place, whichever another running game has stored.
    pub(crate) fn move_to(&mut self, place: Place) {
        (self.place, self.has_moved) = (Some(place), true);
    }

    /// Keeps what another running game has saved since, unless this one has moved.
    pub(super) fn store(&mut self) -> Result<(), FileProblem> {
        let Some(path) = &self.path else { return Ok(()) };
        let old = read(path).map_err(|flaw| flaw.deal_with(path))?;
        self.solved.extend(old.solved.clone());
        self.found.extend(old.found.clone());
        let own = self.place.as_ref().map(|place| StoredPlace::of(place, &self.root));
        let place = old.place.clone().filter(|_| !self.has_moved).or(own);
        let (solved, found) = (self.solved.clone(), self.found.clone());
        let new = Contents { format: FORMAT_VERSION, solved, found, place };
        if new != old {
            let text = toml::to_string(&new).map_err(|error| stored::unwritten(path, error))?;
            stored::write(path, &text)?;
        }
        self.has_moved = false;
        Ok(())
    }
}

impl StoredPlace {
    fn of(Place { level, recording }: &Place, root: &Path) -> Self {
        Self {
            level: level.strip_prefix(root).unwrap_or(level).to_string_lossy().replace('\\', "/"),
            recording: format!(
                "{RECORDINGS}/{}",
                recording.file_name().unwrap_or_default().display()
            ),
        }
    }

    /// The recording is always in the recordings' folder, so of either format's path only the name counts.
    fn beside(self, save: &Path, root: &Path) -> Place {
        let name = self.recording.rsplit(['/', '\\']).next().unwrap_or_default();
        Place {
            level: root.join(self.level.replace('\\', "/")),
            recording: save.with_file_name(RECORDINGS).join(name),
        }
    }
}

fn read(path: &Path) -> Result<Contents, Flaw> {
    let Some(text) = &stored::read(path)? else { return Ok(Contents::default()) };
    let damaged = |error: toml::de::Error| {
        let line = error.span().map(|span| format!("line {}: ", stored::line_at(text, span.start)));
        Flaw::Damaged(format!("{}{}", line.unwrap_or_default(), error.message()))
    };
    let keys: toml::Table = text.parse().map_err(damaged)?;
    match keys.get("format").and_then(toml::Value::as_integer).unwrap_or(1) {
        _ if text.trim().is_empty() => Err(Flaw::Damaged("it is empty".into())),
        1..=FORMAT_VERSION => toml::from_str(text).map_err(damaged),
        format => Err(Flaw::of_format(format, FORMAT_VERSION)),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use proptest::prelude::*;

    use super::*;
    use crate::slips;

    #[test]
    fn a_place_is_found_in_its_own_folder_whichever_system_and_format_wrote_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("save.toml");
        let place = Place {
            level: "<built-in>/gap.toml".into(),
            recording: folder.path().join("recordings/a.ttr"),
        };
        for (level, recording) in [
            ("<built-in>/gap.toml", "/home/someone/.local/share/tintype/recordings/a.ttr"),
            (r"<built-in>\gap.toml", r"C:\Users\someone\tintype\data\recordings\a.ttr"),
        ] {
            let text = format!("format = 1\n[place]\nlevel = '{level}'\nrecording = '{recording}'");
            fs::write(&path, text).unwrap();
            assert_eq!(Save::load(path.clone(), PathBuf::new()).0.place.as_ref(), Some(&place));
        }
        fs::remove_file(&path).unwrap();
        Save { place: Some(place.clone()), ..Save::load(path.clone(), PathBuf::new()).0 }
            .store()
            .unwrap();
        assert!(fs::read_to_string(&path).unwrap().contains("recording = \"recordings/a.ttr\""));
        assert_eq!(Save::load(path, PathBuf::new()).0.place, Some(place));
    }

    #[test]
    fn two_games_at_once_lose_nothing_of_each_others() {
        let folder = tempfile::tempdir().unwrap();
        let load = || Save::load(folder.path().join("deep/save.toml"), PathBuf::new()).0;
        let [mut a, mut b] = [load(), load()];
        let recording = folder.path().join("deep/recordings/a.ttr");
        a.move_to(Place { level: "<built-in>/gap.toml".into(), recording });
        for (game, level) in [(&mut a, "gap"), (&mut b, "fall")] {
            game.solved.insert(level.into());
            game.found.insert(level.into());
            game.store().unwrap();
        }
        assert_eq!(
            (load().solved.len(), load().found.len(), load().place),
            (2, 2, a.place.clone())
        );

        let own = a.place.clone().unwrap();
        let other = Place { recording: own.recording.with_file_name("b.ttr"), ..own.clone() };
        for (game, place) in [(&mut b, other), (&mut a, own)] {
            game.move_to(place.clone());
            game.store().unwrap();
            assert_eq!(load().place, Some(place));
        }
    }

    #[test]
    fn a_damaged_save_is_set_aside_and_a_later_versions_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("save.toml");
        for (attempt, damage) in (1..).zip([&b"solved = 7"[..], b"", b"\xff\x00", b"format = 1\n["])
        {
            fs::write(&path, damage).unwrap();
            let (mut save, problem) = Save::load(path.clone(), PathBuf::new());
            assert!(matches!(problem, Some(FileProblem::SetAside { .. })), "{problem:?}");
            save.store().unwrap();
            let aside = path.with_added_extension(format!("damaged-{attempt}"));
            assert_eq!(fs::read(aside).unwrap(), damage);
        }

        fs::write(&path, "format = 3").unwrap();
        let (mut save, problem) = Save::load(path.clone(), PathBuf::new());
        assert!(matches!(problem, Some(FileProblem::LeftAlone { .. })) && save.store().is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "format = 3");
    }

    const SOUND: &str = "format = 2\nsolved = ['fall', 'gap']\nfound = ['gap']
[place]\nlevel = 'loft.toml'\nrecording = 'recordings/a.ttr'\n";

    proptest! {
        #![proptest_config(slips::config())]

        #[test]
        fn any_save_is_read_and_added_to_or_else_is_kept_as_it_was(text in slips::in_text(SOUND)) {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("save.toml");
            fs::write(&path, &text).unwrap();
            let (mut save, problem) = Save::load(path.clone(), PathBuf::new());
            save.solved.insert("nest".into());
            let stored = save.store();
            match problem {
                Some(FileProblem::SetAside { to, .. }) => prop_assert_eq!(fs::read_to_string(to).unwrap(), text),
                Some(_) => prop_assert_eq!(fs::read_to_string(&path).unwrap(), text),
                None => {
                    let again = Save::load(path, PathBuf::new()).0;
                    prop_assert!(stored.is_ok());
                    prop_assert_eq!((again.solved, again.found, again.place), (save.solved, save.found, save.place));
                }
            }
        }
    }
}
