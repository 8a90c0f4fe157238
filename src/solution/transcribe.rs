//! From the ticks of a person's play to steps that do about the same.

use glam::{Vec2, Vec3Swizzles};
use tintype_kernel::{Message, Text};
use tintype_replay::Entry;
use tintype_services::game::FIRST_PLAYER;
use tintype_services::photo::{Camera, Hands, Photo};
use tintype_services::player::{Player, Used};
use tintype_services::script::Step;
use tintype_services::steps::Occasion;
use tintype_services::{Action, Key, Keys};

use super::rounded;
use crate::program;

const WAYS: [Key; 4] = [Key::Forward, Key::Back, Key::Left, Key::Right];
/// A gateway is walked into from this many ticks before it.
const RUN_UP_TICKS: usize = 8;
/// How long what was placed or dropped is given to settle, if the person's own waits are not kept.
const SETTLING_TICKS: u64 = 45;

/// How closely the steps follow the play.
#[derive(Clone, Copy)]
pub(super) struct Fidelity {
    /// How far the walk may be from the one that was made, in metres.
    tolerance: f32,
    keeps_waits: bool,
}

impl Fidelity {
    pub(super) const RISING: [Self; 4] = [
        Self { tolerance: 0.4, keeps_waits: false },
        Self { tolerance: 0.1, keeps_waits: false },
        Self { tolerance: 0.2, keeps_waits: true },
        Self { tolerance: 0.04, keeps_waits: true },
    ];
}

/// What matters of one tick.
pub(super) struct Frame {
    player: Player,
    keys: Keys,
    /// The keys that a mechanic has claimed, and whether it has the player carry something.
    claimed: Keys,
    is_carrying: bool,
    has_used: bool,
    occasions: Vec<Occasion>,
    camera: Option<Text>,
    photo: Option<(Text, f32)>,
}

impl Frame {
    pub(super) fn of(Entry { state, record, .. }: &Entry) -> Self {
        let hands = state.get::<Hands>(FIRST_PLAYER.into()).unwrap_or_default();
        let claims = Vec::from_iter(program::game().claims(state, FIRST_PLAYER));
        Self {
            player: state.get(FIRST_PLAYER.into()).unwrap_or_default(),
            keys: record
                .inputs
                .players
                .get(&FIRST_PLAYER)
                .map(|&input| Action::from(input).keys)
                .unwrap_or_default(),
            claimed: claims.iter().fold(Keys::default(), |all, claim| all | claim.keys),
            is_carrying: claims.iter().any(|claim| claim.held.is_some()),
            has_used: record.messages.iter().any(|message| message.name == Used::NAME),
            occasions: record.moments.iter().filter_map(|name| Occasion::from_name(name)).collect(),
            camera: hands.camera.and_then(|id| state.rows().cell(id, Camera::name)),
            photo: hands
                .photo
                .and_then(|id| state.get::<Photo>(id))
                .map(|photo| (photo.name, photo.roll)),
        }
    }

    fn place(&self) -> Vec2 {
        self.player.position.xz()
    }

    fn look(&self) -> Step {
        Step::Look(Vec2::new(self.player.yaw, self.player.pitch).map(|degrees| rounded(degrees, 2)))
    }

    fn way(&self) -> Option<Key> {
        WAYS.into_iter().find(|&key| self.keys.has(key))
    }
}

/// The steps so far, and the places that have been walked through since the last.
struct Transcript {
    steps: Vec<Step>,
    trail: Vec<Vec2>,
    tolerance: f32,
}

impl Transcript {
    /// Ends the walk, and adds some steps.
    fn then(&mut self, steps: impl IntoIterator<Item = Step>) {
        let trail = std::mem::take(&mut self.trail);
        self.trail.extend(trail.last());
        if trail.iter().any(|place| place.distance(trail[0]) > 0.03) {
            let corners = corners(&trail, self.tolerance).into_iter();
            self.steps.extend(corners.map(|place| Step::WalkTo(place.map(|x| rounded(x, 2)))));
        }
        for step in steps {
            match (self.steps.last_mut(), step) {
                (Some(Step::Wait(ticks)), Step::Wait(more)) => *ticks += more,
                (Some(Step::Walk(way, ticks)), Step::Walk(same, more)) if *way == same => {
                    *ticks += more
                }
                (_, step) => self.steps.push(step),
            }
        }
    }
}

