//! What most mechanics need, for `use tintype::prelude::*`.

pub use glam::{Quat, Vec2, Vec3};
pub use tintype_kernel::{
    Context, Declaration, Handled, Message, Phase, PlayerId, RowId, Service, State, Text, Tick,
    WorldTick, layout, row,
};
pub use tintype_services::hud::{Gizmo, Gizmos, Markers, Prompt, Prompts};
pub use tintype_services::level::{
    Draft, LevelKeys, LevelKind, LevelPart, LevelStep, Reader, Section,
};
pub use tintype_services::mesh::{Kit, Mesh};
pub use tintype_services::net::Urgent;
pub use tintype_services::physics::{Drive, Impacts, Knock, Motion, Walked};
pub use tintype_services::player::{
    Claim, Claims, Gait, Glide, HandInput, Hint, Intent, Launch, Player, Takeover, Teleport, Used,
};
pub use tintype_services::pool::{Despawn, Spawn};
pub use tintype_services::registrar::{Alter, Alteration, Body, Moved, Object};
pub use tintype_services::rules::{Event, Verb};
pub use tintype_services::soak::Invariant;
pub use tintype_services::sound::{Layer, Listener, Sound, hiss, tone};
pub use tintype_services::words::{Language, Words};
pub use tintype_services::{
    Color, Component, Declare, Game, GameBuilder, Key, Keys, Mechanic, Pose, Standard, gallery,
};
