//! The meshes of a level, each made once however often it is used.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::{DVec3, Vec3};
use tintype_kernel::{Blob, BlobId, Blobs};
use tintype_replay::text::suggest;
use xxhash_rust::xxh3::xxh3_64;

use super::Rigged;
use crate::geometry::hulls;
use crate::mechanic::SIMULATION_VERSION;
use crate::mesh::{self, Mesh, Piece, Primitive, props};
use crate::model::{Model, Scene};
use crate::registrar::Form;
use crate::{Color, Files};
use tintype_geometry::curve::Curve;

/// Where a mesh comes from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    Cube,
    Sphere,
    Card,
    Exit,
    HandCamera,
    /// With the bits of its aspect.
    FixedCamera(u32),
    Film,
    Copier,
    Model(PathBuf),
    /// One node of a scene, by name.
    Node(PathBuf, String),
    /// With the bits of its size, and any colour that is worked into it.
    Piece {
        piece: Piece,
        size: [u32; 3],
        own_color: [u8; 3],
    },
    /// With the bits of its scale, and of the places that it is bent through.
    Bent {
        straight: Box<Shape>,
        scale: [u32; 3],
        path: Vec<[u32; 3]>,
    },
}

/// What an object collides as, if it moves and is no box or sphere.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hulls {
    None,
    One,
    Several,
}

/// One use of a shape.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Variant {
    shape: Shape,
    /// The axes along which it is mirrored.
    mirror: [bool; 3],
    hulls: Hulls,
}

#[derive(Clone)]
pub(super) struct Made {
    pub form: Form,
    /// Where the mesh's origin is, in the shape's own coordinates.
    pub origin: DVec3,
    pub rigged: Option<Rigged>,
}

pub(super) struct Forms<'a> {
    files: &'a dyn Files,
    blobs: &'a Blobs,
    models: BTreeMap<PathBuf, Result<Model, String>>,
    scenes: BTreeMap<PathBuf, Result<Rc<Scene>, String>>,
    /// Of the scenes, until they are taken.
    warnings: Vec<String>,
    made: BTreeMap<Variant, Made>,
    /// The mechanics' meshes: by kind, the bits of their measures, and whether they move.
    coded: BTreeMap<(&'static str, Vec<u32>, bool), Form>,
}

impl<'a> Forms<'a> {
    pub(super) fn new(files: &'a dyn Files, blobs: &'a Blobs) -> Self {
        Self {
            files,
            blobs,
            models: BTreeMap::new(),
            scenes: BTreeMap::new(),
            warnings: Vec::new(),
            made: BTreeMap::new(),
            coded: BTreeMap::new(),
        }
    }

    pub(super) fn scene(&mut self, path: &Path) -> Result<Rc<Scene>, String> {
        let load = || {
            let scene =
                Scene::load(self.files, path, self.blobs).map_err(|error| error.to_string())?;
            self.warnings.extend(
                scene.warnings.iter().map(|warning| format!("{}: {warning}", path.display())),
            );
            Ok(Rc::new(scene))
        };
        self.scenes.entry(path.into()).or_insert_with(load).clone()
    }

