//! `[[ladder]]`.

use glam::Vec3;
use tintype_kernel::Text;

use super::Ladder;
use tintype_world::Color;
use tintype_world::level::{Draft, Reader, Section};
use tintype_world::mesh::{Kit, Mesh};
use tintype_world::registrar::Body;

const WOOD: Color = Color([0xb9, 0x7f, 0x4e]);

pub(super) fn read(reader: &mut Reader, section: &Section, name: Text) -> Option<Draft> {
    section.require("height", "4");
    let height = section.number_in("height", 0.5..=200.0).unwrap_or(1.0);
    let mut draft = reader.thing(section, name, Body::Fixed, &[height], || mesh(height))?;
    draft.object.color = section.color("color").unwrap_or(WOOD);
    // A short stretch of a long ladder is still a ladder.
    draft.object.works_above =
        section.number_in("works_above", 0.0..=1.0).unwrap_or((1.0 / height).min(0.5));
    draft.make_usable("climb");
    draft.pack(&Ladder::default(), reader.blobs());
    Some(draft)
}

/// Two rails that stand either side of the origin, with a rung about every 30 cm.
fn mesh(height: f32) -> Mesh {
    let rungs = (height / 0.3).round().max(1.0);
    let rail = |kit: Kit, x| kit.block([x, height / 2.0, 0.0], [0.06, height, 0.08], Vec3::ONE);
    let rung = |kit: Kit, i| {
        kit.block(
            [0.0, (i as f32 + 0.5) * height / rungs, 0.0],
            [0.6, 0.045, 0.045],
            Vec3::ONE * 0.8,
        )
    };
    (0..rungs as u32).fold([-0.3, 0.3].into_iter().fold(Kit::default(), rail), rung).finish()
}

#[cfg(test)]
mod tests {
    #[test]
    fn its_mesh_is_a_closed_solid() {
        let mesh = super::mesh(3.0);
        assert!(mesh.measure().closed && !mesh.has_sheets());
    }
}
