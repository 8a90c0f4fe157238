use std::path::PathBuf;

use clap::Args;

use crate::built_in;
use crate::command_files;
use crate::desktop::editor::{Editor, shelf};
use crate::desktop::window::Display;
use crate::failure::{Failure, Outcome, Status};
use crate::pack::{Kept, Pack};

#[derive(Args)]
pub(crate) struct Edit {
    /// A level file, which is made if it is not there, or a built-in level to copy [default: a new one here]
    level: Option<PathBuf>,
}

impl Edit {
    pub(crate) fn run(self) -> Outcome<Status> {
        let display = Display::require("a text editor")?;
        let path = match self.level {
            None => shelf::new_level_in("".as_ref())?,
            Some(named) => file_for(named)?,
        };
        display.edit(Editor::open(&path)?)
    }
}

fn file_for(named: PathBuf) -> Outcome<PathBuf> {
    let with_extension = named.with_extension("toml");
    if named.extension().is_none() && with_extension.is_file() {
        return Ok(with_extension);
    }
    match command_files::locate(&named) {
        Ok((Some(pack), path)) => match pack.store.kept {
            Kept::BuiltIn => shelf::copy_of_built_in(&path),
            Kept::Folder => Ok(path),
            Kept::Archive(_) => Err(shelf::refusal_of_archive(&pack.store.root)),
        },
        Ok((None, path)) if path.exists() => Ok(path),
        Err(failure) if Pack::is_at(&named) => Err(failure),
        _ if named.extension().is_some_and(|it| !it.eq_ignore_ascii_case("toml"))
            || built_in::has(&named) =>
        {
            Err(Failure::in_file(
                &named,
                "there is no such file, and a new level's name ends in .toml",
            ))
        }
        _ => shelf::create(&with_extension).map(|()| with_extension),
    }
}
