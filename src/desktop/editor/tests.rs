//! The editor with no window: events go in, and the file's text comes out.

use std::fs;

use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, vec2};
use glam::Vec3;
use serde_json::json;
use tintype_services::registrar::Object;

use super::sight::Sight;
use super::tables::Pick;
use super::{Editor, Tool, palette};

const YARD: &str = r##"# A yard.
player = { position = [0, 0, 4] }
switch = [{ name = "lever", position = [-3, 0, 0] }]
door = [{ position = [3, 0, -4] }]

object = [
    # The ground.
    { name = "floor", like = "stone", box = [20, 1, 20], position = [0, -0.5, 0] },
    { name = "step", like = "stone", box = [4, 1.0, 4], position = [-5, 0.5, -5] },  # to stand on

    { name = "crate", box = [1, 1, 1], position = [0, 0.5, -2] },
    { shape = "bush", at = [[5, 0, 2], [7, 0, 2]] },  # last
]

[template.stone]
color = "#e3d3b4"   # warm

# The way out.
[[exit]]
position = [0, 0, -9]
"##;

struct Bench {
    folder: tempfile::TempDir,
    editor: Editor,
    context: Context,
}

impl Bench {
    fn of(text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(
            folder.path().join("kit.toml"),
            "object = [{ name = 'statue', sphere = 1, position = [0, 1, -6] }]",
        )
        .unwrap();
        fs::write(folder.path().join("yard.toml"), text).unwrap();
        let mut bench = Self {
            editor: Editor::open(&folder.path().join("yard.toml")).unwrap(),
            folder,
            context: Context::default(),
        };
        bench.send([]);
        bench
    }

    fn sight(&self) -> Sight {
        Sight {
            eye: self.editor.pilot.eye(),
            screen: Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 720.0)),
        }
    }

    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        let input = RawInput {
            screen_rect: Some(self.sight().screen),
            events: events.into_iter().collect(),
            ..RawInput::default()
        };
        self.editor.run(&self.context, input).textures_delta.clear();
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.send([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }));
    }

    /// All in one frame, as on a slow machine.
    fn drag(&mut self, from: [f32; 3], to: [f32; 3]) {
        let [from, to] = [from, to].map(|place| self.sight().point(place.into()).unwrap());
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.send([
            Event::PointerMoved(from),
            button(from, true),
            Event::PointerMoved(to),
            button(to, false),
        ]);
    }

    fn click(&mut self, place: [f32; 3]) {
        self.drag(place, place);
    }

    fn take_up(&mut self, search: &str) {
        self.key(Modifiers::NONE, Key::Slash);
        self.send([Event::Text(search.into())]);
        self.key(Modifiers::NONE, Key::Enter);
    }

    fn text(&self) -> String {
        fs::read_to_string(self.editor.path()).unwrap()
    }

    /// The lines that the file has lost, and those that it has gained.
    fn changes(&self) -> Vec<String> {
        let text = self.text();
        let diff = similar::TextDiff::from_lines(YARD, &text);
        let changed =
            diff.iter_all_changes().filter(|change| change.tag() != similar::ChangeTag::Equal);
        changed.map(|change| format!("{}{}", change.tag(), change.value().trim())).collect()
    }

    fn errors(&self) -> Vec<&str> {
        self.editor.scene.findings.iter().filter(|it| it.is_error).map(|it| &*it.text).collect()
    }
}

#[test]
fn moving_one_thing_changes_one_line_and_undoing_gives_back_every_byte() {
    for text in [YARD.to_owned(), YARD.replace('\n', "\r\n")] {
        let mut bench = Bench::of(&text);
        bench.click([0.0, 1.0, -2.0]);
        bench.drag([1.5, 0.5, -2.0], [3.55, 0.5, -2.0]);
        assert_eq!(bench.text(), text.replace("[0, 0.5, -2]", "[2, 0.5, -2]"));
        bench.key(Modifiers::COMMAND, Key::Z);
        assert_eq!(bench.text(), text);
    }
}

#[test]
fn a_dragged_thing_climbs_onto_a_surface_and_a_member_of_an_array_moves_alone() {
    let mut bench = Bench::of(YARD);
    bench.click([-0.4, 0.02, -1.5]);
    bench.drag([-0.4, 0.02, -1.5], [-5.4, 1.02, -4.5]);
    let position = bench.editor.scene.object("crate").unwrap().1.position;
    assert!(position.y == 1.5 && position.distance(Vec3::new(-5.0, 1.5, -5.0)) < 0.6, "{position}");
    bench.key(Modifiers::COMMAND, Key::Z);
    bench.click([5.0, 0.5, 2.0]);
    bench.drag([5.0, 1.4, 2.0], [5.0, 2.4, 2.0]);
    assert_eq!(bench.text(), YARD.replace("[[5, 0, 2]", "[[5, 1, 2]"));
    bench.key(Modifiers::NONE, Key::Delete);
    assert_eq!(bench.text(), YARD.replace("[5, 0, 2], ", ""));
}

