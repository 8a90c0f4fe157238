//! What a recording's bytes lie in: a file, or memory where there are no files.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use same_file::Handle;

pub(crate) struct Medium(Mutex<Bytes>);

enum Bytes {
    InFile(File),
    InMemory(Cursor<Vec<u8>>),
}

trait Seekable: Read + Write + Seek {}

impl<T: Read + Write + Seek> Seekable for T {}

impl From<File> for Medium {
    fn from(file: File) -> Self {
        Self(Bytes::InFile(file).into())
    }
}

impl From<Vec<u8>> for Medium {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Bytes::InMemory(Cursor::new(bytes)).into())
    }
}

impl Medium {
    /// An empty one with no name.
    pub(crate) fn temporary() -> io::Result<Self> {
        // There even asking for the temporary folder panics.
        if cfg!(target_family = "wasm") {
            return Ok(Vec::new().into());
        }
        tempfile::tempfile().map(Self::from)
    }

    pub(crate) fn read_at(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.with(|own| own.seek(io::SeekFrom::Start(offset)).and_then(|_| own.read_exact(bytes)))
    }

    /// Its first so many bytes, or all that it has.
    pub(crate) fn start(&self, count: usize) -> io::Result<Vec<u8>> {
        let mut start = Vec::new();
        self.with(|own| {
            own.rewind().and_then(|()| own.take(count as u64).read_to_end(&mut start))
        })?;
        Ok(start)
    }

    /// Says where they start.
    pub(crate) fn append(&self, bytes: &[u8]) -> io::Result<u64> {
        self.with(|own| {
            let offset = own.seek(io::SeekFrom::End(0))?;
            own.write_all(bytes).map(|()| offset)
        })
    }

    /// How many bytes it has, and when it was last written if that is known.
    pub(crate) fn stamp(&self) -> io::Result<(u64, Option<SystemTime>)> {
        match &*self.lock() {
            Bytes::InFile(file) => file.metadata().map(|it| (it.len(), it.modified().ok())),
            Bytes::InMemory(bytes) => Ok((bytes.get_ref().len() as u64, None)),
        }
    }

    /// Whether it is a file, and a path now leads to another.
    pub(crate) fn is_replaced_at(&self, path: &Path) -> bool {
        let Bytes::InFile(own) = &*self.lock() else { return false };
        path.is_file()
            && !crate::source::is_stream(path)
            && matches!(
                (own.try_clone().and_then(Handle::from_file), Handle::from_path(path)),
                (Ok(own), Ok(there)) if own != there
            )
    }

    fn with<T>(&self, work: impl FnOnce(&mut dyn Seekable) -> T) -> T {
        match &mut *self.lock() {
            Bytes::InFile(file) => work(file),
            Bytes::InMemory(bytes) => work(bytes),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Bytes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
