//! What the files that the page has been given are.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tintype_replay::{RecordError, Recording};
use tintype_services::files::has_extension;
use tintype_services::{Files, model};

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
        match recordings.len() {
            0 => {}
            1 | 2 => return Ok(Self::Recordings(recordings)),
            count => {
                return Err(Failure::trouble(format!(
                    "these are {count} recordings; open one, or two to compare"
                )));
            }
        }
        if let Some(pack) = only(those(&Pack::is_at), "packs")? {
            return Pack::open(&pack).map(Self::Pack);
        }
        let texts = those(&|path| has_extension(path, &["toml"]));
        if let Some(text) = only(texts, "TOML files, which `tintype pack` makes into one")? {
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
