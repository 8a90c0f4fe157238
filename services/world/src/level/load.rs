//! A level, with every other that it reaches.

use std::collections::{BTreeMap, BTreeSet};

use tintype_kernel::{Blobs, Command, Inputs};
use tintype_level::{Bundle, Findings, Key, Outline, Phrasebook};

use super::cache::{LevelCache, Nesting, Order};
use super::read::{self, ParsedLevel};
use super::{LoadedLevel, Progress};
use crate::commands::{FIRST_PLAYER, JOIN, LOAD};
use crate::object::{Level, Stage};
use crate::photo::{Exposure, PRINTS, Print};
use crate::{Files, Game, Problem, Problems, Source};

/// The most photos in all of them, with those that mechanics ask for.
const MAX_PRINTS: usize = 1000;

impl Game {
    /// Reads a level and its models into a blob store, or says all that is wrong with them.
    pub fn load(
        &self,
        source: Source,
        files: &dyn Files,
        blobs: &Blobs,
    ) -> Result<LoadedLevel, Problems> {
        self.load_for(Progress::new(), source, files, blobs)
    }

    /// [Reads](Self::load) a level of a pack, as a player who has come so far in that finds it.
    pub fn load_for(
        &self,
        progress: Progress,
        source: Source,
        files: &dyn Files,
        blobs: &Blobs,
    ) -> Result<LoadedLevel, Problems> {
        let nesting = Nesting { progress: progress.into(), ..Nesting::new(self) };
        let (level, warnings) = level(&source, files, blobs, &nesting)?;
        Ok(self.loaded(source, level, warnings, blobs))
    }

    /// Reads as much of a level as is sound, so that an editor can show it beside its mistakes.
    pub fn sketch(
        &self,
        source: Source,
        files: &dyn Files,
        blobs: &Blobs,
    ) -> Result<Sketch, Problems> {
        let Reading { level, errors, warnings, bundle } =
            read(&source, files, blobs, &Nesting::new(self))?;
        let outline = Outline::of(&bundle)?;
        Ok(Sketch { level: self.loaded(source, level, warnings, blobs), errors, outline })
    }

    fn loaded(
        &self,
        source: Source,
        level: Level,
        warnings: Vec<Problem>,
        blobs: &Blobs,
    ) -> LoadedLevel {
        let name = level.stage.name.to_string();
        let commands =
            vec![Command::new(LOAD, &blobs.put(level)), Command::new(JOIN, &FIRST_PLAYER)];
        let opening = Inputs { commands, ..Inputs::default() };
        let file_name = source.path().file_name().unwrap_or_default().to_string_lossy().into();
        LoadedLevel { source, name, file_name, game: self.clone(), opening, warnings }
    }
}

/// A level that may have mistakes.
#[non_exhaustive]
pub struct Sketch {
    /// It, without what could not be read.
    pub level: LoadedLevel,
    /// What stops it from being played.
    pub errors: Vec<Problem>,
    /// Its tables.
    pub outline: Outline,
}

struct Reading {
    level: Level,
    errors: Vec<Problem>,
    warnings: Vec<Problem>,
    bundle: Bundle,
}

/// Gives the level and its warnings.
pub(super) fn level(
    source: &Source,
    files: &dyn Files,
    blobs: &Blobs,
    nesting: &Nesting,
) -> Result<(Level, Vec<Problem>), Problems> {
    let Reading { level, errors, warnings, .. } = read(source, files, blobs, nesting)?;
    if errors.is_empty() { Ok((level, warnings)) } else { Err(Problems(errors)) }
}

/// It fails only if reading cannot go on to the end.
fn read(
    source: &Source,
    files: &dyn Files,
    blobs: &Blobs,
    nesting: &Nesting,
) -> Result<Reading, Problems> {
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
        parsed_levels.insert(key.clone(), read::parse_level(&key, &mut cache, &findings)?);
        let is_full = findings.is_full();
        let [its_errors, its_warnings] = findings.take_problems();
        errors.extend(its_errors);
        if is_full {
            return Err(Problems([errors, vec![bundle.source().given_up()]].concat()));
        }
        warnings.extend(its_warnings);
    }
    if cache.orders.len() > MAX_PRINTS {
        errors.push(source.problem(
            None,
            format!("a level, with those that it names, has at most {MAX_PRINTS} photos"),
        ));
        return Err(Problems(errors));
    }
    errors.dedup();

    let mut sets = BTreeMap::new();
    let print = |Order { name, level, eye, camera, whole }| {
        let ParsedLevel { objects, light, .. } = &parsed_levels[&level];
        let set = || blobs.put(Exposure::of(objects.clone(), light.clone()));
        Print { name, set: *sets.entry(level).or_insert_with(set), eye, camera, whole }
    };
    let prints = Vec::from_iter(cache.orders.into_iter().map(print));
    // Photos bring things of the other levels into this one.
    let books = parsed_levels
        .values()
        .filter_map(|parsed| blobs.get::<Phrasebook>(parsed.stage.phrases?).ok());
    let own = parsed_levels.get(&first).and_then(|parsed| blobs.get(parsed.stage.phrases?).ok());
    let phrases = Some(Phrasebook(books.chain(own).flat_map(|book| book.0.clone()).collect()))
        .filter(|book| !book.0.is_empty())
        .map(|book| blobs.put(book));
    let ParsedLevel { stage, light, objects, mut parts } =
        parsed_levels.remove(&first).unwrap_or_default();
    parts.put(&PRINTS, &prints, Vec::from_iter(BTreeSet::from_iter(sets.into_values())));
    let level = Level::new(Stage { phrases, ..stage }, light, objects, parts);
    Ok(Reading { level, errors, warnings, bundle: cache.outlines[&first].bundle.clone() })
}
