// Randomness that depends on nothing but a place.

fn scatter(cell: vec2f) -> vec3f {
    var h = vec3u(vec3i(vec2i(cell), 1)) * vec3u(1597334673u, 3812015801u, 2798796415u);
    h = vec3u(h.x ^ h.y ^ h.z) * vec3u(1597334673u, 3812015801u, 2798796415u);
    return vec3f(h >> vec3u(8u)) / 16777216.0;
}

fn noise(p: vec2f) -> f32 {
    let cell = floor(p);
    let t = smoothstep(vec2f(0.0), vec2f(1.0), fract(p));
    let low = mix(scatter(cell).x, scatter(cell + vec2f(1.0, 0.0)).x, t.x);
    return mix(low, mix(scatter(cell + vec2f(0.0, 1.0)).x, scatter(cell + 1.0).x, t.x), t.y);
}

fn clouds(p: vec2f) -> f32 {
    return noise(p) * 0.55 + noise(p * 2.3 + 7.0) * 0.3 + noise(p * 5.1 + 3.0) * 0.15;
}
