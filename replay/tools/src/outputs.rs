//! Keeps a command from writing over what it reads, or over another kind of work.

use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use tintype_replay::is_backup_of;
use tintype_replay::output::{is_one_file, is_stdout};

use crate::destination::Destination;
use crate::failure::{Failure, Outcome};
use crate::output;
use crate::product::{Product, is_recording};

/// What one command has read, and has claimed to write.
#[derive(Default)]
pub struct Outputs {
    read: RefCell<Vec<PathBuf>>,
    written: RefCell<Vec<PathBuf>>,
}

impl Outputs {
    /// Notes an input.
    pub fn protect(&self, path: &Path) {
        self.read.borrow_mut().push(path.into());
    }

    /// Claims one of a command's outputs. It must be none of the inputs and no other output, and hold no
    /// other kind of work, as it would when `--junit *.ttr` lacks a name.
    pub fn claim(&self, path: &Path, product: Product) -> Outcome<Destination> {
        let refuse = |cause: &str| Err(Failure::in_file(path, cause));
        let is_among = |paths: &[PathBuf]| paths.iter().any(|other| is_one_file(path, other));
        let is_redirected_to_input = is_stdout(path)
            && self.read.borrow().iter().any(|read| read.is_file() && is_stdout(read));
        if path.is_file() && is_among(&self.read.borrow()) || is_redirected_to_input {
            return refuse("this command reads that file, so it will not write over it");
        }
        if product == Product::Recording
            && let Some(backup) = self
                .read
                .borrow()
                .iter()
                .find(|read| is_recording(read) && is_backup_of(read, path))
        {
            let backup = backup.display();
            return refuse(&format!(
                "a run that ends well removes its backup, {backup}, which this command reads; rename that first"
            ));
        }
        if is_among(&self.written.borrow()) {
            return refuse("two of this command's outputs name that same file");
        }
        let destination = Destination::claim(path)?;
        if destination.is_stdout() {
            if !product.is_text() && io::stdout().is_terminal() {
                return refuse(&format!(
                    "a terminal cannot show a {product}; name a file, or use a pipe"
                ));
            }
            return match output::give_up_stdout() {
                true => Ok(destination),
                false => refuse("only one of this command's outputs can be standard output"),
            };
        }
        self.written.borrow_mut().push(path.into());
        match Product::at(path) {
            old if old == product || old == Product::Other => Ok(destination),
            old => refuse(&format!(
                "it is a {old}, and this would write another kind of file over it; choose another name, or delete it"
            )),
        }
    }

    /// Claims an output if one has been asked for.
    pub fn claim_if_asked(
        &self,
        path: &Option<PathBuf>,
        product: Product,
    ) -> Outcome<Option<Destination>> {
        path.as_ref().map(|path| self.claim(path, product)).transpose()
    }
}
