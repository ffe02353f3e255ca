//! Rules for pairs, solid obstacles and attached objects.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use styk::{Mesh, Pose, Shape};
use styk_oracle::{Rng, meshes};
use styk_robot::{Checker, Description, Error, Geometry, Joint, JointKind, Link, Origin, Outcome};

use crate::world::{World, between, random_geometry};
use crate::{checker_of, contact, for_seeds, pendulum};

/// What the checker has been told, kept apart from it. A pair with `None` is allowed.
struct Rules {
    general: f64,
    within: f64,
    pairs: BTreeMap<[String; 2], Option<f64>>,
}

impl Rules {
    fn random(world: &mut World, rng: &mut Rng) -> Self {
        let [general, within] = [(); 2].map(|()| rng.pick(&[0.0, 0.02, 0.1]));
        let mut rules = Self { general, within, pairs: BTreeMap::new() };
        world.checker.require_self_clearance(within).unwrap();
        world.checker.require_clearance(general).unwrap();
        let names =
            BTreeSet::from_iter(world.all_pairs(&world.configuration(rng)).into_iter().map(|it| it.0));
        // The first pair is left alone, so that mostly something is tested.
        for pair @ [a, b] in names.iter().skip(1) {
            let (own, checker) = (rng.pick(&[0.0, 0.01, 0.2]), &mut world.checker);
            let rule = match rng.below(8) {
                0 | 1 => checker.allow(b, a).map(|()| None),
                2 => checker.forbid(a, b).map(|()| Some(rules.by_kind(pair))),
                3 => checker.require_pair_clearance(b, a, own).map(|()| Some(own)),
                _ => continue,
            };
            rules.pairs.insert(pair.clone(), rule.unwrap());
        }
        rules
    }

    fn by_kind(&self, [_, second]: &[String; 2]) -> f64 {
        if second.starts_with("obstacle") { self.general } else { self.within }
    }

    /// Each tested pair of shapes, and how far it is above its clearance.
    fn room(&self, world: &World, values: &[f64]) -> Vec<([String; 2], f64)> {
        let room = |(pair, distance, by_default): ([String; 2], f64, bool)| {
            let clearance =
                self.pairs.get(&pair).copied().unwrap_or(by_default.then(|| self.by_kind(&pair)))?;
            Some((pair, distance - clearance))
        };
        world.all_pairs(values).into_iter().filter_map(room).collect()
    }

    fn least_room(&self, world: &World, values: &[f64]) -> f64 {
        self.room(world, values).into_iter().map(|it| it.1).fold(f64::INFINITY, f64::min)
    }
}

#[test]
fn each_pair_keeps_its_own_clearance_at_rest() {
    let counts = [Cell::new(0), Cell::new(0)];
    for_seeds(100, |rng| {
        let mut world = World::random(rng);
        let rules = Rules::random(&mut world, rng);
        for _ in 0..8 {
            let values = world.configuration(rng);
            let room = rules.room(&world, &values);
            if room.is_empty() {
                return assert_eq!(world.checker.colliding_pairs(&values), Err(Error::Untested));
            }
            let expected = BTreeSet::from_iter(room.into_iter().filter(|it| it.1 <= 0.0).map(|it| it.0));
            let found = world.checker.colliding_pairs(&values).unwrap();
            assert!(
                found.iter().map(|pair| pair.each_ref().map(|name| name.to_string())).eq(expected),
                "{found:?}"
            );
            let one = world.checker.colliding_pair(&values).unwrap();
            assert!(one.map_or(found.is_empty(), |pair| found.contains(&pair)));
            counts[0].set(counts[0].get() + usize::from(found.is_empty()));
            counts[1].set(counts[1].get() + usize::from(found.len() > 1));
        }
    });
    assert!(counts.iter().all(|count| count.get() > 50), "{counts:?}");
}

