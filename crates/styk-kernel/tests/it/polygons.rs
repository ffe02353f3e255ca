//! Outlines on a small grid, where every degeneracy is common, against brute force.

use std::collections::BTreeMap;

use styk_oracle::{Hull, Rng};

use styk_kernel::math::Vec2;
use styk_kernel::primitive::polygon::{OutlineFault, is_convex, triangulate};

/// Exact, as the coordinates are small integers.
fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    (b - a).perp_dot(c - a)
}

/// The edges that have a length, with their numbers.
fn edges(outline: &[Vec2]) -> Vec<(u32, [Vec2; 2])> {
    let ends = outline.iter().zip(outline.iter().cycle().skip(1));
    (0..).zip(ends).filter(|(_, (a, b))| a != b).map(|(number, (&a, &b))| (number, [a, b])).collect()
}

fn edges_in_contact(outline: &[Vec2]) -> Vec<u32> {
    let edges = edges(outline);
    let hulls: Vec<_> = edges.iter().map(|(_, ends)| Hull::new(&ends.map(|p| p.to_array()))).collect();
    let folds = |[a, b]: [Vec2; 2], c| turn(a, b, c) == 0.0 && (a - b).dot(c - b) > 0.0;
    let meet = |i: usize, j: usize| match (j + edges.len() - i) % edges.len() {
        0 => false,
        1 => folds(edges[i].1, edges[j].1[1]),
        gap if gap + 1 == edges.len() => folds(edges[j].1, edges[i].1[1]),
        _ => hulls[i].meets(&hulls[j]),
    };
    (0..edges.len()).filter(|&i| (0..edges.len()).any(|j| meet(i, j))).map(|i| edges[i].0).collect()
}

/// Positive triangles whose sides add up to a simple outline cover its inside exactly once.
fn check_tiling(outline: &[Vec2], triangles: &[[u32; 3]]) {
    let mut sum = BTreeMap::new();
    let mut add = |from: Vec2, to: Vec2, times: i32| {
        let [from, to] = [from, to].map(|p| [p.x as i64, p.y as i64]);
        *sum.entry((from.min(to), from.max(to))).or_insert(0) += if from < to { times } else { -times };
    };
    for [a, b, c] in triangles.iter().map(|corners| corners.map(|i| outline[i as usize])) {
        assert!(turn(a, b, c) > 0.0, "{outline:?}");
        [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| add(from, to, 1));
    }
    let area: f64 = edges(outline).iter().map(|(_, [a, b])| a.perp_dot(*b)).sum();
    edges(outline).into_iter().for_each(|(_, [a, b])| add(a, b, -area.signum() as i32));
    assert!(sum.values().all(|&times| times == 0), "{outline:?}");
}

/// Checks both functions, and tells whether the outline is simple.
fn check(outline: &[Vec2]) -> bool {
    let sides =
        || edges(outline).into_iter().flat_map(|(_, [a, b])| outline.iter().map(move |&c| turn(a, b, c)));
    let (left, right) = (sides().any(|side| side > 0.0), sides().any(|side| side < 0.0));
    let result = triangulate(outline);
    assert_eq!(result == Err(OutlineFault::NoArea), !left && !right, "{outline:?}");
    assert_eq!(is_convex(outline), result.is_ok() && left != right, "{outline:?}");
    match &result {
        Ok(triangles) => {
            assert_eq!(edges_in_contact(outline), [], "{outline:?}");
            check_tiling(outline, triangles);
        }
        Err(OutlineFault::MeetsItself { edge }) => {
            let faulty = edges_in_contact(outline);
            assert!(faulty.contains(edge), "{edge} is not among {faulty:?} in {outline:?}");
        }
        Err(OutlineFault::NoArea) => {}
    }
    result.is_ok()
}

fn grid_point(rng: &mut Rng, reach: i32) -> Vec2 {
    rng.grid_point(reach).into()
}

#[test]
fn no_contact_is_missed_or_invented() {
    let mut rng = Rng::new(1);
    let outline = |case| (0..case % 8).map(|_| grid_point(&mut rng, 2)).collect::<Vec<_>>();
    let simple = (0..3000).map(outline).filter(|outline| check(outline)).count();
    assert!((400..2000).contains(&simple), "{simple}");
}

#[test]
fn winding_outlines_are_tiled_exactly() {
    let mut rng = Rng::new(2);
    for _ in 0..60 {
        let mut outline = vec![Vec2::ZERO, Vec2::X, Vec2::Y];
        for _ in 0..200 {
            let place = rng.below(outline.len() + 1);
            outline.insert(place, grid_point(&mut rng, 5));
            match triangulate(&outline) {
                Ok(triangles) => check_tiling(&outline, &triangles),
                Err(_) => _ = outline.remove(place),
            }
        }
        outline.push(outline[0]);
        assert!(outline.len() > 10 && check(&outline));
        outline.reverse();
        let tiny: Vec<Vec2> = outline.iter().map(|&p| p * f64::from_bits(1)).collect();
        check_tiling(&outline, &triangulate(&tiny).unwrap());
    }
}

#[test]
fn a_star_that_winds_twice_is_not_convex() {
    let star = [[0.0, 3.0], [-2.0, -3.0], [3.0, 1.0], [-3.0, 1.0], [2.0, -3.0]].map(Vec2::from);
    assert!(!is_convex(&star) && !check(&star));
}

#[test]
fn a_comb_with_very_many_teeth_does_not_stall_the_sweep() {
    let teeth = (0..50_000).map(|y| Vec2::new(f64::from(y % 2 * (1000 - y % 997)), f64::from(y)));
    let comb: Vec<Vec2> = teeth.chain([Vec2::new(-1.0, 50_000.0), Vec2::new(-1.0, 0.0)]).collect();
    check_tiling(&comb, &triangulate(&comb).unwrap());
}
