//! Clips and templates in a level, and the actions that use them.

use tintype_kernel::{Blobs, Context, RowId};

use super::{Animation, Borrowing, PlayClip, SpawnTemplate, SwapMesh, TEMPLATES, Template};
use tintype_world::level::{
    Draft, LevelKeys, LevelStep, Reader, Reference, Rigged, Section, suggest,
};
use tintype_world::mesh::Rig;
use tintype_world::photo::{Exposure, batch};
use tintype_world::registrar::{self, Light, Object};
use tintype_world::rules::{Action, Verb, called};
use tintype_world::{Bounds, GameBuilder};

pub(super) fn add_keys(game: &mut GameBuilder) {
    game.add(LevelKeys::of_all(animate))
        .add(LevelKeys::of("object", playing))
        .add(LevelStep::End(templates));
    game.add(
        Verb::new("spawn")
            .does(spawn)
            .reads(|reader, section, action| action.with = second_name(reader, section, "at")),
    );
    let verbs = [
        Verb::new("swap").does(|action, ids, cx| swap(action, ids, Borrowing::Mesh, cx)),
        Verb::new("copy").does(|action, ids, cx| swap(action, ids, Borrowing::Family, cx)),
        Verb::new("ghost").does(|action, ids, cx| swap(action, ids, Borrowing::Ghost, cx)),
    ];
    for verb in verbs {
        game.add(verb.reads(|reader, section, action| {
            section.require("from", "\"NAME\"");
            action.with = second_name(reader, section, "from");
        }));
    }
    game.add(
        Verb::new("play")
            .does(play)
            .reads(read_play)
            .needs("model with animations", Draft::has::<Animation>),
    );
}

/// Whatever has a model with clips starts at rest.
fn animate(reader: &mut Reader, _: &Section, draft: &mut Draft) {
    if let Some(&Rigged { rig, reach: Bounds { min, max }, .. }) = draft.notes.get() {
        let rest = draft.object.mesh;
        draft.pack(
            &Animation { rig, rest, min, max, speed: 1.0, looping: true, ..Animation::default() },
            reader.blobs(),
        );
    }
}

fn playing(reader: &mut Reader, section: &Section, draft: &mut Draft) {
    let (clip, speed, looping) =
        (section.reference("clip"), section.number_in("speed", 0.0..=100.0), section.flag("loop"));
    let animation = draft.unpack::<Animation>(reader.blobs());
    for key in ["clip", "speed", "loop"] {
        section.needs(
            key,
            animation.is_some() || section.has("motion"),
            "a `model` that has animations, and is neither bent nor mirrored",
        );
    }
    if let Some(animation) = animation {
        clip.iter().for_each(|clip| require_clip(&animation, clip, section, reader.blobs()));
        let (clip, speed, looping) = (
            clip.map(|clip| clip.name).unwrap_or_default(),
            speed.unwrap_or(1.0),
            looping.unwrap_or(true),
        );
        draft.pack(&Animation { clip, speed, looping, ..animation }, reader.blobs());
    }
}

fn require_clip(
    animation: &Animation,
    Reference { name, span }: &Reference,
    section: &Section,
    blobs: &Blobs,
) {
    if let Some(rig) = blobs.get::<Rig>(animation.rig).ok().filter(|rig| rig.clip(name).is_none()) {
        let suggestion = suggest(name, rig.clips().map(|(name, _)| name));
        section
            .findings
            .error(span.clone(), format!("the model has no clip `{name}`; {suggestion}"));
    }
}

/// Stores each object with `template = true`, with its descendants.
fn templates(reader: &mut Reader, _: &Section) {
    let get = |id: RowId| Some(reader.drafts.get(id.0 as usize)?.object.clone());
    let template = |(id, Draft { object, .. }): (u64, &Draft)| {
        let family =
            [(RowId(id), object.clone())].into_iter().chain(registrar::descendants(object, get));
        let contents = batch(family.map(|(id, object)| (Some(id), object)).collect());
        Template {
            name: object.name.clone(),
            family: reader.blobs().put(Exposure::of(contents, Light::default())),
        }
    };
    let templates = Vec::from_iter(
        (0..).zip(&reader.drafts).filter(|(_, draft)| draft.is_template).map(template),
    );
    reader.put(&TEMPLATES, &templates, templates.iter().map(|template| template.family).collect());
}

fn second_name(
    reader: &mut Reader,
    section: &Section,
    key: &'static str,
) -> Option<tintype_kernel::Text> {
    let name = section.reference(key)?;
    reader.require(name.clone());
    Some(name.name)
}

fn read_play(reader: &mut Reader, section: &Section, action: &mut Action) {
    section.require("clip", "\"NAME\"");
    let Some(clip) = section.reference("clip") else { return };
    let mut named = reader.drafts.iter().filter(|draft| draft.object.answers_to(&action.target));
    if let Some(animation) = named.find_map(|draft| draft.unpack(reader.blobs())) {
        require_clip(&animation, &clip, section, reader.blobs());
    }
    action.with = Some(clip.name);
}

fn spawn(Action { target, with, .. }: &Action, _: &[RowId], cx: &mut Context) {
    let place = |id| cx.get::<Object>(id).map(|place| place.pose());
    let places =
        with.as_ref().map_or(vec![None], |at| called(at, cx).into_iter().map(place).collect());
    places.into_iter().for_each(|at| cx.send(SpawnTemplate { name: target.clone(), at }));
}

fn swap(action: &Action, objects: &[RowId], borrowing: Borrowing, cx: &mut Context) {
    let from = action.with.clone().unwrap_or_default();
    objects.iter().for_each(|&object| cx.send(SwapMesh { object, from: from.clone(), borrowing }));
}

fn play(action: &Action, objects: &[RowId], cx: &mut Context) {
    let clip = action.with.clone().unwrap_or_default();
    objects.iter().for_each(|&object| cx.send(PlayClip { object, clip: clip.clone() }));
}
