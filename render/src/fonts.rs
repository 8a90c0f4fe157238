//! The system's font for Chinese. It is looked for only when a character needs it.

use std::sync::{Arc, LazyLock};

use egui::FontData;
use egui::epaint::text::{FallbackRequest, FontInsert};
use tintype_services::words::Language;

/// What the names of fitting families start with, the best first.
const FAMILIES: [&str; 13] = [
    "Noto Sans CJK SC",
    "Noto Sans SC",
    "Source Han Sans",
    "PingFang SC",
    "Hiragino Sans GB",
    "Microsoft YaHei",
    "WenQuanYi",
    "Heiti SC",
    "SimHei",
    "Noto Sans CJK",
    "Noto Serif CJK",
    "Droid Sans Fallback",
    "SimSun",
];

static CHINESE: LazyLock<Option<FontData>> = LazyLock::new(|| {
    let mut installed = fontdb::Database::new();
    installed.load_system_fonts();
    let rank = |face: &fontdb::FaceInfo| {
        FAMILIES
            .iter()
            .position(|wanted| face.families.iter().any(|(name, _)| name.starts_with(wanted)))
    };
    let (_, best) = installed
        .faces()
        .filter_map(|face| Some(((rank(face)?, face.weight.0.abs_diff(400)), face.id)))
        .min_by_key(|(rank, _)| *rank)?;
    installed.with_face_data(best, regular)
});

/// Left to itself, a variable font is drawn at its default weight, which for Noto Sans CJK is the thinnest.
fn regular(bytes: &[u8], index: u32) -> FontData {
    let mut font = FontData::from_blob(Arc::new(bytes.to_vec()), index);
    font.tweak.coords.push(b"wght", 400.0);
    font
}

/// Whether this machine has a font for a language.
pub fn can_write(language: Language) -> bool {
    language == Language::English || CHINESE.is_some()
}

pub(crate) fn fallback(_: &FallbackRequest) -> Option<FontInsert> {
    Some(FontInsert::new("Chinese", CHINESE.clone()?, Vec::new()))
}
