//! The colours that the HUD and the menus share.

use egui::Color32;

pub(crate) const PAPER: Color32 = Color32::from_rgb(250, 247, 240);
pub(crate) const INK: Color32 = Color32::from_rgb(34, 32, 38);
pub(crate) const AMBER: Color32 = Color32::from_rgb(255, 200, 96);
