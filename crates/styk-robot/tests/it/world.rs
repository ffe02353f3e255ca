//! Random robots among random obstacles, with brute force to check them by.

use styk::{Mesh, Pose, Shape};
use styk_oracle::{Rng, meshes};
use styk_robot::{Checker, Description, Geometry, Joint, JointKind, Link, Origin, Robot};

pub struct World {
    pub robot: Robot,
    pub checker: Checker,
    /// Each with the number of its link.
    colliders: Vec<(usize, Shape, Pose)>,
    obstacles: Vec<(Shape, Pose)>,
}

impl World {
    pub fn random(rng: &mut Rng) -> Self {
        let has_collider = |robot: &Description| robot.links.iter().any(|link| !link.colliders.is_empty());
        let description = std::iter::repeat_with(|| random_robot(rng)).find(has_collider).unwrap();
        let mut colliders = Vec::new();
        for (number, link) in description.links.iter().enumerate() {
            let posed = link
                .colliders
                .iter()
                .map(|it| (number, it.geometry.shape().unwrap(), it.origin.pose().unwrap()));
            colliders.extend(posed);
        }
        let robot = Robot::new(description).unwrap();
        let mut checker = crate::prepared(&robot);
        let obstacles = Vec::from_iter((0..1 + rng.below(4)).map(|_| random_obstacle(rng)));
        for (number, (shape, pose)) in obstacles.iter().enumerate() {
            checker.add_obstacle(&format!("obstacle {number}"), shape.clone(), *pose).unwrap();
        }
        Self { robot, checker, colliders, obstacles }
    }

    /// The same cell, with a robot whose approximations have not been built.
    pub fn fresh_checker(&self) -> Checker {
        let mut checker = Checker::new(&Robot::new(self.robot.description().clone()).unwrap());
        checker.set_wrap(styk_robot::Wrap::Never);
        for (number, (shape, pose)) in self.obstacles.iter().enumerate() {
            checker.add_obstacle(&format!("obstacle {number}"), shape.clone(), *pose).unwrap();
        }
        checker
    }

    pub fn configuration(&self, rng: &mut Rng) -> Vec<f64> {
        let reach = |is_angle| if is_angle { 3.0 } else { 0.4 };
        self.robot.variables().iter().map(|it| rng.between(-reach(it.is_angle), reach(it.is_angle))).collect()
    }

    /// Link k hangs from joint k − 1, and a mimic's leader comes before it.
    pub fn link_poses(&self, configuration: &[f64]) -> Vec<Pose> {
        let (mut poses, mut values, mut given) = (vec![Pose::IDENTITY], Vec::new(), configuration.iter());
        for joint in &self.robot.description().joints {
            let value = match &joint.mimic {
                _ if joint.kind == JointKind::Fixed => 0.0,
                Some(mimic) => mimic.multiplier * values[number(&mimic.leader)] + mimic.offset,
                None => *given.next().unwrap(),
            };
            values.push(value);
            let [x, y, z] = joint.axis;
            let motion = match joint.kind {
                JointKind::Prismatic => Pose::at([x * value, y * value, z * value]),
                _ => {
                    let (sin, cos) = f64::sin_cos(value / 2.0);
                    Pose::from_quaternion_xyzw([0.0; 3], [x * sin, y * sin, z * sin, cos])
                }
            };
            let at_rest = poses[number(&joint.parent)].compose(&joint.origin.pose().unwrap()).unwrap();
            poses.push(at_rest.compose(&motion.unwrap()).unwrap());
        }
        poses
    }

