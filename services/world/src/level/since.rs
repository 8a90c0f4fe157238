//! The keys that go by a player's [progress](super::Progress): `since`, `until` and an exit's `next`.

use std::path::Path;

use tintype_replay::text::suggest;

use super::{Reader, Section, Standing};

impl Reader<'_, '_> {
    /// Reads `since` and `until`, and says whether they keep a thing out of the world.
    pub(super) fn is_withheld(&self, section: &Section) -> bool {
        let [since, until] = ["since", "until"].map(|key| {
            let facts = section.texts(key).unwrap_or_default().into_iter();
            let holds =
                |fact| self.holds(section, key, fact).map_err(|cause| section.error(key, cause));
            facts.filter_map(|fact| holds(fact).ok()).reduce(|all, one| all && one)
        });
        !self.cache.nesting.progress.is_empty() && (since == Some(false) || until == Some(true))
    }

    fn holds(&self, section: &Section, key: &str, fact: &str) -> Result<bool, String> {
        let (fact, progress) = (fact.trim().to_lowercase(), &self.cache.nesting.progress);
        let (name, what) = fact.rsplit_once(' ').unwrap_or_default();
        let test: fn(&Standing) -> bool = match what {
            "open" => |standing| standing.is_open,
            "solved" => |standing| standing.is_solved,
            "found" => |standing| standing.is_found,
            _ => return Err("write a puzzle's name and then `open`, `solved` or `found`".into()),
        };
        match progress.get(name.trim()) {
            None if progress.is_empty() => Ok(false),
            None if name.contains(',') => {
                Err("write several as a list: `[\"a solved\", \"b solved\"]`".into())
            }
            None => {
                Err(format!("the pack has no puzzle `{name}`; {}", suggest(name, progress.keys())))
            }
            Some(standing) => {
                if what == "found" && standing.hides_nothing {
                    let warning =
                        format!("`{fact}` is never so: that level has no variable `found`");
                    section.findings.warn(section.span_of(key), warning);
                }
                Ok(test(standing))
            }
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
