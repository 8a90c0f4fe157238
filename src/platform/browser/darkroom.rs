//! A canvas that is not on the page. A buffer cannot be waited for here, but a canvas can be read at once.

use image::RgbaImage;
use tintype_render::{Frame, Quality, Screen, Size};
use web_sys::HtmlCanvasElement;

use super::host;

/// Draws pictures that are not for the screen.
pub(crate) struct Darkroom {
    canvas: HtmlCanvasElement,
    screen: Screen,
}

impl Darkroom {
    pub(crate) async fn open() -> Option<Self> {
        let canvas = host::spare_canvas();
        // Better ones would take long to compile, and to trace their light, while the menu stood still.
        let screen = Screen::on_canvas(canvas.clone(), host::is_webgpu(), Some(Quality::Plain));
        Some(Self { screen: screen.await.ok()?, canvas })
    }

    pub(crate) fn draw(&mut self, frame: &Frame, size: Size) -> Option<RgbaImage> {
        self.screen.draw(frame, size).ok()?;
        RgbaImage::from_raw(size.width, size.height, host::pixels_of(&self.canvas)?)
    }
}
