//! Time tripods: fixed cameras that keep a reel of what has moved before them, and can photograph any frame of it.
//!
//! Owns `reels` and `reel_frames`. Receives [`HandInput`] for the wheel.

use std::collections::BTreeMap;

use tintype_kernel::{
    BlobId, Command, Context, Declaration, Handled, Phase, PlayerId, RowId, Service, State, Text,
    Tick, row,
};
use tintype_world::game::Reserves;
use tintype_world::hud::{Prompt, Prompts};
use tintype_world::level::{Draft, LevelKeys, LevelPart, LevelStep, Reader, Section};
use tintype_world::photo::{self, Camera, Exposure, Hands, Viewfinders};
use tintype_world::player::{Claim, Claims, HandInput, Player};
use tintype_world::registrar::{Body, Object};
use tintype_world::words::{Language, Words};
use tintype_world::{GameBuilder, Mechanic, gallery};

const REELS: LevelPart<BTreeMap<Text, u32>> = LevelPart::new("reels");
const FRAME_TICKS: u32 = 4;
/// A notch of the wheel.
const DEGREES_PER_FRAME: f32 = 15.0;
/// How near a player must be to wind one, and the cosine of how far off their aim may be.
const REACH: f32 = 2.5;
const AIM: f32 = 0.7;
/// In metres.
const TREMBLE: f32 = 0.03;
const PROMPT: &str = "press. The wheel winds time";

/// A fixed camera's `past`.
pub struct Reels;

impl Mechanic for Reels {
    const NAME: &'static str = "reel";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| ReelService)
            .add(LevelKeys::of("camera", read))
            .add(LevelStep::End(store))
            .add(Viewfinders(shown))
            .add(Prompts(slider))
            .add(Reserves(|state| {
                state.rows::<Frame>().iter().map(|(_, frame)| frame.sight).collect()
            }))
            .add(Claims(|state, player| {
                at_hand(state, player).map(|_| Claim { wheel: true, ..Claim::default() })
            }))
            .add(Words(Language::Chinese, &[(PROMPT, "按下快门。滚轮可拨动时间")]));
        game.add(gallery!["time-tripod.toml", "time-tripod.script"]);
    }
}

row! {
    /// A time tripod's reel. The row's id is made from its camera's name.
    #[non_exhaustive]
    pub struct Reel in "reels" {
        /// That name.
        pub name: Text,
        /// The most frames that it keeps.
        pub most_frames: u32,
        /// The frame that it is wound to, unless it shows the present.
        pub wound_to: Option<RowId>,
    }
}

row! {
    /// What stood before a time tripod at some moment. Later ones have higher ids.
    #[non_exhaustive]
    pub struct Frame in "reel_frames" {
        /// Its reel's id.
        pub reel: RowId,
        /// An exposure of it, in the world's space.
        pub sight: BlobId,
    }
}

#[derive(Default)]
struct Declared(BTreeMap<Text, u32>);

fn read(reader: &mut Reader, section: &Section, draft: &mut Draft) {
    let is_fixed = ["fixed", "movable"].into_iter().any(|key| section.flag(key) == Some(true));
    section.needs("past", is_fixed, "`fixed = true`");
    if let Some(seconds) = section.number_in("past", 0.1..=60.0).filter(|_| is_fixed) {
        let frames = (seconds * Tick::RATE as f32 / FRAME_TICKS as f32).ceil() as u32;
        reader.notes.entry::<Declared>().0.insert(draft.object.name.clone(), frames);
        draft.make_usable(PROMPT);
    }
}

fn store(reader: &mut Reader, _: &Section) {
    let Declared(reels) = std::mem::take(reader.notes.entry());
    if !reels.is_empty() {
        reader.put(&REELS, &reels, Vec::new());
    }
}

fn shown(state: &State, camera: &Camera) -> Option<BlobId> {
    state
        .rows()
        .cell(state.rows().cell(RowId::of_name(&camera.name), Reel::wound_to)??, Frame::sight)
}

/// How far along its reel a tripod is wound.
fn slider(state: &State, object: RowId) -> Option<Prompt> {
    let id = RowId::of_name(&state.rows().cell(object, Object::name)?);
    let (wound_to, frames) = (state.rows().cell(id, Reel::wound_to)?, frames_of(id, state));
    let at = frames.iter().position(|&frame| Some(frame) == wound_to);
    Some(Prompt::Slider(at.map_or(1.0, |at| at as f32 / frames.len() as f32)))
}

/// A reel's camera and its object, while that works.
fn tripod(reel: &Reel, state: &State) -> Option<(Camera, Object)> {
    let camera = state.get::<Camera>(state.rows().find(Camera::name, &reel.name)?)?;
    let object = state.get::<Object>(camera.object?).filter(Object::is_active)?;
    Some((camera, object))
}

