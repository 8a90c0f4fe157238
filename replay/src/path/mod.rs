//! The name of one value in a state, such as `objects[crate].position.y`.

mod parse;
pub(crate) mod word;

use std::fmt;

use tintype_kernel::{
    Cells, Edit, FieldSchema, FieldType, MessageRecord, RowId, Schema, Spot, State, Table, TableId,
    Text, Value,
};

use crate::ConditionError;
use crate::inference::{VALUE, row_of_key};
use crate::text::suggest;
use word::Word;

pub(crate) use parse::{Stars, find_table};

pub(crate) const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

/// A row, a field of it, or a part of that. The row goes by its name or its id.
///
/// A field's name alone, such as `solved`, stands for row 0 of the one table that has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldPath {
    text: String,
    table: TableId,
    pub(crate) table_path: String,
    pub(crate) row: Index<Word>,
    field: Option<usize>,
    pub(crate) field_name: Option<Text>,
    /// The fields that a struct was flattened into, such as `pos.x` under `pos`, with their own names.
    under: Vec<(Text, usize)>,
    /// The way on into the field's value.
    parts: Vec<Index<Text>>,
    /// The field, unless the path leads on into a list or a map.
    pub(crate) column: Option<FieldSchema>,
    pub(crate) holds: FieldType,
}

/// What stands in brackets, or after a point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Index<T> {
    One(T),
    /// A `*`, by its number among a condition's.
    Each(usize),
}

/// The most `*`s of different collections that a condition has.
pub(crate) const MAX_STARS: usize = 4;

/// For each `*`, the row's id or the item's index that it stands for just now.
pub(crate) type Bindings = [Option<u64>; MAX_STARS];

const UNBOUND: Bindings = [None; MAX_STARS];

impl FieldPath {
    /// Reads a path, and checks its table and field against a schema.
    pub fn parse(text: &str, schema: &Schema) -> Result<Self, ConditionError> {
        let mut stars = Stars::default();
        match parse::path(text.trim(), schema, &mut stars)? {
            _ if !stars.all.is_empty() => Err("name one row or item here, and not `*`".into()),
            (path, "") => Ok(path),
            (_, rest) => Err(format!(
                "`{}` does not belong after a path such as `TABLE[ROW].FIELD`",
                rest.trim()
            )
            .into()),
        }
    }

