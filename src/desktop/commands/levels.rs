use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use tintype_replay::text::printable;
use tintype_services::words::Language;
use tintype_tools::output;

use crate::built_in;
use crate::failure::{Outcome, Status};
use crate::pack::Pack;
use crate::pack::manifest::Chapter;

#[derive(Args)]
pub(crate) struct Levels {
    /// A pack's folder or file [default: the built-in levels]
    pack: Option<PathBuf>,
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
    chapter: Option<String>,
    optional: bool,
    players: u32,
}

impl Levels {
    pub(crate) fn run(self) -> Outcome<Status> {
        let pack = self.pack.map_or_else(|| Ok(Pack::built_in()), |path| Pack::open(&path))?;
        let mut levels = Vec::new();
        for path in pack.levels() {
            let (name, title) = (built_in::stem(&path), pack.title_of(&path, Language::English));
            let mut chapters = pack.manifest.chapters.iter();
            let chapter = chapters
                .find(|chapter| chapter.levels.iter().any(|level| pack.path(level) == path));
            let heading = chapter.and_then(|chapter| {
                Some(chapter.title.as_ref()?.in_language(Language::English).into())
            });
            let is_required = |it: &Chapter| it.required().iter().any(|it| pack.path(it) == path);
            levels.push(Listed {
                name,
                title,
                campaign: chapter.is_some(),
                chapter: heading,
                optional: chapter.is_some_and(|chapter| !is_required(chapter)),
                players: chapter.map_or(1, |chapter| chapter.players),
            });
        }
        let width = levels.iter().map(|level| level.name.len()).max().unwrap_or(0);
        let line = |level: &Listed| {
            format!("{:width$}  {}\n", printable(&level.name), printable(&level.title))
        };
        if self.json {
            output::say_json(&levels)
        } else {
            output::say(String::from_iter(levels.iter().map(line)))
        }?;
        Ok(Status::Success)
    }
}
