"""Runs inside Blender, and exports the open file to the path that ends its command line."""

import math
import os
import sys
from typing import Any, Iterator, Optional

import bpy

SKY_IMAGES = (".hdr", ".exr", ".png", ".jpg", ".jpeg", ".webp")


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


def surface_of(material: Any) -> Any:
    nodes = material.node_tree.nodes if material.use_nodes and material.users else []
    outputs = [node for node in nodes if node.type == "OUTPUT_MATERIAL" and node.is_active_output]
    return next((link.from_node for node in outputs for link in node.inputs["Surface"].links), None)


def replace_simple_shaders() -> None:
    """The exporter reads only the Principled BSDF, which can stand for these."""
    settings: dict[str, dict[str, float]] = {
        "BSDF_DIFFUSE": {"Roughness": 1},
        "BSDF_GLOSSY": {"Metallic": 1},
        "BSDF_ANISOTROPIC": {"Metallic": 1},
        "BSDF_GLASS": {"Transmission": 1, "Transmission Weight": 1},
    }
    for material in bpy.data.materials:
        old = surface_of(material)
        if old is None or old.type not in settings:
            continue
        tree = material.node_tree
        new = tree.nodes.new("ShaderNodeBsdfPrincipled")
        for source, target in (("Color", "Base Color"), ("Roughness", "Roughness"), ("Normal", "Normal")):
            new.inputs[target].default_value = old.inputs[source].default_value
            for link in old.inputs[source].links:
                tree.links.new(link.from_socket, new.inputs[target])
        for name, value in settings[old.type].items():
            if name in new.inputs:
                new.inputs[name].default_value = value
        tree.links.new(new.outputs[0], old.outputs[0].links[0].to_socket)


def lost_from_materials() -> Iterator[str]:
    for material in bpy.data.materials:
        surface = surface_of(material)
        if surface is None:
            continue
        said = f"the material `{material.name}`"
        if surface.type not in ("BSDF_PRINCIPLED", "EMISSION", "BACKGROUND"):
            yield f"{said} ends in {surface.bl_label}, and may look otherwise; use a Principled BSDF"
        for node in material.node_tree.nodes:
            if not any(output.links for output in node.outputs):
                continue
            if node.type == "TEX_IMAGE" and is_missing(node.image):
                yield f"{said} has an image whose file is missing"
            elif node.type.startswith("TEX_") and node.type not in ("TEX_IMAGE", "TEX_COORD"):
                yield f"{said} has a {node.bl_label}, which is left out; bake it to an image"


def is_missing(image: Any) -> bool:
    if image is None or image.packed_file or image.source != "FILE":
        return False
    return not os.path.isfile(bpy.path.abspath(image.filepath, library=image.library))


def lost_animations() -> Iterator[str]:
    for thing in bpy.context.scene.objects:
        if thing.animation_data and thing.animation_data.drivers:
            yield f"the drivers of `{thing.name}` are not played; bake them to keyframes"
    trees = [(material.name, material.node_tree) for material in bpy.data.materials]
    for name, data in trees + [(light.name, light) for light in bpy.data.lights]:
        if data and data.animation_data and (data.animation_data.action or data.animation_data.drivers):
            yield f"the settings of `{name}` are animated, but only movement is played"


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
            left_out.append("the world is left out: it must be one colour, or an image that is not packed")
            return None
    even = hex_color([x * strength for x in color[:3]])
    return {"zenith": even, "horizon": even, "ground": even, "clouds": 0, "haze": 0}


def note_the_rest() -> None:
    """glTF has no place for these, so they go as the level's own keys."""
    scene = bpy.context.scene
    left_out = [*lost_from_materials(), *lost_animations()]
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
replace_simple_shaders()
note_the_rest()
export(sys.argv[-1])
