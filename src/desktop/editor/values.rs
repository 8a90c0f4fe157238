//! Values of keys: as JSON while they are worked on, as TOML in the file, and as people type them.

use glam::Vec3;
use serde_json::{Map, Value, json};

pub(super) type Keys = Map<String, Value>;

/// The keys that a table starts with, as people write them. The others follow by name.
const FIRST_KEYS: [&str; 14] = [
    "name", "like", "node", "when", "of", "shape", "model", "box", "sphere", "size", "eye",
    "target", "position", "rotation",
];

pub(super) fn rank(key: &str) -> usize {
    FIRST_KEYS.iter().position(|first| *first == key).unwrap_or(FIRST_KEYS.len())
}

pub(super) fn in_order(keys: &Keys) -> Vec<(&String, &Value)> {
    let mut keys = Vec::from_iter(keys);
    keys.sort_by_key(|(key, _)| rank(key));
    keys
}

/// To the nearest thousandth, and whole if it can be.
pub(super) fn number(number: f32) -> Value {
    let rounded = (f64::from(number) * 1000.0).round() / 1000.0;
    if rounded.fract() == 0.0 { json!(rounded as i64) } else { json!(rounded) }
}

pub(super) fn vector(vector: Vec3) -> Value {
    vector.to_array().map(number).into()
}

pub(super) fn as_f32(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32)
}

pub(super) fn as_vector(value: &Value) -> Option<Vec3> {
    let [x, y, z] = &value.as_array()?[..] else { return None };
    Some(Vec3::new(as_f32(x)?, as_f32(y)?, as_f32(z)?))
}

/// One name, or a list of them.
pub(super) fn as_names(value: &Value) -> impl Iterator<Item = &str> {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .filter_map(Value::as_str)
}

pub(super) fn keys(table: Value) -> Keys {
    if let Value::Object(keys) = table { keys } else { Keys::new() }
}

pub(super) fn to_toml(value: &Value) -> toml_edit::Value {
    match value {
        Value::Null => "".into(),
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or(0.0).into(), Into::into)
        }
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().map(to_toml).collect(),
        Value::Object(keys) => {
            in_order(keys).into_iter().map(|(key, value)| (key, to_toml(value))).collect()
        }
    }
}

pub(super) fn from_toml(text: &str) -> Option<Value> {
    toml::from_str::<Keys>(&format!("value = {text}")).ok()?.remove("value")
}

/// Whether a key's schema allows a type.
pub(super) fn allows(schema: &Value, kind: &str) -> bool {
    as_names(&schema["type"]).any(|allowed| allowed == kind)
}

/// With no quotes around a text, and no brackets around numbers.
pub(super) fn shown(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if !text.starts_with(['[', '{', '"', '\'']) => text.clone(),
        Value::Array(items) if items.len() > 1 && items.iter().all(Value::is_number) => {
            Vec::from_iter(items.iter().map(shown)).join(", ")
        }
        other => to_toml(other).to_string(),
    }
}

/// The inverse of [`shown`]. Nothing at all is null, which takes the key away.
pub(super) fn typed(text: &str, schema: &Value) -> Result<Value, String> {
    let text = text.trim();
    let is_list = allows(schema, "array") && !allows(schema, "object") && text.contains(',');
    let numbers = || {
        let parts = text.split([',', ' ']).filter(|part| !part.is_empty());
        let mut all = parts
            .map(|part| part.parse().ok().filter(|x: &f32| x.is_finite()).map(number))
            .collect::<Option<Vec<_>>>()?;
        if all.len() == 1 { all.pop() } else { Some(all.into()) }
    };
    match text {
        "" => Ok(Value::Null),
        _ if allows(schema, "string") && !text.starts_with(['[', '{', '"', '\'']) => {
            Ok(if is_list { text.split(',').map(str::trim).collect() } else { text.into() })
        }
        _ => (from_toml(text)
            .or_else(numbers)
            .or_else(|| schema["type"].is_null().then(|| text.into())))
        .ok_or_else(|| {
            format!("`{text}` is not {}", schema["description"].as_str().unwrap_or("a TOML value"))
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_typed_needs_no_quotes_or_brackets_and_what_is_shown_can_be_typed() {
        let (place, names, words) = (
            json!({ "type": "array" }),
            json!({ "type": ["string", "array"] }),
            json!({ "type": ["string", "object", "array"] }),
        );
        for (text, schema, value) in [
            (" 1 .5,-3 ", &place, json!([1, 0.5, -3])),
            ("lever, big plate", &names, json!(["lever", "big plate"])),
            ("Look up, then jump", &words, json!("Look up, then jump")),
            ("{ en = 'Up' }", &words, json!({ "en": "Up" })),
            ("'[sic]'", &words, json!("[sic]")),
        ] {
            assert_eq!(typed(text, schema).as_ref(), Ok(&value));
            assert_eq!(typed(&shown(&value), schema), Ok(value));
        }
        assert!(typed("one two", &place).is_err());
    }
}
