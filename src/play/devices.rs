//! What the keyboard and the mouse mean.

use glam::DVec2;
use tintype_services::{Key, Turn};
use winit::event::{MouseButton, MouseScrollDelta};
use winit::keyboard::KeyCode;

use super::motions::{Motion, Transport};

const DEGREES_PER_COUNT: f64 = 0.1;

const DEGREES_PER_NOTCH: f64 = 15.0;

/// What a trackpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 40.0;

/// Keys go by their place, so WASD is under the same fingers on any layout.
pub(super) fn key(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::KeyW | KeyCode::ArrowUp => Key::Forward,
        KeyCode::KeyS | KeyCode::ArrowDown => Key::Back,
        KeyCode::KeyA | KeyCode::ArrowLeft => Key::Left,
        KeyCode::KeyD | KeyCode::ArrowRight => Key::Right,
        KeyCode::Space => Key::Jump,
        KeyCode::KeyE => Key::Use,
        KeyCode::KeyQ => Key::NextPhoto,
        KeyCode::KeyF => Key::NextItem,
        KeyCode::KeyR => Key::Rewind,
        KeyCode::KeyX => Key::Drop,
        KeyCode::KeyC => Key::Level,
        KeyCode::KeyV => Key::View,
        KeyCode::ShiftLeft | KeyCode::ShiftRight => Key::Slow,
        _ => return None,
    })
}

/// The inspector's keys, for a recording in the window.
pub(super) fn transport(code: KeyCode, shift: bool) -> Option<Transport> {
    let seek = if shift { 600 } else { 60 };
    Some(match code {
        KeyCode::Space => Transport::PlayOrPause,
        KeyCode::KeyB => Transport::Reverse,
        KeyCode::ArrowLeft => Transport::Seek(-seek),
        KeyCode::ArrowRight => Transport::Seek(seek),
        KeyCode::Comma => Transport::Step(-1),
        KeyCode::Period => Transport::Step(1),
        KeyCode::Home => Transport::Step(i32::MIN),
        KeyCode::End => Transport::Step(i32::MAX),
        KeyCode::BracketLeft => Transport::Speed(-1),
        KeyCode::BracketRight => Transport::Speed(1),
        KeyCode::KeyF => Transport::FreeCamera,
        KeyCode::KeyV => Transport::NextView,
        _ => return None,
    })
}

pub(super) fn button(button: MouseButton) -> Option<Key> {
    match button {
        MouseButton::Left => Some(Key::Click),
        MouseButton::Right => Some(Key::Raise),
        MouseButton::Middle => Some(Key::Ping),
        _ => None,
    }
}

/// Turns the mouse's raw motion into looking.
///
/// X11 reports each motion twice while the pointer is grabbed. So every second report is dropped,
/// until one shows, by being different, that this system has no such echo.
#[derive(Default)]
pub(super) struct Mouse {
    awaited_echo: Option<DVec2>,
    has_no_echo: bool,
}

impl Mouse {
    pub(super) fn moved(&mut self, counts: DVec2) -> Option<Motion> {
        match self.awaited_echo.take() {
            Some(echo) if echo == counts => return None,
            Some(_) => self.has_no_echo = true,
            None => self.awaited_echo = (!self.has_no_echo).then_some(counts),
        }
        let [yaw, pitch] = (-counts * DEGREES_PER_COUNT).as_vec2().to_array().map(Turn::of);
        Some(Motion::Look { yaw, pitch })
    }
}

/// Turns scrolling into whole notches, so that a photo comes back to level exactly.
#[derive(Default)]
pub(super) struct Wheel {
    notches: f64,
}

impl Wheel {
    /// A `fine` notch is one degree.
    pub(super) fn scroll(&mut self, delta: MouseScrollDelta, fine: bool) -> Motion {
        self.notches += match delta {
            MouseScrollDelta::LineDelta(_, lines) => lines.into(),
            MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
        };
        let whole = self.notches.trunc();
        self.notches -= whole;
        Motion::Roll(Turn::of((whole * if fine { 1.0 } else { DEGREES_PER_NOTCH } % 360.0) as f32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn echoes_are_dropped_only_where_every_motion_has_one() {
        let heard = |counts: [f64; 6]| {
            let mut mouse = Mouse::default();
            counts.map(|x| mouse.moved(DVec2::new(x, 0.0)).is_some())
        };
        assert_eq!(heard([1.0, 1.0, 1.0, 1.0, 2.0, 2.0]), [true, false, true, false, true, false]);
        assert_eq!(heard([1.0, 2.0, 2.0, 2.0, 1.0, 1.0]), [true; 6]);
    }
}
