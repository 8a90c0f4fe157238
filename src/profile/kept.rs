//! A small TOML file that is never lost: it is written all at once, and set aside if it is damaged.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tintype_services::{Disk, Source};

use crate::library;

/// The newest version of the settings' and the save's format.
const FORMAT_VERSION: i64 = 1;

pub(crate) struct Kept<T> {
    pub value: T,
    /// `None` if it must not be written, or there is nowhere to.
    path: Option<PathBuf>,
}

/// What went wrong with one.
#[derive(Debug)]
pub(super) enum Mishap {
    SetAside { path: PathBuf, to: PathBuf, cause: String },
    LeftAlone { path: PathBuf, cause: String },
    Unwritten { path: PathBuf, cause: String },
}

enum Flaw {
    Damaged(String),
    /// It may well be sound.
    Unusable(String),
}

impl<T: Default + Serialize + DeserializeOwned> Kept<T> {
    pub(super) fn load(path: Option<PathBuf>) -> (Self, Option<Mishap>) {
        let fresh = |path| Self { value: T::default(), path };
        let Some(path) = path else { return (fresh(None), None) };
        match read(&path) {
            Ok(value) => (Self { value, path: Some(path) }, None),
            Err(Flaw::Damaged(cause)) if let Some(to) = set_aside(&path) => {
                (fresh(Some(path.clone())), Some(Mishap::SetAside { path, to, cause }))
            }
            Err(Flaw::Damaged(cause) | Flaw::Unusable(cause)) => {
                (fresh(None), Some(Mishap::LeftAlone { path, cause }))
            }
        }
    }

    pub(super) fn save(&self) -> Option<Mishap> {
        let path = self.path.as_ref()?;
        let write = || -> Result<(), Box<dyn std::error::Error>> {
            let text = format!("format = {FORMAT_VERSION}\n{}", toml::to_string(&self.value)?);
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            Ok(library::write_whole(path, text.as_bytes())?)
        };
        write()
            .err()
            .map(|error| Mishap::Unwritten { path: path.clone(), cause: error.to_string() })
    }
}

fn read<T: Default + DeserializeOwned>(path: &Path) -> Result<T, Flaw> {
    match std::fs::File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(T::default()),
        Err(error) => return Err(Flaw::Unusable(error.to_string())),
        Ok(_) => {}
    }
    let source = Source::read(&Disk, path).map_err(|problem| Flaw::Damaged(problem.message))?;
    let damaged = |error: toml::de::Error| {
        let line = error.span().map(|span| {
            format!(
                "line {}: ",
                source.text().bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1
            )
        });
        Flaw::Damaged(format!("{}{}", line.unwrap_or_default(), error.message()))
    };
    let keys: toml::Table = source.text().parse().map_err(damaged)?;
    match keys.get("format").and_then(toml::Value::as_integer).unwrap_or(FORMAT_VERSION) {
        _ if source.text().trim().is_empty() => Err(Flaw::Damaged("it is empty".into())),
        // As a comment of the same length, the version leaves every other line where it was.
        FORMAT_VERSION => {
            toml::from_str(&format!("\n{}", source.text()).replacen("\nformat", "\n#ormat", 1)[1..])
                .map_err(damaged)
        }
        format => Err(Flaw::Unusable(format!(
            "it is in format {format}, and this version reads format {FORMAT_VERSION}"
        ))),
    }
}

fn set_aside(path: &Path) -> Option<PathBuf> {
    let free = (1..1000)
        .map(|attempt| path.with_added_extension(format!("damaged-{attempt}")))
        .find(|name| !name.exists())?;
    std::fs::rename(path, &free).ok().map(|()| free)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::Settings;

    #[test]
    fn what_is_saved_comes_back_and_no_other_file_is_lost() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("deep/settings.toml");
        let load = || Kept::<Settings>::load(Some(path.clone()));
        let (mut kept, mishap) = load();
        kept.value.invert = true;
        assert!(mishap.is_none() && kept.save().is_none() && load().0.value.invert);

        for (attempt, damage) in
            (1..).zip([&b"format = 1\ninvert = 7"[..], b"", b"\xff\x00", b"format = 1\n["])
        {
            std::fs::write(&path, damage).unwrap();
            let (kept, mishap) = load();
            assert!(
                matches!(mishap, Some(Mishap::SetAside { .. })) && kept.save().is_none(),
                "{mishap:?}"
            );
            assert_eq!(
                std::fs::read(path.with_added_extension(format!("damaged-{attempt}"))).unwrap(),
                damage
            );
        }

        std::fs::write(&path, "format = 2").unwrap();
        let (kept, mishap) = load();
        assert!(matches!(mishap, Some(Mishap::LeftAlone { .. })) && kept.save().is_none());
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "format = 2");
    }
}
