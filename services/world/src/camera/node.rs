//! What a node is, and what it is given to work with.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use tintype_kernel::{Blobs, State, Text, Tick};

use super::playbook::Data;
use super::{Datum, Outlook};
use crate::player::Player;
use crate::registrar::{self, Object};
use crate::{Action, Extension, Pose};

/// What a chain hands from each node to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// Where the camera is.
    pub pose: Pose,
    /// What it circles.
    pub pivot: Vec3,
    /// Its vertical field of view in degrees, unless that is the player's usual one.
    pub fov: Option<f32>,
    /// How far it turns with the player's head, from 0 to 1. That much is drawn without waiting for a tick.
    pub lead: f32,
}

impl Shot {
    /// The vertical field of view that [`HALF_HEIGHT`](crate::viewer::HALF_HEIGHT) gives.
    pub const USUAL_FOV: f32 = 66.047_73;

    /// A camera that stands by itself.
    pub fn at(pose: Pose) -> Self {
        Self { pose, pivot: pose.position, ..Self::default() }
    }

    /// The tangent of half its height.
    pub fn half_height(self) -> f32 {
        libm::tanf(self.fov.unwrap_or(Self::USUAL_FOV).clamp(1.0, 170.0).to_radians() / 2.0)
    }

    /// A share of the way to another.
    pub fn mix(self, other: Self, share: f32) -> Self {
        if share <= 0.0 || share >= 1.0 || self == other {
            return if share <= 0.0 { self } else { other };
        }
        let [from, to] = [self.fov, other.fov].map(|fov| fov.unwrap_or(Self::USUAL_FOV));
        Self {
            pose: self.pose.mix(other.pose, share),
            pivot: self.pivot.lerp(other.pivot, share),
            fov: self.fov.or(other.fov).map(|_| from + (to - from) * share),
            lead: self.lead + (other.lead - self.lead) * share,
        }
    }
}

/// One link of a camera. Each camera that uses a type of node has its own, made when it is activated.
pub trait Node: Send + 'static {
    /// Changes the shot that the nodes before it have made.
    fn run(&mut self, shot: &mut Shot, run: &mut Run);
}

/// A kind of node, as levels name it.
#[derive(Clone)]
pub struct NodeType {
    pub(crate) pins: Data,
    pub(crate) outputs: Data,
    pub(super) make: fn() -> Box<dyn Node>,
}

impl NodeType {
    /// One with no pins and no outputs.
    pub fn of<N: Node + Default>() -> Self {
        Self { pins: Data::new(), outputs: Data::new(), make: || Box::new(N::default()) }
    }

    /// Adds a pin, which takes values of its default's type.
    pub fn pin(mut self, name: &str, default: Datum) -> Self {
        self.pins.insert(name.into(), default);
        self
    }

    /// Adds an output, which has this value until the node [gives](Run::give) another.
    pub fn output(mut self, name: &str, initial: Datum) -> Self {
        self.outputs.insert(name.into(), initial);
        self
    }
}

/// The types of node that levels can use. It starts with the game's own.
#[derive(Clone)]
pub struct Catalog(pub(crate) Arc<BTreeMap<Text, NodeType>>);

impl Extension for Catalog {}

impl Catalog {
    /// Adds a type, in place of any of that name.
    pub fn with(mut self, name: &str, kind: NodeType) -> Self {
        Arc::make_mut(&mut self.0).insert(name.into(), kind);
        self
    }
}

/// A player or an object that a pin names.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Target {
    /// Its middle, or a player's eye.
    pub pose: Pose,
    /// That of a sphere around it.
    pub radius: f32,
}

/// What a node draws to explain itself. Each two points are a line.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Gizmo {
    pub in_world: Vec<Vec3>,
    pub on_screen: Vec<Vec2>,
}

/// One node's turn.
pub struct Run<'a> {
    pub(super) outlook: Outlook<'a>,
    pub(super) player: &'a Player,
    pub(super) other_view: &'a mut dyn FnMut(&Text, Shot) -> Shot,
    pub(super) pins: &'a Data,
    pub(super) outputs: &'a mut Data,
    pub(super) gizmo: Gizmo,
    pub(super) age_ticks: u64,
}

