//! A level file with all that it includes, as one table.
//!
//! The files are laid end to end, so that a span says which of them it is in.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

use super::cache::Key;
use super::findings::Findings;
use super::forms::Forms;
use super::limits::{MAX_VALUES, values_in_text};
use super::section::{Reference, Section};
use super::{read, scene};
use crate::files::{beside, has_extension};
use crate::{Files, Problem, Source};

const MAX_FILES: usize = 64;
/// The keys whose values are paths.
const PATHS: [&str; 4] = ["model", "level", "next", "icon"];

type Value<'a> = Spanned<DeValue<'a>>;

/// One file.
#[derive(Clone)]
struct BundledFile {
    source: Source,
    /// Its path from the level's folder.
    key: Key,
    /// What is added to its spans.
    start: usize,
    /// If its text was made from a scene, where each node's part begins.
    nodes: Option<Vec<scene::Passage>>,
}

/// The files, each after those that it includes. The level's own is the last, and starts at 0.
#[derive(Clone)]
pub(super) struct Bundle(Vec<BundledFile>);

impl Bundle {
    pub(super) fn alone(source: Source) -> Self {
        let key = Key(source.path().file_name().unwrap_or_default().to_string_lossy().into());
        Self(vec![BundledFile { source, key, start: 0, nodes: None }])
    }

    pub(super) fn gather(
        source: Source,
        files: &dyn Files,
        forms: &mut Forms,
    ) -> Result<Self, Problem> {
        let mut bundle = Self(Vec::new());
        let mut open = Self::alone(source).0;
        bundle.close(&mut open, files, forms)?;
        let mut end = 0;
        for file in bundle.0.iter_mut().rev() {
            (file.start, end) = (end, end + file.source.text().len() + 1);
        }
        Ok(bundle)
    }

    /// Adds what the last of the `open` files includes, and then that file.
    fn close(
        &mut self,
        open: &mut Vec<BundledFile>,
        files: &dyn Files,
        forms: &mut Forms,
    ) -> Result<(), Problem> {
        let Some(BundledFile { source, key, .. }) = open.last().cloned() else { return Ok(()) };
        for (Reference { name, span }, is_scene) in named_by(&source)? {
            let (key, path) = (key.beside(&name), beside(source.path(), &name));
            let blame = |cause: String| source.problem(span.clone(), cause);
            if !has_extension(&path, if is_scene { &["glb", "gltf"] } else { &["toml"] }) {
                return Err(blame(format!(
                    "{} is no level of this kind: `include` takes .toml files, and `scene` a .glb or .gltf",
                    path.display()
                )));
            }
            // A scene that is played by itself is a level of the same name.
            if !is_scene && open.iter().any(|file| file.key == key) {
                return Err(blame(format!("`{name}` includes itself, by way of this file")));
            } else if self.0.iter().any(|file| file.key == key) {
                continue;
            } else if self.0.len() + open.len() > MAX_FILES {
                return Err(blame(format!("a level includes at most {MAX_FILES} files")));
            } else if is_scene {
                let (text, nodes) = scene::transcribe(&*forms.scene(&path).map_err(blame)?, &path);
                self.0.push(BundledFile {
                    source: Source::new(path, &text),
                    key,
                    start: 0,
                    nodes: Some(nodes),
                });
            } else {
                let source =
                    Source::read(files, &path).map_err(|problem| blame(problem.to_string()))?;
                open.push(BundledFile { source, key, start: 0, nodes: None });
                self.close(open, files, forms)?;
            }
        }
        self.0.extend(open.pop());
        Ok(())
    }

    /// The level's own file.
    pub(super) fn source(&self) -> &Source {
        &self.0[self.0.len() - 1].source
    }

    pub(super) fn includes_any(&self) -> bool {
        self.0.len() > 1
    }

    fn file_of(&self, span: &Range<usize>) -> &BundledFile {
        self.0.iter().find(|file| file.start <= span.start).unwrap_or(&self.0[0])
    }

    pub(super) fn is_in_scene(&self, span: &Range<usize>) -> bool {
        self.file_of(span).nodes.is_some()
    }

    pub(super) fn problem(&self, span: Option<Range<usize>>, message: String) -> Problem {
        let Some(span) = span else { return self.source().problem(None, message) };
        let BundledFile { source, start, nodes, .. } = self.file_of(&span);
        let span = span.start - start..span.end - start;
        match nodes.as_ref().map(|nodes| nodes.iter().rfind(|node| node.start <= span.start)) {
            Some(Some(node)) => source.problem(None, format!("node `{}`: {message}", node.name)),
            Some(None) => source.problem(None, message),
            None => source.problem(Some(span), message),
        }
    }

