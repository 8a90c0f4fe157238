//! A camera's chain of nodes, with its wires checked.

use std::collections::{BTreeMap, BTreeSet};

use tintype_kernel::Text;
use tintype_replay::text::suggest;

use crate::camera::playbook::{Chain, Data, Feed, Step};
use crate::camera::{Catalog, Datum, NodeType};
use crate::level::{Findings, Reference, Section};

const MAX_STEPS: usize = 64;

/// Reads chains, and gathers what they name outside themselves.
pub(super) struct Chains<'a> {
    catalog: &'a Catalog,
    /// Objects' names and tags.
    pub targets: Vec<Reference>,
    /// Which chain mixes in which view.
    pub mixes: Vec<(Text, Reference)>,
    /// Views' names and tags, each with whether it may be a type of node instead.
    pub labels: Vec<(Reference, bool)>,
}

/// A wire that is still to be checked.
struct Wire {
    /// The node that takes it, unless a variable does.
    node: Option<Text>,
    /// How many nodes have run by then.
    position: usize,
    source: Reference,
    /// What takes it, and a value of the type that that needs.
    pin: (Text, Datum),
}

/// What has been read of one chain.
#[derive(Default)]
struct Reading {
    /// The parameters, the variables and each `NODE.OUTPUT`.
    sources: Data,
    nodes: Vec<Text>,
    wires: Vec<Wire>,
}

impl<'a> Chains<'a> {
    pub(super) fn new(catalog: &'a Catalog) -> Self {
        Self { catalog, targets: Vec::new(), mixes: Vec::new(), labels: Vec::new() }
    }

    pub(super) fn node_type(
        &self,
        Reference { name, span }: &Reference,
        findings: &Findings,
    ) -> Option<&'a NodeType> {
        let found = self.catalog.0.get(name);
        if found.is_none() {
            findings.error(
                span.clone(),
                format!("there is no node `{name}`; {}", suggest(name, self.catalog.0.keys())),
            );
        }
        found
    }

    pub(super) fn chain(&mut self, section: &Section, owner: &Text) -> Chain {
        section.require("nodes", "[{ node = \"pivot\" }, { node = \"player_rotation\" }]");
        let mut reading = Reading::default();
        let [parameters, variables] = ["parameters", "variables"].map(|key| {
            let data = section.section(key).map(|table| table.data()).unwrap_or_default();
            for (Reference { name, span }, value) in &data {
                if name.contains('.')
                    || reading.sources.insert(name.clone(), value.clone()).is_some()
                {
                    section.findings.error(
                        span.clone(),
                        format!("`{name}` needs a name of its own, with no `.` in it"),
                    );
                }
            }
            Data::from_iter(data.into_iter().map(|(key, value)| (key.name, value)))
        });
        let [setup, nodes] = ["setup", "nodes"].map(|key| {
            let steps = section.sections(key);
            if steps.len() > MAX_STEPS {
                section.error(key, format!("a chain has at most {MAX_STEPS} steps"));
            }
            steps
                .iter()
                .filter_map(|step| self.step(step, owner, &variables, &mut reading))
                .collect()
        });
        reading.check(section.findings);
        Chain { parameters, variables, setup, nodes }
    }

    /// A chain of one node, whose pins are the keys of a section that nobody has asked for.
    pub(super) fn of_one(&mut self, section: &Section, owner: &Text, kind: &str) -> Chain {
        let mut reading = Reading::default();
        let node = self.node(
            section,
            owner,
            kind.into(),
            Reference { name: kind.into(), span: section.span_of("do") },
            &mut reading,
        );
        reading.check(section.findings);
        Chain { nodes: Vec::from_iter(node), ..Chain::default() }
    }

    fn step(
        &mut self,
        section: &Section,
        owner: &Text,
        variables: &Data,
        reading: &mut Reading,
    ) -> Option<Step> {
        if let Some(variable) = section.reference("set") {
            section.require("to", "\"$pivot.speed\"");
            let value = section.datum("to")?;
            let to = reading.feed(
                None,
                Reference { span: section.span_of("to"), ..variable.clone() },
                value,
                variables,
                "variable",
                section.findings,
            )?;
            return Some(Step::Set { variable: variable.name, to });
        }
        section.require("node", "\"pivot\"");
        let (name, kind) = (section.reference("name"), section.reference("node"));
        let Some(kind) = kind else {
            section.data();
            return None;
        };
        self.node(section, owner, name.map_or(kind.name.clone(), |name| name.name), kind, reading)
    }

    fn node(
        &mut self,
        section: &Section,
        owner: &Text,
        name: Text,
        kind: Reference,
        reading: &mut Reading,
    ) -> Option<Step> {
        let (data, findings) = (section.data(), section.findings);
        let node_type = self.node_type(&kind, findings)?;
        if reading.nodes.contains(&name) || name.contains('.') {
            section.error("name", format!("another node of this chain is called `{name}`; give each a `name`, with no `.` in it"));
        }
        let mut pins = BTreeMap::new();
        for (pin, value) in data {
            let Some(feed) =
                reading.feed(Some(&name), pin.clone(), value, &node_type.pins, "pin", findings)
            else {
                continue;
            };
            if let Feed::Constant(Datum::Names(names)) = &feed {
                let references = names
                    .iter()
                    .map(|name| Reference { name: name.clone(), span: pin.span.clone() });
                match &*pin.name {
                    "view" => self.mixes.extend(references.map(|view| (owner.clone(), view))),
                    _ => self.targets.extend(references),
                }
            }
            pins.insert(pin.name, feed);
        }
        reading.sources.extend(
            node_type
                .outputs
                .iter()
                .map(|(output, value)| (format!("{name}.{output}").into(), value.clone())),
        );
        reading.nodes.push(name.clone());
        Some(Step::Node { name, kind: kind.name, pins })
    }
}

