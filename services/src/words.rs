//! What players read, in each language. The tables have English, and it is translated as it is drawn.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tintype_kernel::{Blob, Blobs, RowId, State, Text, choice};

use crate::registrar::Stage;
use crate::{Color, packed};

choice! {
    /// A language.
    #[derive(Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum Language {
        /// English.
        #[serde(rename = "en")]
        English = "en",
        /// Chinese, in simplified characters.
        #[serde(rename = "zh")]
        Chinese = "zh",
    }
}

impl Language {
    /// One of the game's own texts. Any other stays as it is.
    pub fn translate(self, english: &str) -> &str {
        static CHINESE: LazyLock<BTreeMap<&str, &str>> = LazyLock::new(|| {
            include_str!("words.zh.txt").lines().filter_map(|line| line.split_once(" = ")).collect()
        });
        match self {
            Self::English => english,
            Self::Chinese => CHINESE.get(english).copied().unwrap_or(english),
        }
    }

    /// One of the game's own texts, with a value in place of each `{}`.
    pub fn fill(self, english: &str, values: &[&dyn std::fmt::Display]) -> String {
        let mut values = values.iter().map(ToString::to_string);
        self.translate(english)
            .split("{}")
            .map(|part| part.to_owned() + &values.next().unwrap_or_default())
            .collect()
    }

    /// A text of the level in play, or one of the game's own.
    pub fn read(self, english: &str, state: &State, blobs: &Blobs) -> String {
        let book = state
            .rows()
            .cell(RowId::ONLY, Stage::phrases)
            .flatten()
            .and_then(|id| blobs.get::<Phrasebook>(id).ok());
        book.as_ref()
            .and_then(|book| book.0.get(english))
            .map_or(self.translate(english), |phrase| phrase.in_language(self))
            .to_owned()
    }
}

/// One text, in English and perhaps in other languages.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Phrase(pub(crate) BTreeMap<Language, Text>);

impl Phrase {
    /// It in a language, or else in English.
    pub fn in_language(&self, language: Language) -> &str {
        self.0.get(&language).or(self.0.values().next()).map_or("", |text| text)
    }
}

/// A level's translated texts, by their English.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Phrasebook(pub BTreeMap<Text, Phrase>);

/// What an object's picture is, if it is a sign.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
#[non_exhaustive]
pub struct Sign {
    /// What it says.
    pub words: Phrase,
    /// Its width and height.
    pub size: Vec2,
    /// The colour behind the words.
    pub board: Color,
    /// Theirs.
    pub ink: Color,
}

packed::layout!(Sign, up to ink);

impl Blob for Phrasebook {
    const KIND: &'static str = "phrases/1";

    fn encode(&self, bytes: &mut Vec<u8>) {
        packed::encode(self, bytes);
    }

    fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        packed::decode(&mut bytes)
    }
}

impl Blob for Sign {
    const KIND: &'static str = "sign/1";

    fn encode(&self, bytes: &mut Vec<u8>) {
        packed::encode(self, bytes);
    }

    fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        packed::decode(&mut bytes)
    }
}
