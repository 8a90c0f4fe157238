//! `motion`, and the keys that go with it.

use tintype_kernel::{BlobId, RowId};

use super::Keyframed;
use tintype_world::level::{Draft, Reader, Reference, Section, suggest};
use tintype_world::mesh::Track;
use tintype_world::motors::Motorised;
use tintype_world::registrar::{Body, Object, descendants};
use tintype_world::rules::Action;

pub(super) fn read(reader: &mut Reader, section: &Section, draft: &mut Draft) {
    let Some(motion) = section.section("motion") else { return };
    let (track, clip) = (reader.track(&motion), section.reference("clip"));
    if draft.object.body == Body::Dynamic
        || draft.notes.get::<Motorised>().is_some() && !draft.object.has_tag(Object::LAMP)
    {
        section
            .findings
            .warn(section.span_of("motion"), "it moves by itself, so its animation is not played");
        return;
    }
    // A lamp's `power` is for its light.
    let is_powered = section.has("power") && draft.notes.get::<Motorised>().is_none();
    let lift = section.flag("lift").unwrap_or(false);
    let row = Keyframed {
        speed: section.number_in("speed", 0.0..=100.0).unwrap_or(1.0),
        looping: section.flag("loop").unwrap_or(true) && !lift,
        lift,
        running: section.flag("running").unwrap_or(!is_powered),
        ..Keyframed::default()
    };
    let Some((track, keys)) =
        track.and_then(|id| Some((id, reader.blobs().get::<Track>(id).ok()?)))
    else {
        return;
    };
    clip.iter().for_each(|clip| require_clip(reader, track, clip));
    let next_clip = clip.map(|clip| clip.name).or_else(|| Some(keys.clips().next()?.0.into()));
    draft.pack(&Keyframed { track, next_clip, ..row }, reader.blobs());
    draft.notes.put(Motorised);
}

fn require_clip(reader: &Reader, track: BlobId, Reference { name, span }: &Reference) {
    if let Some(track) =
        reader.blobs().get::<Track>(track).ok().filter(|track| track.clip(name).is_none())
    {
        let suggestion = suggest(name, track.clips().map(|(name, _)| name));
        reader.findings.error(span.clone(), format!("the node has no clip `{name}`; {suggestion}"));
    }
}

pub(super) fn check_clip(reader: &mut Reader, section: &Section, action: &mut Action) {
    let mut named = reader.drafts.iter().filter(|draft| draft.object.answers_to(&action.target));
    let row = named.find_map(|draft| draft.unpack::<Keyframed>(reader.blobs()));
    if let Some((row, clip)) = row.zip(section.reference("clip")) {
        require_clip(reader, row.track, &clip);
    }
}

/// So that no photo keeps their shadows where they were.
pub(super) fn tag_what_moves(reader: &mut Reader, _: &Section) {
    let (drafts, blobs) = (&reader.drafts, reader.blobs());
    let get = |id: RowId| Some(drafts.get(id.0 as usize)?.object.clone());
    let leaders = drafts.iter().enumerate().filter(|(_, draft)| draft.has::<Keyframed>(blobs));
    let moving = leaders.flat_map(|(i, draft)| {
        descendants(&draft.object, get).into_iter().map(|(id, _)| id.0 as usize).chain([i])
    });
    for index in std::collections::BTreeSet::from_iter(moving) {
        reader.drafts[index].object.tags.push(Object::KEYFRAMED.into());
    }
}
