//! A robot as plain data, in the terms of URDF. Nothing is validated until it becomes a [`Robot`](crate::Robot).

use styk::{Mesh, Pose, Shape};

/// Links, the joints that make them a tree, and the pairs that may touch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Description {
    /// The robot's name.
    pub name: String,
    /// In any order.
    pub links: Vec<Link>,
    /// In any order, which is also that of the values in a configuration.
    pub joints: Vec<Joint>,
    /// Pairs of links that are never tested against each other, such as an SRDF's disabled pairs.
    pub allowed: Vec<[String; 2]>,
    /// Whether the neighbours of each joint are such a pair too: its parent and its child or, for one that has no
    /// collider, the links that only fixed joints and other such frames part from it. A floating joint has none.
    /// It starts as `true`.
    pub allow_adjacent: bool,
    /// Values that are held, by the name of their [`Variable`](crate::Variable). They are no part of a configuration,
    /// and the links on both sides are still tested against each other.
    pub locked: Vec<(String, f64)>,
    /// Named sets of joints, such as an SRDF's groups.
    pub groups: Vec<Group>,
    /// Named values of joints, such as an SRDF's group states or MJCF's keyframes.
    pub states: Vec<State>,
    /// The name and kind of an SRDF's planar or floating virtual joint. The root stays at the origin until
    /// [`Robot::on_virtual_joint`](crate::Robot::on_virtual_joint) applies it.
    pub virtual_joint: Option<(String, JointKind)>,
    /// The planar joints that cannot slide sideways: those whose `motion_model` in an SRDF is `diff_drive`.
    pub differential_drives: Vec<String>,
    /// What was odd about the robot's files. Each becomes one of its warnings.
    pub notes: Vec<String>,
}

impl Description {
    /// A robot with no links yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            links: Vec::new(),
            joints: Vec::new(),
            allowed: Vec::new(),
            allow_adjacent: true,
            locked: Vec::new(),
            groups: Vec::new(),
            states: Vec::new(),
            virtual_joint: None,
            differential_drives: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// The robot on a base that moves: a new joint called `name`, usually [planar](JointKind::Planar) or
    /// [floating](JointKind::Floating), holds the root to a new link `name/origin`. Its values come first.
    /// It takes the place of any [virtual joint](Self::virtual_joint).
    #[must_use]
    pub fn on_moving_base(mut self, name: &str, kind: JointKind) -> Self {
        let children: std::collections::HashSet<_> = self.joints.iter().map(|joint| &joint.child).collect();
        if let Some(root) = self.links.iter().find(|link| !children.contains(&link.name)) {
            let origin = Link::new(format!("{name}/origin"));
            self.joints
                .insert(0, Joint::new(name, kind, &origin.name, &root.name).with_axis([0.0, 0.0, 1.0]));
            self.links.push(origin);
            self.virtual_joint = None;
        }
        self
    }
}

/// A named set of joints.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Group {
    /// Unique among the groups.
    pub name: String,
    /// The names of its joints.
    pub joints: Vec<String>,
}

impl Group {
    /// A group of these joints.
    pub fn new(name: impl Into<String>, joints: Vec<String>) -> Self {
        Self { name: name.into(), joints }
    }
}

/// Named values for some of the joints.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// Several groups may each have a state of one name.
    pub name: String,
    /// The group that it is for, or empty.
    pub group: String,
    /// By the name of their [`Variable`](crate::Variable).
    pub values: Vec<(String, f64)>,
}

impl State {
    /// A state with these values.
    pub fn new(name: impl Into<String>, group: impl Into<String>, values: Vec<(String, f64)>) -> Self {
        Self { name: name.into(), group: group.into(), values }
    }
}

/// A rigid part.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Link {
    /// Unique among the links.
    pub name: String,
    /// What can touch.
    pub colliders: Vec<Collider>,
    /// Whether there is something to draw. If there is, and no collider, the robot has a warning.
    pub has_visual: bool,
    /// Whether it is the surroundings, as MJCF's world body is. It and each tree of links that hangs from it then
    /// count as robots of their own: the self clearance and the switch for self collision do not reach between them.
    pub is_world: bool,
}

impl Link {
    /// A link with no geometry.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), colliders: Vec::new(), has_visual: false, is_world: false }
    }

    /// The link with one more collider.
    #[must_use]
    pub fn with(mut self, geometry: Geometry, origin: Origin) -> Self {
        self.colliders.push(Collider { geometry, origin });
        self
    }
}

/// A shape in a link's frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Collider {
    /// The shape.
    pub geometry: Geometry,
    /// Its pose in the link's frame.
    pub origin: Origin,
}

/// The shapes of links. All but a hull and a mesh are centred on their origin, and their axis is z.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are those of the constructors of `Shape`")]
pub enum Geometry {
    /// As [`Shape::cuboid`].
    Box { half_extents: [f64; 3] },
    /// As [`Shape::ball`].
    Sphere { radius: f64 },
    /// As [`Shape::cylinder`].
    Cylinder { radius: f64, half_height: f64 },
    /// As [`Shape::capsule`].
    Capsule { radius: f64, half_height: f64 },
    /// As [`Shape::ellipsoid`].
    Ellipsoid { radii: [f64; 3] },
    /// As [`Shape::hull`].
    Hull { points: Vec<[f64; 3]> },
    /// Triangles, already scaled. Their inside counts too.
    Mesh(Mesh),
}

