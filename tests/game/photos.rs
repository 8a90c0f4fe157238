//! Hooks, the gallery, recursion and limits.

use std::path::Path;

use tintype_kernel::{Context, Declaration, Handled, Service};
use tintype_render::{Frame, Offscreen, Quality, Size};
use tintype_replay::SessionOptions;
use tintype_services::game::FIRST_PLAYER;
use tintype_services::photo::{Exposure, Hook, Photo, Stage};
use tintype_services::registrar::{self, Light, Object};
use tintype_services::{Color, Filter};
use tintype_services::{Disk, Source};

use crate::workshop::{Workshop, YARD};
use crate::yard::Yard;

/// Where a built-in level's file is in the project.
fn built_in(file: &str) -> std::path::PathBuf {
    let own = ["levels", "levels/gallery"]
        .map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    let folders = own.into_iter().chain(crate::mechanics::folders("gallery"));
    folders.map(|folder| folder.join(file)).find(|path| path.exists()).unwrap()
}

#[test]
fn every_gallery_solution_rewinds_to_each_of_its_marks_with_an_equal_hash() {
    let shop = Workshop::new();
    let levels = shop.json("levels");
    let levels = Vec::from_iter(
        levels
            .as_array()
            .unwrap()
            .iter()
            .filter(|level| level["campaign"] == false && level["name"] != "garden"),
    );
    assert!(levels.len() >= 10);
    for name in levels.iter().map(|level| level["name"].as_str().unwrap()) {
        let solution = std::fs::read_to_string(built_in(&format!("{name}.script"))).unwrap();
        shop.ends(0, &format!("run {name} --solution -o a.ttr"));
        let solved = tintype_replay::Recording::open(&shop.path("a.ttr")).unwrap();
        let is_in_the_past = |mark: &&str| {
            solved
                .timeline()
                .lineage()
                .leads_to(solved.timeline().resolve(mark).unwrap(), solved.timeline().last())
        };
        let marks = Vec::from_iter(
            solution.lines().filter_map(|line| line.strip_prefix("mark ")).filter(is_in_the_past),
        );
        assert!(!marks.is_empty() && solution.ends_with("expect solved\n"), "{name}");
        // The wait makes each rewind resume, which holds every tick against the record.
        let back =
            marks.iter().rev().map(|mark| format!("rewind to {mark}\nmark back {mark}\nwait 1\n"));
        shop.write("a.script", solution.clone() + &String::from_iter(back));
        shop.ends(0, &format!("run {name} --script a.script -o a.ttr"));
        let recording = tintype_replay::Recording::open(&shop.path("a.ttr")).unwrap();
        let hash = |mark: &str| {
            recording.at(recording.timeline().resolve(mark).unwrap()).unwrap().record.hash
        };
        assert!(marks.iter().all(|mark| hash(mark) == hash(&format!("back {mark}"))), "{name}");
        shop.ends(0, "verify a.ttr");
    }
}

#[test]
fn hooks_come_in_the_documented_order_within_their_tick() {
    let mut yard = Yard::new(SessionOptions::default(), |kernel| kernel);
    let mut stages = |script| {
        yard.play(script).unwrap();
        let timeline = yard.session.timeline();
        let record = timeline.at(timeline.last()).unwrap().record;
        let hooks = record.messages.iter().filter(|message| &*message.name == "hook");
        Vec::from_iter(
            hooks.map(|hook| hook.detail.as_ref().unwrap().split(':').next().unwrap().to_owned()),
        )
    };
    let stages = [stages("take"), stages("place")];
    assert_eq!(
        stages[0],
        [
            "found",
            "before copy",
            "original before cut",
            "copy before cut",
            "original before picture",
            "copy before picture",
            "copy before fold",
            "original taken",
            "copy taken"
        ]
    );
    assert_eq!(
        stages[1],
        [
            "before clearing",
            "after clearing",
            "copy before enabled",
            "original placed",
            "copy placed"
        ]
    );
}

