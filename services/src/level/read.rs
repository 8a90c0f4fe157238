//! What each key of a level file means. `docs/levels.md` is the reference.

use std::collections::BTreeSet;

use glam::Vec3;
use tintype_kernel::{Blobs, Text, Tick};
use tintype_replay::text::{steers, suggest};
use toml::de::DeTable;

use super::forms::{Forms, Hulls, Shape};
use super::section::{Findings, MAX_METRES, Section};
use super::{FORMAT_VERSION, Level, Print};
use crate::files::beside;
use crate::geometry::{Cutter, Frustum, Lens};
use crate::mesh::CARD_SIZE;
use crate::photo::{Camera, Mode};
use crate::pool::MAX_OBJECTS;
use crate::registrar::{Body, Copies, Light, Object, Stage};
use crate::{Color, Files, Pose, Problem, Problems, Source};

const STONE: Color = Color([0xc8, 0xc0, 0xb0]);

/// Gives the level and its warnings.
pub(super) fn level(
    source: &Source,
    files: &dyn Files,
    blobs: &Blobs,
) -> Result<(Level, Vec<Problem>), Problems> {
    let document = DeTable::parse(source.text()).map_err(|error| {
        source.problem(error.span(), format!("this is not valid TOML: {}", error.message()))
    })?;
    let findings = Findings::new(source);
    let level = {
        let top = Section::new(document.get_ref(), 0..0, "the level".into(), &findings);
        Reader { source, files, forms: Forms::new(files, blobs), names: Names::default() }
            .level(&top)
    };
    let (mut errors, warnings) = (findings.errors.take(), findings.warnings.take());
    errors.sort_by_key(|problem| problem.span.as_ref().map(|span| span.start));
    if errors.is_empty() { Ok((level, warnings)) } else { Err(Problems(errors)) }
}

/// The names that are taken.
#[derive(Default)]
struct Names(BTreeSet<Text>);

impl Names {
    /// A section's name; if it has none, one made of its kind and its number among those.
    fn claim(&mut self, section: &Section, kind: &str, index: usize) -> Text {
        let name = section
            .text("name")
            .map_or_else(|| format!("{kind}{}", index + 1), |name| name.trim().into());
        let reserved = |c| steers(c) || [Copies::SEPARATOR, '[', ']', '#'].contains(&c);
        if name.is_empty() || name.contains(reserved) {
            section.error(
                "name",
                "a name cannot be empty, or hold `~`, `[`, `]`, `#` or a control character",
            );
        } else if !self.0.insert(name.as_str().into()) {
            section.error(
                "name",
                format!("the name `{name}` is taken; scripts and tools need each to be different"),
            );
        }
        name.into()
    }
}

struct Reader<'a> {
    source: &'a Source,
    files: &'a dyn Files,
    forms: Forms<'a>,
    names: Names,
}

