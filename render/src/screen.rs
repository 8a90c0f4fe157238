//! Drawing into a window.

use std::fmt::Debug;
use std::sync::Arc;

use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};
use wgpu::{CurrentSurfaceTexture, TextureFormat};

use crate::gpu::{Gpu, driver_error};
use crate::renderer::Renderer;
use crate::{Frame, Quality, RenderError, Size};

/// Draws frames into a window, at the quality that its driver can keep up with.
pub struct Screen {
    renderer: Renderer,
    surface: wgpu::Surface<'static>,
    /// Makes another, when that one is lost.
    replace: Box<dyn Fn() -> Option<wgpu::Surface<'static>> + Send + Sync>,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface has been set up with `config` and is still good.
    configured: bool,
}

impl Screen {
    /// Opens a GPU, or a software driver, that can draw into this window. With no
    /// `quality`, a GPU gets the best, and a software driver draws the world plain and small.
    pub fn new<W>(window: Arc<W>, quality: Option<Quality>) -> Result<Self, RenderError>
    where
        W: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static,
    {
        // GL can draw into a window only if its instance knows the display.
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(window.clone())),
        );
        let surface = instance
            .create_surface(window.clone())
            .map_err(|error| RenderError::NoDriver(error.to_string()))?;
        let gpu = Gpu::open(&instance, Some(&surface))?;
        let unusable = || driver_error("it cannot draw into this window in 8-bit colour");
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(unusable)?;
        let mut formats = surface.get_capabilities(&gpu.adapter).formats.into_iter();
        config.format = formats
            .find(|f| matches!(f, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm))
            .ok_or_else(unusable)?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        Ok(Self {
            renderer: renderer(gpu, config.format, quality)?,
            surface,
            replace: Box::new(move || instance.create_surface(window.clone()).ok()),
            config,
            configured: false,
        })
    }

    /// Draws at another quality from now on.
    pub fn set_quality(&mut self, quality: Option<Quality>) -> Result<(), RenderError> {
        renderer(self.renderer.gpu.clone(), self.config.format, quality)
            .map(|renderer| self.renderer = renderer)
    }

    /// The driver and backend in use.
    pub fn driver(&self) -> String {
        self.renderer.gpu.describe()
    }

    /// Draws and shows one frame, in a window of this size. While the window cannot be drawn
    /// into, as when it is minimised, this does nothing.
    pub fn draw(&mut self, frame: &Frame, size: Size) -> Result<(), RenderError> {
        let gpu = &self.renderer.gpu;
        let [width, height] = [size.width, size.height].map(|side| side.min(gpu.max_size()));
        if width == 0 || height == 0 {
            return Ok(());
        }
        if !self.configured || (width, height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = (width, height);
            self.surface.configure(&gpu.device, &self.config);
        }
        let current = self.surface.get_current_texture();
        self.configured = matches!(
            current,
            CurrentSurfaceTexture::Success(_)
                | CurrentSurfaceTexture::Timeout
                | CurrentSurfaceTexture::Occluded
        );
        if matches!(current, CurrentSurfaceTexture::Lost)
            && let Some(surface) = (self.replace)()
        {
            self.surface = surface;
        }
        let (CurrentSurfaceTexture::Success(image) | CurrentSurfaceTexture::Suboptimal(image)) =
            current
        else {
            return gpu.check();
        };
        self.renderer.draw(
            frame,
            &image.texture.create_view(&Default::default()),
            Size { width, height },
        )?;
        self.renderer.gpu.queue.present(image);
        Ok(())
    }
}

fn renderer(
    gpu: Gpu,
    format: TextureFormat,
    chosen: Option<Quality>,
) -> Result<Renderer, RenderError> {
    let is_frugal = chosen.is_none() && gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
    let mut renderer = Renderer::new(
        gpu,
        format,
        chosen.unwrap_or(if is_frugal { Quality::Plain } else { Quality::Top }),
    )?;
    renderer.most_pixels = is_frugal.then_some(640 * 360);
    Ok(renderer)
}
