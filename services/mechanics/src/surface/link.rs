//! Follows the names that a level's surfaces give.

use std::ops::Range;

use super::{Kind, Surface};
use tintype_world::level::{Draft, Reader, Reference, Section, suggest};
use tintype_world::photo::Camera;

/// The note on a surface of what it names.
#[derive(Clone, Default)]
pub(super) struct Links {
    /// A portal's partner, or a monitor's camera.
    pub source: Option<Reference>,
    pub switch: Option<Reference>,
    /// The rows that its conditions name.
    pub rows: Vec<Reference>,
    /// Where a partner would be named.
    pub span: Option<Range<usize>>,
}

/// Checks what the surfaces name, and gives each its source. A portal that names no partner leads to
/// the first that names it.
pub(super) fn link(reader: &mut Reader, _: &Section) {
    let noted = reader
        .drafts
        .iter()
        .enumerate()
        .filter_map(|(i, draft)| Some((i, draft.notes.get::<Links>()?.clone())));
    let (surfaces, blobs, findings) = (Vec::from_iter(noted), reader.blobs(), reader.findings);
    let is_portal = |draft: &Draft| {
        draft.unpack::<Surface>(blobs).is_some_and(|surface| surface.kind == Kind::Portal)
    };
    for (own, links) in &surfaces {
        links.rows.iter().for_each(|row| reader.expect(row));
        if let Some(switch) = links.switch.as_ref().and_then(|switch| reader.find(switch)) {
            reader.drafts[switch].make_usable("switch");
        }
        let (drafts, name) = (&reader.drafts, &reader.drafts[*own].object.name);
        let source = match (&links.source, is_portal(&drafts[*own])) {
            (Some(to), true) => {
                if reader.find(to).is_some_and(|partner| !is_portal(&drafts[partner])) {
                    findings.error(to.span.clone(), format!("`{}` is not a `[[portal]]`", to.name));
                }
                Some(to.name.clone())
            }
            (Some(Reference { name, span }), false) => {
                let cameras = drafts
                    .iter()
                    .filter(|draft| draft.has::<Camera>(blobs))
                    .map(|draft| &draft.object.name);
                if !cameras.clone().any(|camera| camera == name) {
                    let suggestion = suggest(name, cameras);
                    findings.error(
                        span.clone(),
                        format!(
                            "no `[[camera]]` with a `position` is called `{name}`; {suggestion}"
                        ),
                    );
                }
                Some(name.clone())
            }
            (None, true) => {
                let partner = surfaces.iter().find(|(other, links)| {
                    links.source.as_ref().is_some_and(|to| to.name == *name)
                        && is_portal(&drafts[*other])
                });
                if partner.is_none() {
                    findings.error(links.span.clone(), format!("the portal `{name}` has no partner: give it `to = \"NAME\"`, or have another lead to it"));
                }
                partner.map(|(partner, _)| drafts[*partner].object.name.clone())
            }
            (None, false) => continue,
        };
        if let Some(surface) = drafts[*own].unpack(blobs) {
            reader.drafts[*own].pack(&Surface { source, ..surface }, blobs);
        }
    }
}
