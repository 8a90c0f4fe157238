//! What the fuzz targets share.

use std::io;
use std::path::Path;

use tintype_kernel::{Blobs, InnerKernel};
use tintype_services::level::LevelFile;
use tintype_services::script::Driver;
use tintype_services::{Files, Source, game};

/// A level with a little of everything that a script or a host can name.
pub const YARD: &str = "
player.holds = 'camera'
echo = {}
camera = [{ name = 'camera', lasting = 1 }, { name = 'tripod', fixed = true, past = 0.5, position = [1, 1.6, -1] }]
dollhouse = [{ position = [-2, 1, -1], room = [20, 10, 20], floor = [0, -1, 0], ratio = 20 }]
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

/// Holds that a level is refused with a message, or else starts and keeps its numbers finite.
pub fn try_level(source: Source, files: &Only) {
    let blobs = Blobs::default();
    match LevelFile::load(source, files, &blobs) {
        Err(problems) => assert!(!problems.to_string().is_empty()),
        Ok(level) => {
            level.warnings.iter().for_each(|warning| _ = warning.to_string());
            let mut game = started(&level, &blobs);
            (0..3).for_each(|_| game.tick(Driver::idle()).unwrap());
            for (_, table) in game.state().tables() {
                let mut values = table.iter().flat_map(|(_, cells)| cells.iter());
                assert!(
                    values.all(|value| value.floats().iter().all(|x| x.is_finite())),
                    "{}",
                    table.schema().name
                );
            }
        }
    }
}
