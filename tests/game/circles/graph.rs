//! Finds the circles among the children of each folder.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use super::{modules, resolve};

/// For each file or folder, the siblings that it imports, and the first `file:line` that does.
type Graph = BTreeMap<PathBuf, BTreeMap<PathBuf, String>>;

/// Describes enough circles, shortest first, to show every import that lies on one.
pub(super) fn circles(workspace: &Path) -> Vec<String> {
    let graph = graph(workspace);
    let edges = graph.iter().flat_map(|(from, all)| all.keys().map(move |to| (from, to)));
    let mut circles = Vec::from_iter(edges.filter_map(|(from, to)| shortest(&graph, from, to)));
    circles.sort_by_key(Vec::len);
    let mut shown = BTreeSet::new();
    circles.retain(|c| c.windows(2).filter(|edge| shown.insert((edge[0], edge[1]))).count() > 0);
    let line =
        |edge: &[&PathBuf]| format!("{} imports {}\n", graph[edge[0]][edge[1]], edge[1].display());
    Vec::from_iter(circles.iter().map(|circle| String::from_iter(circle.windows(2).map(line))))
}

/// The shortest way round that starts with this edge.
fn shortest<'a>(graph: &'a Graph, from: &'a PathBuf, to: &'a PathBuf) -> Option<Vec<&'a PathBuf>> {
    let (mut ways, mut seen) = (VecDeque::from([vec![from, to]]), BTreeSet::from([to]));
    while let Some(way) = ways.pop_front() {
        let end = way[way.len() - 1];
        if end == from {
            return Some(way);
        }
        let onward = graph.get(end).into_iter().flat_map(BTreeMap::keys);
        ways.extend(
            onward.filter(|next| seen.insert(next)).map(|next| [&way, &[next][..]].concat()),
        );
    }
    None
}

fn graph(workspace: &Path) -> Graph {
    let mut graph = Graph::new();
    for modules in crate_roots(workspace).iter().map(|root| modules::read(root)) {
        for (at, module) in &modules {
            let mut mentions = Vec::from_iter(&module.mentions);
            mentions.sort_by_key(|(_, line)| **line);
            for (path, line) in mentions {
                let Some(home) = resolve::home(&modules, at, path) else { continue };
                let [from, to] =
                    [at, &home].map(|m| modules[m].file.strip_prefix(workspace).unwrap());
                if let Some([a, b]) = siblings(from, to) {
                    let place = format!("{}:{line}", from.display());
                    graph.entry(a).or_default().entry(b).or_insert(place);
                }
            }
        }
    }
    graph
}

/// The two children of one folder that hold these files, unless one is that folder's own file.
fn siblings(a: &Path, b: &Path) -> Option<[PathBuf; 2]> {
    let shared = a.iter().zip(b).position(|(a, b)| a != b)?;
    let pair = [a, b].map(|file| PathBuf::from_iter(file.iter().take(shared + 1)));
    (!pair.iter().any(|child| modules::heads_folder(child))).then_some(pair)
}

fn crate_roots(workspace: &Path) -> Vec<PathBuf> {
    let manifest: toml::Table =
        std::fs::read_to_string(workspace.join("Cargo.toml")).unwrap().parse().unwrap();
    let members = manifest["workspace"]["members"].as_array().unwrap();
    let folders = members.iter().map(|member| member.as_str().unwrap());
    Vec::from_iter(folders.chain(manifest.contains_key("package").then_some("")).flat_map(
        |folder| {
            let roots = ["src/lib.rs", "src/main.rs"].map(|root| workspace.join(folder).join(root));
            assert!(roots.iter().any(|root| root.exists()), "`{folder}` has no lib.rs or main.rs");
            roots.into_iter().filter(|root| root.exists())
        },
    ))
}
