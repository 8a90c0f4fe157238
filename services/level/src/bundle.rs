//! A level file with all that it includes, as one table.
//!
//! The files are laid end to end, so that a span says which of them it is in.

use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use tintype_geometry::Files;
use tintype_geometry::files::{beside, has_extension};
use tintype_geometry::model::{self, Scene};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::key::Key;
use crate::limits::{MAX_VALUES, values_in_text};
use crate::overlay::overlay;
use crate::{Problem, Source, scene};

const MAX_FILES: usize = 64;

/// Reads a glTF scene, or says why it cannot.
type ReadScene<'a> = &'a mut dyn FnMut(&Path) -> Result<Rc<Scene>, String>;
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
    /// What the level has no place for, if so.
    warnings: Vec<String>,
}

/// The files, each after those that it includes. The level's own is the last, and starts at 0.
#[derive(Clone)]
pub struct Bundle(Vec<BundledFile>);

impl Bundle {
    /// A file that includes nothing.
    pub fn alone(source: Source) -> Self {
        let key = Key(source.path().file_name().unwrap_or_default().to_string_lossy().into());
        Self(vec![BundledFile { source, key, start: 0, nodes: None, warnings: Vec::new() }])
    }

    /// Follows a file's `include` and `scene`.
    pub fn gather(source: Source, files: &dyn Files, scenes: ReadScene) -> Result<Self, Problem> {
        let mut bundle = Self(Vec::new());
        let mut open = Self::alone(source).0;
        bundle.close(&mut open, files, scenes)?;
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
        scenes: ReadScene,
    ) -> Result<(), Problem> {
        let Some(BundledFile { source, key, .. }) = open.last().cloned() else { return Ok(()) };
        for (name, span, is_scene) in named_by(&source)? {
            let (key, path) = (key.beside(&name), beside(source.path(), &name));
            // A scene that is played by itself is in a level that nobody wrote.
            let blame = |cause: String| match cause
                .strip_prefix(&format!("{}: ", source.path().display()))
            {
                Some(cause) if is_scene => source.problem(None, cause),
                _ => source.problem(Some(span.clone()), cause),
            };
            if !has_extension(&path, if is_scene { &model::EXTENSIONS } else { &["toml"] }) {
                return Err(blame(format!(
                    "{} is no level of this kind: `include` takes .toml files, and `scene` a .glb, .gltf or .blend",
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
                let scene::Transcript { text, nodes, warnings } =
                    scene::transcribe(&*scenes(&path).map_err(blame)?, &path);
                self.0.push(BundledFile {
                    source: Source::new(path, &text),
                    key,
                    start: 0,
                    nodes: Some(nodes),
                    warnings,
                });
            } else {
                let source =
                    Source::read(files, &path).map_err(|problem| blame(problem.to_string()))?;
                open.push(BundledFile { source, key, start: 0, nodes: None, warnings: Vec::new() });
                self.close(open, files, scenes)?;
            }
        }
        self.0.extend(open.pop());
        Ok(())
    }

    /// The level's own file.
    pub fn source(&self) -> &Source {
        &self.0[self.0.len() - 1].source
    }

    /// Whether it is more than one file.
    pub fn includes_any(&self) -> bool {
        self.0.len() > 1
    }

    pub(crate) fn warnings(&self) -> Vec<Problem> {
        let of_file = |file: &BundledFile| {
            Vec::from_iter(file.warnings.iter().map(|it| file.source.problem(None, it.clone())))
        };
        self.0.iter().flat_map(of_file).collect()
    }

    fn file_of(&self, span: &Range<usize>) -> &BundledFile {
        self.0.iter().find(|file| file.start <= span.start).unwrap_or(&self.0[0])
    }

    /// A path that is written at a span, as the level's own file would write it.
    pub(crate) fn rebased(&self, path: &str, span: &Range<usize>) -> String {
        let file = self.file_of(span);
        if file.start == 0 { path.into() } else { file.key.beside(path).0 }
    }

    pub(crate) fn is_in_scene(&self, span: &Range<usize>) -> bool {
        self.file_of(span).nodes.is_some()
    }

    /// A problem in whichever file a span is in.
    pub fn problem(&self, span: Option<Range<usize>>, message: String) -> Problem {
        let Some(span) = span else { return self.source().problem(None, message) };
        let BundledFile { source, start, nodes, .. } = self.file_of(&span);
        let span = span.start - start..span.end - start;
        match nodes.as_ref().map(|nodes| nodes.iter().rfind(|node| node.start <= span.start)) {
            Some(Some(node)) => source.problem(None, format!("node `{}`: {message}", node.name)),
            Some(None) => source.problem(None, message),
            None => source.problem(Some(span), message),
        }
    }

    /// The keys of the level's own file.
    pub(crate) fn own(&self) -> Result<DeTable<'_>, Problem> {
        parse(self.source()).map(Spanned::into_inner)
    }

    /// All the files' keys.
    pub(crate) fn merged(&self) -> Result<DeTable<'_>, Problem> {
        if self.0.iter().map(|file| values_in_text(file.source.text())).sum::<usize>() > MAX_VALUES
        {
            return Err(too_many_values(self.source()));
        }
        let mut merged = DeTable::new();
        for file in &self.0 {
            let own = parse(&file.source)?.into_inner();
            overlay(&mut merged, if file.start == 0 { own } else { file.adopted(own) });
        }
        Ok(merged)
    }
}

fn too_many_values(source: &Source) -> Problem {
    source.problem(None, format!("a level, with what it includes, has at most {MAX_VALUES} keys and values; an `array` stands for many objects"))
}

fn parse(source: &Source) -> Result<Spanned<DeTable<'_>>, Problem> {
    if values_in_text(source.text()) > MAX_VALUES {
        return Err(too_many_values(source));
    }
    DeTable::parse(source.text()).map_err(|error| {
        let escaped = error.message().contains("escape") || error.message().contains("unicode");
        let hint = if escaped { "; write a path with `/`, or in 'single quotes'" } else { "" };
        source.problem(error.span(), format!("this is not valid TOML: {}{hint}", error.message()))
    })
}

