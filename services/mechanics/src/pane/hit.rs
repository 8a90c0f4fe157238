//! A pane's row, and what a hit does to it.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use tintype_kernel::{Context, Handled, RowId, Text, WorldTick, row};

use super::{CRACKED, SHATTERED, mesh};
use tintype_world::Component;
use tintype_world::geometry::hulls;
use tintype_world::mesh::Mesh;
use tintype_world::pool::{Despawn, Spawn};
use tintype_world::registrar::{Addition, Body, Copies, Form, Object, Reshape};

/// A body that rattles against a pane hits it only this often.
const RECOVERY_TICKS: u64 = 12;

row! {
    /// An object of glass, which lies about its origin in its own XY plane. The row's id is the object's.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Pane in "panes" {
        /// The object's name.
        pub name: Text,
        /// Its width and height, before any cut.
        pub size: Vec2,
        /// How many hits shatter it.
        pub strength: u32,
        /// How many it has had.
        pub hits: u32,
        /// For each, its X and Y, and how far its crack is turned in radians.
        pub cracks: Vec<Vec3>,
        /// When it had the last.
        pub last_hit: Option<WorldTick>,
    }
}

tintype_kernel::layout!(Pane, up to last_hit);

impl Component for Pane {
    fn stowed(self) -> Option<Self> {
        Some(Self { last_hit: None, ..self })
    }
}

/// Hits an object at the place nearest to a point, if it is a pane.
pub(super) fn hit(id: RowId, point: Vec3, cx: &mut Context) -> Handled {
    let now = cx.world_tick();
    let pane = cx
        .get::<Pane>(id)
        .filter(|pane| pane.last_hit.is_none_or(|last| now.0 >= last.0 + RECOVERY_TICKS));
    let Some((mut pane, object)) = pane.and_then(|pane| Some((pane, cx.get::<Object>(id)?))) else {
        return Ok(());
    };
    let bounds = object.own_bounds();
    let spot = object.pose().untransform(point).max(bounds.min).min(bounds.max).truncate();
    let mut dice = fastrand::Rng::with_seed(now.0 << 24 ^ id.0);
    pane.cracks.push(spot.extend(dice.f32() * std::f32::consts::TAU));
    (pane.hits, pane.last_hit) = (pane.hits + 1, Some(now));
    cx.put(id, &pane);

    let mesh = cx.blobs().get::<Mesh>(object.mesh)?;
    if pane.hits < pane.strength {
        let cracked = mesh::cracked(&mesh, pane.size, &pane.cracks, cx.blobs());
        cx.send(Reshape { forms: vec![(id, Form::new(cracked, None, cx.blobs()))] });
        CRACKED.announce(id, cx);
        return Ok(());
    }
    let name = format!("{}-shard", Copies::source_of(&object.name));
    let shard = |mesh: Mesh| {
        let outwards = (mesh.bounds().center().truncate() - spot)
            .normalize_or_zero()
            .extend(dice.f32() * 3.0 - 1.5);
        let hulls = hulls::around(mesh.points());
        Object {
            body: Body::Dynamic,
            start_velocity: object.rotation * outwards,
            start_spin: Vec3::from([(); 3].map(|()| dice.f32() * 6.0 - 3.0)),
            light: object.light,
            color: object.color,
            filters: object.filters.clone(),
            ..Object::new(
                &name,
                &Form::new(mesh, Some(hulls), cx.blobs()),
                object.pose(),
                Vec3::ONE,
            )
        }
    };
    let shards = Vec::from_iter(mesh::shards(&mesh, spot).into_iter().map(shard));
    // The shards come first, so that they still have their light.
    if Addition::of(&shards).fits(cx) {
        cx.send(Spawn { copies: true, ..Spawn::new(shards) });
    }
    cx.send(Despawn { ids: vec![id] });
    SHATTERED.announce(id, cx);
    Ok(())
}
