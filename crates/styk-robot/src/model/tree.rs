//! From links and joints to a chain of frames.

use glam::DVec3;

use super::variables::Input;
use super::{Numbers, Placement, Variables};
use crate::error::{check_values, quoted};
use crate::kinematics::{Chain, Drive, Frame, ROOT, Rigid, Source};
use crate::{Description, Error, Joint, JointKind, Result};

pub(super) struct Tree {
    pub chain: Chain,
    /// By link.
    pub placements: Vec<Placement>,
    /// By link, the nearest at or above it that is the root, a world or a child of a world.
    pub first_links: Vec<usize>,
    /// The parent and the child of each joint.
    pub ends: Vec<[usize; 2]>,
}

impl Tree {
    pub fn new(description: &Description, links: &Numbers, variables: &Variables) -> Result<Self> {
        let joints = &description.joints;
        let adjacent = joints.iter().map(|joint| ends(joint, links)).collect::<Result<Vec<_>>>()?;
        let mut below = vec![Vec::new(); links.len()];
        for (joint, &[parent, _]) in adjacent.iter().enumerate() {
            below[parent].push(joint);
        }
        let mut chain = Chain::default();
        let mut placements =
            vec![Placement { frame: ROOT, offset: Rigid::IDENTITY, length: 0.0 }; links.len()];
        let mut first_links = Vec::from_iter(0..links.len());
        let mut pending = vec![(root(description, &adjacent)?, 0)];
        while let Some((link, steps)) = pending.pop() {
            chain.steps = chain.steps.max(steps);
            for &joint in &below[link] {
                let (child, frames) = (adjacent[joint][1], chain.frames.len());
                placements[child] =
                    add_joint(&joints[joint], &variables.inputs[joint], placements[link], &mut chain)?;
                if !description.links[link].is_world && !description.links[child].is_world {
                    first_links[child] = first_links[link];
                }
                pending.push((child, steps + (chain.frames.len() - frames).max(1)));
            }
        }
        Ok(Self { chain, placements, first_links, ends: adjacent })
    }
}

fn ends(joint: &Joint, links: &Numbers) -> Result<[usize; 2]> {
    let number = |role, name: &str| {
        let fault = || {
            Error::joint(
                &joint.name,
                format_args!("has the {role} {}, but there is no such link", quoted(name)),
            )
        };
        links.get(name).copied().ok_or_else(fault)
    };
    Ok([number("parent", &joint.parent)?, number("child", &joint.child)?])
}

/// The one link with no parent, if the joints make a tree.
fn root(Description { links, joints, .. }: &Description, adjacent: &[[usize; 2]]) -> Result<usize> {
    let cycle = |numbers: &[usize]| Error::Cycle {
        joints: numbers.iter().map(|&at| joints[at].name.clone()).collect(),
    };
    let mut above = vec![None; links.len()];
    for (joint, &[_, child]) in adjacent.iter().enumerate() {
        if let Some(other) = above[child].replace(joint) {
            return Err(cycle(&[other, joint]));
        }
    }
    // Each walk up stops where an earlier one has been, or where it has been itself.
    let mut walked_from = vec![None; links.len()];
    for start in 0..links.len() {
        let (mut link, mut walk) = (start, Vec::new());
        while let (None, Some(joint)) = (walked_from[link], above[link]) {
            walked_from[link] = Some(start);
            walk.push(joint);
            link = adjacent[joint][0];
        }
        if let Some(first) = walk.iter().position(|&joint| adjacent[joint][1] == link) {
            return Err(cycle(&walk[first..]));
        }
    }
    match Vec::from_iter((0..links.len()).filter(|&link| above[link].is_none()))[..] {
        [] => Err(Error::NoLinks),
        [root] => Ok(root),
        ref roots => {
            Err(Error::SeveralRoots { links: roots.iter().map(|&at| links[at].name.clone()).collect() })
        }
    }
}

/// Adds a frame for each value of the joint, and gives the child's placement.
fn add_joint(joint: &Joint, inputs: &[Input], parent: Placement, chain: &mut Chain) -> Result<Placement> {
    let place = || format!("the origin of joint {}", quoted(&joint.name));
    check_values([joint.origin.xyz, joint.origin.rpy].as_flattened(), place)?;
    let mut placement = parent.moved(joint.origin.try_into()?);
    for (drive, axis, value) in drives(joint)? {
        let frame = |source| Frame::new(placement.frame, placement.offset, drive, axis, source);
        chain.frames.push(match inputs[value] {
            Input::Moving(source) => frame(source),
            // It keeps a frame of its own, since links that share one are not tested against each other.
            Input::Held(value) => {
                let held = frame(Source::of(0)).at(value);
                check_values(&[value], || format!("joint {}", quoted(&joint.name)))?;
                placement.length += if drive == Drive::Slide { value.abs() } else { 0.0 };
                Frame::new(placement.frame, held, Drive::Fixed, DVec3::Z, Source::of(0))
            }
        });
        placement = Placement { frame: chain.frames.len() - 1, offset: Rigid::IDENTITY, ..placement };
    }
    Ok(placement)
}

/// The joint's motions from the parent to the child, each with the number of its value among the joint's.
fn drives(joint: &Joint) -> Result<Vec<(Drive, DVec3, usize)>> {
    use Drive::{Slide, Turn};
    let [x, y, z] = DVec3::AXES;
    let axis = || {
        let axis = DVec3::from(joint.axis);
        let unit = (axis / axis.abs().max_element()).try_normalize();
        unit.ok_or_else(|| {
            Error::joint(&joint.name, "has an axis that is zero or not finite; give it a direction")
        })
    };
    Ok(match joint.kind {
        JointKind::Fixed => Vec::new(),
        JointKind::Revolute => vec![(Turn, axis()?, 0)],
        JointKind::Prismatic => vec![(Slide, axis()?, 0)],
        JointKind::Planar => {
            let normal = axis()?;
            let [first, second] = plane_axes(normal);
            vec![(Slide, first, 0), (Slide, second, 1), (Turn, normal, 2)]
        }
        JointKind::Floating => {
            vec![(Slide, x, 0), (Slide, y, 1), (Slide, z, 2), (Turn, z, 5), (Turn, y, 4), (Turn, x, 3)]
        }
        JointKind::Ball => vec![(Turn, z, 2), (Turn, y, 1), (Turn, x, 0)],
    })
}

/// Where x and y go as z turns the short way to `normal`, or, if that points down, x and −y as −z does.
/// Users' values depend on this choice, so it is not left to a library, nor to the sign of a zero.
fn plane_axes(normal: DVec3) -> [DVec3; 2] {
    let side = if normal.z < 0.0 { -1.0 } else { 1.0 };
    let halfway = normal + DVec3::Z * side;
    [DVec3::X, DVec3::Y * side].map(|axis| axis - halfway * (axis.dot(normal) / halfway.z.abs()))
}
