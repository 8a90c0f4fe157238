//! What the page has open, and its frames. `web/page/types.d.ts` has the JSON that is given to it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crossbeam_channel::TryRecvError;
use serde::Serialize;
use tintype_kernel::Tick;
use tintype_render::{Quality, RenderError, Screen, Size};
use tintype_replay::Condition;
use tintype_services::viewer::SharedSettings;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};
use web_sys::HtmlCanvasElement;
use web_time::Instant;
use winit::keyboard::{Key, KeyCode};

use super::opening::Opening;
use super::viewing::Viewing;
use super::{cells, playing};
use crate::failure::{Failure, Outcome};
use crate::pack::Pack;
use crate::play::link::{Playhead, TICK};
use crate::play::motions::{Motion, Transport};
use crate::play::mouse::{System, Wheel};
use crate::play::{InputRouter, PlayOptions, Role, Wish};
use crate::profile::Profile;
use crate::{built_in, platform, program};

#[wasm_bindgen]
pub struct App {
    /// There is none for another game's recording, or after a game has broken off.
    pub(super) router: Option<InputRouter>,
    pub(super) viewing: Option<Viewing>,
    screen: Option<Screen>,
    quality: Option<Quality>,
    settings: SharedSettings,
    pub(super) size: Size,
    pub(super) pointer: [f32; 2],
    pub(super) wheel: Wheel,
    /// What is printed on the keys, if the browser tells.
    pub(super) prints: Vec<(KeyCode, Key)>,
    /// That of the level before this one.
    previous_recording: Option<PathBuf>,
    last_frame: Instant,
    #[cfg(feature = "gamepad")]
    gamepads: crate::play::gamepad::Gamepads,
    #[cfg(feature = "sound")]
    speaker: crate::sound::Speaker,
}

/// A canvas that can be drawn into.
#[wasm_bindgen]
pub struct Canvas(Screen, Option<Quality>);

#[wasm_bindgen(js_name = openCanvas)]
pub async fn open_canvas(canvas: HtmlCanvasElement, is_webgpu: bool) -> Result<Canvas, JsError> {
    let quality = Profile::load().settings.value.quality();
    Ok(Canvas(Screen::on_canvas(canvas, is_webgpu, quality).await?, quality))
}

/// How things stand after a frame.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    /// Whether a game or a recording has yet to give its first view.
    is_starting: bool,
    /// Why it could not be drawn.
    undrawn: Option<String>,
    is_driver_broken: bool,
    is_canvas_lost: bool,
    wants_mouse: bool,
    misses_font: bool,
    level: Option<String>,
    /// Its title and its lit row.
    menu: Option<[String; 2]>,
    playhead: Option<Playhead>,
    request: Option<Request>,
}

/// What only the page can do.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    ChooseFiles,
    GoHome,
    DownloadProgress,
    DownloadRecording { path: PathBuf, is_complete: bool },
    Tell { trouble: String },
}

