//! A glTF scene, written out as the level that it stands for.

use std::path::Path;

use glam::{EulerRot, Vec3};
use serde_json::{Map, Value, json};

use tintype_geometry::model::{Node, Scene};
use tintype_geometry::{Color, Pose};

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

pub(crate) fn transcribe(scene: &Scene, path: &Path) -> (String, Vec<Passage>) {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let mut top =
        Map::from_iter(scene.properties.clone().into_iter().filter(|(_, value)| !value.is_array()));
    if let Some((pose, color)) =
        scene.nodes.iter().find_map(|node| Some((node.pose, node.sunlight?)))
    {
        let sun = pose.reversed();
        top.entry("sun").or_insert(json!({ "yaw": sun.yaw(), "pitch": sun.pitch(), "color": Color::of_linear(color).to_string() }));
    }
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
    let (mut text, mut passages) = (as_toml(&top.into()), Vec::new());
    for node in &scene.nodes {
        if let Some((kind, keys)) = keys_of(node, &file) {
            passages.push(Passage { name: node.name.clone(), start: text.len() });
            text += &as_toml(&json!({ kind: [with_properties(keys, node)] }));
        }
    }
    (text, passages)
}

fn kind_of(node: &Node) -> Option<String> {
    Some(node.properties.get("kind")?.as_str()?.trim().to_lowercase())
}

fn keys_of(node: &Node, file: &str) -> Option<(String, Value)> {
    let (yaw, pitch, roll) = node.pose.rotation.as_dquat().to_euler(EulerRot::YXZ);
    let mut keys = json!({ "name": node.name, "position": node.pose.position.to_array(), "rotation": ([yaw, pitch, roll].map(f64::to_degrees)) });
    let kind = kind_of(node)
        .or(node.mesh.as_ref().map(|_| "object".into()))
        .or(node.lens.map(|_| "camera".into()))?;
    match (&*kind, node.lens) {
        ("player", _) => return None,
        ("object", _) if node.mesh.is_some() => {
            (keys["model"], keys["node"], keys["scale"]) =
                (json!(file), json!(node.name), json!(node.scale.to_array()));
        }
        ("camera", Some(lens)) => {
            (keys["fov"], keys["aspect"], keys["viewpoint"]) =
                (json!(lens.fov), json!(lens.aspect), json!(kind_of(node).is_none()));
        }
        _ => {}
    }
    Some((kind, keys))
}

fn with_properties(mut keys: Value, node: &Node) -> Value {
    for (key, value) in node.properties.iter().filter(|(key, _)| *key != "kind") {
        keys[key] = match (key.as_str(), value) {
            ("color", Value::Array(light)) if light.len() >= 3 => {
                Color::of_linear([0, 1, 2].map(|i| light[i].as_f64().unwrap_or(0.0) as f32).into())
                    .to_string()
                    .into()
            }
            ("tags", Value::String(tags)) => tags.split(',').collect(),
            _ => value.clone(),
        };
    }
    keys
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
