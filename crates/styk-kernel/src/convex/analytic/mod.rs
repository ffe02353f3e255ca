//! Closed forms for common pairs of cores. Each either proves its answer or hands GJK a start.

pub mod boxes;
pub mod clamped;
pub mod cylinder;
pub mod polygons;

use super::WarmStart;
use super::dispatch::Answer;

/// A start for GJK from one pair of vertices.
#[inline(always)]
fn start_from(features: [u32; 2]) -> Answer {
    Answer::Start(WarmStart { features: [features; 4], len: 1, ..WarmStart::default() })
}
