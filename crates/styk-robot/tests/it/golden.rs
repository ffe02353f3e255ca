//! Every bit of a mixed workload's answers, at each SIMD level and thread count and on every processor.
//!
//! A change of method may change a hash. The failure prints the new ones, which must then agree everywhere.

use std::fmt::{Debug, Write};
use std::process::Command;

use styk::budget::{Budget, DistanceSearch, HitSearch};
use styk::deform::{Deformable, Detector};
use styk::{Field, FieldLayout, Layout, Mesh, Pose, Ray, Scene, Shape, batch, clash};
use styk_oracle::{Rng, meshes};

use crate::world::World;

type Done = Result<(), Box<dyn std::error::Error>>;
type Workload = fn(&mut Rng, &mut Digest) -> Done;

const GOLDEN: [(&str, Workload, u64); 8] = [
    ("planar", planar, 0x46d4_ca94_d921_5cf7),
    ("pairs", pairs, 0x9d3a_2aed_0c74_096d),
    ("large meshes", large_meshes, 0xcc72_deaf_b90e_a4fa),
    ("fields", fields, 0x7580_fe89_82ff_cb77),
    ("scene", scene, 0x93a3_45ce_ea6c_f376),
    ("cloth", cloth, 0x2af0_1793_8c0e_f6e4),
    ("clashes", clashes, 0x4301_a5fa_e34c_0273),
    ("robots", robots, 0x12b5_a971_007c_b137),
];

#[test]
fn the_hashes_hold_on_any_number_of_threads() {
    let expected = GOLDEN.map(|(name, _, hash)| (name, hash));
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let found = GOLDEN.map(|(name, workload, _)| {
            let mut digest = Digest(0xcbf2_9ce4_8422_2325);
            pool.install(|| workload(&mut Rng::new(1), &mut digest).unwrap());
            (name, digest.0)
        });
        assert!(found == expected, "with {} on {threads} threads: {found:x?}", styk::simd_level());
    }
}

/// The level is chosen once a process. Only on x86 is there more than one.
#[test]
#[cfg_attr(not(any(target_arch = "x86", target_arch = "x86_64")), ignore = "there is one SIMD level")]
fn they_hold_at_the_lower_levels() {
    for level in ["baseline", "avx2"].into_iter().filter(|&level| level != styk::simd_level()) {
        let mut command = Command::new(std::env::current_exe().unwrap());
        let output = command.arg("golden::the_hashes_hold").env("STYK_SIMD", level).output().unwrap();
        let text = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && text.contains(" 1 passed"), "{text}");
    }
}

/// FNV-1a of the answers' debug text, which gives every double in full.
struct Digest(u64);

impl Digest {
    fn add(&mut self, answer: impl Debug) {
        write!(self, "{answer:?}").unwrap();
    }
}

impl Write for Digest {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.0 =
            text.bytes().fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        Ok(())
    }
}

/// One in four is level and on a grid, where faces tie.
fn pose(rng: &mut Rng, reach: f64) -> Pose {
    match rng.below(4) {
        0 => Pose::at(rng.grid_point::<3>(4).map(|x| x * reach / 4.0)).unwrap(),
        _ => Pose::from_rpy(rng.point::<3>(reach), rng.point::<3>(3.0)).unwrap(),
    }
}

fn lump(rng: &mut Rng, rings: u32) -> Mesh {
    let (vertices, triangles) = meshes::bumpy_sphere(rng, rings, 0.5 / f64::from(rings));
    Mesh::new(vertices, triangles).unwrap().solid()
}

fn planar(rng: &mut Rng, digest: &mut Digest) -> Done {
    let notched = Shape::polygon([[-1.0, -1.0], [1.0, -1.0], [0.0, 0.0], [1.0, 1.0], [-1.0, 1.0]])?;
    let (few, many) = (Shape::hull(rng.points::<2>(12, 1.0))?, Shape::hull(rng.points::<2>(900, 1.0))?);
    let shapes = [notched, few, many, Shape::cuboid([1.0, 0.5])?, Shape::capsule(0.25, 1.0)?];
    for _ in 0..300 {
        let [a, b] = [(); 2].map(|()| &shapes[rng.below(shapes.len())]);
        let b = b.at(Pose::from_angle(rng.point::<2>(2.0), rng.pick(&[0.0, 0.7, 2.0]))?);
        digest.add((styk::intersects(a, b), styk::distance(a, b), styk::contacts(a, b)));
    }
    Ok(())
}

