//! Reads the keys of one TOML table, noting each problem and going on to the next.

use std::cell::RefCell;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;
use std::sync::LazyLock;

use glam::Vec3;
use serde_json::{Value, json};
use tintype_kernel::Text;
use tintype_replay::text::suggest;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::arrays::Member;
use super::findings::Findings;
use super::limits::{MAX_NAMES, MAX_WORD};
use crate::camera::Datum;
use crate::words::{Language, Phrase};
use crate::{Color, Filter, Pose};

/// The furthest from the origin that anything may be put, and the largest that it may be.
pub(super) const MAX_METRES: f32 = 1e6;
/// The most characters in a text for players.
const MAX_TEXT: usize = 2000;
/// What a survey finds in place of each table that is missing.
static EMPTY: LazyLock<DeTable<'static>> = LazyLock::new(DeTable::new);

/// A name, and where it was written.
#[derive(Clone)]
pub(super) struct Reference {
    pub name: Text,
    pub span: Option<Range<usize>>,
}

/// A table. When it is dropped, every key that nobody asked for is reported as unknown.
#[derive(Clone)]
pub(super) struct Section<'a> {
    table: &'a DeTable<'a>,
    span: Range<usize>,
    /// What messages call it.
    title: String,
    pub findings: &'a Findings<'a>,
    /// The keys that lead to it.
    path: Vec<&'static str>,
    /// If it stands for several things, which of them this is.
    pub member: Option<Member>,
    /// Shared by all those.
    known: Rc<RefCell<Vec<&'a str>>>,
}

impl Drop for Section<'_> {
    fn drop(&mut self) {
        let known = self.known.borrow();
        for key in self.table.keys().filter(|key| {
            Rc::strong_count(&self.known) == 1
                && !self.findings.is_full()
                && !known.contains(&&**key.get_ref())
        }) {
            let (name, title) = (key.get_ref(), &self.title);
            let message =
                format!("unknown key `{name}` in {title}; {}", suggest(name, known.iter()));
            // Modelling programs and their add-ons leave properties of their own.
            let report: fn(_, _, String) = if self.findings.bundle.is_in_scene(&key.span()) {
                Findings::warn
            } else {
                Findings::error
            };
            report(self.findings, Some(key.span()), message);
        }
    }
}

impl<'a> Section<'a> {
    pub(super) fn new(
        table: &'a DeTable<'a>,
        span: Range<usize>,
        title: String,
        findings: &'a Findings<'a>,
    ) -> Self {
        Self { table, span, title, findings, path: Vec::new(), member: None, known: Rc::default() }
    }

    fn inner(
        &self,
        key: &'static str,
        table: &'a DeTable<'a>,
        span: Range<usize>,
        title: String,
    ) -> Self {
        let mut inner = Self::new(table, span, title, self.findings);
        inner.path = self
            .findings
            .survey
            .iter()
            .flat_map(|_| self.path.iter().copied().chain([key]))
            .collect();
        inner
    }

    pub(super) fn into_members(self, members: impl Iterator<Item = Member>) -> Vec<Self> {
        let one = |member| {
            let mut one = self.clone();
            one.member = Some(member);
            one
        };
        members.map(one).collect()
    }

    /// Tells a survey something of a key.
    fn note(&self, key: &str, facts: impl FnOnce() -> Value) {
        if let Some(survey) = &self.findings.survey {
            survey.note(&self.path, key, facts());
        }
    }

    /// In a survey, an empty table in place of one that is missing.
    fn blank(&self, key: &str) -> Option<&'a DeTable<'a>> {
        (self.findings.survey.is_some() && !self.table.contains_key(key)).then(|| &*EMPTY)
    }

    pub(super) fn is_list(&self, key: &str) -> bool {
        self.table.get(key).is_some_and(|value| value.get_ref().is_array())
    }

    pub(super) fn has(&self, key: &'static str) -> bool {
        self.value(key).is_some()
    }

    /// Where a key's value is, or the table itself if it lacks the key.
    pub(super) fn span_of(&self, key: &str) -> Option<Range<usize>> {
        Some(self.table.get(key).map_or(self.span.clone(), Spanned::span))
    }

    pub(super) fn error(&self, key: &str, message: impl Into<String>) {
        self.findings.error(self.span_of(key), message);
    }

    /// Warns of a key that is there, but does nothing `unless` something else is.
    pub(super) fn needs(&self, key: &'static str, unless: bool, what: &str) {
        if self.has(key) && !unless {
            self.findings.warn(self.span_of(key), format!("`{key}` does nothing without {what}"));
        }
    }

    pub(super) fn require(&self, key: &'static str, example: &str) {
        if !self.has(key) {
            self.error(key, format!("{} needs `{key}`, as in `{key} = {example}`", self.title));
        }
    }

