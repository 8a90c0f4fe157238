//! Reads a glTF file's animations.

use gltf::json::accessor::Type;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Animation, Index, animation};

use super::document::{Document, item, part};
use super::{Flaw, accessor};
use crate::mesh::rig::{Channel, Clip, Interpolation, Property};

/// Each channel has its node's number for its bone.
pub(super) fn read(file: &Document) -> Result<Vec<Clip>, Flaw> {
    let clip = |(index, animation): (usize, &Animation)| {
        clip(file, animation, index)
            .map_err(|flaw| format!("{}: {flaw}", part("animation", index, &animation.name)))
    };
    file.root.animations.iter().enumerate().map(clip).collect()
}

fn clip(file: &Document, animation: &Animation, index: usize) -> Result<Clip, Flaw> {
    let mut channels = Vec::new();
    for channel in &animation.channels {
        let sampler = item(&animation.samplers, channel.sampler, "sampler")?;
        let (Valid(path), Valid(interpolation)) = (channel.target.path, sampler.interpolation)
        else {
            file.warn(format!(
                "{} has a channel of an unknown kind, which is not played",
                part("animation", index, &animation.name)
            ));
            continue;
        };
        let (property, values) = match path {
            animation::Property::Translation => {
                (Property::Translation, numbers::<3>(file, sampler.output, Type::Vec3)?)
            }
            animation::Property::Rotation => {
                (Property::Rotation, numbers::<4>(file, sampler.output, Type::Vec4)?)
            }
            animation::Property::Scale => {
                (Property::Scale, numbers::<3>(file, sampler.output, Type::Vec3)?)
            }
            animation::Property::MorphTargetWeights => {
                (Property::Weights, numbers::<1>(file, sampler.output, Type::Scalar)?)
            }
        };
        let (interpolation, parts) = match interpolation {
            animation::Interpolation::Step => (Interpolation::Step, 1),
            animation::Interpolation::Linear => (Interpolation::Linear, 1),
            animation::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
        };
        let (times, count) = (
            numbers::<1>(file, sampler.input, Type::Scalar)?,
            accessor::count(file, sampler.output)?,
        );
        if times.is_empty() || !times.is_sorted() || count % (times.len() * parts) != 0 {
            return Err(format!(
                "sampler {} needs rising times, and values for each",
                channel.sampler
            ));
        }
        channels.push(Channel {
            bone: channel.target.node.value() as u32,
            property,
            interpolation,
            times,
            values,
        });
    }
    Ok(Clip {
        name: animation.name.clone().unwrap_or_else(|| format!("clip{}", index + 1)).into(),
        seconds: channels
            .iter()
            .filter_map(|channel| channel.times.last().copied())
            .fold(0.0, f32::max),
        channels,
    })
}

fn numbers<const N: usize>(
    file: &Document,
    index: Index<Accessor>,
    shape: Type,
) -> Result<Vec<f32>, Flaw> {
    Ok(accessor::read::<N>(file, index, &[shape])?
        .into_iter()
        .flatten()
        .map(|x| x as f32)
        .collect())
}
