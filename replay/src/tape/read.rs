//! A tape as a tree, and any part of it as a [`Value`].

use tintype_kernel::{Text, Value};

use super::{SOME, Tag, Tape};

/// Knows the names in one [writer's](super::TapeWriter) tapes.
#[derive(Default)]
pub(crate) struct TapeReader {
    names: Vec<Text>,
}

impl TapeReader {
    pub(crate) fn read<'a>(&'a mut self, tape: &'a Tape) -> Node<'a> {
        self.names.extend(tape.new_names.iter().copied().map(Text::from));
        Node { tape, names: &self.names, at: 0 }
    }
}

/// One part of a value.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    tape: &'a Tape,
    names: &'a [Text],
    at: usize,
}

/// What decides where in the tables a part goes. It depends on the part's type, and not on its value.
pub(crate) enum Shape<'a> {
    /// It has no parts, or is a tuple of numbers or the like, such as a vector.
    Plain,
    None,
    Some(Node<'a>),
    Variant(&'a Text, Node<'a>),
    /// Its [fields](Node::for_each_field) have names.
    Struct,
    /// Its [entries](Node::entries) have keys, or are numbered.
    Collection,
}

impl<'a> Node<'a> {
    /// A `Serialize` that wrote nothing, though it should have, is taken for a unit.
    fn word(self) -> u64 {
        self.tape.words.get(self.at).copied().unwrap_or(Tag::Unit as u64)
    }

    fn tag(self) -> Tag {
        Tag::ALL[usize::from(self.word() as u8)]
    }

    fn depth(self) -> u8 {
        (self.word() >> 8) as u8
    }

    fn name(self, id: u64) -> &'a Text {
        &self.names[usize::from(id as u16)]
    }

    fn next(self) -> Self {
        Self { at: self.at + self.tag().words(), ..self }
    }

    fn parts(self) -> impl Iterator<Item = Self> {
        let (depth, within) =
            (self.depth(), std::iter::successors(Some(self.next()), |it| Some(it.next())));
        within.take_while(move |it| it.depth() > depth).filter(move |it| it.depth() == depth + 1)
    }

    fn pairs(self) -> impl Iterator<Item = (Value, Self)> {
        let mut parts = self.parts();
        std::iter::from_fn(move || Some((parts.next()?.value(), parts.next()?)))
    }

    pub(crate) fn shape(self) -> Shape<'a> {
        let is_plain = |part: Self| (part.tag() as u8) < Tag::Unit as u8;
        match self.tag() {
            Tag::None => Shape::None,
            Tag::Some => Shape::Some(self.next()),
            Tag::Variant => Shape::Variant(self.name(self.word() >> 32), self.next()),
            Tag::Struct => Shape::Struct,
            Tag::Flattened if self.parts().step_by(2).all(|key| key.tag() == Tag::Text) => {
                Shape::Struct
            }
            Tag::Tuple if self.parts().all(is_plain) => Shape::Plain,
            Tag::Tuple | Tag::Sequence | Tag::Set | Tag::Map | Tag::Flattened => Shape::Collection,
            _ => Shape::Plain,
        }
    }

    /// Each is given with its index.
    pub(crate) fn for_each_field(self, mut visit: impl FnMut(usize, &Text, Self)) {
        if self.tag() == Tag::Struct {
            self.parts()
                .enumerate()
                .for_each(|(index, part)| visit(index, self.name(part.word() >> 16), part));
        } else {
            let entries = self.entries().into_iter().enumerate();
            entries.for_each(|(index, (key, part))| visit(index, &key.label().into(), part));
        }
    }

    /// A collection's parts with their keys, sorted by those. A set's are their own keys.
    pub(crate) fn entries(self) -> Vec<(Value, Self)> {
        let mut entries = match self.tag() {
            Tag::Map | Tag::Flattened => Vec::from_iter(self.pairs()),
            Tag::Set => self.parts().map(|part| (part.value(), part)).collect(),
            _ => return (0..).map(Value::Int).zip(self.parts()).collect(),
        };
        entries.sort_by(|(a, _), (b, _)| rank(a).cmp(&rank(b)));
        entries
    }

    /// No two values of one type give the same, unless they differ only in a map's or a hash set's order.
    pub(crate) fn value(self) -> Value {
        let (content, wide) = ((self.word() >> 32) as u32, || self.tape.words[self.at + 1]);
        let text = |text: &Text| Value::Text(text.clone());
        match self.tag() {
            Tag::Bool => Value::Bool(content != 0),
            Tag::I32 => Value::Int(content.cast_signed().into()),
            Tag::U32 => Value::Int(content.into()),
            Tag::F32 => Value::Float(f32::from_bits(content)),
            Tag::I64 => Value::Int(wide().cast_signed()),
            Tag::U64 => i64::try_from(wide()).map_or(Value::Uint(wide()), Value::Int),
            Tag::F64 => Value::Double(f64::from_bits(wide())),
            Tag::Text => Value::Text(self.tape.text[wide() as usize..][..content as usize].into()),
            Tag::Unit => Value::List([].into()),
            Tag::Name => text(self.name(content.into())),
            Tag::None => Value::None,
            Tag::Some if self.ends_in_none() => {
                Value::Map([(Value::Text(SOME.into()), self.next().value())].into())
            }
            Tag::Some => self.next().value(),
            Tag::Variant => {
                Value::Map([(text(self.name(content.into())), self.next().value())].into())
            }
            Tag::Struct => {
                let field = |part: Self| (text(self.name(part.word() >> 16)), part.value());
                Value::Map(self.parts().map(field).collect())
            }
            Tag::Tuple if let Some(vector) = self.vector() => vector,
            Tag::Tuple | Tag::Sequence => Value::List(self.parts().map(Self::value).collect()),
            Tag::Set => Value::List(self.entries().into_iter().map(|(item, _)| item).collect()),
            Tag::Map | Tag::Flattened => Value::Map(
                self.entries().into_iter().map(|(key, part)| (key, part.value())).collect(),
            ),
        }
    }

    fn ends_in_none(self) -> bool {
        self.tag() == Tag::None || self.tag() == Tag::Some && self.next().ends_in_none()
    }

    fn vector(self) -> Option<Value> {
        let (mut floats, mut count) = ([0.0; 4], 0);
        for part in self.parts() {
            *floats.get_mut(count).filter(|_| part.tag() == Tag::F32)? =
                f32::from_bits((part.word() >> 32) as u32);
            count += 1;
        }
        let [x, y, z, _] = floats;
        match count {
            2 => Some(Value::Vec2([x, y])),
            3 => Some(Value::Vec3([x, y, z])),
            4 => Some(Value::Vec4(floats)),
            _ => None,
        }
    }
}

/// Numbers and texts are in their own order. For other keys any will do, if it is the same everywhere.
fn rank(key: &Value) -> (i128, &str) {
    match key {
        Value::Int(number) => ((*number).into(), ""),
        Value::Uint(number) => ((*number).into(), ""),
        Value::Text(text) => (0, text),
        other => (other.stable_hash().into(), ""),
    }
}
