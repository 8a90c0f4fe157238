//! `[[camera]]`, `[[photo]]`, `[[film]]` and `[[copier]]`.

use serde::Serialize;
use tintype_kernel::{Row, Text, Tick};
use tintype_replay::text::suggest;

use super::cache::{Key, Order};
use super::findings::Findings;
use super::forms::{Hulls, Shape};
use super::links::Draft;
use super::read::{self, Reader};
use super::section::{Reference, Section};
use crate::geometry::Lens;
use crate::photo::gear::PICK_UP;
use crate::photo::{Camera, Copier, Film, Filtering, Mode};
use crate::{Pose, mesh};

const MAX_COUNT: u32 = 1_000_000;

/// A camera, and where it stands if it does.
#[derive(Clone)]
pub(super) struct Mounted {
    pub camera: Camera,
    pub pose: Option<Pose>,
    /// Whether it is only a place for photos to be taken `from`.
    pub is_viewpoint: bool,
}

pub(super) fn read(section: &Section, index: usize) -> Mounted {
    let names = |key| section.references(key).into_iter().map(|reference| reference.name).collect();
    let movable = section.flag("movable").unwrap_or(false);
    let seconds = section.number_in("timer", 0.0..=3600.0).unwrap_or(3.0);
    let camera = Camera {
        name: read::name(section, "camera", index),
        mode: section.choice("mode", Mode::ALL, Mode::name).unwrap_or_default(),
        film: section.count("film", 0..=MAX_COUNT),
        only: names("only"),
        ignores: names("ignores"),
        filters: section.filters().unwrap_or_default(),
        filtering: section.choice("filtering", Filtering::ALL, Filtering::name).unwrap_or_default(),
        fixed: section.flag("fixed").unwrap_or(false) || movable,
        movable,
        timer_ticks: (seconds * Tick::RATE as f32).round() as u32,
        ..placing(section, with_lens(section, plain()))
    };
    section.title(&camera.name);
    section.needs("timer", camera.fixed, "`fixed = true`");
    if camera.fixed {
        section.require("position", "[0, 1.6, 0]");
    }
    let pose = section.pose();
    Mounted {
        camera,
        pose: section.has("position").then_some(pose),
        is_viewpoint: section.flag("viewpoint").unwrap_or(false),
    }
}

pub(super) fn plain() -> Camera {
    let Lens { fov, aspect, near, far } = Lens::default();
    Camera { fov, aspect, near, far, cuts: true, backdrop: true, ..Camera::default() }
}

pub(super) fn with_lens(section: &Section, base: Camera) -> Camera {
    let lens = Lens {
        fov: section.number("fov").unwrap_or(base.fov),
        aspect: section.number("aspect").unwrap_or(base.aspect),
        near: section.number("near").unwrap_or(base.near),
        far: section.number("far").unwrap_or(base.far),
    };
    let Lens { fov, aspect, near, far } = lens
        .check()
        .map_err(|error| section.error(error.setting, error.to_string()))
        .unwrap_or(base.lens());
    Camera { fov, aspect, near, far, ..base }
}

/// A photo that leaves the world as it is has no backdrop, unless it asks for one.
fn placing(section: &Section, base: Camera) -> Camera {
    let cuts = section.flag("cuts");
    Camera {
        backdrop: section.flag("backdrop").unwrap_or(base.backdrop && cuts != Some(false)),
        cuts: cuts.unwrap_or(base.cuts),
        ..base
    }
}

pub(super) fn named<'a>(
    Reference { name, span }: &Reference,
    cameras: &'a [Mounted],
    findings: &Findings,
) -> Option<&'a Mounted> {
    let found = cameras.iter().find(|mounted| mounted.camera.name == *name);
    if found.is_none() {
        let suggestion = suggest(name, cameras.iter().map(|mounted| &mounted.camera.name));
        findings.error(span.clone(), format!("no `[[camera]]` is called `{name}`; {suggestion}"));
    }
    found
}

impl Reader<'_, '_> {
    pub(super) fn camera(
        &mut self,
        section: &Section,
        Mounted { camera, pose, is_viewpoint }: &Mounted,
    ) -> Option<Draft> {
        pose.filter(|_| !is_viewpoint)?;
        let (shape, prompt) = if camera.fixed {
            (Shape::FixedCamera(camera.aspect.to_bits()), "press")
        } else {
            (Shape::HandCamera, PICK_UP)
        };
        let mut draft = self.prop(section, camera.name.clone(), shape)?;
        // Its `filter` is for its photos.
        draft.object.filters = self.rules.filters.clone();
        self.equipped(draft, prompt, camera)
    }

    pub(super) fn film(&mut self, section: &Section, name: Text) -> Option<Draft> {
        let film = Film { shots: section.count("shots", 1..=MAX_COUNT).unwrap_or(1) };
        let draft = self.prop(section, name, Shape::Film)?;
        self.equipped(draft, PICK_UP, &film)
    }

    pub(super) fn copier(&mut self, section: &Section, name: Text) -> Option<Draft> {
        let copier = Copier { uses: section.count("uses", 0..=MAX_COUNT) };
        let draft = self.prop(section, name, Shape::Copier)?;
        self.equipped(draft, "copy photo", &copier)
    }

    fn equipped(
        &self,
        mut draft: Draft,
        prompt: &str,
        row: &(impl Row + Serialize),
    ) -> Option<Draft> {
        draft.object.pack(row, self.cache.blobs).ok()?;
        Some(Draft { object: draft.object.usable(prompt), ..draft })
    }

    pub(super) fn photo(&mut self, section: &Section, name: Text) -> Option<Draft> {
        section.title(&name);
        section.require("from", "{ eye = [0, 1.6, 0], target = [0, 1.6, -1] }");
        let order = section.section("from").and_then(|from| self.order(&from, &name, false));
        let camera =
            placing(section, order.as_ref().map_or_else(plain, |order| order.camera.clone()));
        let shape = order.as_ref().map(|_| (Shape::Card, mesh::card_size(camera.aspect)));
        let mut draft = self.draft(section, name, shape, Hulls::None)?;
        let order = Order { camera, ..order? };
        // The level's own filter is on what the photo holds already.
        draft.object.filters = section.filters().unwrap_or_default();
        draft.object.prefab = Some(order.name.clone());
        self.cache.orders.push(order);
        Some(Draft { object: draft.object.usable(PICK_UP), ..draft })
    }

    /// Reads a `from`. One for a whole level may leave the eye to that level's player.
    pub(super) fn order(&mut self, from: &Section, name: &str, whole: bool) -> Option<Order> {
        let level: Key =
            from.text("level").map_or_else(|| self.key.clone(), |path| self.key.beside(path));
        let outline = self.cache.outline(&level).map_err(|cause| from.error("level", cause)).ok();
        let mounted =
            from.reference("camera").map(|name| named(&name, &outline?.cameras, from.findings));
        let camera =
            with_lens(from, mounted.flatten().map_or_else(plain, |mounted| mounted.camera.clone()));
        let aimed = from.has("eye") | from.has("target");
        let eye = match mounted {
            Some(None) if !aimed => None,
            Some(Some(&Mounted { pose: Some(pose), .. })) if !aimed => Some(pose),
            _ if whole && !aimed => Some(outline?.start),
            _ => from.view(),
        };
        outline.and(Some(Order {
            name: format!("{}#{name}", self.key.0).into(),
            level,
            eye: eye?,
            camera,
            whole,
        }))
    }
}
