//! `[[object]]` and `[[exit]]`, and the keys that everything in a level has.

use std::collections::BTreeSet;

use glam::Vec3;
use tintype_geometry::files::{beside, hint_for_missing};
use tintype_kernel::Text;
use tintype_level::limits::{MAX_METRES, MAX_NAME, MAX_TAGS};

use super::forms::{Hulls, Shape};
use super::{Draft, Reader, Section, suggest};
use crate::mesh::{Mesh, Piece};
use crate::object::{Body, Object, Shown};
use crate::{Color, Filter, Finish, Pose};

const STONE: Color = Color([0xc8, 0xc0, 0xb0]);

/// An object with the rules of a section, where it has any.
pub(super) fn ruled(section: &Section, mut object: Object) -> Object {
    let flags = [
        ("photographable", &mut object.photographable),
        ("cuttable", &mut object.cuttable),
        ("marked", &mut object.marked),
        ("children_follow", &mut object.children_follow),
        ("keeps_velocity", &mut object.keeps_velocity),
    ];
    flags.into_iter().for_each(|(key, flag)| *flag = section.flag(key).unwrap_or(*flag));
    Object {
        picture: section.choice("picture", Shown::ALL, Shown::name).unwrap_or(object.picture),
        works_above: section.number_in("works_above", 0.0..=1.0).unwrap_or(object.works_above),
        filters: Filter::read(section).unwrap_or(object.filters),
        ..object
    }
}

impl Reader<'_, '_> {
    pub(super) fn object(&mut self, section: &Section, name: Text) -> Option<Draft> {
        let chosen = section.choice("body", Body::ALL, Body::name);
        let body = chosen.unwrap_or_default();
        let (color, scale) =
            (section.color("color"), section.factors("scale").unwrap_or(Vec3::ONE));
        let start_velocity = section.vector("velocity").unwrap_or_default();
        let hulls = match (body, section.flag("decompose")) {
            (Body::Dynamic, Some(true)) => Hulls::Several,
            (Body::Dynamic, _) => Hulls::One,
            _ => Hulls::None,
        };
        for key in ["velocity", "decompose"] {
            section.needs(key, body == Body::Dynamic, "`body = \"dynamic\"`");
        }
        let shape = self.shape(section);
        let color = match shape {
            Some((Shape::Model(_) | Shape::Node(..), _)) => color.unwrap_or(Color::WHITE),
            Some((Shape::Piece { piece, .. }, _)) if piece.own_color().is_some() => Color::WHITE,
            _ => color.unwrap_or(STONE),
        };
        let path = section.polyline("bend");
        let bits = |vector: Vec3| vector.to_array().map(f32::to_bits);
        let shape = shape.map(|(shape, size)| match path {
            Some(path) => (
                Shape::Bent {
                    straight: shape.into(),
                    scale: bits(size * scale),
                    path: path.into_iter().map(bits).collect(),
                },
                Vec3::ONE,
            ),
            None => (shape, size * scale),
        });
        let prompt = section.words("prompt");
        let mut draft = self.draft(section, name, shape, hulls)?;
        draft.object = Object { color, body, start_velocity, ..draft.object };
        if let Some(prompt) = prompt {
            draft.make_usable(&prompt);
        }
        Some(Draft { body_span: chosen.and(section.span_of("body")), ..draft })
    }

