//! Which object a collider stands for.

use std::collections::BTreeSet;

use rapier3d::prelude::{Collider, ColliderHandle};
use tintype_kernel::RowId;

/// What a collider's user data says.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Owner {
    pub object: RowId,
    pub solid: bool,
}

impl Owner {
    /// That of a player's body, which is no object.
    pub(super) const NONE: Self = Self { object: RowId(u64::MAX), solid: false };

    pub(super) fn of(collider: &Collider) -> Self {
        Self { object: RowId(collider.user_data as u64), solid: collider.user_data >> 64 != 0 }
    }

    pub(super) fn to_user_data(self) -> u128 {
        u128::from(self.object.0) | u128::from(self.solid) << 64
    }
}

/// Passes the colliders of all but some objects.
pub(super) fn all_but(absent: &BTreeSet<RowId>) -> impl Fn(ColliderHandle, &Collider) -> bool {
    |_, collider| !absent.contains(&Owner::of(collider).object)
}