impl Run<'_> {
    /// The seconds from one turn to the next.
    pub const STEP: f32 = 1.0 / Tick::RATE as f32;

    /// The world.
    pub fn state(&self) -> &State {
        self.outlook.state
    }

    /// Its blobs.
    pub fn blobs(&self) -> &Blobs {
        self.outlook.blobs
    }

    /// Whose view it is.
    pub fn player(&self) -> &Player {
        self.player
    }

    /// What the viewer's keys and mouse are doing.
    pub fn action(&self) -> Action {
        self.outlook.action
    }

    /// The picture's width over its height.
    pub fn aspect(&self) -> f32 {
        self.outlook.aspect
    }

    /// The seconds since the camera was activated. For one that a level has cued, they rewind.
    pub fn age(&self) -> f32 {
        self.age_ticks as f32 * Self::STEP
    }

    /// A pin's value. This and the next four give zero or nothing for a pin that is not of their type.
    pub fn number(&self, pin: &str) -> f32 {
        if let Some(&Datum::Number(number)) = self.pins.get(pin) { number } else { 0.0 }
    }

    /// A pin's value.
    pub fn flag(&self, pin: &str) -> bool {
        self.pins.get(pin) == Some(&Datum::Flag(true))
    }

    /// A pin's value.
    pub fn vector(&self, pin: &str) -> Vec3 {
        if let Some(&Datum::Vector(vector)) = self.pins.get(pin) { vector } else { Vec3::ZERO }
    }

    /// A pin's value.
    pub fn path(&self, pin: &str) -> &[Vec3] {
        if let Some(Datum::Path(path)) = self.pins.get(pin) { path } else { &[] }
    }

    /// A pin's value.
    pub fn names(&self, pin: &str) -> &[Text] {
        if let Some(Datum::Names(names)) = self.pins.get(pin) { names } else { &[] }
    }

    /// What has one of a pin's names or tags.
    pub fn targets(&self, pin: &str) -> Vec<Target> {
        let target = |(_, object): (_, Object)| Target {
            pose: Pose { position: object.middle(), ..object.pose() },
            radius: object.own_bounds().size().length() / 2.0,
        };
        let mut targets = Vec::new();
        for name in self.names(pin) {
            let known = targets.len();
            targets.extend(
                (&**name == Player::NAME)
                    .then(|| Target { pose: self.player().eye(), radius: 1.0 }),
            );
            if targets.len() == known {
                targets.extend(registrar::tagged(self.state(), name).map(target));
            }
            if targets.len() == known {
                targets.extend(registrar::named(self.state(), name).map(target));
            }
        }
        targets
    }

    /// The middle of those, if there are any. If the pin names nothing at all, it is the origin.
    pub fn place(&self, pin: &str) -> Option<Vec3> {
        let targets = self.targets(pin);
        let sum: Vec3 = targets.iter().map(|target| target.pose.position).sum();
        (!targets.is_empty() || self.names(pin).is_empty())
            .then(|| sum / targets.len().max(1) as f32)
    }

    /// What another view shows in this tick. It is evaluated once, however often it is asked for.
    pub fn view(&mut self, name: &Text, start: Shot) -> Shot {
        (self.other_view)(name, start)
    }

    /// Sets an output.
    pub fn give(&mut self, output: &str, value: Datum) {
        self.outputs.get_mut(output).into_iter().for_each(|slot| *slot = value.clone());
    }

    /// Adds a line in the world to the node's gizmo.
    pub fn line(&mut self, from: Vec3, to: Vec3) {
        self.gizmo.in_world.extend([from, to]);
    }

    /// Adds a rectangle on the screen, which runs from -1 to 1 across and up.
    pub fn rectangle(&mut self, middle: Vec2, half: Vec2) {
        let corner = |i: usize| {
            middle
                + half
                    * [Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::NEG_ONE, Vec2::new(1.0, -1.0)][i % 4]
        };
        self.gizmo.on_screen.extend((0..4).flat_map(|i| [corner(i), corner(i + 1)]));
    }
}
