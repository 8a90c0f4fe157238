//! What must hold after every tick.

use std::collections::{BTreeMap, BTreeSet};

use tintype_kernel::{BlobId, Blobs, Edit, Row, RowId, State};
use tintype_replay::Entry;

use crate::geometry::FailedCut;
use crate::mesh::Mesh;
use crate::photo::{Camera, Hands, Photo};
use crate::physics::Motion;
use crate::pool::Slot;
use crate::registrar::{Body, Group, Light, Object};
use crate::{Extension, Game};

/// Something that a mechanic keeps true however one plays. `soak` checks it after every tick.
#[derive(Clone)]
pub struct Invariant {
    /// What, to follow "it is no longer so that".
    pub says: &'static str,
    /// Whether it is so.
    pub holds: fn(&State) -> bool,
}

impl Extension for Invariant {}

impl Invariant {
    /// That each row of a table has an object of its id.
    pub fn of_component<R: Row>(says: &'static str) -> Self {
        Self {
            says,
            holds: |state| {
                state.rows::<R>().cells().all(|(id, _)| state.rows::<Object>().contains(id))
            },
        }
    }
}

/// Checks ticks, and remembers the meshes that it has found sound.
pub struct Invariants {
    game: Game,
    sound: BTreeSet<BlobId>,
}

impl Invariants {
    /// The core's, and those of a game's mechanics.
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), sound: BTreeSet::new() }
    }

    /// Says what is wrong after a tick, if anything is.
    pub fn check(
        &mut self,
        Entry { record, state, .. }: &Entry,
        blobs: &Blobs,
    ) -> Result<(), String> {
        let mut restructured = false;
        for change in record.changes.iter().filter(|_| record.equals.is_none()) {
            if change
                .edit
                .values()
                .iter()
                .any(|value| value.floats().iter().any(|x| !x.is_finite()))
            {
                let table = state
                    .table(change.table)
                    .map(|table| table.schema().path())
                    .unwrap_or_default();
                return Err(format!("{table}[{}] has a number that is not finite", change.row));
            }
            restructured |= !matches!(&change.edit, Edit::Set { value, .. } if !matches!(value, tintype_kernel::Value::Blob(_)));
        }
        self.game
            .all::<Invariant>()
            .iter()
            .try_for_each(|own| require((own.holds)(state), own.says))?;
        if restructured {
            bookkeeping(state).and_then(|()| self.meshes(state, blobs))
        } else {
            Ok(())
        }
    }

    fn meshes(&mut self, state: &State, blobs: &Blobs) -> Result<(), String> {
        const REMEMBERED: usize = 1 << 16;
        if self.sound.len() > REMEMBERED {
            self.sound.clear();
        }
        for (_, object) in
            state.rows::<Object>().iter().filter(|(_, object)| self.sound.insert(object.mesh))
        {
            let mesh = blobs
                .get::<Mesh>(object.mesh)
                .map_err(|error| format!("`{}`: {error}", object.name))?;
            if let edges @ 1.. = mesh.leaks() {
                return Err(format!("the mesh of `{}` leaks at {edges} edges", object.name));
            }
        }
        Ok(())
    }
}

fn require(holds: bool, what: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("it is no longer so that {what}")) }
}

fn bookkeeping(state: &State) -> Result<(), String> {
    let objects = BTreeMap::from_iter(state.rows::<Object>().iter());
    if let Some((_, failure)) = state.rows::<FailedCut>().iter().next() {
        return Err(format!("`{}` could not be cut: {}", failure.name, failure.cause));
    }
    require(
        state.rows::<Slot>().iter().filter(|(_, slot)| slot.in_use).count() == objects.len(),
        "each object has one slot",
    )?;
    require(
        BTreeSet::from_iter(objects.values().map(|object| &object.name)).len() == objects.len(),
        "objects have different names",
    )?;
    require(
        objects.values().all(|o| o.volume >= -1e-6 && o.volume <= o.whole_volume * 1.001),
        "a cut adds no volume, and leaves none below zero",
    )?;
    let moving =
        objects.iter().filter(|(_, object)| object.solidity() == Body::Dynamic).map(|(id, _)| *id);
    require(
        moving.eq(state.rows::<Motion>().cells().map(|(id, _)| id)),
        "just the dynamic objects have bodies",
    )?;
    let is_parent = |parent: RowId, child: &RowId| {
        objects.get(&parent).is_some_and(|parent| parent.children.contains(child))
    };
    require(
        objects.iter().all(|(id, object)| object.parent.is_none_or(|parent| is_parent(parent, id))),
        "parents know their children",
    )?;
    require(
        state.rows::<Group>().iter().all(|(_, group)| {
            group.members.iter().all(|id| objects.get(id).is_some_and(|o| o.has_tag(&group.name)))
        }),
        "groups hold what has their tag",
    )?;
    let mut users = BTreeMap::<RowId, u32>::from([(Light::OF_LEVEL, 0)]);
    objects.values().for_each(|object| *users.entry(object.light).or_default() += 1);
    require(
        users.into_iter().eq(state.rows::<Light>().iter().map(|(id, light)| (id, light.users))),
        "lights count what they light",
    )?;
    let is_held = |hands: &Hands| {
        hands.photo.is_none_or(|id| state.rows::<Photo>().contains(id))
            && hands.camera.is_none_or(|id| state.rows::<Camera>().contains(id))
    };
    require(
        state.rows::<Hands>().iter().all(|(_, hands)| is_held(&hands)),
        "what is selected is there",
    )
}
