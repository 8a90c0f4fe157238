//! The maps at the playhead, and the part of the world that the map pane looks at.

use crate::side::Side;
use crate::{Cartographer, Map};

/// Room that is added on a side where the content has left the view, as a share of the view's
/// size. With plenty, something that keeps moving makes the view jump seldom, not creep.
const HEADROOM: f64 = 0.25;

const MAX_DOUBLINGS: i8 = 10;

/// The width in world units at which a map of a single point is shown.
const POINT_EXTENT: f64 = 2.0;

pub(crate) type Point = [f64; 2];

pub(crate) struct Atlas {
    cartographer: Box<dyn Cartographer>,
    /// One for each side.
    pub maps: Vec<Map>,
    /// Holds everything that has been seen. It never shrinks by itself, so that scrubbing back and
    /// forth leaves the picture still.
    bounds: Option<Bounds>,
    doublings: i8,
}

impl Atlas {
    pub(crate) fn new(cartographer: Box<dyn Cartographer>) -> Self {
        Self { cartographer, maps: Vec::new(), bounds: None, doublings: 0 }
    }

    pub(crate) fn update(&mut self, sides: &[Side]) {
        let map = |side: &Side| match &side.still {
            Ok(still) => self.cartographer.map(still.state(), side.recording.blobs()),
            Err(_) => Map::default(),
        };
        self.maps = sides.iter().map(map).collect();
        self.bounds = match (self.bounds, self.content()) {
            (Some(bounds), Some(content)) => Some(bounds.grown_to_hold(content)),
            (bounds, content) => bounds.or(content),
        };
    }

    pub(crate) fn fit(&mut self) {
        self.bounds = self.content();
        self.doublings = 0;
    }

    pub(crate) fn zoom(&mut self, doublings: i8) {
        self.doublings = (self.doublings + doublings).clamp(0, MAX_DOUBLINGS);
    }

    pub(crate) fn magnification(&self) -> u16 {
        1 << self.doublings
    }

    /// How to draw a map on a grid of square dots, whose last one is `corner`.
    pub(crate) fn projection(&self, map: &Map, corner: Point) -> Option<Projection> {
        let bounds = self.bounds?;
        let followed = map.markers.first().filter(|_| self.doublings > 0);
        let centre = followed.and_then(|marker| finite(marker.at)).unwrap_or(bounds.centre());
        let size = Some(bounds.size()).filter(|size| *size != [0.0; 2]);
        let [width, height] = size.unwrap_or([POINT_EXTENT; 2]);
        let fitted = (corner[0] / width).min(corner[1] / height);
        Some(Projection { centre, corner, dots_per_unit: fitted * f64::from(self.magnification()) })
    }

    fn content(&self) -> Option<Bounds> {
        Bounds::around(self.maps.iter().flat_map(|map| {
            let ends = map.shapes.iter().flat_map(|shape| shape.lines.as_flattened());
            ends.chain(map.markers.iter().map(|marker| &marker.at)).filter_map(|&at| finite(at))
        }))
    }
}

fn finite(point: [f32; 2]) -> Option<Point> {
    point.iter().all(|x| x.is_finite()).then(|| point.map(f64::from))
}

#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    pub(crate) fn around(points: impl Iterator<Item = Point>) -> Option<Self> {
        points.map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    pub(crate) fn centre(self) -> Point {
        [0, 1].map(|axis| self.min[axis].midpoint(self.max[axis]))
    }

    fn size(self) -> Point {
        [0, 1].map(|axis| self.max[axis] - self.min[axis])
    }

    fn union(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    fn grown_to_hold(self, content: Self) -> Self {
        let mut grown = self.union(content);
        for (axis, size) in grown.size().into_iter().enumerate() {
            if grown.min[axis] < self.min[axis] {
                grown.min[axis] -= size * HEADROOM;
            }
            if grown.max[axis] > self.max[axis] {
                grown.max[axis] += size * HEADROOM;
            }
        }
        grown
    }
}

/// From world units to whole dots, counted from the bottom left, at one scale on both axes.
#[derive(Clone, Copy)]
pub(crate) struct Projection {
    centre: Point,
    corner: Point,
    dots_per_unit: f64,
}

impl Projection {
    /// A point's dot, if it is in view.
    pub(crate) fn dot(self, point: [f32; 2]) -> Option<Point> {
        let dot = self.dots_from_world(finite(point)?).map(f64::round);
        [0, 1].iter().all(|&axis| (0.0..=self.corner[axis]).contains(&dot[axis])).then_some(dot)
    }

    /// The part of a line that is in view. ratatui can clip too, but in a loop that has no bound.
    pub(crate) fn line(self, [from, to]: [[f32; 2]; 2]) -> Option<[Point; 2]> {
        let [from, to] = [finite(from)?, finite(to)?].map(|end| self.dots_from_world(end));
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for axis in [0, 1] {
            // Half a dot outside still rounds to the edge. For a line that is parallel to these
            // edges both shares are infinite, and their signs say whether it lies between them.
            let edges = [-0.5, self.corner[axis] + 0.5];
            let [a, b] = edges.map(|edge| (edge - from[axis]) / (to[axis] - from[axis]));
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        }
        let dot = |share: f64| {
            let along = |axis: usize| from[axis] + share * (to[axis] - from[axis]);
            [0, 1].map(|axis| along(axis).round().clamp(0.0, self.corner[axis]))
        };
        (enters <= leaves).then(|| [dot(enters), dot(leaves)])
    }

    fn dots_from_world(self, point: Point) -> Point {
        [0, 1].map(|a| (point[a] - self.centre[a]) * self.dots_per_unit + self.corner[a] / 2.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VIEW: Projection = Projection { centre: [5.0; 2], corner: [10.0; 2], dots_per_unit: 1.0 };

    #[test]
    fn lines_are_cut_to_the_view() {
        assert_eq!(VIEW.line([[-90.0, 3.0], [90.0, 3.0]]), Some([[0.0, 3.0], [10.0, 3.0]]));
        assert_eq!(VIEW.line([[4.0, 4.0], [40.0, 40.0]]), Some([[4.0, 4.0], [10.0, 10.0]]));
        assert_eq!(VIEW.line([[2.0, 2.0], [2.0, 2.0]]), Some([[2.0, 2.0], [2.0, 2.0]]));
        assert_eq!(VIEW.line([[-90.0, 12.0], [90.0, 12.0]]), None);
        assert_eq!(VIEW.line([[-9.0, 5.0], [5.0, 20.0]]), None);
        assert_eq!(VIEW.line([[1.0, 1.0], [f32::NAN, 2.0]]), None);
    }

    #[test]
    fn something_that_keeps_moving_makes_the_view_grow_only_now_and_then() {
        let reaching = |x| Bounds { min: [0.0; 2], max: [x, 10.0] };
        let mut bounds = reaching(10.0);
        let mut growths = 0;
        for x in (100..=1000).map(|tenths| f64::from(tenths) / 10.0) {
            let grown = bounds.grown_to_hold(reaching(x));
            growths += usize::from(grown.max != bounds.max);
            bounds = grown;
            assert!(bounds.max[0] >= x);
        }
        assert_eq!(growths, 11);
    }
}
