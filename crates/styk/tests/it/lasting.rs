//! Cached manifolds against fresh ones.

use std::collections::BTreeSet;
use std::f64::consts::FRAC_PI_2;

use styk::{ContactCache, LastingManifold, Manifold, Mesh, Pose, Query, Scene, Shape};
use styk_oracle::{Rng, meshes};

use crate::contacts::{any_convex, outside, round_shapes};
use crate::separating::pose;
use crate::vectors::{dot, length, minus, plus, times};

const MARGIN: f64 = 0.02;
const ACCURACY: f64 = 1e-3;

fn query() -> Query<'static> {
    Query::new().max_distance(MARGIN).accuracy(ACCURACY)
}

/// Moved and turned by up to `step` about each axis.
fn shaken<const D: usize>(rng: &mut Rng, pose: Pose<D>, step: f64) -> Pose<D> {
    let (mut pose, angle) = (pose, rng.between(-step, step));
    let (i, j) = if D == 2 { (0, 1) } else { rng.pick(&[(0, 1), (1, 2), (2, 0)]) };
    let mut rows = Pose::<D>::IDENTITY.rotation();
    (rows[i][i], rows[i][j], rows[j][i], rows[j][j]) = (angle.cos(), -angle.sin(), angle.sin(), angle.cos());
    pose = pose.compose(&Pose::from_rotation_rows(rng.point::<D>(step), rows).unwrap()).unwrap();
    pose
}

fn least<'m, const D: usize>(manifolds: impl Iterator<Item = &'m Manifold<D>>) -> f64 {
    manifolds.map(|manifold| manifold.deepest().distance).fold(f64::INFINITY, f64::min)
}

fn check_against_fresh<const D: usize>(extra: &[Shape<D>], grounds: &[Shape<D>]) {
    let (rng, mut fresh, mut cache) = (&mut Rng::new(1), Vec::new(), ContactCache::new());
    let (mut kept, mut touching) = (0, 0);
    for round in 0..400 {
        let [mut a, mut b] = [(); 2].map(|()| any_convex(rng, false, extra));
        let mut poses =
            [pose(rng, false), pose::<D>(rng, false).with_position(times(rng.direction(), 20.0)).unwrap()];
        if round % 4 == 0 {
            a = rng.pick(grounds);
        }
        let gap = styk::distance(a.at(poses[0]), b.at(poses[1]));
        let shift = times(gap.normal, rng.pick(&[-0.002, 0.0, MARGIN, 0.03]) - gap.distance);
        poses[1] = poses[1].with_position(plus(poses[1].position(), shift)).unwrap();
        if round % 8 == 0 {
            (a, b, poses) = (b, a, [poses[1], poses[0]]);
        }
        let (step, mut before) = (rng.pick(&[2e-5, 2e-4, 5e-3]), None);
        for _ in 0..30 {
            poses = poses.map(|pose| shaken(rng, pose, step));
            let (a, b) = (a.at(poses[0]), b.at(poses[1]));
            let found = query().update_contacts(a, b, &mut cache).unwrap();
            Query::new().max_distance(2.0 * MARGIN).contacts_into(a, b, &mut fresh).unwrap();
            let (own, truth) = (least(found.iter().map(|manifold| &**manifold)), least(fresh.iter()));
            let case = || format!("round {round}: {a:?} {b:?} {found:?} {fresh:?}");
            assert!(
                if found.is_empty() { truth > MARGIN } else { (own - truth).abs() <= ACCURACY },
                "{}",
                case()
            );
            for manifold in found.iter() {
                for contact in manifold.contacts() {
                    let reached = plus(contact.point_a, times(manifold.normal, contact.distance));
                    assert!(length(minus(reached, contact.point_b)) < 1e-12);
                    let stray = outside(contact.point_a, a).max(outside(contact.point_b, b));
                    assert!(stray < 2e-3 + ACCURACY, "{stray} {}", case());
                }
            }
            let ids = ids(found);
            (kept, touching) = (
                kept + usize::from(before.as_ref() == Some(&ids) && !ids.is_empty()),
                touching + usize::from(!ids.is_empty()),
            );
            before = Some(ids);
        }
    }
    assert!(touching > 5000 && kept > touching * 8 / 10, "{kept} of {touching}");
}

