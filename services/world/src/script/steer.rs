//! How each line that takes time is carried out, by looking at the world and pressing keys.

use glam::{Vec2, Vec3Swizzles};
use tintype_kernel::{Message, PlayerId, RowId, State, Text, Tick, WorldTick};
use tintype_replay::text::suggest;
use tintype_replay::{Scene, Timeline};

use super::Order;
use crate::commands::FIRST_PLAYER;
use crate::photo::{Camera, Hands, Item, Photo};
use crate::physics::Walker;
use crate::player::{Player, Used, within_reach};
use crate::registrar::{self, Object, Stage};
use crate::steps::Clock;
use crate::yaw_of;
use crate::{Action, Game, Key, Keys, Turn};

/// A little over half a tick's walk, so that no step can skip over the place.
const ARRIVAL: f32 = 0.6 * Walker::SPEED / Tick::RATE as f32;

/// `walk to` gives up after this long without coming nearer.
const PATIENCE_TICKS: u64 = 180;
/// Or after this long, if it is falling right over its place.
const FALL_TICKS: u64 = 1800;
/// `wait until` gives up after this long.
const AWAIT_TICKS: u64 = 3600;

const NO_PAST: &str = "this world keeps no past";

/// The next tick's action, or `None` when the line is complete, or why it cannot be.
type Steered = Result<Option<Action>, String>;

/// How far one line has come.
#[derive(Clone, Debug, Default)]
pub(super) struct Progress {
    pub ticks: u64,
    /// Whether the press that completes the line has been made.
    pressed: bool,
    nearest: Option<Approach>,
    goal: Option<WorldTick>,
    /// Whether the player is playing an inner world, and whether that has just ended.
    in_inner_world: bool,
    left_inner_world: bool,
    /// What `use` was aimed at, unless that is in an inner world, whose messages are not recorded.
    aimed_at: Option<Text>,
    /// What to tell the script's author when the line is complete.
    pub warning: Option<String>,
}

#[derive(Clone, Copy, Debug)]
struct Approach {
    distance: f32,
    at_tick: u64,
}

pub(super) struct Steering<'a> {
    game: &'a Game,
    /// The world that the player's keys go to.
    state: State,
    outer: &'a State,
    /// Who they are there.
    who: PlayerId,
    /// Without one, no line that needs the past can be followed.
    timeline: Option<&'a Timeline>,
    player: Player,
    held: Keys,
    progress: &'a mut Progress,
}

impl<'a> Steering<'a> {
    pub(super) fn new(
        game: &'a Game,
        outer: &'a State,
        timeline: Option<&'a Timeline>,
        who: PlayerId,
        held: Keys,
        progress: &'a mut Progress,
    ) -> Self {
        let played = game.world_played_by(outer, who);
        let in_inner_world = played.is_some();
        progress.left_inner_world = progress.in_inner_world && !in_inner_world;
        progress.in_inner_world = in_inner_world;
        let (state, who) =
            played.map_or((outer.clone(), who), |path| (game.world_at(outer, path), FIRST_PLAYER));
        let player = state.get(who.into()).unwrap_or_default();
        Self { game, state, outer, who, timeline, player, held, progress }
    }

    pub(super) fn follow(mut self, order: &Order) -> Steered {
        if self.held.has(Key::Rewind) && !matches!(order, Order::Repeat { .. } | Order::Await(_)) {
            return Err("nothing can be done while `rewind` is held; release it first".into());
        }
        let once = self.progress.ticks == 0;
        match *order {
            Order::Repeat { action, ticks } => Ok((self.progress.ticks < ticks)
                .then_some(Action { keys: action.keys | self.held, ..action })),
            Order::Look { yaw, pitch } => {
                let yaw = Turn::between(self.player.yaw, yaw);
                let pitch = Turn(Turn::of(pitch).0 - Turn::of(self.player.pitch).0);
                Ok(once.then_some(Action { yaw, pitch, ..self.keys(self.held) }))
            }
            Order::WalkTo(_) | Order::Select(_) | Order::Take | Order::Place
                if self.progress.left_inner_world =>
            {
                Ok(None)
            }
            Order::WalkTo(place) => self.walk_to(place),
            Order::Press(key) => {
                Ok((!self.progress.pressed).then(|| self.final_press(key, self.held)))
            }
            Order::Use => Ok(self.use_key()),
            Order::Select(ref name) => self.select(name),
            Order::Take => self.click(Item::Camera),
            Order::Place => self.click(Item::Photo),
            Order::Roll(degrees) => self.roll(degrees),
            Order::RewindBy(ticks) => self.rewind(|steering| {
                let now = steering.clock().world_tick;
                now.0
                    .checked_sub(ticks)
                    .map(WorldTick)
                    .ok_or(format!("the world is only {now} ticks old"))
            }),
            Order::RewindTo(ref name) => self.rewind(|Self { timeline, .. }| {
                let timeline = timeline.ok_or(NO_PAST)?;
                let (mark, lineage) =
                    (timeline.resolve(name).map_err(|e| e.to_string())?, timeline.lineage());
                let undone = || {
                    format!("the mark `{name}` is in a future that an earlier rewind has undone")
                };
                lineage
                    .leads_to(mark, timeline.last())
                    .then(|| lineage.world_tick(mark))
                    .ok_or_else(undone)
            }),
            Order::Await(ref condition) => {
                match condition.test(Scene::at_end(self.timeline.ok_or(NO_PAST)?, self.outer)) {
                    verdict if verdict.holds => Ok(None),
                    verdict if self.progress.ticks >= AWAIT_TICKS => {
                        Err(format!("it has waited a minute, and still finds {}", verdict.found))
                    }
                    _ => Ok(Some(self.keys(self.held))),
                }
            }
            Order::As(_) => {
                Ok((!self.outer.rows::<Player>().contains(self.who.into())).then(Action::default))
            }
            Order::GoTo(_)
            | Order::Together { .. }
            | Order::Roster(_)
            | Order::Hold(_)
            | Order::Release(_)
            | Order::Mark(_)
            | Order::Expect(_) => Ok(None),
        }
    }

