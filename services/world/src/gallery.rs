//! The small levels that show what a mechanic does.

use crate::Extension;

/// Files that the program has beside its gallery's own: levels, their scripts, and what they name.
/// Each has its path from the gallery's folder. [`gallery!`](crate::gallery) makes one.
#[derive(Clone)]
pub struct Gallery(pub &'static [(&'static str, &'static [u8])]);

impl Extension for Gallery {}

/// A [`Gallery`] of some files in the folder `gallery`, beside the source file that calls this.
#[macro_export]
macro_rules! gallery {
    ($($file:literal),+ $(,)?) => {
        $crate::Gallery(&[$(($file, include_bytes!(concat!("gallery/", $file)))),+])
    };
}
