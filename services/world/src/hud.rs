//! What a mechanic shows over the picture. Each follows from the tables, so a replay has it too.

use glam::Vec3;
use tintype_kernel::{RowId, State};

use crate::geometry::Frustum;
use crate::{Color, Extension};

/// What is shown in place of a usable object's own prompt.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Prompt {
    /// Why using it would do nothing, in English.
    Refused(&'static str),
    /// Its own, but lower down, over a slider that stands at this share of its way.
    Slider(f32),
    /// Nothing.
    Hidden,
}

/// Gives what is shown for an object that is in reach, if that is not its own prompt.
#[derive(Clone)]
pub struct Prompts(pub fn(&State, RowId) -> Option<Prompt>);

impl Extension for Prompts {}

/// Gives the places that are marked for every player, each with its colour.
#[derive(Clone)]
pub struct Markers(pub fn(&State) -> Vec<(Vec3, Color)>);

impl Extension for Markers {}

/// Something that a level's designer is shown, and a player is not.
#[derive(Clone, Copy, Debug)]
pub enum Gizmo {
    /// What is wired to what.
    Line(Vec3, Vec3),
    /// How far something reaches from a place.
    Sphere(Vec3, f32),
    /// What something sees.
    Frustum(Frustum),
}

/// Gives a mechanic's gizmos.
#[derive(Clone)]
pub struct Gizmos(pub fn(&State) -> Vec<Gizmo>);

impl Extension for Gizmos {}
