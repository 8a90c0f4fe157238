//! Objects with `template = true`.

use std::collections::BTreeSet;

use tintype_kernel::{Blobs, RowId};

use crate::meshes::Template;
use crate::photo::{Exposure, batch};
use crate::registrar::{self, Light, Object};

/// Stores one of a level's objects with its descendants, and adds them all to those that are `left_out`.
pub(super) fn extract(
    index: usize,
    objects: &[Object],
    left_out: &mut BTreeSet<usize>,
    blobs: &Blobs,
) -> Template {
    let mut family = vec![(RowId(index as u64), objects[index].clone())];
    family
        .extend(registrar::descendants(&objects[index], |id| objects.get(id.0 as usize).cloned()));
    left_out.extend(family.iter().map(|(id, _)| id.0 as usize));
    let contents = batch(family.into_iter().map(|(id, object)| (Some(id), object)).collect());
    Template {
        name: objects[index].name.clone(),
        family: blobs.put(Exposure {
            contents,
            lights: vec![Light::default()],
            ..Exposure::default()
        }),
    }
}
