//! The way through a pack: which chapters are open to a player, and which level comes next.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tintype_kernel::{RowId, State};
use tintype_services::level::{Progress, Standing};
use tintype_services::rules::Variable;

use super::Pack;
use super::manifest::Chapter;
use crate::built_in::stem;

/// The variable by which a level says that what it hides has been found.
pub(crate) const FOUND: &str = "found";

/// The value of [that variable](FOUND), if a level has it.
pub(crate) fn found_in(state: &State) -> Option<f32> {
    state.rows().cell(RowId::of_name(FOUND), Variable::value)
}

/// What a player has done in a pack. Levels go by their names.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Achieved {
    pub solved: BTreeSet<String>,
    pub found: BTreeSet<String>,
    /// Whether they have asked for every chapter to be open.
    pub opens_all: bool,
    /// Whether they play where nobody can join them.
    pub is_solitary: bool,
}

impl Achieved {
    /// Whether a chapter could ever be played where they are.
    pub(crate) fn can_play(&self, chapter: &Chapter) -> bool {
        !self.is_solitary || chapter.players == 1
    }

    pub(crate) fn has_solved(&self, level: &str) -> bool {
        self.solved.contains(&stem(level.as_ref()))
    }

    pub(crate) fn has_found(&self, level: &str) -> bool {
        self.found.contains(&stem(level.as_ref()))
    }
}

impl Pack {
    /// Whether the chapter at an index can be played. One puzzle of the chapter before may be left, so that none
    /// stops the game. Whoever has solved a puzzle keeps its chapter, and those before it.
    pub(crate) fn is_open(&self, index: usize, achieved: &Achieved) -> bool {
        let (earlier, rest) = self.manifest.chapters.split_at(index);
        let is_alike = |chapter: &&Chapter| chapter.players == rest[0].players;
        let solved = |levels: &[String]| levels.iter().filter(|it| achieved.has_solved(it)).count();
        let is_done =
            |before: &Chapter| solved(&before.levels) >= (before.required().len() - 1).max(1);
        let is_reached = !self.manifest.in_turn
            || achieved.opens_all
            || earlier.iter().rfind(is_alike).is_none_or(is_done)
            || rest.iter().filter(is_alike).any(|chapter| solved(&chapter.levels) > 0);
        is_reached && achieved.can_play(&rest[0])
    }

    /// What one of its levels is told. In the hub, an exit to a chapter leads to its first unsolved puzzle.
    pub(crate) fn progress(&self, level: &Path, achieved: &Achieved) -> Progress {
        let hub = self.manifest.hub.as_ref();
        let hub = hub.filter(|&hub| self.store.inner(level).as_ref().ok() == Some(hub));
        let to_root = hub.map(|hub| "../".repeat(hub.matches('/').count()));
        let mut progress = Progress::new();
        for (index, Chapter { levels, .. }) in self.manifest.chapters.iter().enumerate() {
            let is_open = self.is_open(index, achieved);
            let unsolved = levels.iter().find(|level| !achieved.has_solved(level));
            let mut onward = to_root.clone().zip(unsolved).map(|(up, level)| up + level);
            for level in levels {
                let mut standing = Standing::default();
                (standing.is_open, standing.onward) = (is_open, onward.take());
                standing.is_solved = achieved.has_solved(level);
                standing.is_found = achieved.has_found(level);
                progress.insert(stem(level.as_ref()).to_lowercase(), standing);
            }
        }
        progress
    }

    /// Where a level leads if its exit does not say: through its chapter, and then to the hub or the next one.
    /// Nothing leads to an optional level but the hub.
    pub(crate) fn after(&self, level: &Path) -> Option<PathBuf> {
        let inner = self.store.inner(level).ok()?;
        if self.manifest.hub.as_ref() == Some(&inner) {
            return Some(self.first_puzzle());
        }
        let mut chapters = self.manifest.chapters.iter();
        let own = chapters.find(|chapter| chapter.levels.contains(&inner))?;
        if let Some(next) = own.required().iter().skip_while(|&puzzle| *puzzle != inner).nth(1) {
            return Some(self.path(next));
        }
        let later = chapters.next()?;
        self.hub().or_else(|| (later.players == own.players).then(|| self.path(&later.levels[0])))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use tintype_services::Source;

    use super::*;
    use crate::pack::{Kept, Store};
    use crate::slips;

    const MANIFEST: &str = "title = 'T'\nhub = 'hall/hub'\nin_turn = true\nchapter = [
        { levels = ['a', 'b', 'c'], optional = 'hard' }, { levels = ['d'] }, { levels = ['e'] },
        { levels = ['both'], players = 2 }]";
    const LEVELS: [&str; 8] = ["hall/hub", "a", "b", "c", "hard", "d", "e", "both"];

