//! A level, and the other level files that its photos and projections are taken in. Each is read
//! once, however they name one another.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tintype_kernel::{Blobs, Text};

use super::bundle::Bundle;
use super::cameras::{self, Mounted};
use super::findings::Findings;
use super::findings::sorted;
use super::forms::Forms;
use super::pockets::PocketNesting;
use super::read::{self, ParsedLevel};
use super::section::Section;
use super::{Level, LevelFile, Print};
use crate::files::{beside, has_extension};
use crate::photo::Exposure;
use crate::words::Phrasebook;
use crate::{Files, Pose, Problem, Problems, Source};

/// The most level files that one level may reach.
const MAX_FILES: usize = 256;
/// The most photos and unfolding projections in all of them.
const MAX_PRINTS: usize = 1000;

/// A level file's path from the first one's folder, with no needless steps.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(pub String);

impl Key {
    /// The file that this one means by a path.
    pub(super) fn beside(&self, named: &str) -> Self {
        let named = named.replace('\\', "/");
        let folder = self
            .0
            .rsplit_once('/')
            .map(|(folder, _)| folder)
            .filter(|_| !Path::new(&named).is_absolute());
        let mut steps = Vec::new();
        let written =
            folder.into_iter().flat_map(|folder| folder.split('/')).chain(named.split('/'));
        for (i, step) in written.enumerate() {
            match step {
                "." => {}
                // Slashes count only once, except where they begin a path.
                "" if i > 1 || i == 1 && steps != [""] => {}
                ".." if steps.last().is_some_and(|last| !["", ".."].contains(last)) => {
                    steps.truncate(steps.len() - 1)
                }
                step => steps.push(step),
            }
        }
        Self(steps.join("/"))
    }
}

/// What one level needs to know of another before that has been read in full.
pub(super) struct Outline {
    bundle: Bundle,
    pub cameras: Vec<Mounted>,
    pub start: Pose,
}

/// A [`Print`] whose level is still to be read.
pub(super) struct Order {
    pub name: Text,
    pub level: Key,
    pub eye: Pose,
    pub camera: crate::photo::Camera,
    pub whole: bool,
}

pub(super) struct LevelCache<'a> {
    first: PathBuf,
    pub files: &'a dyn Files,
    pub blobs: &'a Blobs,
    pub forms: Forms<'a>,
    outlines: BTreeMap<Key, Outline>,
    pub orders: Vec<Order>,
    pub nesting: &'a PocketNesting,
}

impl<'a> LevelCache<'a> {
    pub(super) fn new(
        first: &Source,
        files: &'a dyn Files,
        blobs: &'a Blobs,
        nesting: &'a PocketNesting,
    ) -> Self {
        Self {
            first: first.path().into(),
            files,
            blobs,
            forms: Forms::new(files, blobs),
            outlines: BTreeMap::new(),
            orders: Vec::new(),
            nesting,
        }
    }

    /// Its problems are left for the full reading to report.
    fn add(&mut self, key: Key, source: Source) -> Result<(), Problem> {
        let bundle = Bundle::gather(source, self.files, &mut self.forms)?;
        let (cameras, start) = {
            let findings = Findings::new(&bundle);
            let document = bundle.table(&findings)?;
            let top = Section::new(&document, 0..0, String::new(), &findings);
            let start =
                top.section("player").map_or_else(Default::default, |player| read::start(&player));
            (
                top.sections("camera")
                    .iter()
                    .enumerate()
                    .map(|(i, section)| cameras::read(section, i))
                    .collect(),
                start.eye(),
            )
        };
        self.outlines.insert(key, Outline { bundle, cameras, start });
        Ok(())
    }

    pub(super) fn outline(&mut self, key: &Key) -> Result<&Outline, String> {
        if !self.outlines.contains_key(key) {
            if self.outlines.len() >= MAX_FILES {
                return Err(format!("a level may reach at most {MAX_FILES} level files"));
            }
            require_level(Path::new(&key.0))?;
            LevelFile::source(self.files, &beside(&self.first, &key.0))
                .and_then(|source| self.add(key.clone(), source))
                .map_err(|problem| problem.to_string())?;
        }
        Ok(&self.outlines[key])
    }
}

