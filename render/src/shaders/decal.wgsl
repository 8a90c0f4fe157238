// A projection's image, on the surfaces that are nearest to its eye.

struct Decal {
    clip_from_own: mat4x4f,
    // Its eye, and the size of a texel at a distance of 1.
    source: vec4f,
    // Near, far, and whether all of the image is thrown.
    range: vec4f,
}

@group(2) @binding(0) var<uniform> decal: Decal;
@group(2) @binding(1) var with_objects: texture_2d<f32>;
@group(2) @binding(2) var without_objects: texture_2d<f32>;
@group(2) @binding(3) var nearness: texture_depth_2d;
@group(2) @binding(4) var decal_sampler: sampler;
@group(2) @binding(5) var nearness_sampler: sampler_comparison;

fn decal_uv(clip: vec4f) -> vec2f {
    return clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
}

@fragment
fn projected(s: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let clip = decal.clip_from_own * vec4f(s.position, 1.0);
    let uv = decal_uv(clip);
    let across = dpdx(uv);
    let down = dpdy(uv);

    let normal = normalize(s.normal) * select(-1.0, 1.0, front);
    let lifted = decal.clip_from_own * vec4f(s.position + normal * clip.w * decal.source.w * 2.0, 1.0);
    // Depth is greater for what is nearer, so this passes where something else is first.
    let hidden = textureSampleCompareLevel(nearness, nearness_sampler, decal_uv(lifted), lifted.z / lifted.w * 1.0005);
    let outside = clip.w < decal.range.x || clip.w > decal.range.y || any(abs(clip.xy) > clip.ww);
    if outside || hidden > 0.99 || dot(normal, decal.source.xyz - s.position) < -0.3 * clip.w {
        discard;
    }

    // The places of a multisampled pixel's own samples, so that edges come out as real ones do.
    var taps = array(vec2f(-0.125, -0.375), vec2f(0.375, -0.125), vec2f(-0.375, 0.125), vec2f(0.125, 0.375));
    var color = vec3f(0.0);
    var change = decal.range.z;
    let count = select(4, 1, PLAIN);
    for (var i = 0; i < count; i++) {
        let at = uv + across * taps[i].x + down * taps[i].y;
        let texel = textureSampleLevel(with_objects, decal_sampler, at, 0.0).rgb;
        change += length(texel - textureSampleLevel(without_objects, decal_sampler, at, 0.0).rgb);
        color += texel / f32(count);
    }
    if change < 0.02 {
        discard;
    }
    return vec4f(color, 1.0);
}
