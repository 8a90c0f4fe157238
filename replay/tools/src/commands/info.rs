use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;

use clap::Args;
use indicatif::HumanBytes;
use serde::Serialize;
use tintype_kernel::{StateHash, Tick, WorldTick};
use tintype_replay::text::printable;
use tintype_replay::{Crash, Damage, Label, Recording, Sizes, TickRate};

use crate::failure::{Outcome, Status};
use crate::output::{self, counted};
use crate::{GameView, reading};

#[derive(Args)]
pub struct Info {
    /// A recording
    file: PathBuf,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(self, game: &dyn GameView) -> Outcome<Status> {
        let recording = reading::open(&self.file, game)?;
        let summary = Summary::of(&recording, game);
        output::report(&summary, self.json)?;
        // Damage is trouble, but the summary still says what the file is.
        if !summary.damage.is_empty() {
            recording.check()?;
        }
        Ok(Status::Success)
    }
}

#[derive(Serialize)]
pub struct Summary<'a> {
    file: String,
    level: &'a str,
    program: &'a str,
    build: &'a str,
    format: u32,
    simulation: u32,
    mechanics: &'a [String],
    complete: bool,
    /// Whether it is what a client saw.
    replica: bool,
    ticks: Tick,
    world_tick: WorldTick,
    hash: Option<StateHash>,
    solved: Option<bool>,
    rate: TickRate,
    /// If it rolls back, its last confirmed frame.
    confirmed: Option<WorldTick>,
    /// For a game with a loop of its own, what its state came to.
    #[serde(skip)]
    tables: Option<Vec<String>>,
    rewinds: usize,
    /// The first and the last of each run of ticks that came from another simulation.
    inherited: Vec<[Tick; 2]>,
    marks: Vec<Label>,
    moments: &'a [Label],
    crashes: &'a [Crash],
    damage: Vec<Damage>,
    sizes: Sizes,
    /// What came from the level's files, by kind.
    embeds: BTreeMap<String, Embedded>,
}

#[derive(Default, Serialize)]
struct Embedded {
    count: usize,
    bytes: u64,
}

fn embeds(recording: &Recording) -> BTreeMap<String, Embedded> {
    let (mut pending, mut seen) = (Vec::new(), BTreeSet::new());
    let text = Embedded { count: 1, bytes: recording.header().level_source.len() as u64 };
    let mut kinds = BTreeMap::from_iter((text.bytes > 0).then(|| ("text".to_owned(), text)));
    if let Ok(opening) = recording.at(Tick(0)) {
        opening
            .record
            .inputs
            .commands
            .iter()
            .for_each(|command| command.argument.visit_blobs(&mut |id| pending.push(id)));
    }
    while let Some(id) = pending.pop() {
        if let Some(blob) = seen.insert(id).then(|| recording.blobs().stored(id).ok()).flatten() {
            let kind =
                kinds.entry(blob.kind().split('/').next().unwrap_or_default().into()).or_default();
            (kind.count, kind.bytes) =
                (kind.count + 1, kind.bytes + recording.blob_bytes(id).unwrap_or(0));
            pending.extend(blob.references());
        }
    }
    kinds
}

