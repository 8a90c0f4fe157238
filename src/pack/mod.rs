//! Packs: levels in an order, as a folder, as one file, or built in. `docs/packs.md` is the reference.

pub(crate) mod archive;
mod course;
pub(crate) mod manifest;
mod store;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use image::DynamicImage;
use tintype_replay::text::suggest;
use tintype_services::files::has_extension;
use tintype_services::words::Language;
use tintype_services::{Files, Source};

use crate::built_in::{self, stem};
use crate::failure::{Failure, Outcome};
use crate::platform::Storage;
pub(crate) use course::{Achieved, FOUND, found_in};
use manifest::Manifest;
pub(crate) use store::{Kept, Store};

const MAX_PICTURE_BYTES: u64 = 16 << 20;

pub(crate) struct Pack {
    pub store: Store,
    pub manifest: Manifest,
}

impl Pack {
    /// The campaign.
    pub(crate) fn built_in() -> Arc<Self> {
        static PACK: LazyLock<Arc<Pack>> = LazyLock::new(|| {
            let store = Store { root: built_in::ROOT.into(), kept: Kept::BuiltIn };
            Pack::in_store(store).expect("the tests play the campaign")
        });
        PACK.clone()
    }

    /// Whether a path that a user gives means a pack.
    pub(crate) fn is_at(path: &Path) -> bool {
        has_extension(path, &[archive::EXTENSION]) || path.join(manifest::FILE).is_file()
    }

    pub(crate) fn open(path: &Path) -> Outcome<Arc<Self>> {
        let unpacked = || archive::decode(&Storage.read(path, archive::MAX_BYTES)?);
        let kept = match path.is_dir() {
            true => Kept::Folder,
            false => Kept::Archive(unpacked().map_err(|cause| Failure::in_file(path, cause))?),
        };
        Self::in_store(Store { root: path.into(), kept })
    }

    fn in_store(store: Store) -> Outcome<Arc<Self>> {
        let path = store.root.join(manifest::FILE);
        store.read(&path, manifest::MAX_BYTES).map_err(|cause| Failure::in_file(&path, cause))?;
        Self::with_manifest(Source::read(&store, &path)?, store)
    }

    pub(crate) fn with_manifest(source: Source, store: Store) -> Outcome<Arc<Self>> {
        let find = |level: &str| match store.root.join(level) {
            path if store.exists(&path) => Ok(()),
            path => Err(format!(
                "`{level}` cannot be a level of it: {}",
                store.read(&path, 0).err().map(|it| it.to_string()).unwrap_or_default()
            )),
        };
        Ok(Arc::new(Self { manifest: Manifest::read(source, find)?, store }))
    }

    pub(crate) fn is_built_in(&self) -> bool {
        matches!(self.store.kept, Kept::BuiltIn)
    }

    /// It stays the same in later versions of a pack, wherever they lie.
    pub(crate) fn identity(&self) -> String {
        let Manifest { title, author, .. } = &self.manifest;
        let whole = format!(
            "{}\0{}",
            title.in_language(Language::English),
            author.as_deref().unwrap_or_default()
        );
        blake3::hash(whole.as_bytes()).to_hex()[..16].into()
    }

    pub(crate) fn path(&self, level: &str) -> PathBuf {
        self.store.root.join(level)
    }

    pub(crate) fn hub(&self) -> Option<PathBuf> {
        Some(self.path(self.manifest.hub.as_ref()?))
    }

    pub(crate) fn first_puzzle(&self) -> PathBuf {
        self.path(&self.manifest.chapters[0].levels[0])
    }

    /// Where a new game of it begins.
    pub(crate) fn beginning(&self) -> PathBuf {
        self.hub().unwrap_or_else(|| self.first_puzzle())
    }

    /// Its levels that belong to no chapter, and are no hub.
    pub(crate) fn gallery(&self) -> Vec<PathBuf> {
        if self.is_built_in() { built_in::gallery() } else { Vec::new() }
    }

    /// Its puzzles, its hub, and then its gallery.
    pub(crate) fn levels(&self) -> Vec<PathBuf> {
        let puzzles = self.manifest.puzzles().map(|level| self.path(level));
        puzzles.chain(self.hub()).chain(self.gallery()).collect()
    }

    /// The level of a name, in any letter case, or else what may have been meant.
    pub(crate) fn find(&self, name: &str) -> Result<PathBuf, String> {
        let levels = self.levels();
        let found = levels.iter().find(|path| stem(path).eq_ignore_ascii_case(name));
        found.cloned().ok_or_else(|| suggest(name, levels.iter().map(|path| stem(path))))
    }

    /// A level's title, without loading it.
    pub(crate) fn title_of(&self, level: &Path, language: Language) -> String {
        let bytes = self.store.read(level, manifest::MAX_BYTES).unwrap_or_default();
        let keys = encoding_rs::UTF_8.decode(&bytes).0.parse::<toml::Table>().unwrap_or_default();
        let name = keys
            .get("name")
            .and_then(|name| name.get(language.name()).or(name.get("en")).unwrap_or(name).as_str());
        name.map_or_else(|| stem(level), |name| name.chars().take(60).collect())
    }

    /// The picture that its author has put beside a level.
    pub(crate) fn picture_of(&self, level: &Path) -> Option<PathBuf> {
        ["png", "jpg"]
            .map(|extension| level.with_extension(extension))
            .into_iter()
            .find(|path| self.store.exists(path))
    }
}

pub(crate) fn read_picture(files: &dyn Files, path: &Path) -> Outcome<DynamicImage> {
    let bytes =
        files.read(path, MAX_PICTURE_BYTES).map_err(|cause| Failure::in_file(path, cause))?;
    image::load_from_memory(&bytes)
        .map_err(|cause| Failure::in_file(path, format!("it is no picture for the menu: {cause}")))
}
