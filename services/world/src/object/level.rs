//! A level as the `load` command takes it: the core's rows, and a named part for each service that has more.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use tintype_kernel::{Blob, BlobError, BlobId, Blobs, Command, Context, Text, packed};

use super::{Feature, Light, Object, Stage};
use crate::commands::LOAD;

/// A level's bytes are its address, which is in the hash of any world that shows it. So the parts that
/// this format began with keep their order, and the others follow by name.
const FIRST_PARTS: [&str; 6] = ["cameras", "prints", "gates", "rules", "templates", "glazing"];
/// The parts whose blobs are listed before the stage's, which the address depends on too.
const FIRST_REFERENCES: [&str; 2] = ["prints", "cameras"];

/// Those after the first, which is the stage's.
pub(crate) const HINTS: LevelPart<Vec<Text>> = LevelPart::new("hints");

/// Names what a level says to one service, apart from its objects. No other service decodes it.
pub struct LevelPart<T>(&'static str, PhantomData<fn() -> T>);

impl<T: Default + Serialize + DeserializeOwned> LevelPart<T> {
    /// The name is stored with it, and so must stay.
    pub const fn new(name: &'static str) -> Self {
        Self(name, PhantomData)
    }

    /// What a command's level says, if it is the one that loads a level. One that lacks the part
    /// gives its default.
    pub fn loaded_by(&self, command: &Command, cx: &Context) -> Result<Option<T>, BlobError> {
        let Some(id) = command.argument_of(LOAD) else { return Ok(None) };
        let level = cx.blobs().get::<Level>(id)?;
        let bytes = level.parts.iter().find(|(name, _)| name == self.0).map(|(_, bytes)| bytes);
        let part = bytes.map_or_else(|| Ok(T::default()), |bytes| packed::decode(&mut &bytes[..]));
        part.map(Some).map_err(|cause| BlobError::Unreadable { id, cause })
    }
}

/// The parts of a level that is being read, each with the blobs that it names.
#[derive(Default)]
pub(crate) struct Parts(BTreeMap<&'static str, (Vec<u8>, Vec<BlobId>)>);

impl Parts {
    pub(crate) fn put<T: Serialize>(&mut self, part: &LevelPart<T>, value: &T, blobs: Vec<BlobId>) {
        let mut bytes = Vec::new();
        packed::encode(value, &mut bytes);
        self.0.insert(part.0, (bytes, blobs));
    }
}

/// A level with every file read and every default filled in. A recording carries it, and so
/// never needs those files again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Level {
    pub stage: Stage,
    pub light: Light,
    pub objects: Vec<Object>,
    parts: Vec<(String, Vec<u8>)>,
    /// One that has been decoded has none, as it cannot tell what its parts name.
    references: Vec<BlobId>,
}

impl Level {
    pub(crate) fn new(stage: Stage, light: Light, objects: Vec<Object>, parts: Parts) -> Self {
        let mut parts = Vec::from_iter(parts.0);
        parts.sort_by_key(|(name, _)| {
            FIRST_PARTS.iter().position(|first| first == name).unwrap_or(usize::MAX)
        });
        let mut references = Object::blobs_of(objects.iter());
        for first in FIRST_REFERENCES {
            let part = parts.iter_mut().filter(|(name, _)| *name == first);
            part.for_each(|(_, (_, blobs))| references.append(blobs));
        }
        references.extend(stage.playbook.into_iter().chain(stage.phrases).chain(light.casters));
        references.extend(parts.iter().flat_map(|(_, (_, blobs))| blobs));
        let parts = parts.into_iter().map(|(name, (bytes, _))| (name.into(), bytes)).collect();
        Self { stage, light, objects, parts, references }
    }

    /// It, as a world inside another.
    pub(crate) fn inside(mut self, without: &[Feature]) -> Self {
        (self.stage.in_pocket, self.stage.without) = (true, without.to_vec());
        self
    }

    /// A copy of a stored one, which can be changed and stored again.
    pub(crate) fn copy_of(id: BlobId, blobs: &Blobs) -> Result<Self, BlobError> {
        Ok(Self { references: blobs.stored(id)?.references(), ..Self::clone(&*blobs.get(id)?) })
    }
}

impl Blob for Level {
    const KIND: &'static str = "level/1";

    fn encode(&self, bytes: &mut Vec<u8>) {
        let length = 3 + self.parts.len() as u32;
        rmp::encode::write_map_len(bytes, length).expect("memory can be written to");
        fn field(name: &str, value: &impl Serialize, bytes: &mut Vec<u8>) {
            packed::encode(&name, bytes);
            packed::encode(value, bytes);
        }
        field("stage", &self.stage, bytes);
        field("light", &self.light, bytes);
        field("objects", &self.objects, bytes);
        for (name, part) in &self.parts {
            packed::encode(name, bytes);
            bytes.extend(part);
        }
    }

    fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        let (mut level, rest) = (Self::default(), &mut bytes);
        for _ in 0..rmp::decode::read_map_len(rest).map_err(|error| error.to_string())? {
            let name = packed::decode::<String>(rest)?;
            match &*name {
                "stage" => level.stage = packed::decode(rest)?,
                "light" => level.light = packed::decode(rest)?,
                "objects" => level.objects = packed::decode(rest)?,
                _ => {
                    let start = *rest;
                    packed::decode::<IgnoredAny>(rest)?;
                    level.parts.push((name, start[..start.len() - rest.len()].into()));
                }
            }
        }
        Ok(level)
    }

    fn references(&self) -> Vec<BlobId> {
        self.references.clone()
    }
}
