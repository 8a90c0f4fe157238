//! Working a condition out, and saying what it saw.
//!
//! What is read from a row that is not there is unknown, which is `None` here. So is all that depends on it,
//! but `and` and `or` need not if their other side settles them.

use std::ops::ControlFlow;

use tintype_kernel::{State, Table, Value};

use super::Scene;
use super::arithmetic::{are_equal, calculate, call, distance, order};
use super::expression::{Expression, Function, Quantifier};
use crate::FieldPath;
use crate::path::{Bindings, length};

/// The most values that a verdict lists.
const LISTED: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Evaluation<'a> {
    pub scene: &'a Scene<'a>,
    /// For each `*`, the path up to it.
    pub stars: &'a [FieldPath],
    pub bindings: Bindings,
}

impl Evaluation<'_> {
    pub(super) fn truth(self, expression: &Expression) -> Option<bool> {
        self.value(expression).map(|value| value == Value::Bool(true))
    }

    fn value(self, expression: &Expression) -> Option<Value> {
        let state = self.scene.state;
        Some(match expression {
            Expression::Constant(value) => value.clone(),
            Expression::Path(path) => self.read(path, state)?,
            Expression::Previous(path) => self.read(path, self.scene.before()?)?,
            Expression::Changed(path) => {
                let [now, before] =
                    [state, self.scene.before()?].map(|it| path.read_whole(it, &self.bindings));
                Value::Bool(now != before)
            }
            Expression::ChangedTable(table) => {
                let [now, before] =
                    [state, self.scene.before()?].map(|it| it.table(*table).map(Table::hash));
                Value::Bool(now != before)
            }
            Expression::Sent(name, part) => {
                let part = part.as_ref().map(|part| part.text.to_lowercase());
                Value::Bool(self.scene.messages()?.iter().any(|message| {
                    message.name.eq_ignore_ascii_case(&name.text)
                        && part.as_ref().is_none_or(|part| {
                            self.scene.about(message).to_lowercase().contains(part)
                        })
                }))
            }
            Expression::Distance(ends) => distance(&self.value(&ends[0])?, &self.value(&ends[1])?),
            Expression::Rows(table) => Value::Int(state.table(*table)?.len() as i64),
            Expression::Call(Function::Nan, argument)
                if let Expression::Path(path) = &**argument =>
            {
                call(Function::Nan, &path.read_whole(state, &self.bindings)?)
            }
            Expression::Call(function, argument) => call(*function, &self.value(argument)?),
            Expression::Arithmetic(sign, sides) => {
                calculate(*sign, &self.value(&sides[0])?, &self.value(&sides[1])?)
            }
            Expression::Comparison(operator, sides) => {
                let (a, b) = (self.value(&sides[0])?, self.value(&sides[1])?);
                Value::Bool(operator.accepts(are_equal(&a, &b), order(&a, &b)))
            }
            Expression::Test(operator, subject, literal) => {
                // A literal knows for itself whether a field is unsigned.
                let value = match &**subject {
                    Expression::Path(path) => path.read_bound(state, &self.bindings)?,
                    other => self.value(other)?,
                };
                Value::Bool(operator.accepts(literal.equals(&value), literal.order_of(&value)))
            }
            Expression::Not(negated) => Value::Bool(!self.truth(negated)?),
            Expression::And(parts) => Value::Bool(self.settled_by(false, parts)?),
            Expression::Or(parts) => Value::Bool(self.settled_by(true, parts)?),
            Expression::Quantified(Quantifier::Count, stars, body) => {
                let mut count = 0;
                _ = self.each(stars, &mut |it| {
                    count += i64::from(it.truth(body) == Some(true));
                    ControlFlow::Continue(())
                });
                Value::Int(count)
            }
            Expression::Quantified(quantifier, stars, body) => Value::Bool(
                self.witness(*quantifier, stars, body).is_some()
                    == (*quantifier == Quantifier::Any),
            ),
        })
    }

    fn read(self, path: &FieldPath, state: &State) -> Option<Value> {
        let domain = path.column.as_ref().and_then(|column| column.domain.as_ref());
        path.read_bound(state, &self.bindings).map(|value| match value {
            Value::Int(bits @ ..0) if domain.is_some_and(|it| it.unsigned) => {
                Value::Uint(bits.cast_unsigned())
            }
            value => value,
        })
    }

    fn settled_by(self, decisive: bool, parts: &[Expression]) -> Option<bool> {
        let mut result = Some(!decisive);
        for part in parts {
            match self.truth(part) {
                Some(truth) if truth == decisive => return Some(decisive),
                truth => result = result.and(truth),
            }
        }
        result
    }

    /// The first case in which `any`'s condition holds, or in which `all`'s does not.
    fn witness(
        self,
        quantifier: Quantifier,
        stars: &[usize],
        body: &Expression,
    ) -> Option<Bindings> {
        let found = self.each(stars, &mut |it| match (it.truth(body) == Some(true))
            == (quantifier != Quantifier::All)
        {
            true => ControlFlow::Break(it.bindings),
            false => ControlFlow::Continue(()),
        });
        found.break_value()
    }

    /// Goes through every combination. A `*` that an outer quantifier has bound stays as it is, unless they
    /// all are, which would leave nothing to go through.
    fn each(
        mut self,
        stars: &[usize],
        visit: &mut dyn FnMut(Self) -> ControlFlow<Bindings>,
    ) -> ControlFlow<Bindings> {
        if stars.iter().all(|&star| self.bindings[star].is_some()) {
            stars.iter().for_each(|&star| self.bindings[star] = None);
        }
        self.each_unbound(stars, visit)
    }

    fn each_unbound(
        mut self,
        stars: &[usize],
        visit: &mut dyn FnMut(Self) -> ControlFlow<Bindings>,
    ) -> ControlFlow<Bindings> {
        let Some(&star) = stars.iter().find(|&&star| self.bindings[star].is_none()) else {
            return visit(self);
        };
        let (collection, state) = (&self.stars[star], self.scene.state);
        let rows = state.table(collection.table()).filter(|_| collection.is_whole_row());
        let items =
            if rows.is_some() { None } else { collection.read_bound(state, &self.bindings) };
        let ids = rows.into_iter().flat_map(|table| table.iter().map(|(id, _)| id.0));
        ids.chain(0..items.as_ref().map_or(0, length) as u64).try_for_each(|bound| {
            self.bindings[star] = Some(bound);
            self.each_unbound(stars, visit)
        })
    }

    /// The value that it found; of several, each with its path.
    pub(super) fn found(self, expression: &Expression) -> String {
        let mut seen = Vec::new();
        self.describe(expression, &mut seen);
        let is_plain = |part: &&Expression| {
            matches!(
                part,
                Expression::Not(_)
                    | Expression::Test(..)
                    | Expression::Path(_)
                    | Expression::Rows(_)
            )
        };
        if let ([(_, value)], true) = (&seen[..], expression.walk().iter().all(is_plain)) {
            return value.clone();
        }
        let mut phrases = Vec::new();
        for (what, value) in seen {
            let phrase = if what.is_empty() { value } else { format!("{what}: {value}") };
            phrases.extend((!phrases.contains(&phrase)).then_some(phrase));
        }
        phrases.truncate(LISTED);
        phrases.join("; ")
    }

    fn describe(self, expression: &Expression, seen: &mut Vec<(String, String)>) {
        let state = self.scene.state;
        let text = |path: &FieldPath| path.bound_text(state, &self.bindings);
        let shown = |path: &FieldPath, state: Option<&State>| match state
            .map(|it| (it, self.read(path, it)))
        {
            None => "unknown".to_owned(),
            Some((_, Some(Value::Bool(is_there)))) if path.is_whole_row() => {
                format!("that it {}", if is_there { "exists" } else { "is missing" })
            }
            Some((_, Some(value))) => value.to_string(),
            Some((state, None)) => path.absence_bound(state, &self.bindings),
        };
        let truth = || self.truth(expression) == Some(true);
        match expression {
            Expression::Path(path) => seen.push((text(path), shown(path, Some(state)))),
            Expression::Previous(path) => {
                seen.push((format!("previous({})", text(path)), shown(path, self.scene.before())))
            }
            Expression::Changed(path) => {
                seen.push((text(path), if truth() { "changed" } else { "unchanged" }.into()));
            }
            Expression::ChangedTable(table) => seen.extend(state.table(*table).map(|it| {
                (it.schema().path(), if truth() { "changed" } else { "unchanged" }.into())
            })),
            Expression::Sent(name, _) => {
                seen.push((
                    format!("`{}`", name.text),
                    if truth() { "sent" } else { "not sent" }.into(),
                ));
            }
            Expression::Rows(table) => seen.extend(
                state
                    .table(*table)
                    .map(|it| (format!("count({})", it.schema().path()), it.len().to_string())),
            ),
            Expression::Quantified(Quantifier::Count, ..) => {
                seen.push((
                    String::new(),
                    format!("a count of {}", self.value(expression).unwrap_or_default()),
                ));
            }
            Expression::Quantified(quantifier, stars, body) => {
                match self.witness(*quantifier, stars, body) {
                    Some(bindings) => Self { bindings, ..self }.describe(body, seen),
                    None if *quantifier == Quantifier::Any => {
                        seen.push((String::new(), "none for which it holds".into()))
                    }
                    None => seen.push((String::new(), "that it holds for all".into())),
                }
            }
            _ => expression.operands().iter().for_each(|operand| self.describe(operand, seen)),
        }
    }
}
