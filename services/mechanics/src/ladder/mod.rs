//! Ladders: things that can be climbed, however a photo has turned or cut them.
//!
//! Owns `ladders` and `climbs`. Receives [`Used`], and announces [`MOUNTED`].

mod climb;
mod keys;
mod rows;

use tintype_kernel::{Declaration, PlayerId, RowId, Service, State};

use tintype_world::camera::BuiltInViews;
use tintype_world::hud::{Prompt, Prompts};
use tintype_world::level::LevelKind;
use tintype_world::net::Prediction;
use tintype_world::player::{Claim, Claims, Hint, Takeover, Used};
use tintype_world::rules::Event;
use tintype_world::soak::Invariant;
use tintype_world::words::{Language, Words};
use tintype_world::{Declare, GameBuilder, Key, Keys, Mechanic, gallery};

pub use rows::{Climb, Ladder, Leg};

/// A player has got on a ladder.
pub const MOUNTED: Event = Event::new("mounted");

/// `[[ladder]]`.
pub struct Ladders;

impl Mechanic for Ladders {
    const NAME: &'static str = "ladder";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| LadderService)
            .add(LevelKind::new("ladder", keys::read))
            .add(Takeover::by::<Climb>())
            .add(Prediction::Used(climb::predict_mount))
            .add(Claims(claim))
            .add(Prompts(prompt))
            .add(MOUNTED)
            .add(BuiltInViews::parse(include_str!("view.toml")))
            .add(Words(Language::Chinese, &[("climb", "攀爬"), ("push off", "跳离")]))
            .add(Invariant::of_component::<Ladder>("each ladder is an object"));
        game.add(gallery!["ladder.toml", "ladder.script"]);
    }
}

fn claim(state: &State, player: PlayerId) -> Option<Claim> {
    state.rows::<Climb>().contains(player.into()).then(|| Claim {
        keys: Keys::from_iter(Key::OF_FEET) | Key::Use,
        view: Some("ladder"),
        hints: &[Hint(&[Key::Forward, Key::Back], "climb"), Hint(&[Key::Use], "push off")],
        ..Claim::default()
    })
}

fn prompt(state: &State, id: RowId) -> Option<Prompt> {
    let is_bridge = state.rows::<Ladder>().contains(id) && !Ladder::is_upright(&state.get(id)?);
    is_bridge.then_some(Prompt::Hidden)
}

struct LadderService;

impl Service for LadderService {
    const NAME: &'static str = "ladder";

    fn declare(service: &mut Declaration<Self>) {
        service.component::<Ladder>().gait::<Climb>();
        service.on(|_, used: &Used, cx| climb::mount(used, cx)).only_while::<Ladder>();
    }
}
