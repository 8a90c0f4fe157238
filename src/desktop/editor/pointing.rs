//! What the mouse does in the world.

use egui::{
    Align2, Color32, Event, Modifiers, Painter, PointerButton, Pos2, Rect, Stroke, StrokeKind, vec2,
};
use glam::Vec3;
use tintype_services::{Pose, Turn};

use super::handles::{Handle, Handles, Mode, Outcome};
use super::overlay::{AMBER, label};
use super::sight::Sight;
use super::tables::{Pick, Table, Thing};
use super::{Editor, Tool};

/// A press that moves by fewer points is a click.
const CLICK: f32 = 5.0;
const DOT: f32 = 10.0;
const DEGREES_PER_POINT: f32 = 0.2;
/// Where something goes that is added with nothing under the pointer, not even the plane of the ground.
const AHEAD: f32 = 8.0;

/// A button that is down.
#[derive(Clone, Copy)]
pub(super) enum Press {
    Looking,
    /// With no handle, it draws a box around what is to be selected.
    Dragging {
        from: Pos2,
        handle: Option<Handle>,
        has_moved: bool,
        outcome: Option<Outcome>,
    },
}

impl Editor {
    /// `is_free` says whether the pointer is over the world, and not over a panel.
    pub(super) fn point(
        &mut self,
        event: &Event,
        sight: Sight,
        is_free: bool,
        modifiers: Modifiers,
    ) {
        match *event {
            Event::PointerMoved(to) => {
                let moved = to - std::mem::replace(&mut self.pointer, to);
                match self.press {
                    Some(Press::Looking) => self.pilot.look(
                        Turn::of(-moved.x * DEGREES_PER_POINT),
                        Turn::of(-moved.y * DEGREES_PER_POINT),
                    ),
                    Some(Press::Dragging { from, handle, has_moved, .. })
                        if has_moved || from.distance(to) > CLICK =>
                    {
                        let (things, grid) =
                            (self.selected(), Some(self.grid).filter(|_| !modifiers.command));
                        let handles = Handles::of(&things, &self.scene, sight);
                        let outcome = handles
                            .as_ref()
                            .zip(handle)
                            .and_then(|(handles, handle)| handles.dragged(handle, from, to, grid));
                        self.shown = handles
                            .zip(outcome)
                            .map(|(handles, outcome)| handles.foreseen(outcome));
                        self.press =
                            Some(Press::Dragging { from, handle, has_moved: true, outcome });
                    }
                    _ => {}
                }
            }
            Event::PointerButton { button: PointerButton::Primary, pressed: true, pos, .. }
                if is_free =>
            {
                if matches!(self.press, Some(Press::Looking)) {
                    return self.click(sight, modifiers);
                }
                self.pointer = pos;
                self.press = Some(Press::Dragging {
                    from: pos,
                    handle: self.handle_pointed_at(sight),
                    has_moved: false,
                    outcome: None,
                });
            }
            Event::PointerButton { button: PointerButton::Secondary, pressed: true, .. }
                if is_free =>
            {
                self.press = Some(Press::Looking)
            }
            Event::PointerButton { button: PointerButton::Primary, pressed: false, .. }
                if matches!(self.press, Some(Press::Looking)) => {}
            Event::PointerButton { pressed: false, .. } => self.release(sight, modifiers),
            Event::MouseWheel { delta, .. } if is_free && delta != egui::Vec2::ZERO => {
                // Some systems turn the wheel sideways while Shift is down.
                let notches = (delta.x + delta.y).signum();
                match &mut self.tool {
                    Tool::Frame(framing) if modifiers.shift => {
                        framing.lens.fov = (framing.lens.fov + 5.0 * notches).clamp(10.0, 120.0)
                    }
                    Tool::Frame(framing) => {
                        framing.lens.far = (framing.lens.far + notches).max(1.0)
                    }
                    _ => self.pilot.position += sight.way(self.pointer) * notches,
                }
            }
            _ => {}
        }
    }

