//! Conditions on a tick, such as `objects[crate].position.y < 1`.

mod arithmetic;
mod evaluate;
mod expression;
mod literal;
mod parse;
mod scene;
mod unseen;

use tintype_kernel::Schema;

use crate::path::word::strip_name;
use crate::{ConditionError, FieldPath};
use evaluate::Evaluation;
use expression::Expression;

pub use scene::Scene;
pub use unseen::{UnseenName, unseen_names};

/// Whether a condition holds, and what it saw.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether it holds.
    pub holds: bool,
    /// The values found, in words.
    pub found: String,
}

/// A test of a tick. `docs/conditions.md` has the whole language.
///
/// | form | example |
/// | --- | --- |
/// | a comparison | `objects[crate].position.y < 1`, `left.score - right.score >= 2` |
/// | a true-or-false field, or a row | `players[0].grounded`, `objects[7] missing` |
/// | several | `solved or not (yaw > 90 and yaw < 180)` |
/// | over a table or a list | `any(nan(balls[*].pos))`, `count(objects) == 3` |
/// | what the tick did | `changed(score)`, `sent(goal)` |
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    text: String,
    expression: Expression,
    /// For each `*`, the path up to it.
    stars: Vec<FieldPath>,
}

impl Condition {
    /// Reads a whole condition, and checks against a schema that its fields can hold their values.
    pub fn parse(text: &str, schema: &Schema) -> Result<Self, ConditionError> {
        let (expression, stars) = parse::condition(text, schema)?;
        Ok(Self { text: text.trim().into(), expression, stars })
    }

    /// Reads one that a game tests as it runs. That has only its tables to go by, and no time for more than one
    /// pass through any.
    pub fn parse_for_play(text: &str, schema: &Schema) -> Result<Self, ConditionError> {
        let condition = Self::parse(text, schema)?;
        for part in condition.expression.walk() {
            match part {
                Expression::Changed(_)
                | Expression::ChangedTable(_)
                | Expression::Previous(_)
                | Expression::Sent(..) => {
                    return Err("a level has only the present tick to go by, so it has no `changed`, `previous` or `sent`".into());
                }
                Expression::Quantified(_, stars, body)
                    if stars
                        .iter()
                        .filter(|&&star| !condition.stars[star].is_within_each())
                        .count()
                        > 1
                        || body
                            .walk()
                            .iter()
                            .any(|it| matches!(it, Expression::Quantified(..))) =>
                {
                    return Err("in a level, `[*]` goes through one collection at a time".into());
                }
                _ => {}
            }
        }
        Ok(condition)
    }

    /// Whether it holds, as [`Self::test`] says.
    pub fn holds<'a>(&self, scene: impl Into<Scene<'a>>) -> bool {
        self.on(&scene.into()).truth(&self.expression) == Some(true)
    }

    /// Tests a [`Scene`] or a state, of the schema that this was parsed against. A condition on a field of a
    /// row that is not there never holds, with or without `not`.
    pub fn test<'a>(&self, scene: impl Into<Scene<'a>>) -> Verdict {
        let scene = scene.into();
        let evaluation = self.on(&scene);
        Verdict {
            holds: evaluation.truth(&self.expression) == Some(true),
            found: evaluation.found(&self.expression),
        }
    }

    /// The text of a condition that holds in a scene in which this one does not.
    pub fn breach<'a>(&self, scene: impl Into<Scene<'a>>) -> String {
        let scene = scene.into();
        let paths = self.expression.walk().into_iter().filter_map(Expression::path);
        let missing = paths.filter_map(|path| path.missing_row(scene.state)).next();
        match (
            &self.expression,
            missing.filter(|_| self.on(&scene).truth(&self.expression).is_none()),
        ) {
            (_, Some(row)) => format!("{row} missing"),
            (Expression::Not(_), _) if let Some(rest) = strip_name(&self.text, "not") => {
                rest.trim_start().into()
            }
            (Expression::And(_) | Expression::Or(_), _) => format!("not ({})", self.text),
            _ => format!("not {}", self.text),
        }
    }

    fn on<'a>(&'a self, scene: &'a Scene<'a>) -> Evaluation<'a> {
        Evaluation { scene, stars: &self.stars, bindings: Default::default() }
    }
}
