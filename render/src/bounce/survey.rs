//! What each probe sees of the scenery, whatever lights it.

use std::sync::LazyLock;

use glam::{I8Vec3, I16Vec3, IVec3, Quat, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::lattice::Lattice;
use super::mirrors::{self, MIRRORS, Mirror, SKY};
use super::sight::{self, Probe, corner_offset};
use super::tracer::{Hit, Tracer};

pub(super) const RAYS: usize = 128;

/// Directions that are spread evenly, turned in several ways so that neighbours do not miss the same things.
static FANS: LazyLock<Vec<[Vec3; RAYS]>> = LazyLock::new(|| {
    let way = |ray: usize| {
        let (height, angle) = (1.0 - (2 * ray + 1) as f32 / RAYS as f32, ray as f32 * 2.399_963);
        (glam::Vec2::from_angle(angle) * (1.0 - height * height).sqrt()).extend(height)
    };
    let turn = |fan: usize| Quat::from_axis_angle(way(fan * 37 % RAYS), 1.0 + fan as f32 * 0.77);
    (0..31).map(|fan| std::array::from_fn(|ray| turn(fan) * way(ray))).collect()
});

pub(super) fn fan(probe: usize) -> &'static [Vec3; RAYS] {
    &FANS[probe % FANS.len()]
}

/// A small part of a surface, which stands for all the hits near it.
pub(super) struct Patch {
    /// Just off the surface.
    pub place: Vec3,
    pub normal: Vec3,
    pub albedo: Vec3,
    pub glow: Vec3,
    /// The nearest that sees it.
    pub probe: Option<usize>,
}

pub(super) struct Survey {
    pub tracer: Tracer,
    pub lattice: Lattice,
    pub probes: Vec<Probe>,
    /// For each probe, the patch that each of its rays ends on. One that is inside a solid has none.
    pub views: Vec<Vec<u32>>,
    pub patches: Vec<Patch>,
    pub mirrors: Vec<Mirror>,
}

/// What tells one patch from another: an eighth of a cell, the way that it faces, its probe, and the room that it is seen from.
type PatchKey = (I16Vec3, I8Vec3, Option<usize>, Option<usize>);

impl Survey {
    pub(super) fn new(tracer: Tracer) -> Self {
        let lattice = Lattice::around(&tracer.details());
        let (probes, (views, patches, mirrors)) =
            (sight::probes(&lattice, &tracer), Default::default());
        let (mut survey, mut known) =
            (Self { tracer, lattice, probes, views, patches, mirrors }, FxHashMap::default());

        for batch in Vec::from_iter(0..survey.probes.len()).chunks(1024) {
            let seen: Vec<_> = batch.par_iter().map(|&index| survey.look(index)).collect();
            for hits in seen {
                let view = hits
                    .into_iter()
                    .map(|hit| hit.map_or(SKY, |(key, hit)| survey.patch(key, &hit, &mut known)))
                    .collect();
                survey.views.push(view);
            }
        }
        for (prop, sphere) in survey.tracer.metals().into_iter().take(MIRRORS) {
            let texel = |texel: usize| {
                let Some(hit) = survey.tracer.cast_past(
                    Some(prop),
                    sphere.truncate(),
                    mirrors::way(texel),
                    1e6,
                ) else {
                    return (SKY, Vec3::ONE);
                };
                let patch = survey.patch(survey.key_of(&hit, None), &hit, &mut known);
                let own = &survey.patches[patch as usize];
                let [albedo, glow] = survey.tracer.colors(&hit);
                (patch, (albedo + glow + 1e-3) / (own.albedo + own.glow + 1e-3))
            };
            let texels = (0..mirrors::SIDE * mirrors::SIDE).map(texel).collect();
            survey.mirrors.push(Mirror { sphere, texels });
        }
        survey
    }

    fn look(&self, index: usize) -> Vec<Option<(PatchKey, Hit)>> {
        let (from, rays) = (
            self.lattice.place(self.lattice.at(index)),
            if self.probes[index].is_buried() { 0 } else { RAYS },
        );
        let cast = |&way: &Vec3| {
            self.tracer
                .cast(from, way, 1e6)
                .map(|hit| (self.key_of(&hit, Some(self.probes[index].room)), hit))
        };
        fan(index)[..rays].iter().map(cast).collect()
    }

    fn key_of(&self, hit: &Hit, room: Option<usize>) -> PatchKey {
        let point = hit.place + hit.normal * 0.05;
        let cell = self.lattice.cell(point);
        let [low, high] = [cell, cell + 1].map(|corner| self.lattice.place(corner));
        let share = (point - low) / (high - low);
        let probe = self
            .nearest_probe(point, cell, share)
            .filter(|&it| room.is_none_or(|room| self.probes[it].room == room));
        (
            (cell * 2 + (share * 2.0).as_ivec3()).as_i16vec3(),
            (hit.normal * 1.5).as_i8vec3(),
            probe,
            room,
        )
    }

    fn patch(&mut self, key: PatchKey, hit: &Hit, known: &mut FxHashMap<PatchKey, u32>) -> u32 {
        *known.entry(key).or_insert_with(|| {
            let [albedo, glow] = self.tracer.colors(hit);
            self.patches.push(Patch {
                place: hit.place + hit.normal * 0.01,
                normal: hit.normal,
                albedo,
                glow,
                probe: key.2,
            });
            self.patches.len() as u32 - 1
        })
    }

    fn nearest_probe(&self, point: Vec3, cell: IVec3, share: Vec3) -> Option<usize> {
        let nearest = share.cmpgt(Vec3::splat(0.5)).bitmask() as usize;
        [0, 1, 2, 4, 3, 5, 6, 7].into_iter().map(|flips| nearest ^ flips).find_map(|corner| {
            let at = cell + corner_offset(corner);
            let (index, offset) =
                (self.lattice.index(at)?, (point - self.lattice.place(at)).extend(1.0));
            self.probes[index].planes[corner]
                .iter()
                .all(|plane| plane.dot(offset) > 0.0)
                .then_some(index)
        })
    }
}
