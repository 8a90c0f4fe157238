//! Reading a condition. From the loosest to the tightest: `or`, `and`, `not`, a comparison, `+` and `-`, and
//! `*`, `/` and `%`.
//!
//! Text needs no quotes after a field that holds text, so what follows an operator is read with that
//! field's type in mind.

use tintype_kernel::{FieldType, Schema, TableId, Value};

use super::expression::{Expression, Function, Operator, Quantifier, Sign};
use super::literal::Literal;
use crate::path::word::{Word, after_name, after_quotes, bracketed, is_in_name, strip_name};
use crate::path::{Stars, find_table};
use crate::text::suggest;
use crate::{ConditionError, FieldPath};

/// This bounds how deep the tree is, too.
const MAX_TERMS: usize = 200;

const FUNCTIONS: [&str; 10] =
    ["any", "all", "count", "changed", "previous", "sent", "nan", "abs", "length", "distance"];

type Parsed = Result<Expression, ConditionError>;

#[derive(Clone)]
struct Parser<'a> {
    rest: &'a str,
    schema: &'a Schema,
    stars: Stars,
    /// How many brackets are open.
    depth: usize,
    terms: usize,
}

pub(super) fn condition(
    text: &str,
    schema: &Schema,
) -> Result<(Expression, Vec<FieldPath>), ConditionError> {
    let mut parser = Parser { rest: text, schema, stars: Stars::default(), depth: 0, terms: 0 };
    let expression = parser.either()?;
    parser.refuse_more()?;
    if !parser.stars.met.is_empty() {
        return Err("`[*]` needs `any(…)`, `all(…)` or `count(…)` around its condition".into());
    }
    Ok((truth(expression)?, parser.stars.all))
}

impl<'a> Parser<'a> {
    fn peek(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        self.rest
    }

