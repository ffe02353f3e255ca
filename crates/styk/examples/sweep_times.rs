//! Times of typical sweeps, for docs/performance.md: `cargo run --release --example sweep_times`.

use std::time::Instant;

use styk::{Mesh, Pose, Result, Shape};
use styk_oracle::{Rng, meshes};

fn main() -> Result<()> {
    let rng = &mut Rng::new(1);
    let (vertices, triangles) = meshes::bumpy_sphere(rng, 100, 0.005);
    let mesh = Shape::from(Mesh::new(vertices, triangles)?);
    let (cuboid, ball) = (Shape::cuboid([0.8, 0.6, 0.4])?, Shape::ball(0.5)?);
    let hull = Shape::hull((0..32).map(|_| rng.direction::<3>()))?;
    let (cylinder, cloud) =
        (Shape::cylinder(0.5, 0.8)?, Shape::point_cloud(rng.points::<3>(100_000, 1.0), 0.005)?);
    println!("| bodies | hits | translating, µs | turning too, µs |\n|---|---|---|---|");
    for (name, a, b, count) in [
        ("ball, box", &ball, &cuboid, 20_000),
        ("box, box", &cuboid, &cuboid, 20_000),
        ("two hulls of 32 points", &hull, &hull, 20_000),
        ("cylinder, box", &cylinder, &cuboid, 20_000),
        ("ball, mesh", &ball, &mesh, 1000),
        ("box, mesh", &cuboid, &mesh, 1000),
        ("mesh, mesh", &mesh, &mesh, 300),
        ("box, cloud", &cuboid, &cloud, 1000),
    ] {
        let [(hits, straight), (_, turning)] = [time(a, b, count, false)?, time(a, b, count, true)?];
        println!("| {name} | {hits:.0} % | {straight:.2} | {turning:.2} |");
    }
    Ok(())
}

/// The percentage of hits and the mean microseconds, as `a` flies past `b`.
fn time(a: &Shape, b: &Shape, count: u32, turns: bool) -> Result<(f64, f64)> {
    let rng = &mut Rng::new(2);
    let mut flight = |_| {
        let [from, to] = [-4.0, 4.0].map(|x| [x, rng.between(-2.5, 2.5), rng.between(-2.5, 2.5)]);
        let [first, last] = [rng.direction::<4>(), rng.direction::<4>()];
        let end = Pose::from_quaternion_xyzw(to, if turns { last } else { first })?;
        Ok(a.at(Pose::from_quaternion_xyzw(from, first)?).moving_to(end))
    };
    let flights = (0..count).map(&mut flight).collect::<Result<Vec<_>>>()?;
    let start = Instant::now();
    let hits = flights.iter().filter(|&&flight| !styk::sweep(flight, b).is_free()).count();
    Ok((100.0 * hits as f64 / f64::from(count), 1e6 * start.elapsed().as_secs_f64() / f64::from(count)))
}
