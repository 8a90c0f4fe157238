// The sky, with clouds above and a sea of them below. They stand still, so a photo has the same ones.

struct Sky {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
    @location(1) uv: vec2f,
}

// One triangle that covers the picture, at infinity.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> Sky {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    let direction = globals.forward + globals.right * corner.x + globals.up * corner.y;
    return Sky(vec4f(corner, 0.0, 1.0), direction.xyz, corner * vec2f(0.5, -0.5) + 0.5);
}

fn billows(p: vec2f) -> f32 {
    // Turning each octave hides the lattice.
    let turn = mat2x2f(1.6, 1.2, -1.2, 1.6);
    let broad = noise(p) * 0.56 + noise(turn * p + 5.0) * 0.28;
    if !SOFT {
        return broad + 0.08;
    }
    let fine = turn * turn * p;
    return broad + noise(fine) * 0.11 + noise(turn * fine) * 0.05;
}

fn clouded(clear: vec3f, direction: vec3f) -> vec3f {
    let height = abs(direction.y);
    let is_below = direction.y < 0.0;
    let p = direction.xz / (height + 0.16) * select(1.3, 2.4, is_below) + select(17.0, 43.0, is_below);
    let density = billows(p);
    let edge = mix(0.85, 0.2, globals.zenith.w * select(1.0, 1.6, is_below));
    let cover = smoothstep(edge, edge + 0.2, density) * smoothstep(0.0, 0.2, height) * saturate(globals.zenith.w * 20.0);
    var lit = 1.0 - 1.6 * (density - edge);
    if SOFT {
        lit = 0.7 + 3.5 * (density - billows(p + globals.sun.xz * 0.16)) - 0.5 * (density - edge);
    }
    let shaded = mix(globals.horizon.rgb, globals.zenith.rgb, 0.3);
    return mix(clear, mix(shaded, 0.3 * globals.horizon.rgb + 0.78 * globals.sunlight.rgb, saturate(lit)), 0.92 * cover);
}

fn sky_radiance(direction: vec3f) -> vec3f {
    if PLAIN {
        return sky_light(direction);
    }
    let nearness = max(dot(direction, globals.sun.xyz), 0.0);
    let sun = 3.0 * smoothstep(0.9993, 0.9996, nearness) + 0.3 * pow(nearness, 48.0);
    return clouded(sky_light(direction) + globals.sunlight.rgb * sun, direction);
}

fn sky_color(s: Sky) -> vec3f {
    let light = sky_radiance(normalize(s.direction));
    if PLAIN {
        return sqrt(light);
    }
    return encode(light);
}

@fragment
fn sky(s: Sky) -> @location(0) vec4f {
    return filtered(sky_color(s), 0u);
}

@fragment
fn filtered_sky(s: Sky) -> @location(0) vec4f {
    return filtered(sky_color(s), globals.sky_filters);
}
