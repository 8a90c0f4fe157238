//! Texts that players read, in each language.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tintype_kernel::{Blob, Text, choice, packed};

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
pub struct Phrasebook(pub BTreeMap<Text, Phrase>);

impl Blob for Phrasebook {
    const KIND: &'static str = "phrases/1";

    fn encode(&self, bytes: &mut Vec<u8>) {
        packed::encode(self, bytes);
    }

    fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        packed::decode(&mut bytes)
    }
}