    /// All the files' keys, with the templates applied.
    pub(super) fn table(&self, findings: &Findings) -> Result<DeTable<'_>, Problem> {
        if self.0.iter().map(|file| values_in_text(file.source.text())).sum::<usize>() > MAX_VALUES
        {
            return Err(read::too_many_values(self.source()));
        }
        let mut merged = DeTable::new();
        for file in &self.0 {
            let own = read::parse(&file.source)?.into_inner();
            overlay(&mut merged, if file.start == 0 { own } else { file.adopted(own) });
        }
        super::likeness::apply(&mut merged, findings)?;
        Ok(merged)
    }
}

/// The files that one names, and whether each is a scene. Wrong values are left for the full reading.
fn named_by(source: &Source) -> Result<Vec<(Reference, bool)>, Problem> {
    if !["include", "scene"].iter().any(|key| source.text().contains(key)) {
        return Ok(Vec::new());
    }
    let (document, bundle) = (read::parse(source)?, Bundle::alone(source.clone()));
    let findings = Findings::new(&bundle);
    let top = Section::new(document.get_ref(), 0..0, String::new(), &findings);
    let scene = top.reference("scene").map(|scene| (scene, true));
    Ok(top.references("include").into_iter().map(|file| (file, false)).chain(scene).collect())
}

impl BundledFile {
    /// A table of its own, with the spans and paths that it has in the bundle.
    fn adopted<'a>(&self, table: DeTable<'a>) -> DeTable<'a> {
        let entry = |(key, value): (Spanned<toml::de::DeString<'a>>, Value<'a>)| {
            let is_path = PATHS.contains(&&**key.get_ref());
            (
                Spanned::new(self.shifted(key.span()), key.into_inner()),
                self.adopted_value(value, is_path),
            )
        };
        table.into_iter().map(entry).collect()
    }

    fn adopted_value<'a>(&self, value: Value<'a>, is_path: bool) -> Value<'a> {
        Spanned::new(
            self.shifted(value.span()),
            match value.into_inner() {
                DeValue::Table(table) => DeValue::Table(self.adopted(table)),
                DeValue::Array(items) => DeValue::Array(
                    items.into_iter().map(|item| self.adopted_value(item, false)).collect(),
                ),
                DeValue::String(path) if is_path => {
                    DeValue::String(self.key.beside(&path).0.into())
                }
                other => other,
            },
        )
    }

    fn shifted(&self, span: Range<usize>) -> Range<usize> {
        span.start + self.start..span.end + self.start
    }
}

/// Lays a table over another. Tables are merged, lists of tables are joined, and the rest is replaced.
pub(super) fn overlay<'a>(under: &mut DeTable<'a>, over: DeTable<'a>) {
    // A thing has one shape, so a new one takes the place of the old and of its keys.
    const SHAPES: [[&str; 2]; 4] =
        [["box"; 2], ["sphere"; 2], ["shape", "size"], ["model", "node"]];
    if SHAPES.iter().any(|[shape, _]| over.contains_key(*shape)) {
        for keys in SHAPES {
            if under.contains_key(keys[0]) && !over.contains_key(keys[0]) {
                keys.into_iter().for_each(|key| drop(under.remove(key)));
            }
        }
    }
    for (key, mut value) in over {
        match (under.remove(&key).map(Spanned::into_inner), value.get_mut()) {
            (Some(DeValue::Table(mut old)), DeValue::Table(new)) => {
                overlay(&mut old, std::mem::replace(new, DeTable::new()));
                *new = old;
            }
            (Some(DeValue::Array(old)), DeValue::Array(new))
                if old.first().is_some_and(|item| item.get_ref().is_table()) =>
            {
                *new = joined(old, std::mem::replace(new, DeArray::new()));
            }
            _ => {}
        }
        under.insert(key, value);
    }
}

/// One list after another. A table that has the name of an earlier one is laid over that.
fn joined<'a>(mut old: DeArray<'a>, new: DeArray<'a>) -> DeArray<'a> {
    let name =
        |item: &Value| Some(item.get_ref().get("name")?.get_ref().as_str()?.trim().to_owned());
    let mut places = std::collections::BTreeMap::from_iter(
        old.iter().enumerate().filter_map(|(i, item)| Some((name(item)?, i))),
    );
    for item in new {
        match (
            name(&item).and_then(|name| places.remove(&name)).map(|i| old.as_mut()[i].get_mut()),
            item.get_ref(),
        ) {
            (Some(DeValue::Table(under)), DeValue::Table(over)) => overlay(under, over.clone()),
            _ => old.push(item),
        }
    }
    old
}
