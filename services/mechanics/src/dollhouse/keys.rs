//! `[[dollhouse]]`.

use glam::Vec3;
use tintype_kernel::Text;
use tintype_world::level::{Draft, Reader, Section};
use tintype_world::mesh::Kit;
use tintype_world::registrar::{Body, Object};

use super::Dollhouse;

const THICKNESS: f32 = 0.06;

pub(super) fn read(reader: &mut Reader, section: &Section, name: Text) -> Option<Draft> {
    section.require("room", "[12, 4, 12]");
    let room = section.vector("room").unwrap_or(Vec3::ONE);
    if room.min_element() <= 0.0 {
        section.error("room", "each side of a `room` must be longer than 0");
    }
    let ratio = section.number_in("ratio", 2.0..=1000.0).unwrap_or(10.0);
    let floor = section.vector("floor").unwrap_or(section.pose().position.with_y(0.0));
    // It lies below a floor of up to a metre, with a rim to spare.
    let (size, top) = ((room / ratio + 0.1).with_y(THICKNESS), -1.0 / ratio);
    let board = || {
        Kit::default().block([0.0, top - THICKNESS / 2.0, 0.0], size.to_array(), Kit::INK).finish()
    };
    let mut draft =
        reader.thing(section, name.clone(), Body::Fixed, &[size.x, size.z, top], board)?;
    draft.object = Object { photographable: false, cuttable: false, marked: false, ..draft.object };
    draft.pack(&Dollhouse { name, floor, room, ratio }, reader.blobs());
    Some(draft)
}
