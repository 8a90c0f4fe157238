//! The inspector inside another program.

use tintype_kernel::Tick;

use super::game::KICK;
use super::*;

#[test]
fn an_embedded_pair_is_steered_by_its_host_or_by_keys_and_is_drawn_only_when_it_has_changed() {
    let folder = Folder::new();
    let mut script = Script::eventful();
    script.input(70).buttons = KICK;
    script.ticks.truncate(140);
    let mut embedded = folder.eventful().beside(folder.record("b.ttr", &script)).embed();
    assert_eq!([embedded.first_difference(1), embedded.tick_of(0)], [Some(Tick(70)); 2]);
    assert!(embedded.draw(80, 24).is_some());
    assert!(embedded.draw(80, 24).is_none());

    embedded.go_to(0, Tick(199));
    assert!(embedded.handle(&Event::Key(KeyCode::Char('.').into())));
    assert_eq!([0, 1].map(|side| embedded.tick_of(side)), [Some(Tick(200)), None]);
    let cells = embedded.draw(80, 24).unwrap().content();
    assert!(String::from_iter(cells.iter().map(Cell::symbol)).starts_with("tick 200 of"));

    embedded.paste(":5");
    embedded.handle(&Event::Key(KeyCode::Char(':').into()));
    embedded.paste("12\r\n");
    embedded.handle(&Event::Key(KeyCode::Enter.into()));
    assert_eq!(embedded.tick_of(0), Some(Tick(12)));
    assert!(!embedded.handle(&Event::Key(KeyCode::Char('q').into())));
}
