//! What players read, in each language. The tables have English, and it is translated as it is drawn.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tintype_kernel::{Blob, Blobs, RowId, State, packed};
use tintype_level::Phrasebook;

pub use tintype_level::{Language, Phrase};

use crate::object::Stage;
use crate::{Color, Extension, Game};

/// A mechanic's prompts and hints in one language: each in English, and translated.
#[derive(Clone)]
pub struct Words(pub Language, pub &'static [(&'static str, &'static str)]);

impl Extension for Words {}

/// The core's and the program's own texts, in a language.
pub trait Translate {
    /// One of them. Any other text stays as it is.
    fn translate(self, english: &str) -> &str;

    /// One of them, with a value in place of each `{}`.
    fn fill(self, english: &str, values: &[&dyn std::fmt::Display]) -> String;
}

impl Translate for Language {
    fn translate(self, english: &str) -> &str {
        static CHINESE: LazyLock<BTreeMap<&str, &str>> = LazyLock::new(|| {
            include_str!("words.zh.txt").lines().filter_map(|line| line.split_once(" = ")).collect()
        });
        match self {
            Self::Chinese => CHINESE.get(english).copied().unwrap_or(english),
            _ => english,
        }
    }

    fn fill(self, english: &str, values: &[&dyn std::fmt::Display]) -> String {
        let mut values = values.iter().map(ToString::to_string);
        self.translate(english)
            .split("{}")
            .map(|part| part.to_owned() + &values.next().unwrap_or_default())
            .collect()
    }
}

impl Game {
    /// A text of the level in play, of a mechanic or of the core, in a language.
    pub fn read(&self, english: &str, language: Language, state: &State, blobs: &Blobs) -> String {
        let book = state
            .rows()
            .cell(RowId::ONLY, Stage::phrases)
            .flatten()
            .and_then(|id| blobs.get::<Phrasebook>(id).ok());
        let of_level =
            book.as_ref().and_then(|book| Some(book.0.get(english)?.in_language(language)));
        let words = self.all::<Words>().iter().filter(|words| words.0 == language);
        let of_mechanic = || words.flat_map(|words| words.1).find(|(own, _)| *own == english);
        of_level
            .or_else(|| Some(of_mechanic()?.1))
            .unwrap_or_else(|| language.translate(english))
            .to_owned()
    }
}

/// What an object's picture is, if it is a sign.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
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

tintype_kernel::layout!(Sign, up to ink);

impl Blob for Sign {
    const KIND: &'static str = "sign/1";

    fn encode(&self, bytes: &mut Vec<u8>) {
        packed::encode(self, bytes);
    }

    fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        packed::decode(&mut bytes)
    }
}
