// The glass of mirrors, portals, monitors and windows. Every surface is drawn by this.

const HAS_IMAGE = 1u;
const HAS_PAGE = 2u;
const HAS_WRITING = 4u;
const CRACKED = 8u;
const BEADED = 16u;
const DIRTY = 32u;
const STEAMY = 64u;
const WRONG = 128u;
const RAIN = 256u;
const SNOW = 512u;
const FOG = 1024u;

struct Glass {
    // From a point of the glass to its place in the captured image, and in the wrong one.
    image_from_own: mat4x4f,
    wrong_from_own: mat4x4f,
    // How much of each's texture has been drawn.
    limits: vec4f,
    condensation: f32,
    breathing: f32,
    fresnel: f32,
    dirt: f32,
    age: f32,
    steam: f32,
    glow: f32,
    darkness: f32,
    wrong: f32,
    scanlines: f32,
    seconds: f32,
    flags: u32,
    size: vec2f,
    filters: u32,
}

@group(2) @binding(0) var<uniform> glass: Glass;
@group(2) @binding(1) var captured: texture_2d<f32>;
@group(2) @binding(2) var captured_sampler: sampler;
@group(3) @binding(1) var wrongly_captured: texture_2d<f32>;

struct Glazed {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// The near plane would open a hole in a portal just before the eye goes through, so glass has none.
@vertex
fn place_glass(v: Vertex) -> Surface {
    var s = placed(v);
    // Its true depth is this over that.
    s.uvs = s.clip;
    s.clip.z = 1e-5;
    // Given branches on uniforms, Mesa's software Vulkan compiles a shader anew for every draw.
    s.looks = glass.flags;
    s.filters = glass.filters;
    return s;
}

// The way from the middle of the drop that a point is in, as a share of its radius, and 1 inside it.
fn droplet(p: vec2f, per_metre: f32, share: f32) -> vec3f {
    let chance = scatter(floor(p * per_metre));
    let radius = 0.1 + 0.15 * fract(chance.z * 17.0);
    let offset = (fract(p * per_metre) - 0.25 - 0.5 * chance.xy) / radius;
    let inside = (1.0 - smoothstep(0.7, 1.0, length(offset))) * step(chance.z, share);
    return vec3f(offset * inside, inside);
}

fn look_up(view: texture_2d<f32>, from_own: mat4x4f, limit: vec2f, p: vec2f) -> vec3f {
    let place = from_own * vec4f(p, 0.0, 1.0);
    let uv = clamp(place.xy / max(place.w, 1e-7), vec2f(0.0), limit);
    return textureSampleLevel(view, captured_sampler, uv, 0.0).rgb;
}

fn weathered(view: vec3f, p: vec2f, flags: u32) -> vec3f {
    let t = glass.seconds;
    if (flags & FOG) != 0u {
        return mix(view, vec3f(0.82, 0.84, 0.86), 0.35 + 0.5 * clouds(p * 1.2 + vec2f(t * 0.12, 0.0)));
    }
    var fall = 0.0;
    for (var layer = 1.0; layer < 3.5; layer += 1.0) {
        if (flags & RAIN) != 0u {
            fall += droplet(vec2f(p.x + p.y * 0.12, (p.y + t * 5.0 / layer) * 0.06), 22.0 * layer, 0.4).z * 0.3;
        } else {
            fall += droplet(p + vec2f(sin(t * 0.7 + layer + p.y * 2.0) * 0.05, t * 0.4 / layer), 9.0 * layer, 0.45).z * 0.9;
        }
    }
    let overcast = mix(view, vec3f(brightness(view)), 0.35) * select(1.0, 0.8, (flags & RAIN) != 0u);
    return mix(overcast, vec3f(0.95, 0.97, 1.0), saturate(fall));
}

fn cracks(p: vec2f) -> f32 {
    let away = p - glass.size * vec2f(0.12, 0.08);
    let angle = atan2(away.y, away.x) * 11.0 / 6.2832 + noise(p * 5.0) * 0.25;
    let ray = abs(fract(angle) - 0.5) * length(away);
    let ring = abs(fract(sqrt(length(away)) * 4.0 + scatter(vec2f(floor(angle + 0.5), 0.0)).x) - 0.5) * 0.3;
    return 1.0 - smoothstep(0.002, 0.009, min(ray, ring));
}

// What the material needs to know of one pixel.
struct Spot {
    // In metres from the middle of the glass, and as a share of the way to its edges.
    place: vec2f,
    across: vec2f,
    // 0 seen head on, and 1 edge on.
    slant: f32,
    letters: f32,
    scanline: f32,
    bead: vec3f,
    flags: u32,
}

// Stages 3 to 8 of the material, over one image.
fn treated(view: vec3f, spot: Spot) -> vec3f {
    let p = spot.place;
    let t = glass.seconds;
    var color = view * (1.0 - glass.scanlines * spot.scanline) + spot.bead.y * 0.12;

    let rim = smoothstep(0.7, 1.0, max(abs(spot.across.x), abs(spot.across.y)));
    color = mix(color, vec3f(0.16, 0.19, 0.21), glass.fresnel * saturate(spot.slant * spot.slant + 0.6 * rim));

    if (spot.flags & DIRTY) != 0u {
        let grime = smoothstep(0.45, 0.85, clouds(p * vec2f(4.0, 2.2)) + 0.3 * rim) + droplet(p + 3.0, 29.0, 0.06).z;
        color = mix(color, vec3f(0.27, 0.23, 0.17), glass.dirt * saturate(grime));
    }
    color = mix(color, mix(color, vec3f(brightness(color)), 0.5) * vec3f(1.0, 0.9, 0.68), glass.age);

    if (spot.flags & STEAMY) != 0u {
        let clear = color;
        let drift = clouds(p * 1.8 + vec2f(sin(t * 0.2) * 0.4, -t * 0.15));
        let steam = saturate(glass.steam * (0.75 + 0.6 * drift)) * (1.0 - 0.6 * saturate(spot.bead.z));
        color = mix(color, vec3f(0.76, 0.79, 0.81), steam * 0.92);
        color += vec3f(1.0, 0.92, 0.75) * glass.glow * steam * drift * 0.45;
        // Writing is where a finger has wiped the steam away.
        color = mix(color, clear * 0.6, select(0.0, spot.letters * saturate(glass.steam * 2.0), (spot.flags & HAS_WRITING) != 0u));
    }
    return color * (1.0 - glass.darkness);
}

@fragment
fn glazed(s: Surface) -> Glazed {
    let p = s.own_position.xy;
    let across = p / glass.size * 2.0;
    let lines = p.y / glass.size.y * 120.0;
    var spot = Spot(
        p,
        across,
        1.0 - abs(dot(normalize(s.position), normalize(s.normal))),
        textureSample(image, image_sampler, across * vec2f(0.5, -0.5) + 0.5).r,
        // Far away, the lines blur to an even tone.
        mix(0.35, 0.5 + 0.5 * cos(lines * 6.2832), saturate(1.5 - 3.0 * fwidth(lines))),
        vec3f(0.0),
        s.looks,
    );

    // Stages 1 and 2: the captured image, bent by condensation and breathing.
    if (s.looks & BEADED) != 0u {
        spot.bead = droplet(p, 16.0, glass.condensation * 0.7) + droplet(p, 37.0, glass.condensation);
    }
    let swell = sin(glass.seconds * 1.3) * 0.06 * glass.breathing * (1.0 - saturate(dot(across, across)));
    let bent = p * (1.0 + swell) - spot.bead.xy * 0.025;
    var view = vec3f(0.07, 0.08, 0.1) + 0.04 * (across.y - across.x * 0.4);
    if (s.looks & HAS_IMAGE) != 0u {
        view = look_up(captured, glass.image_from_own, glass.limits.xy, bent);
        if (s.looks & (RAIN | SNOW | FOG)) != 0u {
            view = weathered(view, p, s.looks);
        }
    } else if (s.looks & HAS_PAGE) != 0u {
        view = mix(vec3f(0.03, 0.08, 0.06), vec3f(0.65, 1.0, 0.75), spot.letters);
    }
    var color = treated(view, spot);

    // Stage 9: the wrong reflection, behind the same glass.
    if (s.looks & WRONG) != 0u {
        color = mix(color, treated(look_up(wrongly_captured, glass.wrong_from_own, glass.limits.zw, bent), spot), glass.wrong);
    }
    if (s.looks & CRACKED) != 0u {
        color = mix(color, vec3f(0.7, 0.75, 0.8), cracks(p));
    }
    if any(s.inside < vec2f(0.0)) {
        discard;
    }
    // A little nearer than it is, so that it may lie in a wall's own plane.
    return Glazed(filtered(color, s.filters), min(s.uvs.z / s.uvs.w * 1.001, 1.0));
}
