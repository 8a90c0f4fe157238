//! Projections: objects that are an image until they are seen from the right place.
//!
//! Owns `projections`. Receives [`Allotted`], [`Released`], [`Used`] and [`Switch`], and looks at
//! the players in each tick. Sends [`Projected`] on each change, [`Teleport`] to snap a view,
//! [`Alter`] to flatten objects and bring them back, and [`Unfold`] to cut or add to the world.

mod keys;
mod rows;

use glam::Vec3;
use tintype_kernel::{
    Context, Declaration, Handled, Message, Phase, PlayerId, RowId, Service, State,
};

use tintype_world::hud::{Gizmo, Gizmos};
use tintype_world::level::{Draft, LevelKind, LevelStep};
use tintype_world::photo::{self, Prefab, Unfold, Unfolded};
use tintype_world::player::{Player, Teleport, Used};
use tintype_world::pool::{Allotted, Released};
use tintype_world::registrar::{Alter, Alteration, Object, Quota};
use tintype_world::rules::{Event, Verb};
use tintype_world::steps::{KeyMoment, Occasion};
use tintype_world::{GameBuilder, Mechanic, gallery};

pub use rows::{Change, Channel, Projected, Projection, Shows, Switch};

/// `[[projection]]`.
pub struct Projections;

impl Mechanic for Projections {
    const NAME: &'static str = "projection";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| ProjectionService)
            .add(LevelKind::new("projection", keys::read).ranked(-1))
            .add(LevelStep::Link(keys::link))
            .add(Quota::of::<Projection>(16))
            .add(Gizmos(gizmos));
        for change in Change::ALL {
            game.add(Event::new(change.name()).of("a projection", Draft::has::<Projection>));
        }
        let verbs = [
            Verb::new("turn_on").does(|_, ids, cx| switch_all(ids, true, cx)),
            Verb::new("turn_off").does(|_, ids, cx| switch_all(ids, false, cx)),
        ];
        for verb in verbs {
            game.add(verb.needs("projection", Draft::has::<Projection>));
        }
        game.add(gallery![
            "flattening.toml",
            "flattening.script",
            "projection.toml",
            "projection.script",
            "three-colours.toml",
            "three-colours.script",
            "unfolding.toml",
            "unfolding.script",
            "sets/hall.toml"
        ]);
    }
}

fn switch_all(projections: &[RowId], on: bool, cx: &mut Context) {
    projections.iter().for_each(|&projection| cx.send(Switch { projection, on }));
}

fn gizmos(state: &State) -> Vec<Gizmo> {
    let sight = |(id, projection): (RowId, Projection)| {
        Some(Gizmo::Frustum(projection.frustum(&state.get(id)?)))
    };
    state.rows::<Projection>().iter().filter_map(sight).collect()
}

fn announce(projection: RowId, change: Change, cx: &mut Context) {
    cx.send(Projected { projection, change });
    Event::new(change.name()).announce(projection, cx);
}

/// The objects that these projections came with are in the world now.
struct Settled(Vec<(RowId, Projection)>);

impl Message for Settled {
    const NAME: &'static str = "settled";
}

struct ProjectionService;

impl Service for ProjectionService {
    const NAME: &'static str = "projection";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Projection>().on(Self::allotted).on(Self::settled).on(Self::released);
        service
            .on(Self::used)
            .on(Self::switch)
            .on(Self::unfolded)
            .on_phase(Phase::React, Self::watch_players)
            .only_while::<Projection>();
    }
}

impl ProjectionService {
    fn allotted(&mut self, allotted: &Allotted, cx: &mut Context) -> Handled {
        let projections = Projection::unpack_all(&allotted.objects, cx.blobs())?;
        // The registrar gets this same message, so its rows are there in the next round.
        if !projections.is_empty() {
            cx.send(Settled(projections));
        }
        Ok(())
    }

    fn settled(&mut self, Settled(projections): &Settled, cx: &mut Context) -> Handled {
        for (id, projection) in projections {
            let name = cx.state().rows().cell(*id, Object::name).unwrap_or_default();
            cx.put(
                *id,
                &Projection { name, image: image(*id, projection, cx), ..projection.clone() },
            );
        }
        Ok(())
    }

    fn released(&mut self, Released { ids, .. }: &Released, cx: &mut Context) -> Handled {
        ids.iter().for_each(|&id| cx.remove::<Projection>(id));
        Ok(())
    }

    fn used(&mut self, used: &Used, cx: &mut Context) -> Handled {
        for (id, projection) in
            all(cx).into_iter().filter(|(_, projection)| projection.switch == Some(used.object))
        {
            set_on(id, !projection.on, cx);
        }
        Ok(())
    }

    fn switch(&mut self, &Switch { projection, on }: &Switch, cx: &mut Context) -> Handled {
        set_on(projection, on, cx);
        Ok(())
    }

