//! The game in this process, with room for more services.

use std::path::Path;

use tintype_kernel::{Blobs, KernelBuilder};
use tintype_replay::{Header, Pace, Recorder, Session, SessionError, SessionOptions};
use tintype_services::level::{LevelFile, LoadedLevel};
use tintype_services::script::{Driver, Script};
use tintype_services::{Disk, Source, game};

use crate::workshop::YARD;

pub(crate) struct Yard {
    pub runtime: tokio::runtime::Runtime,
    pub session: Session,
}

impl Yard {
    pub(crate) fn new(
        options: SessionOptions,
        extend: impl FnOnce(KernelBuilder) -> KernelBuilder,
    ) -> Self {
        Self::of(YARD, options, extend)
    }

    pub(crate) fn of(
        level: &str,
        options: SessionOptions,
        extend: impl FnOnce(KernelBuilder) -> KernelBuilder,
    ) -> Self {
        Self::of_source(Source::new("yard.toml", level), options, extend)
    }

    pub(crate) fn of_source(
        level: Source,
        options: SessionOptions,
        extend: impl FnOnce(KernelBuilder) -> KernelBuilder,
    ) -> Self {
        let blobs = Blobs::default();
        let level = LevelFile::load(level, &Disk, &blobs).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let session = runtime.block_on(async {
            let mut session =
                Session::new(extend(game::kernel(&blobs)).build().unwrap(), options, None);
            session.step(game::opening(&level)).await.unwrap();
            session
        });
        Self { runtime, session }
    }

    pub(crate) fn recorded(
        level: &LoadedLevel,
        blobs: &Blobs,
        path: &Path,
        amend: fn(&mut Header),
    ) -> Self {
        let mut header = game::header(level);
        amend(&mut header);
        let mut yard = Self::unopened(game::kernel(blobs), SessionOptions::default(), path, header);
        yard.runtime.block_on(yard.session.step(game::opening(level))).unwrap();
        yard
    }

    /// A recorded session of any kernel, before its first tick.
    pub(crate) fn unopened(
        kernel: KernelBuilder,
        options: SessionOptions,
        path: &Path,
        header: Header,
    ) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let kernel = runtime.block_on(async { kernel.build().unwrap() });
        let file = Recorder::create(path, header, &kernel, Pace::Patient).unwrap();
        Self { runtime, session: Session::new(kernel, options, Some(file)) }
    }

    pub(crate) fn play(&mut self, script: &str) -> Result<(), SessionError> {
        let script =
            Script::parse(Source::new("yard.script", script), self.session.timeline().schema());
        let mut driver = Driver::new(script.unwrap());
        while let Some(inputs) = driver.next(&mut self.session).unwrap() {
            self.runtime.block_on(self.session.step(inputs))?;
        }
        Ok(())
    }
}
