//! The inspector inside another program, which has the events, the clock and the screen.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use tintype_kernel::Tick;

use crate::Inspector;
use crate::app::{App, Mode, Outcome};
use crate::input::{Event, KeyCode};
use crate::palette::Palette;
use crate::screen::Screen;

/// An inspector that is given events and time, and draws into a buffer of cells. It shows no pictures.
pub struct Embedded {
    app: App,
    screen: Screen,
    buffer: Buffer,
    is_stale: bool,
}

impl Inspector {
    /// Opens it with no terminal.
    pub fn embed(self) -> Embedded {
        Embedded {
            app: App::open(Self { photographer: None, ..self }, |_| {}),
            screen: Screen::new(Palette::Color),
            buffer: Buffer::default(),
            is_stale: true,
        }
    }
}

impl Embedded {
    /// Responds to an event, and says whether its user stays.
    pub fn handle(&mut self, event: &Event) -> bool {
        let outcome = self.app.handle(event, &self.screen);
        self.is_stale |= outcome == Outcome::Changed;
        outcome != Outcome::Quit
    }

    /// Types a line of text, if a prompt is open.
    pub fn paste(&mut self, text: &str) {
        if matches!(self.app.mode, Mode::Typing { .. }) {
            for letter in text.chars().filter(|letter| !letter.is_control()) {
                self.handle(&Event::Key(KeyCode::Char(letter).into()));
            }
        }
    }

    /// Lets some time pass, and goes on with a search or other slow work for about a frame.
    pub fn pass(&mut self, time: Duration) {
        if self.app.playhead.is_playing() {
            self.is_stale |= self.app.pass(time) == Outcome::Changed;
        }
        self.is_stale |= self.app.work_for_a_frame(&self.screen) == Outcome::Changed;
    }

    /// Its cells at this size, unless they are as they were the last time.
    pub fn draw(&mut self, columns: u16, rows: u16) -> Option<&Buffer> {
        let area = Rect::new(0, 0, columns, rows);
        if !std::mem::take(&mut self.is_stale) && area == self.buffer.area {
            return None;
        }
        self.buffer = Buffer::empty(area);
        self.app.catch_up();
        self.screen.draw(&self.app, &mut self.buffer);
        Some(&self.buffer)
    }

    /// The tick of the first recording (0) or the second (1) that is at the playhead, if it is that long.
    pub fn tick_of(&self, side: usize) -> Option<Tick> {
        self.app.sides.get(side)?.tick_at(self.app.playhead.tick())
    }

    /// The tick of one of two recordings at which they first differ, if they do.
    pub fn first_difference(&self, side: usize) -> Option<Tick> {
        self.app.sides.get(side)?.tick_at(self.app.first_step()?)
    }

    /// Pauses at one recording's tick.
    pub fn go_to(&mut self, side: usize, tick: Tick) {
        if let Some(side) = self.app.sides.get(side) {
            self.app.playhead.pause_at(side.axis.step_from(tick));
            self.is_stale = true;
        }
    }
}
