//! A take or a placement that is under way: a list of steps, with a wait for quiet after each.

use tintype_kernel::{BlobError, Context, PlayerId, RowId};

use super::Amend;
use super::objects::ShotObjects;
use crate::geometry::Division;

/// What a shot works on.
#[derive(Default)]
pub(super) struct Workspace {
    pub originals: ShotObjects,
    pub copies: ShotObjects,
    /// The ids of what the shot has spawned, and not yet dealt with.
    pub arrivals: Vec<RowId>,
    /// Whether the remaining steps are skipped.
    pub abandoned: bool,
    /// Which of the two the answers of geometry and of listeners are about.
    about_copies: bool,
}

impl Workspace {
    /// The originals, to ask or tell others about.
    pub(super) fn originals(&mut self) -> &mut ShotObjects {
        self.about_copies = false;
        &mut self.originals
    }

    /// The copies, to ask or tell others about.
    pub(super) fn copies(&mut self) -> &mut ShotObjects {
        self.about_copies = true;
        &mut self.copies
    }

    fn in_question(&mut self) -> &mut ShotObjects {
        if self.about_copies { &mut self.copies } else { &mut self.originals }
    }
}

pub(super) type Step<P> = fn(&mut P, &mut Workspace, &mut Context) -> Result<(), BlobError>;

pub(super) trait Procedure: Send + Sized + 'static {
    const PLACES: bool;
    const STEPS: &'static [Step<Self>];

    fn player(&self) -> Option<PlayerId>;
}

/// Runs the next step, and says whether there was one.
type Runner = Box<dyn FnMut(&mut Workspace, &mut Context) -> Result<bool, BlobError> + Send>;

pub(super) struct Shot {
    workspace: Workspace,
    places: bool,
    run: Runner,
}

impl Shot {
    pub(super) fn new<P: Procedure>(mut procedure: P) -> Self {
        let mut steps = P::STEPS.iter();
        let run = move |workspace: &mut Workspace, cx: &mut Context| match steps
            .next()
            .filter(|_| !workspace.abandoned)
        {
            Some(step) => step(&mut procedure, workspace, cx).map(|()| true),
            None => Ok(false),
        };
        Self { workspace: Workspace::default(), places: P::PLACES, run: Box::new(run) }
    }

    /// Runs the next step, and says whether there was one.
    pub(super) fn proceed(&mut self, cx: &mut Context) -> Result<bool, BlobError> {
        (self.run)(&mut self.workspace, cx)
    }

    pub(super) fn amend(&mut self, amend: &Amend, cx: &mut Context) {
        self.workspace.in_question().amend(amend, self.places, cx);
    }

    pub(super) fn take_cuts(&mut self, divisions: &[Division]) {
        self.workspace.in_question().take_cuts(divisions);
    }

    pub(super) fn note_arrivals(&mut self, ids: impl Iterator<Item = RowId>) {
        self.workspace.arrivals.extend(ids);
    }
}
