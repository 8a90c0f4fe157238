//! `[[camera]]`, `[[photo]]`, `[[film]]` and `[[copier]]`, as things.

use serde::Serialize;
use tintype_kernel::{Row, Text};
use tintype_level::Key;

use super::cache::Order;
use super::cameras::{MAX_COUNT, Mounted, named, placing, plain, with_lens};
use super::forms::{Hulls, Shape};
use super::{Draft, Reader, Section};
use crate::geometry::Lens;
use crate::object::Object;
use crate::photo::{Copier, Film};
use crate::{Filter, mesh};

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
            (Shape::HandCamera, Object::PICK_UP)
        };
        let mut draft = self.prop(section, camera.name.clone(), shape)?;
        // Its `filter` is for its photos.
        draft.object.filters = self.defaults.filters.clone();
        self.equipped(draft, prompt, camera)
    }

    pub(super) fn film(&mut self, section: &Section, name: Text) -> Option<Draft> {
        let film = Film { shots: section.count("shots", 1..=MAX_COUNT).unwrap_or(1) };
        let draft = self.prop(section, name, Shape::Film)?;
        self.equipped(draft, Object::PICK_UP, &film)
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
        draft.pack(row, self.blobs());
        draft.make_usable(prompt);
        Some(draft)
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
        draft.object.filters = Filter::read(section).unwrap_or_default();
        draft.object.prefab = Some(order.name.clone());
        self.cache.orders.push(order);
        Some(Draft { object: draft.object.usable(Object::PICK_UP), ..draft })
    }

    /// Reads `fov`, `aspect`, `near` and `far`.
    pub fn lens(&self, section: &Section) -> Lens {
        with_lens(section, plain()).lens()
    }

    /// Reads a `from` that names another level, and has all of that folded into a
    /// [`Prefab`](crate::photo::Prefab) as this one loads. It gives the prefab's name.
    pub fn whole_prefab(&mut self, from: &Section, name: &str) -> Option<Text> {
        let order = self.order(from, name, true)?;
        Some(self.cache.orders.push_mut(order).name.clone())
    }

    /// Reads a `from`. One for a whole level may leave the eye to that level's player.
    fn order(&mut self, from: &Section, name: &str, whole: bool) -> Option<Order> {
        let level: Key =
            from.path("level").map_or_else(|| self.key.clone(), |path| self.key.beside(&path));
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
