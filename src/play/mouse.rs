//! From what each system says of the mouse to looking and turning.

use glam::{DVec2, Vec2};
use winit::event::MouseScrollDelta;
use winit::raw_window_handle::RawDisplayHandle;

const DEGREES_PER_COUNT: f64 = 0.1;
const DEGREES_PER_PIXEL: f64 = 0.2;
/// An absolute pointer that is within this share of the window from an edge keeps turning the view.
const EDGE: f64 = 0.05;
const EDGE_DEGREES_PER_SECOND: f32 = 120.0;
/// No hand takes a mouse from rest to so many counts in one report.
const LEAP_COUNTS: f64 = 200.0;
/// Nor does it make one report so many times the last, or so many times less.
const LEAP_RATIO: f64 = 4.0;

/// What a trackpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 40.0;

/// The window systems whose mice have habits of their own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum System {
    /// It reports each motion twice while the pointer is grabbed, and an absolute pointer's place as motion.
    X11,
    /// It reports an absolute pointer's place as motion.
    Windows,
    /// It reports the pointer being centred as motion, and speeds the wheel up and down.
    MacOs,
    Other,
}

impl From<RawDisplayHandle> for System {
    fn from(display: RawDisplayHandle) -> Self {
        match display {
            RawDisplayHandle::Xlib(_) | RawDisplayHandle::Xcb(_) => Self::X11,
            RawDisplayHandle::Windows(_) => Self::Windows,
            RawDisplayHandle::AppKit(_) => Self::MacOs,
            _ => Self::Other,
        }
    }
}

/// A mouse that has been captured. All its angles are degrees to the left and up.
pub(crate) struct Mouse {
    system: System,
    last_report: Option<DVec2>,
    awaits_echo: bool,
    /// Whether it says where it is and not how it moves, as in a virtual machine or on a remote desktop.
    /// That cannot be held still, so the view follows the pointer.
    is_absolute: bool,
    /// Where that pointer is, in pixels.
    pointer: Option<DVec2>,
}

impl Mouse {
    pub(crate) fn new(system: System) -> Self {
        Self { system, last_report: None, awaits_echo: false, is_absolute: false, pointer: None }
    }

    pub(crate) fn is_absolute(&self) -> bool {
        self.is_absolute
    }

    /// Takes a raw report.
    pub(crate) fn moved(&mut self, counts: DVec2) -> Option<Vec2> {
        let last = self.last_report.replace(counts);
        let is_echo = self.awaits_echo && last == Some(counts);
        self.awaits_echo = self.system == System::X11 && !is_echo;
        if is_echo || self.system == System::MacOs && last.is_none() {
            return None;
        }
        if matches!(self.system, System::X11 | System::Windows) {
            let (size, before) =
                (counts.element_sum(), last.unwrap_or_default().abs().element_sum());
            self.is_absolute = match self.is_absolute {
                false => counts.min_element() > 0.0 && size >= LEAP_COUNTS.max(LEAP_RATIO * before),
                // X11 leaves out an axis that has not changed.
                true if counts.min_element() == 0.0 => true,
                true => counts.min_element() > 0.0 && size >= LEAP_COUNTS.min(before / LEAP_RATIO),
            };
            self.pointer = self.pointer.filter(|_| self.is_absolute);
        }
        (!self.is_absolute).then(|| (-counts * DEGREES_PER_COUNT).as_vec2())
    }

    /// Takes the pointer's place in the window.
    pub(crate) fn pointed(&mut self, pixels: DVec2) -> Option<Vec2> {
        let before = std::mem::replace(&mut self.pointer, self.is_absolute.then_some(pixels))?;
        Some(((before - pixels) * DEGREES_PER_PIXEL).as_vec2())
    }

    /// The turn that a pointer at the edge of a window makes in some time.
    pub(crate) fn at_edge(&self, window: DVec2, seconds: f32) -> Option<Vec2> {
        let way = |share: f64| f32::from(share < EDGE) - f32::from(share > 1.0 - EDGE);
        let share = self.pointer? / window;
        let way = Vec2::new(way(share.x), way(share.y));
        (way != Vec2::ZERO).then_some(way * EDGE_DEGREES_PER_SECOND * seconds)
    }
}

/// Turns scrolling into whole notches, so that a photo comes back to level exactly.
pub(crate) struct Wheel {
    system: System,
    notches: f64,
}

impl Wheel {
    pub(crate) fn new(system: System) -> Self {
        Self { system, notches: 0.0 }
    }

