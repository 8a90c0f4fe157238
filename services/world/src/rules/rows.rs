use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tintype_kernel::{Field, FieldType, Text, Value, WorldTick, row};
use tintype_level::Datum;

/// Values for the parameters of what an action starts, such as a view. Tables show them as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Arguments(pub(crate) BTreeMap<Text, Datum>);

impl Arguments {
    /// These, and one more.
    pub fn with(mut self, parameter: &str, value: Datum) -> Self {
        self.0.insert(parameter.into(), value);
        self
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Field for Arguments {
    const TYPE: FieldType = FieldType::Text;

    fn to_value(&self) -> Value {
        Value::Text(serde_json::to_string(self).unwrap_or_default().into())
    }

    fn from_value(value: &Value) -> Option<Self> {
        serde_json::from_str(&Text::from_value(value)?).ok()
    }
}

/// One thing that a rule does. Tables show it as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Action {
    /// The name of its [`Verb`](super::Verb).
    pub verb: Text,
    /// The name or tag that it is done to, or the words that are said.
    pub target: Text,
    /// A second name, for the verbs that take one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with: Option<Text>,
    /// A parameter's value, or a time in seconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub amount: Option<f32>,
    /// Values for the parameters of what it starts.
    #[serde(default, skip_serializing_if = "Arguments::is_empty")]
    pub arguments: Arguments,
}

impl Field for Action {
    const TYPE: FieldType = FieldType::Text;

    fn to_value(&self) -> Value {
        Value::Text(serde_json::to_string(self).unwrap_or_default().into())
    }

    fn from_value(value: &Value) -> Option<Self> {
        serde_json::from_str(&Text::from_value(value)?).ok()
    }
}

row! {
    /// What a level does when something happens.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Rule in "rules" {
        /// Its name.
        pub name: Text,
        /// The [name](super::Event::name) of its event.
        pub when: Text,
        /// The name or tag of what that must happen to.
        pub of: Option<Text>,
        /// Whether it fires only the first time.
        pub once: bool,
        /// What it does, in order.
        pub then: Vec<Action>,
        /// How often it has fired.
        pub fired: u32,
        /// When it last did. It fires at most once in a tick, so rules cannot hang one.
        pub last: Option<WorldTick>,
    }
}

tintype_kernel::layout!(Rule, up to last);

row! {
    /// What a rule has had said, as row 0, while it shows.
    #[non_exhaustive]
    pub struct Speech in "speech" {
        /// The words.
        pub text: Text,
        /// When they go.
        pub until: WorldTick,
    }
}

row! {
    /// What a rule asks for beside its event, and how far that has come. The row's id is its rule's.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Guard in "guards" {
        /// Its rule's name.
        pub name: Text,
        /// Those that must all hold.
        pub conditions: Vec<Text>,
        /// The names or tags that the event must happen to, in turn.
        pub sequence: Vec<Text>,
        /// How often it must happen.
        pub times: u32,
        /// How long that may take.
        pub within_ticks: Option<u32>,
        /// What is done if any of that fails.
        pub otherwise: Vec<Action>,
        /// How often it has happened so far.
        pub tally: u32,
        /// When the time is up.
        pub deadline: Option<WorldTick>,
        /// When it last failed. It does so at most once in a tick.
        pub refused: Option<WorldTick>,
        /// For a rule with no event, whether its conditions held in the last tick.
        pub was_true: bool,
    }
}

tintype_kernel::layout!(Guard, up to was_true);

row! {
    /// A rule that is waiting among its actions. The row's id is its rule's.
    #[non_exhaustive]
    pub struct Wait in "waits" {
        /// Its rule's name.
        pub name: Text,
        /// When it may go on.
        pub resumes: WorldTick,
        /// The condition that must hold then.
        pub awaits: Option<Text>,
        /// What it has still to do.
        pub remainder: Vec<Action>,
    }
}

row! {
    /// A number that a level keeps. The row's id is made from its name.
    #[non_exhaustive]
    pub struct Variable in "variables" {
        /// Its name.
        pub name: Text,
        /// The number.
        pub value: f32,
    }
}

row! {
    /// Words that wait for their turn to be [`Speech`]. The lowest id is next.
    #[non_exhaustive]
    pub struct Line in "dialogue" {
        /// The words.
        pub words: Text,
        /// How long they are to show.
        pub lasts_ticks: u32,
    }
}
