//! The JSON Schema of levels. The reader notes each key that it asks for, so the two cannot drift apart.

use std::cell::RefCell;

use serde_json::{Map, Value, json};

/// What has been noted so far.
#[derive(Default)]
pub(crate) struct Survey(RefCell<Value>);

impl Survey {
    /// Adds to what is known of a key of the table at a path.
    pub(crate) fn note(&self, path: &[&str], key: &str, facts: Value) {
        let mut root = self.0.borrow_mut();
        let known = path
            .iter()
            .chain([&key])
            .fold(&mut *root, |known, step| &mut known["properties"][*step]);
        if known.is_null() {
            *known = Map::new().into();
        }
        facts
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(fact, value)| known[fact] = value.clone());
    }

    pub(crate) fn into_schema(self) -> Value {
        let mut schema = self.0.into_inner();
        finish(&mut schema);
        for list in schema["properties"].as_object_mut().into_iter().flat_map(Map::values_mut) {
            if let Some(keys) = list.pointer_mut("/items/properties") {
                keys["like"] =
                    json!({ "type": "string", "description": "The name of a template." });
                if let Some(array) = keys.get_mut("array") {
                    *array = json!({ "anyOf": [array["items"], array] });
                }
            }
        }
        schema["properties"]["template"] = json!({ "type": "object", "additionalProperties": { "$ref": "#/properties/object/items" } });
        (schema["$schema"], schema["title"], schema["type"]) = (
            json!("http://json-schema.org/draft-07/schema#"),
            json!("A Tintype level"),
            json!("object"),
        );
        schema
    }
}

/// Moves the keys of a list's tables to where a schema has them.
fn finish(schema: &mut Value) {
    schema
        .get_mut("properties")
        .and_then(Value::as_object_mut)
        .into_iter()
        .flat_map(Map::values_mut)
        .for_each(finish);
    if schema.get("type").is_some_and(|kind| kind == "array")
        && let Some(keys) = schema.as_object_mut().and_then(|facts| facts.remove("properties"))
    {
        schema["items"] = json!({ "type": "object", "properties": keys });
    }
}
