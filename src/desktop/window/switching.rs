//! Going between a game, another pack and the editor, in one window.

use std::path::Path;

use tintype_services::game;
use tintype_services::player::Player;
use winit::event_loop::ActiveEventLoop;

use super::{Open, Played, QUIT, offers};
use crate::command_files;
use crate::desktop::editor::{Departure, Editor, Workbench, shelf};
use crate::failure::{Failure, Outcome};
use crate::pack::{Kept, Pack};
use crate::play::link::{self, Feeder, Link};
use crate::play::{InputRouter, PlayOptions, Role, Wish};
use crate::profile::{Control, Profile, Save};

impl Open {
    pub(super) fn workbench_for(&self, editor: Editor) -> Workbench {
        let key = self.router.profile.settings.value.keys.button(Control::Edit);
        Workbench::new(editor, self.window.clone(), key)
    }

    /// Does what a menu, a key or the editor has asked for. What cannot be done is told, and all stays as it is.
    pub(super) fn grant_wishes(&mut self, events: &ActiveEventLoop) {
        let departure = self.workbench.as_mut().and_then(Workbench::take_departure);
        let granted = match (self.router.wish.take(), departure) {
            (Some(Wish::Offered(QUIT)), _) | (_, Some(Departure::Quit)) => return events.exit(),
            (Some(Wish::EditThis), _) => self.edit_this(),
            (Some(Wish::Edit(path)), _) => {
                path.map_or_else(shelf::new_level, Ok).and_then(|path| self.edit(&path, None))
            }
            (_, Some(Departure::Play(path, player))) => self.try_out(&path, player),
            (_, Some(Departure::Title)) => self.open_title(Profile::load()),
            (Some(Wish::Offered(_)) | None, None) => Ok(()),
        };
        granted.unwrap_or_else(|failure| self.tell(&failure));
    }

    pub(super) fn dropped(&mut self, path: &Path) {
        let done = match &mut self.workbench {
            _ if !self.router.is_alone() => Ok(()),
            _ if Pack::is_at(path) => {
                Pack::open(path).and_then(|pack| self.open_title(Profile::in_pack(pack)))
            }
            Some(workbench) => workbench.dropped(path),
            None if Save::is_at(path) => {
                let mut profile = Profile::in_pack(self.router.profile.pack.clone());
                let told = profile.take_progress_from(path);
                profile.notices.push(told);
                self.open_title(profile)
            }
            None => PlayOptions::load(path).and_then(|options| self.play(options, Profile::load())),
        };
        done.unwrap_or_else(|failure| self.tell(&failure));
    }

    fn tell(&mut self, failure: &Failure) {
        match &mut self.workbench {
            Some(workbench) => workbench.tell(failure.to_string()),
            None => {
                if self.router.menu().is_none()
                    && self.router.view.as_ref().is_none_or(|view| view.looked.is_none())
                {
                    self.router.pause();
                }
                self.router.tell(failure);
            }
        }
    }

    fn edit_this(&mut self) -> Outcome<()> {
        let Some(view) = &self.router.view else { return Ok(()) };
        let (Some(place), player) = (&view.place, view.state.get::<Player>(view.player.into()))
        else {
            return Ok(());
        };
        let store = &self.router.profile.pack.store;
        let path = match store.kept {
            Kept::BuiltIn if store.inner(&place.level).is_ok() => {
                shelf::copy_of_built_in(&place.level)?
            }
            Kept::Archive(_) => return Err(shelf::refusal_of_archive(&store.root)),
            _ => place.level.clone(),
        };
        self.edit(&path, player.filter(|player| !player.fallen && !game::is_solved(&view.state)))
    }

    fn edit(&mut self, path: &Path, pilot: Option<Player>) -> Outcome<()> {
        let is_same = |editor: &mut Editor| {
            command_files::identity(editor.path()) == command_files::identity(path)
        };
        let mut editor = self.put_aside.take_if(is_same).map_or_else(|| Editor::open(path), Ok)?;
        pilot.into_iter().for_each(|pilot| editor.look_from(pilot));
        self.feed(link::idle(), Profile::load(), Role::Own)?;
        self.free();
        self.workbench = Some(self.workbench_for(editor));
        Ok(())
    }

    fn try_out(&mut self, path: &Path, player: Option<Player>) -> Outcome<()> {
        let mut options = PlayOptions::load(path)?;
        if let Some(player) = player {
            options.level = options.level.starting_as(&player)?;
        }
        self.play(PlayOptions { is_trial: true, ..options }, Profile::load())
    }

    fn open_title(&mut self, mut profile: Profile) -> Outcome<()> {
        self.play(PlayOptions::at_title(&mut profile)?, profile)
    }

    fn play(&mut self, mut options: PlayOptions, profile: Profile) -> Outcome<()> {
        options.machine.settings = self.settings.clone();
        let game = Played::Own(options.into());
        let role = game.role(&profile);
        self.feed(game.feeder(), profile, role)?;
        self.put_aside =
            self.workbench.take().map(Workbench::into_editor).or(self.put_aside.take());
        if self.router.menu().is_none() && self.has_focus {
            self.capture();
        }
        Ok(())
    }

    /// Ends the game in play, with its recording complete, and starts another feed.
    fn feed(&mut self, feeder: Feeder, profile: Profile, role: Role) -> Outcome<()> {
        let router = InputRouter::new(Link::start(feeder)?, profile, role, offers());
        if let Err(failure) = std::mem::replace(&mut self.router, router).link.finish() {
            failure.report();
        }
        Ok(())
    }
}
