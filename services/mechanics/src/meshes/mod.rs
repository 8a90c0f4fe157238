//! Meshes in play: animation, swapping, copying, and templates.
//!
//! Owns `animations`, which it fills from objects' components, and `templates`. Receives the `load` command,
//! [`PlayClip`], [`SwapMesh`] and [`SpawnTemplate`]. Has the registrar and the pool change the world.

mod animation;
mod keys;
mod messages;

use tintype_kernel::{Command, Context, Declaration, Handled, Notice, RowId, Service};

use tintype_world::game::Reserves;
use tintype_world::geometry::hulls;
use tintype_world::level::LevelPart;
use tintype_world::mesh::{Mesh, Rig};
use tintype_world::photo::{Exposure, Hook, Posing, Stage, batch};
use tintype_world::pool::{Despawn, Spawn};
use tintype_world::registrar::{self, Addition, Alter, Alteration, Body, Object};
use tintype_world::{GameBuilder, Mechanic, gallery};

pub use animation::Animation;
pub use messages::{Borrowing, PlayClip, SpawnTemplate, SwapMesh, Template};

const TEMPLATES: LevelPart<Vec<Template>> = LevelPart::new("templates");

/// The tag of the children that a [`SwapMesh`] has brought, which the next one takes away.
const BORROWED: &str = "borrowed";

/// Clips and templates, and the actions `play`, `spawn`, `swap`, `copy` and `ghost`.
pub struct Meshes;

impl Mechanic for Meshes {
    const NAME: &'static str = "meshes";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| MeshService).add(Posing(animation::posed));
        game.add(Reserves(|state| {
            state.rows::<Template>().iter().map(|(_, template)| template.family).collect()
        }));
        keys::add_keys(game);
        game.add(gallery!["meshes.toml", "meshes.script", "sets/pinwheel.gltf"]);
    }
}

struct MeshService;

impl Service for MeshService {
    const NAME: &'static str = "meshes";

    fn declare(service: &mut Declaration<Self>) {
        service
            .owns::<Animation>()
            .owns::<Template>()
            .watch(Object::mesh.only(), Self::objects_changed);
        service.on(Self::load).on(Self::hook).on(Self::play).on(Self::swap).on(Self::spawn);
    }
}

impl MeshService {
    fn load(&mut self, command: &Command, cx: &mut Context) -> Handled {
        for template in TEMPLATES.loaded_by(command, cx)?.unwrap_or_default() {
            cx.put(RowId::of_name(&template.name), &template);
        }
        Ok(())
    }

    fn objects_changed(&mut self, notice: &Notice<Object>, cx: &mut Context) -> Handled {
        for change in notice.iter() {
            let animation = match &change.new {
                Some(object) if change.old.is_none() => object
                    .unpack::<Animation>(cx.blobs())?
                    .map(|row| Animation { since: cx.world_tick(), ..row }),
                _ => cx.get::<Animation>(change.id),
            };
            match animation
                .zip(change.new)
                .filter(|(animation, object)| animation.rest == object.mesh)
            {
                Some((animation, object)) => {
                    cx.put(change.id, &Animation { name: object.name, ..animation })
                }
                None => cx.remove::<Animation>(change.id),
            }
        }
        Ok(())
    }

    /// A copy stays in its pose, even if that is the one that its original rests in.
    fn hook(&mut self, hook: &Hook, cx: &mut Context) -> Handled {
        for copy in hook.subjects.iter().filter(|_| hook.stage == Stage::CopyBeforeCut) {
            if copy.object.unpack::<Animation>(cx.blobs())?.is_some() {
                cx.send(copy.pack(Animation::default(), cx.blobs()));
            }
        }
        Ok(())
    }

    fn play(&mut self, PlayClip { object, clip }: &PlayClip, cx: &mut Context) -> Handled {
        if let Some(animation) = cx.get::<Animation>(*object)
            && cx.blobs().get::<Rig>(animation.rig)?.clip(clip).is_some()
        {
            cx.put(*object, &Animation { clip: clip.clone(), since: cx.world_tick(), ..animation });
        }
        Ok(())
    }

