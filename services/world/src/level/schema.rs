//! The JSON Schema of levels. The reader notes each key that it asks for, so the two cannot drift apart.

use serde_json::Value;
use tintype_kernel::Blobs;
use tintype_level::{Bundle, Key};

use super::cache::{LevelCache, Nesting};
use super::{Findings, LevelKind, read};
use crate::{Disk, Game, Source};

/// A survey finds one empty table of every kind by itself. These lead to the keys that depend on a shape.
const SHAPES: &str =
    r#"[{}, { box = [1, 1, 1] }, { sphere = 1 }, { shape = "arch" }, { model = "" }]"#;

impl Game {
    /// A JSON Schema of its levels, for editors.
    pub fn level_schema(&self) -> Value {
        let kinds =
            self.all::<LevelKind>().iter().map(|kind| format!("{:?} = {SHAPES}\n", kind.name));
        let bundle = Bundle::alone(Source::new("specimen.toml", &String::from_iter(kinds)));
        let (findings, blobs, nesting) =
            (Findings::surveying(&bundle), Blobs::default(), Nesting::new(self));
        let mut cache = LevelCache::new(bundle.source(), &Disk, &blobs, &nesting);
        _ = read::parse_level(&Key(String::new()), &mut cache, &findings);
        findings.into_schema()
    }
}
