use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use tintype_kernel::{BlobId, RowId, Text, WorldTick, choice, row};

use tintype_world::{Filter, Pose};

choice! {
    /// What a surface shows.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "snake_case")]
    #[non_exhaustive]
    pub enum Kind {
        /// What is in front of it.
        Mirror = "mirror",
        /// What is in front of its partner, to which it leads.
        Portal = "portal",
        /// What is behind it, as it will be for one who has passed.
        FilterDoor = "filter_door",
        /// A camera's view, a page of text, or a pocket world.
        Monitor = "monitor",
        /// A pocket world, with parallax.
        Window = "window",
    }
}

choice! {
    /// What falls outside a window.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    pub enum Weather {
        /// Nothing.
        Clear = "clear",
        /// Rain.
        Rain = "rain",
        /// Snow.
        Snow = "snow",
        /// Fog.
        Fog = "fog",
    }
}

row! {
    /// An object with glass that shows another view. The row's id is the object's. The glass lies in
    /// its own XY plane, about its origin, and faces +Z.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Surface in "surfaces" {
        /// The object's name.
        pub name: Text,
        /// What it shows.
        pub kind: Kind,
        /// The glass's width and height, before any cut.
        pub size: Vec2,
        /// Whether it is switched on.
        pub active: bool,
        /// Whether it is broken for good.
        pub destroyed: bool,
        /// Whether the level forbids it to show anything just now.
        pub capture_forbidden: bool,
        /// Whether the level forbids passing through it just now.
        pub teleport_forbidden: bool,
        /// The name of a portal's partner, or of a monitor's camera.
        pub source: Option<Text>,
        /// That object.
        pub link: Option<RowId>,
        /// The [view camera](tintype_world::camera) that a monitor shows.
        pub view: Option<Text>,
        /// If there are any, the names and tags of all that it shows.
        pub shows: Vec<Text>,
        /// Those of what it never shows.
        pub hides: Vec<Text>,
        /// Those of invisible things that it shows all the same.
        pub reveals: Vec<Text>,
        /// Whether one who passes gets `filters` and `absent`.
        pub changes_sight: bool,
        /// The filters that they then see through.
        pub filters: Vec<Filter>,
        /// The tags of what then does not exist for them.
        pub absent: Vec<Text>,
        /// How many surfaces deep its view goes, counting itself.
        pub depth: u32,
        /// How much the level wants it drawn well, from 0 to 1.
        pub priority: f32,
        /// The distance at which its nearness is 0.
        pub range: f32,
        /// The most captures in a second, if it has a limit of its own. At 0, they are on demand.
        pub rate: Option<f32>,
        /// How many have been [demanded](super::Recapture).
        pub demands: u32,
        /// How far in the past its view is.
        pub delay_ticks: u32,
        /// How much looking closely into it magnifies the view.
        pub zoom: f32,
        /// The level of the pocket world that it shows.
        pub pocket: Option<BlobId>,
        /// How long that runs before it starts again.
        pub loop_ticks: u32,
        /// Where in that world it looks from.
        pub outlook: Vec3,
        /// The way that it looks there.
        pub heading: Quat,
        /// What falls in front of that.
        pub weather: Weather,
        /// The text that a monitor shows in place of a view.
        pub page: Option<Text>,
        /// How dark its scanlines are, from 0 to 1.
        pub scanlines: f32,
    }
}

tintype_kernel::layout!(Surface, up to scanlines);

impl Surface {
    /// Whether it shows anything.
    pub fn is_lit(&self) -> bool {
        self.active && !self.destroyed && !self.capture_forbidden
    }

    /// Whether it needs a view drawn for it.
    pub fn is_captured(&self) -> bool {
        self.is_lit() && self.page.is_none()
    }

    /// Where its glass stands in the world that it shows, given its own pose and its source's. An
    /// eye is carried from the one to the other, after a mirror has reflected it. For a monitor,
    /// this is the eye.
    pub fn anchor(&self, own: Pose, source: Option<Pose>) -> Option<Pose> {
        match self.kind {
            _ if self.pocket.is_some() => {
                Some(Pose { position: self.outlook, rotation: self.heading })
            }
            Kind::Portal => source.map(Pose::reversed),
            Kind::Monitor | Kind::Window => source,
            Kind::Mirror | Kind::FilterDoor => Some(own),
        }
    }

    /// The eye that sees what its glass shows to another, both in the glass's own space. A mirror's
    /// sees it flipped from left to right.
    pub fn equivalent_eye(&self, eye: Pose) -> Pose {
        let ([x, y, z, w], position) =
            (eye.rotation.to_array(), eye.position * Vec3::new(1.0, 1.0, -1.0));
        match self.kind {
            Kind::Mirror => Pose { position, rotation: Quat::from_xyzw(-x, -y, z, w) }.reversed(),
            Kind::Monitor => Pose::default(),
            _ => eye,
        }
    }
}

