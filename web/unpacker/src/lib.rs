//! Unpacks lzip in a page, as it arrives. Browsers have only gzip of their own, with which the game is half as large again.

use lzma_rust2::{Action, LzipStream, Status};
use wasm_bindgen::prelude::wasm_bindgen;

/// Unpacks one file.
#[wasm_bindgen]
pub struct Unpacker(LzipStream);

#[wasm_bindgen]
impl Unpacker {
    /// One that has been given nothing yet.
    #[wasm_bindgen(constructor)]
    #[expect(clippy::new_without_default, reason = "only JavaScript makes one")]
    pub fn new() -> Self {
        Self(LzipStream::new(false))
    }

    /// What the file's next bytes unpack to.
    pub fn push(&mut self, packed: &[u8]) -> Result<Vec<u8>, String> {
        self.unpack(packed, Action::Run)
    }

    /// The rest, once the file has ended.
    pub fn finish(mut self) -> Result<Vec<u8>, String> {
        self.unpack(&[], Action::Finish)
    }

    fn unpack(&mut self, mut packed: &[u8], action: Action) -> Result<Vec<u8>, String> {
        let (mut unpacked, mut room) = (Vec::new(), vec![0; 1 << 16]);
        loop {
            let step = (self.0.process(packed, &mut room, action))
                .map_err(|error| format!("it has arrived damaged or cut off ({error})"))?;
            packed = &packed[step.bytes_consumed..];
            unpacked.extend_from_slice(&room[..step.bytes_produced]);
            if step.status == Status::StreamEnd || step.bytes_consumed + step.bytes_produced == 0 {
                return Ok(unpacked);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use lzma_rust2::{LzipOptions, LzipWriter};

    use super::*;

    fn unpacked(packed: &[u8], piece: usize) -> Result<Vec<u8>, String> {
        let mut unpacker = Unpacker::new();
        let pieces: Result<Vec<_>, _> = packed.chunks(piece).map(|it| unpacker.push(it)).collect();
        Ok([pieces?.concat(), unpacker.finish()?].concat())
    }

    #[test]
    fn a_file_is_whole_in_pieces_of_any_size_or_else_refused() {
        let file = Vec::from_iter((0..50_000u32).flat_map(|it| (it * it).to_le_bytes()));
        let mut writer = LzipWriter::new(Vec::new(), LzipOptions::with_preset(1));
        writer.write_all(&file).unwrap();
        let packed = writer.finish().unwrap();
        for piece in [7, 4096, usize::MAX] {
            assert!(unpacked(&packed, piece).unwrap() == file, "{piece}");
        }
        for length in [0, 3, packed.len() / 2, packed.len() - 1] {
            assert!(unpacked(&packed[..length], 4096).is_err(), "{length}");
        }
    }
}
