//! Cameras as data: what a level says of its views, modifiers, actions and patches.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use tintype_kernel::{Blob, Text, choice};

use crate::packed;

/// What a pin, a parameter or a variable holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Datum {
    /// A number.
    Number(f32),
    /// True or false.
    Flag(bool),
    /// A place, an offset or three angles.
    Vector(Vec3),
    /// Names or tags.
    Names(Vec<Text>),
    /// Some places.
    Path(Vec<Vec3>),
}

impl Datum {
    /// One name.
    pub fn name(name: &str) -> Self {
        Self::Names(vec![name.into()])
    }

    /// What messages call its type.
    pub(crate) fn type_name(&self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Flag(_) => "true or false",
            Self::Vector(_) => "three numbers",
            Self::Names(_) => "a name",
            Self::Path(_) => "a list of places",
        }
    }
}

pub(crate) type Data = BTreeMap<Text, Datum>;

/// Where a pin gets its value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Feed {
    Constant(Datum),
    /// A parameter, a variable, or `NODE.OUTPUT`.
    Wire(Text),
}

/// One link of a chain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Step {
    Node { name: Text, kind: Text, pins: BTreeMap<Text, Feed> },
    Set { variable: Text, to: Feed },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub(crate) struct Chain {
    pub parameters: Data,
    pub variables: Data,
    pub setup: Vec<Step>,
    pub nodes: Vec<Step>,
}

packed::layout!(Chain, up to nodes);

choice! {
    /// How one view gives way to another.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub(crate) enum Manner {
        Eased = "eased",
        Cut = "cut",
        Linear = "linear",
        Inertial = "inertial",
        Orbit = "orbit",
        Spline = "spline",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub(crate) struct Transition {
    pub manner: Manner,
    pub ticks: u32,
    /// The places that a spline passes.
    pub via: Vec<Vec3>,
}

packed::layout!(Transition, up to via);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub(crate) struct View {
    pub chain: Chain,
    pub tags: Vec<Text>,
    pub enter: Transition,
    pub leave: Transition,
    /// Whether the view beneath starts again from where this one ends.
    pub keeps_pose: bool,
}

packed::layout!(View, up to keeps_pose);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub(crate) struct Modifier {
    /// A view's name or tag.
    pub of: Text,
    pub kind: Text,
    pub priority: f32,
    pub pins: Data,
}

packed::layout!(Modifier, up to pins);

/// Where a patch is applied. Each name is a view's, a tag or a type of node.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Seam {
    /// After all views have been blended.
    #[default]
    Last,
    Before(Text),
    After(Text),
}

/// An action is a patch of one node.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub(crate) struct Patch {
    pub chain: Chain,
    pub seam: Seam,
    pub fade_in_ticks: u32,
    pub fade_out_ticks: u32,
}

packed::layout!(Patch, up to fade_out_ticks);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    View(View),
    Modifier(Modifier),
    Patch(Patch),
}

/// When something that has been cued ends by itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub(crate) struct Term {
    /// Whether it is cued as the level starts.
    pub opening: bool,
    pub ticks: Option<u32>,
    pub until: Option<Text>,
    /// Whether any key ends it.
    pub skippable: bool,
}

packed::layout!(Term, up to skippable);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub role: Role,
    pub term: Term,
}

impl Entry {
    pub(crate) fn chain(&self) -> Option<&Chain> {
        match &self.role {
            Role::View(View { chain, .. }) | Role::Patch(Patch { chain, .. }) => Some(chain),
            Role::Modifier(_) => None,
        }
    }
}

/// All that a level can cue, by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Playbook(pub BTreeMap<Text, Entry>);

impl Playbook {
    /// A level's own entry comes before the game's.
    pub(crate) fn get(&self, name: &str) -> Option<&Entry> {
        self.0.get(name).or_else(|| crate::level::built_in_views().0.get(name))
    }

    pub(crate) fn view(&self, name: &str) -> Option<&View> {
        if let Role::View(view) = &self.get(name)?.role { Some(view) } else { None }
    }
}

impl Blob for Playbook {
    const KIND: &'static str = "playbook/1";

    fn encode(&self, bytes: &mut Vec<u8>) {
        packed::encode(self, bytes);
    }

    fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        packed::decode(&mut bytes)
    }
}
