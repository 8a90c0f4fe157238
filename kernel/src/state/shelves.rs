//! A state's tables, a few to a shelf, so that a write copies a short list of shelves and one of them.

use std::sync::Arc;

use crate::{Kind, Table};

const SHELF: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Shelves {
    shelves: Vec<Arc<[Arc<Table>]>>,
    pub labels: Arc<Labels>,
}

/// What is asked of each table in every round, kept where that takes no look at the table.
#[derive(Debug)]
pub(super) struct Labels {
    /// The [`key`] of each one's path. Finding a table by its name is the commonest thing that a service does.
    pub keys: Vec<u64>,
    pub kinds: Vec<Kind>,
}

impl Shelves {
    pub(super) fn of(tables: impl Iterator<Item = Table>) -> Self {
        let tables = Vec::from_iter(tables.map(Arc::new));
        let (keys, kinds) =
            tables.iter().map(|it| (key(&it.schema().path()), it.schema().kind)).unzip();
        Self {
            shelves: tables.chunks(SHELF).map(Arc::from).collect(),
            labels: Arc::new(Labels { keys, kinds }),
        }
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> &Table {
        &self.shelves[index / SHELF][index % SHELF]
    }

    pub(super) fn get_mut(&mut self, index: usize) -> &mut Table {
        Arc::make_mut(self.place(index))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Table> {
        self.shelves.iter().flat_map(|shelf| shelf.iter()).map(|table| &**table)
    }

    /// Another's tables that are not the very ones here, with their indices.
    pub(super) fn unshared<'a>(&self, other: &'a Self) -> Vec<(usize, &'a Arc<Table>)> {
        let shelves = self.shelves.iter().zip(&other.shelves).enumerate();
        let tables = shelves.filter(|(_, (ours, theirs))| !Arc::ptr_eq(ours, theirs)).flat_map(
            |(shelf, (ours, theirs))| (shelf * SHELF..).zip(ours.iter().zip(theirs.iter())),
        );
        tables
            .filter(|(_, (ours, theirs))| !Arc::ptr_eq(ours, theirs))
            .map(|(index, (_, it))| (index, it))
            .collect()
    }

    pub(super) fn place(&mut self, index: usize) -> &mut Arc<Table> {
        &mut Arc::make_mut(&mut self.shelves[index / SHELF])[index % SHELF]
    }
}

/// The FNV-1a hash, which can be worked out while compiling.
pub(super) const fn key(name: &str) -> u64 {
    extended(0xcbf2_9ce4_8422_2325, name)
}

pub(super) const fn extended(mut hash: u64, text: &str) -> u64 {
    let mut rest = text.as_bytes();
    while let [first, more @ ..] = rest {
        (hash, rest) = ((hash ^ *first as u64).wrapping_mul(0x100_0000_01b3), more);
    }
    hash
}
