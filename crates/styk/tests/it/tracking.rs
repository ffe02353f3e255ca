//! The tracker against the exact queries.

use styk::deform::{Deformable, Tracker, self_pairs};
use styk::{Error, Shape};
use styk_oracle::{Rng, meshes};

use crate::checks::{all_pairs, for_seeds};

type Points = Vec<[f64; 3]>;

/// A sheet at a height, with bumps that travel.
fn wavy(grid: &[[f64; 3]], height: f64, time: f64) -> Points {
    grid.iter().map(|&[x, y, _]| [x, y, height + 0.1 * (5.0 * x + time).sin() * (6.0 * y).cos()]).collect()
}

/// Fails on a pair that is not in the truth.
fn count_found(found: &[[u32; 2]], truth: &[[u32; 2]]) -> [usize; 2] {
    assert!(found.is_sorted_by(|a, b| a < b) && found.iter().all(|pair| truth.binary_search(pair).is_ok()));
    [found.len(), truth.len()]
}

fn assert_most_found(frames: impl Iterator<Item = [usize; 2]>) {
    let (found, all) = frames.fold((0, 0), |sum, [found, all]| (sum.0 + found, sum.1 + all));
    assert!(all > 1000 && 10 * found > 9 * all, "{found} of {all}");
}

#[test]
fn a_sheet_is_followed_onto_a_floor_of_any_fineness_and_let_go() {
    let (grid, triangles) = meshes::grid(32);
    for (floor, faces) in [1, 45].map(meshes::grid) {
        let exact = Deformable::surface(&floor, &faces).unwrap();
        let mut tracker = Tracker::between(&wavy(&grid, 1.0, 0.0), &triangles, &floor, &faces)
            .unwrap()
            .refresh(0)
            .samples(16);
        let mut most_tracked = 0;
        assert_most_found((0..40).map(|frame| {
            most_tracked = tracker.tracked_pairs().max(most_tracked);
            let sheet = wavy(&grid, 0.2 - 0.004 * f64::from(frame), 0.05 * f64::from(frame));
            let truth = Deformable::surface(&sheet, &triangles).unwrap().crossing_pairs(&exact);
            count_found(tracker.update([&sheet, &floor]).unwrap(), &truth)
        }));
        assert!(most_tracked > 5);
        let far = wavy(&grid, 50.0, 0.0);
        (0..10).for_each(|_| assert!(tracker.update([&far, &floor]).unwrap().is_empty()));
        assert_eq!(tracker.tracked_pairs(), 0);
    }
}

#[test]
fn a_folded_sheet_is_followed_through_itself_the_same_way_for_a_seed() {
    let (grid, triangles) = meshes::grid(40);
    let folded = |time: f64| -> Points {
        let fold = |[x, y, bump]: [f64; 3]| {
            [x.abs(), y, 0.07 * (8.0 * x).tanh() + if x > 0.1 { 2.0 * bump } else { 0.0 }]
        };
        wavy(&grid, 0.0, time).into_iter().map(fold).collect()
    };
    let mut twins =
        [(); 2].map(|()| Tracker::within(&folded(0.0), &triangles).unwrap().refresh(0).samples(50).seed(5));
    assert_most_found((0..30).map(|frame| {
        let (sheet, [tracker, twin]) = (folded(0.05 * f64::from(frame)), &mut twins);
        let found = tracker.update([&sheet]).unwrap();
        assert_eq!(found, twin.update([&sheet]).unwrap());
        count_found(found, &self_pairs(&sheet, &triangles).unwrap())
    }));
}

#[test]
fn one_vertex_pushed_through_its_neighbours_is_found() {
    let (mut grid, triangles) = meshes::grid(16);
    let mut tracker = Tracker::within(&grid, &triangles).unwrap().refresh(0).samples(16);
    grid[8 * 17 + 8] = [0.15, 0.06, 0.0];
    let truth = self_pairs(&grid, &triangles).unwrap();
    let found = (0..5).map(|_| count_found(tracker.update([&grid]).unwrap(), &truth)[0]).max();
    assert!(found > Some(0), "none of {truth:?}");
}

