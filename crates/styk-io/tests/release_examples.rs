//! The Rust examples in the README and the docs of release 0.1.0 (`4ad6f7e`), frozen.
//!
//! Each stands between two rules, as it was printed. Before it is what its page takes as given, and after it are
//! further checks. This is a binary of its own because the examples depend on the working folder.
#![allow(unused_variables)]

use std::path::Path;
use std::sync::Once;
use std::time::Duration;
use std::{env, fs};

use styk::{Field, Mesh, Pose};

type Done = Result<(), Box<dyn std::error::Error>>;

const CORNER: [[f64; 3]; 4] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
const FACES: [[u32; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];

/// One triangle. The content decides how glTF is read, whatever the extension.
const DRIVE: &str = r#"{"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5121, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 9}], "buffers": [{"uri": "data:;base64,AAAAAQAAAAEA"}]}"#;

/// Moves to a scratch folder that has the files which the examples name.
fn enter_folder() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("release_examples");
        fs::create_dir_all(folder.join("examples")).unwrap();
        env::set_current_dir(folder).unwrap();
        let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
        for name in ["gear.obj", "gearbox.obj", "knot.stl"] {
            fs::copy(examples.join(name), Path::new("examples").join(name)).unwrap();
        }
        for name in ["arm.urdf", "arm.srdf"] {
            fs::copy(examples.join("arm").join(name), name).unwrap();
        }
        fs::write("drive.glb", DRIVE).unwrap();
    });
}

fn gear() -> Mesh {
    styk_io::load_mesh("examples/gear.obj").unwrap()
}

fn corner() -> styk::Result<Mesh> {
    Ok(Mesh::new(CORNER.to_vec(), FACES.to_vec())?.solid())
}

/// A small triangle at a height of 1 over a large one.
fn two_triangles() -> (Vec<[f64; 3]>, Vec<[u32; 3]>) {
    let large = [[-5.0, -5.0, 0.0], [5.0, -5.0, 0.0], [0.0, 5.0, 0.0]];
    let small = [[0.0, 0.0, 1.0], [1.0, 0.0, 1.0], [0.0, 1.0, 1.0]];
    ([large, small].concat(), vec![[0, 1, 2], [3, 4, 5]])
}

#[test]
#[rustfmt::skip]
fn readme() -> Done {
    enter_folder();
    // ----
    use styk::{Mesh, Pose, Shape};

    let floor = Mesh::new(vec![[-5.0, -5.0, 0.0], [5.0, -5.0, 0.0], [0.0, 5.0, 0.0]], vec![[0, 1, 2]])?;
    let ball = Shape::ball(0.5)?;
    let gap = styk::distance(&floor, ball.at(Pose::at([0.0, 0.0, 2.0])?));
    assert!(gap.lower <= 1.5 && 1.5 <= gap.upper && gap.upper - gap.lower < 1e-9);
    // ----
    Ok(())
}

#[test]
#[rustfmt::skip]
fn budgets() -> Done {
    enter_folder();
    let (a, b) = (gear(), styk_io::load_mesh("examples/knot.stl")?);
    let (pose_a, pose_b) = (Pose::IDENTITY, Pose::at([3.0, 0.0, 0.0])?);
    // ----
    use styk::budget::{Budget, DistanceSearch, HitSearch, Verdict};

    let mut search = HitSearch::new(a.clone(), pose_a, b.clone(), pose_b).stop_above(0.95)?;
    match search.resume(Budget::time(Duration::from_micros(50))) {
        Verdict::Hit => println!("they meet"),
        Verdict::Free => println!("they are apart"),
        Verdict::Estimate { probability, .. } => println!("they meet with probability {probability}"),
    }

    let mut search = DistanceSearch::new(a, pose_a, b, pose_b);
    let rough = search.resume(Budget::tests(500));
    let exact = search.resume(Budget::UNLIMITED);
    assert!(rough.lower <= exact.lower && exact.upper <= rough.upper);
    // ----
    assert!(exact.lower <= 1.080368044 && 1.080368043 <= exact.upper);
    Ok(())
}

