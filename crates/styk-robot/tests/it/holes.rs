//! Small bodies that go into a box through its missing side, and touch no triangle. The solid ends in that side's plane.

use styk::{Mesh, Pose, Shape};
use styk_oracle::Rng;
use styk_robot::{Checker, Description, Geometry, Joint, JointKind, Link, Origin, Outcome, Relation, Robot};

use crate::{checker_of, contact, for_seeds};

/// A cube about the origin, without its side at x = `half`.
fn open_box(half: f64) -> Mesh {
    let cube = Shape::cuboid([half; 3]).unwrap().tessellated(0.0).unwrap();
    let is_kept = |corners: &[u32; 3]| corners.iter().any(|&it| cube.vertices()[it as usize][0] < 0.0);
    Mesh::new(cube.vertices().to_vec(), cube.triangles().iter().copied().filter(is_kept).collect()).unwrap()
}

/// A link that slides along x, or that swings 10 from the z axis, so that it starts off along x.
fn carrier(geometry: Geometry, turns: bool) -> Description {
    let mut robot = Description::new("carrier");
    let (joint, place) = match turns {
        true => (Joint::new("j", JointKind::Revolute, "base", "link").with_axis([0.0, 0.0, 1.0]), -10.0),
        false => (Joint::new("j", JointKind::Prismatic, "base", "link").with_axis([1.0, 0.0, 0.0]), 0.0),
    };
    robot.links = vec![Link::new("base"), Link::new("link").with(geometry, Origin::at([0.0, place, 0.0]))];
    robot.joints = vec![joint.with_origin(Origin::at([0.0, -place, 0.0]))];
    robot
}

fn speck(rng: &mut Rng) -> Shape {
    let size = rng.pick(&[1e-4, 0.02]);
    let grain = Shape::cuboid([size; 3]).unwrap();
    let cloud = Shape::point_cloud(vec![[0.0; 3], [0.1, 0.0, 0.0], [9.0, 9.0, 9.0]], size).unwrap();
    rng.pick(&[
        Shape::point(),
        Shape::ball(size).unwrap(),
        grain.tessellated(0.0).unwrap().into(),
        grain,
        cloud,
    ])
}

/// The speck is outside at the value 0, goes in between `early` and `late`, and is inside at `end`.
fn check(checker: &Checker, end: f64, [early, late]: [f64; 2]) {
    assert_eq!([0.0, end].map(|value| checker.collides(&[value]).unwrap()), [false, true]);
    let found = contact(checker.first_contact(&[0.0], &[end]));
    let value = found.time * end;
    assert!((early.min(late)..=early.max(late)).contains(&value), "{found:?}");
    assert_eq!([0.0, 1e-5].map(|more| checker.collides(&[value + more * end]).unwrap()), [false, true]);
    assert!(found.distance == 0.0 && found.normal[0].abs() > 0.9, "{found:?}");
    assert_eq!(checker.is_motion_free(&[0.0], &[end]), Ok(false));
    assert_eq!(checker.first_contact(&[0.0], &[0.999 * value]), Ok(Outcome::Free));
}

#[test]
fn a_link_scoops_up_nothing_unseen() {
    for_seeds(40, |rng| {
        let ([y, z], turns, x) = (rng.point::<2>(0.4), rng.below(2) == 0, rng.between(1.2, 2.0));
        let mut checker = checker_of(carrier(Geometry::Mesh(open_box(1.0)), turns));
        checker.add_obstacle("speck", speck(rng), Pose::at([x, y, z]).unwrap()).unwrap();
        // The joint's value at which the speck's middle is so far along the link's x.
        let (angle, radius) = (x.atan2(10.0 - y), x.hypot(10.0 - y));
        let at = |along: f64| if turns { angle - (along / radius).asin() } else { x - along };
        check(&checker, at(rng.between(0.0, 0.8)), [at(1.03), at(0.97)]);
    });
}

