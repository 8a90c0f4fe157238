//! The level editor. `docs/editor.md` is its manual.
//!
//! The level's text is all that it edits. Each change rewrites a few keys there and saves the file, and the
//! world is then read from that text as any command would read it. What it knows of kinds and keys is the schema.

mod changes;
mod document;
mod framing;
mod handles;
mod orders;
mod overlay;
mod palette;
mod panels;
mod pointing;
mod properties;
mod rewrite;
mod scene;
mod schema;
mod shaping;
pub(crate) mod shelf;
mod sight;
mod tables;
#[cfg(test)]
mod tests;
mod values;
mod wiring;
mod workbench;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use egui::{Event, Key, Pos2, Ui};
use glam::Vec3;
use tintype_kernel::State;
use tintype_services::files::has_extension;
use tintype_services::player::Player;
use tintype_services::{Pose, model};

use crate::failure::{Failure, Outcome};
use document::Document;
use orders::Order;
use scene::Scene;
use schema::Schema;
use sight::Sight;
use tables::Pick;
pub(crate) use workbench::Workbench;

const METRES_PER_SECOND: f32 = 8.0;

/// Why the editor is to give up the window.
pub(crate) enum Departure {
    /// With no player, from the start.
    Play(PathBuf, Option<Player>),
    Title,
    Quit,
}

/// What a click in the world does.
#[derive(Clone, Default)]
enum Tool {
    #[default]
    Select,
    Add(palette::Item),
    Frame(framing::Framing),
    /// With the eye that the photo was placed from.
    Preview(Pose),
    /// With where the wire starts, once that has been clicked.
    Wire(Option<Pick>),
    /// Puts a name in a thing's key.
    Refer(Pick, Vec<String>),
}

pub(crate) struct Editor {
    document: Document,
    schema: Schema,
    scene: Scene,
    /// What is drawn in place of the scene, during a drag or a preview.
    shown: Option<State>,
    models: Vec<String>,
    selection: Vec<Pick>,
    /// Only its place and its look count.
    pilot: Player,
    /// The places of the keys that are down.
    held: BTreeSet<Key>,
    is_slow: bool,
    /// Whether a text field had the keyboard when the last pass ended.
    is_in_field: bool,
    tool: Tool,
    mode: handles::Mode,
    grid: f32,
    /// How far a previewed photo is turned.
    roll: f32,
    pointer: Pos2,
    press: Option<pointing::Press>,
    typing: Option<properties::Typing>,
    search: String,
    wants_search: bool,
    /// What came of the last thing that was asked for, if that needs saying.
    told: Option<String>,
    departure: Option<Departure>,
}

impl Editor {
    /// A scene is edited through a level that includes it.
    pub(crate) fn open(path: &Path) -> Outcome<Self> {
        let path = match path {
            _ if has_extension(path, &model::EXTENSIONS) => shelf::level_for_scene(path)?,
            _ if has_extension(path, &["toml"]) => path.into(),
            _ => {
                return Err(Failure::in_file(
                    path,
                    "only a level's .toml file, or a scene, can be edited",
                ));
            }
        };
        let mut editor = Self {
            document: Document::open(&path)?,
            schema: Schema::of_game(),
            scene: Scene::empty(),
            shown: None,
            models: palette::models_near(&path),
            selection: Vec::new(),
            pilot: Player::default(),
            held: BTreeSet::new(),
            is_slow: false,
            is_in_field: false,
            tool: Tool::Select,
            mode: handles::Mode::default(),
            grid: 0.25,
            roll: 0.0,
            pointer: Pos2::ZERO,
            press: None,
            typing: None,
            search: String::new(),
            wants_search: false,
            told: None,
            departure: None,
        };
        editor.read_again();
        let behind = editor.player_at_start().stance().compose(Pose::new(
            Vec3::new(0.0, 8.0, 8.0),
            0.0,
            -30.0,
            0.0,
        ));
        editor.pilot = orders::pilot_at(behind);
        Ok(editor)
    }

    pub(crate) fn path(&self) -> &Path {
        self.document.path()
    }

    pub(crate) fn look_from(&mut self, player: Player) {
        self.pilot = player;
    }

    fn tell(&mut self, told: impl Into<String>) {
        self.told = Some(told.into());
    }

    /// The world to draw.
    fn state(&self) -> State {
        match &self.tool {
            Tool::Frame(framing) => framing.veiled(&self.scene, self.pilot.eye()),
            _ => self.shown.as_ref().unwrap_or(&self.scene.state).clone(),
        }
    }

    /// One pass of the interface: it takes the input, and draws the panels and all that is over the world.
    fn pass(&mut self, ui: &mut Ui) {
        let (screen, was_typing) = (ui.max_rect(), self.is_in_field);
        let had_popup = ui.ctx().any_popup_open();
        let sight = |editor: &Self| Sight { eye: editor.pilot.eye(), screen };
        let drawn_from = sight(self);
        self.panels(ui, drawn_from);
        self.finish_typing(ui);
        self.is_in_field = ui.ctx().text_edit_focused();

        let world = ui.available_rect_before_wrap();
        let (events, modifiers, pointer) =
            ui.input(|input| (input.events.clone(), input.modifiers, input.pointer.latest_pos()));
        let is_free = pointer.is_some_and(|at| world.shrink(4.0).contains(at)) && !had_popup;
        for event in &events {
            match *event {
                Event::Key { key, physical_key, pressed: false, .. } => {
                    _ = self.held.remove(&physical_key.unwrap_or(key))
                }
                Event::Key { .. } if was_typing => {}
                Event::Key { key, physical_key, modifiers, .. } => {
                    self.held.extend((!modifiers.command).then_some(physical_key.unwrap_or(key)));
                    Order::of(key, modifiers)
                        .into_iter()
                        .for_each(|order| self.obey(order, sight(self)));
                }
                Event::WindowFocused(false) => (self.held, self.press) = Default::default(),
                Event::PointerButton { pressed: true, .. } if is_free => {
                    self.told = None;
                    self.point(event, sight(self), is_free, modifiers);
                }
                _ => self.point(event, sight(self), is_free, modifiers),
            }
        }
        let painter = ui.painter_at(world);
        match self.tool {
            Tool::Preview(_) => {}
            Tool::Frame(_) => self.draw_tool(&painter, drawn_from, is_free),
            _ => {
                self.draw_overlay(&painter, drawn_from);
                self.draw_tool(&painter, drawn_from, is_free);
            }
        }
        self.is_slow = modifiers.shift;
    }

    /// The keys go by their places, as in play.
    fn fly(&mut self, seconds: f32) {
        let axis = |more, less| {
            f32::from(self.held.contains(&more)) - f32::from(self.held.contains(&less))
        };
        let own = Vec3::new(axis(Key::D, Key::A), 0.0, axis(Key::S, Key::W));
        let way = self.pilot.eye().rotation * own + Vec3::Y * axis(Key::Space, Key::C);
        self.pilot.position +=
            way * seconds * METRES_PER_SECOND * if self.is_slow { 0.2 } else { 1.0 };
    }
}
