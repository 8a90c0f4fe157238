//! Losing things in a real window, under Xvfb.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use tintype_kernel::Blobs;
use tintype_services::level::LevelFile;
use tintype_services::{Disk, Source, game};
use winit::event_loop::EventLoop;
use winit::platform::x11::EventLoopBuilderExtX11;
use winit::window::Window;

use super::*;

/// Names the file that has the pixels of the display that the test has been started again on.
const FRAMEBUFFER: &str = "TINTYPE_TEST_FRAMEBUFFER";
const SIZE: Size = Size { width: 64, height: 64 };

#[test]
fn a_window_is_drawn_again_after_its_gpu_or_its_surface_is_lost() {
    match std::env::var_os(FRAMEBUFFER) {
        Some(file) => lose_things(|| std::fs::read(&file).unwrap()),
        None => start_again_on_a_display(),
    }
}

/// A process cannot safely change its own environment, which is where the display is named.
fn start_again_on_a_display() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Command::new("Xvfb");
    server
        .args("-displayfd 1 -screen 0 64x64x24 -nolisten tcp -terminate -fbdir".split(' '))
        .arg(folder.path());
    let mut server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let number = BufReader::new(server.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let ended = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap()])
        .env("DISPLAY", format!(":{number}"))
        .env("WGPU_BACKEND", "vulkan")
        .env(FRAMEBUFFER, folder.path().join("Xvfb_screen0"))
        .output()
        .unwrap();
    _ = server.kill();
    server.wait().unwrap();
    let told = String::from_utf8_lossy(&ended.stdout);
    assert!(ended.status.success() && told.contains("1 passed"), "{told}");
}

fn lose_things(framebuffer: impl Fn() -> Vec<u8>) {
    let events = EventLoop::builder().with_x11().with_any_thread(true).build().unwrap();
    let size = winit::dpi::PhysicalSize::new(SIZE.width, SIZE.height);
    #[expect(deprecated, reason = "the test needs a window, and none of its events")]
    let window = events.create_window(Window::default_attributes().with_inner_size(size)).unwrap();
    let mut screen = Screen::new(Arc::new(window), Some(Quality::Plain)).unwrap();

    let shows = |screen: &mut Screen, color: &str, channel: usize| {
        let wall =
            format!("object = [{{ box = [9, 9, 1], position = [0, 1, -2], color = '{color}' }}]");
        let blobs = Blobs::default();
        let level = LevelFile::load(Source::new("wall.toml", &wall), &Disk, &blobs).unwrap();
        let mut world = game::kernel(&blobs).build_inner().unwrap();
        world.tick(game::opening(&level)).unwrap();
        let frame = Frame::new(world.state(), world.blobs(), game::FIRST_PLAYER);
        let has_come = (0..1000).any(|_| {
            screen.draw(&frame, SIZE).unwrap();
            std::thread::sleep(Duration::from_millis(10));
            // The file ends in rows of blue, green, red and a spare byte.
            let pixels = framebuffer();
            let pixel = &pixels[pixels.len() - 64 * 64 * 4..][(8 * 64 + 8) * 4..][..3];
            (0..3).all(|other| other == channel || pixel[channel] / 2 > pixel[other])
        });
        assert!(has_come, "{color} never came");
    };
    shows(&mut screen, "#ff0000", 2);
    screen.output.as_ref().unwrap().gpu().device.destroy();
    shows(&mut screen, "#00ff00", 1);
    // No surface can be set up like this.
    let config = &mut screen.output.as_mut().unwrap().config;
    (config.width, config.format) = (1, wgpu::TextureFormat::R8Uint);
    shows(&mut screen, "#0000ff", 0);
}