    fn watch_players(&mut self, cx: &mut Context) -> Handled {
        let players = Vec::from_iter(cx.state().rows::<Player>().iter());
        for (id, _) in all(cx) {
            // An earlier one of this loop may have changed it.
            let (Some(projection), Some(mark)) = (cx.get::<Projection>(id), cx.get::<Object>(id))
            else {
                continue;
            };
            let frustum = projection.frustum(&mark);
            let entered = players.iter().any(|(_, player)| is_too_near(player, &projection, cx));
            let viewer = players.iter().find(|(_, player)| {
                let eye = player.eye();
                eye.position.distance(frustum.eye.position) <= projection.tolerance
                    && eye.forward().angle_between(frustum.eye.forward())
                        <= projection.angle.to_radians()
            });
            cx.set(id, Projection::entered, entered);
            cx.set(id, Projection::spent, projection.spent && viewer.is_some());

            let left = projection.entered && !entered && projection.until_left;
            let viewer = viewer.filter(|_| !projection.spent && is_complete(&projection, cx));
            if !projection.flat && entered && !projection.entered {
                flatten(id, &projection, cx);
            } else if projection.flat && (left || viewer.is_some()) {
                if let Some((player, _)) = viewer {
                    let position = frustum.eye.position - Vec3::Y * Player::EYE_HEIGHT;
                    cx.send(Teleport {
                        player: PlayerId(player.0 as u8),
                        position,
                        yaw: frustum.eye.yaw(),
                        pitch: frustum.eye.pitch(),
                    });
                    cx.send(KeyMoment { occasion: Occasion::Projection });
                }
                kin(id, &projection, cx)
                    .into_iter()
                    .for_each(|id| cx.set(id, Projection::spent, true));
                let exposure =
                    projection.prefab.as_ref().and_then(|name| Prefab::find(cx.state(), name));
                cx.send(Unfold { ticket: id, frustum, exposure, cuts: projection.cuts });
            }
        }
        Ok(())
    }

    /// The world has been cut around its objects, which were still flat, so now they can be real.
    fn unfolded(&mut self, Unfolded { ticket, ids, .. }: &Unfolded, cx: &mut Context) -> Handled {
        let (Some(projection), Some(ids)) = (cx.get::<Projection>(*ticket), ids) else {
            return Ok(());
        };
        // Those that came flat belong to projections of the level that was unfolded.
        let mut members = projection.members.clone();
        members.extend(
            ids.iter().filter(|&&id| cx.state().rows().cell(id, Object::flat) == Some(false)),
        );
        for id in kin(*ticket, &projection, cx) {
            cx.edit(id, |row: &mut Projection| {
                (row.flat, row.image, row.prefab, row.members) =
                    (false, None, None, members.clone())
            });
            announce(id, Change::Real, cx);
            all(cx)
                .into_iter()
                .filter(|(_, next)| next.after == Some(id))
                .for_each(|(next, _)| set_on(next, true, cx));
        }
        cx.send(Alter {
            ids: projection.members,
            alteration: Alteration::new(|object| object.flat = false),
        });
        Ok(())
    }
}

fn all(cx: &Context) -> Vec<(RowId, Projection)> {
    cx.state().rows::<Projection>().iter().collect()
}

/// It, and if it throws one colour, those that throw the others of the same things.
fn kin(id: RowId, projection: &Projection, cx: &Context) -> Vec<RowId> {
    let kin = all(cx)
        .into_iter()
        .filter(|(other_id, other)| *other_id == id || projection.shares_image_with(other));
    kin.map(|(id, _)| id).collect()
}

/// Whether its image is being thrown, in all its colours.
fn is_complete(projection: &Projection, cx: &Context) -> bool {
    let thrown = |channel: &Channel| {
        all(cx).iter().any(|(_, other)| {
            other.on && other.channel == Some(*channel) && projection.shares_image_with(other)
        })
    };
    projection.on && (projection.channel.is_none() || Channel::ALL.iter().all(thrown))
}

impl Projection {
    fn shares_image_with(&self, other: &Self) -> bool {
        self.channel.is_some() && other.channel.is_some() && self.members == other.members
    }
}

fn is_too_near(player: &Player, projection: &Projection, cx: &Context) -> bool {
    let is_within = |distance: f32| {
        projection.members.iter().filter_map(|&id| cx.get::<Object>(id)).any(|object| {
            object.own_bounds().distance(object.pose().untransform(player.eye().position))
                <= distance
        })
    };
    projection.approach.is_some_and(is_within)
        || projection
            .volume
            .and_then(|id| cx.get::<Object>(id))
            .is_some_and(|volume| player.touches(&volume, 0.0))
}

fn flatten(id: RowId, projection: &Projection, cx: &mut Context) {
    for id in kin(id, projection, cx) {
        let image = cx
            .get::<Projection>(id)
            .and_then(|own| image(id, &Projection { flat: true, ..own }, cx));
        cx.edit(id, |row: &mut Projection| (row.flat, row.image) = (true, image));
        announce(id, Change::Flattened, cx);
    }
    let alteration = Alteration::new(|object| {
        (object.flat, object.start_velocity, object.start_spin) = (true, Vec3::ZERO, Vec3::ZERO)
    });
    cx.send(Alter { ids: projection.members.clone(), alteration });
}

fn image(id: RowId, projection: &Projection, cx: &Context) -> Option<tintype_kernel::BlobId> {
    let mark = cx
        .get::<Object>(id)
        .filter(|_| projection.flat && projection.shows == Shows::Everything)?;
    Some(cx.blobs().put(photo::snapshot(
        &projection.frustum(&mark),
        &projection.members,
        cx.state(),
        cx.blobs(),
    )))
}

fn set_on(id: RowId, on: bool, cx: &mut Context) {
    if cx.state().rows().cell(id, Projection::on) == Some(!on) {
        cx.set(id, Projection::on, on);
        announce(id, if on { Change::On } else { Change::Off }, cx);
    }
}