/// The reel of the tripod that a player stands at and faces, with nothing raised.
fn at_hand(state: &State, player: PlayerId) -> Option<RowId> {
    let is_faced = |(_, reel): &(RowId, Reel)| {
        tripod(reel, state).zip(state.get::<Player>(player.into())).is_some_and(
            |((_, object), player)| {
                let (way, distance) =
                    (object.position - player.eye().position).normalize_and_length();
                distance < REACH && way.dot(player.eye().forward()) > AIM
            },
        )
    };
    let (id, _) = state.rows::<Reel>().iter().find(is_faced)?;
    (state.rows().cell(player.into(), Hands::raised) != Some(true)).then_some(id)
}

fn frames_of(reel: RowId, state: &State) -> Vec<RowId> {
    let frames = state.rows::<Frame>().cells().filter(|(_, cells)| Frame::reel.read(cells) == reel);
    frames.map(|(id, _)| id).collect()
}

/// What is loose becomes scenery, so that it stays where the frame has caught it.
fn caught(mut object: Object) -> Object {
    if object.body == Body::Dynamic {
        object.tags.retain(|tag| ![Object::USABLE, Object::LAMP].contains(&&**tag));
        (object.body, object.hulls, object.luggage, object.prompt) =
            (Body::Fixed, None, None, None);
    }
    object
}

/// A body that has landed goes on trembling for a while.
fn looks_alike(before: &Exposure, now: &Exposure) -> bool {
    let is_still = |(before, now): (&Object, &Object)| {
        let corner =
            |it: &Object| it.own_bounds().corners().map(|corner| it.pose().transform(corner));
        let is_near = corner(before).iter().zip(corner(now)).all(|(a, b)| a.distance(b) < TREMBLE);
        is_near && *before == now.clone().at(before.pose())
    };
    before.contents.len() == now.contents.len()
        && before.contents.iter().zip(&now.contents).all(is_still)
}

struct ReelService;

impl Service for ReelService {
    const NAME: &'static str = "reel";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Reel>().owns::<Frame>().on(Self::load);
        service.on(Self::wind).only_while::<Reel>();
        service.on_phase(Phase::View, Self::film).only_while::<Reel>();
    }
}

impl ReelService {
    fn load(&mut self, command: &Command, cx: &mut Context) -> Handled {
        for (name, most_frames) in REELS.loaded_by(command, cx)?.into_iter().flatten() {
            cx.put(RowId::of_name(&name), &Reel { name, most_frames, wound_to: None });
        }
        Ok(())
    }

    /// Only a change takes a frame, so a fall stays on the reel for as long as nothing else happens.
    fn film(&mut self, cx: &mut Context) -> Handled {
        let is_due = cx.world_tick().0.is_multiple_of(FRAME_TICKS.into());
        for (id, reel) in Vec::from_iter(cx.state().rows::<Reel>().iter().filter(|_| is_due)) {
            let Some((camera, object)) = tripod(&reel, cx.state()) else { continue };
            let (sight, frames) = (
                photo::as_it_stands(&camera, object.pose(), cx.state(), caught),
                frames_of(id, cx.state()),
            );
            let last = frames.last().and_then(|&last| cx.state().rows().cell(last, Frame::sight));
            if last
                .map(|last| cx.blobs().get(last))
                .transpose()?
                .is_some_and(|last| looks_alike(&last, &sight))
            {
                continue;
            }
            let sight = cx.blobs().put(sight);
            cx.put(cx.state().rows::<Frame>().next_id(), &Frame { reel: id, sight });
            // The frame that is being looked at is not taken away.
            let spare = frames.iter().filter(|&&frame| Some(frame) != reel.wound_to);
            let excess = (frames.len() + 1).saturating_sub(reel.most_frames as usize);
            spare.take(excess).for_each(|&frame| cx.remove::<Frame>(frame));
        }
        Ok(())
    }

    fn wind(&mut self, &HandInput { player, roll, .. }: &HandInput, cx: &mut Context) -> Handled {
        let Some(id) = at_hand(cx.state(), player).filter(|_| roll.0 != 0) else { return Ok(()) };
        let (frames, notches) =
            (frames_of(id, cx.state()), (roll.degrees().abs() / DEGREES_PER_FRAME).ceil() as isize);
        let wound_to = cx.state().rows().cell(id, Reel::wound_to).flatten();
        let at = frames.iter().position(|&frame| Some(frame) == wound_to).unwrap_or(frames.len());
        let to = at.saturating_add_signed(if roll.0 > 0 { -notches } else { notches });
        cx.set(id, Reel::wound_to, frames.get(to).copied());
        Ok(())
    }
}
