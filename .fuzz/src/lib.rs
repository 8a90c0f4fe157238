//! What the fuzz targets share.

use std::io;
use std::path::Path;

use tintype_kernel::{Blobs, InnerKernel};
use tintype_services::level::LevelFile;
use tintype_services::{Files, Source, game};

/// A level with a little of everything that a script or a host can name.
pub const YARD: &str = "
player.holds = 'camera'
camera = [{ name = 'camera' }]
exit = [{ position = [0, 0, -9] }]
door = [{ position = [3, 0, -2] }]
object = [
    { box = [30, 1, 30], position = [0, -0.5, 0] },
    { name = 'crate', box = [1, 1, 1], position = [0, 1, -3], body = 'dynamic', carry = true },
]";

/// Files that all have the same content, and can be read only if they end in one way.
pub struct Only<'a> {
    pub extension: &'a str,
    pub bytes: &'a [u8],
}

impl Files for Only<'_> {
    fn read(&self, path: &Path, _: u64) -> io::Result<Vec<u8>> {
        self.exists(path).then(|| self.bytes.to_vec()).ok_or(io::ErrorKind::NotFound.into())
    }

    fn exists(&self, path: &Path) -> bool {
        path.extension().is_some_and(|own| own == self.extension)
    }
}

pub fn yard(blobs: &Blobs) -> LevelFile {
    LevelFile::load(Source::new("yard.toml", YARD), &Only { extension: "", bytes: &[] }, blobs)
        .unwrap()
}

/// A game after its first tick.
pub fn started(level: &LevelFile, blobs: &Blobs) -> InnerKernel {
    let mut kernel = game::kernel(blobs).build_inner().unwrap();
    kernel.tick(game::opening(level)).unwrap();
    kernel
}
