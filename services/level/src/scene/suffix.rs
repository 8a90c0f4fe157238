//! The endings of names by which Godot's importer is told what a node is for.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Suffix {
    /// It is left out, with its children.
    Omitted,
    /// It blocks, and is not seen.
    CollisionOnly,
    /// It falls, and can be pushed.
    Rigid,
}

impl Suffix {
    /// In any letter case, after `-`, `_` or `$`, and before any number that Blender has added.
    pub(super) fn of(name: &str) -> Option<Self> {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || ". _".contains(c));
        match &*stem.rsplit_once(['-', '_', '$'])?.1.to_lowercase() {
            "noimp" | "navmesh" | "occonly" => Some(Self::Omitted),
            "colonly" | "convcolonly" => Some(Self::CollisionOnly),
            "rigid" => Some(Self::Rigid),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Suffix::{self, CollisionOnly, Omitted, Rigid};

    #[test]
    fn a_suffix_is_found_only_at_the_end_of_a_name() {
        let names = [
            "Wall-colonly",
            "Wall_ColOnly.001",
            "a-b$rigid",
            "Guide-noimp",
            "rigid",
            "rigid-box",
            "Frigid",
        ];
        let meant = [
            Some(CollisionOnly),
            Some(CollisionOnly),
            Some(Rigid),
            Some(Omitted),
            None,
            None,
            None,
        ];
        assert_eq!(names.map(Suffix::of), meant);
    }
}
