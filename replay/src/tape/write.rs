//! Serialising onto a tape. A field costs a look at a cache and one push, which is what keeps a game's
//! thread near the cost of postcard.

use std::any::type_name;
use std::fmt::Display;

use rustc_hash::FxHashMap;
use serde::ser::{self, Serialize, Serializer};

use super::{Tag, Tape};

/// A recording's values may lie a little deeper.
const MAX_DEPTH: u32 = 100;
const ONE_DEEPER: u32 = 1 << 8;
const DEPTH_BITS: u32 = 0xff << 8;

/// A crate's names lie side by side in memory, so the low bits of their addresses seldom clash.
const CACHE_SLOTS: usize = 1024;

/// Why a value cannot be serialised.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
#[expect(clippy::box_collection, reason = "a result then fits a register")]
pub(crate) struct TapeError(Box<String>);

impl ser::Error for TapeError {
    #[cold]
    fn custom<T: Display>(message: T) -> Self {
        Self(message.to_string().into())
    }
}

type Written = Result<(), TapeError>;

/// Its tapes must be read in order, by one [reader](super::TapeReader).
pub(crate) struct TapeWriter {
    tape: Tape,
    cache: Box<[(&'static str, u16); CACHE_SLOTS]>,
    ids: FxHashMap<&'static str, u16>,
}

impl Default for TapeWriter {
    fn default() -> Self {
        let tape = Tape { new_names: vec![""], ..Tape::default() };
        Self { tape, cache: Box::new([("", 0); CACHE_SLOTS]), ids: [("", 0)].into_iter().collect() }
    }
}

impl TapeWriter {
    /// `blank` is a tape whose memory is used for the next.
    pub(crate) fn write<T: Serialize + ?Sized>(
        &mut self,
        value: &T,
        blank: Tape,
    ) -> Result<Tape, TapeError> {
        self.tape.words.clear();
        self.tape.text.clear();
        value.serialize(Part { writer: self, place: 0 })?;
        if self.ids.len() > u16::MAX.into() {
            return Err(ser::Error::custom("it has over 65,535 names of fields and variants"));
        }
        Ok(std::mem::replace(&mut self.tape, Tape { new_names: Vec::new(), ..blank }))
    }

    #[inline(always)]
    fn id_of(&mut self, name: &'static str) -> u32 {
        let (cached, id) = self.cache[name.as_ptr().addr() % CACHE_SLOTS];
        if std::ptr::eq(cached, name) { id.into() } else { self.look_up(name) }
    }

    #[cold]
    fn look_up(&mut self, name: &'static str) -> u32 {
        let next = self.ids.len() as u16;
        let id = *self.ids.entry(name).or_insert_with(|| {
            self.tape.new_names.push(name);
            next
        });
        self.cache[name.as_ptr().addr() % CACHE_SLOTS] = (name, id);
        id.into()
    }
}

/// The serializer of one part of a value, or of all the parts of one.
struct Part<'a> {
    writer: &'a mut TapeWriter,
    /// Its depth and its name, where a word has them.
    place: u32,
}

impl Part<'_> {
    #[inline]
    fn word(&self, tag: Tag, content: u32) -> u64 {
        u64::from(self.place | tag as u32) | u64::from(content) << 32
    }

    #[inline]
    fn narrow(self, tag: Tag, content: u32) -> Written {
        self.writer.tape.words.push(self.word(tag, content));
        Ok(())
    }

    #[inline]
    fn wide(self, tag: Tag, content: u64) -> Written {
        self.writer.tape.words.extend([self.word(tag, 0), content]);
        Ok(())
    }

    #[inline]
    fn open(self, tag: Tag, content: u32) -> Result<Self, TapeError> {
        let place = (self.place & DEPTH_BITS) + ONE_DEEPER;
        if place > MAX_DEPTH * ONE_DEEPER {
            return Err(ser::Error::custom("its parts lie over 100 deep"));
        }
        self.writer.tape.words.push(self.word(tag, content));
        Ok(Self { place, ..self })
    }

    #[inline]
    fn variant(self, name: &'static str) -> Result<Self, TapeError> {
        let id = self.writer.id_of(name);
        self.open(Tag::Variant, id)
    }

    #[inline]
    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        value.serialize(Part { writer: self.writer, place: self.place })
    }

    #[inline(always)]
    fn field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Written {
        let place = self.place | self.writer.id_of(name) << 16;
        value.serialize(Part { writer: self.writer, place })
    }
}

/// Serde has no word for a set, but a set hands itself over whole, so its type can be asked.
#[inline]
fn is_hash_set<Collection>() -> bool {
    let name = type_name::<Collection>();
    name.split_once('<').is_some_and(|(outer, _)| outer.ends_with("HashSet"))
}