    pub(super) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// A shape's form. Negative factors of `scale` are worked into the mesh, so that an object's
    /// own scale is positive. `warn` hears what a model has to say when it is first read.
    pub(super) fn get(
        &mut self,
        shape: Shape,
        scale: Vec3,
        hulls: Hulls,
        warn: &dyn Fn(String),
    ) -> Result<Made, String> {
        let is_model = matches!(shape, Shape::Model(_) | Shape::Node(..));
        let variant = Variant {
            mirror: scale.to_array().map(|x| x < 0.0 && is_model),
            hulls: if matches!(shape, Shape::Cube | Shape::Sphere) { Hulls::None } else { hulls },
            shape,
        };
        if let Some(made) = self.made.get(&variant) {
            return Ok(made.clone());
        }
        let mut rig = None;
        let (mesh, origin) = match &variant.shape {
            Shape::Cube => (Primitive::Cube.mesh(), DVec3::ZERO),
            Shape::Sphere => (Primitive::Sphere.mesh(), DVec3::ZERO),
            Shape::Card => (mesh::card(), DVec3::ZERO),
            Shape::Exit => (mesh::exit_arch(), DVec3::ZERO),
            Shape::HandCamera => (props::hand_camera(), DVec3::ZERO),
            Shape::FixedCamera(aspect) => {
                (props::fixed_camera(f32::from_bits(*aspect)), DVec3::ZERO)
            }
            Shape::Film => (props::film(), DVec3::ZERO),
            Shape::Copier => (props::copier(), DVec3::ZERO),
            &Shape::Piece { piece, size, own_color } => {
                (piece.mesh(size.map(f32::from_bits).into(), Color(own_color)), DVec3::ZERO)
            }
            Shape::Node(path, name) => {
                let scene = self.scene(path)?;
                let found =
                    scene.node(name).and_then(|node| Some((node.mesh.as_ref()?, &node.rig)));
                let (mesh, its_rig) = found.ok_or_else(|| {
                    let names = scene
                        .nodes
                        .iter()
                        .filter(|node| node.mesh.is_some())
                        .map(|node| &node.name);
                    format!(
                        "{} has no node with a mesh called `{name}`; {}",
                        path.display(),
                        suggest(name, names)
                    )
                })?;
                rig = its_rig.clone().filter(|_| variant.mirror == [false; 3]);
                (mesh.mirrored(variant.mirror.into()), DVec3::ZERO)
            }
            Shape::Model(path) => {
                let model = self.models.entry(path.clone()).or_insert_with(|| {
                    let model =
                        Model::load(self.files, path, self.blobs).map_err(|e| e.to_string())?;
                    model
                        .warnings
                        .iter()
                        .for_each(|warning| warn(format!("{}: {warning}", path.display())));
                    Ok(model)
                });
                let model = model.as_ref().map_err(String::clone)?;
                rig = model.rig.clone().filter(|_| variant.mirror == [false; 3]);
                (model.mesh.mirrored(variant.mirror.into()), model.origin)
            }
            Shape::Bent { straight, scale, path } => {
                let vector = |bits: &[u32; 3]| Vec3::from(bits.map(f32::from_bits));
                let straight =
                    self.get(Shape::clone(straight), vector(scale), Hulls::None, warn)?.form.mesh;
                let straight =
                    self.blobs.get::<Mesh>(straight).map_err(|error| error.to_string())?;
                (
                    mesh::bent(
                        &straight,
                        vector(scale).abs(),
                        &Curve::through(&Vec::from_iter(path.iter().map(vector))),
                    ),
                    DVec3::ZERO,
                )
            }
        };
        let mut form = Form::new(mesh, None, self.blobs);
        let mesh = self.blobs.get::<Mesh>(form.mesh).map_err(|error| error.to_string())?;
        form.hulls = match variant.hulls {
            Hulls::None => None,
            Hulls::One => Some(self.blobs.put(hulls::around(mesh.points()))),
            Hulls::Several => Some(self.blobs.put(self.decomposed(form.mesh, &mesh))),
        };
        let rigged = rig.map(|rig| Rigged { reach: rig.reach(), rig: self.blobs.put(rig) });
        Ok(self.made.entry(variant).or_insert(Made { form, origin, rigged }).clone())
    }

    /// The form of a mesh that is made in code.
    pub(super) fn coded(
        &mut self,
        kind: &'static str,
        measures: &[f32],
        moves: bool,
        make: impl FnOnce() -> Mesh,
    ) -> &Form {
        let key = (kind, measures.iter().map(|measure| measure.to_bits()).collect(), moves);
        self.coded.entry(key).or_insert_with(|| {
            let mesh = make();
            let hulls = moves.then(|| hulls::around(mesh.points()));
            Form::new(mesh, hulls, self.blobs)
        })
    }

    /// From the cache, where a checksum stands before the hulls, or else worked out and put there.
    fn decomposed(&self, id: BlobId, mesh: &Mesh) -> Mesh {
        let name = format!("{id}-{SIMULATION_VERSION}.hulls");
        let recalled = self.files.recall(&name).and_then(|file| {
            let (checksum, bytes) = file.split_first_chunk()?;
            (*checksum == xxh3_64(bytes).to_le_bytes()).then(|| Mesh::decode(bytes).ok())?
        });
        recalled.unwrap_or_else(|| {
            let (hulls, mut bytes) = (hulls::decompose(mesh), Vec::new());
            hulls.encode(&mut bytes);
            self.files.keep(&name, &[&xxh3_64(&bytes).to_le_bytes()[..], &bytes].concat());
            hulls
        })
    }
}
