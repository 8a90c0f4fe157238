//! The rendered picture of a tick. It is drawn and encoded on a thread of its own, so that a slow
//! one never holds up a key.

use std::sync::Arc;
use std::thread::JoinHandle;

use crossbeam_channel::{Receiver, Sender, TryRecvError};
use image::RgbaImage;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use tintype_kernel::{Blobs, State, Tick};

use crate::side::Side;

const ASPECT: f64 = 16.0 / 9.0;
const MAX_WIDTH_PIXELS: f64 = 1920.0;

/// Renders a game's world.
pub trait Photographer: Send {
    /// The picture of one tick, of this width and height, or why there can be none. The state has
    /// the recording's schema, as for a [`Cartographer`](crate::Cartographer).
    fn picture(
        &mut self,
        state: &State,
        blobs: &Blobs,
        size: [u32; 2],
    ) -> Result<RgbaImage, String>;
}

/// How a device shows pictures among its cells.
pub(crate) trait Graphics: Send + Sync {
    fn cell_pixels(&self) -> [u16; 2];
    fn encode(&self, image: RgbaImage, cells: Size) -> Result<Box<dyn Encoded>, String>;
}

/// A picture as a device takes it.
pub(crate) trait Encoded: Send {
    fn cells(&self) -> Size;
    fn render(&self, area: Rect, buffer: &mut Buffer);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct PictureRequest {
    pub side: usize,
    pub tick: Tick,
    /// In cells.
    pub room: Size,
}

pub(crate) struct Print {
    pub request: PictureRequest,
    pub image: Result<Box<dyn Encoded>, String>,
}

struct Job {
    request: PictureRequest,
    state: State,
    blobs: Blobs,
    graphics: Arc<dyn Graphics>,
}

pub(crate) struct PictureWorker {
    /// What the terminal can show, once it has been asked.
    pub graphics: Option<Arc<dyn Graphics>>,
    /// The latest of each side. It trails the playhead while the next is drawn.
    pub prints: [Option<Print>; 2],
    awaited: Option<PictureRequest>,
    jobs: Option<Sender<Job>>,
    done: Receiver<Print>,
    thread: Option<JoinHandle<()>>,
}

impl PictureWorker {
    pub(crate) fn new(mut photographer: Box<dyn Photographer>) -> Self {
        let ((jobs, waiting), (finished, done)) =
            (crossbeam_channel::bounded::<Job>(1), crossbeam_channel::bounded(1));
        let work = move || {
            for job in waiting {
                _ = finished
                    .send(Print { request: job.request, image: job.develop(&mut *photographer) });
            }
        };
        // Without its thread, the first picture that is asked for says so.
        let thread = std::thread::Builder::new().name("pictures".into()).spawn(work).ok();
        Self { graphics: None, prints: [None, None], awaited: None, jobs: Some(jobs), done, thread }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.awaited.is_some()
    }

    /// Takes in a finished picture, and says whether there was one.
    pub(crate) fn collect(&mut self) -> bool {
        let print = match (self.awaited, self.done.try_recv()) {
            (_, Ok(print)) => print,
            (Some(request), Err(TryRecvError::Disconnected)) => {
                Print { request, image: Err("the renderer has stopped".into()) }
            }
            _ => return false,
        };
        let side = print.request.side;
        (self.prints[side], self.awaited) = (Some(print), None);
        true
    }

    /// Starts on the picture that is most out of date, unless one is being drawn.
    pub(crate) fn commission(&mut self, sides: &[Side], tick: Tick, room: Size) {
        let (Some(graphics), Some(jobs), None) = (&self.graphics, &self.jobs, self.awaited) else {
            return;
        };
        let stale = sides.iter().enumerate().filter_map(|(index, side)| {
            let (request, had) = (
                PictureRequest { side: index, tick, room },
                self.prints[index].as_ref().map(|print| print.request),
            );
            let age = had.map_or(u64::MAX, |had| had.tick.0.abs_diff(tick.0));
            Some((age, request, side, side.still.as_ref().ok()?)).filter(|_| had != Some(request))
        });
        if let Some((_, request, side, still)) = stale.max_by_key(|(age, ..)| *age) {
            _ = jobs.send(Job {
                request,
                state: still.state().clone(),
                blobs: side.recording.blobs().clone(),
                graphics: graphics.clone(),
            });
            self.awaited = Some(request);
        }
    }
}

/// A graphics driver must not be at work while the program ends.
impl Drop for PictureWorker {
    fn drop(&mut self) {
        self.jobs = None;
        drop(self.thread.take().map(JoinHandle::join));
    }
}

impl Job {
    fn develop(&self, photographer: &mut dyn Photographer) -> Result<Box<dyn Encoded>, String> {
        let cell = self.graphics.cell_pixels().map(|pixels| pixels.max(1));
        let ([across, down], room) = (cell.map(f64::from), self.request.room);
        let width = (f64::from(room.width) * across)
            .min(f64::from(room.height) * down * ASPECT)
            .min(MAX_WIDTH_PIXELS);
        let [columns, rows] =
            [width / across, width / ASPECT / down].map(|cells| (cells.round() as u16).max(1));
        let pixels =
            [u32::from(columns) * u32::from(cell[0]), u32::from(rows) * u32::from(cell[1])];
        let image = photographer.picture(&self.state, &self.blobs, pixels)?;
        self.graphics.encode(image, Size::new(columns, rows))
    }
}
