//! Convex cells against the closed form of a prism.

use std::f64::consts::{PI, TAU};

use styk_kernel::math::{Plane, Vec3};
use styk_kernel::primitive::ConvexCell;

#[test]
fn a_cell_takes_any_number_of_planes() {
    for sides in [7, 64, 65, 500] {
        let mut cell = ConvexCell::cuboid(Vec3::ZERO, Vec3::new(3.0, 3.0, 1.0));
        for side in 0..sides {
            // 11 shares no factor with these counts, so each side comes once, out of order.
            let (sin, cos) = libm::sincos(TAU * (11 * side % sides) as f64 / sides as f64);
            cell = cell.behind(Plane { normal: Vec3::new(cos, sin, 0.0), offset: 1.0 }, 1e-14).unwrap();
        }
        assert_eq!((cell.region.planes.len(), cell.region.corners.len()), (sides + 2, 2 * sides));
        for corner in &cell.region.corners {
            assert!((corner.truncate().length() * libm::cos(PI / sides as f64) - 1.0).abs() < 1e-12);
            assert!((corner.z.abs() - 1.0).abs() < 1e-12);
        }
        assert!(cell.behind(Plane { normal: Vec3::Z, offset: -1.5 }, 1e-14).is_none());
    }
}
