//! A place in a body's tree, and the convex set that stands for it.

use std::array::from_fn;

use super::lanes::Eight;
use crate::bvh::volume::{Block, Precision};
use crate::bvh::{Slot, Tree};
use crate::convex::{Convex, Core};
use crate::math::simd::{LANES, LaneSet};
use crate::math::{Isometry, Mat3, Vec3};
use crate::shape::{Class, Composite, Placed};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Node {
    Whole,
    Slot(u32),
    /// A triangle or a part, by its number.
    Item(u32),
}

/// One node of a body that is posed from its pivot. A solid is its boundary here.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub body: Placed<'a>,
    pub node: Node,
    /// The outermost compound's part that the body is in.
    pub within: Option<u32>,
}

/// A convex shape or a half-space, in the frame of its side's body.
pub(super) enum Piece<'a> {
    Made(Convex, Isometry),
    Given(Placed<'a>),
}

impl Piece<'_> {
    #[inline]
    pub fn placed(&self) -> Placed<'_> {
        match self {
            Self::Made(convex, pose) => Placed { class: Class::Convex(convex), pose: *pose },
            Self::Given(placed) => *placed,
        }
    }

    /// The piece in the frame that the body has `pose` in.
    #[inline]
    pub fn under(&self, pose: &Isometry) -> Placed<'_> {
        let placed = self.placed();
        Placed { pose: pose.compose(&placed.pose), ..placed }
    }
}

impl<'a> Side<'a> {
    pub fn whole(body: Placed<'a>) -> Self {
        Self { body: body.boundary(), node: Node::Whole, within: None }
    }

    #[inline]
    pub fn tree(&self) -> Option<&'a Tree> {
        self.body.class.composite()?.tree()
    }

    #[inline]
    pub fn slot(&self) -> Option<(&'a Tree, u32)> {
        if let Node::Slot(number) = self.node { Some((self.tree()?, number)) } else { None }
    }

    /// The part that an answer names.
    pub fn part(&self) -> Option<u32> {
        self.within.or(if let Node::Item(number) = self.node { Some(number) } else { None })
    }

    /// A part of a compound as a body of its own.
    pub fn entered(&self, number: u32, part: Placed<'a>) -> Self {
        let body = Placed { pose: self.body.pose.compose(&part.pose), ..part.boundary() };
        Self { body, node: Node::Whole, within: self.within.or(Some(number)) }
    }

    /// The part that the node is, if it has parts of its own.
    pub fn nested(&self) -> Option<Self> {
        let (Class::Compound(compound), Node::Item(number)) = (self.body.class, self.node) else {
            return None;
        };
        let part = compound.part(number);
        (!matches!(part.class, Class::Convex(_))).then(|| self.entered(number, part))
    }

    /// The sum of a slot's half extents.
    #[inline]
    pub fn girth(&self) -> Option<f64> {
        let (tree, number) = self.slot()?;
        let (boxes, lane) = tree.slot_at(number).volume();
        Some(boxes.girth(lane).into())
    }

    /// How far what is under a slot can stick out of its box.
    pub fn slack(&self) -> f64 {
        self.slot().map_or(0.0, |(tree, _)| Precision::new(tree.extent.radius, 0.0).slack)
    }

    /// A slot's box, or else the node itself.
    #[inline]
    pub fn piece(&self) -> Piece<'a> {
        if let Some((tree, number)) = self.slot() {
            let (boxes, lane) = tree.slot_at(number).volume();
            let (Isometry { rotation, translation }, half) = boxes.get(lane);
            let pose =
                Isometry { rotation: orthonormal(rotation), translation: translation + tree.extent.center };
            return Piece::Made(Convex::cuboid(half), pose);
        }
        match (self.body.class, self.node) {
            (Class::Surface(surface), Node::Item(number)) => {
                Piece::Made(Convex::triangle(surface.triangle(number)), Isometry::IDENTITY)
            }
            (Class::Compound(compound), Node::Item(number)) => Piece::Given(compound.part(number)),
            (class, _) => Piece::Given(Placed { class, pose: Isometry::IDENTITY }),
        }
    }

    /// Whether the side is a convex shape whose core fills its box.
    pub fn fills_its_box(&self) -> bool {
        matches!(self.body.class, Class::Convex(Convex { core: Core::Cuboid(_) | Core::Point, .. }))
    }

    /// Whether the side's box says little about how near it is to a box of this girth.
    pub fn is_loose_beside(&self, girth: f64) -> bool {
        let class = match (self.body.class, self.node) {
            (Class::Compound(compound), Node::Item(number)) => compound.part(number).class,
            (class, _) => class,
        };
        match class {
            Class::HalfSpace(_) => true,
            Class::Convex(convex) => {
                let is_exact = matches!(convex.core, Core::Cuboid(_) | Core::Point | Core::Triangle(_));
                girth < convex.radius + if is_exact { 0.0 } else { convex.half.element_sum() }
            }
            _ => false,
        }
    }
}

/// What is under a slot of a mesh's or a compound's tree, and the lanes of it that are in use.
#[inline]
pub(super) fn children<'a>(
    composite: Composite<'a>,
    tree: &'a Tree,
    slot: Slot,
) -> (Eight<'a>, LaneSet, [Node; LANES]) {
    if let Some((boxes, lanes, first)) = tree.open(slot) {
        return (Eight::Boxes(boxes), lanes, from_fn(|lane| Node::Slot(first + lane as u32)));
    }
    let (leaf, lanes) = slot.leaf();
    (Eight::of_leaf(composite, leaf), lanes, from_fn(|lane| Node::Item(composite.number(leaf, lane))))
}

/// Axes that were stored in single precision, made square by one Newton step.
#[inline]
fn orthonormal(axes: Mat3) -> Mat3 {
    axes * (Mat3::from_diagonal(Vec3::splat(1.5)) - axes.transpose() * axes * 0.5)
}
