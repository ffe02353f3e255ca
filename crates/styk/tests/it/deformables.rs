//! Proximity and continuous collision of whole bodies, against every pair tried singly.

use std::collections::{BTreeMap, BTreeSet};

use styk::Error;
use styk::Feature;
use styk::deform::{Deformable, Detector, Impact, Motion};
use styk_oracle::{Hull, Rng, meshes};

use crate::checks::{assert_near, for_seeds};

/// A surface, or a polyline if its faces have two corners.
struct Case<const D: usize> {
    frames: [Vec<[f64; D]>; 2],
    faces: Vec<Vec<u32>>,
    body: Deformable<D>,
}

impl Case<3> {
    fn sheet(rng: &mut Rng, side: u32, place: Place) -> Self {
        let (flat, triangles) = meshes::grid(side);
        let frames = [(); 2].map(|()| shaken(rng, &flat, 1.2 / f64::from(side), place));
        let mut body = Deformable::surface(&flat, &triangles).unwrap();
        body.set_vertices(&frames[0]).unwrap();
        Self { frames, faces: triangles.iter().map(|face| face.to_vec()).collect(), body }
    }
}

impl<const D: usize> Case<D> {
    fn rod(rng: &mut Rng, count: u32, place: Place) -> Self {
        let path = rng.points(count as usize + 1, 1.0);
        let frames = [(); 2].map(|()| shaken(rng, &path, 0.3, place));
        let segments = Vec::from_iter((0..count).map(|first| [first + 1, first]));
        let body = Deformable::polyline(&frames[0], &segments).unwrap();
        Self { frames, faces: (0..count).map(|first| vec![first, first + 1]).collect(), body }
    }

    fn motion(&self) -> Motion<D> {
        self.body.moving_to(&self.frames[1]).unwrap()
    }

    /// Its vertices, edges and faces.
    fn elements(&self) -> [BTreeSet<Feature>; 3] {
        let edge = |a: u32, b: u32| Feature::Edge(a.min(b), a.max(b));
        let sides = |face: &Vec<u32>| {
            Vec::from_iter((0..face.len()).map(|i| edge(face[i], face[(i + 1) % face.len()])))
        };
        let face = |(face, number): (&Vec<u32>, _)| {
            if face.len() == 2 { edge(face[0], face[1]) } else { Feature::Face(number) }
        };
        [
            self.faces.iter().flatten().map(|&vertex| Feature::Vertex(vertex)).collect(),
            self.faces.iter().filter(|_| D == 3).flat_map(sides).collect(),
            self.faces.iter().zip(0..).map(face).collect(),
        ]
    }

    fn corners(&self, element: Feature) -> Vec<u32> {
        match element {
            Feature::Vertex(vertex) => vec![vertex],
            Feature::Edge(from, to) => vec![from, to],
            Feature::Face(face) => self.faces[face as usize].clone(),
        }
    }

    fn points(&self, element: Feature, frame: usize) -> Vec<[f64; D]> {
        self.corners(element).into_iter().map(|at| self.frames[frame][at as usize]).collect()
    }
}

/// A scale and a shift.
type Place = (f64, f64);
const PLACES: [Place; 4] = [(1.0, 0.0), (1.0, 1e7), (1e-20, 0.0), (1e25, 1e26)];

fn shaken<const D: usize>(
    rng: &mut Rng,
    points: &[[f64; D]],
    by: f64,
    (scale, shift): Place,
) -> Vec<[f64; D]> {
    points.iter().map(|point| point.map(|x| (x + rng.between(-by, by)) * scale + shift)).collect()
}

/// Every pair that a query must consider. It is within `a` if there is no `b`.
fn pairs<const D: usize>(a: &Case<D>, b: Option<&Case<D>>) -> Vec<[Feature; 2]> {
    let (own, other) = (a.elements(), b.unwrap_or(a).elements());
    let product = |(i, j): (usize, usize)| {
        Vec::from_iter(own[i].iter().flat_map(|&p| other[j].iter().map(move |&q| [p, q])))
    };
    let mut pairs = Vec::from_iter([(0, 2), (1, 1), (2, 0)].into_iter().flat_map(product));
    pairs
        .retain(|&[p, q]| b.is_some() || (p < q && !a.corners(p).iter().any(|at| a.corners(q).contains(at))));
    pairs
}

