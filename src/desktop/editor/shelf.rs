//! The files that the editor makes: new levels, and copies of those that it cannot change.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tintype_services::Files;
use tintype_services::files::has_extension;
use tintype_tools::destination::unwritten;

use crate::built_in::{self, stem};
use crate::command_files::Level;
use crate::failure::{Failure, Outcome};
use crate::pack::Pack;
use crate::platform;

const STARTER: &str = include_str!("starter.toml");

/// Where levels go that were begun from the menus.
fn folder() -> Outcome<PathBuf> {
    let homeless =
        || Failure::trouble("there is no home folder to keep levels in; run `tintype edit NAME`");
    Ok(platform::folders().ok_or_else(homeless)?.data.join("levels"))
}

/// Those levels, from the one that was changed last.
pub(crate) fn levels() -> Vec<PathBuf> {
    let files = folder().into_iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
    let copies = |path: PathBuf| {
        if path.is_dir() { path.join(stem(&path)).with_extension("toml") } else { path }
    };
    let mut levels = Vec::from_iter(
        files
            .map(|file| copies(file.path()))
            .filter(|path| has_extension(path, &["toml"]) && path.is_file()),
    );
    levels.sort_by_cached_key(|path| {
        std::cmp::Reverse(path.metadata().and_then(|it| it.modified()).ok())
    });
    levels
}

pub(crate) fn new_level() -> Outcome<PathBuf> {
    new_level_in(&folder()?)
}

pub(crate) fn new_level_in(folder: &Path) -> Outcome<PathBuf> {
    let mut names = (1..).map(|number| folder.join(format!("level-{number}.toml")));
    let path = names.find(|path| !path.exists()).unwrap_or_default();
    create(&path).map(|()| path)
}

pub(crate) fn create(path: &Path) -> Outcome<()> {
    write_new(
        path,
        STARTER.replace("\"NAME\"", &toml::Value::from(stem(path)).to_string()).as_bytes(),
    )
}

/// The level beside a scene that has its name. It is made if it is not there.
pub(super) fn level_for_scene(scene: &Path) -> Outcome<PathBuf> {
    let (path, name) =
        (scene.with_extension("toml"), scene.file_name().unwrap_or_default().to_string_lossy());
    if !path.exists() {
        let text = format!(
            "scene = {}\nplayer = {{ holds = \"instant\" }}\ncamera = [{{ name = \"instant\" }}]\n",
            toml::Value::from(&*name)
        );
        write_new(&path, text.as_bytes())?;
    }
    Ok(path)
}

/// A built-in level in a folder of its own, with all that it reads. A copy that is there already stays as it is.
pub(crate) fn copy_of_built_in(level: &Path) -> Outcome<PathBuf> {
    let (read, folder) = (Copier::default(), folder()?.join(stem(level)));
    Level::load(&read, level)?.solution(&read)?;
    let home = built_in::plain(level.parent().unwrap_or(level));
    for (path, bytes) in read.0.into_inner() {
        if let Some(copy) = path
            .strip_prefix(&home)
            .ok()
            .map(|inner| folder.join(inner))
            .filter(|copy| !copy.exists())
        {
            write_new(&copy, &bytes)?;
        }
    }
    Ok(folder.join(level.file_name().unwrap_or_default()))
}

pub(crate) fn refusal_of_archive(pack: &Path) -> Failure {
    Failure::in_file(
        pack,
        "a pack's file is not edited; `tar -xf` unpacks it into a folder, which can be",
    )
}

/// The path by which a level can name a model. One that is whole in itself is copied beside the level, so that it can be packed.
pub(super) fn adopt_model(model: &Path, level: &Path) -> Outcome<String> {
    let real = |path: &Path| path.canonicalize().map_err(|cause| Failure::in_file(path, cause));
    let (model, level) = (real(model)?, real(level)?);
    let folder = level.parent().unwrap_or(&level);
    let written = |path: &Path| path.to_string_lossy().replace('\\', "/");
    match model.strip_prefix(folder) {
        Ok(inner) => return Ok(written(inner)),
        Err(_) if !has_extension(&model, &["glb"]) => return Ok(written(&model)),
        Err(_) => {}
    }
    let bytes = std::fs::read(&model).map_err(|cause| Failure::in_file(&model, cause))?;
    let mut names = (1..).map(|number| {
        if number == 1 { stem(&model) + ".glb" } else { format!("{}-{number}.glb", stem(&model)) }
    });
    let is_free =
        |name: &String| std::fs::read(folder.join(name)).ok().is_none_or(|there| there == bytes);
    let name = names.find(is_free).unwrap_or_default();
    if !folder.join(&name).exists() {
        write_new(&folder.join(&name), &bytes)?;
    }
    Ok(name)
}

fn write_new(path: &Path, bytes: &[u8]) -> Outcome<()> {
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    let written = folder.and_then(|()| std::fs::File::create_new(path)?.write_all(bytes));
    Ok(written.map_err(|cause| unwritten(path, cause))?)
}

/// Keeps each built-in file that is read.
#[derive(Default)]
struct Copier(RefCell<BTreeMap<PathBuf, Vec<u8>>>);

impl Files for Copier {
    fn read(&self, path: &Path, limit_bytes: u64) -> io::Result<Vec<u8>> {
        let bytes = Pack::built_in().store.read(path, limit_bytes)?;
        self.0.borrow_mut().insert(built_in::plain(path), bytes.clone());
        Ok(bytes)
    }

    fn exists(&self, path: &Path) -> bool {
        built_in::file(path).is_some()
    }
}