#[test]
fn a_link_enters_no_open_solid_unseen() {
    for_seeds(20, |rng| {
        let ([y, z], x, is_carried) = (rng.point::<2>(0.4), rng.between(1.2, 2.0), rng.below(2) == 0);
        let (container, ball) = (open_box(1.0).solid(), Geometry::Sphere { radius: rng.pick(&[1e-4, 0.1]) });
        let mut checker = checker_of(carrier(ball, false));
        if is_carried {
            checker.attach("cup", "link", container, Pose::at([-x, y + 5.0, z]).unwrap()).unwrap();
            checker.add_obstacle("speck", speck(rng), Pose::at([0.0, 5.0, 0.0]).unwrap()).unwrap();
            check(&checker, x - 0.5, [x - 1.03, x - 0.97]);
        } else {
            checker.add_obstacle("cup", container, Pose::at([-x, y, z]).unwrap()).unwrap();
            check(&checker, 0.5 - x, [1.00001 - x, 0.99999 - x]);
        }
    });
}

#[test]
fn a_dip_through_a_hole_is_the_least_clearance() {
    for_seeds(12, |rng| {
        // The speck is inside only within `reach` radians of the angle 0, which no sample need hit.
        let (reach, mut robot) = (rng.between(0.01, 0.05), carrier(Geometry::Mesh(open_box(1.0)), true));
        robot.links[1] = Link::new("link").with(Geometry::Mesh(open_box(1.0)), Origin::at([-3.0, 0.0, 0.0]));
        robot.joints[0].origin = Origin::default();
        let mut checker = checker_of(robot);
        checker
            .add_obstacle("speck", Shape::point(), Pose::at([-2.0 / reach.cos(), 0.0, 0.0]).unwrap())
            .unwrap();
        let (from, to) = ([-rng.between(0.3, 0.4)], [rng.between(0.06, 0.2)]);
        let time = (-reach - from[0]) / (to[0] - from[0]);
        assert!((time - 1e-3..=time).contains(&contact(checker.first_contact(&from, &to)).time));
        let least = checker.least_clearance(&[from, to], 1e-3).unwrap().unwrap();
        assert_eq!((least.distance, least.lower), (0.0, 0.0));
        let near = checker.motion_distances(&from, &to, 0.01, 1e-3).unwrap();
        assert!(near.iter().next().is_some_and(|pair| pair.distance <= 0.0 && pair.lower <= 0.0));
    });
}

#[test]
fn a_survey_proves_nothing_across_a_hole() {
    for (travel, expected) in [(0.19, Relation::NeverProven), (0.2001, Relation::Sometimes)] {
        let mut robot = carrier(Geometry::Mesh(open_box(1.0)), false);
        robot.links[0] =
            Link::new("base").with(Geometry::Sphere { radius: 0.01 }, Origin::at([1.2, 0.0, 0.0]));
        (robot.joints[0].limits, robot.allow_adjacent) = (Some([-0.1, travel]), false);
        assert_eq!(Robot::new(robot).unwrap().survey(1).unwrap()[0].relation, expected);
    }
}

#[test]
fn a_mesh_with_cracks_small_holes_or_a_fin_buries_a_link() {
    for_seeds(12, |rng| {
        let (mut vertices, mut triangles) = styk_oracle::meshes::bumpy_sphere(rng, 12, 0.02);
        let (odd, next) = (rng.below(triangles.len()), vertices.len() as u32);
        match rng.below(3) {
            0 => (0..9).for_each(|_| _ = triangles.swap_remove(rng.below(triangles.len()))),
            1 => {
                vertices.push(vertices[triangles[odd][0] as usize].map(|x| x * 1.0001));
                triangles[odd][0] = next;
            }
            _ => {
                vertices.extend([[2.0, 0.0, 0.0], [3.0, 0.0, 0.0], [2.0, 1.0, 0.0]]);
                triangles.push([next, next + 1, next + 2]);
            }
        }
        let mesh = Mesh::new(vertices, triangles).unwrap();
        assert!(!mesh.report().closed);
        for (mesh, is_buried) in [(mesh.clone().hollow(), false), (mesh, true)] {
            let mut checker = checker_of(carrier(Geometry::Sphere { radius: 0.1 }, false));
            checker.add_obstacle("scan", mesh, Pose::at(rng.point::<3>(0.2)).unwrap()).unwrap();
            assert_eq!(checker.is_motion_free(&[0.0], &[0.1]), Ok(!is_buried));
            assert_eq!(checker.obstacle_warning(["scan"]), None);
        }
    });
}
