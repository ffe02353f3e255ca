//! The pairs of links that meet at a joint.

use std::collections::BTreeSet;

use crate::{Description, JointKind};

/// Sorted pairs of links, each once. `ends` has the parent and the child of each joint.
///
/// A link with no collider is a mere frame, and stands for the links that fixed joints and other frames tie it to.
/// The search stops at a link with a collider: what is bolted to that, such as a table, is no neighbour.
pub(super) fn neighbours(description: &Description, ends: &[[usize; 2]]) -> Vec<[usize; 2]> {
    let Description { links, joints, .. } = description;
    let mut fixed_to = vec![Vec::new(); links.len()];
    for (_, &[parent, child]) in joints.iter().zip(ends).filter(|(joint, _)| joint.kind == JointKind::Fixed) {
        fixed_to[parent].push(child);
        fixed_to[child].push(parent);
    }
    let side = |end: usize, other_end: usize| {
        let (mut found, mut pending) = (Vec::new(), vec![(end, other_end)]);
        while let Some((link, from)) = pending.pop() {
            if links[link].colliders.is_empty() {
                pending.extend(fixed_to[link].iter().filter(|&&next| next != from).map(|&next| (next, link)));
            } else {
                found.push(link);
            }
        }
        found
    };
    let mut pairs = BTreeSet::new();
    // What floats is held by nothing, and what drives on a plane is no neighbour of all that stands on it.
    for (joint, &[parent, child]) in joints.iter().zip(ends).filter(|(it, _)| it.kind != JointKind::Floating)
    {
        pairs.insert([parent.min(child), parent.max(child)]);
        if !matches!(joint.kind, JointKind::Fixed | JointKind::Planar) {
            let below = side(child, parent);
            for a in side(parent, child) {
                pairs.extend(below.iter().map(|&b| [a.min(b), a.max(b)]));
            }
        }
    }
    pairs.into_iter().collect()
}
