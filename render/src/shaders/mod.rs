//! The shaders' text, and what a quality sets in it.

use crate::Quality;

/// They are one module.
pub(crate) const SOURCE: &str = concat!(
    include_str!("scene.wgsl"),
    include_str!("noise.wgsl"),
    include_str!("finishes.wgsl"),
    include_str!("sky.wgsl"),
    include_str!("filters.wgsl"),
    include_str!("decal.wgsl"),
    include_str!("glass.wgsl"),
    include_str!("lighting.wgsl"),
    include_str!("probes.wgsl"),
    include_str!("physical.wgsl"),
    include_str!("bloom.wgsl")
);

pub(crate) fn constants(quality: Quality) -> [(&'static str, f64); 2] {
    [("SOFT", f64::from(quality == Quality::Top)), ("PLAIN", f64::from(quality == Quality::Plain))]
}

#[cfg(test)]
mod tests {
    use naga::back::{hlsl, msl, pipeline_constants};
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::*;

    /// naga writes that as a `mix`, which GLSL ES 3.0 has only for floats.
    #[test]
    fn only_floats_are_selected_by_a_vector() {
        use naga::{Expression, ScalarKind, TypeInner};

        let module = naga::front::wgsl::parse_str(SOURCE).unwrap();
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty())
            .validate(&module)
            .unwrap();
        let plain = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
        let entries = module.entry_points.iter().enumerate();
        for (function, info) in
            plain.chain(entries.map(|(index, it)| (&it.function, info.get_entry_point(index))))
        {
            let type_of =
                |handle: naga::Handle<Expression>| info[handle].ty.inner_with(&module.types);
            for (handle, expression) in function.expressions.iter() {
                if let &Expression::Select { condition, .. } = expression
                    && matches!(type_of(condition), TypeInner::Vector { .. })
                {
                    assert_eq!(
                        type_of(handle).scalar_kind(),
                        Some(ScalarKind::Float),
                        "{:?}",
                        function.name
                    );
                }
            }
        }
    }

    #[test]
    fn every_entry_point_translates_for_directx_and_metal_at_every_quality() {
        let whole = naga::front::wgsl::parse_str(SOURCE).unwrap();
        let info =
            Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&whole).unwrap();
        assert!(whole.entry_points.len() > 10);
        for quality in [Quality::Top, Quality::Fast, Quality::Plain] {
            let constants =
                constants(quality).into_iter().map(|(name, value)| (name.into(), value)).collect();
            for entry in &whole.entry_points {
                let only = Some((entry.stage, &*entry.name));
                let (module, info) =
                    pipeline_constants::process_overrides(&whole, &info, only, &constants).unwrap();

                let options =
                    hlsl::Options { shader_model: hlsl::ShaderModel::V5_1, ..Default::default() };
                let mut text = String::new();
                let written = hlsl::Writer::new(&mut text, &options, &Default::default())
                    .write(&module, &info, None);
                let names = written.unwrap().entry_point_names;
                assert!(
                    matches!(&names[..], [Ok(name)] if text.contains(name)),
                    "{}: {names:?}",
                    entry.name
                );

                let options = msl::Options { lang_version: (2, 1), ..Default::default() };
                let (text, written) =
                    msl::write_string(&module, &info, &options, &Default::default()).unwrap();
                let names = written.entry_point_names;
                assert!(
                    matches!(&names[..], [Ok(name)] if text.contains(name)),
                    "{}: {names:?}",
                    entry.name
                );
            }
        }
    }
}