impl<'a> Summary<'a> {
    pub fn of(recording: &'a Recording, game: &dyn GameView) -> Self {
        let (header, timeline) = (recording.header(), recording.timeline());
        let state = recording.at(timeline.last()).ok().map(|entry| entry.state);
        Self {
            file: recording.path().display().to_string(),
            level: &header.level,
            program: &header.program,
            build: &header.build,
            format: recording.format(),
            simulation: header.simulation,
            mechanics: &header.mechanics,
            complete: recording.is_complete(),
            replica: recording.is_replica(),
            ticks: timeline.last(),
            world_tick: timeline.lineage().world_tick(timeline.last()),
            hash: state.as_ref().map(|state| state.hash()),
            solved: state.and_then(|state| game.is_solved(recording, &state)),
            rate: header.rate,
            confirmed: timeline.has_rollback().then(|| timeline.confirmed()),
            tables: timeline
                .schema()
                .is_inferred()
                .then(|| timeline.schema().tables.iter().map(|it| it.path()).collect()),
            rewinds: timeline.lineage().jumps().chunk_by(|a, b| a.tick.0 + 1 == b.tick.0).count(),
            inherited: timeline.inherited().iter().map(|run| [*run.start(), *run.end()]).collect(),
            marks: timeline
                .marks()
                .iter()
                .filter(|it| !timeline.is_undone(it.tick))
                .cloned()
                .collect(),
            moments: timeline.moments(),
            crashes: recording.crashes(),
            damage: recording.damage(),
            sizes: recording.sizes(),
            embeds: embeds(recording),
        }
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { format, simulation, ticks, world_tick, hash, sizes, .. } = self;
        let hash = hash.map_or("unknown".into(), |hash| hash.to_string());
        let mut line = |name: &str, value: String| writeln!(f, "{name:9}{}", printable(&value));
        line("file", format!("{}{}", self.file, if self.complete { "" } else { " (cut off)" }))?;
        let standing = match (self.hash, self.solved) {
            (None, _) => " (damaged)",
            (_, Some(true)) => " (solved)",
            (_, Some(false)) => " (not solved)",
            (_, None) => "",
        };
        if let Some(tables) = &self.tables {
            let level = (!self.level.is_empty()).then(|| format!(", on the level {}", self.level));
            let build = (!self.build.is_empty()).then(|| format!(" ({})", self.build));
            let [level, build] = [level, build].map(Option::unwrap_or_default);
            line("made by", format!("{}{build}{level}, format {format}{standing}", self.program))?;
            let (seconds, rate) = (self.rate.seconds(world_tick.0), self.rate.per_second());
            let confirmed =
                self.confirmed.map(|last| format!(", confirmed up to {last}")).unwrap_or_default();
            line("frames", format!("{world_tick} ({seconds:.2} s at {rate} a second){confirmed}"))?;
            line("ticks", format!("{ticks}, with {}", counted(self.rewinds, "rollback")))?;
            line("ends at", format!("hash {hash}"))?;
            line("tables", tables.join(", "))?;
        } else {
            line("level", format!("{}{standing}", self.level))?;
            line(
                "made by",
                format!(
                    "{} ({}), format {format}, simulation {simulation}",
                    self.program, self.build
                ),
            )?;
            let seconds = self.rate.seconds(ticks.0);
            line(
                "ticks",
                format!("{ticks} ({seconds:.2} s), with {}", counted(self.rewinds, "rewind")),
            )?;
            line("ends at", format!("world tick {world_tick}, hash {hash}"))?;
        }
        for [first, last] in &self.inherited {
            line("inherits", format!("ticks {first} to {last}, from another simulation"))?;
        }
        if !self.mechanics.is_empty() {
            line("with", self.mechanics.join(", "))?;
        }
        line("marks", listed(&self.marks))?;
        line("moments", listed(self.moments))?;
        let embeds = self
            .embeds
            .iter()
            .map(|(kind, all)| format!("{kind} ×{} ({})", all.count, HumanBytes(all.bytes)));
        if self.replica {
            line(
                "seen by",
                "a co-op client; the host's recording has the rewinds and moments".into(),
            )
        } else if self.embeds.is_empty() {
            Ok(())
        } else {
            line("embeds", Vec::from_iter(embeds).join(", "))
        }?;
        for crash in self.crashes {
            line("crash", format!("in tick {}: {}", crash.tick, crash.message))?;
        }
        self.damage.iter().try_for_each(|damage| line("damage", damage.to_string()))?;
        let [file, ticks, snapshots, blobs] =
            [sizes.file_bytes, sizes.tick_bytes, sizes.snapshot_bytes, sizes.blob_bytes]
                .map(HumanBytes);
        line(
            "size",
            format!(
                "{file}: ticks {ticks}, snapshots {snapshots}, {} {blobs}",
                counted(sizes.blobs, "blob")
            ),
        )
    }
}

fn listed(labels: &[Label]) -> String {
    const SHOWN: usize = 24;
    let mut shown = Vec::from_iter(
        labels.iter().take(SHOWN).map(|label| format!("{} at {}", label.name, label.tick)),
    );
    if labels.len() > SHOWN {
        shown.push(format!("and {} more", labels.len() - SHOWN));
    }
    if shown.is_empty() { "none".into() } else { shown.join(", ") }
}
