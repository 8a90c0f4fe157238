//! One level file, and the keys that are about the level as a whole. `docs/levels.md` is the
//! reference.

use std::collections::BTreeSet;

use glam::Vec3;
use tintype_kernel::{Text, Tick};
use tintype_replay::text::steers;
use toml::Spanned;
use toml::de::DeTable;

use super::arrays;
use super::bundle::Bundle;
use super::cache::{Key, LevelCache};
use super::cameras::{self, Mounted};
use super::findings::Findings;
use super::glass::GlassDefaults;
use super::limits::{Allowance, MAX_NAME, MAX_THINGS, MAX_VALUES, values_in_text};
use super::links::{self, Draft};
use super::section::Section;
use super::{FORMAT_VERSION, objects, views};
use crate::camera::playbook::Playbook;
use crate::geometry::Cutter;
use crate::photo::Camera;
use crate::player::Player;
use crate::pocket::Feature;
use crate::pool::MAX_OBJECTS;
use crate::registrar::{Copies, Light, Object, Stage};
use crate::surface::{self, Glazing};
use crate::{Pose, Problem, Source};

/// What one file says.
#[derive(Default)]
pub(super) struct ParsedLevel {
    pub stage: Stage,
    pub light: Light,
    pub objects: Vec<Object>,
    /// Those that are not among the objects.
    pub cameras: Vec<Camera>,
    pub gates: Vec<crate::signals::Part>,
    pub rules: Vec<crate::signals::Rule>,
    pub templates: Vec<crate::meshes::Template>,
    pub glazing: Glazing,
}

pub(super) struct Reader<'a, 'b> {
    pub source: &'a Source,
    pub key: &'a Key,
    pub cache: &'a mut LevelCache<'b>,
    /// An object with the rules that all have unless they say otherwise.
    pub rules: Object,
    /// The names that are taken.
    pub names: BTreeSet<Text>,
    pub glass_defaults: GlassDefaults,
    pub playbook: Playbook,
    /// The player as they start.
    pub start: Player,
    pub wiring: super::circuits::Wiring,
    /// Children that the level has not written itself.
    pub attached: Vec<Draft>,
}

pub(super) fn too_many_values(source: &Source) -> Problem {
    source.problem(None, format!("a level, with what it includes, has at most {MAX_VALUES} keys and values; an `array` stands for many objects"))
}

pub(super) fn parse(source: &Source) -> Result<Spanned<DeTable<'_>>, Problem> {
    if values_in_text(source.text()) > MAX_VALUES {
        return Err(too_many_values(source));
    }
    DeTable::parse(source.text()).map_err(|error| {
        let escaped = error.message().contains("escape") || error.message().contains("unicode");
        let hint = if escaped { "; write a path with `/`, or in 'single quotes'" } else { "" };
        source.problem(error.span(), format!("this is not valid TOML: {}{hint}", error.message()))
    })
}

