//! `[[light]]`.

use glam::Vec3;
use tintype_kernel::Text;

use crate::carrying::Portable;
use tintype_world::Color;
use tintype_world::level::{Draft, Reader, Section};
use tintype_world::mesh::{Corner, Material, Mesh, Primitive, Soup};
use tintype_world::motors::Motorised;
use tintype_world::registrar::{Body, Lamp, Object};

/// Unless a lamp says otherwise, its light ends where white would be this bright.
const FAINT: f32 = 0.004;
/// The faintest still shows across a dark room.
const ROOM: f32 = 16.0;

pub(super) fn read(reader: &mut Reader, section: &Section, name: Text) -> Option<Draft> {
    ["energy", "intensity", "strength"]
        .into_iter()
        .for_each(|key| section.mistaken(key, "a light's strength is its `watts`"));
    let mut lamp = Lamp::default();
    lamp.on = section.flag("on").unwrap_or(!section.has("power"));
    lamp.color = section.color("color").unwrap_or_default();
    lamp.watts = section.number_in("watts", 0.0..=1e9).unwrap_or(100.0);
    let usual_range = (lamp.watts * Lamp::BRIGHTNESS_A_WATT / FAINT).sqrt().clamp(ROOM, 1000.0);
    lamp.range = section.number_in("range", 0.01..=1000.0).unwrap_or(usual_range);
    lamp.cone = section.number_in("cone", 1.0..=180.0);
    lamp.blend = section.number_in("blend", 0.0..=1.0).unwrap_or(0.15);
    lamp.shadows = section.flag("shadows").unwrap_or(true);
    section.needs("blend", section.has("cone"), "a `cone`");

    let (carry, color) = (section.flag("carry").unwrap_or(false), lamp.color);
    let (body, radius) = if carry { (Body::Dynamic, 0.14) } else { (Body::None, 0.07) };
    // What nobody sees is too small to be cut in two.
    let is_unseen = section.flag("visible") == Some(false) && !carry;
    let radius = if is_unseen { 0.001 } else { radius };
    let measures = color.linear().extend(radius).to_array();
    let mut draft = reader.thing(section, name, body, &measures, || bulb(color, radius))?;
    draft.object.tags.push(Object::LAMP.into());
    if carry {
        draft.object.visible = true;
        Portable::fit(&mut draft, reader.blobs());
    }
    draft.pack(&lamp, reader.blobs());
    draft.notes.put(Motorised);
    Some(draft)
}

/// A globe with a flat foot, so that it does not roll away.
fn bulb(color: Color, radius: f32) -> Mesh {
    let (ball, mut soup) = (Primitive::Sphere.mesh(), Soup::default());
    let corner = |unit: Vec3| Corner {
        normal: unit.normalize(),
        ..Corner::at(unit.with_y(unit.y.max(-0.75)) * radius)
    };
    ball.surface().for_each(|triangle| soup.triangle(ball.positions(triangle).map(corner), 0));
    soup.finish(vec![Material { glow: color.linear() * 8.0, ..Material::default() }])
}