    fn pack(folder: &Path) -> std::sync::Arc<Pack> {
        std::fs::create_dir(folder.join("hall")).unwrap();
        for name in LEVELS {
            std::fs::write(folder.join(name).with_extension("toml"), "").unwrap();
        }
        std::fs::write(folder.join("pack.toml"), MANIFEST).unwrap();
        Pack::open(folder).unwrap()
    }

    fn having_solved(names: &str) -> Achieved {
        Achieved {
            solved: names.split_whitespace().map(Into::into).collect(),
            ..Achieved::default()
        }
    }

    #[test]
    fn a_chapter_opens_with_all_but_one_of_the_last_or_with_any_later_puzzle() {
        let folder = tempfile::tempdir().unwrap();
        let pack = pack(folder.path());
        let open =
            |achieved: Achieved| [0, 1, 2, 3].map(|at| u8::from(pack.is_open(at, &achieved)));
        for (solved, expected) in [
            ("", [1, 0, 0, 1]),
            ("a both", [1, 0, 0, 1]),
            ("a c", [1, 1, 0, 1]),
            ("b hard", [1, 1, 0, 1]),
            ("d", [1, 1, 1, 1]),
            ("e", [1, 1, 1, 1]),
        ] {
            assert_eq!(open(having_solved(solved)), expected, "{solved}");
        }
        assert_eq!(open(Achieved { opens_all: true, ..Achieved::default() }), [1; 4]);
        assert_eq!(
            open(Achieved { opens_all: true, is_solitary: true, ..Achieved::default() }),
            [1, 1, 1, 0]
        );
    }

    #[test]
    fn only_the_hub_leads_to_the_first_unsolved_puzzle_and_to_an_optional_one() {
        let folder = tempfile::tempdir().unwrap();
        let pack = pack(folder.path());
        let onward = |level, solved| {
            pack.progress(&pack.path(level), &having_solved(solved))["a"].onward.clone()
        };
        assert_eq!(onward("hall/hub.toml", "a c").unwrap(), "../b.toml");
        assert_eq!(onward("hall/hub.toml", "a b c").unwrap(), "../hard.toml");
        assert_eq!([onward("hall/hub.toml", "a b c hard"), onward("d.toml", "a")], [None, None]);
        let after = ["a.toml", "c.toml", "hard.toml", "e.toml", "both.toml"]
            .map(|level| pack.after(&pack.path(level)).map(|next| stem(&next)).unwrap_or_default());
        assert_eq!(after, ["b", "hub", "hub", "hub", ""]);
    }

    proptest! {
        #![proptest_config(slips::config())]

        #[test]
        fn any_manifest_is_refused_by_name_or_can_be_played_through(text in slips::in_text(MANIFEST)) {
            let files = LEVELS.map(|name| (format!("{name}.toml"), Vec::new()));
            let store = Store { root: "steps.ttp".into(), kept: Kept::Archive(files.into()) };
            let pack = match Pack::with_manifest(Source::new("pack.toml", &text), store) {
                Ok(pack) => pack,
                Err(failure) => {
                    prop_assert!(failure.to_string().contains("pack.toml"), "{failure}");
                    return Ok(());
                }
            };
            let mut achieved = Achieved::default();
            for (index, chapter) in pack.manifest.chapters.iter().enumerate() {
                prop_assert!(pack.is_open(index, &achieved));
                for level in chapter.levels.iter().map(|level| pack.path(level)) {
                    prop_assert!(pack.after(&level).is_none_or(|next| pack.levels().contains(&next)));
                    achieved.solved.insert(stem(&level));
                }
            }
            let progress = pack.progress(&pack.beginning(), &achieved);
            prop_assert_eq!(progress.len(), pack.manifest.puzzles().count());
            prop_assert!(progress.values().all(|it| it.is_solved && it.onward.is_none()));
        }
    }
}
