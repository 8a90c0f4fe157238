//! How many ticks a game has in a second.

use serde::{Deserialize, Serialize};
use tintype_kernel::Tick;

/// Ticks in a second, from one a day to a million. By default it is the kernel's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct TickRate(f64);

/// It is never NaN.
impl Eq for TickRate {}

impl Default for TickRate {
    fn default() -> Self {
        Self(Tick::RATE.into())
    }
}

impl TryFrom<f64> for TickRate {
    type Error = String;

    fn try_from(rate: f64) -> Result<Self, String> {
        match (1.0 / 86_400.0..=1e6).contains(&rate) {
            true => Ok(Self(rate)),
            false => Err(format!("{rate} ticks a second is not from one a day to a million")),
        }
    }
}

impl TickRate {
    /// Ticks in a second.
    pub fn per_second(self) -> f64 {
        self.0
    }

    /// The nearest whole number of ticks to a second, but at least one.
    pub fn second_ticks(self) -> u64 {
        self.0.round().max(1.0) as u64
    }

    /// How long some ticks take.
    pub fn seconds(self, ticks: u64) -> f64 {
        ticks as f64 / self.0
    }
}