row! {
    /// How a surface's glass looks. The row's id is the object's, or [`Self::LEVEL_WIDE`]. Every
    /// number is from 0 to 1.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Glazing in "glazings" {
        /// The object's name, or `level-wide`.
        pub name: Text,
        /// Droplets, which bend the image.
        pub condensation: f32,
        /// A slow swelling of the image.
        pub breathing: f32,
        /// How far the image fades where it is seen at a slant.
        pub fresnel: f32,
        /// Smears and specks.
        pub dirt: f32,
        /// A yellow tint.
        pub age: f32,
        /// Drifting steam.
        pub steam: f32,
        /// Light in the steam.
        pub glow: f32,
        /// What has been written in the steam.
        pub writing: Option<Text>,
        /// How far it is dimmed.
        pub darkness: f32,
        /// How far its [wrong reflection](Haunt) has faded in.
        pub wrong: f32,
    }
}

tintype_kernel::layout!(Glazing, up to wrong);

impl Glazing {
    /// The id of the row that is added to every other. No object's is as high.
    pub const LEVEL_WIDE: RowId = RowId(1 << 52);

    /// The names of the presets.
    pub const PRESETS: [&'static str; 4] = ["clean", "dirty", "steam", "horror"];

    /// The preset of this name.
    pub fn preset(name: &str) -> Option<Self> {
        let clean = Self::default();
        Some(match name {
            "clean" => clean,
            "dirty" => Self { fresnel: 0.3, dirt: 0.6, age: 0.5, ..clean },
            "steam" => Self { condensation: 0.6, fresnel: 0.2, steam: 0.8, glow: 0.25, ..clean },
            "horror" => Self {
                condensation: 0.2,
                breathing: 0.6,
                fresnel: 0.6,
                dirt: 0.45,
                age: 0.7,
                steam: 0.15,
                darkness: 0.35,
                ..clean
            },
            _ => return None,
        })
    }

    /// Its numbers, each with its name.
    pub fn amounts(&mut self) -> [(&'static str, &mut f32); 9] {
        [
            ("condensation", &mut self.condensation),
            ("breathing", &mut self.breathing),
            ("fresnel", &mut self.fresnel),
            ("dirt", &mut self.dirt),
            ("age", &mut self.age),
            ("steam", &mut self.steam),
            ("glow", &mut self.glow),
            ("darkness", &mut self.darkness),
            ("wrong", &mut self.wrong),
        ]
    }

    /// It, with the level-wide row's numbers added, and that one's writing if it has none.
    pub fn under(mut self, mut level_wide: Self) -> Self {
        for ((_, own), (_, more)) in self.amounts().into_iter().zip(level_wide.amounts()) {
            *own = (*own + *more).clamp(0.0, 1.0);
        }
        Self { writing: self.writing.or(level_wide.writing), ..self }
    }
}

row! {
    /// A wrong reflection, which fades in while a player stares. The row's id is its surface's.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Haunt in "haunts" {
        /// The surface's name.
        pub name: Text,
        /// The names and tags of the invisible things that it has.
        pub reveals: Vec<Text>,
        /// Those of what it lacks.
        pub hides: Vec<Text>,
        /// How near the player must be.
        pub within: f32,
        /// How long they stare before it starts.
        pub after_ticks: u32,
        /// How long it then takes.
        pub fade_ticks: u32,
        /// How long they have stared. It runs back twice as fast.
        pub stare_ticks: u32,
        /// How many times it has come fully.
        pub scares: u32,
    }
}

tintype_kernel::layout!(Haunt, up to scares);

row! {
    /// What a level has wired to a surface. The row's id is the surface's.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Terms in "surface_terms" {
        /// The name of the object that switches it on and off.
        pub switch: Option<Text>,
        /// Conditions, any of which forbids its capture.
        pub forbid_capture: Vec<Text>,
        /// Conditions, any of which forbids passing through it.
        pub forbid_teleport: Vec<Text>,
        /// Conditions, any of which destroys it.
        pub destroy_when: Vec<Text>,
    }
}

tintype_kernel::layout!(Terms, up to destroy_when);

row! {
    /// Packed with a surface in a photo: what it showed then.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Still in "stills" {
        /// When that was.
        pub world_tick: WorldTick,
        /// An [`Exposure`](tintype_world::photo::Exposure) of it, relative to the surface's
        /// [anchor](Surface::anchor). A pocket world that only loops needs none.
        pub exposure: Option<BlobId>,
        /// What did not exist for the camera.
        pub absent: Vec<Text>,
        /// The level-wide [`Glazing`]'s numbers, in the order of its [amounts](Glazing::amounts).
        pub level_wide: Vec<f32>,
    }
}

tintype_kernel::layout!(Still, up to level_wide);
