use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Args;
use tintype_replay::text::suggest;
use tintype_services::game::Machine;
use tintype_services::viewer::Tier;

use crate::command_files::{CommandFiles, Level};
use crate::desktop::window::{Display, Played, inspect_in_terminal};
use crate::failure::{Failure, Outcome, Status};
use crate::pack::Pack;
use crate::play::{Past, PlayOptions};

#[derive(Args)]
pub(crate) struct Play {
    /// A level file, a pack, or the name of a built-in level [default: the first]
    level: Option<PathBuf>,
    /// Record to this file, instead of one in the user's data folder
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Let this script play, and close the window when it ends
    #[arg(long, value_name = "S", group = "scripted")]
    script: Option<PathBuf>,
    /// Let the level's solution play
    #[arg(long, group = "scripted")]
    solution: bool,
    /// Take over when the script ends
    #[arg(long, requires = "scripted")]
    take_over: bool,
    /// Take over this recording, instead of starting a level
    #[arg(long, value_name = "FILE", conflicts_with_all = ["level", "solution"])]
    from: Option<PathBuf>,
    /// The session tick or mark at which to take it over [default: end]
    #[arg(long, value_name = "T", requires = "from", conflicts_with = "level")]
    tick: Option<String>,
    /// Run the inspector in this terminal, to pause, step and scrub the window
    #[arg(long)]
    inspect: bool,
    /// The best tier for mirrors, portals, monitors and windows: hero, high, medium, low or off
    #[arg(long, value_name = "TIER", value_parser = tier)]
    captures: Option<Tier>,
    /// The memory for their render targets [default: 128]
    #[arg(long, value_name = "MB")]
    capture_memory: Option<u32>,
}

fn tier(name: &str) -> Result<Tier, String> {
    Tier::from_name(&name.to_lowercase())
        .ok_or_else(|| suggest(name, Tier::ALL.iter().map(|tier| tier.name())))
}

impl Play {
    pub(crate) fn run(self) -> Outcome<Status> {
        let is_plain = !self.solution && self.script.is_none() && !self.inspect;
        let has_title = is_plain && self.level.as_deref().is_some_and(Pack::is_at);
        let mut options = self.options()?;
        let display = Display::require("`tintype run`")?;
        let mut profile = options.profile();
        if has_title {
            options = PlayOptions {
                output: options.output,
                machine: options.machine,
                ..PlayOptions::at_title(&mut profile)?
            };
        } else {
            options = options.found_by(&profile)?;
        }
        display.play(Played::Own(options.into()), profile)
    }

    pub(super) fn options(self) -> Outcome<PlayOptions> {
        let files = CommandFiles::default();
        if self.inspect && !std::io::stdout().is_terminal() {
            return Err(Failure::trouble(
                "--inspect needs a terminal, and standard output is not one",
            ));
        }
        self.from.iter().for_each(|path| files.outputs.protect(path));
        let past = self
            .from
            .map(|path| {
                let recording = super::open(&path)?;
                Outcome::Ok(Past {
                    until: super::resolve(&recording, self.tick.as_deref().unwrap_or("end"))?,
                    recording,
                })
            })
            .transpose()?;
        let level = match &past {
            Some(past) => Level::of_recording(&past.recording),
            None => files.level(&self.level.unwrap_or_else(|| Pack::built_in().first_puzzle())),
        }?;
        let watch = files.watch();
        let script = match &self.script {
            Some(path) => Some(files.script(path)?),
            None => self.solution.then(|| files.solution(&level)).transpose()?,
        };
        files.check_live_output(&self.output)?;
        let machine = Machine::default();
        machine.settings.edit(|settings| {
            settings.cap = self.captures.unwrap_or(settings.cap);
            settings.budget_bytes = self
                .capture_memory
                .map_or(settings.budget_bytes, |megabytes| u64::from(megabytes) << 20);
        });
        Ok(PlayOptions {
            machine,
            script,
            take_over: self.take_over,
            is_solution: self.solution,
            output: self.output,
            past,
            inspect: self.inspect.then_some(inspect_in_terminal),
            ..PlayOptions::of(level, watch)
        })
    }
}