pub(super) fn steps(frames: &[Frame], Fidelity { tolerance, keeps_waits }: Fidelity) -> Vec<Step> {
    let mut script = Transcript {
        steps: Vec::new(),
        trail: Vec::from_iter(frames.first().map(Frame::place)),
        tolerance,
    };
    let (mut idle_ticks, mut is_jumping) = (0, false);
    for [before, now] in frames.array_windows() {
        let deeds = deeds(before, now);
        let is_idle = now.way().is_none() && deeds.is_empty() && !now.keys.has(Key::Jump);
        idle_ticks *= u32::from(is_idle);
        if before.claimed.has(Key::Forward) {
            // Such as on a ladder, where the keys do something else than walk.
            let jump =
                (now.keys.without(before.keys).has(Key::Jump)).then_some(Step::Press(Key::Jump));
            script.then(
                deeds
                    .into_iter()
                    .chain(jump)
                    .chain([now.way().map_or(Step::Wait(1), |way| Step::Walk(way, 1))]),
            );
            script.trail = vec![now.place()];
        } else if now.occasions.contains(&Occasion::Projection) {
            script.then([now.look(), Step::Wait(2)]);
            script.trail = vec![now.place()];
        } else if now.player.crossings != before.player.crossings
            && deeds.is_empty()
            && let Some(way) = before.way()
        {
            script.trail.truncate(script.trail.len().saturating_sub(RUN_UP_TICKS).max(1));
            script.then([before.look(), Step::Walk(way, 2 * RUN_UP_TICKS as u64)]);
            script.trail = vec![now.place()];
        } else if !deeds.is_empty() {
            let settles = !keeps_waits && !deeds.contains(&Step::Take);
            script.then(
                [now.look()]
                    .into_iter()
                    .chain(deeds)
                    .chain(settles.then_some(Step::Wait(SETTLING_TICKS))),
            );
            script.trail = vec![now.place()];
        } else if now.keys.without(before.keys).has(Key::Jump)
            && now.player.rise > before.player.rise
        {
            script.then([Step::Press(Key::Jump)]);
            is_jumping = true;
        } else if is_jumping && now.player.grounded {
            script.trail.push(now.place());
            script.then([]);
            is_jumping = false;
        } else if is_idle && keeps_waits && !is_jumping {
            idle_ticks += 1;
            script.then((idle_ticks == 1).then(|| now.look()).into_iter().chain([Step::Wait(1)]));
            script.trail = vec![now.place()];
        } else if !is_jumping {
            script.trail.push(now.place());
        }
    }
    // They only touched the exit, and a script's walk may end a little short.
    if let [.., before, last] = frames {
        script.trail.push(last.place() + (last.place() - before.place()).normalize_or_zero() * 0.3);
    }
    script.then([]);
    script.steps
}

/// What a tick's keys did with the hands.
fn deeds(before: &Frame, now: &Frame) -> Vec<Step> {
    let pressed = now.keys.without(before.keys);
    let mut steps = Vec::new();
    steps.extend(
        (pressed.has(Key::Use) && (now.has_used || before.claimed.has(Key::Use)))
            .then_some(Step::Use),
    );
    steps.extend(pressed.has(Key::Drop).then_some(Step::Press(Key::Drop)));
    match (&before.camera, &before.photo) {
        _ if !pressed.has(Key::Click) => {}
        (Some(camera), _) if now.occasions.contains(&Occasion::Take) => {
            steps.extend([Step::Select(camera.clone()), Step::Take])
        }
        (_, Some((photo, roll))) if now.occasions.contains(&Occasion::Place) => {
            steps.push(Step::Select(photo.clone()));
            steps.extend(
                (*roll != 0.0).then_some(Step::Roll(*roll)).into_iter().chain([Step::Place]),
            );
        }
        _ => steps.extend(before.is_carrying.then_some(Step::Press(Key::Click))),
    }
    steps
}

/// The places of a trail, but for its first, that straight lines must join to stay near it: Douglas and Peucker's.
fn corners(trail: &[Vec2], tolerance: f32) -> Vec<Vec2> {
    let (mut corners, mut from, mut ends) = (Vec::new(), 0, vec![trail.len() - 1]);
    while let Some(&to) = ends.last() {
        let (start, line) = (trail[from], trail[to] - trail[from]);
        let off = |at: usize| {
            let share =
                ((trail[at] - start).dot(line) / line.length_squared().max(1e-9)).clamp(0.0, 1.0);
            trail[at].distance(start + line * share)
        };
        match (from + 1..to).max_by(|&a, &b| off(a).total_cmp(&off(b))) {
            Some(furthest) if off(furthest) > tolerance => ends.push(furthest),
            _ => {
                corners.push(trail[to]);
                from = to;
                ends.pop();
            }
        }
    }
    corners
}
