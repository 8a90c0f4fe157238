//! What the files that the page has been given are.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tintype_replay::{RecordError, Recording};
use tintype_services::files::has_extension;
use tintype_services::{Files, Source, model};

use crate::failure::{Failure, Outcome};
use crate::pack::Pack;
use crate::platform::Storage;
use crate::profile::Save;

pub(super) enum Opening {
    /// One, or two to compare.
    Recordings(Vec<PathBuf>),
    Pack(Arc<Pack>),
    /// The other files are what it may name.
    Level(PathBuf),
    Progress(PathBuf),
}

impl Opening {
    pub(super) fn of(names: &[String]) -> Outcome<Self> {
        let those = |is_so: &dyn Fn(&Path) -> bool| {
            Vec::from_iter(names.iter().map(PathBuf::from).filter(|path| is_so(path)))
        };
        let only = |mut paths: Vec<PathBuf>, kind| match paths.len() {
            0 | 1 => Ok(paths.pop()),
            count => Err(Failure::trouble(format!("these are {count} {kind}; open one at a time"))),
        };
        let recordings = those(&is_recording);
        let pack = only(those(&Pack::is_at), "packs")?;
        match (recordings.len(), pack) {
            (0, None) => {}
            (0, Some(pack)) => return Pack::open(&pack).map(Self::Pack),
            (_, Some(pack)) => {
                return Err(Failure::in_file(
                    &pack,
                    "a recording needs no pack; open one at a time",
                ));
            }
            (1 | 2, None) => return Ok(Self::Recordings(recordings)),
            (count, None) => {
                return Err(Failure::trouble(format!(
                    "these are {count} recordings; open one, or two to compare"
                )));
            }
        }
        if let Some(text) = outermost(those(&|path| has_extension(path, &["toml"])))? {
            return Ok(if Save::is_at(&text) { Self::Progress(text) } else { Self::Level(text) });
        }
        if let Some(scene) = only(those(&|path| has_extension(path, &model::EXTENSIONS)), "scenes")?
        {
            return match has_extension(&scene, &["blend"]) {
                true => Err(Failure::in_file(
                    &scene,
                    "a page cannot run Blender; export the scene as .glb",
                )),
                false => Ok(Self::Level(scene)),
            };
        }
        let first = Path::new(names.first().map_or("", String::as_str));
        Err(Failure::in_file(
            first,
            "it is no recording (.ttr), pack (.ttp), scene (.glb) or level (.toml)",
        ))
    }
}

/// Of some TOML files, the one that no other names.
fn outermost(paths: Vec<PathBuf>) -> Outcome<Option<PathBuf>> {
    if let Some(manifest) = paths.iter().find(|path| path.ends_with("pack.toml")) {
        return Err(Failure::in_file(
            manifest,
            "a page opens a pack as the one file that `tintype pack` makes",
        ));
    }
    let lowered = |path: &Path| path.to_string_lossy().to_lowercase();
    let texts = paths.iter().map(|path| Ok(Source::read(&Storage, path)?.text().to_lowercase()));
    let texts = texts.collect::<Outcome<Vec<_>>>()?;
    let is_named = |path: &PathBuf| {
        let quoted = ['"', '\'', '/', '\\'].map(|start| format!("{start}{}", lowered(path)));
        let mut others = paths.iter().zip(&texts).filter(|(other, _)| *other != path);
        others.any(|(_, text)| quoted.iter().any(|name| text.contains(name)))
    };
    match Vec::from_iter(paths.iter().filter(|path| !is_named(path)))[..] {
        [] if paths.is_empty() => Ok(None),
        [path] => Ok(Some(path.clone())),
        _ => Err(Failure::trouble(format!(
            "of these {} TOML files, no one alone leads to the others; open one level with what it names, or `tintype pack` them",
            paths.len()
        ))),
    }
}

/// A mail program or a chat may have changed its name.
fn is_recording(path: &Path) -> bool {
    let reads_as_one = |bytes| {
        !Recording::from_bytes(path, bytes)
            .is_err_and(|error| matches!(error.cause, RecordError::NotARecording))
    };
    has_extension(path, &["ttr"])
        || !has_extension(path, &["ttp", "glb"])
            && Storage.read(path, u64::MAX).is_ok_and(reads_as_one)
}
