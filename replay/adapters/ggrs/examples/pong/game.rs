//! Pong with a dozen balls, and two faults that can be switched on.

use std::collections::HashMap;
use std::net::SocketAddr;

use ggrs::{Config, GgrsRequest, PredictRepeatLast};
use serde::Serialize;
use tintype_replay::Notes;

pub(crate) const GUST_FRAMES: u32 = 45;

pub(crate) struct Pong;

impl Config for Pong {
    /// Down, still or up.
    type Input = i8;
    type InputPredictor = PredictRepeatLast;
    type State = Court;
    type Address = SocketAddr;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fault {
    None,
    /// The balls draw their random numbers in a `HashMap`'s order, which is another in each process.
    HashOrder,
    /// A ball's spin is left out of what a rollback restores.
    Unsaved,
}

#[derive(Clone, Serialize)]
pub(crate) struct Court {
    pub frame: u32,
    seed: u64,
    score: [u32; 2],
    paddles: [Paddle; 2],
    balls: HashMap<u32, Ball>,
    #[serde(skip)]
    fault: Fault,
}

#[derive(Clone, Serialize)]
struct Paddle {
    pos: Point,
}

#[derive(Clone, Serialize)]
struct Ball {
    pos: Point,
    vel: Point,
    spin: f64,
}

#[derive(Clone, Copy, Serialize)]
struct Point {
    x: f64,
    y: f64,
}

impl Court {
    pub(crate) fn new(fault: Fault) -> Self {
        let ball = |id: u32| {
            let (lane, way) = (f64::from(id) - 5.5, if id.is_multiple_of(2) { 1.0 } else { -1.0 });
            (
                id,
                Ball {
                    pos: Point { x: 0.0, y: lane },
                    vel: Point { x: way * (0.4 + lane / 32.0), y: 0.0 },
                    spin: 0.0,
                },
            )
        };
        let paddles = [-10.0, 10.0].map(|x| Paddle { pos: Point { x, y: 0.0 } });
        Self {
            frame: 0,
            seed: 1,
            score: [0; 2],
            paddles,
            balls: (0..12).map(ball).collect(),
            fault,
        }
    }

    pub(crate) fn handle(&mut self, request: GgrsRequest<Pong>, notes: &Notes) {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                cell.save(frame, Some(self.clone()), None)
            }
            GgrsRequest::LoadGameState { cell, .. } => {
                self.load(cell.load().expect("it was saved"))
            }
            GgrsRequest::AdvanceFrame { inputs } => self.step([inputs[0].0, inputs[1].0], notes),
        }
    }

    fn load(&mut self, mut saved: Self) {
        if self.fault == Fault::Unsaved {
            saved.balls.iter_mut().for_each(|(id, ball)| ball.spin = self.balls[id].spin);
        }
        *self = saved;
    }

    fn step(&mut self, inputs: [i8; 2], notes: &Notes) {
        self.frame += 1;
        for (paddle, input) in self.paddles.iter_mut().zip(inputs) {
            paddle.pos.y = (paddle.pos.y + f64::from(input) / 4.0).clamp(-6.0, 6.0);
        }
        let mut balls = Vec::from_iter(&mut self.balls);
        if self.fault != Fault::HashOrder {
            balls.sort_by_key(|(id, _)| **id);
        }
        for (id, ball) in balls {
            if self.frame.is_multiple_of(GUST_FRAMES) {
                self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                ball.vel.y = f64::from((self.seed >> 48) as i16) / 131_072.0;
                notes.note("gust", format_args!("on ball {id}"));
            }
            ball.pos = Point { x: ball.pos.x + ball.vel.x, y: ball.pos.y + ball.vel.y + ball.spin };
            if ball.pos.y.abs() > 8.0 {
                (ball.pos.y, ball.vel.y) = (ball.pos.y.clamp(-8.0, 8.0), -ball.vel.y);
            }
            let side = usize::from(ball.pos.x > 0.0);
            let off_centre = ball.pos.y - self.paddles[side].pos.y;
            if ball.pos.x.abs() > 10.0 && off_centre.abs() < 4.0 {
                (ball.pos.x, ball.vel.x, ball.spin) =
                    (self.paddles[side].pos.x, -ball.vel.x, off_centre / 64.0);
                notes.cause(format_args!("balls[{id}]"), format_args!("paddle {side} hit it"));
            } else if ball.pos.x.abs() > 10.0 {
                (ball.pos.x, self.score[1 - side]) = (0.0, self.score[1 - side] + 1);
                notes.note("goal", format_args!("for {} with ball {id}", 1 - side));
            }
        }
    }
}
