//! Least-squares fits of surfaces of revolution to vertices: a linear first guess, and then Gauss–Newton steps
//! on the true distances.

use super::revolved::{Profile, Revolved};
use crate::math::{Mat3, Vec2, Vec3, max, unit};

/// From a first guess on exact data the steps converge quadratically.
const MOST_STEPS: usize = 10;

/// A cylinder, or else a cone, near these corners of facets with these normals.
pub(super) fn guess_ruled(points: &[Vec3], normals: &[Vec3], is_tapered: bool) -> Option<Revolved> {
    // A cylinder's normals are square to its axis, and a cone's are all at one angle to it.
    let middle = if is_tapered { mean(normals) } else { Vec3::ZERO };
    let axis = plane_normal(normals, middle)?;
    let ((u, v), center) = (axis.any_orthonormal_pair(), mean(points));
    // The squared distance from the axis is a quadratic in the height.
    let [x, y, ..] = least_squares(points.iter().map(|&point| {
        let [x, y, z] = [u, v, axis].map(|direction| direction.dot(point - center));
        let z = if is_tapered { z } else { 0.0 };
        ([2.0 * x, 2.0 * y, 1.0, z, z * z], x * x + y * y)
    }))?;
    let origin = center + u * x + v * y;
    let (sine, side) = (middle.dot(axis), mean(normals).dot(center - origin).signum());
    let normal = Vec2::new((1.0 - sine * sine).sqrt(), sine * side);
    let through_origin = Revolved { origin, axis, profile: Profile::Line { normal, offset: 0.0 }, sign: 1.0 };
    let offset =
        points.iter().map(|&point| through_origin.distance(point)).sum::<f64>() / points.len() as f64;
    Some(Revolved { profile: Profile::Line { normal, offset }, ..through_origin })
}

pub(super) fn guess_sphere(points: &[Vec3]) -> Option<Revolved> {
    let center = mean(points);
    let offsets = points.iter().map(|&point| point - center);
    let [x, y, z, rest] =
        least_squares(offsets.map(|p| ((2.0 * p).extend(1.0).to_array(), p.length_squared())))?;
    let offset = Vec3::new(x, y, z);
    let profile = Profile::Circle { major: 0.0, radius: (rest + offset.length_squared()).sqrt() };
    Some(Revolved { origin: center + offset, axis: Vec3::Z, profile, sign: 1.0 })
}

/// The torus or the sphere through three points, about the axis of `band`.
pub(super) fn guess_torus(band: &Revolved, points: [Vec3; 3]) -> Option<Revolved> {
    /// A major radius below this share of the minor one is a sphere's, and only rounding.
    const SPHERICAL: f64 = 1e-3;
    let [a, b, c] = points.map(|point| band.meridian(point).place);
    let (e, f) = (b - a, c - a);
    let offset = (f * e.length_squared() - e * f.length_squared()).perp() / (2.0 * f.perp_dot(e));
    let (center, radius) = (a + offset, offset.length());
    let major = if center.x.abs() < SPHERICAL * radius { 0.0 } else { center.x };
    let origin = band.origin + band.axis * center.y;
    radius.is_finite().then_some(Revolved { origin, profile: Profile::Circle { major, radius }, ..*band })
}

/// The torus through points in no order. Its quartic is linear in 13 numbers, which give the centre and the axis.
pub(super) fn guess_scattered_torus(points: &[Vec3]) -> Option<Revolved> {
    points.get(15)?;
    let center = mean(points);
    let size = points.iter().map(|point| point.distance(center)).fold(0.0, max);
    let scaled = points.iter().map(|&point| (point - center) / size);
    let [a, b, c, xx, yy, zz, xy, xz, yz, ..] = least_squares(scaled.clone().map(|point| {
        let ([x, y, z], q) = (point.to_array(), point.length_squared());
        let (xy, xz, yz) = (2.0 * x * y, 2.0 * x * z, 2.0 * y * z);
        ([q * x, q * y, q * z, x * x, y * y, z * z, xy, xz, yz, x, y, z, 1.0], -q * q)
    }))?;
    let origin = Vec3::new(a, b, c) / -4.0;
    // About the centre, the quadratic part is a multiple of the identity plus one of the axis times itself.
    let form = Mat3::from_cols_array(&[xx, xy, xz, xy, yy, yz, xz, yz, zz])
        - Mat3::from_cols(origin * origin.x, origin * origin.y, origin * origin.z) * 4.0;
    let form = form - Mat3::IDENTITY * ((form.x_axis.x + form.y_axis.y + form.z_axis.z) / 3.0);
    let form = form + Mat3::IDENTITY * (form.to_cols_array().iter().map(|x| x * x).sum::<f64>() / 6.0).sqrt();
    let columns = [form.x_axis, form.y_axis, form.z_axis].into_iter();
    let axis = unit(columns.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?)?;
    let [major, height, rest] = least_squares(scaled.map(|point| {
        let (offset, height) = (point - origin, (point - origin).dot(axis));
        ([2.0 * (offset - axis * height).length(), 2.0 * height, 1.0], offset.length_squared())
    }))?;
    let radius = (rest + major * major + height * height).sqrt() * size;
    let (origin, profile) =
        (center + (origin + axis * height) * size, Profile::Circle { major: major * size, radius });
    radius.is_finite().then_some(Revolved { origin, axis, profile, sign: 1.0 })
}

