//! The font for Chinese: the system's, or one that is lent. It is looked for only when a character needs it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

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

static LENT: OnceLock<FontData> = OnceLock::new();
static IS_MISSED: AtomicBool = AtomicBool::new(false);

static INSTALLED: LazyLock<Option<FontData>> = LazyLock::new(|| {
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

fn chinese() -> Option<&'static FontData> {
    let font = LENT.get().or_else(|| INSTALLED.as_ref());
    IS_MISSED.store(font.is_none(), Ordering::Relaxed);
    font
}

/// Whether something has wanted the font for Chinese, and there is none.
pub fn misses_font() -> bool {
    IS_MISSED.load(Ordering::Relaxed) && LENT.get().is_none()
}

/// Gives the font for Chinese, where no system has one. What is open keeps to its fonts until its quality is set.
pub fn lend_font(bytes: &[u8]) {
    LENT.get_or_init(|| regular(bytes, 0));
}

/// Whether this machine has a font for a language.
pub fn can_write(language: Language) -> bool {
    language == Language::English || chinese().is_some()
}

pub(crate) fn fallback(_: &FallbackRequest) -> Option<FontInsert> {
    Some(FontInsert::new("Chinese", chinese()?.clone(), Vec::new()))
}
