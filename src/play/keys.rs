//! The keys that cannot be bound: a menu's, and those of a recording that is being watched.

use tintype_kernel::Tick;
use winit::keyboard::KeyCode;

use super::menus::Steer;
use super::motions::Transport;

/// The inspector's keys, for a recording in the window. `typed` is the character that the key gives.
pub(super) fn transport(code: KeyCode, typed: Option<char>, shift: bool) -> Option<Transport> {
    let seek = if shift { 600 } else { 60 };
    Some(match (code, typed) {
        (KeyCode::Space, _) => Transport::PlayOrPause,
        (KeyCode::ArrowLeft, _) => Transport::Seek(-seek),
        (KeyCode::ArrowRight, _) => Transport::Seek(seek),
        (KeyCode::Home, _) => Transport::GoTo(Tick(0)),
        (KeyCode::End, _) => Transport::GoTo(Tick(u64::MAX)),
        (_, Some('b')) => Transport::Reverse,
        (_, Some(',')) => Transport::Step(-1),
        (_, Some('.')) => Transport::Step(1),
        (_, Some('[')) => Transport::Speed(-1),
        (_, Some(']')) => Transport::Speed(1),
        (_, Some('f')) => Transport::FreeCamera,
        (_, Some('v')) => Transport::NextView,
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
