//! Whatever a command writes, and however it ends, nothing that was there is lost.

use std::process::Stdio;

use crate::workshop::{Running, Workshop, YARD, eventually};

fn recorded() -> Workshop {
    let shop = Workshop::new().with("level.toml", YARD).with("fail.script", "expect solved");
    shop.record("a", "walk left 9");
    shop
}

fn named_like(shop: &Workshop, start: &str) -> Vec<String> {
    shop.list("")
        .into_iter()
        .filter(|name| name.starts_with(start) || name.starts_with('.'))
        .collect()
}

/// A run that goes on until it is stopped, once its file has some ticks.
fn endless(shop: &Workshop, output: &str) -> Running {
    let mut command = shop.command(&format!("run level.toml --ticks 999999999 -o {output}"));
    let run = Running::start(command.stderr(Stdio::null()));
    eventually("some ticks", || {
        shop.path(output).metadata().ok().filter(|file| file.len() > 30_000)
    });
    run
}

#[test]
fn a_file_that_is_being_written_is_refused_to_a_second_writer_by_any_name() {
    let shop = recorded();
    let mut first = endless(&shop, "b.ttr");
    shop.shell("ln b.ttr hard.ttr; ln -s b.ttr soft.ttr");
    for name in ["b.ttr", "./b.ttr", "hard.ttr", "soft.ttr"] {
        shop.ends(2, &format!("run gap -o {name}")).tells(&["another command is writing it"]);
    }
    first.terminate();
    assert_eq!(first.status(), Some(130));
    shop.ends(0, "dump b.ttr");
    assert_eq!(shop.json("info b.ttr")["level"], "level");
}

#[test]
fn the_last_good_recording_outlasts_any_number_of_failures_as_one_backup() {
    let shop = recorded().with("walled.toml", format!("exit = [{{ position = [0, 0, 9] }}]{YARD}"));
    let shop = &shop.with("walled.script", "");
    let good = shop.read("a.ttr");
    let is_kept =
        || named_like(shop, "a.ttr") == ["a.ttr", "a.ttr.old"] && shop.read("a.ttr.old") == good;
    for failure in [
        "run level.toml --script fail.script",
        "run walled.toml --solution",
        "soak level.toml --expect solved",
    ] {
        shop.ends(1, &format!("{failure} -o a.ttr")).tells(&["kept as", "a.ttr.old"]);
        assert!(is_kept(), "{failure}");
    }
    let mut interrupted = endless(shop, "a.ttr");
    interrupted.terminate();
    assert!(interrupted.status() == Some(130) && is_kept());
    shop.ends(1, "run level.toml --script fail.script -o a.ttr");
    drop(endless(shop, "a.ttr"));
    assert!(is_kept(), "after a kill");

    shop.ends(0, "run level.toml -o a.ttr");
    assert_eq!(named_like(shop, "a.ttr"), ["a.ttr"]);
}

#[test]
fn a_file_that_only_has_a_backups_name_is_left_alone() {
    let shop = recorded();
    let mine = shop.read("a.ttr");
    shop.write("a.ttr.old", &mine);
    shop.ends(0, "run level.toml --ticks 50 -o a.ttr");
    let good = shop.read("a.ttr");
    shop.ends(1, "run level.toml --script fail.script -o a.ttr");
    assert!(shop.read("a.ttr.old-2") == good);
    shop.ends(2, "run a.ttr.old-2 -o a.ttr").tells(&["which this command reads"]);
    shop.ends(0, "run level.toml -o a.ttr");
    assert_eq!(named_like(&shop, "a.ttr"), ["a.ttr", "a.ttr.old"]);
    assert!(shop.read("a.ttr.old") == mine);
}

#[test]
fn a_game_that_a_signal_ends_keeps_the_recording_before_and_so_does_protecting_that() {
    let shop = recorded();
    let good = shop.read("a.ttr");
    let mut host = shop.command("host level.toml --headless -o a.ttr");
    let mut host = Running::start(host.stdout(Stdio::null()).stderr(Stdio::null()));
    eventually("the new recording", || shop.path("a.ttr.old").exists().then_some(()));
    host.terminate();
    assert_eq!(host.status(), Some(0));
    shop.shell("chmod 444 a.ttr.old; tintype run level.toml -o a.ttr");
    assert!(shop.read("a.ttr.old") == good);
}

