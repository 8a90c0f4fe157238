//! What stands after a condition's operator, and how a value compares with it.

use std::cmp::Ordering;

use tintype_kernel::{Domain, FieldType, Text, Value};

use crate::ConditionError;
use crate::path::{variant, word::Word};
use crate::text::suggest;

/// How far apart two fractional numbers may be and still be `==`.
pub(super) const TOLERANCE: f64 = 1e-4;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Literal {
    /// `none`.
    Unset,
    Truth(bool),
    /// A number for a field of whole ones, which no `f64` could tell apart beyond 2^53.
    Exact {
        floor: i128,
        has_fraction: bool,
        /// Whether the field's bits are those of a `u64`.
        unsigned: bool,
    },
    Fractional(f64),
    /// Text that the field is known to be able to hold.
    Choice(Text),
    /// Text for a field that can hold any.
    Text(Word),
    /// For a value whose type is not known, all that it could mean.
    Either(Vec<Literal>),
}

impl Literal {
    /// With no `domain`, any value of the type is taken to be possible.
    pub(super) fn parse(
        text: &str,
        holds: FieldType,
        domain: Option<&Domain>,
    ) -> Result<Self, ConditionError> {
        let may_be_unset = domain.is_none_or(|domain| domain.optional);
        let not_a_number = || match text.eq_ignore_ascii_case("nan") {
            true => "nothing equals NaN; test for it with `nan(PATH)`".into(),
            false => format!("`{text}` is not a number").into(),
        };
        match (holds, text.to_lowercase().as_str()) {
            (_, "none") if may_be_unset => Ok(Self::Unset),
            (FieldType::Text, _) => Self::text(Word::parse(text)?, domain),
            (_, "none") => Err("this field is always set, so it is never `none`".into()),
            (FieldType::Int, _) => Self::exact(text, domain).ok_or_else(not_a_number),
            (FieldType::Float | FieldType::Double, _) => {
                finite(text).map(Self::Fractional).ok_or_else(not_a_number)
            }
            (FieldType::Any | FieldType::Unset, word) => {
                let types = [FieldType::Int, FieldType::Double, FieldType::Bool];
                let mut meanings = Vec::from_iter(
                    types.into_iter().flat_map(|holds| Self::parse(text, holds, None)),
                );
                if word == "nan" {
                    return Err(not_a_number());
                }
                meanings.push(Self::text(Word::parse(text)?, None)?);
                Ok(Self::Either(meanings))
            }
            (FieldType::Bool, truth @ ("true" | "false")) => Ok(Self::Truth(truth == "true")),
            (FieldType::Bool, _) => Err(format!("`{text}` is not `true` or `false`").into()),
            _ if may_be_unset => Err("this field can only be compared with `none`".into()),
            _ => Err("a list or a blob cannot be compared; a list has `[N]`, `[*]` and `count(…)`"
                .into()),
        }
    }

    fn exact(text: &str, domain: Option<&Domain>) -> Option<Self> {
        let number = finite(text)?;
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let (floor, has_fraction) = match whole.parse::<i128>() {
            Ok(whole) if !fraction.contains(['e', 'E']) => {
                let has_fraction = fraction.contains(|digit| digit != '0');
                (whole.saturating_sub((has_fraction && number < 0.0).into()), has_fraction)
            }
            _ => (number.floor() as i128, number.fract() != 0.0),
        };
        let unsigned = domain.map_or(floor > i64::MAX.into(), |domain| domain.unsigned);
        Some(Self::Exact { floor, has_fraction, unsigned })
    }

    fn text(word: Word, domain: Option<&Domain>) -> Result<Self, ConditionError> {
        let text = &word.text;
        if !word.is_quoted && text.contains(['=', '<', '>']) {
            return Err(
                format!("`{text}` is not one value; if it is text, put it in quotes").into()
            );
        }
        match domain {
            Some(domain) if domain.color => match color(text) {
                Some(color) => Ok(Self::Choice(color.into())),
                None => Err(format!("`{text}` is not a colour, such as \"#c8c0b0\"").into()),
            },
            Some(Domain { choices, optional, .. }) if !choices.is_empty() => {
                match choices.iter().find(|choice| choice.eq_ignore_ascii_case(text)) {
                    Some(choice) => Ok(Self::Choice(choice.clone())),
                    None => {
                        let words = choices.iter().map(|choice| &**choice);
                        let suggestion = suggest(text, words.chain(optional.then_some("none")));
                        Err(format!("this field is never `{text}`; {suggestion}").into())
                    }
                }
            }
            _ => Ok(Self::Text(word)),
        }
    }

    pub(super) fn is_number(&self) -> bool {
        match self {
            Self::Either(meanings) => meanings.iter().any(Self::is_number),
            _ => matches!(self, Self::Exact { .. } | Self::Fractional(_)),
        }
    }

    pub(super) fn equals(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Either(meanings), _) => meanings.iter().any(|meaning| meaning.equals(value)),
            (Self::Unset, Value::None) => true,
            // A choice may be called `none` too.
            (Self::Unset, Value::Text(text)) => &**text == "none",
            (Self::Truth(wanted), Value::Bool(truth)) => wanted == truth,
            (Self::Choice(wanted) | Self::Text(Word { text: wanted, .. }), Value::Text(text)) => {
                text.eq_ignore_ascii_case(wanted)
            }
            (Self::Text(_), _) if let Some((name, _)) = variant(value) => self.equals(name),
            // A dump shows the upper half of a `u64` as negative numbers, and people copy those.
            (&Self::Exact { floor, has_fraction: false, .. }, &Value::Int(bits))
                if floor == i128::from(bits) =>
            {
                true
            }
            (Self::Fractional(wanted), Value::Float(_) | Value::Double(_))
                if value.number().is_some_and(|x| (x - wanted).abs() <= TOLERANCE) =>
            {
                true
            }
            _ => self.order_of(value) == Some(Ordering::Equal),
        }
    }

    /// How a value stands to this, if both are numbers.
    pub(super) fn order_of(&self, value: &Value) -> Option<Ordering> {
        match (self, value) {
            (&Self::Exact { floor, has_fraction, unsigned }, &Value::Int(bits)) => {
                let whole: i128 = if unsigned { bits.cast_unsigned().into() } else { bits.into() };
                Some((whole, false).cmp(&(floor, has_fraction)))
            }
            (&Self::Exact { floor, has_fraction, .. }, &Value::Uint(whole)) => {
                Some((whole.into(), false).cmp(&(floor, has_fraction)))
            }
            (Self::Either(meanings), _) => meanings.iter().find_map(|it| it.order_of(value)),
            (Self::Fractional(wanted), Value::Double(x)) => x.partial_cmp(wanted),
            // `0.1` means the `f32` that is shown as that.
            (&Self::Fractional(wanted), Value::Float(x)) if (wanted as f32).is_finite() => {
                x.partial_cmp(&(wanted as f32))
            }
            (Self::Fractional(wanted), &Value::Float(x)) => f64::from(x).partial_cmp(wanted),
            _ => None,
        }
    }
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// `#rrggbb`, from that or from `#rgb`.
fn color(text: &str) -> Option<String> {
    let digits = text.strip_prefix('#').filter(|d| d.bytes().all(|b| b.is_ascii_hexdigit()))?;
    match digits.len() {
        3 => Some(['#'].into_iter().chain(digits.chars().flat_map(|digit| [digit; 2])).collect()),
        6 => Some(text.into()),
        _ => None,
    }
}