#[wasm_bindgen]
impl App {
    /// One with nothing open.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self {
            router: None,
            viewing: None,
            screen: None,
            quality: None,
            settings: SharedSettings::default(),
            size: Size { width: 1, height: 1 },
            pointer: [0.0; 2],
            wheel: Wheel::new(System::Other),
            prints: Vec::new(),
            previous_recording: None,
            last_frame: Instant::now(),
            #[cfg(feature = "gamepad")]
            gamepads: crate::play::gamepad::Gamepads::open(),
            #[cfg(feature = "sound")]
            speaker: crate::sound::Speaker::open(),
        }
    }

    #[wasm_bindgen(js_name = drawInto)]
    pub fn draw_into(&mut self, canvas: Option<Canvas>) {
        (self.screen, self.quality) = canvas.map_or((None, None), |it| (Some(it.0), it.1));
    }

    #[wasm_bindgen(js_name = isOpen)]
    pub fn is_open(&self) -> bool {
        self.router.is_some() || self.viewing.is_some()
    }

    /// Opens the campaign, at its title or in one of its levels.
    pub fn home(&mut self, level: Option<String>) -> Result<(), JsError> {
        Ok(self.open_pack(Profile::load(), level.as_deref())?)
    }

    /// Opens some of the page's files. If they cannot be, all stays as it is. It gives what there is to say.
    pub fn open(
        &mut self,
        names: Vec<String>,
        tick: Option<String>,
        level: Option<String>,
    ) -> Result<Option<String>, JsError> {
        match Opening::of(&names)? {
            Opening::Recordings(paths) => {
                let viewing = Viewing::open(paths, tick.as_deref())?;
                let is_paused = tick.is_some() || viewing.paths.len() > 1;
                self.watch(&viewing, is_paused)?;
                self.viewing = Some(viewing);
            }
            Opening::Pack(pack) => self.open_pack(Profile::in_pack(pack), level.as_deref())?,
            Opening::Level(path) => self.play(PlayOptions::load(&path)?, Profile::load())?,
            Opening::Progress(path) => {
                let mut profile = Profile::in_pack(self.pack());
                let told = profile.take_progress_from(&path);
                self.open_pack(profile, None)?;
                return Ok(Some(told));
            }
        }
        Ok(None)
    }

    /// Runs what is due, draws it, and gives a `Status`.
    pub fn frame(
        &mut self,
        width: u32,
        height: u32,
        has_focus: bool,
        has_mouse: bool,
    ) -> Result<String, JsError> {
        let time = std::mem::replace(&mut self.last_frame, Instant::now())
            .elapsed()
            .min(Duration::from_millis(250));
        self.size = Size { width, height };
        self.settings.edit(|settings| settings.aspect = width.max(1) as f32 / height.max(1) as f32);
        #[cfg(feature = "gamepad")]
        self.router
            .iter_mut()
            .for_each(|router| self.gamepads.poll(router, time.as_secs_f32(), has_focus));
        let in_view = self.playhead().map(|playhead| playhead.tick);
        if let Some(tick) = self.viewing.as_mut().and_then(|viewing| viewing.follow(in_view, time))
        {
            self.send(Transport::GoTo(tick));
        }
        platform::run_tasks();

        let mut status = Status::default();
        match self.see() {
            Ok(()) => status.request = self.request(),
            Err(failure) => status.request = Some(Request::Tell { trouble: failure.to_string() }),
        }
        if let Some(router) = &mut self.router {
            router.advance(time.as_secs_f32());
            let view = router.view.as_ref();
            (status.is_starting, status.playhead) =
                (view.is_none(), view.and_then(|view| view.playhead));
            status.level = view.and_then(|view| Some(built_in::stem(&view.place.as_ref()?.level)));
            status.menu = router.menu().map(|menu| {
                [
                    menu.title.clone(),
                    menu.rows.get(menu.selected).map(|row| row.label.clone()).unwrap_or_default(),
                ]
            });
            status.wants_mouse = status.menu.is_none()
                && view.is_some_and(|view| view.playhead.is_none() || view.eye.is_some());
        }
        let undrawn = self.draw(has_mouse).err();
        status.is_driver_broken = matches!(undrawn, Some(RenderError::Driver(_)));
        status.undrawn = undrawn.map(|error| error.to_string());
        status.is_canvas_lost = self.screen.as_ref().is_some_and(Screen::is_lost);
        status.misses_font = tintype_render::misses_font();
        Ok(serde_json::to_string(&status)?)
    }

    /// Stops time, and has all that was played handed to the page's storage.
    pub fn pause(&mut self) {
        let Some(router) = &mut self.router else { return };
        match router.role {
            Role::Watching => router.send(Motion::Transport(Transport::Step(0))),
            _ if router.menu().is_none() => router.pause(),
            _ => return,
        }
        // No more frames may come.
        let heard = Instant::now() + TICK;
        while Instant::now() < heard {
            platform::run_tasks();
        }
        platform::run_tasks();
    }

    #[wasm_bindgen(js_name = lendFont)]
    pub fn lend_font(&mut self, bytes: &[u8]) -> Result<(), JsError> {
        tintype_render::lend_font(bytes);
        self.router.iter_mut().for_each(|router| router.menus.refresh(&router.profile));
        Ok(self.screen.iter_mut().try_for_each(|screen| screen.set_quality(self.quality))?)
    }

    /// The file that has the progress in the pack that is open.
    #[wasm_bindgen(js_name = progressPath)]
    pub fn progress_path(&self) -> Option<String> {
        let mut profile = Profile::in_pack(self.pack());
        profile.save_progress();
        Some(profile.progress.path?.display().to_string())
    }

    /// Whether a condition holds in what is shown.
    pub fn holds(&self, condition: &str) -> Result<bool, JsError> {
        let condition = Condition::parse(condition, program::game().schema())?;
        Ok(self
            .router
            .iter()
            .flat_map(|router| &router.view)
            .any(|view| condition.holds(&view.state)))
    }

    /// The `Outline` of the recordings that are open, if any are.
    pub fn outline(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.viewing.as_ref().map(|viewing| &viewing.outline))?)
    }

    /// The inspector's lines, if they have changed.
    #[wasm_bindgen(js_name = inspectorLines)]
    pub fn inspector_lines(&mut self, columns: u16, rows: u16) -> Result<Option<String>, JsError> {
        let buffer =
            self.viewing.as_mut().and_then(|viewing| viewing.inspector.draw(columns, rows));
        Ok(buffer.map(|buffer| serde_json::to_string(&cells::lines(buffer))).transpose()?)
    }

    /// The tick of the first recording that is at the playhead.
    pub fn tick(&self) -> Option<f64> {
        let viewing = self.viewing.as_ref()?;
        let in_view = self.playhead().filter(|_| viewing.side == 0).map(|playhead| playhead.tick);
        Some(in_view.or_else(|| viewing.inspector.tick_of(0))?.0 as f64)
    }

    #[wasm_bindgen(js_name = goTo)]
    pub fn go_to(&mut self, tick: f64) {
        self.viewing.iter_mut().for_each(Viewing::let_view_lead);
        self.send(Transport::GoTo(Tick(tick as u64)));
    }

    #[wasm_bindgen(js_name = playOrPause)]
    pub fn play_or_pause(&mut self) {
        self.viewing.iter_mut().for_each(Viewing::let_view_lead);
        self.send(Transport::PlayOrPause);
    }

    /// Puts the first recording (0) or the second (1) in view, at the same step.
    #[wasm_bindgen(js_name = showSide)]
    pub fn show_side(&mut self, side: usize) -> Result<(), JsError> {
        let Some(mut viewing) = self.viewing.take_if(|viewing| side < viewing.paths.len()) else {
            return Ok(());
        };
        (viewing.side, viewing.inspector_leads) = (side, true);
        let watched = self.watch(&viewing, true);
        self.viewing = Some(viewing);
        Ok(watched?)
    }

    /// Plays on from the tick that is in view.
    #[wasm_bindgen(js_name = takeOver)]
    pub fn take_over(&mut self) -> Result<(), JsError> {
        let (Some(viewing), Some(playhead)) = (&self.viewing, self.playhead()) else {
            return Ok(());
        };
        Ok(self.play(
            playing::taken_over(&viewing.paths[viewing.side], playhead.tick)?,
            Profile::load(),
        )?)
    }
}

