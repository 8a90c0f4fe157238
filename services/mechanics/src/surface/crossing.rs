//! Taking players and bodies through portals. A player goes when their eye does, so that the view
//! never changes, and a body when its middle does.

use glam::Vec3;
use tintype_kernel::{Context, Message, PlayerId, RowId};

use super::{Kind, PASSED, Passage, Passed};
use tintype_world::Pose;
use tintype_world::physics::{Knock, Motion, Mover, Openings};
use tintype_world::player::{Cross, Player, Sight};
use tintype_world::registrar::{Alter, Alteration, Object};

/// How far in front of glass a traveller's point may be while their body reaches it, or falls to it
/// within a tick.
const MOUTH_DEPTH: f32 = 2.6;
/// No eye stays nearer to glass than this. From its plane it could not be seen.
const CLEARANCE: f32 = 1e-3;
/// One who has moved further in a tick was put there.
const MAX_STEP: f32 = 3.0;

/// Without a limit, a body that falls from portal to portal would come to jump over them. In m/s.
const TOP_SPEED: f32 = 60.0;

/// Who stood in front of which glass as the tick began, and where.
pub(super) struct Approaches(Vec<Approach>);

struct Approach {
    traveller: Mover,
    surface: RowId,
    from: Vec3,
}

impl Message for Approaches {
    const NAME: &'static str = "approaches";
}

/// The point that must cross, and how far around it they reach.
fn place(traveller: Mover, cx: &Context) -> Option<(Vec3, f32)> {
    match traveller {
        Mover::Player(player) => Some((cx.get::<Player>(player.into())?.eye().position, 0.0)),
        Mover::Body(id) => cx.get::<Object>(id).map(|body| {
            (
                body.pose().transform(body.own_bounds().center()),
                body.own_bounds().size().length() / 2.0,
            )
        }),
    }
}

/// Tells physics who may pass through what stands behind glass, and notes where they are.
pub(super) fn approach(cx: &mut Context) {
    let passages = Passage::all(cx.state());
    if passages.is_empty() {
        return;
    }
    let players =
        cx.state().rows::<Player>().cells().map(|(id, _)| Mover::Player(PlayerId(id.0 as u8)));
    let travellers =
        players.chain(cx.state().rows::<Motion>().cells().map(|(id, _)| Mover::Body(id)));
    let (mut approaches, mut openings) = (Vec::new(), Openings::default());
    for (traveller, (from, radius)) in
        travellers.filter_map(|traveller| Some((traveller, place(traveller, cx)?)))
    {
        for passage in &passages {
            let own = passage.object.pose().untransform(from);
            if own.z > 0.0
                && own.z < MOUTH_DEPTH + radius
                && passage.object.own_bounds().distance(own.with_z(0.0)) < MAX_STEP
            {
                approaches.push(Approach { traveller, surface: passage.id, from });
                if passage.surface.kind == Kind::Portal
                    && passage.has_glass_at(own.truncate(), cx.blobs())
                {
                    openings.0.entry(traveller).or_default().push(passage.object.pose());
                }
            }
        }
    }
    if !approaches.is_empty() {
        cx.send(openings);
        cx.send_in(tintype_kernel::Phase::React, Approaches(approaches));
    }
}

pub(super) fn cross(Approaches(approaches): &Approaches, cx: &mut Context) {
    let passages = Passage::all(cx.state());
    for approaches in approaches.chunk_by(|a, b| a.traveller == b.traveller) {
        let Approach { traveller, from, .. } = approaches[0];
        let Some((to, _)) = place(traveller, cx).filter(|(to, _)| to.distance(from) < MAX_STEP)
        else {
            continue;
        };
        let crossed = passages
            .iter()
            .filter(|passage| approaches.iter().any(|approach| approach.surface == passage.id))
            .find(|passage| {
                let brink = to + passage.object.pose().forward() * CLEARANCE;
                to != from
                    && passage
                        .gateway()
                        .entry(from, brink)
                        .is_some_and(|point| passage.has_glass_at(point, cx.blobs()))
            });
        if let Some(passage) = crossed {
            // What has only just reached the glass comes out clear of it.
            let shortfall = (passage.object.pose().untransform(to).z + 2.0 * CLEARANCE).max(0.0);
            send_through(traveller, passage, to - from, passage.exit.forward() * shortfall, cx);
            cx.send(Passed { surface: passage.id, traveller });
            PASSED.announce(passage.id, cx);
        }
    }
}

fn send_through(traveller: Mover, passage: &Passage, step: Vec3, nudge: Vec3, cx: &mut Context) {
    let (surface, turn) = (&passage.surface, passage.turn());
    let carry = |pose| Pose {
        position: passage.gateway().carry(pose).position + nudge,
        ..passage.gateway().carry(pose)
    };
    let filters = surface.changes_sight.then(|| surface.filters.clone());
    match traveller {
        Mover::Player(player) => {
            let Some(row) = cx.get::<Player>(player.into()) else { return };
            let sight = filters.map(|filters| Sight { filters, absent: surface.absent.clone() });
            cx.send(Cross {
                player,
                eye: carry(row.eye()),
                turn,
                step,
                outwards: passage.exit.forward(),
                sight,
            });
        }
        Mover::Body(id) => {
            let (Some(body), Some(motion)) = (cx.get::<Object>(id), cx.get::<Motion>(id)) else {
                return;
            };
            let pose = if surface.kind == Kind::Portal { carry(body.pose()) } else { body.pose() };
            let alteration = Alteration::new(move |body| {
                (body.position, body.rotation) = (pose.position, pose.rotation);
                filters.iter().for_each(|filters| body.filters.clone_from(filters));
            });
            cx.send(Alter { ids: vec![id], alteration });
            // Being put elsewhere stops it.
            if pose != body.pose() {
                cx.send_when_quiet(Knock {
                    object: id,
                    velocity: turn * motion.velocity.clamp_length_max(TOP_SPEED),
                    spin: turn * motion.spin,
                });
            }
        }
    }
}
