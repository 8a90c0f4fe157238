//! The level as it starts, with whatever of it is sound, and what is wrong with the rest.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec3;
use tintype_kernel::{Blobs, Declaration, Inputs, Phase, RowId, Service, State, Text};
use tintype_services::geometry::Frustum;
use tintype_services::level::{LoadedLevel, Sketch};
use tintype_services::photo::{Exposure, Prefab, Unfold};
use tintype_services::registrar::{self, Object};
use tintype_services::{Bounds, Files, Pose, Problem, Source, game};

use super::tables::{Pick, Tables, Thing};
use crate::command_files::CommandFiles;
use crate::program;

/// How long a previewed placement is given for what is loose to fall.
const PREVIEW_TICKS: u32 = 120;
const SIGHT: f32 = 2000.0;

pub(super) struct Finding {
    pub is_error: bool,
    pub text: String,
    pub thing: Option<Pick>,
}

/// Where a ray meets the world.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub place: Vec3,
    pub normal: Vec3,
    pub object: RowId,
}

pub(super) struct Scene {
    pub state: State,
    pub blobs: Blobs,
    pub tables: Tables,
    pub findings: Vec<Finding>,
    /// Whether the tables are those of an earlier text, because the present one cannot be read at all.
    pub is_stale: bool,
    level: Option<LoadedLevel>,
    ids: BTreeMap<Text, RowId>,
    files: CachedFiles,
}

impl Scene {
    pub(super) fn empty() -> Self {
        let (blobs, tables, findings, ids, files) = Default::default();
        Self {
            state: State::empty(program::game().schema()),
            blobs,
            tables,
            findings,
            is_stale: true,
            level: None,
            ids,
            files,
        }
    }

    /// Whether a file that the level reads has been saved. They will then all be read again.
    pub(super) fn is_outdated(&mut self) -> bool {
        let has_changed = self.files.files.watch().has_changed();
        if has_changed {
            self.files = CachedFiles::default();
        }
        has_changed
    }

    pub(super) fn read(&mut self, path: &Path, text: &str) {
        let blobs = Blobs::default();
        let finding = |is_error, problem: &Problem, tables: &Tables| Finding {
            is_error,
            text: problem
                .to_string()
                .trim_start_matches(&format!("{}:", path.display()))
                .trim_start()
                .into(),
            thing: blamed(problem, path, tables),
        };
        let sketch = program::game().sketch(Source::new(path, text), &self.files, &blobs);
        self.is_stale = sketch.is_err();
        let Sketch { level, errors, outline, .. } = match sketch {
            Ok(sketch) => sketch,
            Err(problems) => {
                return self.findings =
                    problems.0.iter().map(|it| finding(true, it, &Tables::default())).collect();
            }
        };
        self.tables = Tables::of(outline, text);
        let problems =
            errors.iter().map(|it| (true, it)).chain(level.warnings.iter().map(|it| (false, it)));
        self.findings =
            problems.map(|(is_error, it)| finding(is_error, it, &self.tables)).collect();
        match simulate(&level, &blobs, None) {
            Ok(state) => (self.state, self.blobs, self.level) = (state, blobs, Some(level)),
            Err(text) => self.findings.push(Finding { is_error: true, text, thing: None }),
        }
        // What a projection has flattened must still be seen, and pointed at.
        for (id, object) in
            Vec::from_iter(self.state.rows::<Object>().iter().filter(|(_, object)| object.flat))
        {
            self.state.put(id, &Object { flat: false, ghost: true, ..object });
        }
        self.ids = self
            .state
            .rows::<Object>()
            .cells()
            .map(|(id, cells)| (Object::name.read(cells), id))
            .collect();
    }

    pub(super) fn object(&self, name: &str) -> Option<(RowId, Object)> {
        let id = *self.ids.get(name)?;
        Some((id, self.state.get(id)?))
    }

    /// The objects that move with a thing.
    pub(super) fn objects_of(&self, thing: Thing) -> Vec<(RowId, Object)> {
        let own = Vec::from_iter(thing.fellows().iter().filter_map(|name| self.object(name)));
        let children = Vec::from_iter(
            own.iter()
                .flat_map(|(_, object)| registrar::descendants(object, |id| self.state.get(id))),
        );
        [own, children].concat()
    }

