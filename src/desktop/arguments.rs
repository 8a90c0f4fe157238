//! The values that several commands take.

use glam::DVec3;
use tintype_render::Size;
use tintype_services::Pose;
use tintype_services::net::wire;

use crate::failure::{Failure, Outcome};

/// Reads `X,Y,Z`.
pub(crate) fn point(text: &str) -> Result<DVec3, String> {
    let number = |part: &str| part.trim().parse().ok().filter(|x: &f64| x.abs() <= 1e12);
    let numbers: Option<Vec<_>> = text.split(',').map(number).collect();
    match numbers.as_deref() {
        Some(&[x, y, z]) => Ok(DVec3::new(x, y, z)),
        _ => Err("a point is three numbers with commas between them, such as 0,1.6,-4".into()),
    }
}

/// Reads `WxH`.
pub(crate) fn size(text: &str) -> Result<Size, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|&pixels| pixels > 0);
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(Size { width: side(width)?, height: side(height)? }));
    size.ok_or_else(|| "a size is two whole numbers above 0, such as 1280x720".into())
}

/// The view that `--eye` and `--target` describe.
pub(crate) fn view(eye: DVec3, target: DVec3) -> Outcome<Pose> {
    let turned = Pose::looking_at(glam::Vec3::ZERO, (target - eye).normalize_or_zero().as_vec3());
    let turned = turned.ok_or_else(|| Failure::trouble("--target must not be where --eye is"))?;
    Ok(Pose { position: eye.as_vec3(), ..turned })
}

/// Reads what a player is called.
pub(crate) fn name(text: &str) -> Result<String, String> {
    let fits = wire::is_name(text.trim()) && !text.trim().is_empty();
    if fits {
        Ok(text.trim().into())
    } else {
        Err(format!(
            "a name has from 1 to {} characters, and no control characters",
            wire::MAX_NAME
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_is_three_finite_numbers() {
        assert_eq!(point("-1, 2.5,3e2"), Ok(DVec3::new(-1.0, 2.5, 300.0)));
        assert!(
            ["1,2", "1,2,3,4", "1,nan,3", "inf,0,0", ""].iter().all(|text| point(text).is_err())
        );
    }
}
