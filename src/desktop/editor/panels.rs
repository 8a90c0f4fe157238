//! The panels around the world: the toolbar, the palette, the list of things, and the problems.

use egui::{
    Button, ComboBox, Id, Key, KeyboardShortcut, Label, Panel, RichText, ScrollArea, Sense, Slider,
    TextEdit, Ui,
};

use super::framing::Mount;
use super::orders::{BINDINGS, Binding, Order};
use super::overlay::{AMBER, RED};
use super::palette;
use super::sight::Sight;
use super::tables::Thing;
use super::{Editor, Tool};

const GRIDS: [f32; 5] = [0.05, 0.1, 0.25, 0.5, 1.0];
const FLYING: &str =
    "Hold the right button to look. WASD flies, Space and C rise and sink, the arrows turn.";

impl Editor {
    pub(super) fn panels(&mut self, ui: &mut Ui, sight: Sight) {
        Panel::top("toolbar").show(ui, |ui| ui.horizontal_wrapped(|ui| self.toolbar(ui, sight)));
        Panel::bottom("status").show(ui, |ui| self.status(ui));
        Panel::left("palette").default_size(170.0).show(ui, |ui| {
            Panel::bottom("things")
                .resizable(true)
                .default_size(ui.available_height() * 0.4)
                .show(ui, |ui| self.things(ui));
            self.palette(ui);
        });
        Panel::right("properties").exact_size(300.0).show(ui, |ui| {
            ScrollArea::both().auto_shrink(false).show(ui, |ui| self.side(ui, sight));
        });
    }