    /// The thing that an object is, or is a part of.
    pub(super) fn thing_of(&self, id: RowId) -> Option<Thing<'_>> {
        let mut family = std::iter::successors(self.state.get::<Object>(id), |object| {
            self.state.get(object.parent?)
        });
        family.find_map(|object| self.tables.named(&object.name))
    }

    /// The space that a thing's keys are in.
    pub(super) fn space_of(&self, thing: Thing) -> Pose {
        let parent = thing.table.key("parent").as_str().and_then(|name| self.object(name));
        parent.map(|(_, parent)| parent.pose()).unwrap_or_default()
    }

    /// Where a thing is in the world, if it is anywhere.
    pub(super) fn anchor(&self, thing: Thing) -> Option<Pose> {
        let at_origin = || self.object(thing.name()).map(|_| Pose::default());
        Some(self.space_of(thing).compose(thing.written_pose().or_else(at_origin)?))
    }

    pub(super) fn bounds(&self, things: &[Thing]) -> Option<Bounds> {
        let objects = things.iter().flat_map(|&thing| self.objects_of(thing));
        let anchors = things
            .iter()
            .filter(|thing| self.object(thing.name()).is_none())
            .filter_map(|&thing| self.anchor(thing));
        let corners = Vec::from_iter(
            objects
                .flat_map(|(_, object)| object.bounds().corners())
                .chain(anchors.map(|pose| pose.position)),
        );
        (!corners.is_empty()).then(|| Bounds::around(corners))
    }

    /// The first that is seen along a ray, but for some objects.
    pub(super) fn hit(&self, from: Vec3, way: Vec3, ignored: &[Text]) -> Option<Hit> {
        let cast = |from: Vec3, wanted: &dyn Fn(&Object) -> bool| {
            let (object, along) =
                registrar::first_on_ray(&self.state, &self.blobs, from, way, SIGHT, wanted)?;
            Some((object, from + way * along))
        };
        let (object, place) =
            cast(from, &|object| object.visible && !ignored.contains(&object.name))?;
        let name = self.state.rows().cell(object, Object::name)?;
        let (across, up) = way.any_orthonormal_pair();
        let beside = |side: Vec3| {
            Some(cast(place - way * 0.1 + side * 0.003, &|object| object.name == name)?.1 - place)
        };
        let normal = beside(across)
            .zip(beside(up))
            .and_then(|(a, b)| a.cross(b).try_normalize())
            .unwrap_or(Vec3::Y);
        Some(Hit { place, normal: if normal.dot(way) > 0.0 { -normal } else { normal }, object })
    }

    /// The world after a photo of the level's has been placed from an eye.
    pub(super) fn preview(&self, photo: Thing, eye: Pose) -> Option<State> {
        let exposure = Prefab::exposure_of(&self.object(photo.name())?.1, &self.state)?;
        let Exposure { lens, cuts, .. } = *self.blobs.get::<Exposure>(exposure).ok()?;
        let unfold = Unfold {
            ticket: RowId(u64::MAX),
            frustum: Frustum { eye, lens },
            exposure: Some(exposure),
            cuts,
        };
        simulate(self.level.as_ref()?, &self.blobs, Some(unfold)).ok()
    }
}

/// The level's first tick, or the world a little after something has been placed in it.
fn simulate(level: &LoadedLevel, blobs: &Blobs, unfold: Option<Unfold>) -> Result<State, String> {
    let placer = Placer::default();
    let its = placer.clone();
    let mut world = program::game()
        .kernel(blobs)
        .sharing(blobs.clone())
        .service(move || its.clone())
        .build_inner()
        .map_err(|it| it.to_string())?;
    world.tick(game::opening(level)).map_err(|fault| fault.to_string())?;
    *placer.0.lock().unwrap_or_else(PoisonError::into_inner) = unfold;
    for _ in unfold.iter().flat_map(|_| 0..PREVIEW_TICKS) {
        world.tick(Inputs::default()).map_err(|fault| fault.to_string())?;
    }
    Ok(world.state().clone())
}

/// Places what it is given, in the next tick.
#[derive(Clone, Default)]
struct Placer(Arc<Mutex<Option<Unfold>>>);

impl Service for Placer {
    const NAME: &'static str = "preview";

    fn declare(service: &mut Declaration<Self>) {
        service.on_phase(Phase::Act, |own, cx| {
            own.0
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .take()
                .into_iter()
                .for_each(|unfold| cx.send(unfold));
            Ok(())
        });
    }
}

/// The thing whose table a problem is in, or else the first that it names.
fn blamed(problem: &Problem, path: &Path, tables: &Tables) -> Option<Pick> {
    let at = problem.span.as_ref().filter(|_| problem.file.path() == path).map(|span| span.start);
    let table = tables
        .all
        .iter()
        .find(|table| table.span.as_ref().zip(at).is_some_and(|(span, at)| span.contains(&at)));
    let named =
        || problem.message.split('`').skip(1).step_by(2).find_map(|name| tables.named(name));
    Some(table.map(|table| table.first()).or_else(named)?.pick())
}

/// A level is read again after each change, and its models, which may need Blender, have not changed.
#[derive(Default)]
struct CachedFiles {
    files: CommandFiles,
    read: RefCell<BTreeMap<PathBuf, Vec<u8>>>,
}

impl Files for CachedFiles {
    fn read(&self, path: &Path, limit_bytes: u64) -> io::Result<Vec<u8>> {
        if !self.read.borrow().contains_key(path) {
            let bytes = self.files.read(path, limit_bytes)?;
            self.read.borrow_mut().insert(path.into(), bytes);
        }
        Ok(self.read.borrow()[path].clone())
    }

    fn exists(&self, path: &Path) -> bool {
        self.files.exists(path)
    }

    fn recall(&self, name: &str) -> Option<Vec<u8>> {
        self.files.recall(name)
    }

    fn keep(&self, name: &str, bytes: &[u8]) {
        self.files.keep(name, bytes);
    }
}
