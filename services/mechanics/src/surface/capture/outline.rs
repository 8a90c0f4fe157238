//! Where a rectangle of glass is in a view.

use glam::{Vec2, Vec3};

use tintype_world::Pose;

/// A rectangle along two axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rectangle {
    /// Its lowest corner.
    pub min: Vec2,
    /// Its highest corner.
    pub max: Vec2,
}

impl Rectangle {
    /// The one that reaches this far from a middle.
    pub fn about(middle: Vec2, half: Vec2) -> Self {
        Self { min: middle - half, max: middle + half }
    }

    /// Its width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    fn around(points: impl Iterator<Item = Vec2>) -> Self {
        points.fold(Self { min: Vec2::MAX, max: Vec2::MIN }, |all, point| Self {
            min: all.min.min(point),
            max: all.max.max(point),
        })
    }
}

/// The part of some glass that is in a view. A view is a rectangle at a distance of 1 from its eye.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Outline {
    /// Where in the view it is.
    pub in_view: Rectangle,
    /// Which part of the glass that is.
    pub on_glass: Rectangle,
    /// The share of the view that it covers.
    pub coverage: f32,
}

impl Outline {
    /// For an eye in the glass's own space. There is none from behind, or out of view.
    pub fn of(Rectangle { min, max }: Rectangle, eye: Pose, view: Rectangle) -> Option<Self> {
        let mut corners = Vec::from_iter(
            [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
                .map(|corner| eye.untransform(corner.extend(0.0))),
        );
        let sides = [
            Vec3::new(1.0, 0.0, view.min.x),
            Vec3::new(-1.0, 0.0, -view.max.x),
            Vec3::new(0.0, 1.0, view.min.y),
            Vec3::new(0.0, -1.0, -view.max.y),
        ];
        for inwards in sides {
            let edges = corners.iter().zip(corners.iter().cycle().skip(1));
            corners = Vec::from_iter(edges.flat_map(|(&a, &b)| {
                let [from, to] = [a, b].map(|corner| corner.dot(inwards));
                (from >= 0.0)
                    .then_some(a)
                    .into_iter()
                    .chain(((from >= 0.0) != (to >= 0.0)).then(|| a.lerp(b, from / (from - to))))
            }));
        }
        let seen =
            Vec::from_iter(corners.iter().map(|corner| {
                (corner.truncate() / (-corner.z).max(1e-9)).max(view.min).min(view.max)
            }));
        let area = seen
            .iter()
            .zip(seen.iter().cycle().skip(1))
            .map(|(a, b)| a.perp_dot(*b))
            .sum::<f32>()
            .abs()
            / 2.0;
        (eye.position.z > 0.0 && area > 0.0 && min.cmplt(max).all()).then(|| Self {
            in_view: Rectangle::around(seen.into_iter()),
            on_glass: Rectangle::around(
                corners.into_iter().map(|corner| eye.transform(corner).truncate()),
            ),
            coverage: (area / view.size().element_product()).min(1.0),
        })
    }
}
