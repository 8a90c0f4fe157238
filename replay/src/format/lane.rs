//! One number of a series over time, as its misses from a prediction.
//!
//! Motion is smooth in its high bits and noise in its low ones. So a lane is differenced as often as pays, and each
//! miss takes about as many bits as those before it did.

use std::io;

use bitstream_io::{BitRead, BitReader, BitWrite, BitWriter, LittleEndian};

/// The most times that a lane is differenced.
const MAX_ORDER: usize = 4;

/// What whole numbers a lane's floats are taken for.
#[derive(Clone, Copy)]
enum Grid {
    /// Their bits, ordered as their values are.
    Bits,
    /// How many of so many parts of 1 they are. Rounded and typed numbers have few.
    Parts(f64),
}

const GRIDS: [Grid; 4] = [Grid::Bits, Grid::Parts(10.0), Grid::Parts(1000.0), Grid::Parts(1024.0)];

impl Grid {
    fn float(self, number: i32) -> u32 {
        match self {
            Self::Bits => (number ^ (number >> 31 & i32::MAX)).cast_unsigned(),
            Self::Parts(parts) => ((f64::from(number) / parts) as f32).to_bits(),
        }
    }

    fn number(self, bits: u32) -> Option<i32> {
        let number = match self {
            Self::Bits => self.float(bits.cast_signed()).cast_signed(),
            Self::Parts(parts) => (f64::from(f32::from_bits(bits)) * parts).round() as i32,
        };
        (self.float(number) == bits).then_some(number)
    }
}

/// How many of a miss's low bits are written as they are: about as many as the last misses had.
#[derive(Default)]
struct Width {
    /// Four times a running mean.
    quarters: Option<u32>,
}

impl Width {
    fn bits(&self) -> u32 {
        self.quarters.map_or(16, |quarters| (quarters / 4).saturating_sub(1))
    }

    fn note(&mut self, miss: u32) {
        let quarters = 4 * width(miss);
        self.quarters = Some(self.quarters.map_or(quarters, |mean| (mean + quarters) / 2));
    }
}

fn width(number: u32) -> u32 {
    u32::BITS - number.leading_zeros()
}

fn zigzag(miss: i32) -> u32 {
    (miss << 1 ^ miss >> 31).cast_unsigned()
}

fn unzigzag(bits: u32) -> i32 {
    (bits >> 1 ^ (bits & 1).wrapping_neg()).cast_signed()
}

/// Appends a lane of floats' bits, which is not empty.
pub(super) fn write(lane: &[u32], bytes: &mut Vec<u8>) -> io::Result<()> {
    let on_grid = |(index, grid): (usize, &Grid)| {
        Some((index, lane.iter().map(|&bits| grid.number(bits)).collect::<Option<Vec<_>>>()?))
    };
    let mut grids = GRIDS.iter().enumerate();
    let (grid, mut numbers) = grids
        .clone()
        .skip(1)
        .find_map(on_grid)
        .or_else(|| grids.find_map(on_grid))
        .unwrap_or_default();
    let cost =
        |misses: &[i32]| misses.iter().map(|&miss| u64::from(width(zigzag(miss)))).sum::<u64>();
    let mut order = 0;
    while order < MAX_ORDER.min(lane.len() - 1) {
        let steps = numbers[order..].windows(2).map(|pair| pair[1].wrapping_sub(pair[0]));
        let further = Vec::from_iter(numbers[..=order].iter().copied().chain(steps));
        if cost(&further) >= cost(&numbers) {
            break;
        }
        (numbers, order) = (further, order + 1);
    }

    let (mut out, mut usual) = (BitWriter::endian(bytes, LittleEndian), Width::default());
    out.write::<2, u8>(grid as u8)?;
    out.write::<3, u8>(order as u8)?;
    for (index, miss) in numbers.into_iter().map(zigzag).enumerate() {
        // Exp-Golomb: as many zeros as the number has bits beyond the usual, a one, and the rest.
        let number = u64::from(miss) + (1 << usual.bits());
        out.write_unary::<1>(number.ilog2() - usual.bits())?;
        out.write_var(number.ilog2(), number - (1 << number.ilog2()))?;
        if index >= order {
            usual.note(miss);
        }
    }
    out.byte_align()
}

/// Appends the floats' bits of the lane that some bytes start with, and moves past it.
pub(super) fn read(bytes: &mut &[u8], count: usize, floats: &mut Vec<u32>) -> io::Result<()> {
    let (mut from, mut usual) = (BitReader::endian(bytes, LittleEndian), Width::default());
    let (grid, order) =
        (GRIDS[usize::from(from.read::<2, u8>()?)], usize::from(from.read::<3, u8>()?));
    // The last number, and its differences.
    let mut trend = [0i32; 8];
    for index in 0..count {
        let bits = from.read_unary::<1>()?.saturating_add(usual.bits()).min(u32::BITS);
        let miss = (from.read_var::<u64>(bits)? + (1 << bits) - (1 << usual.bits())) as u32;
        if index >= order {
            usual.note(miss);
        }
        trend[index.min(order)] = unzigzag(miss);
        for level in (0..index.min(order)).rev() {
            trend[level] = trend[level].wrapping_add(trend[level + 1]);
        }
        floats.push(grid.float(trend[0]));
    }
    Ok(())
}

/// Format 1 has every lane end to end, in four planes of bytes, as misses from a line through the last two.
pub(super) fn read_from_planes(
    planes: &[u8],
    count: usize,
    floats: &mut Vec<u32>,
) -> io::Result<()> {
    let (start, total) = (floats.len(), planes.len() / 4);
    if count > total - start {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    for index in start..start + count {
        let miss = u32::from_le_bytes([0, 1, 2, 3].map(|plane| planes[plane * total + index]));
        let predicted = match floats[start..] {
            [] => 0,
            [last] => last,
            [.., before, last] => last.wrapping_add(last.wrapping_sub(before)),
        };
        floats.push(predicted.wrapping_add_signed(unzigzag(miss)));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn smooth_and_rounded_lanes_are_short_and_all_come_back() {
        type Curve = fn(f32) -> f32;
        let lanes: [(Curve, usize); 5] = [
            (|_| 0.3, 16),
            (|t| 20.0 - 0.00136 * t * t, 50),
            (|t| (t * t * 0.37).round() / 10.0, 40),
            (|t| (t * 5.3 - 100.0).round() / 1024.0, 40),
            (|t| [f32::NAN, -0.0, f32::MIN, 1e-40, f32::INFINITY][t as usize % 5], 400),
        ];
        for (float, most_bytes) in lanes {
            let lane = Vec::from_iter((0..60u8).map(|t| float(t.into()).to_bits()));
            let (mut bytes, mut back) = (Vec::new(), Vec::new());
            write(&lane, &mut bytes).unwrap();
            let mut rest = &bytes[..];
            read(&mut rest, lane.len(), &mut back).unwrap();
            assert!(
                back == lane && rest.is_empty() && bytes.len() <= most_bytes,
                "{}",
                bytes.len()
            );
        }
    }
}
