//! Signs: boards with words in each player's language. They have no service, as they never change.

use glam::{Vec2, Vec3, vec3};
use tintype_kernel::Text;

use tintype_world::level::{Draft, LevelKind, Reader, Section};
use tintype_world::mesh::{Kit, Mesh};
use tintype_world::registrar::Body;
use tintype_world::words::Sign;
use tintype_world::{Color, GameBuilder, Mechanic, gallery};

/// `[[sign]]`.
pub struct Signs;

impl Mechanic for Signs {
    const NAME: &'static str = "sign";

    fn build(&self, game: &mut GameBuilder) {
        game.add(LevelKind::new("sign", read));
        game.add(gallery!["signs.toml", "signs.script"]);
    }
}

fn read(reader: &mut Reader, section: &Section, name: Text) -> Option<Draft> {
    section.require("text", "\"Mind the gap\"");
    let size = section.size("size").unwrap_or(Vec2::new(1.8, 0.9));
    let sign = Sign {
        words: section.phrase("text").unwrap_or_default(),
        size,
        board: section.color("color").unwrap_or(Color([0x2f, 0x4a, 0x52])),
        ink: section.color("ink").unwrap_or(Color([0xfa, 0xf4, 0xe6])),
    };
    let legs = section.number_in("legs", 0.0..=100.0).unwrap_or(0.0);
    let mut draft =
        reader.thing(section, name, Body::None, &[size.x, size.y, legs], || mesh(size, legs))?;
    draft.object.sign = Some(reader.blobs().put(sign));
    Some(draft)
}

/// A board about the origin that faces +Z, on two legs of some length.
fn mesh(size: Vec2, legs: f32) -> Mesh {
    const OAK: Vec3 = vec3(0.36, 0.22, 0.12);
    let board = Kit::default()
        .block([0.0; 3], [size.x + 0.1, size.y + 0.1, 0.06], OAK)
        .picture(Vec3::Z * 0.034, size / 2.0);
    let leg = |kit: Kit, side: f32| {
        kit.block(
            [side * size.x * 0.4, -(legs + size.y / 2.0) / 2.0, -0.04],
            [0.07, legs + size.y / 2.0, 0.07],
            OAK,
        )
    };
    [-1.0, 1.0].into_iter().filter(|_| legs > 0.0).fold(board, leg).finish()
}
