//! The folder. All but `index.html` is in a folder named by its content, so no cache can mix two builds.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use lzma_rust2::{LzipOptions, LzipWriter};
use wasm_bindgen_cli_support::Bindgen;
use xxhash_rust::xxh3::Xxh3;

const INDEX: &str = "index.html";
const GAME: &str = "game.wasm.lz";
const FONT: &str = "chinese.otf.lz";

#[derive(clap::Args)]
pub(crate) struct Ingredients {
    /// The game, as cargo has built it
    #[arg(long)]
    game: PathBuf,
    /// The module that unpacks it, likewise
    #[arg(long)]
    unpacker: PathBuf,
    /// The page's own files
    #[arg(long)]
    page: PathBuf,
    /// The font for Chinese, with its licence in its own tables
    #[arg(long)]
    font: PathBuf,
    /// Where the bindings go, with their types
    #[arg(long)]
    bindings: PathBuf,
    /// The folder to fill, which must not be there yet
    #[arg(long)]
    output: PathBuf,
}

pub(crate) fn build(
    Ingredients { game, unpacker, page, font, bindings, output }: &Ingredients,
) -> Result<()> {
    for (module, name) in [(game, "tintype"), (unpacker, "unpacker")] {
        let mut bindgen = Bindgen::new();
        bindgen.input_path(module).out_name(name).web(true)?.typescript(true);
        bindgen.remove_name_section(true).remove_producers_section(true).generate(bindings)?;
    }

    let mut files = BTreeMap::from([
        (GAME.to_owned(), packed(&bindings.join("tintype_bg.wasm"))?),
        (FONT.to_owned(), packed(font)?),
    ]);
    for name in ["tintype.js", "unpacker.js", "unpacker_bg.wasm"] {
        files.insert(name.to_owned(), read(&bindings.join(name))?);
    }
    for file in page.read_dir().with_context(|| page.display().to_string())? {
        let name = file?.file_name().to_string_lossy().into_owned();
        if !name.ends_with(".ts") {
            files.insert(name.clone(), read(&page.join(name))?);
        }
    }

    let mut hasher = Xxh3::new();
    files.values().for_each(|bytes| hasher.update(bytes));
    let build = format!("{:016x}", hasher.digest());
    let modules = files.keys().filter(|name| name.ends_with(".js"));
    let preloads =
        modules.map(|name| format!(r#"<link rel="modulepreload" href="{build}/{name}" />"#));
    let preloads = String::from_iter(preloads);
    let index = String::from_utf8(files.remove(INDEX).context("the page has no index.html")?)?
        .replace("<!-- {preloads} -->", &preloads)
        .replace("{build}", &build)
        .replace("{game-bytes}", &files[GAME].len().to_string());

    fs::create_dir(output).with_context(|| output.display().to_string())?;
    fs::create_dir(output.join(&build))?;
    fs::write(output.join(INDEX), &index)?;
    files.iter().try_for_each(|(name, bytes)| fs::write(output.join(&build).join(name), bytes))?;

    let [all, font] =
        [index.len() + files.values().map(Vec::len).sum::<usize>(), files[FONT].len()];
    let [first, font] = [all - font, font].map(|bytes| bytes as f64 / 1e6);
    println!("{first:.2} MB come before the title, and {font:.2} MB more for Chinese");
    Ok(())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| path.display().to_string())
}

fn packed(path: &Path) -> Result<Vec<u8>> {
    let mut packer = LzipWriter::new(Vec::new(), LzipOptions::with_preset(7));
    packer.write_all(&read(path)?)?;
    Ok(packer.finish()?)
}
