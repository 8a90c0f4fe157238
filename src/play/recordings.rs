//! Where recordings that nobody has named go.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Outcome};
use crate::library;

/// Claims a name that no file has: beside the first recording if that was named, and otherwise in
/// the user's data folder.
pub(super) fn claim(level: &str, first: Option<&Path>) -> Outcome<PathBuf> {
    let start = match first.filter(|first| first.is_file()) {
        Some(first) => first.with_file_name(library::stem(first)),
        None => library::recordings_folder()?
            .join(jiff::Zoned::now().strftime("%Y-%m-%d-%H%M%S").to_string()),
    };
    // A host chooses the name of a client's level.
    let name = String::from_iter(
        level.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '-' }),
    );
    let mut attempt = 1;
    loop {
        let mut path = start.clone().into_os_string();
        path.push(if attempt == 1 {
            format!("-{name}.ttr")
        } else {
            format!("-{name}-{attempt}.ttr")
        });
        match File::create_new(&path) {
            Ok(_) => return Ok(path.into()),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            // Trying to record there says so, and play goes on.
            Err(error) if error.kind() == ErrorKind::StorageFull => return Ok(path.into()),
            Err(error) => return Err(Failure::in_file(path.as_ref(), error)),
        }
    }
}
