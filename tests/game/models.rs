//! The whole loop, on real models.

use serde_json::Value;

use crate::workshop::{Workshop, named, shared};

const MODELS: [&str; 5] =
    ["wingnut", "spot", "Fox", "kenney-platform-grass-large-round", "kenney-platform-medium"];

/// The player stands on a platform in the void. The others are ahead, across the frustum's sides.
const LEVEL: &str = r#"
player = { position = [0, 0.5, 0], holds = "shears" }
camera = [{ name = "shears", mode = "cut" }]
object = [
  { name = "home", model = "kenney-platform-grass-large-round.glb", scale = [2.4, 1, 2.4] },
  { name = "jetty", model = "kenney-platform-medium.glb", position = [0, -0.05, -7] },
  { name = "island", model = "kenney-platform-grass-large-round.glb", position = [0, 0, -10.5] },
  { name = "wingnut", model = "wingnut.glb", position = [5.5, 2, -10], scale = 0.5 },
  { name = "spot", model = "spot.glb", position = [-4.5, 2, -8], rotation = [60, 0, 0], scale = 1.5 },
  { name = "fox", model = "Fox.glb", position = [0, 4.4, -11], rotation = [90, 0, 0], scale = 0.03 },
]
"#;

const SCRIPT: &str = "
wait 5
mark before
take
mark taken
look 180 0
place
mark placed
walk to 0 10.5
wait 30
expect players[0].grounded
expect players[0].position.y > 0.45
mark across
rewind to before
";

#[test]
#[cfg_attr(not(public_models), ignore = "it needs ../shared/models")]
fn real_models_are_cut_placed_walked_on_rewound_and_verified_elsewhere() {
    let models = shared("models");
    let shop = Workshop::new().with("level.toml", LEVEL).with("level.script", SCRIPT);
    for file in MODELS.map(|model| format!("{model}.glb")) {
        std::fs::copy(models.join(&file), shop.path(&file)).unwrap();
    }
    shop.ends(0, "run level.toml --solution --sync-test 4 -o a.ttr");

    let [before, taken, placed, end] = ["before", "taken", "placed", "end"]
        .map(|tick| shop.json(&format!("dump a.ttr --tick {tick}")));
    let volume =
        |dump: &Value, name: &str| named(dump, "objects", name)["volume"].as_f64().unwrap();
    for name in ["wingnut", "spot", "fox", "home"] {
        let (whole, left, copy) =
            (volume(&before, name), volume(&taken, name), volume(&placed, &format!("{name}~2")));
        assert!(left.min(copy) > 0.001 * whole, "{name} was not cut in two");
        assert!(
            (left + copy - whole).abs() < 1e-5 * whole,
            "{name}: {left} + {copy} is not {whole}"
        );
    }
    assert_eq!(end["hash"], before["hash"]);

    let elsewhere = Workshop::new().with("moved.ttr", shop.read("a.ttr"));
    drop(shop);
    elsewhere.ends(0, "verify moved.ttr");
    elsewhere.ends(0, "shot moved.ttr --tick placed --size 160x90 -o placed.png");
}