    fn takes(&mut self, sign: &str) -> bool {
        self.peek().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn takes_word(&mut self, word: &str) -> bool {
        strip_name(self.peek(), word).map(|rest| self.rest = rest).is_some()
    }

    fn count_term(&mut self) -> Result<(), ConditionError> {
        self.terms += 1;
        if self.terms > MAX_TERMS {
            Err(format!("a condition has at most {MAX_TERMS} terms").into())
        } else {
            Ok(())
        }
    }

    fn refuse_more(&mut self) -> Result<(), ConditionError> {
        let hint = match after_name(self.peek()).0.to_lowercase().as_str() {
            _ if self.rest.is_empty() || self.depth > 0 && self.rest.starts_with(')') => {
                return Ok(());
            }
            "changed" => "; write `changed(PATH)`",
            "is" | "nan" => "; the test for NaN is `nan(PATH)`",
            "exists" | "missing" => "; that follows a row, as in `TABLE[ROW] exists`",
            _ if self.rest.starts_with(')') => "; no bracket is open",
            _ => "; join conditions with `and` or `or`",
        };
        Err(format!("`{}` does not belong here{hint}", self.rest.trim_end()).into())
    }

    fn either(&mut self) -> Parsed {
        self.joined(["or", "||"], Self::both, Expression::Or)
    }

    fn both(&mut self) -> Parsed {
        self.joined(["and", "&&"], Self::negation, Expression::And)
    }

    fn joined(
        &mut self,
        [word, sign]: [&str; 2],
        part: fn(&mut Self) -> Parsed,
        join: fn(Vec<Expression>) -> Expression,
    ) -> Parsed {
        let mut parts = vec![part(self)?];
        while self.takes_word(word) || self.takes(sign) {
            parts.push(part(self)?);
        }
        match parts.len() {
            1 => Ok(parts.remove(0)),
            _ => parts.into_iter().map(truth).collect::<Result<_, _>>().map(join),
        }
    }

    fn negation(&mut self) -> Parsed {
        if self.takes_word("not") || self.takes("!") {
            self.count_term()?;
            return Ok(Expression::Not(truth(self.negation()?)?.into()));
        }
        for (word, quantifier) in [("any", Quantifier::Any), ("all", Quantifier::All)] {
            let body = strip_name(self.peek(), word).filter(|rest| rest.starts_with(' '));
            if let Some(body) = body
                .filter(|body| body.trim_start().starts_with(is_in_name) && body.contains("[*]"))
            {
                self.rest = body;
                self.count_term()?;
                return self.quantified(quantifier, Self::negation);
            }
        }
        self.comparison()
    }

    fn quantified(&mut self, quantifier: Quantifier, body: fn(&mut Self) -> Parsed) -> Parsed {
        let outer = std::mem::take(&mut self.stars.met);
        let body = body(self)?;
        let stars = std::mem::replace(&mut self.stars.met, outer);
        match (stars.is_empty(), quantifier) {
            (false, _) => Ok(Expression::Quantified(quantifier, stars, truth(body)?.into())),
            (true, Quantifier::Count) if is_collection(&body) => {
                Ok(Expression::Call(Function::Items, body.into()))
            }
            (true, Quantifier::Count) => {
                Err("`count` takes a table, a list, or a condition with `[*]`".into())
            }
            (true, _) => {
                Err("`any` and `all` need a `[*]` to go through, as in `any(balls[*].x > 1)`"
                    .into())
            }
        }
    }

    fn comparison(&mut self) -> Parsed {
        let left = self.sum()?;
        if left.is_row() {
            let is_there = self.takes_word("exists");
            if is_there || self.takes_word("missing") {
                return Ok(Expression::Test(
                    Operator::Equal,
                    left.into(),
                    Literal::Truth(is_there),
                ));
            }
            return if self.peek().starts_with(')') { Ok(left) } else { truth(left) };
        }
        let after = self.peek().trim_start_matches(['<', '>', '=', '!']);
        let sign = &self.rest[..self.rest.len() - after.len()];
        if sign.is_empty() {
            return Ok(left);
        }
        let Some(&(_, operator)) = Operator::SIGNS.iter().find(|(known, _)| *known == sign) else {
            return Err(
                format!("`{sign}` is not one of `==`, `!=`, `<`, `<=`, `>` and `>=`").into()
            );
        };
        self.rest = after;
        let compared = self.compared_with(left, operator)?;
        let is_of_numbers = match &compared {
            Expression::Test(_, _, literal) => literal.is_number(),
            _ => compared.operands().iter().all(|side| number(side).is_ok()),
        };
        match operator.is_of_order() && !is_of_numbers {
            true => Err(format!("`{sign}` compares numbers; use `==` or `!=`").into()),
            false => Ok(compared),
        }
    }

    /// What follows an operator is a value of the left side's type if it can be, and else is worked out.
    fn compared_with(&mut self, left: Expression, operator: Operator) -> Parsed {
        let (text, after) = self.value_text();
        if text.is_empty() {
            return Err("a comparison is missing, such as `< 1` or `== 2`".into());
        }
        let literal = match vector_refusal(&left).filter(|_| !text.eq_ignore_ascii_case("none")) {
            Some(refusal) => Err(refusal),
            None => Literal::parse(text, left.holds(), left.domain().as_ref()),
        };
        let is_word = after_quotes(text).is_none() && text.parse::<f64>().is_err();
        let takes_words =
            matches!(left.holds(), FieldType::Text | FieldType::Any | FieldType::Unset);
        let mut onward = self.clone();
        let right = onward.sum().and_then(|right| {
            if onward.peek().len() > after.trim_start().len() {
                onward.refuse_more().map(|()| right)
            } else {
                Ok(right)
            }
        });
        // After a field of text, a word is that text even if it is also a field's name.
        let is_reference = |right: &Expression| match left.holds() {
            FieldType::Text => right.path().is_some() && text.contains(['[', '.', '(']),
            _ => right.holds() != FieldType::Text || text.contains(['[', '.', '(']),
        };
        let is_calculated = left.path().is_none() && left.holds() != FieldType::Int;
        let right = match (literal, right) {
            (Ok(_), Ok(right))
                if is_calculated
                    || takes_words
                        && is_word
                        && is_reference(&right)
                        && !matches!(right, Expression::Constant(_)) =>
            {
                right
            }
            (Ok(_), Err(error))
                if takes_words && is_word && text.contains('[') && self.starts_with_table(text) =>
            {
                return Err(error);
            }
            (Ok(literal), _) => {
                self.rest = after;
                return Ok(Expression::Test(operator, left.into(), literal));
            }
            (Err(error), Ok(right))
                if matches!(right, Expression::Constant(_)) && !is_calculated
                    || left.holds() == FieldType::Text && !is_reference(&right) =>
            {
                return Err(error);
            }
            (Err(_), Ok(right)) => right,
            (Err(error), Err(_)) if takes_words || text.chars().all(is_in_name) => {
                return Err(error);
            }
            (Err(_), Err(error)) => return Err(error),
        };
        *self = onward;
        let refusal = [&left, &right].into_iter().filter_map(vector_refusal).next();
        if let Some(refusal) =
            refusal.filter(|_| operator.is_of_order() || !are_comparable(&left, &right))
        {
            return Err(refusal);
        }
        match are_comparable(&left, &right) {
            true => Ok(Expression::Comparison(operator, [left, right].into())),
            false => {
                Err(format!("`{text}` is of another type than what it is compared with").into())
            }
        }
    }

    fn starts_with_table(&self, text: &str) -> bool {
        text.split_once('[').is_some_and(|(name, _)| find_table(name, self.schema).is_ok())
    }

    /// The text up to the next `and`, `or` or closing bracket, and what is left. As the first or the last word,
    /// those may be a value: a gate's kind is `and` or `or`.
    fn value_text(&mut self) -> (&'a str, &'a str) {
        let text = self.peek().trim_end();
        let (start, mut open) = (after_quotes(text).map_or(0, |(quoted, _)| quoted.len()), 0);
        let is_end = |&(at, c): &(usize, char)| {
            let (before, after) = text.split_at(start + at);
            open += i32::from(c == '(' || c == '[') - i32::from(c == ')' || c == ']');
            let is_joint = |word| {
                strip_name(after, word).is_some_and(|rest| rest.starts_with([' ', '\t', '(']))
            };
            let joins = before.ends_with(char::is_whitespace)
                && (is_joint("and") || is_joint("or"))
                || after.starts_with("&&")
                || after.starts_with("||");
            open <= 0 && joins || open < 0 && c == ')' && self.depth > 0
        };
        let end =
            text[start..].char_indices().find(is_end).map_or(text.len(), |(at, _)| start + at);
        (text[..end].trim_end(), &self.rest[end..])
    }

    fn sum(&mut self) -> Parsed {
        self.chain(&[("+", Sign::Plus), ("-", Sign::Minus)], Self::product)
    }

    fn product(&mut self) -> Parsed {
        self.chain(&[("*", Sign::Times), ("/", Sign::Over), ("%", Sign::Modulo)], Self::term)
    }

    fn chain(&mut self, signs: &[(&str, Sign)], part: fn(&mut Self) -> Parsed) -> Parsed {
        let mut left = part(self)?;
        while let Some(&(_, sign)) = signs.iter().find(|(text, _)| self.takes(text)) {
            let right = part(self)?;
            number(&left).and(number(&right))?;
            left = Expression::Arithmetic(sign, [left, right].into());
        }
        Ok(left)
    }

    fn term(&mut self) -> Parsed {
        self.count_term()?;
        let (name, after) = after_name(self.peek());
        if self.takes("-") {
            let negated = self.term()?;
            number(&negated)?;
            return Ok(Expression::Arithmetic(
                Sign::Minus,
                [Expression::Constant(Value::Int(0)), negated].into(),
            ));
        } else if self.rest.starts_with('(') {
            return self.in_brackets(Self::either);
        } else if !name.is_empty() && after.trim_start().starts_with('(') {
            self.rest = after;
            return self.call(&name.to_lowercase());
        } else if self.rest.is_empty() || self.rest.starts_with(')') {
            return Err("it ends where a value or a condition should follow".into());
        }
        match constant(self.rest)? {
            Some((value, rest)) => {
                self.rest = rest;
                Ok(Expression::Constant(value))
            }
            None => self.path().map(Expression::Path),
        }
    }

    fn path(&mut self) -> Result<Box<FieldPath>, ConditionError> {
        let (path, rest) = FieldPath::parse_start(self.peek(), self.schema, &mut self.stars)?;
        self.rest = rest;
        Ok(path.into())
    }

    fn in_brackets<T>(
        &mut self,
        inside: impl FnOnce(&mut Self) -> Result<T, ConditionError>,
    ) -> Result<T, ConditionError> {
        self.takes("(");
        self.depth += 1;
        let inside = inside(self)?;
        self.refuse_more()?;
        self.depth -= 1;
        if self.takes(")") { Ok(inside) } else { Err("a `(` is never closed".into()) }
    }

    fn call(&mut self, name: &str) -> Parsed {
        let of = |function, argument: Expression| Expression::Call(function, argument.into());
        self.in_brackets(|parser| match name {
            "any" => parser.quantified(Quantifier::Any, Self::either),
            "all" => parser.quantified(Quantifier::All, Self::either),
            "count" => parser.count(),
            "changed" => match parser.table() {
                Some(table) => Ok(Expression::ChangedTable(table)),
                None => parser.path_for(name).map(Expression::Changed),
            },
            "previous" => parser.path_for(name).map(Expression::Previous),
            "sent" => parser.sent(),
            "nan" => parser.sum().map(|argument| of(Function::Nan, argument)),
            "abs" => parser.sum().and_then(|it| number(&it).map(|()| of(Function::Abs, it))),
            "length" => parser.sum().and_then(|argument| match is_collection(&argument) {
                true => Ok(of(Function::Length, argument)),
                false => Err("`length` takes a vector".into()),
            }),
            "distance" => {
                match (parser.sum()?, parser.takes(",").then(|| parser.sum()).transpose()?) {
                    (a, Some(b)) if is_collection(&a) && is_collection(&b) => {
                        Ok(Expression::Distance([a, b].into()))
                    }
                    _ => {
                        Err("`distance` takes two vectors, such as `distance(a.pos, [0, 1, 0])`"
                            .into())
                    }
                }
            }
            _ => Err(format!("there is no function `{name}`; {}", suggest(name, FUNCTIONS)).into()),
        })
    }

    /// The table, if its name is all that is left in the brackets.
    fn table(&mut self) -> Option<TableId> {
        let name = self.rest.split_once(')').map_or(self.rest, |(name, _)| name);
        let (table, _) = find_table(name, self.schema).ok()?;
        self.rest = &self.rest[name.len()..];
        Some(table)
    }

    fn path_for(&mut self, function: &str) -> Result<Box<FieldPath>, ConditionError> {
        match after_name(self.peek()) {
            (inner, rest) if rest.starts_with('(') => {
                Err(format!("`{function}` takes a path, and not what `{inner}` works out").into())
            }
            _ => self.path(),
        }
    }

    fn count(&mut self) -> Parsed {
        if let Some(table) = self.table() {
            return Ok(Expression::Rows(table));
        }
        let name = self.rest.split_once(')').map_or(self.rest, |(name, _)| name);
        let is_name = name.trim().chars().all(|c| is_in_name(c) || c == '/');
        if is_name && FieldPath::parse(name, self.schema).is_err() {
            find_table(name, self.schema)?;
        }
        self.quantified(Quantifier::Count, Self::either)
    }

    fn sent(&mut self) -> Parsed {
        let word = |parser: &mut Self| {
            let text = parser.peek();
            let (word, rest) = after_quotes(text)
                .unwrap_or(text.split_at(text.find([',', ')']).unwrap_or(text.len())));
            parser.rest = rest;
            match word.trim_end() {
                "" => {
                    Err("`sent` takes a message's name, and perhaps some text of its detail".into())
                }
                word => Word::parse(word),
            }
        };
        let name = word(self)?;
        Ok(Expression::Sent(name, self.takes(",").then(|| word(self)).transpose()?))
    }
}

/// The number, vector, truth or quoted text that some text starts with, and what follows.
fn constant(text: &str) -> Result<Option<(Value, &str)>, ConditionError> {
    if text.starts_with(['"', '\'', '“', '„', '‘', '«']) {
        let (word, rest) = after_quotes(text).unwrap_or((text, ""));
        return Ok(Some((Value::Text(Word::parse(word)?.text), rest)));
    }
    if let Some((items, rest)) = bracketed(text) {
        let numbers = items.split(',').map(|item| item.trim().parse().map(Value::Double));
        let unread = |_| format!("`[{items}]` is not a vector, such as `[0, 1.5, 0]`");
        return Ok(Some((Value::List(numbers.collect::<Result<_, _>>().map_err(unread)?), rest)));
    }
    let words = [("true", Value::Bool(true)), ("false", Value::Bool(false)), ("none", Value::None)];
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return Ok(words
            .into_iter()
            .find_map(|(word, value)| Some((value, strip_name(text, word)?))));
    }
    let is_past_it = |&(at, c): &(usize, char)| {
        !(is_in_name(c) || c == '.' || ['+', '-'].contains(&c) && text[..at].ends_with(['e', 'E']))
    };
    let (digits, rest) =
        text.split_at(text.char_indices().find(is_past_it).map_or(text.len(), |(at, _)| at));
    let fractional = || digits.parse().ok().filter(|x: &f64| x.is_finite()).map(Value::Double);
    let value =
        digits.parse().map(Value::Int).or(digits.parse().map(Value::Uint)).ok().or_else(fractional);
    Ok(Some((value.ok_or_else(|| format!("`{digits}` is not a number"))?, rest)))
}

