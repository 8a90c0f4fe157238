//! Reads what each module of a crate defines, imports and mentions.
//!
//! It works on tokens, since a syntax tree has no paths within macro calls.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// The segments of a path. A module's start at the crate's root, and leave out `crate`.
pub(super) type Names = Vec<String>;
pub(super) type Modules = BTreeMap<Names, Module>;

#[derive(Default)]
pub(super) struct Module {
    pub file: PathBuf,
    pub defined: BTreeSet<String>,
    pub imports: BTreeMap<String, Names>,
    pub globs: Vec<Names>,
    /// Every path that is written in it, with its first line.
    pub mentions: BTreeMap<Names, usize>,
}

const ITEMS: [&str; 8] =
    ["const", "enum", "fn", "macro_rules", "static", "struct", "trait", "type"];

/// The modules of the crate whose `lib.rs` or `main.rs` this is.
pub(super) fn read(root: &Path) -> Modules {
    let mut reader = Reader { folder: root.parent().unwrap(), modules: Modules::new() };
    reader.module(&Names::new(), root.to_owned(), None);
    reader.modules
}

/// Whether a file is a folder's own, and so none of its children.
pub(super) fn heads_folder(file: &Path) -> bool {
    ["mod.rs", "lib.rs", "main.rs"].iter().any(|name| file.ends_with(name))
}

struct Reader<'a> {
    folder: &'a Path,
    modules: Modules,
}

impl Reader<'_> {
    fn module(&mut self, at: &Names, file: PathBuf, inline: Option<TokenStream>) {
        let tokens = inline.unwrap_or_else(|| {
            let text = std::fs::read_to_string(&file);
            text.unwrap_or_else(|error| panic!("{}: {error}", file.display())).parse().unwrap()
        });
        self.modules.insert(at.clone(), Module { file, ..Module::default() });
        self.scan(at, tokens, true);
    }

    /// `top` is whether an item among these tokens belongs to the module, and not to a block.
    fn scan(&mut self, at: &Names, tokens: TokenStream, top: bool) {
        let tokens = Vec::from_iter(tokens);
        let words = Vec::from_iter(tokens.iter().map(word));
        let word = |i: usize| words.get(i).map_or("", String::as_str);
        let mut next = 0;
        while let Some(token) = tokens.get(next) {
            let (i, module) = (next, self.modules.get_mut(at).unwrap());
            let before = word(i.wrapping_sub(1));
            let marked = |attribute: &str| {
                let head = words[..i].iter().rev().take_while(|word| *word != ";" && *word != "{");
                head.map(|word| word.replace(' ', "")).any(|word| word == attribute)
            };
            next += 1;
            match (token, word(i)) {
                (TokenTree::Group(group), _) => self.scan(at, group.stream(), top && before == "!"),
                (_, "mod") if word(i + 1) != "$" => {
                    next += 2;
                    if marked("[cfg(test)]") {
                        continue;
                    }
                    let child = [at, &words[i + 1..i + 2]].concat();
                    let stem = self.folder.join(child.join("/"));
                    let (file, inline) = match &tokens[i + 2] {
                        TokenTree::Group(body) => (module.file.clone(), Some(body.stream())),
                        _ if stem.join("mod.rs").exists() => (stem.join("mod.rs"), None),
                        _ => (stem.with_extension("rs"), None),
                    };
                    self.module(&child, file, inline);
                }
                (_, "use") if word(i + 1) != "<" => {
                    next += words[next..].iter().take_while(|word| *word != ";").count();
                    module.import(&tokens[i + 1..next], &Names::new());
                }
                (_, keyword) if ITEMS.contains(&keyword) && top => {
                    let name = word(i + 1 + usize::from(keyword == "macro_rules")).to_owned();
                    module.defined.insert(name.clone());
                    if marked("[macro_export]") {
                        let path = [at, std::slice::from_ref(&name)].concat();
                        self.modules.get_mut(&Names::new()).unwrap().imports.insert(name, path);
                    }
                }
                (TokenTree::Ident(_), first) => {
                    let mut path = vec![first.to_owned()];
                    while word(next) == "::" && word(next + 2).starts_with(is_name) {
                        path.push(word(next + 2).to_owned());
                        next += 3;
                    }
                    // A word by itself is a variable, unless it has a capital or is called.
                    let item =
                        first.starts_with(char::is_uppercase) || ["(", "!"].contains(&word(next));
                    let member = word(i.wrapping_sub(2)) == "::" || [".", "fn"].contains(&before);
                    if path.len() > 1 || item && !member {
                        module.mentions.entry(path).or_insert(token.span().start().line);
                    }
                }
                _ => {}
            }
        }
    }
}

impl Module {
    fn import(&mut self, trees: &[TokenTree], prefix: &Names) {
        for tree in trees.split(|token| word(token) == ",") {
            let Some(last) = tree.last() else { continue };
            let words = tree.iter().map(word).take_while(|word| word != "as");
            let mut path = prefix.clone();
            path.extend(words.filter(|word| word.starts_with(is_name) && word != "self"));
            match (last, word(last).as_str()) {
                (TokenTree::Group(group), _) => {
                    self.import(&Vec::from_iter(group.stream()), &path);
                    continue;
                }
                (_, "*") => self.globs.push(path.clone()),
                (_, "self") => self.imports.extend(path.last().map(|n| (n.clone(), path.clone()))),
                (_, name) => _ = self.imports.insert(name.to_owned(), path.clone()),
            }
            self.mentions.entry(path).or_insert(last.span().start().line);
        }
    }
}

fn is_name(first: char) -> bool {
    first.is_alphabetic() || first == '_'
}

/// A token's text. A block or a list is just its opening bracket, and `::` is `::` and then `:`.
fn word(token: &TokenTree) -> String {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => "{".into(),
        TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis => "(".into(),
        TokenTree::Punct(p) if p.as_char() == ':' && p.spacing() == Spacing::Joint => "::".into(),
        _ => token.to_string(),
    }
}
