//! Running chains of nodes.

use std::collections::BTreeMap;

use tintype_kernel::{Text, WorldTick};

use super::Outlook;
use super::node::{Catalog, Gizmo, Node, Run, Shot};
use super::playbook::{Chain, Data, Feed, KnownViews, Modifier, Patch, Role, Seam, Step};
use super::rows::Cue;
use crate::player::Player;
use tintype_geometry::curve::ease;

/// All that is the same for every node in a tick.
pub(super) struct Scene<'a> {
    pub outlook: Outlook<'a>,
    pub player: Player,
    pub now: WorldTick,
    pub playbook: &'a KnownViews,
    pub catalog: &'a Catalog,
    /// Oldest first.
    pub cues: &'a [Cue],
}

impl Scene<'_> {
    fn cue(&self, name: &str) -> Option<&Cue> {
        self.cues.iter().find(|cue| &*cue.name == name)
    }

    /// The modifiers that are on for a view, with the one that wins last.
    fn modifiers(&self, name: &Text, tags: &[Text]) -> Vec<Modifier> {
        let modifier = |cue: &Cue| match &self.playbook.get(&cue.name)?.role {
            Role::Modifier(modifier)
                if cue.on && (modifier.of == *name || tags.contains(&modifier.of)) =>
            {
                Some(modifier.clone())
            }
            _ => None,
        };
        let mut modifiers = Vec::from_iter(self.cues.iter().filter_map(modifier));
        modifiers.sort_by(|a, b| a.priority.total_cmp(&b.priority));
        modifiers
    }

    fn patch(&self, name: &str) -> Option<&Patch> {
        if let Role::Patch(patch) = &self.playbook.get(name)?.role { Some(patch) } else { None }
    }
}

/// The pose after one node.
pub(super) struct Trace {
    /// As `VIEW/NODE`.
    pub name: Text,
    pub shot: Shot,
    pub gizmo: Gizmo,
}

struct Link {
    path: Text,
    node: Box<dyn Node>,
    pins: Data,
    outputs: Data,
}

/// A chain that has been activated.
struct Rig {
    /// The pose that it was activated at, and then what its set-up nodes made of that.
    start: Shot,
    activated_at: Shot,
    age_ticks: u64,
    variables: Data,
    links: BTreeMap<Text, Link>,
    modifiers: Vec<Modifier>,
    is_set_up: bool,
}

/// The views and patches that are alive.
#[derive(Default)]
pub(super) struct ActiveViews {
    /// Each is taken out while it runs.
    rigs: BTreeMap<Text, Box<Rig>>,
    /// How far each patch has faded in.
    weights: Vec<(Text, f32)>,
    /// Of the views that have been evaluated in this tick.
    shots: BTreeMap<Text, Shot>,
    pub traces: Vec<Trace>,
    /// Whether a modifier has come or gone for one of them.
    pub rebuilt: bool,
}

impl ActiveViews {
    /// Frees the rigs that the last tick did not use, unless they are `kept`, and fades the patches.
    pub(super) fn begin(&mut self, scene: &Scene, kept: impl Fn(&Text) -> bool) {
        for cue in scene.cues.iter().filter(|cue| cue.on && scene.patch(&cue.name).is_some()) {
            if self.weights.iter().all(|(name, _)| *name != cue.name) {
                self.weights.push((cue.name.clone(), 0.0));
            }
        }
        self.weights.retain_mut(|(name, weight)| {
            let Some(patch) = scene.patch(name) else { return false };
            let on = scene.cue(name).is_some_and(|cue| cue.on);
            let step = if on {
                1.0 / patch.fade_in_ticks.max(1) as f32
            } else {
                -1.0 / patch.fade_out_ticks.max(1) as f32
            };
            *weight = (*weight + step).min(1.0);
            *weight > 0.0
        });
        self.rigs.retain(|name, _| {
            kept(name)
                || self.shots.contains_key(name)
                || self.weights.iter().any(|(patch, _)| patch == name)
        });
        self.shots.clear();
        self.traces.clear();
        self.rebuilt = false;
    }

    /// Has a view activated afresh when it is next evaluated.
    pub(super) fn restart(&mut self, name: &str) {
        self.rigs.remove(name);
    }

    /// `start` is the pose that it is activated at, if it is not alive yet.
    pub(super) fn shot(&mut self, name: &Text, start: Shot, scene: &Scene) -> Shot {
        if let Some(&shot) = self.shots.get(name) {
            return shot;
        }
        let Some(view) = scene.playbook.view(name) else { return start };
        // Levels are checked for views that mix one another in, but a recording's may be forged.
        self.shots.insert(name.clone(), start);
        let modifiers = scene.modifiers(name, &view.tags);
        let mut rig = match self.rigs.remove(name) {
            Some(rig) if rig.modifiers == modifiers => rig,
            Some(old) => {
                self.rebuilt = true;
                Box::new(Rig {
                    age_ticks: old.age_ticks,
                    ..Rig::new(&view.chain, old.activated_at, modifiers)
                })
            }
            None => Rig::new(&view.chain, start, modifiers).into(),
        };
        let answers = |label: &Text| label == name || view.tags.contains(label);
        let mut turn = Turn { name, chain: &view.chain, scene, has_seams: true };
        rig.set_up(&mut turn, self);
        let shot = self.patched(
            rig.start,
            scene,
            |seam| matches!(seam, Seam::Before(label) if answers(label)),
        );
        let shot = rig.follow(&view.chain.nodes, shot, &mut turn, self);
        let shot =
            self.patched(shot, scene, |seam| matches!(seam, Seam::After(label) if answers(label)));
        rig.age_ticks += 1;
        self.rigs.insert(name.clone(), rig);
        self.shots.insert(name.clone(), shot);
        shot
    }

