//! What to draw, and how well.

use tintype_kernel::{Blobs, PlayerId, State};
use tintype_services::surface::Past;
use tintype_services::viewer::Tier;
use tintype_services::words::Language;
use tintype_services::{Game, Pose, Turn, game};

use crate::{Interface, Legend, Menu};

/// How much work goes into a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quality {
    /// Smooth edges, fine and soft shadows, and ambient occlusion.
    Top,
    /// Hard edges and coarse shadows, for a weak GPU.
    Fast,
    /// Light that is worked out at the corners of triangles, and no shadows in daylight, for a software driver.
    Plain,
}

impl Quality {
    pub(crate) fn samples(self) -> u32 {
        if self == Self::Top { 4 } else { 1 }
    }

    /// The side of one shadow cascade, in texels.
    pub(crate) fn shadow_size(self) -> u32 {
        match self {
            Self::Top => 2048,
            Self::Fast => 640,
            Self::Plain => 256,
        }
    }

    /// The side of a face of a near lamp's shadows, in texels.
    pub(crate) fn lamp_shadow_size(self) -> u32 {
        match self {
            Self::Top => 512,
            Self::Fast => 256,
            Self::Plain => 128,
        }
    }

    /// The most pixels along a sign.
    pub(crate) fn sign_size(self) -> u32 {
        match self {
            Self::Top => 2048,
            Self::Fast => 1024,
            Self::Plain => 512,
        }
    }

    /// How many maps of the shadow atlas are drawn. The last is for ambient occlusion.
    pub(crate) fn shadow_maps(self) -> usize {
        match self {
            Self::Top => crate::shadows::MAPS,
            Self::Fast => crate::shadows::MAPS - 1,
            Self::Plain => 0,
        }
    }

    /// Every how many frames a projection's image is brought up to date.
    pub(crate) fn projection_frames(self) -> u64 {
        if self == Self::Plain { 24 } else { 1 }
    }

    /// The most pixels along a projection's image.
    pub(crate) fn projection_size(self) -> u32 {
        match self {
            Self::Top => 2048,
            Self::Fast => 768,
            Self::Plain => 512,
        }
    }

    /// The longer side of a photo's picture, in pixels.
    pub(crate) fn picture_size(self) -> u32 {
        if self == Self::Top { 1536 } else { 640 }
    }
}

/// A player's settings, as far as they change the picture.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DisplaySettings<'a> {
    /// That of all text.
    pub language: Language,
    /// The vertical field of view in degrees, if it is not the usual 66.
    pub fov: Option<f32>,
    /// Whether to leave out sway, zoom, slides and flicker.
    pub reduced_motion: bool,
    /// What hints call the buttons. Without it, they have the usual names.
    pub legend: Option<&'a Legend>,
}

/// One view of one moment.
#[derive(Clone)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// The tables, in the schema of this version of the game.
    pub state: &'a State,
    /// The blobs that they refer to.
    pub blobs: &'a Blobs,
    /// The game that they are of, which has words, prompts and markers for them.
    pub game: &'a Game,
    /// Whose view it is.
    pub player: PlayerId,
    /// The tables of the tick before.
    pub previous: &'a State,
    /// How far the moment is from that tick to this one, from 0 to 1.
    pub blend: f32,
    /// Yaw and pitch that the mouse has made and no tick has used yet.
    pub pending_look: [Turn; 2],
    /// An eye to use instead of the player's. What they hold is then not drawn.
    pub eye: Option<Pose>,
    /// Whether that eye sees the player's body.
    pub body: bool,
    /// The tier at which every surface is captured afresh. With none, the capture manager's tables say
    /// which are, and how well; they are for the player's own eye.
    pub tier: Option<Tier>,
    /// What delayed surfaces show. Where it lacks a state, they show the present.
    pub past: Option<&'a Past>,
    /// Whether to draw the HUD, and what the player holds.
    pub hud: bool,
    /// Whether the HUD also shows the view cameras' gizmos; with an `eye`, the level's too.
    pub gizmos: bool,
    /// A message to show across the top.
    pub notice: Option<&'a str>,
    /// A line to show in place of the key hints.
    pub caption: Option<&'a str>,
    /// Why the player should rewind, if it is not that they have fallen.
    pub dead_end: Option<DeadEnd>,
    /// Whether the level's hint is shown.
    pub hint: bool,
    /// Which of them, from 0.
    pub hint_stage: usize,
    /// A menu to show in place of the HUD.
    pub menu: Option<&'a Menu>,
    /// Panels to show over everything.
    pub interface: Option<&'a dyn Interface>,
    /// How its player likes things.
    pub display_settings: DisplaySettings<'a>,
}

impl<'a> Frame<'a> {
    /// A player's view of the standard game exactly at a tick, with the HUD, and with every surface at its best.
    pub fn new(state: &'a State, blobs: &'a Blobs, player: PlayerId) -> Self {
        let pending_look = Default::default();
        Self {
            state,
            blobs,
            game: game::standard(),
            player,
            previous: state,
            blend: 1.0,
            pending_look,
            eye: None,
            body: false,
            tier: Some(Tier::Hero),
            past: None,
            hud: true,
            gizmos: false,
            notice: None,
            caption: None,
            dead_end: None,
            hint: false,
            hint_stage: 0,
            menu: None,
            interface: None,
            display_settings: DisplaySettings::default(),
        }
    }
}

impl Frame<'_> {
    /// A text of the level's or of the game's, in the player's language.
    pub(crate) fn read(&self, english: &str) -> String {
        self.game.read(english, self.display_settings.language, self.state, self.blobs)
    }
}

/// Why a level can no longer be solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeadEnd {
    /// Every exit has been cut away.
    NoExit,
    /// There seems to be nothing left that the player can get to or use.
    Stranded,
}
