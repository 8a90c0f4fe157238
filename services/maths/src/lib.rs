//! Takes the place of three of the C library's functions, in any program that links this.
//!
//! Even with `enhanced-determinism`, parry calls the system's `acosf` and `cosf` for the eigenvalues behind every hull
//! and its inertia, and `log2f` to tend its trees. Their last bits differ between Windows, macOS and versions of glibc,
//! and so would the hashes. No feature turns that off. These work in double precision and then round, in plain Rust.

// SAFETY: each has the signature and the meaning of the C function whose name it takes.

/// The arc cosine.
#[unsafe(no_mangle)]
pub extern "C" fn acosf(x: f32) -> f32 {
    libm::acos(x.into()) as f32
}

/// The cosine.
#[unsafe(no_mangle)]
pub extern "C" fn cosf(x: f32) -> f32 {
    libm::cos(x.into()) as f32
}

/// The logarithm to base 2.
#[unsafe(no_mangle)]
pub extern "C" fn log2f(x: f32) -> f32 {
    libm::log2(x.into()) as f32
}
