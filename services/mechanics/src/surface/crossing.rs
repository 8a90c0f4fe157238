//! Taking players and bodies through portals. A player goes when their eye does, so that the view
//! never changes, and a body when its middle does.

use glam::Vec3;
use tintype_kernel::{Blobs, Context, Message, PlayerId, RowId, State, Tick};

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

/// Who stood in front of which glass as the tick began.
pub(super) struct Approaches(Vec<Approach>);

impl Message for Approaches {
    const NAME: &'static str = "approaches";
}

/// A traveller and a passage, as they stood when a tick began.
struct Approach {
    traveller: Mover,
    surface: RowId,
    from: Vec3,
    entrance: Pose,
    exit: Pose,
    /// Whether what stands behind the glass lets them through.
    is_opening: bool,
}

/// A traveller who has just gone through glass.
struct Crossing<'a> {
    passage: &'a Passage,
    /// How far they moved in this tick, as the glass saw it.
    step: Vec3,
    /// What puts one who has only just reached the glass clear of it.
    nudge: Vec3,
    /// The velocity that they gain by the motion of the two sides.
    gain: Vec3,
}

/// The point that must cross, and how far around it they reach.
fn place(traveller: Mover, state: &State) -> Option<(Vec3, f32)> {
    match traveller {
        Mover::Player(player) => Some((state.get::<Player>(player.into())?.eye().position, 0.0)),
        Mover::Body(id) => state
            .get::<Object>(id)
            .map(|body| (body.middle(), body.own_bounds().size().length() / 2.0)),
    }
}

fn approaches(
    traveller: Mover,
    passages: &[Passage],
    state: &State,
    blobs: &Blobs,
) -> Vec<Approach> {
    let Some((from, radius)) = place(traveller, state) else { return Vec::new() };
    let approach = |passage: &Passage| {
        let (entrance, exit) = (passage.object.pose(), passage.exit);
        let own = entrance.untransform(from);
        let is_near = own.z > 0.0
            && own.z < MOUTH_DEPTH + radius
            && passage.object.own_bounds().distance(own.with_z(0.0)) < MAX_STEP;
        is_near.then(|| {
            let is_opening =
                passage.surface.kind == Kind::Portal && passage.has_glass_at(own.truncate(), blobs);
            Approach { traveller, surface: passage.id, from, entrance, exit, is_opening }
        })
    };
    passages.iter().filter_map(approach).collect()
}

/// The first of one traveller's approaches that has ended beyond the glass.
fn crossing<'a>(
    approaches: &[Approach],
    passages: &'a [Passage],
    state: &State,
    blobs: &Blobs,
) -> Option<Crossing<'a>> {
    approaches.iter().find_map(|approach| {
        let passage = passages.iter().find(|passage| passage.id == approach.surface)?;
        let ((to, _), entrance) = (place(approach.traveller, state)?, passage.object.pose());
        // Glass that moves takes the start of the line along.
        let moved = |point, from: Pose, to: Pose| {
            if from == to { point } else { to.transform(from.untransform(point)) }
        };
        let from = moved(approach.from, approach.entrance, entrance);
        let entry = passage.gateway().entry(from, to + entrance.forward() * CLEARANCE)?;
        (to != from && to.distance(from) < MAX_STEP && passage.has_glass_at(entry, blobs)).then(
            || {
                let shortfall = (entrance.untransform(to).z + 2.0 * CLEARANCE).max(0.0);
                let beyond = passage.exit.transform(entry.extend(0.0));
                let gain = beyond
                    - moved(beyond, passage.exit, approach.exit)
                    - passage.turn() * (from - approach.from);
                Crossing {
                    passage,
                    step: to - from,
                    nudge: passage.exit.forward() * shortfall,
                    gain: gain.clamp_length_max(MAX_STEP) * Tick::RATE as f32,
                }
            },
        )
    })
}