    /// A shot under the patches that belong at a seam.
    pub(super) fn patched(
        &mut self,
        mut shot: Shot,
        scene: &Scene,
        belongs: impl Fn(&Seam) -> bool,
    ) -> Shot {
        for (name, weight) in self.weights.clone() {
            let Some(Patch { chain, .. }) = scene.patch(&name).filter(|patch| belongs(&patch.seam))
            else {
                continue;
            };
            let mut rig =
                self.rigs.remove(&name).unwrap_or_else(|| Rig::new(chain, shot, Vec::new()).into());
            let mut turn = Turn { name: &name, chain, scene, has_seams: false };
            rig.set_up(&mut turn, self);
            shot = shot.mix(rig.follow(&chain.nodes, shot, &mut turn, self), ease(weight));
            rig.age_ticks += 1;
            self.rigs.insert(name, rig);
        }
        shot
    }
}

/// One chain's turn.
struct Turn<'a> {
    name: &'a Text,
    chain: &'a Chain,
    scene: &'a Scene<'a>,
    /// Whether actions may come between its nodes.
    has_seams: bool,
}

impl Rig {
    fn new(chain: &Chain, start: Shot, modifiers: Vec<Modifier>) -> Self {
        let start = Shot::at(start.pose);
        Self {
            start,
            activated_at: start,
            age_ticks: 0,
            variables: chain.variables.clone(),
            links: BTreeMap::new(),
            modifiers,
            is_set_up: false,
        }
    }

    fn set_up(&mut self, turn: &mut Turn, active_views: &mut ActiveViews) {
        if let Some(cue) = turn.scene.cue(turn.name).filter(|cue| cue.on) {
            self.age_ticks = turn.scene.now.0.saturating_sub(cue.since.0);
        }
        if !std::mem::replace(&mut self.is_set_up, true) {
            self.start = self.follow(&turn.chain.setup, self.start, turn, active_views);
        }
    }

    fn follow(
        &mut self,
        steps: &[Step],
        mut shot: Shot,
        turn: &mut Turn,
        active_views: &mut ActiveViews,
    ) -> Shot {
        let scene = turn.scene;
        for step in steps {
            let (name, kind, pins) = match step {
                Step::Node { name, kind, pins } => (name, kind, pins),
                Step::Set { variable, to } => {
                    let value = self.read(to, turn);
                    self.variables.extend(value.map(|value| (variable.clone(), value)));
                    continue;
                }
            };
            // A recording may have a type of node that this program lacks.
            let Some(node_type) = scene.catalog.0.get(kind) else { continue };
            let wired = Vec::from_iter(
                pins.iter().filter_map(|(pin, feed)| Some((pin.clone(), self.read(feed, turn)?))),
            );
            let link = self.links.entry(name.clone()).or_insert_with(|| Link {
                path: format!("{}/{name}", turn.name).into(),
                node: (node_type.make)(),
                pins: node_type.pins.clone(),
                outputs: node_type.outputs.clone(),
            });
            link.pins.extend(wired);
            link.pins.extend(
                self.modifiers
                    .iter()
                    .filter(|modifier| modifier.kind == *kind)
                    .flat_map(|modifier| modifier.pins.clone()),
            );

            shot = active_views.patched(shot, scene, |seam| {
                turn.has_seams && matches!(seam, Seam::Before(label) if label == kind)
            });
            let (before, age_ticks) = (shot, self.age_ticks);
            let mut run = Run {
                outlook: scene.outlook,
                player: &scene.player,
                other_view: &mut |name, start| active_views.shot(name, start, scene),
                pins: &link.pins,
                outputs: &mut link.outputs,
                gizmo: Gizmo::default(),
                age_ticks,
            };
            link.node.run(&mut shot, &mut run);
            let gizmo = run.gizmo;
            if !(shot.pose.position.is_finite()
                && shot.pose.rotation.is_finite()
                && shot.pivot.is_finite()
                && shot.fov.is_none_or(f32::is_finite))
            {
                shot = before;
            }
            active_views.traces.push(Trace { name: link.path.clone(), shot, gizmo });
            shot = active_views.patched(shot, scene, |seam| {
                turn.has_seams && matches!(seam, Seam::After(label) if label == kind)
            });
        }
        shot
    }

    fn read(&self, feed: &Feed, turn: &Turn) -> Option<super::Datum> {
        let wire = match feed {
            Feed::Constant(value) => return Some(value.clone()),
            Feed::Wire(wire) => wire,
        };
        if let Some((node, output)) = wire.split_once('.') {
            return self.links.get(node)?.outputs.get(output).cloned();
        }
        let argument = turn.scene.cue(turn.name).and_then(|cue| cue.arguments.0.get(wire));
        self.variables.get(wire).or(argument).or(turn.chain.parameters.get(wire)).cloned()
    }
}
