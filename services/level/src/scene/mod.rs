//! A glTF scene, written out as the level that it stands for.

mod nodes;
mod suffix;

use std::f32::consts::PI;
use std::path::Path;

use glam::Vec3;
use serde_json::{Map, Value, json};

use tintype_geometry::files::has_extension;
use tintype_geometry::model::{Node, Scene};
use tintype_geometry::{Color, Pose};

use self::nodes::{kind_of, with_properties};

/// The watts on a square metre of a sun whose `intensity` is 1.
const DAYLIGHT_WATTS: f32 = 0.9 * PI;
/// Under a sun that is stronger than this, the exposure is less.
const STRONG_SUN: f32 = 8.0;

pub(crate) struct Transcript {
    pub text: String,
    pub nodes: Vec<Passage>,
    pub warnings: Vec<String>,
}

/// Where one node's keys begin.
#[derive(Clone)]
pub(crate) struct Passage {
    pub name: String,
    pub start: usize,
}

/// The level for a scene that is played by itself.
pub fn level_around(path: &Path) -> String {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    as_toml(
        &json!({ "scene": file, "player": { "holds": "instant" }, "camera": [{ "name": "instant" }] }),
    )
}

pub(crate) fn transcribe(scene: &Scene, path: &Path) -> Transcript {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let (mut top, dimming) = lighting(scene);
    top.extend(scene.properties.clone().into_iter().filter(|(_, value)| !value.is_array()));
    let mut ground = None;
    let player = match scene.nodes.iter().find(|node| kind_of(node).as_deref() == Some("player")) {
        Some(node) => with_properties(
            json!({ "position": node.pose.position.to_array(), "yaw": node.pose.yaw() }),
            node,
        ),
        None => {
            let bounds = scene.bounds();
            let (middle, size) = (bounds.center(), bounds.size());
            let feet = scene.foothold().unwrap_or_else(|| {
                let side = 2.0 * size.max_element() + 30.0;
                ground = Some(json!({ "name": "scene ground", "box": [side, 1.0, side], "position": [middle.x, bounds.min.y - 0.5, middle.z] }));
                Vec3::new(middle.x, bounds.min.y, bounds.max.z + 3.0 + size.max_element() / 2.0)
            });
            json!({ "position": feet.to_array(), "yaw": Pose::looking_at(feet, middle.with_y(feet.y)).map_or(0.0, Pose::yaw) })
        }
    };
    top.insert("player".into(), player);
    top.extend(ground.map(|ground| ("object".to_owned(), json!([ground]))));
    let mut transcript =
        Transcript { text: as_toml(&top.into()), nodes: Vec::new(), warnings: Vec::new() };
    // Our own export from Blender says so in this way.
    let left_out = scene.properties.get("left out").and_then(Value::as_array).into_iter().flatten();
    transcript.warnings.extend(left_out.filter_map(Value::as_str).map(String::from));
    if has_default_settings(scene) && !has_extension(path, &["blend"]) {
        transcript.warnings.push(
            "it has no custom properties, cameras or lights, which Blender leaves out at first; in File > Export > glTF 2.0, \
             tick Custom Properties, Cameras and Punctual Lights under Include, or play the .blend file itself".into(),
        );
    }
    for (node, kind, keys) in nodes::tables(scene, &file, dimming, &mut transcript.warnings) {
        transcript.nodes.push(Passage { name: node.name.clone(), start: transcript.text.len() });
        transcript.text += &as_toml(&json!({ kind: [keys] }));
    }
    transcript
}

fn has_default_settings(scene: &Scene) -> bool {
    let is_bare =
        |node: &Node| node.properties.is_empty() && node.light.is_none() && node.lens.is_none();
    scene.generator.contains("Blender")
        && scene.properties.is_empty()
        && scene.nodes.iter().all(is_bare)
}

/// The top's keys for a scene that has lights of its own, and what all those have been multiplied by.
fn lighting(scene: &Scene) -> (Map<String, Value>, f32) {
    let mut lights = scene
        .nodes
        .iter()
        .filter(|node| node.visible)
        .filter_map(|node| Some((node.pose, node.light?)))
        .peekable();
    if lights.peek().is_none() {
        return (Map::new(), 1.0);
    }
    let (mut sun, mut dimming) = (json!({ "intensity": 0 }), 1.0);
    if let Some((pose, light)) = lights.find(|(_, light)| light.is_sun) {
        let (pose, intensity) = (pose.reversed(), light.watts / DAYLIGHT_WATTS);
        dimming = if intensity > STRONG_SUN { 2.0 / intensity } else { 1.0 };
        let color = Color::of_linear(light.color).to_string();
        sun = json!({ "yaw": pose.yaw(), "pitch": pose.pitch(), "color": color, "intensity": intensity * dimming });
    }
    let keys = [("sun", sun), ("bounce", true.into()), ("tone", "filmic".into())];
    (keys.into_iter().map(|(key, value)| (key.into(), value)).collect(), dimming)
}

/// TOML has no null, so what has that is left out.
fn as_toml(value: &Value) -> String {
    fn converted(value: &Value) -> Option<toml::Value> {
        Some(match value {
            Value::Null => return None,
            Value::Bool(flag) => (*flag).into(),
            Value::Number(number) => number.as_f64()?.into(),
            Value::String(text) => text.clone().into(),
            Value::Array(items) => toml::Value::Array(items.iter().filter_map(converted).collect()),
            Value::Object(keys) => toml::Value::Table(
                keys.iter()
                    .filter_map(|(key, value)| Some((key.clone(), converted(value)?)))
                    .collect(),
            ),
        })
    }
    converted(value).and_then(|table| toml::to_string(&table).ok()).unwrap_or_default()
}
