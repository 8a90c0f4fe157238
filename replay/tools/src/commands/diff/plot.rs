//! Line plots and maps, as SVG.

use tintype_tui::Map;

use crate::markup::escaped;

type Point = [f64; 2];

const SIZE: Point = [480.0, 150.0];

fn extent(points: impl Iterator<Item = Point>) -> Option<[Point; 2]> {
    let finite = points.filter(|point| point.iter().all(|x| x.is_finite()));
    finite.map(|point| [point; 2]).reduce(|[min, max], [point, _]| {
        [[0, 1].map(|i| min[i].min(point[i])), [0, 1].map(|i| max[i].max(point[i]))]
    })
}

/// The first series is drawn solid, and the second dashed. `moment` gets a vertical line.
pub(super) fn lines(title: &str, series: &[Vec<Point>], moment: f64) -> String {
    let Some([min, max]) = extent(series.iter().flatten().copied()) else { return String::new() };
    let share = |value: f64, axis: usize| {
        if max[axis] > min[axis] { (value - min[axis]) / (max[axis] - min[axis]) } else { 0.5 }
    };
    let place = |[x, y]: Point| {
        format!("{:.1},{:.1} ", share(x, 0) * SIZE[0], (1.0 - share(y, 1)) * SIZE[1])
    };
    let line = |(points, class): (&Vec<Point>, &str)| {
        format!(
            "<polyline class={class} points=\"{}\"/>",
            String::from_iter(
                points.iter().filter(|point| point[1].is_finite()).copied().map(place)
            )
        )
    };
    let ([width, height], at) = (SIZE, share(moment, 0) * SIZE[0]);
    format!(
        "<figure><figcaption>{}</figcaption><svg viewBox=\"-90 -12 {} {}\"><path class=axis d=\"M0 0V{height}H{width}M{at:.1} 0V{height}\"/>{}\
         <text x=-6 y=4 text-anchor=end>{}</text><text x=-6 y={height} text-anchor=end>{}</text>\
         <text y={below}>tick {}</text><text x={width} y={below} text-anchor=end>{}</text></svg></figure>",
        escaped(title),
        width + 100.0,
        height + 36.0,
        String::from_iter(series.iter().zip(["a", "b"]).map(line)),
        max[1] as f32,
        min[1] as f32,
        min[0],
        max[0],
        below = height + 18.0,
    )
}

/// Each of two maps, and then one over the other, all at one scale.
pub(super) fn maps(maps: &[Map; 2]) -> [String; 3] {
    let points = maps.iter().flat_map(|map| {
        map.shapes
            .iter()
            .flat_map(|shape| shape.lines.as_flattened())
            .chain(map.markers.iter().map(|marker| &marker.at))
    });
    let [min, max] = extent(points.map(|point| point.map(f64::from))).unwrap_or_default();
    let scale = (600.0 / (max[0] - min[0])).min(320.0 / (max[1] - min[1])).min(100.0);
    let place = |[x, y]: [f32; 2]| {
        [
            320.0 + (f64::from(x) - min[0].midpoint(max[0])) * scale,
            180.0 - (f64::from(y) - min[1].midpoint(max[1])) * scale,
        ]
    };
    let [a, b] = [(&maps[0], "a"), (&maps[1], "b")].map(|(map, class)| {
        let lines = map
            .shapes
            .iter()
            .flat_map(|shape| &shape.lines)
            .map(|line| line.map(place))
            .map(|[[x, y], [u, v]]| format!("M{x:.1} {y:.1}L{u:.1} {v:.1}"));
        let markers = map.markers.iter().map(|marker| {
            let [x, y] = place(marker.at);
            format!(
                "<text x={x:.1} y={y:.1}>{}</text>",
                escaped(format_args!("{} {}", marker.symbol, marker.label))
            )
        });
        format!(
            "<path class={class} d=\"{}\"/>{}",
            String::from_iter(lines),
            String::from_iter(markers)
        )
    });
    [a.clone(), b.clone(), a + &b]
        .map(|drawing| format!("<svg viewBox=\"0 0 640 360\">{drawing}</svg>"))
}
