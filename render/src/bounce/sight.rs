//! Which parts of the cells around it each probe can speak for.

use glam::{IVec3, Vec3, Vec4};
use rayon::prelude::*;

use super::lattice::Lattice;
use super::tracer::{Hit, Tracer};

/// A plane that everything is before, and one that nothing is.
const CLEAR: Vec4 = Vec4::W;
const BURIED: Vec4 = Vec4::NEG_W;

const SIDES: [IVec3; 6] = [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z];

pub(super) struct Probe {
    /// For each corner of a cell that it may be, the surfaces that part it from other corners. They are relative to it.
    pub planes: [[Vec4; 3]; 8],
    /// Whether it sees its neighbours along each axis and against it.
    pub open: [bool; 6],
    /// The same for all that a path of open sides joins.
    pub room: usize,
}

impl Probe {
    /// Those that it sees along the axes. `index` is its own.
    pub(super) fn neighbours(
        &self,
        index: usize,
        lattice: &Lattice,
    ) -> impl Iterator<Item = usize> {
        let open = SIDES.into_iter().zip(self.open).filter(|(_, is_open)| *is_open);
        open.filter_map(move |(side, _)| lattice.index(lattice.at(index) + side))
    }

    pub(super) fn is_buried(&self) -> bool {
        self.planes[0][0] == BURIED
    }
}

pub(super) fn corner_offset(corner: usize) -> IVec3 {
    IVec3::new(corner as i32, corner as i32 >> 1, corner as i32 >> 2) & 1
}

/// A triangle of so many square metres is part of a wall.
const WALL: f32 = 0.4;

#[derive(Clone, Copy)]
struct Obstacle {
    plane: Vec4,
    is_wall: bool,
}

/// For each of a probe's neighbours, what is in the way, if anything is. One that is inside a solid has none.
struct Obstacles(Option<[Option<Obstacle>; 27]>);

impl Obstacles {
    fn new(at: IVec3, lattice: &Lattice, tracer: &Tracer) -> Self {
        let from = lattice.place(at);
        let plane = |i: usize| {
            let to = at + IVec3::new(i as i32 % 3, i as i32 / 3 % 3, i as i32 / 9) - 1;
            let way = lattice.index(to).filter(|_| to != at).map(|_| lattice.place(to) - from)?;
            let hit = tracer.cast(from, way.normalize(), way.length())?;
            Some(Obstacle {
                plane: hit.normal.extend(hit.normal.dot(from - hit.place)),
                is_wall: hit.area > WALL,
            })
        };
        Self((!is_buried(from, tracer)).then(|| std::array::from_fn(plane)))
    }

    fn towards(&self, step: IVec3) -> Option<Obstacle> {
        self.0.as_ref().map_or(Some(Obstacle { plane: BURIED, is_wall: true }), |all| {
            all[(13 + step.dot(IVec3::new(1, 3, 9))) as usize]
        })
    }
}

pub(super) fn probes(lattice: &Lattice, tracer: &Tracer) -> Vec<Probe> {
    let all = 0..lattice.size().element_product() as usize;
    let obstacles: Vec<_> = all
        .clone()
        .into_par_iter()
        .map(|index| Obstacles::new(lattice.at(index), lattice, tracer))
        .collect();
    let probe = |index: usize| {
        let (at, own) = (lattice.at(index), &obstacles[index]);
        Probe {
            planes: std::array::from_fn(|corner| match own.0 {
                Some(_) => planes(at - corner_offset(corner), corner, lattice, &obstacles),
                None => [BURIED; 3],
            }),
            room: usize::MAX,
            open: SIDES
                .map(|side| lattice.index(at + side).is_some() && own.towards(side).is_none()),
        }
    };
    let mut probes: Vec<_> = all.clone().into_par_iter().map(probe).collect();
    for room in all {
        let mut pending = vec![room];
        while let Some(index) = pending.pop() {
            if probes[index].room == usize::MAX {
                probes[index].room = room;
                pending.extend(probes[index].neighbours(index, lattice));
            }
        }
    }
    probes
}

/// The walls that one corner of a cell sees, and what parts it from corners that no path in the cell leads to. So a
/// ball or a table leg does not count.
fn planes(cell: IVec3, own: usize, lattice: &Lattice, obstacles: &[Obstacles]) -> [Vec4; 3] {
    let (Some(_), Some(_)) = (lattice.index(cell), lattice.index(cell + 1)) else {
        return [CLEAR; 3];
    };
    let of =
        |corner: usize| &obstacles[lattice.index(cell + corner_offset(corner)).unwrap_or_default()];
    let between =
        |from: usize, to: usize| of(from).towards(corner_offset(to) - corner_offset(from));
    let (mut joined, mut next) = (vec![own], 0);
    while let Some(&from) = joined.get(next) {
        let found = Vec::from_iter((0..8).filter(|to| {
            !joined.contains(to) && between(from, *to).or(between(*to, from)).is_none()
        }));
        joined.extend(found);
        next += 1;
    }
    let place = |corner: usize| lattice.place(cell + corner_offset(corner));
    let (others, mut found) = ([1, 2, 4, 7, 3, 5, 6].map(|flips| own ^ flips), Vec::<Vec4>::new());
    for other in others {
        let is_apart = !joined.contains(&other) && of(other).0.is_some();
        let way = (place(other) - place(own)).extend(1.0);
        let is_news = |plane: &Vec4| {
            found
                .iter()
                .all(|known| known.dot(way) > 0.0 || known.truncate().dot(plane.truncate()) < 0.5)
        };
        found.extend(
            between(own, other)
                .filter(|it| is_apart || it.is_wall)
                .map(|it| it.plane)
                .filter(is_news),
        );
    }
    std::array::from_fn(|i| found.get(i).copied().unwrap_or(CLEAR))
}

/// Whether a point has only the backs of faces around it. If those are drawn and leave room to stand, it is in a room.
fn is_buried(point: Vec3, tracer: &Tracer) -> bool {
    const ROOM: f32 = 1.6;
    // Where two pieces of a solid meet, a ray may hit either's cap.
    let back =
        |way: Vec3| tracer.cast(point, way, 1e6).filter(|hit| hit.is_back || tracer.is_cap(hit));
    let pairs = Vec3::AXES.map(|axis| back(axis).zip(back(-axis)));
    let backs = pairs.iter().flatten().flat_map(|(a, b)| [a, b]).filter(|hit| hit.is_back).count();
    let is_tight =
        |(a, b): &(Hit, Hit)| a.distance + b.distance < ROOM || !tracer.is_double_sided(a);
    backs >= 2 && pairs.iter().flatten().count() >= 2 && pairs.iter().flatten().any(is_tight)
}
