//! The menus' pictures of levels. They are read or drawn in a task of their own, as they are wanted.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use image::RgbaImage;
use tintype_render::{Frame, Size};
use tintype_services::game;
use web_time::Instant;

use crate::command_files::CommandFiles;
use crate::pack::{self, Pack};
use crate::platform::{Darkroom, Task};
use crate::program;

const SIZE: Size = Size { width: 512, height: 288 };
/// A row that is lit for a shorter time is only being passed.
const LINGER: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct Pictures {
    done: BTreeMap<PathBuf, Option<Arc<RgbaImage>>>,
    /// The level that is wanted, and since when.
    asked: Option<(PathBuf, Instant)>,
    /// The task has it while there is one.
    darkroom: Option<Darkroom>,
    developing: Option<Task<Print>>,
}

struct Print {
    level: PathBuf,
    image: Option<RgbaImage>,
    darkroom: Option<Darkroom>,
}

impl Pictures {
    /// A level's picture, once it is ready. All must be of one pack.
    pub(super) fn of(&mut self, pack: &Arc<Pack>, level: &Path) -> Option<Arc<RgbaImage>> {
        if let Some(Ok(print)) = self.developing.take_if(|task| task.is_finished()).map(Task::join)
        {
            self.done.insert(print.level, print.image.map(Arc::new));
            self.darkroom = print.darkroom;
        }
        if let Some(image) = self.done.get(level) {
            return image.clone();
        }
        self.asked.take_if(|(asked, _)| asked != level);
        let (_, since) = self.asked.get_or_insert_with(|| (level.into(), Instant::now()));
        if since.elapsed() >= LINGER && self.developing.is_none() {
            // If the task fails, it is not tried again.
            self.done.insert(level.into(), None);
            let work = develop(pack.clone(), level.into(), self.darkroom.take());
            self.developing = Task::start("darkroom", async { Ok(work.await) }).ok();
        }
        None
    }
}

impl Drop for Pictures {
    /// A driver may crash if the process ends while it is drawing.
    fn drop(&mut self) {
        self.developing.take().into_iter().for_each(Task::stop);
    }
}

async fn develop(pack: Arc<Pack>, level: PathBuf, mut darkroom: Option<Darkroom>) -> Print {
    let authors = read(&pack, &level);
    if authors.is_none() && darkroom.is_none() {
        darkroom = Darkroom::open().await;
    }
    let image = authors.or_else(|| draw(&pack, &level, darkroom.as_mut()?));
    Print { level, image, darkroom }
}

fn read(pack: &Pack, level: &Path) -> Option<RgbaImage> {
    let image = pack::read_picture(&pack.store, &pack.picture_of(level)?).ok()?;
    Some(image.thumbnail(SIZE.width, SIZE.width).into_rgba8())
}

/// The level as its player first sees it.
fn draw(pack: &Arc<Pack>, level: &Path, darkroom: &mut Darkroom) -> Option<RgbaImage> {
    let level = CommandFiles::default().level_at(Some(pack), level).ok()?;
    let mut world = program::game().kernel(&level.blobs).build_inner().ok()?;
    world.tick(game::opening(&level.file)).ok()?;
    let mut frame = Frame::new(world.state(), world.blobs(), game::FIRST_PLAYER);
    (frame.game, frame.hud) = (program::game(), false);
    darkroom.draw(&frame, SIZE)
}
