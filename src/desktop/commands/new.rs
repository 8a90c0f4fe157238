use std::path::PathBuf;

use clap::Args;
use tintype_tools::destination::{Destination, unwritten};
use tintype_tools::output;
use tintype_tools::stderr;

use crate::built_in;
use crate::failure::{Failure, Outcome, Status};
use crate::program;

const LEVEL: &str = include_str!("new/level.toml");
const SCRIPT: &str = include_str!("new/level.script");
const SCHEMA_FILE: &str = "tintype.schema.json";

#[derive(Args)]
pub(crate) struct New {
    /// What the files are called: NAME.toml and NAME.script, perhaps in a folder
    name: PathBuf,
}

impl New {
    pub(crate) fn run(self) -> Outcome<Status> {
        if self.name.file_name().is_none() {
            return Err(Failure::in_file(
                &self.name,
                "a level needs a name, as in `tintype new ledge`",
            ));
        }
        let is_whole =
            self.name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let level = if is_whole { self.name } else { self.name.with_added_extension("toml") };
        let (script, schema) = (level.with_extension("script"), level.with_file_name(SCHEMA_FILE));
        if let Some(taken) = [&level, &script].into_iter().find(|path| path.exists()) {
            return Err(Failure::in_file(taken, "it exists already, and nothing was written"));
        }
        let text =
            LEVEL.replace("\"NAME\"", &toml::Value::from(built_in::stem(&level)).to_string());
        let described = (!schema.exists())
            .then(|| (&schema, format!("{:#}\n", program::game().level_schema())));
        for (path, text) in [(&level, text), (&script, SCRIPT.into())].into_iter().chain(described)
        {
            let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
            folder.map_err(|error| unwritten(path, error))?;
            Destination::claim(path)?.write(text.as_bytes())?;
            output::say(format_args!("wrote {}", path.display()))?;
        }
        stderr::tell(format_args!(
            "Play it with `tintype play {0}`, and test it with `tintype run {0} --solution`.",
            super::soak::quoted(&level.to_string_lossy())
        ));
        Ok(Status::Success)
    }
}
