//! What a key or a button asks of the editor. One list gives the keys, the toolbar and the help.

use egui::{Key, Modifiers};
use glam::{Quat, Vec3};
use tintype_services::geometry::Lens;
use tintype_services::player::Player;
use tintype_services::{Pose, Turn};
use tintype_tools::product::Product;

use super::framing::{Framing, Mount};
use super::handles::Mode;
use super::palette::Item;
use super::sight::Sight;
use super::tables::{PLAYER, Pick};
use super::{Departure, Editor, Tool};
use crate::command_files::CommandFiles;
use crate::desktop::packing;
use crate::failure::Outcome;
use crate::pack::{Pack, archive};

const TURN_DEGREES: f32 = 15.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    Handles(Mode),
    Search,
    Photograph,
    Reframe,
    Preview,
    Wire,
    Duplicate,
    Delete,
    Undo,
    Redo,
    PlayHere,
    PlayFromStart,
    Pack,
    Stand,
    StandAtStart,
    Focus,
    /// To the left and up, in steps.
    Look(i8, i8),
    /// By so many metres.
    Far(i8),
    Cancel,
    Title,
    Quit,
}

pub(super) struct Binding {
    pub order: Order,
    pub keys: Option<(Modifiers, Key)>,
    /// Its button's, if it has one in the toolbar.
    pub label: &'static str,
    pub help: &'static str,
}

const fn binding(
    order: Order,
    modifiers: Modifiers,
    key: Key,
    label: &'static str,
    help: &'static str,
) -> Binding {
    Binding { order, keys: Some((modifiers, key)), label, help }
}

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;

pub(super) const BINDINGS: &[Binding] = &[
    binding(
        Order::Handles(Mode::Move),
        PLAIN,
        Key::Num1,
        "Move",
        "Drag an arrow, or the thing itself",
    ),
    binding(Order::Handles(Mode::Turn), PLAIN, Key::Num2, "Turn", "Drag a ring"),
    binding(Order::Handles(Mode::Size), PLAIN, Key::Num3, "Size", "Drag a side"),
    binding(Order::Photograph, PLAIN, Key::P, "Photo", "Frame a new photo"),
    binding(
        Order::Preview,
        PLAIN,
        Key::V,
        "Preview",
        "Place the selected photo from here, as a trial",
    ),
    binding(
        Order::Wire,
        PLAIN,
        Key::L,
        "Wire",
        "Click a part, and then what it powers or leads to",
    ),
    binding(Order::Duplicate, CTRL, Key::D, "Duplicate", "Copy what is selected"),
    binding(Order::Delete, PLAIN, Key::Delete, "Delete", "Delete what is selected"),
    binding(Order::Undo, CTRL, Key::Z, "Undo", "Undo"),
    binding(Order::Redo, CTRL, Key::Y, "Redo", "Do it again"),
    Binding {
        order: Order::PlayHere,
        keys: None,
        label: "Play here",
        help: "Play from where you stand. The key that opens the editor does so too",
    },
    binding(
        Order::PlayFromStart,
        PLAIN,
        Key::F5,
        "Play",
        "Play from the start, to keep a solution",
    ),
    Binding {
        order: Order::Pack,
        keys: None,
        label: "Pack",
        help: "Test it, and make one file to send",
    },
    Binding {
        order: Order::Title,
        keys: None,
        label: "Leave",
        help: "Go to the title. All is saved",
    },
    binding(Order::Search, PLAIN, Key::Slash, "", "Search the palette; Enter takes the first"),
    binding(Order::Stand, PLAIN, Key::G, "", "Stand on what you point at, and look level"),
    binding(Order::StandAtStart, PLAIN, Key::Home, "", "Stand at the start"),
    binding(Order::Focus, PLAIN, Key::F, "", "Go to what is selected"),
    binding(Order::Reframe, PLAIN, Key::R, "", "Look through what is selected, to pose it again"),
    binding(Order::Redo, CTRL.plus(Modifiers::SHIFT), Key::Z, "", ""),
    binding(Order::Delete, PLAIN, Key::Backspace, "", ""),
    binding(Order::Look(1, 0), PLAIN, Key::ArrowLeft, "", ""),
    binding(Order::Look(-1, 0), PLAIN, Key::ArrowRight, "", ""),
    binding(Order::Look(0, 1), PLAIN, Key::ArrowUp, "", ""),
    binding(Order::Look(0, -1), PLAIN, Key::ArrowDown, "", ""),
    binding(Order::Far(1), PLAIN, Key::CloseBracket, "", ""),
    binding(Order::Far(-1), PLAIN, Key::OpenBracket, "", ""),
    binding(Order::Cancel, PLAIN, Key::Escape, "", ""),
    binding(Order::Quit, CTRL, Key::Q, "", ""),
];

