//! You want a rule of your own: whatever is tagged `lead` comes out of a photo as gold, and the
//! game keeps count.
//!
//! A service that listens to the photos' hooks does it. Its count is a table, so it rewinds,
//! replays and shows in the inspector with no more code. Run it with `cargo run --example gilding`.

use tintype_kernel::{Blobs, Context, Declaration, Handled, RowId, Service, row};
use tintype_replay::{Session, SessionOptions};
use tintype_services::level::LevelFile;
use tintype_services::photo::{Hook, Stage};
use tintype_services::script::{Driver, Script};
use tintype_services::{Color, Disk, Source, game};

const LEVEL: &str = r#"
player = { holds = "instant" }
camera = [{ name = "instant" }]
object = [
    { name = "floor", box = [20, 1, 20], position = [0, -0.5, 0] },
    { name = "ingot", box = [1, 1, 1], position = [0, 1, -6], tags = "lead" },
]
"#;

const SCRIPT: &str = r##"
mark start
take
look 180 0
place
expect objects[ingot~2].color == "#ffd700"
expect hoard[0].volume == 1
rewind to start
expect hoard[0] missing
"##;

row! {
    #[derive(Default)]
    struct Hoard in "hoard" {
        volume: f32,
    }
}

struct Alchemist;

impl Service for Alchemist {
    const NAME: &'static str = "alchemist";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Hoard>().on(Self::hook);
    }
}

impl Alchemist {
    fn hook(&mut self, hook: &Hook, cx: &mut Context) -> Handled {
        for subject in hook.subjects.iter().filter(|subject| subject.object.has_tag("lead")) {
            match hook.stage {
                // Before the picture is made, so that the picture shows gold too.
                Stage::CopyBeforePicture => {
                    cx.send(subject.change(|copy| copy.color = Color([0xff, 0xd7, 0x00])))
                }
                Stage::CopyPlaced => {
                    let Hoard { volume } = cx.get(RowId::ONLY).unwrap_or_default();
                    cx.put(RowId::ONLY, &Hoard { volume: volume + subject.object.volume });
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let blobs = Blobs::default();
    let level = LevelFile::load(Source::new("lead.toml", LEVEL), &Disk, &blobs)?;
    let kernel = game::kernel(&blobs).service(|| Alchemist);
    let mut driver =
        Driver::new(Script::parse(Source::new("lead.script", SCRIPT), &kernel.schema())?);

    tokio::runtime::Builder::new_current_thread().build()?.block_on(async {
        let mut session = Session::new(kernel.build()?, SessionOptions::default(), None);
        session.step(game::opening(&level)).await?;
        while let Some(inputs) = driver.next(&mut session)? {
            let entry = session.step(inputs).await?;
            for hook in entry.record.messages.iter().filter(|message| &*message.name == "hook") {
                println!(
                    "tick {}: {}",
                    entry.record.tick,
                    hook.detail.as_deref().unwrap_or_default()
                );
            }
        }
        Ok(())
    })
}

#[test]
fn its_script_holds() {
    main().unwrap();
}
