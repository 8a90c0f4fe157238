//! Joining things by pointing at them.

use serde_json::Value;

use super::changes::Work;
use super::schema::names_things;
use super::tables::{Pick, Thing};
use super::values;

/// The keys by which a thing takes a signal.
const INPUTS: [&str; 2] = ["power", "inputs"];
/// The keys by which a thing leads to another, from the likeliest.
const OUTPUTS: [&str; 4] = ["to", "objects", "camera", "of"];

impl Work<'_> {
    /// Has one thing power another or, if it is a thing that leads somewhere, lead to it. Doing so again undoes that.
    pub(super) fn wire(&mut self, from: &Pick, to: &Pick) -> Result<(), String> {
        let (source, target) = (self.thing(from)?, self.thing(to)?);
        let key_of = |thing: Thing, keys: &[&'static str]| {
            keys.iter()
                .copied()
                .find(|key| names_things(&self.schema.keys_of(&thing.table.kind)[key]))
        };
        match (key_of(source, &OUTPUTS), key_of(target, &INPUTS)) {
            _ if from == to => Err("A thing cannot be wired to itself.".into()),
            _ if source.table.keys.contains_key("in_order") => {
                self.refer(from, &["in_order".into()], to)
            }
            (Some(key), _) => self.refer(from, &[key.into()], to),
            (None, Some(key)) => self.refer(to, &[key.into()], from),
            _ if target.table.keys.contains_key("motion") => {
                self.refer(to, &["power".into()], from)
            }
            _ => Err(format!(
                "`{}` takes no power, and `{}` leads to nothing. A rule can join them.",
                to.name, from.name
            )),
        }
    }

    /// Puts a thing's name in another's key, or takes it out if it is there.
    pub(super) fn refer(
        &mut self,
        holder: &Pick,
        path: &[String],
        named: &Pick,
    ) -> Result<(), String> {
        let (table, name) = (self.thing(holder)?.table, self.lasting_name(self.thing(named)?)?);
        let schema =
            path[1..].iter().fold(&self.schema.keys_of(&table.kind)[&path[0]], |schema, key| {
                &schema["properties"][key]
            });
        let old = path[1..].iter().fold(table.key(&path[0]), |value, key| &value[key]);
        let mut names = Vec::from_iter(
            values::as_names(old).filter(|old| values::allows(schema, "array") || *old == name),
        );
        match names.iter().position(|old| *old == name) {
            Some(at) => _ = names.remove(at),
            None => names.push(&name),
        }
        let value = match names[..] {
            [] => Value::Null,
            [only] => only.into(),
            _ => names.into(),
        };
        table.set(path, value, &mut self.file)
    }
}
