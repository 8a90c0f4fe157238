//! Turns the instances of a node's mesh into children of that node.

use std::collections::BTreeMap;

use gltf::json::accessor::Type;
use gltf::json::scene::UnitQuaternion;
use gltf::json::{Accessor, Index, Node};
use serde::Deserialize;
use serde_json::json;

use super::document::{Document, part};
use super::extensions::INSTANCING;
use super::{Flaw, accessor};

const MAX_INSTANCES: usize = 250_000;

pub(super) fn expand(file: &mut Document) -> Result<(), Flaw> {
    let own = file.root.nodes.len();
    for index in 0..own {
        let room = own + MAX_INSTANCES - file.root.nodes.len();
        let name = part("node", index, &file.root.nodes[index].name);
        let instances = read(file, index, room).map_err(|flaw| format!("{name}: {flaw}"))?;
        if instances.is_empty() {
            continue;
        }
        let extras = file.json["nodes"][index]["extras"].take();
        if let Some(nodes) = file.json["nodes"].as_array_mut() {
            nodes.extend(instances.iter().map(|_| json!({ "extras": extras })));
        }
        let children = Vec::from_iter(instances.into_iter().map(|node| file.root.push(node)));
        let parent = &mut file.root.nodes[index];
        parent.mesh = None;
        parent.children.get_or_insert_default().extend(children);
    }
    Ok(())
}

fn read(file: &Document, index: usize, room: usize) -> Result<Vec<Node>, Flaw> {
    let (node, attributes) = (
        &file.root.nodes[index],
        &file.json["nodes"][index]["extensions"][INSTANCING]["attributes"],
    );
    if attributes.is_null() || node.mesh.is_none() {
        return Ok(Vec::new());
    }
    let attributes =
        BTreeMap::<String, Index<Accessor>>::deserialize(attributes).map_err(|e| e.to_string())?;
    let count = attributes
        .values()
        .try_fold(0, |most, &index| accessor::count(file, index).map(|count| count.max(most)))?;
    if count > room {
        return Err(format!("a model has at most {MAX_INSTANCES} instances"));
    }
    let numbers = |name: &str, shape| {
        let read = attributes.get(name).map(|&index| accessor::read::<4>(file, index, &[shape]));
        read.transpose().map(Option::unwrap_or_default)
    };
    let [translations, rotations, scales] = [
        numbers("TRANSLATION", Type::Vec3)?,
        numbers("ROTATION", Type::Vec4)?,
        numbers("SCALE", Type::Vec3)?,
    ];
    let three = |&[x, y, z, _]: &[f64; 4]| [x as f32, y as f32, z as f32];
    let name = node.name.clone().unwrap_or_else(|| format!("node{index}"));
    let instance = |i: usize| Node {
        name: Some(format!("{name}.{}", i + 1)),
        mesh: node.mesh,
        weights: node.weights.clone(),
        translation: translations.get(i).map(three),
        rotation: rotations.get(i).map(|turn| UnitQuaternion(turn.map(|x| x as f32))),
        scale: scales.get(i).map(three),
        ..Node::default()
    };
    Ok((0..count).map(instance).collect())
}
