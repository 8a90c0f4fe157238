//! The rendered picture of a tick. It is drawn and encoded on a thread of its own, so that a slow
//! one never holds up a key.

use std::thread::JoinHandle;

use crossbeam_channel::{Receiver, Sender, TryRecvError};
use image::RgbaImage;
use ratatui::layout::Size;
use ratatui_image::Resize;
use ratatui_image::picker::{Picker, ProtocolType};
use ratatui_image::protocol::Protocol;
use ratatui_image::protocol::halfblocks::Halfblocks;
use tintype_kernel::{Blobs, State, Tick};

use crate::side::Side;

const ASPECT: f64 = 16.0 / 9.0;
/// The pixels in a cell of half blocks: twice what it shows each way, which smooths edges.
const HALF_BLOCK_CELL: [u16; 2] = [2, 4];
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct PictureRequest {
    pub side: usize,
    pub tick: Tick,
    /// In cells.
    pub room: Size,
}

pub(crate) struct Print {
    pub request: PictureRequest,
    pub image: Result<Protocol, String>,
}

struct Job {
    request: PictureRequest,
    state: State,
    blobs: Blobs,
    picker: Picker,
}

pub(crate) struct PictureWorker {
    /// What the terminal can show, once it has been asked.
    pub picker: Option<Picker>,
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
        Self { picker: None, prints: [None, None], awaited: None, jobs: Some(jobs), done, thread }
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
        let (Some(picker), Some(jobs), None) = (&self.picker, &self.jobs, self.awaited) else {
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
                picker: picker.clone(),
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
    fn develop(&self, photographer: &mut dyn Photographer) -> Result<Protocol, String> {
        let (in_blocks, font) =
            (self.picker.protocol_type() == ProtocolType::Halfblocks, self.picker.font_size());
        let cell = if in_blocks { HALF_BLOCK_CELL } else { [font.width, font.height] }
            .map(|pixels| pixels.max(1));
        let ([across, down], room) = (cell.map(f64::from), self.request.room);
        let width = (f64::from(room.width) * across)
            .min(f64::from(room.height) * down * ASPECT)
            .min(MAX_WIDTH_PIXELS);
        let [columns, rows] =
            [width / across, width / ASPECT / down].map(|cells| (cells.round() as u16).max(1));
        let pixels =
            [u32::from(columns) * u32::from(cell[0]), u32::from(rows) * u32::from(cell[1])];
        let (image, size) = (
            photographer.picture(&self.state, &self.blobs, pixels)?.into(),
            Size::new(columns, rows),
        );
        match in_blocks {
            true => Halfblocks::new(image, size).map(Protocol::Halfblocks),
            false => self.picker.new_protocol(image, size, Resize::Fit(None)),
        }
        .map_err(|error| error.to_string())
    }
}
