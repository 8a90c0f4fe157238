//! The order in which layers, and what is see-through in them, are drawn.

use glam::Vec3;

use crate::assets::Assets;
use crate::scene::{Layer, Scene};
use crate::style::Opacity;

/// Each change of layer draws its shadows again. After so many, the rest go layer by layer.
const MAX_CHANGES: usize = 24;

/// A see-through surface of one of a layer's drawables.
#[derive(Clone, Copy)]
pub(super) struct Sheer {
    layer: usize,
    pub drawable: usize,
    pub surface: usize,
    /// From the eye, in the world's directions.
    middle: Vec3,
}

/// One pass over a layer.
pub(super) struct Step<'a> {
    pub layer: &'a Layer,
    /// Whether it draws what is not see-through.
    pub is_solid: bool,
    /// The furthest first.
    pub sheer: Vec<Sheer>,
}

/// Every layer's solid things, and then all that is see-through from far to near.
pub(super) fn steps<'a>(scene: &'a Scene, assets: &Assets) -> Vec<Step<'a>> {
    let mut all = Vec::new();
    for (layer, own) in scene.layers.iter().enumerate() {
        for (drawable, it) in own.drawables.iter().enumerate() {
            let surfaces = assets
                .meshes
                .get(it.mesh)
                .into_iter()
                .flat_map(|mesh| mesh.surfaces.iter().enumerate());
            for (surface, found) in
                surfaces.filter(|(_, surface)| surface.style.opacity != Opacity::Opaque)
            {
                let middle = own.light.rotation * it.pose.transform(found.middle * it.scale);
                all.push(Sheer { layer, drawable, surface, middle });
            }
        }
    }
    all.sort_by(|a, b| b.middle.length_squared().total_cmp(&a.middle.length_squared()));

    let mut steps = Vec::from_iter(scene.layers.iter().map(|layer| Step {
        layer,
        is_solid: true,
        sheer: Vec::new(),
    }));
    // A backdrop has no depth, and hides only what is drawn before it.
    for sheer in all
        .extract_if(.., |it| scene.layers[it.layer..].iter().any(|later| hides(later, it.middle)))
    {
        steps[sheer.layer].sheer.push(sheer);
    }
    let excess =
        all.chunk_by(|a, b| a.layer == b.layer).rev().skip(MAX_CHANGES).map(<[_]>::len).sum();
    all[..excess].sort_by_key(|sheer| sheer.layer);
    for run in all.chunk_by(|a, b| a.layer == b.layer) {
        let layer = &scene.layers[run[0].layer];
        match steps.last_mut() {
            Some(last) if std::ptr::eq(last.layer, layer) => last.sheer.extend(run),
            _ => steps.push(Step { layer, is_solid: false, sheer: run.into() }),
        }
    }
    steps
}

fn hides(layer: &Layer, point: Vec3) -> bool {
    layer.drawables.iter().filter(|_| layer.is_backdrop).any(|backdrop| {
        let [eye, point] = [Vec3::ZERO, point].map(|it| backdrop.pose.untransform(it));
        let crossing = eye.lerp(point, eye.z / (eye.z - point.z));
        eye.z > 0.0
            && point.z < 0.0
            && crossing.truncate().abs().cmple(backdrop.bounds.max.truncate()).all()
    })
}
