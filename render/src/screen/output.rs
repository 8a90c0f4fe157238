//! One GPU, and its surface in a window.

use std::fmt::Debug;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};
use wgpu::{CurrentSurfaceTexture, ErrorFilter, TextureFormat};

use crate::gpu::{Gpu, driver_error};
use crate::renderer::Renderer;
use crate::{Frame, Quality, RenderError, Size};

/// A window that is being resized may outdate its surface a few times running. After so many, it counts as lost.
const MAX_REFUSALS: u32 = 30;

pub(super) struct Output {
    renderer: Renderer,
    surface: wgpu::Surface<'static>,
    pub(super) config: wgpu::SurfaceConfiguration,
    /// Whether the surface has been set up with `config` and is still good.
    configured: bool,
    /// How many times running it could not be set up.
    refusals: u32,
}

/// What became of a frame.
pub(super) enum Drawn {
    Shown,
    /// The window cannot take one just now.
    Skipped,
    /// Nothing more can be drawn with this output.
    Lost,
}

impl Output {
    pub(super) fn open<W>(window: Arc<W>, quality: Option<Quality>) -> Result<Self, RenderError>
    where
        W: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static,
    {
        // GL can draw into a window only if its instance knows the display.
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(window.clone())),
        );
        let surface = instance
            .create_surface(window)
            .map_err(|error| RenderError::NoDriver(error.to_string()))?;
        pollster::block_on(Self::on(&instance, surface, quality))
    }

    pub(super) async fn on(
        instance: &wgpu::Instance,
        surface: wgpu::Surface<'static>,
        quality: Option<Quality>,
    ) -> Result<Self, RenderError> {
        let gpu = Gpu::open(instance, Some(&surface)).await?;
        let unusable = || driver_error("it cannot draw into this window in 8-bit colour");
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(unusable)?;
        let mut formats = surface.get_capabilities(&gpu.adapter).formats.into_iter();
        config.format = formats
            .find(|f| matches!(f, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm))
            .ok_or_else(unusable)?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let renderer = renderer(gpu, config.format, quality)?;
        Ok(Self { renderer, surface, config, configured: false, refusals: 0 })
    }

    pub(super) fn gpu(&self) -> &Gpu {
        &self.renderer.gpu
    }

    /// `None` if the GPU is lost.
    pub(super) fn set_quality(
        &mut self,
        quality: Option<Quality>,
    ) -> Option<Result<(), RenderError>> {
        let gpu = self.gpu().clone();
        let made = gpu.unless_lost(|| renderer(gpu.clone(), self.config.format, quality))?;
        Some(made.map(|renderer| self.renderer = renderer))
    }

    pub(super) fn draw(&mut self, frame: &Frame, size: Size) -> Result<Drawn, RenderError> {
        self.gpu().clone().unless_lost(|| self.show(frame, size)).unwrap_or(Ok(Drawn::Lost))
    }

    fn show(&mut self, frame: &Frame, size: Size) -> Result<Drawn, RenderError> {
        let [width, height] = [size.width, size.height].map(|side| side.min(self.gpu().max_size()));
        if !self.configured || (width, height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = (width, height);
            self.configured =
                self.caught(|| self.surface.configure(&self.gpu().device, &self.config)).is_some();
        }
        let current =
            self.configured.then(|| self.caught(|| self.surface.get_current_texture())).flatten();
        let image = match current {
            Some(CurrentSurfaceTexture::Success(image)) => image,
            Some(CurrentSurfaceTexture::Suboptimal(image)) => {
                self.configured = false;
                image
            }
            Some(CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded) => {
                return Ok(Drawn::Skipped);
            }
            Some(CurrentSurfaceTexture::Lost) => return Ok(Drawn::Lost),
            Some(CurrentSurfaceTexture::Outdated) => {
                self.configured = false;
                return Ok(Drawn::Skipped);
            }
            Some(CurrentSurfaceTexture::Validation) | None => {
                (self.configured, self.refusals) = (false, self.refusals + 1);
                return Ok(if self.refusals < MAX_REFUSALS { Drawn::Skipped } else { Drawn::Lost });
            }
        };
        self.refusals = 0;
        self.renderer.draw(
            frame,
            &image.texture.create_view(&Default::default()),
            Size { width, height },
        )?;
        self.gpu().queue.present(image);
        Ok(Drawn::Shown)
    }

    /// `None` if wgpu finds fault with some work, which is then not the whole GPU's error.
    fn caught<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let scope = self.gpu().device.push_error_scope(ErrorFilter::Validation);
        let done = work();
        // Only WebGPU answers later, and a canvas that has been set up once can always be.
        let verdict = pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()));
        (!matches!(verdict, Poll::Ready(Some(_)))).then_some(done)
    }
}

fn renderer(
    gpu: Gpu,
    format: TextureFormat,
    chosen: Option<Quality>,
) -> Result<Renderer, RenderError> {
    let is_frugal = chosen.is_none() && gpu.is_software();
    let mut renderer = Renderer::new(
        gpu,
        format,
        chosen.unwrap_or(if is_frugal { Quality::Plain } else { Quality::Top }),
    )?;
    renderer.painter.go_live();
    renderer.most_pixels = is_frugal.then_some(640 * 360);
    Ok(renderer)
}
