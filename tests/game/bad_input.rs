//! A wrong file gets its name, its line and the cause, and status 2.

use crate::workshop::{Workshop, YARD};

#[test]
fn every_problem_of_a_level_is_reported_at_its_line() {
    let level = "\
[[object]]
box = [1, 1, 1]
postion = [0, 0, 0]
[[object]]
box = [1, -1, 1]
body = \"dinamic\"
[[object]]
model = \"missing.glb\"
color = \"red\"
[[object]]
sphere = nan
[player]
holds = \"nothing\"
[[camera]]
fov = 200
";
    Workshop::new().with("bad.toml", level).ends(2, "check bad.toml").tells(&[
        "bad.toml:3:1",
        "did you mean `position`?",
        "bad.toml:5:",
        "bad.toml:6:",
        "did you mean `dynamic`?",
        "bad.toml:8:",
        "missing.glb",
        "bad.toml:9:",
        "bad.toml:11:",
        "bad.toml:13:",
        "bad.toml:15:",
    ]);
}

#[test]
fn a_level_that_is_not_toml_or_not_there_is_named() {
    let shop = Workshop::new()
        .with("a.toml", "name = \"A\"\n[[object]\n")
        .with("b.toml", b"\n\n\xff\x00\xfe");
    shop.ends(2, "run a.toml").tells(&["a.toml:2:", "not valid TOML"]);
    shop.ends(2, "run b.toml").tells(&["b.toml", "line 3 is not UTF-8"]);
    shop.ends(2, "run c.toml").tells(&["c.toml", "cannot be read"]);
    shop.ends(2, "run gapp").tells(&["did you mean `gap`?"]);
    shop.write("d.toml", YARD);
    shop.ends(2, "run d.toml --solution").tells(&["d.script is missing"]);
}

#[test]
fn every_problem_of_a_script_is_reported_before_any_line_runs() {
    let script = "wait 5\nwlak forward 3\nwait -1\nlook 0\nrewind to nowhere\nexpect objects[crate].postion.y < 1";
    let shop = Workshop::new().with("level.toml", YARD).with("s.script", script);
    shop.ends(2, "run level.toml --script s.script -o a.ttr").tells(&[
        "s.script:2:1",
        "did you mean `walk`?",
        "s.script:3:",
        "s.script:4:",
        "`look YAW PITCH`",
        "s.script:5:",
        "s.script:6:",
        "did you mean `position`?",
    ]);
    assert!(!shop.path("a.ttr").exists());
}

#[test]
fn a_file_that_is_no_recording_is_refused_by_every_command() {
    let shop =
        Workshop::new().with("level.toml", YARD).with("text.ttr", "hello").with("empty.ttr", "");
    shop.record("a", "wait 1");
    let mut newer = shop.read("a.ttr");
    newer[8] = 99;
    shop.write("newer.ttr", newer);
    for (file, cause) in [
        ("text", "not a recording"),
        ("empty", "not a recording"),
        ("newer", "format 99"),
        ("none", "No such file"),
    ] {
        for command in ["info", "dump", "verify", "diff a.ttr", "inspect", "shot -o a.png"] {
            shop.ends(2, &format!("{command} {file}.ttr")).tells(&[&format!("{file}.ttr"), cause]);
        }
    }
    shop.ends(2, "dump a.ttr --tick 2").tells(&["a.ttr", "the last is 1"]);
    shop.ends(2, "dump a.ttr --tick later").tells(&["a.ttr", "`later`"]);
}

#[test]
fn a_flipped_bit_anywhere_never_verifies() {
    let shop = Workshop::new().with("level.toml", YARD);
    shop.record("a", "take\nlook 90 0\nplace\nmark placed\nwait 130");
    let whole = shop.read("a.ttr");
    for place in (0..whole.len()).step_by(whole.len() / 40) {
        let mut damaged = whole.clone();
        damaged[place] ^= 0x10;
        shop.write("bad.ttr", damaged);
        shop.ends(2, "verify bad.ttr").tells(&["bad.ttr"]);
    }
}