#[test]
fn each_pair_keeps_its_own_clearance_in_motion() {
    let hits = Cell::new(0);
    for_seeds(100, |rng| {
        let mut world = World::random(rng);
        let rules = Rules::random(&mut world, rng);
        let is_free = |values: &Vec<f64>| world.checker.collides(values) == Ok(false);
        let Some(from) = (0..20).map(|_| world.configuration(rng)).find(is_free) else { return };
        let to = world.configuration(rng);
        let room = |time: f64| rules.least_room(&world, &between(&from, &to, time));
        let outcome = world.checker.first_contact(&from, &to).unwrap();
        assert_eq!(world.checker.is_motion_free(&from, &to), Ok(outcome.is_free()));
        let end = if let Outcome::Contact(contact) = outcome { contact.time } else { 1.0 };
        assert!(end == 1.0 || room(end) <= 1e-6, "{end}");
        assert!((0..=25).all(|step| room(end * f64::from(step) / 25.0) > 0.0));
        hits.set(hits.get() + usize::from(end < 1.0));
    });
    assert!(hits.get() > 20, "{hits:?}");
}

#[test]
fn with_no_tested_pair_nothing_is_free() {
    let assert_untested = |checker: &Checker| {
        assert_eq!(checker.collides(&[0.0]), Err(Error::Untested));
        assert_eq!(checker.colliding_pair(&[0.0]), Err(Error::Untested));
        assert_eq!(checker.is_motion_free(&[0.0], &[1.0]), Err(Error::Untested));
        assert_eq!(checker.check_path(&[[0.0]]), Err(Error::Untested));
        assert_eq!(checker.least_clearance(&[[0.0]], 0.1), Ok(None));
    };
    let mut checker = checker_of(pendulum());
    assert_untested(&checker);
    checker.set_points("camera", &[], 0.01, Pose::IDENTITY).unwrap();
    assert_eq!(checker.is_motion_free(&[0.0], &[1.0]), Ok(true));
    checker.allow("bob", "camera").unwrap();
    assert_untested(&checker);
}

#[test]
fn forbid_overrules_the_description_and_the_switch() {
    let mut robot = pendulum();
    robot.links[0] = Link::new("base").with(Geometry::Sphere { radius: 0.1 }, Origin::at([0.0, 1.0, 0.0]));
    let mut checker = checker_of(robot);
    checker.set_self_collision(false);
    checker.forbid("bob", "base").unwrap();
    assert_eq!(*contact(checker.first_contact(&[0.0], &[3.0])).between[0], *"base");
    for name in ["a", "b"] {
        checker.add_obstacle(name, Shape::point(), Pose::IDENTITY).unwrap();
    }
    for refused in [
        checker.forbid("a", "b"),
        checker.forbid("bob", "bob"),
        checker.allow_resting("base", "bob", [0.0; 3]),
    ] {
        assert!(matches!(refused, Err(Error::Pair { .. })));
    }
}

fn lump(rng: &mut Rng, size: f64) -> Mesh {
    let (vertices, triangles) = meshes::bumpy_sphere(rng, 4, 0.2);
    Mesh::new(vertices.into_iter().map(|vertex| vertex.map(|x| x * size)).collect(), triangles).unwrap()
}

#[test]
fn a_closed_mesh_buries_a_link_unless_it_is_hollow() {
    let room = lump(&mut Rng::new(1), 5.0);
    let open =
        Mesh::new(room.vertices().to_vec(), room.triangles()[..room.triangles().len() / 2].to_vec()).unwrap();
    let both =
        |meshes: [Mesh; 2]| Shape::compound(meshes.map(|mesh| (Shape::from(mesh), Pose::IDENTITY))).unwrap();
    for (shape, is_buried, is_warned) in [
        (room.clone().into(), true, false),
        (room.clone().hollow().into(), false, false),
        (both([room.clone().hollow(), room.clone()]), true, false),
        (both([room.clone(), room.clone().hollow()]), true, false),
        (open.clone().into(), false, true),
        (open.hollow().into(), false, false),
    ] {
        let mut checker = checker_of(pendulum());
        checker.add_obstacle("room", shape.clone(), Pose::IDENTITY).unwrap();
        assert_eq!(checker.collides(&[0.0]), Ok(is_buried));
        assert_eq!(checker.first_contact(&[0.0], &[1.0]).unwrap().is_free(), !is_buried);
        assert_eq!(checker.obstacle_warning(["room"]).is_some(), is_warned);

        checker.set_shape("room", Shape::point()).unwrap();
        checker.attach("load", "bob", shape.clone(), Pose::IDENTITY).unwrap();
        assert_eq!(checker.collides(&[0.0]), Ok(is_buried));
        assert_eq!(checker.first_contact(&[0.0], &[1.0]).unwrap().is_free(), !is_buried);
        checker.add_moving_obstacle("crate", shape).unwrap();
        assert!(
            ["load", "crate"].iter().all(|&name| checker.obstacle_warning([name]).is_some() == is_warned)
        );
    }
}