/// Near a rim, or on a thin plate, the faces that lay on each other no longer give the shortest way out.
#[test]
fn flat_sides_and_capsules_keep_the_true_depth_as_they_slide_off_each_other() {
    let (rng, mut touching) = (&mut Rng::new(8), 0);
    for round in 0..300 {
        let mut shape = || {
            let (half, sides) = (rng.pick(&[0.004, 0.1, 0.5]), rng.pick(&[3, 4, 7, 12]));
            let corner = |at: i32| {
                let angle = std::f64::consts::TAU * f64::from(at / 2) / f64::from(sides);
                let rough = if round % 2 == 0 { 0.0 } else { 1e-7 * f64::from(at).sin() };
                [0.5 * angle.cos(), 0.5 * angle.sin(), rough + if at % 2 == 0 { half } else { -half }]
            };
            let (core, half, radius) = match (round % 5, rng.below(3)) {
                (0, _) => (Shape::cuboid([0.5, 0.0, 0.0]), 0.0, 0.2),
                (_, 0) => (Shape::cuboid([0.5, 0.3, half]), half, 0.0),
                _ => (Shape::hull((0..2 * sides).map(corner)), half, rng.pick(&[0.0, 0.0, 0.05])),
            };
            (core.unwrap().with_margin(radius).unwrap(), half + radius)
        };
        let ((a, top), (b, foot), mut cache) = (shape(), shape(), ContactCache::new());
        let height = top + foot - rng.pick(&[-0.01, 0.001, 0.005, 0.03, 0.1]);
        let (y, yaw) = (rng.between(-0.01, 0.01), rng.between(-1.0, 1.0) * rng.pick(&[0.0, 0.03, 3.0]));
        for frame in 0..50 {
            let [roll, pitch] = rng.point(0.008);
            let pose = Pose::from_rpy([0.023 * f64::from(frame), y, height], [roll, pitch, yaw]).unwrap();
            let truth = styk::distance(&a, b.at(pose)).distance;
            let [found] = query().update_contacts(&a, b.at(pose), &mut cache).unwrap() else {
                assert!(truth > MARGIN, "round {round}, frame {frame}");
                continue;
            };
            let least = found.deepest().distance;
            let parted = pose.with_position(plus(pose.position(), times(found.normal, -least))).unwrap();
            let errors = [least - truth, styk::distance(&a, b.at(parted)).distance];
            assert!(errors.iter().all(|it| it.abs() <= ACCURACY), "round {round}, frame {frame}: {errors:?}");
            touching += 1;
        }
    }
    assert!(touching > 8000, "{touching}");
}

/// The largest area, or else length, that some of a manifold's points span.
fn span(manifold: &Manifold, within: f64) -> [f64; 2] {
    let points =
        Vec::from_iter(manifold.contacts().iter().filter(|it| it.distance <= within).map(|it| it.point_a));
    let (mut area, mut longest) = (0.0, 0.0f64);
    for (i, &a) in points.iter().enumerate() {
        for (j, &b) in points[..i].iter().enumerate() {
            longest = longest.max(length(minus(a, b)));
            for (u, v) in points[..j].iter().map(|&c| (minus(a, c), minus(b, c))) {
                area += (dot(u, u) * dot(v, v) - dot(u, v).powi(2)).max(0.0).sqrt();
            }
        }
    }
    // The four triangles of four points cover them twice.
    [area / if points.len() == 4 { 4.0 } else { 2.0 }, longest]
}

