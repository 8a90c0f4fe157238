//! What is known of a level file while it is read.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tintype_kernel::{BlobId, Blobs, Kind, Schema, Text};
use tintype_level::Key;
use tintype_replay::Condition;

use super::cache::LevelCache;
use super::{Draft, Findings, LevelPart, Notes, Reference, Section};
use crate::object::{Object, Parts};
use crate::player::Player;
use crate::{Game, Source};

/// Makes a level's things from its tables, and checks the names that they give one another.
pub struct Reader<'a, 'b> {
    /// The things that have been read, in the order of their ids.
    pub drafts: Vec<Draft>,
    /// Children that the level has not written itself. They come after all that it has.
    pub attached: Vec<Draft>,
    /// What mechanics want to remember until a later [step](super::LevelStep).
    pub notes: Notes,
    /// An object with the rules that all have unless they say otherwise.
    pub defaults: Object,
    /// The player as they start.
    pub start: Player,
    /// Where its problems go.
    pub findings: &'a Findings<'a>,
    pub(crate) playbook: Option<BlobId>,
    pub(super) source: &'a Source,
    pub(super) key: &'a Key,
    pub(super) cache: &'a mut LevelCache<'b>,
    /// The kind that is being read.
    pub(super) kind: &'static str,
    /// The names that are taken, also by things that could not be read, which are reported already.
    pub(super) names: BTreeSet<Text>,
    /// Where each is among the drafts, once all are.
    pub(super) places: BTreeMap<Text, usize>,
    /// Names or tags that must exist.
    pub(super) wanted: Vec<Reference>,
    /// Tags that must.
    pub(super) wanted_tags: Vec<Reference>,
    pub(super) parts: Parts,
}

impl<'b> Reader<'_, 'b> {
    /// The game that the level is read for.
    pub fn game(&self) -> &'b Game {
        &self.cache.nesting.game
    }

    /// The store that the level goes into.
    pub fn blobs(&self) -> &'b Blobs {
        self.cache.blobs
    }

    /// Sets one of the level's parts, which names these blobs.
    pub fn put<T: Serialize>(&mut self, part: &LevelPart<T>, value: &T, blobs: Vec<BlobId>) {
        self.parts.put(part, value, blobs);
    }

    /// Reads one condition on the world's tables, or a list.
    pub fn conditions(&self, section: &Section, key: &'static str) -> Vec<Text> {
        conditions(self.game(), section, key)
    }
}

pub(crate) fn conditions(game: &Game, section: &Section, key: &'static str) -> Vec<Text> {
    let checked = |text: &str| {
        let mut world = Schema::clone(game.schema());
        world.tables.retain(|table| table.kind == Kind::World);
        if let Err(error) = Condition::parse_for_play(text, &world) {
            section.error(key, error.to_string());
        }
        Text::from(text)
    };
    section.texts(key).unwrap_or_default().into_iter().map(checked).collect()
}
