use std::fmt;
use std::sync::Arc;

use tintype_kernel::{Message, RowId};

use crate::Pose;
use crate::object::{Form, Object, list};

/// Gives objects other meshes.
#[derive(Clone, Debug)]
pub struct Reshape {
    /// Each object's new form.
    pub forms: Vec<(RowId, Form)>,
}

/// A change to an object. Being a function, it adds to what others change in the same round.
#[derive(Clone)]
pub struct Alteration(Arc<dyn Fn(&mut Object) + Send + Sync>);

impl Alteration {
    /// Wraps a function, which must give the same result every time.
    pub fn new(change: impl Fn(&mut Object) + Send + Sync + 'static) -> Self {
        Self(Arc::new(change))
    }

    pub(crate) fn apply(&self, object: &mut Object) {
        self.0(object);
    }
}

impl fmt::Debug for Alteration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Alteration")
    }
}

/// Changes objects, except for their names and families. Children move with them.
#[derive(Clone, Debug)]
pub struct Alter {
    /// Which.
    pub ids: Vec<RowId>,
    /// How.
    pub alteration: Alteration,
}

/// An [`Alter`] has put these objects, which have bodies, somewhere else.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Displaced {
    /// Their ids.
    pub ids: Vec<RowId>,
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

impl Message for Alter {
    const NAME: &'static str = "alter";

    fn detail(&self) -> Option<String> {
        Some(list(self.ids.iter()))
    }
}

impl Message for Displaced {
    const NAME: &'static str = "displaced";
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
