//! `[[mirror]]`, `[[portal]]`, `[[filter_door]]`, `[[monitor]]`, `[[window]]`, and an exit's preview.

use glam::{Vec2, Vec3};
use tintype_kernel::{Blobs, Text, Tick};

use super::glass_keys::{self, GlassDefaults};
use super::link::Links;
use super::mesh::{self, DOORWAY};
use super::{Glazing, Haunt, Kind, Surface, Terms, Weather};
use tintype_world::inner::MAX_LOOP_TICKS;
use tintype_world::level::{
    Draft, InnerLevel, LevelKeys, LevelKind, MAX_METRES, Reader, Reference, Section,
};
use tintype_world::mesh::Mesh;
use tintype_world::player::Player;
use tintype_world::registrar::{Body, Feature, Object};
use tintype_world::{Color, Filter, GameBuilder, Pose, camera};

const MAX_DEPTH: u32 = 8;
const MAX_DELAY_TICKS: u32 = 600;

pub(super) fn add_kinds(game: &mut GameBuilder) {
    let kinds = [
        LevelKind::new("mirror", |reader, section, name| read(reader, section, name, Kind::Mirror)),
        LevelKind::new("portal", |reader, section, name| read(reader, section, name, Kind::Portal)),
        LevelKind::new("filter_door", |reader, section, name| {
            read(reader, section, name, Kind::FilterDoor)
        }),
        LevelKind::new("monitor", |reader, section, name| {
            read(reader, section, name, Kind::Monitor)
        }),
        LevelKind::new("window", |reader, section, name| read(reader, section, name, Kind::Window)),
    ];
    for kind in kinds {
        game.add(kind.ranked(1));
    }
    game.add(LevelKeys::of("exit", preview));
}

/// A surface's rows, and what it names.
#[derive(Clone, Default)]
struct SurfaceKeys {
    surface: Surface,
    glazing: Glazing,
    terms: Terms,
    haunt: Option<Haunt>,
    links: Links,
}

impl SurfaceKeys {
    fn new(kind: Kind, size: Vec2) -> Self {
        let leads = matches!(kind, Kind::Portal | Kind::FilterDoor);
        let (depth, priority) = if leads { (4, 1.0) } else { (2, 0.5) };
        let zoom = if kind == Kind::Portal { 1.1 } else { 1.0 };
        Self {
            surface: Surface {
                kind,
                size,
                active: true,
                depth,
                priority,
                range: 40.0,
                zoom,
                loop_ticks: 600,
                ..Surface::default()
            },
            ..Self::default()
        }
    }

    fn look_into(&mut self, InnerLevel { level, start }: InnerLevel, height: f32) {
        (self.surface.pocket, self.surface.outlook, self.surface.heading) =
            (Some(level), start.position + Vec3::Y * height, start.rotation);
    }

    fn fit(self, draft: &mut Draft, blobs: &Blobs) {
        draft.pack(&self.surface, blobs);
        draft.pack(&self.glazing, blobs);
        self.haunt.iter().for_each(|haunt| draft.pack(haunt, blobs));
        if self.terms != Terms::default() {
            draft.pack(&self.terms, blobs);
        }
        draft.notes.put(self.links);
    }
}

fn ticks(section: &Section, key: &'static str, most: u32) -> Option<u32> {
    section
        .number_in(key, 0.0..=(most / Tick::RATE) as f32)
        .map(|seconds| (seconds * Tick::RATE as f32).round() as u32)
}

