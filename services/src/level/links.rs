//! Follows the names by which the things in a level refer to one another.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use tintype_kernel::{Blobs, RowId, Text};
use tintype_replay::text::suggest;

use super::findings::Findings;
use super::section::Reference;
use super::surfaces::{self, Fitting};
use super::templates;
use crate::meshes::Template;
use crate::projection::{Channel, Projection, Wiring};
use crate::registrar::{self, Body, Object, RegionFilter};

/// The longest chain of parents, or of stand-ins.
const MAX_DEPTH: usize = 64;

/// An object whose references are still names.
pub(super) struct Draft {
    pub object: Object,
    pub parent: Option<Reference>,
    pub stand_in: Option<Reference>,
    pub is_template: bool,
    /// Where its `body` was chosen, if it was.
    pub body_span: Option<Range<usize>>,
    pub plan: Option<Box<Plan>>,
    pub fitting: Option<Box<Fitting>>,
}

impl Draft {
    pub(super) fn switch(&self) -> Option<&Reference> {
        self.plan
            .as_ref()
            .and_then(|plan| plan.switch.as_ref())
            .or(self.fitting.as_ref().and_then(|fitting| fitting.switch.as_ref()))
    }

    pub(super) fn new(object: Object) -> Self {
        Self {
            object,
            parent: None,
            stand_in: None,
            is_template: false,
            body_span: None,
            plan: None,
            fitting: None,
        }
    }
}

/// A projection whose references are still names.
pub(super) struct Plan {
    pub projection: Projection,
    pub members: Vec<Reference>,
    pub volume: Option<Reference>,
    pub after: Option<Reference>,
    pub switch: Option<Reference>,
    pub span: Option<Range<usize>>,
}

pub(super) struct Index<'a> {
    places: BTreeMap<Text, usize>,
    /// With those of things that could not be read, which are reported already.
    names: &'a BTreeSet<Text>,
    pub findings: &'a Findings<'a>,
}

impl Index<'_> {
    pub(super) fn find(&self, wanted @ Reference { name, span }: &Reference) -> Option<usize> {
        if !self.names.contains(name) && self.findings.is_news(wanted) {
            self.findings.error(
                span.clone(),
                format!("nothing is called `{name}`; {}", suggest(name, self.places.keys())),
            );
        }
        self.places.get(name).copied()
    }

    /// Warns if a name is nothing's in the level, though it may come to be.
    pub(super) fn expect(&self, wanted @ Reference { name, span }: &Reference) {
        if !self.names.contains(registrar::Copies::source_of(name)) && self.findings.is_news(wanted)
        {
            self.findings.warn(
                span.clone(),
                format!(
                    "nothing is called `{name}` as the level starts; {}",
                    suggest(name, self.names)
                ),
            );
        }
    }

    /// All that have this name or tag.
    pub(super) fn all(
        &self,
        Reference { name, span }: &Reference,
        objects: &[Object],
    ) -> Vec<usize> {
        let found = Vec::from_iter((0..objects.len()).filter(|&i| objects[i].answers_to(name)));
        if found.is_empty() && !self.names.contains(name) && &**name != crate::player::Player::NAME
        {
            let known = BTreeSet::from_iter(
                objects
                    .iter()
                    .flat_map(|object| object.tags.iter().chain([&object.name]))
                    .map(|name| &**name)
                    .chain([crate::player::Player::NAME]),
            );
            self.findings.error(
                span.clone(),
                format!("nothing has the name or tag `{name}`; {}", suggest(name, known)),
            );
        }
        found
    }

    pub(super) fn require_tag(&self, Reference { name, span }: &Reference, objects: &[Object]) {
        if !objects.iter().any(|object| object.has_tag(name)) {
            let known = BTreeSet::from_iter(objects.iter().flat_map(|object| &object.tags));
            self.findings.error(
                span.clone(),
                format!("nothing has the tag `{name}`; {}", suggest(name, known)),
            );
        }
    }

    /// For each draft, those that following one key leads through. A cycle is reported, and left empty.
    fn chains(
        &self,
        drafts: &[Draft],
        what: &str,
        key: fn(&Draft) -> Option<&Reference>,
    ) -> Vec<Vec<usize>> {
        let next = Vec::from_iter(drafts.iter().map(|draft| self.find(key(draft)?)));
        let chain = |start: usize| {
            let mut chain = Vec::new();
            while let Some(link) = next[chain.last().copied().unwrap_or(start)] {
                let closes = link == start || chain.contains(&link);
                if closes || chain.len() == MAX_DEPTH {
                    let names = Vec::from_iter(
                        [start]
                            .iter()
                            .chain(&chain)
                            .chain([&link])
                            .map(|&i| format!("`{}`", drafts[i].object.name)),
                    );
                    let message = if closes {
                        format!("these {what} form a cycle: {}", names.join(" → "))
                    } else {
                        format!("{what} go at most {MAX_DEPTH} deep")
                    };
                    // Each cycle is named once, at its first member.
                    if !closes || link == start && chain.iter().all(|&other| other > start) {
                        self.findings.error(
                            key(&drafts[start]).and_then(|reference| reference.span.clone()),
                            message,
                        );
                    }
                    return Vec::new();
                }
                chain.push(link);
            }
            chain
        };
        (0..drafts.len()).map(chain).collect()
    }
}