    /// Also gives the text after it.
    pub(crate) fn parse_start<'a>(
        text: &'a str,
        schema: &Schema,
        stars: &mut Stars,
    ) -> Result<(Self, &'a str), ConditionError> {
        parse::path(text, schema, stars)
    }

    /// The path of a spot in a schema, with the name that its row has in one of some states.
    pub fn of_spot(spot: Spot, schema: &Schema, states: &[&State]) -> Option<Self> {
        let table = schema.tables.get(usize::from(spot.table.0))?;
        let column = spot.field.map(|field| table.fields.get(usize::from(field)).ok_or(()));
        let column = column.transpose().ok()?.cloned();
        let name = states.iter().find_map(|state| state.table(spot.table)?.row_name(spot.row));
        let row = Text::from(name.map_or_else(|| spot.row.to_string(), str::to_owned));
        let text = match &column {
            Some(column) if table.is_root() => column.name.to_string(),
            Some(column) => format!("{}[{row}].{}", table.path(), column.name),
            None => format!("{}[{row}]", table.path()),
        };
        Some(Self {
            text,
            table: spot.table,
            table_path: table.path(),
            row: Index::One(Word { text: row, is_quoted: true }),
            field: spot.field.map(usize::from),
            field_name: column.as_ref().map(|column| column.name.clone()),
            under: Vec::new(),
            parts: Vec::new(),
            holds: column.as_ref().map_or(FieldType::Bool, |column| column.holds),
            column,
        })
    }

    /// The names of its components, if it is a vector.
    pub fn components(&self) -> &'static [&'static str] {
        &COMPONENTS[..match self.holds {
            FieldType::Vec2 => 2,
            FieldType::Vec3 => 3,
            FieldType::Vec4 => 4,
            _ => 0,
        }]
    }

    /// If it is a struct that was flattened, the names of its fields.
    pub fn members(&self) -> impl Iterator<Item = &str> {
        self.under.iter().filter(|_| self.field.is_none()).map(|(name, _)| &**name)
    }

    /// Its value in a state of the schema that it was parsed against, unless the row or the item is not there.
    /// For a whole row, that is whether it is.
    pub fn read(&self, state: &State) -> Option<Value> {
        self.read_bound(state, &UNBOUND)
    }

    pub(crate) fn read_bound(&self, state: &State, bindings: &Bindings) -> Option<Value> {
        let row = self.find_row(state, bindings);
        if self.is_whole_row() {
            return Some(Value::Bool(row.is_some()));
        }
        let Some(field) = self.field else { return self.gathered(row?.1) };
        self.parts.iter().try_fold(row?.1.get(field)?.clone(), |value, part| match part {
            Index::One(name) => part_named(&value, name),
            Index::Each(star) => item(&value, usize::try_from(bindings[*star]?).ok()?),
        })
    }

    /// As [`Self::read`], but an enum has its variant's fields too.
    pub(crate) fn read_changeable(&self, state: &State) -> Option<Value> {
        if self.is_whole_row() { self.read(state) } else { self.read_whole(state, &UNBOUND) }
    }

    /// With all that lies under it: a row's fields, or those of an enum's variant.
    pub(crate) fn read_whole(&self, state: &State, bindings: &Bindings) -> Option<Value> {
        if self.is_whole_row() {
            let cells = self.find_row(state, bindings).map(|(_, cells)| cells.clone());
            return Some(cells.map_or(Value::None, Value::List));
        }
        let own = self.read_bound(state, bindings)?;
        if self.under.is_empty() || self.field.is_none() {
            return Some(own);
        }
        Some(match self.gathered(self.find_row(state, bindings)?.1)? {
            Value::Map(under) if under.is_empty() => own,
            under => Value::Map([(own, under)].into()),
        })
    }

    fn gathered(&self, cells: &[Value]) -> Option<Value> {
        let under = self
            .under
            .iter()
            .map(|(name, field)| Some((Value::Text(name.clone()), cells.get(*field)?.clone())));
        let under = under.collect::<Option<Vec<_>>>()?.into_iter();
        Some(Value::Map(under.filter(|(_, value)| *value != Value::None).collect()))
    }

    /// Its table.
    pub fn table(&self) -> TableId {
        self.table
    }

    /// Whether it names no field.
    pub fn is_whole_row(&self) -> bool {
        self.field.is_none() && self.under.is_empty()
    }

    /// Whether it is a list that lies in another `*`'s row or item.
    pub(crate) fn is_within_each(&self) -> bool {
        let is_each = |part| matches!(part, &Index::Each(_));
        !self.is_whole_row()
            && (matches!(self.row, Index::Each(_)) || self.parts.iter().any(is_each))
    }

    /// Whether an edit of its row adds or removes that, or sets its field.
    pub(crate) fn is_written_by(&self, edit: &Edit) -> bool {
        let Edit::Set { field, .. } = *edit else { return true };
        self.field == Some(field.into())
            || self.under.iter().any(|(_, under)| *under == usize::from(field))
    }

    /// Its row's id in a state, if that is there.
    pub fn row_in(&self, state: &State) -> Option<RowId> {
        self.find_row(state, &UNBOUND).map(|(id, _)| id)
    }

    fn find_row<'a>(&self, state: &'a State, bindings: &Bindings) -> Option<(RowId, &'a Cells)> {
        let table = state.table(self.table)?;
        let of_id = |id| Some((id, table.get(id)?));
        let wanted = match &self.row {
            Index::One(word) => &word.text,
            Index::Each(star) => return of_id(RowId(bindings[*star]?)),
        };
        let numbered = || of_id(RowId(wanted.parse().ok()?));
        let named = |field: Option<usize>| of_id(table.find(field?, wanted)?);
        let (key, name) = (table.schema().name_field(), table.schema().field_index("name"));
        match table.schema().inferred {
            true => numbered()
                .or_else(|| of_id(row_of_key(&Value::Text(wanted.clone())).0))
                .or_else(|| named(key))
                .or_else(|| named(name)),
            false => named(name).or_else(numbered),
        }
    }

    /// What to say where its row or its item is not there.
    pub fn absence(&self, state: &State) -> String {
        self.absence_bound(state, &UNBOUND)
    }

    pub(crate) fn absence_bound(&self, state: &State, bindings: &Bindings) -> String {
        let (Index::One(row), None) = (&self.row, self.find_row(state, bindings)) else {
            let whole = self.field.and_then(|field| self.find_row(state, bindings)?.1.get(field));
            return format!("no such item in {}", whole.unwrap_or(&Value::None));
        };
        let name =
            |table: &Table, id| table.row_name(id).map_or_else(|| id.to_string(), String::from);
        let names = state
            .table(self.table)
            .into_iter()
            .flat_map(|table| table.iter().map(move |(id, _)| name(table, id)));
        format!("no row `{}`; {}", row.text, suggest(&row.text, names))
    }

    /// Its row's path, if that is named and is not there.
    pub(crate) fn missing_row(&self, state: &State) -> Option<String> {
        let (Index::One(Word { text, is_quoted }), None) = (&self.row, self.row_in(state)) else {
            return None;
        };
        let quote = if *is_quoted { "\"" } else { "" };
        Some(format!("{}[{quote}{text}{quote}]", self.table_path))
    }

    /// Its text, with what each `*` stands for in place of that.
    pub(crate) fn bound_text(&self, state: &State, bindings: &Bindings) -> String {
        let row = match self.row {
            Index::Each(star) => bindings[star].map(|id| {
                let name = state.table(self.table).and_then(|table| table.row_name(RowId(id)));
                name.map_or_else(|| id.to_string(), str::to_owned)
            }),
            Index::One(_) => None,
        };
        let items = self.parts.iter().filter_map(|part| match part {
            Index::Each(star) => Some(bindings[*star]?.to_string()),
            Index::One(_) => None,
        });
        row.into_iter()
            .chain(items)
            .fold(self.text.clone(), |text, it| text.replacen("[*]", &format!("[{it}]"), 1))
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A message's detail, or else the paths of what it read, with the names that their rows have in some states.
pub(crate) fn about(message: &MessageRecord, schema: &Schema, states: &[&State]) -> String {
    message.detail.clone().unwrap_or_else(|| {
        let paths = message.reads.iter().filter_map(|&it| FieldPath::of_spot(it, schema, states));
        Vec::from_iter(paths.map(|path| path.text)).join(", ")
    })
}

/// How many items a list, a map or a vector has.
pub(crate) fn length(value: &Value) -> usize {
    match value {
        Value::List(items) => items.len(),
        Value::Map(entries) => entries.len(),
        Value::Float(_) => 0,
        _ => value.floats().len(),
    }
}

pub(crate) fn item(value: &Value, index: usize) -> Option<Value> {
    (index < length(value)).then(|| match value {
        Value::List(items) => items[index].clone(),
        Value::Map(entries) => entries[index].1.clone(),
        _ => Value::Float(value.floats()[index]),
    })
}

/// Within a list or a map, an enum with content is a map of one entry: its variant's name, and that.
pub(crate) fn variant(value: &Value) -> Option<(&Value, &Value)> {
    match value {
        Value::Map(entries) if let [(name @ Value::Text(_), content)] = &entries[..] => {
            Some((name, content))
        }
        _ => None,
    }
}

/// A map's entry, or an item by its index, counted from the end if that is negative, or by its axis.
fn part_named(value: &Value, name: &str) -> Option<Value> {
    match value {
        Value::None => Some(Value::None),
        Value::Map(entries) => {
            let entry = |is_it: fn(&str, &str) -> bool| {
                entries.iter().find(|(key, _)| is_it(&key.label(), name))
            };
            entry(|a, b| a == b)
                .or_else(|| entry(str::eq_ignore_ascii_case))
                .map(|(_, value)| value.clone())
                .or_else(|| match variant(value)?.1 {
                    content @ Value::Map(_) => part_named(content, name),
                    content => (name == VALUE).then(|| content.clone()),
                })
        }
        _ => item(
            value,
            match name.parse::<isize>() {
                Ok(back @ ..0) => length(value).checked_add_signed(back)?,
                Ok(index) => index.cast_unsigned(),
                Err(_) => COMPONENTS.iter().position(|axis| axis.eq_ignore_ascii_case(name))?,
            },
        ),
    }
}
