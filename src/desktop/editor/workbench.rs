//! The editor in a window: its events, and its frames.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Context, Event, FullOutput, RawInput, ViewportId};
use tintype_render::{Frame, Interface};
use tintype_services::files::has_extension;
use tintype_services::viewer::Tier;
use tintype_services::{game, model};
use winit::event::{KeyEvent, WindowEvent};
use winit::keyboard::PhysicalKey;
use winit::window::Window;

use super::orders::Order;
use super::palette::{self, Item};
use super::sight::Sight;
use super::{Departure, Editor, shelf};
use crate::failure::{Failure, Outcome};
use crate::profile::Button;
use crate::program;

/// How often the level's files are looked at.
const WATCH: Duration = Duration::from_millis(250);

pub(crate) struct Workbench {
    window: Arc<Window>,
    /// The one that goes between playing and editing.
    key: Button,
    /// The renderer runs the interface while it has a frame of the editor's.
    inner: RefCell<Inner>,
}

struct Inner {
    editor: Editor,
    input: egui_winit::State,
    last_frame: Instant,
    last_watch: Instant,
}

impl Workbench {
    pub(crate) fn new(mut editor: Editor, window: Arc<Window>, key: Button) -> Self {
        editor.held.clear();
        editor.catch_up();
        let input =
            egui_winit::State::new(Context::default(), ViewportId::ROOT, &window, None, None, None);
        let inner = Inner { editor, input, last_frame: Instant::now(), last_watch: Instant::now() };
        Self { window, key, inner: inner.into() }
    }

    pub(crate) fn into_editor(self) -> Editor {
        self.window.set_cursor(winit::window::CursorIcon::Default);
        self.window.set_ime_allowed(false);
        self.inner.into_inner().editor
    }

    pub(crate) fn take_departure(&mut self) -> Option<Departure> {
        self.inner.get_mut().editor.departure.take()
    }

    pub(crate) fn tell(&mut self, told: String) {
        self.inner.get_mut().editor.tell(told);
    }

    pub(crate) fn handle(&mut self, event: &WindowEvent) {
        let Inner { editor, input, .. } = self.inner.get_mut();
        match event {
            WindowEvent::KeyboardInput {
                event: key @ KeyEvent { physical_key: PhysicalKey::Code(code), repeat: false, .. },
                is_synthetic: false,
                ..
            } if key.state.is_pressed()
                && Button::from(*code) == self.key
                && !editor.is_in_field =>
            {
                editor.obey(
                    Order::PlayHere,
                    Sight { eye: editor.pilot.eye(), screen: egui::Rect::ZERO },
                );
            }
            // The window may be gone.
            WindowEvent::Destroyed | WindowEvent::CloseRequested => {}
            _ => _ = input.on_window_event(&self.window, event),
        }
    }

    /// A model is added where the view is aimed, and a level is opened.
    pub(crate) fn dropped(&mut self, path: &Path) -> Outcome<()> {
        let editor = &mut self.inner.get_mut().editor;
        if has_extension(path, &["toml"]) {
            return Editor::open(path).map(|opened| *editor = opened);
        }
        editor.add_model(path)
    }

    pub(crate) fn show<T>(&self, draw: impl FnOnce(&Frame) -> T) -> T {
        let mut inner = self.inner.borrow_mut();
        let seconds = std::mem::replace(&mut inner.last_frame, Instant::now())
            .elapsed()
            .as_secs_f32()
            .min(0.25);
        inner.editor.fly(seconds);
        if inner.last_watch.elapsed() > WATCH && inner.editor.press.is_none() {
            inner.editor.catch_up();
            inner.last_watch = Instant::now();
        }
        let (state, blobs, eye) =
            (inner.editor.state(), inner.editor.scene.blobs.clone(), inner.editor.pilot.eye());
        let is_apart = inner.editor.player_at_start().eye().position.distance(eye.position) > 1.0;
        drop(inner);
        let mut frame = Frame::new(&state, &blobs, game::FIRST_PLAYER);
        (frame.game, frame.eye, frame.body, frame.tier) =
            (program::game(), Some(eye), is_apart, Some(Tier::High));
        frame.hud = false;
        frame.interface = Some(self);
        draw(&frame)
    }
}

impl Interface for Workbench {
    fn run(&self, context: &Context) -> FullOutput {
        let Inner { editor, input, .. } = &mut *self.inner.borrow_mut();
        let mut output = editor.run(context, input.take_egui_input(&self.window));
        input.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        output
    }
}

impl Editor {
    /// Each click and key gets a pass of its own and another to show what it did, so that a slow frame
    /// in which there were several mixes none up.
    pub(super) fn run(&mut self, context: &Context, mut input: RawInput) -> FullOutput {
        context.set_theme(egui::Theme::Dark);
        context.global_style_mut(|style| {
            style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(205);
            style.visuals.weak_text_alpha = 0.72;
        });
        // Ctrl and a sign would size the panels, but not the pointer's positions.
        context.options_mut(|options| options.zoom_with_keyboard = false);
        let (events, mut output) = (std::mem::take(&mut input.events), FullOutput::default());
        let mut pass = |events: &[Event]| {
            output.append(
                context.run_ui(RawInput { events: events.into(), ..input.clone() }, |ui| {
                    self.pass(ui)
                }),
            );
        };
        let is_deed = |event: &Event| {
            matches!(event, Event::PointerButton { .. } | Event::Key { pressed: false, .. })
        };
        let mut rest = &events[..];
        while let Some(at) = rest.iter().position(is_deed) {
            pass(&rest[..at]);
            pass(&rest[at..=at]);
            rest = &rest[at + 1..];
        }
        pass(rest);
        output
    }

    pub(super) fn add_model(&mut self, path: &Path) -> Outcome<()> {
        if !has_extension(path, &model::EXTENSIONS) {
            return Err(Failure::in_file(
                path,
                "only a model, a level or a pack can be dropped here",
            ));
        }
        let item = Item::model(&shelf::adopt_model(path, self.path())?);
        let sight = Sight {
            eye: self.pilot.eye(),
            screen: egui::Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::splat(2.0)),
        };
        let (place, normal) = self.surface(sight, sight.screen.center());
        self.add(&item, place, normal);
        self.models = palette::models_near(self.path());
        Ok(())
    }
}