#[test]
#[rustfmt::skip]
fn clash() -> Done {
    enter_folder();
    // ----
    let parts = styk_io::read_assembly("examples/gearbox.obj")?.joined(1.0)?;
    for finding in styk::clash::Check::new().clearance(0.2).run(&parts.meshes)? {
        let [a, b] = finding.parts.map(|part| &parts.names[part]);
        println!("{}: {a} and {b} at {:?}", finding.kind, finding.location);
    }
    // ----
    assert_eq!(parts.names.len(), 32);
    Ok(())
}

#[test]
#[rustfmt::skip]
fn contacts() -> Done {
    enter_folder();
    // ----
    use styk::{Pose, Query, Shape};

    let (floor, cube) = (Shape::cuboid([5.0, 5.0, 0.5])?, Shape::cuboid([0.5; 3])?);
    let mut manifolds = Vec::new();
    let query = Query::new().max_distance(0.02).accuracy(1e-3);
    query.contacts_into(&floor, cube.at(Pose::at([0.0, 0.0, 1.01])?), &mut manifolds)?;
    for contact in manifolds[0].contacts() {
        println!("{:?} at {:?}, {} apart", contact.id, contact.point_a, contact.distance);
    }
    // ----
    assert_eq!(manifolds[0].contacts().len(), 4);
    Ok(())
}

#[test]
#[rustfmt::skip]
fn deformable() -> Done {
    enter_folder();
    let (vertices, triangles) = two_triangles();
    let mut end = vertices.clone();
    end[3..].iter_mut().for_each(|vertex| vertex[2] = -1.0);
    // ----
    use styk::deform::{Deformable, Detector};

    let mut cloth = Deformable::surface(&vertices, &triangles)?;
    let contacts = cloth.near_pairs(0.01)?;                  // for the solver, which proposes `end`
    let motion = cloth.moving_to(&end)?;
    let safe = Detector::new().first(&motion).map_or(1.0, |impact| impact.time);
    cloth.set_vertices(&motion.vertices_at(safe))?;
    assert!(cloth.self_pairs().is_empty());
    // ----
    assert!(0.49 < safe && safe <= 0.5);
    Ok(())
}

#[test]
#[rustfmt::skip]
fn enclosures() -> Done {
    enter_folder();
    // ----
    use styk::enclosure::{Interval, Taylor};

    let x = Taylor::variable(Interval::new(0.0, std::f64::consts::FRAC_PI_2));
    let (sin, cos) = x.sin_cos();
    let range = (cos + Taylor::from(Interval::from(3.0).sqrt()) * sin).range();
    // ----
    assert!(range.contains(1.0) && range.contains(2.0));
    Ok(())
}

#[test]
#[rustfmt::skip]
fn fields() -> Done {
    enter_folder();
    let (mesh, pose, tool) = (corner()?, Pose::IDENTITY, gear());
    // ----
    let field = Field::new(&mesh, 0.01)?;                        // Field::builder adds a layout, a memory limit and progress
    let found = field.lookup([0.1, 0.2, 0.3])?;                  // value, gradient, lower, upper; lookup_batch for many points
    styk_io::save_field(&field, "gear.field")?;                  // and styk_io::load_field
    let deepest = styk::deepest_point(field.at(pose), &tool)?;
    // ----
    assert_eq!(styk_io::load_field("gear.field")?.lookup([0.1, 0.2, 0.3])?.value, found.value);
    assert!(found.lower <= -0.1 && -0.1 <= found.upper);
    Ok(())
}

#[test]
#[rustfmt::skip]
fn formats() -> Done {
    enter_folder();
    // ----
    let mesh: styk::Mesh = styk_io::load_mesh("examples/gear.obj")?; // with its tree, ready for queries
    let data = styk_io::read_mesh("examples/knot.stl")?;             // its vertices, triangles and metres_per_unit
    // ----
    assert_eq!((mesh.triangles().len(), data.metres_per_unit), (768, None));
    Ok(())
}

