//! Levels and scripts work however an editor has saved them.

use tintype_kernel::Blobs;
use tintype_services::mesh::Primitive;
use tintype_services::model::to_glb;

use crate::workshop::Workshop;

const LEVEL: &str = r##"[player]
holds = "Kamera ø"
[[camera]]
name = "Kamera ø"
mode = "cut"
[[object]]
box = [40, 1, 40]
position = [0, -0.5, 0]
[[object]]
name = "木 箱"
model = 'my models/Würfel 1.glb'
position = [0, 1, -6]
color = "#d02010"
body = "dynamic"
"##;

const SCRIPT: &str = "wait 30 # it lands
mark Landed
expect objects[木 箱].position.y < 0.6
expect objects[木 箱].body == dynamic
expect objects[木 箱].color == \"#d02010\"
expect count(photos) == 0
select Kamera ø
take
expect objects[木 箱] missing
hold forward
wait 3
rewind to Landed
expect not solved
";

type Save = fn(&str) -> Vec<u8>;

fn shop() -> Workshop {
    let shop = Workshop::new();
    std::fs::create_dir(shop.path("my models")).unwrap();
    shop.with(
        "my models/Würfel 1.glb",
        to_glb(&Primitive::Cube.mesh(), Default::default(), &Blobs::default()).unwrap(),
    )
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_run() {
    let shop = shop();
    let run = |save: Save| {
        shop.write("mein Spiel.toml", save(LEVEL));
        shop.write("mein Spiel.script", save(SCRIPT));
        let summary = shop.json("run 'mein Spiel.toml' --solution");
        [summary["hash"].clone(), summary["ticks"].clone()]
    };
    let plain = run(|text| text.into());
    let ways: [(&str, Save); 8] = [
        ("a byte-order mark", |text| format!("\u{feff}{text}").into()),
        ("CRLF", |text| text.replace('\n', "\r\n").into()),
        ("Notepad's Unicode", |text| {
            utf16(&format!("\u{feff}{text}").replace('\n', "\r\n"), u16::to_le_bytes)
        }),
        ("its big-endian one", |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes)),
        ("tabs and trailing spaces", |text| {
            text.replace('\n', " \t\n\t").replace(" = ", "\t=\t").replace("wait ", "wait\t").into()
        }),
        ("no last line end", |text| text.trim_end().into()),
        ("backslashes", |text| text.replace('/', "\\").into()),
        ("capitals", |text| {
            let words = [
                "cut",
                "dynamic",
                "d02010",
                "wait",
                "count",
                "mark",
                "expect",
                "select",
                "take",
                "missing",
                "hold forward",
                "rewind to",
                "not solved",
            ];
            words
                .iter()
                .fold(text.to_owned(), |text, word| text.replace(word, &word.to_uppercase()))
                .into()
        }),
    ];
    ways.into_iter().for_each(|(way, save)| assert_eq!(run(save), plain, "{way}"));
}

#[test]
fn what_is_ambiguous_is_refused_with_its_cause() {
    let shop = shop().with("a.toml", LEVEL);
    for (file, content, cause) in [
        ("b.toml", utf16(LEVEL, u16::to_le_bytes), "save the file as UTF-8"),
        ("b.toml", b"name = 'W\xfcrfel'".to_vec(), "line 1 is not UTF-8"),
        ("b.toml", br#"scene = "models\level.glb""#.to_vec(), "write a path with `/`"),
        ("b.toml", br#"include = "kit\new.toml""#.to_vec(), "write a path with `/`"),
        ("b.script", b"walk to 1,5 2".to_vec(), "write fractions with a point"),
    ] {
        shop.write(file, content);
        let command = if file == "b.toml" { "run b.toml" } else { "run a.toml --script b.script" };
        shop.ends(2, command).tells(&[file, cause]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_name_in_another_letter_case_is_pointed_out() {
    let shop = shop().with("a.toml", LEVEL.replace("my models/Würfel", "My Models/WÜRFEL"));
    shop.ends(2, "check a.toml").tells(&["letter case", "My Models/WÜRFEL 1.glb"]);
    shop.with("B.TOML", LEVEL).with("B.SCRIPT", SCRIPT).ends(0, "run B.TOML --solution");
}

#[test]
fn a_models_file_names_are_percent_encoded_and_one_that_is_not_is_told_how() {
    let model = |uri: &str| {
        let text = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36, "uri": "URI"}]}"#;
        utf16(&format!("\u{feff}{}", text.replace("URI", uri)), u16::to_le_bytes)
    };
    let corners = [0f32, 0., 0., 1., 0., 0., 0., 1., 0.].map(f32::to_le_bytes).concat();
    let shop = Workshop::new().with("a%20b.bin", &corners).with("9% c.bin", &corners);
    for (uri, status) in
        [("a%2520b.bin", 0), ("9% c.bin", 0), ("9%25%20c.bin", 0), ("a%20b.bin", 2)]
    {
        shop.write("m.gltf", model(uri));
        let ended = shop.ends(status, "slice m.gltf --eye 0,0,5 --target 0,0,0");
        assert_eq!(ended.err.contains("is written `%25`"), status == 2);
    }
}
