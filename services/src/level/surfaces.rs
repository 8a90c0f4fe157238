//! `[[mirror]]`, `[[portal]]`, `[[filter_door]]`, `[[monitor]]`, `[[window]]`, and an exit's preview.

use std::ops::Range;

use glam::{Vec2, Vec3};
use tintype_kernel::{BlobError, Blobs, Text, Tick};

use super::forms::{Hulls, Shape};
use super::glass;
use super::links::{Draft, Index};
use super::pockets::{self, Pocketed};
use super::read::Reader;
use super::section::{MAX_METRES, Reference, Section};
use crate::mesh::props::DOORWAY;
use crate::photo::Camera;
use crate::player::Player;
use crate::pocket::{Feature, MAX_LOOP_TICKS, Pocket};
use crate::registrar::{Body, Object};
use crate::surface::{Glazing, Haunt, Kind, Surface, Terms, Weather};
use crate::{Color, Pose};

const MAX_DEPTH: u32 = 8;
const MAX_DELAY_TICKS: u32 = 600;

/// A surface whose references are still names.
#[derive(Clone, Default)]
pub(super) struct Fitting {
    surface: Surface,
    glazing: Glazing,
    terms: Terms,
    haunt: Option<Haunt>,
    playable: bool,
    source: Option<Reference>,
    pub switch: Option<Reference>,
    /// Names and tags that must exist.
    wanted: Vec<Reference>,
    /// Tags that must.
    tags: Vec<Reference>,
    span: Option<Range<usize>>,
    /// The rows that its conditions name.
    rows: Vec<Reference>,
}

impl Fitting {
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

    fn names(&mut self, section: &Section, key: &'static str) -> Vec<Text> {
        let references = section.references(key);
        self.wanted.extend(references.iter().cloned());
        references.into_iter().map(|reference| reference.name).collect()
    }

    fn look_into(&mut self, Pocketed { level, start }: Pocketed, height: f32) {
        (self.surface.pocket, self.surface.outlook, self.surface.heading) =
            (Some(level), start.position + Vec3::Y * height, start.rotation);
    }

    fn pack(&self, object: &mut Object, blobs: &Blobs) -> Result<(), BlobError> {
        object.pack(&self.surface, blobs)?;
        object.pack(&self.glazing, blobs)?;
        self.haunt.iter().try_for_each(|haunt| object.pack(haunt, blobs))?;
        if self.terms != Terms::default() {
            object.pack(&self.terms, blobs)?;
        }
        self.surface
            .pocket
            .filter(|_| self.playable)
            .map_or(Ok(()), |level| object.pack(&Pocket { level, ..Pocket::default() }, blobs))
    }
}

fn ticks(section: &Section, key: &'static str, most: u32) -> Option<u32> {
    section
        .number_in(key, 0.0..=(most / Tick::RATE) as f32)
        .map(|seconds| (seconds * Tick::RATE as f32).round() as u32)
}

impl Reader<'_, '_> {
    pub(super) fn surface(&mut self, section: &Section, name: Text, kind: Kind) -> Option<Draft> {
        let (usual, color) = match kind {
            Kind::Mirror => ([1.4, 2.2], [0xc9, 0xa2, 0x5e]),
            Kind::Portal => ([1.6, 2.6], [0x3f, 0x8f, 0x94]),
            Kind::FilterDoor => ([1.6, 2.6], [0xc9, 0x71, 0x4f]),
            Kind::Monitor => ([1.6, 0.9], [0x2c, 0x2c, 0x32]),
            Kind::Window => ([1.6, 1.4], [0xf2, 0xec, 0xe0]),
        };
        let size = section.size("size").unwrap_or(usual.into());
        let mut fitting = Fitting {
            glazing: self.glass_defaults.glazing(section),
            terms: self.glass_defaults.terms(section),
            switch: section.reference("switch"),
            span: section.span_of("to"),
            rows: glass::rows_named(section),
            ..Fitting::new(kind, size)
        };
        read_common(section, &mut fitting);
        let leads = matches!(kind, Kind::Portal | Kind::FilterDoor);
        match kind {
            Kind::Mirror => {}
            Kind::Portal | Kind::FilterDoor => read_passage(section, &mut fitting),
            Kind::Monitor => self.read_monitor(section, &mut fitting),
            Kind::Window => {
                section.require("level", "\"garden.toml\"");
                fitting.surface.weather =
                    section.choice("weather", Weather::ALL, Weather::name).unwrap_or_default();
                self.read_outlook(section, &mut fitting);
            }
        }

        let (frame, color) = (
            section.number_in("frame", 0.0..=10.0).unwrap_or(0.1),
            section.color("color").unwrap_or(Color(color)),
        );
        let pane = |frame: f32| Shape::Pane {
            bits: [size.x, size.y, frame].map(f32::to_bits),
            backed: !leads,
        };
        let mut draft = self.prop(section, name, pane(frame))?;
        // Whatever a cut leaves of it goes on working, unless a game is played on it.
        let works_above = section
            .number_in("works_above", 0.0..=1.0)
            .unwrap_or(if fitting.playable { 0.5 } else { 0.0 });
        section.needs(
            "writing",
            fitting.glazing.clone().under(self.glass_defaults.level_wide.clone()).steam > 0.0,
            "`steam`",
        );
        section.needs("forbid_teleport", leads, "a portal or a filter door");
        draft.object = Object {
            color,
            works_above,
            body: if leads { Body::None } else { Body::Fixed },
            ..draft.object
        };
        if leads {
            // Its `filter` is for those who pass.
            draft.object.filters = self.rules.filters.clone();
        } else if fitting.playable {
            draft.object = draft.object.usable("play");
        }
        if kind == Kind::FilterDoor {
            let mut back = Fitting { wanted: Vec::new(), tags: Vec::new(), ..fitting.clone() };
            (back.surface.filters, back.surface.absent) =
                (self.start.filters.clone(), self.start.absent.clone());
            if let Some(section) = section.section("back") {
                read_sight(&section, &mut back);
            }
            self.attach(
                section,
                &draft.object,
                "back",
                pane(0.0),
                Pose::default().reversed(),
                back,
            );
        }
        Some(Draft { fitting: Some(fitting.into()), ..draft })
    }

