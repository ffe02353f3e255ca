//! Solids of several shells with the defects of real files, turned and moved. They are made of boxes on a lattice,
//! so the right inside is known for each cell.

use styk::{Field, FieldLayout, Mesh, Pose, Shape};
use styk_oracle::Rng;

use crate::checks::{assert_near, for_seeds};
use crate::insides::{Soup, cube, holds, reversed, unwelded};
use crate::vectors::{plus, times};

const CELLS: usize = 7;

/// Its span on each axis.
type Spans = [[usize; 2]; 3];

/// A box, and 1 if it is a body or -1 if it is a void.
type Shell = (Spans, i32);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Design {
    /// Boxes that overlap, are flush and share faces.
    Heap,
    /// A void, with a boss that crosses its floor or stands on it, and an island in it.
    Housing,
    /// Two voids that overlap or share a face, and a part inside the wall.
    Voids,
    /// Cubes that share faces and seal a void.
    Cabinet,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Defect {
    None,
    InsideOut,
    SomeInsideOut,
    OneReversed,
    Cracks,
    TJunctions,
    TwoSided,
    Twice,
    Rounded,
}

fn random_box(rng: &mut Rng) -> Spans {
    [(); 3].map(|()| {
        let low = rng.pick(&[0, 0, 1, 2]);
        [low, low + 1 + rng.below(3 - low)]
    })
}

fn shells(rng: &mut Rng, design: Design) -> Vec<Shell> {
    let whole = ([[0, CELLS]; 3], 1);
    match design {
        Design::Heap => (0..2 + rng.below(4)).map(|_| (random_box(rng), 1)).collect(),
        Design::Housing => {
            let boss = [[2, 3], [2, 3 + rng.below(2)], [1 + rng.below(2), 4]];
            vec![whole, ([[1, 6], [1, 6], [2, 6]], -1), (boss, 1), ([[4, 5]; 3], 1)]
        }
        Design::Voids => {
            let second = [[2 + rng.below(2), 5], [1 + rng.below(2), 3], [1, 3]];
            vec![whole, ([[1, 3]; 3], -1), (second, -1), ([[4, 6]; 3], 1)]
        }
        Design::Cabinet => {
            let cells = (0..27).filter(|&at| at != 13 && (at % 2 == 0 && rng.below(4) > 0 || at % 2 == 1));
            let mut cells = Vec::from_iter(cells.chain([4, 10, 12, 14, 16, 22]));
            cells.sort_unstable();
            cells.dedup();
            cells.into_iter().map(|at| ([at % 3, at / 3 % 3, at / 9].map(|k| [k, k + 1]), 1)).collect()
        }
    }
}

fn cells() -> impl Iterator<Item = [usize; 3]> {
    (0..CELLS.pow(3)).map(|at| [at % CELLS, at / CELLS % CELLS, at / CELLS / CELLS])
}

fn is_material(shells: &[Shell], cell: [usize; 3]) -> bool {
    let covers = |shell: &&Shell| (0..3).all(|k| (shell.0[k][0]..shell.0[k][1]).contains(&cell[k]));
    shells.iter().filter(covers).map(|shell| shell.1).sum::<i32>() > 0
}

/// The corners of each side, wound outwards.
fn quads(spans: Spans) -> [[[f64; 3]; 4]; 6] {
    std::array::from_fn(|side| {
        let (axis, high) = (side / 2, side % 2);
        [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[u, v]| {
            let mut ends = if high == 1 { [1, u, v] } else { [0, v, u] };
            ends.rotate_right(axis);
            [0, 1, 2].map(|k| spans[k][ends[k]] as f64)
        })
    })
}

fn triangles(rng: &mut Rng, mut quad: [[f64; 3]; 4], defect: Defect) -> Soup {
    quad.rotate_left(rng.below(2));
    let [a, b, c, d] =
        quad.map(|corner| plus(corner, rng.point(if defect == Defect::Cracks { 1e-5 } else { 0.0 })));
    let middle = times(plus(a, b), 0.5);
    match defect {
        Defect::TJunctions if rng.below(4) == 0 => vec![[a, middle, c], [middle, b, c], [a, c, d]],
        Defect::TwoSided if rng.below(2) == 0 => vec![[a, b, c], [a, c, d], [d, c, b], [d, b, a]],
        Defect::TwoSided => vec![[a, b, c], [a, c, d], [a, c, b], [a, d, c]],
        _ => vec![[a, b, c], [a, c, d]],
    }
}

/// A reversed shell is a void unless some of it is on the outside of all the others.
fn is_exposed(shells: &[Shell], (spans, _): Shell) -> bool {
    let others = |k: usize, end: usize| shells.iter().map(move |shell| shell.0[k][end]);
    (0..3).any(|k| others(k, 0).all(|low| spans[k][0] <= low) || others(k, 1).all(|high| high <= spans[k][1]))
}

fn soup(rng: &mut Rng, shells: &[Shell], defect: Defect, pose: Pose) -> Soup {
    let mut soup = Soup::new();
    for &shell in shells {
        let own = Vec::from_iter(quads(shell.0).into_iter().flat_map(|quad| triangles(rng, quad, defect)));
        let is_turned = defect == Defect::InsideOut
            || defect == Defect::SomeInsideOut && is_exposed(shells, shell) && rng.below(2) == 0;
        soup.extend(if (shell.1 < 0) != is_turned { reversed(own) } else { own });
    }
    if defect == Defect::OneReversed {
        let at = rng.below(soup.len());
        soup[at].swap(0, 1);
    }
    soup = soup.repeat(if defect == Defect::Twice { 2 } else { 1 });
    (0..soup.len()).for_each(|at| soup.swap(at, rng.below(at + 1)));
    let round = |x: f64| if defect == Defect::Rounded { f64::from(x as f32) } else { x };
    soup.iter().map(|corners| corners.map(|corner| pose.transform(corner).map(round))).collect()
}

fn check(rng: &mut Rng, design: Design, defect: Defect) {
    let turned = Pose::<3>::from_quaternion_xyzw(rng.point(20.0), rng.direction::<4>()).unwrap();
    let (pose, shells) = (rng.pick(&[Pose::IDENTITY, turned, turned]), shells(rng, design));
    let (solid, ball) = (unwelded(&soup(rng, &shells, defect, pose)).solid(), Shape::ball(0.05).unwrap());
    let case = (design, defect, &shells, solid.report());
    for cell in cells() {
        let point = pose.transform(plus(cell.map(|k| k as f64 + 0.5), rng.point(0.3)));
        assert_eq!(holds(&solid, point), is_material(&shells, cell), "{cell:?} of {case:?}");
        let meets = styk::intersects(&solid, ball.at(Pose::at(point).unwrap()));
        assert_eq!(meets, is_material(&shells, cell), "{cell:?} of {case:?}");
        if rng.below(20) == 0 {
            let [from, to] = [point, plus(point, rng.point(0.01))].map(|end| Pose::at(end).unwrap());
            assert_eq!(
                styk::sweep(ball.at(from).moving_to(to), &solid).is_free(),
                !meets,
                "{cell:?} of {case:?}"
            );
        }
    }
    if !matches!(defect, Defect::Cracks | Defect::TJunctions) {
        let volume = cells().filter(|&cell| is_material(&shells, cell)).count() as f64;
        let tolerance = if defect == Defect::Rounded { 1e-3 } else { 1e-9 };
        assert_near(solid.volume().unwrap_or(0.0), volume, tolerance, &case);
    }
}

const DEFECTS: [Defect; 9] = [
    Defect::None,
    Defect::InsideOut,
    Defect::OneReversed,
    Defect::Cracks,
    Defect::TJunctions,
    Defect::Twice,
    Defect::Rounded,
    Defect::SomeInsideOut,
    Defect::TwoSided,
];

/// Those that leave no doubt about the design's voids.
fn defects(design: Design) -> Vec<Defect> {
    let is_ambiguous = |defect: &Defect| match defect {
        Defect::SomeInsideOut => matches!(design, Design::Housing | Design::Voids),
        Defect::TwoSided => matches!(design, Design::Voids | Design::Cabinet),
        _ => false,
    };
    DEFECTS.into_iter().filter(|defect| !is_ambiguous(defect)).collect()
}

#[test]
fn no_defect_changes_the_inside_or_the_volume() {
    for_seeds(500, |rng| {
        let design = rng.pick(&[Design::Heap, Design::Heap, Design::Housing, Design::Voids, Design::Cabinet]);
        let defect = rng.pick(&defects(design));
        check(rng, design, defect);
    });
}

#[test]
fn two_sided_boxes_that_are_flush_keep_their_inside() {
    let volume = |rng: &mut Rng, shells: &[Shell]| {
        let found = unwelded(&soup(rng, shells, Defect::TwoSided, Pose::IDENTITY)).volume();
        let expected = cells().filter(|&cell| is_material(shells, cell)).count() as f64;
        assert_near(found.unwrap(), expected, 1e-9, &shells);
    };
    let stacks = [
        [[[1, 3], [1, 3], [0, 2]], [[1, 3], [0, 3], [0, 2]], [[1, 3], [1, 3], [2, 3]]],
        [[[1, 2], [2, 3], [0, 3]], [[0, 1], [1, 3], [0, 3]], [[0, 1], [2, 3], [0, 3]]],
    ];
    for_seeds(200, |rng| {
        let (heap, stack) = (shells(rng, Design::Heap), rng.pick(&stacks).map(|spans| (spans, 1)));
        volume(rng, &heap);
        volume(rng, &stack);
    });
}

/// The wall that the first three share has copies of two sizes, all wound alike.
#[test]
fn reversed_boxes_do_not_take_the_box_beside_them_along() {
    let shells = [
        ([[2, 5], [1, 2], [2, 3]], 1),
        ([[2, 5], [2, 5], [2, 3]], -1),
        ([[2, 5], [2, 5], [2, 4]], -1),
        ([[2, 3], [0, 2], [1, 4]], 1),
    ];
    for_seeds(50, |rng| {
        let solid = unwelded(&soup(rng, &shells, Defect::None, Pose::IDENTITY)).solid();
        assert!(holds(&solid, [2.66, 1.26, 2.12]));
        assert_near(solid.volume().unwrap(), 26.0, 1e-9, &solid.report());
    });
}

/// A box without the sides whose numbers are given.
fn open_box(spans: Spans, missing: &[usize], defect: Defect, rng: &mut Rng) -> Mesh {
    let sides = quads(spans).into_iter().enumerate().filter(|(side, _)| !missing.contains(side));
    unwelded(&Vec::from_iter(sides.flat_map(|(_, quad)| triangles(rng, quad, defect)))).solid()
}

#[test]
fn a_tray_or_a_roof_has_no_inside_and_a_box_without_one_side_has() {
    for_seeds(40, |rng| {
        let defect = rng.pick(&[Defect::None, Defect::Cracks, Defect::TJunctions, Defect::TwoSided]);
        let (cube, channel, pan) = ([[0, 2]; 3], [[0, 2], [0, 20], [0, 2]], [[0, 20], [0, 20], [0, 2]]);
        let cases: [(Spans, &[usize], bool); 6] = [
            (cube, &[rng.below(6)], true),
            (channel, &[2, 3], true),
            (channel, &[2, 3, 5], false),
            (channel, &[1, 2, 3, 5], false),
            (pan, &[5], false),
            (cube, &[0, 1, 2, 3, 5], false),
        ];
        for (spans, missing, is_solid) in cases {
            let mesh = open_box(spans, missing, defect, rng);
            let point = [1.0, 0.5 * spans[1][1] as f64, 0.7];
            assert_eq!(holds(&mesh, point), is_solid, "{defect:?} {spans:?} {missing:?}");
            assert_eq!(mesh.volume().unwrap_or(0.0), 0.0);
        }
    });
}

#[test]
fn bodies_that_overlap_or_share_faces_come_apart_and_keep_their_voids() {
    for_seeds(60, |rng| {
        let (design, defect) = (rng.pick(&[Design::Housing, Design::Cabinet]), rng.pick(&DEFECTS[..2]));
        let shells = shells(rng, design);
        let bodies = unwelded(&soup(rng, &shells, defect, Pose::IDENTITY)).bodies().unwrap();
        let size = |shell: &Shell| shell.0.iter().map(|[low, high]| high - low).product::<usize>() as f64;
        let mut expected = Vec::from_iter(shells.iter().map(size));
        if design == Design::Housing {
            expected[0] -= expected.remove(1);
        }
        let mut found = Vec::from_iter(bodies.iter().map(|body| body.mesh.volume().unwrap().round()));
        found.sort_by(f64::total_cmp);
        expected.sort_by(f64::total_cmp);
        assert_eq!(found, expected, "{design:?} {defect:?}");
    });
    let count = |soup: Soup| unwelded(&soup).bodies().unwrap().len();
    let (near, far) = (cube([0.0; 3], 1.0), cube([9.0; 3], 1.0));
    assert_eq!(
        [count([near.repeat(2), far.clone()].concat()), count([near, far].concat().repeat(2))],
        [3, 2]
    );
}

#[test]
fn fields_have_the_inside_of_their_mesh() {
    for_seeds(12, |rng| {
        let design = rng.pick(&[Design::Heap, Design::Housing, Design::Voids, Design::Cabinet]);
        let (shells, defect) =
            (shells(rng, design), rng.pick(&[Defect::None, Defect::InsideOut, Defect::Twice]));
        let mesh = unwelded(&soup(rng, &shells, defect, Pose::IDENTITY));
        let builder = Field::builder(0.15).layout(rng.pick(&[FieldLayout::Octree, FieldLayout::Voronoi]));
        let field = Field::from_bytes(&builder.build(&mesh).unwrap().to_bytes()).unwrap();
        for cell in cells() {
            let value = field.lookup(plus(cell.map(|k| k as f64 + 0.5), rng.point(0.3))).unwrap().value;
            assert_eq!(value < 0.0, is_material(&shells, cell), "{cell:?} of {shells:?}");
        }
    });
}

/// Release 0.1.0 saved it, of a cube from 1 to 3 in one from 0 to 4. Both are wound outwards.
#[test]
fn a_field_of_version_1_keeps_its_void() {
    let bytes = include_bytes!("../fixtures/version-1-nested.field");
    let field = Field::from_bytes(bytes).unwrap();
    for (x, distance) in [(1.75, 0.75), (1.0625, 0.0625), (0.9375, -0.0625), (-1.0, 1.0)] {
        assert_near(field.lookup([x, 2.1, 1.9]).unwrap().value, distance, 1e-9, &x);
    }
    let mesh = field.to_mesh();
    assert!(!holds(&mesh, [2.0; 3]) && field.to_bytes() == bytes);
    assert!(holds(
        &Mesh::new(mesh.vertices().to_vec(), mesh.triangles().to_vec()).unwrap().solid(),
        [2.0; 3]
    ));
}

/// Over their mouths, the winding numbers add up to more than a half.
#[test]
fn queries_agree_above_boxes_that_are_open_on_one_side() {
    let lidless = |half: f64| cube([0.0, 0.0, -half], half)[..10].to_vec();
    let solid = unwelded(&[lidless(1.0), lidless(1.5), lidless(2.0)].concat()).solid();
    let field = Field::new(&solid, 0.2).unwrap();
    for (point, is_inside) in [([0.1, 0.2, 0.3], false), ([0.1, 0.2, -0.3], true)] {
        assert_eq!([holds(&solid, point), field.lookup(point).unwrap().value < 0.0], [is_inside; 2]);
    }
}