/// Faces of three and four corners, of any proportions, that slide, spin and rock on each other in any frame.
#[test]
fn rocking_faces_keep_manifolds_as_good_as_exact_ones() {
    crate::checks::for_seeds(400, |rng| {
        let mut shape = || {
            let half = [rng.pick(&[0.5, 0.5, 0.05, 8.0]), rng.pick(&[0.5, 0.3]), rng.pick(&[0.5, 0.02])];
            let (sides, skew) = (rng.pick(&[3, 4]), rng.pick(&[0.0, 0.0, 2.0]));
            let corner = |at: i32| {
                let (y, x) = (std::f64::consts::TAU * f64::from(at / 2) / f64::from(sides)).sin_cos();
                [half[0] * (x + skew * y), half[1] * y, if at % 2 == 0 { half[2] } else { -half[2] }]
            };
            let core =
                if rng.below(2) == 0 { Shape::cuboid(half) } else { Shape::hull((0..2 * sides).map(corner)) };
            let radius = rng.pick(&[0.0, 0.0, 0.0, 0.1]);
            (core.unwrap().with_margin(radius).unwrap(), half[2] + radius)
        };
        let ((a, top), (other, foot), mut cache) = (shape(), shape(), ContactCache::new());
        let (b, foot) = if rng.below(3) == 0 { (a.clone(), top) } else { (other, foot) };
        let (frame, depth) = (pose::<3>(rng, false), rng.pick(&[-0.01, 0.0, 0.001, 0.01]));
        let (step, tilt) = (rng.pick(&[0.0, 1e-3, 0.03]), rng.pick(&[0.0, 1e-5, 2e-3, 0.01]));
        let (yaw, spin) = (rng.pick(&[0.0, 0.0, 0.8, 2.0]), rng.pick(&[0.0, 1e-6, 0.03]));
        let (mut fresh, mut before) = (Vec::new(), Vec::new());
        for at in (0..20).map(f64::from) {
            let ([roll, pitch], place) = (rng.point(tilt), [step * at, 0.0, top + foot - depth]);
            let pose =
                frame.compose(&Pose::from_rpy(place, [roll, pitch, yaw + spin * at]).unwrap()).unwrap();
            let (own, other) = (a.at(frame), b.at(pose));
            Query::new().max_distance(MARGIN).contacts_into(own, other, &mut fresh).unwrap();
            let [found] = query().update_contacts(own, other, &mut cache).unwrap() else {
                assert!(fresh.is_empty());
                before.clear();
                continue;
            };
            let (truth, least) = (styk::distance(own, other).distance, found.deepest().distance);
            let parted = pose.with_position(plus(pose.position(), times(found.normal, -least))).unwrap();
            let case = || format!("frame {at}: {own:?} {other:?} {found:?} {fresh:?}");
            let errors = [least - truth, styk::distance(own, b.at(parted)).distance];
            assert!(errors.iter().all(|it| it.abs() <= ACCURACY), "{errors:?} {}", case());
            for it in found.contacts() {
                let strays = [outside(it.point_a, own), outside(it.point_b, other)];
                assert!(strays.iter().all(|it| it.abs() <= ACCURACY), "{strays:?} {}", case());
            }
            // What touches is held as widely, unless a far end is so high that the margin decides.
            if let [exact] = &fresh[..]
                && truth + depth > -0.01
            {
                let level = truth.max(0.0);
                let ([area, long], [full, longest]) = (span(found, level + 0.01), span(exact, level));
                assert!(area >= 0.6 * full - 0.02 * longest && long >= 0.7 * longest - 0.02, "{}", case());
            }
            let now =
                Vec::from_iter(found.contacts().iter().zip(found.point_ids()).map(|(it, &id)| (it.id, id)));
            assert_eq!(BTreeSet::from_iter(now.iter().map(|it| it.0)).len(), now.len(), "{}", case());
            for (&(name, id), impulse) in now.iter().zip(found.impulses()) {
                let is_old = before.iter().any(|&(_, old)| old == id);
                assert!(
                    before.iter().all(|&old: &(_, _)| old.0 != name || old.1 == id),
                    "{before:?} {}",
                    case()
                );
                assert_eq!(impulse[0], if is_old { id.into() } else { 0.0 }, "{}", case());
            }
            found.impulses_mut().iter_mut().zip(&now).for_each(|(impulse, it)| impulse[0] = it.1.into());
            before = now;
        }
    });
}