    pub(crate) fn scroll(&mut self, delta: MouseScrollDelta, shift: bool) -> f32 {
        // With Shift, macOS turns the wheel into a sideways one.
        let along = |x: f64, y: f64| if shift && x.abs() > y.abs() { x } else { y };
        let notches = match delta {
            MouseScrollDelta::LineDelta(x, y) => match along(x.into(), y.into()) {
                lines if self.system == System::MacOs && lines != 0.0 => lines.signum(),
                lines => lines,
            },
            MouseScrollDelta::PixelDelta(pixels) => along(pixels.x, pixels.y) / PIXELS_PER_NOTCH,
        };
        // What is left over from one way must not hold back the other.
        self.notches = if notches * self.notches < 0.0 { notches } else { self.notches + notches };
        let whole = self.notches.trunc();
        self.notches -= whole;
        whole as f32
    }
}

#[cfg(test)]
mod tests {
    use MouseScrollDelta::{LineDelta, PixelDelta};

    use super::*;

    fn turned(mouse: &mut Mouse, reports: &[[f64; 2]]) -> Vec2 {
        let degrees: Vec2 = reports.iter().filter_map(|&counts| mouse.moved(counts.into())).sum();
        (degrees * 1000.0).round() / 1000.0
    }

    #[test]
    fn echoes_are_dropped_on_x11_whatever_came_before_the_grab_and_nowhere_else() {
        let reports = [3.0, 4.0, 10.0, 10.0, 10.0, 10.0, 20.0, 20.0].map(|x| [x, 0.0]);
        assert_eq!(turned(&mut Mouse::new(System::X11), &reports).x, -4.7);
        assert_eq!(turned(&mut Mouse::new(System::Windows), &reports).x, -8.7);
        assert_eq!(turned(&mut Mouse::new(System::Other), &reports).x, -8.7);
    }

    #[test]
    fn on_macos_being_centred_does_not_turn_the_view() {
        assert_eq!(
            turned(&mut Mouse::new(System::MacOs), &[[-500.0, 80.0], [10.0, 0.0]]),
            Vec2::NEG_X
        );
    }

    #[test]
    fn an_absolute_pointer_turns_the_view_as_far_as_it_moves_and_on_at_an_edge() {
        for (system, scale) in [(System::Windows, 34.0), (System::X11, 1.0)] {
            let (mut mouse, mut total) = (Mouse::new(system), Vec2::ZERO);
            for pixels in
                [[640.0, 360.0], [650.0, 360.0], [690.0, 335.0], [1270.0, 335.0]].map(DVec2::from)
            {
                total += mouse.moved(pixels * scale).unwrap_or_default();
                total += mouse.pointed(pixels).unwrap_or_default();
            }
            assert_eq!(total, Vec2::new(-126.0, 5.0));
            assert_eq!(mouse.at_edge(DVec2::new(1280.0, 720.0), 0.5), Some(Vec2::new(-60.0, 0.0)));
            assert_eq!(turned(&mut mouse, &[[-10.0, 0.0]]), Vec2::X);
            assert_eq!(mouse.at_edge(DVec2::new(1280.0, 720.0), 0.5), None);
        }
    }

    #[test]
    fn a_flick_is_no_absolute_pointer() {
        let flick =
            [10.0, 35.0, 90.0, 220.0, 400.0, 380.0, 60.0, 5.0].map(|counts| [counts, counts]);
        assert_eq!(turned(&mut Mouse::new(System::Windows), &flick), Vec2::splat(-120.0));
    }

    #[test]
    fn a_notch_is_one_notch_on_every_system() {
        let mut mac = Wheel::new(System::MacOs);
        let lines = [(0.0, 0.1, false), (0.0, -3.7, false), (0.1, 0.0, true), (1.0, 0.0, false)];
        assert_eq!(
            lines.map(|(x, y, shift)| mac.scroll(LineDelta(x, y), shift)),
            [1.0, -1.0, 1.0, 0.0]
        );
        assert_eq!(
            [25.0, 25.0].map(|y| mac.scroll(PixelDelta((0.0, y).into()), false)),
            [0.0, 1.0]
        );

        let mut fine = Wheel::new(System::Windows);
        assert_eq!(
            [0.5, 0.5, 0.5, -1.0].map(|y| fine.scroll(LineDelta(0.0, y), true)),
            [0.0, 1.0, 0.0, -1.0]
        );
    }
}