impl Revolved {
    /// The surface of the same kind that fits the points best, and the largest distance of one from it. It
    /// stops once that is below `enough`.
    pub(super) fn refined(self, points: &[Vec3], enough: f64) -> (Self, f64) {
        let residual = |surface: &Self| points.iter().map(|&p| surface.distance(p).abs()).fold(0.0, max);
        let (mut current, mut best, mut stalls) = (self, (self, f64::INFINITY), 0);
        for _ in 0..MOST_STEPS {
            let error = residual(&current);
            stalls += usize::from(error > 0.7 * best.1) + usize::from((0.7..1.4).contains(&(error / best.1)));
            if error < best.1 {
                best = (current, error);
            }
            let Some(next) = (error > enough && stalls < 2).then(|| current.stepped(points)).flatten() else {
                break;
            };
            current = next;
        }
        best
    }

    /// The unknowns are a shift, a tilt of the axis, and the profile's two numbers. Those that do not change
    /// a surface of this kind, or would change its kind, get a zero column.
    fn stepped(&self, points: &[Vec3]) -> Option<Self> {
        let (u, v) = self.axis.any_orthonormal_pair();
        let [x, y, z, tilt_u, tilt_v, first, second] = least_squares(points.iter().map(|&point| {
            let at = self.meridian(point);
            let gradient = self.outward(&at) * self.sign;
            let torque = if self.is_sphere() { Vec3::ZERO } else { (point - self.origin).cross(gradient) };
            let (along, first) = match self.profile {
                Profile::Line { normal: Vec2::X, .. } => (0.0, 0.0),
                Profile::Line { normal, .. } => (0.0, -normal.perp().dot(at.place)),
                Profile::Circle { major: 0.0, .. } => (at.gradient.y, 0.0),
                Profile::Circle { .. } => (at.gradient.y, at.gradient.x),
            };
            ([gradient.dot(u), gradient.dot(v), along, torque.dot(u), torque.dot(v), first, 1.0], at.distance)
        }))?;
        let profile = match self.profile {
            Profile::Line { normal, offset } => Profile::Line {
                normal: (normal + normal.perp() * first).normalize(),
                offset: offset + second,
            },
            Profile::Circle { major, radius } => {
                Profile::Circle { major: major + first, radius: radius + second }
            }
        };
        let axis = unit(self.axis + (u * tilt_u + v * tilt_v).cross(self.axis))?;
        Some(Self { origin: self.origin + u * x + v * y + self.axis * z, axis, profile, ..*self })
    }
}

pub(super) fn mean(vectors: &[Vec3]) -> Vec3 {
    vectors.iter().sum::<Vec3>() / vectors.len() as f64
}

/// The normal of the plane through `origin` that fits the points best: the eigenvector of their scatter matrix
/// with the least eigenvalue, by two steps of inverse iteration.
pub(super) fn plane_normal(points: &[Vec3], origin: Vec3) -> Option<Vec3> {
    let outer = |v: Vec3| Mat3::from_cols(v * v.x, v * v.y, v * v.z);
    let Mat3 { x_axis: x, y_axis: y, z_axis: z } = points.iter().map(|&point| outer(point - origin)).sum();
    let columns = [y.cross(z), z.cross(x), x.cross(y)];
    let longest = columns.into_iter().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
    unit(Mat3::from_cols(columns[0], columns[1], columns[2]) * unit(longest)?)
}

/// The x with the least sum of (row·x − value)², by the normal equations. A little damping settles the
/// unknowns that the rows leave open, at 0. `None` unless it is finite.
fn least_squares<const N: usize>(rows: impl Iterator<Item = ([f64; N], f64)>) -> Option<[f64; N]> {
    const DAMPING: f64 = 1e-13;
    let (mut upper, mut x) = ([[0.0; N]; N], [0.0; N]);
    for (row, value) in rows {
        for i in 0..N {
            x[i] += row[i] * value;
            (i..N).for_each(|j| upper[i][j] += row[i] * row[j]);
        }
    }
    (0..N).for_each(|i| upper[i][i] += DAMPING * upper[i][i] + f64::MIN_POSITIVE);
    for i in 0..N {
        for k in i + 1..N {
            let factor = upper[i][k] / upper[i][i];
            x[k] -= factor * x[i];
            (k..N).for_each(|j| upper[k][j] -= factor * upper[i][j]);
        }
    }
    for i in (0..N).rev() {
        x[i] = (x[i] - (i + 1..N).map(|j| upper[i][j] * x[j]).sum::<f64>()) / upper[i][i];
    }
    x.iter().all(|x| x.is_finite()).then_some(x)
}
