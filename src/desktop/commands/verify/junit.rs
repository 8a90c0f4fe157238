//! Verdicts as JUnit XML, with a test case for each recording.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, SerializeError, TestCase, TestCaseStatus, TestSuite};
use tintype_replay::text::printable;
use tintype_tools::markup::legal;

use super::{Finding, Verdict};

pub(super) fn document(verdicts: &[Verdict]) -> Result<String, SerializeError> {
    let (mut report, mut suite) = (Report::unnamed(), TestSuite::new("tintype verify"));
    suite.add_test_cases(verdicts.iter().map(case));
    report.add_test_suite(suite).to_string()
}

fn case(Verdict { file, finding, seconds }: &Verdict) -> TestCase {
    let (kind, text) = match finding {
        Finding::Tried(trial) => {
            ((!trial.passed()).then_some(NonSuccessKind::Failure), legal(trial))
        }
        Finding::Unreadable { message, .. } => (Some(NonSuccessKind::Error), legal(message)),
    };
    // A parser reads a line break in an attribute as a space, so a name's is escaped, and a message
    // is the element's content too.
    let mut status = kind.map_or_else(TestCaseStatus::success, TestCaseStatus::non_success);
    status.set_message(&text).set_description(&text);
    let mut case = TestCase::new(legal(printable(file)), status);
    case.set_classname("tintype.verify").set_time(Duration::from_secs_f64(*seconds));
    case.system_out = kind.is_none().then(|| text.into());
    case
}
