// The light that reaches a point: from the sun, the lamps, the sky and the surroundings.
// Nothing here branches on a uniform, for which Mesa's software Vulkan would compile the shader anew.

// Whether the probes give the light that has bounced, and say where the sky is hidden.
override BOUNCE: bool = false;
override FILMIC: bool = false;

const PI = 3.14159265;
const MAX_LAMPS = 255;
const LAMP_NEAR = 0.05;
// How much of its square a face of a lamp's shadow fills.
const LAMP_FACE = 0.92;

struct Lighting {
    // What a white surface shows under the open sky, facing along each axis and against it.
    sky: array<vec4f, 6>,
    // The cosine and the sine of the sky image's turn, its strength, and its last level. Without one, that is -1.
    panorama: vec4f,
    // The lamps' grid: its corner, its cells to a metre, and how many it has.
    grid_corner: vec4f,
    grid_density: vec4f,
    grid_size: vec4f,
    // How many probes there are along each axis, and the exposure.
    probes: vec4f,
    // The spheres that have reflections of their own. An unused one has no radius.
    mirrors: array<vec4f, MIRRORS>,
    // Where the probes are.
    lattice: array<vec4f, 64>,
}

struct Lamp {
    // With its range.
    place: vec4f,
    // With what is added to the cosine from its axis.
    color: vec4f,
    // As long as its cone's edge is sharp.
    axis: vec4f,
    // The corner and the size of the first of its six faces in the atlas. Without shadows, all 0.
    faces: vec4f,
}

@group(3) @binding(0) var<uniform> lighting: Lighting;
@group(3) @binding(1) var<uniform> lamps: array<Lamp, MAX_LAMPS>;
// Two texels for each cell, with a byte for each lamp: its index and 1.
@group(3) @binding(2) var lamp_grid: texture_2d<u32>;
@group(3) @binding(3) var lamp_shadows: texture_depth_2d;
@group(3) @binding(4) var probes: texture_2d<f32>;
@group(3) @binding(5) var panorama: texture_2d<f32>;
@group(3) @binding(6) var panorama_sampler: sampler;

struct Point {
    position: vec3f,
    // That of its triangle's vertices, and that with its normal map.
    face: vec3f,
    normal: vec3f,
    roughness: f32,
    metallic: f32,
    occlusion: f32,
    // Whether it is a photo's cut face, which the uncut world of its shadows would bury.
    is_buried: bool,
}

// By Schlick's rule, what is mirrored is `gloss` times the reflectance head on, and all of `grazing`.
struct Received {
    diffuse: vec3f,
    gloss: vec3f,
    grazing: vec3f,
    // How much of the sky it sees.
    open: f32,
}

fn fifth(x: f32) -> f32 {
    return x * x * x * x * x;
}

// GGX, with Smith's masking.
fn receive(sum: ptr<function, Received>, p: Point, towards: vec3f, light: vec3f) {
    let view = -normalize(p.position);
    let half = normalize(view + towards);
    let lit = saturate(dot(p.normal, towards));
    let seen = max(dot(p.normal, view), 1e-3);
    // A point has no size, so on a perfect mirror it would not show.
    let width = pow(max(p.roughness, select(0.08, 0.3, PLAIN)), 4.0);
    let spread = pow(saturate(dot(p.normal, half)), 2.0) * (width - 1.0) + 1.0;
    let masking = 0.5 / (lit * sqrt(mix(seen * seen, 1.0, width)) + seen * sqrt(mix(lit * lit, 1.0, width)));
    // Between vertices, a small highlight would spread far.
    let kept = select(1.0, saturate(0.02 + p.roughness * 3.0), PLAIN);
    let mirrored = light * lit * kept * min(width / (spread * spread) * masking, 2000.0);
    let slant = fifth(1.0 - saturate(dot(view, half)));
    (*sum).diffuse += light * lit;
    (*sum).gloss += mirrored * (1.0 - slant);
    (*sum).grazing += mirrored * slant;
}