#[test]
fn surfaces_in_many_pieces_are_found_piece_by_piece() {
    let (ball, faces) = meshes::bumpy_sphere(&mut Rng::new(1), 6, 0.0);
    let shifted = |piece: u32| faces.iter().map(move |face| face.map(|at| at + piece));
    let triangles = Vec::from_iter((0..100).flat_map(|piece| shifted(piece * ball.len() as u32)));
    let [lower, upper] = [0.0, 1.5].map(|height| {
        let places = (0..100).map(|piece| [piece % 10, piece / 10].map(|at| 3.0 * f64::from(at)));
        Points::from_iter(
            places.flat_map(|[u, v]| ball.iter().map(move |&[x, y, z]| [x + u, y + v, z + height])),
        )
    });
    let [a, b] = [&lower, &upper].map(|vertices| Deformable::surface(vertices, &triangles).unwrap());
    let mut tracker =
        Tracker::between(&lower, &triangles, &upper, &triangles).unwrap().refresh(0).samples(16);
    let last = (0..60).map(|_| tracker.update([&lower, &upper]).unwrap().to_vec()).reduce(|_, next| next);
    assert_most_found([count_found(&last.unwrap(), &a.crossing_pairs(&b))].into_iter());
}

/// Walks find little among loose triangles that jump about.
#[test]
fn a_refresh_finds_every_crossing() {
    for_seeds(20, |rng| {
        let ((vertices, triangles), period) = (meshes::soup(rng, 80, 0.3), 1 + rng.below(4));
        let mut own = Tracker::within(&vertices, &triangles).unwrap().refresh(period as u32);
        let mut two =
            Tracker::between(&vertices, &triangles, &vertices, &triangles).unwrap().refresh(period as u32);
        for frame in 0..6 {
            let moved = meshes::soup(rng, 80, 0.3).0;
            let [a, b] =
                [&moved, &vertices].map(|vertices| Deformable::surface(vertices, &triangles).unwrap());
            let counts = [
                count_found(own.update([&moved]).unwrap(), &self_pairs(&moved, &triangles).unwrap()),
                count_found(two.update([&moved, &vertices]).unwrap(), &a.crossing_pairs(&b)),
            ];
            assert!(frame % period != 0 || counts.iter().all(|&[found, all]| found == all), "{counts:?}");
        }
    });
}

#[test]
fn a_thickness_adds_the_pairs_within_it() {
    let (floor, faces) = meshes::grid(8);
    let sheet = wavy(&floor, 0.12, 0.3);
    let triangle = |points: &Points, number: u32| {
        let [a, b, c] = faces[number as usize].map(|corner| points[corner as usize]);
        Shape::triangle(a, b, c).unwrap()
    };
    let is_near =
        |&[i, j]: &[u32; 2]| styk::within(&triangle(&sheet, i), &triangle(&floor, j), 0.08).unwrap();
    let truth = Vec::from_iter(all_pairs(faces.len(), faces.len()).filter(is_near));
    let mut tracker = Tracker::between(&sheet, &faces, &floor, &faces).unwrap().samples(200);
    assert!(tracker.update([&sheet, &floor]).unwrap().is_empty());
    let mut tracker = tracker.thickness(0.08).unwrap();
    assert_most_found((0..10).map(|_| count_found(tracker.update([&sheet, &floor]).unwrap(), &truth)));
}

#[test]
fn any_triangles_in_any_motion_give_only_true_contacts() {
    for_seeds(30, |rng: &mut Rng| {
        let (count, scale) = (3 + rng.below(40), rng.pick(&[1.0, 1e-60, 1e29]));
        let triangles =
            Vec::from_iter((0..1 + rng.below(60)).map(|_| [(); 3].map(|()| rng.below(count) as u32)));
        let mut frame = || Points::from_iter((0..count).map(|_| rng.grid_point(2).map(|x| x * scale)));
        let mut tracker = Tracker::within(&frame(), &triangles).unwrap();
        for vertices in [frame(), frame(), vec![[0.0; 3]; count]] {
            count_found(tracker.update([&vertices]).unwrap(), &self_pairs(&vertices, &triangles).unwrap());
        }
    });
}

#[test]
fn bad_input_is_refused() {
    let (mut grid, triangles) = meshes::grid(2);
    assert!(matches!(Tracker::within(&grid[1..], &triangles), Err(Error::IndexOutOfRange { .. })));
    let mut tracker = Tracker::within(&grid, &triangles).unwrap();
    assert!(matches!(tracker.update([&grid[1..]]), Err(Error::TooFew { .. })));
    grid[3][1] = f64::NAN;
    assert!(matches!(tracker.update([&grid]), Err(Error::OutOfRange { .. })));
    assert!(tracker.thickness(-1.0).is_err());
}
