//! A step up to just before a body shrinks to a point, under boxes of their own.
//!
//! Boxes are blended between the two ends of a step. Those of a body that comes out of a point mirrored keep their
//! width all the way, so near that point all would be tested against all.

use super::body::{Class, Moving};
use super::boxes::Boxes;
use super::candidates::Bodies;
use super::items::rows;
use super::search::Side;
use crate::math::{Vec3, lift, max, max_norm, rounding};

pub(super) struct Window {
    pub end: f64,
    /// A bound on the rounding of a gap between blended vertices.
    pub rounding: f64,
    origin: Vec3,
    /// By body, end of the window and [`Class`].
    boxes: Vec<[[Boxes; 3]; 2]>,
}

impl Window {
    /// `origin` is where the elements gather, so that single precision still tells them apart there.
    pub fn new(bodies: Bodies, end: f64, origin: Vec3) -> Self {
        let all = [bodies.first].into_iter().chain(bodies.second);
        let boxes_at = |moving: Moving, time: f64| {
            let [from, to] = moving.vertices();
            let blend = |(&from, &to)| lift::<3>(from).lerp(lift::<3>(to), time).to_array();
            let rows = rows(&Vec::from_iter(from.iter().zip(to).map(blend)), origin);
            [Class::Vertices, Class::Edges, Class::Faces]
                .map(|class| Boxes::over(moving.body.items(class), &rows))
        };
        let reach =
            all.clone().flat_map(Moving::vertices).flatten().map(|&it| max_norm(it.into())).fold(0.0, max);
        let boxes = all.map(|moving| [0.0, end].map(|time| boxes_at(moving, time))).collect();
        Self { end, rounding: rounding(2.0 * reach), origin, boxes }
    }

    pub fn tree(&self, body: usize, class: Class) -> Side<'_> {
        Side { boxes: self.boxes[body].each_ref().map(|boxes| &boxes[class as usize]), origin: self.origin }
    }
}
