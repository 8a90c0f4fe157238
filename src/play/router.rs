//! What the player does at the window, whatever the device: it goes to a menu, to the fly mode or to the game.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use glam::Vec2;
use tintype_render::{Frame, Legend, Menu, RenderError, Screen, Size};
use tintype_services::player::Player;
use tintype_services::registrar::Stage;
use tintype_services::viewer::Tier;
use tintype_services::words::Translate;
use tintype_services::{Key, Turn, game};
use web_time::Instant;

use super::flight::Flight;
use super::link::{Link, Request, TICK, View};
use super::menus::{Choice, Menus, Offers, Page, Steer};
use super::motions::{LookTotal, Motion};
use super::options::PlayOptions;
use crate::built_in;
use crate::pack;
use crate::platform;
use crate::profile::{Button, Control, Profile};
use crate::program;

const DEGREES_PER_NOTCH: f32 = 15.0;

/// How long a notice about the profile stays, if there is no menu to show it.
const NOTICE: Duration = Duration::from_secs(8);

/// What a window is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// A game that began at the title, and is continued from there.
    Campaign {
        has_save: bool,
    },
    Own,
    Host,
    Guest,
    Watching,
}

impl Role {
    pub(crate) fn of(game: &PlayOptions, profile: &Profile) -> Self {
        match game.party {
            _ if game.at_title => Self::Campaign { has_save: profile.progress.place.is_some() },
            Some(_) => Self::Host,
            None => Self::Own,
        }
    }
}

/// What only the front end can do.
pub(crate) enum Wish {
    /// One of its own [`Offers`].
    Offered(&'static str),
    /// Opens the editor on the level in play.
    EditThis,
    /// Opens it on a file, or on a new level.
    Edit(Option<PathBuf>),
}

/// Whether the save names this game. Of several windows or tabs, it names the one that was played last.
#[derive(Clone, Copy, PartialEq)]
enum InSave {
    Named,
    /// Its player has been away, perhaps in another.
    InDoubt,
    /// It is being played, and is yet to be named.
    Due,
}

pub(crate) struct InputRouter {
    pub link: Link,
    pub profile: Profile,
    pub view: Option<View>,
    pub role: Role,
    pub gizmos: bool,
    pub wish: Option<Wish>,
    /// A gamepad's, if that was used last.
    pub pad_legend: Option<Legend>,
    pub menus: Menus,
    in_save: InSave,
    flight: Option<Flight>,
    /// Which of the level's hints is shown.
    hint: Option<usize>,
    /// Whether raising is toggled on, and whether the key for doing things slowly is down.
    raised: bool,
    slow: bool,
    sent: LookTotal,
    opened: Instant,
}

impl InputRouter {
    pub(crate) fn new(link: Link, profile: Profile, role: Role, offers: Offers) -> Self {
        let mut menus = Menus::default();
        menus.offers = offers;
        menus.layout.ask_system();
        if let Role::Campaign { has_save } = role {
            menus.open(Page::Title { has_save }, &profile);
        }
        link.ask(Request::Reloading(profile.settings.value.reload));
        link.ask(Request::Achieved(profile.achieved()));
        Self {
            link,
            profile,
            view: None,
            role,
            gizmos: false,
            wish: None,
            pad_legend: None,
            menus,
            in_save: InSave::Due,
            flight: None,
            hint: None,
            raised: false,
            slow: false,
            sent: LookTotal::default(),
            opened: Instant::now(),
        }
    }

    pub(crate) fn menu(&self) -> Option<&Menu> {
        self.menus.shown()
    }

    /// Takes the latest view, and keeps what it says of the player's progress.
    pub(crate) fn see(&mut self, view: View) {
        let progress = &mut self.profile.progress;
        if let Some(place) = &view.place {
            let counts =
                view.looked.is_some() && self.profile.pack.store.inner(&place.level).is_ok();
            let note = |names: &mut BTreeSet<String>, is_so| {
                counts && is_so && names.insert(built_in::stem(&place.level))
            };
            let mut is_news = note(&mut progress.solved, game::is_solved(&view.state))
                | note(&mut progress.found, pack::found_in(&view.state) > Some(0.0));
            if view.looked.is_none() {
                self.in_save = InSave::Due;
            } else if matches!(self.role, Role::Campaign { .. })
                && (self.in_save == InSave::Due || progress.place.as_ref() != Some(place))
                && platform::is_kept(&place.recording)
            {
                progress.move_to(place.clone());
                (self.in_save, is_news) = (InSave::Named, true);
            }
            if self
                .view
                .as_ref()
                .and_then(|old| old.place.as_ref())
                .is_some_and(|old| old.level != place.level)
            {
                (self.hint, self.flight) = (None, None);
            }
            if is_news {
                self.profile.save_progress();
                self.link.ask(Request::Achieved(self.profile.achieved()));
            }
        }
        self.view = Some(view);
    }

