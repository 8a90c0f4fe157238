//! A camera's keys.

use tintype_kernel::Tick;

use super::{Findings, Reference, Section, suggest};
use crate::geometry::Lens;
use crate::photo::{Camera, Filtering, Mode};
use crate::{Filter, Pose};

pub(super) const MAX_COUNT: u32 = 1_000_000;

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
        name: section.name("camera", index),
        mode: section.choice("mode", Mode::ALL, Mode::name).unwrap_or_default(),
        film: section.count("film", 0..=MAX_COUNT),
        only: names("only"),
        ignores: names("ignores"),
        filters: Filter::read(section).unwrap_or_default(),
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
pub(super) fn placing(section: &Section, base: Camera) -> Camera {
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
