//! A condition as a tree.

use std::cmp::Ordering;

use tintype_kernel::{Domain, FieldType, TableId, Value};

use super::literal::Literal;
use crate::FieldPath;
use crate::path::word::Word;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Expression {
    Constant(Value),
    Path(Box<FieldPath>),
    /// A path in the tick before.
    Previous(Box<FieldPath>),
    Changed(Box<FieldPath>),
    ChangedTable(TableId),
    /// A message's name, and some text that its detail has.
    Sent(Word, Option<Word>),
    /// How many rows a table has.
    Rows(TableId),
    Call(Function, Box<Self>),
    Distance(Box<[Self; 2]>),
    Arithmetic(Sign, Box<[Self; 2]>),
    Comparison(Operator, Box<[Self; 2]>),
    /// A comparison with a value that was read as one of its subject's type.
    Test(Operator, Box<Self>, Literal),
    Not(Box<Self>),
    And(Vec<Self>),
    Or(Vec<Self>),
    /// With the `*`s that it goes through.
    Quantified(Quantifier, Vec<usize>, Box<Self>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Function {
    Abs,
    Length,
    Nan,
    /// How many items a list has.
    Items,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Quantifier {
    Any,
    All,
    Count,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sign {
    Plus,
    Minus,
    Times,
    Over,
    Modulo,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operator {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Operator {
    pub(super) const SIGNS: [(&str, Self); 7] = [
        ("==", Self::Equal),
        ("=", Self::Equal),
        ("!=", Self::Unequal),
        ("<", Self::Less),
        ("<=", Self::AtMost),
        (">", Self::Greater),
        (">=", Self::AtLeast),
    ];

    pub(super) fn is_of_order(self) -> bool {
        !matches!(self, Self::Equal | Self::Unequal)
    }

    /// What has no order, as NaN and an unset field have none, is only unequal.
    pub(super) fn accepts(self, is_equal: bool, order: Option<Ordering>) -> bool {
        match self {
            Self::Equal => is_equal,
            Self::Unequal => !is_equal,
            Self::Less => order.is_some_and(Ordering::is_lt),
            Self::AtMost => order.is_some_and(Ordering::is_le),
            Self::Greater => order.is_some_and(Ordering::is_gt),
            Self::AtLeast => order.is_some_and(Ordering::is_ge),
        }
    }
}

impl Expression {
    /// The path that it is the value of, now or before.
    pub(super) fn path(&self) -> Option<&FieldPath> {
        match self {
            Self::Path(path) | Self::Previous(path) => Some(path),
            _ => None,
        }
    }

    pub(super) fn is_row(&self) -> bool {
        self.path().is_some_and(FieldPath::is_whole_row)
    }

    /// The type of its value, as far as the schema tells.
    pub(super) fn holds(&self) -> FieldType {
        match self {
            Self::Constant(value) => value.field_type().unwrap_or(FieldType::Any),
            Self::Path(path) | Self::Previous(path) => path.holds,
            Self::Rows(_)
            | Self::Call(Function::Items, _)
            | Self::Quantified(Quantifier::Count, ..) => FieldType::Int,
            Self::Arithmetic(..)
            | Self::Distance(_)
            | Self::Call(Function::Abs | Function::Length, _) => FieldType::Double,
            _ => FieldType::Bool,
        }
    }

    pub(super) fn domain(&self) -> Option<Domain> {
        match self.path() {
            Some(path) => path.column.as_ref()?.domain.clone(),
            None => Some(Domain::default()),
        }
    }

    pub(super) fn operands(&self) -> &[Self] {
        match self {
            Self::Call(_, one)
            | Self::Test(_, one, _)
            | Self::Not(one)
            | Self::Quantified(_, _, one) => std::slice::from_ref(one),
            Self::Arithmetic(_, two) | Self::Distance(two) | Self::Comparison(_, two) => &two[..],
            Self::And(several) | Self::Or(several) => several,
            _ => &[],
        }
    }

    /// It and all that is in it, in the order written.
    pub(super) fn walk(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.operands().iter().flat_map(Self::walk)).collect()
    }
}
