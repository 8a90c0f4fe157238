//! The capture manager: which surfaces get what quality, under the budget that they share.
//!
//! A local service, as that depends on this machine's window and settings. Owns `captures` and
//! `capture_budget`, which the renderer follows. It receives and sends nothing.

mod outline;
mod plan;

use glam::Vec2;
use tintype_kernel::{
    Context, Declaration, Handled, Phase, RowId, Service, Text, Tick, WorldTick, row,
};

use super::{Glazing, Haunt, Kind, Surface};
use plan::{Importance, TierRequest};
use tintype_world::player::Player;
use tintype_world::registrar::Object;
use tintype_world::viewer::{HALF_HEIGHT, Settings, Tier};
use tintype_world::{Game, Pose};

pub use outline::{Outline, Rectangle};

/// How near to a portal a player is about to cross it.
const BRINK: f32 = 1.5;
/// How near to it they must be to look closely.
const CLOSE: f32 = 3.0;
/// How much of the way to its goal the zoom goes in a tick.
const EASING: f32 = 0.06;

row! {
    /// How one surface is to be drawn. The row's id is the surface's.
    #[derive(Default)]
    #[non_exhaustive]
    pub struct Capture in "captures" {
        /// The surface's name.
        pub name: Text,
        /// How much it matters, to the nearest hundredth above.
        pub score: f32,
        /// How well it is drawn.
        pub tier: Tier,
        /// Ticks from one capture to the next: 1 for every frame, and none for on demand.
        pub period_ticks: Option<u32>,
        /// Where in that period its turn comes.
        pub phase_ticks: u32,
        /// What it takes of the budget.
        pub bytes: u64,
    }
}

impl Capture {
    /// A number that changes whenever it is due; `None` if it is due in every frame.
    pub fn epoch(&self, tick: WorldTick) -> Option<u64> {
        match self.period_ticks {
            Some(0 | 1) => None,
            Some(period) => Some((tick.0 + u64::from(self.phase_ticks)) / u64::from(period)),
            None => Some(0),
        }
    }
}

row! {
    /// What all surfaces share, as row 0. It is there only while they are.
    #[non_exhaustive]
    pub struct Budget in "capture_budget" {
        /// The best tier that any gets.
        pub cap: Tier,
        /// The memory for render targets.
        pub budget_bytes: u64,
        /// How much of that their tiers take. Views within views borrow from the rest.
        pub used_bytes: u64,
        /// How much the player's view is magnified, by looking closely into a portal.
        pub magnification: f32,
    }
}

/// The part of a surface's glass that cuts may have left, in its own space.
pub fn glass_of(surface: &Surface, object: &Object) -> Rectangle {
    let (bounds, half) = (object.own_bounds(), surface.size / 2.0);
    Rectangle { min: bounds.min.truncate().max(-half), max: bounds.max.truncate().min(half) }
}

pub(super) struct Manager;

impl Service for Manager {
    const NAME: &'static str = "capture";
    const KIND: tintype_kernel::Kind = tintype_kernel::Kind::Local;

    fn declare(service: &mut Declaration<Self>) {
        service
            .owns::<Capture>()
            .owns::<Budget>()
            .on_phase(Phase::View, Self::plan)
            .only_while::<Surface>()
            .on_phase(Phase::View, Self::forget)
            .only_while::<Budget>();
    }
}

impl Manager {
    fn forget(&mut self, cx: &mut Context) -> Handled {
        let gone = cx
            .state()
            .rows::<Capture>()
            .cells()
            .map(|(id, _)| id)
            .filter(|&id| !cx.state().rows::<Surface>().contains(id));
        Vec::from_iter(gone).into_iter().for_each(|id| cx.remove::<Capture>(id));
        if cx.state().rows::<Surface>().is_empty() {
            cx.remove::<Budget>(RowId::ONLY);
        }
        Ok(())
    }

