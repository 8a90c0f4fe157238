//! The names by which the things in a level refer to one another.

use std::collections::BTreeSet;

use tintype_kernel::Text;
use tintype_level::limits::MAX_NAME;
use tintype_replay::text::{steers, suggest};

use super::{Draft, Reader, Reference, Section};
use crate::object::{Copies, Object};
use crate::player::Player;

/// The longest chain of names, such as of parents.
const MAX_DEPTH: usize = 64;

impl Reader<'_, '_> {
    /// Takes a name for something, and reports it unless it is fit to be one and is still free.
    pub fn claim(&mut self, section: &Section, name: Text) -> Text {
        let reserved = |c| steers(c) || [Copies::SEPARATOR, '[', ']', '#'].contains(&c);
        if name.is_empty() || name.contains(reserved) {
            section.error(
                "name",
                "a name cannot be empty, or hold `~`, `[`, `]`, `#` or a control character",
            );
        } else if name.chars().count() > MAX_NAME {
            section.error("name", format!("a name has at most {MAX_NAME} characters"));
        } else if !self.names.insert(name.clone()) {
            section.error(
                "name",
                format!("the name `{name}` is taken; scripts and tools need each to be different"),
            );
        }
        name
    }

    /// Reads a list of names or tags, each of which something must have by the end.
    pub fn labels(&mut self, section: &Section, key: &'static str) -> Vec<Text> {
        let references = section.references(key);
        self.wanted.extend(references.iter().cloned());
        references.into_iter().map(|reference| reference.name).collect()
    }

    /// Has it reported at the end if nothing has this name or tag.
    pub fn require(&mut self, label: Reference) {
        self.wanted.push(label);
    }

    /// Has it reported at the end if nothing has this tag.
    pub fn require_tag(&mut self, tag: Reference) {
        self.wanted_tags.push(tag);
    }

    /// Where the draft of a name is, which is reported if nothing has it. It is for after all have been read.
    pub fn find(&self, wanted @ Reference { name, span }: &Reference) -> Option<usize> {
        if !self.names.contains(name) && self.findings.is_news(wanted) {
            self.findings.error(
                span.clone(),
                format!("nothing is called `{name}`; {}", suggest(name, self.places.keys())),
            );
        }
        self.places.get(name).copied()
    }

    /// Warns if a name is nothing's in the level, though it may come to be.
    pub fn expect(&self, wanted @ Reference { name, span }: &Reference) {
        if !self.names.contains(Copies::source_of(name)) && self.findings.is_news(wanted) {
            self.findings.warn(
                span.clone(),
                format!(
                    "nothing is called `{name}` as the level starts; {}",
                    suggest(name, &self.names)
                ),
            );
        }
    }

    /// Where all the drafts of a name or tag are. It is reported if there are none.
    pub fn all(&self, Reference { name, span }: &Reference) -> Vec<usize> {
        let found = Vec::from_iter(
            (0..self.drafts.len()).filter(|&i| self.drafts[i].object.answers_to(name)),
        );
        if found.is_empty() && !self.names.contains(name) && &**name != Player::NAME {
            let known = BTreeSet::from_iter(
                self.objects()
                    .flat_map(|object| object.tags.iter().chain([&object.name]))
                    .map(|name| &**name)
                    .chain([Player::NAME]),
            );
            self.findings.error(
                span.clone(),
                format!("nothing has the name or tag `{name}`; {}", suggest(name, known)),
            );
        }
        found
    }

    pub(super) fn check_wanted(&self) {
        let has_room = |_: &&Reference| !self.findings.is_full();
        self.wanted.iter().take_while(has_room).for_each(|label| drop(self.all(label)));
        self.wanted_tags.iter().take_while(has_room).for_each(|tag| self.check_tag(tag));
    }

    fn objects(&self) -> impl Iterator<Item = &Object> {
        self.drafts.iter().map(|draft| &draft.object)
    }

    fn check_tag(&self, Reference { name, span }: &Reference) {
        if !self.objects().any(|object| object.has_tag(name)) {
            let known = BTreeSet::from_iter(self.objects().flat_map(|object| &object.tags));
            self.findings.error(
                span.clone(),
                format!("nothing has the tag `{name}`; {}", suggest(name, known)),
            );
        }
    }

    /// For each draft, those that following one key leads through. A cycle is reported, and left empty.
    pub fn chains(&self, what: &str, key: fn(&Draft) -> Option<&Reference>) -> Vec<Vec<usize>> {
        let drafts = &self.drafts;
        let next = Vec::from_iter(drafts.iter().map(|draft| self.find(key(draft)?)));
        let chain = |start: usize| {
            let mut chain = Vec::new();
            while let Some(link) = next[chain.last().copied().unwrap_or(start)] {
                let closes = link == start || chain.contains(&link);
                if closes || chain.len() == MAX_DEPTH {
                    let names = Vec::from_iter(
                        [start]
                            .iter()
                            .chain(&chain)
                            .chain([&link])
                            .map(|&i| format!("`{}`", drafts[i].object.name)),
                    );
                    let message = if closes {
                        format!("these {what} form a cycle: {}", names.join(" → "))
                    } else {
                        format!("{what} go at most {MAX_DEPTH} deep")
                    };
                    // Each cycle is named once, at its first member.
                    if !closes || link == start && chain.iter().all(|&other| other > start) {
                        self.findings.error(
                            key(&drafts[start]).and_then(|reference| reference.span.clone()),
                            message,
                        );
                    }
                    return Vec::new();
                }
                chain.push(link);
            }
            chain
        };
        (0..drafts.len()).map(chain).collect()
    }
}
