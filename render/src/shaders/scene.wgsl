// Surfaces, their shadows, and the sky. Positions are relative to the eye.
// Targets are not sRGB, so that every backend blends alike; `encode` does the conversion.

const CASCADES = 3;

const UNPHOTOGRAPHABLE = 1u;
const UNCUTTABLE = 2u;
const BROKEN = 4u;
const KEEPS_LIGHT = 8u;
const CAP = 16u;
const GHOST = 32u;
const IN_HALO = 128u;
const VEILED = 4096u;

// Whether shadows are filtered widely, corners are shaded, and noise has its fine octaves.
override SOFT: bool = true;
// Whether common surfaces are lit at their corners.
override PLAIN: bool = false;

struct Globals {
    clip_from_world: mat4x4f,
    // The last looks straight down.
    shadow_from_world: array<mat4x4f, CASCADES + 1>,
    // The cascades' radii, and the size of a texel as a share of a cascade.
    cascades: vec4f,
    // The view's axes, scaled so that they reach the picture's edge at a distance of 1.
    right: vec4f,
    up: vec4f,
    forward: vec4f,
    sun: vec4f,
    sunlight: vec4f,
    // With the share of clouds.
    zenith: vec4f,
    // With the thickness of the haze.
    horizon: vec4f,
    ground: vec4f,
    sky_filters: u32,
    // Whether alpha is to say how each pixel is retouched.
    retouched: u32,
    shadowed: u32,
    // In pixels.
    focal_length: u32,
    // The pixel that lies straight ahead.
    axis: vec4f,
}

struct Material {
    color: vec4f,
    glow: vec3f,
    alpha_cutoff: f32,
    picture: f32,
    tiled: f32,
    padding: vec2f,
    mapping: Mapping,
}

// Where a texture lies.
struct Mapping {
    axes: vec4f,
    offset: vec2f,
    // 1 for the second coordinates.
    second: f32,
    padding: f32,
}

fn mapped(mapping: Mapping, uvs: vec4f) -> vec2f {
    let uv = mix(uvs.xy, uvs.zw, mapping.second);
    return mapping.axes.xy * uv.x + mapping.axes.zw * uv.y + mapping.offset;
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var shadow_map: texture_depth_2d;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;
@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var image: texture_2d<f32>;
@group(1) @binding(2) var image_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) color: vec4f,
    @location(4) origin: vec3f,
    @location(5) rotation: vec4f,
    @location(6) scale: vec3f,
    @location(7) tint: vec3f,
    @location(8) cap: f32,
    @location(9) style: vec2u,
    @location(10) portal_plane: vec4f,
    @location(11) view_plane: vec4f,
    @location(12) blocks: vec4f,
    @location(13) wear: vec4f,
}

struct Surface {
    // Invariant, so that a projection's image lands at exactly the same depth.
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) color: vec4f,
    // In the object's own space, in metres, so that a pattern continues across a cut.
    @location(4) own_position: vec3f,
    @location(5) own_normal: vec3f,
    @location(6) @interpolate(flat, either) filters: u32,
    @location(7) @interpolate(flat, either) looks: u32,
    // How far inside each of the two planes that clip it. Where there is none, that is 0.
    @location(8) inside: vec2f,
    @location(9) @interpolate(flat, either) blocks: vec4f,
    @location(10) @interpolate(flat, either) wear: vec4f,
    // From the middle of a lantern's light, as a share of its reach.
    @location(11) halo: vec3f,
}

