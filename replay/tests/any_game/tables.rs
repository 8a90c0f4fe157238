//! How state becomes tables.

use super::*;

#[test]
fn state_becomes_tables_with_every_bit_kept() {
    let folder = Folder::new();
    let recording = folder.of(
        "a",
        &later(|arena| {
            arena.phase = Phase::Round { number: 2 };
            arena.players.get_mut("bo").unwrap().target = Some(Point { x: 1e-300, y: -0.0 });
            arena.players.get_mut("bo").unwrap().id = i128::MIN;
            arena.balls.pop();
        }),
    );
    for (path, before, after) in [
        ("seed", "18446744073709551614", "18446744073709551614"),
        ("time", "0.30000000000000004", "0.30000000000000004"),
        ("score[-1]", "1", "1"),
        ("rules.top-speed", "4.5", "4.5"),
        ("phase", "\"Lobby\"", "\"Round\""),
        ("phase.number", "none", "2"),
        ("players[bo].target.x", "none", "1e-300"),
        ("players[bo].target.y", "none", "-0"),
        ("players[bo].id", "1", "\"-170141183460469231731687303715884105728\""),
        ("players[left wing].bag[0].count", "4", "4"),
        ("players[cy].kills[8]", "2", "2"),
        ("balls[2].pos", "{x: 30, y: -30}", "absent"),
        ("balls[0].vel.y", "4", "4"),
        ("lit[3,-3]", "true", "true"),
    ] {
        assert_eq!([0, 1].map(|tick| read(&recording, tick, path)), [before, after], "{path}");
    }
    assert_eq!(recording.header().rate.per_second(), 4.0);
}

#[test]
fn the_order_of_maps_and_sets_changes_no_byte_and_what_does_differ_is_named_exactly() {
    let folder = Folder::new();
    let a = folder.of("a", &later(|_| {}));
    for _ in 0..2 {
        folder.of("b", &later(|_| {}));
        assert!(
            std::fs::read(folder.path("a")).unwrap() == std::fs::read(folder.path("b")).unwrap()
        );
    }
    let changes = |change: fn(&mut Arena)| first_changes(&a, &folder.of("b", &later(change)));
    assert_eq!(changes(|it| it.seed = 1), ["seed: 18446744073709551614 against 1"]);
    assert_eq!(
        changes(|it| it.players.get_mut("di").unwrap().bag[1].count = 8),
        ["players[di].bag[1].count: 9 against 8"]
    );
    assert_eq!(
        changes(|it| _ = it.players.get_mut("di").unwrap().kills.insert(5, 0)),
        ["players[di].kills[5]: 3 against 0"]
    );
    assert_eq!(
        changes(|it| _ = it.balls.pop()),
        ["balls[2].id: 2 against none (only the first has this row)"]
    );
    // Only the second ever has that field.
    assert_eq!(
        changes(|it| it.phase = Phase::Round { number: 1 })[1],
        "phase.number: none against 1"
    );
}

#[test]
fn a_row_is_found_by_the_name_that_it_has_in_each_tick() {
    #[derive(Serialize)]
    struct Pet {
        name: &'static str,
        age: u8,
    }
    let pets = |names: &[&'static str]| {
        Vec::from_iter(names.iter().zip(0..).map(|(name, age)| Pet { name, age }))
    };
    let recording = Folder::new().with("a", &pets(&["rex"]), |recorder| {
        [&["rex", "tom"][..], &["tom", "rex"], &["rex"], &["kit"]]
            .iter()
            .for_each(|names| recorder.tick(&(), &pets(names)));
    });
    let ages =
        |name| [0, 1, 2, 3, 4, 1].map(|tick| read(&recording, tick, &format!("items[{name}].age")));
    assert_eq!(ages("tom"), ["absent", "1", "0", "absent", "absent", "1"]);
    assert_eq!(ages("rex"), ["0", "0", "1", "0", "absent", "0"]);
}

#[test]
fn a_row_may_have_hundreds_of_fields() {
    #[derive(Serialize)]
    struct Wide {
        #[serde(flatten)]
        fields: BTreeMap<String, u32>,
    }
    let wide = |last| Wide {
        fields: (0..700).map(|i| (format!("f{i:03}"), if i == 699 { last } else { i })).collect(),
    };
    let folder = Folder::new();
    let [a, b] = [("a", 1), ("b", 2)].map(|(name, last)| folder.of(name, &[wide(0), wide(last)]));
    assert_eq!(first_changes(&a, &b), ["f699: 1 against 2"]);
}

/// Every shape that serde has, within one another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Unit,
    Number(i128),
    Text(String),
    Maybe(Option<Option<()>>),
    Vector([f32; 2]),
    Boxed(Option<Box<Shape>>),
    Pair(Box<Shape>, bool),
    Named { list: Vec<Option<Part>>, part: Option<Part> },
    Keyed(BTreeMap<(bool, i8), Shape>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Part {
    value: Option<Box<Shape>>,
    items: Option<Vec<u8>>,
}

fn shape() -> impl Strategy<Value = Shape> {
    use prop::collection::{btree_map, vec};
    use prop::option::of;
    let leaf = prop_oneof![
        Just(Shape::Unit),
        prop::sample::select(&[0, -1, u64::MAX as i128, i128::MAX][..]).prop_map(Shape::Number),
        "[a]{0,1}".prop_map(Shape::Text),
        of(of(Just(()))).prop_map(Shape::Maybe),
        Just(Shape::Vector([0.5, 1.0])),
    ];
    leaf.prop_recursive(3, 12, 2, |inner| {
        let part = || {
            of((of(inner.clone().prop_map(Box::new)), of(vec(0..2u8, 0..2)))
                .prop_map(|(value, items)| Part { value, items }))
        };
        prop_oneof![
            of(inner.clone().prop_map(Box::new)).prop_map(Shape::Boxed),
            (inner.clone(), any::<bool>())
                .prop_map(|(shape, flag)| Shape::Pair(shape.into(), flag)),
            (vec(part(), 0..3), part()).prop_map(|(list, part)| Shape::Named { list, part }),
            btree_map((any::<bool>(), -1..1i8), inner.clone(), 0..3).prop_map(Shape::Keyed),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), cases: 60, ..Default::default() })]

    #[test]
    fn states_hash_alike_only_if_they_are_equal_and_inputs_come_back(shapes in prop::collection::vec(shape(), 2..24)) {
        let (folder, game) = (Folder::new(), Simulation::new(|| Shape::Unit, Shape::clone_from));
        let backwards = Vec::from_iter(shapes.iter().rev().cloned());
        let [a, b] = [("a", &shapes), ("b", &backwards)].map(|(name, inputs)| {
            game.record(folder.path(name), inputs).unwrap();
            Recording::open(&folder.path(name)).unwrap()
        });
        prop_assert_eq!(&game.inputs(&a).unwrap(), &shapes);
        prop_assert_eq!(game.verify(&a).unwrap(), Verification::Same);
        for (ours, x) in (1..).map(Tick).zip(&shapes) {
            for (theirs, y) in (1..).map(Tick).zip(&backwards) {
                let (ours, theirs) = (a.at(ours).unwrap().state, b.at(theirs).unwrap().state);
                prop_assert_eq!(ours.hash() == theirs.hash(), x == y, "{:?} and {:?}", x, y);
                prop_assert_eq!(DiffOptions::default().compare(&ours, &theirs).is_empty(), x == y);
            }
        }
    }
}