#[test]
fn text_from_files_cannot_steer_a_terminal() {
    let shop =
        Workshop::new().with("level.toml", format!("name = \"\\u001b[2J\\u009b\\u202e\"\n{YARD}"));
    shop.write("bad.toml", "\"\\u001b[2J\" = 1 # \u{202e}\u{9b}");
    shop.write("bad.script", "\x1b[2J 3");
    shop.record("a", "mark \x1b]0;title\x07\nwait 1");
    let commands = [
        (0, "run level.toml"),
        (0, "info a.ttr"),
        (0, "info a.ttr --json"),
        (0, "dump a.ttr"),
        (0, "dump a.ttr --json"),
        (2, "dump a.ttr --tick x"),
        (2, "check bad.toml"),
        (2, "run level.toml --script bad.script"),
    ];
    for (status, command) in commands {
        let ended = shop.ends(status, command);
        let all = ended.out + &ended.err;
        assert!(!all.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{command}: {all:?}");
    }
    assert_eq!(shop.json("info a.ttr")["level"], "\x1b[2J\u{9b}\u{202e}");
}

#[test]
fn bad_arguments_are_trouble() {
    let shop = Workshop::new();
    for command in [
        "run",
        "run gap --threads 0",
        "run gap --solution --script x",
        "run gap -o no/such/folder.ttr",
        "shot gap",
        "shot gap --size 0x5 -o a.png",
        "shot gap --size 99999x5 -o a.png",
        "shot gap --eye 1,2,3 -o a.png",
        "shot gap --eye 1,2,3 --target 1,2,3 -o a.png",
        "slice none.glb --eye 0,0,1 --target 0,0,0",
    ] {
        shop.ends(2, command).tells(&["error"]);
    }
}

#[test]
fn a_circuit_that_leads_nowhere_is_named_with_its_line() {
    let lever = "switch = [{ name = 'lever' }]\n";
    for (line, told) in [
        ("door = [{ power = 'levr' }]", "nothing gives a signal called `levr`"),
        ("wire = [{ power = 'lever', path = [[0, 0, 0], [0, 0, 0]] }]", "not all the same"),
        ("gate = [{ kind = 'nand', inputs = 'lever' }]", "`kind` cannot be `nand`"),
        (
            "rule = [{ when = 'on', of = 'lever', then = [{ open = 'gate' }] }]",
            "nothing has the name or tag `gate`",
        ),
        (
            "rule = [{ when = 'on', of = 'lever', then = [{ open = 'lever' }] }]",
            "needs a door, platform or node",
        ),
        ("rule = [{ when = 'on', then = [{ show = 'lever', hide = 'lever' }] }]", "one verb"),
        ("rule = [{ when = 'pulled', then = [] }]", "`when` cannot be `pulled`"),
    ] {
        Workshop::new()
            .with("a.toml", format!("{lever}{line}"))
            .ends(2, "check a.toml")
            .tells(&["a.toml:2:", told]);
    }
}

#[test]
fn a_rules_conditions_and_variables_have_their_names_checked() {
    let shop = Workshop::new();
    for (status, rule, told) in [
        (0, "if = 'signals[levr].on', then = []", "did you mean `lever`"),
        (
            0,
            "when = 'start', then = [{ wait_until = 'objects[levr] missing' }]",
            "nothing is called `levr`",
        ),
        (2, "if = 'variables[coin].value > 1', then = []", "did you mean `coins`"),
        (2, "if = 'coins == 2', then = []", "`variables[coins].value`"),
        (2, "if = 'not lever', then = []", "`signals[lever].on`"),
        (2, "when = 'start', then = [{ set = 'coins', to = 1 }]", "assign = \"coins\""),
        (2, "if = 'solved', times = 2, then = []", "`times` needs an event"),
    ] {
        shop.write("a.toml", format!("variables = {{ coins = 0 }}\nswitch = [{{ name = 'lever' }}]\nrule = [{{ {rule} }}]"));
        shop.ends(status, "check a.toml").tells(&["a.toml:3:", told]);
    }
}
