"""python-fcl's single calls. A shape can be queried only as a `CollisionObject`."""

from typing import Any

import inputs
from inputs import HALF_EXTENTS, Calls, split, split_poses
from protocol import Job, modules

(fcl,) = modules("fcl")


def boxes(job: Job) -> list[Any]:
    return [fcl.CollisionObject(fcl.Box(*2 * job[name])) for name in ("a.box", "b.box")]


def on_boxes(job: Job, call: Any, request: Any) -> Calls:
    (a, b), pose = boxes(job), fcl.Transform
    return Calls(
        split_poses(job),
        lambda some: [
            a.setTransform(pose(r, s)) or b.setTransform(pose(t, u)) or call(a, b, request)
            for r, s, t, u in some
        ],
    )


def distance(job: Job) -> Calls:
    return on_boxes(job, fcl.distance, fcl.DistanceRequest())


def intersects(job: Job) -> Calls:
    return on_boxes(job, fcl.collide, fcl.CollisionRequest())


def contacts(job: Job) -> Calls:
    def call(a: Any, b: Any, request: Any) -> Any:
        fcl.collide(a, b, request, result := fcl.CollisionResult())
        return result.contacts

    calls = on_boxes(job, call, fcl.CollisionRequest(num_max_contacts=4, enable_contact=True))
    calls.answer = lambda found: -max((it.penetration_depth for it in found), default=0)
    return calls


def cast(job: Job) -> Calls:
    (a, b), pose, request = boxes(job), fcl.Transform, fcl.ContinuousCollisionRequest()

    def one(r: Any, s: Any, t: Any, u: Any, v: Any, w: Any) -> Any:
        a.setTransform(still := pose(r, s))
        b.setTransform(pose(t, u))
        return fcl.continuousCollide(a, still, b, pose(v, w), request)

    return Calls([split(*poses) for poses in inputs.casts(job)], lambda some: [one(*poses) for poses in some])


def scene_of_boxes() -> tuple[Any, Any]:
    """The functions that move a body, and that put a box to the scene."""
    shape, manager, pose = fcl.Box(*2 * HALF_EXTENTS), fcl.DynamicAABBTreeCollisionManager(), fcl.Transform
    bodies = [fcl.CollisionObject(shape, pose(*split(it))) for it in inputs.scene_poses()]
    probe, request = fcl.CollisionObject(shape), fcl.CollisionRequest()
    manager.registerObjects(bodies)
    manager.setup()

    def move(number: int, turn: Any, place: Any) -> None:
        (body := bodies[number]).setTransform(pose(turn, place))
        manager.update(body)

    def ask(turn: Any, place: Any) -> Any:
        probe.setTransform(pose(turn, place))
        manager.collide(probe, data := fcl.CollisionData(request), fcl.defaultCollisionCallback)
        return data.result.is_collision

    return move, ask


def scene_query(_: Job) -> Calls:
    return inputs.scene_queries(*scene_of_boxes())


def scene_move(_: Job) -> Calls:
    return inputs.scene_moves(*scene_of_boxes())


def sphere(_: Job) -> Calls:
    radii, make, body = [float(it[0]) for it in inputs.sizes()], fcl.Sphere, fcl.CollisionObject
    return Calls(radii, lambda some: [body(make(radius)) and 1 for radius in some])


def box(_: Job) -> Calls:
    sides, make, body = [it.tolist() for it in inputs.sizes()], fcl.Box, fcl.CollisionObject
    return Calls(sides, lambda some: [body(make(x, y, z)) and 1 for x, y, z in some])


def pose_quaternion(_: Job) -> Calls:
    rows, make = (
        [*zip(inputs.quaternions()[:, [3, 0, 1, 2]].copy(), inputs.points(), strict=True)],
        fcl.Transform,
    )
    return Calls(
        rows, lambda some: [make(turn, place) for turn, place in some], lambda it: it.getRotation()[0, 1]
    )


def pose_rotation(_: Job) -> Calls:
    rows, make = [*map(split, inputs.random_poses(0))], fcl.Transform
    return Calls(
        rows, lambda some: [make(turn, place) for turn, place in some], lambda it: it.getRotation()[0, 1]
    )
