//! Models for things that have a mesh of their mechanic's, and the movements of models' nodes.

use glam::Vec3;
use tintype_geometry::files::beside;
use tintype_kernel::BlobId;

use super::forms::{Hulls, Shape};
use super::{Draft, Reader, Reference, Section, suggest};
use crate::Pose;
use crate::mesh::Mesh;
use crate::object::{Body, Object};

impl Reader<'_, '_> {
    /// Reads `model` and `node`.
    pub(super) fn model(&self, section: &Section) -> Option<Shape> {
        let node = section.text("node");
        let path = beside(self.source.path(), &section.path("model")?);
        Some(node.map_or(Shape::Model(path.clone()), |node| Shape::Node(path, node.into())))
    }

    /// A thing with the `model` that its keys may give it. One that shows a picture keeps its mesh, and
    /// gets the model for a frame.
    pub(super) fn modelled(&mut self, section: &Section, draft: Draft) -> Option<Draft> {
        ["node", "scale"]
            .into_iter()
            .for_each(|key| section.mistaken(key, "here it needs a `model`"));
        if !section.has("model") && !self.findings.is_survey() {
            return Some(draft);
        }
        let scale = section.factors("scale").unwrap_or(Vec3::ONE);
        let Some(shape) = self.model(section) else { return Some(draft) };
        let own = self.blobs().get::<Mesh>(draft.object.mesh).ok()?;
        if own.surface().any(|triangle| own.materials()[usize::from(triangle.material)].picture) {
            let name = self.claim(section, format!("{} model", draft.object.name).into());
            let Object { body, visible, photographable, cuttable, marked, .. } = draft.object;
            let frame = Object {
                name,
                body,
                visible,
                photographable,
                cuttable,
                marked,
                ..self.defaults.clone()
            };
            let frame =
                self.shaped(section, frame.at(Pose::default()), shape, scale, Hulls::None)?;
            let parent = Some(Reference { name: draft.object.name.clone(), span: None });
            self.attached.push(Draft { parent, ..frame });
            return Some(draft);
        }
        let hulls = if draft.object.body == Body::Dynamic { Hulls::One } else { Hulls::None };
        let Draft { mut object, notes, .. } =
            self.shaped(section, draft.object, shape, scale, hulls)?;
        object.tags.push(Object::MODELLED.into());
        Some(Draft { object, notes, ..draft })
    }

    /// Reads a table's `model` and `node`, and gives that node's [`Track`](crate::mesh::Track).
    pub fn track(&mut self, section: &Section) -> Option<BlobId> {
        section.require("model", "\"room.glb\"");
        section.require("node", "\"Lift\"");
        let Shape::Node(path, name) = self.model(section)? else { return None };
        let scene =
            self.cache.forms.scene(&path).map_err(|cause| section.error("model", cause)).ok()?;
        let track = scene.node(&name).and_then(|node| node.track.clone());
        if track.is_none() {
            let names =
                scene.nodes.iter().filter(|node| node.track.is_some()).map(|node| &node.name);
            let advice = suggest(&name, names);
            section.error(
                "node",
                format!("{} has no moving node called `{name}`; {advice}", path.display()),
            );
        }
        Some(self.blobs().put(track?))
    }
}
