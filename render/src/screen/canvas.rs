//! Drawing into a page's canvas.

use wgpu::web_sys::HtmlCanvasElement;

use super::Screen;
use super::output::Output;
use crate::gpu::driver_error;
use crate::{Quality, RenderError};

impl Screen {
    /// Opens WebGPU, or else WebGL2, on a canvas that has had no context yet. Once that [is lost](Self::is_lost), it
    /// takes a new canvas and a new screen.
    pub async fn on_canvas(
        canvas: HtmlCanvasElement,
        is_webgpu: bool,
        quality: Option<Quality>,
    ) -> Result<Self, RenderError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: if is_webgpu { wgpu::Backends::BROWSER_WEBGPU } else { wgpu::Backends::GL },
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas));
        let output = Output::on(&instance, surface.map_err(driver_error)?, quality).await?;
        let open = Box::new(|_| Err(driver_error("its canvas is lost")));
        Ok(Self { output: Some(output), open, quality, retries: None })
    }
}