#[test]
fn a_side_is_pulled_while_the_opposite_one_stays_and_a_turn_snaps() {
    let mut bench = Bench::of(YARD);
    bench.click([-5.0, 1.0, -5.0]);
    bench.key(Modifiers::NONE, Key::Num3);
    bench.drag([-3.0, 0.5, -5.0], [-1.0, 0.5, -5.0]);
    bench.key(Modifiers::NONE, Key::Num2);
    let radius = bench.sight().metres(80.0, Vec3::new(-4.0, 0.5, -5.0)) * 0.5f32.sqrt();
    bench.drag([-4.0 + radius, 0.5, -5.0 + radius], [-4.0 + radius, 0.5, -5.1 - radius]);
    let line = r#"+{ name = "step", like = "stone", box = [6, 1.0, 4], position = [-4, 0.5, -5], rotation = [90, 0, 0] },  # to stand on"#;
    assert_eq!(bench.changes()[1..], [line]);
}

#[test]
fn tables_come_and_go_in_the_style_of_their_lists_and_comments_stay() {
    let mut bench = Bench::of(YARD);
    bench.take_up("wal");
    bench.click([2.1, 0.0, 1.9]);
    bench.key(Modifiers::COMMAND, Key::D);
    let wall =
        r##"box = [8, 4, 0.5], position = [2, 2, 2], color = "#c46a48", material = "brick" },"##;
    assert_eq!(
        bench.changes(),
        [
            format!(r#"+{{ name = "wall", {wall}"#),
            format!(r#"+{{ name = "wall 2", {}"#, wall.replace("[2, 2", "[3, 2"))
        ]
    );
    bench.editor.selection = vec![
        Pick::new("object", "wall"),
        Pick::new("object", "wall 2"),
        Pick::new("exit", "exit1"),
        Pick::new("object", "floor"),
    ];
    bench.key(Modifiers::NONE, Key::Delete);
    let floor =
        r#"-{ name = "floor", like = "stone", box = [20, 1, 20], position = [0, -0.5, 0] },"#;
    assert_eq!(bench.changes(), [floor, "-[[exit]]", "-position = [0, 0, -9]"]);
}

#[test]
fn every_item_of_the_palette_can_be_added_and_only_lacks_what_it_must_name() {
    let mut bench = Bench::of(YARD);
    let mut wanting = Vec::new();
    for item in palette::items(&bench.editor.schema, &bench.editor.scene.tables.templates, &[]) {
        bench.editor.selection = vec![Pick::new("object", "crate")];
        bench.editor.take_up(item.clone());
        if !matches!(bench.editor.tool, Tool::Select) {
            bench.click([2.0, 0.0, 2.0]);
        }
        assert_eq!(
            Vec::from_iter(bench.editor.selected().iter().map(|it| &it.table.kind)),
            [&item.kind]
        );
        let errors = bench.editor.scene.findings.iter().filter(|it| it.is_error);
        assert!(
            errors.clone().all(|it| it.thing.as_ref() == bench.editor.selection.first()),
            "{}: {:?}",
            item.label,
            bench.errors()
        );
        wanting.extend(errors.take(1).map(|_| item.label.clone()));
        bench.key(Modifiers::COMMAND, Key::Z);
        assert_eq!(bench.text(), YARD, "{}", item.label);
    }
    assert_eq!(
        wanting,
        ["gate", "lantern", "monitor", "music", "portal", "view_modifier", "window", "wire"]
    );
}

#[test]
fn a_wire_is_pointed_from_part_to_part_and_follows_a_new_name() {
    let mut bench = Bench::of(YARD);
    bench.key(Modifiers::NONE, Key::L);
    bench.click([-3.0, 0.5, 0.0]);
    bench.click([3.5, 1.0, -4.0]);
    assert_eq!(bench.changes()[1], r#"+door = [{ position = [3, 0, -4], power = "lever" }]"#);
    bench.click([-3.0, 0.5, 0.0]);
    bench.editor.change(|work| work.set(&["name".into()], json!("handle")));
    assert_eq!((bench.text().matches("\"handle\"").count(), bench.errors()), (2, vec![]));
}

#[test]
fn a_framed_photo_holds_what_was_in_the_frame_and_a_preview_places_it() {
    let mut bench = Bench::of(YARD);
    bench.key(Modifiers::NONE, Key::Home);
    bench.key(Modifiers::NONE, Key::P);
    (0..4).for_each(|_| bench.key(Modifiers::NONE, Key::OpenBracket));
    bench.click([0.0, 1.0, 0.0]);
    assert!(
        bench.text().contains("from = { eye = [0, 1.6, 4], target = [0, 1.6, -6], far = 8 }"),
        "{}",
        bench.text()
    );
    (0..6).for_each(|_| bench.key(Modifiers::NONE, Key::ArrowLeft));
    let text = bench.text();
    bench.key(Modifiers::NONE, Key::V);
    let shown = bench.editor.state();
    let copies = Vec::from_iter(
        shown
            .rows::<Object>()
            .iter()
            .map(|(_, it)| it)
            .filter(|it| it.name.starts_with("crate~") || it.name.starts_with("exit1~")),
    );
    assert!(
        matches!(&copies[..], [copy] if copy.position.distance(Vec3::new(-6.0, 0.5, 4.0)) < 0.01),
        "{:?}",
        bench.editor.told
    );
    assert_eq!(bench.text(), text);
}

#[test]
fn what_is_included_is_changed_by_its_name_and_a_mistake_leads_to_its_thing() {
    let mut bench = Bench::of("include = 'kit.toml'\nplayer.position = [0, 0, 4]\n");
    bench.click([0.0, 1.0, -5.0]);
    bench.drag([1.5, 1.0, -6.0], [2.5, 1.0, -6.0]);
    assert!(
        bench.text().ends_with("\n[[object]]\nname = \"statue\"\nposition = [1, 1, -6]\n"),
        "{}",
        bench.text()
    );
    bench.editor.change(|work| work.set(&["material".into()], json!("cheese")));
    assert_eq!(bench.editor.scene.findings[0].thing, Some(Pick::new("object", "statue")));
    assert!(bench.editor.scene.object("statue").is_some());

    // A text editor is in the middle of something.
    fs::write(bench.editor.path(), "object = [").unwrap();
    bench.key(Modifiers::NONE, Key::Delete);
    assert_eq!((bench.text(), bench.errors().len()), ("object = [".into(), 1));
}

#[test]
fn a_dropped_model_is_copied_beside_the_level_and_stands_on_the_ground() {
    let (mut bench, elsewhere) = (Bench::of(YARD), tempfile::tempdir().unwrap());
    let model = elsewhere.path().join("block.glb");
    let cube = tintype_services::mesh::Primitive::Cube.mesh();
    fs::write(
        &model,
        tintype_services::model::to_glb(&cube, Default::default(), &Default::default()).unwrap(),
    )
    .unwrap();
    bench.editor.pilot.position.x = 2.0;
    bench.editor.add_model(&model).unwrap();
    assert!(
        bench.folder.path().join("block.glb").is_file()
            && bench.text().contains("model = \"block.glb\"")
    );
    let bottom = bench.editor.scene.object("block").unwrap().1.bounds().min.y;
    assert!(bottom.abs() < 0.001, "{bottom}");
}

#[test]
fn names_follow_what_is_renamed_renumbered_or_duplicated() {
    let level = |at: &str, name: &str, member: &str| {
        format!(
            "switch = [{{ name = \"{name}\", at = [\n{at}] }}]\n\
             rule = [{{ when = \"on\", of = \"{name}\", if = \"signals[{name}-{member}].on\", then = [{{ remove = \"{name}-{member}\" }}] }}]\n"
        )
    };
    let places = ["  [0, 0, 0],  # left\n", "  [2, 0, 0],  # middle\n", "  [4, 0, 0],  # right\n"];
    let mut bench = Bench::of(&level(&places.concat(), "lever", "2"));
    bench.editor.selection = vec![Pick::new("switch", "lever-1")];
    bench.editor.change(|work| work.set(&["name".into()], json!("knob")));
    assert_eq!((bench.text(), bench.errors()), (level(&places.concat(), "knob", "2"), vec![]));
    bench.editor.selection.push(Pick::new("switch", "knob-3"));
    bench.key(Modifiers::NONE, Key::Delete);
    assert_eq!((bench.text(), bench.errors()), (level(places[1], "knob", "1"), vec![]));

    let mut bench = Bench::of("switch = [{ name = 'lever' }]\nexit = [{ power = 'lever' }]\n");
    bench.editor.selection = vec![Pick::new("switch", "lever"), Pick::new("exit", "exit1")];
    bench.key(Modifiers::COMMAND, Key::D);
    assert!(bench.text().contains("power = \"lever 2\""), "{}", bench.text());
}

#[test]
fn what_is_typed_in_the_panel_is_written_on_enter_and_not_on_escape() {
    let mut bench = Bench::of(YARD);
    bench.click([0.0, 1.0, -2.0]);
    for (key, name) in [(Key::Escape, "crate"), (Key::Enter, "crated")] {
        let (pos, modifiers) = (Pos2::new(1200.0, 79.0), Modifiers::NONE);
        let click = [true, false].map(|pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers,
        });
        bench.send([Event::PointerMoved(pos)].into_iter().chain(click));
        bench.key(Modifiers::NONE, Key::End);
        bench.send([Event::Text("d".into())]);
        bench.key(Modifiers::NONE, key);
        assert_eq!(bench.text(), YARD.replace("\"crate\"", &format!("\"{name}\"")));
    }
}
