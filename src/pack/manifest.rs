//! `pack.toml`: what a pack is called, and the order of its levels.

use std::collections::BTreeSet;
use std::path::Path;

use tintype_level::{Bundle, Document, Findings, Key, Language, Phrase, Section};
use tintype_services::files::has_extension;
use tintype_services::net::MAX_PLAYERS;
use tintype_services::{Problems, Source, model};

use crate::built_in;

pub(crate) const FILE: &str = "pack.toml";
pub(crate) const MAX_BYTES: u64 = 1 << 20;
pub(crate) const MAX_LEVELS: usize = 500;
const FORMAT_VERSION: u32 = 1;

pub(crate) const EXAMPLE: &str =
    "title = \"My puzzles\"\nchapter = [{ levels = [\"first\", \"second\"] }]";

/// Levels go by their paths from the pack's root.
pub(crate) struct Manifest {
    pub title: Phrase,
    pub author: Option<String>,
    pub about: Option<Phrase>,
    /// The level that it begins in, and that each chapter leads back to.
    pub hub: Option<String>,
    /// Whether each chapter is closed until the one before is nearly solved.
    pub in_turn: bool,
    /// There is at least one, and none is empty.
    pub chapters: Vec<Chapter>,
}

pub(crate) struct Chapter {
    pub title: Option<Phrase>,
    /// The optional ones come last.
    pub levels: Vec<String>,
    optional: usize,
    /// How many it takes.
    pub players: u32,
}

impl Chapter {
    /// Its levels but for the optional ones.
    pub(crate) fn required(&self) -> &[String] {
        &self.levels[..self.levels.len() - self.optional]
    }
}

impl Manifest {
    /// `find` says why there is no level at a path, if there is none.
    pub(super) fn read(
        source: Source,
        find: impl Fn(&str) -> Result<(), String>,
    ) -> Result<Self, Problems> {
        let bundle = Bundle::alone(source);
        let findings = Findings::new(&bundle);
        let manifest = Self::of(&Document::new(&findings)?.top_of("the pack"), find);
        let [errors, _] = findings.take_problems();
        if errors.is_empty() { Ok(manifest) } else { Err(Problems(errors)) }
    }

    fn of(top: &Section, find: impl Fn(&str) -> Result<(), String>) -> Self {
        if let Some(format) = top.number("format").filter(|&it| it != FORMAT_VERSION as f32) {
            top.error(
                "format",
                format!(
                    "the pack is in format {format}, and this version reads format {FORMAT_VERSION}"
                ),
            );
        }
        top.require("title", "\"My puzzles\"");
        top.require("chapter", "[{ levels = [\"first\", \"second\"] }]");
        let title = top.phrase("title").inspect(|title| {
            title
                .in_language(Language::English)
                .trim()
                .is_empty()
                .then(|| top.error("title", "a pack's `title` cannot be empty"));
        });
        let mut names = BTreeSet::new();
        let mut level = |section: &Section, key, written: &str| {
            let path = Key(String::new()).beside(written).0;
            let is_whole =
                has_extension(path.as_ref(), &[&["toml"], &model::EXTENSIONS[..]].concat());
            let path = if is_whole { path } else { path + ".toml" };
            let name = built_in::stem(Path::new(&path));
            match names.insert(name.to_lowercase()) {
                false => section.error(
                    key,
                    format!("two levels are called `{name}`; progress is kept by that name"),
                ),
                true if names.len() > MAX_LEVELS => {
                    section.error(key, format!("a pack has at most {MAX_LEVELS} levels"))
                }
                true => find(&path).unwrap_or_else(|cause| section.error(key, cause)),
            }
            path
        };
        let hub = top.text("hub").map(|hub| level(top, "hub", hub.trim()));
        let chapter = |section: &Section| {
            let levels = section.texts("levels").unwrap_or_default();
            if levels.is_empty() {
                section.error("levels", "a chapter needs a level, as in `levels = [\"first\"]`");
            }
            let optional = section.texts("optional").unwrap_or_default();
            let keyed = levels.iter().map(|name| ("levels", name));
            let keyed = keyed.chain(optional.iter().map(|name| ("optional", name)));
            Chapter {
                title: section.phrase("title"),
                levels: keyed.map(|(key, name)| level(section, key, name)).collect(),
                optional: optional.len(),
                players: section.count("players", 1..=MAX_PLAYERS.into()).unwrap_or(1),
            }
        };
        let chapters = Vec::from_iter(top.sections("chapter").iter().map(chapter));
        if chapters.is_empty() && top.has("chapter") {
            top.error("chapter", "a pack needs a chapter");
        }
        Self {
            title: title.unwrap_or_default(),
            author: top.text("author").map(|author| author.trim().into()),
            about: top.phrase("about"),
            hub,
            in_turn: top.flag("in_turn").unwrap_or(false),
            chapters,
        }
    }

    /// The levels of its chapters, in order.
    pub(crate) fn puzzles(&self) -> impl Iterator<Item = &str> {
        self.chapters.iter().flat_map(|chapter| &chapter.levels).map(String::as_str)
    }
}
