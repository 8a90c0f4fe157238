//! Smooth lines through points.

use glam::Vec3;

/// How many straight pieces stand for the curve between two points when it is measured.
const PIECES: usize = 16;

/// A Catmull-Rom spline, which is followed at an even pace.
#[derive(Clone, Debug)]
pub struct Curve {
    points: Vec<Vec3>,
    /// From the start to the end of each piece.
    lengths: Vec<f32>,
}

impl Curve {
    /// The one through some points.
    pub fn through(points: &[Vec3]) -> Self {
        let points = match *points {
            [] => vec![Vec3::ZERO; 2],
            [only] => vec![only; 2],
            _ => points.to_vec(),
        };
        let mut curve = Self { points, lengths: vec![0.0] };
        for piece in 0..(curve.points.len() - 1) * PIECES {
            let [from, to] = [piece, piece + 1].map(|i| curve.at_piece(i as f32));
            curve.lengths.push(curve.length() + from.distance(to));
        }
        curve
    }

    /// In metres.
    pub fn length(&self) -> f32 {
        self.lengths.last().copied().unwrap_or(0.0)
    }

    /// The place at a share of its length.
    pub fn at(&self, share: f32) -> Vec3 {
        let distance = share.clamp(0.0, 1.0) * self.length();
        let end = self
            .lengths
            .partition_point(|&length| length < distance)
            .clamp(1, self.lengths.len() - 1);
        let [from, to] = [self.lengths[end - 1], self.lengths[end]];
        self.at_piece(
            (end - 1) as f32 + if to > from { (distance - from) / (to - from) } else { 0.0 },
        )
    }

    /// The way that it runs there.
    pub fn heading(&self, share: f32) -> Vec3 {
        (self.at(share + 0.002) - self.at(share - 0.002)).normalize_or(Vec3::NEG_Z)
    }

    fn at_piece(&self, piece: f32) -> Vec3 {
        let (along, last) = (piece / PIECES as f32, self.points.len() - 1);
        let span = (along as usize).min(last - 1);
        let (from, to, t) = (self.points[span], self.points[span + 1], along - span as f32);
        let slope = |i: usize| {
            let [before, after] = [i.saturating_sub(1), (i + 1).min(last)];
            (self.points[after] - self.points[before]) / (after - before) as f32
        };
        from.lerp(to, ease(t)) + (slope(span) * (1.0 - t) - slope(span + 1) * t) * t * (1.0 - t)
    }
}

/// From 0 to 1, starting and ending at rest.
pub fn ease(share: f32) -> f32 {
    let t = share.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_passes_through_its_points_at_an_even_pace() {
        let points = [Vec3::ZERO, Vec3::X, Vec3::new(4.0, 0.0, 3.0), Vec3::new(4.0, 2.0, 9.0)];
        let curve = Curve::through(&points);
        let places = Vec::from_iter((0..=200u8).map(|i| curve.at(f32::from(i) / 200.0)));
        assert!(
            points.iter().all(|point| places.iter().any(|place| place.distance(*point) < 0.04))
        );
        let pace = curve.length() / 200.0;
        assert!(
            places.windows(2).all(|pair| (pair[0].distance(pair[1]) / pace - 1.0).abs() < 0.15)
        );
    }
}
