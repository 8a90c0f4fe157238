// Filters. Each surface applies its own. Those that need the pixels around them leave a mark in
// alpha, and `retouch` finishes them.

const MONOCHROME = 1u;
const SEPIA = 2u;
const SKETCH = 3u;
const TOON = 4u;
const PIXEL = 5u;
const INVERT = 6u;
const MELON = 7u;

// Multisampling blends marks at an edge. In this order, what lies between two is harmless there.
const PIXELATE = 0.0;
const LEAVE = 1.0 / 3.0;
const OUTLINE = 2.0 / 3.0;
const HATCH = 1.0;

@group(1) @binding(0) var intermediate: texture_2d<f32>;

fn brightness(color: vec3f) -> f32 {
    return dot(color, vec3f(0.299, 0.587, 0.114));
}

fn has_filter(filters: u32, wanted: u32) -> bool {
    var rest = filters;
    while rest != 0u && (rest & 15u) != wanted {
        rest >>= 4u;
    }
    return rest != 0u;
}

fn filtered(encoded: vec3f, filters: u32) -> vec4f {
    var color = saturate(encoded);
    var mark = LEAVE;
    for (var rest = filters; rest != 0u; rest >>= 4u) {
        let grey = brightness(color);
        let kind = rest & 15u;
        if kind == MONOCHROME {
            color = vec3f(smoothstep(-0.15, 1.1, grey));
        } else if kind == SEPIA {
            color = saturate(grey * vec3f(1.0, 0.87, 0.68) + vec3f(0.05, 0.02, 0.0));
        } else if kind == SKETCH {
            color = vec3f(grey);
            mark = HATCH;
        } else if kind == TOON {
            color = saturate((floor(grey * 5.0) + 0.6) / 5.0 + (color - grey) * 1.3);
            mark = OUTLINE;
        } else if kind == PIXEL {
            color = round(color * 15.0) / 15.0;
            mark = PIXELATE;
        } else if kind == INVERT {
            color = 1.0 - color;
        }
    }
    return vec4f(color, select(1.0, mark, globals.retouched != 0u));
}

fn melon_flesh(position: vec3f, normal: vec3f) -> vec3f {
    let n = abs(normal);
    let flat = select(select(position.xy, position.xz, n.y > n.z), position.zy, n.x > max(n.y, n.z)) * 4.5;
    let cell = floor(flat);
    let jitter = fract(vec2f(dot(cell, vec2f(0.755, 0.570)), dot(cell, vec2f(0.414, 0.618))));
    let to_seed = length((fract(flat) - 0.25 - 0.5 * jitter) * vec2f(1.0, 0.6));
    return mix(vec3f(0.02, 0.01, 0.01), vec3f(0.9, 0.06, 0.08), smoothstep(0.08, 0.11, to_seed));
}

fn intermediate_at(pixel: vec2f) -> vec4f {
    return textureLoad(intermediate, clamp(vec2i(pixel), vec2i(0), vec2i(textureDimensions(intermediate)) - 1), 0);
}

@fragment
fn retouch(s: Sky) -> @location(0) vec4f {
    return bloomed(retouched_at(s.clip.xy).rgb, s.clip.xy);
}

fn retouched_at(pixel: vec2f) -> vec4f {
    let own = intermediate_at(pixel);
    // Patterns are sized by the view and start at its middle, so a picture has the same as the world.
    let unit = f32(globals.focal_length) / 500.0;
    let middle = floor(globals.axis.xy + 0.01);

    let block = max(round(7.0 * unit), 2.0);
    let blocky = intermediate_at((floor((pixel - middle) / block) + 0.5) * block + middle);
    if min(own.a, blocky.a) < (PIXELATE + LEAVE) / 2.0 {
        return vec4f(blocky.rgb, 1.0);
    }
    if own.a < (LEAVE + OUTLINE) / 2.0 {
        return vec4f(own.rgb, 1.0);
    }

    let reach = max(round(1.2 * unit), 1.0);
    let across = intermediate_at(pixel + vec2f(reach, 0.0)).rgb - intermediate_at(pixel - vec2f(reach, 0.0)).rgb;
    let down = intermediate_at(pixel + vec2f(0.0, reach)).rgb - intermediate_at(pixel - vec2f(0.0, reach)).rgb;
    let contrast = sqrt(dot(across, across) + dot(down, down));
    if own.a < (OUTLINE + HATCH) / 2.0 {
        return vec4f(own.rgb * (1.0 - 0.85 * smoothstep(0.25, 0.5, contrast)), 1.0);
    }

    let grey = brightness(own.rgb);
    let p = (pixel - middle) / max(unit, 0.6);
    let strokes = abs(fract(vec2f(p.x + p.y, p.x - p.y) / 7.0) - 0.5) * 2.0;
    let lines = 1.0 - smoothstep(vec2f(0.1), vec2f(0.5), strokes);
    let shaded = 1.0 - smoothstep(vec2f(0.45, 0.2), vec2f(0.72, 0.5), vec2f(grey));
    let hatching = max(shaded.x * lines.x, shaded.y * lines.y);
    let pencil = max(0.6 * hatching, smoothstep(0.04, 0.2, contrast));
    // The paper takes any tint that later filters gave.
    let paper = saturate(vec3f(0.97, 0.95, 0.9) + (own.rgb - grey));
    return vec4f(mix(paper, vec3f(0.16, 0.15, 0.17), pencil), 1.0);
}

@fragment
fn stretch(s: Sky) -> @location(0) vec4f {
    return intermediate_at(s.uv * vec2f(textureDimensions(intermediate)));
}
