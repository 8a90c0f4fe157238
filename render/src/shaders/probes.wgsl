// Reads the lattice of probes, as `bounce/` lays it out.

const PROBES_A_ROW = 64;
const TEXELS_A_PROBE = 28;
const MIRRORS = 8;
const MIRROR_SIDE = 96.0;

// The light about a point, to be multiplied by 1 and a direction. Its alpha is the share of the sky.
// A probe counts only if the point is before the planes that it sees in their cell, so nothing comes through a wall.
fn probed(position: vec3f, view: vec3f, is_buried: bool) -> mat4x4f {
    var found = Gathering(mat4x4f(), 0.0, mat4x4f(), 1e9);
    // In a nook that no probe sees, those count that see the way to it, and else the darkest.
    for (var retreat = 0.0; retreat < 1.0 && found.total < 1e-3; retreat += 0.45) {
        add_probes(position + view * retreat, is_buried, &found);
    }
    return (found.sum + found.darkest * 1e-5) * (1.0 / (found.total + 1e-5));
}

struct Gathering {
    sum: mat4x4f,
    total: f32,
    darkest: mat4x4f,
    darkness: f32,
}

fn add_probes(position: vec3f, is_buried: bool, found: ptr<function, Gathering>) {
    let size = vec3i(lighting.probes.xyz);
    var cell = vec3i(0);
    for (var stride = 32; stride > 0; stride /= 2) {
        let further = min(cell + stride, size - 2);
        // WebGL2 cannot select among integers by a vector.
        cell += (further - cell) * vec3i(lattice_at(further) <= position);
    }
    let low = lattice_at(cell);
    let high = lattice_at(cell + 1);
    let within = clamp(position, low, high);
    let share = (within - low) / (high - low);

    for (var corner = 0; corner < 8; corner++) {
        let side = vec3i(corner, corner >> 1u, corner >> 2u) & vec3i(1);
        let own = cell + side;
        let index = (own.z * size.y + own.y) * size.x + own.x;
        let texel = vec2i(index % PROBES_A_ROW * TEXELS_A_PROBE, index / PROBES_A_ROW);
        let offset = vec4f(select(within - select(low, high, side == vec3i(1)), vec3f(0.0), is_buried), 1.0);
        var clear = 1.0;
        for (var i = 0; i < 3; i++) {
            clear = min(clear, 6.0 * dot(textureLoad(probes, texel + vec2i(4 + 3 * corner + i, 0), 0), offset) + 0.02);
        }
        let light = mat4x4f(
            textureLoad(probes, texel, 0),
            textureLoad(probes, texel + vec2i(1, 0), 0),
            textureLoad(probes, texel + vec2i(2, 0), 0),
            textureLoad(probes, texel + vec2i(3, 0), 0),
        );
        let near = select(1.0 - share, share, side == vec3i(1));
        let weight = (near.x * near.y * near.z + 0.002) * max(clear, 0.0);
        (*found).sum += light * weight;
        (*found).total += weight;
        // One that is inside a solid has less than none.
        let brightness = dot(light[0], vec4f(0.3, 0.3, 0.3, 1.0));
        if brightness >= 0.0 && brightness < (*found).darkness {
            (*found).darkest = light;
            (*found).darkness = brightness;
        }
    }
}

fn lattice_at(index: vec3i) -> vec3f {
    return vec3f(lighting.lattice[index.x].x, lighting.lattice[index.y].y, lighting.lattice[index.z].z);
}

// What a metal mirrors, if it is near something that has its own picture of that. Those lie in a row below
// the probes: each as an unfolded octahedron, and then the same blurred.
fn sharpened(blurred: vec4f, p: Point, way: vec3f) -> vec4f {
    var found = -1.0;
    for (var i = 0; i < MIRRORS; i++) {
        found = select(found, f32(i), distance(p.position, lighting.mirrors[i].xyz) < lighting.mirrors[i].w);
    }
    let flat = way.xz / (abs(way.x) + abs(way.y) + abs(way.z));
    let folded = select(flat, (1.0 - abs(flat.yx)) * select(vec2f(-1.0), vec2f(1.0), flat >= vec2f(0.0)), way.y < 0.0);
    let size = vec2f(textureDimensions(probes));
    let texel = (folded * 0.5 + 0.5) * (MIRROR_SIDE - 1.0) + 0.5 + vec2f(2.0 * found * MIRROR_SIDE, size.y - MIRROR_SIDE);
    let sharp = textureSampleLevel(probes, panorama_sampler, texel / size, 0.0);
    let soft = textureSampleLevel(probes, panorama_sampler, (texel + vec2f(MIRROR_SIDE, 0.0)) / size, 0.0);
    let own = mix(sharp, soft, smoothstep(select(0.12, -1.0, PLAIN), 0.35, p.roughness));
    return mix(blurred, own, step(0.0, found) * p.metallic * (1.0 - smoothstep(0.35, 0.7, p.roughness)));
}