impl Reader<'_> {
    fn level(&mut self, top: &Section) -> Level {
        if let Some(format) = top.number("format").filter(|&format| format != FORMAT_VERSION as f32)
        {
            top.error("format", format!("the level is in format {format}, and this version reads format {FORMAT_VERSION}"));
        }
        let mut camera_names = Names::default();
        let cameras = top.sections("camera");
        let cameras = Vec::from_iter(
            cameras.iter().enumerate().map(|(i, s)| camera(s, camera_names.claim(s, "camera", i))),
        );

        let mut objects = Vec::new();
        objects.extend(
            top.sections("object").iter().enumerate().filter_map(|(i, s)| self.object(s, i)),
        );
        objects
            .extend(top.sections("exit").iter().enumerate().filter_map(|(i, s)| self.exit(s, i)));
        let prints = Vec::from_iter(
            top.sections("photo")
                .iter()
                .enumerate()
                .filter_map(|(i, s)| self.print(s, i, &cameras)),
        );
        if objects.len() + prints.len() > MAX_OBJECTS {
            top.findings.error(None, format!("a level has at most {MAX_OBJECTS} objects"));
        }
        Level { stage: self.stage(top, &cameras), light: light(top), objects, cameras, prints }
    }

    fn stage(&self, top: &Section, cameras: &[Camera]) -> Stage {
        let stem = self.source.path().file_stem().unwrap_or_default().to_string_lossy();
        let name = top.text("name").unwrap_or(&stem).into();
        let mut stage = Stage {
            name,
            hint: top.text("hint").map(Text::from),
            rewind_speed: 3.0,
            ..Stage::default()
        };
        if let Some(player) = top.section("player") {
            stage.start = player.vector("position").unwrap_or_default();
            stage.start_yaw = player.number("yaw").unwrap_or_default();
            stage.start_pitch = player.number_in("pitch", -90.0..=90.0).unwrap_or_default();
            stage.holds = camera_named(&player, "holds", cameras).map(|camera| camera.name.clone());
        }
        if let Some(rewind) = top.section("rewind") {
            stage.rewind_speed =
                rewind.number_in("speed", 0.1..=600.0).unwrap_or(stage.rewind_speed);
            let seconds = rewind.number_in("limit", 0.0..=1e6);
            stage.rewind_limit_ticks =
                seconds.map(|seconds| (seconds * Tick::RATE as f32).round() as u64);
        }
        let cutter = top.choice("cutter", Cutter::ALL, Cutter::name).unwrap_or_default();
        stage.cutter = cutter
            .check()
            .map_err(|error| top.error("cutter", error.to_string()))
            .unwrap_or_default();
        stage.bottom = stage.start.y;
        stage
    }

    fn object(&mut self, section: &Section, index: usize) -> Option<Object> {
        let name = self.names.claim(section, "object", index);
        let body = section.choice("body", Body::ALL, Body::name).unwrap_or_default();
        let (pose, color) = (pose(section), section.color("color"));
        let scale = section.factors("scale").unwrap_or(Vec3::ONE);
        let tags = section.texts("tags").unwrap_or_default();
        if let Some(tag) = tags.iter().find(|tag| [Object::EXIT, Object::PHOTO].contains(tag)) {
            section.error("tags", format!("the tag `{tag}` is kept for each `[[{tag}]]`"));
        }

        let start_velocity = section.vector("velocity").unwrap_or_default();
        let hulls = match (body, section.flag("decompose")) {
            (Body::Dynamic, Some(true)) => Hulls::Several,
            (Body::Dynamic, _) => Hulls::One,
            _ => Hulls::None,
        };
        for key in ["velocity", "decompose"]
            .into_iter()
            .filter(|key| section.has(key) && body != Body::Dynamic)
        {
            section.findings.warn(
                section.span_of(key),
                format!("`{key}` does nothing without `body = \"dynamic\"`"),
            );
        }
        let (shape, size) = self.shape(section)?;
        let color =
            color.unwrap_or(if matches!(shape, Shape::Model(_)) { Color::WHITE } else { STONE });
        let object = self.make(section, &name, shape, hulls, pose, size * scale)?;
        Some(Object {
            color,
            body,
            start_velocity,
            tags: BTreeSet::from_iter(tags).into_iter().map(Text::from).collect(),
            ..object
        })
    }

    /// An object's shape, and the scale that gives it its size.
    fn shape(&self, section: &Section) -> Option<(Shape, Vec3)> {
        match Vec::from_iter(["box", "sphere", "model"].into_iter().filter(|key| section.has(key)))
            [..]
        {
            ["box"] => {
                let size = section.vector("box")?;
                if size.min_element() < 1.0 / MAX_METRES {
                    section.error("box", "each side of a `box` must be longer than 0");
                    return None;
                }
                Some((Shape::Cube, size))
            }
            ["sphere"] => Some((
                Shape::Sphere,
                Vec3::splat(section.number_in("sphere", 0.0001..=MAX_METRES)?),
            )),
            [_] => {
                Some((Shape::Model(beside(self.source.path(), section.text("model")?)), Vec3::ONE))
            }
            [] => {
                section.error("", "an object needs a shape: `box = [X, Y, Z]`, `sphere = RADIUS` or `model = \"FILE.glb\"`");
                None
            }
            [first, second, ..] => {
                section.error(
                    second,
                    format!("an object has one shape, but this has both `{first}` and `{second}`"),
                );
                None
            }
        }
    }

    fn exit(&mut self, section: &Section, index: usize) -> Option<Object> {
        let name = self.names.claim(section, "exit", index);
        let (pose, color) = (pose(section), section.color("color").unwrap_or_default());
        let next = section.text("next");
        if let Some(path) = next
            .map(|next| beside(self.source.path(), next))
            .filter(|path| !self.files.exists(path))
        {
            section.findings.warn(
                section.span_of("next"),
                format!("the next level, {}, is missing", path.display()),
            );
        }
        let exit = self.make(section, &name, Shape::Exit, Hulls::None, pose, Vec3::ONE)?;
        Some(Object { color, next: next.map(Text::from), tags: vec![Object::EXIT.into()], ..exit })
    }

    fn print(&mut self, section: &Section, index: usize, cameras: &[Camera]) -> Option<Print> {
        let (name, pose) = (self.names.claim(section, "photo", index), pose(section));
        section.require("from", "{ eye = [0, 1.6, 0], target = [0, 1.6, -1] }");
        let from = section.section("from")?;
        let lens = lens(
            &from,
            camera_named(&from, "camera", cameras).map(Camera::lens).unwrap_or_default(),
        );
        if from.has("level") {
            from.error("level", "this version cannot take a photo in another level");
        }
        from.require("eye", "[0, 1.6, 0]");
        from.require("target", "[0, 1.6, -1]");
        let (eye, target) = (from.vector("eye"), from.vector("target"));
        let Some(eye) = Pose::looking_at(eye?, target?) else {
            from.error("target", "`target` must not be where `eye` is");
            return None;
        };
        let size = CARD_SIZE * Vec3::new(lens.aspect.sqrt(), 1.0 / lens.aspect.sqrt(), 1.0);
        let card = self.make(section, &name, Shape::Card, Hulls::None, pose, size)?;
        Some(Print {
            frustum: Frustum { eye, lens },
            card: Object { tags: vec![Object::PHOTO.into()], ..card },
        })
    }

    fn make(
        &mut self,
        section: &Section,
        name: &str,
        shape: Shape,
        hulls: Hulls,
        pose: Pose,
        scale: Vec3,
    ) -> Option<Object> {
        let warn = |warning| section.findings.warn(section.span_of("model"), warning);
        let made = self.forms.get(shape, scale, hulls, warn);
        let made = made.map_err(|cause| section.error("model", cause)).ok()?;
        let offset = pose.rotation.as_dquat() * (made.origin * scale.as_dvec3());
        let pose = Pose { position: (pose.position.as_dvec3() + offset).as_vec3(), ..pose };
        let object =
            Object { body: Body::None, ..Object::new(name, &made.form, pose, scale.abs()) };
        let reach = object.bounds().min.abs().max(object.bounds().max.abs()).max_element();
        if reach > 2.0 * MAX_METRES {
            section.error(
                "scale",
                format!("`{name}` reaches over {} m from the origin", 2.0 * MAX_METRES),
            );
        }
        Some(object)
    }
}

