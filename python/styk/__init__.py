"""Collision detection and proximity queries with bounds that hold.

>>> import styk
>>> cube, ball = styk.Box(half_extents=[1, 1, 1]), styk.Sphere(0.5)
>>> styk.distance(cube, ball, pose_b=styk.pose([3, 0, 0])).distance
1.5
>>> styk.intersects(cube, ball, pose_b=styk.pose([[1, 0, 0], [2, 0, 0]]))
array([ True, False])

Stacked arguments broadcast, and make a batch that runs on all cores. `styk.deform` has cloth and rods, and
`styk.trimesh`, `styk.ompl` and `styk.dask` join styk to those libraries.
"""

import os as _os

from . import _native, _opencascade, _pickling, deform
from ._answers import Contacts, Projection, RayHit, SeparatingAxis
from ._approximate import Decomposition, SphereCover, approximate_file, cover_with_spheres, decompose
from ._budgets import DistanceSearch, HitSearch, Verdict
from ._checker import Checker, Clearance, Distances, LeastClearance, Outcome
from ._clash import Assembly, Element, Finding, Findings, IncompleteCheckError, Site, clash, load_assembly
from ._field import Field, Lookup, load_field
from ._grids import HeightField, Voxels
from ._mesh import Layout, Mesh, MeshReport, load_mesh
from ._movement import MotionOutcome
from ._native import Distance, distance, intersects, simd_level, within
from ._path import PathReport, check_path, load_scene
from ._poses import pose
from ._queries import (
    contacts,
    contains,
    crossing_pairs,
    deepest_point,
    project,
    raycast,
    separating_axis,
    support_point,
)
from ._robot import Collider, Joint, Link, Robot, Variable, load_robot
from ._scene import ClosestPair, ContactStep, LastingContacts, Scene, Step
from ._shape import Grown, MassProperties, OneSided, Polytope, Scaled, Shape
from ._shapes import (
    Box,
    Capsule,
    Circle,
    Cone,
    Cylinder,
    Ellipsoid,
    HalfSpace,
    Hull,
    Point,
    PointCloud,
    Polygon,
    Polyline,
    Segment,
    Sphere,
    Triangle,
)
from ._sweeps import Impact, Motion, sweep
from ._trajectory import Trajectory
from ._tune import Trial, tune
from ._unions import Compound, MinkowskiDifference, MinkowskiSum
from ._view import Moved, Nearest, SceneHit, SceneHits, SceneImpact, View

__version__ = _native.VERSION

__all__ = [
    "Assembly",
    "Box",
    "Capsule",
    "Checker",
    "Circle",
    "Clearance",
    "ClosestPair",
    "Collider",
    "Compound",
    "Cone",
    "Contacts",
    "ContactStep",
    "LastingContacts",
    "Cylinder",
    "Distance",
    "Distances",
    "DistanceSearch",
    "Element",
    "Ellipsoid",
    "Decomposition",
    "SphereCover",
    "approximate_file",
    "cover_with_spheres",
    "decompose",
    "Field",
    "Finding",
    "Findings",
    "IncompleteCheckError",
    "MotionOutcome",
    "Site",
    "Grown",
    "MassProperties",
    "OneSided",
    "Scaled",
    "HalfSpace",
    "HeightField",
    "HitSearch",
    "Hull",
    "Impact",
    "Joint",
    "Layout",
    "LeastClearance",
    "Link",
    "Lookup",
    "Mesh",
    "MeshReport",
    "MinkowskiDifference",
    "MinkowskiSum",
    "Motion",
    "Moved",
    "Nearest",
    "Outcome",
    "PathReport",
    "Point",
    "PointCloud",
    "Polygon",
    "Polyline",
    "Polytope",
    "Projection",
    "RayHit",
    "Robot",
    "Scene",
    "SceneHit",
    "SceneHits",
    "SceneImpact",
    "Segment",
    "SeparatingAxis",
    "Shape",
    "Sphere",
    "Step",
    "Trial",
    "Trajectory",
    "Triangle",
    "Variable",
    "Verdict",
    "View",
    "Voxels",
    "check_path",
    "clash",
    "contacts",
    "contains",
    "crossing_pairs",
    "deepest_point",
    "deform",
    "distance",
    "intersects",
    "load_assembly",
    "load_field",
    "load_mesh",
    "load_robot",
    "load_scene",
    "pose",
    "project",
    "raycast",
    "separating_axis",
    "simd_level",
    "support_point",
    "sweep",
    "tune",
    "within",
]

_pickling.publish(globals()[name] for name in __all__)

_native.set_step_converter(_opencascade.command())

if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(after_in_child=_native.after_fork)
