//! One level file, from its first key to its last. `docs/levels.md` is the reference.

use tintype_kernel::Text;
use tintype_level::limits::{Allowance, MAX_THINGS};
use tintype_level::{Document, Key, arrays};

use super::cache::LevelCache;
use super::cameras::{self, Mounted};
use super::{
    Draft, FORMAT_VERSION, Findings, LevelKeys, LevelKind, LevelStep, Reader, Section, objects,
    stage,
};
use crate::object::{Feature, HINTS, Light, Object, Parts, Stage};
use crate::photo::CAMERAS;
use crate::pool::MAX_OBJECTS;
use crate::{Color, GameBuilder, Problem};

/// What one file says.
#[derive(Default)]
pub(super) struct ParsedLevel {
    pub stage: Stage,
    pub light: Light,
    pub objects: Vec<Object>,
    pub parts: Parts,
}

pub(crate) fn add_core_kinds(game: &mut GameBuilder) {
    let kinds = [
        LevelKind::new("object", |reader, section, name| reader.object(section, name)),
        LevelKind::new("exit", |reader, section, name| reader.exit(section, name)),
        LevelKind::new("photo", |reader, section, name| reader.photo(section, name)),
        LevelKind::new("film", |reader, section, name| reader.film(section, name)),
        LevelKind::new("copier", |reader, section, name| reader.copier(section, name)),
    ];
    kinds.into_iter().for_each(|kind| _ = game.add(kind.ranked(i8::MIN)));
}

pub(super) fn parse_level(
    key: &Key,
    cache: &mut LevelCache,
    findings: &Findings,
) -> Result<ParsedLevel, Problem> {
    let (source, document) = (findings.bundle.source(), Document::new(findings)?);
    let top = document.top();
    // The bundle has followed these already.
    _ = (top.texts("include"), top.text("scene"));
    if let Some(format) = top.number("format").filter(|&format| format != FORMAT_VERSION as f32) {
        top.error(
            "format",
            format!(
                "the level is in format {format}, and this version reads format {FORMAT_VERSION}"
            ),
        );
    }
    top.mistaken("chapter", "this is a pack's manifest, so name its folder");
    let player = top.section("player");
    let mut reader = Reader {
        drafts: Vec::new(),
        attached: Vec::new(),
        notes: Default::default(),
        defaults: top
            .section("rules")
            .map_or_else(Object::default, |rules| objects::ruled(&rules, Object::default())),
        start: player.as_ref().map(stage::start).unwrap_or_default(),
        findings,
        playbook: None,
        source,
        key,
        cache,
        kind: "",
        names: Default::default(),
        places: Default::default(),
        wanted: Vec::new(),
        wanted_tags: player.iter().flat_map(|player| player.references("absent")).collect(),
        parts: Parts::default(),
    };
    let (steps, blobs) = (reader.game().all::<LevelStep>(), reader.blobs());

    for step in steps {
        if let LevelStep::Start(step) = step {
            step(&mut reader, &top);
        }
    }
    reader.things(&top)?;
    let cameras = reader.cameras(&top);
    if reader.drafts.len() > MAX_OBJECTS {
        findings.error(None, format!("a level has at most {MAX_OBJECTS} objects"));
    }
    let ancestors = reader.link_parents();
    for step in steps {
        if let LevelStep::Link(step) = step {
            step(&mut reader, &top);
        }
    }
    let left_out = reader.link_stand_ins(&ancestors);
    for step in steps {
        if let LevelStep::End(step) = step {
            step(&mut reader, &top);
        }
    }
    reader.check_wanted();

    let objects = reader.take_objects(&left_out);
    let stage = stage::stage(source, &top, player.as_ref(), &cameras);
    if top.has("object_limit") && objects.len() > stage.object_limit as usize {
        top.error(
            "object_limit",
            format!(
                "the level starts with {} objects, which is over its `object_limit`",
                objects.len()
            ),
        );
    }
    let mut hints = top.lines("hint").into_iter();
    let (hint, later) = (hints.next(), Vec::from_iter(hints));
    if !later.is_empty() {
        reader.put(&HINTS, &later, Vec::new());
    }
    let phrases =
        Some(findings.take_phrases()).filter(|book| !book.0.is_empty()).map(|book| blobs.put(book));
    let held = Vec::from_iter(
        cameras.into_iter().filter(|mounted| mounted.pose.is_none()).map(|mounted| mounted.camera),
    );
    reader.put(&CAMERAS, &held, held.iter().filter_map(|camera| camera.icon).collect());
    let stage = Stage { playbook: reader.playbook, phrases, hint, ..stage };
    let light = reader.light(&top, &objects);
    reader.cache.forms.take_warnings().into_iter().for_each(|warning| findings.warn(None, warning));
    Ok(ParsedLevel { stage, light, objects, parts: reader.parts })
}