    fn release(&mut self, sight: Sight, modifiers: Modifiers) {
        let Some(Press::Dragging { from, handle, has_moved, outcome }) = self.press.take() else {
            return;
        };
        match outcome {
            _ if !has_moved || !matches!(self.tool, Tool::Select) => self.click(sight, modifiers),
            Some(Outcome::Carry(by)) => self.change(|work| work.carry(by)),
            Some(Outcome::Stretch(stretch)) => self.change(|work| {
                work.things.first().map_or(Ok(()), |&thing| {
                    stretch.apply(thing, work.scene, work.schema, &mut work.file)
                })
            }),
            None if handle.is_some() => {}
            None => {
                let (area, tables) =
                    (Rect::from_two_pos(from, self.pointer), &self.scene.tables.all);
                let things = tables.iter().flat_map(|table: &Table| {
                    (0..table.names.len()).map(move |member| Thing { table, member })
                });
                let is_inside = |&thing: &Thing| {
                    self.middle(thing)
                        .and_then(|middle| sight.point(middle))
                        .is_some_and(|at| area.contains(at))
                };
                let inside = Vec::from_iter(things.filter(is_inside).map(Thing::pick));
                self.selection.retain(|pick| modifiers.shift && !inside.contains(pick));
                self.selection.extend(inside);
            }
        }
    }

    fn click(&mut self, sight: Sight, modifiers: Modifiers) {
        match self.tool.clone() {
            Tool::Add(item) => {
                let (place, normal) = self.surface(sight, self.pointer);
                self.add(&item, place, normal);
                self.tool = if modifiers.shift { Tool::Add(item) } else { Tool::Select };
            }
            Tool::Frame(framing) => {
                self.change(|work| framing.shoot(sight.eye, work));
                self.tool = Tool::Select;
            }
            _ => self.choose(self.pointed_at(sight).map(Thing::pick), modifiers.shift),
        }
    }

    /// Does what pointing at a thing does, also from a list.
    pub(super) fn choose(&mut self, pick: Option<Pick>, adds: bool) {
        match (std::mem::take(&mut self.tool), pick) {
            (Tool::Wire(None), pick) => self.tool = Tool::Wire(pick),
            (Tool::Wire(Some(from)), Some(to)) => self.change(|work| work.wire(&from, &to)),
            (Tool::Refer(holder, path), Some(named)) => {
                self.change(|work| work.refer(&holder, &path, &named))
            }
            (tool @ (Tool::Wire(_) | Tool::Refer(..)), None) => self.tool = tool,
            (_, Some(pick)) if adds && self.selection.contains(&pick) => {
                self.selection.retain(|other| *other != pick)
            }
            (_, pick) => {
                self.selection.retain(|_| adds);
                self.selection.extend(pick);
            }
        }
    }