#[test]
fn rocking_sides_keep_the_points_and_ids_of_exact_manifolds_in_2d() {
    crate::checks::for_seeds(600, |rng| {
        let mut shape = || {
            let (mut half, quarters) =
                ([rng.pick(&[0.5, 0.1, 4.0]), rng.pick(&[0.0, 0.004, 0.4])], rng.below(4));
            let radius = if half[1] == 0.0 { 0.25 } else { rng.pick(&[0.0, 0.0, 0.1]) };
            let height = half[1] + radius;
            half.swap(0, quarters % 2);
            (Shape::cuboid(half).unwrap().with_margin(radius).unwrap(), height, quarters as f64 * FRAC_PI_2)
        };
        let ((a, top, turn_a), (b, foot, turn_b), mut cache) = (shape(), shape(), ContactCache::new());
        let (frame, depth) = (pose::<2>(rng, false), rng.pick(&[-0.01, 0.001, 0.01]));
        let (own, tilt) = (
            a.at(frame.compose(&Pose::from_angle([0.0; 2], turn_a).unwrap()).unwrap()),
            rng.pick(&[0.0, 0.003, 0.03]),
        );
        for at in (0..30).map(f64::from) {
            let pose =
                Pose::from_angle([0.0371 * at - 0.3, top + foot - depth], turn_b + rng.between(-tilt, tilt));
            let (other, mut fresh) = (b.at(frame.compose(&pose.unwrap()).unwrap()), Vec::new());
            Query::new().max_distance(MARGIN).contacts_into(own, other, &mut fresh).unwrap();
            let found = query().update_contacts(own, other, &mut cache).unwrap();
            let case = || format!("frame {at}: {own:?} {other:?} {found:?} {fresh:?}");
            assert!(found.len() >= fresh.len(), "{}", case());
            let ([found], [exact]) = (&*found, &fresh[..]) else { continue };
            assert!((found.deepest().distance - exact.deepest().distance).abs() <= ACCURACY, "{}", case());
            assert!(dot(found.normal, exact.normal) > 0.998, "{}", case());
            for it in found.contacts() {
                let strays = [outside(it.point_a, own), outside(it.point_b, other)];
                assert!(strays.iter().all(|it| it.abs() <= ACCURACY), "{strays:?} {}", case());
            }
            if tilt == 0.0 && exact.contacts().len() == 2 {
                assert!(
                    exact.contacts().iter().all(|it| found.contacts().iter().any(|own| own.id == it.id)),
                    "{}",
                    case()
                );
            }
        }
    });
}

/// Single precision names the corners if the accuracy allows, and doubles otherwise.
#[test]
fn the_accuracy_does_not_change_the_ids_of_four_corners() {
    let cubes = [Shape::cuboid([0.5; 3]), Shape::hull(crate::vectors::corners([0.5; 3]))].map(Result::unwrap);
    crate::checks::for_seeds(300, |rng| {
        let (a, b, mut cache) = (rng.pick(&cubes), rng.pick(&cubes), ContactCache::new());
        let [x, y] = [(); 2].map(|()| rng.pick(&[0.0, 0.004, -0.3, 0.6]));
        let yaw = rng.pick(&[0.0, 1.0, 2.0, 3.0]) * FRAC_PI_2;
        for height in [0.995, 0.999] {
            let (body, mut exact) =
                (b.at(Pose::from_rpy([x, y, height], [0.0, 0.0, yaw]).unwrap()), Vec::new());
            Query::new().contacts_into(&a, body, &mut exact).unwrap();
            let names = |it: &Manifold| BTreeSet::from_iter(it.contacts().iter().map(|it| it.id));
            assert_eq!(names(&query().update_contacts(&a, body, &mut cache).unwrap()[0]), names(&exact[0]));
        }
    });
}

fn ids<const D: usize>(manifolds: &[LastingManifold<D>]) -> BTreeSet<u32> {
    let all: Vec<u32> = manifolds.iter().flat_map(|own| [&[own.id()], own.point_ids()].concat()).collect();
    let distinct = BTreeSet::from_iter(all.iter().copied());
    assert!(distinct.len() == all.len() && all.iter().all(|id| (1..1 << 30).contains(id)));
    distinct
}

fn grounds<const D: usize>() -> Vec<Shape<D>> {
    let parts = [-1.5, 1.5].map(|x| (Shape::cuboid([0.5; D]).unwrap(), Pose::at([x; D]).unwrap()));
    vec![Shape::compound(parts).unwrap(), Shape::half_space([1.0; D]).unwrap()]
}

#[test]
fn a_reused_manifold_is_within_the_accuracy_of_a_fresh_one_in_3d() {
    let (vertices, triangles) = meshes::bumpy_sphere(&mut Rng::new(2), 4, 0.0);
    let mesh = Mesh::new(vertices, triangles).unwrap();
    let heights = Vec::from_iter((0..81).map(|at| 0.2 * f64::from(at).sin()));
    let terrain = Shape::height_field(&heights, 9, [1.0; 2]).unwrap();
    let voxels = Shape::voxels([[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1]], 1.0).unwrap();
    check_against_fresh(&round_shapes(), &[grounds(), vec![mesh.into(), terrain, voxels]].concat());
}