impl Order {
    /// Some layouts need Shift for a digit or a slash, so it counts only with Ctrl.
    pub(super) fn of(key: Key, modifiers: Modifiers) -> Option<Self> {
        let fits = |(wanted, own): (Modifiers, Key)| {
            own == key
                && wanted.command == modifiers.command
                && (!wanted.command || wanted.shift == modifiers.shift)
        };
        BINDINGS.iter().find(|binding| binding.keys.is_some_and(fits)).map(|binding| binding.order)
    }
}

impl Editor {
    pub(super) fn obey(&mut self, order: Order, sight: Sight) {
        let was_previewing = matches!(self.tool, Tool::Preview(..));
        if !matches!(
            order,
            Order::Look(..)
                | Order::Far(_)
                | Order::Stand
                | Order::StandAtStart
                | Order::Focus
                | Order::Cancel
        ) {
            (self.tool, self.shown, self.press, self.told) = (Tool::Select, None, None, None);
        }
        match order {
            Order::Handles(mode) => self.mode = mode,
            Order::Search => self.wants_search = true,
            Order::Photograph => self.frame_new("photo", Mount::From),
            Order::Reframe => self.reframe(),
            Order::Preview if was_previewing => {}
            Order::Preview => self.preview(sight.eye),
            Order::Wire => self.tool = Tool::Wire(None),
            Order::Duplicate => {
                let shift =
                    (Quat::from_rotation_y((self.pilot.yaw / 90.0).round() * 90f32.to_radians())
                        * Vec3::X)
                        .round();
                self.change(|work| work.duplicate(shift));
            }
            Order::Delete => self.change(|work| work.delete()),
            Order::Undo | Order::Redo => self.undo(order == Order::Redo),
            Order::PlayHere => {
                let ground = self.scene.hit(sight.eye.position, Vec3::NEG_Y, &[]);
                let position = ground.map_or(self.pilot.position, |hit| hit.place);
                self.depart(Some(Player { position, ..self.pilot.clone() }));
            }
            Order::PlayFromStart => self.depart(None),
            Order::Pack => {
                let told = self.pack().unwrap_or_else(|failure| failure.to_string());
                self.tell(told);
            }
            Order::Stand => {
                let yaw = (self.pilot.yaw / TURN_DEGREES).round() * TURN_DEGREES;
                self.pilot = Player {
                    position: self.surface(sight, self.pointer).0,
                    yaw,
                    ..Player::default()
                };
            }
            Order::StandAtStart => self.pilot = self.player_at_start(),
            Order::Focus => self.focus(),
            Order::Look(left, up) => self.pilot.look(
                Turn::of(f32::from(left) * TURN_DEGREES),
                Turn::of(f32::from(up) * TURN_DEGREES / 3.0),
            ),
            Order::Far(metres) => {
                if let Tool::Frame(framing) = &mut self.tool {
                    framing.lens.far = (framing.lens.far + f32::from(metres)).max(1.0);
                }
            }
            Order::Cancel => {
                self.selection
                    .retain(|_| !matches!(self.tool, Tool::Select) || self.press.is_some());
                (self.tool, self.shown, self.press, self.told) = (Tool::Select, None, None, None);
            }
            Order::Title => self.departure = Some(Departure::Title),
            Order::Quit => self.departure = Some(Departure::Quit),
        }
    }

