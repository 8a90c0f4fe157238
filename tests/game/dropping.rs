//! Files that are dropped on the window, by the X protocol that a file manager speaks.

use tintype_services::mesh::Primitive;
use tintype_services::model;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, EventMask, PropMode, SELECTION_NOTIFY_EVENT,
    SelectionNotifyEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use crate::desktop::Desktop;
use crate::editing::until_written;
use crate::workshop::{Workshop, YARD, eventually};

fn drop_on(desk: &Desktop, file: &str) {
    let game = desk
        .xdotool("search --onlyvisible --name ^Tintype$")
        .out
        .lines()
        .next()
        .unwrap()
        .parse()
        .unwrap();
    let (x, screen) = x11rb::connect(Some(&desk.display)).unwrap();
    let atom = |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let (own, root) = (x.generate_id().unwrap(), x.setup().roots[screen].root);
    x.create_window(0, own, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default())
        .unwrap();
    x.set_selection_owner(own, atom("XdndSelection"), 0u32).unwrap();
    let tell = |name, data: [u32; 5]| {
        x.send_event(
            false,
            game,
            EventMask::NO_EVENT,
            ClientMessageEvent::new(32, game, atom(name), data),
        )
        .unwrap();
        x.flush().unwrap();
    };
    tell("XdndEnter", [own, 5 << 24, atom("text/uri-list"), 0, 0]);
    tell("XdndPosition", [own, 0, 100 << 16 | 100, 0, atom("XdndActionCopy")]);
    let asked =
        eventually("the game to ask for the file", || match x.poll_for_event().unwrap()? {
            Event::SelectionRequest(asked) => Some(asked),
            _ => None,
        });
    let list = format!("file://{}\r\n", desk.shop.path(file).display());
    x.change_property8(
        PropMode::REPLACE,
        asked.requestor,
        asked.property,
        asked.target,
        list.as_bytes(),
    )
    .unwrap();
    let answer = SelectionNotifyEvent {
        response_type: SELECTION_NOTIFY_EVENT,
        sequence: 0,
        time: asked.time,
        requestor: asked.requestor,
        selection: asked.selection,
        target: asked.target,
        property: asked.property,
    };
    x.send_event(false, asked.requestor, EventMask::NO_EVENT, answer).unwrap();
    tell("XdndDrop", [own, 0, 0, 0, 0]);
    eventually("the game to take it", || match x.poll_for_event().unwrap()? {
        Event::ClientMessage(message) => (message.type_ == atom("XdndFinished")).then_some(()),
        _ => None,
    });
}

#[test]
fn a_model_goes_into_the_level_that_is_edited_and_a_pack_opens() {
    let cube =
        model::to_glb(&Primitive::Cube.mesh(), Default::default(), &Default::default()).unwrap();
    let shop = Workshop::new()
        .with("block.glb", cube)
        .with("yard.toml", YARD)
        .with("junk.ttp", "No pack.");
    shop.ends(0, "pack yard.toml");
    let desk = Desktop::play(shop, "vulkan", "edit levels/new");
    desk.focus();
    drop_on(&desk, "junk.ttp");
    drop_on(&desk, "block.glb");
    until_written(&desk, "levels/new.toml", "model = \"block.glb\"");
    desk.shop.ends(0, "check levels/new.toml");
    drop_on(&desk, "yard.ttp");
    desk.until_in(|| desk.latest_recording(), |dump| dump["tables"]["level"][0]["name"] == "yard");
}
