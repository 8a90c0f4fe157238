//! How long each service worked in each tick, in a byte. It is kept apart from the ticks, which are
//! the same on every machine.

use std::time::Duration;

/// Steps in a doubling. Finer ones would only record noise, which does not compress.
const STEPS: f64 = 4.0;
const SHORTEST_NS: f64 = 250.0;

pub(crate) fn encode(time: Duration) -> u8 {
    if time.is_zero() {
        0
    } else {
        ((time.as_nanos() as f64 / SHORTEST_NS).log2() * STEPS).round().max(1.0) as u8
    }
}

pub(crate) fn decode(byte: u8) -> Duration {
    Duration::from_nanos(if byte == 0 {
        0
    } else {
        ((f64::from(byte.min(160)) / STEPS).exp2() * SHORTEST_NS) as u64
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_comes_back_within_a_tenth() {
        for time in [0, 1, 37, 16_000, 9_000_000].map(Duration::from_micros) {
            assert!(decode(encode(time)).abs_diff(time) <= time / 10, "{time:?}");
        }
    }
}
