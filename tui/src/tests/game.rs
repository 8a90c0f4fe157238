//! A tiny game to record: a walker in a yard, who kicks, drops and burns crates.

use std::path::Path;

use tintype_kernel::{
    Blobs, Command, Context, Controls, Declaration, Handled, Input, Inputs, Kernel, KernelBuilder,
    Kind, Message, Phase, PlayerId, PlayerInput, Row, RowId, Service, State, Text, Tick, row,
};
use tintype_replay::{Header, Pace, Recorder, Recording, Session, SessionOptions};

use crate::{Cartographer, Map, Marker, RowRef, Shape};

pub(super) const KICK: u32 = 1;
pub(super) const DROP: u32 = 2;
pub(super) const BURN: u32 = 4;
pub(super) const TRIP: u32 = 8;

row! {
    #[derive(Default)]
    struct Walker in "walkers" {
        place: [f32; 2],
    }
}

row! {
    struct Crate in "crates" {
        name: Text,
        place: [f32; 2],
        kicks: u32,
        fragile: bool,
    }
}

row! {
    #[derive(Default)]
    struct Score in "scores" {
        points: u32,
    }
}

struct Shove(RowId);

impl Message for Shove {
    const NAME: &'static str = "shove";

    fn detail(&self) -> Option<String> {
        Some(format!("crate {}", self.0))
    }
}

struct Legs;

impl Service for Legs {
    const NAME: &'static str = "legs";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Walker>().on(|_, PlayerInput { input, player, .. }, cx| {
            assert!(input.buttons & TRIP == 0, "tripped over a rake");
            let [x, y] = cx.get::<Walker>((*player).into()).unwrap_or_default().place;
            cx.put((*player).into(), &Walker { place: [x + input.axes[0] as f32 / 16.0, y] });
            if input.buttons & KICK != 0 {
                cx.send_in(Phase::Physics, Shove(RowId(2)));
            }
            Ok(())
        });
    }
}

struct Yard;

impl Service for Yard {
    const NAME: &'static str = "yard";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Crate>().on(Self::commanded).on(Self::pressed).on(|_, Shove(id), cx| {
            cx.edit(*id, |shoved: &mut Crate| {
                shoved.place[1] += 0.5;
                shoved.kicks += 1;
            });
            cx.note_moment("crate kicked");
            Ok(())
        });
    }
}

impl Yard {
    fn commanded(&mut self, command: &Command, cx: &mut Context) -> Handled {
        for id in 1..=command.argument_of::<u64>("stock").unwrap_or(0) {
            Self::add(cx, RowId(id), &format!("crate~{id}"));
        }
        if let Some(name) = command.argument_of::<Text>("deliver") {
            Self::add(cx, RowId::of_name(&name), &name);
            cx.note_moment(&name);
        }
        Ok(())
    }

    fn pressed(&mut self, PlayerInput { input, .. }: &PlayerInput, cx: &mut Context) -> Handled {
        if input.buttons & DROP != 0 {
            Self::add(cx, RowId(16_777_217), "barrel");
        }
        if input.buttons & BURN != 0 {
            cx.remove::<Crate>(RowId(1));
        }
        Ok(())
    }

    fn add(cx: &mut Context, id: RowId, name: &str) {
        let place = [(id.0 % 4 * 3) as f32, (id.0 % 3) as f32 * 3.0 - 3.0];
        cx.put(id, &Crate { name: name.into(), place, kicks: 0, fragile: id.0 == 3 });
    }
}

/// Keeps the score, and rewinds to the tick on the second axis.
struct Referee;

impl Service for Referee {
    const NAME: &'static str = "referee";
    const KIND: Kind = Kind::Session;

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Score>().watch::<Crate>(Crate::kicks.only(), |_, _, cx| {
            let points = cx.get::<Score>(RowId::ONLY).unwrap_or_default().points + 1;
            cx.put(RowId::ONLY, &Score { points });
            Ok(())
        });
        service.on(|_, PlayerInput { input, .. }, cx| {
            if input.axes[1] > 0 {
                cx.rewind_to(Tick(input.axes[1] as u64));
            }
            Ok(())
        });
    }
}

