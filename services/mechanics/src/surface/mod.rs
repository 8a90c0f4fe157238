//! Surfaces that show another view: mirrors, portals, filter doors, monitors and windows.
//!
//! Owns `surfaces`, `glazings`, `haunts` and `surface_terms`, which it fills from objects' components.
//! Receives [`Activate`], [`Destroy`], [`Glaze`], [`Recapture`] and [`Used`]. Sends [`Scare`] and
//! [`Passed`], and has players and bodies moved. How well each is drawn is up to `capture`.

pub mod capture;
mod crossing;
mod glass_keys;
mod haunt;
mod keys;
mod link;
mod mesh;
mod messages;
mod passage;
mod past;
mod rows;
mod stills;

use tintype_kernel::{
    Command, Context, Declaration, Handled, Notice, Phase, RowId, Service, State, Text,
};

use tintype_world::camera::Feeds;
use tintype_world::level::{Draft, LevelPart, LevelStep};
use tintype_world::net::Prediction;
use tintype_world::photo::Copying;
use tintype_world::player::{Gateways, Used};
use tintype_world::registrar::{self, Alter, Alteration, Body, Copies, Feature, Object};
use tintype_world::rules::{Event, Verb};
use tintype_world::soak::Invariant;
use tintype_world::{Conditions, GameBuilder, Mechanic, gallery};

pub use messages::{Activate, Destroy, Fright, Glaze, Passed, Recapture, Scare};
pub use passage::Passage;
pub use past::Past;
pub use rows::{Glazing, Haunt, Kind, Still, Surface, Terms, Weather};

/// Something has gone through a portal or a filter door.
pub const PASSED: Event = Event::new("passed");
/// A wrong reflection has come fully.
pub const SCARE: Event = Event::new("scare");

/// What is added to all glass.
const GLAZING: LevelPart<Glazing> = LevelPart::new("glazing");

/// The five kinds of surface, `[glass]`, an exit's `preview`, and the action `set`.
pub struct Surfaces;

impl Mechanic for Surfaces {
    const NAME: &'static str = "surface";

    fn build(&self, game: &mut GameBuilder) {
        game.service(SurfaceService::default)
            .service(|| capture::Manager)
            .add(Gateways(passage::gateways))
            .add(Prediction::Openings(crossing::predict_openings))
            .add(Prediction::Walked(crossing::predict_crossing))
            .add(Copying(stills::pack))
            .add(registrar::Quota::of::<Surface>(32))
            .add(Feeds(feeds))
            .add(PASSED)
            .add(SCARE)
            .add(haunt::DREAD)
            .add(LevelStep::Start(glass_keys::read))
            .add(LevelStep::Link(link::link))
            .add(Invariant::of_component::<Surface>("each surface is an object"));
        keys::add_kinds(game);
        let verbs = [
            Verb::new("turn_on").does(|_, ids, cx| activate_all(ids, true, cx)),
            Verb::new("turn_off").does(|_, ids, cx| activate_all(ids, false, cx)),
            Verb::new("set").does(glass_keys::set).reads(glass_keys::read_set),
        ];
        for verb in verbs {
            game.add(verb.needs("surface", Draft::has::<Surface>));
        }
        game.add(gallery![
            "filter-door.toml",
            "filter-door.script",
            "haunted-mirror.toml",
            "haunted-mirror.script",
            "mirror.toml",
            "mirror.script",
            "monitor.toml",
            "monitor.script",
            "portals.toml",
            "portals.script",
            "window.toml",
            "window.script",
            "sets/emblem.toml",
            "sets/garden.toml"
        ]);
    }
}

fn activate_all(surfaces: &[RowId], active: bool, cx: &mut Context) {
    surfaces.iter().for_each(|&surface| cx.send(Activate { surface, active }));
}

fn feeds(state: &State) -> Vec<(RowId, Text)> {
    state
        .rows::<Surface>()
        .cells()
        .filter_map(|(id, cells)| Some((id, Surface::view.read(cells)?)))
        .collect()
}

#[derive(Default)]
struct SurfaceService {
    conditions: Conditions,
}

impl Service for SurfaceService {
    const NAME: &'static str = "surfaces";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Surface>().owns::<Glazing>().owns::<Haunt>().owns::<Terms>();
        service
            .on(Self::load)
            .watch(Object::luggage.only(), Self::objects_changed)
            .on_phase(Phase::Act, Self::act)
            .only_while::<Surface>();
        service
            .on(Self::used)
            .on(Self::activate)
            .on(Self::destroy)
            .on(Self::glaze)
            .on(Self::recapture);
        service.on(|_, approaches, cx| {
            crossing::cross(approaches, cx);
            Ok(())
        });
    }
}

impl SurfaceService {
    fn load(&mut self, command: &Command, cx: &mut Context) -> Handled {
        if let Some(glazing) = GLAZING.loaded_by(command, cx)? {
            cx.put(Glazing::LEVEL_WIDE, &Glazing { name: "level-wide".into(), ..glazing });
        }
        Ok(())
    }

