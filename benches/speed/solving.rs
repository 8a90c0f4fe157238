//! The bot on each puzzle of the campaign, for a minute or until its first way, against the level's own solution.

use crate::rig::answer;

pub(crate) fn run() {
    let scratch = tempfile::tempdir().unwrap();
    let tintype = |arguments: &str| answer(scratch.path(), arguments);
    println!("| level | found in | its ticks | the solution's | placements | does not need |");
    println!("| --- | --- | --- | --- | --- | --- |");
    for level in tintype("levels")
        .as_array()
        .unwrap()
        .iter()
        .filter(|level| level["campaign"] == true && level["players"] == 1)
    {
        let name = level["name"].as_str().unwrap();
        let own = &tintype(&format!("run {name} --solution"))["ticks"];
        let way = &tintype(&format!("solve {name} --seconds 60 --ways 1"))[0];
        let Some((script, seconds)) = way["script"].as_str().zip(way["seconds"].as_f64()) else {
            println!("| {name} | not found | | {own} | | |");
            continue;
        };
        let ticks = &tintype(&format!("run {name} --script {script}"))["ticks"];
        let unneeded = Vec::from_iter(
            way["unneeded"].as_array().unwrap().iter().filter_map(|thing| thing["name"].as_str()),
        );
        println!(
            "| {name} | {seconds:.0} s | {ticks} | {own} | {} | {} |",
            way["placements"],
            unneeded.join(", ")
        );
    }
}
