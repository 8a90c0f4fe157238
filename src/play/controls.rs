//! What the keyboard and the mouse mean just now: to a menu, to a recording that is watched, or to the game.

use tintype_render::Size;
use winit::event::MouseButton;
use winit::keyboard::{Key, KeyCode};

use super::link::Request;
use super::menus::Steer;
use super::motions::Motion;
use super::router::{InputRouter, Role};
use super::{keys, layout};

pub(crate) struct Keystroke {
    pub code: KeyCode,
    /// What it gives with the modifiers that are held.
    pub given: Key,
    /// And without them, if that is known.
    pub plain: Option<Key>,
    pub is_down: bool,
    pub is_repeat: bool,
    pub has_shift: bool,
}

impl Keystroke {
    /// Its small character.
    pub(crate) fn typed(&self) -> Option<char> {
        layout::character(self.code, &self.given)
    }
}

/// Where the pointer is in a picture, in pixels.
#[derive(Clone, Copy)]
pub(crate) struct Pointer {
    pub at: [f32; 2],
    pub within: Size,
}

impl InputRouter {
    pub(crate) fn key(&mut self, stroke: &Keystroke) {
        let &Keystroke { code, is_down, is_repeat, has_shift, .. } = stroke;
        stroke.plain.iter().for_each(|plain| self.menus.layout.learn(code, plain));
        let (is_watching, is_new) = (self.role == Role::Watching, is_down && !is_repeat);
        let is_free = self.profile.settings.value.keys.control(&code.into()).is_none();
        let transport = keys::transport(code, stroke.typed(), has_shift)
            .filter(|_| is_watching && is_down && !self.steers_camera(&code.into()));
        match code {
            _ if is_new && self.bind(code.into()) => {}
            _ if self.menu().is_some() => {
                let steer = keys::steer(code).filter(|steer| {
                    is_new || is_down && matches!(steer, Steer::Move(_) | Steer::Turn(_))
                });
                steer.into_iter().for_each(|steer| self.steer(steer));
            }
            _ if let Some(transport) = transport => self.send(Motion::Transport(transport)),
            _ if is_new && is_free && stroke.typed() == Some('p') && self.print_pose() => {}
            KeyCode::Escape if is_watching => {}
            KeyCode::Escape if is_new => self.pause(),
            KeyCode::Enter | KeyCode::NumpadEnter if is_new && is_free => {
                self.link.ask(Request::KeepSolution)
            }
            KeyCode::F3 => self.gizmos ^= is_new,
            _ => self.button(&code.into(), is_down, is_repeat),
        }
    }

    /// Lights the row of a menu that the pointer has come to.
    pub(crate) fn point(&mut self, pointer: Pointer) {
        self.pointed(pointer).into_iter().for_each(|(row, _)| self.steer(Steer::Point(row)));
    }

    pub(crate) fn click(&mut self, button: MouseButton, is_down: bool, pointer: Pointer) {
        match self.menu() {
            None => self.button(&button.into(), is_down, false),
            Some(_) if is_down => self.click_menu(button, pointer),
            Some(_) => {}
        }
    }

    /// By whole notches, upwards.
    pub(crate) fn scroll(&mut self, notches: f32) {
        match self.menu() {
            _ if notches == 0.0 => {}
            Some(_) => self.steer(Steer::Move(-notches.signum() as i32)),
            None => self.roll(notches),
        }
    }

    fn pointed(&self, pointer: Pointer) -> Option<(usize, f32)> {
        self.menu()?.row_at(pointer.within, pointer.at)
    }

    /// A click on the left arrow of a value turns it down.
    fn click_menu(&mut self, button: MouseButton, pointer: Pointer) {
        let is_bound = self.bind(button.into());
        let Some((row, across)) = self.pointed(pointer).filter(|_| !is_bound) else { return };
        self.steer(Steer::Point(row));
        let Some(value) =
            self.menu().filter(|menu| menu.selected == row).map(|menu| &menu.rows[row].value)
        else {
            return;
        };
        let is_down = value.starts_with('‹')
            && (button == MouseButton::Right || (0.6..0.87).contains(&across));
        self.steer(if is_down { Steer::Turn(-1) } else { Steer::Accept });
    }
}
