//! Pictures in a terminal: in its own graphics, or in half blocks.

use image::RgbaImage;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::widgets::Widget;
use ratatui_image::picker::{Picker, ProtocolType};
use ratatui_image::protocol::Protocol;
use ratatui_image::protocol::halfblocks::Halfblocks;
use ratatui_image::{Image, Resize};

use crate::picture::{Encoded, Graphics};

/// The pixels in a cell of half blocks: twice what it shows each way, which smooths edges.
const HALF_BLOCK_CELL: [u16; 2] = [2, 4];

impl Graphics for Picker {
    fn cell_pixels(&self) -> [u16; 2] {
        match self.protocol_type() {
            ProtocolType::Halfblocks => HALF_BLOCK_CELL,
            _ => [self.font_size().width, self.font_size().height],
        }
    }

    fn encode(&self, image: RgbaImage, cells: Size) -> Result<Box<dyn Encoded>, String> {
        let encoded = match self.protocol_type() {
            ProtocolType::Halfblocks => {
                Halfblocks::new(image.into(), cells).map(Protocol::Halfblocks)
            }
            _ => self.new_protocol(image.into(), cells, Resize::Fit(None)),
        };
        Ok(Box::new(encoded.map_err(|error| error.to_string())?))
    }
}

impl Encoded for Protocol {
    fn cells(&self) -> Size {
        self.size()
    }

    fn render(&self, area: Rect, buffer: &mut Buffer) {
        Image::new(self).render(area, buffer);
    }
}
