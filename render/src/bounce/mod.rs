//! Bounced light, and how much of the sky each place sees.
//!
//! Rays from a lattice of probes are traced through the scenery once. Lamps can then be switched and carried for
//! the price of lighting what those rays hit. Both results are cached by what they were made of, so a photo
//! finds those of the world that it was taken in.

mod lattice;
mod mirrors;
mod relight;
mod sight;
mod survey;
mod tracer;

use std::sync::{Arc, LazyLock, mpsc};

use glam::{Vec3, Vec4};
use half::f16;
use tintype_kernel::{BlobError, Blobs};
use tintype_services::registrar::Light;
use web_time::Instant;

use self::relight::Sources;
use self::survey::Survey;
use self::tracer::{Prop, Tracer};
use crate::Size;
use crate::assets::Assets;
use crate::cache::Cache;
use crate::gpu::Gpu;
use crate::lighting::Lighting;
use crate::pipelines::FLOAT;

pub(crate) use lattice::{Lattice, MAX_ALONG};
pub(crate) use mirrors::MIRRORS;
pub(crate) use relight::OpenSky;

/// As `probes.wgsl` has them.
const PROBES_A_ROW: usize = 64;
const TEXELS_A_PROBE: usize = 28;

/// With no threads, a light that keeps changing takes no more than one part in so many of the time.
const IDLENESS: u32 = 8;

/// Apart from rayon's own, where a long bake would keep a tick's cut waiting.
static THREADS: LazyLock<Option<rayon::ThreadPool>> =
    LazyLock::new(|| rayon::ThreadPoolBuilder::new().build().ok());

#[derive(Clone)]
pub(crate) struct Probes {
    pub view: wgpu::TextureView,
    pub lattice: Lattice,
    /// The spheres that have reflections of their own.
    pub mirrors: Vec<Vec4>,
    key: Key,
}

/// The stamps of all that probes depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    scenery: u64,
    sky: u64,
    lamps: u64,
}

struct Baked {
    key: Key,
    survey: Arc<Survey>,
    texels: Vec<[f16; 4]>,
}

pub(crate) struct Bounce {
    gpu: Gpu,
    /// Whether earlier probes may stand in while new ones are baked.
    is_live: bool,
    surveys: Cache<u64, Arc<Survey>>,
    probes: Cache<Key, Probes>,
    baking: Option<mpsc::Receiver<Baked>>,
    /// Until then, no frame waits for a bake if other probes can stand in.
    resting_until: Instant,
    /// The probes that were made last.
    latest: Option<Key>,
    /// How many have come after a frame that needed them.
    pub late_bakes: u64,
    frame: u64,
}

impl Bounce {
    pub(crate) fn new(gpu: &Gpu, is_live: bool) -> Self {
        let (surveys, probes) = Default::default();
        Self {
            gpu: gpu.clone(),
            is_live,
            surveys,
            probes,
            baking: None,
            resting_until: Instant::now(),
            latest: None,
            late_bakes: 0,
            frame: 0,
        }
    }

    pub(crate) fn end_frame(&mut self) {
        self.frame += 1;
        match self.baking.as_ref().map(mpsc::Receiver::try_recv) {
            Some(Ok(baked)) => {
                (self.baking, self.late_bakes, _) = (None, self.late_bakes + 1, self.keep(baked))
            }
            Some(Err(mpsc::TryRecvError::Disconnected)) => self.baking = None,
            _ => {}
        }
        self.surveys.keep_latest(4);
        self.probes.keep_latest(48);
    }