    /// The least distance over every pair that is to be tested, or `limit` if that is less.
    pub fn distance(&self, configuration: &[f64], limit: f64) -> f64 {
        let links = self.link_poses(configuration);
        let posed = |(link, shape, pose): &'_ (usize, Shape, Pose)| {
            (*link, shape.clone(), links[*link].compose(pose).unwrap())
        };
        let posed = Vec::from_iter(self.colliders.iter().map(posed));
        let mut least = limit;
        for (at, (link, shape, pose)) in posed.iter().enumerate() {
            let partners = posed[..at].iter().filter(|(other, ..)| self.is_tested(*other, *link));
            let partners = partners.map(|(_, shape, pose)| shape.at(*pose));
            for other in partners.chain(self.obstacles.iter().map(|(shape, pose)| shape.at(*pose))) {
                let query = styk::Query::new().accuracy(1e-10).max_distance(least.max(0.0));
                least = query
                    .distance(shape.at(*pose), other)
                    .unwrap()
                    .map_or(least, |gap| least.min(gap.distance));
            }
        }
        least
    }

    /// The two names of every pair of shapes, their distance, and whether they are tested by default.
    pub fn all_pairs(&self, configuration: &[f64]) -> Vec<([String; 2], f64, bool)> {
        let (links, mut pairs) = (self.link_poses(configuration), Vec::new());
        let posed = |at: usize| {
            let (link, shape, pose) = &self.colliders[at];
            (*link, shape.at(links[*link].compose(pose).unwrap()))
        };
        let distance = |a, b| styk::Query::new().accuracy(1e-10).distance(a, b).unwrap().unwrap().distance;
        for (at, (link, body)) in (0..self.colliders.len()).map(posed).enumerate() {
            for (other, earlier) in (0..at).map(posed).filter(|&(other, _)| other != link) {
                let names = [other, link].map(|link| link.to_string());
                pairs.push((names, distance(earlier, body), self.is_tested(other, link)));
            }
            for (number, (shape, pose)) in self.obstacles.iter().enumerate() {
                let names = [link.to_string(), format!("obstacle {number}")];
                pairs.push((names, distance(body, shape.at(*pose)), true));
            }
        }
        pairs
    }

    /// The tested pairs of shapes within a margin: their names, their numbers within those, and their signed distance.
    pub fn shape_pairs(&self, configuration: &[f64], margin: f64) -> Vec<([String; 2], [usize; 2], f64)> {
        let (links, mut shapes, mut pairs) = (self.link_poses(configuration), Vec::new(), Vec::new());
        for own in self.colliders.chunk_by(|a, b| a.0 == b.0) {
            for (part, (link, shape, pose)) in own.iter().enumerate() {
                shapes.push((
                    Some(*link),
                    link.to_string(),
                    part,
                    shape.clone(),
                    links[*link].compose(pose).unwrap(),
                ));
            }
        }
        for (number, (shape, pose)) in self.obstacles.iter().enumerate() {
            let members = shape.compound_parts().unwrap_or_else(|| vec![(shape.clone(), Pose::IDENTITY)]);
            for (part, (member, local)) in members.into_iter().enumerate() {
                shapes.push((
                    None,
                    format!("obstacle {number}"),
                    part,
                    member,
                    pose.compose(&local).unwrap(),
                ));
            }
        }
        for (at, b) in shapes.iter().enumerate() {
            for a in &shapes[..at] {
                if a.0.is_some_and(|link| b.0.is_none_or(|other| self.is_tested(link, other))) {
                    let query = styk::Query::new().signed(true).accuracy(1e-9).max_distance(margin);
                    let gap = query.distance(a.3.at(a.4), b.3.at(b.4)).unwrap();
                    pairs.extend(gap.map(|gap| ([a.1.clone(), b.1.clone()], [a.2, b.2], gap.distance)));
                }
            }
        }
        pairs
    }

    /// Adds an obstacle to the brute force alone, named as the next would be.
    pub fn expect_obstacle(&mut self, shape: Shape, pose: Pose) -> String {
        self.obstacles.push((shape, pose));
        format!("obstacle {}", self.obstacles.len() - 1)
    }

    /// Takes the obstacles from the checker and from the brute force.
    pub fn clear(&mut self) {
        for (number, _) in self.obstacles.drain(..).enumerate() {
            self.checker.remove(&format!("obstacle {number}")).unwrap();
        }
    }

    /// Of the last link that has a collider. The load is taken for a part of that link.
    pub fn attach(&mut self, shape: Shape, pose: Pose) {
        let link = self.colliders.last().unwrap().0;
        self.checker.attach("load", &link.to_string(), shape.clone(), pose).unwrap();
        for other in Vec::from_iter((0..link).filter(|&other| !self.is_tested(other, link))) {
            self.checker.allow("load", &other.to_string()).unwrap();
        }
        self.colliders.push((link, shape, pose));
    }

    /// The distance from a point to the nearest link.
    pub fn distance_to(&self, configuration: &[f64], point: [f64; 3]) -> f64 {
        let links = self.link_poses(configuration);
        let posed =
            self.colliders.iter().map(|(link, shape, pose)| shape.at(links[*link].compose(pose).unwrap()));
        posed.map(|body| styk::project(body, point).unwrap().distance).fold(f64::INFINITY, f64::min)
    }

    /// Not if the links between the two have no colliders and one joint moves, nor if no joint does.
    fn is_tested(&self, earlier: usize, later: usize) -> bool {
        let Description { links, joints, .. } = self.robot.description();
        let (mut ends, mut moving, mut is_parted) = ([earlier, later], 0, false);
        while ends[0] != ends[1] {
            let joint = &joints[ends[0].max(ends[1]) - 1];
            let parent = number(&joint.parent);
            moving += usize::from(joint.kind != JointKind::Fixed);
            is_parted |= parent != earlier && !links[parent].colliders.is_empty();
            ends = [ends[0].min(ends[1]), parent];
        }
        moving > usize::from(!is_parted)
    }
}

