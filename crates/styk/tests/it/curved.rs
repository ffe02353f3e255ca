//! Cylinders, cones and ellipsoids against their closed forms.

use std::array::from_fn;

use styk::{Pose, Shape};
use styk_oracle::{Hull, Rng};

use crate::bodies::{Place, Placed, Setting};
use crate::checks::{assert_near, check_consistent, check_swapped, check_verdicts, for_seeds};
use crate::vectors::{dot, length, times};

/// The accuracy promised for curved bodies that are apart, as a share of their size.
const ACCURACY: f64 = 1e-6;

/// How far apart the bounds may be where curved bodies overlap, as a share of their size.
const DEPTH_BOUNDS: f64 = 1e-2;

#[derive(Clone, Copy, Debug)]
enum Curved {
    /// A solid of revolution about z, with these radii at its bottom and top.
    Turned {
        radii: [f64; 2],
        half_height: f64,
    },
    Ellipsoid([f64; 3]),
}

impl Curved {
    fn random(rng: &mut Rng, scale: f64) -> Self {
        let sizes @ [radius, half_height, _] = from_fn(|_| rng.between(0.1, 1.0) * scale);
        let turned = |top| Self::Turned { radii: [radius, top], half_height };
        rng.pick(&[turned(radius), turned(0.0), Self::Ellipsoid(sizes)])
    }

    fn shape(self) -> Shape {
        match self {
            Self::Turned { radii: [radius, 0.0], half_height } => Shape::cone(radius, half_height),
            Self::Turned { radii: [radius, _], half_height } => Shape::cylinder(radius, half_height),
            Self::Ellipsoid(radii) => Shape::ellipsoid(radii),
        }
        .unwrap()
    }

    fn reach(self, place: &Place<3>, direction: [f64; 3]) -> f64 {
        let local @ [x, y, z] = place.unturned(direction);
        dot(direction, place.position)
            + match self {
                Self::Turned { radii: [bottom, top], half_height } => {
                    (bottom * x.hypot(y) - half_height * z).max(top * x.hypot(y) + half_height * z)
                }
                Self::Ellipsoid(radii) => length::<3>(from_fn(|i| radii[i] * local[i])),
            }
    }

    /// The signed distance to a local point; for an ellipsoid, a value of no greater magnitude.
    fn distance_to(self, point @ [x, y, z]: [f64; 3]) -> f64 {
        match self {
            Self::Turned { radii: [bottom, top], half_height: h } => {
                Hull::new(&[[-bottom, -h], [bottom, -h], [top, h], [-top, h]])
                    .distance_to([x.hypot(y), z])
                    .to_f64()
            }
            Self::Ellipsoid(radii @ [a, b, c]) => {
                (length::<3>(from_fn(|i| point[i] / radii[i])) - 1.0) * a.min(b).min(c)
            }
        }
    }
}

fn random_pair(rng: &mut Rng, setting: &Setting<3>) -> ([Curved; 2], [Placed<3>; 2]) {
    let forms = [(); 2].map(|()| Curved::random(rng, setting.scale));
    (forms, forms.map(|form| Placed { shape: form.shape(), place: setting.place(rng) }))
}

fn tolerance(setting: &Setting<3>, share: f64) -> f64 {
    share * 2.0 * setting.scale + setting.rounding()
}

/// Witnesses on the bodies bound a distance from above, and the gap along any line from below.
#[test]
fn witnesses_and_normal_prove_the_distance() {
    for_seeds(1000, |rng| {
        let setting = Setting::random(rng);
        let (forms, [a, b]) = random_pair(rng, &setting);
        let found = styk::distance(a.body(), b.body());
        let (case, near) = (&(&found, forms, a.place, b.place), tolerance(&setting, ACCURACY));
        let gap = |line| -forms[0].reach(&a.place, line) - forms[1].reach(&b.place, times(line, -1.0));
        let width = if found.distance > 0.0 { near } else { tolerance(&setting, DEPTH_BOUNDS / 2.0) };
        check_consistent(&found, width, case);
        assert_near(gap(found.normal), found.distance, 2.0 * near, case);
        assert_near(forms[0].distance_to(a.place.local(found.point_a)), 0.0, width, case);
        assert_near(forms[1].distance_to(b.place.local(found.point_b)), 0.0, width, case);
        let best = (0..200).map(|_| gap(rng.direction())).fold(gap(found.normal), f64::max);
        assert!(best <= found.upper + setting.rounding(), "a gap of {best:e} in {case:?}");
        assert!(best <= found.distance + 2.0 * near, "a gap of {best:e} in {case:?}");
        check_verdicts([a.body(), b.body()], found.distance, 2.0 * near, case);
    });
}

