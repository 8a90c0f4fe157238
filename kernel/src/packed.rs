//! The encoding of structured blobs: MessagePack with named fields, which a later version can
//! still read after it has gained some.
//!
//! A blob's bytes are its address, and addresses are in the world's hash. So a field that a struct
//! has gained since its [`layout!`](crate::layout) was released is written only where it is not the default.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde::ser::{Error, Impossible, SerializeStruct, Serializer};

/// Appends a value's bytes.
pub fn encode(value: &impl Serialize, bytes: &mut Vec<u8>) {
    rmp_serde::encode::write_named(bytes, value).expect("plain data can be written to memory");
}

/// Reads one value, and leaves `bytes` at what follows it.
pub fn decode<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, String> {
    rmp_serde::from_read(bytes).map_err(|error| error.to_string())
}

/// Says which field a struct ended with when it was first released, which never changes. New
/// fields go after that one. The struct derives serde's traits with `#[serde(default, remote = "Self")]`.
#[macro_export]
macro_rules! layout {
    ($type:ty, up to $last:ident) => {
        impl $crate::packed::Layout for $type {
            const LAST_RELEASED: &'static str = {
                _ = std::mem::offset_of!($type, $last);
                stringify!($last)
            };

            fn serialize_whole<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                Self::serialize(self, to)
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                static DEFAULTS: std::sync::OnceLock<$crate::packed::Fields> =
                    std::sync::OnceLock::new();
                let defaults =
                    DEFAULTS.get_or_init(|| $crate::packed::new_fields(&Self::default()));
                $crate::packed::serialize_without(self, defaults, to)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                Self::deserialize(from)
            }
        }
    };
}

/// What `layout!` knows of a struct.
#[doc(hidden)]
pub trait Layout {
    const LAST_RELEASED: &'static str;

    /// Writes every field.
    fn serialize_whole<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error>;
}

/// Some fields' names, each with its encoded value.
#[doc(hidden)]
pub type Fields = Vec<(&'static str, Vec<u8>)>;

/// The fields after the last released one.
#[doc(hidden)]
pub fn new_fields<T: Layout>(value: &T) -> Fields {
    let collector = NewFields { after: Some(T::LAST_RELEASED), fields: Vec::new() };
    value.serialize_whole(OfStruct(|_, _| Ok(collector))).expect("a layout is a struct's")
}

/// Leaves out the new fields that are as in `defaults`.
#[doc(hidden)]
pub fn serialize_without<T: Layout, S: Serializer>(
    value: &T,
    defaults: &Fields,
    to: S,
) -> Result<S::Ok, S::Error> {
    if defaults.is_empty() {
        return value.serialize_whole(to);
    }
    let mut omitted = new_fields(value);
    omitted.retain(|field| defaults.contains(field));
    value.serialize_whole(OfStruct(|name, length: usize| {
        Ok(Omitting { to: to.serialize_struct(name, length - omitted.len())?, omitted })
    }))
}

struct NewFields {
    /// Until that field has come.
    after: Option<&'static str>,
    fields: Fields,
}

impl SerializeStruct for NewFields {
    type Ok = Fields;
    type Error = rmp_serde::encode::Error;

    fn serialize_field<T: ?Sized + Serialize>(
        &mut self,
        name: &'static str,
        value: &T,
    ) -> Result<(), Self::Error> {
        match self.after {
            Some(_) => self.after = self.after.filter(|last| *last != name),
            None => self.fields.push((name, rmp_serde::to_vec_named(value)?)),
        }
        Ok(())
    }

    fn end(self) -> Result<Fields, Self::Error> {
        Ok(self.fields)
    }
}

struct Omitting<S> {
    to: S,
    omitted: Fields,
}

impl<S: SerializeStruct> SerializeStruct for Omitting<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    fn serialize_field<T: ?Sized + Serialize>(
        &mut self,
        name: &'static str,
        value: &T,
    ) -> Result<(), S::Error> {
        match self.omitted.iter().any(|(omitted, _)| *omitted == name) {
            true => self.to.skip_field(name),
            false => self.to.serialize_field(name, value),
        }
    }

    fn end(self) -> Result<S::Ok, S::Error> {
        self.to.end()
    }
}