    /// An object's shape, and the scale that gives it its size.
    fn shape(&self, section: &Section) -> Option<(Shape, Vec3)> {
        match Vec::from_iter(
            ["box", "sphere", "shape", "model"].into_iter().filter(|key| section.has(key)),
        )[..]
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
            ["shape"] => {
                let (piece, size) =
                    (section.choice("shape", Piece::ALL, Piece::name), section.factors("size"));
                let size = size.unwrap_or(piece?.usual_size());
                if size.min_element() < 0.01 || size.max_element() > 1000.0 {
                    section.error("size", "each side of a `size` is from 0.01 to 1000");
                    return None;
                }
                let own_color = piece?
                    .own_color()
                    .map(|usual| section.color("color").unwrap_or(usual))
                    .unwrap_or_default()
                    .0;
                Some((
                    Shape::Piece {
                        piece: piece?,
                        size: size.to_array().map(f32::to_bits),
                        own_color,
                    },
                    Vec3::ONE,
                ))
            }
            [_] => Some((self.model(section)?, Vec3::ONE)),
            [] if let Some(size) = section.volume() => {
                Some((Shape::Cube, size / section.factors("scale").unwrap_or(Vec3::ONE).abs()))
            }
            [] => {
                let included = section
                    .text("name")
                    .filter(|_| section.findings.bundle.includes_any())
                    .map(|name| {
                        format!(
                            "; no `[[object]]` that is included is called `{name}`, and another kind is changed under its own; {}",
                            suggest(name, self.names.iter().filter(|other| &***other != name))
                        )
                    });
                section.error("", "an object needs a shape: `box = [X, Y, Z]`, `sphere = RADIUS`, `shape = \"arch\"` or `model = \"FILE.glb\"`".to_owned() + &included.unwrap_or_default());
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

    pub(super) fn exit(&mut self, section: &Section, name: Text) -> Option<Draft> {
        let (color, next) = (section.color("color").unwrap_or_default(), self.next_level(section));
        let next = next.as_deref();
        if let Some(path) = next
            .map(|next| beside(self.source.path(), next))
            .filter(|path| !self.cache.files.exists(path))
        {
            section.findings.warn(
                section.span_of("next"),
                format!(
                    "the next level, {}, is missing; {}",
                    path.display(),
                    hint_for_missing(&path)
                ),
            );
        }
        next.and_then(|next| super::cache::require_level(next.as_ref()).err())
            .into_iter()
            .for_each(|cause| section.error("next", cause));
        let mut draft = self.prop(section, name, Shape::Exit)?;
        draft.object.tags.push(Object::EXIT.into());
        (draft.object.color, draft.object.next) =
            (color, next.map(|next| self.key.beside(next).0.into()));
        Some(draft)
    }

    /// A thing with a mesh of its mechanic's making, and the keys that everything has: `position`,
    /// `rotation`, `parent`, `tags`, a `model` in its place, and the rest. `make` is called once for each different `measures`, which
    /// must hold all that the mesh depends on.
    pub fn thing(
        &mut self,
        section: &Section,
        name: Text,
        body: Body,
        measures: &[f32],
        make: impl FnOnce() -> Mesh,
    ) -> Option<Draft> {
        let draft = self.draft(section, name, Some((Shape::Cube, Vec3::ONE)), Hulls::None)?;
        let object = self.given_mesh(Object { body, ..draft.object }, measures, make);
        self.modelled(section, Draft { object, ..draft })
    }

    /// An object with such a mesh, for which no keys are read.
    pub fn with_mesh(
        &mut self,
        section: &Section,
        object: Object,
        measures: &[f32],
        make: impl FnOnce() -> Mesh,
    ) -> Option<Draft> {
        let draft = self.shaped(section, object, Shape::Cube, Vec3::ONE, Hulls::None)?;
        Some(Draft::new(self.given_mesh(draft.object, measures, make)))
    }

    fn given_mesh(
        &mut self,
        mut object: Object,
        measures: &[f32],
        make: impl FnOnce() -> Mesh,
    ) -> Object {
        object.set_form(self.cache.forms.coded(
            self.kind,
            measures,
            object.body == Body::Dynamic,
            make,
        ));
        Object { whole_volume: object.volume, ..object }
    }

    /// A thing that everything passes through, whose shape is a `box`, a `sphere`, a `shape` or a `model`.
    pub fn shaped_thing(&mut self, section: &Section, name: Text) -> Option<Draft> {
        let scale = section.factors("scale").unwrap_or(Vec3::ONE);
        let shape = self.shape(section).map(|(shape, size)| (shape, size * scale));
        let mut draft = self.draft(section, name, shape, Hulls::None)?;
        draft.object.tags.extend(section.has("model").then(|| Object::MODELLED.into()));
        Some(draft)
    }

    /// A thing that everything passes through, whose shape is a `model`, or a box if its size could be read.
    pub fn box_thing(
        &mut self,
        section: &Section,
        name: Text,
        size: Option<Vec3>,
    ) -> Option<Draft> {
        let size = size.or(section.has("model").then_some(Vec3::ONE));
        let draft = self.draft(section, name, size.map(|size| (Shape::Cube, size)), Hulls::None)?;
        self.modelled(section, draft)
    }

    /// Something of the core's own, which everything passes through.
    pub(super) fn prop(&mut self, section: &Section, name: Text, shape: Shape) -> Option<Draft> {
        let scale =
            section.factors("scale").filter(|_| shape == Shape::Exit && !section.has("model"));
        section.needs("scale", shape == Shape::Exit || section.has("model"), "a `model`");
        let draft =
            self.draft(section, name, Some((shape, scale.unwrap_or(Vec3::ONE))), Hulls::None)?;
        self.modelled(section, draft)
    }

    /// Reads the keys that everything has, also if it lacks a shape with its scale.
    pub(super) fn draft(
        &mut self,
        section: &Section,
        name: Text,
        shape: Option<(Shape, Vec3)>,
        hulls: Hulls,
    ) -> Option<Draft> {
        let mut tags = BTreeSet::from_iter(section.texts("tags").unwrap_or_default());
        if tags.len() > MAX_TAGS || tags.iter().any(|tag| tag.chars().count() > MAX_NAME) {
            section.error(
                "tags",
                format!(
                    "an object has at most {MAX_TAGS} tags, each of at most {MAX_NAME} characters"
                ),
            );
        }
        if let Some(tag) = tags.iter().find(|tag| [Object::EXIT, Object::USABLE].contains(tag)) {
            section.error("tags", format!("the tag `{tag}` is the game's own"));
        }
        tags.extend((section.flag("background") == Some(true)).then_some(Object::BACKGROUND));
        // Its name stands for all the members of an array.
        tags.extend(section.member.and_then(|_| section.text("name")).map(str::trim));
        let object = Object {
            name,
            material: section.choice("material", Finish::ALL, Finish::name).unwrap_or_default(),
            body: Body::None,
            tags: tags.into_iter().map(Text::from).collect(),
            visible: section.flag("visible").unwrap_or(true),
            teleports: section.flag("teleports").unwrap_or(false),
            ..ruled(section, self.defaults.clone()).at(section.pose())
        };
        let [parent, follows, stand_in] =
            ["parent", "follows", "stand_in"].map(|key| section.reference(key));
        let is_template = section.flag("template").unwrap_or(false);
        let (shape, scale) = shape?;
        Some(Draft {
            is_placed: parent.is_none(),
            parent: parent.or(follows),
            stand_in,
            is_template,
            ..self.shaped(section, object, shape, scale, hulls)?
        })
    }

    pub(super) fn shaped(
        &mut self,
        section: &Section,
        object: Object,
        shape: Shape,
        scale: Vec3,
        hulls: Hulls,
    ) -> Option<Draft> {
        let warn = |warning| section.findings.warn(section.span_of("model"), warning);
        let made = self
            .cache
            .forms
            .get(shape, scale, hulls, &warn)
            .map_err(|cause| section.error("model", cause))
            .ok()?;
        let offset = object.rotation.as_dquat() * (made.origin * scale.as_dvec3());
        let pose =
            Pose { position: (object.position.as_dvec3() + offset).as_vec3(), ..object.pose() };
        let mut object = Object { scale: scale.abs(), ..object.at(pose) };
        object.set_form(&made.form);
        if object.bounds().min.abs().max(object.bounds().max.abs()).max_element() > 2.0 * MAX_METRES
        {
            section.error(
                "scale",
                format!("`{}` reaches over {} m from the origin", object.name, 2.0 * MAX_METRES),
            );
        }
        let mut draft = Draft::new(Object { whole_volume: object.volume, ..object });
        made.rigged.into_iter().for_each(|rigged| draft.notes.put(rigged));
        Some(draft)
    }
}
