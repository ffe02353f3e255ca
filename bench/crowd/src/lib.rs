//! The contenders' side of the workloads that go from frame to frame. Here is `broad-phase`: boxes that fly straight
//! and bounce off the walls of a cube.

mod contacts;

use std::hint::black_box;
use std::time::Instant;

pub use contacts::{Pile, serve_pairs, serve_pile};
use protocol::{Arrays, digest_pairs, serve};

pub trait BroadPhase {
    /// Moves every box, and finds the pairs that overlap. This alone is timed.
    fn frame(&mut self, centres: &[[f64; 3]]);
    /// The pairs of the last frame, in any order.
    fn pairs(&self) -> impl Iterator<Item = [u32; 2]>;
}

/// Serves passes over the frames. Each gets a new broad phase, from half extents and centres.
pub fn serve_frames<B: BroadPhase>(job: &Arrays, start: impl Fn(&[[f64; 3]], &[[f64; 3]]) -> B) {
    serve(|frames| {
        let mut broad_phase = start(job.rows("halves").expect("half extents"), &centres(job, 0));
        let (mut seconds, mut answers) = (0.0, Vec::new());
        for frame in 1..=frames {
            let centres = centres(job, frame);
            let clock = Instant::now();
            black_box(&mut broad_phase).frame(black_box(&centres));
            seconds += clock.elapsed().as_secs_f64();
            let pairs = Vec::from_iter(broad_phase.pairs().map(|[a, b]| [a.min(b), a.max(b)]));
            answers.push(digest_pairs(&pairs));
        }
        Arrays::default().with("seconds", [seconds]).with("answers", answers)
    });
}

fn centres(job: &Arrays, frame: usize) -> Vec<[f64; 3]> {
    let side = job.number("side").expect("the cube's side");
    let bounce = |x: f64| (x - 2.0 * side * (x / (2.0 * side) + 0.5).floor()).abs();
    let (starts, velocities) = job.rows::<3>("starts").zip(job.rows::<3>("velocities")).expect("motions");
    let at = |(start, velocity): (&[f64; 3], &[f64; 3])| {
        [0, 1, 2].map(|axis| bounce(start[axis] + velocity[axis] * frame as f64))
    };
    starts.iter().zip(velocities).map(at).collect()
}