/// The first contact of two elements that are in the `frames` at the start and at the end.
fn contact<const D: usize>(
    cases: [&Case<D>; 2],
    pair: [Feature; 2],
    frames: [usize; 2],
    detector: Detector,
) -> Option<f64> {
    let is_edge = |element| matches!(element, Feature::Edge(..));
    let [start, end] = frames.map(|frame| {
        let mut sides = [0, 1].map(|side| cases[side].points(pair[side], frame));
        sides.sort_by_key(Vec::len);
        let points = sides.concat();
        [0, 1, 2, points.len() - 1].map(|at| points[at])
    });
    if pair.into_iter().all(is_edge) {
        detector.edge_edge(start, end)
    } else {
        detector.vertex_face(start, end)
    }
    .unwrap()
}

fn check_impacts<const D: usize>(a: &Case<D>, b: Option<&Case<D>>, thickness: f64) -> usize {
    let detector = Detector::new().thickness(thickness).unwrap().tolerance(0.0).unwrap();
    let timed = |pair| Some((pair, contact([a, b.unwrap_or(a)], pair, [0, 1], detector)?));
    let expected = BTreeMap::from_iter(pairs(a, b).into_iter().filter_map(timed));
    let (all, first) = match b.map(Case::motion) {
        Some(b) => (detector.all_between(&a.motion(), &b), detector.first_between(&a.motion(), &b)),
        None => (detector.all(&a.motion()), detector.first(&a.motion())),
    };
    assert!(all.len() == expected.len() && all.is_sorted_by_key(|impact| impact.time));
    all.iter()
        .chain(&first)
        .for_each(|impact| assert_near(impact.time, expected[&impact.elements], 1e-9, impact));
    let time = |impact: Option<&Impact>| impact.map_or(2.0, |impact| impact.time);
    assert_near(time(first.as_ref()), time(all.first()), 1e-9, &first);
    all.len()
}

fn check_near<const D: usize>(a: &Case<D>, b: Option<&Case<D>>, (scale, shift): Place) -> usize {
    let (cases, limit, rounding) = ([a, b.unwrap_or(a)], 0.15 * scale, 1e-14 * (scale + shift));
    let is_near =
        |&pair: &_| contact(cases, pair, [0, 0], Detector::new().thickness(limit).unwrap()).is_some();
    let expected = BTreeSet::from_iter(pairs(a, b).into_iter().filter(is_near));
    let found =
        b.map_or_else(|| a.body.near_pairs(limit), |b| a.body.near_pairs_with(&b.body, limit)).unwrap();
    assert!(found.iter().map(|near| near.elements).eq(expected));
    for near in found.iter().step_by(found.len() / 16 + 1) {
        let corners = [0, 1].map(|side| cases[side].points(near.elements[side], 0));
        let exact = Hull::new(&corners[0]).signed_distance(&Hull::new(&corners[1])).to_f64();
        assert_near(near.distance, exact, 1e-14 * scale, near);
        assert!(near.weights.as_flattened().iter().all(|&weight| weight >= 0.0));
        for axis in 0..D {
            let blend = |side: usize| {
                corners[side].iter().zip(near.weights[side]).map(|(at, weight)| at[axis] * weight).sum()
            };
            (0..2).for_each(|side| assert_near(blend(side), near.points[side][axis], rounding, near));
            assert_near(
                near.points[1][axis] - near.points[0][axis],
                near.normal[axis] * exact,
                rounding,
                near,
            );
        }
    }
    found.len()
}

fn check<const D: usize>(rng: &mut Rng, a: &Case<D>, b: &Case<D>, place: Place) {
    let impacts = [None, Some(b)].map(|other| check_impacts(a, other, rng.pick(&[0.0, 0.002]) * place.0));
    let near = [None, Some(b)].map(|other| check_near(a, other, place));
    assert!(impacts != [0; 2] && near != [0; 2], "the case is too easy");
}

#[test]
fn surfaces_and_rods_give_what_their_pairs_do_one_by_one() {
    for_seeds(2, |rng| {
        for place in PLACES {
            let (sheet, small, rod) =
                (Case::sheet(rng, 6, place), Case::sheet(rng, 3, place), Case::rod(rng, 40, place));
            check(rng, &sheet, &small, place);
            check(rng, &rod, &small, place);
            let outlines = [40, 9].map(|count| Case::<2>::rod(rng, count, place));
            check(rng, &outlines[0], &outlines[1], place);
        }
    });
}

