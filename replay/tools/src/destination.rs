//! What a command writes to, with errors that name it.

use std::fmt::Display;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use tintype_replay::output::{Draft, Output};

use crate::failure::{Failure, Outcome};
use crate::interrupt::Interrupt;

/// An output that a [command's outputs](crate::outputs::Outputs::claim) allow. No other command can
/// write its file while this lasts.
pub struct Destination {
    path: PathBuf,
    output: Output,
}

/// One that is complete, and has yet to take the place of the old file.
pub struct Ready {
    path: PathBuf,
    draft: Draft,
}

impl Destination {
    pub fn claim(path: &Path) -> Outcome<Self> {
        let output = Output::claim(path).map_err(|error| unwritten(path, error))?;
        Ok(Self { path: path.into(), output })
    }

    pub fn is_stdout(&self) -> bool {
        self.output.is_stdout()
    }

    pub fn write(self, bytes: &[u8]) -> Outcome<()> {
        self.prepare(bytes)?.finish()
    }

    pub fn prepare(self, bytes: &[u8]) -> Outcome<Ready> {
        let Self { path, output } = self;
        match output.begin().and_then(|mut draft| draft.write_all(bytes).map(|()| draft)) {
            Ok(draft) => Ok(Ready { path, draft }),
            Err(error) => Err(unwritten(&path, error)),
        }
    }

    /// For work that takes a while. The old file is replaced only if all goes well.
    pub fn stream<T, E: From<Failure>>(
        self,
        write: impl FnOnce(&mut dyn Write) -> Result<T, E>,
    ) -> Result<T, E> {
        let (Self { path, output }, interrupt) = (self, Interrupt::listen());
        let mut draft = output.begin().map_err(|error| unwritten(&path, error))?;
        let mut out = interrupt.guard(BufWriter::new(&mut draft));
        let (result, flushed) = (write(&mut out), out.flush());
        drop(out);
        if interrupt.has_come() {
            return Err(Failure::interrupted().into());
        }
        let result = result?;
        flushed.map_err(|error| unwritten(&path, error))?;
        Ready { path, draft }.finish()?;
        Ok(result)
    }
}

impl Ready {
    pub fn finish(self) -> Outcome<()> {
        self.draft.finish().map_err(|error| unwritten(&self.path, error))
    }
}

pub fn unwritten(path: &Path, cause: impl Display) -> Failure {
    Failure::in_file(path, format!("it cannot be written: {cause}"))
}