impl Reader<'_, '_> {
    fn things(&mut self, top: &Section) -> Result<(), Problem> {
        let mut kinds = Vec::from_iter(self.game().all::<LevelKind>());
        kinds.sort_by_key(|kind| kind.rank);
        // All are counted before any is read.
        let room = Allowance::new(MAX_OBJECTS);
        let count = |section| {
            let members = arrays::members(section);
            let cause = if !room.spend(members.len()) {
                format!("a level has at most {MAX_OBJECTS} objects")
            } else if !self.cache.nesting.things.spend(members.len()) {
                format!("a level, with those that it names, has at most {MAX_THINGS} objects")
            } else {
                return Ok(members);
            };
            Err(top.findings.bundle.problem(members[0].span_of(""), cause))
        };
        let counted =
            kinds.iter().map(|kind| top.sections(kind.name).into_iter().map(count).collect());
        let counted = counted.collect::<Result<Vec<Vec<_>>, _>>()?;
        for (kind, sections) in kinds.into_iter().zip(counted) {
            self.kind = kind.name;
            let sections = sections.into_iter().flatten().enumerate();
            for (index, section) in sections.take_while(|_| !top.findings.is_full()) {
                let name = self.claim(&section, section.name(kind.name, index));
                self.read_thing(kind, &section, name);
            }
        }
        self.drafts.append(&mut self.attached);
        Ok(())
    }

    fn read_thing(&mut self, kind: &LevelKind, section: &Section, name: Text) {
        let draft = (kind.read)(self, section, name.clone());
        let is_read = draft.is_some();
        let mut draft = draft.unwrap_or_else(|| Draft::new(Object { name, ..Object::default() }));
        if draft.object.has_tag(Object::MODELLED) && !section.has("color") {
            draft.object.color = Color::WHITE;
        }
        draft.is_withheld = self.is_withheld(section);
        let more = self.game().all::<LevelKeys>().iter();
        for keys in more.filter(|keys| keys.kind.is_none_or(|of| of == kind.name)) {
            (keys.read)(self, section, &mut draft);
        }
        self.drafts.extend(is_read.then_some(draft));
    }

    fn cameras(&mut self, top: &Section) -> Vec<Mounted> {
        let read = |(index, section): (usize, &Section)| {
            let mut mounted = cameras::read(section, index);
            mounted.camera.icon =
                self.inner_level(section, "icon", &[Feature::Sound]).map(|icon| icon.level);
            // A camera that is held becomes an object when it is dropped.
            self.claim(section, mounted.camera.name.clone());
            let draft = self.camera(section, &mounted);
            let is_thing = draft.is_some();
            let blank =
                || Draft::new(Object { name: mounted.camera.name.clone(), ..Object::default() });
            let mut draft = draft.unwrap_or_else(blank);
            for keys in
                self.game().all::<LevelKeys>().iter().filter(|keys| keys.kind == Some("camera"))
            {
                (keys.read)(self, section, &mut draft);
            }
            self.drafts.extend(is_thing.then_some(draft));
            ["only", "ignores"].into_iter().for_each(|key| drop(self.labels(section, key)));
            mounted
        };
        top.sections("camera").iter().enumerate().map(read).collect()
    }
}
