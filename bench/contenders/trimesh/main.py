"""trimesh's colliding pairs, then FCL's distance for the other pairs whose boxes are within the clearance.
For `clash-fits`, manifold3d's Boolean intersections.

The job and the answer are described in contenders/styk/src/clash.rs.
"""

import sys
from typing import Any

from protocol import Job, digest_mesh, modules, read_job, serve, text

fcl, manifold3d, np, trimesh = modules("fcl", "manifold3d", "numpy", "trimesh")


def parts_of(job: Job) -> list[tuple[Any, Any]]:
    meshes, parts = {}, []
    for row in job["parts"].reshape(-1, 13):
        number, transform = int(row[0]), np.eye(4)
        transform[:3, 3], transform[:3, :3] = row[1:4], row[4:].reshape(3, 3)
        if number not in meshes:
            vertices, faces = (job[f"{number}.{key}"].reshape(-1, 3) for key in ("vertices", "triangles"))
            meshes[number] = trimesh.Trimesh(vertices.copy(), faces.astype(int), process=False)
        parts.append((meshes[number], transform))
    return parts


def check(parts: list[tuple[Any, Any]], clearance: float) -> dict[tuple[int, int], float]:
    manager = trimesh.collision.CollisionManager()
    objects = [manager.add_object(number, mesh, pose) for number, (mesh, pose) in enumerate(parts)]
    found = {(min(pair), max(pair)): 0.0 for pair in manager.in_collision_internal(return_names=True)[1]}
    placed = [trimesh.transform_points(mesh.vertices, pose) for mesh, pose in parts]
    low, high = np.array([it.min(axis=0) for it in placed]), np.array([it.max(axis=0) for it in placed])
    reaches = (low[:, None] - high[None] <= clearance).all(axis=2)
    for a, b in np.argwhere(np.triu(reaches & reaches.T, 1)).tolist():
        if (a, b) not in found and (distance := fcl.distance(objects[a], objects[b])) < clearance:
            found[a, b] = max(distance, 0.0)
    return found


def digest(found: dict[tuple[int, int], float]) -> float:
    mixed = sum(((a * 0x9E3779B1) ^ b) * 0x85EBCA6B for a, b in found) % 2**32
    return (len(found) << 24) + (mixed >> 8) + sum(found.values())


def count_overlaps(path: str) -> int:
    """The pairs whose boxes meet and whose Boolean intersection has a volume."""
    options = {"split_objects": True, "group_material": False} if path.endswith(".obj") else {}
    scene = trimesh.load_scene(path, process=False, **options)
    solids, parts = {}, []
    for name, mesh in scene.geometry.items():
        mesh.merge_vertices(merge_tex=True, merge_norm=True)
        arrays = manifold3d.Mesh(mesh.vertices.astype(np.float32), mesh.faces.astype(np.uint32))
        solids[name] = manifold3d.Manifold(arrays)
    for node in scene.graph.nodes_geometry:
        transform, name = scene.graph[node]
        parts.append(solids[name].transform(transform[:3]))
    boxes = np.array([part.bounding_box() for part in parts])
    reaches = (boxes[:, None, :3] <= boxes[None, :, 3:]).all(axis=2)
    pairs = np.argwhere(np.triu(reaches & reaches.T, 1)).tolist()
    return sum((parts[a] ^ parts[b]).volume() > 0 for a, b in pairs)


def load(path: str) -> tuple[Any, Any]:
    """Only STL needs welding."""
    (mesh,) = trimesh.load_scene(path, process=False).geometry.values()
    if path.endswith(".stl"):
        mesh.merge_vertices()
    return mesh.vertices, mesh.faces


def main() -> None:
    job = read_job(sys.argv[2])
    if sys.argv[1] == "load":
        path = text(job, "file")
        serve(lambda _: load(path), after=lambda mesh: digest_mesh(*mesh))
        return
    if sys.argv[1] == "clash-fits":
        path = text(job, "files")
        serve(lambda _: [count_overlaps(path)])
        return
    clearance = job["clearance"][0]
    serve(
        lambda parts: check(parts, clearance), before=lambda _: parts_of(job), after=lambda it: [digest(it)]
    )


if __name__ == "__main__":
    main()
