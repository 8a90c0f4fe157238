//! A level's text, which is always what its file has: every change is saved, and every save is taken in.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use similar::{MergeResolution, TextDiff, TextMerge};
use tintype_services::{Disk, Source};

use crate::failure::{Failure, Outcome};
use crate::platform;

/// How many of the editor's own saves another program may have missed, and still have its save merged.
const MAX_MISSED: usize = 1000;

/// The difference between two texts.
#[derive(Clone)]
struct Splice {
    at: usize,
    removed: String,
    inserted: String,
}

impl Splice {
    fn between(old: &str, new: &str) -> Self {
        let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| {
            pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
        };
        let at: usize = shared(&mut old.chars().zip(new.chars()));
        let (old, new) = (&old[at..], &new[at..]);
        let tail: usize = shared(&mut old.chars().rev().zip(new.chars().rev()));
        Self {
            at,
            removed: old[..old.len() - tail].into(),
            inserted: new[..new.len() - tail].into(),
        }
    }

    fn undone_in(&self, text: &str) -> String {
        [&text[..self.at], &self.removed, &text[self.at + self.inserted.len()..]].concat()
    }
}

/// What another program's save came to.
#[derive(Debug, PartialEq)]
pub(super) enum Arrival {
    Taken,
    /// It lacked some of the editor's changes, which were put back, but for so many that it clashed with.
    Merged {
        clashes: usize,
    },
}

pub(super) struct Document {
    path: PathBuf,
    text: String,
    undoable: Vec<Splice>,
    redoable: Vec<Splice>,
    /// The editor's saves since another program's last.
    unshared: Vec<Splice>,
    /// The hash of each text that it has had.
    seen: HashSet<blake3::Hash>,
}

