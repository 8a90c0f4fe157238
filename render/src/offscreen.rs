//! Drawing into an image, with no window.

use image::RgbaImage;

use crate::gpu::{Gpu, driver_error};
use crate::renderer::Renderer;
use crate::{Frame, Quality, RenderError, Size};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// More than this along a side would need gigabytes of samples.
const MAX_SIZE: u32 = 8192;

/// Draws frames into images. `WGPU_BACKEND=vulkan` or `gl` in the environment picks the backend.
pub struct Offscreen {
    renderer: Renderer,
    /// That of the last frame.
    target: Option<Target>,
}

struct Target {
    size: Size,
    view: wgpu::TextureView,
    /// What it is read back through.
    buffer: wgpu::Buffer,
}

/// What drawing has taken so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// How many render targets of any kind have been made.
    pub targets_made: u64,
    /// How many of those, buffers and bind groups have been made.
    pub allocations: u64,
    /// How many times a mesh has been drawn, in any pass.
    pub draws: u64,
    /// How many objects those draws were of.
    pub instances: u64,
    /// How many views have been captured for surfaces.
    pub captures: u64,
    /// The memory of the surfaces' render targets now.
    pub capture_bytes: u64,
    /// How many pixels the depth buffers that are kept have in all. Each has colour samples to match.
    pub attachment_pixels: u64,
    /// How many pocket worlds are being shown.
    pub pocket_worlds: usize,
}

impl Offscreen {
    /// Opens a GPU, or a software driver.
    pub fn new(quality: Quality) -> Result<Self, RenderError> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        Renderer::new(pollster::block_on(Gpu::open(&instance, None))?, FORMAT, quality)
            .map(|renderer| Self { renderer, target: None })
    }

    /// The driver and backend in use.
    pub fn driver(&self) -> String {
        self.renderer.gpu.describe()
    }

    /// How many meshes, textures and pictures are on the GPU.
    pub fn resident_blobs(&self) -> usize {
        self.renderer.assets.count()
    }

    /// What its surfaces have cost.
    pub fn usage(&self) -> Usage {
        let (captures, tally) = (&self.renderer.captures, &self.renderer.gpu.tally);
        Usage {
            targets_made: tally.targets.get(),
            allocations: tally.allocations.get(),
            draws: tally.draws.get(),
            instances: tally.instances.get(),
            captures: captures.count,
            capture_bytes: captures.pool.bytes(),
            attachment_pixels: self.renderer.painter.attachment_pixels(),
            pocket_worlds: captures.looping_worlds.len(),
        }
    }

    /// Draws one frame, and waits for it. If the GPU has been lost, it is opened again.
    pub fn draw(&mut self, frame: &Frame, size: Size) -> Result<RgbaImage, RenderError> {
        let attempt =
            |own: &mut Self| own.renderer.gpu.clone().unless_lost(|| own.read_back(frame, size));
        if let Some(drawn) = attempt(self) {
            return drawn;
        }
        *self = Self::new(self.renderer.painter.quality)?;
        attempt(self).unwrap_or_else(|| Err(driver_error("it has lost the GPU twice running")))
    }

    fn read_back(&mut self, frame: &Frame, size: Size) -> Result<RgbaImage, RenderError> {
        let gpu = self.renderer.gpu.clone();
        let limit = gpu.max_size().min(MAX_SIZE);
        if ![size.width, size.height].iter().all(|side| (1..=limit).contains(side)) {
            return Err(RenderError::BadSize { size, limit });
        }
        let row_bytes = (size.width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        // After a failure, the buffer may be left mapped, so it is kept only on success.
        let Target { view: target, buffer, .. } =
            self.target.take().filter(|had| had.size == size).unwrap_or_else(|| Target {
                size,
                view: gpu.texture(size, FORMAT, 1, wgpu::TextureUsages::COPY_SRC),
                buffer: gpu.buffer(
                    row_bytes as usize * size.height as usize,
                    wgpu::BufferUsages::MAP_READ,
                ),
            });
        self.renderer.draw(frame, &target, size)?;

        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(row_bytes),
            rows_per_image: None,
        };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(
            target.texture().as_image_copy(),
            destination,
            size.extent(),
        );
        gpu.queue.submit([encoder.finish()]);
        // If the mapping fails, asking for the range says so.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(driver_error)?;
        gpu.check()?;

        let bytes = buffer.get_mapped_range(..).map_err(driver_error)?;
        let mut image = RgbaImage::new(size.width, size.height);
        for (row, padded) in
            image.chunks_exact_mut(size.width as usize * 4).zip(bytes.chunks(row_bytes as usize))
        {
            row.copy_from_slice(&padded[..row.len()]);
        }
        drop(bytes);
        buffer.unmap();
        self.target = Some(Target { size, view: target, buffer });
        Ok(image)
    }
}

#[cfg(test)]
mod tests {
    use tintype_kernel::Blobs;
    use tintype_services::level::LevelFile;
    use tintype_services::{Disk, Source, game};

    use super::*;

    fn with_frame(test: impl FnOnce(&Frame, &mut Offscreen)) {
        let blobs = Blobs::default();
        let source = Source::new("a.toml", "object = [{ box = [1, 1, 1], position = [0, 1, -3] }]");
        let level = LevelFile::load(source, &Disk, &blobs).unwrap();
        let mut world = game::kernel(&blobs).build_inner().unwrap();
        world.tick(game::opening(&level)).unwrap();
        let frame = Frame::new(world.state(), world.blobs(), game::FIRST_PLAYER);
        test(&frame, &mut Offscreen::new(Quality::Plain).unwrap());
    }

    #[test]
    fn the_same_picture_is_drawn_after_the_gpu_is_lost() {
        with_frame(|frame, offscreen| {
            let size = Size { width: 160, height: 90 };
            let before = offscreen.draw(frame, size).unwrap();
            offscreen.renderer.gpu.device.destroy();
            assert!(offscreen.draw(frame, size).unwrap() == before);
        });
    }

    #[test]
    fn resizing_keeps_the_attachments_of_the_last_size_alone() {
        with_frame(|frame, offscreen| {
            (81..=100)
                .for_each(|width| drop(offscreen.draw(frame, Size { width, height: 50 }).unwrap()));
            assert_eq!(offscreen.usage().attachment_pixels, 100 * 50);
        });
    }
}