impl App {
    fn pack(&self) -> std::sync::Arc<Pack> {
        self.router.as_ref().map_or_else(Pack::built_in, |router| router.profile.pack.clone())
    }

    fn playhead(&self) -> Option<Playhead> {
        self.router.as_ref()?.view.as_ref()?.playhead
    }

    fn send(&mut self, transport: Transport) {
        self.router.iter_mut().for_each(|router| router.send(Motion::Transport(transport)));
    }

    fn open_pack(&mut self, mut profile: Profile, level: Option<&str>) -> Outcome<()> {
        let Some(level) = level else {
            // The save may name the recording that is being written.
            self.leave();
            return self.play(PlayOptions::at_title(&mut profile)?, profile);
        };
        let unknown = |suggestion| {
            Failure::in_file(Path::new(level), format!("there is no such level; {suggestion}"))
        };
        let path = profile.pack.find(level).map_err(unknown)?;
        self.play(PlayOptions::load_for(&profile, &path)?, profile)
    }

    fn play(&mut self, options: PlayOptions, profile: Profile) -> Outcome<()> {
        self.leave();
        self.router = Some(playing::game(options, profile, &self.settings)?);
        self.teach_layout();
        Ok(())
    }

    fn watch(&mut self, viewing: &Viewing, is_paused: bool) -> Outcome<()> {
        self.leave();
        if viewing.outline.sides[viewing.side].is_drawable {
            let tick = is_paused.then(|| viewing.tick());
            self.router = Some(playing::watched(&viewing.paths[viewing.side], tick)?);
        }
        Ok(())
    }

