//! `[[view]]`, `[[view_modifier]]`, `[[view_action]]` and `[[view_patch]]`.

mod chains;
mod verbs;

use std::collections::BTreeMap;

use tintype_kernel::Text;
use tintype_level::{Bundle, Document};

use super::Catalog;
use super::playbook::{
    BuiltInViews, Chain, Entry, KnownViews, Manner, Modifier, Patch, Playbook, Role, Seam, Term,
    Transition, View,
};
use crate::level::{self, Findings, Reader, Reference, Section, suggest};
use crate::{Game, Source};
use chains::{Chains, cycle_from};

pub(super) use verbs::add_verbs;

const ACTIONS: [&str; 3] = ["move_to", "turn_to", "level"];

impl BuiltInViews {
    /// Reads `[[view]]`s, as a level would write them.
    ///
    /// # Panics
    /// If they have an error.
    pub fn parse(toml: &str) -> Self {
        let bundle = Bundle::alone(Source::new("views.toml", toml));
        let findings = Findings::new(&bundle);
        let document = Document::new(&findings).unwrap_or_else(|problem| panic!("{problem}"));
        let playbook =
            entries(&Game::default(), &document.top(), &mut Chains::new(&Catalog::default()));
        let [errors, _] = findings.take_problems();
        assert!(errors.is_empty(), "{}", crate::Problems(errors));
        Self(playbook.into())
    }
}

pub(super) fn read(reader: &mut Reader, top: &Section) {
    let (game, catalog) = (reader.game(), &Catalog::of(reader.game()));
    let mut chains = Chains::new(catalog);
    let own = entries(game, top, &mut chains);
    reader.playbook = (!own.0.is_empty()).then(|| reader.blobs().put(own.clone()));
    let playbook = KnownViews { level: own.into(), game: game.clone() };
    chains.targets.into_iter().for_each(|target| reader.require(target));
    let mut mixes = BTreeMap::<Text, Vec<Reference>>::new();
    for (from, to) in chains.mixes {
        check_view(&playbook, &to, top.findings);
        mixes.entry(from).or_default().push(to);
    }
    if let Some((names, closing)) = mixes.keys().find_map(|name| cycle_from(name, &mixes)) {
        top.findings.error(
            closing.span.clone(),
            format!("these views mix one another in a cycle: {names}"),
        );
    }
    for (Reference { name, span }, may_be_node) in chains.labels {
        let views = playbook.names().filter_map(|name| Some((name, playbook.view(name)?)));
        let known = std::collections::BTreeSet::from_iter(
            views
                .flat_map(|(name, view)| view.tags.iter().chain([name]))
                .chain(catalog.0.keys().filter(|_| may_be_node)),
        );
        if !known.contains(&name) {
            top.findings.error(
                span,
                format!("no view has the name or tag `{name}`; {}", suggest(&name, known)),
            );
        }
    }
    reader.notes.put(playbook);
}

/// Reports it if neither a level nor its game has a view of this name.
pub fn require_view(reader: &Reader, view: &Reference) {
    check_view(reader.notes.get().unwrap_or(&KnownViews::default()), view, reader.findings);
}

fn check_view(playbook: &KnownViews, Reference { name, span }: &Reference, findings: &Findings) {
    if playbook.view(name).is_none() {
        findings.error(
            span.clone(),
            format!("no `[[view]]` is called `{name}`; {}", suggest(name, playbook.names())),
        );
    }
}

fn entries(game: &Game, top: &Section, chains: &mut Chains) -> Playbook {
    type Read = fn(&Section, &Text, &mut Chains) -> Role;
    let kinds: [(_, Read); 4] = [
        ("view", view),
        ("view_modifier", modifier),
        ("view_action", action),
        ("view_patch", patch),
    ];
    let mut playbook = Playbook::default();
    for (kind, role) in kinds {
        for (index, section) in top.sections(kind).iter().enumerate() {
            let name = section.name(kind, index);
            let term = Term {
                opening: section.flag("opening").unwrap_or(false),
                ticks: section.ticks("seconds"),
                until: level::conditions(game, section, "until").pop(),
                skippable: section.flag("skippable").unwrap_or(false),
            };
            if playbook
                .0
                .insert(name.clone(), Entry { role: role(section, &name, chains), term })
                .is_some()
            {
                section.error(
                    "name",
                    format!("another view, modifier, action or patch is called `{name}`"),
                );
            }
        }
    }
    playbook
}

fn view(section: &Section, name: &Text, chains: &mut Chains) -> Role {
    let transition = |key| {
        let section = section.section(key)?;
        let manner = section.choice("kind", Manner::ALL, Manner::name).unwrap_or_default();
        section.needs("via", manner == Manner::Spline, "`kind = \"spline\"`");
        Some(Transition {
            manner,
            ticks: section.ticks("seconds").unwrap_or(60),
            via: section.places("via").unwrap_or_default(),
        })
    };
    let enter = transition("enter").unwrap_or(Transition { ticks: 60, ..Transition::default() });
    Role::View(View {
        chain: chains.chain(section, name),
        tags: section.references("tags").into_iter().map(|tag| tag.name).collect(),
        leave: transition("leave").unwrap_or_else(|| Transition {
            via: enter.via.iter().rev().copied().collect(),
            ..enter.clone()
        }),
        enter,
        keeps_pose: section.flag("keep_pose").unwrap_or(false),
    })
}

fn modifier(section: &Section, _: &Text, chains: &mut Chains) -> Role {
    section.require("of", "\"player\"");
    section.require("node", "\"pivot\"");
    let (of, kind, values) = (
        section.reference("of"),
        section.reference("node"),
        section.section("set").map(|set| set.data()).unwrap_or_default(),
    );
    chains.labels.extend(of.clone().map(|of| (of, false)));
    let pins =
        kind.as_ref().and_then(|kind| chains.node_type(kind, section.findings)).map(|node_type| {
            values
                .into_iter()
                .filter(|(pin, value)| {
                    chains::fits(pin, value, &node_type.pins, "pin", section.findings)
                })
                .map(|(pin, value)| (pin.name, value))
                .collect()
        });
    let [of, kind] =
        [of, kind].map(|reference| reference.map(|reference| reference.name).unwrap_or_default());
    Role::Modifier(Modifier {
        of,
        kind,
        priority: section.number("priority").unwrap_or(0.0),
        pins: pins.unwrap_or_default(),
    })
}

fn action(section: &Section, name: &Text, chains: &mut Chains) -> Role {
    section.require("do", "\"turn_to\"");
    let seam = match ["before", "after"].map(|key| {
        section.reference(key).inspect(|label| chains.labels.push((label.clone(), true)))
    }) {
        [None, None] => Seam::Last,
        [Some(before), None] => Seam::Before(before.name),
        [None, Some(after)] => Seam::After(after.name),
        [Some(_), Some(_)] => {
            section.error("after", "an action runs `before` or `after` something, not both");
            Seam::Last
        }
    };
    let fading = fading(section);
    let kind = section.choice("do", &ACTIONS, |action| action).unwrap_or(ACTIONS[0]);
    Role::Patch(Patch { chain: chains.of_one(section, name, kind), seam, ..fading })
}

fn patch(section: &Section, name: &Text, chains: &mut Chains) -> Role {
    Role::Patch(Patch { chain: chains.chain(section, name), ..fading(section) })
}

fn fading(section: &Section) -> Patch {
    let [fade_in_ticks, fade_out_ticks] =
        ["fade_in", "fade_out"].map(|key| section.ticks(key).unwrap_or(30));
    Patch { chain: Chain::default(), seam: Seam::Last, fade_in_ticks, fade_out_ticks }
}
