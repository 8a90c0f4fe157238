//! Ways of making a game's own inputs simpler, which need to know nothing of their type.

use std::collections::BTreeSet;

use tintype_kernel::Value;

/// The indices that lead through lists and maps to one part of a tick's inputs.
pub(super) type Way = Vec<usize>;

/// The ways to all the parts of some inputs, each before its own parts.
pub(super) fn ways(inputs: &[Value]) -> BTreeSet<Way> {
    fn gather(value: &Value, way: &mut Way, ways: &mut BTreeSet<Way>) {
        ways.insert(way.clone());
        let parts = match value {
            Value::List(items) => Vec::from_iter(items.iter()),
            Value::Map(entries) => entries.iter().map(|(_, value)| value).collect(),
            _ => Vec::new(),
        };
        for (index, part) in parts.into_iter().enumerate() {
            way.push(index);
            gather(part, way, ways);
            way.pop();
        }
    }
    let mut ways = BTreeSet::new();
    inputs.iter().for_each(|value| gather(value, &mut Vec::new(), &mut ways));
    ways
}

/// A value in which the numbers at the end of a way are 0, and the truths false.
pub(super) fn at_rest(value: &Value, way: &[usize]) -> Value {
    let part = |index: usize, part: &Value| match way {
        [] => at_rest(part, way),
        [first, rest @ ..] if *first == index => at_rest(part, rest),
        _ => part.clone(),
    };
    match value {
        Value::List(items) => {
            Value::List(items.iter().enumerate().map(|(i, it)| part(i, it)).collect())
        }
        Value::Map(entries) => Value::Map(
            entries.iter().enumerate().map(|(i, (key, it))| (key.clone(), part(i, it))).collect(),
        ),
        Value::Bool(_) => Value::Bool(false),
        Value::Int(_) | Value::Uint(_) => Value::Int(0),
        Value::Float(_) => Value::Float(0.0),
        Value::Double(_) => Value::Double(0.0),
        Value::Vec2(_) => Value::Vec2([0.0; 2]),
        Value::Vec3(_) => Value::Vec3([0.0; 3]),
        Value::Vec4(_) => Value::Vec4([0.0; 4]),
        Value::None | Value::Text(_) | Value::Blob(_) => value.clone(),
    }
}
