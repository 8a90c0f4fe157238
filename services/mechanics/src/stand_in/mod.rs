//! Stand-ins: what a photo has in another object's place, and how placing one moves its original.
//!
//! Owns no table. It listens to the photos' [`Hook`]s, and sends [`Alter`], [`Despawn`] and
//! [`Teleport`].

use glam::Vec3;
use tintype_kernel::{Context, Declaration, Handled, RowId, Service};

use tintype_world::photo::{Hook, Portrait, Stage, Subject};
use tintype_world::physics::Walker;
use tintype_world::player::Teleport;
use tintype_world::pool::Despawn;
use tintype_world::registrar::{self, Alter, Alteration, Body, Object};
use tintype_world::{Filter, GameBuilder, Mechanic, Pose, gallery};

/// What makes `stand_in` and `teleports` count.
pub struct StandIns;

impl Mechanic for StandIns {
    const NAME: &'static str = "stand-ins";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| StandInService);
        game.add(gallery!["stand-ins.toml", "stand-ins.script"]);
    }
}

struct StandInService;

impl Service for StandInService {
    const NAME: &'static str = "stand-ins";

    fn declare(service: &mut Declaration<Self>) {
        service.on(Self::hook);
    }
}

impl StandInService {
    fn hook(&mut self, hook: &Hook, cx: &mut Context) -> Handled {
        match hook.stage {
            Stage::CopyBeforeCut => {
                hook.subjects.iter().try_for_each(|subject| substitute(subject, cx))
            }
            Stage::CopyBeforeEnabled => {
                hook.subjects.iter().try_for_each(|subject| move_player(subject, cx))
            }
            Stage::CopyPlaced => {
                hook.subjects.iter().for_each(|subject| move_original(subject, cx));
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

fn substitute(subject: &Subject, cx: &mut Context) -> Handled {
    if let Some(stand_in) = subject.object.stand_in {
        let stand_in = cx.blobs().get::<Object>(stand_in)?;
        cx.send(subject.change(move |copy| {
            let &mut Object {
                original, parent, light, picture, start_velocity, start_spin, ..
            } = copy;
            let filters = Filter::stack(&stand_in.filters, &copy.filters);
            *copy = Object {
                original,
                parent,
                light,
                picture,
                start_velocity,
                start_spin,
                filters,
                ..Object::clone(&stand_in).at(copy.pose())
            };
        }));
    }
    Ok(())
}

/// A silhouette that is cut too much to work is placed like any other copy.
fn move_player(subject: &Subject, cx: &mut Context) -> Handled {
    let object = &subject.object;
    if let Some(Portrait { player, .. }) =
        object.unpack(cx.blobs())?.filter(|_| object.teleports && object.works)
    {
        // They stand about the same middle, however the photo was turned.
        let half = Vec3::Y * Walker::HEIGHT / 2.0;
        cx.send(Teleport {
            player,
            position: object.pose().transform(half) - half,
            yaw: object.pose().yaw(),
            pitch: 0.0,
        });
        cx.send(subject.exclude());
    }
    Ok(())
}

/// The original takes the copy's place and light, with what moves with it. If it is gone, or the
/// copy is cut too much to work, the copy stays.
fn move_original(Subject { id, object: copy, .. }: &Subject, cx: &mut Context) {
    let (Some(id), Some(original)) = (*id, copy.original.filter(|_| copy.teleports && copy.works))
    else {
        return;
    };
    let family = |id: RowId| {
        let carried = registrar::descendants(&cx.get(id)?, |child| {
            cx.get::<Object>(child).filter(|child| child.body != Body::Dynamic)
        });
        Some(Vec::from_iter(carried.into_iter().map(|(id, _)| id).chain([id])))
    };
    let (Some(moving), Some(going)) = (family(original), family(id)) else { return };
    let (Pose { position, rotation }, light) = (copy.pose(), copy.light);
    cx.send(Alter {
        ids: vec![original],
        alteration: Alteration::new(move |o| (o.position, o.rotation) = (position, rotation)),
    });
    cx.send(Alter { ids: moving, alteration: Alteration::new(move |object| object.light = light) });
    cx.send(Despawn { ids: going });
}
