//! Every place that can be walked, dropped or jumped to from one, and the steps that lead there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use tintype_services::Key;
use tintype_services::script::Step;

use super::terrain::{CELL, HEADROOM, STEP, Spot, Terrain};
use crate::solution::rounded;

const WAYS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(0, 1),
    IVec2::new(-1, 0),
    IVec2::new(0, -1),
    IVec2::new(1, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, -1),
    IVec2::new(1, -1),
];
const JUMP_HEIGHT: f32 = 1.25;
/// That of a ledge which is jumped at from close by.
const CLIMB_HEIGHT: f32 = 1.65;
const DEEPEST_DROP: f32 = 12.0;
/// What a way costs beside its length, in metres: the more often such a move fails, the more.
const BY_AN_EDGE: f32 = 0.4;
const DROPPING: f32 = 2.0;
const JUMPING: f32 = 4.0;

#[derive(Clone, Copy, PartialEq)]
enum Stride {
    Walk,
    Drop,
    Jump,
}

#[derive(Clone, Copy)]
struct Arrival {
    cost: f32,
    from: Spot,
    stride: Stride,
}

pub(super) struct Routes {
    terrain: Terrain,
    arrivals: Vec<Option<Arrival>>,
    /// From the cheapest to reach.
    pub reached: Vec<(Spot, Vec3)>,
}

impl Routes {
    /// `luck` varies the cost of each jump from 0 to 1, so that one which fails is not always chosen.
    pub(super) fn from(feet: Vec3, terrain: Terrain, mut luck: impl FnMut() -> f32) -> Self {
        let (mut arrivals, mut reached) = (vec![None::<Arrival>; terrain.spot_count()], Vec::new());
        let home = terrain.cell_at(feet.xz());
        let near = [IVec2::ZERO].into_iter().chain(WAYS).chain(WAYS.map(|way| way * 2));
        let start = near
            .into_iter()
            .find_map(|way| terrain.footing(home + way, feet.y - 1.3, feet.y + STEP));
        let mut open = BinaryHeap::from_iter(start.map(|start| (Reverse(0u32), start)));
        start.into_iter().for_each(|from| {
            arrivals[from] = Some(Arrival { cost: 0.0, from, stride: Stride::Walk })
        });
        while let Some((Reverse(bits), from)) = open.pop() {
            let so_far = f32::from_bits(bits);
            if arrivals[from].is_some_and(|arrival| arrival.cost < so_far) {
                continue;
            }
            reached.push((from, terrain.place(from)));
            strides(&terrain, from, |to, stride, cost| {
                let cost = so_far + cost * if stride == Stride::Walk { 1.0 } else { 1.0 + luck() };
                if arrivals[to].is_none_or(|best| cost < best.cost) {
                    arrivals[to] = Some(Arrival { cost, from, stride });
                    // The bits of costs sort as those do.
                    open.push((Reverse(cost.to_bits()), to));
                }
            });
        }
        Self { terrain, arrivals, reached }
    }

