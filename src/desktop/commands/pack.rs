use std::path::PathBuf;

use clap::Args;
use tintype_tools::output::{self, counted};
use tintype_tools::product::Product;

use crate::built_in;
use crate::command_files::CommandFiles;
use crate::desktop::packing::{self, Packed};
use crate::failure::{Outcome, Status};
use crate::pack::archive;

#[derive(Args)]
pub(crate) struct Pack {
    /// A folder with a pack.toml, or a single level
    folder: PathBuf,
    /// The file to write [default: the folder's name, with .ttp]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Pack {
    pub(crate) fn run(self) -> Outcome<Status> {
        let files = CommandFiles::default();
        let Packed { bytes, files: count, tally } = packing::pack(&self.folder, &files)?;
        let path = self.output.unwrap_or_else(|| {
            let name = built_in::stem(&self.folder.canonicalize().unwrap_or_default());
            format!("{name}.{}", archive::EXTENSION).into()
        });
        files.outputs.claim(&path, Product::Pack)?.write(&bytes)?;
        output::say(format_args!(
            "wrote {}: {}, {} run, {} in {} kB",
            path.display(),
            counted(tally.levels, "level"),
            counted(tally.solutions, "solution"),
            counted(count, "file"),
            bytes.len().div_ceil(1000)
        ))?;
        Ok(Status::Success)
    }
}