    /// Has the present moment drawn in a screen, once there is one.
    pub(crate) fn draw(
        &self,
        screen: &mut Screen,
        size: Size,
        has_mouse: bool,
    ) -> Result<(), RenderError> {
        let is_stale =
            self.view.as_ref().is_some_and(|view| view.at.elapsed() > Duration::from_secs(1));
        match self.show(has_mouse, |frame| screen.draw(frame, size)) {
            // After a long stall, the simulation may have freed what this view still shows.
            Some(Err(RenderError::Blob(_))) if is_stale => Ok(()),
            drawn => drawn.unwrap_or(Ok(())),
        }
    }

    pub(crate) fn advance(&mut self, seconds: f32) {
        self.flight.iter_mut().for_each(|flight| flight.advance(seconds));
        self.menus.illustrate(&self.profile);
    }

    pub(crate) fn pause(&mut self) {
        self.let_go();
        self.link.ask(Request::Pause(true));
        self.menus.open(Page::Pause { is_guest: self.role == Role::Guest }, &self.profile);
    }

    pub(crate) fn steer(&mut self, steer: Steer) {
        let choice = self.menus.steer(steer, &mut self.profile);
        if choice.is_some() {
            self.link.ask(Request::Achieved(self.profile.achieved()));
        }
        match choice {
            Some(Choice::Offered(label)) => return self.wish = Some(Wish::Offered(label)),
            Some(Choice::Edit(level)) => return self.wish = Some(Wish::Edit(level)),
            Some(Choice::Ask(request)) => self.link.ask(request),
            Some(Choice::Resume) => {}
            None => return,
        }
        self.profile.notices.clear();
        self.link.ask(Request::Reloading(self.profile.settings.value.reload));
        self.link.ask(Request::Pause(false));
    }

    /// Gives a button to a menu that is waiting for one, if there is one.
    pub(crate) fn bind(&mut self, button: Button) -> bool {
        self.menus.bind(button, &mut self.profile)
    }

    /// A button of the keyboard or the mouse. Only turning a photo repeats.
    pub(crate) fn button(&mut self, button: &Button, is_down: bool, is_repeat: bool) {
        self.pad_legend = None;
        let repeats = |control: &Control| matches!(control, Control::RollLeft | Control::RollRight);
        let control = self.profile.settings.value.keys.control(button);
        if let Some(control) = control.filter(|control| !is_repeat || repeats(control)) {
            self.work(control, is_down);
        }
    }

    /// Whether the game can be left for another, with nobody else affected.
    pub(crate) fn is_alone(&self) -> bool {
        matches!(self.role, Role::Campaign { .. } | Role::Own)
    }

    /// Shows something for a while, and on standard error.
    pub(crate) fn tell(&mut self, notice: &dyn std::fmt::Display) {
        self.profile.tell("{}", &[notice]);
        self.menus.refresh(&self.profile);
        self.opened = Instant::now();
    }

    /// Prints the pose of one who flies, and says whether they do.
    pub(crate) fn print_pose(&self) -> bool {
        self.flight.as_ref().map(|flight| platform::print(&(flight.as_toml() + "\n\n"))).is_some()
    }

    /// Whether a button moves a free camera just now, and so is no shortcut.
    pub(crate) fn steers_camera(&self, button: &Button) -> bool {
        use Control::{Back, Forward, Left, Right};
        let keys = &self.profile.settings.value.keys;
        self.view.as_ref().is_some_and(|view| view.eye.is_some())
            && [Forward, Back, Left, Right]
                .into_iter()
                .any(|control| keys.button(control) == *button)
    }

    fn label(&self, control: Control) -> String {
        self.menus.layout.label(self.profile.settings.value.keys.button(control))
    }

    pub(crate) fn work(&mut self, control: Control, is_down: bool) {
        if is_down && self.in_save == InSave::InDoubt {
            self.in_save = InSave::Due;
        }
        let toggles = self.profile.settings.value.raise_toggles;
        let motion = |key, is_down| if is_down { Motion::Press(key) } else { Motion::Release(key) };
        match (control, control.key()) {
            (Control::Raise, _) if toggles => {
                self.raised ^= is_down;
                self.send(motion(Key::Raise, self.raised));
            }
            (_, Some(key)) => {
                self.send(motion(key, is_down));
                self.slow = if key == Key::Slow { is_down } else { self.slow };
                // Or else the photo that was just taken would be raised, and placed by the next click.
                if key == Key::Click && !is_down && std::mem::take(&mut self.raised) {
                    self.send(Motion::Release(Key::Raise));
                }
            }
            _ if !is_down => {}
            (Control::RollLeft, _) => self.roll(1.0),
            (Control::RollRight, _) => self.roll(-1.0),
            (Control::Hint, _) => {
                let count = self.view.as_ref().map_or(0, |view| Stage::hints(&view.state).len());
                self.hint =
                    Some(self.hint.map_or(0, |shown| shown + 1)).filter(|&next| next < count);
            }
            (Control::Edit, _) => {
                self.wish = (self.is_alone() && self.menus.offers.own_levels.is_some())
                    .then_some(Wish::EditThis)
            }
            (Control::Restart, _) => self.link.ask(Request::Restart),
            _ => {
                self.let_go();
                let player = self
                    .view
                    .as_ref()
                    .and_then(|view| view.state.get::<Player>(view.player.into()));
                self.flight = player.filter(|_| self.flight.is_none()).map(Flight::new);
            }
        }
    }