    /// `[key]`, or an inline table.
    pub(super) fn section(&self, key: &'static str) -> Option<Self> {
        self.note(key, || json!({ "type": "object" }));
        let table = self
            .read(key, &format!("a table, as in `{key} = {{ … }}`"), DeValue::as_table)
            .or(self.blank(key))?;
        Some(self.inner(key, table, self.span_of(key)?, format!("`{key}`")))
    }

    /// Each `[[key]]`.
    pub(super) fn sections(&self, key: &'static str) -> Vec<Self> {
        let section =
            |item: &'a Spanned<DeValue<'a>>| Some((item.get_ref().as_table()?, item.span()));
        let tables = |value: &'a DeValue<'a>| {
            value.as_array()?.iter().map(section).collect::<Option<Vec<_>>>()
        };
        let expected = if self.span == (0..0) {
            format!("a list of tables, each headed `[[{key}]]`")
        } else {
            format!("a list of tables, as in `{key} = [{{ … }}]`")
        };
        let tables = self.read(key, &expected, tables);
        self.note(key, || json!({ "type": "array" }));
        let tables = tables.into_iter().flatten().chain(self.blank(key).map(|table| (table, 0..0)));
        tables.map(|(table, span)| self.inner(key, table, span, format!("`[[{key}]]`"))).collect()
    }

    /// A text for players: in English, or as a table with one for each language.
    pub(super) fn phrase(&self, key: &'static str) -> Option<Phrase> {
        self.note(key, || json!({ "type": ["string", "object"], "properties": Value::from_iter(Language::ALL.iter().map(|language| (language.name(), json!({ "type": "string" })))) }));
        let text = |value: &DeValue| {
            value.as_str().filter(|text| text.chars().count() <= MAX_TEXT).map(Text::from)
        };
        let phrase = |value: &DeValue| match value.as_table() {
            Some(table) => table
                .iter()
                .map(|(code, value)| {
                    Some((Language::from_name(code.get_ref())?, text(value.get_ref())?))
                })
                .collect(),
            None => Some([(Language::English, text(value)?)].into()),
        };
        let expected = format!(
            "text in quotes, or `{{ en = \"…\", zh = \"…\" }}`, of at most {MAX_TEXT} characters"
        );
        self.read(key, &expected, |value| {
            phrase(value).map(Phrase).filter(|phrase| !phrase.0.is_empty())
        })
    }

    /// Reads `title`, which players see in place of a name.
    pub(super) fn title(&self, name: &Text) {
        let title = self.phrase("title");
        self.findings.phrases.borrow_mut().0.extend(title.map(|title| (name.clone(), title)));
    }

    /// Reads a text for players, but gives the English and leaves the rest in the level's phrasebook.
    pub(super) fn words(&self, key: &'static str) -> Option<Text> {
        let phrase = self.phrase(key)?;
        let english = Text::from(phrase.in_language(Language::English));
        self.findings
            .phrases
            .borrow_mut()
            .0
            .extend((phrase.0.len() > 1).then(|| (english.clone(), phrase)));
        Some(english)
    }

    pub(super) fn text(&self, key: &'static str) -> Option<&'a str> {
        self.note(key, || json!({ "type": "string" }));
        self.read(key, "text in quotes", DeValue::as_str).filter(|text| self.is_short(key, text))
    }

    /// A list of texts, or just one.
    pub(super) fn texts(&self, key: &'static str) -> Option<Vec<&'a str>> {
        self.note(key, || json!({ "type": ["string", "array"] }));
        let texts = |value: &'a DeValue<'a>| match value.as_str() {
            Some(text) => Some(vec![text.trim()]),
            None => {
                value.as_array()?.iter().map(|item| Some(item.get_ref().as_str()?.trim())).collect()
            }
        };
        let texts =
            self.read(key, "a text or a list of them, as in [\"red\", \"heavy\"]", texts)?;
        if texts.len() > MAX_NAMES {
            self.error(
                key,
                format!("`{key}` lists at most {MAX_NAMES}; a tag stands for many objects"),
            );
            return None;
        }
        texts.iter().all(|text| self.is_short(key, text)).then_some(texts)
    }

    fn is_short(&self, key: &str, text: &str) -> bool {
        let is_short = text.chars().nth(MAX_WORD).is_none();
        if !is_short {
            self.error(key, format!("a text in `{key}` has at most {MAX_WORD} characters"));
        }
        is_short
    }

    pub(super) fn count(&self, key: &'static str, range: RangeInclusive<u32>) -> Option<u32> {
        self.note(
            key,
            || json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() }),
        );
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        let whole =
            |value| number(value).filter(|x| x.fract() == 0.0 && *x >= 0.0).map(|x| x as u32);
        self.read(key, &expected, |value| whole(value).filter(|count| range.contains(count)))
    }