/// Two sheets, the second at `height` above the first and a little aside.
fn sheets(side: u32, height: f64) -> (Vec<[f64; 3]>, Vec<[u32; 3]>) {
    let (lower, triangles) = meshes::grid(side);
    let upper = lower.iter().map(|&[x, y, _]| [x + 0.003, y + 0.007, height]);
    let shifted = triangles.iter().map(|face| face.map(|at| at + lower.len() as u32));
    (lower.iter().copied().chain(upper).collect(), triangles.iter().copied().chain(shifted).collect())
}

#[test]
fn parallel_sheets_stop_short_of_each_other_after_few_tests() {
    let ((start, triangles), (end, _)) = (sheets(40, 0.25), sheets(40, -0.75));
    let mut cloth = Deformable::surface(&start, &triangles).unwrap();
    let motion = cloth.moving_to(&end).unwrap();
    let (first, work) = styk::Counts::of(|| Detector::new().first(&motion).unwrap());
    assert!(0.25 - 2e-6 < first.time && first.time < 0.25);
    let (_, idle) = styk::Counts::of(|| Detector::new().first(&cloth.at_rest()));
    assert!(work.primitive_tests < idle.primitive_tests * 11 / 10, "{work:?} {idle:?}");
    cloth.set_vertices(&motion.vertices_at(first.time)).unwrap();
    assert!(cloth.self_pairs().is_empty());
}

#[test]
fn bodies_that_pass_on_a_diagonal_are_not_tested_all_against_all() {
    let (vertices, triangles) = meshes::bumpy_sphere(&mut Rng::new(1), 30, 0.0);
    let ball = Deformable::surface(&vertices, &triangles).unwrap();
    let flight = |aside: f64| {
        let at = |way: f64| {
            Vec::from_iter(vertices.iter().map(|&[x, y, z]| [x + aside + way, y - aside + way, z + way]))
        };
        let motion = Deformable::surface(&at(-5.0), &triangles).unwrap().moving_to(&at(5.0)).unwrap();
        styk::Counts::of(|| Detector::new().first_between(&motion, &ball.at_rest()))
    };
    let (impact, work) = flight(1.45);
    assert!(impact.is_none() && work.primitive_tests < 10 * triangles.len() as u64, "{work:?}");
    // The true balls touch where their centres are 2 apart, and the meshes lie just inside them.
    let touch = 0.5 - 0.1 * (2.0_f64 / 3.0).sqrt();
    assert!((touch..touch + 0.003).contains(&flight(1.0).0.unwrap().time));
}

#[test]
fn fast_bodies_give_what_their_pairs_do_one_by_one() {
    for_seeds(3, |rng| {
        for place in PLACES {
            let (still, mut fast) = (Case::sheet(rng, 5, place), Case::sheet(rng, 5, place));
            let way = rng.direction::<3>().map(|x| x * rng.pick(&[3.0, 1e4]) * place.0);
            for (frame, sign) in fast.frames.iter_mut().zip([-1.0, 1.0]) {
                frame.iter_mut().for_each(|point| (0..3).for_each(|axis| point[axis] += sign * way[axis]));
            }
            fast.body.set_vertices(&fast.frames[0]).unwrap();
            assert!(check_impacts(&still, Some(&fast), 0.0) > 0, "the case is too easy");
        }
    });
}

#[test]
fn a_slide_just_clear_of_the_thickness_over_a_shrinking_face_is_no_contact() {
    let (vertex, corner) = ([-0.5, -0.75, 1.7 + 1e-11], [-1.0, -1.0, 0.0]);
    let start = [vertex, corner, [1.0, 16.0, 0.0], [15.0, -1.0, 0.0]];
    let end = [vertex, corner, [1.0, 0.0, 0.0], corner];
    assert_eq!(Detector::new().thickness(1.7).unwrap().vertex_face(start, end).unwrap(), None);
}

#[test]
fn more_threads_give_the_same_bits() {
    let ((mut start, triangles), (end, _)) = (sheets(48, 0.02), sheets(48, -0.001));
    start = shaken(&mut Rng::new(1), &start, 0.004, PLACES[0]);
    let answers = || {
        let cloth = Deformable::surface(&start, &triangles).unwrap();
        let (motion, detector) = (cloth.moving_to(&end).unwrap(), Detector::new());
        let impacts: Vec<Impact> = detector.first(&motion).into_iter().chain(detector.all(&motion)).collect();
        styk::Counts::of(|| (impacts, cloth.near_pairs(0.014).unwrap()))
    };
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(answers);
    let alone @ ((impacts, near), _) = &on(1);
    assert!(impacts.len() > 1000 && !near.is_empty() && impacts[0].elements == impacts[1].elements);
    assert!(*alone == on(5));
}

