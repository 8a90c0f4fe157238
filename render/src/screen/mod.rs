//! Drawing into a window, also after its GPU or its surface has been lost.

#[cfg(target_family = "wasm")]
mod canvas;
mod output;
#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests;

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;
use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};

use crate::gpu::driver_error;
use crate::{Frame, Quality, RenderError, Size};
use output::{Drawn, Output};

/// A driver that is being reset is asked again this often,
const RETRY: Duration = Duration::from_millis(500);
/// and so many times.
const MAX_RETRIES: u32 = 30;

type Opener = Box<dyn Fn(Option<Quality>) -> Result<Output, RenderError> + Send + Sync>;

/// Draws frames into a window, at the quality that its driver can keep up with.
pub struct Screen {
    /// `None` while it is lost. All that it held is made again from the tables.
    output: Option<Output>,
    open: Opener,
    quality: Option<Quality>,
    /// How often it has been opened since it last showed a frame, and when that was last tried.
    retries: Option<(u32, Instant)>,
}

impl Screen {
    /// Opens a GPU, or a software driver, that can draw into this window. With no
    /// `quality`, a GPU gets the best, and a software driver draws the world plain and small.
    pub fn new<W>(window: Arc<W>, quality: Option<Quality>) -> Result<Self, RenderError>
    where
        W: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static,
    {
        let open: Opener = Box::new(move |quality| Output::open(window.clone(), quality));
        Ok(Self { output: Some(open(quality)?), open, quality, retries: None })
    }

    /// Draws at another quality from now on.
    pub fn set_quality(&mut self, quality: Option<Quality>) -> Result<(), RenderError> {
        self.quality = quality;
        let set = self.output.as_mut().and_then(|output| output.set_quality(quality));
        self.output.take_if(|_| set.is_none());
        set.unwrap_or(Ok(()))
    }

    /// The driver and backend in use.
    pub fn driver(&self) -> String {
        self.output.as_ref().map_or("none".into(), |output| output.gpu().describe())
    }

    /// Whether its GPU is lost just now.
    pub fn is_lost(&self) -> bool {
        self.output.is_none()
    }

    /// Draws and shows one frame, in a window of this size. While the window cannot be drawn
    /// into, as when it is minimised or its driver is being reset, this does nothing.
    pub fn draw(&mut self, frame: &Frame, size: Size) -> Result<(), RenderError> {
        if size.width == 0 || size.height == 0 {
            return Ok(());
        }
        if self.output.is_none() {
            self.reopen()?;
        }
        match self.output.as_mut().map(|output| output.draw(frame, size)).transpose()? {
            Some(Drawn::Shown) => self.retries = None,
            // A window has room for only one surface, so the old one goes first.
            Some(Drawn::Lost) => self.output = None,
            Some(Drawn::Skipped) | None => {}
        }
        Ok(())
    }

    fn reopen(&mut self) -> Result<(), RenderError> {
        let count = match self.retries {
            Some((_, last)) if last.elapsed() < RETRY => return Ok(()),
            Some((count, _)) => count + 1,
            None => 0,
        };
        let opened = (self.open)(self.quality);
        self.retries = Some((count, Instant::now()));
        if count >= MAX_RETRIES {
            return Err(opened.err().unwrap_or_else(|| driver_error("it is lost again and again")));
        }
        self.output = opened.ok();
        Ok(())
    }
}