#[test]
fn a_reused_manifold_is_within_the_accuracy_of_a_fresh_one_in_2d() {
    let roof = Shape::polyline([[-2.0, 0.0], [0.0, 0.5], [2.0, 0.0]]).unwrap();
    let round = [Shape::<2>::capsule(0.3, 0.7).unwrap(), Shape::ball(0.5).unwrap()];
    check_against_fresh(&round, &[grounds(), vec![roof]].concat());
}

fn floor(height: f64) -> (Vec<[f64; 3]>, Vec<[u32; 3]>) {
    let vertices = (0..42).map(|at| [f64::from(at / 2) - 10.0, f64::from(at % 2) * 4.0 - 2.0, height]);
    (vertices.collect(), (0..40).map(|at| [at, at + 1, at + 2]).collect())
}

#[test]
fn ids_and_impulses_last_while_a_body_slides_across_triangles() {
    let (vertices, triangles) = floor(0.0);
    let floor = Mesh::new(vertices, triangles).unwrap();
    for (shape, count) in [(Shape::cuboid([0.5; 3]), 4), (Shape::ball(0.5), 1)] {
        let (shape, mut cache, mut seen) = (shape.unwrap(), ContactCache::new(), BTreeSet::new());
        for frame in 0..100 {
            let body = shape.at(Pose::at([0.07 * f64::from(frame), 0.1, 0.499]).unwrap());
            let [manifold] = query().update_contacts(&floor, body, &mut cache).unwrap() else { panic!() };
            assert_eq!(manifold.impulses(), vec![[f64::from(frame); 3]; count]);
            manifold.impulses_mut().fill([f64::from(frame + 1); 3]);
            seen.extend(ids(cache.manifolds()));
        }
        assert_eq!(seen.len(), count + 1);
        for height in [2.0, 0.499] {
            query()
                .update_contacts(&floor, shape.at(Pose::at([0.0, 0.0, height]).unwrap()), &mut cache)
                .unwrap();
        }
        assert!(ids(cache.manifolds()).is_disjoint(&seen));
        assert_eq!(cache.manifolds()[0].impulses(), vec![[0.0; 3]; count]);
    }
}

#[test]
fn a_cache_notices_other_shapes_edits_and_options() {
    let (vertices, triangles) = floor(0.0);
    let (mut mesh, mut cache) = (Mesh::new(vertices, triangles).unwrap(), ContactCache::new());
    let mut depth = |mesh: &Mesh, shape: styk::Result<Shape>, margin: f64| {
        let (shape, query) = (shape.unwrap(), query().max_distance(margin));
        let found =
            query.update_contacts(mesh, shape.at(Pose::at([0.2, 0.1, 1.0]).unwrap()), &mut cache).unwrap();
        found.first().map(|manifold| (manifold.deepest().distance * 1e3).round())
    };
    assert_eq!(depth(&mesh, Shape::ball(0.9), 0.0), None);
    assert_eq!(depth(&mesh, Shape::ball(0.9), 0.2), Some(100.0));
    assert_eq!(depth(&mesh, Shape::ball(1.1), 0.2), Some(-100.0));
    mesh.set_vertices(&floor(0.1).0).unwrap();
    assert_eq!(depth(&mesh, Shape::ball(1.1), 0.2), Some(-200.0));
    assert_eq!(depth(&mesh, Shape::cuboid([1.0; 3]), 0.2), Some(-100.0));
    assert_eq!(depth(&mesh, Shape::cuboid([1.0, 1.0, 0.5]), 0.2), None);
}

#[test]
fn a_step_notices_edits_of_the_ground() {
    type Edit = fn(&mut Shape) -> styk::Result<()>;
    let ground = || Shape::height_field(&[0.0; 4], 2, [4.0; 2]).unwrap();
    let edits: [(Shape, Edit); 3] = [
        (ground(), |it| it.as_height_field_mut().unwrap().set_hole(0, 0, true)),
        (ground(), |it| it.as_height_field_mut().unwrap().set_height(1, 1, -1.0)),
        (Shape::voxels([[0, 0, -1]], 1.0).unwrap(), |it| it.as_voxels_mut().unwrap().set([0, 0, -1], false)),
    ];
    for (shape, edit) in edits {
        let mut scene = Scene::new();
        let ground = scene.insert(shape, Pose::IDENTITY).unwrap();
        scene.insert(Shape::ball(0.2).unwrap(), Pose::at([0.5, 0.5, 0.2]).unwrap()).unwrap();
        assert_eq!(scene.step_contacts(query()).unwrap().began.len(), 1);
        scene.edit_shape(ground, edit).unwrap().unwrap();
        assert_eq!(scene.step_contacts(query()).unwrap().ended.len(), 1);
    }
}

