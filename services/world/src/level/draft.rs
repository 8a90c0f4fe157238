//! A thing in a level that is still being read.

use std::any::Any;
use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tintype_kernel::{BlobId, Blobs, Row};

use super::Reference;
use crate::Bounds;
use crate::object::Object;

/// An object whose references are still names.
pub struct Draft {
    /// The object.
    pub object: Object,
    /// The name of what it moves with.
    pub parent: Option<Reference>,
    /// Whether it stays out of the world, with its descendants.
    pub is_template: bool,
    /// Whether the player's [progress](super::Progress) keeps it out, with its descendants.
    pub is_withheld: bool,
    /// What mechanics want to remember of it until a later [step](super::LevelStep).
    pub notes: Notes,
    /// Whether its pose is in the level's space, even if it has a parent.
    pub(super) is_placed: bool,
    pub(super) stand_in: Option<Reference>,
    /// Where its `body` was chosen, if it was.
    pub(super) body_span: Option<Range<usize>>,
}

impl Draft {
    /// One that refers to nothing.
    pub fn new(object: Object) -> Self {
        Self {
            object,
            parent: None,
            is_template: false,
            is_withheld: false,
            notes: Notes::default(),
            is_placed: false,
            stand_in: None,
            body_span: None,
        }
    }

    /// [Packs](Object::pack) a component with it.
    pub fn pack<R: Row + Serialize>(&mut self, row: &R, blobs: &Blobs) {
        self.object.pack(row, blobs).expect("its components were put in this store as it was read");
    }

    /// One of its components.
    pub fn unpack<R: Row + DeserializeOwned>(&self, blobs: &Blobs) -> Option<R> {
        self.object.unpack(blobs).ok()?
    }

    /// Whether it has a component.
    pub fn has<R: Row + DeserializeOwned>(&self, blobs: &Blobs) -> bool {
        self.unpack::<R>(blobs).is_some()
    }

    /// Makes it something that the use key works on, with a prompt in English.
    pub fn make_usable(&mut self, prompt: &str) {
        self.object = self.object.clone().usable(prompt);
    }
}

/// At most one value of each type.
#[derive(Default)]
pub struct Notes(Vec<Box<dyn Any>>);

impl Notes {
    /// Adds one, in place of any of its type.
    pub fn put<T: Any>(&mut self, note: T) {
        self.0.retain(|note| !note.is::<T>());
        self.0.push(Box::new(note));
    }

    /// The one of a type.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|note| note.downcast_ref())
    }

    /// The one of a type, to change.
    pub fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.0.iter_mut().find_map(|note| note.downcast_mut())
    }

    /// The one of a type, which starts as its default.
    pub fn entry<T: Any + Default>(&mut self) -> &mut T {
        if self.get::<T>().is_none() {
            self.put(T::default());
        }
        self.get_mut().expect("it is there now")
    }
}

/// The note on a draft whose model has clips.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Rigged {
    /// Its [`Rig`](crate::mesh::Rig).
    pub rig: BlobId,
    /// The box around all its poses.
    pub reach: Bounds,
}