    /// The name of something else in the level.
    pub(super) fn reference(&self, key: &'static str) -> Option<Reference> {
        self.note(key, || json!({ "type": "string" }));
        Some(Reference {
            name: self
                .read(key, "a name in quotes", DeValue::as_str)
                .filter(|name| self.is_short(key, name))?
                .trim()
                .into(),
            span: self.span_of(key),
        })
    }

    pub(super) fn references(&self, key: &'static str) -> Vec<Reference> {
        let names = self.texts(key).unwrap_or_default().into_iter();
        names.map(|name| Reference { name: name.into(), span: self.span_of(key) }).collect()
    }

    /// `position` and `rotation`.
    pub(super) fn pose(&self) -> Pose {
        let [yaw, pitch, roll] = self.vector("rotation").unwrap_or_default().to_array();
        let own = Pose::new(self.vector("position").unwrap_or_default(), yaw, pitch, roll);
        self.member.map_or(own, |member| member.pose)
    }

    /// `eye` and `target`, which must both be there.
    pub(super) fn view(&self) -> Option<Pose> {
        self.require("eye", "[0, 1.6, 0]");
        self.require("target", "[0, 1.6, -1]");
        let (eye, target) = (self.vector("eye"), self.vector("target"));
        let view = Pose::looking_at(eye?, target?);
        if view.is_none() {
            self.error("target", "`target` must not be where `eye` is");
        }
        view
    }

    /// `filter`: one, or a list from the lowest up.
    pub(super) fn filters(&self) -> Option<Vec<Filter>> {
        let known = |text| self.chosen("filter", text, Filter::ALL, Filter::name);
        let filters = Vec::from_iter(self.texts("filter")?.into_iter().filter_map(known));
        if filters.len() > Filter::MAX_STACKED {
            self.error(
                "filter",
                format!("at most {} filters lie on one another", Filter::MAX_STACKED),
            );
        }
        Some(filters)
    }

    pub(super) fn flag(&self, key: &'static str) -> Option<bool> {
        self.note(key, || json!({ "type": "boolean" }));
        // Some modelling programs have only numbers.
        let is_in_scene =
            self.span_of(key).is_some_and(|span| self.findings.bundle.is_in_scene(&span));
        self.read(key, "`true` or `false`", |value| {
            value.as_bool().or(number(value).filter(|_| is_in_scene).map(|x| x != 0.0))
        })
    }

    pub(super) fn number(&self, key: &'static str) -> Option<f32> {
        self.note(key, || json!({ "type": "number" }));
        self.read(key, "a number", number)
    }

    pub(super) fn number_in(&self, key: &'static str, range: RangeInclusive<f32>) -> Option<f32> {
        self.note(key, || json!({ "type": "number" }));
        let expected = format!("a number from {} to {}", range.start(), range.end());
        self.read(key, &expected, |value| number(value).filter(|x| range.contains(x)))
    }

    /// Three numbers, each within [`MAX_METRES`] of zero.
    pub(super) fn vector(&self, key: &'static str) -> Option<Vec3> {
        self.note(key, || json!({ "type": "array", "items": { "type": "number" }, "minItems": 3, "maxItems": 3 }));
        let within = |v: &Vec3| v.abs().max_element() <= MAX_METRES;
        let vector = self.read(key, "three numbers, as in [0, 1.5, -2]", vector)?;
        self.read(key, &format!("within {MAX_METRES} of zero"), |_| Some(vector).filter(within))
    }

    /// Two places or more.
    pub(super) fn polyline(&self, key: &'static str) -> Option<Vec<Vec3>> {
        self.note(key, || json!({ "type": "array" }));
        self.read(
            key,
            "from 2 to 256 places, not all the same, as in [[0, 0, 0], [0, 0, -4]]",
            |value| {
                places(value)
                    .filter(|places| places.windows(2).any(|pair| pair[0].distance(pair[1]) > 0.01))
            },
        )
    }

    /// Up to 256 places.
    pub(super) fn places(&self, key: &'static str) -> Option<Vec<Vec3>> {
        self.note(key, || json!({ "type": "array" }));
        self.read(key, "a list of up to 256 places, as in [[0, 2, 0]]", places)
    }

    pub(super) fn datum(&self, key: &'static str) -> Option<Datum> {
        self.read(key, DATUM, datum)
    }

    /// Every key that nobody has asked for yet, with its value.
    pub(super) fn data(&self) -> Vec<(Reference, Datum)> {
        let rest = Vec::from_iter(
            self.table.iter().filter(|(key, _)| !self.known.borrow().contains(&&**key.get_ref())),
        );
        let entry = |(key, value): (&'a Spanned<DeString<'a>>, &Spanned<DeValue>)| {
            let (name, datum) = (&**key.get_ref(), datum(value.get_ref()));
            self.known.borrow_mut().push(name);
            if datum.is_none() {
                self.error(name, format!("`{name}` must be {DATUM}"));
            }
            Some((Reference { name: name.into(), span: Some(value.span()) }, datum?))
        };
        rest.into_iter().filter_map(entry).collect()
    }

