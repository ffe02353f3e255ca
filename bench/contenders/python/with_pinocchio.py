"""Pinocchio's single calls, with Coal behind its dynamic-tree manager."""

import math
from typing import Any

import inputs
from inputs import Calls
from protocol import Job, modules, text

coal, np, pin = modules("coal", "numpy", "pinocchio")


def cell(job: Job) -> tuple[Any, Any]:
    """The test of a configuration, and the job's configurations."""
    urdf = text(job, "urdf")
    model = pin.buildModelFromUrdf(urdf, mimic=True)
    geometry = pin.buildGeomFromUrdf(model, urdf, pin.COLLISION, package_dirs=text(job, "packages"))
    geometry.addAllCollisionPairs()
    pin.removeCollisionPairs(model, geometry, text(job, "srdf"))
    links = geometry.ngeoms
    for number, row in enumerate(job["boxes"].reshape(-1, 10)):
        box = pin.GeometryObject(
            f"box {number}", 0, 0, pin.XYZQUATToSE3(row[3:].copy()), coal.Box(*2 * row[:3])
        )
        index = geometry.addGeometryObject(box)
        for link in range(links):
            geometry.addCollisionPair(pin.CollisionPair(link, index))
    for each in geometry.geometryObjects:
        each.geometry.computeLocalAABB()
    data, placed, zero = model.createData(), geometry.createData(), pin.neutral(model)
    for request in placed.collisionRequests:
        request.enable_contact, request.distance_upper_bound, request.break_distance = False, 0, 0
    manager = pin.BroadPhaseManager_DynamicAABBTreeCollisionManager(model, geometry, placed)
    callback, compute = pin.CollisionCallBackDefault(geometry, placed, True), pin.computeCollisions
    # It does not keep them alive.
    manager.parts = geometry, placed
    # Pinocchio takes the angle of a continuous joint as its cosine and sine.
    is_plain = model.nq == model.nv

    def collides(values: Any) -> Any:
        return compute(
            model, data, manager, callback, values if is_plain else pin.integrate(model, zero, values)
        )

    return collides, job["configurations"].reshape(-1, model.nv).copy()


def robot_config(job: Job) -> Calls:
    collides, rows = cell(job)
    return Calls([*rows], lambda some: [collides(row) for row in some])


def samples(start: Any, end: Any, step: float) -> list[Any]:
    """Between the ends, coarse to fine as OMPL takes them."""
    steps = math.ceil(abs(end - start).max() / step)
    return [start + (end - start) * at / steps for at in sorted(range(1, steps), key=lambda at: -(at & -at))]


def robot_motion(job: Job) -> Calls:
    """The samples are made before the clock starts."""
    collides, rows = cell(job)
    motions = [samples(start, end, job["step"][0]) for start, end in zip(rows[::2], rows[1::2], strict=False)]
    return Calls(motions, lambda some: [not any(map(collides, motion)) for motion in some])


def pose_quaternion(_: Job) -> Calls:
    rows, make = [*np.hstack([inputs.points(), inputs.quaternions()])], pin.XYZQUATToSE3
    return Calls(rows, lambda some: [make(row) for row in some], lambda it: it.rotation[0, 1])


def pose_rotation(_: Job) -> Calls:
    rows, make = [*map(inputs.split, inputs.random_poses(0))], pin.SE3
    return Calls(rows, lambda some: [make(turn, place) for turn, place in some], lambda it: it.rotation[0, 1])
