//! The game's own nodes. `docs/cameras.md` is the reference.

mod aiming;
mod lens;
mod placing;

use std::sync::{Arc, LazyLock};

use glam::Vec3;

use super::Datum::{self, Flag, Number, Vector};
use super::{Catalog, NodeType, Run};
use crate::Game;

impl Default for Catalog {
    fn default() -> Self {
        static OWN: LazyLock<Catalog> = LazyLock::new(catalog);
        OWN.clone()
    }
}

impl Catalog {
    /// The core's types, with those that a game's mechanics have added.
    pub(crate) fn of(game: &Game) -> Self {
        let added = game.all::<Self>().iter().flat_map(|catalog| catalog.0.iter());
        added.fold(Self::default(), |all, (name, kind)| all.with(name, kind.clone()))
    }
}

fn catalog() -> Catalog {
    let (player, nothing, zero) =
        (|| Datum::name("player"), || Datum::Names(Vec::new()), || Vector(Vec3::ZERO));
    let types = [
        (
            "pivot",
            NodeType::of::<placing::Pivot>()
                .pin("follow", player())
                .pin("offset", zero())
                .pin("damping", Number(0.0))
                .pin("look_ahead", Number(0.0))
                .output("position", zero())
                .output("speed", Number(0.0)),
        ),
        (
            "fixed",
            NodeType::of::<placing::Fixed>()
                .pin("position", zero())
                .pin("rotation", zero())
                .pin("on", nothing()),
        ),
        (
            "spline",
            NodeType::of::<placing::Spline>()
                .pin("path", Datum::Path(Vec::new()))
                .pin("seconds", Number(5.0))
                .pin("loop", Flag(false))
                .output("progress", Number(0.0)),
        ),
        (
            "collision",
            NodeType::of::<placing::Collision>()
                .pin("margin", Number(0.25))
                .pin("recovery", Number(0.25))
                .output("distance", Number(0.0)),
        ),
        (
            "composition",
            NodeType::of::<placing::Composition>()
                .pin("targets", player())
                .pin("margin", Number(0.1))
                .pin("nearest", Number(1.0))
                .pin("furthest", Number(60.0))
                .output("solved", Flag(false)),
        ),
        (
            "move_to",
            NodeType::of::<placing::MoveTo>().pin("target", nothing()).pin("offset", zero()),
        ),
        ("fly", NodeType::of::<placing::Fly>().pin("speed", Number(6.0))),
        (
            "measure",
            NodeType::of::<placing::Measure>()
                .pin("target", player())
                .output("position", zero())
                .output("yaw", Number(0.0))
                .output("distance", Number(0.0)),
        ),
        ("player_rotation", NodeType::of::<aiming::PlayerRotation>().pin("arm", zero())),
        (
            "look_at",
            NodeType::of::<aiming::LookAt>()
                .pin("target", player())
                .pin("offset", zero())
                .pin("damping", Number(0.0))
                .output("distance", Number(0.0)),
        ),
        (
            "turn_to",
            NodeType::of::<aiming::LookAt>().pin("target", nothing()).pin("offset", zero()),
        ),
        (
            "limits",
            NodeType::of::<aiming::Limits>()
                .pin("yaw", Number(0.0))
                .pin("sideways", Number(180.0))
                .pin("up", Number(90.0))
                .pin("down", Number(90.0)),
        ),
        ("level", NodeType::of::<aiming::Limits>().pin("sideways", Number(180.0))),
        (
            "framing",
            NodeType::of::<aiming::Framing>()
                .pin("target", player())
                .pin("x", Number(0.0))
                .pin("y", Number(0.0))
                .pin("slack", Number(0.0))
                .pin("damping", Number(0.0)),
        ),
        (
            "shake",
            NodeType::of::<aiming::Shake>()
                .pin("degrees", Number(1.0))
                .pin("gain", Number(1.0))
                .pin("frequency", Number(8.0))
                .pin("decay", Number(0.0)),
        ),
        ("fov", NodeType::of::<lens::FieldOfView>().pin("degrees", Number(66.0))),
        (
            "dolly_zoom",
            NodeType::of::<lens::DollyZoom>().pin("target", player()).pin("height", Number(0.0)),
        ),
        ("mix", NodeType::of::<lens::Mix>().pin("view", nothing()).pin("weight", Number(0.5))),
    ];
    Catalog(Arc::new(types.into_iter().map(|(name, kind)| (name.into(), kind)).collect()))
}

/// The share of the way to its goal that something goes in a tick, if it lags by so many seconds.
fn catching_up(lag: f32) -> f32 {
    if lag > 0.0 { 1.0 - libm::expf(-Run::STEP / lag) } else { 1.0 }
}