/// Gives the level and its warnings.
pub(super) fn level(
    source: &Source,
    files: &dyn Files,
    blobs: &Blobs,
    nesting: &PocketNesting,
) -> Result<(Level, Vec<Problem>), Problems> {
    let first = Key(source.path().file_name().unwrap_or_default().to_string_lossy().into());
    let mut cache = LevelCache::new(source, files, blobs, nesting);
    cache.add(first.clone(), source.clone())?;
    let (mut errors, mut warnings, mut parsed_levels) =
        (Vec::new(), Vec::new(), BTreeMap::<Key, ParsedLevel>::new());
    while let Some((key, outline)) =
        cache.outlines.iter().find(|(key, _)| !parsed_levels.contains_key(key))
    {
        let (key, bundle) = (key.clone(), outline.bundle.clone());
        let findings = Findings::new(&bundle);
        parsed_levels.insert(key.clone(), read::parse_level(&bundle, &key, &mut cache, &findings)?);
        let is_full = findings.is_full();
        errors.extend(sorted(findings.errors.take()));
        if is_full {
            return Err(Problems([errors, vec![bundle.source().given_up()]].concat()));
        }
        warnings.extend(sorted(findings.warnings.take()));
    }
    if cache.orders.len() > MAX_PRINTS {
        errors.push(source.problem(
            None,
            format!("a level, with those that it names, has at most {MAX_PRINTS} photos"),
        ));
    }
    errors.dedup();
    if !errors.is_empty() {
        return Err(Problems(errors));
    }

    let mut sets = BTreeMap::new();
    let print = |Order { name, level, eye, camera, whole }| {
        let ParsedLevel { objects, light, .. } = &parsed_levels[&level];
        let set = || {
            blobs.put(Exposure {
                contents: objects.clone(),
                lights: vec![light.clone()],
                ..Exposure::default()
            })
        };
        Print { name, set: *sets.entry(level).or_insert_with(set), eye, camera, whole }
    };
    let prints = cache.orders.into_iter().map(print).collect();
    // Photos bring things of the other levels into this one.
    let books = parsed_levels
        .values()
        .filter_map(|parse_level| blobs.get::<Phrasebook>(parse_level.stage.phrases?).ok());
    let own = parsed_levels
        .get(&first)
        .and_then(|parse_level| blobs.get(parse_level.stage.phrases?).ok());
    let phrases = Some(Phrasebook(books.chain(own).flat_map(|book| book.0.clone()).collect()))
        .filter(|book| !book.0.is_empty())
        .map(|book| blobs.put(book));
    let ParsedLevel { mut stage, light, objects, cameras, gates, rules, templates, glazing } =
        parsed_levels.remove(&first).unwrap_or_default();
    stage.phrases = phrases;
    Ok((
        Level { stage, light, objects, cameras, prints, gates, rules, templates, glazing },
        warnings,
    ))
}

/// Refuses a path that one level gives for another, unless it is fit to be one.
pub(super) fn require_level(path: &Path) -> Result<(), String> {
    if has_extension(path, &["toml", "glb", "gltf"]) {
        Ok(())
    } else {
        Err(format!("{} is no level: its name must end in .toml, .glb or .gltf", path.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_file_has_one_key_from_anywhere() {
        let key = |from: &str, named| Key(from.into()).beside(named).0;
        assert_eq!([key("a.toml", "./b/../a.toml"), key("b/c.toml", "..\\a.toml")], ["a.toml"; 2]);
        assert_eq!(
            [key("a.toml", "../../b.toml"), key("../c.toml", "../b.toml")],
            ["../../b.toml"; 2]
        );
        assert_eq!(
            [key("b/c.toml", r"..\\..\\a.toml"), key("c.toml", "..//a.toml")],
            ["../a.toml"; 2]
        );
        assert_eq!(key("/b/c.toml", "d//a.toml"), "/b/d/a.toml");
    }
}
