// Surfaces by glTF's metallic-roughness model. At the plain quality they are lit at their vertices.

// Which part of a surface a pipeline draws.
override PART: u32 = 0u;
const WHOLE = 0u;
// What is neither a hole nor see-through.
const SOLID = 1u;
const BLENDED = 2u;
// Glass multiplies what is behind it, and then adds what it mirrors.
const TINT = 3u;
const SHEEN = 4u;

// Whether there are textures beside the colour's.
override MAPPED: bool = true;
override UNLIT: bool = false;

// From this alpha up, a blended surface is solid, and so needs no sorting.
const SOLID_ALPHA = 0.996;

struct Optics {
    reflectance: vec3f,
    specular: f32,
    metallic: f32,
    roughness: f32,
    transmission: f32,
    blended: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    padding: vec2f,
    mappings: array<Mapping, 5>,
}

@group(2) @binding(0) var<uniform> optics: Optics;
@group(2) @binding(1) var roughness_map: texture_2d<f32>;
@group(2) @binding(2) var roughness_sampler: sampler;
@group(2) @binding(3) var normal_map: texture_2d<f32>;
@group(2) @binding(4) var normal_sampler: sampler;
@group(2) @binding(5) var occlusion_map: texture_2d<f32>;
@group(2) @binding(6) var occlusion_sampler: sampler;
@group(2) @binding(7) var emissive_map: texture_2d<f32>;
@group(2) @binding(8) var emissive_sampler: sampler;
@group(2) @binding(9) var transmission_map: texture_2d<f32>;
@group(2) @binding(10) var transmission_sampler: sampler;

// A surface shows its base colour times `scattered`, and `added`. What is behind it shows times that colour and `passed`.
struct Response {
    scattered: vec3f,
    added: vec3f,
    passed: f32,
}

fn response(s: Surface, p: Point, transmission: f32) -> Response {
    let metallic = p.metallic;
    let light = received(p);
    let is_water = finish_of(s.looks) == WATER;
    let specular = select(optics.specular, 1.0, is_water);
    let reflectance = optics.reflectance * specular;
    let slant = fifth(1.0 - abs(dot(p.normal, normalize(p.position)))) * (1.0 - p.roughness) * specular;
    let entering = (1.0 - metallic) * (1.0 - mix(max(reflectance.r, max(reflectance.g, reflectance.b)), 1.0, slant));
    let scattered = light.diffuse * entering * (1.0 - transmission) + light.gloss * metallic;
    let added = light.gloss * reflectance * (1.0 - metallic) + light.grazing * mix(specular, 1.0, metallic);
    // The sky lights the haze, so there is none indoors.
    let haze = (1.0 - exp(-length(p.position) * globals.horizon.w / 420.0)) * light.open * (1.0 - transmission);
    let cut = select(1.0, 0.8, (s.looks & CAP) != 0u);
    return Response(scattered * cut * (1.0 - haze) * lighting.probes.w, mix(added, globals.horizon.rgb, haze) * lighting.probes.w, entering * transmission);
}

// `shares` are the textures' occlusion, roughness and metalness.
fn point_of(s: Surface, face: vec3f, normal: vec3f, shares: vec3f) -> Point {
    let is_buried = (s.looks & (CAP | KEEPS_LIGHT)) == (CAP | KEEPS_LIGHT);
    let own = select(optics.roughness * shares.g, 0.2, finish_of(s.looks) == WATER);
    return Point(s.position, face, normal, own, optics.metallic * shares.b, mix(1.0, shares.r, optics.occlusion_strength), is_buried);
}

fn glow_of(uvs: vec4f, looks: u32) -> vec3f {
    var glow = select(material.glow, vec3f(0.0), (looks & BROKEN) != 0u) * lighting.probes.w;
    if MAPPED {
        glow *= textureSample(emissive_map, emissive_sampler, mapped(optics.mappings[3], uvs)).rgb;
    }
    return glow;
}

// The tangents are those of the triangle's own texture coordinates, so a cut or a mirrored copy needs none stored.
fn bumped(face: vec3f, position: vec3f, uv: vec2f) -> vec3f {
    let steps = mat2x3f(dpdx(position), dpdy(position));
    let across = dpdx(uv);
    let down = dpdy(uv);
    let texel = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
    let turn = sign(across.x * down.y - across.y * down.x);
    let along_u = steps * vec2f(down.y, -across.y) * turn;
    let along_v = steps * vec2f(-down.x, across.x) * turn;
    let flat = along_u - face * dot(face, along_u);
    let tangent = flat * inverseSqrt(max(dot(flat, flat), 1e-36));
    // A normal map's green points up the image, against v.
    let bitangent = cross(face, tangent) * -sign(dot(cross(face, tangent), along_v));
    return normalize((tangent * texel.x + bitangent * texel.y) * optics.normal_scale + face * max(texel.z, 0.02));
}

