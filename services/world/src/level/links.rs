//! Parents and stand-ins, and which of a level's things are in the world as it starts.

use std::collections::BTreeSet;

use tintype_kernel::RowId;

use super::{Draft, Reader};
use crate::object::{Body, Object};

/// For each draft, its parent, that one's, and so on.
pub(super) struct Ancestors(Vec<Vec<usize>>);

impl Reader<'_, '_> {
    /// Puts each child in the world's space.
    pub(super) fn link_parents(&mut self) -> Ancestors {
        self.places = self
            .drafts
            .iter()
            .enumerate()
            .map(|(i, draft)| (draft.object.name.clone(), i))
            .collect();
        let ancestors = self.chains("parents", |draft| draft.parent.as_ref());
        let drafts = &mut self.drafts;
        let written = Vec::from_iter(drafts.iter().map(|draft| draft.object.pose()));
        for (i, chain) in ancestors.iter().enumerate().filter(|(_, chain)| !chain.is_empty()) {
            let within = [i]
                .into_iter()
                .chain(chain.iter().copied())
                .zip(chain)
                .take_while(|(child, _)| !drafts[*child].is_placed);
            let pose =
                within.fold(written[i], |pose, (_, &ancestor)| written[ancestor].compose(pose));
            let is_carried =
                chain.iter().any(|&ancestor| drafts[ancestor].object.body == Body::Dynamic);
            drafts[chain[0]].object.children.push(RowId(i as u64));
            let child = &mut drafts[i];
            (child.object.position, child.object.rotation, child.object.parent) =
                (pose.position, pose.rotation, Some(RowId(chain[0] as u64)));
            if child.object.body == Body::Fixed && is_carried {
                child.object.body = Body::None;
                if child.body_span.is_some() {
                    self.findings.error(
                        child.body_span.clone(),
                        "what moves with a dynamic parent cannot be `fixed`",
                    );
                }
            }
        }
        Ancestors(ancestors)
    }

    /// Gives each thing its stand-in, and says which things stay out of the world.
    pub(super) fn link_stand_ins(&mut self, Ancestors(ancestors): &Ancestors) -> BTreeSet<usize> {
        let (stand_ins, blobs) =
            (self.chains("stand-ins", |draft| draft.stand_in.as_ref()), self.blobs());
        let drafts = &mut self.drafts;
        for (i, &last) in
            stand_ins.iter().enumerate().filter_map(|(i, chain)| Some((i, chain.last()?)))
        {
            let pattern = Object {
                visible: true,
                flat: false,
                children: Vec::new(),
                ..drafts[last].object.clone()
            };
            drafts[i].object.stand_in = Some(blobs.put(pattern));
        }
        // An invisible stand-in is only a pattern.
        let patterns = BTreeSet::from_iter(
            stand_ins.into_iter().flatten().filter(|&i| !drafts[i].object.visible),
        );
        let mut left_out = patterns.clone();
        let stays_out = |draft: &Draft| draft.is_template || draft.is_withheld;
        for (i, (draft, ancestors)) in drafts.iter().zip(ancestors).enumerate() {
            if ancestors.iter().any(|ancestor| patterns.contains(ancestor)) {
                self.findings.warn(
                    draft.parent.as_ref().and_then(|parent| parent.span.clone()),
                    "a stand-in appears without its children, so this is never seen",
                );
                left_out.insert(i);
            } else if stays_out(draft) || ancestors.iter().any(|&it| stays_out(&drafts[it])) {
                left_out.insert(i);
            }
        }
        left_out
    }

    /// Takes the other things, as one batch.
    pub(super) fn take_objects(&mut self, left_out: &BTreeSet<usize>) -> Vec<Object> {
        let new_index = |id: &RowId| {
            (!left_out.contains(&(id.0 as usize)))
                .then(|| RowId(id.0 - left_out.range(..id.0 as usize).count() as u64))
        };
        let kept = self.drafts.drain(..).enumerate().filter(|(i, _)| !left_out.contains(i));
        let kept = kept.map(|(_, draft)| draft.object).map(|object| Object {
            parent: object.parent.as_ref().and_then(new_index),
            children: object.children.iter().filter_map(new_index).collect(),
            ..object
        });
        kept.collect()
    }
}
