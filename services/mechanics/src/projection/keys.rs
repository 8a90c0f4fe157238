//! `[[projection]]`.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::{Vec2, Vec3};
use tintype_kernel::{RowId, Text};

use super::rows::{Channel, Projection, Shows, Wiring};
use tintype_world::Pose;
use tintype_world::geometry::Lens;
use tintype_world::level::{Draft, MAX_METRES, Reader, Reference, Section};
use tintype_world::mesh::{Kit, Mesh};
use tintype_world::player::Player;
use tintype_world::registrar::{self, Body, Object, RegionFilter};

/// A projection whose references are still names.
#[derive(Clone)]
struct Plan {
    projection: Projection,
    members: Vec<Reference>,
    volume: Option<Reference>,
    after: Option<Reference>,
    switch: Option<Reference>,
    span: Option<Range<usize>>,
}

pub(super) fn read(reader: &mut Reader, section: &Section, name: Text) -> Option<Draft> {
    let Lens { fov, aspect, near, far } = reader.lens(section);
    let [volume, after, switch] = ["volume", "after", "switch"].map(|key| section.reference(key));
    let (members, approach) =
        (section.references("objects"), section.number_in("approach", 0.0..=MAX_METRES));
    let from = section.section("from");
    let prefab = from.as_ref().and_then(|from| reader.whole_prefab(from, &name));
    if members.is_empty() && from.is_none() {
        section.error(
            "objects",
            "a projection needs `objects = [\"NAME\"]`, or `from = { level = \"FILE.toml\" }`",
        );
    }
    let projection = Projection {
        flat: section
            .flag("flat")
            .unwrap_or(from.is_some() || volume.is_none() && approach.is_none()),
        on: section.flag("on").unwrap_or(after.is_none() && switch.is_none()),
        prefab,
        shows: section.choice("shows", Shows::ALL, Shows::name).unwrap_or_default(),
        channel: section.choice("channel", Channel::ALL, Channel::name),
        cuts: section.flag("cuts").unwrap_or(false),
        tolerance: section.number_in("tolerance", 0.0..=MAX_METRES).unwrap_or(0.5),
        angle: section.number_in("angle", 0.0..=180.0).unwrap_or(8.0),
        until_left: section.flag("until_left").unwrap_or(false),
        fov,
        aspect,
        near,
        far,
        approach,
        ..Projection::default()
    };
    if from.is_some() && (!projection.flat || projection.shows != Shows::Own) {
        section.error("from", "a projection of a level starts flat, and shows only that level");
    }
    section.needs("until_left", volume.is_some() || approach.is_some(), "`volume` or `approach`");
    if !projection.on && after.is_none() && switch.is_none() {
        section.findings.warn(
            section.span_of("on"),
            "with no `after` or `switch`, nothing in the level switches it on",
        );
    }

    let (visible, eye) = (section.flag("visible").unwrap_or(true), section.view()?);
    let mark = Object {
        name,
        visible,
        body: Body::None,
        photographable: false,
        cuttable: false,
        marked: false,
        ..Object::default()
    };
    let mark = mark.at(Pose::new(eye.position - Vec3::Y * Player::EYE_HEIGHT, eye.yaw(), 0.0, 0.0));
    let plan = Plan {
        projection: Projection { pitch: eye.pitch(), ..projection },
        members,
        volume,
        after,
        switch,
        span: section.span_of("channel"),
    };
    let mut draft = reader.with_mesh(section, mark, &[], mesh)?;
    draft.notes.put(plan);
    Some(draft)
}

/// A ring on the ground with a pointer, which shows where to stand and which way to face.
fn mesh() -> Mesh {
    let ring = [[0.36, 0.0], [0.44, 0.0], [0.44, 0.02], [0.36, 0.02], [0.36, 0.0]].map(Vec2::from);
    Kit::default()
        .turned(14, &ring, |p| p, Kit::AMBER)
        .block([0.0, 0.012, -0.62], [0.08, 0.02, 0.4], Kit::AMBER)
        .finish()
}

