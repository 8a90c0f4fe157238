//! Draws a Tintype world from its tables and blobs, with wgpu, on Vulkan, Metal, DirectX or GL.
//!
//! It decides nothing, and pixels are never state: any tick of any recording can be drawn again.
//! Give a [`Frame`] to a [`Screen`] for a window, or to an [`Offscreen`] for an image.

mod assets;
mod camera;
mod captures;
mod decal;
mod fonts;
mod frame;
mod glass;
mod gpu;
mod hud;
mod lettering;
mod menu;
mod offscreen;
mod overlay;
mod painter;
mod pane;
mod pipelines;
mod renderer;
mod scene;
mod screen;
mod setting;
mod shadows;
mod sight;
mod targets;

pub use fonts::can_write;
pub use frame::{Frame, Quality, Size, Taste};
pub use gpu::RenderError;
pub use hud::Legend;
pub use menu::{Menu, MenuRow};
pub use offscreen::{Offscreen, Usage};
pub use screen::Screen;
