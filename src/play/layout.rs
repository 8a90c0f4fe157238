//! What is printed on the keys.
//!
//! Controls are bound to places, which go by their names on a US keyboard. Shortcuts and all that is shown
//! go by the print.

use std::collections::BTreeMap;

use winit::keyboard::{Key, KeyCode};

use crate::profile::Button;

/// The keys that layouts differ in, each with its US character. The digits' row has digits on all of them.
const PLACES: [(KeyCode, char); 37] = {
    use KeyCode::*;
    [
        (KeyA, 'a'),
        (KeyB, 'b'),
        (KeyC, 'c'),
        (KeyD, 'd'),
        (KeyE, 'e'),
        (KeyF, 'f'),
        (KeyG, 'g'),
        (KeyH, 'h'),
        (KeyI, 'i'),
        (KeyJ, 'j'),
        (KeyK, 'k'),
        (KeyL, 'l'),
        (KeyM, 'm'),
        (KeyN, 'n'),
        (KeyO, 'o'),
        (KeyP, 'p'),
        (KeyQ, 'q'),
        (KeyR, 'r'),
        (KeyS, 's'),
        (KeyT, 't'),
        (KeyU, 'u'),
        (KeyV, 'v'),
        (KeyW, 'w'),
        (KeyX, 'x'),
        (KeyY, 'y'),
        (KeyZ, 'z'),
        (Backquote, '`'),
        (Minus, '-'),
        (Equal, '='),
        (BracketLeft, '['),
        (BracketRight, ']'),
        (Backslash, '\\'),
        (Semicolon, ';'),
        (Quote, '\''),
        (Comma, ','),
        (Period, '.'),
        (Slash, '/'),
    ]
};

/// The character of each place, as far as it is known.
#[derive(Default)]
pub(crate) struct Layout(BTreeMap<KeyCode, char>);

impl Layout {
    /// Takes what the system says now. Where it cannot be asked, each key is [learnt](Self::learn) as it is pressed.
    pub(crate) fn ask_system(&mut self) {
        if let Some(prints) = system_prints() {
            self.0 = prints.into_iter().filter(|&(_, print)| is_latin(print)).collect();
        }
    }

    /// Takes what a key gives with no modifier.
    pub(crate) fn learn(&mut self, place: KeyCode, plain: &Key) {
        if PLACES.iter().any(|&(known, _)| known == place) {
            self.0.extend(character(place, plain).map(|print| (place, print)));
        }
    }

    /// What to call a button.
    pub(crate) fn label(&self, button: Button) -> String {
        match self.0.iter().find(|&(&place, _)| Button::from(place) == button) {
            // The capital of ß is two letters.
            Some((_, print)) if print.to_uppercase().len() == 1 => print.to_uppercase().collect(),
            Some((_, print)) => print.to_string(),
            None => button.0,
        }
    }
}

/// The small character that a key gives. A keyboard for another script has the US letters printed on it too.
pub(crate) fn character(place: KeyCode, given: &Key) -> Option<char> {
    let given = match given {
        Key::Character(text) => text.to_lowercase().chars().next()?,
        &Key::Dead(accent) => accent?,
        _ => return None,
    };
    let usual = || PLACES.iter().find(|&&(known, _)| known == place).map(|&(_, usual)| usual);
    if is_latin(given) { Some(given) } else { usual() }
}

fn is_latin(print: char) -> bool {
    ('!'..='\u{24f}').contains(&print) && !print.is_control()
}

/// X11's keyboard, which on Wayland is the same through Xwayland.
#[cfg(target_os = "linux")]
fn system_prints() -> Option<Vec<(KeyCode, char)>> {
    use winit::platform::scancode::PhysicalKeyExtScancode;
    use x11rb::protocol::xproto::ConnectionExt;

    /// X11 numbers the keys from here.
    const FIRST: u8 = 8;
    const COUNT: u8 = 128;
    let (display, _) = x11rb::connect(None).ok()?;
    let map = display.get_keyboard_mapping(FIRST, COUNT).ok()?.reply().ok()?;
    let print = |&(place, _): &(KeyCode, char)| {
        let symbol = map
            .keysyms
            .get(place.to_scancode()? as usize * usize::from(map.keysyms_per_keycode))?;
        Some((place, xkeysym::Keysym::new(*symbol).key_char()?))
    };
    Some(PLACES.iter().filter_map(print).collect())
}

#[cfg(windows)]
fn system_prints() -> Option<Vec<(KeyCode, char)>> {
    let print = |&(place, _): &(KeyCode, char)| {
        Some((place, key_names::physical_key_name(place.into()).to_lowercase().parse().ok()?))
    };
    Some(PLACES.iter().filter_map(print).collect())
}

#[cfg(not(any(target_os = "linux", windows)))]
fn system_prints() -> Option<Vec<(KeyCode, char)>> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_called_what_is_printed_on_it() {
        let mut layout = Layout::default();
        let pressed = [
            (KeyCode::KeyQ, "a"),
            (KeyCode::KeyW, "ц"),
            (KeyCode::Digit1, "&"),
            (KeyCode::Minus, "ß"),
            (KeyCode::Semicolon, "ö"),
        ];
        pressed.iter().for_each(|&(place, text)| layout.learn(place, &Key::Character(text.into())));
        assert_eq!(pressed.map(|(place, _)| layout.label(place.into())), ["A", "W", "1", "ß", "Ö"]);
        assert_eq!(layout.label(KeyCode::Space.into()), "Space");
    }

    #[test]
    fn a_shortcut_goes_by_the_print_or_in_another_script_by_the_place() {
        let typed = [
            (KeyCode::KeyA, "Q"),
            (KeyCode::KeyQ, "a"),
            (KeyCode::KeyQ, "й"),
            (KeyCode::Digit5, "["),
        ];
        let read = typed.map(|(place, text)| character(place, &Key::Character(text.into())));
        assert_eq!(read, ['q', 'a', 'q', '['].map(Some));
    }
}