    fn keys(&self, keys: Keys) -> Action {
        Action { keys, ..Action::default() }
    }

    /// Presses a key. If it is still down, this tick lets go of it, and the next one presses.
    fn press(&self, key: Key, with: Keys) -> Action {
        self.keys(if self.player.held.has(key) { with.without(key) } else { with | key })
    }

    fn final_press(&mut self, key: Key, with: Keys) -> Action {
        let action = self.press(key, with);
        self.progress.pressed = action.keys.has(key);
        action
    }

    fn use_key(&mut self) -> Option<Action> {
        if self.progress.pressed {
            // A client's record has none of the world's messages.
            let record = self.timeline?.at(self.timeline?.last()).ok()?.record;
            let is_blocked = record.inputs.mirrored().is_none()
                && record.messages.iter().all(|message| message.name != Used::NAME);
            if let Some(name) = self.progress.aimed_at.take().filter(|_| is_blocked) {
                self.progress.warning =
                    Some(touches_nothing(&format!("something is in the way of `{name}`")));
            }
            return None;
        }
        let action = self.final_press(Key::Use, self.held);
        // A mechanic that has claimed the key does something else with it.
        let is_busy = self.game.is_claimed(&self.state, self.who, Key::Use);
        if self.progress.pressed && !is_busy {
            match within_reach(self.game, &self.state, self.who, &self.player) {
                Some(_) if self.progress.in_inner_world => {}
                Some(reach) => self.progress.aimed_at = Some(reach.object.name),
                None => self.progress.warning = Some(touches_nothing(&self.nearest_usable())),
            }
        }
        Some(action)
    }

    fn nearest_usable(&self) -> String {
        let eye = self.player.eye().position;
        let usable = registrar::tagged(&self.state, Object::USABLE)
            .filter(|(_, object)| !object.flat)
            .map(|(_, object)| (object.middle().distance(eye), object));
        match usable.min_by(|(a, _), (b, _)| a.total_cmp(b)) {
            Some((_, object)) if !object.works => {
                format!("cuts have left too little of `{}` for it to work", object.name)
            }
            Some((distance, object)) => format!(
                "the nearest thing to use is `{}`, at {:.1}, {distance:.1} m from the eye",
                object.name,
                object.middle()
            ),
            None => "there is nothing to use".into(),
        }
    }

    fn hands(&self) -> Hands {
        self.state.get(self.who.into()).unwrap_or_default()
    }

    fn clock(&self) -> Clock {
        self.outer.get(RowId::ONLY).unwrap_or_default()
    }

