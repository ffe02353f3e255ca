//! The features of a convex shape that gentle ground can touch first, in a frame whose z axis is up.
//!
//! Those of a polytope are lowest along some direction within θ of z. They are found from the lowest vertex, along
//! the edges that are within θ of level. Vertices that may be within the margin are taken too.

use std::ops::Range;

use crate::convex::{Convex, Core, Faceted, RIM_CORNERS, SIDE_ENDS, circle_directions};
use crate::math::{Isometry, Mat3, Vec3, max, unit};

/// The cosine of the largest θ, which is 3.4°.
pub(super) const GENTLE: f64 = 0.9982;

#[derive(Clone, Copy, Default)]
pub(super) enum Form {
    #[default]
    Polytope,
    /// A cylinder's cap, which is level and about the origin. Its corners are some points of its rim.
    Cap { radius: f64, number: u32 },
    /// A cylinder's axis, of this direction, which stands for its side.
    Axis { radius: f64, direction: Vec3 },
}

pub(super) struct Corner {
    pub point: Vec3,
    pub number: u32,
}

pub(super) struct Face {
    pub number: u32,
    pub normal: Vec3,
    pub ring: Range<usize>,
}

#[derive(Default)]
pub(super) struct Underside {
    pub form: Form,
    /// By which the corners, edges and faces are grown.
    pub radius: f64,
    pub corners: Vec<Corner>,
    pub edges: Vec<[usize; 2]>,
    pub faces: Vec<Face>,
    /// The corners of the faces.
    pub rings: Vec<Vec3>,
}

impl Underside {
    pub const MOST_CORNERS: usize = 32;

    /// Chooses the form and gives the frame, in that of `pose`. `lowest` is the core's along `up`.
    #[inline]
    pub fn place(&mut self, convex: &Convex, pose: &Isometry, up: Vec3, lowest: Vec3) -> Option<Isometry> {
        let (u, v) = up.any_orthonormal_pair();
        let frame = Isometry { rotation: Mat3::from_cols(u, v, up), translation: lowest };
        (self.form, self.radius) = (Form::Polytope, convex.radius);
        let Core::Cylinder { radius, half_height } = convex.core else {
            return matches!(convex.core, Core::Cuboid(_) | Core::Hull(_) | Core::Triangle(_))
                .then_some(frame);
        };
        let (axis, x) =
            (pose.rotation.z_axis * 1f64.copysign(pose.rotation.z_axis.dot(up)), pose.rotation.x_axis);
        let translation = pose.translation - axis * half_height;
        if axis.dot(up) >= GENTLE {
            self.form = Form::Cap { radius, number: u32::from(pose.rotation.z_axis.dot(up) > 0.0) };
            return Some(Isometry { rotation: Mat3::from_cols(x, axis.cross(x), axis), translation });
        }
        (self.form, self.radius) =
            (Form::Axis { radius, direction: frame.unrotate(axis) }, convex.radius + radius);
        (axis.cross(up).length() >= GENTLE).then_some(Isometry { translation, ..frame })
    }

    /// How much lower than the shape it can be, along directions that have this cosine with z.
    #[inline]
    pub fn error(&self, cosine: f64) -> f64 {
        let Form::Axis { radius, direction } = self.form else { return 0.0 };
        let sine = direction.z.abs() + max(1.0 - cosine * cosine, 0.0).sqrt();
        0.5 * radius * sine * sine
    }

    /// From one of its points to the shape's surface, where that faces away from `normal`.
    #[inline]
    pub fn to_surface(&self, normal: Vec3, margin: f64) -> Vec3 {
        let Form::Axis { radius, direction } = self.form else { return normal * -margin };
        unit(normal.reject_from_normalized(direction)).unwrap_or(normal) * -radius - normal * margin
    }

    /// Lists the features of a shape at `pose` in the frame. `slope` is tan θ, and corners up to `height` over the
    /// origin are within the margin. `None` if they are too many.
    pub fn spread(&mut self, convex: &Convex, pose: &Isometry, slope: f64, height: f64) -> Option<()> {
        self.corners.clear();
        self.edges.clear();
        self.faces.clear();
        self.rings.clear();
        match self.form {
            Form::Polytope => return self.spread_polytope(&Faceted::of(&convex.core)?, pose, slope, height),
            Form::Cap { radius, number } => {
                let rim = circle_directions().zip(number * RIM_CORNERS..).step_by(2);
                let place = |x: f64, y: f64| Vec3::new(x, if number == 0 { -y } else { y }, 0.0) * radius;
                self.corners.extend(rim.map(|(at, number)| Corner { point: place(at.x, at.y), number }));
            }
            Form::Axis { .. } => {
                let end = |end: usize| pose.apply(Vec3::Z * convex.half.z * [1.0, -1.0][end]);
                self.corners.extend((0..2).map(|at| Corner { point: end(at), number: SIDE_ENDS[at] }));
                self.edges.push([0, 1]);
            }
        }
        Some(())
    }

    #[inline]
    fn spread_polytope(&mut self, core: &Faceted, pose: &Isometry, slope: f64, height: f64) -> Option<()> {
        let Self { corners, edges, faces, rings, .. } = self;
        let is_below =
            |rise: f64, run: Vec3| rise * rise.abs() <= slope * slope * run.truncate().length_squared();
        let lowest = core.top(-pose.rotation.row(2));
        corners.push(Corner { point: pose.apply(core.vertex(lowest)), number: lowest });
        let mut own = 0;
        while let Some(&Corner { point: from, number }) = corners.get(own) {
            core.each_neighbour(number, |number| {
                let point = pose.apply(core.vertex(number));
                let is_wanted =
                    is_below((point.z - from.z).abs(), point - from) | is_below(point.z - height, point);
                if is_wanted && corners.len() <= Self::MOST_CORNERS {
                    let other = corners.iter().position(|it| it.number == number).unwrap_or_else(|| {
                        corners.push(Corner { point, number });
                        corners.len() - 1
                    });
                    edges.extend((other > own).then_some([own, other]));
                }
            });
            own += 1;
        }
        if corners.len() > Self::MOST_CORNERS {
            return None;
        }
        // Without a loop of edges there is no face.
        for &[from, to] in edges.iter().filter(|_| edges.len() >= corners.len()) {
            for number in core.faces_at([corners[from].number, corners[to].number]).into_iter().flatten() {
                if faces.iter().any(|face| face.number == number) {
                    continue;
                }
                let (normal, start) = (pose.rotate(core.normal(number)), rings.len());
                if normal.z < -FACING && core.corners(number).len() <= corners.len() {
                    rings.extend(core.corners(number).iter().map(|&corner| pose.apply(core.vertex(corner))));
                    faces.push(Face { number, normal, ring: start..rings.len() });
                }
            }
        }
        Some(())
    }
}

/// A face whose normal has a lesser cosine with the way down is too steep to be touched first.
const FACING: f64 = 0.9;