pub(super) fn game() -> KernelBuilder {
    let controls = Controls {
        buttons: ["kick", "drop", "burn"].map(Text::from).into(),
        axes: ["walk", "rewind"].map(Text::from).into(),
    };
    Kernel::builder().service(|| Legs).service(|| Yard).service(|| Referee).controls(controls)
}

/// Another version of the game, whose crates have other fields, and which has another table.
pub(super) fn sequel() -> KernelBuilder {
    row! {
        struct Crate in "crates" {
            mass: f32,
            name: Text,
            kicks: u32,
        }
    }

    row! {
        struct Cloud in "clouds" {
            height: f32,
        }
    }

    struct Yard;

    impl Service for Yard {
        const NAME: &'static str = "yard";

        fn declare(service: &mut Declaration<Self>) {
            service.owns::<Cloud>().owns::<Crate>().on(|_, _: &Command, cx| {
                cx.put(RowId(1), &Crate { mass: 2.5, name: "crate~1".into(), kicks: 7 });
                Ok(())
            });
        }
    }

    Kernel::builder().service(|| Yard)
}

/// What the player does, tick by tick.
#[derive(Clone)]
pub(super) struct Script {
    pub level: &'static str,
    pub ticks: Vec<Inputs>,
    pub mark: Option<(Tick, &'static str)>,
}

impl Script {
    /// Stocks the yard, and walks to the right.
    pub(super) fn stroll(crates: u64, ticks: usize) -> Self {
        let walking = Inputs::of(PlayerId(0), Input { buttons: 0, axes: [1, 0, 0, 0] });
        let mut ticks = vec![walking; ticks];
        ticks[0].commands.push(Command::new("stock", &crates));
        Self { level: "yard", ticks, mark: None }
    }

    /// 240 ticks with some of everything. Those from 81 to 150 are abandoned.
    pub(super) fn eventful() -> Self {
        let mut script = Self::stroll(3, 241);
        script.mark = Some((Tick(60), "gate"));
        script.input(30).buttons = KICK;
        script.input(45).buttons = DROP;
        script.input(100).buttons = BURN;
        script.input(150).axes = [0, 120, 0, 0];
        script.input(151).axes = [0, 80, 0, 0];
        script.input(200).buttons = TRIP;
        script
    }

    pub(super) fn input(&mut self, tick: usize) -> &mut Input {
        self.ticks[tick].players.get_mut(&PlayerId(0)).unwrap()
    }

    /// Plays it, going on after any crash.
    pub(super) fn record(&self, game: KernelBuilder, path: &Path) -> Recording {
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
            let kernel = game.build().unwrap();
            let header = Header::new("yard", 1, self.level);
            let file =
                Recorder::create(path, header, &kernel, Pace::Patient).unwrap().with_timings();
            let mut session = Session::new(kernel, SessionOptions::default(), Some(file));
            for inputs in &self.ticks {
                let tick = session.step(inputs.clone()).await.ok().map(|entry| entry.record.tick);
                if let Some((_, name)) = self.mark.filter(|(at, _)| Some(*at) == tick) {
                    session.mark(name);
                }
            }
            session.finish().unwrap();
        });
        Recording::open(path).unwrap()
    }
}

pub(super) struct Surveyor;

impl Cartographer for Surveyor {
    fn map(&self, state: &State, _: &Blobs) -> Map {
        let state = state.conformed(&game().schema());
        let mut map = Map::default();
        map.shapes.push(Shape::new(rectangle([5.0, 0.0], [7.0, 5.0]), [120; 3]));
        for (row, Crate { place, .. }) in state.rows::<Crate>().iter() {
            let shape = Shape::new(rectangle(place, [0.8; 2]), [200, 150, 80]);
            map.shapes.push(shape.of(RowRef { table: Crate::TABLE, row }));
        }
        for (row, Walker { place }) in state.rows::<Walker>().iter() {
            let marker = Marker::new(place, '@', "you", [90, 200, 90]);
            map.markers.push(marker.of(RowRef { table: Walker::TABLE, row }));
        }
        map
    }
}

pub(super) fn rectangle([x, y]: [f32; 2], [dx, dy]: [f32; 2]) -> Vec<[[f32; 2]; 2]> {
    let corners = [[x - dx, y - dy], [x + dx, y - dy], [x + dx, y + dy], [x - dx, y + dy]];
    (0..4).map(|i| [corners[i], corners[(i + 1) % 4]]).collect()
}
