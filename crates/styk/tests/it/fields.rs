//! Distance fields against closed forms and the exact solid.

use styk::{Error, Field, FieldFault, FieldLayout, Mesh};
use styk_oracle::{Rng, meshes};

pub const TOLERANCE: f64 = 0.04;
pub const HALF: [f64; 3] = [1.0, 0.5, 0.25];

pub fn brick_triangles(half: [f64; 3]) -> meshes::Triangles {
    let corner = |at: usize| [0, 1, 2].map(|axis| half[axis] * [-1.0, 1.0][at >> axis & 1]);
    let sides = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    ((0..8).map(corner).collect(), sides.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect())
}

pub fn mesh((vertices, triangles): meshes::Triangles) -> Mesh {
    Mesh::new(vertices, triangles).unwrap().solid()
}

pub fn brick(layout: FieldLayout, tolerance: f64) -> Field {
    Field::builder(tolerance).layout(layout).build(&mesh(brick_triangles(HALF))).unwrap()
}

fn to_brick(point: [f64; 3]) -> f64 {
    let past = [0, 1, 2].map(|axis| point[axis].abs() - HALF[axis]);
    past.iter().map(|x| x.max(0.0).powi(2)).sum::<f64>().sqrt() + past[0].max(past[1]).max(past[2]).min(0.0)
}

#[test]
fn bounds_hold_on_creases_on_cell_walls_and_outside_the_box() {
    let mut rng = Rng::new(1);
    let mut points = [rng.points(20_000, 1.2), rng.points(100, 1e6)].concat();
    points.extend((0..5000).map(|_| rng.grid_point(18).map(|x| x / 16.0)));
    for &layout in FieldLayout::ALL {
        for (found, &point) in brick(layout, TOLERANCE).lookup_batch(&points).unwrap().iter().zip(&points) {
            let width = if layout == FieldLayout::Voronoi { 1e-7 } else { 2.0 * TOLERANCE };
            assert!((found.lower..=found.upper).contains(&to_brick(point)), "{layout} {point:?} {found:?}");
            assert!(found.upper - found.lower <= width, "{layout} {point:?} {found:?}");
        }
        let gradient = brick(layout, TOLERANCE).lookup([0.1, 0.05, 0.3]).unwrap().gradient;
        assert!(gradient[2] > 0.99, "{layout} {gradient:?}");
    }
}

/// The lookups near the mesh whose bounds are wide. All bounds must hold.
fn count_wide(mesh: &Mesh, layout: FieldLayout, tolerance: f64) -> usize {
    let (field, mut rng) = (Field::builder(tolerance).layout(layout).build(mesh).unwrap(), Rng::new(2));
    let [low, high] = field.sampled_box();
    let is_wide = |_: &usize| {
        let point = [0, 1, 2].map(|axis| rng.between(low[axis], high[axis]));
        let (found, truth) = (field.lookup(point).unwrap(), styk::project(mesh, point).unwrap().distance);
        assert!((found.lower..=found.upper).contains(&truth), "{layout} {point:?} {truth} {found:?}");
        assert!((found.value - truth).abs() <= tolerance);
        found.upper - found.lower > 2.0 * tolerance
    };
    (0..8000).filter(is_wide).count()
}

#[test]
fn bounds_hold_on_bumpy_overlapping_tiny_and_distant_shells() {
    let (vertices, triangles) = meshes::bumpy_sphere(&mut Rng::new(3), 7, 0.1);
    let moved =
        |scale: f64, shift: f64| Vec::from_iter(vertices.iter().map(|v| v.map(|x| x * scale + shift)));
    let renumbered = triangles.iter().map(|triangle| triangle.map(|at| at + vertices.len() as u32));
    let twins =
        ([vertices.clone(), moved(1.0, 0.4)].concat(), [triangles.clone(), renumbered.collect()].concat());
    for &layout in FieldLayout::ALL {
        assert_eq!(count_wide(&mesh(twins.clone()), layout, 0.1), 0);
        assert_eq!(count_wide(&mesh((moved(1e-12, 0.0), triangles.clone())), layout, 1e-13), 0);
        assert_eq!(count_wide(&mesh((moved(1.0, 1e8), triangles.clone())), layout, 0.1), 0);
    }
}

