//! Showing people text that came from a file.

use std::borrow::Cow;

pub use tintype_kernel::steers;

/// Replaces whatever could steer a terminal, or reorder the line, with a visible escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers) {
        return text.into();
    }
    let shown = |c: char| if steers(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(shown).collect::<String>().into()
}

/// A key that sorts `ball-9` before `ball-10`.
pub fn natural_order(name: &str) -> impl Ord + use<'_> {
    let (stem, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len()));
    (stem, rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()), rest)
}

/// What to tell someone who typed `word` where only `known` are allowed: the nearest one if it
/// looks like a slip, and otherwise the list.
pub fn suggest<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> String {
    const LISTED: usize = 24;
    let known = comparable(known);
    match nearest(word, &known) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if known.is_empty() => "there are none".to_owned(),
        None => {
            let listed: Vec<_> =
                known.iter().take(LISTED).map(|name| format!("`{name}`")).collect();
            let more = if known.len() > LISTED { " and more" } else { "" };
            format!("the choices are {}{more}", listed.join(", "))
        }
    }
}

/// The most characters of a word that are compared.
const LONGEST: usize = 100;

/// So that a wrong name among very many, or a very long one, is still reported at once.
fn comparable<S: AsRef<str>>(known: impl IntoIterator<Item = S>) -> Vec<String> {
    const COMPARED: usize = 2000;
    let short = known.into_iter().filter(|name| name.as_ref().len() <= 4 * LONGEST);
    short.take(COMPARED).map(|name| name.as_ref().to_owned()).collect()
}

/// The one of `known` that was most likely meant by `word`, if any is near it.
pub(crate) fn nearest<S: AsRef<str>>(
    word: &str,
    known: impl IntoIterator<Item = S>,
) -> Option<String> {
    let word = String::from_iter(word.chars().take(LONGEST)).to_lowercase();
    let distance = |name: &String| {
        let name = name.to_lowercase();
        let shortened = word.len() >= 3 && name.starts_with(&word);
        strsim::osa_distance(&word, &name).min(if shortened { 1 } else { usize::MAX })
    };
    let nearest = comparable(known).into_iter().min_by_key(distance)?;
    (distance(&nearest) <= word.chars().count().div_ceil(3)).then_some(nearest)
}

/// Whether a word is a name but for its letter case and one wrong, missing, extra or swapped
/// character. Those that differ only in their digits are siblings, as `pier-1` and `pier-2` are.
pub(crate) fn is_slip(word: &str, name: &str) -> bool {
    let letters = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
    word.chars().count().abs_diff(name.chars().count()) <= 1
        && letters(word) != letters(name)
        && strsim::osa_distance(&word.to_lowercase(), &name.to_lowercase())
            <= usize::from(name.chars().count() > 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_shown_and_other_text_is_kept() {
        assert_eq!(printable("a\x1b]0;x\x07\n❤"), "a\\u{1b}]0;x\\u{7}\\n❤");
    }

    #[test]
    fn a_slip_gets_a_suggestion_and_anything_else_the_list() {
        let known = ["position", "color"];
        assert_eq!(suggest("postion", known), "did you mean `position`?");
        assert_eq!(suggest("pos", known), "did you mean `position`?");
        assert_eq!(suggest("mass", known), "the choices are `position`, `color`");
    }
}
