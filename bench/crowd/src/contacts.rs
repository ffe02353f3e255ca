//! The workloads of contact manifolds.

use std::hint::black_box;
use std::time::Instant;

use protocol::{Arrays, serve, serve_queries};

/// A deeper overlap, as between two walls, counts as this.
const DEEPEST: f64 = 0.05;

/// Serves passes that `update` every pair in every frame. What a pair keeps lasts from one pass to the next.
///
/// `pose` gets the side, 0 or 1, and a position and a quaternion.
pub fn serve_pairs<P, Kept: Default>(
    job: &Arrays,
    pose: impl Fn(usize, &[f64; 7]) -> P,
    mut update: impl FnMut(&mut Kept, &P, &P) -> f64,
) {
    let poses = |side, name| Vec::from_iter(job.rows(name).expect("poses").iter().map(|row| pose(side, row)));
    let bases = poses(0, "bases");
    let queries = Vec::from_iter((0..bases.len()).cycle().zip(poses(1, "riders")));
    let mut kept = Vec::from_iter(bases.iter().map(|_| Kept::default()));
    serve_queries(&queries, |(pair, rider)| update(&mut kept[*pair], &bases[*pair], rider));
}

pub trait Pile<P> {
    /// Moves every body, and finds the pairs and their manifolds. This alone is timed.
    fn frame(&mut self, poses: &[P]);
    /// The least distance of each pair.
    fn distances(&self) -> impl Iterator<Item = f64>;
}

/// Serves passes over the frames. Each gets a new pile, from the bodies' shapes and first poses, and two frames untimed.
pub fn serve_pile<S: Clone, P, B: Pile<P>>(
    job: &Arrays,
    shape: impl Fn(&Arrays, &str) -> S,
    pose: impl Fn(&S, &[f64; 7]) -> P,
    start: impl Fn(Vec<S>, &[P]) -> B,
) {
    let kinds = Vec::from_iter(job.get("kinds").expect("kinds").iter().map(|&kind| kind as usize));
    let all = Vec::from_iter(
        (0..=*kinds.iter().max().expect("a body")).map(|kind| shape(job, &format!("k{kind}"))),
    );
    let shapes = Vec::from_iter(kinds.iter().map(|&kind| all[kind].clone()));
    let rows = job.rows("poses").expect("poses");
    let poses = Vec::from_iter(shapes.iter().cycle().zip(rows).map(|(shape, row)| pose(shape, row)));
    serve(|count| {
        let mut frames = poses.chunks(shapes.len());
        let mut pile = start(shapes.clone(), &poses[..shapes.len()]);
        frames.by_ref().take(2).for_each(|poses| pile.frame(poses));
        let (mut seconds, mut answers) = (0.0, Vec::new());
        for poses in frames.take(count) {
            let clock = Instant::now();
            black_box(&mut pile).frame(black_box(poses));
            seconds += clock.elapsed().as_secs_f64();
            let depths = pile.distances().map(|distance| (-distance).clamp(0.0, DEEPEST));
            answers.push(depths.sum::<f64>() / shapes.len() as f64);
        }
        Arrays::default().with("seconds", [seconds]).with("answers", answers)
    });
}