fn pose(section: &Section) -> Pose {
    let [yaw, pitch, roll] = section.vector("rotation").unwrap_or_default().to_array();
    Pose::new(section.vector("position").unwrap_or_default(), yaw, pitch, roll)
}

fn camera(section: &Section, name: Text) -> Camera {
    let Lens { fov, aspect, near, far } = lens(section, Lens::default());
    let mode = section.choice("mode", Mode::ALL, Mode::name).unwrap_or_default();
    Camera { name, fov, aspect, near, far, mode, holder: None }
}

fn camera_named<'a>(
    section: &Section,
    key: &'static str,
    cameras: &'a [Camera],
) -> Option<&'a Camera> {
    let name = section.text(key)?.trim();
    let found = cameras.iter().find(|camera| &*camera.name == name);
    if found.is_none() {
        let suggestion = suggest(name, cameras.iter().map(|camera| &camera.name));
        section.error(key, format!("no `[[camera]]` is called `{name}`; {suggestion}"));
    }
    found
}

fn lens(section: &Section, base: Lens) -> Lens {
    let lens = Lens {
        fov: section.number("fov").unwrap_or(base.fov),
        aspect: section.number("aspect").unwrap_or(base.aspect),
        near: section.number("near").unwrap_or(base.near),
        far: section.number("far").unwrap_or(base.far),
    };
    lens.check().map_err(|error| section.error(error.setting, error.to_string())).unwrap_or(base)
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
    }
    light
}