#[test]
fn what_rests_can_be_lifted_and_slid_but_not_pushed_through() {
    for_seeds(12, |rng| {
        let mut gantry = Description::new("gantry");
        gantry.links = vec![Link::new("base"), Link::new("cart"), Link::new("hand")];
        let slide = |name, parent, axis| Joint::new(name, JointKind::Prismatic, parent, name).with_axis(axis);
        gantry.joints = vec![slide("cart", "base", [1.0, 0.0, 0.0]), slide("hand", "cart", [0.0, 0.0, 1.0])];
        let (mut checker, mesh) = (checker_of(gantry), lump(rng, 0.1));
        let lowest = mesh.vertices().iter().map(|vertex| vertex[2]).fold(0.0, f64::min);
        let (load, bottom) = rng.pick(&[(mesh.into(), lowest), (Shape::cuboid([0.1; 3]).unwrap(), -0.1)]);
        checker.attach("can", "hand", load, Pose::at([0.0, 0.0, -bottom]).unwrap()).unwrap();
        let sheet =
            Mesh::new(vec![[-9.0, -9.0, 0.0], [9.0, -9.0, 0.0], [0.0, 9.0, 0.0]], vec![[0, 1, 2]]).unwrap();
        let table = rng.pick(&[sheet.into(), Shape::cuboid([2.0, 2.0, 0.0]).unwrap()]);
        checker.add_obstacle("table", table, Pose::IDENTITY).unwrap();
        checker.require_clearance(rng.pick(&[0.0, 0.02])).unwrap();
        assert_eq!(checker.is_motion_free(&[0.0, 0.0], &[0.0, 0.3]), Ok(false));

        checker.allow_resting("table", "can", [0.0, 0.0, -0.001]).unwrap();
        assert_eq!(
            checker.check_path(&[[0.0, 0.0], [0.5, 0.0], [0.5, 0.3], [0.0, -0.0009]]),
            Ok(Outcome::Free)
        );
        let found = contact(checker.first_contact(&[0.0, 0.0], &[0.0, -1.0]));
        assert!((0.000_998..=0.001).contains(&found.time) && *found.between[1] == *"table", "{found:?}");
        checker.attach("other", "cart", Shape::point(), Pose::IDENTITY).unwrap();
        assert_eq!(checker.colliding_pairs(&[0.0, 0.5]), Ok(vec![["other".into(), "table".into()]]));
    });
}

#[test]
fn an_attached_object_is_as_near_as_brute_force_finds() {
    let compared = Cell::new(0);
    for_seeds(80, |rng| {
        let mut world = World::random(rng);
        let pose = Pose::from_rpy(rng.point::<3>(0.3), rng.point::<3>(3.0)).unwrap();
        world.attach(random_geometry(rng).shape().unwrap(), pose);
        world.checker.set_tolerance(1e-9).unwrap();
        for _ in 0..8 {
            let (values, away) = (world.configuration(rng), world.configuration(rng));
            let distance = world.distance(&values, 10.0);
            for change in [-1e-8, 1e-8].into_iter().filter(|_| (1e-6..10.0).contains(&distance)) {
                world.checker.require_clearance(distance + change).unwrap();
                let pair = world.checker.colliding_pair(&values).unwrap();
                assert_eq!(pair.is_some(), change > 0.0, "{distance}");
                assert!(change < 0.0 || !world.checker.first_contact(&away, &values).unwrap().is_free());
                compared.set(
                    compared.get() + usize::from(pair.is_some_and(|pair| pair.contains(&"load".into()))),
                );
            }
        }
    });
    assert!(compared.get() > 30, "{compared:?}");
}