/// A serializer of nothing but a struct, whose fields go to what a function makes of its name and length.
struct OfStruct<F>(F);

macro_rules! refuse {
    ($($method:ident $(<$value:ident>)? ($($argument:ty),*) -> $ok:ident;)*) => {$(
        fn $method $(<$value: ?Sized + Serialize>)? (self, $(_: $argument),*) -> Result<Self::$ok, S::Error> {
            Err(S::Error::custom("it is not a struct"))
        }
    )*};
}

impl<S: SerializeStruct, F> Serializer for OfStruct<F>
where
    F: FnOnce(&'static str, usize) -> Result<S, S::Error>,
{
    type Ok = S::Ok;
    type Error = S::Error;
    type SerializeStruct = S;
    type SerializeSeq = Impossible<S::Ok, S::Error>;
    type SerializeTuple = Self::SerializeSeq;
    type SerializeTupleStruct = Self::SerializeSeq;
    type SerializeTupleVariant = Self::SerializeSeq;
    type SerializeMap = Self::SerializeSeq;
    type SerializeStructVariant = Self::SerializeSeq;

    fn serialize_struct(self, name: &'static str, length: usize) -> Result<S, S::Error> {
        self.0(name, length)
    }

    refuse! {
        serialize_bool(bool) -> Ok; serialize_char(char) -> Ok;
        serialize_i8(i8) -> Ok; serialize_i16(i16) -> Ok; serialize_i32(i32) -> Ok; serialize_i64(i64) -> Ok;
        serialize_u8(u8) -> Ok; serialize_u16(u16) -> Ok; serialize_u32(u32) -> Ok; serialize_u64(u64) -> Ok;
        serialize_f32(f32) -> Ok; serialize_f64(f64) -> Ok;
        serialize_str(&str) -> Ok; serialize_bytes(&[u8]) -> Ok;
        serialize_none() -> Ok; serialize_some<T>(&T) -> Ok;
        serialize_unit() -> Ok; serialize_unit_struct(&'static str) -> Ok;
        serialize_unit_variant(&'static str, u32, &'static str) -> Ok;
        serialize_newtype_struct<T>(&'static str, &T) -> Ok;
        serialize_newtype_variant<T>(&'static str, u32, &'static str, &T) -> Ok;
        serialize_seq(Option<usize>) -> SerializeSeq; serialize_map(Option<usize>) -> SerializeMap;
        serialize_tuple(usize) -> SerializeTuple;
        serialize_tuple_struct(&'static str, usize) -> SerializeTupleStruct;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> SerializeTupleVariant;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> SerializeStructVariant;
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Serialize)]
    struct Released {
        name: String,
        lit: bool,
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    struct Lamp {
        name: String,
        lit: bool,
        casts_shadows: bool,
        parts: Vec<Lamp>,
    }

    layout!(Lamp, up to lit);

    impl Default for Lamp {
        fn default() -> Self {
            Self { name: String::new(), lit: false, casts_shadows: true, parts: Vec::new() }
        }
    }

    fn bytes(value: &impl Serialize) -> Vec<u8> {
        let mut bytes = Vec::new();
        encode(value, &mut bytes);
        bytes
    }

    #[test]
    fn new_fields_leave_the_bytes_alone_at_their_defaults_and_are_kept_otherwise() {
        let released = bytes(&Released { name: String::new(), lit: false });
        assert_eq!(bytes(&Lamp::default()), released);
        let dark = || Lamp { casts_shadows: false, ..Lamp::default() };
        for lamp in [Lamp::default(), dark(), Lamp { parts: vec![dark()], ..Lamp::default() }] {
            assert_eq!(decode::<Lamp>(&mut &bytes(&lamp)[..]), Ok(lamp));
        }
    }
}