pub fn between(from: &[f64], to: &[f64], time: f64) -> Vec<f64> {
    from.iter().zip(to).map(|(from, to)| from + (to - from) * time).collect()
}

fn number(name: &str) -> usize {
    name.parse().unwrap()
}

fn random_robot(rng: &mut Rng) -> Description {
    use JointKind::{Fixed, Prismatic, Revolute};
    let mut robot = Description::new("random");
    for number in 0..3 + rng.below(5) {
        let link = Link::new(number.to_string());
        let link = (0..rng.pick(&[0, 1, 1, 1, 2]))
            .fold(link, |link, _| link.with(random_geometry(rng), random_origin(rng, 0.2)));
        robot.links.push(link);
        let Some(last) = number.checked_sub(1) else { continue };
        let parent = if rng.below(4) == 0 { rng.below(number) } else { last };
        let kind = rng.pick(&[Revolute, Revolute, Revolute, Revolute, Prismatic, Fixed]);
        let mut joint = Joint::new(&last.to_string(), kind, &parent.to_string(), &number.to_string());
        let leader =
            robot.joints.last().filter(|leader| leader.kind == kind && kind != Fixed && rng.below(4) == 0);
        if let Some(leader) = leader {
            joint = joint.following(&leader.name, rng.between(-2.0, 2.0), rng.between(-0.2, 0.2));
        }
        robot.joints.push(joint.with_axis(rng.direction::<3>()).with_origin(random_origin(rng, 0.4)));
    }
    robot
}

fn random_origin(rng: &mut Rng, reach: f64) -> Origin {
    Origin { xyz: rng.point(reach), rpy: rng.point(3.0) }
}

pub fn random_geometry(rng: &mut Rng) -> Geometry {
    let (radius, half_height) = (rng.between(0.002, 0.08), rng.between(0.002, 0.25));
    match rng.below(6) {
        0 => Geometry::Sphere { radius },
        1 => Geometry::Cylinder { radius, half_height },
        2 => Geometry::Capsule { radius, half_height },
        3 => Geometry::Box { half_extents: [radius, half_height, 0.001] },
        _ => {
            let bumps = rng.pick(&[0.0, 0.6]);
            Geometry::Mesh(scaled(meshes::bumpy_sphere(rng, 3, bumps), [0.1, 0.1, half_height]))
        }
    }
}

fn scaled((vertices, triangles): meshes::Triangles, scale: [f64; 3]) -> Mesh {
    Mesh::new(
        vertices.into_iter().map(|it| [0, 1, 2].map(|axis| it[axis] * scale[axis])).collect(),
        triangles,
    )
    .unwrap()
}

fn random_obstacle(rng: &mut Rng) -> (Shape, Pose) {
    let (wire, pose) =
        (Shape::capsule(0.001, 1.0).unwrap(), |rng: &mut Rng| random_origin(rng, 0.7).pose().unwrap());
    let shape = match rng.below(7) {
        0 => {
            let normal = rng.direction::<3>();
            return (Shape::half_space(normal).unwrap(), Pose::at(normal.map(|x| -0.8 * x)).unwrap());
        }
        1 => wire,
        2 => Shape::cuboid([0.3, 0.2, 0.0]).unwrap(),
        3 => scaled(meshes::soup(rng, 8, 0.1), [0.7; 3]).into(),
        4 => Shape::compound([(wire, pose(rng)), (Shape::cone(0.1, 0.1).unwrap(), pose(rng))]).unwrap(),
        5 => Shape::point_cloud(rng.points::<3>(20, 0.6), 0.01).unwrap(),
        _ => scaled(meshes::bumpy_sphere(rng, 3, 0.5), [0.2; 3]).solid().into(),
    };
    (shape, pose(rng))
}