fn read(reader: &mut Reader, section: &Section, name: Text, kind: Kind) -> Option<Draft> {
    let (usual, color) = match kind {
        Kind::Mirror => ([1.4, 2.2], [0xc9, 0xa2, 0x5e]),
        Kind::Portal => ([1.6, 2.6], [0x3f, 0x8f, 0x94]),
        Kind::FilterDoor => ([1.6, 2.6], [0xc9, 0x71, 0x4f]),
        Kind::Monitor => ([1.6, 0.9], [0x2c, 0x2c, 0x32]),
        Kind::Window => ([1.6, 1.4], [0xf2, 0xec, 0xe0]),
    };
    let size = section.size("size").unwrap_or(usual.into());
    let defaults = reader.notes.get::<GlassDefaults>()?;
    let (glazing, terms) = (defaults.glazing(section), defaults.terms(reader, section));
    let steam = glazing.clone().under(defaults.level_wide.clone()).steam;
    let links = Links {
        source: None,
        switch: section.reference("switch"),
        rows: glass_keys::rows_named(section),
        span: section.span_of("to"),
    };
    let mut keys = SurfaceKeys { glazing, terms, links, ..SurfaceKeys::new(kind, size) };
    read_common(reader, section, &mut keys);
    let leads = matches!(kind, Kind::Portal | Kind::FilterDoor);
    match kind {
        Kind::Mirror => {}
        Kind::Portal | Kind::FilterDoor => read_passage(reader, section, &mut keys),
        Kind::Monitor => read_monitor(reader, section, &mut keys),
        Kind::Window => {
            section.require("level", "\"garden.toml\"");
            keys.surface.weather =
                section.choice("weather", Weather::ALL, Weather::name).unwrap_or_default();
            read_outlook(reader, section, &mut keys);
        }
    }

    let (frame, color) = (
        section.number_in("frame", 0.0..=10.0).unwrap_or(0.1),
        section.color("color").unwrap_or(Color(color)),
    );
    let measures = |frame| [size.x, size.y, frame];
    let body = if leads { Body::None } else { Body::Fixed };
    let mut draft =
        reader.thing(section, name, body, &measures(frame), || mesh::pane(size, frame, !leads))?;
    // Whatever a cut leaves of it goes on working.
    draft.object.works_above = section.number_in("works_above", 0.0..=1.0).unwrap_or(0.0);
    draft.object.color = color;
    section.needs("writing", steam > 0.0, "`steam`");
    section.needs("forbid_teleport", leads, "a portal or a filter door");
    if leads {
        // Its `filter` is for those who pass.
        draft.object.filters = reader.defaults.filters.clone();
    }
    if kind == Kind::FilterDoor {
        let mut back = keys.clone();
        (back.surface.filters, back.surface.absent) =
            (reader.start.filters.clone(), reader.start.absent.clone());
        if let Some(section) = section.section("back") {
            read_sight(reader, &section, &mut back);
        }
        let child = child(reader, section, &draft.object, "back", Pose::default().reversed());
        attach(reader, section, child, &measures(0.0), || mesh::pane(size, 0.0, false), back);
    }
    keys.fit(&mut draft, reader.blobs());
    Some(draft)
}

/// An exit shows the next level on both sides, as if its player started in the doorway.
fn preview(reader: &mut Reader, section: &Section, exit: &mut Draft) {
    section.needs("preview", section.has("next"), "`next`");
    // Otherwise loading one level would load all that follow it.
    let wanted =
        section.flag("preview") == Some(true) && reader.is_outermost() && !exit.is_withheld;
    if let Some(next) =
        wanted.then(|| reader.inner_level(section, "next", &[Feature::Sound])).flatten()
    {
        let mut keys = SurfaceKeys::new(Kind::Window, DOORWAY);
        keys.look_into(next, DOORWAY.y / 2.0);
        let at = |z| Pose::at(Vec3::new(0.0, DOORWAY.y / 2.0, z));
        for (side, pose) in [("front", at(0.04)), ("back", at(-0.04).reversed())] {
            let child = child(reader, section, &exit.object, side, pose);
            attach(reader, section, child, &[], mesh::doorway, keys.clone());
        }
    }
}

/// A further pane for one side of something, which has its looks and none of its workings.
fn child(reader: &mut Reader, section: &Section, parent: &Object, side: &str, pose: Pose) -> Draft {
    let name = reader.claim(section, format!("{}-{side}", parent.name).into());
    let tags = parent.tags.iter().filter(|tag| &***tag != Object::EXIT).cloned().collect();
    let object = Object {
        name,
        tags,
        next: None,
        works: true,
        works_above: 0.0,
        luggage: None,
        ..parent.clone().at(pose)
    };
    let mut child = Draft::new(object);
    child.parent = Some(Reference { name: parent.name.clone(), span: None });
    child
}

