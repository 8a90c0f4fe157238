"""Runs inside Blender, and exports the open file to the path that ends its command line."""

import math
import sys
from typing import Any, Optional

import bpy

SKY_IMAGES = (".hdr", ".png", ".jpg", ".jpeg", ".webp")


def keep_hidden_colliders() -> None:
    """What is hidden from renders is left out, unless it has a part to play unseen."""
    for thing in bpy.context.scene.objects:
        has_keys = any(key in thing for key in ("kind", "body", "visible", "tags"))
        if thing.hide_render and (has_keys or "colonly" in thing.name.lower()):
            thing.hide_render = False
            if thing.type == "MESH":
                thing["visible"] = False


def replace_area_lights() -> None:
    """glTF has none. A wide, soft spot lights a room much as one does."""
    for name in [light.name for light in bpy.data.lights if light.type == "AREA"]:
        bpy.data.lights[name].type = "SPOT"
        spot = bpy.data.lights[name]
        spot.spot_size, spot.spot_blend, spot.energy = math.pi, 0.75, 4 * spot.energy


def hex_color(light: list[float]) -> str:
    def encoded(x: float) -> float:
        return 12.92 * x if x <= 0.0031308 else 1.055 * math.pow(min(x, 1), 1 / 2.4) - 0.055

    return "#" + "".join(f"{round(255 * encoded(max(x, 0))):02x}" for x in light)


def sky_of(world: Any, left_out: list[str]) -> Optional[dict[str, Any]]:
    nodes = world.node_tree.nodes if world.use_nodes else []
    background = next((node for node in nodes if node.type == "BACKGROUND"), None)
    color, strength = world.color, 1.0
    if background:
        socket, strength = background.inputs["Color"], background.inputs["Strength"].default_value
        color = socket.default_value
        if socket.links:
            image = getattr(socket.links[0].from_node, "image", None)
            if image and not image.packed_file and image.filepath.lower().endswith(SKY_IMAGES):
                return {"image": bpy.path.abspath(image.filepath), "strength": strength}
            left_out.append("the world is left out: it must be one colour, or an unpacked .hdr, PNG or JPEG image")
            return None
    even = hex_color([x * strength for x in color[:3]])
    return {"zenith": even, "horizon": even, "ground": even, "clouds": 0, "haze": 0}


def note_the_world() -> None:
    """glTF has no place for these, so they go as the level's own keys."""
    scene = bpy.context.scene
    left_out: list[str] = []
    sky = sky_of(scene.world, left_out) if scene.world else None
    keys: dict[str, Any] = {"left out": left_out}
    # A scene with no light of its own keeps the game's daylight.
    if sky and "image" in sky or any(thing.type == "LIGHT" for thing in scene.objects):
        tone = "vivid" if scene.view_settings.view_transform == "Standard" else "filmic"
        keys.update(sky=sky, tone=tone, exposure=scene.view_settings.exposure)
    for key, value in keys.items():
        if value and key not in scene:
            scene[key] = value


def export(path: str) -> None:
    wanted = {
        "export_format": "GLB",
        "export_apply": True,
        "export_cameras": True,
        "export_extras": True,
        "export_lights": True,
        "use_active_scene": True,
        "use_renderable": True,
    }
    known = bpy.ops.export_scene.gltf.get_rna_type().properties
    bpy.ops.export_scene.gltf(filepath=path, **{key: value for key, value in wanted.items() if key in known})


keep_hidden_colliders()
replace_area_lights()
note_the_world()
export(sys.argv[-1])
