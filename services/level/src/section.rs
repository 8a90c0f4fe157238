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

use tintype_geometry::{Color, Pose};

use crate::datum::Datum;
use crate::findings::{Findings, Reference};
use crate::limits::{MAX_METRES, MAX_NAMES, MAX_WORD};
use crate::phrase::{Language, Phrase};
use crate::values::{DATUM, PHRASE, datum, number, phrase, places, vector};
use crate::{Problem, likeness};

/// What a survey finds in place of each table that is missing.
static EMPTY: LazyLock<DeTable<'static>> = LazyLock::new(DeTable::new);

/// One of the things that a table with an `at` or an `array` stands for.
#[derive(Clone, Copy)]
pub struct Member {
    /// From 1.
    pub number: usize,
    /// Where it stands.
    pub pose: Pose,
}

/// All of a bundle's keys, with the templates applied.
pub struct Document<'a>(DeTable<'a>, &'a Findings<'a>);

impl<'a> Document<'a> {
    /// Parses the files that some findings are to be about.
    pub fn new(findings: &'a Findings<'a>) -> Result<Self, Problem> {
        let mut table = findings.bundle.merged()?;
        likeness::apply(&mut table, findings).map(|()| Self(table, findings))
    }

    /// The table at the top.
    pub fn top(&self) -> Section<'_> {
        self.top_of("the level")
    }

    /// The table at the top of another kind of file, with what messages call that.
    pub fn top_of(&self, what: &str) -> Section<'_> {
        Section::new(&self.0, 0..0, what.into(), self.1)
    }
}

/// A table. When it is dropped, every key that nobody asked for is reported as unknown.
///
/// A method that reads a key gives `None` if it is missing, and also if it is wrong, which it reports.
#[derive(Clone)]
pub struct Section<'a> {
    table: &'a DeTable<'a>,
    span: Range<usize>,
    /// What messages call it.
    title: String,
    /// Where its problems go.
    pub findings: &'a Findings<'a>,
    /// The keys that lead to it.
    path: Vec<&'static str>,
    /// If it stands for several things, which of them this is.
    pub member: Option<Member>,
    /// Shared by all those.
    known: Rc<RefCell<Vec<&'a str>>>,
    advice: Rc<RefCell<Vec<(&'static str, &'static str)>>>,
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
            let advice = self
                .advice
                .borrow()
                .iter()
                .find(|(mistake, _)| mistake == name)
                .map(|(_, advice)| advice.to_string());
            let (advice, is_in_scene) = (
                advice.unwrap_or_else(|| suggest(name, known.iter())),
                self.findings.bundle.is_in_scene(&key.span()),
            );
            let message = match is_in_scene && self.span == (0..0) && self.is_list(name) {
                true => format!("there is no kind `{name}`, so the node is left out; {advice}"),
                false => format!("unknown key `{name}` in {title}; {advice}"),
            };
            // Modelling programs and their add-ons leave properties of their own.
            let report: fn(_, _, String) =
                if is_in_scene { Findings::warn } else { Findings::error };
            report(self.findings, Some(key.span()), message);
        }
    }
}

