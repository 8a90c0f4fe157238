//! A difference as one web page, which needs no other file and has no script.

use base64::Engine;
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use tintype_kernel::{Difference, Tick, Value};
use tintype_replay::FieldPath;

use super::plot;
use super::report::Report;
use crate::GameView;
use crate::failure::{Failure, Outcome};
use crate::markup::escaped;

const PICTURE: [u32; 2] = [640, 360];
const MAX_ROWS: usize = 300;
const MAX_PLOTS: usize = 8;
/// How many ticks before and after the first difference are plotted.
const PLOTTED: [u64; 2] = [60, 240];

const STYLE: &str = "
:root { color-scheme: light dark }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 80rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.4rem } h2 { font-size: 1.1rem; margin-top: 2rem }
section { display: grid; grid-template-columns: repeat(auto-fit, minmax(22rem, 1fr)); gap: 1rem }
figure { margin: 0 } img, svg { width: 100% }
td, th { text-align: left; vertical-align: top; padding: .15rem 1.5rem .15rem 0 }
td, figcaption { font-family: ui-monospace, monospace; overflow-wrap: anywhere }
path, polyline { fill: none; stroke-width: 1.6 } text { fill: currentColor; font-size: 13px }
.axis { stroke: #8888; stroke-width: 1 } .a { stroke: #2b7bd6 } .b { stroke: #e0701a; stroke-dasharray: 5 3 }
";

pub(super) fn page(report: &Report, game: &dyn GameView) -> Outcome<String> {
    let files = ["A", "B"].into_iter().zip(report.recordings).map(|(letter, recording)| {
        let header = recording.header();
        [
            letter.into(),
            recording.path().display().to_string(),
            header.level.clone(),
            recording.timeline().last().to_string(),
            format!("{} ({})", header.program, header.build),
        ]
    });
    let mut body = format!(
        "<h1>{}</h1>{}{}",
        escaped(report.headline()),
        String::from_iter(
            report.remarks().iter().map(|remark| format!("<p>{}</p>", escaped(remark)))
        ),
        table(["", "file", "level", "ticks", "made by"], files)
    );
    for (title, lines) in [report.faults(), report.sections()].concat() {
        let lines = lines.into_iter().take(MAX_ROWS).map(|line| [line]);
        body += &format!("<h2>{}</h2>{}", escaped(title), table([""], lines));
    }
    if let Some(first) = report.diff.first.as_ref().filter(|first| !first.changes.is_empty()) {
        let onsets = report.diff.spread.iter().map(|onset| (onset.tick, &onset.difference));
        let fields = Vec::from_iter(
            first.changes.iter().map(|change| (first.tick, change)).chain(onsets).take(MAX_ROWS),
        );
        let step = report.options.step_at(report.recordings[0], first.tick);
        let last = report
            .diff
            .extents
            .last()
            .map(|extent| report.options.step_at(report.recordings[0], extent.tick))
            .filter(|&last| last > step);
        let pairs = [step]
            .into_iter()
            .chain(last)
            .filter_map(|step| report.options.pair(report.recordings, step));
        body += &views(report, &Vec::from_iter(pairs), game)?;
        let extents =
            report.diff.extents.iter().map(|extent| [extent.tick.0 as f64, extent.fields as f64]);
        let extents = plot::lines("fields that differ", &[extents.collect()], first.tick.0 as f64);
        body += &format!(
            "<h2>Over time: A is solid, and B dashed</h2><section>{extents}{}</section>",
            plots(report, &fields, first.tick)?
        );
        let rows = fields.iter().map(|(tick, field)| {
            [report.when(*tick), field.path(), field.a.to_string(), field.b.to_string()]
        });
        body += &format!(
            "<h2>Where each field first differs</h2>{}",
            table(["when", "field", "A", "B"], rows)
        );
    }
    Ok(format!(
        "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport content=\"width=device-width\"><title>{}</title><style>{STYLE}</style>\n{body}</html>\n",
        escaped(report.headline())
    ))
}

fn table<const N: usize>(heads: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows = rows
        .map(|row| format!("<tr>{}\n", row.map(|cell| format!("<td>{}", escaped(cell))).concat()));
    format!(
        "<table><tr>{}\n{}</table>",
        heads.map(|head| format!("<th>{head}")).concat(),
        String::from_iter(rows)
    )
}

/// For each two ticks, both pictures and their difference, or failing that, both maps and one over the other.
fn views(report: &Report, pairs: &[[Tick; 2]], game: &dyn GameView) -> Outcome<String> {
    let ticks =
        Vec::from_iter(pairs.iter().flat_map(|&ticks| report.recordings.into_iter().zip(ticks)));
    let pictures = game.pictures(&ticks, PICTURE).transpose().map_err(Failure::trouble)?;
    let cartographer = game.cartographer(report.recordings[0]);
    let mut sections = String::new();
    for (index, ticks) in pairs.iter().enumerate() {
        let (figures, last_caption) = match (&pictures, &cartographer) {
            (Some(pictures), _) => {
                let (a, b) = (&pictures[2 * index], &pictures[2 * index + 1]);
                let (difference, share) = pixel_difference(a, b);
                (
                    [embedded(a)?, embedded(b)?, embedded(&difference)?],
                    format!("{:.2}% of the pixels differ", share * 100.0),
                )
            }
            (None, Some(cartographer)) => {
                let [a, b] = [0, 1].map(|side| {
                    let recording = report.recordings[side];
                    recording
                        .at(ticks[side])
                        .map(|entry| cartographer.map(&entry.state, recording.blobs()))
                });
                (plot::maps(&[a?, b?]), "one map over the other".into())
            }
            (None, None) => continue,
        };
        let figure = |(picture, caption): (&String, &str)| {
            format!("<figure><figcaption>{caption}</figcaption>{picture}</figure>")
        };
        let figures = String::from_iter(figures.iter().zip(["A", "B", &last_caption]).map(figure));
        sections += &format!("<h2>In {}</h2><section>{figures}</section>", report.when(ticks[0]));
    }
    Ok(sections)
}

fn embedded(image: &RgbaImage) -> Outcome<String> {
    let mut png = std::io::Cursor::new(Vec::new());
    DynamicImage::from(image.clone())
        .into_rgb8()
        .write_to(&mut png, ImageFormat::Png)
        .map_err(Failure::trouble)?;
    Ok(format!(
        "<img alt=\"\" src=\"data:image/png;base64,{}\">",
        base64::prelude::BASE64_STANDARD.encode(png.into_inner())
    ))
}

/// Magenta where they differ, on a dim copy of the first, and the share of pixels that do.
fn pixel_difference(a: &RgbaImage, b: &RgbaImage) -> (RgbaImage, f64) {
    let (mut image, mut differing) = (a.clone(), 0);
    for (pixel, other) in image.pixels_mut().zip(b.pixels()) {
        let distance = pixel.0.iter().zip(other.0).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0);
        let (grey, bright) = (pixel[1] / 4, distance.saturating_mul(3).saturating_add(130));
        *pixel =
            Rgba(if distance == 0 { [grey, grey, grey, 255] } else { [bright, grey, bright, 255] });
        differing += u32::from(distance > 0);
    }
    (image, f64::from(differing) / a.pixels().len() as f64)
}