/// Near vertices and edges many triangles tie, and on the way from a cell's centre some are grazed.
#[test]
fn a_voronoi_field_is_exact_at_any_tolerance_and_winding() {
    let rng = &mut Rng::new(9);
    let (vertices, mut triangles) = meshes::bumpy_sphere(rng, 14, 0.15);
    let soup = Vec::from_iter(triangles.iter().map(|corners| corners.map(|at| vertices[at as usize])));
    triangles.iter_mut().for_each(|corners| corners.swap(0, rng.below(2)));
    for solid in [mesh((vertices, triangles)), crate::insides::spoilt(rng, &soup)] {
        let field = Field::builder(1e-9).layout(FieldLayout::Voronoi).build(&solid).unwrap();
        for _ in 0..20_000 {
            let ([a, b, c], reach) = (rng.pick(&soup), rng.pick(&[0.0, 1e-6, 1e-5, 1e-3, 0.3]));
            let ([u, v], offset) = ([(); 2].map(|()| rng.pick(&[0.0, 0.25, 0.5])), rng.point::<3>(reach));
            let point = [0, 1, 2].map(|k| a[k] + u * (b[k] - a[k]) + v * (c[k] - a[k]) + offset[k]);
            let (found, truth) =
                (field.lookup(point).unwrap(), styk::project(&solid, point).unwrap().distance);
            assert!((found.value - truth).abs() < 1e-14, "{point:?} {truth} {found:?}");
            assert!(found.upper - found.lower <= 2e-9);
        }
    }
}

/// Regions of faces, edges and vertices are cut by their neighbours, of which these have none, many or flat ones.
#[test]
fn a_voronoi_field_is_exact_on_fans_books_slivers_and_soups() {
    let rng = &mut Rng::new(10);
    let rim = |at: u32| [(0.1 * f64::from(at)).cos(), (0.1 * f64::from(at)).sin(), 0.0];
    let points = Vec::from_iter((0..60).map(rim).chain([[0.0, 0.0, 0.7], [0.0, 0.0, -0.2]]));
    let fans = (0..60).flat_map(|at| [[at, (at + 1) % 60, 60], [(at + 1) % 60, at, 61]]).collect();
    let book = (0..60).map(|at| [60, 61, at]).chain([[3, 3, 9], [5, 5, 5]]).collect();
    let (slivers, soup) = (meshes::slivers(rng, 40, 1e-3), meshes::soup(rng, 60, 0.4));
    for input in [(points.clone(), fans), (points, book), slivers, soup, meshes::grid(6)] {
        let solid = mesh(input);
        let field = Field::builder(1e-3).layout(FieldLayout::Voronoi).build(&solid).unwrap();
        for _ in 0..5000 {
            let (vertex, reach) = (rng.pick(solid.vertices()), rng.pick(&[1e-4, 0.02, 0.5]));
            let point = crate::vectors::plus(vertex, rng.point(reach));
            let (found, truth) = (field.lookup(point).unwrap(), styk::project(&solid, point).unwrap());
            assert!((found.value - truth.distance).abs() < 1e-13, "{point:?} {truth:?} {found:?}");
        }
    }
}

/// A lookup at a sample has no error of interpolation. Meshes with more triangles than samples take another way.
#[test]
fn a_grids_samples_are_exact_whatever_the_mesh() {
    let rng = &mut Rng::new(11);
    let (fine, brick) = (meshes::bumpy_sphere(rng, 40, 0.01), brick_triangles(HALF));
    let (slivers, soup) = (meshes::slivers(rng, 40, 1e-6), meshes::soup(rng, 60, 0.4));
    for (input, tolerance) in [(fine.clone(), 0.1), (fine, 0.2), (brick, 0.05), (slivers, 0.1), (soup, 0.1)] {
        let solid = mesh(input);
        let field = Field::builder(tolerance).layout(FieldLayout::Grid).build(&solid).unwrap();
        let ([low, high], step) = (field.sampled_box(), 0.97 * tolerance * 2.0 / 3f64.sqrt());
        for _ in 0..3000 {
            let point = [0, 1, 2].map(|axis| {
                let steps = ((high[axis] - low[axis]) / step).ceil();
                low[axis].midpoint(high[axis]) + step * (rng.below(steps as usize + 1) as f64 - 0.5 * steps)
            });
            let (found, truth) = (field.lookup(point).unwrap(), styk::project(&solid, point).unwrap());
            assert!((found.value - truth.distance).abs() < 2e-7, "{point:?} {truth:?} {found:?}");
        }
    }
}

/// Triangles far smaller than the cells are skipped many at a time.
#[test]
fn bounds_hold_on_a_fine_mesh_whatever_its_tree() {
    let solid = mesh(meshes::bumpy_sphere(&mut Rng::new(12), 70, 0.01));
    let mut tree = styk::Layout::new();
    (tree.volume, tree.arity) = (styk::Volume::Sphere, styk::Arity::Two);
    for layout in [FieldLayout::Octree, FieldLayout::Bsp] {
        assert_eq!(count_wide(&solid, layout, 0.08), 0);
        let bytes = |mesh: &Mesh| Field::builder(0.2).layout(layout).build(mesh).unwrap().to_bytes();
        assert!(bytes(&solid) == bytes(&solid.rebuilt(tree)));
    }
}

