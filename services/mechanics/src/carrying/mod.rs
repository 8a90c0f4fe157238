//! Carrying: bodies that can be picked up, put down and thrown.
//!
//! Owns `portables` and `carries`. Receives [`Used`] and [`HandInput`]. Has physics steer what is
//! carried, and announces [`PICKED_UP`] and [`DROPPED`].

mod carry;
mod rows;

use tintype_kernel::{Context, Declaration, Handled, Phase, PlayerId, Service, State};

use tintype_world::level::{Draft, LevelKeys, Reader, Section};
use tintype_world::photo::Hands;
use tintype_world::player::{Claim, Claims, HandInput, Hint, Used};
use tintype_world::registrar::Body;
use tintype_world::rules::Event;
use tintype_world::soak::Invariant;
use tintype_world::words::{Language, Words};
use tintype_world::{Declare, GameBuilder, Key, Keys, Mechanic, gallery, motors};

pub use rows::{Carry, Portable};

/// A player has begun to carry a body.
pub const PICKED_UP: Event = Event::new("picked up");
/// They have let go of it.
pub const DROPPED: Event = Event::new("dropped");

/// An object's `carry`.
pub struct Carrying;

impl Mechanic for Carrying {
    const NAME: &'static str = "carrying";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| CarryService)
            .add(LevelKeys::of("object", read))
            .add(Claims(claim))
            .add(PICKED_UP)
            .add(DROPPED)
            .add(Words(Language::Chinese, &[("drop", "放下"), ("throw", "投掷")]))
            .add(Invariant::of_component::<Portable>("each portable is an object"));
        game.add(gallery!["carrying.toml", "carrying.script"]);
    }
}

fn read(reader: &mut Reader, section: &Section, draft: &mut Draft) {
    let (carry, moves) = (section.flag("carry"), draft.object.body == Body::Dynamic);
    section.needs("carry", moves || carry == Some(false), "`body = \"dynamic\"`");
    if carry == Some(true) && moves {
        Portable::fit(draft, reader.blobs());
    }
}

fn claim(state: &State, player: PlayerId) -> Option<Claim> {
    const HINTS: &[Hint] = &[Hint(&[Key::Use], "drop"), Hint(&[Key::Click], "throw")];
    let held = Some(state.rows().cell(player.into(), Carry::object)?);
    // A click then takes or places a photo.
    let is_raised = state.rows().cell(player.into(), Hands::raised) == Some(true);
    let hints = if is_raised { &HINTS[..1] } else { HINTS };
    Some(Claim { keys: Keys::from(Key::Use) | Key::Drop, held, hints, ..Claim::default() })
}

struct CarryService;

impl Service for CarryService {
    const NAME: &'static str = "carrying";

    fn declare(service: &mut Declaration<Self>) {
        service.component::<Portable>().owns::<Carry>().on(Self::used).only_while::<Portable>();
        service.on_phase(Phase::Act, Self::hold).only_while::<Carry>();
        service.on(Self::hand_input).only_while::<Carry>();
    }
}

impl CarryService {
    fn used(&mut self, used: &Used, cx: &mut Context) -> Handled {
        carry::pick_up(used, cx);
        Ok(())
    }

    fn hold(&mut self, cx: &mut Context) -> Handled {
        if !motors::stands_still(cx) {
            carry::hold(cx);
        }
        Ok(())
    }

    fn hand_input(&mut self, input: &HandInput, cx: &mut Context) -> Handled {
        carry::let_go(input, cx);
        Ok(())
    }
}