impl Geometry {
    /// The shape that is tested.
    pub fn shape(&self) -> styk::Result<Shape> {
        match *self {
            Self::Box { half_extents } => Shape::cuboid(half_extents),
            Self::Sphere { radius } => Shape::ball(radius),
            Self::Cylinder { radius, half_height } => Shape::cylinder(radius, half_height),
            Self::Capsule { radius, half_height } => Shape::capsule(radius, half_height),
            Self::Ellipsoid { radii } => Shape::ellipsoid(radii),
            Self::Hull { ref points } => Shape::hull(points.iter().copied()),
            Self::Mesh(ref mesh) => Ok(mesh.clone().solid().into()),
        }
    }
}

/// A pose as URDF writes it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(clippy::exhaustive_structs, reason = "it can hold any pose")]
pub struct Origin {
    /// The position.
    pub xyz: [f64; 3],
    /// Roll about x, then pitch about y, then yaw about z, all fixed axes, in radians.
    pub rpy: [f64; 3],
}

impl Origin {
    /// A translation.
    pub fn at(xyz: impl Into<[f64; 3]>) -> Self {
        Self { xyz: xyz.into(), rpy: [0.0; 3] }
    }

    /// The same pose, to within rounding.
    pub fn of(pose: Pose) -> Self {
        // Pitch and roll are read from what is left once the yaw is undone, which stays accurate at gimbal lock.
        let [x, y, z] = pose.rotation();
        let yaw = libm::atan2(y[0], x[0]);
        let (sin, cos) = libm::sincos(yaw);
        let roll = libm::atan2(sin * x[2] - cos * y[2], cos * y[1] - sin * x[1]);
        Self { xyz: pose.position(), rpy: [roll, libm::atan2(-z[0], cos * x[0] + sin * y[0]), yaw] }
    }

    /// The same as a [`Pose`].
    pub fn pose(&self) -> styk::Result<Pose> {
        Pose::from_rpy(self.xyz, self.rpy)
    }
}

/// How a link hangs from another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// Unique among the joints.
    pub name: String,
    /// How it moves.
    pub kind: JointKind,
    /// The link nearer to the root.
    pub parent: String,
    /// The link that it moves.
    pub child: String,
    /// The child's pose in the parent's frame when the joint is at 0.
    pub origin: Origin,
    /// In the child's frame, of any length but zero. It starts as x, or as z for a planar joint.
    pub axis: [f64; 3],
    /// The least and greatest value. Going past them is warned of, and checked all the same.
    pub limits: Option<[f64; 2]>,
    /// The joint that this one follows. It then has no value of its own.
    pub mimic: Option<Mimic>,
}

impl Joint {
    /// A joint at the parent's origin, with no limits.
    pub fn new(name: &str, kind: JointKind, parent: &str, child: &str) -> Self {
        let (name, parent, child) = (name.into(), parent.into(), child.into());
        Self {
            name,
            kind,
            parent,
            child,
            origin: Origin::default(),
            axis: if kind == JointKind::Planar { [0.0, 0.0, 1.0] } else { [1.0, 0.0, 0.0] },
            limits: None,
            mimic: None,
        }
    }

    /// Sets [`Self::origin`].
    #[must_use]
    pub fn with_origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// Sets [`Self::axis`].
    #[must_use]
    pub fn with_axis(self, axis: impl Into<[f64; 3]>) -> Self {
        Self { axis: axis.into(), ..self }
    }

    /// Sets [`Self::limits`].
    #[must_use]
    pub fn with_limits(self, lower: f64, upper: f64) -> Self {
        Self { limits: Some([lower, upper]), ..self }
    }

    /// Sets [`Self::mimic`].
    #[must_use]
    pub fn following(self, leader: &str, multiplier: f64, offset: f64) -> Self {
        Self { mimic: Some(Mimic { leader: leader.into(), multiplier, offset }), ..self }
    }
}

/// The ways in which a joint can move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointKind {
    /// Not at all.
    Fixed,
    /// About its axis, by an angle in radians. One with no limits is URDF's `continuous`.
    Revolute,
    /// Along its axis.
    Prismatic,
    /// Across its axis and about it, with the values `NAME/x`, `NAME/y` and `NAME/theta`.
    /// For the axis z the first two are along x and y; for x, along −z and y; for y, along x and −z.
    Planar,
    /// Freely, with the values `NAME/x`, `/y`, `/z`, `/roll`, `/pitch` and `/yaw`, as in an [`Origin`].
    Floating,
    /// About its origin, with the values `NAME/roll`, `/pitch` and `/yaw`.
    Ball,
}

impl JointKind {
    /// What follows a joint's name in the name of each of its values, and whether that value is an angle.
    pub fn values(self) -> &'static [(&'static str, bool)] {
        const POSE: &[(&str, bool)] =
            &[("/x", false), ("/y", false), ("/z", false), ("/roll", true), ("/pitch", true), ("/yaw", true)];
        match self {
            Self::Fixed => &[],
            Self::Revolute => &[("", true)],
            Self::Prismatic => &[("", false)],
            Self::Planar => &[("/x", false), ("/y", false), ("/theta", true)],
            Self::Floating => POSE,
            Self::Ball => &POSE[3..],
        }
    }
}

/// Makes a joint's value `multiplier` × the leader's + `offset`.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the formula says what the fields are")]
#[non_exhaustive]
pub struct Mimic {
    pub leader: String,
    pub multiplier: f64,
    pub offset: f64,
}
