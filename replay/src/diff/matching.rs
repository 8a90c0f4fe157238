//! Which rows of two tables are the same thing, where their ids do not say.
//!
//! An object that is added to a level moves the ids of those after it, and the numbers in the names that
//! they were given for want of their own.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use tintype_kernel::{Cells, Difference, Role, RowId, RowMatch, Table, Text, Value};

/// With more pairs than this to choose from, what is left is matched in its order.
const MAX_CANDIDATES: usize = 10_000;

/// Rows with a `name` by that, and the rest by their ids.
pub(super) fn by_name(tables: [&Table; 2]) -> Vec<RowMatch> {
    let mut matcher = Matcher::new(tables);
    matcher.pair_by(|row| Some(row.name.ok_or(row.id)));
    matcher.finish()
}

/// Equal rows first, then those of one name, and then those that are most alike.
pub(super) fn by_content(tables: [&Table; 2]) -> Vec<RowMatch> {
    let mut matcher = Matcher::new(tables);
    matcher.pair_by(|row| Some((row.name.ok_or(row.id), row.content.clone())));
    matcher.pair_by(|row| Some((row.name.map(unnumbered), row.content.clone())));
    matcher.pair_by(|row| {
        row.name.is_none_or(|name| unnumbered(name).0 == name).then_some(row.name.ok_or(row.id))
    });
    matcher.pair_alike();
    // The one row of a table is the same thing, whatever it is called.
    if tables.iter().all(|table| table.get(RowId::ONLY).is_some() && table.len() == 1) {
        matcher.pair_by(|row| Some(row.id));
    }
    matcher.finish()
}

/// A name without the number that ends it, and a copy's `~2` after that.
fn unnumbered(name: &str) -> (&str, &str) {
    let (source, suffix) = name.split_at(name.find('~').unwrap_or(name.len()));
    (source.trim_end_matches(|c: char| c.is_ascii_digit()), suffix)
}

struct Row<'a> {
    id: RowId,
    name: Option<&'a str>,
    /// The hash of each field that both tables have, and that says something of its own.
    content: Vec<u64>,
}

struct Matcher<'a> {
    unmatched: [Vec<Row<'a>>; 2],
    matches: Vec<RowMatch>,
}

impl<'a> Matcher<'a> {
    fn new(tables: [&'a Table; 2]) -> Self {
        let telling = tables[0].schema().fields.iter().filter(|field| {
            field.role == Role::Plain
                && &*field.name != "name"
                && tables[1].schema().field_index(&field.name).is_some()
        });
        let unmatched = tables.map(|table| {
            let fields = Vec::from_iter(
                telling.clone().filter_map(|field| table.schema().field_index(&field.name)),
            );
            let name = table.schema().field_index("name");
            let row = |(id, cells): (RowId, &'a Cells)| Row {
                id,
                name: name.and_then(|name| {
                    if let Value::Text(name) = &cells[name] { Some(&**name) } else { None }
                }),
                content: fields.iter().map(|&field| cells[field].stable_hash()).collect(),
            };
            table.iter().map(row).collect()
        });
        Self { unmatched, matches: Vec::new() }
    }

    /// Rows that have the same key go together, in their order.
    fn pair_by<K: Ord>(&mut self, key: impl Fn(&Row<'a>) -> Option<K>) {
        let mut theirs = BTreeMap::<K, VecDeque<RowId>>::new();
        for (key, id) in self.unmatched[1].iter().filter_map(|row| Some((key(row)?, row.id))) {
            theirs.entry(key).or_default().push_back(id);
        }
        let pairs = self.unmatched[0]
            .iter()
            .filter_map(|row| Some([row.id, theirs.get_mut(&key(row)?)?.pop_front()?]));
        self.pair(pairs.collect());
    }

    fn pair_alike(&mut self) {
        let [ours, theirs] = &self.unmatched;
        if ours.len().saturating_mul(theirs.len()) > MAX_CANDIDATES {
            return self.pair_by(|row| row.name.map(unnumbered));
        }
        let mut candidates = Vec::new();
        for (a, b) in ours.iter().flat_map(|a| theirs.iter().map(move |b| (a, b))) {
            let unequal = a.content.iter().zip(&b.content).filter(|(a, b)| a != b).count();
            if a.name.is_some() && a.name.map(unnumbered) == b.name.map(unnumbered) {
                candidates.push((unequal, a.name != b.name, [a.id, b.id]));
            }
        }
        candidates.sort();
        let mut taken = [BTreeSet::new(), BTreeSet::new()];
        let pairs = candidates
            .into_iter()
            .map(|(.., ids)| ids)
            .filter(|&[a, b]| !taken[0].contains(&a) && taken[1].insert(b) && taken[0].insert(a));
        self.pair(pairs.collect());
    }

    fn pair(&mut self, pairs: Vec<[RowId; 2]>) {
        for (side, rows) in self.unmatched.iter_mut().enumerate() {
            let taken = BTreeSet::from_iter(pairs.iter().map(|ids| ids[side]));
            rows.retain(|row| !taken.contains(&row.id));
        }
        self.matches.extend(pairs.into_iter().map(|ids| ids.map(Some)));
    }

    fn finish(mut self) -> Vec<RowMatch> {
        self.matches.extend(self.unmatched[0].iter().map(|row| [Some(row.id), None]));
        self.matches.sort();
        self.matches.extend(self.unmatched[1].iter().map(|row| [None, Some(row.id)]));
        self.matches
    }
}

/// The ids and names that matched rows have in the first state and in the second, where those differ.
#[derive(Default)]
pub(super) struct Renumbering {
    ids: BTreeSet<[RowId; 2]>,
    names: BTreeSet<[Text; 2]>,
}

impl Renumbering {
    pub(super) fn note(&mut self, [a, b]: [&Table; 2], matches: &[RowMatch]) {
        for [ours, theirs] in matches.iter().filter_map(|&[a, b]| Some([a?, b?])) {
            self.ids.extend((ours != theirs).then_some([ours, theirs]));
            let names = a
                .row_name(ours)
                .zip(b.row_name(theirs))
                .filter(|(a, b)| a != b && unnumbered(a) == unnumbered(b));
            self.names.extend(names.map(|(a, b)| [a.into(), b.into()]));
        }
    }

    /// Whether a difference in a table is only one of numbering, or of bookkeeping.
    pub(super) fn explains(&self, difference: &Difference, table: &Table) -> bool {
        let fields = &table.schema().fields;
        let role = table.schema().field_index(&difference.field).map(|field| fields[field].role);
        match role.filter(|_| !difference.is_of_row) {
            Some(role) => {
                role == Role::Bookkeeping || self.are_one(&difference.a, &difference.b, role)
            }
            None => fields.iter().all(|field| field.role == Role::Bookkeeping),
        }
    }

    fn are_one(&self, a: &Value, b: &Value, role: Role) -> bool {
        match (a, b) {
            _ if a == b => true,
            (Value::Int(a), Value::Int(b)) => {
                role == Role::Reference
                    && self.ids.contains(&[a, b].map(|id| RowId(id.cast_unsigned())))
            }
            (Value::Text(a), Value::Text(b)) => self.names.contains(&[a.clone(), b.clone()]),
            (Value::List(a), Value::List(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| self.are_one(a, b, role))
            }
            _ => false,
        }
    }
}
