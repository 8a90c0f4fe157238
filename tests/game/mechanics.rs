//! Each mechanic is a small level and a script in `tests/mechanics`, which says what must happen.

use std::path::Path;

use crate::workshop::{Ended, Workshop};

#[test]
fn every_mechanic_does_what_its_script_expects_under_a_sync_test() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mechanics");
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let levels = Vec::from_iter(files.filter(|path| path.extension().unwrap() == "toml"));
    assert!(!levels.is_empty());

    let shop = Workshop::new();
    let run = |level| {
        Ended::from(shop.command("run --solution --sync-test 8").arg(level).output().unwrap())
    };
    let failures = levels.iter().map(run).filter(|ended| ended.status != Some(0));
    let failures = Vec::from_iter(failures.map(|ended| ended.err));
    assert!(failures.is_empty(), "{}", failures.concat());
}

#[test]
fn each_level_of_the_campaign_leads_to_the_next_and_walking_solves_none() {
    let shop = Workshop::new();
    let levels = shop.json("levels");
    let campaign = levels.as_array().unwrap().iter().filter(|level| level["campaign"] == true);
    let names = Vec::from_iter(campaign.map(|level| level["name"].as_str().unwrap()));
    assert!(names.len() >= 3);
    for (i, name) in names.iter().enumerate() {
        assert_eq!(shop.json(&format!("run {name} --solution -o a.ttr"))["solved"], true);
        let next = shop.json("dump a.ttr")["tables"]["level"][0]["next"].clone();
        assert_eq!(next.as_str(), names.get(i + 1).map(|next| format!("{next}.toml")).as_deref());

        let start = shop.json("dump a.ttr --tick 0");
        let exit = &crate::workshop::named(&start, "objects", "exit1")["position"];
        shop.write("straight.script", format!("walk to {} {}", exit[0], exit[2]));
        shop.ends(1, &format!("run {name} --script straight.script")).tells(&["cannot arrive"]);
    }
}