    fn objects_changed(&mut self, notice: &Notice<Object>, cx: &mut Context) -> Handled {
        let mut arrivals = Vec::new();
        for change in notice.iter() {
            match (change.old, change.new) {
                (None, Some(object)) if object.luggage.is_some() => {
                    arrivals.push((change.id, object))
                }
                (_, None) => {
                    cx.remove::<Surface>(change.id);
                    cx.remove::<Glazing>(change.id);
                    cx.remove::<Haunt>(change.id);
                    cx.remove::<Terms>(change.id);
                }
                _ => {}
            }
        }
        arrivals.iter().try_for_each(|(id, object)| unpack(*id, object, &arrivals, cx))
    }

    fn act(&mut self, cx: &mut Context) -> Handled {
        for (id, terms) in Vec::from_iter(
            cx.state().rows::<Terms>().iter().filter(|_| Feature::Signals.is_on(cx.state())),
        ) {
            let [capture, teleport, destroy] =
                [terms.forbid_capture, terms.forbid_teleport, terms.destroy_when]
                    .map(|texts| texts.iter().any(|text| self.conditions.holds(text, cx.state())));
            cx.edit(id, |surface: &mut Surface| {
                (surface.capture_forbidden, surface.teleport_forbidden, surface.destroyed) =
                    (capture, teleport, surface.destroyed || destroy)
            });
        }
        close_portals(cx);
        haunt::stir(cx);
        crossing::approach(cx);
        Ok(())
    }

    fn used(&mut self, used: &Used, cx: &mut Context) -> Handled {
        let Some(object) =
            cx.get::<Object>(used.object).filter(|_| Feature::Signals.is_on(cx.state()))
        else {
            return Ok(());
        };
        let switched =
            cx.state().rows::<Terms>().iter().filter(|(_, terms)| {
                terms.switch.as_ref().is_some_and(|name| object.answers_to(name))
            });
        for (id, _) in Vec::from_iter(switched) {
            cx.edit(id, |surface: &mut Surface| surface.active = !surface.active);
        }
        Ok(())
    }

    fn activate(&mut self, &Activate { surface, active }: &Activate, cx: &mut Context) -> Handled {
        cx.set(surface, Surface::active, active);
        Ok(())
    }

    fn destroy(&mut self, &Destroy { surface }: &Destroy, cx: &mut Context) -> Handled {
        cx.set(surface, Surface::destroyed, true);
        Ok(())
    }

    fn recapture(&mut self, &Recapture { surface }: &Recapture, cx: &mut Context) -> Handled {
        cx.edit(surface, |surface: &mut Surface| surface.demands = surface.demands.wrapping_add(1));
        Ok(())
    }

    fn glaze(&mut self, Glaze { glazing, change }: &Glaze, cx: &mut Context) -> Handled {
        cx.edit(*glazing, |glazing: &mut Glazing| change(glazing));
        Ok(())
    }
}

/// A copy leads where its source led. One from another level leads to what came with it.
fn unpack(id: RowId, object: &Object, arrivals: &[(RowId, Object)], cx: &mut Context) -> Handled {
    let Some(surface) = object.unpack::<Surface>(cx.blobs())? else { return Ok(()) };
    let (name, find) = (object.name.clone(), |name: &Text| {
        let in_world =
            registrar::named(cx.state(), name).filter(|(_, source)| source.luggage.is_some());
        in_world.or_else(|| {
            arrivals
                .iter()
                .find(|(_, other)| Copies::source_of(&other.name) == Copies::source_of(name))
                .cloned()
        })
    });
    let (link, source) =
        surface.source.as_ref().and_then(find).map(|(link, source)| (link, source.name)).unzip();
    cx.put(
        id,
        &Surface { name: name.clone(), link, source: source.or(surface.source.clone()), ..surface },
    );
    cx.put(id, &Glazing { name: name.clone(), ..object.unpack(cx.blobs())?.unwrap_or_default() });
    object
        .unpack::<Haunt>(cx.blobs())?
        .into_iter()
        .for_each(|haunt| cx.put(id, &Haunt { name: name.clone(), ..haunt }));
    object.unpack::<Terms>(cx.blobs())?.into_iter().for_each(|terms| cx.put(id, &terms));

    // A portal that a camera has cut out of the world, and that is placed again, is still a partner.
    let gone = object.original.filter(|&original| !cx.state().rows::<Object>().contains(original));
    for (orphan, _) in Vec::from_iter(
        cx.state()
            .rows::<Surface>()
            .iter()
            .filter(|(_, other)| gone.is_some() && other.link == gone),
    ) {
        cx.edit(orphan, |orphan: &mut Surface| {
            (orphan.link, orphan.source) = (Some(id), Some(name.clone()))
        });
    }
    Ok(())
}

/// Glass that cannot be passed is solid.
fn close_portals(cx: &mut Context) {
    let open = Vec::from_iter(Passage::all(cx.state()).into_iter().map(|passage| passage.id));
    let portals =
        cx.state().rows::<Surface>().cells().filter(|(_, cells)| {
            matches!(Surface::kind.read(cells), Kind::Portal | Kind::FilterDoor)
        });
    for id in Vec::from_iter(portals.map(|(id, _)| id)) {
        let body = if open.contains(&id) { Body::None } else { Body::Fixed };
        if cx.state().rows().cell(id, Object::body) != Some(body) {
            cx.send(Alter {
                ids: vec![id],
                alteration: Alteration::new(move |object| object.body = body),
            });
        }
    }
}
