use clap::Args;
use serde::Serialize;
use tintype_tools::output;

use crate::built_in;
use crate::campaign::CHAPTERS;
use crate::failure::{Outcome, Status};

#[derive(Args)]
pub(crate) struct Levels {
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Listed {
    /// What commands take as a LEVEL.
    name: String,
    title: String,
    campaign: bool,
    chapter: Option<&'static str>,
}

impl Levels {
    pub(crate) fn run(self) -> Outcome<Status> {
        let mut levels = Vec::new();
        for path in built_in::levels() {
            let (name, title) = (built_in::stem(&path), built_in::title(&path, Default::default()));
            let chapter = CHAPTERS
                .iter()
                .find(|chapter| chapter.levels.contains(&name.as_str()))
                .map(|chapter| chapter.title);
            levels.push(Listed { campaign: chapter.is_some(), chapter, name, title });
        }
        let width = levels.iter().map(|level| level.name.len()).max().unwrap_or(0);
        let line = |level: &Listed| format!("{:width$}  {}\n", level.name, level.title);
        if self.json {
            output::say_json(&levels)
        } else {
            output::say(String::from_iter(levels.iter().map(line)))
        }?;
        Ok(Status::Success)
    }
}
