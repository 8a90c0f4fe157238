//! Images, kept as the files that they came as.

use std::io::Cursor;

use image::{ImageFormat, ImageReader, Limits, RgbaImage};
use tintype_kernel::Blob;

/// A PNG or JPEG file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture(Vec<u8>);

impl Texture {
    /// The most pixels along either side.
    pub const MAX_SIZE: u32 = 8192;

    /// Accepts a file whose header says that it is an image within the limit.
    pub(crate) fn new(file: Vec<u8>) -> Result<Self, String> {
        let texture = Self(file);
        let (width, height) = texture.reader()?.into_dimensions().map_err(|e| e.to_string())?;
        if width.max(height) > Self::MAX_SIZE {
            let limit = Self::MAX_SIZE;
            return Err(format!("it is {width}x{height} pixels, and the limit is {limit} a side"));
        }
        Ok(texture)
    }

    /// An image, as a PNG file.
    pub fn of(image: &image::DynamicImage) -> Self {
        let mut file = Cursor::new(Vec::new());
        image.write_to(&mut file, ImageFormat::Png).expect("an image can be written to memory");
        Self(file.into_inner())
    }

    /// Decodes it.
    pub fn pixels(&self) -> Result<RgbaImage, String> {
        let mut reader = self.reader()?;
        let mut limits = Limits::default();
        limits.max_alloc = Some(u64::from(Self::MAX_SIZE).pow(2) * 10);
        reader.limits(limits);
        Ok(reader.decode().map_err(|error| error.to_string())?.into_rgba8())
    }

    pub(crate) fn file(&self) -> &[u8] {
        &self.0
    }

    pub(crate) fn mime_type(&self) -> &'static str {
        image::guess_format(&self.0).unwrap_or(ImageFormat::Png).to_mime_type()
    }

    fn reader(&self) -> Result<ImageReader<Cursor<&[u8]>>, String> {
        match image::guess_format(&self.0) {
            Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => {
                Ok(ImageReader::with_format(Cursor::new(&self.0), format))
            }
            _ => Err("it is not a PNG or JPEG image".into()),
        }
    }
}

impl Blob for Texture {
    const KIND: &'static str = "texture/1";

    fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(&self.0);
    }

    fn decode(bytes: &[u8]) -> Result<Self, String> {
        Self::new(bytes.to_vec())
    }
}