fn pile(rng: &mut Rng) -> (Scene, Vec<(styk::BodyId, Pose)>) {
    let (mut scene, shapes) = (Scene::new(), round_shapes());
    let mut insert = |_| {
        let pose = pose::<3>(rng, false).with_position(rng.point(4.0)).unwrap();
        (scene.insert(any_convex(rng, false, &shapes), pose).unwrap(), pose)
    };
    let bodies = (0..150).map(&mut insert).collect();
    (scene, bodies)
}

#[test]
fn a_scene_steps_as_a_cache_for_each_pair_would_on_any_threads() {
    let run = || {
        let (rng, mut all) = (&mut Rng::new(3), Vec::new());
        let ((mut scene, mut bodies), mut before) = (pile(rng), BTreeSet::new());
        for frame in 0..6 {
            for (id, pose) in bodies.iter_mut().step_by(2) {
                *pose = shaken(rng, *pose, [1e-5, 0.05][frame % 2]);
                scene.set_pose(*id, *pose).unwrap();
            }
            scene.set_shape(bodies[2 * frame + 1].0, Shape::ball(1.5).unwrap()).unwrap();
            if frame == 3 {
                before = scene.step().pairs.iter().copied().collect();
                assert_eq!(scene.manifolds().count(), 0);
            }
            let step = scene.step_contacts(query()).unwrap().clone();
            let now = BTreeSet::from_iter(step.pairs.iter().copied());
            assert!(now.len() > 128, "{}", now.len());
            assert!(step.began.iter().eq(now.difference(&before)));
            assert!(step.ended.iter().eq(before.difference(&now)));
            assert!(scene.pairs_within(MARGIN).unwrap().iter().all(|pair| now.contains(pair)));
            assert!(scene.manifolds().map(|(pair, _)| pair).eq(step.pairs.iter().copied()));
            for ([a, b], manifolds) in scene.manifolds() {
                let truth = styk::distance(scene.body(a).unwrap(), scene.body(b).unwrap()).distance;
                assert!((manifolds[0].deepest().distance - truth).abs() <= ACCURACY);
                all.push(manifolds[0]);
            }
            for (_, manifolds) in scene.manifolds_mut() {
                manifolds[0].impulses_mut()[0][0] += 1.0;
            }
            before = now;
        }
        all
    };
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(run);
    let alone = on(1);
    assert!(alone == on(3) && alone.iter().any(|manifold| manifold.impulses()[0][0] == 2.0));
}

#[test]
fn steady_steps_do_not_allocate() {
    let rng = &mut Rng::new(4);
    let (mut scene, bodies) = pile(rng);
    let frames = [0.0, 1e-5, 0.03]
        .map(|step| Vec::from_iter(bodies.iter().map(|&(id, pose)| (id, shaken(rng, pose, step)))));
    let mut cycle = || {
        for frame in &frames {
            frame.iter().for_each(|&(id, pose)| scene.set_pose(id, pose).unwrap());
            scene.step_contacts(query()).unwrap();
        }
    };
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        (0..3).for_each(|_| cycle());
        assert_eq!(allocation_counter::measure(cycle).count_total, 0);
    });
}

/// The least and the greatest coordinate along an axis of the points that are at most `gap` apart.
fn reach_of<'m>(manifolds: impl IntoIterator<Item = &'m Manifold>, axis: usize, gap: f64) -> [f64; 2] {
    let points = manifolds.into_iter().flat_map(Manifold::contacts).filter(|contact| contact.distance <= gap);
    points.map(|it| it.point_a[axis]).fold([f64::MAX, f64::MIN], |[low, high], x| [low.min(x), high.max(x)])
}

fn coarse(accuracy: f64, margin: f64, a: styk::Body, b: styk::Body) -> Vec<Manifold> {
    let mut manifolds = Vec::new();
    Query::new().accuracy(accuracy).max_distance(margin).contacts_into(a, b, &mut manifolds).unwrap();
    manifolds
}