/// The files that one names, each with its place and whether it is a scene. Wrong values are left
/// for the full reading.
fn named_by(source: &Source) -> Result<Vec<(String, Range<usize>, bool)>, Problem> {
    if !["include", "scene"].iter().any(|key| source.text().contains(key)) {
        return Ok(Vec::new());
    }
    let (document, mut named) = (parse(source)?, Vec::new());
    for key in ["include", "scene"] {
        let Some(value) = document.get_ref().get(key) else { continue };
        let list = value.get_ref().as_array().filter(|_| key == "include");
        let items = list.map_or(std::slice::from_ref(value), |items| items);
        let names = items.iter().filter_map(|item| item.get_ref().as_str());
        named.extend(names.map(|name| (name.trim().into(), value.span(), key == "scene")));
    }
    Ok(named)
}

impl BundledFile {
    /// A table of its own, with the spans that it has in the bundle.
    fn adopted<'a>(&self, table: DeTable<'a>) -> DeTable<'a> {
        let entry = |(key, value): (Spanned<toml::de::DeString<'a>>, Value<'a>)| {
            (Spanned::new(self.shifted(key.span()), key.into_inner()), self.adopted_value(value))
        };
        table.into_iter().map(entry).collect()
    }

    fn adopted_value<'a>(&self, value: Value<'a>) -> Value<'a> {
        Spanned::new(
            self.shifted(value.span()),
            match value.into_inner() {
                DeValue::Table(table) => DeValue::Table(self.adopted(table)),
                DeValue::Array(items) => {
                    DeValue::Array(items.into_iter().map(|item| self.adopted_value(item)).collect())
                }
                other => other,
            },
        )
    }

    fn shifted(&self, span: Range<usize>) -> Range<usize> {
        span.start + self.start..span.end + self.start
    }
}
