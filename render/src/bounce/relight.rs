//! Lights a survey's patches, and lets that light go round.

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::mirrors::SKY;
use super::survey::{self, Patch, RAYS, Survey};
use crate::lighting::Shine;

const BOUNCES: usize = 4;
/// So many of the lamps that are brightest at a patch are traced, and stand for the others.
const TRACED_LAMPS: usize = 6;

/// What a white surface shows under the open sky, facing along each axis and against it.
#[derive(Clone, Copy)]
pub(crate) struct OpenSky(pub [Vec3; 6]);

impl OpenSky {
    pub(crate) const SIDES: [Vec3; 6] =
        [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];

    fn facing(&self, normal: Vec3) -> Vec3 {
        (0..3)
            .map(|axis| {
                self.0[2 * axis + usize::from(normal[axis] < 0.0)] * normal[axis] * normal[axis]
            })
            .sum()
    }
}

pub(super) struct Sources {
    pub sun: Vec3,
    pub sunlight: Vec3,
    pub sky: OpenSky,
    pub lamps: Vec<Shine>,
}

/// What a white surface shows at a probe: the first, and the others times its normal. The last
/// component is the share of the sky.
#[derive(Clone, Copy, Default)]
pub(super) struct Ambience(pub [Vec4; 4]);

impl Ambience {
    fn facing(&self, normal: Vec3, sky: &OpenSky) -> Vec3 {
        let [even, x, y, z] = self.0;
        let light = (even + x * normal.x + y * normal.y + z * normal.z).max(Vec4::ZERO);
        light.truncate() + sky.facing(normal) * light.w.min(1.0)
    }
}

/// Gives the light at each probe, and what each patch shows.
pub(super) fn relight(survey: &Survey, sources: &Sources) -> (Vec<Ambience>, Vec<Vec4>) {
    let direct: Vec<_> =
        survey.patches.par_iter().map(|patch| direct(patch, survey, sources)).collect();
    let mut shown = vec![Vec4::ZERO; direct.len()];
    for _ in 0..BOUNCES {
        let ambience = gathered(survey, &shown);
        let show = |(patch, direct): (&Patch, &Vec3)| {
            let around = patch
                .probe
                .map_or(Vec3::ZERO, |probe| ambience[probe].facing(patch.normal, &sources.sky));
            (patch.albedo * (*direct + around) + patch.glow).extend(0.0)
        };
        shown = survey.patches.par_iter().zip(&direct).map(show).collect();
    }
    (smoothed(survey, &gathered(survey, &shown)), shown)
}

fn direct(patch: &Patch, survey: &Survey, sources: &Sources) -> Vec3 {
    let is_clear = |way: Vec3, reach: f32| survey.tracer.cast(patch.place, way, reach).is_none();
    let sun = sources.sunlight * patch.normal.dot(sources.sun).max(0.0);
    let sun = if sun != Vec3::ZERO && is_clear(sources.sun, 1e6) { sun } else { Vec3::ZERO };

    let unshadowed = |lamp: &Shine| {
        let (way, distance) = (lamp.pose.position - patch.place).normalize_and_length();
        // A patch is too coarse a sample of the bright spot right beside a lamp.
        let share = lamp.share_at(patch.place).min(8.0) * patch.normal.dot(way);
        (share > 0.0)
            .then(|| (lamp.color * share, way, if lamp.shadows { distance - 0.05 } else { 0.0 }))
    };
    let mut lamps = Vec::from_iter(sources.lamps.iter().filter_map(unshadowed));
    lamps.sort_by(|a, b| b.0.element_sum().total_cmp(&a.0.element_sum()));
    let traced = &lamps[..lamps.len().min(TRACED_LAMPS)];
    let [all, of_traced] = [&lamps[..], traced]
        .map(|some| some.iter().map(|(light, ..)| light.element_sum()).sum::<f32>());
    let reaching = traced
        .iter()
        .filter(|&&(_, way, distance)| is_clear(way, distance))
        .map(|(light, ..)| light);
    sun + reaching.sum::<Vec3>() * (all / of_traced.max(1e-9)).min(2.0)
}

fn gathered(survey: &Survey, shown: &[Vec4]) -> Vec<Ambience> {
    let gather = |(probe, view): (usize, &Vec<u32>)| {
        let mut sums = [Vec4::ZERO; 4];
        for (&patch, way) in view.iter().zip(survey::fan(probe)) {
            let light = if patch == SKY { Vec4::W } else { shown[patch as usize] };
            sums = [
                sums[0] + light,
                sums[1] + light * way.x,
                sums[2] + light * way.y,
                sums[3] + light * way.z,
            ];
        }
        let [even, x, y, z] = sums.map(|sum| sum / RAYS as f32);
        Ambience([even, 2.0 * x, 2.0 * y, 2.0 * z])
    };
    survey.views.par_iter().enumerate().map(gather).collect()
}

/// Each probe takes a little from the neighbours that it sees, which hides how few rays it has.
fn smoothed(survey: &Survey, ambience: &[Ambience]) -> Vec<Ambience> {
    const OWN: f32 = 2.0;
    let smooth = |index: usize| {
        let neighbours = survey.probes[index].neighbours(index, &survey.lattice);
        let neighbours =
            Vec::from_iter(neighbours.filter(|&other| !survey.probes[other].is_buried()));
        let sum = |part: usize| {
            ambience[index].0[part] * OWN
                + neighbours.iter().map(|&other| ambience[other].0[part]).sum::<Vec4>()
        };
        Ambience([0, 1, 2, 3].map(|part| sum(part) / (OWN + neighbours.len() as f32)))
    };
    (0..ambience.len()).map(smooth).collect()
}
