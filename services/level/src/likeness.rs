//! `[template.NAME]` and `like`.

use std::ops::Range;

use tintype_replay::text::suggest;
use toml::de::{DeTable, DeValue};

use crate::Problem;
use crate::findings::Findings;
use crate::limits::{Allowance, MAX_VALUES, values_in_table};
use crate::overlay::overlay;

/// How many templates may build on one another.
const MAX_DEPTH: usize = 16;

/// Gives each table of a list the keys of the template that it is `like`, where it has none of its own.
pub(crate) fn apply(top: &mut DeTable, findings: &Findings) -> Result<(), Problem> {
    let templates = top.remove("template").map_or_else(DeTable::new, |value| {
        let templates = value
            .get_ref()
            .as_table()
            .filter(|all| all.values().all(|one| one.get_ref().is_table()));
        if templates.is_none() {
            findings
                .error(Some(value.span()), "each template is a table, headed `[template.NAME]`");
        }
        templates.cloned().unwrap_or_else(DeTable::new)
    });
    let room = Allowance::new(MAX_VALUES);
    for (_, list) in top.iter_mut() {
        let DeValue::Array(items) = list.get_mut() else { continue };
        for item in items.iter_mut().take_while(|_| !findings.is_full()) {
            let span = item.span();
            if let DeValue::Table(table) = item.get_mut()
                && table.contains_key("like")
            {
                if let Err((like, cause)) = inherit(table, &templates) {
                    findings.error(Some(like), cause);
                    findings.excuse(span);
                }
                if !room.spend(values_in_table(table)) {
                    return Err(findings.bundle.problem(Some(item.span()), format!("the tables that are `like` a template have at most {MAX_VALUES} values in all")));
                }
            }
        }
    }
    Ok(())
}

/// An error is the place of a `like` that cannot be followed, and why.
fn inherit<'a>(
    table: &mut DeTable<'a>,
    templates: &DeTable<'a>,
) -> Result<(), (Range<usize>, String)> {
    let mut depth = 0;
    while let Some(like) = table.remove("like") {
        let name = like.get_ref().as_str().map(str::trim);
        let cause = match name.map(|name| {
            (name, templates.get(name).and_then(|template| template.get_ref().as_table()))
        }) {
            _ if depth == MAX_DEPTH => {
                format!("templates are `like` one another in a cycle, or over {MAX_DEPTH} deep")
            }
            Some((_, Some(template))) => {
                let own = std::mem::replace(table, template.clone());
                overlay(table, own);
                depth += 1;
                continue;
            }
            Some((name, None)) => format!(
                "there is no `[template.{name}]`; {}",
                suggest(name, templates.keys().map(|key| key.get_ref()))
            ),
            None => "`like` must be a template's name, in quotes".to_owned(),
        };
        return Err((like.span(), cause));
    }
    Ok(())
}