    fn plan(&mut self, cx: &mut Context) -> Handled {
        let surfaces = Vec::from_iter(cx.state().rows::<Surface>().iter());
        let Settings { player, aspect, cap, budget_bytes } = Settings::of(Game::of(cx));
        let (player, view) = (
            cx.get::<Player>(player.into()).unwrap_or_default(),
            Rectangle::about(Vec2::ZERO, Vec2::new(aspect, 1.0) * HALF_HEIGHT),
        );

        let (mut bids, mut goal) = (Vec::new(), 1.0f32);
        for (id, surface) in &surfaces {
            let object = cx.get::<Object>(*id).filter(|object| {
                object.is_active()
                    && object.shows()
                    && player.meets(object)
                    && surface.is_captured()
            });
            let sighting = object
                .map(|object| Sighting::new(surface, &object, player.eye(), view))
                .unwrap_or_default();
            let is_wrong = cx.state().rows::<Haunt>().contains(*id)
                && cx.state().rows().cell(*id, Glazing::wrong) > Some(0.0);
            let had = cx.state().rows().cell(*id, Capture::tier).unwrap_or_default();
            bids.push(TierRequest {
                score: sighting.score,
                urgent: sighting.urgent,
                images: 1 + u64::from(is_wrong),
                had,
            });
            goal = goal.max(1.0 + (surface.zoom - 1.0) * sighting.closeness);
        }

        let (tiers, mut used_bytes, mut turns) = (plan::allot(&bids, cap, budget_bytes), 0, [0; 5]);
        for (((id, surface), bid), tier) in surfaces.into_iter().zip(bids).zip(tiers) {
            let period_ticks = match surface.rate {
                _ if bid.urgent => Some(1),
                Some(rate) if rate <= 0.0 => None,
                rate => Some(
                    tier.period_ticks()
                        .max(rate.map_or(0, |rate| (Tick::RATE as f32 / rate).ceil() as u32)),
                ),
            };
            // Those of a tier take turns, and each keeps its own for as long as it has the tier.
            turns[tier as usize] += 1;
            let phase_ticks = cx
                .state()
                .rows()
                .cell(id, Capture::phase_ticks)
                .filter(|_| bid.had == tier)
                .unwrap_or(turns[tier as usize]);
            let (score, bytes) = ((bid.score * 100.0).ceil() / 100.0, tier.bytes() * bid.images);
            used_bytes += bytes;
            cx.put(
                id,
                &Capture { name: surface.name, score, tier, period_ticks, phase_ticks, bytes },
            );
        }
        let was = cx.state().rows().cell(RowId::ONLY, Budget::magnification).unwrap_or(1.0);
        let magnification =
            if (goal - was).abs() < 1e-3 { goal } else { was + (goal - was) * EASING };
        cx.put(RowId::ONLY, &Budget { cap, budget_bytes, used_bytes, magnification });
        Ok(())
    }
}

/// How a player sees one surface.
#[derive(Default)]
struct Sighting {
    score: f32,
    urgent: bool,
    /// How closely they look into it, from 0 to 1.
    closeness: f32,
}

impl Sighting {
    fn new(surface: &Surface, object: &Object, eye: Pose, view: Rectangle) -> Self {
        let (eye, glass) = (object.pose().relate(eye), glass_of(surface, object));
        let offset = eye.position - (glass.min + glass.max).extend(0.0) / 2.0;
        let gap = eye
            .position
            .distance(eye.position.truncate().max(glass.min).min(glass.max).extend(0.0));
        let merit = Outline::of(glass, eye, view).map(|Outline { coverage, .. }| Importance {
            coverage,
            facing: offset.normalize_or_zero().z,
            nearness: 1.0 - offset.length() / surface.range,
            priority: surface.priority,
        });
        Self {
            score: merit.map_or(0.0, Importance::score),
            urgent: matches!(surface.kind, Kind::Portal | Kind::FilterDoor)
                && eye.position.z > 0.0
                && gap < BRINK,
            closeness: merit.map_or(0.0, |merit| {
                (1.0 - gap / CLOSE).max(0.0) * merit.coverage * (-eye.forward().z).max(0.0)
            }),
        }
    }
}
