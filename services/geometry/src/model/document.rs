//! A glTF file's JSON, and the bytes that it refers to.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::path::Path;

use base64::Engine;
use gltf::json::{self, Index, Root};
use serde_json::{Value, json};

use super::Flaw;
use crate::Files;
use crate::files::beside;

/// The largest model, buffer or image file.
pub(super) const MAX_FILE_BYTES: u64 = 1 << 30;

/// The source of a texture that has none, or only an extension's.
pub(super) const NO_IMAGE: u32 = u32::MAX;

pub(super) struct Document<'a> {
    pub root: Root,
    /// Its JSON, for what `root` leaves out.
    pub json: Value,
    files: &'a dyn Files,
    path: &'a Path,
    /// A `.glb` file's own buffer.
    binary: Option<Vec<u8>>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    /// What has been left out so far.
    warnings: RefCell<BTreeSet<String>>,
}

/// Follows an index, or says which does not exist.
pub(super) fn item<'a, T>(items: &'a [T], index: Index<T>, kind: &str) -> Result<&'a T, Flaw> {
    items.get(index.value()).ok_or_else(|| format!("{kind} {index} does not exist"))
}

/// Names a part, as `mesh 2 ("Wheel")`.
pub(super) fn part(kind: &str, index: usize, name: &Option<String>) -> String {
    match name {
        Some(name) => format!("{kind} {index} ({name:?})"),
        None => format!("{kind} {index}"),
    }
}

impl<'a> Document<'a> {
    pub(super) fn open(files: &'a dyn Files, path: &'a Path) -> Result<Self, Flaw> {
        let bytes =
            files.read(path, MAX_FILE_BYTES).map_err(|e| format!("it cannot be read: {e}"))?;
        let (text, binary) = match bytes.strip_prefix(b"glTF") {
            Some(_) => split_glb(&bytes)?,
            None => {
                (Cow::from(encoding_rs::UTF_8.decode(&bytes).0.into_owned().into_bytes()), None)
            }
        };
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err("it is not a glTF model; export it as .glb or .gltf".into());
        }
        let mut json =
            serde_json::from_slice(&text).map_err(|e| format!("its JSON is not glTF 2.0: {e}"))?;
        fill_in(&mut json);
        let root: Root = serde_path_to_error::deserialize(&json)
            .map_err(|error| format!("its JSON is not glTF 2.0: {error}"))?;
        if !root.asset.version.starts_with("2.") {
            return Err(format!("it is glTF {}, and only version 2 is read", root.asset.version));
        }
        let buffers = root.buffers.iter().map(|_| OnceCell::new()).collect();
        Ok(Self { root, json, files, path, binary, buffers, warnings: RefCell::default() })
    }

    /// Says what is left out. A repeat is dropped.
    pub(super) fn warn(&self, warning: String) {
        self.warnings.borrow_mut().insert(warning);
    }

    pub(super) fn take_warnings(&self) -> Vec<String> {
        Vec::from_iter(self.warnings.take())
    }

    /// Adds a buffer with these bytes, and gives a view of them all.
    pub(super) fn add_buffer(&mut self, bytes: Vec<u8>) -> json::buffer::View {
        let byte_length = bytes.len().into();
        self.buffers.push(bytes.into());
        let (name, uri, extensions, extras) = Default::default();
        let buffer = self.root.push(json::Buffer { byte_length, name, uri, extensions, extras });
        let (byte_offset, byte_stride, name, target, extensions, extras) = Default::default();
        json::buffer::View {
            buffer,
            byte_length,
            byte_offset,
            byte_stride,
            name,
            target,
            extensions,
            extras,
        }
    }

    /// A buffer view's bytes, and its stride if it has one.
    pub(super) fn view(
        &self,
        index: Index<json::buffer::View>,
    ) -> Result<(&[u8], Option<usize>), Flaw> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let buffer = self.buffer(view.buffer)?;
        let start = view.byte_offset.map_or(0, |offset| offset.0);
        let end = start.saturating_add(view.byte_length.0);
        if end > buffer.len() as u64 {
            let (buffer, length) = (view.buffer, buffer.len());
            return Err(format!(
                "buffer view {index} ends at byte {end}, but buffer {buffer} has only {length}; is the file truncated?"
            ));
        }
        Ok((&buffer[start as usize..end as usize], view.byte_stride.map(|stride| stride.0)))
    }

    /// The bytes behind a `data:` URI or a relative path.
    pub(super) fn fetch(&self, uri: &str) -> Result<Vec<u8>, Flaw> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, encoded) = data.split_once(";base64,").ok_or("its data is not in base64")?;
            let decoded = base64::engine::general_purpose::STANDARD_NO_PAD
                .decode(encoded.trim_end_matches('='));
            return decoded.map_err(|error| format!("its base64 data is damaged: {error}"));
        }
        if uri.contains("://") {
            return Err(format!("`{uri}` is not a file beside the model"));
        }
        let path =
            beside(self.path, &percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
        if !self.files.exists(&path) {
            let hint = match self.files.exists(&beside(self.path, uri)) {
                true => "a `%` that is part of its name is written `%25`",
                false => "it must come with the model, under exactly that name",
            };
            return Err(format!("the file {} is missing; {hint}", path.display()));
        }
        self.files
            .read(&path, MAX_FILE_BYTES)
            .map_err(|e| format!("{} cannot be read: {e}", path.display()))
    }

    pub(super) fn buffer(&self, index: Index<json::Buffer>) -> Result<&[u8], Flaw> {
        let (buffer, loaded) =
            (item(&self.root.buffers, index, "buffer")?, &self.buffers[index.value()]);
        if let Some(bytes) = loaded.get() {
            return Ok(bytes);
        }
        let Some(uri) = &buffer.uri else {
            return self.binary.as_deref().ok_or_else(|| format!("buffer {index} has no data"));
        };
        // Any file at all would pass for vertices, and then travel in recordings.
        if !uri.starts_with("data:")
            && !crate::files::has_extension(uri.as_ref(), &["bin", "glbin", "glbuf"])
        {
            return Err(format!("buffer {index}: `{uri}` is not a .bin file"));
        }
        let bytes = self.fetch(uri).map_err(|flaw| format!("buffer {index}: {flaw}"))?;
        Ok(loaded.get_or_init(|| bytes))
    }
}

