//! Integrity: an object stops working when too little of it is left.
//!
//! Owns no table. It only listens to the photos' [`Hook`]s.

use tintype_kernel::{Context, Declaration, Handled, Service};

use tintype_world::photo::{Hook, Stage};
use tintype_world::{GameBuilder, Mechanic, gallery};

/// What makes `works_above` count.
pub struct Integrity;

impl Mechanic for Integrity {
    const NAME: &'static str = "integrity";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| IntegrityService);
        game.add(gallery!["hooks.toml", "hooks.script"]);
    }
}

struct IntegrityService;

impl Service for IntegrityService {
    const NAME: &'static str = "integrity";

    fn declare(service: &mut Declaration<Self>) {
        service.on(Self::hook);
    }
}

impl IntegrityService {
    fn hook(&mut self, hook: &Hook, cx: &mut Context) -> Handled {
        if matches!(
            hook.stage,
            Stage::CopyBeforePicture | Stage::OriginalTaken | Stage::AfterClearing
        ) {
            for subject in &hook.subjects {
                let object = &subject.object;
                if object.works && !object.is_sound() {
                    cx.send(subject.change(|object| object.works = false));
                }
            }
        }
        Ok(())
    }
}