fn pairs(rng: &mut Rng, digest: &mut Digest) -> Done {
    let mut shapes = vec![Shape::ball(0.5)?, Shape::cuboid([1.0, 0.5, 0.25])?, Shape::capsule(0.25, 1.0)?];
    shapes.extend([Shape::cylinder(0.5, 1.0)?, Shape::cone(0.5, 1.0)?, Shape::ellipsoid([1.0, 0.5, 0.7])?]);
    for count in [8, 32, 300] {
        shapes.push(Shape::hull((0..count).map(|_| rng.direction::<3>()))?);
    }
    shapes.push(Shape::compound(shapes[..4].iter().map(|shape| (shape.clone(), pose(rng, 1.0))))?);
    shapes.extend([Shape::half_space([0.0, 0.0, 1.0])?, lump(rng, 6).into()]);
    for (a, b) in shapes.iter().flat_map(|a| shapes.iter().map(move |b| (a, b))) {
        for _ in 0..8 {
            let (b, ray) = (b.at(pose(rng, 2.0)), Ray::new(rng.point::<3>(2.0), rng.direction::<3>())?);
            digest.add((styk::intersects(a, b), styk::distance(a, b), styk::contacts(a, b)));
            digest.add((styk::raycast(b, &ray), styk::project(b, rng.point::<3>(2.0))?));
        }
        digest.add(styk::sweep(a, b.at(pose(rng, 6.0)).moving_to(pose(rng, 1.0))));
    }
    Ok(())
}

/// Large enough for the build and the searches to use threads.
fn large_meshes(rng: &mut Rng, digest: &mut Digest) -> Done {
    let (large, small) = (lump(rng, 100), lump(rng, 8));
    let pairs = Vec::from_iter((0..40).map(|_| (large.at(pose(rng, 0.5)), large.at(pose(rng, 2.0)))));
    digest.add((batch::distance(&pairs), batch::crossing_pairs(&pairs)));
    digest.add(batch::project(&large, &rng.points(1000, 1.2))?);
    for layout in Layout::all() {
        let mesh = small.rebuilt(layout);
        digest.add(styk::distance(&mesh, mesh.at(pose(rng, 3.0))));
    }
    for _ in 0..20 {
        let (a, b) = (Pose::IDENTITY, pose(rng, 2.0));
        digest.add(HitSearch::new(large.clone(), a, small.clone(), b).resume(Budget::tests(100)));
        digest.add(DistanceSearch::new(large.clone(), a, small.clone(), b).resume(Budget::tests(300)));
    }
    Ok(())
}

fn fields(rng: &mut Rng, digest: &mut Digest) -> Done {
    let (mesh, tool) = (lump(rng, 6), Shape::cuboid([0.5, 0.2, 0.1])?);
    for &layout in FieldLayout::ALL {
        let field = Field::builder(0.1).layout(layout).build(&mesh)?;
        digest.add((field.to_bytes(), field.lookup_batch(&rng.points(500, 1.3))?));
        digest.add(styk::deepest_point(&field, tool.at(pose(rng, 1.0))));
    }
    Ok(())
}

fn scene(rng: &mut Rng, digest: &mut Digest) -> Done {
    let (shapes, mut scene) =
        ([Shape::ball(0.5)?, Shape::cuboid([0.5; 3])?, lump(rng, 3).into()], Scene::new());
    let bodies = Vec::from_iter((0..5000).map(|_| scene.insert(rng.pick(&shapes), pose(rng, 25.0)).unwrap()));
    for _ in 0..2 {
        digest.add(scene.step());
        bodies.iter().step_by(3).try_for_each(|&body| scene.set_pose(body, pose(rng, 25.0)))?;
    }
    Ok(())
}

fn cloth(rng: &mut Rng, digest: &mut Digest) -> Done {
    let (start, triangles) = meshes::grid(40);
    let end = Vec::from_iter(start.iter().map(|vertex| vertex.map(|x| x + rng.between(-0.025, 0.025))));
    let mut cloth = Deformable::surface(&start, &triangles)?;
    let (motion, detector) = (cloth.moving_to(&end)?, Detector::new().thickness(0.002)?);
    digest.add((detector.first(&motion), detector.all(&motion)));
    cloth.set_vertices(&end)?;
    digest.add((cloth.self_pairs(), cloth.near_pairs(0.005)?));
    Ok(())
}

fn clashes(rng: &mut Rng, digest: &mut Digest) -> Done {
    let parts = Vec::from_iter((0..10).map(|_| (lump(rng, 5), pose(rng, 2.5))));
    digest.add(clash::Check::new().clearance(0.5).run(&parts)?);
    Ok(())
}

fn robots(rng: &mut Rng, digest: &mut Digest) -> Done {
    for _ in 0..10 {
        let world = World::random(rng);
        let motions = Vec::from_iter((0..10).map(|_| [(); 2].map(|()| world.configuration(rng))));
        digest.add(world.checker.is_motion_free_batch(&motions)?);
        for [from, to] in &motions {
            digest.add((world.checker.clearance(from)?, world.checker.first_contact(from, to)?));
        }
    }
    Ok(())
}