#[test]
#[rustfmt::skip]
fn formats_2() -> Done {
    enter_folder();
    // ----
    let assembly = styk_io::read_assembly("drive.glb")?;
    let to_metres = assembly.metres_per_unit.unwrap_or(1.0);
    for (part, (mesh, pose)) in assembly.parts.iter().zip(assembly.meshes(to_metres)?) {
        println!("{}: {} triangles at {:?}", part.name, mesh.triangles().len(), pose.position());
    }
    // ----
    assert_eq!((assembly.parts.len(), to_metres), (1, 1.0));
    Ok(())
}

#[test]
#[rustfmt::skip]
fn hierarchies() -> Done {
    enter_folder();
    let (a, b) = (corner()?, corner()?);
    let next_frame = Vec::from_iter(CORNER.map(|vertex| vertex.map(|x| x + 0.1)));
    // ----
    use styk::tune::{MotionKind, QueryKind, Tuner};

    let trials = Tuner::new(&a, &b).motion(MotionKind::Deforming).query(QueryKind::Pairs).run()?;
    let (mut a, b) = (a.rebuilt(trials[0].layout), b.rebuilt(trials[0].layout));
    a.set_vertices(&next_frame)?;
    let (pairs, counts) = styk::Counts::of(|| styk::crossing_pairs(&a, &b));
    // ----
    assert!(!pairs.is_empty());
    Ok(())
}

#[test]
#[rustfmt::skip]
fn rays() -> Done {
    enter_folder();
    // ----
    use styk::{Pose, Ray, Shape};

    let pipe = Shape::cylinder(1.0, 2.0)?;
    let body = pipe.at(Pose::at([5.0, 0.0, 0.0])?);

    let ray = Ray::new([0.0, 0.0, 0.0], [2.0, 0.0, 0.0])?.max_time(10.0)?;
    assert_eq!(styk::raycast(body, &ray).map(|hit| hit.time), Some(2.0));

    let nearest = styk::project(body, [5.75, 0.0, 0.0])?;
    assert_eq!((nearest.point, nearest.distance), ([6.0, 0.0, 0.0], -0.25));
    // ----
    Ok(())
}

#[test]
#[rustfmt::skip]
fn robots() -> Done {
    enter_folder();
    let (from, to) = ([0.0, 0.621, 1.613, -0.663, 0.0, 0.03], [0.0, 0.42, 1.016, 0.135, 0.0, 0.03]);
    // ----
    use styk::{Pose, Shape};
    use styk_robot::{Checker, Outcome};

    let robot = styk_io::Urdf::new("arm.urdf").srdf("arm.srdf").load()?;
    let mut checker = Checker::new(&robot);
    checker.add_obstacle("shelf", Shape::cuboid([0.2, 0.5, 0.001])?, Pose::at([0.5, 0.0, 0.6])?)?;
    if let Outcome::Contact(contact) = checker.first_contact(&from, &to)? {
        println!("{} meets {} at {}", contact.between[0], contact.between[1], contact.time);
    }
    // ----
    Ok(())
}

#[test]
#[rustfmt::skip]
fn rust() -> Done {
    enter_folder();
    // ----
    use styk::{Pose, Shape};

    fn main() -> Result<(), Box<dyn std::error::Error>> {
        let gear = styk_io::load_mesh("examples/gear.obj")?.solid();
        let shaft = Shape::cylinder(0.25, 1.0)?;
        let tilted = shaft.at(Pose::from_rpy([0.0; 3], [0.1, 0.0, 0.0])?);

        let gap = styk::distance(&gear, tilted);
        println!("{} apart, at {:?} on triangle {:?}", gap.distance, gap.point_a, gap.part_a);
        Ok(())
    }
    // ----
    main()?;
    Ok(())
}