    fn swap(
        &mut self,
        &SwapMesh { object: id, ref from, borrowing }: &SwapMesh,
        cx: &mut Context,
    ) -> Handled {
        let (Some(object), family) = (cx.get::<Object>(id), family(from, cx)?) else {
            return Ok(());
        };
        let Some(mut source) = family.first().cloned() else { return Ok(()) };
        let comes_true = object.ghost && borrowing == Borrowing::Family;
        let body = if comes_true { source.body } else { object.body };
        if body == Body::Dynamic && source.hulls.is_none() {
            let mesh = cx.blobs().get::<Mesh>(source.mesh)?;
            source.hulls =
                mesh.primitive().is_none().then(|| cx.blobs().put(hulls::around(mesh.points())));
        }
        if let Some(animation) = source
            .unpack::<Animation>(cx.blobs())?
            .filter(|animation| animation.rest == source.mesh)
        {
            cx.put(
                id,
                &Animation { name: object.name.clone(), since: cx.world_tick(), ..animation },
            );
        }
        let haunt = move |object: &mut Object| {
            if borrowing == Borrowing::Ghost {
                (object.ghost, object.visible, object.body, object.photographable, object.marked) =
                    (true, true, Body::None, false, false);
            }
        };
        let from_source = source.pose();
        cx.send(Alter {
            ids: vec![id],
            alteration: Alteration::new(move |object| {
                let Object { mesh, min, max, scale, volume, whole_volume, .. } = source;
                let hulls = source.hulls.filter(|_| body == Body::Dynamic);
                if comes_true {
                    (object.ghost, object.body, object.photographable, object.marked) =
                        (false, body, source.photographable, source.marked);
                }
                let color = if borrowing == Borrowing::Mesh { object.color } else { source.color };
                *object = Object {
                    mesh,
                    hulls,
                    min,
                    max,
                    scale,
                    volume,
                    whole_volume,
                    color,
                    ..object.clone()
                };
                haunt(object);
            }),
        });
        if borrowing == Borrowing::Mesh {
            return Ok(());
        }
        let earlier = registrar::descendants(&object, |child| {
            cx.get::<Object>(child).filter(|child| child.has_tag(BORROWED))
        });
        cx.send(Despawn { ids: earlier.into_iter().map(|(id, _)| id).collect() });
        let child = |child: &Object| {
            // The source itself is not in this batch.
            let parent = child.parent.and_then(|index| index.0.checked_sub(1).map(RowId));
            let mut child = Object {
                parent,
                light: object.light,
                ..child.clone().at(object.pose().compose(from_source.relate(child.pose())))
            };
            if borrowing == Borrowing::Ghost {
                (child.tags, child.prompt, child.luggage) = Default::default();
            }
            child.tags.push(BORROWED.into());
            haunt(&mut child);
            child
        };
        add(Spawn { under: Some(id), ..Spawn::new(family[1..].iter().map(child).collect()) }, cx);
        Ok(())
    }

    fn spawn(&mut self, SpawnTemplate { name, at }: &SpawnTemplate, cx: &mut Context) -> Handled {
        let family = family(name, cx)?;
        let from = family.first().map(Object::pose).unwrap_or_default();
        let moved = |object: Object| match at {
            Some(at) => object.clone().at(at.compose(from.relate(object.pose()))),
            None => object,
        };
        add(Spawn::new(family.into_iter().map(moved).collect()), cx);
        Ok(())
    }
}

/// A template or an object, and then its descendants, as one batch.
fn family(name: &str, cx: &Context) -> Result<Vec<Object>, tintype_kernel::BlobError> {
    if let Some(Template { family, .. }) = cx.get(RowId::of_name(name)) {
        return Ok(cx.blobs().get::<Exposure>(family)?.contents.clone());
    }
    let Some((id, object)) = registrar::named(cx.state(), name) else { return Ok(Vec::new()) };
    let descendants = registrar::descendants(&object, |child| cx.get(child));
    Ok(batch(
        [(id, object)]
            .into_iter()
            .chain(descendants)
            .map(|(id, object)| (Some(id), object))
            .collect(),
    ))
}

/// Spawns copies, if the world has room for them.
fn add(spawn: Spawn, cx: &mut Context) {
    if !spawn.objects.is_empty() && Addition::of(&spawn.objects).fits(cx) {
        cx.send(Spawn { copies: true, ..spawn });
    }
}
