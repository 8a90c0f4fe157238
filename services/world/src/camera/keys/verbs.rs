//! The actions `view`, `end_view` and `tune`.

use tintype_kernel::Tick;

use super::chains::fits;
use crate::GameBuilder;
use crate::camera::playbook::KnownViews;
use crate::camera::{Arguments, EndView, StartView, TuneView};
use crate::level::{Reader, Section, suggest};
use crate::rules::{Action, Verb};

pub(crate) fn add_verbs(game: &mut GameBuilder) {
    let view = Verb::new("view").reads_all(|reader, section, action| {
        action.amount = section.number_in("seconds", 0.0..=3600.0);
        read(reader, section, action, "view", section.section("with"));
    });
    game.add(view.does(|Action { target, amount, arguments, .. }, _, cx| {
        let ticks = amount.map(|seconds| (seconds * Tick::RATE as f32).round() as u32);
        cx.send(StartView { name: target.clone(), ticks, arguments: arguments.clone() });
    }));

    let end = Verb::new("end_view")
        .reads_all(|reader, section, action| read(reader, section, action, "end_view", None));
    game.add(end.does(|action, _, cx| cx.send(EndView { name: action.target.clone() })));

    let tune = Verb::new("tune").reads_all(|reader, section, action| {
        read(reader, section, action, "tune", section.section("with"))
    });
    game.add(tune.does(|Action { target, arguments, .. }, _, cx| {
        cx.send(TuneView { name: target.clone(), arguments: arguments.clone() })
    }));
}

/// Reads what `verb` names, and the keys of `with` as values for its parameters.
fn read(
    reader: &Reader,
    section: &Section,
    action: &mut Action,
    verb: &'static str,
    with: Option<Section>,
) {
    let data = with.map(|with| with.data()).unwrap_or_default();
    let (Some(target), Some(playbook)) =
        (section.reference(verb), reader.notes.get::<KnownViews>())
    else {
        return;
    };
    let Some(entry) = playbook.get(&target.name) else {
        let (name, suggestion) = (&target.name, suggest(&target.name, playbook.names()));
        return section.error(
            verb,
            format!("no view, modifier, action or patch is called `{name}`; {suggestion}"),
        );
    };
    let parameters = entry.chain().map(|chain| chain.parameters.clone()).unwrap_or_default();
    let fitting = data
        .into_iter()
        .filter(|(key, value)| fits(key, value, &parameters, "parameter", section.findings));
    action.arguments = Arguments(fitting.map(|(key, value)| (key.name, value)).collect());
    action.target = target.name;
}
