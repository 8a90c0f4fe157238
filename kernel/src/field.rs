//! The Rust types that a row's fields may have.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::{BlobId, FieldType, PlayerId, RowId, Text, Tick, Value, WorldTick};

/// Which values of its [type](FieldType) a field can hold. With it, a tool can refuse a question
/// whose answer is always the same.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Domain {
    /// Whether it may be unset.
    #[serde(skip_serializing_if = "Not::not")]
    pub optional: bool,
    /// Whether its `i64` has the bits of a `u64`.
    #[serde(skip_serializing_if = "Not::not")]
    pub unsigned: bool,
    /// Whether its text is always `#rrggbb`.
    #[serde(skip_serializing_if = "Not::not")]
    pub color: bool,
    /// If there are any, its text is one of these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Text>,
}

impl Domain {
    /// That of text which is one of some names.
    pub fn of_choices(names: impl IntoIterator<Item = &'static str>) -> Self {
        Self { choices: names.into_iter().map(Text::from).collect(), ..Self::default() }
    }

    /// That of text which is a colour.
    pub fn of_colors() -> Self {
        Self { color: true, ..Self::default() }
    }
}

/// What a field is for, which matters where two levels number their rows differently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// It says something of its own.
    #[default]
    Plain,
    /// It holds the ids of rows.
    Reference,
    /// It only counts or indexes what other fields say.
    Bookkeeping,
}

impl Role {
    pub(crate) fn is_plain(&self) -> bool {
        *self == Self::Plain
    }
}

/// A type that can be stored in a table.
pub trait Field: Default {
    /// What [`Self::to_value`] gives.
    const TYPE: FieldType;
    /// What its values are for.
    const ROLE: Role = Role::Plain;
    /// Which values of that type it gives.
    fn domain() -> Domain {
        Domain::default()
    }
    /// Converts for storage.
    fn to_value(&self) -> Value;
    /// Converts back, if the value is of this type.
    fn from_value(value: &Value) -> Option<Self>;

    /// Whether [`Self::to_value`] would give this. A type whose conversion allocates can tell for less.
    fn is_stored_as(&self, value: &Value) -> bool {
        self.to_value() == *value
    }
}

macro_rules! fields {
    ($($type:ty: $variant:ident $($flag:ident)? $(+ $role:ident)?, $x:ident => $to:expr, $from:expr;)*) => {$(
        impl Field for $type {
            const TYPE: FieldType = FieldType::$variant;
            $(const ROLE: Role = Role::$role;)?

            $(fn domain() -> Domain {
                Domain { $flag: true, ..Domain::default() }
            })?

            #[inline]
            fn to_value(&self) -> Value {
                let $x = self;
                Value::$variant($to)
            }

            #[inline]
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
    u64: Int unsigned, x => x.cast_signed(), x.cast_unsigned();
    RowId: Int unsigned + Reference, x => x.0.cast_signed(), RowId(x.cast_unsigned());
    Tick: Int unsigned, x => x.0.cast_signed(), Tick(x.cast_unsigned());
    WorldTick: Int unsigned, x => x.0.cast_signed(), WorldTick(x.cast_unsigned());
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
    const ROLE: Role = T::ROLE;

    fn domain() -> Domain {
        Domain { optional: true, ..T::domain() }
    }

    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::None, T::to_value)
    }

    fn from_value(value: &Value) -> Option<Self> {
        Some(T::from_value(value))
    }

    fn is_stored_as(&self, value: &Value) -> bool {
        self.as_ref().map_or(matches!(value, Value::None), |it| it.is_stored_as(value))
    }
}

impl<T: Field> Field for Vec<T> {
    const TYPE: FieldType = FieldType::List;
    const ROLE: Role = T::ROLE;

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: &Value) -> Option<Self> {
        let Value::List(items) = value else { return None };
        items.iter().map(T::from_value).collect()
    }

    fn is_stored_as(&self, value: &Value) -> bool {
        matches!(value, Value::List(items) if items.len() == self.len()
            && self.iter().zip(&**items).all(|(own, item)| own.is_stored_as(item)))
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

            fn domain() -> $crate::Domain {
                $crate::Domain::of_choices([$($text),+])
            }

            fn to_value(&self) -> $crate::Value {
                $crate::Value::Text(self.name().into())
            }

            fn from_value(value: &$crate::Value) -> Option<Self> {
                let $crate::Value::Text(name) = value else { return None };
                Self::from_name(name)
            }

            fn is_stored_as(&self, value: &$crate::Value) -> bool {
                matches!(value, $crate::Value::Text(name) if **name == *self.name())
            }
        }
    };
}
