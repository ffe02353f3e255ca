"""Coal's single calls. Those that end in `reusing` keep one functor and two transforms for all calls."""

from typing import Any

import inputs
from inputs import HALF_EXTENTS, MARGIN, Calls, split, split_poses
from protocol import Job, modules

(coal,) = modules("coal")


def boxes(job: Job) -> list[Any]:
    return [coal.Box(*2 * job[name]) for name in ("a.box", "b.box")]


def on_boxes(job: Job, call: Any, request: Any, result: Any) -> Calls:
    (a, b), pose, clear = boxes(job), coal.Transform3s, result.clear
    return Calls(
        split_poses(job),
        lambda some: [clear() or call(a, pose(r, s), b, pose(t, u), request, result) for r, s, t, u in some],
    )


def reusing(job: Job, functor: Any, request: Any, result: Any) -> Calls:
    shapes, p, q = boxes(job), coal.Transform3s(), coal.Transform3s()
    call, set_p, set_q, clear = functor(*shapes), p.setTransform, q.setTransform, result.clear
    # The functor does not keep its shapes alive.
    call.shapes = shapes
    return Calls(
        split_poses(job),
        lambda some: [
            clear() or set_p(r, s) or set_q(t, u) or call(p, q, request, result) for r, s, t, u in some
        ],
    )


def unsigned() -> tuple[Any, Any]:
    request = coal.DistanceRequest()
    request.enable_signed_distance = False
    return request, coal.DistanceResult()


def yes_or_no(margin: float = 0.0) -> tuple[Any, Any]:
    request = coal.CollisionRequest()
    request.enable_contact, request.security_margin, request.distance_upper_bound = False, margin, margin
    return request, coal.CollisionResult()


def distance(job: Job) -> Calls:
    return on_boxes(job, coal.distance, *unsigned())


def distance_reusing(job: Job) -> Calls:
    return reusing(job, coal.ComputeDistance, *unsigned())


def intersects(job: Job) -> Calls:
    return on_boxes(job, coal.collide, *yes_or_no())


def intersects_reusing(job: Job) -> Calls:
    return reusing(job, coal.ComputeCollision, *yes_or_no())


def within_reusing(job: Job) -> Calls:
    return reusing(job, coal.ComputeCollision, *yes_or_no(MARGIN))


def contacts(job: Job) -> Calls:
    """The depth and the points of the contact patch."""
    (a, b), p, q = boxes(job), coal.Transform3s(), coal.Transform3s()
    asked, found, patch_request = coal.CollisionRequest(), coal.CollisionResult(), coal.ContactPatchRequest()
    patches = coal.ContactPatchResult(patch_request)

    def one(r: Any, s: Any, t: Any, u: Any) -> Any:
        found.clear()
        p.setTransform(r, s)
        q.setTransform(t, u)
        if not coal.collide(a, p, b, q, asked, found):
            return 0.0
        coal.computeContactPatch(a, p, b, q, found, patch_request, patches)
        patch = patches.getContactPatch(0)
        for at in range(patch.size()):
            patch.getPoint(at)
        return patch.penetration_depth

    return Calls(split_poses(job), lambda some: [one(*poses) for poses in some])


def project(job: Job) -> Calls:
    """The distance to a ball of no size."""
    (vertices, triangles), mesh, (request, result) = inputs.mesh_of(job), coal.BVHModelOBBRSS(), unsigned()
    mesh.beginModel(len(triangles), len(vertices))
    mesh.addVertices(vertices)
    mesh.addTriangles(triangles)
    mesh.endModel()
    dot, p, q, call = coal.Sphere(0.0), coal.Transform3s(), coal.Transform3s(), coal.distance
    return Calls(
        inputs.points(),
        lambda some: [
            result.clear() or q.setTranslation(it) or call(mesh, p, dot, q, request, result) for it in some
        ],
    )


def scene_of_boxes() -> tuple[Any, Any]:
    """The functions that move a body, and that put a box to the scene."""
    shape, manager = coal.Box(*2 * HALF_EXTENTS), coal.DynamicAABBTreeCollisionManager()
    bodies = [coal.CollisionObject(shape, *split(pose)) for pose in inputs.scene_poses()]
    probe, callback, at = coal.CollisionObject(shape), coal.CollisionCallBackDefault(), coal.Transform3s()
    callback.data.request.enable_contact, is_hit = False, callback.data.result.isCollision
    for body in bodies:
        manager.registerObject(body)
    manager.setup()

    def move(number: int, turn: Any, place: Any) -> None:
        at.setTransform(turn, place)
        (body := bodies[number]).setTransform(at)
        body.computeAABB()
        manager.update(body)

    def ask(turn: Any, place: Any) -> Any:
        at.setTransform(turn, place)
        probe.setTransform(at)
        probe.computeAABB()
        manager.collide(probe, callback)
        return is_hit()

    return move, ask


def scene_query(_: Job) -> Calls:
    return inputs.scene_queries(*scene_of_boxes())


def scene_move(_: Job) -> Calls:
    return inputs.scene_moves(*scene_of_boxes())


def sphere(_: Job) -> Calls:
    radii, make = [float(it[0]) for it in inputs.sizes()], coal.Sphere
    return Calls(radii, lambda some: [make(radius) and 1 for radius in some])


def box(_: Job) -> Calls:
    make = coal.Box
    return Calls(inputs.sizes(), lambda some: [make(sides) and 1 for sides in some])


def pose_rotation(_: Job) -> Calls:
    rows, make = [*map(split, inputs.random_poses(0))], coal.Transform3s
    return Calls(
        rows, lambda some: [make(turn, place) for turn, place in some], lambda it: it.getRotation()[0, 1]
    )
