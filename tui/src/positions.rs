//! A map of any game, from the fields that look like positions.

use tintype_kernel::{Blobs, FieldType, State, Table, TableSchema, Tick, Value};
use tintype_replay::Recording;

use crate::{Cartographer, Map, Marker};

const NAMES: [&str; 8] =
    ["position", "pos", "translation", "location", "loc", "place", "center", "centre"];
/// The last parts of names of things that have an `x` and a `y`, and are no place.
const OTHER_VECTORS: [&str; 12] = [
    "vel", "speed", "acc", "dir", "size", "scale", "rot", "force", "extent", "normal", "input",
    "spin",
];
const SYMBOLS: [char; 6] = ['●', '■', '▲', '◆', '✚', '○'];
const COLORS: [[u8; 3]; 6] = [
    [110, 220, 255],
    [255, 200, 96],
    [150, 230, 130],
    [255, 140, 170],
    [190, 160, 255],
    [220, 220, 220],
];
/// In a table of more rows, labels would hide the rest.
const MAX_LABELS: usize = 12;

/// Marks each row that has a vector called `position`, `pos`, `translation` or the like, or else an `x` and a `y`.
pub struct Positions {
    /// Whether the map's second axis is -z, as for a world whose up is y.
    is_from_above: bool,
}

/// The fields that say where something is: one vector, or one for each axis.
struct Place {
    /// What has that place, within its row.
    owner: String,
    fields: Vec<usize>,
}

impl Positions {
    /// The map of a recording, unless nothing in it has a position.
    pub fn of(recording: &Recording) -> Option<Self> {
        let timeline = recording.timeline();
        timeline.schema().tables.iter().find(|table| !places(table).is_empty())?;
        let (last, mut points) = (timeline.last().0, Vec::new());
        for entry in [0, last / 2, last].into_iter().flat_map(|tick| timeline.at(Tick(tick))) {
            for (_, table) in entry.state.tables() {
                let places = places(table.schema());
                points.extend(
                    table
                        .iter()
                        .flat_map(|(_, cells)| places.iter().filter_map(|it| it.point(cells))),
                );
            }
        }
        let spread = |axis: usize| {
            let along = || points.iter().map(|point| point[axis]).filter(|x| x.is_finite());
            along().fold(f32::MIN, f32::max) - along().fold(f32::MAX, f32::min)
        };
        Some(Self { is_from_above: spread(2) > spread(1) })
    }

    fn mark(&self, table: &Table, kinds: &mut usize, markers: &mut Vec<Marker>) {
        let (schema, path) = (table.schema(), table.schema().path());
        for place in places(schema) {
            let (symbol, color) = (SYMBOLS[*kinds % SYMBOLS.len()], COLORS[*kinds % COLORS.len()]);
            *kinds += 1;
            for (id, cells) in table.iter() {
                let Some([x, y, z]) = place.point(cells) else { continue };
                let label = match table.row_name(id) {
                    _ if table.len() > MAX_LABELS => String::new(),
                    _ if schema.is_root() => place.owner.clone(),
                    Some(name) => name.to_owned(),
                    None => format!("{path}[{id}]"),
                };
                let marker = Marker::new(
                    [x, if self.is_from_above { -z } else { y }],
                    symbol,
                    &label,
                    color,
                );
                markers.push(Marker { found_in: Some((path.clone(), id)), ..marker });
            }
        }
    }
}

impl Cartographer for Positions {
    fn map(&self, state: &State, _: &Blobs) -> Map {
        let (mut map, mut kinds) = (Map::default(), 0);
        state.tables().for_each(|(_, table)| self.mark(table, &mut kinds, &mut map.markers));
        map
    }
}

impl Place {
    fn point(&self, cells: &[Value]) -> Option<[f32; 3]> {
        let numbers = |value: &Value| match value {
            Value::List(items) => items.iter().filter_map(Value::number).collect(),
            _ if value.floats().is_empty() => Vec::from_iter(value.number()),
            _ => value.floats().iter().copied().map(f64::from).collect(),
        };
        match self.fields.iter().flat_map(|&field| numbers(&cells[field])).collect::<Vec<_>>()[..] {
            [x, y] => Some([x as f32, y as f32, 0.0]),
            [x, y, z] => Some([x, y, z].map(|it| it as f32)),
            _ => None,
        }
    }
}

/// A row has one, but the root may have many things in it.
fn places(table: &TableSchema) -> Vec<Place> {
    let mut found = Vec::new();
    for (index, field) in table.fields.iter().enumerate() {
        let is_vector = matches!(field.holds, FieldType::Vec2 | FieldType::Vec3 | FieldType::List);
        let stem =
            field.name.strip_suffix('x').filter(|it| it.is_empty() || it.ends_with(['.', '_']));
        let (name, fields) = match stem {
            Some(stem) if !is_vector => {
                let axes = ["x", "y", "z"]
                    .into_iter()
                    .map_while(|axis| table.field_index(&format!("{stem}{axis}")));
                (stem.trim_end_matches(['.', '_']), Vec::from_iter(axes))
            }
            _ => (&*field.name, vec![index]),
        };
        let (owner, last) = name.rsplit_once(['.', '_']).unwrap_or(("", name));
        let last = last.to_lowercase();
        if NAMES.contains(&&*last) && (is_vector || fields.len() > 1) {
            found.push((0, Place { owner: owner.into(), fields }));
        } else if fields.len() > 1
            && !OTHER_VECTORS.iter().any(|other| last.starts_with(other))
            && last != "v"
        {
            found.push((1 + usize::from(!name.is_empty()), Place { owner: name.into(), fields }));
        }
    }
    found.sort_by_key(|(rank, _)| *rank);
    found
        .into_iter()
        .map(|(_, place)| place)
        .take(if table.is_root() { usize::MAX } else { 1 })
        .collect()
}
