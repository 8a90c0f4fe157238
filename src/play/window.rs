//! The window: its events, the captured mouse, and drawing.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::TryRecvError;
use tintype_render::{Quality, RenderError, Screen, Size};
use tintype_services::viewer::SharedSettings;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, ElementState, KeyEvent, MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::{KeyCode, ModifiersState, PhysicalKey};
use winit::window::{CursorGrabMode, Window, WindowId};

use super::devices::{self, Mouse, Wheel};
use super::link::{Feeder, Link};
use super::menus::Steer;
use super::motions::Motion;
use super::router::{InputRouter, Role};
use crate::failure::{Failure, Outcome};
use crate::profile::Profile;

/// Where nothing waits for the monitor, this keeps drawing from taking a whole core.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

pub(super) struct App {
    /// Taken when the window opens.
    waiting: Option<(Feeder, Profile)>,
    role: Role,
    settings: SharedSettings,
    open: Option<Open>,
    failure: Option<Failure>,
}

struct Open {
    screen: Screen,
    quality: Option<Quality>,
    window: Arc<Window>,
    router: InputRouter,
    /// Kept from events: asking a window that has been destroyed would panic.
    size: Size,
    has_focus: bool,
    captured: bool,
    had_menu: bool,
    pointer: [f32; 2],
    modifiers: ModifiersState,
    mouse: Mouse,
    wheel: Wheel,
    last_frame: Instant,
    #[cfg(feature = "gamepad")]
    gamepads: super::gamepad::Gamepads,
    #[cfg(feature = "sound")]
    speaker: crate::sound::Speaker,
}

impl App {
    pub(super) fn new(
        feeder: Feeder,
        profile: Profile,
        role: Role,
        settings: SharedSettings,
    ) -> Self {
        Self { waiting: Some((feeder, profile)), role, settings, open: None, failure: None }
    }

    /// Completes the recording, and says how play ended.
    pub(super) fn finish(self) -> Outcome<()> {
        self.open
            .map_or(Ok(()), |open| open.router.link.finish())
            .and(self.failure.map_or(Ok(()), Err))
    }

    fn fail(&mut self, events: &ActiveEventLoop, failure: Failure) {
        self.failure.get_or_insert(failure);
        events.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self
            .waiting
            .take()
            .map(|(feeder, profile)| Open::new(events, feeder, profile, self.role))
        {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(failure)) => self.fail(events, failure),
            None => {}
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(Err(failure)) =
            self.open.as_mut().filter(|_| !events.exiting()).map(|open| open.handle(events, event))
        {
            self.fail(events, failure);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(open), DeviceEvent::MouseMotion { delta }) = (&mut self.open, event)
            && open.captured
            && let Some(degrees) = open.mouse.moved(delta.into())
        {
            open.router.look(degrees);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(open) = self.open.as_mut().filter(|_| !events.exiting()) else { return };
        match open.router.link.views.try_recv() {
            _ if open.router.wants_to_quit => events.exit(),
            Ok(view) => {
                #[cfg(feature = "sound")]
                open.speaker.follow(
                    &view.state,
                    view.player,
                    view.eye,
                    open.router.profile.settings.value.volume,
                );
                open.router.see(view);
            }
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => events.exit(),
        }
        self.settings.edit(|settings| {
            settings.aspect = open.size.width.max(1) as f32 / open.size.height.max(1) as f32
        });
        if open.last_frame.elapsed() >= SHORTEST_FRAME {
            let seconds = std::mem::replace(&mut open.last_frame, Instant::now())
                .elapsed()
                .as_secs_f32()
                .min(0.25);
            #[cfg(feature = "gamepad")]
            open.gamepads.poll(&mut open.router, seconds, open.has_focus);
            open.router.advance(seconds);
            open.follow_menu();
            open.window.request_redraw();
        }
        events.set_control_flow(ControlFlow::WaitUntil(open.last_frame + SHORTEST_FRAME));
    }
}

impl Open {
    fn new(
        events: &ActiveEventLoop,
        feeder: Feeder,
        profile: Profile,
        role: Role,
    ) -> Outcome<Self> {
        let attributes = Window::default_attributes()
            .with_title("Tintype")
            .with_inner_size(LogicalSize::new(1280, 720));
        let window = Arc::new(
            events
                .create_window(attributes)
                .map_err(|error| Failure::trouble(format!("no window can be opened: {error}")))?,
        );
        let (size, quality) = (window.inner_size(), profile.settings.value.quality());
        Ok(Self {
            screen: Screen::new(window.clone(), quality)?,
            quality,
            window,
            router: InputRouter::new(Link::start(feeder)?, profile, role),
            size: Size { width: size.width, height: size.height },
            has_focus: false,
            captured: false,
            had_menu: false,
            pointer: [0.0; 2],
            modifiers: ModifiersState::empty(),
            mouse: Mouse::default(),
            wheel: Wheel::default(),
            last_frame: Instant::now(),
            #[cfg(feature = "gamepad")]
            gamepads: super::gamepad::Gamepads::open(),
            #[cfg(feature = "sound")]
            speaker: crate::sound::Speaker::open(),
        })
    }

    fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> Outcome<()> {
        let has_menu = self.router.menu().is_some();
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested => self.draw()?,
            WindowEvent::Resized(size) => {
                self.size = Size { width: size.width, height: size.height }
            }
            WindowEvent::Focused(has_focus) => {
                self.has_focus = has_focus;
                if !has_focus {
                    self.free();
                    self.router.let_go();
                } else if !has_menu && self.router.role != Role::Watching {
                    self.capture();
                }
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(code), state, repeat, .. },
                ..
            } => self.key(code, state.is_pressed(), repeat),
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = position.into();
                self.pointed()
                    .into_iter()
                    .for_each(|(row, _)| self.router.steer(Steer::Point(row)));
            }
            WindowEvent::MouseInput { state: ElementState::Released, .. } if has_menu => {}
            WindowEvent::MouseInput { button, .. } if has_menu => self.click(button),
            WindowEvent::MouseInput { button, state, .. } => {
                if state.is_pressed() && !self.captured {
                    self.capture();
                }
                self.router.button(&button.into(), state.is_pressed(), false);
            }
            WindowEvent::MouseWheel { delta, .. } => match self.wheel.scroll(delta) {
                0.0 => {}
                notches if has_menu => self.router.steer(Steer::Move(-notches.signum() as i32)),
                notches => self.router.roll(notches),
            },
            _ => {}
        }
        if !events.exiting() {
            self.follow_menu();
        }
        Ok(())
    }

    fn key(&mut self, code: KeyCode, is_down: bool, is_repeat: bool) {
        let (is_watching, is_new) = (self.router.role == Role::Watching, is_down && !is_repeat);
        match code {
            KeyCode::KeyQ if is_down && self.modifiers.control_key() => {
                self.router.wants_to_quit = true
            }
            _ if is_new && self.router.bind(code.into()) => {}
            _ if self.router.menu().is_some() => {
                let steer = devices::steer(code).filter(|steer| {
                    is_new || is_down && matches!(steer, Steer::Move(_) | Steer::Turn(_))
                });
                steer.into_iter().for_each(|steer| self.router.steer(steer));
            }
            _ if let Some(transport) =
                devices::transport(code, self.modifiers.shift_key()).filter(|_| is_watching) =>
            {
                if is_down {
                    self.router.send(Motion::Transport(transport));
                }
            }
            KeyCode::Escape if is_watching => self.free(),
            KeyCode::Escape if is_new => self.router.pause(),
            KeyCode::F3 => self.router.gizmos ^= is_new,
            _ => self.router.button(&code.into(), is_down, is_repeat),
        }
    }

    fn pointed(&self) -> Option<(usize, f32)> {
        self.router.menu()?.row_at(self.size, self.pointer)
    }

    /// A click on the left arrow of a value turns it down.
    fn click(&mut self, button: MouseButton) {
        let is_bound = self.router.bind(button.into());
        let Some((row, across)) = self.pointed().filter(|_| !is_bound) else { return };
        self.router.steer(Steer::Point(row));
        let Some(value) = self
            .router
            .menu()
            .filter(|menu| menu.selected == row)
            .map(|menu| &menu.rows[row].value)
        else {
            return;
        };
        let is_down = value.starts_with('‹')
            && (button == MouseButton::Right || (0.6..0.87).contains(&across));
        self.router.steer(if is_down { Steer::Turn(-1) } else { Steer::Accept });
    }

    /// A menu has the mouse while it is open.
    fn follow_menu(&mut self) {
        match (std::mem::replace(&mut self.had_menu, self.router.menu().is_some()), self.had_menu) {
            (false, true) => self.free(),
            (true, false) if self.has_focus => self.capture(),
            _ => {}
        }
    }

    fn capture(&mut self) {
        self.mouse = Mouse::default();
        // X11 can only confine the pointer, and macOS can only lock it.
        self.captured = [CursorGrabMode::Locked, CursorGrabMode::Confined]
            .into_iter()
            .any(|mode| self.window.set_cursor_grab(mode).is_ok());
        self.window.set_cursor_visible(!self.captured);
    }

    fn free(&mut self) {
        if std::mem::take(&mut self.captured)
            && self.window.set_cursor_grab(CursorGrabMode::None).is_ok()
        {
            self.window.set_cursor_visible(true);
        }
    }

    fn draw(&mut self) -> Outcome<()> {
        let quality = self.router.profile.settings.value.quality();
        if std::mem::replace(&mut self.quality, quality) != quality {
            self.screen.set_quality(quality)?;
        }
        match self.router.show(self.captured, |frame| self.screen.draw(frame, self.size)) {
            // After a long stall, the simulation may have freed what this view still shows.
            Some(Err(RenderError::Blob(_)))
                if self
                    .router
                    .view
                    .as_ref()
                    .is_some_and(|view| view.at.elapsed() > Duration::from_secs(1)) =>
            {
                Ok(())
            }
            drawn => Ok(drawn.unwrap_or(Ok(()))?),
        }
    }
}