fn truth(expression: Expression) -> Parsed {
    match expression.holds() {
        _ if expression.is_row() => {
            Err("a row must be followed by `.FIELD`, `exists` or `missing`".into())
        }
        FieldType::Bool | FieldType::Any | FieldType::Unset => Ok(expression),
        _ => Err(vector_refusal(&expression)
            .unwrap_or("a comparison is missing, such as `< 1` or `== 2`".into())),
    }
}

fn number(expression: &Expression) -> Result<(), ConditionError> {
    use FieldType::{Any, Double, Float, Int, Unset};
    if matches!(expression.holds(), Int | Float | Double | Any | Unset) {
        return Ok(());
    }
    let what = expression.path().map_or("one of these".into(), |path| format!("`{path}`"));
    Err(vector_refusal(expression).unwrap_or(format!("{what} is not a number").into()))
}

fn is_collection(expression: &Expression) -> bool {
    use FieldType::{Any, List, Map, Unset, Vec2, Vec3, Vec4};
    matches!(expression.holds(), Vec2 | Vec3 | Vec4 | List | Map | Any | Unset)
}

fn are_comparable(left: &Expression, right: &Expression) -> bool {
    let is_open = |side: &Expression| matches!(side.holds(), FieldType::Any | FieldType::Unset);
    !right.is_row()
        && (left.holds() == right.holds()
            || is_open(left)
            || is_open(right)
            || number(left).and(number(right)).is_ok())
}

fn vector_refusal(expression: &Expression) -> Option<ConditionError> {
    let path = expression.path()?;
    let (kind, parts) = match path.components() {
        [] => ("struct", Vec::from_iter(path.members())),
        axes => ("vector", axes.to_vec()),
    };
    (!parts.is_empty())
        .then(|| format!("`{path}` is a {kind}: choose one of `.{}`", parts.join("`, `.")).into())
}