#[test]
fn a_shuffled_sheet_gets_new_trees() {
    let (flat, triangles) = meshes::grid(30);
    let mut shuffled = flat.clone();
    let mut rng = Rng::new(2);
    (1..flat.len()).for_each(|at| shuffled.swap(at, rng.below(at + 1)));
    let [mut shuffled, fresh] =
        [&shuffled, &flat].map(|vertices| Deformable::surface(vertices, &triangles).unwrap());
    shuffled.set_vertices(&flat).unwrap();
    let work = |sheet: &Deformable| styk::Counts::of(|| sheet.near_pairs(0.0)).1.volume_tests;
    assert!(work(&shuffled) <= 2 * work(&fresh));
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let ends = [[0.0, 0.0], [1.0, 0.0]];
    let mut rod = Deformable::polyline(&ends, &[[0, 1]]).unwrap();
    let refusals = [
        (rod.set_vertices(&[[0.0, 0.0], [f64::NAN, 0.0]]).unwrap_err(), "vertex 1 has the value NaN"),
        (rod.moving_to(&ends[..1]).unwrap_err(), "too few vertices: 1"),
        (rod.near_pairs(-1.0).unwrap_err(), "distance must not be negative"),
        (Deformable::polyline(&ends, &[]).unwrap_err(), "too few segments"),
        (Deformable::polyline(&ends, &[[0, 2]]).unwrap_err(), "there is no vertex 2"),
        (Detector::new().thickness(f64::INFINITY).unwrap_err(), "thickness has the value inf"),
        (Detector::new().edge_edge([[0.0; 3]; 4], [[1e31; 3]; 4]).unwrap_err(), "end point 0"),
    ];
    refusals
        .iter()
        .for_each(|(error, text): &(Error, _)| assert!(error.to_string().starts_with(text), "{error}"));
    assert!(rod.vertices().eq(ends));
}

#[test]
fn a_body_that_passes_through_one_point_is_not_tested_all_against_all() {
    for_seeds(6, |rng| {
        let (vertices, triangles) = meshes::bumpy_sphere(rng, 30, 0.01);
        let (point, time, is_alone) = (rng.point::<3>(3.0), rng.between(0.05, 0.95), rng.below(2) == 0);
        let through = |shift: f64| {
            let start = Vec::from_iter(vertices.iter().map(|&[x, y, z]| [x + shift, y, z]));
            let beyond =
                |from: &[f64; 3]| [0, 1, 2].map(|axis| from[axis] + (point[axis] - from[axis]) / time);
            let end = Vec::from_iter(start.iter().map(beyond));
            Deformable::surface(&start, &triangles).unwrap().moving_to(&end).unwrap()
        };
        let (a, b) = (through(0.0), through(2.5));
        let (first, work) = styk::Counts::of(|| match is_alone {
            true => Detector::new().first(&a),
            false => Detector::new().first_between(&a, &b),
        });
        assert!((0.999 * time..=time).contains(&first.unwrap().time), "{first:?}, not {time}");
        assert!(work.primitive_tests < 200 * triangles.len() as u64, "{work:?}");
    });
}

#[test]
fn a_contact_just_before_a_collapse_is_the_first() {
    for_seeds(30, |rng| {
        let (mut start, mut triangles) = meshes::bumpy_sphere(rng, 5, 0.1);
        let mut end = Vec::from_iter(start.iter().map(|vertex| vertex.map(|x| -x)));
        let (time, first) = (0.5 - rng.pick(&[0.1, 1e-3, 4e-4, 1e-4]), start.len() as u32);
        // Far from the ball, a dart meets a floor.
        let pair = |z: f64| {
            let floor = [[8.0, -1.0, 0.0], [10.0, -1.0, 0.0], [9.0, 1.0, 0.0]];
            floor.into_iter().chain([[9.0, 0.0, z], [9.1, 0.0, z + 1.0], [9.0, 0.1, z + 1.0]])
        };
        start.extend(pair(time));
        end.extend(pair(time - 1.0));
        triangles.extend([[0, 1, 2], [3, 4, 5]].map(|corners| corners.map(|it| first + it)));
        let motion = Deformable::surface(&start, &triangles).unwrap().moving_to(&end).unwrap();
        assert!((0.999 * time..=time).contains(&Detector::new().first(&motion).unwrap().time));
    });
}