#[test]
fn bounds_widen_across_a_hole_and_hold_around_it() {
    let (vertices, triangles) = brick_triangles([1.0; 3]);
    let open = mesh((vertices, triangles[..10].to_vec()));
    for &layout in FieldLayout::ALL {
        assert!((1..2000).contains(&count_wide(&open, layout, 0.05)), "{layout}");
    }
    let field = Field::new(&open, 0.1).unwrap();
    let on_the_jump = field.lookup([0.0, 0.0, 1.0]).unwrap();
    assert!(field.has_holes() && on_the_jump.lower <= -1.0 && on_the_jump.upper >= 1.0);
}

#[test]
fn degenerate_meshes_make_fields() {
    let mut rng = Rng::new(4);
    let dot = (vec![[1.0; 3]], vec![[0; 3]]);
    for input in [dot, meshes::grid(2), meshes::slivers(&mut rng, 6, 1e-13)] {
        FieldLayout::ALL.iter().for_each(|&layout| _ = count_wide(&mesh(input.clone()), layout, 0.2));
    }
}

#[test]
fn a_refusal_names_a_tolerance_that_fits() {
    let mesh = mesh(meshes::bumpy_sphere(&mut Rng::new(5), 12, 0.02));
    for &layout in FieldLayout::ALL {
        let build = |tolerance| Field::builder(tolerance).layout(layout).memory_limit(50_000).build(&mesh);
        let Err(Error::FieldTooLarge { fits, .. }) = build(0.01) else { panic!("{layout} was not refused") };
        assert!(build(fits).is_ok(), "{layout} {fits}");
    }
    assert!(matches!(
        Field::builder(0.0).layout(FieldLayout::Grid).build(&mesh),
        Err(Error::ToleranceTooFine { .. })
    ));
    assert!(Field::builder(f64::NAN).layout(FieldLayout::Bsp).build(&mesh).is_err());
}

#[test]
fn threads_and_saving_change_no_byte() {
    for &layout in FieldLayout::ALL {
        let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let [one, five] = [1, 5].map(|threads| pool(threads).install(|| brick(layout, TOLERANCE)));
        let (loaded, points) = (Field::from_bytes(&five.to_bytes()).unwrap(), Rng::new(6).points(500, 1.2));
        assert!(one.to_bytes() == loaded.to_bytes());
        assert_eq!(one.lookup_batch(&points), loaded.lookup_batch(&points));
    }
}

#[test]
fn cut_damaged_and_newer_bytes_are_refused() {
    let bytes = brick(FieldLayout::Bsp, 0.3).to_bytes();
    let fault = |bytes: &[u8]| match Field::from_bytes(bytes) {
        Err(Error::FieldFile(fault)) => fault,
        other => panic!("{other:?}"),
    };
    for at in 1..bytes.len() {
        assert!(matches!(fault(&bytes[..at]), FieldFault::Truncated { .. }));
        let mut flipped = bytes.clone();
        flipped[at] ^= 4;
        assert_eq!(matches!(fault(&flipped), FieldFault::Newer { .. }), (8..12).contains(&at));
    }
}

#[test]
fn wrong_contents_under_a_right_checksum_cause_no_panic() {
    let (mut rng, mut refused) = (Rng::new(7), 0);
    for &layout in FieldLayout::ALL {
        let sphere = mesh(meshes::bumpy_sphere(&mut rng, 3, 0.1));
        let bytes = Field::builder(0.6).layout(layout).build(&sphere).unwrap().to_bytes();
        for _ in 0..400 {
            let mut bytes = bytes[..bytes.len() - 4].to_vec();
            let span = rng.pick(&[24, bytes.len() / 4]);
            let word = rng.pick(&[0, 1, 2, 3, 4, 9, 1 << 16 | 4, 0x7ff0_0000, 0x3e00_0000, u32::MAX]);
            bytes[4 * rng.below(span)..][..4].copy_from_slice(&word.to_le_bytes());
            bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
            match Field::from_bytes(&bytes).and_then(|field| field.lookup_batch(&rng.points(100, 1.2))) {
                Ok(lookups) => assert!(lookups.iter().all(|found| found.lower <= found.upper)),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 200);
}

#[test]
fn a_field_does_not_depend_on_where_the_vertices_have_been() {
    let (vertices, triangles) = styk_oracle::meshes::bumpy_sphere(&mut styk_oracle::Rng::new(1), 8, 0.2);
    let mut moved =
        styk::Mesh::new(vertices.iter().map(|&[x, y, z]| [y, 1.2 * z, x]).collect(), triangles.clone())
            .unwrap();
    moved.set_vertices(&vertices).unwrap();
    let fresh = styk::Mesh::new(vertices, triangles).unwrap();
    for layout in [styk::FieldLayout::Octree, styk::FieldLayout::Bsp] {
        let [a, b] =
            [&moved, &fresh].map(|mesh| styk::Field::builder(0.1).layout(layout).build(mesh).unwrap());
        assert!(a.to_bytes() == b.to_bytes(), "{layout:?}");
    }
}