fn plots(report: &Report, fields: &[(Tick, &Difference)], first: Tick) -> Outcome<String> {
    let step = report.options.step_at(report.recordings[0], first);
    let pairs = Vec::from_iter(
        (step.saturating_sub(PLOTTED[0])..step + PLOTTED[1])
            .map_while(|step| report.options.pair(report.recordings, step)),
    );
    let mut figures = String::new();
    for path in fields.iter().filter_map(|(_, field)| plottable(field)).take(MAX_PLOTS) {
        let mut series = [Vec::new(), Vec::new()];
        for (side, (recording, points)) in report.recordings.iter().zip(&mut series).enumerate() {
            let Ok(path) = FieldPath::parse(&path, recording.timeline().schema()) else { continue };
            for ticks in &pairs {
                points.extend(
                    path.read(&recording.at(ticks[side])?.state)
                        .as_ref()
                        .and_then(Value::number)
                        .map(|value| [ticks[0].0 as f64, value]),
                );
            }
        }
        figures += &plot::lines(&path, &series, first.0 as f64);
    }
    Ok(figures)
}

/// The path of a number that differs: of a vector, the component that differs most.
fn plottable(field: &Difference) -> Option<String> {
    let distances = field.a.floats().iter().zip(field.b.floats()).map(|(a, b)| (a - b).abs());
    match distances.zip(["x", "y", "z", "w"]).max_by(|a, b| a.0.total_cmp(&b.0)) {
        _ if field.a.number().and(field.b.number()).is_some() => Some(field.path()),
        widest => Some(format!("{}.{}", field.path(), widest?.1)),
    }
}
