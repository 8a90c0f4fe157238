//! `export`, in each of its formats.

use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;
use serde_json::Value;

use crate::workshop::{Workshop, YARD};

fn played() -> Workshop {
    let shop = Workshop::new().with("level.toml", YARD);
    shop.record("a", "wait 40\ntake\nwalk to 2 1\nmark there\nroll 33.3\nlook 90 12.5\nplace\nwait 9\nrewind 5\njump\ngoto 20\nwait 3");
    shop
}

#[test]
fn a_script_reproduces_the_same_hashes_and_marks_even_of_random_play() {
    let shop = played();
    shop.ends(0, "soak level.toml --seed 3 --ticks 900 -o random.ttr");
    for name in ["a", "random"] {
        shop.ends(0, &format!("export {name}.ttr -o out.script"));
        shop.ends(0, &format!("run {name}.ttr --script out.script -o again.ttr"));
        shop.ends(0, &format!("diff {name}.ttr again.ttr"));
        assert_eq!(
            shop.json("info again.ttr")["marks"],
            shop.json(&format!("info {name}.ttr"))["marks"]
        );
    }
}

#[test]
fn csv_has_a_column_for_each_number_and_a_line_for_each_tick() {
    let shop = played();
    shop.ends(0, "export a.ttr -o a.csv --field objects[crate].position --field objects[crate~2].name --to 1");
    let csv = shop.text("a.csv");
    let lines = Vec::from_iter(csv.lines());
    assert!(lines[0].starts_with("tick,world_tick,\"objects[crate].position.x\","), "{csv}");
    assert_eq!((lines.len(), lines[1]), (3, "0,0,0,1.5,-6,"));
    shop.ends(0, "export a.ttr -o a.csv --field objects[nope].name")
        .tells(&["`objects[nope].name` is empty"]);
    for unfit in ["a.csv --tick 5", "a.glb --from 5", "a.script --from 5"] {
        shop.ends(2, &format!("export a.ttr -o {unfit}")).tells(&["takes no --"]);
    }
}

#[test]
fn a_ticks_world_is_a_model_with_its_volume() {
    let shop = played();
    for tick in ["0", "80"] {
        shop.ends(0, &format!("export a.ttr --tick {tick} -o world.glb"));
        let dump = shop.json(&format!("dump a.ttr --tick {tick}"));
        let volume: f64 = dump["tables"]["objects"]
            .as_array()
            .unwrap()
            .iter()
            .map(|object| object["volume"].as_f64().unwrap())
            .sum();
        let model = shop.json("slice world.glb --eye 0,9,0 --target 0,10,0");
        assert!(
            (model["input"]["volume"].as_f64().unwrap() - volume).abs() < 0.01,
            "{model} {volume}"
        );
    }
}

#[test]
fn pictures_come_as_frames_or_as_a_gif_that_keeps_real_time() {
    let shop = played();
    for output in ["frames", "a.gif"] {
        shop.ends(0, &format!("export a.ttr --to 29 --every 2 --size 64x36 -o {output}"));
    }
    shop.ends(0, "shot a.ttr --tick 28 --size 64x36 -o shot.png");
    assert_eq!(
        (shop.path("frames").read_dir().unwrap().count(), shop.read("frames/0000028.png")),
        (15, shop.read("shot.png"))
    );
    let frames = GifDecoder::new(std::io::Cursor::new(shop.read("a.gif")))
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap();
    assert_eq!(frames.iter().map(|frame| frame.delay().numer_denom_ms().0).sum::<u32>(), 500);
    assert_ne!(frames[0].buffer(), frames[14].buffer());
}

#[test]
fn a_trace_has_a_track_for_each_service_with_its_time_and_mail() {
    let shop = played();
    shop.ends(0, "export a.ttr -o trace.json").tells(&["`run --timings` records them"]);
    shop.ends(0, "run level.toml --script a.script -o a.ttr --timings");
    assert_eq!(shop.ends(0, "export a.ttr -o trace.json").err, "");
    let trace: Value = serde_json::from_slice(&shop.read("trace.json")).unwrap();
    let event = |wanted: &dyn Fn(&Value) -> bool| {
        trace["traceEvents"].as_array().unwrap().iter().find(|event| wanted(event)).unwrap().clone()
    };
    let (track, cut) = (
        event(&|event| event["args"]["name"] == "geometry"),
        event(&|event| event["name"] == "cut"),
    );
    let work = event(&|event| event["name"] == "geometry");
    assert_eq!(
        [&cut["tid"], &work["tid"], &cut["args"]["sender"]],
        [&track["tid"], &track["tid"], &"photo".into()]
    );
    assert!(work["dur"].as_f64() > Some(0.0));
}

#[test]
fn names_stay_text_in_html_and_in_spreadsheets() {
    let shop = Workshop::new().with(
        "level.toml",
        format!("name = '=1+1<script>'\n{}", YARD.replace("\"crate\"", "'<img src=x>'")),
    );
    shop.record("a", "walk forward 100");
    shop.record("b", "look 1 0\nwalk forward 99");
    shop.ends(0, "export a.ttr --field level[0].name --to 0 -o a.csv");
    assert!(shop.text("a.csv").ends_with("0,0,\"'=1+1<script>\"\r\n"));
    shop.without_gpu("diff a.ttr b.ttr --html a.html");
    let html = shop.text("a.html");
    assert!(
        html.contains("&lt;img src=x&gt;") && !html.contains("<img") && !html.contains("<script")
    );
}
