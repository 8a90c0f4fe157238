//! Carrying tables from one schema to another, by their names.

use super::State;
use crate::{Field, Kind, RowId, Schema, Table, TableId, Text, Value};

impl State {
    /// This state under another schema, matching tables and fields by name. A field that it lacks
    /// gets its default. It lets typed rows be read from a recording that another version made.
    pub fn conformed(&self, schema: &Schema) -> Self {
        Self::of(schema.tables.iter().map(|wanted| match self.counterpart(wanted) {
            Some(table) => table.conformed(wanted),
            None => Table::new(wanted.clone()),
        }))
    }

    /// The tables of the inner world at a path, as a state of their own.
    pub fn world(&self, path: &str, schema: &Schema) -> Self {
        Self::of(schema.tables.iter().map(|wanted| match self.housed(path, &wanted.name) {
            Some((_, table)) => table.conformed(wanted),
            None => Table::new(wanted.clone()),
        }))
    }

    /// The world's tables as one value: each is its path, its fields' names, and its rows, and each
    /// row is its id and its cells.
    pub(crate) fn to_value(&self) -> Value {
        let table = |(_, table): (_, &Table)| {
            let fields = table.schema().fields.iter().map(|field| Value::Text(field.name.clone()));
            let rows = table
                .iter()
                .map(|(id, cells)| Value::List([id.to_value(), Value::List(cells.clone())].into()));
            Value::List(
                [
                    Value::Text(table.schema().path().into()),
                    Value::List(fields.collect()),
                    Value::List(rows.collect()),
                ]
                .into(),
            )
        };
        Value::List(
            self.tables()
                .filter(|(_, table)| table.schema().kind == Kind::World)
                .map(table)
                .collect(),
        )
    }

    pub(crate) fn from_value(value: &Value, schema: &Schema) -> Option<Self> {
        fn items(value: &Value) -> Option<&[Value]> {
            if let Value::List(items) = value { Some(items) } else { None }
        }
        let mut state = Self::empty(schema);
        for table in items(value)? {
            let [Value::Text(path), fields, rows] = items(table)? else { return None };
            let Some(index) = schema.tables.iter().position(|table| table.path() == **path) else {
                continue;
            };
            let conform = schema.tables[index].conforming(&Vec::<Text>::from_value(fields)?);
            for row in items(rows)? {
                let [id, Value::List(cells)] = items(row)? else { return None };
                state
                    .table_mut(TableId(index as u16))
                    .insert(RowId::from_value(id)?, conform(cells));
            }
        }
        Some(state)
    }
}
