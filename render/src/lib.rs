//! Draws a Tintype world from its tables and blobs, with wgpu, on Vulkan, Metal, DirectX or GL.
//!
//! It decides nothing, and pixels are never state: any tick of any recording can be drawn again.
//! Give a [`Frame`] to a [`Screen`] for a window, or to an [`Offscreen`] for an image.
//!
//! ```
//! use tintype_kernel::Blobs;
//! use tintype_render::{Frame, Offscreen, Quality, Size};
//! use tintype_services::level::LevelFile;
//! use tintype_services::{Disk, Source, game};
//!
//! let wall = "object = [{ box = [9, 9, 1], position = [0, 1, -2], color = '#ff0000' }]";
//! let blobs = Blobs::default();
//! let level = LevelFile::load(Source::new("wall.toml", wall), &Disk, &blobs)?;
//! let mut world = game::kernel(&blobs).build_inner()?;
//! world.tick(game::opening(&level))?;
//!
//! let frame = Frame::new(world.state(), world.blobs(), game::FIRST_PLAYER);
//! let image = Offscreen::new(Quality::Plain)?.draw(&frame, Size { width: 160, height: 90 })?;
//! let [red, green, ..] = image.get_pixel(60, 45).0;
//! assert!(red / 2 > green);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assets;
mod batch;
mod bounce;
mod cache;
mod camera;
mod decal;
mod draw_list;
mod drawable;
mod filters;
mod fonts;
mod frame;
mod glass;
mod gpu;
mod hands;
mod hud;
mod keepsake;
mod legend;
mod lighting;
mod lights;
mod menu;
mod mesh_id;
mod offscreen;
mod overlay;
mod painter;
mod palette;
mod picture_id;
mod pipelines;
mod projection;
mod renderer;
mod scene;
mod screen;
mod shaders;
mod shadows;
mod size;
mod style;
mod targets;
mod uniforms;

pub use fonts::{can_write, lend_font, misses_font};
pub use frame::{DeadEnd, DisplaySettings, Frame, Quality};
pub use gpu::RenderError;
pub use legend::Legend;
pub use menu::{Menu, MenuRow};
pub use offscreen::{Offscreen, Usage};
pub use overlay::Interface;
pub use screen::Screen;
pub use size::Size;
