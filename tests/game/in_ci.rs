//! Recordings as tests that are kept in git.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::manual::blocks;
use crate::workshop::{Ended, PROGRAM, Workshop, fixture};

const HALL: &str = "name = 'Hall'
exit = [{ position = [0, 0, -6] }]
object = [
  { name = 'floor', box = [20, 1, 20], position = [0, -0.5, 0] },
  { name = 'vase', box = [1, 1, 1], position = [5, 0.5, 0] },
]";

/// Two levels, and a recording that solves each.
fn project() -> Workshop {
    let shop = Workshop::new().with("walk.script", "mark start\nwalk to 0 -6");
    ["levels/more", "replays"]
        .iter()
        .for_each(|folder| std::fs::create_dir_all(shop.path(folder)).unwrap());
    shop.write("levels/hall.toml", HALL);
    shop.write("levels/more/porch.toml", HALL.replace("Hall", "Porch"));
    shop.ends(0, "run levels/hall.toml --script walk.script -o replays/one.ttr");
    shop.ends(0, "run levels/more/porch.toml --script walk.script -o replays/two.ttr");
    shop
}

#[test]
fn a_folder_is_tried_on_its_levels_as_they_are_now_and_what_was_meant_is_recorded_anew() {
    let shop = project();
    let [one, two] = ["replays/one.ttr", "replays/two.ttr"].map(|name| shop.read(name));
    shop.write("levels/hall.toml", format!("# Only a comment.\n{HALL}"));
    assert!(
        shop.ends(0, "verify replays --levels levels --update")
            .out
            .ends_with("2 of 2 recordings ok\n")
    );
    assert!(shop.read("replays/one.ttr") == one);

    shop.write("levels/hall.toml", HALL.replace("[5, 0.5, 0]", "[5.25, 0.5, 0]"));
    shop.ends(0, "verify replays");
    let out = shop.ends(1, "verify replays --levels levels").out;
    assert!(
        out.contains("objects[vase].position")
            && out.contains("the new run is replays/one.ttr.new")
            && out.contains("1 of 2"),
        "{out}"
    );
    assert!(shop.ends(1, "diff replays/one.ttr replays/one.ttr.new").out.contains("+ line 5 of B"));
    for lenient in [
        "--ignore 'objects[vase]'",
        "--tolerance 0.3",
        "--tolerance 'objects[vase].position=0.3' --align start",
        "--expect solved",
    ] {
        shop.ends(0, &format!("verify replays --levels levels {lenient}"));
    }
    shop.ends(1, "verify replays --levels levels --ignore 'objects[floor]' --align world");

    assert!(
        shop.ends(0, "verify replays --levels levels --update")
            .out
            .contains("one.ttr: recorded anew")
    );
    assert_eq!(shop.list("replays"), ["one.ttr", "two.ttr"]);
    shop.ends(0, "run levels/hall.toml --script walk.script -o fresh.ttr");
    assert!(
        shop.read("replays/one.ttr") == shop.read("fresh.ttr")
            && shop.read("replays/two.ttr") == two
    );
}

#[test]
fn a_level_that_is_broken_gone_or_no_longer_solved_fails_and_nothing_is_recorded_anew() {
    let shop = project();
    let (one, update) = (shop.read("replays/one.ttr"), "verify replays --levels levels --update");
    shop.write("levels/hall.toml", HALL.replace("[0, 0, -6]", "[9, 0, 9]"));
    assert!(shop.ends(1, update).out.contains("no longer solve the level"));
    shop.ends(1, &format!("{update} --expect solved"));
    shop.write("levels/hall.toml", HALL.replace("box", "bxo"));
    shop.ends(2, update).tells(&["one.ttr: its level cannot be loaded", "hall.toml:4"]);
    shop.write("levels/hall.toml", HALL.replace("5,", "6,"));
    shop.write("levels/more/HALL.toml", HALL.replace("5,", "7,"));
    shop.ends(2, update).tells(&["could be levels/hall.toml or levels/more/HALL.toml"]);
    shop.ends(2, "verify replays --levels levels/more/../../replays").tells(&["no .toml file"]);
    ["levels/hall.toml", "levels/more/HALL.toml"]
        .iter()
        .for_each(|file| std::fs::remove_file(shop.path(file)).unwrap());
    shop.ends(2, update).tells(&["its level, `Hall` in hall.toml, is not in levels"]);
    assert!(shop.read("replays/one.ttr") == one);
}

#[test]
fn a_released_recording_finds_its_level_by_its_name() {
    let released = fixture("released").read_dir().unwrap().flatten().map(|entry| entry.path());
    let old = released.flat_map(|path| {
        path.read_dir().into_iter().flatten().flatten().map(|it| it.path()).chain([path])
    });
    let old = old.filter(|path| path.extension().is_some_and(|it| it == "ttr")).min().unwrap();
    let shop = Workshop::new().with("old.ttr", std::fs::read(old).unwrap());
    let name = shop.json("info old.ttr")["level"].as_str().unwrap().to_owned();
    shop.write("any.toml", HALL.replace("Hall", &name));
    assert_eq!(
        shop.ends(1, "verify old.ttr --levels . --json").json()["files"][0]["level"],
        "./any.toml"
    );
}