    /// An exit shows the next level on both sides, as if its player started in the doorway.
    pub(super) fn preview(&mut self, section: &Section, exit: &Object) {
        section.needs("preview", section.has("next"), "`next`");
        // Otherwise loading one level would load all that follow it.
        let wanted = section.flag("preview") == Some(true) && self.cache.nesting.is_outermost();
        if let Some(next) =
            wanted.then(|| self.pocket(section, "next", &[Feature::Sound])).flatten()
        {
            let mut fitting = Fitting::new(Kind::Window, DOORWAY);
            fitting.look_into(next, DOORWAY.y / 2.0);
            let side = |z| Pose::at(Vec3::new(0.0, DOORWAY.y / 2.0, z));
            self.attach(section, exit, "front", Shape::Doorway, side(0.04), fitting.clone());
            self.attach(section, exit, "back", Shape::Doorway, side(-0.04).reversed(), fitting);
        }
    }

    /// Adds a further pane, as a child.
    fn attach(
        &mut self,
        section: &Section,
        parent: &Object,
        side: &str,
        shape: Shape,
        pose: Pose,
        fitting: Fitting,
    ) {
        let name = self.claim(section, format!("{}-{side}", parent.name).into());
        let tags = parent.tags.iter().filter(|tag| &***tag != Object::EXIT).cloned().collect();
        let object = Object { name, tags, next: None, works_above: 0.0, ..parent.clone().at(pose) };
        if let Some(object) = self.shaped(section, object, shape, Vec3::ONE, Hulls::None) {
            let parent = Some(Reference { name: parent.name.clone(), span: None });
            self.attached.push(Draft {
                parent,
                fitting: Some(fitting.into()),
                ..Draft::new(object)
            });
        }
    }

    fn read_monitor(&mut self, section: &Section, fitting: &mut Fitting) {
        if ["camera", "view", "text", "level"].into_iter().filter(|key| section.has(key)).count()
            != 1
        {
            section.error("", "a monitor shows one of `camera = \"NAME\"`, `view = \"NAME\"`, `text = \"…\"` and `level = \"FILE.toml\"`");
        }
        (fitting.source, fitting.playable) = (
            section.reference("camera"),
            section.flag("playable") == Some(true) && self.cache.nesting.is_outermost(),
        );
        section.needs("playable", section.has("level"), "`level`");
        fitting.surface.view = section
            .reference("view")
            .inspect(|view| super::views::require_view(&self.playbook, view, section.findings))
            .map(|view| view.name);

        fitting.surface.page = section.words("text");
        fitting.surface.scanlines = section.number_in("scanlines", 0.0..=1.0).unwrap_or(0.35);
        fitting.surface.rate = fitting.surface.rate.or((!fitting.playable).then_some(10.0));
        fitting.surface.priority = section
            .number_in("priority", 0.0..=1.0)
            .unwrap_or(if fitting.playable { 1.0 } else { 0.5 });
        self.read_outlook(section, fitting);
    }

