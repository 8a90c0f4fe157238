//! The window: its events, the captured mouse, and drawing.

mod display;
mod played;
mod remote;
mod switching;
mod visit;

pub(crate) use display::Display;
pub(crate) use played::Played;
pub(crate) use remote::inspect_in_terminal;
pub(crate) use visit::Visit;

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::TryRecvError;
use glam::{DVec2, UVec2};
use tintype_render::{Quality, Screen, Size};
use tintype_services::viewer::SharedSettings;
use tintype_tools::interrupt::Interrupt;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalPosition};
use winit::event::{DeviceEvent, DeviceId, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::{KeyCode, ModifiersState, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use winit::raw_window_handle::HasDisplayHandle;
use winit::window::{CursorGrabMode, Window, WindowId};

use crate::desktop::editor::{Editor, Workbench, shelf};
use crate::failure::{Failure, Outcome};
use crate::play::link::{Feeder, Link};
use crate::play::mouse::{Mouse, System, Wheel};
use crate::play::{InputRouter, Keystroke, Offers, Pointer, Role, Wish};
use crate::profile::Profile;

/// Where nothing waits for the monitor, this keeps drawing from taking a whole core.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

const QUIT: &str = "Quit";

fn offers() -> Offers {
    Offers {
        at_title: vec![QUIT],
        in_pause: vec![QUIT],
        own_levels: Some(shelf::levels),
        how_to_look: "Click to look around. Ctrl+Q quits.",
    }
}

struct App {
    /// Taken when the window opens.
    waiting: Option<(Feeder, Profile)>,
    role: Role,
    settings: SharedSettings,
    /// What it opens on, in place of a game.
    editor: Option<Editor>,
    open: Option<Open>,
    failure: Option<Failure>,
}

struct Open {
    screen: Screen,
    quality: Option<Quality>,
    window: Arc<Window>,
    router: InputRouter,
    /// While it is there, it has the window, and the router is idle.
    workbench: Option<Workbench>,
    /// The editor while its level is played, so that undoing goes on afterwards.
    put_aside: Option<Editor>,
    /// A feed hears signals too, but one may come just as it is replaced.
    interrupt: Interrupt,
    settings: SharedSettings,
    /// Kept from events: asking a window that has been destroyed would panic.
    size: Size,
    has_focus: bool,
    system: System,
    /// While it is captured.
    mouse: Option<Mouse>,
    had_menu: bool,
    pointer: [f32; 2],
    modifiers: ModifiersState,
    wheel: Wheel,
    last_frame: Instant,
    #[cfg(feature = "gamepad")]
    gamepads: crate::play::gamepad::Gamepads,
    #[cfg(feature = "sound")]
    speaker: crate::sound::Speaker,
}

impl App {
    fn new(feeder: Feeder, profile: Profile, role: Role, settings: SharedSettings) -> Self {
        Self {
            waiting: Some((feeder, profile)),
            role,
            settings,
            editor: None,
            open: None,
            failure: None,
        }
    }

    fn editing(self, editor: Editor) -> Self {
        Self { editor: Some(editor), ..self }
    }

    /// Says how play ended.
    fn finish(mut self) -> Outcome<()> {
        self.close();
        self.failure.map_or(Ok(()), Err)
    }

    /// Completes the recording.
    fn close(&mut self) {
        if let Some(Err(failure)) = self.open.take().map(|open| open.router.link.finish()) {
            self.failure = Some(failure);
        }
    }

    fn fail(&mut self, events: &ActiveEventLoop, failure: Failure) {
        self.failure.get_or_insert(failure);
        events.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.waiting.take().map(|(feeder, profile)| {
            Open::new(events, feeder, profile, self.role, self.settings.clone())
        }) {
            Some(Ok(mut open)) => {
                open.workbench = self.editor.take().map(|editor| open.workbench_for(editor));
                self.open = Some(open);
            }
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
        if let (Some(open), DeviceEvent::MouseMotion { delta }) = (&mut self.open, event) {
            open.mouse_moved(delta.into());
        }
    }

    /// After Cmd+Q, the process ends without the event loop returning.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.close();
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(open) = self.open.as_mut().filter(|_| !events.exiting()) else { return };
        open.grant_wishes(events);
        match open.router.link.views.try_recv() {
            _ if open.interrupt.has_come() => events.exit(),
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
            open.gamepads.poll(
                &mut open.router,
                seconds,
                open.has_focus && open.workbench.is_none(),
            );
            let at_edge =
                open.mouse.as_ref().and_then(|mouse| mouse.at_edge(open.pixels(), seconds));
            at_edge.into_iter().for_each(|degrees| open.router.look(degrees));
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
        settings: SharedSettings,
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
        let system =
            events.display_handle().map_or(System::Other, |display| display.as_raw().into());
        Ok(Self {
            interrupt: Interrupt::listen(),
            screen: Screen::new(window.clone(), quality)?,
            quality,
            window,
            router: InputRouter::new(Link::start(feeder)?, profile, role, offers()),
            workbench: None,
            put_aside: None,
            settings,
            size: Size { width: size.width, height: size.height },
            has_focus: false,
            system,
            mouse: None,
            had_menu: false,
            pointer: [0.0; 2],
            modifiers: ModifiersState::empty(),
            wheel: Wheel::new(system),
            last_frame: Instant::now(),
            #[cfg(feature = "gamepad")]
            gamepads: crate::play::gamepad::Gamepads::open(),
            #[cfg(feature = "sound")]
            speaker: crate::sound::Speaker::open(),
        })
    }

    fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> Outcome<()> {
        let (has_menu, is_editing) = (self.router.menu().is_some(), self.workbench.is_some());
        self.workbench.iter_mut().for_each(|workbench| workbench.handle(&event));
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested => self.draw()?,
            WindowEvent::Resized(size) => {
                self.size = Size { width: size.width, height: size.height };
                self.keep_pointer_inside();
            }
            WindowEvent::Moved(_) => self.keep_pointer_inside(),
            WindowEvent::DroppedFile(path) => self.dropped(&path),
            WindowEvent::Focused(has_focus) => {
                self.has_focus = has_focus;
                if has_focus {
                    // It may have been changed meanwhile.
                    self.router.menus.layout.ask_system();
                    if !has_menu && !is_editing && self.router.role != Role::Watching {
                        self.capture();
                    }
                } else {
                    self.free();
                    self.router.let_go();
                }
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            _ if is_editing => {}
            // These are the keys that are down as the window gets the keyboard, and were not meant for a menu.
            WindowEvent::KeyboardInput { is_synthetic: true, .. } if has_menu => {}
            WindowEvent::KeyboardInput { event, .. } => self.key(&event),
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = position.into();
                let turn = self
                    .mouse
                    .as_mut()
                    .and_then(|mouse| mouse.pointed(DVec2::new(position.x, position.y)));
                turn.into_iter().for_each(|degrees| self.router.look(degrees));
                self.router.point(self.pointer());
            }
            WindowEvent::MouseInput { button, state, .. } => {
                if state.is_pressed() && self.mouse.is_none() && !has_menu {
                    self.capture();
                }
                self.router.click(button, state.is_pressed(), self.pointer());
            }
            WindowEvent::MouseWheel { delta, .. } => {
                self.router.scroll(self.wheel.scroll(delta, self.modifiers.shift_key()))
            }
            _ => {}
        }
        if !events.exiting() {
            self.follow_menu();
        }
        Ok(())
    }

    fn key(&mut self, event: &KeyEvent) {
        let PhysicalKey::Code(code) = event.physical_key else { return };
        let stroke = Keystroke {
            code,
            given: event.logical_key.clone(),
            plain: Some(event.key_without_modifiers()),
            is_down: event.state.is_pressed(),
            is_repeat: event.repeat,
            has_shift: self.modifiers.shift_key(),
        };
        match code {
            _ if stroke.is_down && stroke.typed() == Some('q') && self.modifiers.control_key() => {
                self.router.wish = Some(Wish::Offered(QUIT))
            }
            KeyCode::Escape
                if self.router.role == Role::Watching && self.router.menu().is_none() =>
            {
                self.free()
            }
            _ => self.router.key(&stroke),
        }
    }

    fn pointer(&self) -> Pointer {
        Pointer { at: self.pointer, within: self.size }
    }

    /// A menu has the mouse while it is open.
    fn follow_menu(&mut self) {
        match (std::mem::replace(&mut self.had_menu, self.router.menu().is_some()), self.had_menu) {
            (false, true) => self.free(),
            (true, false) if self.has_focus && self.workbench.is_none() => self.capture(),
            _ => {}
        }
    }

    fn pixels(&self) -> DVec2 {
        UVec2::new(self.size.width, self.size.height).as_dvec2()
    }

    fn capture(&mut self) {
        // Windows and macOS lock it wherever it is, and a click there could hit another program.
        let middle = self.pixels() / 2.0;
        _ = self.window.set_cursor_position(PhysicalPosition::new(middle.x, middle.y));
        self.mouse = self.grab(false).then(|| Mouse::new(self.system));
        self.window.set_cursor_visible(self.mouse.is_none());
    }

    /// A locked pointer stays where it is on the screen, wherever the window goes.
    fn keep_pointer_inside(&mut self) {
        if self.system != System::X11
            && self.mouse.as_ref().is_some_and(|mouse| !mouse.is_absolute())
        {
            self.free();
            self.capture();
        }
    }

    /// X11 can only confine the pointer, and macOS can only lock it.
    fn grab(&self, must_move: bool) -> bool {
        let modes = [CursorGrabMode::Locked, CursorGrabMode::Confined].into_iter();
        modes.skip(must_move.into()).any(|mode| self.window.set_cursor_grab(mode).is_ok())
    }

    fn mouse_moved(&mut self, counts: DVec2) {
        let Some(mouse) = &mut self.mouse else { return };
        let was_absolute = mouse.is_absolute();
        mouse.moved(counts).into_iter().for_each(|degrees| self.router.look(degrees));
        if mouse.is_absolute() != was_absolute {
            // Windows holds a hidden pointer still, however it is grabbed.
            self.window.set_cursor_visible(!was_absolute && self.system == System::Windows);
            self.grab(!was_absolute);
        }
    }

    fn free(&mut self) {
        if self.mouse.take().is_some() && self.window.set_cursor_grab(CursorGrabMode::None).is_ok()
        {
            self.window.set_cursor_visible(true);
        }
    }

    fn draw(&mut self) -> Outcome<()> {
        let quality = self.router.profile.settings.value.quality();
        if std::mem::replace(&mut self.quality, quality) != quality {
            self.screen.set_quality(quality)?;
        }
        if let Some(workbench) = &self.workbench {
            return Ok(workbench.show(|frame| self.screen.draw(frame, self.size))?);
        }
        Ok(self.router.draw(&mut self.screen, self.size, self.mouse.is_some())?)
    }
}