/// The level's objects as one batch. `wanted` are further names or tags that must exist, and then tags.
pub(super) fn resolve(
    drafts: Vec<Draft>,
    [wanted, tags]: [&[Reference]; 2],
    names: &BTreeSet<Text>,
    findings: &Findings,
    blobs: &Blobs,
) -> (Vec<Object>, Vec<Template>) {
    let places =
        drafts.iter().enumerate().map(|(i, draft)| (draft.object.name.clone(), i)).collect();
    let index = Index { places, names, findings };
    let mut objects = Vec::from_iter(drafts.iter().map(|draft| draft.object.clone()));
    wanted
        .iter()
        .take_while(|_| !findings.is_full())
        .for_each(|reference| drop(index.all(reference, &objects)));

    tags.iter()
        .take_while(|_| !findings.is_full())
        .for_each(|tag| index.require_tag(tag, &objects));
    let ancestors = index.chains(&drafts, "parents", |draft| draft.parent.as_ref());
    for (i, chain) in ancestors.iter().enumerate().filter(|(_, chain)| !chain.is_empty()) {
        let pose = chain.iter().fold(objects[i].pose(), |pose, &ancestor| {
            drafts[ancestor].object.pose().compose(pose)
        });
        (objects[i].position, objects[i].rotation, objects[i].parent) =
            (pose.position, pose.rotation, Some(RowId(chain[0] as u64)));
        objects[chain[0]].children.push(RowId(i as u64));
        if objects[i].body == Body::Fixed
            && chain.iter().any(|&ancestor| objects[ancestor].body == Body::Dynamic)
        {
            objects[i].body = Body::None;
            if drafts[i].body_span.is_some() {
                findings.error(
                    drafts[i].body_span.clone(),
                    "what moves with a dynamic parent cannot be `fixed`",
                );
            }
        }
    }
    wire_projections(&drafts, &index, &mut objects, blobs);
    surfaces::wire(&drafts, &index, &mut objects, blobs);

    let stand_ins = index.chains(&drafts, "stand-ins", |draft| draft.stand_in.as_ref());
    for (i, &last) in stand_ins.iter().enumerate().filter_map(|(i, chain)| Some((i, chain.last()?)))
    {
        objects[i].stand_in = Some(blobs.put(Object {
            visible: true,
            flat: false,
            children: Vec::new(),
            ..objects[last].clone()
        }));
    }
    // An invisible stand-in is only a pattern, and stays out of the world.
    let mut patterns =
        BTreeSet::from_iter(stand_ins.into_iter().flatten().filter(|&i| !objects[i].visible));
    for i in (0..objects.len())
        .filter(|&i| ancestors[i].iter().any(|ancestor| patterns.contains(ancestor)))
        .collect::<Vec<_>>()
    {
        findings.warn(
            drafts[i].parent.as_ref().and_then(|parent| parent.span.clone()),
            "a stand-in appears without its children, so this is never seen",
        );
        patterns.insert(i);
    }
    let templates = Vec::from_iter(
        (0..objects.len())
            .filter(|&i| drafts[i].is_template)
            .map(|i| templates::extract(i, &objects, &mut patterns, blobs)),
    );

    let new_index = |id: &RowId| {
        (!patterns.contains(&(id.0 as usize)))
            .then(|| RowId(id.0 - patterns.range(..id.0 as usize).count() as u64))
    };
    let kept = objects.into_iter().enumerate().filter(|(i, _)| !patterns.contains(i));
    let kept = kept.map(|(_, o)| Object {
        parent: o.parent.as_ref().and_then(new_index),
        children: o.children.iter().filter_map(new_index).collect(),
        ..o
    });
    (kept.collect(), templates)
}