/// Answers one stage's hook about the crate.
#[derive(Clone, Copy)]
struct Meddler(Stage, fn(&tintype_services::photo::Subject) -> tintype_services::photo::Amend);

impl Service for Meddler {
    const NAME: &'static str = "meddler";

    fn declare(service: &mut Declaration<Self>) {
        service.on(Self::hook);
    }
}

impl Meddler {
    fn hook(&mut self, hook: &Hook, cx: &mut Context) -> Handled {
        let crates = hook
            .subjects
            .iter()
            .filter(|subject| hook.stage == self.0 && subject.object.answers_to("crate"));
        crates.for_each(|subject| cx.send(self.1(subject)));
        Ok(())
    }

    fn after(self, script: &str) -> Yard {
        let mut options = SessionOptions::default();
        options.sync_test_ticks = Some(2);
        let level = YARD
            .replace("{ name = \"instant\" }", "{ name = 'instant', mode = 'cut' }")
            .replace("dynamic", "fixed");
        let mut yard = Yard::of(&level, options, |kernel| kernel.service(move || self));
        yard.play(script).unwrap();
        yard
    }
}

fn object(yard: &Yard, name: &str) -> Option<Object> {
    registrar::named(yard.session.state(), name).map(|(_, object)| object)
}

#[test]
fn a_listener_can_exclude_its_object_from_what_a_stage_does() {
    let both = |stage, script| {
        let yard = Meddler(stage, |subject| subject.exclude()).after(script);
        ["crate", "crate~2"].map(|name| object(&yard, name).is_some())
    };
    let moving = "take\nlook 180 0\nplace";
    assert_eq!(both(Stage::CopyTaken, moving), [false, true]);
    assert_eq!(both(Stage::Found, moving), [true, false]);
    assert_eq!(both(Stage::BeforeCopy, moving), [true, false]);
    assert_eq!(both(Stage::OriginalBeforeCut, moving), [true, true]);
    for stage in [
        Stage::CopyBeforeCut,
        Stage::CopyBeforePicture,
        Stage::CopyBeforeFold,
        Stage::CopyBeforeEnabled,
    ] {
        assert_eq!(both(stage, moving), [false, false]);
    }
    assert_eq!(both(Stage::BeforeClearing, "look 180 0\ntake\nlook 0 0\nplace"), [true, false]);
}

#[test]
fn a_listener_can_change_and_hide_its_object() {
    let moving = "take\nlook 180 0\nplace";
    // Grown past the frustum's top, it has to be cut again.
    let yard = Meddler(Stage::CopyBeforeCut, |subject| subject.change(|copy| copy.scale.y = 20.0))
        .after(moving);
    assert!((object(&yard, "crate~2").unwrap().volume - 3.897).abs() < 0.01);
    let yard =
        Meddler(Stage::CopyPlaced, |subject| subject.change(|copy| copy.color = Color([1, 2, 3])))
            .after(moving);
    assert_eq!(object(&yard, "crate~2").unwrap().color, Color([1, 2, 3]));
    let yard = Meddler(Stage::CopyBeforeEnabled, |subject| subject.hide()).after(moving);
    assert!(!object(&yard, "crate~2").unwrap().visible);

    let yard = Meddler(Stage::CopyBeforePicture, |subject| subject.hide()).after("take");
    let exposure = last_photo(&yard);
    assert_eq!((exposure.contents.len(), exposure.picture.as_ref().map(Vec::len)), (2, Some(1)));
}

fn last_photo(yard: &Yard) -> std::sync::Arc<Exposure> {
    let (_, photo) = yard.session.state().rows::<Photo>().iter().next_back().unwrap();
    yard.session.blobs().get(photo.exposure).unwrap()
}