#[test]
fn every_output_respects_protection_and_links() {
    let shop = recorded();
    shop.ends(0, "export a.ttr -o world.glb");
    for (command, extension) in [
        ("run level.toml -o", "ttr"),
        ("soak level.toml --ticks 5 -o", "ttr"),
        ("export a.ttr -o", "csv"),
        ("minimize a.ttr --until grounded -o", "script"),
        ("verify a.ttr --junit", "xml"),
        ("diff a.ttr a.ttr --html", "html"),
        ("shot a.ttr --size 8x8 -o", "png"),
        ("slice world.glb --eye 0,5,0 --target 0,0,-6 --inside", "glb"),
    ] {
        let (file, link) = (format!("out.{extension}"), format!("link.{extension}"));
        shop.shell(&format!(
            "rm -f {file} {link}; echo old >{file}; chmod 444 {file}; ln -s {file} {link}"
        ));
        shop.ends(2, &format!("{command} {link}")).tells(&[&link, "read-only"]);
        assert_eq!(shop.text(&file), "old\n");

        shop.shell(&format!("chmod 600 {file}"));
        shop.ends(0, &format!("{command} {link}"));
        let mode = shop.shell(&format!("ls -l {file}")).out;
        assert!(
            mode.starts_with("-rw-------") && shop.path(&link).is_symlink(),
            "{command}: {mode}"
        );
        assert!(shop.read(&file) != b"old\n", "{command}");
    }
}

#[test]
fn two_paths_to_one_file_are_known_for_one() {
    let shop = recorded();
    shop.ends(0, "export a.ttr -o world.glb");
    shop.shell("ln a.ttr hard.ttr; ln -s . here; ln -s new.glb later.glb");
    shop.ends(2, "run a.ttr -o hard.ttr").tells(&["reads that file"]);
    shop.shell("tintype export a.ttr --format csv -o - >>hard.ttr").tells(&["reads that file"]);
    let slice = "slice world.glb --eye 0,5,0 --target 0,0,-6 --inside new.glb --outside";
    for other in ["./new.glb", "here/new.glb", "later.glb"] {
        shop.ends(2, &format!("{slice} {other}")).tells(&["name that same file"]);
    }
}

#[test]
fn standard_output_gets_the_file_alone_and_keeps_what_it_had() {
    let shop = recorded();
    shop.ends(0, "export a.ttr -o a.csv");
    let csv = shop.text("a.csv");
    for output in ["-", "/dev/stdout", "log.csv", "/dev/fd/3 3>&1 >/dev/null"] {
        let ended = shop.shell(&format!(
            "echo before >log.csv; tintype export a.ttr --format csv >>log.csv -o {output}"
        ));
        assert_eq!(shop.text("log.csv"), format!("before\n{csv}"), "{output}: {ended:?}");
    }
    shop.shell("tintype run level.toml --script a.script -o - | cat >piped.ttr")
        .tells(&["not solved"]);
    shop.ends(0, "diff a.ttr piped.ttr");
    assert!(shop.ends(0, "verify a.ttr --junit -").out.ends_with("</testsuites>\n"));
    shop.ends(2, "export a.ttr -o -").tells(&["give --format"]);
    shop.ends(2, "play level.toml -o -").tells(&["cannot be standard output"]);
    assert!(!shop.path("-").exists());
}

#[test]
fn frames_replace_those_of_their_names_and_are_never_left_among_others() {
    let shop = recorded();
    let export =
        |status, to| shop.ends(status, &format!("export a.ttr -o frames --size 16x9 --to {to}"));
    export(0, 3);
    shop.write("frames/notes.png", "mine");
    export(0, 6);
    export(2, 3).tells(&["frames of an earlier export", "0000006.png"]);
    assert_eq!(shop.list("frames"), ["0000000.png", "0000003.png", "0000006.png", "notes.png"]);
}
