//! Shapes and poses through serde.

use serde_json::{from_str, to_string};
use styk::{Field, Mesh, Pose, Shape};
use styk_oracle::Rng;

use crate::checks::for_seeds;
use crate::masses::{block, turned};
use crate::scaling::{check_rays, grids, outlines, solids};

fn check_copy<const D: usize>(rng: &mut Rng, shape: &Shape<D>) {
    let copy: Shape<D> = from_str(&to_string(shape).unwrap()).unwrap();
    assert_eq!(std::mem::discriminant(&copy.kind()), std::mem::discriminant(&shape.kind()));
    assert_eq!(copy.local_bounds(), shape.local_bounds());
    check_rays(rng, shape, &copy, [1.0; D]);
}

#[test]
fn every_kind_comes_back() {
    let (rng, cube) = (&mut Rng::new(0), block([-0.5; 3], [0.5; 3]));
    let others = [
        Shape::point(),
        Shape::segment([0.0; 3], [1.0; 3]).unwrap(),
        cube.clone().one_sided().into(),
        Field::new(&cube, 0.2).unwrap().into(),
        Shape::voxels([[0, 0, 0], [-1, 0, -1]], 0.5).unwrap(),
        Shape::point_cloud(rng.points::<3>(9, 1.0), 0.4).unwrap(),
        Shape::height_field(&[0.0, 0.1, 0.3, -0.2, 0.0, 0.1], 3, [1.0, 2.0]).unwrap(),
    ];
    solids(rng).iter().chain(&others).chain(&grids(rng)).for_each(|shape| check_copy(rng, shape));
    for shape in outlines(rng) {
        check_copy(rng, &shape);
    }
    let mirrored =
        Shape::polyline([[-1.0, 0.0], [1.0, 0.1]]).unwrap().one_sided().unwrap().scaled([-1.0, 1.0]);
    check_copy(rng, &mirrored.unwrap());
    assert!(from_str::<Mesh>(&to_string(&cube.solid()).unwrap()).unwrap().is_solid());
}

#[test]
fn poses_keep_their_bits() {
    for_seeds(500, |rng| {
        let (pose, flat) = (turned(rng, 9.0), Pose::from_angle([1.0, 2.0], rng.between(-4.0, 4.0)).unwrap());
        assert_eq!(from_str::<(Pose, Pose<2>)>(&to_string(&(pose, flat)).unwrap()).unwrap(), (pose, flat));
    });
}

#[test]
fn a_shared_mesh_is_saved_once() {
    let mesh = Shape::from(block([0.0; 3], [1.0; 3]));
    let text = to_string(&Shape::compound(vec![(mesh, Pose::IDENTITY); 2]).unwrap()).unwrap();
    let parts = from_str::<Shape>(&text).unwrap().compound_parts().unwrap();
    assert!(std::ptr::eq(parts[0].0.as_mesh().unwrap().vertices(), parts[1].0.as_mesh().unwrap().vertices()));
}

#[test]
fn bad_input_is_refused_by_name() {
    let read =
        |shapes: &str| from_str::<Shape<2>>(&format!(r#"{{"version":1,"dimension":2,"shapes":[{shapes}]}}"#));
    let compound = |part: u32, x: u32| {
        let pose = format!(r#"{{"position":[0,0],"rotation":[[{x},0],[0,1]]}}"#);
        format!(r#"{{"ball":{{"radius":1}}}},{{"compound":{{"parts":[[{part},{pose}]]}}}}"#)
    };
    assert_eq!(read(&compound(0, 1)).unwrap().local_bounds(), Some([[-1.0; 2], [1.0; 2]]));
    for (shapes, cause) in [
        ("", "too few shapes"),
        (r#"{"ball":{"radius":-1}}"#, "shape 0: radius must not be negative"),
        (r#"{"cuboid":{"half_extents":[1,1,1],"margin":0}}"#, "too many coordinates"),
        (r#"{"cone":{"radius":1,"half_height":1,"margin":0}}"#, "needs 3 dimensions"),
        (r#"{"polygon":{"points":[[0,0],[2,2],[2,0],[0,1]]}}"#, "crosses or touches itself"),
        (&compound(1, 1), "shape 1: a compound needs parts that are listed before it"),
        (&compound(0, 2), "scales or shears"),
    ] {
        let message = read(shapes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(from_str::<Shape>(r#"{"version":2,"novel":0}"#).unwrap_err().to_string().contains("version 2"));
    assert!(from_str::<Shape>(&to_string(&Shape::<2>::point()).unwrap()).is_err());
    assert!(to_string(&Shape::<2>::from_support(|direction| direction).unwrap()).is_err());
}