    /// Those for a layer, if light bounces in it.
    pub(crate) fn probes(
        &mut self,
        lighting: &Lighting,
        light: &Light,
        sky: OpenSky,
        assets: &Assets,
        blobs: &Blobs,
    ) -> Result<Option<Probes>, BlobError> {
        if lighting.scenery.is_empty() {
            return Ok(None);
        }
        let key = Key {
            scenery: lighting.scenery_stamp(),
            sky: lighting.sky_stamp(light),
            lamps: lighting.lamps_stamp(),
        };
        self.surveys.touch(key.scenery, self.frame);
        if self.probes.touch(key, self.frame) {
            return Ok(self.probes.get(key).cloned());
        }
        let alike =
            self.probes.values().filter(|(probes, _)| self.is_live && probes.key.sky == key.sky);
        let stand_in = alike.max_by_key(|(it, used)| {
            (it.key.scenery == key.scenery, Some(it.key) == self.latest, *used)
        });
        let stand_in = stand_in.map(|(probes, _)| probes.clone());
        if stand_in.is_some() && (self.baking.is_some() || Instant::now() < self.resting_until) {
            return Ok(stand_in);
        }

        let known = self.surveys.get(key.scenery).cloned();
        let scenery = lighting.scenery.iter().filter(|_| known.is_none());
        let props =
            scenery.map(|it| Prop::new(it, assets, blobs)).collect::<Result<Vec<_>, _>>()?;
        let sunlight = light.color.linear() * light.intensity * 0.9;
        let sources = Sources {
            sun: light.sun.normalize_or(Vec3::Y),
            sunlight,
            sky,
            lamps: lighting.lamps.clone(),
        };
        let bake = move || {
            let survey = known.unwrap_or_else(|| Survey::new(Tracer::new(props)).into());
            Baked { key, texels: texels(&survey, &sources), survey }
        };
        Ok(Some(match (&*THREADS, stand_in) {
            (Some(threads), Some(stand_in)) => {
                let (sender, receiver) = mpsc::channel();
                threads.spawn(move || drop(sender.send(bake())));
                self.baking = Some(receiver);
                stand_in
            }
            (Some(threads), None) => self.keep(threads.install(bake)),
            (None, stand_in) => {
                let (began, probes) = (Instant::now(), self.keep(bake()));
                self.resting_until = began + began.elapsed() * IDLENESS;
                self.late_bakes += u64::from(stand_in.is_some());
                probes
            }
        }))
    }

    fn keep(&mut self, Baked { key, survey, texels }: Baked) -> Probes {
        let width = PROBES_A_ROW * TEXELS_A_PROBE;
        let size = Size { width: width as u32, height: (texels.len() / width) as u32 };
        let view = self.gpu.texture_of(size, FLOAT, &[bytemuck::cast_slice(&texels)]);
        let mirrors = survey.mirrors.iter().map(|mirror| mirror.sphere).collect();
        let probes = Probes { view, lattice: survey.lattice.clone(), mirrors, key };
        self.surveys.insert(key.scenery, survey, self.frame);
        self.probes.insert(key, probes.clone(), self.frame);
        self.latest = Some(key);
        probes
    }
}

/// For each probe its light, and then three planes for each cell that it is a corner of. The mirrors' pictures follow.
fn texels(survey: &Survey, sources: &Sources) -> Vec<[f16; 4]> {
    const WIDTH: usize = PROBES_A_ROW * TEXELS_A_PROBE;
    let (mut light, shown) = relight::relight(survey, sources);
    let buried = light.iter_mut().zip(&survey.probes).filter(|(_, probe)| probe.is_buried());
    buried.for_each(|(light, _)| light.0[0] = Vec4::NEG_ONE);
    let probes = light.iter().zip(&survey.probes);
    let mut texels =
        Vec::from_iter(probes.flat_map(|(light, probe)| {
            light.0.into_iter().chain(probe.planes.into_iter().flatten())
        }));
    texels.resize(texels.len().next_multiple_of(WIDTH), Vec4::ZERO);
    let pictures = Vec::from_iter(survey.mirrors.iter().flat_map(|mirror| mirror.pictures(&shown)));
    for row in (0..mirrors::SIDE).filter(|_| !pictures.is_empty()) {
        texels.extend(
            pictures.iter().flat_map(|picture| &picture[row * mirrors::SIDE..][..mirrors::SIDE]),
        );
        texels.resize(texels.len().next_multiple_of(WIDTH), Vec4::ZERO);
    }
    texels
        .into_iter()
        .map(|texel| texel.to_array().map(|x| f16::from_f32(x.clamp(-6e4, 6e4))))
        .collect()
}
