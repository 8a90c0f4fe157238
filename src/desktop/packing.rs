//! Making one file of a pack.

use std::cell::RefCell;
use std::io;
use std::path::Path;
use std::sync::Arc;

use tintype_services::words::Language;
use tintype_services::{Files, Source};

use super::pack_check::{Solutions, Tally, check};
use crate::command_files::CommandFiles;
use crate::failure::{Failure, Outcome};
use crate::pack::archive::{self, Archive};
use crate::pack::{Kept, Pack, Store, manifest};

/// A pack's file, which has only what its levels read, their solutions and their pictures.
pub(crate) struct Packed {
    pub bytes: Vec<u8>,
    pub files: usize,
    pub tally: Tally,
}

/// Packs a folder, or one level with what it leads to. It is its user's own, so Blender is run for its scenes.
pub(crate) fn pack(path: &Path, files: &CommandFiles) -> Outcome<Packed> {
    let (pack, source) = to_pack(path)?;
    let archive = Archive::from([(manifest::FILE.into(), source.text().into())]).into();
    let collector = Collector { store: &pack.store, files, archive };
    let tally = check(&pack, &collector, Solutions::Run)?;
    let archive = collector.archive.into_inner();
    let bytes = archive::encode(&archive).map_err(|cause| Failure::in_file(path, cause))?;
    Ok(Packed { bytes, files: archive.len(), tally })
}

fn to_pack(path: &Path) -> Outcome<(Arc<Pack>, Source)> {
    if path.is_dir() {
        if !Pack::is_at(path) {
            let cause = format!(
                "it has no {}; write one, such as `{}`",
                manifest::FILE,
                manifest::EXAMPLE.replace('\n', "` and `")
            );
            return Err(Failure::in_file(path, cause));
        }
        let pack = Pack::open(path)?;
        let source = Source::read(&pack.store, &path.join(manifest::FILE))?;
        return Ok((pack, source));
    }
    let root = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(".".as_ref());
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if name == manifest::FILE {
        return to_pack(root);
    }
    let titled = |title: &str| {
        let [title, level] = [title, &name].map(toml::Value::from);
        let source = Source::new(
            path,
            &format!("format = 1\ntitle = {title}\nchapter = [{{ levels = [{level}] }}]\n"),
        );
        Outcome::Ok((
            Pack::with_manifest(source.clone(), Store { root: root.into(), kept: Kept::Folder })?,
            source,
        ))
    };
    path.metadata().map_err(|cause| Failure::in_file(path, cause))?;
    let (untitled, _) = titled("untitled")?;
    titled(&untitled.title_of(&untitled.first_puzzle(), Language::English))
}

/// Keeps every file that is read from a folder.
struct Collector<'a> {
    store: &'a Store,
    files: &'a CommandFiles,
    archive: RefCell<Archive>,
}

impl Files for Collector<'_> {
    fn read(&self, path: &Path, limit_bytes: u64) -> io::Result<Vec<u8>> {
        let inner = self.store.inner(path)?;
        if let Some(bytes) = self.archive.borrow().get(&inner) {
            return Ok(bytes.clone());
        }
        let bytes = self.files.read(&self.store.on_disk(path)?, limit_bytes)?;
        self.archive.borrow_mut().insert(inner, bytes.clone());
        Ok(bytes)
    }

    fn exists(&self, path: &Path) -> bool {
        self.store.exists(path)
    }
}
