//! How other services take part in a photo. `docs/mechanics.md` explains each stage.

use tintype_kernel::{Blobs, Message, PlayerId, Row, RowId, choice};

use crate::object::list;
use crate::registrar::{Alteration, Object};

choice! {
    /// The stages of taking a photo, and then those of placing one, in the order in which they come.
    #[non_exhaustive]
    pub enum Stage {
        /// Taking: originals have been found in the frustum.
        Found = "found",
        /// Taking: they are about to be copied.
        BeforeCopy = "before copy",
        /// Taking: they are about to be cut, if the camera cuts.
        OriginalBeforeCut = "original before cut",
        /// Taking: copies are about to be cut to the frustum.
        CopyBeforeCut = "copy before cut",
        /// Taking: the picture is about to be made, with the originals that it shows.
        OriginalBeforePicture = "original before picture",
        /// Taking: the picture is about to be made, with the copies, which are cut now.
        CopyBeforePicture = "copy before picture",
        /// Taking: they are about to be folded into the photo.
        CopyBeforeFold = "copy before fold",
        /// Taking is done: the originals, as it left them.
        OriginalTaken = "original taken",
        /// Taking is done: the copies in the photo.
        CopyTaken = "copy taken",
        /// Placing: what is in the frustum is about to be cut.
        BeforeClearing = "before clearing",
        /// Placing: it has been.
        AfterClearing = "after clearing",
        /// Placing: the copies are about to enter the world.
        CopyBeforeEnabled = "copy before enabled",
        /// Placing is done: what was cut.
        OriginalPlaced = "original placed",
        /// Placing is done: the copies, in the world.
        CopyPlaced = "copy placed",
    }
}

/// A photo has reached a stage. It goes on when every listener, and all that they set off, is done.
/// A stage with no subjects is not announced.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hook {
    /// Which.
    pub stage: Stage,
    /// Who takes or places it, unless a level or a projection does.
    pub player: Option<PlayerId>,
    /// The objects that it is about.
    pub subjects: Vec<Subject>,
}

impl Hook {
    /// Has each copy take along its original's present row of a table, as `stow` leaves it, if it does.
    pub fn pack_copies<R: Row + serde::Serialize + Send + Sync>(
        &self,
        stow: fn(R) -> Option<R>,
        cx: &mut tintype_kernel::Context,
    ) {
        for copy in self
            .subjects
            .iter()
            .filter(|copy| self.stage == Stage::CopyBeforeCut && copy.object.stand_in.is_none())
        {
            if let Some(row) = copy.object.original.and_then(|original| stow(cx.get(original)?)) {
                cx.send(copy.pack(row, cx.blobs()));
            }
        }
    }
}

/// One object of a [`Hook`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Subject {
    /// Its id, while it is in the world.
    pub id: Option<RowId>,
    /// The object, in the world's space.
    pub object: Object,
    pub(super) index: usize,
}

impl Subject {
    /// Changes it. An original changes in the world too.
    pub fn change(&self, change: impl Fn(&mut Object) + Send + Sync + 'static) -> Amend {
        self.amend(Amendment::Change(Alteration::new(change)))
    }

    /// [Packs](Object::pack) a row with it, beside what other listeners pack.
    pub fn pack<R: Row + serde::Serialize + Send + Sync>(&self, row: R, blobs: &Blobs) -> Amend {
        let blobs = blobs.clone();
        // A component that cannot be read is reported by whoever unpacks it.
        self.change(move |object| drop(object.pack(&row, &blobs)))
    }

    /// Leaves it out of the picture, or, when placing, makes it invisible.
    pub fn hide(&self) -> Amend {
        self.amend(Amendment::Hide)
    }

    /// Spares it what this stage is about to do.
    pub fn exclude(&self) -> Amend {
        self.amend(Amendment::Exclude)
    }

    fn amend(&self, amendment: Amendment) -> Amend {
        Amend { index: self.index, amendment }
    }
}

/// A listener's answer about one [`Subject`], which makes it.
#[derive(Clone, Debug)]
pub struct Amend {
    pub(super) index: usize,
    pub(super) amendment: Amendment,
}

#[derive(Clone, Debug)]
pub(super) enum Amendment {
    Change(Alteration),
    Hide,
    Exclude,
}

impl Message for Hook {
    const NAME: &'static str = "hook";

    fn detail(&self) -> Option<String> {
        Some(format!(
            "{}: {}",
            self.stage.name(),
            list(self.subjects.iter().map(|subject| &subject.object.name))
        ))
    }
}

impl Message for Amend {
    const NAME: &'static str = "amend";

    fn detail(&self) -> Option<String> {
        let verb = match self.amendment {
            Amendment::Change(_) => "change",
            Amendment::Hide => "hide",
            Amendment::Exclude => "exclude",
        };
        Some(format!("{verb} subject {}", self.index))
    }
}