fn lamplight(lamp: Lamp, p: Point) -> f32 {
    let texel = 1.0 / f32(textureDimensions(lamp_shadows).x) / lamp.faces.z;
    let away = p.position - lamp.place.xyz;
    let d = away + p.face * length(away) * texel * select(2.5, 4.0, SOFT);
    let size = abs(d);
    let axis = select(select(2, 1, size.y > size.z), 0, size.x > max(size.y, size.z));
    let turned = select(select(d.zxy, d.yzx, axis == 1), d, axis == 0);
    let face = f32(2 * axis + i32(turned.x < 0.0));
    let depth = max(abs(turned.x), LAMP_NEAR);
    let uv = turned.yz / depth * LAMP_FACE * vec2f(0.5, -0.5) + 0.5;
    let count = select(1, 5, SOFT);
    var lit = 0.0;
    for (var i = 0; i < count; i++) {
        let at = uv + select(vec2f(0.0), spiral(i, count) * texel * 1.3, SOFT) + vec2f(face, 0.0);
        lit += textureSampleCompareLevel(lamp_shadows, shadow_sampler, lamp.faces.xy + at * lamp.faces.zw, 1.0 - LAMP_NEAR / depth);
    }
    return lit / f32(count);
}

fn receive_lamps(sum: ptr<function, Received>, p: Point) {
    let size = vec3i(lighting.grid_size.xyz);
    let cell = clamp(vec3i((p.position - lighting.grid_corner.xyz) * lighting.grid_density.xyz), vec3i(0), size - 1);
    var words = vec4u(0u);
    for (var i = 0; i < 32; i++) {
        if i % 16 == 0 {
            words = textureLoad(lamp_grid, vec2i(2 * cell.x + i / 16, cell.y * size.z + cell.z), 0);
        }
        let number = (words[i / 4 % 4] >> u32(i % 4 * 8)) & 255u;
        if number == 0u {
            break;
        }
        let lamp = lamps[number - 1u];
        let way = lamp.place.xyz - p.position;
        let square = max(dot(way, way), 0.01);
        let towards = way * inverseSqrt(square);
        let within = saturate(1.0 - pow(square / (lamp.place.w * lamp.place.w), 2.0));
        let cone = saturate(lamp.color.w - dot(lamp.axis.xyz, towards));
        var share = within * cone * cone / square * step(0.0, dot(p.face, towards));
        if share > 0.0 {
            if lamp.faces.z > 0.0 && !p.is_buried {
                share *= lamplight(lamp, p);
            }
            receive(sum, p, towards, lamp.color.rgb * share);
        }
    }
}

fn open_sky(normal: vec3f) -> vec3f {
    let share = normal * normal;
    let side = vec3i(normal < vec3f(0.0));
    return share.x * lighting.sky[side.x].rgb + share.y * lighting.sky[2 + side.y].rgb + share.z * lighting.sky[4 + side.z].rgb;
}

fn panorama_towards(way: vec3f, level: f32) -> vec3f {
    let turn = lighting.panorama.xy;
    let flat = vec2f(way.x * turn.x - way.z * turn.y, way.x * turn.y + way.z * turn.x);
    let uv = vec2f(0.5 + atan2(flat.y, flat.x + 1e-9) / (2.0 * PI), acos(clamp(way.y, -1.0, 1.0)) / PI);
    return textureSampleLevel(panorama, panorama_sampler, uv, level).rgb * lighting.panorama.z;
}

fn mirrored_sky(way: vec3f, roughness: f32) -> vec3f {
    // The last level is one texel, and a highlight is about as wide as the roughness squared.
    let level = max(lighting.panorama.w + log2(max(roughness * roughness, 1e-4) * 0.4), 0.0);
    let sharp = select(sky_light(way), panorama_towards(way, level), lighting.panorama.w >= 0.0);
    return mix(sharp, open_sky(way), smoothstep(0.35, 0.9, roughness));
}

