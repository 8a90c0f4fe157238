//! Draws a Tintype world from its tables and blobs, with wgpu, on Vulkan, Metal, DirectX or GL.
//!
//! It decides nothing, and pixels are never state: any tick of any recording can be drawn again.
//! Give a [`Frame`] to a [`Screen`] for a window, or to an [`Offscreen`] for an image.

mod assets;
mod decal;
mod frame;
mod gpu;
mod hud;
mod offscreen;
mod overlay;
mod painter;
mod pipelines;
mod renderer;
mod scene;
mod screen;
mod setting;
mod shadows;

pub use frame::{Frame, Quality, Size};
pub use gpu::RenderError;
pub use offscreen::Offscreen;
pub use screen::Screen;
