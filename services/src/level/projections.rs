//! `[[projection]]`.

use glam::Vec3;
use tintype_kernel::Text;

use super::cameras;
use super::forms::{Hulls, Shape};
use super::links::{Draft, Plan};
use super::read::Reader;
use super::section::{MAX_METRES, Section};
use crate::Pose;
use crate::photo::Camera;
use crate::player::Player;
use crate::projection::{Channel, Projection, Shows};
use crate::registrar::{Body, Object};

impl Reader<'_, '_> {
    pub(super) fn projection(&mut self, section: &Section, name: Text) -> Option<Draft> {
        let Camera { fov, aspect, near, far, .. } = cameras::with_lens(section, cameras::plain());
        let [volume, after, switch] =
            ["volume", "after", "switch"].map(|key| section.reference(key));
        let (members, approach) =
            (section.references("objects"), section.number_in("approach", 0.0..=MAX_METRES));
        let from = section.section("from");
        let order = from.as_ref().and_then(|from| self.order(from, &name, true));
        if members.is_empty() && from.is_none() {
            section.error(
                "objects",
                "a projection needs `objects = [\"NAME\"]`, or `from = { level = \"FILE.toml\" }`",
            );
        }
        let projection = Projection {
            flat: section
                .flag("flat")
                .unwrap_or(from.is_some() || volume.is_none() && approach.is_none()),
            on: section.flag("on").unwrap_or(after.is_none() && switch.is_none()),
            prefab: order.as_ref().map(|order| order.name.clone()),
            shows: section.choice("shows", Shows::ALL, Shows::name).unwrap_or_default(),
            channel: section.choice("channel", Channel::ALL, Channel::name),
            cuts: section.flag("cuts").unwrap_or(false),
            tolerance: section.number_in("tolerance", 0.0..=MAX_METRES).unwrap_or(0.5),
            angle: section.number_in("angle", 0.0..=180.0).unwrap_or(8.0),
            until_left: section.flag("until_left").unwrap_or(false),
            fov,
            aspect,
            near,
            far,
            approach,
            ..Projection::default()
        };
        if from.is_some() && (!projection.flat || projection.shows != Shows::Own) {
            section.error("from", "a projection of a level starts flat, and shows only that level");
        }
        section.needs(
            "until_left",
            volume.is_some() || approach.is_some(),
            "`volume` or `approach`",
        );
        if !projection.on && after.is_none() && switch.is_none() {
            section.findings.warn(
                section.span_of("on"),
                "with no `after` or `switch`, nothing in the level switches it on",
            );
        }
        self.cache.orders.extend(order);

        let (visible, eye) = (section.flag("visible").unwrap_or(true), section.view()?);
        let mark = Object {
            name,
            visible,
            body: Body::None,
            photographable: false,
            cuttable: false,
            marked: false,
            ..Object::default()
        };
        let mark =
            mark.at(Pose::new(eye.position - Vec3::Y * Player::EYE_HEIGHT, eye.yaw(), 0.0, 0.0));
        let plan = Plan {
            projection: Projection { pitch: eye.pitch(), ..projection },
            members,
            volume,
            after,
            switch,
            span: section.span_of("channel"),
        };
        Some(Draft {
            plan: Some(Box::new(plan)),
            ..Draft::new(self.shaped(section, mark, Shape::Viewpoint, Vec3::ONE, Hulls::None)?)
        })
    }
}
