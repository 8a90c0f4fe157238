//! Platforms, which go to and fro along a line.
//!
//! Owns `platforms`. Receives [`Operate`], and has physics move them. One at rest costs nothing.

mod travel;

use tintype_kernel::{Context, Declaration, Handled, Phase, Service, Text};

use tintype_world::level::{Draft, LevelKind, Reader, Section};
use tintype_world::motors::{self, Motorised, Operate, Order, Stirring};
use tintype_world::net::{Anticipation, Urgent};
use tintype_world::registrar::Body;
use tintype_world::rules::Verb;
use tintype_world::soak::Invariant;
use tintype_world::{Color, Declare, GameBuilder, Mechanic, gallery};

pub use travel::Platform;

const TEAL: Color = Color([0x5f, 0xa8, 0xa8]);

/// `[[platform]]`.
pub struct Platforms;

impl Mechanic for Platforms {
    const NAME: &'static str = "platform";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| PlatformService)
            .add(LevelKind::new("platform", read))
            .add(Verb::new("open").needs("platform", Draft::has::<Platform>))
            .add(Verb::new("close").needs("platform", Draft::has::<Platform>))
            .add(Urgent::field(Platform::running))
            .add(Anticipation(travel::anticipate))
            .add(Invariant::of_component::<Platform>("each platform is an object"));
        game.add(gallery!["platforms.toml", "platforms.script"]);
    }
}

fn read(reader: &mut Reader, section: &Section, name: Text) -> Option<Draft> {
    if section.has("motion") && !section.has("travel") {
        let mut draft = reader.shaped_thing(section, name)?;
        (draft.object.body, draft.object.color) =
            (Body::Fixed, section.color("color").unwrap_or(TEAL));
        return Some(draft);
    }
    section.require("travel", "[0, 4, 0]");
    let platform = Platform {
        travel: section.pose().rotation.inverse() * section.vector("travel").unwrap_or_default(),
        speed: section.number_in("speed", 0.01..=20.0).unwrap_or(2.0),
        lift: section.flag("lift").unwrap_or(false),
        pause_ticks: section.ticks("pause").unwrap_or(60),
        running: section.flag("running").unwrap_or(!section.has("power")),
        ..Platform::default()
    };
    let color = section.color("color").unwrap_or(TEAL);
    let mut draft = reader.shaped_thing(section, name)?;
    (draft.object.body, draft.object.color) = (Body::Fixed, color);
    draft.pack(&platform, reader.blobs());
    draft.notes.put(Motorised);
    Some(draft)
}

struct PlatformService;

impl Service for PlatformService {
    const NAME: &'static str = "platform";

    fn declare(service: &mut Declaration<Self>) {
        service.component::<Platform>().on(Self::operate);
        service
            .on_phase(Phase::Act, |_, cx| motors::run::<Platform>(travel::travel, cx))
            .only_while::<Stirring>();
    }
}

impl PlatformService {
    fn operate(&mut self, &Operate { object, order }: &Operate, cx: &mut Context) -> Handled {
        if matches!(order, Order::Open | Order::Close)
            && cx.state().rows::<Platform>().contains(object)
        {
            cx.set(object, Platform::running, order == Order::Open);
            motors::stir(object, cx);
        }
        Ok(())
    }
}
