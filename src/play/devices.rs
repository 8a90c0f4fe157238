//! What the keyboard and the mouse mean.

use glam::{DVec2, Vec2};
use winit::event::MouseScrollDelta;
use winit::keyboard::KeyCode;

use super::menus::Steer;
use super::motions::Transport;

const DEGREES_PER_COUNT: f64 = 0.1;

pub(super) const DEGREES_PER_NOTCH: f32 = 15.0;

/// What a trackpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 40.0;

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

/// What a key does in a menu.
pub(super) fn steer(code: KeyCode) -> Option<Steer> {
    Some(match code {
        KeyCode::ArrowUp | KeyCode::KeyW => Steer::Move(-1),
        KeyCode::ArrowDown | KeyCode::KeyS | KeyCode::Tab => Steer::Move(1),
        KeyCode::ArrowLeft | KeyCode::KeyA => Steer::Turn(-1),
        KeyCode::ArrowRight | KeyCode::KeyD => Steer::Turn(1),
        KeyCode::Enter | KeyCode::NumpadEnter | KeyCode::Space => Steer::Accept,
        KeyCode::Escape => Steer::Back,
        _ => return None,
    })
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
    /// Gives degrees to the left and up.
    pub(super) fn moved(&mut self, counts: DVec2) -> Option<Vec2> {
        match self.awaited_echo.take() {
            Some(echo) if echo == counts => return None,
            Some(_) => self.has_no_echo = true,
            None => self.awaited_echo = (!self.has_no_echo).then_some(counts),
        }
        Some((-counts * DEGREES_PER_COUNT).as_vec2())
    }
}

/// Turns scrolling into whole notches, so that a photo comes back to level exactly.
#[derive(Default)]
pub(super) struct Wheel {
    notches: f64,
}

impl Wheel {
    pub(super) fn scroll(&mut self, delta: MouseScrollDelta) -> f32 {
        self.notches += match delta {
            MouseScrollDelta::LineDelta(_, lines) => lines.into(),
            MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
        };
        let whole = self.notches.trunc();
        self.notches -= whole;
        whole as f32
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
