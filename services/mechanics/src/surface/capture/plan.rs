//! From scores to tiers, within the counts and the budget.

use super::Tier;

/// How far a score may sink below its tier's, and how much ahead a rival must be to take its place.
const HYSTERESIS: f32 = 0.05;

fn least_score(tier: Tier) -> f32 {
    [0.0, 0.0, 0.2, 0.5, 0.8][tier as usize]
}

/// What makes a surface matter, each from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Importance {
    pub coverage: f32,
    pub facing: f32,
    pub nearness: f32,
    pub priority: f32,
}

impl Importance {
    pub(super) fn score(self) -> f32 {
        let parts =
            [(0.5, self.coverage), (0.3, self.facing), (0.1, self.nearness), (0.1, self.priority)];
        parts.into_iter().map(|(weight, part): (f32, f32)| weight * part.clamp(0.0, 1.0)).sum()
    }
}

/// A surface that wants a tier.
#[derive(Clone, Copy, Debug)]
pub(super) struct TierRequest {
    /// 0 out of view.
    pub score: f32,
    /// Whether it is about to be crossed.
    pub urgent: bool,
    /// How many render targets it needs.
    pub images: u64,
    pub had: Tier,
}

impl TierRequest {
    fn deserves(&self, tier: Tier) -> bool {
        self.urgent
            || self.score >= least_score(tier) - if self.had >= tier { HYSTERESIS } else { 0.0 }
    }
}

/// Everything in view gets the lowest tier before anything gets a higher one, so a small budget
/// makes surfaces coarse sooner than dark.
pub(super) fn allot(bids: &[TierRequest], cap: Tier, budget_bytes: u64) -> Vec<Tier> {
    let (mut tiers, mut spare) = (vec![Tier::Off; bids.len()], budget_bytes);
    for tier in
        [Tier::Low, Tier::Hero, Tier::High, Tier::Medium].into_iter().filter(|&tier| tier <= cap)
    {
        let from = if tier == Tier::Low { Tier::Off } else { Tier::Low };
        let mut queue = Vec::from_iter((0..bids.len()).filter(|&i| {
            tiers[i] == from && (bids[i].score > 0.0 || bids[i].urgent) && bids[i].deserves(tier)
        }));
        let claim = |bid: &TierRequest| {
            bid.score + f32::from(bid.urgent) * 2.0 + if bid.had >= tier { HYSTERESIS } else { 0.0 }
        };
        queue.sort_by(|&a, &b| claim(&bids[b]).total_cmp(&claim(&bids[a])));
        let mut places = tier.places();
        for i in queue {
            if let Some(left) = spare
                .checked_sub((tier.bytes() - from.bytes()) * bids[i].images)
                .filter(|_| places > 0)
            {
                (tiers[i], spare, places) = (tier, left, places - 1);
            }
        }
    }
    tiers
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Tier::{Hero, High, Low, Medium, Off};
    use super::*;

    fn tiers<const N: usize>(bids: [(f32, Tier); N], budget_mb: u64) -> Vec<Tier> {
        allot(
            &bids.map(|(score, had)| TierRequest { score, urgent: false, images: 1, had }),
            Hero,
            budget_mb << 20,
        )
    }

    #[test]
    fn scores_choose_tiers_and_overflow_drops_one() {
        assert_eq!(
            Importance { coverage: 0.5, facing: 1.5, nearness: -1.0, priority: 0.5 }.score(),
            0.6
        );
        assert_eq!(
            tiers([0.0, 0.01, 0.19, 0.2, 0.5, 0.8].map(|score| (score, Off)), 128),
            [Off, Low, Low, Medium, High, Hero]
        );
        assert_eq!(
            tiers([0.91, 0.95, 0.93, 0.94, 0.92].map(|score| (score, Off)), 128),
            [Medium, Hero, High, High, High]
        );
        assert_eq!(tiers([(0.9, Off), (0.1, Off)], 2), [Medium, Low]);
    }

    #[test]
    fn a_tier_is_kept_through_small_changes() {
        assert_eq!(
            tiers([(0.47, High), (0.47, Medium), (0.44, High)], 128),
            [High, Medium, Medium]
        );
        assert_eq!(tiers([(0.9, High), (0.88, Hero)], 128), [High, Hero]);
    }

    fn any_tier() -> impl Strategy<Value = Tier> {
        prop::sample::select(Tier::ALL)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..Default::default() })]

        #[test]
        fn no_set_of_surfaces_exceeds_the_counts_the_cap_or_the_budget(
            bids in prop::collection::vec((-0.2f32..1.0, prop::bool::weighted(0.05), 1..3u64, any_tier()), 0..200),
            cap in any_tier(),
            budget in 0..160u64 << 20,
        ) {
            let bids = Vec::from_iter(bids.into_iter().map(|(score, urgent, images, had)| TierRequest { score: score.max(0.0), urgent, images, had }));
            let tiers = allot(&bids, cap, budget);
            let spent: u64 = bids.iter().zip(&tiers).map(|(bid, tier)| bid.images * tier.bytes()).sum();
            prop_assert!(spent <= budget && tiers.iter().all(|&tier| tier <= cap));
            for (tier, most) in [(Hero, 1), (High, 3), (Medium, 6)] {
                prop_assert!(tiers.iter().filter(|&&given| given == tier).count() <= most);
            }
            for (bid, &tier) in bids.iter().zip(&tiers) {
                let could_be_drawn = (bid.score > 0.0 || bid.urgent) && cap > Off;
                prop_assert!(tier == Off || could_be_drawn);
                prop_assert!(tier > Off || !could_be_drawn || budget - spent < bid.images * Low.bytes());
            }
        }
    }
}