/// Follows what each projection names, and packs it with its mark.
pub(super) fn link(reader: &mut Reader, _: &Section) {
    reader.chains("projections", |draft| draft.notes.get::<Plan>()?.after.as_ref());
    let plans = reader
        .drafts
        .iter()
        .enumerate()
        .filter_map(|(i, draft)| Some((i, draft.notes.get::<Plan>()?.clone())));
    let (plans, blobs) = (Vec::from_iter(plans), reader.blobs());
    let mut wired = Vec::new();
    for (mark, plan) in plans {
        let mut members =
            BTreeSet::from_iter(plan.members.iter().flat_map(|reference| reader.all(reference)));
        let child = |id: RowId| Some(reader.drafts.get(id.0 as usize)?.object.clone());
        let family = Vec::from_iter(
            members
                .iter()
                .flat_map(|&member| registrar::descendants(&reader.drafts[member].object, child)),
        );
        members.extend(family.into_iter().map(|(id, _)| id.0 as usize));
        members
            .iter()
            .for_each(|&member| reader.drafts[member].object.flat |= plan.projection.flat);

        let frustum = plan.projection.frustum(&reader.drafts[mark].object);
        let is_seen = |&member: &usize| {
            RegionFilter::new(&frustum).passes(
                reader.drafts[member].object.pose(),
                reader.drafts[member].object.own_bounds(),
            )
        };
        if !members.is_empty() && !members.iter().any(is_seen) {
            reader.findings.warn(
                plan.members[0].span.clone(),
                "none of these is in the projection's frustum, so it has no image",
            );
        }
        if let Some(switch) = plan
            .switch
            .as_ref()
            .filter(|switch| members.iter().any(|&i| reader.drafts[i].object.name == switch.name))
        {
            reader.findings.warn(switch.span.clone(), "the switch is one of the projection's own objects, so it cannot be used while they are flat");
        }
        plan.volume.iter().for_each(|volume| {
            reader.find(volume);
        });
        if let Some(switch) = plan.switch.as_ref().and_then(|switch| reader.find(switch)) {
            reader.drafts[switch].make_usable("switch");
        }
        if let Some(after) = plan.after.as_ref().filter(|after| {
            reader.find(after).is_some_and(|i| reader.drafts[i].notes.get::<Plan>().is_none())
        }) {
            reader
                .findings
                .error(after.span.clone(), format!("`{}` is not a `[[projection]]`", after.name));
        }
        let [volume, after, switch] = [&plan.volume, &plan.after, &plan.switch]
            .map(|reference| Some(reference.as_ref()?.name.clone()));
        let wiring = Wiring {
            members: members
                .iter()
                .map(|&member| reader.drafts[member].object.name.clone())
                .collect(),
            volume,
            after,
            switch,
        };
        reader.drafts[mark].pack(&plan.projection, blobs);
        reader.drafts[mark].pack(&wiring, blobs);
        wired.push((plan, members));
    }
    for (plan, members) in wired.iter().filter(|(plan, _)| plan.projection.channel.is_some()) {
        let is_thrown = |channel: &&Channel| {
            wired
                .iter()
                .any(|(other, its)| other.projection.channel == Some(**channel) && its == members)
        };
        if plan.projection.prefab.is_some() {
            reader.findings.error(plan.span.clone(), "a projection of a level has no `channel`");
        } else if let Some(lacking) = Channel::ALL.iter().find(|channel| !is_thrown(channel)) {
            reader.findings.error(
                plan.span.clone(),
                format!(
                    "it can never be real: no {} projection has the same `objects`",
                    lacking.name()
                ),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn its_mesh_is_a_closed_solid() {
        let mesh = super::mesh();
        assert!(mesh.measure().closed && !mesh.has_sheets());
    }
}
