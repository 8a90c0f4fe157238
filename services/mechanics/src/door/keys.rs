//! `[[door]]`.

use glam::{Vec2, Vec3};
use tintype_kernel::Text;

use super::Door;
use tintype_world::Color;
use tintype_world::level::{Draft, Reader, Section};
use tintype_world::mesh::{Kit, Mesh};
use tintype_world::motors::Motorised;
use tintype_world::registrar::Body;

const WOOD: Color = Color([0xb9, 0x7f, 0x4e]);

pub(super) fn read(reader: &mut Reader, section: &Section, name: Text) -> Option<Draft> {
    let size = section.size("size").unwrap_or(Vec2::new(1.2, 2.2));
    let [inward, outward] =
        ["inward", "outward"].map(|key| section.number_in(key, 0.0..=180.0).unwrap_or(100.0));
    let door = Door {
        inward,
        outward,
        push: section.number_in("push", 1.0..=360.0).unwrap_or(100.0),
        speed: section.number_in("speed", 1.0..=720.0).unwrap_or(200.0),
        locked: section.flag("locked").unwrap_or(section.has("power")),
        ..Door::default()
    };
    let mut draft = reader.thing(section, name, Body::Fixed, &size.to_array(), || mesh(size))?;
    draft.object.color = section.color("color").unwrap_or(WOOD);
    draft.make_usable("push");
    draft.pack(&door, reader.blobs());
    draft.notes.put(Motorised);
    Some(draft)
}

/// A leaf that stands on its hinge at the origin, and reaches along +X.
fn mesh(Vec2 { x: width, y: height }: Vec2) -> Mesh {
    let panel = |kit: Kit, [middle, share]: [f32; 2]| {
        kit.block(
            [width / 2.0, height * middle, 0.0],
            [width * 0.68, height * share, 0.1],
            Vec3::ONE * 0.7,
        )
    };
    let leaf =
        Kit::default().block([width / 2.0, height / 2.0, 0.0], [width, height, 0.08], Vec3::ONE);
    [[0.25, 0.32], [0.7, 0.42]]
        .into_iter()
        .fold(leaf, panel)
        .block([width * 0.91, height * 0.46, 0.0], [width * 0.05, 0.14, 0.16], Kit::AMBER)
        .finish()
}

#[cfg(test)]
mod tests {
    #[test]
    fn its_mesh_is_a_closed_solid() {
        let mesh = super::mesh(glam::Vec2::ONE);
        assert!(mesh.measure().closed && !mesh.has_sheets());
    }
}