#[test]
fn the_same_run_gives_the_same_bytes_wherever_it_goes_and_whatever_it_replaces() {
    let shop = Workshop::new().with("b.ttr", "an older file");
    shop.ends(0, "run relay --solution -o a.ttr");
    shop.ends(0, "run relay --solution -o b.ttr --threads 2 --shuffle 5");
    assert_eq!(
        shop.shell("tintype run relay --solution -o - | tee c.ttr | tintype verify -").status,
        Some(0)
    );
    assert!(shop.read("a.ttr") == shop.read("b.ttr") && shop.read("a.ttr") == shop.read("c.ttr"));
    assert_eq!(shop.json("info a.ttr")["sizes"]["timing_bytes"], 0);
}

/// Runs a script with the program on the path, and a `cargo` that builds unless there is a file `broken`.
fn in_git(shop: &Workshop, script: &str) -> Ended {
    let cargo = "#!/bin/sh\n[ ! -e broken ] || exit 101\n[ $1 = build ] && exit\nwhile [ $1 != -- ]; do shift; done; shift; exec tintype \"$@\"";
    std::fs::create_dir_all(shop.path("cache")).unwrap();
    shop.write("cache/cargo", cargo);
    std::fs::set_permissions(shop.path("cache/cargo"), PermissionsExt::from_mode(0o755)).unwrap();
    let folders = [shop.path("cache"), Path::new(PROGRAM).parent().unwrap().into()]
        .map(|it| it.display().to_string());
    let mut shell = shop.tool("sh");
    shell
        .args(["-ec", script])
        .env("PATH", format!("{}:{}", folders.join(":"), std::env::var("PATH").unwrap()));
    shell
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env("TMPDIR", shop.path("cache"));
    for role in ["AUTHOR", "COMMITTER"] {
        shell
            .env(format!("GIT_{role}_NAME"), "test")
            .env(format!("GIT_{role}_EMAIL"), "test@localhost");
    }
    let ended = Ended::from(shell.output().unwrap());
    assert_eq!(ended.status, Some(0), "{script}\n{ended:?}");
    ended
}

fn recipe(start: &str) -> String {
    blocks("ci", "sh").into_iter().find(|block| block.contains(start)).unwrap()
}

#[test]
fn git_shows_how_recordings_differ() {
    let shop = project().with(".gitignore", "cache");
    in_git(
        &shop,
        &format!("git init -q\n{}\ngit add .\ngit commit -qm first", recipe(".gitattributes")),
    );
    shop.write("levels/hall.toml", HALL.replace("[5, 0.5, 0]", "[6, 0.5, 0]"));
    shop.ends(0, "verify replays --levels levels --update");
    let shown = in_git(&shop, "cp replays/two.ttr replays/new.ttr; rm replays/two.ttr; git add .; git diff HEAD --no-renames -- replays").out;
    assert!(
        shown.contains("replays/one.ttr\ndifferent from tick 0")
            && shown.contains("objects[vase].position: [5,"),
        "{shown}"
    );
    assert_eq!(shown.matches("level    Porch").count(), 2, "{shown}");

    let pane = "tmux -S cache/tmux -f /dev/null";
    let script = format!(
        "trap '{pane} kill-server' EXIT
         {pane} new -d -x 100 -y 30 '{}'
         for _ in $(seq 1200); do {pane} capture-pane -p | grep 'tick 0: the levels differ' && exit; sleep 0.1; done; exit 1",
        recipe("--tool ttr").trim()
    );
    in_git(&shop, &script);
}

#[test]
fn git_bisect_finds_the_commit_and_skips_those_that_cannot_be_tried() {
    let shop = project().with(".gitignore", "cache");
    let commit = |name: &str, change: &str| {
        format!("{change}; git add .; git commit -qm {name}; git tag {name}\n")
    };
    let history = [
        commit("v1", "git init -q"),
        commit("unbuilt", "touch broken"),
        commit("unloadable", "rm broken; sed -i s/box/bxo/ levels/hall.toml"),
        commit("unbuilt-again", "touch broken"),
        commit("mended", "rm broken; sed -i s/bxo/box/ levels/hall.toml"),
        commit("guilty", "sed -i s/-6/-9/ levels/hall.toml"),
        commit("later", "touch notes"),
    ];
    in_git(&shop, &history.concat());
    let out =
        in_git(&shop, &recipe("git bisect").replace("replays/gap.ttr", "replays/one.ttr")).out;
    assert!(out.contains("is the first bad commit") && out.contains("\n    guilty\n"), "{out}");
}
