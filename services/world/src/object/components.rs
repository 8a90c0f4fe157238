//! Components: another service's rows that travel with an object, through a level file or a photo.
//! The field and the blob that hold them are stored as `luggage`.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tintype_kernel::{Blob, BlobError, BlobId, Blobs, Row, packed};

use super::Object;

/// At most one row of each table, by its name.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Components(BTreeMap<String, Component>);

#[derive(Clone, Serialize, Deserialize)]
struct Component {
    bytes: Vec<u8>,
    blobs: Vec<BlobId>,
}

impl Blob for Components {
    const KIND: &'static str = "luggage/1";

    fn encode(&self, bytes: &mut Vec<u8>) {
        packed::encode(self, bytes);
    }

    fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        packed::decode(&mut bytes)
    }

    fn references(&self) -> Vec<BlobId> {
        self.0.values().flat_map(|component| &component.blobs).copied().collect()
    }
}

impl Object {
    /// Puts a row among its components, in place of any of the same table. The table's owner
    /// [unpacks](Self::unpack) it when the object is [added](crate::pool::Allotted) to a world.
    pub fn pack<R: Row + Serialize>(&mut self, row: &R, blobs: &Blobs) -> Result<(), BlobError> {
        let mut components = match self.luggage {
            Some(id) => Components::clone(&*blobs.get(id)?),
            None => Components::default(),
        };
        let mut component = Component { bytes: Vec::new(), blobs: Vec::new() };
        packed::encode(row, &mut component.bytes);
        row.to_cells()
            .iter()
            .for_each(|value| value.visit_blobs(&mut |id| component.blobs.push(id)));
        // A field that was left at its default names no blob.
        component.blobs.retain(|&id| id != BlobId::default());
        components.0.insert(R::TABLE.into(), component);
        self.luggage = Some(blobs.put(components));
        Ok(())
    }

    /// The row of this table among its components, if there is one.
    pub fn unpack<R: Row + DeserializeOwned>(&self, blobs: &Blobs) -> Result<Option<R>, BlobError> {
        unpack(self.luggage, blobs)
    }
}

/// The row of this table among the components that an object's `luggage` names, if there is one.
pub fn unpack<R: Row + DeserializeOwned>(
    packed: Option<BlobId>,
    blobs: &Blobs,
) -> Result<Option<R>, BlobError> {
    let Some(id) = packed else { return Ok(None) };
    let components = blobs.get::<Components>(id)?;
    let row = components.0.get(R::TABLE).map(|component| packed::decode(&mut &component.bytes[..]));
    row.transpose().map_err(|cause| BlobError::Unreadable { id, cause })
}

/// Whether some components have a row of this table.
pub(super) fn has(packed: BlobId, table: &str, blobs: &Blobs) -> bool {
    blobs.get::<Components>(packed).is_ok_and(|components| components.0.contains_key(table))
}