pub(super) fn parse_level(
    bundle: &Bundle,
    key: &Key,
    cache: &mut LevelCache,
    findings: &Findings,
) -> Result<ParsedLevel, Problem> {
    let (source, document) = (bundle.source(), bundle.table(findings)?);
    let top = Section::new(&document, 0..0, "the level".into(), findings);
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
    let rules = top
        .section("rules")
        .map_or_else(Object::default, |rules| objects::ruled(&rules, Object::default()));
    let player = top.section("player");
    let (glass_defaults, start) =
        (GlassDefaults::new(&top), player.as_ref().map(start).unwrap_or_default());
    let mut wanted = Vec::new();
    let playbook = views::playbook(&top, &cache.nesting.catalog, &mut wanted);
    let mut reader = Reader {
        playbook,
        source,
        key,
        cache,
        rules,
        names: BTreeSet::new(),
        glass_defaults,
        start,
        wiring: Default::default(),
        attached: Vec::new(),
    };

    let mut drafts = Vec::new();
    type Kind<'a, 'b> = fn(&mut Reader<'a, 'b>, &Section, Text) -> Option<Draft>;
    let kinds: &[(&'static str, Kind)] = &[
        ("object", Reader::object),
        ("exit", Reader::exit),
        ("photo", Reader::photo),
        ("film", Reader::film),
        ("copier", Reader::copier),
        ("projection", Reader::projection),
        ("door", Reader::door),
        ("ladder", Reader::ladder),
        ("pane", Reader::pane),
        ("platform", Reader::platform),
        ("battery", Reader::battery),
        ("socket", Reader::socket),
        ("switch", Reader::switch),
        ("plate", Reader::plate),
        ("trigger", Reader::trigger),
        ("wire", Reader::wire),
        ("emitter", Reader::emitter),
        ("receiver", Reader::receiver),
        ("sign", Reader::sign),
        ("lantern", Reader::lantern),
    ];
    // All are counted before any is read.
    let room = Allowance::new(MAX_OBJECTS);
    let things = |kind| -> Result<_, Problem> {
        let counted = top.sections(kind).into_iter().map(|section| {
            let members = arrays::members(section);
            let cause = if !room.spend(members.len()) {
                format!("a level has at most {MAX_OBJECTS} objects")
            } else if !reader.cache.nesting.things.spend(members.len()) {
                format!("a level, with those that it names, has at most {MAX_THINGS} objects")
            } else {
                return Ok(members);
            };
            Err(bundle.problem(members[0].span_of(""), cause))
        });
        let sections = counted.collect::<Result<Vec<_>, _>>()?.into_iter().flatten();
        Ok(sections.enumerate().take_while(|_| !findings.is_full()))
    };
    let plain = kinds
        .iter()
        .map(|&(kind, read)| Ok((kind, read, things(kind)?)))
        .collect::<Result<Vec<_>, Problem>>()?;
    let glazed = surface::Kind::ALL
        .iter()
        .map(|&kind| Ok((kind, things(kind.name())?)))
        .collect::<Result<Vec<_>, Problem>>()?;
    for (kind, read, sections) in plain {
        for (index, section) in sections {
            let name = reader.claim(&section, name(&section, kind, index));
            drafts.extend(read(&mut reader, &section, name));
        }
    }
    for (kind, sections) in glazed {
        for (index, section) in sections {
            let name = reader.claim(&section, name(&section, kind.name(), index));
            drafts.extend(reader.surface(&section, name, kind));
        }
    }
    drafts.append(&mut reader.attached);
    let mut cameras = Vec::<Mounted>::new();
    for (index, section) in top.sections("camera").iter().enumerate() {
        let mut mounted = cameras::read(section, index);
        mounted.camera.icon =
            reader.pocket(section, "icon", &[Feature::Sound]).map(|icon| icon.level);
        // A camera that is held becomes an object when it is dropped.
        reader.claim(section, mounted.camera.name.clone());
        drafts.extend(reader.camera(section, &mounted));
        wanted.extend(["only", "ignores"].into_iter().flat_map(|key| section.references(key)));
        cameras.push(mounted);
    }
    if drafts.len() > MAX_OBJECTS {
        findings.error(None, format!("a level has at most {MAX_OBJECTS} objects"));
    }
    let gates = reader.gates(&top);
    let rules = reader.level_rules(&top, &drafts);
    wanted.append(&mut reader.wiring.wanted);
    let (blobs, absent) = (
        reader.cache.blobs,
        Vec::from_iter(player.iter().flat_map(|player| player.references("absent"))),
    );
    let (objects, templates) = links::resolve(
        drafts,
        [&wanted, &[absent, reader.wiring.tags].concat()],
        &reader.names,
        findings,
        blobs,
    );
    let playbook = (!reader.playbook.0.is_empty()).then(|| blobs.put(reader.playbook));
    let stage = stage(source, &top, player.as_ref(), &cameras);
    if top.has("object_limit") && objects.len() > stage.object_limit as usize {
        top.error(
            "object_limit",
            format!(
                "the level starts with {} objects, which is over its `object_limit`",
                objects.len()
            ),
        );
    }
    let phrases =
        Some(findings.phrases.take()).filter(|book| !book.0.is_empty()).map(|book| blobs.put(book));
    Ok(ParsedLevel {
        gates,
        rules,
        templates,
        objects,
        stage: Stage { playbook, phrases, ..stage },
        glazing: reader.glass_defaults.level_wide,
        light: light(&top),
        cameras: cameras
            .into_iter()
            .filter(|mounted| mounted.pose.is_none())
            .map(|mounted| mounted.camera)
            .collect(),
    })
}

/// A section's name; if it has none, one made of its kind and its number among those.
pub(super) fn name(section: &Section, kind: &str, index: usize) -> Text {
    match (section.text("name").map(str::trim), section.member) {
        (Some(name), Some(member)) => format!("{name}-{}", member.number).into(),
        (Some(name), None) => name.into(),
        (None, _) => format!("{kind}{}", index + 1).into(),
    }
}

impl Reader<'_, '_> {
    pub(super) fn claim(&mut self, section: &Section, name: Text) -> Text {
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
}

/// A player as `[player]` has them.
pub(super) fn start(section: &Section) -> Player {
    Player {
        position: section.vector("position").unwrap_or_default(),
        yaw: section.number("yaw").unwrap_or_default(),
        pitch: section.number_in("pitch", -90.0..=90.0).unwrap_or_default(),
        filters: section.filters().unwrap_or_default(),
        absent: section.references("absent").into_iter().map(|tag| tag.name).collect(),
        ..Player::default()
    }
}

fn stage(source: &Source, top: &Section, player: Option<&Section>, cameras: &[Mounted]) -> Stage {
    let stem = source.path().file_stem().unwrap_or_default().to_string_lossy();
    let cutter = top.choice("cutter", Cutter::ALL, Cutter::name).unwrap_or_default();
    let mut stage = Stage {
        name: top.words("name").unwrap_or_else(|| stem.into()),
        hint: top.words("hint"),
        rewind_speed: 3.0,
        object_limit: top
            .count("object_limit", 1..=MAX_OBJECTS as u32)
            .unwrap_or(MAX_OBJECTS as u32),
        cutter: cutter
            .check()
            .map_err(|error| top.error("cutter", error.to_string()))
            .unwrap_or_default(),
        ..Stage::default()
    };
    if let Some(player) = player {
        Player {
            position: stage.start,
            yaw: stage.start_yaw,
            pitch: stage.start_pitch,
            filters: stage.filters,
            absent: stage.absent,
            ..
        } = start(player);
        for held in player
            .references("holds")
            .iter()
            .filter_map(|name| cameras::named(name, cameras, player.findings))
        {
            if held.pose.is_some() || held.camera.fixed {
                player.error(
                    "holds",
                    format!(
                        "`{}` stands in the level, so it cannot be held from the start too",
                        held.camera.name
                    ),
                );
            }
            stage.holds.push(held.camera.name.clone());
        }
    }
    if let Some(rewind) = top.section("rewind") {
        stage.rewind_speed = rewind.number_in("speed", 0.1..=600.0).unwrap_or(stage.rewind_speed);
        let seconds = rewind.number_in("limit", 0.0..=1e6);
        stage.rewind_limit_ticks =
            seconds.map(|seconds| (seconds * Tick::RATE as f32).round() as u64);
    }
    Stage { bottom: stage.start.y, ..stage }
}

fn light(top: &Section) -> Light {
    let mut light = Light::default();
    if let Some(sun) = top.section("sun") {
        let [yaw, pitch] = Light::DAYLIGHT;
        let (yaw, pitch) = (
            sun.number("yaw").unwrap_or(yaw),
            sun.number_in("pitch", -90.0..=90.0).unwrap_or(pitch),
        );
        light.sun = Pose::new(Vec3::ZERO, yaw, pitch, 0.0).forward();
        light.color = sun.color("color").unwrap_or(light.color);
        light.intensity = sun.number_in("intensity", 0.0..=10.0).unwrap_or(light.intensity);
    }
    if let Some(sky) = top.section("sky") {
        light.zenith = sky.color("zenith").unwrap_or(light.zenith);
        light.horizon = sky.color("horizon").unwrap_or(light.horizon);
        light.ground = sky.color("ground").unwrap_or(light.ground);
        light.clouds = sky.number_in("clouds", 0.0..=1.0).unwrap_or(light.clouds);
        light.haze = sky.number_in("haze", 0.0..=100.0).unwrap_or(light.haze);
    }
    light
}
