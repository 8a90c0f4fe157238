//! A pack's files. Nothing outside it can be read through this, and no program is run.

use std::io;
use std::path::{Component, Path, PathBuf};

use tintype_services::files::has_extension;
use tintype_services::{Disk, Files};

use super::archive::Archive;
use crate::built_in;

/// Its files seem to be under its root, even if that is a file.
pub(crate) struct Store {
    pub root: PathBuf,
    pub kept: Kept,
}

pub(crate) enum Kept {
    BuiltIn,
    Folder,
    Archive(Archive),
}

impl Store {
    /// A file's path from the root, with `/`, if it is inside.
    pub(crate) fn inner(&self, path: &Path) -> io::Result<String> {
        let mut steps = Vec::new();
        for step in path.strip_prefix(&self.root).map_err(|_| outside())?.components() {
            match step {
                Component::CurDir => {}
                Component::Normal(name) => steps.push(name.to_string_lossy()),
                Component::ParentDir if steps.pop().is_some() => {}
                _ => return Err(outside()),
            }
        }
        Ok(steps.join("/"))
    }

    /// Where a folder's file is on the disk, unless a link leads out of the folder.
    pub(crate) fn on_disk(&self, path: &Path) -> io::Result<PathBuf> {
        let path = self.root.join(self.inner(path)?);
        match path.canonicalize() {
            Ok(real) if !real.starts_with(self.root.canonicalize()?) => Err(outside()),
            _ => Ok(path),
        }
    }
}

fn outside() -> io::Error {
    io::Error::other("it is outside the pack, and a pack reads only its own files")
}

impl Files for Store {
    fn read(&self, path: &Path, limit_bytes: u64) -> io::Result<Vec<u8>> {
        let inner = self.inner(path)?;
        let bytes = match &self.kept {
            Kept::BuiltIn => built_in::file(path),
            Kept::Archive(archive) => archive.get(&inner).map(Vec::as_slice),
            Kept::Folder if has_extension(path, &["blend"]) => {
                return Err(io::Error::other(
                    "a pack starts no program, and so not Blender; `tintype pack` exports it into the pack's file",
                ));
            }
            Kept::Folder => return Disk.read(&self.on_disk(path)?, limit_bytes),
        };
        match bytes {
            None => Err(io::Error::new(io::ErrorKind::NotFound, "the pack has no such file")),
            Some(bytes) if bytes.len() as u64 > limit_bytes => {
                Err(io::Error::other(format!("it is larger than {} MiB", limit_bytes >> 20)))
            }
            Some(bytes) => Ok(bytes.into()),
        }
    }

    fn exists(&self, path: &Path) -> bool {
        match &self.kept {
            Kept::BuiltIn => built_in::file(path).is_some(),
            Kept::Archive(archive) => {
                self.inner(path).is_ok_and(|inner| archive.contains_key(&inner))
            }
            Kept::Folder => self.on_disk(path).is_ok_and(|path| Disk.exists(&path)),
        }
    }
}
