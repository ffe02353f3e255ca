//! Tables for docs/performance.md: each mesh against a copy of itself, on poses near first contact.
//!
//! `cargo run --release --example budgets -- MESH...`

use std::error::Error;
use std::time::Instant;

use styk::budget::{Budget, DistanceSearch, Estimator, HitSearch, Verdict};
use styk::{Counts, Mesh, Pose};
use styk_oracle::Rng;
use styk_oracle::figures::Approach;

const POSES: usize = 2000;
/// How far poses reach to either side of first contact, as a share of the bounding sphere's diameter.
const BANDS: [f64; 2] = [0.25, 0.025];
/// Budgets, as shares of the mean tests of the ordinary query on the same mesh.
const SHARES: [f64; 7] = [0.0625, 0.125, 0.25, 0.5, 1.0, 2.0, 4.0];
const ESTIMATORS: [Estimator; 2] = [Estimator::Overlap, Estimator::VolumeRatio];

struct Case<'a> {
    mesh: &'a Mesh,
    poses: [Pose<3>; 2],
    hit: bool,
    /// The tests of the ordinary query, and their mean for this mesh.
    tests: f64,
    usual: f64,
}

impl Case<'_> {
    fn search(&self) -> HitSearch {
        HitSearch::new(self.mesh.clone(), self.poses[0], self.mesh.clone(), self.poses[1])
    }

    fn verdict(&self, estimator: Estimator, tests: f64) -> Verdict {
        self.search().estimator(estimator).resume(Budget::tests(tests as u64))
    }

    fn is_wrong(&self, estimator: Estimator, tests: f64) -> bool {
        self.verdict(estimator, tests).is_likely_hit() != self.hit
    }

    fn bodies(&self) -> [styk::Body<'_>; 2] {
        self.poses.map(|pose| self.mesh.at(pose))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let paths = Vec::from_iter(std::env::args().skip(1));
    if paths.is_empty() {
        return Err("give the paths of one or more meshes".into());
    }
    let meshes = paths.iter().map(|path| centred(path)).collect::<Result<Vec<_>, _>>()?;
    for band in BANDS {
        let cases = Vec::from_iter(meshes.iter().flat_map(|mesh| cases(mesh, band)));
        println!("\n## Within {band} of the diameter from first contact");
        errors(&cases);
        println!("\n| mesh | mean tests | wrong at a quarter: overlap | volume ratio |\n|---|---|---|---|");
        for (path, own) in paths.iter().zip(cases.chunks(POSES)) {
            let [a, b] =
                ESTIMATORS.map(|estimator| percent(own, |case| case.is_wrong(estimator, case.usual / 4.0)));
            println!("| {path} | {:.0} | {a} | {b} |", own[0].usual);
        }
        calibration(&cases);
        thresholds(&cases);
        if band == BANDS[0] {
            distances(&cases);
            times(&cases);
        }
    }
    Ok(())
}

fn centred(path: &str) -> Result<Mesh, Box<dyn Error>> {
    let data = styk_io::read_mesh(path)?;
    let ends = |pick: fn(f64, f64) -> f64| {
        [0, 1, 2].map(|axis| data.vertices.iter().map(|p| p[axis]).fold(f64::NAN, pick))
    };
    let (low, high) = (ends(f64::min), ends(f64::max));
    let vertices =
        data.vertices.iter().map(|p| [0, 1, 2].map(|axis| p[axis] - low[axis].midpoint(high[axis])));
    Ok(Mesh::new(vertices.collect(), data.triangles)?)
}

fn cases(mesh: &Mesh, band: f64) -> Vec<Case<'_>> {
    let reach = 2.0 * mesh.vertices().iter().map(|[x, y, z]| x.hypot(*y).hypot(*z)).fold(0.0, f64::max);
    let mut rng = Rng::new(2);
    let case = |_| {
        let approach = Approach::new(&mut rng);
        let pose = |side: usize, at| {
            Pose::from_quaternion_xyzw(at, approach.rotations[side]).expect("a unit quaternion")
        };
        let meet = |at| styk::intersects(mesh.at(pose(0, [0.0; 3])), mesh.at(pose(1, at)));
        let position = approach.position(reach, band * reach * rng.between(-1.0, 1.0), meet)?;
        let (hit, tests) = counted(|| meet(position));
        Some(Case { mesh, poses: [pose(0, [0.0; 3]), pose(1, position)], hit, tests, usual: 0.0 })
    };
    let mut cases = Vec::from_iter((0..).filter_map(case).take(POSES));
    let usual = mean(&cases, |case| case.tests);
    cases.iter_mut().for_each(|case| case.usual = usual);
    cases
}

