//! `[[lantern]]`.

use glam::vec3;
use tintype_kernel::Text;

use super::Lantern;
use crate::carrying::Portable;
use tintype_world::level::{Draft, Reader, Section};
use tintype_world::mesh::{Kit, Mesh};
use tintype_world::registrar::Body;

pub(super) fn read(reader: &mut Reader, section: &Section, name: Text) -> Option<Draft> {
    section.require("reveals", "\"hidden\"");
    let (reveals, radius) = (
        section.reference("reveals"),
        section.number_in("radius", 0.1..=1000.0).or(section.radius()).unwrap_or(5.0),
    );
    reveals.iter().for_each(|tag| reader.require_tag(tag.clone()));
    let lantern = Lantern {
        name: name.clone(),
        reveals: reveals.map(|tag| tag.name).unwrap_or_default(),
        radius,
    };
    let carry = section.flag("carry").unwrap_or(true);
    let body = if carry { Body::Dynamic } else { Body::Fixed };
    let mut draft = reader.thing(section, name, body, &[], mesh)?;
    if carry {
        Portable::fit(&mut draft, reader.blobs());
    }
    draft.pack(&lantern, reader.blobs());
    Some(draft)
}

/// A lantern about the origin.
fn mesh() -> Mesh {
    let lid = |kit: Kit, y: f32| kit.block([0.0, y, 0.0], [0.26, 0.04, 0.26], Kit::INK);
    let bar = |kit: Kit, [x, z]: [f32; 2]| kit.block([x, 0.0, z], [0.025, 0.32, 0.025], Kit::INK);
    let cage = [-0.16, 0.16].into_iter().fold(Kit::default().flame(vec3(0.19, 0.3, 0.19)), lid);
    [[0.1, 0.1], [0.1, -0.1], [-0.1, 0.1], [-0.1, -0.1]]
        .into_iter()
        .fold(cage, bar)
        .block([0.0, 0.2, 0.0], [0.1, 0.06, 0.1], Kit::INK)
        .finish()
}
