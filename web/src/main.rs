//! Makes the game's WebAssembly and its page into a folder of static files, and serves that. `scripts/web` runs it.

mod serving;
mod site;

use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
enum Command {
    /// Print the characters that the font for Chinese is to have, beside those of the game's own text
    Characters,
    /// Make the folder
    Build(site::Ingredients),
    /// Serve a folder to this machine alone, as any static host would
    Serve {
        folder: PathBuf,
        /// With 0, any that is free
        port: u16,
    },
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Characters => {
            println!("{}", common_characters());
            Ok(())
        }
        Command::Build(ingredients) => site::build(&ingredients),
        Command::Serve { folder, port } => serving::serve(&folder, port),
    }
}

/// GB 2312's, which is enough for nearly any pack in simplified Chinese.
fn common_characters() -> String {
    let pairs = (0xa1..=0xf7).flat_map(|row| (0xa1..=0xfe).flat_map(move |cell| [row, cell]));
    encoding_rs::GBK.decode(&Vec::from_iter(pairs)).0.into()
}
