//! Cameras as data: what a level says of its views, modifiers, actions and patches.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use tintype_kernel::{Blob, Blobs, RowId, State, Text, choice, packed};
use tintype_level::Datum;

use crate::registrar::Stage;
use crate::{Extension, Game};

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

tintype_kernel::layout!(Chain, up to nodes);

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

tintype_kernel::layout!(Transition, up to via);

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

tintype_kernel::layout!(View, up to keeps_pose);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub(crate) struct Modifier {
    /// A view's name or tag.
    pub of: Text,
    pub kind: Text,
    pub priority: f32,
    pub pins: Data,
}

tintype_kernel::layout!(Modifier, up to pins);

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

tintype_kernel::layout!(Patch, up to fade_out_ticks);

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

tintype_kernel::layout!(Term, up to skippable);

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

/// Views that every level has, unless it has its own of their names.
#[derive(Clone)]
pub struct BuiltInViews(pub(super) Arc<Playbook>);

impl Extension for BuiltInViews {}

/// All that can be cued in a level: its own entries, and then its game's.
#[derive(Default)]
pub(crate) struct KnownViews {
    pub level: Arc<Playbook>,
    pub game: Game,
}

impl KnownViews {
    pub(crate) fn in_world(game: &Game, state: &State, blobs: &Blobs) -> Self {
        static NONE: std::sync::LazyLock<Arc<Playbook>> = std::sync::LazyLock::new(Arc::default);
        let level = state
            .rows()
            .cell(RowId::ONLY, Stage::playbook)
            .flatten()
            .and_then(|id| blobs.get(id).ok());
        Self { level: level.unwrap_or_else(|| NONE.clone()), game: game.clone() }
    }

    fn playbooks(&self) -> impl Iterator<Item = &Arc<Playbook>> + Clone {
        [&self.level]
            .into_iter()
            .chain(self.game.all::<BuiltInViews>().iter().map(|views| &views.0))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &Text> + Clone {
        self.playbooks().flat_map(|playbook| playbook.0.keys())
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Entry> {
        self.playbooks().find_map(|playbook| playbook.0.get(name))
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