/// The `gltf` crate needs some things that the specification lets a file leave out, or write otherwise.
fn fill_in(json: &mut Value) {
    fn each<'a>(part: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Value> {
        part.get_mut(list)
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
            .filter(|it| it.is_object())
    }
    /// An integer may be written as `3.0`.
    fn round(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(round),
            Value::Object(keys) => keys.values_mut().for_each(round),
            _ => {
                let whole = value
                    .as_f64()
                    .filter(|x| x.fract() == 0.0 && x.is_sign_positive() && *x < 1e15);
                whole.into_iter().for_each(|whole| *value = (whole as u64).into());
            }
        }
    }
    round(json);
    for scene in each(json, "scenes").filter(|scene| scene["nodes"].is_null()) {
        scene["nodes"] = json!([]);
    }
    for texture in each(json, "textures").filter(|texture| texture["source"].is_null()) {
        texture["source"] = NO_IMAGE.into();
    }
    for animation in each(json, "animations") {
        if let Some(channels) = animation.get_mut("channels").and_then(Value::as_array_mut) {
            channels.retain(|channel| !channel["target"]["node"].is_null());
        }
    }
}

type GlbChunks<'a> = (Cow<'a, [u8]>, Option<Vec<u8>>);

fn split_glb(bytes: &[u8]) -> Result<GlbChunks<'_>, Flaw> {
    const HEADER_BYTES: usize = 12;
    let declared =
        bytes.get(8..).and_then(<[u8]>::first_chunk).map(|n| u32::from_le_bytes(*n) as usize);
    match declared {
        Some(length) if length < HEADER_BYTES => Err("its header is damaged".into()),
        Some(length) if length <= bytes.len() => {
            let glb = gltf::Glb::from_slice(&bytes[..length])
                .map_err(|e| format!("it is damaged: {e}"))?;
            Ok((glb.json, glb.bin.map(Cow::into_owned)))
        }
        Some(length) => {
            Err(format!("it is truncated: it has {} of its {length} bytes", bytes.len()))
        }
        None => Err("it is truncated within its header".into()),
    }
}