#[test]
fn a_needle_touches_a_floor_only_under_its_tip() {
    let floor = Shape::cuboid([5.0, 5.0, 0.5]).unwrap();
    for width in (3..12).map(|digits| 0.1_f64.powi(digits)) {
        let needle = Shape::cuboid([width, width, 0.5]).unwrap();
        let found = coarse(1e-3, 0.0, (&floor).into(), needle.at(Pose::at([3.0, 3.0, 0.999]).unwrap()));
        assert!(reach_of(&found, 0, 0.0).iter().all(|x| (x - 3.0).abs() < 2e-3), "{found:?}");
    }
}

#[test]
fn a_cube_that_exactly_touches_a_turned_floor_has_four_corners() {
    let (floor, cube, rng) =
        (Shape::cuboid([5.0, 5.0, 0.5]).unwrap(), Shape::cuboid([0.5; 3]).unwrap(), &mut Rng::new(1));
    for _ in 0..300 {
        let turn = Pose::from_rpy([0.0; 3], rng.point::<3>(3.0)).unwrap();
        let found = coarse(
            1e-3,
            0.0,
            floor.at(turn),
            cube.at(turn.with_position(turn.transform([0.0, 0.0, 1.0])).unwrap()),
        );
        assert_eq!(found.iter().map(|it| it.contacts().len()).sum::<usize>(), 4, "{turn:?}");
    }
}

#[test]
fn edges_that_lie_side_by_side_keep_both_ends() {
    let slab = Shape::cuboid([2.0, 1.0, 0.25]).unwrap();
    let crossing = Pose::from_rpy([0.0, -0.0092, 0.5142], [0.015, 0.00011, -0.01]).unwrap();
    let [low, high] = reach_of(&coarse(2e-4, 0.002, (&slab).into(), slab.at(crossing)), 0, 0.0);
    assert!(low < -1.9 && high > 1.9, "{low} {high}");

    let rounded = Shape::cuboid([0.5; 3]).unwrap().with_margin(0.1).unwrap();
    for x in (0..12).map(|step| 0.998 + 0.001 * f64::from(step)) {
        let found = coarse(1e-3, 0.0, (&rounded).into(), rounded.at(Pose::at([x, 0.0, 1.199]).unwrap()));
        let [low, high] = reach_of(&found, 1, 0.0);
        assert!(low < -0.49 && high > 0.49, "{x} {found:?}");
    }
}

#[test]
fn a_hull_that_rocks_over_a_shallow_ridge_lies_on_its_other_face() {
    let floor = Shape::cuboid([5.0, 5.0, 0.5]).unwrap();
    for rise in [0.002, 0.01, 0.018] {
        let section = [[-1.0, rise], [0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [-1.0, 1.0]];
        let hull = Shape::hull(section.iter().flat_map(|&[x, z]| [[x, -0.5, z], [x, 0.5, z]])).unwrap();
        let mut cache = ContactCache::default();
        for share in [1.0, 1.0, 0.6, 0.0] {
            let body = hull.at(Pose::from_rpy([0.0, 0.0, 0.5], [0.0, -rise * share, 0.0]).unwrap());
            let found = Query::new()
                .accuracy(1e-3)
                .max_distance(0.02)
                .update_contacts(&floor, body, &mut cache)
                .unwrap();
            assert!(
                share > 0.0 || reach_of(found.iter().map(|it| &**it), 0, 1e-3)[1] > 0.99,
                "{rise} {found:?}"
            );
        }
    }
}

#[test]
fn a_coarse_accuracy_loses_no_end_of_a_tilted_edge_or_a_sliver() {
    let (floor, cube, rng) =
        (Shape::cuboid([5.0, 5.0, 0.5]).unwrap(), Shape::cuboid([0.5; 3]).unwrap(), &mut Rng::new(1));
    for _ in 0..300 {
        let roll = rng.between(0.001, 0.015);
        let height = 0.5 + 0.5 * (roll.sin() + roll.cos()) - 1e-12;
        let pose = Pose::from_rpy([1.0, 0.0, height], [roll, 0.0, rng.between(-0.3, 0.3)]).unwrap();
        let [low, high] = reach_of(&coarse(1e-3, 0.0, (&floor).into(), cube.at(pose)), 0, 1e-6);
        assert!(high - low > 0.9, "{pose:?}");
    }
    let beside = cube.at(Pose::from_rpy([1.001, 0.001, 1.004], [0.01, 0.002, 0.0]).unwrap());
    let [low, high] = reach_of(&coarse(1e-3, 0.02, (&cube).into(), beside), 1, 0.02);
    assert!(low < -0.49 && high > 0.49, "{low} {high}");
}
