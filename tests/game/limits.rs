//! What is over a limit is refused by name, in a gigabyte of address space.

use crate::workshop::{Ended, PROGRAM, Workshop, YARD};

pub(crate) fn under(shop: &Workshop, limit: &str, command: &str) -> Ended {
    let script = format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" {command}");
    shop.tool("sh").args(["-c", &script, PROGRAM]).output().unwrap().into()
}

#[track_caller]
fn is_refused(shop: &Workshop, command: &str, parts: &[&str]) {
    let ended = under(shop, "-v 1000000", command);
    assert_eq!(ended.status, Some(2), "{parts:?}: {ended:?}");
    assert!(ended.err.len() < 200_000, "{parts:?}");
    ended.tells(parts);
}

fn many(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn a_level_over_a_limit_is_refused() {
    let (cube, array) =
        ("[[object]]\nbox = [1, 1, 1]\n", "array = { count = 100000, step = [1, 0, 0] }\n");
    let tags = |count| format!("tags = [{}]\n", many(count, |i| format!("'t{i}',")));
    for (level, cause) in [
        (format!("a = [{}]", "1,".repeat(4_000_000)), "at most 4000000 keys and values"),
        (format!("a = {}", "[".repeat(100_000)), "recursion"),
        (
            many(3, |i| format!("[[{}]]\n{array}", ["door", "pane", "mirror"][i])),
            "at most 250000 objects",
        ),
        (
            format!("{cube}array = [{{ count = 1000 }}, {{ count = 1000 }}]"),
            "at most 100000 members",
        ),
        (format!("object_limit = 99999\n{cube}{array}"), "starts with 100000 objects"),
        (format!("{cube}name =  '{}'\n{array}", "n".repeat(201)), "at most 200 characters"),
        (format!("{cube}parent = '{}'", "n".repeat(1001)), "at most 1000 characters"),
        (format!("{cube}{}", tags(33)), "at most 32 tags"),
        (format!("{cube}{}{array}", tags(1001)), "lists at most 1000"),
        (
            format!("[template.t]\n{}{}", tags(100_000), "[[object]]\nlike = 't'\n".repeat(999)),
            "at most 4000000 values",
        ),
        (many(20_000, |i| format!("k{i} = 1\n")), "stopped after 200 problems"),
        (many(2000, |i| format!("{cube}parent = 'p{i}'\n")), "stopped after 200 problems"),
    ] {
        is_refused(&Workshop::new().with("a.toml", level), "check a.toml", &["a.toml", cause]);
    }
}

#[test]
fn a_level_includes_just_as_many_files_as_is_stated() {
    let shop = Workshop::new();
    (0..65).for_each(|i| shop.write(&format!("{i}.toml"), ""));
    let including =
        |count| format!("include = [{}]\n{YARD}", many(count, |i| format!("'{i}.toml',")));
    shop.write("a.toml", including(64));
    shop.ends(0, "check a.toml");
    shop.write("a.toml", including(65));
    is_refused(&shop, "check a.toml", &["a.toml", "at most 64 files"]);
}

#[test]
fn a_script_or_a_file_over_a_limit_is_refused() {
    let shop = Workshop::new().with("a.toml", YARD);
    for (script, cause) in [
        ("\n".repeat(4_000_001), "at most 4000000 lines"),
        (format!("wait 1 {}", "'#'".repeat(100_000)), "at most 4096 bytes"),
        ("x\n".repeat(100_000), "stopped after 200 problems"),
        ("wait 21600001".into(), "from 0 to 21600000"),
    ] {
        shop.write("a.script", script);
        is_refused(&shop, "run a.toml --solution", &["a.script", cause]);
    }
    shop.write("b.toml", "object = [{ model = 'b.glb' }]");
    for (file, mib, command) in [("c.toml", 64, "check c.toml"), ("b.glb", 1024, "check b.toml")] {
        std::fs::File::create(shop.path(file)).unwrap().set_len((mib << 20) + 1).unwrap();
        is_refused(&shop, command, &[file, &format!("larger than {mib} MiB")]);
    }
}

#[test]
fn a_recording_that_runs_out_of_room_does_not_destroy_the_one_before() {
    let shop = Workshop::new().with("level.toml", YARD);
    shop.record("a", "wait 5");
    let before = shop.read("a.ttr");
    shop.write("long.script", "input forward yaw=2000 ticks=6000");
    let ended = under(&shop, "-f 128", "run level.toml --script long.script -o a.ttr");
    assert_eq!(ended.status, Some(2), "{ended:?}");
    ended.tells(&["a.ttr: ", "kept as a.ttr.old"]);
    assert!(shop.read("a.ttr.old") == before);

    // One that is completed leaves no copy.
    shop.record("a", "wait 9");
    assert!(!shop.list("").iter().any(|name| name.contains(".old")));
}
