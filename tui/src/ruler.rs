//! Between ticks and columns.

use tintype_kernel::Tick;

use crate::playhead::Stretch;

/// Spreads some ticks over some columns, with the first and the last on the ends.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Ruler {
    pub left: u16,
    /// The number of columns after the first.
    pub span: u16,
    pub ticks: Stretch,
}

impl Ruler {
    pub(crate) fn columns(self) -> usize {
        usize::from(self.span) + 1
    }

    /// The same ticks over so many times the columns, counted from 0.
    pub(crate) fn finer(self, times: u16) -> Self {
        Self { left: 0, span: (self.span + 1).saturating_mul(times) - 1, ..self }
    }

    /// The tick under a column of the screen, or at the nearer end.
    pub(crate) fn tick(self, column: u16) -> Tick {
        let offset = column.saturating_sub(self.left).min(self.span);
        Tick(self.ticks.first.0 + rescale(offset.into(), self.span.into(), self.ticks.span()))
    }

    /// The ticks that fall in one of its own columns, or else the nearest one.
    pub(crate) fn ticks_of(self, index: usize) -> Stretch {
        let start = |index: usize| {
            let [span, ticks] = [self.span.into(), self.ticks.span()].map(u128::from);
            let offset = (index as u128 * ticks).saturating_sub(ticks / 2).div_ceil(span.max(1));
            self.ticks.first.0 + offset.min(ticks + 1) as u64
        };
        match (start(index), start(index + 1)) {
            (first, end) if first < end => Stretch { first: Tick(first), last: Tick(end - 1) },
            _ => {
                let nearest = self.tick(self.left + index as u16);
                Stretch { first: nearest, last: nearest }
            }
        }
    }

    /// The column of the screen that a tick falls in, if it is in view.
    pub(crate) fn column(self, tick: Tick) -> Option<u16> {
        self.ticks.holds(tick).then(|| {
            self.left
                + rescale(tick.0 - self.ticks.first.0, self.ticks.span(), self.span.into()) as u16
        })
    }
}

/// What is to `to` as `value` is to `from`, to the nearest whole number.
fn rescale(value: u64, from: u64, to: u64) -> u64 {
    let [value, from, to] = [value, from, to].map(u128::from);
    (value * to + from / 2).checked_div(from).unwrap_or(0) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tick_is_among_those_of_its_column() {
        for (span, last) in [(61, 21), (61, 239), (10, 1000), (1, 7), (79, 84)] {
            let ruler =
                Ruler { left: 0, span, ticks: Stretch { first: Tick(5), last: Tick(last) } };
            for tick in (5..=last).map(Tick) {
                assert!(
                    ruler.ticks_of(ruler.column(tick).unwrap().into()).holds(tick),
                    "{tick} of {last}"
                );
            }
        }
    }
}
