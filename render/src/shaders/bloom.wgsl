// A float target holds what is shown, and above 1 how much brighter it was. That is blurred at a quarter of the size, and added.

@group(1) @binding(1) var bloom: texture_2d<f32>;
@group(1) @binding(2) var smooth_sampler: sampler;

// What goes above 1. It grows slowly, so that the edges of bright things stay smooth.
fn overshoot(light: vec3f) -> vec3f {
    let peak = max(max(light.r, max(light.g, light.b)), 1e-3);
    return light / peak * 0.3 * log2(clamp(peak / 3.0, 1.0, 64.0));
}

@fragment
fn gather_bloom(s: Sky) -> @location(0) vec4f {
    var sum = vec3f(0.0);
    for (var i = 0; i < 16; i++) {
        sum += max(intermediate_at(floor(s.clip.xy) * 4.0 + vec2f(f32(i % 4), f32(i / 4))).rgb - 1.0, vec3f(0.0));
    }
    return vec4f(sum / 16.0, 1.0);
}

// Its width goes by the view, so a picture has the same as the world.
fn blurred(pixel: vec2f, way: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(intermediate));
    var sum = vec4f(0.0);
    for (var i = -8; i <= 8; i++) {
        let at = pixel + way * f32(i) * f32(globals.focal_length) / 400.0;
        sum += textureSampleLevel(intermediate, smooth_sampler, at / size, 0.0) * exp2(-0.5 * abs(f32(i)));
    }
    return sum / sum.a;
}

@fragment
fn blur_across(s: Sky) -> @location(0) vec4f {
    return blurred(s.clip.xy, vec2f(1.0, 0.0));
}

@fragment
fn blur_down(s: Sky) -> @location(0) vec4f {
    return blurred(s.clip.xy, vec2f(0.0, 1.0));
}

fn bloomed(color: vec3f, pixel: vec2f) -> vec4f {
    let glare = textureSampleLevel(bloom, smooth_sampler, pixel / 4.0 / vec2f(textureDimensions(bloom)), 0.0).rgb;
    return vec4f(mix(saturate(color), vec3f(1.0), saturate(0.6 * glare)), 1.0);
}

@fragment
fn add_bloom(s: Sky) -> @location(0) vec4f {
    return bloomed(intermediate_at(s.clip.xy).rgb, s.clip.xy);
}
