//! What can be added to a level: its shapes, kinds, templates and models.

use std::path::Path;

use glam::Vec3;
use serde_json::{Value, json};
use tintype_services::files::has_extension;
use tintype_services::model;
use tintype_services::registrar::{Body, Object};

use super::Editor;
use super::changes::Work;
use super::schema::Schema;
use super::values::{self, Keys};
use crate::built_in::stem;

const MAX_MODELS: usize = 200;
const SHAPES: [&str; 4] = ["box", "sphere", "shape", "model"];
/// How high over the ground what is picked up hangs, and what has no shape.
const HAND_HEIGHT: f32 = 1.3;
const LAMP_HEIGHT: f32 = 2.5;

#[derive(Clone)]
pub(super) struct Item {
    pub group: &'static str,
    pub label: String,
    pub kind: String,
    pub keys: Keys,
}

impl Item {
    pub(super) fn model(path: &str) -> Self {
        Self {
            group: "Models",
            label: stem(path.as_ref()),
            kind: "object".into(),
            keys: values::keys(json!({ "model": path })),
        }
    }
}

pub(super) fn items(schema: &Schema, templates: &Keys, models: &[String]) -> Vec<Item> {
    let item = |group, label: &str, kind: &str, keys| Item {
        group,
        label: label.into(),
        kind: kind.into(),
        keys,
    };
    let blocks = [
        ("box", json!({ "box": [1, 1, 1] })),
        ("floor", json!({ "box": [8, 0.25, 8], "material": "tiles" })),
        ("wall", json!({ "box": [8, 4, 0.5], "material": "brick", "color": "#c46a48" })),
        (
            "crate",
            json!({ "box": [0.8, 0.8, 0.8], "body": "dynamic", "carry": true, "material": "planks", "color": "#b98a52" }),
        ),
        ("sphere", json!({ "sphere": 0.5 })),
    ];
    let pieces = values::as_names(&schema.keys_of("object")["shape"]["examples"])
        .map(|piece| (piece, json!({ "shape": piece })));
    let shapes = blocks
        .into_iter()
        .chain(pieces)
        .map(|(label, keys)| item("Shapes", label, "object", values::keys(keys)));
    let kinds = schema.kinds().filter(|&kind| kind != "object").map(|kind| {
        let mut keys = schema.required(kind);
        keys.extend(values::keys(match kind {
            "rule" => json!({ "when": "start", "then": [{ "say": "Hello." }] }),
            _ if schema.has(kind, "sphere") => json!({ "box": [2, 0.25, 2] }),
            _ => Value::Null,
        }));
        item("Things", kind, kind, keys)
    });
    let likes = templates.keys().filter_map(|name| {
        let chain = std::iter::successors(templates.get(name), |template| {
            templates.get(template["like"].as_str()?)
        })
        .take(16);
        let given = Vec::from_iter(chain.filter_map(Value::as_object).flat_map(Keys::keys));
        let kind = ["object"]
            .into_iter()
            .chain(schema.kinds())
            .find(|kind| given.iter().all(|key| schema.has(kind, key)))?;
        let mut keys = schema.required(kind);
        keys.retain(|key, _| !given.contains(&key));
        keys.extend(
            (kind == "object" && !given.iter().any(|key| SHAPES.contains(&&***key)))
                .then(|| ("box".into(), json!([1, 1, 1]))),
        );
        keys.insert("like".into(), name.clone().into());
        Some(item("Templates", name, kind, keys))
    });
    shapes.chain(kinds).chain(likes).chain(models.iter().map(|path| Item::model(path))).collect()
}

/// Those whose labels have what was typed, the best first.
pub(super) fn matching(items: Vec<Item>, search: &str) -> Vec<Item> {
    let search = search.trim().to_lowercase();
    let mut found = Vec::from_iter(
        items.into_iter().filter(|item| item.label.to_lowercase().contains(&search)),
    );
    if !search.is_empty() {
        found.sort_by_key(|item| (item.label != search, !item.label.starts_with(&search)));
    }
    found
}

/// The models beside a level and in the folders there, by their paths from it.
pub(super) fn models_near(level: &Path) -> Vec<String> {
    let folder = level.parent().filter(|folder| *folder != Path::new("")).unwrap_or(".".as_ref());
    let inside = |folder: &Path| {
        Vec::from_iter(
            folder.read_dir().into_iter().flatten().flatten().take(2000).map(|file| file.path()),
        )
    };
    let files = inside(folder)
        .into_iter()
        .flat_map(|path| if path.is_dir() { inside(&path) } else { vec![path] });
    let models = files.filter(|path| has_extension(path, &model::EXTENSIONS)).take(MAX_MODELS);
    let mut models = Vec::from_iter(
        models
            .filter_map(|path| Some(path.strip_prefix(folder).ok()?.to_str()?.replace('\\', "/"))),
    );
    models.sort();
    models
}

impl Editor {
    /// Adds an item so that it rests against a surface, if it has a place at all.
    pub(super) fn add(&mut self, item: &Item, place: Vec3, normal: Vec3) {
        let has_place = self.schema.has(&item.kind, "position");
        let at = |place: Vec3| {
            move |work: &mut Work| {
                let mut keys = item.keys.clone();
                keys.extend(has_place.then(|| ("position".into(), values::vector(place))));
                work.selection.clear();
                work.add(&item.kind, &item.label, keys);
                Ok(())
            }
        };
        // Only its mechanic knows its shape, so it is tried out first.
        self.catch_up();
        let mut object = None;
        if let Some((text, picks)) = self.rewritten(at(place)).ok().filter(|_| has_place) {
            self.scene.read(self.document.path(), &text);
            object = self.scene.object(&picks[0].name).map(|(_, object)| object);
            self.read_again();
        }
        self.change(at(
            place + normal * object.map_or(0.0, |object| clearance(&object, place, normal))
        ));
    }
}

/// How far along a surface's normal something that is at a place on it must go.
fn clearance(object: &Object, place: Vec3, normal: Vec3) -> f32 {
    let is_floor = normal.y > 0.7;
    let depths = object
        .own_bounds()
        .corners()
        .map(|corner| (place - object.pose().transform(corner)).dot(normal));
    match object {
        _ if is_floor && object.has_tag(Object::LAMP) => LAMP_HEIGHT,
        Object { body: Body::None, prompt: Some(prompt), .. }
            if is_floor && &**prompt == Object::PICK_UP =>
        {
            HAND_HEIGHT
        }
        _ => depths.into_iter().fold(0.0, f32::max),
    }
}
