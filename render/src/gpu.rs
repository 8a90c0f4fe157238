//! Finding a GPU, and hearing of its errors.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use tintype_kernel::BlobError;
use wgpu::util::DeviceExt;

use crate::Size;

/// Why a frame could not be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum RenderError {
    #[error(
        "no graphics driver was found ({0}); on Linux, Mesa's Vulkan or GL driver will do without a GPU"
    )]
    NoDriver(String),
    #[error("a picture can have from 1x1 to {limit}x{limit} pixels, not {}x{}", .size.width, .size.height)]
    BadSize { size: Size, limit: u32 },
    #[error("the graphics driver failed: {0}")]
    Driver(String),
    #[error("{0}")]
    Blob(#[from] BlobError),
    #[error("a pocket world cannot be shown: {0}")]
    Pocket(#[from] tintype_services::inner::InnerError),
}

pub(crate) fn driver_error(error: impl ToString) -> RenderError {
    RenderError::Driver(error.to_string())
}

/// A number that only grows.
#[derive(Default)]
pub(crate) struct Count(AtomicU64);

impl Count {
    pub(crate) fn add(&self, more: u64) {
        self.0.fetch_add(more, Ordering::Relaxed);
    }

    pub(crate) fn get(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}

/// What [`Usage`](crate::Usage) reports.
#[derive(Default)]
pub(crate) struct Tally {
    pub targets: Count,
    pub allocations: Count,
    pub draws: Count,
    pub instances: Count,
}

#[derive(Clone)]
pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first error that wgpu reported. Left to itself, it would panic.
    error: Arc<OnceLock<String>>,
    /// Whether the driver has been reset, or the GPU unplugged.
    is_lost: Arc<AtomicBool>,
    is_software: bool,
    pub tally: Arc<Tally>,
}

impl Gpu {
    pub(crate) async fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, RenderError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await;
        let adapter = adapter.map_err(|error| RenderError::NoDriver(error.to_string()))?;
        let error = match Self::on(adapter).await {
            Ok(gpu) => return Ok(gpu),
            Err(error) => error,
        };
        // The best may have a broken driver, where another backend or a lesser GPU works.
        for other in instance.enumerate_adapters(wgpu::Backends::all()).await {
            if surface.is_none_or(|surface| other.is_surface_supported(surface))
                && let Ok(gpu) = Self::on(other).await
            {
                return Ok(gpu);
            }
        }
        Err(error)
    }

    async fn on(adapter: wgpu::Adapter) -> Result<Self, RenderError> {
        let required_limits = wgpu::Limits {
            max_buffer_size: adapter.limits().max_buffer_size,
            ..wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits())
        };
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(driver_error)?;
        let error = Arc::new(OnceLock::new());
        let first = error.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            drop(first.set(error.to_string()))
        }));
        let is_lost = Arc::new(AtomicBool::new(false));
        let flag = is_lost.clone();
        device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
        let is_software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        Ok(Self { adapter, device, queue, error, is_lost, is_software, tally: Arc::default() })
    }

    /// Does some work, and gives `None` if the device is lost before it ends. All that it used must then be dropped.
    pub(crate) fn unless_lost<T>(
        &self,
        work: impl FnOnce() -> Result<T, RenderError>,
    ) -> Option<Result<T, RenderError>> {
        let is_lost = || self.is_lost.load(Ordering::Relaxed);
        if is_lost() {
            return None;
        }
        // wgpu's `poll` and egui's uploads panic if they are the first to meet the loss.
        let done = catch_unwind(AssertUnwindSafe(work));
        if !matches!(done, Ok(Ok(_))) && !is_lost() {
            // A loss may be told of only once the queue has been looked at.
            _ = catch_unwind(AssertUnwindSafe(|| {
                self.device.poll(wgpu::PollType::wait_indefinitely())
            }));
        }
        (!is_lost()).then(|| done.unwrap_or_else(|panic| resume_unwind(panic)))
    }

    pub(crate) fn check(&self) -> Result<(), RenderError> {
        self.error.get().map_or(Ok(()), |error| Err(driver_error(error)))
    }

    pub(crate) fn max_size(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    pub(crate) fn describe(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} on {}", info.name, info.backend)
    }

    pub(crate) fn texture(
        &self,
        size: Size,
        format: wgpu::TextureFormat,
        sample_count: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        self.tally.targets.add(1);
        self.tally.allocations.add(1);
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: size.extent(),
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// A texture that is only read, with the bytes of each of its levels.
    pub(crate) fn texture_of(
        &self,
        size: Size,
        format: wgpu::TextureFormat,
        levels: &[&[u8]],
    ) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: size.extent(),
            mip_level_count: levels.len() as u32,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let texture = self.device.create_texture_with_data(
            &self.queue,
            &descriptor,
            Default::default(),
            &levels.concat(),
        );
        texture.create_view(&Default::default())
    }

    pub(crate) fn is_software(&self) -> bool {
        self.is_software
    }

    pub(crate) fn buffer(&self, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.tally.allocations.add(1);
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size as u64,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(crate) fn buffer_of<T: bytemuck::Pod>(
        &self,
        items: &[T],
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        let buffer = self.buffer(size_of_val(items).max(4), usage);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        buffer
    }

    /// A bind group whose bindings are numbered in the order given.
    pub(crate) fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource],
    ) -> wgpu::BindGroup {
        self.tally.allocations.add(1);
        let entries = resources
            .iter()
            .cloned()
            .zip(0..)
            .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &Vec::from_iter(entries),
        })
    }
}
