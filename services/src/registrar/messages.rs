use std::fmt::Display;

use tintype_kernel::{Message, RowId};

use super::Form;
use crate::Pose;

/// Gives objects other meshes.
#[derive(Clone, Debug)]
pub struct Reshape {
    /// Each object's new form.
    pub forms: Vec<(RowId, Form)>,
}

/// Physics has moved these objects.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Moved {
    /// Each object's new pose.
    pub poses: Vec<(RowId, Pose)>,
}

/// A player has stepped into an exit.
#[derive(Clone, Debug)]
pub struct Solve {
    /// The exit's object.
    pub exit: RowId,
}

impl Message for Reshape {
    const NAME: &'static str = "reshape";

    fn detail(&self) -> Option<String> {
        Some(list(self.forms.iter().map(|(id, _)| id)))
    }
}

impl Message for Moved {
    const NAME: &'static str = "moved";
}

impl Message for Solve {
    const NAME: &'static str = "solve";

    fn detail(&self) -> Option<String> {
        Some(format!("by exit {}", self.exit))
    }
}

/// The first few of some objects, for a message's detail.
pub(crate) fn list(items: impl ExactSizeIterator<Item = impl Display>) -> String {
    const SHOWN: usize = 6;
    let hidden = items.len().saturating_sub(SHOWN);
    let shown = Vec::from_iter(items.take(SHOWN).map(|item| item.to_string())).join(", ");
    match hidden {
        0 if shown.is_empty() => "nothing".to_owned(),
        0 => shown,
        _ => format!("{shown} and {hidden} more"),
    }
}
