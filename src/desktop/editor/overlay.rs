//! What is drawn over the world: the selection, things that cannot be seen, links and frustums.

use egui::{Align2, Color32, FontId, Painter, Pos2, Stroke, vec2};
use glam::Vec3;
use tintype_services::registrar::Object;

use super::Editor;
use super::framing::Mount;
use super::sight::{SHADE, Sight};
use super::tables::{Table, Thing};

pub(super) const AMBER: Color32 = Color32::from_rgb(255, 200, 96);
pub(super) const RED: Color32 = Color32::from_rgb(255, 120, 105);
const LINK: Color32 = Color32::from_rgb(255, 240, 120);
const UNSEEN: Color32 = Color32::from_rgb(200, 150, 255);
/// With more tables, only those that are selected get links and frustums.
const MAX_TABLES: usize = 2000;
const MAX_CAGES: usize = 300;

impl Editor {
    /// The things that have a place but nothing to point at there, each with the dot that stands for it.
    pub(super) fn dots(&self, sight: Sight) -> impl Iterator<Item = (Thing<'_>, Pos2)> {
        let things = self.scene.tables.all.iter().take(MAX_TABLES).map(Table::first);
        let unseen = things.filter(|thing| {
            self.scene.object(thing.name()).is_none_or(|(_, object)| !object.visible)
                || thing.table.keys.contains_key("eye")
        });
        unseen.filter_map(move |thing| {
            Some((thing, sight.point(self.scene.anchor(thing)?.position)?))
        })
    }

    pub(super) fn middle(&self, thing: Thing) -> Option<Vec3> {
        self.scene
            .object(thing.name())
            .map(|(_, object)| object.middle())
            .or_else(|| Some(self.scene.anchor(thing)?.position))
    }

    pub(super) fn outline(
        &self,
        painter: &Painter,
        sight: Sight,
        things: &[Thing],
        stroke: Stroke,
    ) {
        let state = self.shown.as_ref().unwrap_or(&self.scene.state);
        let ids = things
            .iter()
            .flat_map(|thing| thing.fellows())
            .filter_map(|name| Some(self.scene.object(name)?.0));
        for object in ids.take(MAX_CAGES).filter_map(|id| state.get::<Object>(id)) {
            sight.cage(painter, object.pose(), object.own_bounds(), stroke);
        }
    }

    pub(super) fn draw_overlay(&self, painter: &Painter, sight: Sight) {
        let selected = self.selected();
        let is_selected =
            |table: &Table| selected.iter().any(|thing| std::ptr::eq(thing.table, table));
        for (_, table) in self
            .scene
            .tables
            .all
            .iter()
            .enumerate()
            .filter(|(index, table)| *index < MAX_TABLES || is_selected(table))
        {
            let strength = if is_selected(table) { 1.0 } else { 0.45 };
            self.draw_links(painter, sight, table, is_selected(table));
            if let Some(mut frustum) = Mount::of(&table.kind, &self.schema)
                .and_then(|mount| mount.frustum(table.first(), &self.scene))
            {
                frustum.lens.far =
                    if is_selected(table) { frustum.lens.far } else { frustum.lens.far.min(1.5) };
                sight.frustum(painter, frustum, Stroke::new(1.5, AMBER.gamma_multiply(strength)));
            }
        }
        for (thing, at) in self.dots(sight) {
            let is_wrong =
                self.scene.findings.iter().any(|it| it.is_error && it.thing == Some(thing.pick()));
            let color = if is_selected(thing.table) {
                AMBER
            } else if is_wrong {
                RED
            } else {
                UNSEEN
            };
            self.outline(painter, sight, &[thing], Stroke::new(1.0, color));
            painter.circle(at, 5.0, color, Stroke::new(1.5, SHADE));
            label(painter, at + vec2(9.0, 0.0), Align2::LEFT_CENTER, thing.name(), color);
        }
        self.outline(painter, sight, &selected, Stroke::new(2.0, AMBER));
    }

    /// From what a table names to its thing. One that has no place, as a rule or a gate, joins all that it names.
    fn draw_links(&self, painter: &Painter, sight: Sight, table: &Table, is_selected: bool) {
        let mentions = self
            .schema
            .mentions(table)
            .into_iter()
            .filter(|it| is_selected || !["parent", "follows"].contains(&it.key));
        let ends = Vec::from_iter(
            mentions
                .flat_map(|it| self.scene.tables.called(it.name))
                .filter_map(|thing| self.middle(thing)),
        );
        let hub = self
            .middle(table.first())
            .unwrap_or(ends.iter().sum::<Vec3>() / ends.len().max(1) as f32 + Vec3::Y);
        let stroke = Stroke::new(if is_selected { 2.5 } else { 1.5 }, LINK);
        for &end in &ends {
            sight.line(painter, end, hub, stroke);
            sight
                .point(end.lerp(hub, 0.85))
                .into_iter()
                .for_each(|at| _ = painter.circle_filled(at, 3.5, LINK));
        }
        if let Some(at) =
            sight.point(hub).filter(|_| !ends.is_empty() && self.middle(table.first()).is_none())
        {
            label(painter, at, Align2::CENTER_CENTER, &table.names[0], LINK);
        }
    }
}

pub(super) fn label(painter: &Painter, at: Pos2, anchor: Align2, text: &str, color: Color32) {
    let text = painter.layout_no_wrap(text.into(), FontId::proportional(12.0), color);
    let plate = anchor.anchor_size(at, text.size() + vec2(8.0, 4.0));
    painter.rect_filled(plate, 3.0, SHADE);
    painter.galley(plate.min + vec2(4.0, 2.0), text, color);
}