impl Crossing<'_> {
    fn carry(&self, pose: Pose) -> Pose {
        let carried = self.passage.gateway().carry(pose);
        Pose { position: carried.position + self.nudge, ..carried }
    }

    fn of_player(&self, player: PlayerId, row: &Player) -> Cross {
        let Self { passage, step, gain, .. } = *self;
        let surface = &passage.surface;
        let sight = surface
            .changes_sight
            .then(|| Sight { filters: surface.filters.clone(), absent: surface.absent.clone() });
        let (turn, outwards) = (passage.turn(), passage.exit.forward());
        Cross { player, eye: self.carry(row.eye()), turn, step, gain, outwards, sight }
    }

    fn send_body(&self, id: RowId, cx: &mut Context) {
        let Some((body, motion)) = cx.get::<Object>(id).zip(cx.get::<Motion>(id)) else { return };
        let (surface, turn) = (&self.passage.surface, self.passage.turn());
        let filters = surface.changes_sight.then(|| surface.filters.clone());
        let pose = if surface.kind == Kind::Portal { self.carry(body.pose()) } else { body.pose() };
        let alteration = Alteration::new(move |body| {
            (body.position, body.rotation) = (pose.position, pose.rotation);
            filters.iter().for_each(|filters| body.filters.clone_from(filters));
        });
        cx.send(Alter { ids: vec![id], alteration });
        // Being put elsewhere stops it.
        if pose != body.pose() {
            let velocity = turn * motion.velocity.clamp_length_max(TOP_SPEED) + self.gain;
            cx.send_when_quiet(Knock { object: id, velocity, spin: turn * motion.spin });
        }
    }
}

/// Tells physics who may pass through what stands behind glass, and notes where they are.
pub(super) fn approach(cx: &mut Context) {
    let (state, passages) = (cx.state(), Passage::all(cx.state()));
    if passages.is_empty() {
        return;
    }
    let players = state.rows::<Player>().cells().map(|(id, _)| Mover::Player(PlayerId(id.0 as u8)));
    let travellers = players.chain(state.rows::<Motion>().cells().map(|(id, _)| Mover::Body(id)));
    let all =
        Vec::from_iter(travellers.flat_map(|who| approaches(who, &passages, state, cx.blobs())));
    let mut openings = Openings::default();
    for approach in all.iter().filter(|approach| approach.is_opening) {
        openings.0.entry(approach.traveller).or_default().push(approach.entrance);
    }
    if !all.is_empty() {
        cx.send(openings);
        cx.send_in(tintype_kernel::Phase::React, Approaches(all));
    }
}

pub(super) fn cross(Approaches(all): &Approaches, cx: &mut Context) {
    let passages = Passage::all(cx.state());
    for approaches in all.chunk_by(|a, b| a.traveller == b.traveller) {
        let Some(crossing) = crossing(approaches, &passages, cx.state(), cx.blobs()) else {
            continue;
        };
        let traveller = approaches[0].traveller;
        match traveller {
            Mover::Player(player) => {
                let row = cx.get::<Player>(player.into());
                row.into_iter().for_each(|row| cx.send(crossing.of_player(player, &row)));
            }
            Mover::Body(id) => crossing.send_body(id, cx),
        }
        cx.send(Passed { surface: crossing.passage.id, traveller });
        PASSED.announce(crossing.passage.id, cx);
    }
}

pub(super) fn predict_openings(state: &State, blobs: &Blobs, player: PlayerId) -> Vec<Pose> {
    let all = approaches(Mover::Player(player), &Passage::all(state), state, blobs).into_iter();
    all.filter(|approach| approach.is_opening).map(|approach| approach.entrance).collect()
}

pub(super) fn predict_crossing(state: &mut State, before: &State, blobs: &Blobs, player: PlayerId) {
    let all = approaches(Mover::Player(player), &Passage::all(before), before, blobs);
    let passages = Passage::all(state);
    if let Some(crossing) = crossing(&all, &passages, state, blobs)
        && let Some(mut row) = state.get::<Player>(player.into())
    {
        row.cross(&crossing.of_player(player, &row));
        state.put(player.into(), &row);
    }
}
