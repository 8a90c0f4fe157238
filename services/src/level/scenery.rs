//! `[[sign]]` and `[[lantern]]`.

use glam::Vec2;
use tintype_kernel::Text;

use super::links::Draft;
use super::props::Pattern;
use super::read::Reader;
use super::section::Section;
use crate::Color;
use crate::lantern::Lantern;
use crate::mesh::fittings;
use crate::registrar::Body;
use crate::words::Sign;

impl Reader<'_, '_> {
    pub(super) fn sign(&mut self, section: &Section, name: Text) -> Option<Draft> {
        section.require("text", "\"Mind the gap\"");
        let size = section.size("size").unwrap_or(Vec2::new(1.8, 0.9));
        let sign = Sign {
            words: section.phrase("text").unwrap_or_default(),
            size,
            board: section.color("color").unwrap_or(Color([0x2f, 0x4a, 0x52])),
            ink: section.color("ink").unwrap_or(Color([0xfa, 0xf4, 0xe6])),
        };
        let legs = section.number_in("legs", 0.0..=100.0).unwrap_or(0.0);
        let mut draft = self.fitting(
            section,
            name,
            Body::None,
            Pattern::new("sign", [size.x, size.y, legs]),
            || fittings::sign(size, legs),
        )?;
        draft.object.sign = Some(self.cache.blobs.put(sign));
        Some(draft)
    }

    pub(super) fn lantern(&mut self, section: &Section, name: Text) -> Option<Draft> {
        section.require("reveals", "\"hidden\"");
        let (reveals, radius) = (
            section.reference("reveals"),
            section.number_in("radius", 0.1..=1000.0).unwrap_or(5.0),
        );
        self.wiring.tags.extend(reveals.clone());
        let lantern = Lantern {
            name: name.clone(),
            reveals: reveals.map(|tag| tag.name).unwrap_or_default(),
            radius,
        };
        let carry = section.flag("carry").unwrap_or(true);
        let body = if carry { Body::Dynamic } else { Body::Fixed };
        let draft = self.fitting(
            section,
            name,
            body,
            Pattern::new("lantern", [f32::from(carry)]),
            fittings::lantern,
        )?;
        self.packed(if carry { self.portable(draft)? } else { draft }, &lantern)
    }
}
