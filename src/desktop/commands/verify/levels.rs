//! Finds the level that a recording was made on, as it is now.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use tintype_replay::Recording;

use crate::command_files::{CommandFiles, Level};
use crate::failure::{Failure, Outcome};

/// The levels in a folder and below it. Each is loaded when it is first wanted.
pub(super) struct LevelFolder {
    folder: PathBuf,
    files: Vec<LevelFile>,
}

struct LevelFile {
    path: PathBuf,
    loaded: OnceLock<Result<Level, String>>,
}

impl LevelFolder {
    pub(super) fn open(folder: &Path) -> Outcome<Self> {
        let paths = super::files_below(folder, &["toml", "glb", "gltf", "blend"])?;
        let files = paths.into_iter().map(|path| LevelFile { path, loaded: OnceLock::new() });
        Ok(Self { folder: folder.into(), files: files.collect() })
    }

    /// It goes by the name of the level's file, and where that is not enough, by the level's own name and text.
    pub(super) fn level_of(&self, recording: &Recording) -> Outcome<&Level> {
        let header = recording.header();
        let named = |name: &str| {
            let has_name = |file: &&LevelFile| {
                file.path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
            };
            Vec::from_iter(self.files.iter().filter(has_name))
        };
        let is_titled =
            |file: &&LevelFile| file.level().is_ok_and(|level| level.file.name == header.level);
        let mut found = named(&header.level_file);
        if found.is_empty() {
            let tomls = self.files.iter().filter(|file| {
                file.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"))
            });
            found = tomls.filter(is_titled).collect();
        }
        if found.is_empty() {
            // One that cannot be loaded has no name but its file's.
            found = named(&format!("{}.toml", header.level));
        }
        narrow(&mut found, |file| file.level().is_err() || is_titled(file));
        narrow(&mut found, |file| {
            file.level()
                .is_ok_and(|it| it.file.source.text().lines().eq(header.level_source.lines()))
        });

        let (folder, level) = (self.folder.display(), &header.level);
        let cause = match &found[..] {
            [file] => match file.level() {
                Ok(level) => return Ok(level),
                Err(problems) => format!("its level cannot be loaded: {problems}"),
            },
            [] if header.level_file.is_empty() => {
                format!("no level in {folder} that can be loaded is called `{level}`")
            }
            [] => format!(
                "its level, `{level}` in {}, is not in {folder}; --level names a level directly",
                header.level_file
            ),
            [first, second, ..] => format!(
                "its level could be {} or {}; name a folder that has only one of them",
                first.path.display(),
                second.path.display()
            ),
        };
        Err(Failure::in_file(recording.path(), cause))
    }
}

/// Keeps those that pass a test, unless none does.
fn narrow(found: &mut Vec<&LevelFile>, test: impl Fn(&&LevelFile) -> bool) {
    if found.len() > 1 && found.iter().any(&test) {
        found.retain(test);
    }
}

impl LevelFile {
    fn level(&self) -> Result<&Level, &String> {
        let load = || {
            CommandFiles::default()
                .level_at(None, &self.path)
                .map_err(|failure| failure.to_string())
        };
        self.loaded.get_or_init(load).as_ref()
    }
}