impl Document {
    pub(super) fn open(path: &Path) -> Outcome<Self> {
        let text = Source::read(&Disk, path)?.text().into();
        Ok(Self {
            path: path.into(),
            text,
            undoable: Vec::new(),
            redoable: Vec::new(),
            unshared: Vec::new(),
            seen: HashSet::new(),
        })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// Saves a new text, as one step to undo.
    pub(super) fn change(&mut self, text: String) -> Outcome<()> {
        if text != self.text {
            let splice = self.save(text)?;
            self.undoable.push(splice);
            self.redoable.clear();
        }
        Ok(())
    }

    /// Says whether there was anything to undo.
    pub(super) fn undo(&mut self) -> Outcome<bool> {
        let Some(text) = self.undoable.last().map(|last| last.undone_in(&self.text)) else {
            return Ok(false);
        };
        let splice = self.save(text)?;
        self.undoable.pop();
        self.redoable.push(splice);
        Ok(true)
    }

    pub(super) fn redo(&mut self) -> Outcome<bool> {
        let Some(text) = self.redoable.last().map(|last| last.undone_in(&self.text)) else {
            return Ok(false);
        };
        let splice = self.save(text)?;
        self.redoable.pop();
        self.undoable.push(splice);
        Ok(true)
    }

    fn save(&mut self, text: String) -> Outcome<Splice> {
        let written = platform::write_whole(&self.path, text.as_bytes());
        written.map_err(|cause| {
            Failure::in_file(
                &self.path,
                format!("it cannot be written, so nothing was changed: {cause}"),
            )
        })?;
        let splice = Splice::between(&self.text, &text);
        self.unshared.push(splice.clone());
        self.seen.insert(blake3::hash(self.text.as_bytes()));
        self.text = text;
        Ok(splice)
    }

    /// Takes in what another program has saved, if any has, as a step to undo. A file that is missing or empty is
    /// taken to be in the middle of a save.
    pub(super) fn take_in(&mut self) -> Outcome<Option<Arrival>> {
        let Some(theirs) =
            self.path.exists().then(|| Source::read(&Disk, &self.path)).transpose()?
        else {
            return Ok(None);
        };
        let theirs = theirs.text();
        if theirs == self.text || theirs.is_empty() {
            return Ok(None);
        }
        // An earlier text was gone back to on purpose.
        let is_earlier = self.seen.contains(&blake3::hash(theirs.as_bytes()));
        self.seen.insert(blake3::hash(self.text.as_bytes()));
        let merged = self
            .base_of(theirs)
            .filter(|_| !is_earlier)
            .map(|base| merge(&base, &self.text, theirs));
        self.undoable.push(Splice::between(&self.text, theirs));
        self.text = theirs.into();
        self.redoable.clear();
        self.unshared.clear();
        let Some((text, clashes)) = merged else { return Ok(Some(Arrival::Taken)) };
        self.change(text).map(|()| Some(Arrival::Merged { clashes }))
    }

    /// The earlier version that a text was made from, unless that is the present one: whichever it differs from
    /// least.
    fn base_of(&self, theirs: &str) -> Option<String> {
        let distance = |text: &str| {
            let diff = TextDiff::from_lines(text, theirs);
            diff.iter_all_changes()
                .filter(|change| change.tag() != similar::ChangeTag::Equal)
                .count()
        };
        let (mut version, mut nearest, mut base) = (self.text.clone(), distance(&self.text), None);
        for splice in self.unshared.iter().rev().take(MAX_MISSED) {
            version = splice.undone_in(&version);
            let distance = distance(&version);
            if distance < nearest {
                (nearest, base) = (distance, Some(version.clone()));
            }
        }
        base
    }
}

/// Both sides' changes, and the number of places where theirs had to win.
fn merge(base: &str, ours: &str, theirs: &str) -> (String, usize) {
    let (merge, mut text, mut clashes) =
        (TextMerge::from_lines(base, ours, theirs), String::new(), 0);
    for region in merge.regions() {
        let [base, ours, theirs] = [
            Vec::from_iter(region.base_range().filter_map(|line| merge.base_line(line))),
            Vec::from_iter(region.ours_range().filter_map(|line| merge.ours_line(line))),
            Vec::from_iter(region.theirs_range().filter_map(|line| merge.theirs_line(line))),
        ];
        match region.resolution() {
            MergeResolution::Ours => text.extend(ours),
            MergeResolution::Conflict if base.is_empty() => {
                text.extend(ours.into_iter().chain(theirs))
            }
            // Changes to neighbouring lines do not really clash.
            MergeResolution::Conflict if base.len() == ours.len() && base.len() == theirs.len() => {
                for ((base, ours), theirs) in base.into_iter().zip(ours).zip(theirs) {
                    clashes += usize::from(ours != base && theirs != base && ours != theirs);
                    text += if theirs == base { ours } else { theirs };
                }
            }
            resolution => {
                clashes += usize::from(resolution == MergeResolution::Conflict);
                text.extend(theirs);
            }
        }
    }
    (text, clashes)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn opened(text: &str) -> (tempfile::TempDir, Document) {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.toml"), text).unwrap();
        let document = Document::open(&folder.path().join("a.toml")).unwrap();
        (folder, document)
    }

    #[test]
    fn every_change_is_on_the_disk_and_can_be_undone_and_done_again() {
        let (_folder, mut document) = opened("a = 'é'\n");
        let mut rng = fastrand::Rng::with_seed(1);
        let mut versions = vec![document.text().to_owned()];
        for number in 0..60 {
            let letters = String::from_iter(
                (0..rng.usize(..9)).map(|_| rng.choice(['é', 'è', 'a', '\n']).unwrap()),
            );
            versions.push(format!("{letters}{number}{letters}"));
            document.change(versions[number + 1].clone()).unwrap();
        }
        for version in versions.iter().rev().skip(1) {
            assert!(document.undo().unwrap());
            assert_eq!(&fs::read_to_string(document.path()).unwrap(), version);
        }
        assert!(!document.undo().unwrap());
        while document.redo().unwrap() {}
        assert_eq!(document.text(), versions[60]);
    }

    #[test]
    fn a_text_editor_that_has_missed_some_saves_loses_none_of_them() {
        let saved = |theirs: &str| {
            let (_folder, mut document) = opened("a = 1\nb = 1\nc = 1\n");
            document.change("a = 2\nb = 1\nc = 1\n".into()).unwrap();
            document.change("a = 2\nb = 1\nc = 1\nours = 1\n".into()).unwrap();
            fs::write(document.path(), theirs).unwrap();
            let arrival = document.take_in().unwrap().unwrap();
            assert_eq!(fs::read_to_string(document.path()).unwrap(), document.text());
            let merged = document.text().replace('\n', ";");
            fs::write(document.path(), "a = 1\nb = 1\nc = 1\n").unwrap();
            assert_eq!(document.take_in().unwrap(), Some(Arrival::Taken));
            (merged, arrival)
        };
        let merged = |text: &str, clashes| (text.to_owned(), Arrival::Merged { clashes });
        assert_eq!(saved("a = 1\nb = 7\nc = 1\n"), merged("a = 2;b = 7;c = 1;ours = 1;", 0));
        assert_eq!(
            saved("a = 1\nb = 1\nc = 1\ntheirs = 1\n"),
            merged("a = 2;b = 1;c = 1;ours = 1;theirs = 1;", 0)
        );
        assert_eq!(
            saved("a = 2\nb = 7\nc = 1\nours = 1\n"),
            ("a = 2;b = 7;c = 1;ours = 1;".into(), Arrival::Taken)
        );
        assert_eq!(saved("a = 9\nb = 1\nc = 1\n").0, "a = 9;b = 1;c = 1;ours = 1;");
    }
}