impl<'a> Section<'a> {
    fn new(
        table: &'a DeTable<'a>,
        span: Range<usize>,
        title: String,
        findings: &'a Findings<'a>,
    ) -> Self {
        Self {
            table,
            span,
            title,
            findings,
            path: Vec::new(),
            member: None,
            known: Rc::default(),
            advice: Rc::default(),
        }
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

    pub(crate) fn into_members(self, members: impl Iterator<Item = Member>) -> Vec<Self> {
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

    pub(crate) fn is_list(&self, key: &str) -> bool {
        self.table.get(key).is_some_and(|value| value.get_ref().is_array())
    }

    /// Whether it has no keys.
    pub fn is_empty(&self) -> bool {
        self.table.is_empty()
    }

    /// Whether a key is there. It is then no longer unknown.
    pub fn has(&self, key: &'static str) -> bool {
        self.value(key).is_some()
    }

    /// Where a key's value is, or the table itself if it lacks the key.
    pub fn span_of(&self, key: &str) -> Option<Range<usize>> {
        Some(self.table.get(key).map_or(self.span.clone(), Spanned::span))
    }

    /// Reports an error at a key, or at the table if it lacks that.
    pub fn error(&self, key: &str, message: impl Into<String>) {
        self.findings.error(self.span_of(key), message);
    }

    /// Warns of a key that is there, but does nothing `unless` something else is.
    pub fn needs(&self, key: &'static str, unless: bool, what: &str) {
        if self.has(key) && !unless {
            self.findings.warn(self.span_of(key), format!("`{key}` does nothing without {what}"));
        }
    }

    /// Has a key that people often try reported with some advice, in place of a guess at its spelling.
    pub fn mistaken(&self, key: &'static str, advice: &'static str) {
        self.advice.borrow_mut().push((key, advice));
    }

    /// Reports a key that is missing, with an example of its value.
    pub fn require(&self, key: &'static str, example: &str) {
        self.note(key, || json!({ "x-example": example }));
        if !self.has(key) {
            self.error(key, format!("{} needs `{key}`, as in `{key} = {example}`", self.title));
        }
    }

    /// `[key]`, or an inline table.
    pub fn section(&self, key: &'static str) -> Option<Self> {
        self.note(key, || json!({ "type": "object" }));
        let table = self
            .read(key, &format!("a table, as in `{key} = {{ … }}`"), DeValue::as_table)
            .or(self.blank(key))?;
        Some(self.inner(key, table, self.span_of(key)?, format!("`{key}`")))
    }

    /// Each `[[key]]`.
    pub fn sections(&self, key: &'static str) -> Vec<Self> {
        let section =
            |item: &'a Spanned<DeValue<'a>>| Some((item.get_ref().as_table()?, item.span()));
        let tables = |value: &'a DeValue<'a>| {
            value.as_array()?.iter().map(section).collect::<Option<Vec<_>>>()
        };
        let (expected, title) = if self.span == (0..0) && self.path.is_empty() {
            (format!("a list of tables, each headed `[[{key}]]`"), format!("`[[{key}]]`"))
        } else {
            (format!("a list of tables, as in `{key} = [{{ … }}]`"), format!("an item of `{key}`"))
        };
        let tables = self.read(key, &expected, tables);
        self.note(key, || json!({ "type": "array" }));
        let tables = tables.into_iter().flatten().chain(self.blank(key).map(|table| (table, 0..0)));
        tables.map(|(table, span)| self.inner(key, table, span, title.clone())).collect()
    }

    /// A text for players: in English, or as a table with one for each language.
    pub fn phrase(&self, key: &'static str) -> Option<Phrase> {
        self.note(key, || json!({ "type": ["string", "object"], "properties": Value::from_iter(Language::ALL.iter().map(|language| (language.name(), json!({ "type": "string" })))) }));
        self.read(key, PHRASE, phrase)
    }

    /// Reads `title`, which players see in place of a name.
    pub fn title(&self, name: &Text) {
        let title = self.phrase("title");
        self.findings.phrases.borrow_mut().0.extend(title.map(|title| (name.clone(), title)));
    }

    /// Reads a text for players, but gives the English and leaves the rest in the level's phrasebook.
    pub fn words(&self, key: &'static str) -> Option<Text> {
        self.phrase(key).map(|phrase| self.findings.english_of(phrase))
    }

    /// Reads a list of such texts, or just one.
    pub fn lines(&self, key: &'static str) -> Vec<Text> {
        let phrases = match self.is_list(key) {
            true => {
                self.read(key, &format!("a list of up to {MAX_NAMES}, each {PHRASE}"), |value| {
                    let items = value.as_array().filter(|items| items.len() <= MAX_NAMES)?;
                    items.iter().map(|item| phrase(item.get_ref())).collect()
                })
            }
            false => self.phrase(key).map(|phrase| vec![phrase]),
        };
        self.note(key, || json!({ "type": ["string", "object", "array"], "items": { "type": ["string", "object"] } }));
        phrases.into_iter().flatten().map(|phrase| self.findings.english_of(phrase)).collect()
    }

    /// Text that players do not read.
    pub fn text(&self, key: &'static str) -> Option<&'a str> {
        self.note(key, || json!({ "type": "string" }));
        self.read(key, "text in quotes", DeValue::as_str).filter(|text| self.is_short(key, text))
    }

    /// A file's path. One that an included file has written is given as from the level's own.
    pub fn path(&self, key: &'static str) -> Option<String> {
        Some(self.findings.bundle.rebased(self.text(key)?, &self.span_of(key)?))
    }

    /// The thing's name; if it has none, one made of its kind and its index among those.
    pub fn name(&self, kind: &str, index: usize) -> Text {
        match (self.text("name").map(str::trim), self.member) {
            (Some(name), Some(member)) => format!("{name}-{}", member.number).into(),
            (Some(name), None) => name.into(),
            (None, _) => format!("{kind}{}", index + 1).into(),
        }
    }

    /// A list of texts, or just one.
    pub fn texts(&self, key: &'static str) -> Option<Vec<&'a str>> {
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

    /// A whole number in a range.
    pub fn count(&self, key: &'static str, range: RangeInclusive<u32>) -> Option<u32> {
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
    pub fn reference(&self, key: &'static str) -> Option<Reference> {
        self.note(key, || json!({ "type": "string", "format": "name" }));
        Some(Reference {
            name: self
                .read(key, "a name in quotes", DeValue::as_str)
                .filter(|name| self.is_short(key, name))?
                .trim()
                .into(),
            span: self.span_of(key),
        })
    }

    /// A list of such names, or just one.
    pub fn references(&self, key: &'static str) -> Vec<Reference> {
        self.note(key, || json!({ "format": "name" }));
        let names = self.texts(key).unwrap_or_default().into_iter();
        names.map(|name| Reference { name: name.into(), span: self.span_of(key) }).collect()
    }

    /// `position` and `rotation`.
    pub fn pose(&self) -> Pose {
        let [yaw, pitch, roll] = self.vector("rotation").unwrap_or_default().to_array();
        let own = Pose::new(self.vector("position").unwrap_or_default(), yaw, pitch, roll);
        self.member.map_or(own, |member| member.pose)
    }

    /// `eye` and `target`, which must both be there.
    pub fn view(&self) -> Option<Pose> {
        self.require("eye", "[0, 1.6, 0]");
        self.require("target", "[0, 1.6, -1]");
        let (eye, target) = (self.vector("eye"), self.vector("target"));
        let view = Pose::looking_at(eye?, target?);
        if view.is_none() {
            self.error("target", "`target` must not be where `eye` is");
        }
        view
    }

    /// One of some named choices, or a list of them.
    pub fn choices<T: Copy>(
        &self,
        key: &'static str,
        choices: &[T],
        name: fn(T) -> &'static str,
    ) -> Option<Vec<T>> {
        Some(
            self.texts(key)?
                .into_iter()
                .filter_map(|text| self.chosen(key, text, choices, name))
                .collect(),
        )
    }

    /// `true` or `false`.
    pub fn flag(&self, key: &'static str) -> Option<bool> {
        self.note(key, || json!({ "type": "boolean" }));
        // Some modelling programs have only numbers.
        let is_in_scene =
            self.span_of(key).is_some_and(|span| self.findings.bundle.is_in_scene(&span));
        self.read(key, "`true` or `false`", |value| {
            value.as_bool().or(number(value).filter(|_| is_in_scene).map(|x| x != 0.0))
        })
    }

    /// Any finite number.
    pub fn number(&self, key: &'static str) -> Option<f32> {
        self.note(key, || json!({ "type": "number" }));
        self.read(key, "a number", number)
    }

    /// A number in a range.
    pub fn number_in(&self, key: &'static str, range: RangeInclusive<f32>) -> Option<f32> {
        self.note(key, || json!({ "type": "number" }));
        let expected = format!("a number from {} to {}", range.start(), range.end());
        self.read(key, &expected, |value| number(value).filter(|x| range.contains(x)))
    }

    /// Three numbers, each within [`MAX_METRES`] of zero.
    pub fn vector(&self, key: &'static str) -> Option<Vec3> {
        self.note(key, || json!({ "type": "array", "items": { "type": "number" }, "minItems": 3, "maxItems": 3 }));
        let within = |v: &Vec3| v.abs().max_element() <= MAX_METRES;
        let vector = self.read(key, "three numbers, as in [0, 1.5, -2]", vector)?;
        self.read(key, &format!("within {MAX_METRES} of zero"), |_| Some(vector).filter(within))
    }

    /// Two places or more.
    pub fn polyline(&self, key: &'static str) -> Option<Vec<Vec3>> {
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
    pub fn places(&self, key: &'static str) -> Option<Vec<Vec3>> {
        self.note(key, || json!({ "type": "array" }));
        self.read(key, "a list of up to 256 places, as in [[0, 2, 0]]", places)
    }

    /// A value of any type that a [`Datum`] has.
    pub fn datum(&self, key: &'static str) -> Option<Datum> {
        self.read(key, DATUM, datum)
    }

    /// Every key that nobody has asked for yet, with its value.
    pub fn data(&self) -> Vec<(Reference, Datum)> {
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
    pub fn ticks(&self, key: &'static str) -> Option<u32> {
        self.number_in(key, 0.0..=3600.0)
            .map(|seconds| (seconds * tintype_kernel::Tick::RATE as f32).round() as u32)
    }

    /// A width and a height.
    pub fn size(&self, key: &'static str) -> Option<glam::Vec2> {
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
    pub fn factors(&self, key: &'static str) -> Option<Vec3> {
        self.note(key, || json!({ "type": ["number", "array"] }));
        let usable = |v: &Vec3| {
            v.abs().min_element() >= 1.0 / MAX_METRES && v.abs().max_element() <= MAX_METRES
        };
        let factors =
            |value| number(value).map(Vec3::splat).or_else(|| vector(value)).filter(usable);
        self.read(
            key,
            &format!("one number or three, none of them 0 or beyond {MAX_METRES}"),
            factors,
        )
    }

    /// For a scene's empty, the size of the cube that Blender shows for it: twice its `scale`.
    pub fn volume(&self) -> Option<Vec3> {
        let is_empty = self.findings.bundle.is_in_scene(&self.span_of("position")?)
            && !self.table.contains_key("model");
        is_empty.then(|| 2.0 * self.factors("scale").unwrap_or(Vec3::ONE).abs())
    }

    /// The same, but only if it has been scaled.
    pub fn scaled_volume(&self) -> Option<Vec3> {
        self.volume().filter(|_| self.has("scale"))
    }

    /// For a scene's empty that has been scaled, the radius of the sphere that Blender shows for it.
    pub fn radius(&self) -> Option<f32> {
        self.scaled_volume().map(|size| size.max_element() / 2.0)
    }

    /// A colour, as `"#rrggbb"`.
    pub fn color(&self, key: &'static str) -> Option<Color> {
        self.note(key, || json!({ "type": "string", "format": "color" }));
        self.read(key, "a colour, as in \"#c8c0b0\"", |value| Color::parse(value.as_str()?.trim()))
    }

    /// One of some named choices, in any letter case.
    pub fn choice<T: Copy>(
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
