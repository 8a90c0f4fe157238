//! Colours as people write them.

use std::fmt;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use tintype_kernel::{Domain, Field, FieldType, Value};

/// Red, green and blue, in sRGB. Tables show it as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Color(pub [u8; 3]);

impl Color {
    /// White, which leaves a model's own colours as they are.
    pub const WHITE: Self = Self([255; 3]);

    /// Reads `#rrggbb` or `#rgb`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').filter(|d| d.bytes().all(|b| b.is_ascii_hexdigit()))?;
        let bits = u32::from_str_radix(digits, 16).ok()?;
        match digits.len() {
            3 => Some(Self([8, 4, 0].map(|shift| (bits >> shift & 15) as u8 * 17))),
            6 => Some(Self([16, 8, 0].map(|shift| (bits >> shift) as u8))),
            _ => None,
        }
    }

    /// The colour nearest to some amounts of light.
    pub fn of_linear(light: Vec3) -> Self {
        let encoded = |x: f32| {
            if x <= 0.003_130_8 { x * 12.92 } else { 1.055 * libm::powf(x, 1.0 / 2.4) - 0.055 }
        };
        Self(light.to_array().map(|x| (encoded(x) * 255.0).round() as u8))
    }

    /// The amounts of light, each from 0 to 1.
    pub fn linear(self) -> Vec3 {
        Vec3::from_array(self.0.map(|byte| match f32::from(byte) / 255.0 {
            1.0 => 1.0,
            dark @ ..=0.04045 => dark / 12.92,
            bright => libm::powf((bright + 0.055) / 1.055, 2.4),
        }))
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, g, b] = self.0;
        write!(f, "#{r:02x}{g:02x}{b:02x}")
    }
}

impl Field for Color {
    const TYPE: FieldType = FieldType::Text;

    fn domain() -> Domain {
        Domain::of_colors()
    }

    fn to_value(&self) -> Value {
        Value::Text(self.to_string().into())
    }

    fn from_value(value: &Value) -> Option<Self> {
        let Value::Text(text) = value else { return None };
        Self::parse(text)
    }
}