#[test]
fn a_picture_shows_the_copy_the_original_both_or_neither() {
    for (rule, shown) in [
        ("copy", &["ghost"][..]),
        ("original", &["crate"]),
        ("both", &["ghost", "crate"]),
        ("neither", &[]),
    ] {
        let level = format!("player = {{ holds = 'camera1' }}\ncamera = [{{}}]\nobject = [{{ name = 'ghost', sphere = 1, visible = false }},
            {{ name = 'crate', box = [1, 1, 1], position = [0, 1, -6], stand_in = 'ghost', picture = '{rule}' }}]");
        let mut yard = Yard::of(&level, SessionOptions::default(), |kernel| kernel);
        yard.play("take").unwrap();
        let exposure = last_photo(&yard);
        let names = |objects: &[Object]| {
            Vec::from_iter(objects.iter().map(|object| object.name.to_string()))
        };
        assert_eq!(names(&exposure.contents), ["ghost"]);
        assert_eq!(names(exposure.picture.as_ref().unwrap_or(&exposure.contents)), shown);
    }
}

#[test]
fn a_cameras_rule_says_which_filters_a_copy_gets_also_inside_a_photo() {
    use Filter::{Invert, Sepia};
    for (rule, filters) in
        [("none", &[][..]), ("keep", &[Sepia]), ("replace", &[Invert]), ("stack", &[Sepia, Invert])]
    {
        let level = format!("player = {{ holds = 'camera1' }}\ncamera = [{{ filter = 'invert', filtering = '{rule}', cuts = false }}]
            photo = [{{ name = 'card', cuts = false, filter = 'sepia', position = [0, 1.6, -1.5], from = {{ eye = [50, 0, 0], target = [50, 0, -1] }} }}]
            object = [{{ name = 'crate', box = [1, 1, 1], position = [0, 1, -6], filter = 'sepia' }}, {{ name = 'inner', sphere = 1, position = [50, 0, -6] }}]");
        let mut yard = Yard::of(&level, SessionOptions::default(), |kernel| kernel);
        yard.play("take\nlook 180 0\nplace\nuse\nplace").unwrap();
        assert_eq!(
            ["crate~2", "inner~2"].map(|name| object(&yard, name).unwrap().filters),
            [filters; 2],
            "{rule}"
        );
    }
}

const RECURSIVE: &str = "
camera = [{ name = 'view', backdrop = true, cuts = false }]
photo = [{ name = 'again', position = [0, 1.4, -1], from = { camera = 'view', eye = [0, 1.6, 0], target = [0, 1.6, -1] } }]
object = [{ name = 'floor', box = [20, 1, 20], position = [0, -0.5, 0], photographable = false }, { name = 'ball', sphere = 0.5, position = [1, 1.6, -5] }]
";

#[test]
fn a_photo_that_holds_itself_is_placed_fifty_deep_and_makes_no_new_blobs() {
    let mut yard = Yard::of(RECURSIVE, SessionOptions::default(), |kernel| kernel);
    let blobs = yard.session.blobs().ids();
    let rows =
        |yard: &Yard| yard.session.state().tables().map(|(_, table)| table.len()).sum::<usize>();
    let at_start = rows(&yard);
    for depth in 1..=50 {
        yard.play(&format!(
            "use\nlook {} 0\nplace\nexpect objects[ball~{}] exists",
            depth * 7,
            depth + 1
        ))
        .unwrap();
        assert!(rows(&yard) <= at_start + 6 * depth + 4);
    }
    assert_eq!(yard.session.blobs().ids(), blobs);
}

#[test]
fn a_light_goes_with_the_last_thing_that_it_lit() {
    let mut yard = Yard::new(SessionOptions::default(), |kernel| kernel);
    yard.play(&"look 0 0\ntake\nlook 180 0\nplace\n".repeat(10)).unwrap();
    assert_eq!(yard.session.state().rows::<Light>().len(), 2);
}

#[test]
fn at_the_object_limit_a_placement_is_refused_and_the_photo_is_kept() {
    let shop = Workshop::new().with("level.toml", format!("object_limit = 5\n{RECURSIVE}"));
    shop.write("level.script", "use\nplace\nuse\nplace\nuse\nplace");
    shop.ends(1, "run level.toml --solution -o a.ttr")
        .tells(&["level.script:6", "There is no room"]);
    let tables = &shop.json("dump a.ttr")["tables"];
    assert_eq!(["photos", "objects"].map(|table| tables[table].as_array().unwrap().len()), [1, 4]);
}

#[test]
fn editing_another_level_updates_its_photo_and_the_recording_needs_neither() {
    let shop = Workshop::new().with(
        "level.toml",
        "photo = [{ position = [0, 1.4, -1], from = { level = 'b.toml', camera = 'camera1' } }]",
    );
    for size in [1, 2] {
        shop.write("b.toml", format!("camera = [{{ position = [0, 0, 0] }}]\nobject = [{{ name = 'a', box = [1, 1, {size}], position = [0, 0, -9] }}]"));
        shop.record("a", &format!("use\nplace\nexpect objects[a~2].volume == {size}"));
    }
    Workshop::new().with("a.ttr", shop.read("a.ttr")).ends(0, "verify a.ttr");
}

#[test]
fn check_names_every_reference_that_leads_nowhere_and_every_cycle() {
    let level = "\
object = [
    { name = 'a', sphere = 1, stand_in = 'b' },
    { name = 'b', sphere = 1, stand_in = 'a' },
    { name = 'crate', sphere = 1, parent = 'crate' },
    { sphere = 1, parent = 'crat', stand_in = 'nobody', filter = 'sepai' },
]
camera = [{ only = ['crate', 'red'] }]
photo = [
    { from = { level = 'gone.toml', camera = 'x' } },
    { from = { level = 'other.toml', camera = 'veiw' } },
]
projection = [{ objects = 'crate', channel = 'red', after = 'a', volume = 'zone', eye = [0, 0, 0], target = [0, 0, 1] }]
";
    let shop = Workshop::new()
        .with("level.toml", level)
        .with("other.toml", "camera = [{ name = 'view' }]\nobject = [{}]");
    shop.ends(2, "check level.toml").tells(&[
        "stand-ins form a cycle: `a` → `b` → `a`",
        "parents form a cycle: `crate` → `crate`",
        "level.toml:5:",
        "did you mean `crate`?",
        "`nobody`",
        "did you mean `sepia`?",
        "name or tag `red`",
        "gone.toml: it cannot be read",
        "did you mean `view`?",
        "no green projection",
        "`a` is not a `[[projection]]`",
        "`zone`",
        "other.toml:2:",
    ]);
}

