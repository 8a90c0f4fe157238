//! Writing a file so that a failure halfway leaves the old one.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

pub(crate) enum Replacement {
    /// Written beside its path, and then moved there.
    Beside(NamedTempFile, PathBuf),
    /// A device or a pipe, which has nothing to lose.
    Direct(File),
}

impl Replacement {
    pub(crate) fn of(path: &Path) -> io::Result<Self> {
        let old = path.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return File::create(path).map(Self::Direct);
        }
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Made this way, it has the permissions that any new file would.
        let file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
        old.map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
        Ok(Self::Beside(file, path))
    }

    pub(crate) fn holding(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let replacement = Self::of(path)?;
        replacement.file().write_all(bytes)?;
        Ok(replacement)
    }

    pub(crate) fn file(&self) -> &File {
        match self {
            Self::Beside(file, _) => file.as_file(),
            Self::Direct(file) => file,
        }
    }

    pub(crate) fn finish(self) -> io::Result<()> {
        let Self::Beside(file, path) = self else { return Ok(()) };
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(Into::into)
    }
}
