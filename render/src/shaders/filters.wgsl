// Filters. Each surface applies its own. Those that need the pixels around them leave a mark in
// alpha, and `retouch` finishes them.

const MONOCHROME = 1u;
const SEPIA = 2u;
const SKETCH = 3u;
const TOON = 4u;
const PIXEL = 5u;
const INVERT = 6u;
const MELON = 7u;
const WATERCOLOR = 8u;
const CRAYON = 9u;

// Multisampling blends marks at an edge. In this order, what lies between two is harmless there.
const PIXELATE = 0.0;
const LEAVE = 0.2;
const WASH = 0.4;
const OUTLINE = 0.6;
const SCRIBBLE = 0.8;
const HATCH = 1.0;

const PAPER = vec3f(0.97, 0.95, 0.9);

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
        } else if kind == WATERCOLOR {
            color = saturate(0.2 + 0.82 * grey + (color - grey) * 1.25);
            mark = WASH;
        } else if kind == CRAYON {
            // A box of crayons has few colours, and all are strong.
            color = saturate(round((0.1 + 0.85 * grey + (color - grey) * 2.2) * 4.0) / 4.0 * 0.9 + 0.04);
            mark = SCRIBBLE;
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

// How sharply the picture changes across a pixel.
fn contrast_at(pixel: vec2f, reach: f32) -> f32 {
    let across = intermediate_at(pixel + vec2f(reach, 0.0)).rgb - intermediate_at(pixel - vec2f(reach, 0.0)).rgb;
    let down = intermediate_at(pixel + vec2f(0.0, reach)).rgb - intermediate_at(pixel - vec2f(0.0, reach)).rgb;
    return sqrt(dot(across, across) + dot(down, down));
}

// Where an unsteady hand puts the paint of a pixel, which is at `p` on the paper.
fn strayed(pixel: vec2f, p: vec2f, pixels: f32) -> vec2f {
    return pixel + (vec2f(noise(p / 11.0), noise(p / 11.0 + 31.0)) - 0.5) * pixels;
}

// Pigment gathers in blotches, in the paper's grain, and at the edges of a wash.
fn washed(pixel: vec2f, p: vec2f, unit: f32) -> vec3f {
    let wet = strayed(pixel, p, 6.0 * unit);
    let edge = smoothstep(0.04, 0.3, contrast_at(wet, max(round(1.6 * unit), 1.0)));
    let pigment = 0.35 + 1.15 * clouds(p / 55.0) + 0.28 * noise(p / 1.7) + 0.7 * edge;
    return PAPER * pow(max(intermediate_at(wet).rgb, vec3f(0.01)), vec3f(pigment));
}

// Slanting strokes that leave some paper bare, and a thick line round everything.
fn scribbled(pixel: vec2f, p: vec2f, unit: f32) -> vec3f {
    let hand = strayed(pixel, p * 0.6, 9.0 * unit);
    let wax = intermediate_at(hand).rgb;
    let slant = vec2f(p.x + 0.7 * p.y + 14.0 * noise(p / 60.0), p.y - 0.7 * p.x);
    let pressure = 0.7 * noise(slant / vec2f(3.2, 46.0)) + 0.3 * noise(p / 1.3);
    let line = smoothstep(0.3, 0.5, contrast_at(hand, max(round(2.4 * unit), 1.0)));
    return mix(PAPER, wax * (1.0 - 0.55 * line), smoothstep(0.22, 0.55, pressure + 0.3 * line));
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
    if own.a < (LEAVE + WASH) / 2.0 {
        return vec4f(own.rgb, 1.0);
    }
    let p = (pixel - middle) / max(unit, 0.6);
    if own.a < (WASH + OUTLINE) / 2.0 {
        return vec4f(washed(pixel, p, unit), 1.0);
    }
    let contrast = contrast_at(pixel, max(round(1.2 * unit), 1.0));
    if own.a < (OUTLINE + SCRIBBLE) / 2.0 {
        return vec4f(own.rgb * (1.0 - 0.85 * smoothstep(0.25, 0.5, contrast)), 1.0);
    }
    if own.a < (SCRIBBLE + HATCH) / 2.0 {
        return vec4f(scribbled(pixel, p, unit), 1.0);
    }

    let grey = brightness(own.rgb);
    let strokes = abs(fract(vec2f(p.x + p.y, p.x - p.y) / 7.0) - 0.5) * 2.0;
    let lines = 1.0 - smoothstep(vec2f(0.1), vec2f(0.5), strokes);
    let shaded = 1.0 - smoothstep(vec2f(0.45, 0.2), vec2f(0.72, 0.5), vec2f(grey));
    let hatching = max(shaded.x * lines.x, shaded.y * lines.y);
    let pencil = max(0.6 * hatching, smoothstep(0.04, 0.2, contrast));
    // The paper takes any tint that later filters gave.
    let paper = saturate(PAPER + (own.rgb - grey));
    return vec4f(mix(paper, vec3f(0.16, 0.15, 0.17), pencil), 1.0);
}

@fragment
fn stretch(s: Sky) -> @location(0) vec4f {
    return intermediate_at(s.uv * vec2f(textureDimensions(intermediate)));
}