    /// Ends what is open, with its recording complete. A past that is still being played again is not waited for.
    fn leave(&mut self) {
        (self.viewing, self.previous_recording) = (None, None);
        drop(self.router.take().filter(|it| it.view.is_some()).map(|it| it.link.finish()));
    }

    pub(super) fn teach_layout(&mut self) {
        let layouts = self.router.iter_mut().map(|router| &mut router.menus.layout);
        layouts.for_each(|layout| {
            self.prints.iter().for_each(|(code, print)| layout.learn(*code, print))
        });
    }

    /// Takes the latest view.
    fn see(&mut self) -> Outcome<()> {
        let Some(router) = &mut self.router else { return Ok(()) };
        let view = match router.link.views.try_recv() {
            Ok(view) => view,
            Err(TryRecvError::Empty) => return Ok(()),
            Err(TryRecvError::Disconnected) => {
                return self.router.take().map_or(Ok(()), |it| it.link.finish());
            }
        };
        #[cfg(feature = "sound")]
        self.speaker.follow(
            &view.state,
            view.player,
            view.eye,
            router.profile.settings.value.volume,
        );
        if let Some(left) = router
            .view
            .as_ref()
            .and_then(|old| old.place.as_ref())
            .filter(|&old| view.place.as_ref() != Some(old))
            && self.previous_recording.replace(left.recording.clone()).is_none()
        {
            router.menus.offers.in_pause.insert(1, playing::DOWNLOAD_PREVIOUS);
        }
        router.see(view);
        Ok(())
    }

    fn request(&mut self) -> Option<Request> {
        let router = self.router.as_mut()?;
        let Wish::Offered(label) = router.wish.take()? else { return None };
        Some(match label {
            playing::OPEN => Request::ChooseFiles,
            playing::DOWNLOAD_PROGRESS => Request::DownloadProgress,
            playing::DOWNLOAD_RECORDING => {
                let path = router.view.as_ref()?.place.as_ref()?.recording.clone();
                Request::DownloadRecording { path, is_complete: false }
            }
            playing::DOWNLOAD_PREVIOUS => Request::DownloadRecording {
                path: self.previous_recording.clone()?,
                is_complete: true,
            },
            _ => Request::GoHome,
        })
    }

    fn draw(&mut self, has_mouse: bool) -> Result<(), RenderError> {
        let (Some(router), Some(screen)) = (&self.router, &mut self.screen) else { return Ok(()) };
        let quality = router.profile.settings.value.quality();
        if std::mem::replace(&mut self.quality, quality) != quality {
            screen.set_quality(quality)?;
        }
        router.draw(screen, self.size, has_mouse)
    }
}
