//! Arrays of numbers: interleaved, sparse, normalised or plain.

use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType, Type};
use gltf::json::validation::{Checked, USize64};
use gltf::json::{Accessor, Index, buffer};

use super::document::{Document, item};
use super::{Flaw, Model};

/// How one array's elements lie in a buffer view.
#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    components: usize,
    normalized: bool,
}

impl Layout {
    fn number(self, bytes: &[u8]) -> f64 {
        let raw = match self.component {
            ComponentType::I8 => bytes[0].cast_signed().into(),
            ComponentType::U8 => bytes[0].into(),
            ComponentType::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            ComponentType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            ComponentType::U32 => {
                u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into()
            }
            ComponentType::F32 => {
                f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into()
            }
        };
        if self.normalized { normalized(raw, self.component) } else { raw }
    }

    /// Reads `count` elements. Components that they lack are 1, which suits a colour's alpha.
    fn read<const N: usize>(
        self,
        file: &Document,
        view: Index<buffer::View>,
        offset: USize64,
        count: usize,
    ) -> Result<Vec<[f64; N]>, Flaw> {
        let (bytes, stride) = file.view(view)?;
        let (size, width) = (self.component.size(), self.component.size() * self.components);
        let stride = stride.filter(|&stride| stride > 0).unwrap_or(width);
        let span = count.checked_sub(1).map_or(0, |last| {
            (last as u64).saturating_mul(stride as u64).saturating_add(width as u64)
        });
        if offset.0.saturating_add(span) > bytes.len() as u64 {
            return Err(format!("its {count} elements run past the end of buffer view {view}"));
        }
        let element = |i: usize| {
            let bytes = &bytes[offset.0 as usize + i * stride..];
            std::array::from_fn(|c| {
                if c < self.components { self.number(&bytes[c * size..]) } else { 1.0 }
            })
        };
        Ok((0..count).map(element).collect())
    }
}

/// An integer, as a share of the greatest of its type.
pub(super) fn normalized(raw: f64, component: ComponentType) -> f64 {
    let full = match component {
        ComponentType::I8 => 127.0,
        ComponentType::U8 => 255.0,
        ComponentType::I16 => 32767.0,
        ComponentType::U16 => 65535.0,
        ComponentType::U32 | ComponentType::F32 => return raw,
    };
    f64::max(raw / full, -1.0)
}

/// How many elements an accessor has, without reading them.
pub(super) fn count(file: &Document, index: Index<Accessor>) -> Result<usize, Flaw> {
    let count = item(&file.root.accessors, index, "accessor")?.count.0;
    if count > 3 * Model::MAX_TRIANGLES as u64 {
        let limit = Model::MAX_TRIANGLES;
        return Err(format!(
            "accessor {index} has {count} elements, and the limit is {limit} triangles"
        ));
    }
    Ok(count as usize)
}

/// Reads an accessor, which must have one of the `types`, and only finite numbers.
pub(super) fn read<const N: usize>(
    file: &Document,
    index: Index<Accessor>,
    types: &[Type],
) -> Result<Vec<[f64; N]>, Flaw> {
    let (accessor, count) = (item(&file.root.accessors, index, "accessor")?, count(file, index)?);
    let read = || {
        let (Checked::Valid(GenericComponentType(component)), Checked::Valid(shape)) =
            (accessor.component_type, accessor.type_)
        else {
            return Err("its type is unknown".to_owned());
        };
        if !types.contains(&shape) {
            return Err(format!("it holds {shape:?} where {:?} is needed", types[0]));
        }
        let layout =
            Layout { component, components: shape.multiplicity(), normalized: accessor.normalized };
        let mut elements = match accessor.buffer_view {
            Some(view) => {
                layout.read(file, view, accessor.byte_offset.unwrap_or_default(), count)?
            }
            None => vec![std::array::from_fn(|c| f64::from(c >= layout.components)); count],
        };
        if let Some(sparse) = &accessor.sparse {
            let Checked::Valid(IndexComponentType(component)) = sparse.indices.component_type
            else {
                return Err("its sparse indices have an unknown type".into());
            };
            let patches = sparse.count.0.min(count as u64) as usize;
            let places = Layout { component, components: 1, normalized: false };
            let places = places.read(
                file,
                sparse.indices.buffer_view,
                sparse.indices.byte_offset,
                patches,
            )?;
            let values =
                layout.read(file, sparse.values.buffer_view, sparse.values.byte_offset, patches)?;
            for ([place], value) in places.into_iter().zip(values) {
                let out_of_range = || format!("its sparse index {place} is out of range");
                *elements.get_mut(place as usize).ok_or_else(out_of_range)? = value;
            }
        }
        match elements.iter().position(|element| !element.iter().all(|x| x.is_finite())) {
            Some(i) => Err(format!("element {i} is NaN or infinite")),
            None => Ok(elements),
        }
    };
    read().map_err(|flaw| format!("accessor {index}: {flaw}"))
}