fn attach(
    reader: &mut Reader,
    section: &Section,
    child: Draft,
    measures: &[f32],
    make: impl FnOnce() -> Mesh,
    keys: SurfaceKeys,
) {
    if let Some(mut draft) = reader.with_mesh(section, child.object, measures, make) {
        draft.parent = child.parent;
        keys.fit(&mut draft, reader.blobs());
        reader.attached.push(draft);
    }
}

fn read_monitor(reader: &mut Reader, section: &Section, keys: &mut SurfaceKeys) {
    if ["camera", "view", "text", "level"].into_iter().filter(|key| section.has(key)).count() != 1 {
        section.error("", "a monitor shows one of `camera = \"NAME\"`, `view = \"NAME\"`, `text = \"…\"` and `level = \"FILE.toml\"`");
    }
    keys.links.source = section.reference("camera");
    keys.surface.view = section
        .reference("view")
        .inspect(|view| camera::require_view(reader, view))
        .map(|view| view.name);

    keys.surface.page = section.words("text");
    keys.surface.scanlines = section.number_in("scanlines", 0.0..=1.0).unwrap_or(0.35);
    keys.surface.rate = keys.surface.rate.or(Some(10.0));
    read_outlook(reader, section, keys);
}

fn read_outlook(reader: &mut Reader, section: &Section, keys: &mut SurfaceKeys) {
    keys.surface.loop_ticks =
        ticks(section, "loop", MAX_LOOP_TICKS).unwrap_or(keys.surface.loop_ticks);
    let view = (section.has("eye") | section.has("target")).then(|| section.view()).flatten();
    match (reader.inner_level(section, "level", &Feature::left_out_by(section)), view) {
        (Some(pocket), Some(start)) => keys.look_into(InnerLevel { start, ..pocket }, 0.0),
        (Some(pocket), None) => keys.look_into(pocket, Player::EYE_HEIGHT),
        (None, _) => {}
    }
}

fn read_common(reader: &mut Reader, section: &Section, keys: &mut SurfaceKeys) {
    let [shows, hides, reveals] =
        ["shows", "hides", "reveals"].map(|key| reader.labels(section, key));
    let usual = keys.surface.clone();
    keys.surface = Surface {
        shows,
        hides,
        reveals,
        active: section.flag("active").unwrap_or(true),
        destroyed: section.flag("destroyed").unwrap_or(false),
        depth: section.count("depth", 1..=MAX_DEPTH).unwrap_or(usual.depth),
        priority: section.number_in("priority", 0.0..=1.0).unwrap_or(usual.priority),
        range: section.number_in("range", 0.1..=MAX_METRES).unwrap_or(usual.range),
        rate: section.number_in("rate", 0.0..=Tick::RATE as f32),
        delay_ticks: section.count("delay_ticks", 0..=MAX_DELAY_TICKS).unwrap_or(0),
        ..usual
    };
    keys.terms.switch = keys.links.switch.as_ref().map(|switch| switch.name.clone());
    keys.haunt = section.section("haunt").map(|section| Haunt {
        reveals: reader.labels(&section, "reveals"),
        hides: reader.labels(&section, "hides"),
        within: section.number_in("within", 0.0..=MAX_METRES).unwrap_or(6.0),
        after_ticks: ticks(&section, "after", 216_000).unwrap_or(60),
        fade_ticks: ticks(&section, "fade", 216_000).unwrap_or(120),
        ..Haunt::default()
    });
}

fn read_passage(reader: &mut Reader, section: &Section, keys: &mut SurfaceKeys) {
    keys.surface.zoom = section.number_in("zoom", 1.0..=2.0).unwrap_or(keys.surface.zoom);
    if keys.surface.kind == Kind::Portal {
        keys.links.source = section.reference("to");
    }
    read_sight(reader, section, keys);
}

fn read_sight(reader: &mut Reader, section: &Section, keys: &mut SurfaceKeys) {
    let absent = section.references("absent");
    keys.surface.changes_sight =
        section.has("filter") || section.has("absent") || keys.surface.kind == Kind::FilterDoor;
    (keys.surface.filters, keys.surface.absent) = (
        Filter::read(section).unwrap_or_default(),
        absent.iter().map(|tag| tag.name.clone()).collect(),
    );
    absent.into_iter().for_each(|tag| reader.require_tag(tag));
}