    /// The reached spot with the lowest score, and that score.
    pub(super) fn best(&self, score: impl Fn(Vec3) -> f32) -> Option<(Spot, f32)> {
        self.reached
            .iter()
            .map(|&(spot, place)| (spot, score(place)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub(super) fn steps_to(&self, goal: Spot) -> Vec<Step> {
        let back = |&spot: &Spot| Some(self.arrivals[spot]?.from).filter(|&from| from != spot);
        let mut path = Vec::from_iter(std::iter::successors(Some(goal), back));
        path.reverse();
        let stride =
            |at: usize| self.arrivals[path[at]].map_or(Stride::Walk, |arrival| arrival.stride);
        let (mut steps, mut at) = (Vec::new(), 0);
        if path.len() == 1 || stride(1) != Stride::Walk {
            steps.push(self.walk_to(path[0]));
        }
        while at + 1 < path.len() {
            let goes_on =
                |&to: &usize| stride(to) == Stride::Walk && self.is_straight(path[at], path[to]);
            let next = (at + 1..path.len()).take_while(goes_on).last().unwrap_or(at + 1);
            steps.extend((stride(next) == Stride::Jump).then_some(Step::Press(Key::Jump)));
            steps.push(self.walk_to(path[next]));
            at = next;
        }
        steps
    }

    /// A cell's middle may be nearer to a wall than a player's can be.
    fn walk_to(&self, spot: Spot) -> Step {
        let (cell, place) = (self.terrain.cell(spot), self.terrain.place(spot));
        let is_wall =
            |way: &IVec2| !self.terrain.is_clear(cell + way, place.y + STEP, place.y + HEADROOM);
        let walls = WAYS[..4].iter().copied().filter(is_wall).sum::<IVec2>();
        Step::WalkTo((place.xz() - walls.as_vec2() * 0.13).map(|x| rounded(x, 2)))
    }

    fn is_straight(&self, from: Spot, to: Spot) -> bool {
        let (start, end) = (self.terrain.place(from), self.terrain.place(to));
        let (line, mut height) = ((end - start).xz(), start.y);
        let (count, side) =
            ((line.length() / 0.2).ceil().max(1.0), line.normalize_or_zero().perp() * 0.24);
        let is_walked = (1..=count as u32).all(|sample| {
            let place = start.xz() + line * sample as f32 / count;
            let spot =
                |offset: Vec2| self.terrain.step_to(self.terrain.cell_at(place + offset), height);
            let next = spot(side).and(spot(-side)).and(spot(Vec2::ZERO));
            next.map(|next| height = self.terrain.height(next)).is_some()
        });
        is_walked && (height - end.y).abs() < STEP
    }
}

/// Gives each move from a spot, with its cost.
fn strides(terrain: &Terrain, from: Spot, mut give: impl FnMut(Spot, Stride, f32)) {
    let (cell, height) = (terrain.cell(from), terrain.height(from));
    let walks = WAYS.map(|way| terrain.step_to(cell + way, height));
    let caution = if walks.contains(&None) { BY_AN_EDGE } else { 0.0 };
    let can_jump = terrain.is_clear(cell, height + STEP, height + HEADROOM + JUMP_HEIGHT / 2.0);
    for (index, way) in WAYS.into_iter().enumerate() {
        let length = way.as_vec2().length() * CELL;
        if let Some(to) = walks[index] {
            if index < 4 || walks[index - 4].and(walks[(index - 3) % 4]).is_some() {
                give(to, Stride::Walk, length + caution);
            }
            continue;
        }
        let is_open =
            |cells: i32, low: f32, high: f32| terrain.is_clear(cell + way * cells, low, high);
        if is_open(1, height + STEP, height + HEADROOM)
            && let Some(to) = terrain.footing(cell + way * 2, height - DEEPEST_DROP, height + STEP)
            && is_open(2, terrain.height(to) + STEP, height + HEADROOM)
        {
            give(to, Stride::Drop, DROPPING + 2.0 * length);
        }
        let apex = height + JUMP_HEIGHT - 0.03;
        if can_jump
            && let Some(to) = terrain.footing(cell + way * 2, apex, height + CLIMB_HEIGHT)
            && is_open(1, terrain.height(to) + STEP, terrain.height(to) + HEADROOM)
        {
            give(to, Stride::Jump, JUMPING + 3.0 * length);
        }
        for cells in
            (1..=8).take_while(|&cells| can_jump && is_open(cells, apex, apex + HEADROOM * 0.8))
        {
            let distance = length * cells as f32;
            if let Some(to) = terrain.footing(cell + way * cells, height - 4.0, apex)
                && distance <= jump_length(terrain.height(to) - height)
                && is_open(cells, terrain.height(to) + STEP, apex)
            {
                give(to, Stride::Jump, JUMPING + distance * 1.5);
            }
        }
    }
}

/// How far a jump goes that ends so much higher, with a little for the body's width.
fn jump_length(rise: f32) -> f32 {
    1.5 * (1.0 + (1.0 - rise / JUMP_HEIGHT).max(0.0).sqrt()) + 0.2
}