// What only some surfaces are drawn by.
struct Trim {
    pixel: vec2f,
    inside: vec2f,
    halo: vec3f,
    filters: u32,
    looks: u32,
}

fn composed(base: vec4f, r: Response, glow: vec3f, trim: Trim) -> vec4f {
    var color = finished(base.rgb * r.scattered + r.added + glow, trim.filters);
    if UNLIT {
        color = filtered(srgb(base.rgb), trim.filters);
    }
    if PART == WHOLE {
        return color;
    }
    let alpha = mix(step(material.alpha_cutoff, base.a), base.a, optics.blended);
    let is_elsewhere = (PART == SOLID && alpha < SOLID_ALPHA) || (PART == BLENDED && alpha >= SOLID_ALPHA);
    if is_elsewhere || alpha <= 0.0 || is_between_dots(trim.looks, trim.pixel) || is_clipped(trim.inside, trim.halo) {
        discard;
    }
    // The target's values go by about the square root of light.
    let tint = sqrt(select(base.rgb, vec3f(brightness(base.rgb)), trim.filters != 0u) * r.passed);
    switch PART {
        case TINT: { return vec4f(mix(vec3f(1.0), tint, alpha), 1.0); }
        case SHEEN: { return vec4f(saturate(color.rgb) * mix(vec3f(1.0), saturate(color.rgb), 0.6 * r.passed) * alpha, 1.0); }
        case BLENDED: { return vec4f(color.rgb * alpha, alpha); }
        default: { return vec4f(haunted(color.rgb, trim.looks, trim.halo), color.a); }
    }
}

@fragment
fn physical(s: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let texel = textureSample(image, image_sampler, mapped(material.mapping, s.uvs));
    let base = vec4f(albedo_of(s, texel.rgb), s.color.a * texel.a);
    let side = select(-1.0, 1.0, front);
    let face = normalize(s.normal);
    var normal = face;
    var shares = vec4f(1.0);
    if MAPPED {
        normal = bumped(face, s.position, mapped(optics.mappings[1], s.uvs));
        shares = vec4f(
            textureSample(occlusion_map, occlusion_sampler, mapped(optics.mappings[2], s.uvs)).r,
            textureSample(roughness_map, roughness_sampler, mapped(optics.mappings[0], s.uvs)).gb,
            textureSample(transmission_map, transmission_sampler, mapped(optics.mappings[4], s.uvs)).r,
        );
    }
    let glow = glow_of(s.uvs, s.looks);
    let p = point_of(s, face * side, normal * side, shares.rgb);
    let r = response(s, p, optics.transmission * shares.a);
    return composed(base, r, glow, Trim(s.clip.xy, s.inside, s.halo, s.filters, s.looks));
}

struct Shaded {
    @builtin(position) @invariant clip: vec4f,
    @location(0) uvs: vec4f,
    @location(1) color: vec4f,
    @location(2) scattered: vec3f,
    @location(3) added: vec4f,
    @location(4) inside: vec2f,
    @location(5) halo: vec3f,
    @location(6) @interpolate(flat, either) style: vec2u,
}

@vertex
fn place_shaded(v: Vertex) -> Shaded {
    let s = placed(v);
    let normal = normalize(s.normal);
    // The back of a sheet is lit as the side that is seen. The slack is for the rims of round things.
    let face = normal * select(1.0, -1.0, dot(normal, s.position) > 0.25 * length(s.position) || dot(normal, s.position) > 0.5);
    var shares = vec4f(1.0);
    if MAPPED {
        shares = vec4f(
            textureSampleLevel(occlusion_map, occlusion_sampler, mapped(optics.mappings[2], s.uvs), 4.0).r,
            textureSampleLevel(roughness_map, roughness_sampler, mapped(optics.mappings[0], s.uvs), 4.0).gb,
            textureSampleLevel(transmission_map, transmission_sampler, mapped(optics.mappings[4], s.uvs), 4.0).r,
        );
    }
    let r = response(s, point_of(s, face, face, shares.rgb), optics.transmission * shares.a);
    let color = vec4f(mark_color(s.color.rgb, s.looks, 0.14, 0.14), s.color.a);
    return Shaded(s.clip, s.uvs, color, r.scattered, vec4f(r.added, r.passed), s.inside, s.halo, vec2u(s.filters, s.looks));
}

@fragment
fn shaded(s: Shaded) -> @location(0) vec4f {
    let base = s.color * textureSample(image, image_sampler, mapped(material.mapping, s.uvs));
    let trim = Trim(s.clip.xy, s.inside, s.halo, s.style.x, s.style.y);
    return composed(base, Response(s.scattered, s.added.rgb, s.added.a), glow_of(s.uvs, s.style.y), trim);
}
