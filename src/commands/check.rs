use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use tintype_kernel::Tick;

use tintype_services::Files;
use tintype_services::registrar::Object;

use crate::failure::{Outcome, Status};
use crate::interrupt::Interrupt;
use crate::library::Library;
use crate::output::{self, counted};
use crate::simulation;

#[derive(Args)]
pub(crate) struct Check {
    /// A level file, or the name of a built-in level
    level: PathBuf,
}

impl Check {
    pub(crate) fn run(self) -> Outcome<Status> {
        let library = Library::default();
        let level = library.level(&self.level)?;
        let script =
            library.exists(&level.solution_path()).then(|| library.solution(&level)).transpose()?;
        let solution = if script.is_some() { "a solution that was not run" } else { "no solution" };
        // Photos are taken, and colliders built, only in the first tick.
        let summary = simulation::block_on(NonZeroUsize::MIN, async move {
            let mut session = simulation::unrecorded(&level);
            simulation::play_out(&mut session, &level, None, Tick(0), &Interrupt::default())
                .await?;
            let objects = counted(session.state().rows::<Object>().len(), "object");
            let warnings = counted(level.file.warnings.len(), "warning");
            Ok(format!(
                "{}: ok, with {objects}, {solution} and {warnings}",
                level.file.source.path().display()
            ))
        })?;
        output::say(summary).map(|()| Status::Success)
    }
}
