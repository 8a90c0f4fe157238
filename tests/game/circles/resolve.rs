//! Follows a path through imports and re-exports, to the module that defines it.

use super::modules::{Modules, Names, heads_folder};

#[derive(PartialEq)]
enum Target {
    Module(Names),
    ItemOf(Names),
    OtherCrate,
}

/// The module of this crate that a path leads into, when it is written in `from`.
pub(super) fn home(modules: &Modules, from: &Names, path: &[String]) -> Option<Names> {
    match (Resolver { modules, open: Vec::new() }).path(from, path) {
        Target::Module(home) | Target::ItemOf(home) => Some(home),
        Target::OtherCrate => None,
    }
}

struct Resolver<'a> {
    modules: &'a Modules,
    /// The names that are being looked up, since globs may lead back to one.
    open: Vec<(Names, String)>,
}

impl Resolver<'_> {
    fn path(&mut self, from: &Names, path: &[String]) -> Target {
        let mut at = from.clone();
        for (i, name) in path.iter().enumerate() {
            let module = &self.modules[&at];
            match name.as_str() {
                "crate" => at.clear(),
                "super" => _ = at.pop(),
                "self" => {}
                // To name a plain file is to import it, whatever it passes on.
                _ if !heads_folder(&module.file) && module.file != self.modules[from].file => {
                    return Target::ItemOf(at);
                }
                _ => match self.name(&at, name, i + 1 == path.len()) {
                    Some(Target::Module(inner)) => at = inner,
                    Some(target) => return target,
                    // Only a macro can have defined it.
                    None if i > 0 && module.globs.is_empty() => return Target::ItemOf(at),
                    None => return Target::OtherCrate,
                },
            }
        }
        Target::Module(at)
    }

    /// A function may have the name of a module, and is what the `last` name of a path then means.
    fn name(&mut self, at: &Names, name: &str, last: bool) -> Option<Target> {
        let (module, child) = (&self.modules[at], [at, &[name.to_owned()][..]].concat());
        if self.modules.contains_key(&child) && !(last && module.imports.contains_key(name)) {
            return Some(Target::Module(child));
        }
        if module.defined.contains(name) {
            return Some(Target::ItemOf(at.clone()));
        }
        let lookup = (at.clone(), name.to_owned());
        if self.open.contains(&lookup) {
            return None;
        }
        self.open.push(lookup);
        let target = module.imports.get(name).map(|path| self.path(at, path)).or_else(|| {
            module.globs.iter().find_map(|glob| match self.path(at, glob) {
                // What one glob's module takes from elsewhere must not hide what another's defines.
                Target::Module(inner) => {
                    self.name(&inner, name, last).filter(|t| *t != Target::OtherCrate)
                }
                _ => None,
            })
        });
        self.open.pop();
        target
    }
}
