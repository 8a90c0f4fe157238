//! The page's keys and mouse.

use glam::DVec2;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use tintype_tui::input::{Event, KeyEvent, KeyModifiers, MouseEvent, MouseEventKind};
use wasm_bindgen::prelude::wasm_bindgen;
use winit::event::{MouseButton, MouseScrollDelta};
use winit::keyboard::{Key, KeyCode};

use super::app::App;
use super::cells;
use crate::play::mouse::{Mouse, System};
use crate::play::{Keystroke, Pointer};

/// The bits of `modifiers` are those of [`KeyModifiers`].
#[wasm_bindgen]
impl App {
    /// Takes a `KeyboardEvent`, whose codes are winit's too.
    pub fn key(&mut self, code: &str, key: &str, is_down: bool, is_repeat: bool, modifiers: u8) {
        let (Ok(code), Some(router)) =
            (KeyCode::deserialize(StrDeserializer::<Error>::new(code)), &mut self.router)
        else {
            return;
        };
        let given = key.parse::<char>().map_or(Key::Dead(None), |_| Key::Character(key.into()));
        let has_shift = KeyModifiers::from_bits_truncate(modifiers).contains(KeyModifiers::SHIFT);
        let plain = (modifiers == 0).then(|| given.clone());
        router.key(&Keystroke { code, given, plain, is_down, is_repeat, has_shift });
        self.viewing.iter_mut().filter(|_| is_down).for_each(|viewing| viewing.let_view_lead());
    }

    /// Takes what the keyboard has printed on a key.
    #[wasm_bindgen(js_name = learnKey)]
    pub fn learn_key(&mut self, code: &str, print: &str) {
        if let Ok(code) = KeyCode::deserialize(StrDeserializer::<Error>::new(code)) {
            self.prints.push((code, Key::Character(print.into())));
            self.teach_layout();
        }
    }

    /// Takes the motion of a locked pointer.
    pub fn look(&mut self, x: f64, y: f64) {
        let degrees = Mouse::new(System::Other).moved(DVec2::new(x, y));
        self.router.iter_mut().zip(degrees).for_each(|(router, degrees)| router.look(degrees));
    }

    /// Takes the place of a free pointer, in the canvas's pixels.
    pub fn point(&mut self, x: f32, y: f32) {
        self.pointer = [x, y];
        let pointer = Pointer { at: self.pointer, within: self.size };
        self.router.iter_mut().for_each(|router| router.point(pointer));
    }

    /// Takes a `MouseEvent`'s button.
    pub fn click(&mut self, button: u16, is_down: bool) {
        use MouseButton::{Back, Forward, Left, Middle, Other, Right};
        let button = [Left, Middle, Right, Back, Forward]
            .get(usize::from(button))
            .map_or(Other(button), |it| *it);
        let pointer = Pointer { at: self.pointer, within: self.size };
        self.router.iter_mut().for_each(|router| router.click(button, is_down, pointer));
    }

    /// Takes notches of a wheel, or parts of one, upwards.
    pub fn scroll(&mut self, notches: f32) {
        let whole = self.wheel.scroll(MouseScrollDelta::LineDelta(0.0, notches), false);
        self.router.iter_mut().for_each(|router| router.scroll(whole));
    }

    /// The page has lost the keyboard, and will not hear of releases.
    #[wasm_bindgen(js_name = letGo)]
    pub fn let_go(&mut self) {
        self.router.iter_mut().for_each(|router| router.let_go());
    }

    /// Gives the inspector a `KeyboardEvent`'s key, and says whether its user stays.
    #[wasm_bindgen(js_name = inspectorKey)]
    pub fn inspector_key(&mut self, key: &str, modifiers: u8) -> bool {
        let modifiers = KeyModifiers::from_bits_truncate(modifiers);
        cells::key_code(key, modifiers)
            .is_none_or(|code| self.inspect(Event::Key(KeyEvent::new(code, modifiers))))
    }

    #[wasm_bindgen(js_name = inspectorPaste)]
    pub fn inspector_paste(&mut self, text: &str) {
        self.viewing.iter_mut().for_each(|viewing| viewing.inspector.paste(text));
    }

    /// Gives it what the mouse does over a cell.
    #[wasm_bindgen(js_name = inspectorMouse)]
    pub fn inspector_mouse(&mut self, deed: MouseDeed, column: u16, row: u16, modifiers: u8) {
        let kind = match deed {
            MouseDeed::Down => MouseEventKind::Down,
            MouseDeed::Drag => MouseEventKind::Drag,
            MouseDeed::Up => MouseEventKind::Up,
            MouseDeed::ScrollUp => MouseEventKind::ScrollUp,
            MouseDeed::ScrollDown => MouseEventKind::ScrollDown,
        };
        self.inspect(Event::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::from_bits_truncate(modifiers),
        }));
    }
}

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum MouseDeed {
    Down,
    Drag,
    Up,
    ScrollUp,
    ScrollDown,
}

impl App {
    fn inspect(&mut self, event: Event) -> bool {
        let Some(viewing) = &mut self.viewing else { return false };
        viewing.inspector_leads = true;
        viewing.inspector.handle(&event)
    }
}
