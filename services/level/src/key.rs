//! One name for each level file, however it is reached.

use std::path::Path;

/// A level file's path from the first one's folder, with no needless steps.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(pub String);

impl Key {
    /// The file that this one means by a path.
    pub fn beside(&self, named: &str) -> Self {
        let named = named.replace('\\', "/");
        let folder = self
            .0
            .rsplit_once('/')
            .map(|(folder, _)| folder)
            .filter(|_| !Path::new(&named).is_absolute());
        let mut steps = Vec::new();
        let written =
            folder.into_iter().flat_map(|folder| folder.split('/')).chain(named.split('/'));
        for (i, step) in written.enumerate() {
            match step {
                "." => {}
                // Slashes count only once, except where they begin a path.
                "" if i > 1 || i == 1 && steps != [""] => {}
                ".." if steps.last().is_some_and(|last| !["", ".."].contains(last)) => {
                    steps.truncate(steps.len() - 1)
                }
                step => steps.push(step),
            }
        }
        Self(steps.join("/"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_file_has_one_key_from_anywhere() {
        let key = |from: &str, named| Key(from.into()).beside(named).0;
        assert_eq!([key("a.toml", "./b/../a.toml"), key("b/c.toml", "..\\a.toml")], ["a.toml"; 2]);
        assert_eq!(
            [key("a.toml", "../../b.toml"), key("../c.toml", "../b.toml")],
            ["../../b.toml"; 2]
        );
        assert_eq!(
            [key("b/c.toml", r"..\\..\\a.toml"), key("c.toml", "..//a.toml")],
            ["../a.toml"; 2]
        );
        assert_eq!(key("/b/c.toml", "d//a.toml"), "/b/d/a.toml");
    }
}
