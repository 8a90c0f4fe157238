//! How another service's rows travel with an object, through a level file or a photo.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tintype_kernel::{Blob, BlobError, BlobId, Blobs, Row};

use crate::packed;
use crate::registrar::Object;

/// At most one row of each table, by its name.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Luggage(BTreeMap<String, Case>);

#[derive(Clone, Serialize, Deserialize)]
struct Case {
    bytes: Vec<u8>,
    blobs: Vec<BlobId>,
}

impl Blob for Luggage {
    const KIND: &'static str = "luggage/1";

    fn encode(&self, bytes: &mut Vec<u8>) {
        packed::encode(self, bytes);
    }

    fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        packed::decode(&mut bytes)
    }

    fn references(&self) -> Vec<BlobId> {
        self.0.values().flat_map(|case| &case.blobs).copied().collect()
    }
}

impl Object {
    /// Puts a row in its luggage, in place of any of the same table. The table's owner
    /// [unpacks](Self::unpack) it when the object is [added](crate::pool::Allotted) to a world.
    pub fn pack<R: Row + Serialize>(&mut self, row: &R, blobs: &Blobs) -> Result<(), BlobError> {
        let mut luggage = match self.luggage {
            Some(id) => Luggage::clone(&*blobs.get(id)?),
            None => Luggage::default(),
        };
        let mut case = Case { bytes: Vec::new(), blobs: Vec::new() };
        packed::encode(row, &mut case.bytes);
        row.to_cells().iter().for_each(|value| value.visit_blobs(&mut |id| case.blobs.push(id)));
        // A field that was left at its default names no blob.
        case.blobs.retain(|&id| id != BlobId::default());
        luggage.0.insert(R::TABLE.into(), case);
        self.luggage = Some(blobs.put(luggage));
        Ok(())
    }

    /// The row of this table in its luggage, if there is one.
    pub fn unpack<R: Row + DeserializeOwned>(&self, blobs: &Blobs) -> Result<Option<R>, BlobError> {
        let Some(id) = self.luggage else { return Ok(None) };
        let luggage = blobs.get::<Luggage>(id)?;
        let row = luggage.0.get(R::TABLE).map(|case| packed::decode(&mut &case.bytes[..]));
        row.transpose().map_err(|cause| BlobError::Unreadable { id, cause })
    }
}