#[test]
#[rustfmt::skip]
fn rust_2() -> Done {
    enter_folder();
    // ----
    use styk::{Pose, Query, Shape, WarmStart};

    let (pipe, cube) = (Shape::cylinder(0.5, 2.0)?, Shape::cuboid([0.5; 3])?);
    let mut warm = WarmStart::default();
    for x in [9.0, 1.6, 1.5] {
        let query = Query::new().accuracy(1e-3).max_distance(1.0).warm_start(&mut warm);
        if let Some(gap) = query.distance(&pipe, cube.at(Pose::at([x, 0.0, 0.0])?))? {
            println!("{} apart", gap.distance);
        }
    }
    // ----
    Ok(())
}

#[test]
#[rustfmt::skip]
fn scenes() -> Done {
    enter_folder();
    // ----
    use styk::{Pose, Scene, Shape};

    let mut scene = Scene::new();
    let floor = scene.insert(Shape::half_space([0.0, 0.0, 1.0])?, Pose::IDENTITY)?;
    let ball = scene.insert(Shape::ball(0.5)?, Pose::at([0.0, 0.0, 2.0])?)?;
    scene.set_pose(ball, Pose::at([0.0, 0.0, 0.4])?)?;
    assert_eq!(scene.colliding_pairs(), [[floor, ball]]);
    // ----
    Ok(())
}

#[test]
#[rustfmt::skip]
fn solids() -> Done {
    enter_folder();
    let (vertices, triangles, points) = (CORNER.to_vec(), FACES.to_vec(), [[0.1, 0.2, 0.3]]);
    // ----
    let part = Mesh::new(vertices, triangles)?.solid();
    if !part.report().closed {
        eprintln!("a hole at the edge {:?}", part.report().open_edge);
    }
    let inside = styk::contains(&part, [0.1, 0.2, 0.3])?;
    let found = styk::project(&part, [0.1, 0.2, 0.3])?; // signed distance, closest point, gradient (`normal`), triangle
    let all = styk::batch::project(&part, &points)?;
    // ----
    assert!(inside && (found.distance + 0.1).abs() < 1e-9 && all[0].distance == found.distance);
    Ok(())
}

#[test]
#[rustfmt::skip]
fn sweeps() -> Done {
    enter_folder();
    // ----
    use styk::{Pose, Shape, Swept};

    let (bullet, wall) = (Shape::ball(0.01)?, Shape::cuboid([0.001, 5.0, 5.0])?);
    let flight = bullet.at(Pose::at([-50.0, 0.0, 0.0])?).moving_to(Pose::at([50.0, 0.0, 0.0])?);
    match styk::sweep(flight, &wall) {
        Swept::Hit(impact) => println!("at {}, on {:?}", impact.time, impact.point_b),
        Swept::Free => println!("proven free"),
        Swept::FreeUntil(time) => println!("the work ran out; free before {time}"),
    }
    // ----
    assert!(matches!(styk::sweep(flight, &wall), Swept::Hit(it) if (it.time - 0.49989).abs() < 1e-4));
    Ok(())
}

#[test]
#[rustfmt::skip]
fn tracking() -> Done {
    enter_folder();
    let (mut vertices, triangles) = two_triangles();
    let step = |vertices: &mut Vec<[f64; 3]>| vertices[3][2] -= 0.3;
    let mut pairs = Vec::new();
    let mut respond = |i, j| pairs.push([i, j]);
    // ----
    use styk::deform::Tracker;

    let mut tracker = Tracker::within(&vertices, &triangles)?;   // or Tracker::between(&va, &ta, &vb, &tb)
    for _ in 0..20 { // the page has `loop`
        step(&mut vertices);
        for [i, j] in tracker.update([&vertices])? {             // or update([&va, &vb])
            respond(*i, *j);
        }
    }
    // ----
    assert!(pairs.contains(&[0, 1]));
    Ok(())
}
