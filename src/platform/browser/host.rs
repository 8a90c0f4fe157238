//! What the page does for the game: the exports of `web/page/host.js`.

use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::HtmlCanvasElement;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = fileSize)]
    pub(super) fn file_size(path: &str) -> Option<f64>;
    #[wasm_bindgen(js_name = readFile)]
    pub(super) fn read_file(path: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(js_name = writeText)]
    pub(super) fn write_text(path: &str, text: &str);
    #[wasm_bindgen(js_name = removeText)]
    pub(super) fn remove_text(path: &str);
    #[wasm_bindgen(js_name = claimRecording)]
    pub(super) fn claim_recording(folder: &str, level: &str) -> String;
    #[wasm_bindgen(js_name = appendRecording)]
    pub(super) fn append_recording(path: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = isKept)]
    pub(super) fn is_kept(path: &str) -> bool;

    #[wasm_bindgen(js_name = loadSound)]
    pub(super) fn load_sound(samples: &[f32], sample_rate: u32) -> usize;
    #[wasm_bindgen(js_name = playSound)]
    pub(super) fn play_sound(sound: usize, gain: f32, pan: f32, rate: f64);

    #[wasm_bindgen(js_name = isWebGpu)]
    pub(super) fn is_webgpu() -> bool;
    #[wasm_bindgen(js_name = spareCanvas)]
    pub(super) fn spare_canvas() -> HtmlCanvasElement;
    /// In RGBA, and only in the task that has drawn them.
    #[wasm_bindgen(js_name = pixelsOf)]
    pub(super) fn pixels_of(canvas: &HtmlCanvasElement) -> Option<Vec<u8>>;

    /// Shows something for the player to copy.
    pub(crate) fn print(text: &str);
    #[wasm_bindgen(js_name = showProgress)]
    pub(super) fn show_progress(share: Option<f64>);
    /// Nothing can be asked of the game after this.
    #[wasm_bindgen(js_name = reportPanic)]
    pub(crate) fn report_panic(message: &str);
}
