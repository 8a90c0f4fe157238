//! The panel with the keys of what is selected. Its rows come from the schema.

use egui::{CollapsingHeader, ComboBox, Grid, Id, RichText, TextEdit, Ui};
use serde_json::Value;
use tintype_services::Color;

use super::schema::names_things;
use super::tables::{LEVEL, PLAYER, Pick, Table};
use super::values;
use super::{Editor, Tool};

const FIELD_WIDTH: f32 = 180.0;

/// What is being typed or mixed. It is written when its field is left.
pub(super) struct Typing {
    field: Id,
    /// What was selected then.
    selection: Vec<Pick>,
    path: Vec<String>,
    schema: Value,
    text: String,
    /// A colour is written when the mouse lets go.
    is_mixed: bool,
}

enum Request {
    Set(Vec<String>, Value),
    Refer(Vec<String>),
}

/// One key of a table.
struct Row<'a> {
    path: Vec<String>,
    schema: &'a Value,
    value: &'a Value,
    /// Whether it is written in the table itself, and not inherited.
    is_own: bool,
}

impl Editor {
    pub(super) fn properties(&mut self, ui: &mut Ui) {
        let (mut typing, mut request, things) = (self.typing.take(), None, self.selected());
        let level = Pick::new(LEVEL, LEVEL);
        let Some(thing) = things.first().copied().or(self.scene.tables.get(&level)) else { return };
        let selection = if things.is_empty() { vec![level] } else { self.selection.clone() };
        match things.len() {
            0 | 1 => ui.heading(&**thing.name()),
            count => ui.heading(format!("{count} things")),
        };
        let shared = if thing.table.names.len() > 1 {
            format!(", one of {} that share their keys", thing.table.names.len())
        } else {
            String::new()
        };
        (thing.table.kind != **thing.name())
            .then(|| ui.weak(format!("{}{shared}", thing.table.kind)));
        let is_common = |row: &Row| {
            things.len() < 2
                || !["name", "position"].contains(&&*row.path[0])
                    && things.iter().all(|it| self.schema.always_has(&it.table.kind, &row.path[0]))
        };
        let (set, unset): (Vec<_>, Vec<_>) =
            rows(thing.table, self.schema.keys_of(&thing.table.kind))
                .into_iter()
                .filter(is_common)
                .partition(|row| {
                    !row.value.is_null()
                        || [
                            "name", "position", "rotation", "color", "material", "power", "hint",
                            "holds",
                        ]
                        .contains(&&*row.path.join("."))
                            && self.schema.always_has(&thing.table.kind, &row.path[0])
                });
        let mut grid = |ui: &mut Ui, name: &str, rows: &[Row]| {
            Grid::new(name).num_columns(2).show(ui, |ui| {
                for row in rows {
                    let name = RichText::new(row.path.join("."));
                    let name = ui.label(if row.is_own { name.strong() } else { name.weak() });
                    row.schema["description"].as_str().map(|help| name.on_hover_text(help));
                    ui.horizontal(|ui| {
                        request = field(ui, row, &selection, &mut typing).or(request.take())
                    });
                    ui.end_row();
                }
            });
        };
        grid(ui, "set", &set);
        CollapsingHeader::new("More keys").show(ui, |ui| grid(ui, "unset", &unset));
        let holder = thing.pick();
        self.typing = typing;
        match request {
            Some(Request::Set(path, value)) => self.set(selection, &path, value),
            Some(Request::Refer(path)) => self.tool = Tool::Refer(holder, path),
            None => {}
        }
    }

    /// Writes what was typed once its field has been left, unless that was by Esc.
    pub(super) fn finish_typing(&mut self, ui: &Ui) {
        let is_over = |typing: &mut Typing| match typing.is_mixed {
            true => !ui.input(|input| input.pointer.any_down()),
            false => !ui.memory(|memory| memory.has_focus(typing.field)),
        };
        let Some(Typing { selection, path, schema, text, .. }) = self.typing.take_if(is_over)
        else {
            return;
        };
        match values::typed(&text, &schema) {
            _ if ui.input(|input| input.key_pressed(egui::Key::Escape)) => {}
            Ok(value) => self.set(selection, &path, value),
            Err(cause) => self.tell(cause),
        }
    }

