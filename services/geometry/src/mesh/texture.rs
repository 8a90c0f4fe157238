//! Images, kept as the files that they came as.

use std::io::Cursor;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{DynamicImage, ImageFormat, ImageReader, Limits, Rgb32FImage, RgbaImage};
use tintype_kernel::Blob;

use crate::Color;

/// A PNG, JPEG, WebP, KTX2, Radiance or OpenEXR file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture(Vec<u8>);

enum Reader<'a> {
    Image(ImageReader<Cursor<&'a [u8]>>),
    Basis(Box<Transcoder<'a>>),
}

impl Texture {
    /// The most pixels along either side.
    pub const MAX_SIZE: u32 = 8192;

    /// Accepts a file whose header says that it is an image within the limit.
    pub fn new(file: Vec<u8>) -> Result<Self, String> {
        let texture = Self(file);
        let (width, height) = match texture.reader()? {
            Reader::Image(reader) => reader.into_dimensions().map_err(|e| e.to_string())?,
            Reader::Basis(transcoder) => transcoder.base_dimensions(),
        };
        if width.max(height) > Self::MAX_SIZE || width.min(height) == 0 {
            let limit = Self::MAX_SIZE;
            return Err(format!("it is {width}x{height} pixels, and a side has from 1 to {limit}"));
        }
        Ok(texture)
    }

    /// An image, as a PNG file.
    pub fn of(image: &DynamicImage) -> Self {
        let mut file = Cursor::new(Vec::new());
        image.write_to(&mut file, ImageFormat::Png).expect("an image can be written to memory");
        Self(file.into_inner())
    }

    /// Decodes it.
    pub fn pixels(&self) -> Result<RgbaImage, String> {
        self.decoded().map(DynamicImage::into_rgba8)
    }

    /// Decodes it into amounts of light, which in the last two may be over 1.
    pub fn radiance(&self) -> Result<Rgb32FImage, String> {
        Ok(match self.decoded()? {
            light @ (DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_)) => {
                light.into_rgb32f()
            }
            encoded => {
                let encoded = encoded.into_rgb8();
                Rgb32FImage::from_fn(encoded.width(), encoded.height(), |x, y| {
                    Color(encoded.get_pixel(x, y).0).linear().to_array().into()
                })
            }
        })
    }

    /// It as a file that every reader of glTF takes, with that file's media type.
    pub(crate) fn portable(&self) -> Result<(Vec<u8>, &'static str), String> {
        Ok(match image::guess_format(&self.0) {
            Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => {
                (self.0.clone(), format.to_mime_type())
            }
            _ => (Self::of(&self.pixels()?.into()).0, ImageFormat::Png.to_mime_type()),
        })
    }

    fn decoded(&self) -> Result<DynamicImage, String> {
        match self.reader()? {
            Reader::Image(mut reader) => {
                let mut limits = Limits::default();
                limits.max_alloc = Some(u64::from(Self::MAX_SIZE).pow(2) * 10);
                reader.limits(limits);
                reader.decode().map_err(|error| error.to_string())
            }
            Reader::Basis(transcoder) => {
                let (width, height) = transcoder.base_dimensions();
                let pixels = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE);
                let image = RgbaImage::from_raw(width, height, pixels.map_err(not_basis)?);
                Ok(image.ok_or("it has too few pixels")?.into())
            }
        }
    }

    fn reader(&self) -> Result<Reader<'_>, String> {
        use ImageFormat::{Hdr, Jpeg, OpenExr, Png, WebP};
        if self.0.starts_with(b"\xabKTX 20") {
            return Ok(Reader::Basis(Transcoder::new(&self.0).map_err(not_basis)?.into()));
        }
        match image::guess_format(&self.0) {
            Ok(format @ (Png | Jpeg | WebP | Hdr | OpenExr)) => {
                Ok(Reader::Image(ImageReader::with_format(Cursor::new(&self.0), format)))
            }
            _ => Err("it is not a PNG, JPEG, WebP, KTX2, Radiance (.hdr) or OpenEXR image".into()),
        }
    }
}

fn not_basis(error: basisu::Error) -> String {
    format!("it is damaged, or is a KTX2 file that is neither ETC1S nor UASTC ({error:?})")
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