macro_rules! numbers {
    ($($method:ident($x:ident: $type:ty) => $write:ident($tag:ident, $content:expr);)*) => {$(
        #[inline]
        fn $method(self, $x: $type) -> Written {
            self.$write(Tag::$tag, $content)
        }
    )*};
}

impl Serializer for Part<'_> {
    type Ok = ();
    type Error = TapeError;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    numbers! {
        serialize_bool(x: bool) => narrow(Bool, x.into());
        serialize_i8(x: i8) => narrow(I32, i32::from(x).cast_unsigned());
        serialize_i16(x: i16) => narrow(I32, i32::from(x).cast_unsigned());
        serialize_i32(x: i32) => narrow(I32, x.cast_unsigned());
        serialize_i64(x: i64) => wide(I64, x.cast_unsigned());
        serialize_u8(x: u8) => narrow(U32, x.into());
        serialize_u16(x: u16) => narrow(U32, x.into());
        serialize_u32(x: u32) => narrow(U32, x);
        serialize_u64(x: u64) => wide(U64, x);
        serialize_f32(x: f32) => narrow(F32, x.to_bits());
        serialize_f64(x: f64) => wide(F64, x.to_bits());
    }

    fn serialize_i128(self, number: i128) -> Written {
        match (i64::try_from(number), u128::try_from(number)) {
            (Ok(number), _) => self.serialize_i64(number),
            (_, Ok(number)) => self.serialize_u128(number),
            _ => self.collect_str(&number),
        }
    }

    fn serialize_u128(self, number: u128) -> Written {
        match u64::try_from(number) {
            Ok(number) => self.serialize_u64(number),
            Err(_) => self.collect_str(&number),
        }
    }

    fn serialize_char(self, character: char) -> Written {
        self.serialize_str(character.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Written {
        let length = u32::try_from(text.len()).map_err(<TapeError as ser::Error>::custom)?;
        let words = [self.word(Tag::Text, length), self.writer.tape.text.len() as u64];
        self.writer.tape.words.extend(words);
        self.writer.tape.text.push_str(text);
        Ok(())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Written {
        self.collect_seq(bytes)
    }

    #[inline]
    fn serialize_none(self) -> Written {
        self.narrow(Tag::None, 0)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        self.open(Tag::Some, 0)?.item(value)
    }

    #[inline]
    fn serialize_unit(self) -> Written {
        self.narrow(Tag::Unit, 0)
    }

    #[inline]
    fn serialize_unit_struct(self, name: &'static str) -> Written {
        let id = self.writer.id_of(name);
        self.narrow(Tag::Name, id)
    }

    #[inline]
    fn serialize_unit_variant(self, _: &'static str, _: u32, name: &'static str) -> Written {
        self.serialize_unit_struct(name)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Written {
        value.serialize(self)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Written {
        self.variant(name)?.item(value)
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Self, TapeError> {
        self.open(Tag::Sequence, 0)
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Written {
        let mut parts = self.open(if is_hash_set::<I>() { Tag::Set } else { Tag::Sequence }, 0)?;
        items.into_iter().try_for_each(|item| parts.item(&item))
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Self, TapeError> {
        self.open(Tag::Tuple, 0)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Self, TapeError> {
        self.open(Tag::Tuple, 0)
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Self, TapeError> {
        self.variant(name)?.open(Tag::Tuple, 0)
    }

    #[inline]
    fn serialize_map(self, length: Option<usize>) -> Result<Self, TapeError> {
        self.open(if length.is_some() { Tag::Map } else { Tag::Flattened }, 0)
    }

    #[inline]
    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(
        self,
        entries: I,
    ) -> Written {
        let mut parts = self.open(Tag::Map, 0)?;
        entries
            .into_iter()
            .try_for_each(|(key, value)| parts.item(&key).and_then(|()| parts.item(&value)))
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Self, TapeError> {
        self.open(Tag::Struct, 0)
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Self, TapeError> {
        self.variant(name)?.open(Tag::Struct, 0)
    }
}

macro_rules! compounds {
    ($($trait:ident { $($method:ident($($name:ident)?) => $write:ident),+ })*) => {$(
        impl ser::$trait for Part<'_> {
            type Ok = ();
            type Error = TapeError;

            $(
                #[inline(always)]
                fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Written {
                    self.$write($($name,)? value)
                }
            )+

            #[inline]
            fn end(self) -> Written {
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() => item }
    SerializeTuple { serialize_element() => item }
    SerializeTupleStruct { serialize_field() => item }
    SerializeTupleVariant { serialize_field() => item }
    SerializeMap { serialize_key() => item, serialize_value() => item }
    SerializeStruct { serialize_field(name) => field }
    SerializeStructVariant { serialize_field(name) => field }
}
