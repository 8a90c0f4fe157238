//! The menus' pictures of levels. They are read or drawn on a thread of their own, as they are wanted.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use image::RgbaImage;
use tintype_render::{Frame, Offscreen, Quality, Size};
use tintype_services::game;

use crate::command_files::CommandFiles;
use crate::pack::{self, Pack};
use crate::program;

const SIZE: Size = Size { width: 512, height: 288 };
/// A row that is lit for a shorter time is only being passed.
const LINGER: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct Pictures {
    done: BTreeMap<PathBuf, Option<Arc<RgbaImage>>>,
    asked: Option<PathBuf>,
    darkroom: Option<Darkroom>,
}

struct Darkroom {
    orders: Sender<PathBuf>,
    prints: Receiver<(PathBuf, Option<RgbaImage>)>,
    thread: JoinHandle<()>,
}

impl Pictures {
    /// A level's picture, once it is ready. All must be of one pack.
    pub(super) fn of(&mut self, pack: &Arc<Pack>, level: &Path) -> Option<Arc<RgbaImage>> {
        let darkroom = self.darkroom.get_or_insert_with(|| Darkroom::open(pack.clone()));
        self.done
            .extend(darkroom.prints.try_iter().map(|(level, print)| (level, print.map(Arc::new))));
        if !self.done.contains_key(level) && self.asked.as_deref() != Some(level) {
            _ = darkroom.orders.send(self.asked.insert(level.into()).clone());
        }
        self.done.get(level).cloned().flatten()
    }
}

impl Drop for Pictures {
    /// A driver may crash if the process ends while it is drawing.
    fn drop(&mut self) {
        if let Some(Darkroom { orders, thread, .. }) = self.darkroom.take() {
            drop(orders);
            _ = thread.join();
        }
    }
}

impl Darkroom {
    fn open(pack: Arc<Pack>) -> Self {
        let ((orders, ordered), (printed, prints)) =
            (crossbeam_channel::unbounded::<PathBuf>(), crossbeam_channel::unbounded());
        let thread = std::thread::spawn(move || {
            let mut screen = None;
            while let Ok(mut level) = ordered.recv() {
                loop {
                    match ordered.recv_timeout(LINGER) {
                        Ok(later) => level = later,
                        Err(end) if end.is_timeout() => break,
                        Err(_) => return,
                    }
                }
                let print = read(&pack, &level).or_else(|| {
                    draw(
                        &pack,
                        &level,
                        screen
                            .get_or_insert_with(|| Offscreen::new(Quality::Fast).ok())
                            .as_mut()?,
                    )
                });
                _ = printed.send((level, print));
            }
        });
        Self { orders, prints, thread }
    }
}

fn read(pack: &Pack, level: &Path) -> Option<RgbaImage> {
    let image = pack::read_picture(&pack.store, &pack.picture_of(level)?).ok()?;
    Some(image.thumbnail(SIZE.width, SIZE.width).into_rgba8())
}

/// The level as its player first sees it.
fn draw(pack: &Arc<Pack>, level: &Path, screen: &mut Offscreen) -> Option<RgbaImage> {
    let level = CommandFiles::default().level_at(Some(pack), level).ok()?;
    let mut world = program::game().kernel(&level.blobs).build_inner().ok()?;
    world.tick(game::opening(&level.file)).ok()?;
    let mut frame = Frame::new(world.state(), world.blobs(), game::FIRST_PLAYER);
    (frame.game, frame.hud) = (program::game(), false);
    screen.draw(&frame, SIZE).ok()
}
