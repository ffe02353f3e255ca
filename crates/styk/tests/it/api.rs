//! What users expect of the public types. It is checked by compiling.

use std::fmt::Debug;

use styk::bounding::{Aabb, ConvexHull, Dop, Obb, Sphere, SweptSphere};
use styk::budget::{Budget, DistanceSearch, HitSearch, Verdict};
use styk::clash::{Check, Finding, Rounding};
use styk::deform::{Deformable, Detector, Motion, NearPair, Tracker};
use styk::tune::{Trial, Tuner, UnitCosts};
use styk::*;

const fn can_be_shared<T: Clone + Debug + Send + Sync>() {}
const fn is_an_error<T: std::error::Error + Send + Sync + 'static>() {}

const _: () = {
    can_be_shared::<(Shape, Mesh, Field, FieldBuilder, Body, Moving, Pose, Ray, WarmStart, Sweep)>();
    can_be_shared::<(Distance, Manifold, RayHit, Projection, Swept<Impact>, Lookup, GjkTrace, Polytope)>();
    can_be_shared::<(Scene, View, Against, Step, Check, Finding, Rounding, Tuner, Trial, UnitCosts)>();
    can_be_shared::<(Deformable, Motion, Detector, NearPair, Tracker<1>)>();
    can_be_shared::<(Budget, HitSearch, DistanceSearch, Verdict)>();
    can_be_shared::<(Aabb, ConvexHull, Dop<14>, Obb, Sphere, SweptSphere)>();
    can_be_shared::<(ContactCache, LastingManifold)>();
    is_an_error::<Error>();
};
