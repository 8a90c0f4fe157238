//! A pack as one file: a tar archive, compressed with Zstandard. It is never unpacked onto the disk.

use std::collections::BTreeMap;
use std::io::{self, Read};

pub(crate) const EXTENSION: &str = "ttp";
pub(crate) const MAX_BYTES: u64 = 512 << 20;
const MAX_FILES: usize = 5000;
/// Room for each file's header, its padding and a long name.
const OVERHEAD_BYTES: u64 = 4096 * MAX_FILES as u64;

/// Files by their paths from the pack's root, with `/`.
pub(crate) type Archive = BTreeMap<String, Vec<u8>>;

fn check_size(files: usize, bytes: u64) -> io::Result<()> {
    if files > MAX_FILES {
        Err(io::Error::other(format!("a pack has at most {MAX_FILES} files")))
    } else if bytes > MAX_BYTES {
        Err(io::Error::other(format!("a pack unpacks to at most {} MiB", MAX_BYTES >> 20)))
    } else {
        Ok(())
    }
}

/// The same files give the same bytes.
pub(crate) fn encode(archive: &Archive) -> io::Result<Vec<u8>> {
    check_size(archive.len(), archive.values().map(|bytes| bytes.len() as u64).sum())?;
    let mut packed = zstd::Encoder::new(Vec::new(), 9)?;
    packed.include_checksum(true)?;
    let mut tar = tar::Builder::new(packed);
    for (path, bytes) in archive {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        tar.append_data(&mut header, path, &bytes[..])?;
    }
    tar.into_inner()?.finish()
}

pub(super) fn decode(packed: &[u8]) -> io::Result<Archive> {
    let damaged =
        |error: io::Error| io::Error::other(format!("it is damaged, or is no pack ({error})"));
    let mut tar = tar::Archive::new(zstd::Decoder::new(packed)?.take(MAX_BYTES + OVERHEAD_BYTES));
    let (mut archive, mut total) = (Archive::new(), 0u64);
    for (index, entry) in tar.entries()?.enumerate() {
        let mut entry = entry.map_err(damaged)?;
        total = total.saturating_add(entry.size());
        check_size(index + 1, total)?;
        let path = String::from_utf8_lossy(&entry.path_bytes()).trim_start_matches("./").to_owned();
        match entry.header().entry_type() {
            tar::EntryType::Directory => {}
            tar::EntryType::Regular => {
                _ = entry
                    .read_to_end(archive.entry(path).insert_entry(Vec::new()).into_mut())
                    .map_err(damaged)?
            }
            _ => {
                return Err(io::Error::other(format!(
                    "`{path:.200}` in it is a link or a device, and not a file"
                )));
            }
        }
    }
    // The checksum is at the very end.
    io::copy(&mut tar.into_inner(), &mut io::sink()).map_err(damaged)?;
    Ok(archive)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_comes_back_whole_or_is_refused_whichever_byte_is_damaged() {
        let archive = Archive::from([
            ("a.toml".into(), b"name = 'A'".into()),
            ("deep/".repeat(40) + "b", vec![7; 900]),
        ]);
        let packed = encode(&archive).unwrap();
        assert_eq!(decode(&packed).unwrap(), archive);
        for at in 0..packed.len() {
            let mut flipped = packed.clone();
            flipped[at] ^= 4;
            assert!(decode(&flipped).ok().is_none_or(|read| read == archive), "byte {at}");
            assert!(at == 0 || decode(&packed[..at]).is_err(), "cut at {at}");
        }
    }

    #[test]
    fn a_size_or_a_count_past_its_limit_is_refused_from_the_headers() {
        let refusal = |size, count| {
            let mut header = tar::Header::new_gnu();
            header.set_path("a").unwrap();
            header.set_size(size);
            header.set_cksum();
            decode(&zstd::encode_all(&header.as_bytes().repeat(count)[..], 1).unwrap())
                .unwrap_err()
                .to_string()
        };
        assert_eq!(refusal(MAX_BYTES + 1, 1), "a pack unpacks to at most 512 MiB");
        assert_eq!(refusal(0, MAX_FILES + 1), "a pack has at most 5000 files");
    }
}
