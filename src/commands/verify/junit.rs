//! Verdicts as JUnit XML, with a test case for each recording.

use super::{Finding, Verdict};
use crate::failure::Status;
use crate::markup::escaped;

pub(super) fn document(verdicts: &[Verdict]) -> String {
    let [failures, errors] = [Status::Different, Status::Trouble]
        .map(|status| verdicts.iter().filter(|verdict| verdict.status() == status).count());
    let case = |Verdict { file, finding, seconds }: &Verdict| {
        let content = match finding {
            Finding::Tried(trial) if trial.passed() => {
                format!("<system-out>{}</system-out>", escaped(trial))
            }
            Finding::Tried(trial) => {
                format!("<failure message=\"{0}\">{0}</failure>", escaped(trial))
            }
            Finding::Unreadable { message, .. } => {
                format!("<error message=\"{}\"/>", escaped(message))
            }
        };
        format!(
            "<testcase classname=\"tintype.verify\" name=\"{}\" time=\"{seconds:.3}\">{content}</testcase>\n",
            escaped(file)
        )
    };
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"tintype verify\" tests=\"{}\" failures=\"{failures}\" errors=\"{errors}\">\n{}</testsuite>\n</testsuites>\n",
        verdicts.len(),
        String::from_iter(verdicts.iter().map(case)),
    )
}