fn rotate(q: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

fn placed(v: Vertex) -> Surface {
    let own_position = v.position * v.scale;
    let own_normal = normalize(v.normal / v.scale);
    let position = v.origin + rotate(v.rotation, own_position);
    let color = v.color * vec4f(v.tint, 1.0) * material.color;
    // The caps of overlapping solids lie in one plane. A step towards the eye keeps them from flickering.
    let clip = globals.clip_from_world * vec4f(position * (1.0 - 4e-5 * v.cap), 1.0);
    let looks = v.style.y | select(0u, CAP, v.cap > 0.0);
    // In a lantern's light, the first plane is a sphere instead.
    let in_halo = (looks & IN_HALO) != 0u;
    let halo = select(vec3f(0.0), (own_position - v.portal_plane.xyz) / max(v.portal_plane.w, 1e-3), in_halo);
    let inside = vec2f(select(dot(v.portal_plane, vec4f(own_position, 1.0)), 0.0, in_halo), dot(v.view_plane, vec4f(own_position, 1.0)));
    // A plain box is scored every metre, to show its size.
    let wear = v.wear * select(1.0, material.tiled, finish_of(looks) == 0u);
    return Surface(clip, position, rotate(v.rotation, own_normal), v.uvs, color, own_position, own_normal, v.style.x, looks, inside, v.blocks, wear, halo);
}

@vertex
fn place(v: Vertex) -> Surface {
    return placed(v);
}

@vertex
fn place_depth(v: Vertex) -> @builtin(position) vec4f {
    return placed(v).clip;
}

struct Painted {
    @builtin(position) @invariant clip: vec4f,
    @location(0) color: vec3f,
    // In blocks.
    @location(1) place: vec3f,
    @location(2) variety: f32,
}

@vertex
fn place_painted(v: Vertex) -> Painted {
    let s = placed(v);
    let albedo = s.color.rgb * select(1.0, 0.8, v.cap > 0.0);
    let size = max(s.blocks.xyz, vec3f(0.3));
    let variety = 0.4 * max(s.wear.y, max(s.wear.x, 0.3 * s.wear.z));
    return Painted(s.clip, lit(albedo, s, normalize(s.normal), 1.0, 0.0), (s.own_position - 0.004 * s.own_normal) / size, variety);
}

// Blocks of slightly different tones are enough to show a surface's size and slant.
@fragment
fn painted(p: Painted) -> @location(0) vec4f {
    let block = floor(p.place);
    let tone = fract(dot(block, vec3f(0.618, 0.377, 0.755)) * (block.x + block.z * 0.71 + 0.4)) - 0.5;
    return filtered(p.color * (1.0 + p.variety * tone), 0u);
}

fn encode(light: vec3f) -> vec3f {
    // The tone curve: highlights roll off, and pale as they do on film.
    let excess = max(light - 0.72, vec3f(0.0));
    let spill = 0.1 * min(max(excess.r, max(excess.g, excess.b)), 1.0);
    return srgb(max(light - excess + excess / (1.0 + excess * 3.6) + spill * saturate(1.0 - light), vec3f(0.0)));
}

fn srgb(c: vec3f) -> vec3f {
    return select(1.055 * pow(c, vec3f(1.0 / 2.4)) - 0.055, c * 12.92, c < vec3f(0.0031308));
}

fn sky_light(direction: vec3f) -> vec3f {
    let away = 1.0 - abs(direction.y);
    let pole = select(globals.ground.rgb, globals.zenith.rgb, direction.y > 0.0);
    return mix(pole, globals.horizon.rgb, away * away * away * away);
}

// One of some points that are spread evenly over a disc of radius 1.
fn spiral(i: i32, count: i32) -> vec2f {
    return sqrt((f32(i) + 0.5) / f32(count)) * vec2f(cos(f32(i) * 2.4), sin(f32(i) * 2.4));
}

// Ambient occlusion: how much of the sky around a point is hidden, by a map of heights.
// Unlike the screen's depths, that map is kept by a photo along with its shadows.
fn enclosure(position: vec3f, normal: vec3f) -> f32 {
    const TAPS = 14;
    const REACH = 1.1;
    let map = globals.shadow_from_world[CASCADES];
    let place = map * vec4f(position + normal * 0.42, 1.0);
    let per_metre = length(vec3f(map[0].x, map[1].x, map[2].x));
    // It takes a quarter of the width of the atlas's last square.
    let middle = 0.5 + (place.xy * vec2f(0.5, -0.5) + 0.5) / 8.0;
    // What is further off must be higher to count, but a roof counts however low it is.
    let unroofed = textureSampleCompareLevel(shadow_map, shadow_sampler, middle, place.z + map[1].z * 0.05);
    var open = 0.0;
    for (var i = 0; i < TAPS; i++) {
        let way = spiral(i, TAPS) * REACH;
        let rise = min(0.7 * length(way) - 0.25, unroofed + 0.02);
        open += textureSampleCompareLevel(shadow_map, shadow_sampler, middle + way * per_metre * vec2f(0.5, -0.5) / 8.0, place.z + map[1].z * rise);
    }
    return (1.0 - open / f32(TAPS)) * (1.0 - smoothstep(0.7, 0.95, length(position) * per_metre));
}

// How much of the sun reaches a point, from 0 to 1.
fn sunshine(position: vec3f, normal: vec3f) -> f32 {
    let distance = length(position) * 1.05;
    let cascade = i32(distance > globals.cascades.x) + i32(distance > globals.cascades.y);
    let texel = globals.cascades.w;
    // Looking up a little off the surface keeps it from shadowing itself.
    let lift = globals.cascades[cascade] * 2.0 * texel * select(1.5, 3.2, SOFT);
    let place = globals.shadow_from_world[cascade] * vec4f(position + normal * lift, 1.0);
    // The cascades lie in a two-by-two atlas.
    let uv = (place.xy * vec2f(0.5, -0.5) + 0.5 + vec2f(f32(cascade % 2), f32(cascade / 2))) / 2.0;
    var lit = textureSampleCompareLevel(shadow_map, shadow_sampler, uv, place.z);
    if SOFT {
        for (var i = 0; i < 8; i++) {
            lit += textureSampleCompareLevel(shadow_map, shadow_sampler, uv + spiral(i, 8) * texel * 1.1, place.z);
        }
        lit /= 9.0;
    }
    return mix(lit, 1.0, smoothstep(0.8, 1.0, distance / globals.cascades.z));
}

// Lines a quarter of a metre apart, which blur to an even tone when they are far away.
fn stripes(along: f32) -> f32 {
    let pixel = max(fwidth(along * 4.0), 1e-5);
    let line = saturate((0.07 - abs(fract(along * 4.0) - 0.5)) / pixel + 0.5);
    return mix(line, 0.14, saturate(pixel * 2.0));
}

// What cannot be cut is violet, with a lattice. What cannot be photographed is ice blue, with level lines.
fn marked(albedo: vec3f, s: Surface) -> vec3f {
    let p = s.own_position;
    let lattice = max(stripes((p.x + p.y + p.z) * 0.5), stripes((p.x - p.y - p.z) * 0.5));
    let lines = stripes(p.y + select(0.0, p.z, abs(s.own_normal.y) > 0.9));
    return mark_color(albedo, s.looks, lattice, lines);
}

fn mark_color(albedo: vec3f, looks: u32, lattice: f32, lines: f32) -> vec3f {
    var color = albedo;
    if (looks & UNCUTTABLE) != 0u {
        color = mix(mix(color, vec3f(0.22, 0.06, 0.5), 0.8), vec3f(0.7, 0.5, 1.0), lattice);
    }
    if (looks & UNPHOTOGRAPHABLE) != 0u {
        color = mix(mix(color, vec3f(0.3, 0.75, 0.95), select(0.8, 0.2, (looks & UNCUTTABLE) != 0u)), vec3f(1.0), lines);
    }
    return color;
}

// A surface's colour, where so much of the sun reaches it and so much of the sky is hidden.
fn lit(albedo: vec3f, s: Surface, normal: vec3f, sun: f32, enclosed: f32) -> vec3f {
    let from_sky = mix(globals.horizon.rgb, globals.zenith.rgb, 0.3);
    let bounced = mix(globals.ground.rgb, globals.sunlight.rgb, 0.5) * 0.55;
    // Leaning the sky towards the sun tells apart walls that are both in the shade.
    let ambient = mix(bounced, from_sky, normal.y * 0.5 + 0.5) * (0.62 + 0.1 * dot(normal, globals.sun.xyz));
    let direct = globals.sunlight.rgb * max(dot(normal, globals.sun.xyz), 0.0) * 0.9 * sun;
    // What little reaches into a corner has bounced off what is around it, and is warmer.
    let light = ambient * (1.0 - enclosed * vec3f(0.42, 0.48, 0.54)) + direct * (1.0 - 0.22 * enclosed);
    let slant = 1.0 - abs(dot(normalize(s.position), normal));
    let sheen = select(0.0, slant * slant * slant * 0.75, finish_of(s.looks) == WATER);
    let color = mix(albedo * light, from_sky, sheen) + select(material.glow, vec3f(0.0), (s.looks & BROKEN) != 0u);
    let haze = 1.0 - exp(-length(s.position) * globals.horizon.w / 420.0);
    return encode(mix(color, globals.horizon.rgb, haze));
}

fn shade(s: Surface, front: bool, albedo: vec3f) -> vec3f {
    let is_cap = (s.looks & CAP) != 0u;
    let normal = normalize(s.normal) * select(-1.0, 1.0, front);
    // A photo's shadows are those of the uncut world, in which a cut face is buried.
    let unshadowed = globals.shadowed == 0u || (is_cap && (s.looks & KEEPS_LIGHT) != 0u);
    var sun = 1.0;
    var enclosed = 0.0;
    if !PLAIN {
        sun = select(sunshine(s.position, normal), 1.0, unshadowed);
    }
    if SOFT {
        enclosed = select(enclosure(s.position, normal), 0.0, unshadowed);
    }
    // Cut faces are a little darker, so that a cut can be seen for what it is.
    return lit(albedo * select(1.0, 0.8, is_cap), s, normal, sun, enclosed);
}

fn albedo_of(s: Surface, texel: vec3f) -> vec3f {
    let is_flesh = (s.looks & CAP) != 0u && has_filter(s.filters, MELON);
    return select(marked(s.color.rgb * texel * pattern(s), s), melon_flesh(s.own_position, s.own_normal), is_flesh);
}

fn adorned(s: Surface, front: bool, texel: vec4f) -> vec4f {
    return filtered(shade(s, front, albedo_of(s, texel.rgb)), s.filters);
}

@fragment
fn bare(s: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return filtered(shade(s, front, s.color.rgb * pattern(s)), 0u);
}

@fragment
fn opaque(s: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return adorned(s, front, textureSample(image, image_sampler, s.uvs.xy));
}

// It was drawn with the light and the filters already.
@fragment
fn picture(s: Surface) -> @location(0) vec4f {
    // The bias keeps letters sharp.
    let texel = textureSampleBias(image, image_sampler, s.uvs.xy, -0.6).rgb;
    // Over a print that is developing, a milky veil turns to amber as it clears.
    let veil = select(0.0, s.color.r, (s.looks & VEILED) != 0u);
    return filtered(mix(texel, mix(vec3f(0.67, 0.47, 0.24), vec3f(0.84, 0.87, 0.86), veil * veil), veil), 0u);
}

fn is_clipped(inside: vec2f, halo: vec3f) -> bool {
    return any(inside < vec2f(0.0)) || dot(halo, halo) > 1.0;
}

// A ghost has every other pixel.
fn is_between_dots(looks: u32, pixel: vec2f) -> bool {
    return (looks & GHOST) != 0u && ((u32(pixel.x) ^ u32(pixel.y)) & 1u) == 0u;
}

// A ghost is pale, and what a lantern shows has a golden rim.
fn haunted(color: vec3f, looks: u32, halo: vec3f) -> vec3f {
    let pale = mix(color, vec3f(0.7, 0.95, 1.0), select(0.0, 0.45, (looks & GHOST) != 0u));
    return mix(pale, vec3f(1.0, 0.85, 0.5), smoothstep(0.82, 1.0, dot(halo, halo)));
}

// Apart from `opaque`, because a shader that can discard loses early depth tests.
@fragment
fn masked(s: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let texel = textureSample(image, image_sampler, s.uvs.xy);
    let color = select(adorned(s, front, texel), filtered(texel.rgb, 0u), material.picture > 0.0);
    if is_between_dots(s.looks, s.clip.xy) || texel.a * s.color.a < material.alpha_cutoff || is_clipped(s.inside, s.halo) {
        discard;
    }
    return vec4f(haunted(color.rgb, s.looks, s.halo), color.a);
}

// Clears a part of a shadow map.
@vertex
fn cover_far(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 1.0, 1.0);
}

@fragment
fn masked_shadow(s: Surface) {
    if textureSample(image, image_sampler, mapped(material.mapping, s.uvs)).a * s.color.a < material.alpha_cutoff || is_clipped(s.inside, s.halo) {
        discard;
    }
}
