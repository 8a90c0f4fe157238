//! The inspector as its user meets it: keys and clicks go in, and screens come out.

mod any_game;
mod browsing;
mod embedding;
mod files;
mod game;
mod live;
mod map;
mod pairs;
mod pictures;
mod searching;
mod time;
mod tracks;

use crate::input::{Event, KeyCode, KeyEvent, KeyModifiers, MouseEvent, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Position;
use serde::Serialize;
use tempfile::TempDir;
use tintype_replay::{Recording, StateRecorder};

use self::game::{Script, Surveyor, game};
use crate::Inspector;
use crate::app::{App, Outcome};
use crate::palette::Palette;
use crate::screen::Screen;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn record(&self, name: &str, script: &Script) -> Recording {
        script.record(game(), &self.0.path().join(name))
    }

    /// A game with a loop of its own, at 10 ticks a second. It has one state more than it has inputs.
    fn states(
        &self,
        name: &str,
        inputs: &[impl Serialize],
        states: &[impl Serialize],
    ) -> Recording {
        let path = self.0.path().join(name);
        let mut recorder = StateRecorder::create(&path, 10, &states[0]).unwrap();
        inputs.iter().zip(&states[1..]).for_each(|(inputs, state)| recorder.tick(inputs, state));
        recorder.finish().unwrap();
        Recording::open(&path).unwrap()
    }

    /// The eventful script, with a map, opening on the crates.
    fn eventful(&self) -> Inspector {
        let recording = self.record("a.ttr", &Script::eventful());
        Inspector::new(recording).with_map(Surveyor).opening_on("crates")
    }
}

/// Someone at a terminal, which is redrawn only when the app asks, as the real one is.
struct User {
    app: App,
    screen: Screen,
    terminal: Terminal<TestBackend>,
    /// What came of the last event.
    outcome: Outcome,
}

impl User {
    /// Starts at 80 by 24.
    fn of(inspector: Inspector) -> Self {
        let (app, screen) = (App::open(inspector, |_| {}), Screen::new(Palette::Color));
        let terminal = Terminal::new(TestBackend::new(80, 24)).unwrap();
        let mut user = Self { app, screen, terminal, outcome: Outcome::Unchanged };
        user.respond(Outcome::Changed);
        user
    }

    fn respond(&mut self, outcome: Outcome) -> &mut Self {
        self.outcome = outcome;
        let mut changed = outcome == Outcome::Changed;
        while changed {
            self.draw();
            changed = std::iter::repeat_with(|| self.app.work(&self.screen))
                .take_while(|outcome| *outcome == Outcome::Changed)
                .count()
                > 0;
        }
        self
    }

    fn draw(&mut self) {
        self.app.catch_up();
        self.terminal.draw(|frame| self.screen.draw(&self.app, frame.buffer_mut())).unwrap();
    }

    fn send(&mut self, event: &Event) -> &mut Self {
        let outcome = self.app.handle(event, &self.screen);
        self.respond(outcome)
    }

    fn waits_ms(&mut self, milliseconds: u64) -> &mut Self {
        let outcome = self.app.pass(std::time::Duration::from_millis(milliseconds));
        self.respond(outcome)
    }

    fn resizes(&mut self, width: u16, height: u16) -> &mut Self {
        self.terminal.backend_mut().resize(width, height);
        self.send(&Event::Resize)
    }

    fn holds(&mut self, modifiers: KeyModifiers, code: KeyCode) -> &mut Self {
        self.send(&Event::Key(KeyEvent::new(code, modifiers)))
    }

    fn presses(&mut self, code: KeyCode) -> &mut Self {
        self.holds(KeyModifiers::NONE, code)
    }

    /// A newline is Enter, and a tab is Tab.
    fn types(&mut self, keys: &str) -> &mut Self {
        keys.chars().fold(self, |user, key| {
            user.presses(match key {
                '\n' => KeyCode::Enter,
                '\t' => KeyCode::Tab,
                key => KeyCode::Char(key),
            })
        })
    }

    fn mouse(&mut self, kind: MouseEventKind, Position { x, y }: Position) -> &mut Self {
        let modifiers = KeyModifiers::NONE;
        self.send(&Event::Mouse(MouseEvent { kind, column: x, row: y, modifiers }))
    }

    fn clicks(&mut self, text: &str) -> &mut Self {
        let at = self.finds(text);
        self.mouse(MouseEventKind::Down, at);
        self.mouse(MouseEventKind::Up, at)
    }

    fn buffer(&self) -> &Buffer {
        self.terminal.backend().buffer()
    }

    fn screen(&self) -> String {
        let rows = self.buffer().content.chunks(self.buffer().area.width.into());
        let line = |row: &[Cell]| row.iter().map(Cell::symbol).collect::<String>();
        rows.map(|row| line(row).trim_end().to_owned()).collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    fn finds(&self, text: &str) -> Position {
        let screen = self.screen();
        let found = screen.lines().zip(0..).find_map(|(line, y)| {
            Some(Position::new(line[..line.find(text)?].chars().count() as u16, y))
        });
        found.unwrap_or_else(|| panic!("`{text}` is not on the screen:\n{screen}"))
    }

    #[track_caller]
    fn sees(&mut self, text: &str) -> &mut Self {
        self.finds(text);
        self
    }

    #[track_caller]
    fn sees_no(&mut self, text: &str) -> &mut Self {
        assert!(!self.screen().contains(text), "`{text}` is on the screen:\n{}", self.screen());
        self
    }

    #[track_caller]
    fn is_at(&mut self, tick: u64) -> &mut Self {
        assert_eq!(self.screen().split_whitespace().nth(1), Some(&*tick.to_string()));
        self
    }
}
