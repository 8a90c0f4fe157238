//! A scene's lights, in Blender's units.

use std::f32::consts::PI;

use glam::Vec3;
use serde_json::Value;

use super::extensions::LIGHTS;
use super::material::{number, numbers};

/// What Blender's exporter multiplies watts by.
const LUMENS_A_WATT: f32 = 683.0;

/// One of a scene's lights. It shines along its node's -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Its linear colour.
    pub color: Vec3,
    /// Its power if it shone all round, or for a sun what falls on a square metre.
    pub watts: f32,
    /// Whether it is infinitely far away.
    pub is_sun: bool,
    /// Where it ends.
    pub range: Option<f32>,
    /// For a spot, its full angle in degrees, and the share of that over which its edge fades.
    pub cone: Option<[f32; 2]>,
}

/// A file's lights, by number.
pub(super) fn read(json: &Value) -> Vec<Light> {
    let all = json["extensions"][LIGHTS]["lights"].as_array().map_or(&[][..], Vec::as_slice);
    let strength = |light: &Value| number(&light["intensity"], 1.0).max(0.0);
    // Many programs write numbers that are meant to be seen as they are, for which true units would be a candle's.
    let is_physical = all.iter().any(|light| strength(light) >= 200.0);
    let light = |light: &Value| {
        let is_sun = light["type"] == "directional";
        let inner = number(&light["spot"]["innerConeAngle"], 0.0);
        let outer = number(&light["spot"]["outerConeAngle"], PI / 4.0).clamp(0.01, PI / 2.0);
        Light {
            color: numbers(&light["color"]).truncate(),
            watts: strength(light) * if is_sun { 1.0 } else { 4.0 * PI }
                / if is_physical { LUMENS_A_WATT } else { 1.0 },
            is_sun,
            range: Some(number(&light["range"], 0.0)).filter(|&range| range > 0.0),
            cone: (light["type"] == "spot")
                .then(|| [2.0 * outer.to_degrees(), (1.0 - inner / outer).clamp(0.0, 1.0)]),
        }
    };
    all.iter().map(light).collect()
}
