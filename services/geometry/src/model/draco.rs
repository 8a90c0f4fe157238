//! Gives primitives that Draco has packed plain accessors.

use bytemuck::cast_slice;
use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::mesh::{Mode, Primitive};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};
use serde::Deserialize;
use serde_json::json;

use super::document::{Document, MAX_FILE_BYTES, item, part};
use super::extensions::DRACO;
use super::{Flaw, Model, accessor};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packed {
    buffer_view: u32,
    /// Draco's id for each.
    attributes: std::collections::BTreeMap<String, u32>,
}

pub(super) fn unpack(file: &mut Document) -> Result<(), Flaw> {
    let mut room = DecodeLimits::default()
        .with_max_faces(Model::MAX_TRIANGLES as u64)
        .with_max_points(3 * Model::MAX_TRIANGLES as u64)
        .with_max_decoded_bytes(MAX_FILE_BYTES);
    for mesh in 0..file.root.meshes.len() {
        for index in 0..file.root.meshes[mesh].primitives.len() {
            let packed = &file.json["meshes"][mesh]["primitives"][index]["extensions"][DRACO];
            let primitive = &file.root.meshes[mesh].primitives[index];
            if packed.is_null()
                || !matches!(primitive.mode, Valid(Mode::Triangles | Mode::TriangleStrip))
            {
                continue;
            }
            let (packed, primitive) =
                (Packed::deserialize(packed).map_err(|e| e.to_string()), primitive.clone());
            let name = part("mesh", mesh, &file.root.meshes[mesh].name);
            file.root.meshes[mesh].primitives[index] = packed
                .and_then(|packed| unpacked(primitive, &packed, &mut room, file))
                .map_err(|flaw| {
                    format!("{name}, primitive {index}: its Draco data cannot be read: {flaw}")
                })?;
        }
    }
    Ok(())
}

fn unpacked(
    mut primitive: Primitive,
    packed: &Packed,
    room: &mut DecodeLimits,
    file: &mut Document,
) -> Result<Primitive, Flaw> {
    let mut mesh = Mesh::new();
    let mut bytes =
        DecoderBuffer::new(file.view(Index::new(packed.buffer_view))?.0).with_limits(*room);
    MeshDecoder::new().decode(&mut bytes, &mut mesh).map_err(|error| error.to_string())?;
    room.max_faces = room.max_faces.saturating_sub(mesh.num_faces() as u64);
    room.max_points = room.max_points.saturating_sub(mesh.num_points() as u64);

    for (semantic, index) in &mut primitive.attributes {
        let Valid(semantic) = semantic else { continue };
        let Some(&id) = packed.attributes.get(&semantic.to_string()) else { continue };
        let attribute =
            mesh.attribute_by_unique_id(id).ok_or_else(|| format!("it lacks attribute {id}"))?;
        let declared = item(&file.root.accessors, *index, "accessor")?.clone();
        let (Valid(shape), Valid(GenericComponentType(component))) =
            (declared.type_, declared.component_type)
        else {
            return Err(format!("the type of accessor {index} is unknown"));
        };
        let mut numbers = attribute.read_f32s(mesh.num_points(), shape.multiplicity());
        if declared.normalized {
            numbers
                .iter_mut()
                .for_each(|x| *x = accessor::normalized((*x).into(), component) as f32);
        }
        let plain = json!({"type": shape, "componentType": GenericComponentType(ComponentType::F32), "count": mesh.num_points()});
        *index = add_accessor(plain, cast_slice(&numbers), file)?;
    }
    let corners = Vec::from_iter(mesh.faces().iter().flatten().map(|point| point.0));
    let plain = json!({"type": "SCALAR", "componentType": GenericComponentType(ComponentType::U32), "count": corners.len()});
    let indices = Some(add_accessor(plain, cast_slice(&corners), file)?);
    Ok(Primitive { indices, mode: Valid(Mode::Triangles), ..primitive })
}

fn add_accessor(
    keys: serde_json::Value,
    bytes: &[u8],
    file: &mut Document,
) -> Result<Index<Accessor>, Flaw> {
    let view = file.add_buffer(bytes.into());
    let accessor = Accessor::deserialize(&keys).map_err(|error| error.to_string())?;
    let buffer_view = Some(file.root.push(view));
    Ok(file.root.push(Accessor { buffer_view, ..accessor }))
}