    fn pointed_at(&self, sight: Sight) -> Option<Thing<'_>> {
        let dot = self
            .dots(sight)
            .find(|(_, at)| at.distance(self.pointer) < DOT)
            .map(|(thing, _)| thing);
        dot.or_else(|| {
            self.scene
                .thing_of(self.scene.hit(sight.eye.position, sight.way(self.pointer), &[])?.object)
        })
    }

    fn handle_pointed_at(&self, sight: Sight) -> Option<Handle> {
        let things = self.selected();
        let handles = Handles::of(&things, &self.scene, sight)
            .filter(|_| matches!(self.tool, Tool::Select))?;
        let is_on_body = || {
            self.mode == Mode::Move
                && self
                    .pointed_at(sight)
                    .is_some_and(|thing| self.selection.contains(&thing.pick()))
        };
        handles.at(self.mode, self.pointer).or_else(|| is_on_body().then_some(Handle::Body))
    }

    /// The place on the grid that a point is on, and the way that its surface faces.
    pub(super) fn surface(&self, sight: Sight, point: Pos2) -> (Vec3, Vec3) {
        let hit = self
            .scene
            .hit(sight.eye.position, sight.way(point), &[])
            .map(|hit| (hit.place, hit.normal));
        let ground = || {
            sight
                .on_plane(point, Vec3::ZERO, Vec3::Y)
                .filter(|place| place.distance(sight.eye.position) < 80.0)
        };
        let (place, normal) = hit.unwrap_or_else(|| {
            (ground().unwrap_or(sight.eye.position + sight.way(point) * AHEAD), Vec3::Y)
        });
        // A surface that is all but square is taken to be so.
        let normal = Some(normal.round())
            .filter(|square| square.dot(normal) > 0.999 && square.is_normalized())
            .unwrap_or(normal);
        let snapped = (place / self.grid).round() * self.grid;
        (snapped - normal * (snapped - place).dot(normal), normal)
    }

    /// Draws the handles, and what a click would do.
    pub(super) fn draw_tool(&self, painter: &Painter, sight: Sight, is_free: bool) {
        let things = self.selected();
        let pointed = self.pointed_at(sight).filter(|_| is_free && self.press.is_none());
        let lit = Stroke::new(1.0, Color32::WHITE);
        match (&self.tool, self.press) {
            (Tool::Frame(framing), _) => return framing.draw(painter, sight),
            (Tool::Add(item), _) if is_free => {
                let (place, normal) = self.surface(sight, self.pointer);
                let (across, along) = normal.any_orthonormal_pair();
                [across, along].into_iter().for_each(|way| {
                    sight.line(
                        painter,
                        place - way * 0.4,
                        place + way * 0.4,
                        Stroke::new(2.0, AMBER),
                    )
                });
                return label(
                    painter,
                    self.pointer + vec2(14.0, 14.0),
                    Align2::LEFT_TOP,
                    &item.label,
                    AMBER,
                );
            }
            (Tool::Wire(Some(from)) | Tool::Refer(from, _), _) => {
                let start =
                    self.scene.tables.get(from).and_then(|thing| sight.point(self.middle(thing)?));
                start.into_iter().for_each(|start| {
                    _ = painter.line_segment([start, self.pointer], Stroke::new(2.5, AMBER))
                });
            }
            (Tool::Select, Some(Press::Dragging { from, handle: None, has_moved: true, .. })) => {
                painter.rect_stroke(
                    Rect::from_two_pos(from, self.pointer),
                    0.0,
                    lit,
                    StrokeKind::Middle,
                );
            }
            (Tool::Select, press)
                if let Some(handles) = Handles::of(&things, &self.scene, sight) =>
            {
                let (held, outcome) = if let Some(Press::Dragging { handle, outcome, .. }) = press {
                    (handle, outcome)
                } else {
                    (None, None)
                };
                let moved =
                    if let Some(Outcome::Carry(by)) = outcome { by } else { Pose::default() };
                handles.draw(
                    painter,
                    self.mode,
                    held.or_else(|| handles.at(self.mode, self.pointer)),
                    moved,
                );
                let measure = outcome.map(|outcome| match (outcome, held) {
                    (Outcome::Stretch(stretch), _) => format!("{:+.2} m", stretch.metres),
                    (_, Some(Handle::Ring(_))) => format!(
                        "{:.1}°",
                        moved.rotation.to_scaled_axis().element_sum().to_degrees()
                    ),
                    _ => format!("{:.2}", moved.position),
                });
                measure.into_iter().for_each(|text| {
                    label(painter, self.pointer + vec2(14.0, 14.0), Align2::LEFT_TOP, &text, AMBER)
                });
            }
            _ => {}
        }
        if let Some(thing) = pointed.filter(|thing| !self.selection.contains(&thing.pick())) {
            self.outline(painter, sight, &[thing], lit);
            label(
                painter,
                self.pointer + vec2(14.0, 14.0),
                Align2::LEFT_TOP,
                thing.name(),
                Color32::WHITE,
            );
        }
    }
}
