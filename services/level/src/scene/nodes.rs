//! The table that each of a scene's nodes stands for.

use glam::{EulerRot, Vec3};
use serde_json::{Value, json};

use tintype_geometry::Color;
use tintype_geometry::model::{Light, Node, Scene};

use super::suffix::Suffix;

/// A node that is deeper follows nothing. A level allows a little more.
const MAX_DEPTH: usize = 48;

pub(super) fn kind_of(node: &Node) -> Option<String> {
    Some(node.properties.get("kind")?.as_str()?.trim().to_lowercase())
}

fn lamp_of(node: &Node) -> Option<Light> {
    node.light.filter(|light| !light.is_sun)
}

/// What a node is, if it is anything by itself.
fn own_kind(node: &Node) -> Option<String> {
    let is_object = node.mesh.is_some() || Suffix::of(&node.name) == Some(Suffix::CollisionOnly);
    let found = [
        (is_object, "object"),
        (lamp_of(node).is_some(), "light"),
        (node.lens.is_some(), "camera"),
    ];
    kind_of(node).or_else(|| found.into_iter().find(|(is, _)| *is).map(|(_, kind)| kind.into()))
}

/// Each with its node and its kind. Lamps are multiplied by `dimming`.
pub(super) fn tables<'a>(
    scene: &'a Scene,
    file: &str,
    dimming: f32,
    warnings: &mut Vec<String>,
) -> Vec<(&'a Node, String, Value)> {
    let nodes = &scene.nodes;
    let mut omitted = vec![false; nodes.len()];
    for (i, node) in nodes.iter().enumerate() {
        omitted[i] = Suffix::of(&node.name) == Some(Suffix::Omitted)
            || node.parent.is_some_and(|parent| omitted[parent]);
    }
    // The start and the viewpoints are places, and no objects. A rig moves with its ancestors by itself.
    let is_place = |node: &Node| match kind_of(node) {
        Some(kind) => kind == "player",
        None => own_kind(node).is_some_and(|kind| kind == "camera"),
    };
    let mut is_followed = vec![false; nodes.len()];
    for (i, node) in
        nodes.iter().enumerate().rev().filter(|(i, node)| !omitted[*i] && node.rig.is_none())
    {
        if let Some(parent) =
            node.parent.filter(|_| is_followed[i] || own_kind(node).is_some() && !is_place(node))
        {
            is_followed[parent] = true;
        }
    }

    let (mut tables, mut depths) = (Vec::new(), vec![0; nodes.len()]);
    for (i, node) in nodes.iter().enumerate().filter(|(i, _)| !omitted[*i]) {
        let (kind, mut keys) = match own_kind(node) {
            Some(kind) => (kind.clone(), keys_of(node, &kind, file, dimming)),
            None if is_followed[i] => ("object".into(), pivot(node)),
            None if node.light.is_some() && node.track.is_some() => {
                warnings.push(format!("node `{}` is the sun, which stands still", node.name));
                continue;
            }
            None => continue,
        };
        if is_place(node) {
            warnings.extend(node.track.as_ref().map(|_| {
                format!("node `{}` is only a place, so its animation is not played", node.name)
            }));
        } else {
            let mut ancestors = std::iter::successors(node.parent, |&parent| nodes[parent].parent);
            let parent =
                ancestors.find(|&parent| !is_place(&nodes[parent])).filter(|_| node.rig.is_none());
            if let Some(parent) = parent.filter(|&parent| depths[parent] < MAX_DEPTH) {
                (keys["follows"], depths[i]) = (json!(nodes[parent].name), depths[parent] + 1);
            }
            if node.track.is_some() {
                keys["motion"] = json!({ "model": file, "node": node.name });
            }
            if is_followed[i] {
                // A photo of a corner of a group is not one of all of it.
                keys["children_follow"] = false.into();
            }
        }
        if let Some(light) = lamp_of(node).filter(|_| kind != "light") {
            let mut own = lamp(light, node, dimming);
            own["name"] = format!("{} light", node.name).into();
            own["follows"] = json!((!is_place(node)).then_some(&node.name));
            tables.push((node, "light".into(), own));
        }
        tables.extend((kind != "player").then(|| (node, kind, with_properties(keys, node))));
    }
    tables
}

fn placed(node: &Node) -> Value {
    let (yaw, pitch, roll) = node.pose.rotation.as_dquat().to_euler(EulerRot::YXZ);
    json!({ "name": node.name, "position": node.pose.position.to_array(), "rotation": ([yaw, pitch, roll].map(f64::to_degrees)) })
}

/// An empty that others move with.
fn pivot(node: &Node) -> Value {
    let mut keys = placed(node);
    (keys["box"], keys["visible"], keys["body"]) =
        (json!([0.001, 0.001, 0.001]), false.into(), "none".into());
    keys
}

fn lamp(light: Light, node: &Node, dimming: f32) -> Value {
    let mut keys = placed(node);
    let strongest = light.color.max_element().max(1.0);
    keys["color"] = Color::of_linear(light.color / strongest).to_string().into();
    (keys["watts"], keys["range"]) = (
        (light.watts * dimming * strongest).min(1e9).into(),
        json!(light.range.map(|it| it.clamp(0.01, 1000.0))),
    );
    (keys["cone"], keys["blend"]) = (
        json!(light.cone.map(|[angle, _]| angle.min(180.0))),
        json!(light.cone.map(|[_, blend]| blend)),
    );
    (keys["visible"], keys["on"]) = (false.into(), json!((!node.visible).then_some(false)));
    keys
}

fn keys_of(node: &Node, kind: &str, file: &str, dimming: f32) -> Value {
    let mut keys = lamp_of(node)
        .filter(|_| kind == "light")
        .map_or_else(|| placed(node), |light| lamp(light, node, dimming));
    if let Some(lens) = node.lens.filter(|_| kind == "camera") {
        (keys["fov"], keys["aspect"], keys["viewpoint"]) =
            (json!(lens.fov), json!(lens.aspect), json!(kind_of(node).is_none()));
    }
    let is_scaled =
        node.light.is_none() && node.lens.is_none() && !node.scale.abs_diff_eq(Vec3::ONE, 1e-4);
    if node.mesh.is_some() || is_scaled {
        keys["scale"] = json!(node.scale.to_array());
    }
    if node.mesh.is_some() {
        (keys["model"], keys["node"], keys["visible"]) =
            (json!(file), json!(node.name), json!((!node.visible).then_some(false)));
    }
    if kind == "object" {
        keys["clip"] = json!(node.rig.as_ref().and_then(|rig| Some(rig.clips().next()?.0)));
        match Suffix::of(&node.name) {
            Some(Suffix::CollisionOnly) => keys["visible"] = false.into(),
            Some(Suffix::Rigid) => keys["body"] = "dynamic".into(),
            _ => {}
        }
    }
    keys
}

pub(super) fn with_properties(mut keys: Value, node: &Node) -> Value {
    for (key, value) in node.properties.iter().filter(|(key, _)| *key != "kind") {
        keys[key] = match (key.as_str(), value) {
            ("color", Value::Array(light)) if light.len() >= 3 => {
                Color::of_linear([0, 1, 2].map(|i| light[i].as_f64().unwrap_or(0.0) as f32).into())
                    .to_string()
                    .into()
            }
            ("tags" | "power", Value::String(names)) => names.split(',').collect(),
            _ => value.clone(),
        };
    }
    keys
}