impl Reading {
    fn feed(
        &mut self,
        node: Option<&Text>,
        pin: Reference,
        value: Datum,
        known: &Data,
        what: &str,
        findings: &Findings,
    ) -> Option<Feed> {
        let wire = if let Datum::Names(names) = &value {
            names.first().and_then(|name| name.strip_prefix('$'))
        } else {
            None
        };
        let Some((wire, wanted)) = wire.zip(known.get(&pin.name)) else {
            return fits(&pin, &value, known, what, findings).then_some(Feed::Constant(value));
        };
        let source = Reference { name: wire.into(), span: pin.span };
        self.wires.push(Wire {
            node: node.cloned(),
            position: self.nodes.len(),
            source,
            pin: (pin.name, wanted.clone()),
        });
        Some(Feed::Wire(wire.into()))
    }

    fn check(&self, findings: &Findings) {
        let node_of =
            |wire: &Wire| wire.source.name.split_once('.').map(|(node, _)| Text::from(node));
        let mut takes = BTreeMap::<Text, Vec<Reference>>::new();
        for wire in &self.wires {
            if let Some((node, name)) = wire.node.clone().zip(node_of(wire)) {
                takes
                    .entry(node)
                    .or_default()
                    .push(Reference { name, span: wire.source.span.clone() });
            }
        }
        for wire @ Wire { source: Reference { name, span }, pin: (pin, wanted), .. } in &self.wires
        {
            let is_early =
                node_of(wire).is_some_and(|node| !self.nodes[..wire.position].contains(&node));
            let message = match self.sources.get(name) {
                None => {
                    format!("`${name}` is wired to nothing; {}", suggest(name, self.sources.keys()))
                }
                Some(given) if given.type_name() != wanted.type_name() => format!(
                    "`{pin}` takes {}, and `${name}` is {}",
                    wanted.type_name(),
                    given.type_name()
                ),
                Some(_) if !is_early => continue,
                Some(_) => match wire.node.as_ref().and_then(|node| cycle_from(node, &takes)) {
                    Some((names, _)) => format!(
                        "these nodes form a cycle: {names}; a variable can carry a value to the next tick"
                    ),
                    None => format!(
                        "`${name}` is of a node that runs later; move that up, or `set` a variable after it"
                    ),
                },
            };
            findings.error(span.clone(), message);
        }
    }
}

/// Whether there is such a pin, parameter or variable, and it takes this type. If not, that is reported.
pub(super) fn fits(
    Reference { name, span }: &Reference,
    value: &Datum,
    known: &Data,
    what: &str,
    findings: &Findings,
) -> bool {
    let message = match known.get(name) {
        Some(wanted) if wanted.type_name() == value.type_name() => return true,
        Some(wanted) => format!(
            "the {what} `{name}` takes {}, and this is {}",
            wanted.type_name(),
            value.type_name()
        ),
        None => format!("there is no {what} `{name}`; {}", suggest(name, known.keys())),
    };
    findings.error(span.clone(), message);
    false
}

/// A way from one name back to itself, in words, and its last link.
pub(super) fn cycle_from<'a>(
    start: &Text,
    links: &'a BTreeMap<Text, Vec<Reference>>,
) -> Option<(String, &'a Reference)> {
    let (mut pending, mut seen) = (vec![(start, format!("`{start}`"))], BTreeSet::new());
    while let Some((from, way)) = pending.pop() {
        for link in links.get(from).into_iter().flatten() {
            let way = format!("{way} → `{}`", link.name);
            if link.name == *start {
                return Some((way, link));
            }
            pending.extend(seen.insert(&link.name).then_some((&link.name, way)));
        }
    }
    None
}
