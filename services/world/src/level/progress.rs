//! How far a player has come in a pack. It is settled as a level is read, so a recording needs none of it.

use std::collections::BTreeMap;
use std::path::Path;

use tintype_replay::text::suggest;

use super::{Reader, Section};

/// A pack's puzzles, by their names in lower case. A level that is in no pack has none.
pub type Progress = BTreeMap<String, Standing>;

/// How things stand with one puzzle.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// Whether its chapter can be played.
    pub is_open: bool,
    /// Whether it has been solved.
    pub is_solved: bool,
    /// Whether what it hides has been found.
    pub is_found: bool,
    /// The path of the level that an exit to it leads to instead.
    pub onward: Option<String>,
}

impl Reader<'_, '_> {
    /// Reads `since` and `until`, and says whether they keep a thing out of the world.
    pub(super) fn is_withheld(&self, section: &Section) -> bool {
        let [since, until] = ["since", "until"].map(|key| {
            let facts = section.texts(key).unwrap_or_default().into_iter();
            let holds = |fact| self.holds(fact).map_err(|cause| section.error(key, cause));
            facts.filter_map(|fact| holds(fact).ok()).reduce(|all, one| all && one)
        });
        since == Some(false) || until == Some(true)
    }

    fn holds(&self, fact: &str) -> Result<bool, String> {
        let (fact, progress) = (fact.trim().to_lowercase(), &self.cache.nesting.progress);
        let (name, what) = fact.rsplit_once(' ').unwrap_or_default();
        let untried = Standing { is_open: true, ..Standing::default() };
        let standing = progress.get(name.trim()).or(progress.is_empty().then_some(&untried));
        match (what, standing) {
            ("open", Some(standing)) => Ok(standing.is_open),
            ("solved", Some(standing)) => Ok(standing.is_solved),
            ("found", Some(standing)) => Ok(standing.is_found),
            ("open" | "solved" | "found", None) => {
                Err(format!("the pack has no puzzle `{name}`; {}", suggest(name, progress.keys())))
            }
            _ => Err("write a puzzle's name and then `open`, `solved` or `found`".into()),
        }
    }

    /// Reads `next`, and gives the path of the level that it leads this player to.
    pub(super) fn next_level(&self, section: &Section) -> Option<String> {
        let written = section.path("next")?;
        let name = Path::new(&written).file_stem().unwrap_or_default().to_string_lossy();
        let standing = self.cache.nesting.progress.get(&name.to_lowercase());
        let onward = standing.filter(|_| self.is_outermost()).and_then(|it| it.onward.clone());
        Some(onward.unwrap_or(written))
    }
}