fn wire_projections(drafts: &[Draft], index: &Index, objects: &mut [Object], blobs: &Blobs) {
    index.chains(drafts, "projections", |draft| draft.plan.as_ref()?.after.as_ref());
    let mut wired = Vec::new();
    for (mark, plan) in
        drafts.iter().enumerate().filter_map(|(i, draft)| Some((i, draft.plan.as_deref()?)))
    {
        let mut members = BTreeSet::from_iter(
            plan.members.iter().flat_map(|reference| index.all(reference, objects)),
        );
        let child = |id: RowId| objects.get(id.0 as usize).cloned();
        let family = Vec::from_iter(
            members.iter().flat_map(|&member| registrar::descendants(&objects[member], child)),
        );
        members.extend(family.into_iter().map(|(id, _)| id.0 as usize));
        members.iter().for_each(|&member| objects[member].flat |= plan.projection.flat);

        let frustum = plan.projection.frustum(&objects[mark]);
        let is_seen = |&member: &usize| {
            RegionFilter::new(&frustum).passes(objects[member].pose(), objects[member].own_bounds())
        };
        if !members.is_empty() && !members.iter().any(is_seen) {
            index.findings.warn(
                plan.members[0].span.clone(),
                "none of these is in the projection's frustum, so it has no image",
            );
        }
        if let Some(switch) = plan
            .switch
            .as_ref()
            .filter(|switch| index.places.get(&switch.name).is_some_and(|i| members.contains(i)))
        {
            index.findings.warn(switch.span.clone(), "the switch is one of the projection's own objects, so it cannot be used while they are flat");
        }
        plan.volume.iter().for_each(|volume| {
            index.find(volume);
        });
        if let Some(switch) = plan.switch.as_ref().and_then(|switch| index.find(switch)) {
            objects[switch] = objects[switch].clone().usable("switch");
        }
        if let Some(after) = plan.after.as_ref().filter(|after| {
            index.places.get(&after.name).is_some_and(|&i| drafts[i].plan.is_none())
        }) {
            index
                .findings
                .error(after.span.clone(), format!("`{}` is not a `[[projection]]`", after.name));
        }
        let [volume, after, switch] = [&plan.volume, &plan.after, &plan.switch]
            .map(|reference| Some(reference.as_ref()?.name.clone()));
        let wiring = Wiring {
            members: members.iter().map(|&member| objects[member].name.clone()).collect(),
            volume,
            after,
            switch,
        };
        if let Err(error) = objects[mark]
            .pack(&plan.projection, blobs)
            .and_then(|()| objects[mark].pack(&wiring, blobs))
        {
            index.findings.error(None, error.to_string());
        }
        wired.push((plan, members));
    }
    for (plan, members) in wired.iter().filter(|(plan, _)| plan.projection.channel.is_some()) {
        let is_thrown = |channel: &&Channel| {
            wired
                .iter()
                .any(|(other, its)| other.projection.channel == Some(**channel) && its == members)
        };
        if plan.projection.prefab.is_some() {
            index.findings.error(plan.span.clone(), "a projection of a level has no `channel`");
        } else if let Some(lacking) = Channel::ALL.iter().find(|channel| !is_thrown(channel)) {
            index.findings.error(
                plan.span.clone(),
                format!(
                    "it can never be real: no {} projection has the same `objects`",
                    lacking.name()
                ),
            );
        }
    }
}
