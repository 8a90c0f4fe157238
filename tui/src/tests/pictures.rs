//! The rendered picture.

use crossbeam_channel::{Receiver, unbounded};
use image::{Rgba, RgbaImage};
use ratatui::style::Color;
use ratatui_image::picker::{Picker, ProtocolType};
use tintype_kernel::{Blobs, State};

use super::*;
use crate::Photographer;

/// Fills each picture with the colour that it is sent, and waits for that.
impl Photographer for Receiver<Result<[u8; 4], String>> {
    fn picture(
        &mut self,
        _: &State,
        _: &Blobs,
        [width, height]: [u32; 2],
    ) -> Result<RgbaImage, String> {
        Ok(RgbaImage::from_pixel(
            width,
            height,
            Rgba(self.recv().map_err(|error| error.to_string())??),
        ))
    }
}

impl User {
    fn with_terminal(mut self, protocol: ProtocolType) -> Self {
        let mut picker = Picker::halfblocks();
        picker.set_protocol_type(protocol);
        self.app.picture_worker.as_mut().unwrap().graphics = Some(std::sync::Arc::new(picker));
        self
    }

    fn awaits_picture(&mut self) -> &mut Self {
        while self.app.picture_worker.as_ref().unwrap().is_busy() {
            std::thread::yield_now();
            self.app.work(&self.screen);
        }
        self.respond(Outcome::Changed)
    }
}

#[test]
fn keys_work_while_a_picture_is_drawn_and_only_the_latest_tick_is_asked_for() {
    let (folder, (colours, photographer)) = (Folder::new(), unbounded());
    let mut user = User::of(folder.eventful().with_pictures(photographer))
        .with_terminal(ProtocolType::Halfblocks);
    user.types("v").sees("developing…").types(".....").is_at(5);
    [[200, 0, 0, 255], [0, 0, 200, 255]]
        .into_iter()
        .for_each(|colour| colours.send(Ok(colour)).unwrap());
    assert_eq!(user.awaits_picture().buffer()[(40, 14)].bg, Color::Rgb(0, 0, 200));
    user.sees_no("of tick").types(".").sees("Picture of tick 5");
    drop(colours);
}

#[test]
fn a_terminal_with_graphics_gets_them() {
    let (folder, (colours, photographer)) = (Folder::new(), unbounded());
    let mut user =
        User::of(folder.eventful().with_pictures(photographer)).with_terminal(ProtocolType::Sixel);
    colours.send(Ok([200, 0, 0, 255])).unwrap();
    user.types("v").awaits_picture().sees("\x1bP");
}

#[test]
fn the_map_stands_in_where_there_is_no_picture() {
    let (folder, (colours, photographer)) = (Folder::new(), unbounded());
    let mut user = User::of(folder.eventful().with_pictures(photographer))
        .with_terminal(ProtocolType::Halfblocks);
    colours.send(Err("there is no GPU".into())).unwrap();
    user.types("v")
        .awaits_picture()
        .sees("Map for want of a picture: there is no GPU")
        .sees("@ you");
    user.screen = Screen::new(Palette::Monochrome);
    user.respond(Outcome::Changed).sees("NO_COLOR is set");
}
