//! Trying one recording.

use std::path::Path;

use indicatif::{MultiProgress, ProgressBar};
use tintype_replay::{
    Condition, DiffKind, Divergence, Recording, Scene, Verification, diff, unseen_names,
};
use tintype_services::game::SIMULATION_VERSION;
use tintype_tools::arguments::Comparing;
use tintype_tools::reading::open_to_judge;
use tintype_tools::{GameView, output, stderr};

use super::levels::LevelFolder;
use super::rerun::{self, Rerun};
use super::verdict::{Conclusion, Gaps, Trial};
use crate::command_files::{self, Level};
use crate::failure::{Failure, Outcome};
use crate::game_view::OwnGame;
use crate::program;
use crate::simulation;

/// What each recording's inputs are tried on.
pub(super) enum Ground {
    /// The copy of its level that it has.
    Own,
    Level(Level),
    Folder(LevelFolder),
}

pub(super) struct Verifier<'a> {
    pub ground: Ground,
    /// Each with its text.
    pub expected: Vec<(String, Condition)>,
    /// Whether every tick must come out as recorded. If not, only what is expected counts.
    pub compares: bool,
    pub comparing: &'a Comparing,
    pub updates: bool,
    pub allow_partial: bool,
    pub bars: MultiProgress,
}

impl Verifier<'_> {
    pub(super) fn try_out(&self, path: &Path) -> Outcome<Trial> {
        let recording = open_to_judge(path, self.allow_partial, &OwnGame)?;
        command_files::check_can_be_simulated(&recording)?;
        let bar = self.bars.add(output::progress(recording.timeline().last()));
        let runtime =
            tokio::runtime::Builder::new_current_thread().build().map_err(Failure::trouble)?;
        runtime.block_on(self.trial(&recording, &bar))
    }

    async fn trial(&self, recording: &Recording, bar: &ProgressBar) -> Outcome<Trial> {
        let (path, ticks) = (recording.path(), recording.timeline().last());
        let level = match &self.ground {
            Ground::Own => None,
            Ground::Level(level) => Some(level),
            Ground::Folder(folder) => Some(folder.level_of(recording)?),
        };
        let is_whole = recording.timeline().inherited().is_empty();
        let is_exact = level.is_none() && !self.comparing.is_given();
        if self.compares && !is_whole && (!is_exact || self.updates) {
            let cause = "it has ticks that are inherited from another simulation, so its inputs do not give it";
            return Err(Failure::in_file(path, cause));
        }
        let rerun = async || match level {
            Some(level) => Rerun::of(recording, level, bar).await,
            None => Rerun::of(recording, &Level::of_recording(recording)?, bar).await,
        };
        let (conclusion, new) = match is_exact {
            true => (self.as_recorded(recording, bar).await?, None),
            false => rerun().await.and_then(|new| Ok((self.judge(recording, &new)?, Some(new))))?,
        };

        let simulation = recording.header().simulation;
        let mut trial = Trial {
            ticks,
            simulation,
            other_simulation: simulation != SIMULATION_VERSION,
            level: level.map(|level| level.file.source.path().display().to_string()),
            new_run: None,
            unsolved: false,
            gaps: if self.compares { Gaps::of(recording, &conclusion) } else { Gaps::default() },
            conclusion,
        };
        if trial.gaps.inherited > ticks.0 {
            let cause = "all its ticks are inherited from another simulation, so there is nothing to verify";
            return Err(Failure::in_file(path, cause));
        }
        let is_other_run = !matches!(
            trial.conclusion,
            Conclusion::Unmet { .. }
                | Conclusion::Compared(Verification::Crashed { recorded: true, .. })
        );
        let new = match new {
            None if !trial.passed() && is_other_run && is_whole => rerun().await.ok(),
            new => new,
        };
        if let Some(new) = &new {
            self.settle(recording, new, &mut trial)?;
        }
        // An earlier failure's run is out of date.
        if let Some(stale) =
            rerun::beside(path).filter(|it| trial.passed() && Recording::open(it).is_ok())
        {
            drop(std::fs::remove_file(stale));
        }
        Ok(trial)
    }

    /// Puts the new run in the old one's place if that is wanted, and otherwise leaves a failure's beside it.
    fn settle(&self, old: &Recording, new: &Rerun, trial: &mut Trial) -> Outcome<()> {
        if let Conclusion::Compared(Verification::Diverged(Divergence { tick, .. })) =
            trial.conclusion
        {
            trial.unsolved =
                self.expected.is_empty() && is_solved(old) && !is_solved(&new.recording);
            let unmet =
                self.updates.then(|| self.unmet(old, &new.recording)).transpose()?.flatten();
            if let Some(unmet) = unmet {
                trial.conclusion = unmet;
            } else if self.updates && !trial.unsolved && new.crash.is_none() {
                let unwritten = |error| {
                    Failure::in_file(old.path(), format!("it cannot be recorded anew: {error}"))
                };
                new.save_as(old.path()).map_err(unwritten)?;
                trial.conclusion = Conclusion::Updated { tick };
            }
        }
        if let Some(path) = rerun::beside(old.path()).filter(|_| !trial.passed()) {
            let is_other_work = path.exists() && Recording::open(&path).is_err();
            match if is_other_work {
                Err(std::io::Error::other("another kind of file is there"))
            } else {
                new.save_as(&path)
            } {
                Ok(()) => trial.new_run = Some(path.display().to_string()),
                Err(error) => stderr::tell(format_args!(
                    "warning: {}: the new run cannot be kept: {error}",
                    path.display()
                )),
            }
        }
        Ok(())
    }

    async fn as_recorded(&self, recording: &Recording, bar: &ProgressBar) -> Outcome<Conclusion> {
        let kernel = || simulation::build(program::game().kernel(recording.blobs()));
        let verification =
            tintype_replay::verify(recording, kernel, |tick| bar.set_position(tick.0)).await?;
        let unmet = (verification == Verification::Same)
            .then(|| self.unmet(recording, recording))
            .transpose()?;
        Ok(unmet.flatten().unwrap_or(Conclusion::Compared(verification)))
    }

    fn judge(
        &self,
        old: &Recording,
        Rerun { recording: new, crash, .. }: &Rerun,
    ) -> Outcome<Conclusion> {
        if let Some(crash) = crash {
            return Ok(Conclusion::Compared(crash.clone()));
        } else if !self.compares {
            return Ok(self.unmet(old, new)?.unwrap_or(Conclusion::Met));
        }
        let found = diff(old, new, &self.comparing.options([old, new])?, |_| {})?;
        // A crash that has been mended leaves the new run a tick longer.
        Ok(
            match found
                .first
                .filter(|_| found.kind != Some(DiffKind::Length) || old.crashes().is_empty())
            {
                None => self.unmet(old, new)?.unwrap_or(Conclusion::Compared(Verification::Same)),
                Some(first) => {
                    let divergence =
                        Divergence::in_tables(first.tick, first.changes, old.timeline().schema());
                    Conclusion::Compared(Verification::Diverged(divergence))
                }
            },
        )
    }

    /// Judges the end of a run of a recording's inputs.
    fn unmet(&self, recording: &Recording, run: &Recording) -> Outcome<Option<Conclusion>> {
        let (timeline, schema) = (run.timeline(), program::game().schema());
        let state = run.at(timeline.last())?.state.conformed(schema);
        let end = || Scene::at_end(timeline, &state).under(schema);
        let (held, unmet): (Vec<_>, Vec<_>) =
            self.expected.iter().partition(|(_, condition)| condition.holds(end()));
        let mut unmet = Vec::from_iter(unmet.iter().map(|(text, condition)| {
            format!("`{text}` does not hold at the end: found {}", condition.test(end()).found)
        }));
        // What an edit has taken out of the level is still in the recording.
        for (text, condition) in
            held.iter().filter(|(_, c)| !unseen_names(timeline, [c]).is_empty())
        {
            for name in unseen_names(recording.timeline(), [condition]) {
                match name.is_slip {
                    true => unmet.push(format!("`{text}` checks nothing: {}", name.message)),
                    false => stderr::tell(format_args!(
                        "warning: {}: {}",
                        recording.path().display(),
                        name.message
                    )),
                }
            }
        }
        Ok((!unmet.is_empty()).then(|| Conclusion::Unmet { message: unmet.join("; ") }))
    }
}

fn is_solved(recording: &Recording) -> bool {
    let end = recording.at(recording.timeline().last());
    end.is_ok_and(|end| OwnGame.is_solved(recording, &end.state) == Some(true))
}
