//! What the user has typed to narrow a list.

use tintype_kernel::RowId;

/// Lets through the text that contains it, whatever the case.
#[derive(Default)]
pub(crate) struct Filter {
    lowercase: String,
}

impl Filter {
    pub(crate) fn new(typed: &str) -> Self {
        Self { lowercase: typed.to_lowercase() }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.lowercase
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.lowercase.is_empty()
    }

    pub(crate) fn admits(&self, text: &str) -> bool {
        let wanted = self.lowercase.as_bytes();
        match text.is_ascii() {
            _ if wanted.is_empty() => true,
            // Every row is tested in every tick, so the usual case allocates nothing.
            true => text.as_bytes().windows(wanted.len()).any(|w| w.eq_ignore_ascii_case(wanted)),
            false => text.to_lowercase().contains(&self.lowercase),
        }
    }

    pub(crate) fn admits_row<'a>(&self, id: RowId, name: impl FnOnce() -> Option<&'a str>) -> bool {
        let could_be_id = || self.lowercase.bytes().all(|byte| byte.is_ascii_digit());
        self.is_empty()
            || name().is_some_and(|name| self.admits(name))
            || (could_be_id() && self.admits(&id.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_does_not_matter_in_any_alphabet() {
        assert!(Filter::new("RAT").admits("CrAte~2"));
        assert!(Filter::new("tÜr").admits("HAUSTÜR"));
        assert!(!Filter::new("tür").admits("tur"));
    }
}
