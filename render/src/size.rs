//! Sizes in pixels.

/// A picture's width and height in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// Its width.
    pub width: u32,
    /// Its height.
    pub height: u32,
}

impl Size {
    /// The size of this shape whose longer side has this many pixels.
    pub(crate) fn fitting(shape: glam::Vec2, pixels: u32) -> Self {
        let [width, height] = (shape / shape.max_element() * pixels as f32)
            .to_array()
            .map(|side| (side as u32).max(1));
        Self { width, height }
    }

    pub(crate) fn pixels(self) -> glam::Vec2 {
        glam::UVec2::new(self.width, self.height).as_vec2()
    }

    pub(crate) fn aspect(self) -> f32 {
        self.width as f32 / self.height as f32
    }

    pub(crate) fn extent(self) -> wgpu::Extent3d {
        wgpu::Extent3d { width: self.width, height: self.height, depth_or_array_layers: 1 }
    }
}