    fn walk_to(&mut self, place: Vec2) -> Steered {
        let Player { position, yaw, grounded, fallen, .. } = self.player;
        let (offset, now) = (place - position.xz(), self.progress.ticks);
        let distance = offset.length();
        if self.progress.nearest.is_none_or(|nearest| distance < nearest.distance - ARRIVAL) {
            self.progress.nearest = Some(Approach { distance, at_tick: now });
        }
        let arrived = distance <= ARRIVAL;
        // A long fall ends, but not one between steep faces or round a pair of portals.
        let patience = if arrived && self.player.rise < 0.0 { FALL_TICKS } else { PATIENCE_TICKS };
        let stuck = self.progress.nearest.is_some_and(|nearest| now - nearest.at_tick > patience);
        if arrived && grounded {
            return Ok(None);
        }
        if fallen || stuck {
            let what = if fallen { "fell off the world" } else { "is stuck" };
            return Err(format!(
                "cannot arrive: the player {what} at {position:.2}, {distance:.2} m short"
            ));
        }
        let keys =
            self.held.without(Keys::from_iter([Key::Forward, Key::Back, Key::Left, Key::Right]));
        if arrived {
            return Ok(Some(self.keys(keys)));
        }
        let yaw = Turn::between(
            yaw,
            yaw_of(glam::DVec3::new(offset.x.into(), 0.0, offset.y.into())) as f32,
        );
        Ok(Some(Action { yaw, ..self.keys(keys | Key::Forward) }))
    }

    fn select(&self, name: &str) -> Steered {
        let photos =
            self.state.rows::<Photo>().iter().filter(|(_, photo)| photo.holder == self.who);
        let cameras = self
            .state
            .rows::<Camera>()
            .iter()
            .filter(|(_, camera)| camera.holder == Some(self.who));
        let photos = photos.map(|(id, photo)| (Item::Photo, id, photo.name));
        let carried = Vec::from_iter(
            photos.chain(cameras.map(|(id, camera)| (Item::Camera, id, camera.name))),
        );
        let Some(&(item, id, _)) = carried.iter().find(|(.., known)| &**known == name) else {
            let suggestion = suggest(name, carried.iter().map(|(.., name)| name));
            return Err(format!(
                "the player carries no photo or camera called `{name}`; {suggestion}"
            ));
        };
        let hands = self.hands();
        let selected = if item == Item::Photo { hands.photo } else { hands.camera };
        Ok((hands.item != item || selected != Some(id)).then(|| self.cycle(item)))
    }

    fn cycle(&self, item: Item) -> Action {
        self.press(if item == Item::Photo { Key::NextPhoto } else { Key::NextItem }, self.held)
    }

    /// The press that gets a kind of thing into the player's hands, unless it is there.
    fn take_out(&self, item: Item) -> Steered {
        let hands = self.hands();
        match if item == Item::Photo { hands.photo } else { hands.camera } {
            None => Err(format!("the player has no {}", item.name())),
            Some(_) => Ok((hands.item != item).then(|| self.cycle(item))),
        }
    }

    fn click(&mut self, item: Item) -> Steered {
        if self.progress.pressed {
            return self.hands().notice.map_or(Ok(None), |notice| Err(notice.to_string()));
        }
        Ok(Some(match self.take_out(item)? {
            Some(action) => action,
            None if self.hands().raised => self.final_press(Key::Click, self.held | Key::Raise),
            None => self.press(Key::Raise, self.held.without(Key::Click)),
        }))
    }

    fn roll(&mut self, degrees: f32) -> Steered {
        if self.progress.pressed {
            return Ok(None);
        }
        Ok(self.take_out(Item::Photo)?.or_else(|| {
            self.progress.pressed = true;
            let photo = self.state.get::<Photo>(self.hands().photo?)?;
            Some(Action { roll: Turn::between(photo.roll, degrees), ..self.keys(self.held) })
        }))
    }

    fn rewind(&mut self, choose: impl FnOnce(&Self) -> Result<WorldTick, String>) -> Steered {
        let goal = self.progress.goal.map_or_else(|| choose(self), Ok)?;
        self.progress.goal = Some(goal);
        let Clock { world_tick, earliest, goal: returning, .. } = self.clock();
        if goal < earliest {
            return Err(format!(
                "this level lets a rewind go back only to world tick {earliest}, not to {goal}"
            ));
        }
        if self.progress.ticks > 30 && !self.clock().rewinding && world_tick > goal {
            return Err("time does not go back; the host may have kept rewinding to itself".into());
        }
        if returning.is_some() {
            return Err("a return to a key moment is still under way; wait for it first".into());
        }
        // Starting slowly keeps this press from counting as a tap; ending slowly makes it exact.
        let speed = self.outer.rows().cell(RowId::ONLY, Stage::rewind_speed).unwrap_or(1.0);
        let left = world_tick.0.saturating_sub(goal.0);
        let slow = self.progress.ticks == 0 || (left as f32) < speed.ceil();
        let keys = if slow { Keys::from(Key::Rewind) | Key::Slow } else { Key::Rewind.into() };
        Ok((left > 0).then(|| self.keys(keys)))
    }
}

fn touches_nothing(cause: &str) -> String {
    format!("`use` touches nothing: {cause}; if that is meant, write `press use`")
}