    fn toolbar(&mut self, ui: &mut Ui, sight: Sight) {
        let name = |binding: &Binding| {
            binding.keys.map(|(modifiers, key)| {
                ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key))
            })
        };
        let names = Vec::from_iter(BINDINGS.iter().map(name));
        for (binding, keys) in
            BINDINGS.iter().zip(&names).filter(|(binding, _)| !binding.label.is_empty())
        {
            let is_on = match (binding.order, &self.tool) {
                (Order::Handles(mode), Tool::Select) => mode == self.mode,
                (Order::Photograph, Tool::Frame(_))
                | (Order::Preview, Tool::Preview(_))
                | (Order::Wire, Tool::Wire(_)) => true,
                _ => false,
            };
            if matches!(binding.order, Order::Photograph | Order::Duplicate | Order::PlayHere) {
                ui.separator();
            }
            let help = format!(
                "{}{}",
                binding.help,
                keys.as_ref().map(|keys| format!(" ({keys})")).unwrap_or_default()
            );
            if ui.add(Button::new(binding.label).selected(is_on)).on_hover_text(help).clicked() {
                self.obey(binding.order, sight);
            }
        }
        ui.separator();
        ComboBox::from_id_salt("grid").selected_text(format!("Grid {} m", self.grid)).show_ui(
            ui,
            |ui| {
                GRIDS.into_iter().for_each(|grid| {
                    _ = ui.selectable_value(&mut self.grid, grid, format!("{grid} m"))
                });
            },
        );
        ui.menu_button("Keys", |ui| {
            ui.label(FLYING);
            ui.label("Shift adds to the selection, and flies slowly. Ctrl drags with no snapping.");
            for (binding, keys) in
                BINDINGS.iter().zip(&names).filter(|(binding, _)| !binding.help.is_empty())
            {
                keys.as_ref().map(|keys| ui.label(format!("{keys}:  {}", binding.help)));
            }
        });
    }

    fn status(&mut self, ui: &mut Ui) {
        let mut chosen = None;
        ScrollArea::vertical().max_height(72.0).auto_shrink([false, true]).show(ui, |ui| {
            for finding in &self.scene.findings {
                let (word, color) =
                    if finding.is_error { ("error", RED) } else { ("warning", AMBER) };
                let line =
                    Label::new(RichText::new(format!("{word}: {}", finding.text)).color(color))
                        .selectable(false)
                        .sense(Sense::click());
                chosen = ui
                    .add(line)
                    .clicked()
                    .then(|| finding.thing.clone())
                    .flatten()
                    .or(chosen.take());
            }
        });
        if let Some(pick) = chosen {
            self.selection = vec![pick];
            self.focus();
        }
        let advice = match &self.tool {
            Tool::Select => FLYING.into(),
            Tool::Add(item) => format!("Click where the {} goes. With Shift you can add more. Esc cancels.", item.label),
            Tool::Frame(_) => "Fly until the frame has what you want, and click. The wheel moves the far plane, and with Shift it zooms.".into(),
            Tool::Preview(_) => "This is what placing it would do. Fly around it; V or Esc ends the preview.".into(),
            Tool::Wire(None) => "Click the part that gives the signal.".into(),
            Tool::Wire(Some(from)) => format!("Click what `{}` is to power, or lead to.", from.name),
            Tool::Refer(_, path) => format!("Click the thing for `{}`, in the world or in the list.", path.join(".")),
        };
        ui.horizontal(|ui| {
            ui.weak(self.path().file_name().unwrap_or_default().to_string_lossy())
                .on_hover_text(format!("Saved as {}", self.path().display()));
            ui.add(
                Label::new(
                    self.told
                        .as_ref()
                        .map_or(RichText::new(advice), |told| RichText::new(told).color(AMBER)),
                )
                .wrap(),
            );
        });
    }

    fn palette(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        let search = ui.add(
            TextEdit::singleline(&mut self.search).id(Id::unique("search")).hint_text("Add…  (/)"),
        );
        if std::mem::take(&mut self.wants_search) {
            self.search.clear();
            search.request_focus();
        }
        let items = palette::matching(
            palette::items(&self.schema, &self.scene.tables.templates, &self.models),
            &self.search,
        );
        let mut chosen = items
            .first()
            .filter(|_| search.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)));
        ScrollArea::vertical().id_salt("items").auto_shrink(false).show(ui, |ui| {
            for group in items.chunk_by(|a, b| a.group == b.group) {
                ui.weak(group[0].group);
                ui.horizontal_wrapped(|ui| {
                    group.iter().for_each(|item| {
                        chosen = ui.button(&item.label).clicked().then_some(item).or(chosen)
                    })
                });
            }
        });
        if let Some(item) = chosen {
            self.search.clear();
            self.take_up(item.clone());
        }
    }

    fn things(&mut self, ui: &mut Ui) {
        ui.weak("In the level");
        let (tables, mut chosen) = (&self.scene.tables.all, None);
        let height = ui.spacing().interact_size.y;
        ScrollArea::vertical().id_salt("things").auto_shrink(false).show_rows(
            ui,
            height,
            tables.len(),
            |ui, rows| {
                for thing in tables[rows].iter().map(|table| table.first()) {
                    let is_selected = self.selection.iter().any(|pick| {
                        thing.table.kind == pick.kind && thing.table.names.contains(&pick.name)
                    });
                    let row = ui.add(Button::selectable(is_selected, &**thing.name()).truncate());
                    chosen = row
                        .clicked()
                        .then(|| (thing.pick(), row.double_clicked()))
                        .or(chosen.take());
                }
            },
        );
        if let Some((pick, is_double)) = chosen {
            self.choose(Some(pick), ui.input(|input| input.modifiers.shift));
            is_double.then(|| self.focus());
        }
    }

    /// The tool's settings, or else the keys of what is selected.
    fn side(&mut self, ui: &mut Ui, sight: Sight) {
        match &mut self.tool {
            Tool::Frame(framing) => {
                ui.heading(format!("Framing a {}", framing.kind));
                if framing.mount.has_lens() {
                    ui.add(
                        Slider::new(&mut framing.lens.far, 1.0..=200.0)
                            .logarithmic(true)
                            .max_decimals(1)
                            .text("far, m"),
                    );
                    ui.add(
                        Slider::new(&mut framing.lens.fov, 10.0..=120.0)
                            .max_decimals(0)
                            .text("width, °"),
                    );
                    ui.add(Slider::new(&mut framing.lens.aspect, 0.5..=2.5).text("aspect"));
                    ui.label("What is behind the pale veil is left out.");
                }
                ui.label("G stands you on what you point at, and Home at the start, with a player's height and a level view.");
            }
            &mut Tool::Preview(eye) => {
                ui.heading("Preview");
                if ui
                    .add(
                        Slider::new(&mut self.roll, -180.0..=180.0).step_by(15.0).text("turned, °"),
                    )
                    .changed()
                {
                    self.preview(eye);
                }
            }
            _ => {
                let has_eye = |thing: &Thing| Mount::of(&thing.table.kind, &self.schema).is_some();
                if self.selected().iter().any(has_eye)
                    && ui.button("Look through it, to pose it (R)").clicked()
                {
                    self.obey(Order::Reframe, sight);
                }
                self.properties(ui);
            }
        }
    }
}