/// The ordinary query, cut off, has its answer if it needs no more than the budget, and else must guess.
fn errors(cases: &[Case]) {
    println!(
        "\n| budget | overlap: wrong | proven | volume ratio: wrong | proven | cut off: wrong if it guesses hit | if free | proven |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let row = |name: String, budget: &dyn Fn(&Case) -> f64| {
        let ours = ESTIMATORS.map(|estimator| {
            let proven = percent(cases, |case| case.verdict(estimator, budget(case)).proven().is_some());
            format!("{} | {proven}", percent(cases, |case| case.is_wrong(estimator, budget(case))))
        });
        let cut =
            [true, false].map(|guess| percent(cases, |case| case.tests > budget(case) && case.hit != guess));
        println!(
            "| {name} | {} | {} | {} |",
            ours.join(" | "),
            cut.join(" | "),
            percent(cases, |case| case.tests <= budget(case))
        );
    };
    for share in SHARES {
        row(share.to_string(), &|case| share * case.usual);
    }
    row("0.25 of the pose's own".into(), &|case| case.tests / 4.0);
}

/// The estimates at all budgets together.
fn calibration(cases: &[Case]) {
    let estimates = ESTIMATORS.map(|estimator| {
        let at = |case: &Case| SHARES.map(|share| (case.verdict(estimator, share * case.usual), case.hit));
        Vec::from_iter(cases.iter().flat_map(at).filter(|(verdict, _)| verdict.proven().is_none()))
    });
    println!(
        "\n| estimate | overlap: count | predicted | observed | volume ratio: count | predicted | observed |\n|---|---|---|---|---|---|---|"
    );
    for ends in [0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 1.0].windows(2) {
        let columns = estimates.each_ref().map(|all| {
            let own = Vec::from_iter(
                all.iter().filter(|(verdict, _)| (ends[0]..ends[1]).contains(&verdict.probability())),
            );
            let (said, seen) =
                (mean(&own, |(verdict, _)| verdict.probability()), mean(&own, |(_, hit)| f64::from(*hit)));
            format!("{} | {said:.3} | {seen:.3}", own.len())
        });
        println!("| {} to {} | {} |", ends[0], ends[1], columns.join(" | "));
    }
}

fn thresholds(cases: &[Case]) {
    println!("\n| stops at either side being | tests spent | wrong |\n|---|---|---|");
    for sure in [0.8, 0.9, 0.95, 0.99, 1.0] {
        let runs = Vec::from_iter(cases.iter().map(|case| {
            let search = case.search().stop_above(sure).and_then(|search| search.stop_below(1.0 - sure));
            let mut search = search.expect("both are probabilities");
            (search.resume(Budget::UNLIMITED).is_likely_hit() != case.hit, search.tests() as f64 / case.usual)
        }));
        println!("| {sure} | {:.2} | {} |", mean(&runs, |run| run.1), percent(&runs, |run| run.0));
    }
}

/// Meshes that are apart, on shares of the tests that the ordinary query needs for the same pose.
fn distances(cases: &[Case]) {
    println!(
        "\n| budget | median lower / distance | median upper / distance | finished |\n|---|---|---|---|"
    );
    for share in &SHARES[..6] {
        let runs = Vec::from_iter(cases.iter().filter(|case| !case.hit).step_by(8).map(|case| {
            let ([a, b], mesh) = (case.bodies(), case.mesh);
            let (exact, tests) = counted(|| styk::distance(a, b).distance);
            let mut search = DistanceSearch::new(mesh.clone(), case.poses[0], mesh.clone(), case.poses[1]);
            let found = search.resume(Budget::tests((share * tests) as u64));
            ([found.lower / exact, found.upper / exact], search.is_finished())
        }));
        let [lower, upper] = [0, 1].map(|side| {
            let mut ratios = Vec::from_iter(runs.iter().map(|run| run.0[side]));
            *ratios.select_nth_unstable_by(runs.len() / 2, f64::total_cmp).1
        });
        println!("| {share} | {lower:.3} | {upper:.3} | {} |", percent(&runs, |run| run.1));
    }
}

fn times(cases: &[Case]) {
    let time = |work: &dyn Fn(&Case) -> bool| {
        let pass = |_| {
            let start = Instant::now();
            std::hint::black_box(cases.iter().filter(|case| work(case)).count());
            start.elapsed().as_secs_f64() * 1e6 / cases.len() as f64
        };
        (0..5).map(pass).fold(f64::MAX, f64::min)
    };
    let ordinary = time(&|case| styk::intersects(case.bodies()[0], case.bodies()[1]));
    let [quarter, whole] =
        [0.25, f64::MAX].map(|share| time(&|case| case.is_wrong(Estimator::Overlap, share * case.usual)));
    println!(
        "\nµs a query: ordinary {ordinary:.2}, a quarter of its tests {quarter:.2}, no limit {whole:.2}"
    );
}

fn counted<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let (result, counts) = Counts::of(work);
    (result, (counts.volume_tests + counts.primitive_tests) as f64)
}

fn mean<T>(items: &[T], value: impl Fn(&T) -> f64) -> f64 {
    items.iter().map(value).sum::<f64>() / items.len() as f64
}

fn percent<T>(items: &[T], holds: impl Fn(&T) -> bool) -> String {
    format!("{:.1} %", 100.0 * mean(items, |item| holds(item).into()))
}