    fn read_outlook(&mut self, section: &Section, fitting: &mut Fitting) {
        fitting.surface.loop_ticks =
            ticks(section, "loop", MAX_LOOP_TICKS).unwrap_or(fitting.surface.loop_ticks);
        let view = (section.has("eye") | section.has("target")).then(|| section.view()).flatten();
        match (self.pocket(section, "level", &pockets::without(section)), view) {
            (Some(pocket), Some(start)) => fitting.look_into(Pocketed { start, ..pocket }, 0.0),
            (Some(pocket), None) => fitting.look_into(pocket, Player::EYE_HEIGHT),
            (None, _) => {}
        }
    }
}

fn read_common(section: &Section, fitting: &mut Fitting) {
    let [shows, hides, reveals] =
        ["shows", "hides", "reveals"].map(|key| fitting.names(section, key));
    let usual = fitting.surface.clone();
    fitting.surface = Surface {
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
    fitting.terms.switch = fitting.switch.as_ref().map(|switch| switch.name.clone());
    fitting.haunt = section.section("haunt").map(|section| Haunt {
        reveals: fitting.names(&section, "reveals"),
        hides: fitting.names(&section, "hides"),
        within: section.number_in("within", 0.0..=MAX_METRES).unwrap_or(6.0),
        after_ticks: ticks(&section, "after", 216_000).unwrap_or(60),
        fade_ticks: ticks(&section, "fade", 216_000).unwrap_or(120),
        ..Haunt::default()
    });
}

fn read_passage(section: &Section, fitting: &mut Fitting) {
    fitting.surface.zoom = section.number_in("zoom", 1.0..=2.0).unwrap_or(fitting.surface.zoom);
    if fitting.surface.kind == Kind::Portal {
        fitting.source = section.reference("to");
    }
    read_sight(section, fitting);
}

fn read_sight(section: &Section, fitting: &mut Fitting) {
    let absent = section.references("absent");
    fitting.surface.changes_sight =
        section.has("filter") || section.has("absent") || fitting.surface.kind == Kind::FilterDoor;
    (fitting.surface.filters, fitting.surface.absent) = (
        section.filters().unwrap_or_default(),
        absent.iter().map(|tag| tag.name.clone()).collect(),
    );
    fitting.tags.extend(absent);
}

/// Checks what the surfaces name, and packs each with its object. A portal that names no partner
/// leads to the first that names it.
pub(super) fn wire(drafts: &[Draft], index: &Index, objects: &mut [Object], blobs: &Blobs) {
    let fittings =
        || drafts.iter().enumerate().filter_map(|(i, draft)| Some((i, draft.fitting.as_deref()?)));
    for (own, fitting) in fittings() {
        let (mut fitting, name) = (fitting.clone(), objects[own].name.clone());
        fitting.wanted.iter().for_each(|reference| drop(index.all(reference, objects)));
        fitting.tags.iter().for_each(|tag| index.require_tag(tag, objects));
        fitting.rows.iter().for_each(|row| index.expect(row));
        if let Some(switch) = fitting.switch.as_ref().and_then(|switch| index.find(switch)) {
            objects[switch] = objects[switch].clone().usable("switch");
        }
        let is_portal = |fitting: &Fitting| fitting.surface.kind == Kind::Portal;
        match (&fitting.source, is_portal(&fitting)) {
            (Some(to), true)
                if index.find(to).is_some_and(|partner| {
                    !drafts[partner].fitting.as_deref().is_some_and(is_portal)
                }) =>
            {
                index
                    .findings
                    .error(to.span.clone(), format!("`{}` is not a `[[portal]]`", to.name));
            }
            (Some(camera), false)
                if !objects.iter().any(|object| {
                    object.name == camera.name
                        && matches!(object.unpack::<Camera>(blobs), Ok(Some(_)))
                }) =>
            {
                let cameras = objects
                    .iter()
                    .filter(|object| matches!(object.unpack::<Camera>(blobs), Ok(Some(_))))
                    .map(|object| &object.name);
                let suggestion = tintype_replay::text::suggest(&camera.name, cameras);
                index.findings.error(
                    camera.span.clone(),
                    format!(
                        "no `[[camera]]` with a `position` is called `{}`; {suggestion}",
                        camera.name
                    ),
                );
            }
            (Some(source), _) => fitting.surface.source = Some(source.name.clone()),
            (None, true) => {
                let partner = fittings().find(|(_, other)| {
                    is_portal(other) && other.source.as_ref().is_some_and(|to| to.name == name)
                });
                fitting.surface.source = partner.map(|(partner, _)| objects[partner].name.clone());
                if partner.is_none() {
                    index.findings.error(fitting.span.clone(), format!("the portal `{name}` has no partner: give it `to = \"NAME\"`, or have another lead to it"));
                }
            }
            (None, false) => {}
        }
        if let Err(error) = fitting.pack(&mut objects[own], blobs) {
            index.findings.error(None, error.to_string());
        }
    }
}
