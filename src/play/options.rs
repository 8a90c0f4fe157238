//! What to play, and where it goes on from.

use std::path::{Path, PathBuf};

use tintype_kernel::Tick;
use tintype_replay::{Recording, Session};
use tintype_services::Source;
use tintype_services::game::Machine;
use tintype_services::script::Script;
use tintype_tools::stderr;

use super::company::{Company, Inspection};
use crate::command_files::{CommandFiles, Level};
use crate::failure::{Failure, Outcome};
use crate::pack::Pack;
use crate::platform::{self, Progress};
use crate::profile::{Place, Profile};
use crate::watch::Watch;

type Inspect = fn(recording: &Path) -> Outcome<Box<dyn Inspection>>;

pub(crate) struct PlayOptions {
    pub level: Level,
    /// The files that it was read from.
    pub watch: Watch,
    /// Whether it waits behind the title menu.
    pub at_title: bool,
    /// Whether the editor is trying it out, so that its exits lead nowhere.
    pub is_trial: bool,
    pub script: Option<Script>,
    /// Whether the player goes on where the script ends.
    pub take_over: bool,
    /// Whether the script is meant to solve the level.
    pub is_solution: bool,
    /// Where the first level is recorded. Later ones go beside it.
    pub output: Option<PathBuf>,
    pub past: Option<Past>,
    /// Starts an inspector beside the window.
    pub inspect: Option<Inspect>,
    pub machine: Machine,
    /// Those who play along.
    pub party: Option<Box<dyn Company>>,
    /// The tick after which it ends.
    pub last_tick: Option<Tick>,
}

impl PlayOptions {
    pub(crate) fn of(level: Level, watch: Watch) -> Self {
        Self {
            level,
            watch,
            at_title: false,
            is_trial: false,
            script: None,
            take_over: false,
            is_solution: false,
            output: None,
            past: None,
            inspect: None,
            machine: Machine::default(),
            party: None,
            last_tick: None,
        }
    }

    /// A level that is in no pack.
    pub(crate) fn load(path: &Path) -> Outcome<Self> {
        let files = CommandFiles::default();
        Ok(Self::of(files.level_at(None, path)?, files.watch()))
    }

    /// A level of a profile's pack, as its player finds it.
    pub(crate) fn load_for(profile: &Profile, path: &Path) -> Outcome<Self> {
        let files = CommandFiles::after(profile.achieved());
        Ok(Self::of(files.level_at(Some(&profile.pack), path)?, files.watch()))
    }

    /// A profile's pack behind its title, where it was left or else at its beginning.
    pub(crate) fn at_title(profile: &mut Profile) -> Outcome<Self> {
        let begun = saved_game(profile)
            .map_or_else(|| Self::load_for(profile, &profile.pack.beginning()), Ok)?;
        Ok(Self { at_title: true, ..begun })
    }

    /// It, with a hub as a profile's player finds it, unless a script or a recording is to play in that.
    pub(crate) fn found_by(self, profile: &Profile) -> Outcome<Self> {
        let path = self.level.file.source.path();
        if self.script.is_some()
            || self.past.is_some()
            || profile.pack.hub().as_deref() != Some(path)
        {
            return Ok(self);
        }
        Ok(Self { level: Self::load_for(profile, path)?.level, ..self })
    }

    /// The settings, and the progress in its level's pack.
    pub(crate) fn profile(&self) -> Profile {
        Profile::in_pack(self.level.pack.clone().unwrap_or_else(Pack::built_in))
    }
}

/// The level that was in play, with its past if that can still be read.
fn saved_game(profile: &mut Profile) -> Option<PlayOptions> {
    let Place { level, recording } = profile.progress.place.clone()?;
    const CANNOT_CONTINUE: &str = "The saved game cannot be continued: {}";
    let options = PlayOptions::load_for(profile, &level);
    let mut options = options.map_err(|failure| profile.tell(CANNOT_CONTINUE, &[&failure])).ok()?;
    let past = platform::open_recording(&recording).and_then(|recording| {
        // Damage costs only the ticks from there on.
        let lost = recording.damage().into_iter().filter_map(|damage| Some(damage.ticks?[0])).min();
        let until =
            lost.map_or(recording.timeline().last(), |first| Tick(first.0.saturating_sub(1)));
        Ok((Level::of_recording(&recording)?, Past { until, recording }))
    });
    if let Some(Err(damage)) = past.as_ref().ok().map(|(_, past)| past.recording.check()) {
        profile.tell("The saved game goes on from before its damage: {}", &[&damage]);
    }
    let tell = |failure: Failure| profile.tell(CANNOT_CONTINUE, &[&failure]);
    if let Ok((mut recorded, past)) = past.map_err(tell) {
        // Its exits lead on from where the level is, and not from the recording.
        recorded.file.source = Source::new(level, recorded.file.source.text());
        recorded.pack = options.level.pack;
        (options.level, options.past) = (recorded, Some(past));
    }
    Some(options)
}

/// A recording that is taken over.
pub(crate) struct Past {
    pub recording: Recording,
    pub until: Tick,
}

impl Past {
    /// Makes it the past of a new session.
    pub(crate) async fn give_to(&self, session: &mut Session) -> Outcome<()> {
        let (progress, began) = (Progress::up_to(self.until), web_time::Instant::now());
        let between = move |tick| {
            progress.reach(tick);
            platform::sleep_until(began)
        };
        if let Some(tick) = session.take_over_awaiting(&self.recording, self.until, between).await?
        {
            stderr::tell(format_args!(
                "tick {tick} comes out differently in this build, so from there the past is kept as it was recorded"
            ));
        }
        Ok(())
    }
}