#[test]
fn every_built_in_level_can_be_drawn() {
    let mut screen = Offscreen::new(Quality::Plain).unwrap();
    for level in Workshop::new().json("levels").as_array().unwrap() {
        let path = built_in(&format!("{}.toml", level["name"].as_str().unwrap()));
        let yard =
            Yard::of_source(Source::read(&Disk, &path).unwrap(), Default::default(), |kernel| {
                kernel
            });
        let picture = screen
            .draw(
                &Frame::new(yard.session.state(), yard.session.blobs(), FIRST_PLAYER),
                Size { width: 64, height: 36 },
            )
            .unwrap();
        assert!(
            std::collections::BTreeSet::from_iter(picture.pixels().map(|pixel| pixel.0)).len() > 30,
            "{level}"
        );
    }
}

#[test]
fn a_teleported_object_takes_its_children_along_into_the_photos_light() {
    let level = "player = { holds = 'camera1' }\ncamera = [{}]\nobject = [{ name = 'crate', box = [1, 1, 1], position = [0, 1, -6], teleports = true },
        { name = 'flag', sphere = 0.1, parent = 'crate', position = [0, 1, 0] }]";
    Workshop::new().with("level.toml", level).record("a", "take\nlook 180 0\nplace\nexpect count(objects) == 2\nexpect objects[flag].position.z == 6\nexpect objects[flag].light == 1");
}
