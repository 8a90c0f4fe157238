//! Sums and comparisons of values. Whole numbers stay exact for as long as they fit.

use std::cmp::Ordering;

use tintype_kernel::Value;

use super::expression::{Function, Sign};
use super::literal::TOLERANCE;
use crate::path::{item, length};

fn whole(value: &Value) -> Option<i128> {
    match *value {
        Value::Int(number) => Some(number.into()),
        Value::Uint(number) => Some(number.into()),
        _ => None,
    }
}

fn of_whole(number: i128) -> Value {
    let exact = number.try_into().map(Value::Int).or(number.try_into().map(Value::Uint));
    exact.unwrap_or(Value::Double(number as f64))
}

fn number(value: &Value) -> Option<f64> {
    value.number().filter(|_| !matches!(value, Value::Bool(_)))
}

fn items(value: &Value) -> impl Iterator<Item = Value> {
    (0..length(value)).filter_map(|index| item(value, index))
}

/// A sum with what is no number is not set.
pub(super) fn calculate(sign: Sign, a: &Value, b: &Value) -> Value {
    let exact = whole(a).zip(whole(b)).and_then(|(a, b)| match sign {
        Sign::Plus => a.checked_add(b),
        Sign::Minus => a.checked_sub(b),
        Sign::Times => a.checked_mul(b),
        Sign::Over => a.checked_div(b).filter(|quotient| quotient * b == a),
        Sign::Modulo => a.checked_rem_euclid(b),
    });
    let rough = || {
        let (a, b) = number(a).zip(number(b))?;
        Some(Value::Double(match sign {
            Sign::Plus => a + b,
            Sign::Minus => a - b,
            Sign::Times => a * b,
            Sign::Over => a / b,
            Sign::Modulo => a.rem_euclid(b),
        }))
    };
    exact.map(of_whole).or_else(rough).unwrap_or_default()
}

pub(super) fn call(function: Function, value: &Value) -> Value {
    match function {
        Function::Abs => {
            let rough = || number(value).map(|x| Value::Double(x.abs()));
            whole(value).map(|n| of_whole(n.abs())).or_else(rough).unwrap_or_default()
        }
        Function::Length if *value == Value::None => Value::None,
        Function::Length => {
            let squares = items(value).map(|item| number(&item).map(|x| x * x));
            squares.sum::<Option<f64>>().map_or(Value::None, |sum| Value::Double(sum.sqrt()))
        }
        Function::Nan => Value::Bool(has_nan(value)),
        Function::Items => Value::Int(length(value) as i64),
    }
}

pub(super) fn distance(a: &Value, b: &Value) -> Value {
    let parts = items(a).zip(items(b)).map(|(a, b)| calculate(Sign::Minus, &a, &b));
    match length(a) == length(b) && length(a) > 0 {
        true => call(Function::Length, &Value::List(parts.collect())),
        false => Value::None,
    }
}

fn has_nan(value: &Value) -> bool {
    number(value).is_some_and(f64::is_nan) || items(value).any(|item| has_nan(&item))
}

pub(super) fn order(a: &Value, b: &Value) -> Option<Ordering> {
    match whole(a).zip(whole(b)) {
        Some((a, b)) => Some(a.cmp(&b)),
        None => number(a)?.partial_cmp(&number(b)?),
    }
}

pub(super) fn are_equal(a: &Value, b: &Value) -> bool {
    match (a, b, number(a).zip(number(b))) {
        _ if whole(a).and(whole(b)).is_some() => whole(a) == whole(b),
        (_, _, Some((a, b))) => a == b || (a - b).abs() <= TOLERANCE,
        (Value::Text(a), Value::Text(b), _) => a.eq_ignore_ascii_case(b),
        (Value::Map(a), Value::Map(b), _) => {
            a.len() == b.len()
                && a.iter().zip(b.iter()).all(|(a, b)| a.0 == b.0 && are_equal(&a.1, &b.1))
        }
        _ if length(a) > 0 && length(a) == length(b) => {
            items(a).zip(items(b)).all(|(a, b)| are_equal(&a, &b))
        }
        _ => a == b,
    }
}