fn received(p: Point) -> Received {
    var sum = Received();
    let view = -normalize(p.position);
    let bounced = normalize(mix(reflect(-view, p.normal), p.normal, p.roughness * p.roughness * 0.8));
    // A vertex, or the middle of a pixel, may be just behind a wall that hides it. Its light would then show along that wall.
    let shown = p.position + view * select(0.01 * length(p.position), min(0.7, 0.5 * length(p.position)), PLAIN);

    var ambient = open_sky(p.normal);
    var around = mirrored_sky(bounced, p.roughness);
    sum.open = 1.0;
    if BOUNCE {
        let probe = probed(shown + p.face * 0.1, view, p.is_buried);
        // Four numbers overstate how dark it is away from a bright spot.
        let facing = max(probe * vec4f(1.0, p.normal), vec4f(0.2 * probe[0].rgb, 0.0));
        let blurred = max(probe * vec4f(1.0, bounced * (1.5 - 0.5 * p.roughness)), vec4f(0.0));
        let mirrored = sharpened(blurred, p, bounced);
        sum.open = saturate(2.0 * probe[0].a);
        ambient = facing.rgb + saturate(facing.a) * ambient;
        around = mirrored.rgb + saturate(mirrored.a) * around;
    } else if SOFT {
        let open = 1.0 - 0.48 * select(enclosure(p.position, p.face), 0.0, p.is_buried || globals.shadowed == 0u);
        ambient *= open;
        around *= open;
    }
    let slant = fifth(1.0 - saturate(dot(p.normal, view))) * pow(1.0 - p.roughness * 0.85, 2.0);
    sum.diffuse = ambient * p.occlusion;
    sum.gloss = around * p.occlusion * (1.0 - slant) * (1.0 - 0.2 * p.roughness);
    sum.grazing = around * p.occlusion * slant;

    var sun = sunshine(p.position, p.face);
    if PLAIN && BOUNCE {
        sun = min(sun, sunshine(shown, p.face));
    }
    // Shadows end where the maps do, but a roof does not.
    sun *= mix(1.0, saturate(8.0 * sum.open), smoothstep(0.7, 0.8, length(p.position) / globals.cascades.z));
    sun = select(sun, sum.open, p.is_buried || globals.shadowed == 0u) * step(0.0, dot(p.face, globals.sun.xyz));
    receive(&sum, p, globals.sun.xyz, globals.sunlight.rgb * 0.9 * sun);
    receive_lamps(&sum, p);
    return sum;
}

// It is fitted to AgX. Each colour has a little of the others for the curve, so that all pale towards white.
fn filmic(light: vec3f) -> vec3f {
    const SHARES = vec3f(0.2, 0.54, 0.26);
    let x = pow(mix(light, vec3f(dot(light, SHARES)), 0.25), vec3f(0.856));
    let y = x / (x + 0.28);
    return max(mix(y, vec3f(dot(y, SHARES)), -0.29), vec3f(0.0));
}

// From light that has been exposed to what is shown.
fn toned(light: vec3f) -> vec3f {
    if FILMIC {
        return filmic(max(light, vec3f(1e-6)));
    }
    return encode(light);
}

fn finished(light: vec3f, filters: u32) -> vec4f {
    let shown = filtered(toned(light), filters);
    let above = select(overshoot(light), vec3f(0.0), PLAIN || filters != 0u);
    return vec4f(mix(shown.rgb, 1.0 + above, saturate(above * 6.0)), shown.a);
}

@fragment
fn exposed_sky(s: Sky) -> @location(0) vec4f {
    return finished(sky_radiance(normalize(s.direction)) * lighting.probes.w, globals.sky_filters);
}

@fragment
fn panoramic_sky(s: Sky) -> @location(0) vec4f {
    return finished(panorama_towards(normalize(s.direction), 0.0) * lighting.probes.w, globals.sky_filters);
}
