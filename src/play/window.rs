//! The window: its events, the captured mouse, and drawing.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::TryRecvError;
use tintype_render::{Frame, RenderError, Screen, Size};
use tintype_services::Key;
use tintype_services::capture::{Dial, Tier};
use tintype_services::player::Player;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, ElementState, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::{KeyCode, ModifiersState, PhysicalKey};
use winit::window::{CursorGrabMode, Window, WindowId};

use super::devices::{self, Mouse, Wheel};
use super::link::{Feeder, Link, TICK, View};
use super::motions::{Motion, Odometer};
use crate::failure::{Failure, Outcome};

/// Where nothing waits for the monitor, this keeps drawing from taking a whole core.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

pub(super) struct App {
    /// Taken when the window opens.
    feeder: Option<Feeder>,
    /// Whether it shows a recording, and not a game.
    watching: bool,
    dial: Dial,
    open: Option<Open>,
    failure: Option<Failure>,
}

struct Open {
    screen: Screen,
    window: Arc<Window>,
    link: Link,
    view: Option<View>,
    /// Kept from events: asking a window that has been destroyed would panic.
    size: Size,
    watching: bool,
    captured: bool,
    gizmos: bool,
    modifiers: ModifiersState,
    mouse: Mouse,
    wheel: Wheel,
    sent: Odometer,
    next_frame: Instant,
}

impl App {
    pub(super) fn new(feeder: Feeder, watching: bool, dial: Dial) -> Self {
        Self { feeder: Some(feeder), watching, dial, open: None, failure: None }
    }

    /// Completes the recording, and says how play ended.
    pub(super) fn finish(self) -> Outcome<()> {
        self.open.map_or(Ok(()), |open| open.link.finish()).and(self.failure.map_or(Ok(()), Err))
    }

    fn fail(&mut self, events: &ActiveEventLoop, failure: Failure) {
        self.failure.get_or_insert(failure);
        events.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.feeder.take().map(|feeder| Open::new(events, feeder, self.watching)) {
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
            && let Some(look) = open.mouse.moved(delta.into())
        {
            open.send(look);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return };
        match open.link.views.try_recv() {
            Ok(view) => open.view = Some(view),
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => events.exit(),
        }
        self.dial.turn(|settings| {
            settings.aspect = open.size.width.max(1) as f32 / open.size.height.max(1) as f32
        });
        let now = Instant::now();
        if now >= open.next_frame {
            open.next_frame = now + SHORTEST_FRAME;
            open.window.request_redraw();
        }
        events.set_control_flow(ControlFlow::WaitUntil(open.next_frame));
    }
}

impl Open {
    fn new(events: &ActiveEventLoop, feeder: Feeder, watching: bool) -> Outcome<Self> {
        let attributes = Window::default_attributes()
            .with_title("Tintype")
            .with_inner_size(LogicalSize::new(1280, 720));
        let window = events
            .create_window(attributes)
            .map_err(|error| Failure::trouble(format!("no window can be opened: {error}")))?;
        let window = Arc::new(window);
        let size = window.inner_size();
        Ok(Self {
            screen: Screen::new(window.clone())?,
            window,
            link: Link::start(feeder)?,
            view: None,
            size: Size { width: size.width, height: size.height },
            watching,
            captured: false,
            gizmos: false,
            modifiers: ModifiersState::empty(),
            mouse: Mouse::default(),
            wheel: Wheel::default(),
            sent: Odometer::default(),
            next_frame: Instant::now(),
        })
    }

    fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> Outcome<()> {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested => self.draw()?,
            WindowEvent::Resized(size) => {
                self.size = Size { width: size.width, height: size.height }
            }
            WindowEvent::Focused(true) if !self.watching => self.capture(),
            WindowEvent::Focused(false) => {
                self.free();
                self.send(Motion::ReleaseAll);
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(code), state, repeat, .. },
                ..
            } => match code {
                _ if let Some(transport) = devices::transport(code, self.modifiers.shift_key())
                    .filter(|_| self.watching) =>
                {
                    if state.is_pressed() {
                        self.send(Motion::Transport(transport));
                    }
                }
                _ if repeat => {}
                KeyCode::Escape => self.free(),
                KeyCode::F3 => self.gizmos ^= state.is_pressed(),
                KeyCode::KeyQ if state.is_pressed() && self.modifiers.control_key() => {
                    events.exit()
                }
                _ => self.send_key(devices::key(code), state),
            },
            WindowEvent::MouseInput { button, state, .. } => {
                if state.is_pressed() && !self.captured {
                    self.capture();
                }
                self.send_key(devices::button(button), state);
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let roll = self.wheel.scroll(delta, self.modifiers.shift_key());
                self.send(roll);
            }
            _ => {}
        }
        Ok(())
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

    fn send_key(&mut self, key: Option<Key>, state: ElementState) {
        if let Some(key) = key {
            self.send(if state.is_pressed() { Motion::Press(key) } else { Motion::Release(key) });
        }
    }

    fn send(&mut self, motion: Motion) {
        if self.link.motions.try_send(motion).is_ok() {
            self.sent.count(motion);
        }
    }

    fn draw(&mut self) -> Outcome<()> {
        let Some(view) = &self.view else { return Ok(()) };
        let mut frame = Frame::new(&view.state, &view.blobs, view.player);
        frame.previous = &view.previous;
        frame.blend = view.at.elapsed().div_duration_f32(TICK).min(1.0);
        frame.pending_look = view.looked.map(|used| self.sent.since(used)).unwrap_or_default();
        // The capture manager's tiers are for the player's eye.
        let is_outside = |eye: tintype_services::Pose| {
            view.state
                .get::<Player>(view.player.into())
                .is_some_and(|player| player.eye().position.distance(eye.position) > 0.5)
        };
        (frame.past, frame.tier, frame.body) =
            (Some(&view.past), view.eye.map(|_| Tier::High), view.eye.is_some_and(is_outside));
        (frame.eye, frame.caption, frame.gizmos) = (view.eye, view.caption.as_deref(), self.gizmos);
        let freed = !self.captured && (view.looked.is_some() || view.eye.is_some());
        frame.notice =
            view.notice.as_deref().or(freed.then_some("Click to look around. Ctrl+Q quits."));
        match self.screen.draw(&frame, self.size) {
            // After a long stall, the simulation may have freed what this view still shows.
            Err(RenderError::Blob(_)) if view.at.elapsed() > Duration::from_secs(1) => Ok(()),
            drawn => Ok(drawn?),
        }
    }
}