    fn set(&mut self, of: Vec<Pick>, path: &[String], value: Value) {
        let selection = std::mem::replace(&mut self.selection, of.clone());
        self.change(|work| work.set(path, value));
        if selection != of {
            self.selection = selection;
        }
    }
}

/// A table that a key has gets a row for each of its own keys.
fn rows<'a>(table: &'a Table, schemas: &'a Value) -> Vec<Row<'a>> {
    let mut keys = Vec::from_iter(schemas.as_object().into_iter().flatten());
    keys.retain(|(key, schema)| {
        table.kind != LEVEL
            || schema["items"]["properties"].is_null()
                && !["template", "format", PLAYER].contains(&&***key)
    });
    keys.sort_by_key(|(key, _)| values::rank(key));
    let mut rows = Vec::new();
    for (key, schema) in keys {
        let (value, own) = (table.key(key), table.own.get(key));
        match schema["properties"]
            .as_object()
            .filter(|inner| schema["type"] == "object" && !inner.is_empty())
        {
            Some(inner) => rows.extend(inner.iter().map(|(part, schema)| Row {
                path: vec![key.clone(), part.clone()],
                schema,
                value: &value[part],
                is_own: own.is_some_and(|own| !own[part].is_null()),
            })),
            None => rows.push(Row {
                path: vec![key.clone()],
                schema,
                value: own.unwrap_or(value),
                is_own: own.is_some(),
            }),
        }
    }
    rows
}

fn field(
    ui: &mut Ui,
    row @ Row { path, schema, value, .. }: &Row,
    selection: &[Pick],
    typing: &mut Option<Typing>,
) -> Option<Request> {
    let field = Id::unique((path, selection.first().map(|pick| &pick.name)));
    let flags = [Value::Bool(true), Value::Bool(false)];
    let choices = schema["examples"]
        .as_array()
        .map(Vec::as_slice)
        .or((schema["type"] == "boolean").then_some(&flags));
    if let Some(choices) = choices.filter(|_| !value.is_array()) {
        let mut chosen = Value::clone(value);
        ComboBox::from_id_salt(field)
            .width(FIELD_WIDTH)
            .selected_text(values::shown(value))
            .show_ui(ui, |ui| {
                row.is_own.then(|| ui.selectable_value(&mut chosen, Value::Null, "(unset)"));
                choices.iter().for_each(|choice| {
                    _ = ui.selectable_value(&mut chosen, choice.clone(), values::shown(choice))
                });
            });
        return (chosen != **value).then(|| Request::Set(path.clone(), chosen));
    }
    let mut text = typing
        .as_ref()
        .filter(|it| it.field == field)
        .map_or_else(|| values::shown(value), |it| it.text.clone());
    let has_button = names_things(schema) || schema["format"] == "color";
    let width = if has_button { FIELD_WIDTH - 56.0 } else { FIELD_WIDTH - 8.0 };
    // A long value wraps, and Enter ends it all the same.
    let typed = ui.add(
        TextEdit::multiline(&mut text)
            .id(field)
            .desired_rows(1)
            .desired_width(width)
            .return_key(None),
    );
    if typed.has_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
        typed.surrender_focus();
    }
    let is_typed = typed.changed();
    let Color(mut color) = Color::parse(&text).unwrap_or(Color::WHITE);
    let is_mixed = schema["format"] == "color" && ui.color_edit_button_srgb(&mut color).changed();
    if is_typed || is_mixed {
        let [red, green, blue] = color;
        let text = if is_mixed { format!("#{red:02x}{green:02x}{blue:02x}") } else { text };
        *typing = Some(Typing {
            field,
            selection: selection.into(),
            path: path.clone(),
            schema: Value::clone(schema),
            text,
            is_mixed,
        });
    }
    (names_things(schema)
        && ui.small_button("point").on_hover_text("Click the thing that it is to name").clicked())
    .then(|| Request::Refer(path.clone()))
}
