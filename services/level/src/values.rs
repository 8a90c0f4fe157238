//! TOML values as numbers, places, phrases and data.

use glam::Vec3;
use tintype_kernel::Text;
use toml::Spanned;
use toml::de::DeValue;

use crate::datum::Datum;
use crate::limits::MAX_METRES;
use crate::phrase::{Language, Phrase};

pub(crate) fn number(value: &DeValue) -> Option<f32> {
    let number = match value {
        DeValue::Integer(n) => i64::from_str_radix(n.as_str(), n.radix()).ok()? as f32,
        DeValue::Float(x) => x.as_str().parse().ok()?,
        _ => return None,
    };
    // Adding zero turns -0 into 0, which would hash differently.
    number.is_finite().then_some(number + 0.0)
}

pub(crate) fn vector(value: &DeValue) -> Option<Vec3> {
    let [x, y, z] = &value.as_array()?[..] else { return None };
    Some(Vec3::new(number(x.get_ref())?, number(y.get_ref())?, number(z.get_ref())?))
}

pub(crate) fn places(value: &DeValue) -> Option<Vec<Vec3>> {
    let place = |item: &Spanned<DeValue>| {
        vector(item.get_ref()).filter(|place| place.abs().max_element() <= MAX_METRES)
    };
    value.as_array().filter(|items| items.len() <= 256)?.iter().map(place).collect()
}

pub(crate) const DATUM: &str =
    "a number, true or false, three numbers, a name, or a list of names or of places";

pub(crate) fn datum(value: &DeValue) -> Option<Datum> {
    let names = || -> Option<Vec<Text>> {
        value.as_array()?.iter().map(|item| Some(item.get_ref().as_str()?.trim().into())).collect()
    };
    (number(value).map(Datum::Number))
        .or_else(|| value.as_bool().map(Datum::Flag))
        .or_else(|| value.as_str().map(|name| Datum::name(name.trim())))
        .or_else(|| vector(value).map(Datum::Vector))
        .or_else(|| names().map(Datum::Names))
        .or_else(|| places(value).map(Datum::Path))
}

const MAX_PHRASE_CHARS: usize = 2000;
pub(crate) const PHRASE: &str =
    "text in quotes, or `{ en = \"…\", zh = \"…\" }`, of at most 2000 characters";

pub(crate) fn phrase(value: &DeValue) -> Option<Phrase> {
    let text = |value: &DeValue| {
        value.as_str().filter(|text| text.chars().count() <= MAX_PHRASE_CHARS).map(Text::from)
    };
    let texts = match value.as_table() {
        Some(table) => table
            .iter()
            .map(|(code, value)| {
                Some((Language::from_name(code.get_ref())?, text(value.get_ref())?))
            })
            .collect(),
        None => Some([(Language::English, text(value)?)].into()),
    };
    texts.map(Phrase).filter(|phrase| !phrase.0.is_empty())
}
