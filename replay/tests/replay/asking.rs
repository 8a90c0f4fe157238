//! Dumps and conditions.

use super::*;

#[test]
fn a_dump_names_every_field_and_keeps_floats_short() {
    let recording = Folder::new().open("a.ttr", &pushes(1));
    let dump = Dump::new(recording.timeline(), recording.at(Tick(0)).unwrap());
    let json = serde_json::to_string(&dump).unwrap();
    let tables =
        r#""tables":{"carts":[{"id":7,"name":"old cart","place":[-2.0,0.1],"moving":true}]}}"#;
    assert!(json.ends_with(tables), "{json}");
}

#[test]
fn conditions_are_tested_or_refused_with_a_reason() {
    let state = Folder::new().record("a.ttr", &pushes(1)).1.remove(0);
    let test = |text| match Condition::parse(text, &game().schema()).map(|c| c.test(&state)) {
        Ok(verdict) => format!("{}: {}", verdict.holds, verdict.found),
        Err(error) => error.to_string(),
    };
    for (text, expected) in [
        ("carts[7].place.x<-1", "true: -2"),
        ("carts[old cart].place.y == 0.10004", "true: 0.1"),
        ("carts[\"old cart\"].place.y > 0.1", "false: 0.1"),
        ("carts[7].place.y <= 0.1", "true: 0.1"),
        ("carts[7].moving", "true: true"),
        ("not carts[7].moving", "false: true"),
        ("carts[7].name != 'old cart'", "false: \"old cart\""),
        ("carts[8] missing", "true: that it is missing"),
        ("count(carts) >= 2", "false: 1"),
        ("not carts[old car].moving", "false: no row `old car`; did you mean `old cart`?"),
        ("cart[7].moving", "there is no table `cart`; did you mean `carts`?"),
        ("carts[7].plase.x < 1", "`carts` has no field `plase`; did you mean `place`?"),
        ("carts[7].place.z < 1", "`place` has only `.x`, `.y`"),
        ("carts[7].place.x < one", "`one` is not a number"),
        ("carts[7].name != 'a' moving", "`moving` does not belong after the closing quote"),
        ("carts[7].name != 'a", "the quote in `'a` is never closed"),
        ("carts[7].name != a==b", "`a==b` is not one value; if it is text, put it in quotes"),
        ("carts[7].name != 'a or b'", "true: \"old cart\""),
        ("name == old cart", "false: no row `0`; the choices are `old cart`"),
        ("carts[7]. missing", "a row must be followed by `.FIELD`, `exists` or `missing`"),
        ("movng", "`movng` names no value, as `TABLE[ROW].FIELD` does; did you mean `moving`?"),
        ("carts[7].name < a", "`<` compares numbers; use `==` or `!=`"),
    ] {
        assert_eq!(test(text), expected, "{text}");
    }
}

#[test]
fn whole_numbers_are_compared_exactly_and_nan_is_only_unequal() {
    row! { struct Odd in "odd" { seed: u64, debt: i64, speed: f32, } }

    struct Owner;

    impl Service for Owner {
        const NAME: &'static str = "owner";

        fn declare(service: &mut Declaration<Self>) {
            service.owns::<Odd>();
        }
    }

    let schema = Kernel::builder().service(|| Owner).schema();
    let mut state = State::empty(&schema);
    state.put(RowId::ONLY, &Odd { seed: u64::MAX - 1, debt: -(1 << 53) - 1, speed: f32::NAN });
    for (text, holds) in [
        ("seed == 18446744073709551614", true),
        ("seed == 18446744073709551615", false),
        ("seed < 18446744073709551615", true),
        ("seed > 5", true),
        ("seed == -2", true),
        ("debt == -9007199254740993", true),
        ("debt == -9007199254740993.0", true),
        ("debt != -9007199254740992", true),
        ("debt < -9007199254740992.5", true),
        ("debt > -9007199254740993.5", true),
        ("debt >= -9e15", false),
        ("speed != 1", true),
        ("speed == 1", false),
        ("speed <= 1", false),
        ("speed >= 1", false),
    ] {
        assert_eq!(Condition::parse(text, &schema).unwrap().holds(&state), holds, "{text}");
    }
}
