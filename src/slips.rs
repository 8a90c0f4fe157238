//! For tests: a sound TOML file, with slips in it.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const STRAYS: &[&str] = &[
    "",
    "\n",
    "\r\n",
    "\r",
    " ",
    "#",
    "=",
    ".",
    ",",
    "[",
    "]",
    "[[",
    "]]",
    "{",
    "}",
    "[]",
    "{}",
    "'",
    "\"",
    "'''",
    "''",
    "\\",
    "/",
    "..",
    "0",
    "-1",
    "1.5",
    "nan",
    "1e99",
    "99999999999",
    "true",
    "é",
    "照",
    "\u{feff}",
    "\0",
];

/// `PROPTEST_CASES` asks for more.
pub(crate) fn config() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

/// A few of its words and signs are replaced, by strays or by others of its own, or gain one. Or else lines are.
pub(crate) fn in_text(sound: &'static str) -> impl Strategy<Value = String> {
    let is_word = |sign: char| sign.is_alphanumeric() || sign == '_';
    let mut rest = sound;
    let words = Vec::from_iter(std::iter::from_fn(|| {
        let first = rest.chars().next()?.len_utf8();
        let (word, after) =
            rest.split_at(rest.find(|it| !is_word(it)).unwrap_or(rest.len()).max(first));
        rest = after;
        Some(word)
    }));
    let lines = Vec::from_iter(sound.split_inclusive('\n'));
    prop_oneof![3 => among(words), 1 => among(lines)]
}

fn among(parts: Vec<&'static str>) -> impl Strategy<Value = String> {
    let new = prop_oneof![select(STRAYS), select(parts.clone())];
    prop::collection::vec((any::<Index>(), new, any::<bool>()), 1..4).prop_map(move |slips| {
        let mut parts = parts.clone();
        for (place, new, replaces) in slips {
            let at = place.index(parts.len());
            parts.splice(at..at + usize::from(replaces), [new]);
        }
        parts.concat()
    })
}
