//! Gives buffer views that meshoptimizer has packed plain buffers.

use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use gltf::json::Index;
use meshopt::encoding as codec;
use serde::Deserialize;

use super::Flaw;
use super::document::{Document, MAX_FILE_BYTES};
use super::extensions::MESHOPT;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packed {
    buffer: u32,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

pub(super) fn unpack(file: &mut Document) -> Result<(), Flaw> {
    let mut room_bytes = MAX_FILE_BYTES as usize;
    for index in 0..file.root.buffer_views.len() {
        let extensions = &file.json["bufferViews"][index]["extensions"];
        let Some(packed) = MESHOPT.iter().find_map(|name| extensions.get(name)) else { continue };
        let packed = Packed::deserialize(packed).map_err(|error| error.to_string());
        let bytes =
            packed.and_then(|packed| packed.decode(file, &mut room_bytes)).map_err(|flaw| {
                format!("buffer view {index}: its meshopt data cannot be read: {flaw}")
            })?;
        let mut view = file.add_buffer(bytes);
        view.byte_stride = file.root.buffer_views[index].byte_stride;
        file.root.buffer_views[index] = view;
    }
    Ok(())
}

impl Packed {
    fn decode(&self, file: &Document, room_bytes: &mut usize) -> Result<Vec<u8>, Flaw> {
        let &Self { count, byte_stride: stride, .. } = self;
        *room_bytes = room_bytes
            .checked_sub(count.saturating_mul(stride))
            .ok_or_else(|| format!("it unpacks to over {} MiB", MAX_FILE_BYTES >> 20))?;
        let range = self.byte_offset..self.byte_offset.saturating_add(self.byte_length);
        let packed = file
            .buffer(Index::new(self.buffer))?
            .get(range)
            .ok_or("it runs past the end of its buffer")?;
        let bytes = match (&self.mode, stride) {
            (Mode::Triangles, _) if count % 3 != 0 => {
                return Err("it has part of a triangle".into());
            }
            (Mode::Triangles, 2) => {
                codec::decode_index_buffer::<u16>(packed, count).map(into_bytes)
            }
            (Mode::Triangles, 4) => {
                codec::decode_index_buffer::<u32>(packed, count).map(into_bytes)
            }
            (Mode::Indices, 2) => {
                codec::decode_index_sequence::<u16>(packed, count).map(into_bytes)
            }
            (Mode::Indices, 4) => {
                codec::decode_index_sequence::<u32>(packed, count).map(into_bytes)
            }
            (Mode::Attributes, 4..=256) if stride % 4 == 0 => {
                VERTEX_DECODERS[stride / 4 - 1](packed, count)
            }
            _ => return Err(format!("its stride cannot be {stride}")),
        };
        let bytes = bytes.map_err(|_| "it is damaged")?;
        Ok(match (&self.filter, stride) {
            (Filter::None, _) => bytes,
            (Filter::Octahedral, 4) => filtered(&bytes, codec::decode_filter_oct::<i8>),
            (Filter::Octahedral, 8) => filtered(&bytes, codec::decode_filter_oct::<i16>),
            (Filter::Color, 4) => filtered(&bytes, codec::decode_filter_color::<u8>),
            (Filter::Color, 8) => filtered(&bytes, codec::decode_filter_color::<u16>),
            (Filter::Quaternion, 8) => filtered(&bytes, codec::decode_filter_quat),
            (Filter::Exponential, 4..) => filtered(&bytes, codec::decode_filter_exp::<1>),
            _ => return Err(format!("its filter does not suit a stride of {stride}")),
        })
    }
}

fn into_bytes<T: Pod>(items: Vec<T>) -> Vec<u8> {
    cast_slice(&items).into()
}

fn filtered<T: Pod>(bytes: &[u8], filter: fn(&mut [T])) -> Vec<u8> {
    let mut items = pod_collect_to_vec(bytes);
    filter(&mut items);
    into_bytes(items)
}

/// The crate takes a vertex's size from its type.
#[derive(Clone)]
#[repr(transparent)]
struct Words<const N: usize>([u32; N]);

impl<const N: usize> Default for Words<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

type VertexDecoder = fn(&[u8], usize) -> meshopt::Result<Vec<u8>>;

fn decode_vertices<const N: usize>(packed: &[u8], count: usize) -> meshopt::Result<Vec<u8>> {
    let vertices = codec::decode_vertex_buffer::<Words<N>>(packed, count)?;
    Ok(into_bytes(Vec::from_iter(vertices.into_iter().flat_map(|vertex| vertex.0))))
}

macro_rules! decoders {
    ($($words:literal)*) => { [$(decode_vertices::<$words>),*] };
}

const VERTEX_DECODERS: [VertexDecoder; 64] = decoders!(
    1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
    33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
);
