// What objects are made of. Each finish fills an object's own space, so it goes on across a cut.
// They are one sum with different numbers, as a software driver pays for every branch.

const WATER = 7u;
const RIND = 8u;

fn finish_of(looks: u32) -> u32 {
    return (looks >> 8u) & 15u;
}

// What the colour is multiplied by at a point.
fn pattern(s: Surface) -> f32 {
    let p = s.own_position;
    let pixel = max(fwidth(p), vec3f(1e-5));
    let size = s.blocks.xyz;
    // A step inwards keeps a face that lies on a joint from flickering between two blocks.
    var q = (p - 0.004 * s.own_normal) / size;
    let course = floor(q.y);
    q.z += s.blocks.w * course;
    q.x += s.blocks.w * (course + select(0.0, floor(q.z), abs(s.own_normal.y) > 0.9));
    let along_surface = step(abs(s.own_normal), vec3f(0.9));
    let sharpness = saturate(1.0 - 3.0 * pixel / size);
    let line = saturate((0.011 - abs(fract(q + 0.5) - 0.5) * size) / pixel + 0.5) * min(0.022 / pixel, vec3f(1.0)) * sharpness * along_surface;
    let block = floor(q) * along_surface;
    let tone = (scatter(block.xz + block.y * vec2f(37.0, 17.0)).x - 0.5) * min(sharpness.x, min(sharpness.y, sharpness.z));
    let joints = 1.0 - s.wear.x * max(line.x, max(line.y, line.z));
    let flat = (p.xz + p.y * vec2f(0.8, -0.6)) * s.wear.w;
    var mottle = noise(flat) - 0.5;
    if SOFT {
        mottle += 0.5 * (noise(flat * 3.7) - 0.5);
    }
    let stripe = select(0.0, smoothstep(-0.3, 0.3, sin(p.x * 26.0 + mottle * 3.0)), finish_of(s.looks) == RIND);
    return joints * (1.0 + s.wear.y * tone + s.wear.z * mottle) * (1.0 - 0.65 * stripe);
}
