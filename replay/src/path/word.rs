//! A name or a text, with or without quotes.

use tintype_kernel::Text;

use crate::ConditionError;

/// A name or a text, as it was typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Word {
    pub text: Text,
    pub is_quoted: bool,
}

impl Word {
    pub(crate) fn parse(typed: &str) -> Result<Self, ConditionError> {
        let mut characters = typed.chars();
        match characters.next() {
            Some(quote @ ('"' | '\'')) => match characters.as_str().split_once(quote) {
                Some((text, "")) => Ok(Self { text: text.into(), is_quoted: true }),
                Some((_, rest)) => {
                    Err(format!("`{}` does not belong after the closing quote", rest.trim()).into())
                }
                None => Err(format!("the quote in `{typed}` is never closed").into()),
            },
            Some('“' | '”' | '„' | '‘' | '’' | '«' | '`') => {
                Err(format!("put text in straight quotes, \"…\" or '…', and not as {typed}").into())
            }
            _ => Ok(Self { text: typed.into(), is_quoted: false }),
        }
    }
}

/// Splits some text after the quoted word that it starts with, if it does.
pub(crate) fn after_quotes(text: &str) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|c| ['"', '\''].contains(c))?;
    Some(text.split_at(text[1..].find(quote)? + 2))
}

/// Splits some text that starts with `[` into what the brackets hold, and what follows them.
pub(crate) fn bracketed(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('[')?.trim_start();
    let quoted = after_quotes(inside).map_or(0, |(word, _)| word.len());
    let end = quoted + inside[quoted..].find(']')?;
    Some((inside[..end].trim_end(), &inside[end + 1..]))
}

pub(crate) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Splits some text after the letters, digits and underscores that it starts with.
pub(crate) fn after_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()))
}

/// What follows a name that some text starts with, in any letter case, unless the text's name is longer.
pub(crate) fn strip_name<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(name.len())?;
    (start.eq_ignore_ascii_case(name) && !rest.starts_with(is_in_name)).then_some(rest)
}