    /// Takes up an item of the palette.
    pub(super) fn take_up(&mut self, item: Item) {
        (self.shown, self.told) = (None, None);
        match Mount::of(&item.kind, &self.schema).filter(|&mount| mount != Mount::Pose) {
            Some(mount) => self.frame_new(&item.kind, mount),
            None if self.schema.has(&item.kind, "position") => self.tool = Tool::Add(item),
            None => self.add(&item, Vec3::ZERO, Vec3::Y),
        }
    }

    fn frame_new(&mut self, kind: &str, mount: Mount) {
        let lens = Lens { far: Framing::USUAL_FAR, ..Lens::default() };
        self.tool = Tool::Frame(Framing { kind: kind.into(), mount, thing: None, lens });
    }

    fn reframe(&mut self) {
        let mounted = self
            .selected()
            .into_iter()
            .find_map(|thing| Some((thing, Mount::of(&thing.table.kind, &self.schema)?)));
        let Some((thing, mount)) = mounted else {
            return self.tell("Select a photo, a projection, a camera or a view first.");
        };
        let frustum = mount.frustum(thing, &self.scene);
        let lens = frustum
            .map_or(Lens { far: Framing::USUAL_FAR, ..Lens::default() }, |frustum| frustum.lens);
        let framing =
            Framing { kind: thing.table.kind.clone(), mount, thing: Some(thing.pick()), lens };
        frustum.into_iter().for_each(|frustum| self.pilot = pilot_at(frustum.eye));
        self.tool = Tool::Frame(framing);
    }

    /// It stays as it was placed, so that it can be flown around.
    pub(super) fn preview(&mut self, eye: Pose) {
        let rolled = eye.compose(Pose::new(Vec3::ZERO, 0.0, 0.0, self.roll));
        let shown = self.selected().iter().find_map(|&thing| self.scene.preview(thing, rolled));
        match shown {
            Some(state) => (self.shown, self.tool) = (Some(state), Tool::Preview(eye)),
            None => self.tell("Select a photo first."),
        }
    }

    pub(super) fn player_at_start(&self) -> Player {
        let start = self
            .scene
            .tables
            .get(&Pick::new(PLAYER, PLAYER))
            .and_then(|player| player.written_pose())
            .unwrap_or_default();
        Player { position: start.position, yaw: start.yaw().round(), ..Player::default() }
    }

    pub(super) fn focus(&mut self) {
        if let Some(bounds) = self.scene.bounds(&self.selected()) {
            let away = Pose::new(bounds.center(), self.pilot.yaw, self.pilot.pitch.min(-20.0), 0.0);
            self.pilot = pilot_at(away.compose(Pose::at(Vec3::Z * (3.0 + bounds.size().length()))));
        }
    }

    fn depart(&mut self, player: Option<Player>) {
        self.catch_up();
        match self.scene.findings.iter().any(|finding| finding.is_error) {
            true => self.tell("It cannot be played until its errors are mended."),
            false => self.departure = Some(Departure::Play(self.path().into(), player)),
        }
    }

    /// Packs the level's folder if that is a pack, and else the level.
    fn pack(&self) -> Outcome<String> {
        let level = std::path::absolute(self.path()).unwrap_or_default();
        let packed = level.parent().filter(|folder| Pack::is_at(folder)).unwrap_or(&level);
        let (files, path) = (CommandFiles::default(), packed.with_extension(archive::EXTENSION));
        let made = packing::pack(packed, &files)?;
        files.outputs.claim(&path, Product::Pack)?.write(&made.bytes)?;
        let untested = if made.tally.solutions == 0 { " It has no solution yet." } else { "" };
        Ok(format!("Packed as {}.{untested}", path.display()))
    }
}

pub(super) fn pilot_at(eye: Pose) -> Player {
    let [yaw, pitch] = [eye.yaw(), eye.pitch()].map(|degrees| (degrees * 100.0).round() / 100.0);
    Player {
        position: eye.position - Vec3::Y * Player::EYE_HEIGHT,
        yaw,
        pitch,
        ..Player::default()
    }
}
