//! The originals or the copies of one shot, as hooks and cuts leave them.

use std::collections::BTreeSet;

use tintype_kernel::{Context, PlayerId, RowId, Service};

use super::hooks::Amendment;
use super::{Amend, Hook, Photography, Stage, Subject};
use crate::geometry::{Cut, Division, Frustum, Keep, Piece};
use crate::physics::Motion;
use crate::pool::{Despawn, Spawn};
use crate::registrar::{self, Alter, Alteration, Object, Reshape};

#[derive(Clone)]
pub(super) struct Member {
    /// What it, or its original, is known by where it was found, and so by its children.
    pub key: Option<RowId>,
    /// Its id, while it is in the world.
    pub id: Option<RowId>,
    pub object: Object,
    pub hidden: bool,
    pub excluded: bool,
    /// Whether it is outside the frustum, and goes whole with its parent, in any shape.
    pub follows: bool,
    /// How the frustum divides it. That holds only while it has the shape that was cut.
    pub division: Option<Division>,
}

impl Member {
    pub(super) fn new(key: Option<RowId>, id: Option<RowId>, object: Object) -> Self {
        Self { key, id, object, hidden: false, excluded: false, follows: false, division: None }
    }

    /// Its pieces in the frustum.
    pub(super) fn inside(&self) -> impl Iterator<Item = Object> {
        self.division
            .iter()
            .flat_map(|division| &division.inside)
            .map(|piece| shaped(&self.object, piece))
    }

    /// Its other pieces.
    pub(super) fn outside(&self) -> impl Iterator<Item = Object> {
        let pieces = self.division.iter().flat_map(|division| &division.outside);
        pieces.map(|piece| shaped(&self.object, piece))
    }

    fn needs_cutting(&self) -> bool {
        let shape =
            |object: &Object| (object.mesh, object.hulls, object.pose(), object.scale, object.body);
        !self.follows
            && self
                .division
                .as_ref()
                .is_none_or(|division| shape(&division.object) != shape(&self.object))
    }
}

#[derive(Default)]
pub(super) struct ShotObjects {
    pub members: Vec<Member>,
}

impl ShotObjects {
    pub(super) fn announce(&self, stage: Stage, player: Option<PlayerId>, cx: &mut Context) {
        let subject = |(index, member): (usize, &Member)| Subject {
            id: member.id,
            object: member.object.clone(),
            index,
        };
        if !self.members.is_empty() {
            cx.send(Hook {
                stage,
                player,
                subjects: self.members.iter().enumerate().map(subject).collect(),
            });
        }
    }

    pub(super) fn amend(
        &mut self,
        Amend { index, amendment }: &Amend,
        placing: bool,
        cx: &mut Context,
    ) {
        let Some(member) = self.members.get_mut(*index) else { return };
        let alteration = match amendment {
            Amendment::Change(alteration) => alteration.clone(),
            Amendment::Hide if placing => Alteration::new(|object| object.visible = false),
            Amendment::Hide => return member.hidden = true,
            Amendment::Exclude => return member.excluded = true,
        };
        alteration.apply(&mut member.object);
        if let Some(id) = member.id {
            cx.send(Alter { ids: vec![id], alteration });
        }
    }

    pub(super) fn drop_excluded(&mut self) {
        self.members.retain(|member| !member.excluded);
    }

    /// Asks for those to be cut that have not been, or have been given another shape since.
    pub(super) fn ask_for_cuts(&mut self, frustum: Frustum, keep: Keep, cx: &mut Context) {
        let uncut = self.members.iter_mut().zip(0..).filter(|(member, _)| member.needs_cutting());
        let objects = Vec::from_iter(uncut.map(|(member, index)| {
            member.division = None;
            (RowId(index), member.object.clone())
        }));
        if !objects.is_empty() {
            cx.send(Cut { ticket: Photography::NAME, frustum, objects, keep });
        }
    }

    pub(super) fn take_cuts(&mut self, divisions: &[Division]) {
        for division in divisions {
            if let Some(member) = self.members.get_mut(division.id.0 as usize) {
                member.division = Some(division.clone());
            }
        }
    }

    /// Drops those that turned out not to reach into the frustum.
    pub(super) fn drop_missed(&mut self) {
        self.members.retain(|member| member.division.is_some());
    }

    /// Leaves only their pieces outside the frustum in the world.
    pub(super) fn clear(&self, cx: &mut Context) {
        let (mut forms, mut gone, mut fragments) = (Vec::new(), BTreeSet::new(), Vec::new());
        for member in
            self.members.iter().filter(|member| !member.excluded && member.object.cuttable)
        {
            let (Some(id), Some(Division { outside, .. })) = (member.id, &member.division) else {
                continue;
            };
            match outside.first() {
                None => {
                    let follows = |child| {
                        cx.get::<Object>(child)
                            .filter(|o| member.object.children_follow && o.cuttable && !o.flat)
                    };
                    gone.extend(
                        registrar::descendants(&member.object, follows)
                            .into_iter()
                            .map(|(id, _)| id)
                            .chain([id]),
                    );
                }
                Some(Piece::Whole) => {}
                Some(&Piece::Part(form)) => forms.push((id, form)),
            }
            fragments.extend(
                outside.iter().skip(1).map(|piece| broken_off(&member.object, piece, cx.get(id))),
            );
        }
        // The fragments come first, so that they still have their light if their source goes.
        if !fragments.is_empty() {
            cx.send(Spawn { copies: true, ticket: Photography::NAME, ..Spawn::new(fragments) });
        }
        cx.because("cut", [], |cx| {
            if !gone.is_empty() {
                cx.send(Despawn { ids: Vec::from_iter(gone) });
            }
            if !forms.is_empty() {
                cx.send(Reshape { forms });
            }
        });
    }

    /// Reads those that are in the world again, with any that have just joined it.
    pub(super) fn refresh(&mut self, arrivals: impl IntoIterator<Item = RowId>, cx: &Context) {
        self.members
            .extend(arrivals.into_iter().map(|id| Member::new(None, Some(id), Object::default())));
        for member in &mut self.members {
            match member.id.and_then(|id| cx.get(id)) {
                Some(object) => member.object = object,
                None => member.id = None,
            }
        }
    }
}

/// A piece that goes on moving as that part of the object did.
fn broken_off(object: &Object, piece: &Piece, motion: Option<Motion>) -> Object {
    let (piece, Motion { velocity, spin, .. }) =
        (shaped(object, piece), motion.unwrap_or_default());
    let arm = piece.bounds().center() - object.bounds().center();
    Object { start_velocity: velocity + spin.cross(arm), start_spin: spin, parent: None, ..piece }
}

fn shaped(object: &Object, piece: &Piece) -> Object {
    let mut object = object.clone();
    if let Piece::Part(form) = piece {
        object.set_form(form);
    }
    object
}