    /// A time in seconds, of up to an hour.
    pub(super) fn ticks(&self, key: &'static str) -> Option<u32> {
        self.number_in(key, 0.0..=3600.0)
            .map(|seconds| (seconds * tintype_kernel::Tick::RATE as f32).round() as u32)
    }

    /// A width and a height.
    pub(super) fn size(&self, key: &'static str) -> Option<glam::Vec2> {
        self.note(key, || json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 }));
        let side = |value: &Spanned<DeValue>| {
            number(value.get_ref()).filter(|side| (0.01..=1000.0).contains(side))
        };
        self.read(key, "a width and a height, each from 0.01 to 1000, as in [1.6, 2.6]", |value| {
            let [width, height] = &value.as_array()?[..] else { return None };
            Some(glam::Vec2::new(side(width)?, side(height)?))
        })
    }

    /// Three numbers, or one for all three.
    pub(super) fn factors(&self, key: &'static str) -> Option<Vec3> {
        self.note(key, || json!({ "type": ["number", "array"] }));
        let usable = |v: &Vec3| {
            v.abs().min_element() >= 1.0 / MAX_METRES && v.abs().max_element() <= MAX_METRES
        };
        let factors =
            |value| number(value).map(Vec3::splat).or_else(|| vector(value)).filter(usable);
        self.read(key, "one number or three, none of them 0", factors)
    }

    pub(super) fn color(&self, key: &'static str) -> Option<Color> {
        self.note(key, || json!({ "type": "string", "format": "color" }));
        self.read(key, "a colour, as in \"#c8c0b0\"", |value| Color::parse(value.as_str()?.trim()))
    }

    /// One of some named choices, in any letter case.
    pub(super) fn choice<T: Copy>(
        &self,
        key: &'static str,
        choices: &[T],
        name: fn(T) -> &'static str,
    ) -> Option<T> {
        self.note(
            key,
            || json!({ "examples": Vec::from_iter(choices.iter().map(|&choice| name(choice))) }),
        );
        self.chosen(key, self.text(key)?, choices, name)
    }

    fn chosen<T: Copy>(
        &self,
        key: &str,
        text: &str,
        choices: &[T],
        name: fn(T) -> &'static str,
    ) -> Option<T> {
        let found =
            choices.iter().copied().find(|&choice| name(choice).eq_ignore_ascii_case(text.trim()));
        if found.is_none() {
            let suggestion = suggest(text, choices.iter().map(|&choice| name(choice)));
            self.error(key, format!("`{key}` cannot be `{text}`; {suggestion}"));
        }
        found
    }

    fn value(&self, key: &'static str) -> Option<&'a Spanned<DeValue<'a>>> {
        self.note(key, || json!({}));
        let mut known = self.known.borrow_mut();
        if !known.contains(&key) {
            known.push(key);
        }
        self.table.get(key)
    }

    fn read<T>(
        &self,
        key: &'static str,
        expected: &str,
        convert: impl FnOnce(&'a DeValue<'a>) -> Option<T>,
    ) -> Option<T> {
        self.note(key, || json!({ "description": expected }));
        let converted = convert(self.value(key)?.get_ref());
        if converted.is_none() {
            self.error(key, format!("`{key}` must be {expected}"));
        }
        converted
    }
}

fn number(value: &DeValue) -> Option<f32> {
    let number = match value {
        DeValue::Integer(n) => i64::from_str_radix(n.as_str(), n.radix()).ok()? as f32,
        DeValue::Float(x) => x.as_str().parse().ok()?,
        _ => return None,
    };
    // Adding zero turns -0 into 0, which would hash differently.
    number.is_finite().then_some(number + 0.0)
}

fn vector(value: &DeValue) -> Option<Vec3> {
    let [x, y, z] = &value.as_array()?[..] else { return None };
    Some(Vec3::new(number(x.get_ref())?, number(y.get_ref())?, number(z.get_ref())?))
}

fn places(value: &DeValue) -> Option<Vec<Vec3>> {
    let place = |item: &Spanned<DeValue>| {
        vector(item.get_ref()).filter(|place| place.abs().max_element() <= MAX_METRES)
    };
    value.as_array().filter(|items| items.len() <= 256)?.iter().map(place).collect()
}

const DATUM: &str =
    "a number, true or false, three numbers, a name, or a list of names or of places";

fn datum(value: &DeValue) -> Option<Datum> {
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