    pub(crate) fn roll(&mut self, notches: f32) {
        self.send(Motion::Roll(Turn::of(
            notches * if self.slow { 1.0 } else { DEGREES_PER_NOTCH } % 360.0,
        )));
    }

    /// To the left and up, before the settings.
    pub(crate) fn look(&mut self, degrees: Vec2) {
        let settings = &self.profile.settings.value;
        let [yaw, pitch] = (degrees
            * Vec2::new(1.0, if settings.invert { -1.0 } else { 1.0 })
            * (settings.sensitivity as f32 / 100.0))
            .to_array()
            .map(Turn::of);
        if self.menu().is_none() {
            self.send(Motion::Look { yaw, pitch });
        }
    }

    pub(crate) fn let_go(&mut self) {
        if self.in_save == InSave::Named {
            self.in_save = InSave::InDoubt;
        }
        (self.raised, self.slow) = (false, false);
        self.send(Motion::ReleaseAll);
    }

    pub(crate) fn send(&mut self, motion: Motion) {
        match &mut self.flight {
            Some(flight) => flight.steer(motion),
            None if self.link.motions.try_send(motion).is_ok() => self.sent.count(motion),
            None => {}
        }
    }

    fn legend(&self) -> Legend {
        let (settings, mut legend) = (&self.profile.settings.value, Legend::default());
        let name = |control| self.label(control);
        legend.keys = Control::ALL
            .iter()
            .filter_map(|&control| Some((control.key()?, name(control))))
            .collect();
        (legend.roll, legend.hint) = (
            format!(
                "{} {} {}",
                settings.legible_language().translate("Wheel"),
                name(Control::RollLeft),
                name(Control::RollRight)
            ),
            name(Control::Hint),
        );
        legend = self.pad_legend.clone().unwrap_or(legend);
        legend.raise_toggles = settings.raise_toggles;
        legend
    }

    /// Has the present moment drawn, once there is one.
    fn show<T>(&self, has_mouse: bool, draw: impl FnOnce(&Frame) -> T) -> Option<T> {
        let (view, settings, legend) =
            (self.view.as_ref()?, &self.profile.settings.value, self.legend());
        let eye = self.flight.as_ref().map(Flight::eye).or(view.eye);
        let mut frame = Frame::new(&view.state, &view.blobs, view.player);
        frame.game = program::game();
        (frame.previous, frame.blend) =
            (&view.previous, view.at.elapsed().div_duration_f32(TICK).min(1.0));
        frame.pending_look = view.looked.map(|used| self.sent.since(used)).unwrap_or_default();
        frame.dead_end = view.dead_end;
        let is_outside = |eye: tintype_services::Pose| {
            view.state
                .get::<Player>(view.player.into())
                .is_some_and(|player| player.eye().position.distance(eye.position) > 0.5)
        };
        // The capture manager's tiers are for the player's eye.
        (frame.past, frame.tier, frame.body) =
            (Some(&view.past), eye.map(|_| Tier::High), eye.is_some_and(is_outside));
        let pose = self.flight.as_ref().map(|flight| {
            let [rise, sink] = [Control::Jump, Control::Level].map(|control| self.label(control));
            format!("{}\n{rise} and {sink} rise and sink. P prints this.", flight.as_toml())
        });
        let watched = view
            .playhead
            .map(|playhead| format!("{playhead}{}", view.caption.as_deref().unwrap_or_default()));
        (frame.eye, frame.caption, frame.gizmos) = (
            eye,
            pose.as_deref().or(watched.as_deref()).or(view.caption.as_deref()),
            self.gizmos != self.flight.is_some(),
        );
        let is_freed =
            !has_mouse && self.pad_legend.is_none() && (view.looked.is_some() || eye.is_some());
        let of_profile = self.profile.notices.last().filter(|_| self.opened.elapsed() < NOTICE);
        frame.notice = view
            .notice
            .as_ref()
            .or(of_profile)
            .map(String::as_str)
            .or(is_freed.then_some(self.menus.offers.how_to_look));
        (frame.hint, frame.hint_stage, frame.menu) =
            (self.hint.is_some(), self.hint.unwrap_or(0), self.menu());
        (frame.display_settings.language, frame.display_settings.reduced_motion) =
            (settings.legible_language(), settings.reduced_motion);
        (frame.display_settings.fov, frame.display_settings.legend) =
            (Some(settings.fov as f32), Some(&legend));
        Some(draw(&frame))
    }
}