#[test]
fn a_point_on_the_axis_or_inside_gets_the_distance_to_the_profile() {
    for_seeds(600, |rng| {
        let setting = Setting::random(rng);
        let (form, place) = (Curved::random(rng, setting.scale), setting.place(rng));
        if let Curved::Turned { .. } = form {
            let point = place.pose().transform(times(setting.point(rng), rng.pick(&[0.25, 1.0])));
            let found =
                styk::distance(form.shape().at(place.pose()), Shape::point().at(Pose::at(point).unwrap()));
            let (expected, case) = (form.distance_to(place.local(point)), &(&found, form, place, point));
            assert_near(found.distance, expected, tolerance(&setting, ACCURACY), case);
            assert_near(expected.clamp(found.lower, found.upper), expected, setting.rounding(), case);
        }
    });
}

#[test]
fn concentric_round_bodies_do_not_stall_the_search() {
    let round = Shape::ellipsoid([1.0; 3]).unwrap();
    let tube = Shape::cylinder(1.0, 5.0).unwrap();
    for (a, b, size) in [(&round, &round, 2.0), (&tube, &tube, 10.0), (&round, &tube, 10.0)] {
        let found = styk::distance(a, b);
        assert!(found.lower <= -2.0 && -2.0 <= found.upper, "{found:?}");
        assert_near(found.distance, -2.0, size * ACCURACY, &found);
    }
}

#[test]
fn swapping_the_arguments_changes_no_bit() {
    for_seeds(200, |rng| {
        let setting = Setting::random(rng);
        let (forms, [a, b]) = random_pair(rng, &setting);
        check_swapped(a.body(), b.body(), &(forms, a.place, b.place));
    });
}

/// The gaps are 1e-5 of the small body, and so from 1e-9 to 1e-11 of the large one.
#[test]
fn a_small_body_near_a_large_one_does_not_touch_it() {
    for_seeds(200, |rng| {
        let (size, wide) = (rng.pick(&[1e-3, 1.0]), rng.pick(&[1e4, 1e6]));
        let (reach, turn) = (size * wide, Pose::from_rpy([0.0; 3], rng.point::<3>(3.0)).unwrap());
        let sheet = [[-reach, -reach, 0.0], [reach, -reach, 0.0], [0.0, reach, 0.0]];
        // Each has its top at this height.
        let floors = [
            (Shape::cylinder(reach, size).unwrap(), size),
            (Shape::cuboid([reach, reach, size]).unwrap(), size),
            (styk::Mesh::new(sheet.to_vec(), vec![[0, 1, 2]]).unwrap().into(), 0.0),
            (Shape::height_field(&[0.0; 4], 2, [reach; 2]).unwrap(), 0.0),
        ];
        let radii = [0.3 * size, 0.5 * size, size];
        let small = [
            Shape::ellipsoid(radii),
            Shape::cone(size, size),
            Shape::cylinder(size, size),
            Shape::cuboid(radii),
        ];
        for (small, (floor, top)) in small.iter().flat_map(|small| floors.iter().map(move |it| (small, it))) {
            let small = small.as_ref().unwrap();
            let lowest = small.at(turn).support_point([0.0, 0.0, -1.0]).unwrap()[2];
            let [x, y] = rng.point::<2>(0.2 * reach);
            for gap in [1e-5 * size, -1e-5 * size] {
                let body = small.at(turn.with_position([x, y, top + gap - lowest]).unwrap());
                assert_eq!(styk::intersects(floor, body), gap < 0.0, "{floor:?} {body:?}");
                let is_near = styk::within(floor, body, 0.5 * gap.abs()).unwrap();
                assert_eq!(is_near, gap < 0.0, "{floor:?} {body:?}");
            }
        }
    });
    for_seeds(200, |rng| {
        let (radius, way) = (rng.pick(&[1e2, 1e4]), rng.direction::<3>());
        let (globe, ball) = (Shape::ellipsoid([radius; 3]).unwrap(), Shape::ball(0.01).unwrap());
        for gap in [1e-7, -1e-7] {
            let body = ball.at(Pose::at(times(way, radius + 0.01 + gap)).unwrap());
            assert_eq!(styk::intersects(&globe, body), gap < 0.0, "{globe:?} {body:?}");
        }
    });
}
