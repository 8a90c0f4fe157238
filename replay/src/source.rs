//! The file that a path to a recording stands for. What comes through a pipe cannot be sought in, so it
//! is copied to a nameless file first.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek};
use std::path::Path;

use crate::RecordError;
use crate::format::MAGIC;
use crate::output::is_descriptor;

const MAX_PIPED_GIB: u64 = 8;

/// Whether a path is `-` for standard input, or names another stream that this process was started with.
pub fn is_stream(path: &Path) -> bool {
    path == Path::new("-") || is_descriptor(path) && !path.is_file()
}

pub(crate) fn open(path: &Path) -> Result<File, RecordError> {
    if path == Path::new("-") {
        return spool(io::stdin().lock());
    }
    // Opening a named pipe would wait for a writer, which it may never get.
    match path.metadata()?.is_file() {
        true => Ok(File::open(path)?),
        false if is_descriptor(path) => spool(File::open(path)?),
        false => Err(RecordError::NotAFile),
    }
}

fn spool(mut stream: impl Read + IsTerminal) -> Result<File, RecordError> {
    if stream.is_terminal() {
        return Err(RecordError::NotAFile);
    }
    let mut start = Vec::new();
    stream.by_ref().take(MAGIC.len() as u64).read_to_end(&mut start)?;
    if start != MAGIC {
        return Err(RecordError::NotARecording);
    }
    let (mut file, limit) = (tempfile::tempfile()?, MAX_PIPED_GIB << 30);
    if io::copy(&mut start.chain(stream).take(limit + 1), &mut file)? > limit {
        let cause = format!("a pipe may bring at most {MAX_PIPED_GIB} GiB; name the file instead");
        return Err(io::Error::other(cause).into());
    }
    file.rewind()?;
    Ok(file)
}
