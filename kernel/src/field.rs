//! The Rust types that a row's fields may have.

use serde::{Deserialize, Serialize};

use crate::{BlobId, PlayerId, RowId, Text, Tick, Value, WorldTick};

/// Which kind of [`Value`] a field holds when it is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "each is the `Value` variant of the same name")]
pub enum FieldType {
    Bool,
    Int,
    Float,
    Vec2,
    Vec3,
    Vec4,
    Text,
    Blob,
    List,
}

/// A type that can be stored in a table.
pub trait Field: Default {
    /// What [`Self::to_value`] gives.
    const TYPE: FieldType;
    /// Converts for storage.
    fn to_value(&self) -> Value;
    /// Converts back, if the value is of this type.
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! fields {
    ($($type:ty: $variant:ident, $x:ident => $to:expr, $from:expr;)*) => {$(
        impl Field for $type {
            const TYPE: FieldType = FieldType::$variant;

            fn to_value(&self) -> Value {
                let $x = self;
                Value::$variant($to)
            }

            fn from_value(value: &Value) -> Option<Self> {
                let Value::$variant($x) = value else { return None };
                Some($from)
            }
        }
    )*};
}

fields! {
    bool: Bool, x => *x, *x;
    i64: Int, x => *x, *x;
    i32: Int, x => (*x).into(), (*x).try_into().ok()?;
    u32: Int, x => (*x).into(), (*x).try_into().ok()?;
    u64: Int, x => x.cast_signed(), x.cast_unsigned();
    RowId: Int, x => x.0.cast_signed(), RowId(x.cast_unsigned());
    Tick: Int, x => x.0.cast_signed(), Tick(x.cast_unsigned());
    WorldTick: Int, x => x.0.cast_signed(), WorldTick(x.cast_unsigned());
    PlayerId: Int, x => x.0.into(), PlayerId((*x).try_into().ok()?);
    f32: Float, x => *x, *x;
    [f32; 2]: Vec2, x => *x, *x;
    [f32; 3]: Vec3, x => *x, *x;
    [f32; 4]: Vec4, x => *x, *x;
    Text: Text, x => x.clone(), x.clone();
    BlobId: Blob, x => *x, *x;
}

#[cfg(feature = "glam")]
fields! {
    glam::Vec2: Vec2, x => x.to_array(), Self::from_array(*x);
    glam::Vec3: Vec3, x => x.to_array(), Self::from_array(*x);
    glam::Vec4: Vec4, x => x.to_array(), Self::from_array(*x);
    glam::Quat: Vec4, x => x.to_array(), Self::from_array(*x);
}

impl<T: Field> Field for Option<T> {
    const TYPE: FieldType = T::TYPE;

    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::None, T::to_value)
    }

    fn from_value(value: &Value) -> Option<Self> {
        Some(T::from_value(value))
    }
}

impl<T: Field> Field for Vec<T> {
    const TYPE: FieldType = FieldType::List;

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: &Value) -> Option<Self> {
        let Value::List(items) = value else { return None };
        items.iter().map(T::from_value).collect()
    }
}

/// Declares an enum that tables store by name, so that recordings read well and outlive a
/// reordering. The first variant is the default.
///
/// ```
/// tintype_kernel::choice! {
///     enum Suit {
///         Hearts = "hearts",
///         Spades = "spades",
///     }
/// }
/// assert_eq!(Suit::from_name("spades"), Some(Suit::Spades));
/// assert_eq!(Suit::default().name(), "hearts");
/// ```
#[macro_export]
macro_rules! choice {
    (
        $(#[$meta:meta])*
        $vis:vis enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)+ }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        $(#[$meta])*
        $vis enum $name { $($(#[$variant_meta])* $variant,)+ }

        impl $name {
            /// Every choice, in the order declared.
            $vis const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The name under which this choice is stored.
            $vis fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)+ }
            }

            /// The choice with this name.
            $vis fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|choice| choice.name() == name)
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::ALL[0]
            }
        }

        impl $crate::Field for $name {
            const TYPE: $crate::FieldType = $crate::FieldType::Text;

            fn to_value(&self) -> $crate::Value {
                $crate::Value::Text(self.name().into())
            }

            fn from_value(value: &$crate::Value) -> Option<Self> {
                let $crate::Value::Text(name) = value else { return None };
                Self::from_name(name)
            }
        }
    };
}
