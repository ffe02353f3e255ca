//! parry's persistent manifolds: of single pairs, and of a pile whose pairs are kept as Rapier keeps them.

use crowd::{Pile, serve_pairs, serve_pile};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Pose;
use parry3d::partitioning::{Bvh, BvhLeafUpdateStatus, BvhWorkspace};
use parry3d::query::{
    ContactManifold, ContactManifoldsWorkspace, DefaultQueryDispatcher, PersistentQueryDispatcher,
};
use parry3d::shape::SharedShape;
use parry3d::utils::hashset::HashSet;
use protocol::Arrays;

use crate::shapes::{pose, shape};

/// By how much the tree's leaves are grown.
const LEAF_MARGIN: f32 = 0.04;

type Kept = (Vec<ContactManifold<(), [f32; 3]>>, Option<ContactManifoldsWorkspace>);

fn margin(job: &Arrays) -> f32 {
    job.number("options").expect("a margin") as f32
}

fn lesser(least: f32, distance: f32) -> f32 {
    if distance < least { distance } else { least }
}

fn least((manifolds, _): &Kept, margin: f32) -> f64 {
    manifolds.iter().flat_map(|manifold| &manifold.points).map(|point| point.dist).fold(margin, lesser).into()
}

fn update([a, b]: [&SharedShape; 2], [p, q]: [&Pose; 2], margin: f32, (manifolds, workspace): &mut Kept) {
    DefaultQueryDispatcher
        .contact_manifolds(&p.inv_mul(q), &*a.0, &*b.0, margin, manifolds, workspace)
        .expect("a supported pair");
}

pub fn serve(job: &Arrays) {
    if job.number("dimension") == Some(2.0) {
        return serve_in_plane(job);
    }
    let ([(a, turn_a), (b, turn_b)], margin) = (["a", "b"].map(|body| shape(job, body)), margin(job));
    serve_pairs(
        job,
        |side, row| pose(row, [turn_a, turn_b][side]),
        |kept, p, q| {
            update([&a, &b], [p, q], margin, kept);
            least(kept, margin)
        },
    );
}

fn serve_in_plane(job: &Arrays) {
    use parry2d::math::{Pose, Vector};
    use parry2d::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};
    use parry2d::shape::SharedShape;

    let shape = match ["a.ball", "a.capsule", "a.box"].map(|name| job.get(name)) {
        [Some(&[radius]), ..] => SharedShape::ball(radius as f32),
        [_, Some(&[radius, half_height]), _] => SharedShape::capsule_y(half_height as f32, radius as f32),
        [.., Some(&[x, y, _])] => SharedShape::cuboid(x as f32, y as f32),
        _ => {
            let corners = job.rows::<2>("a.polygon").expect("a polygon").iter();
            let corners = corners.map(|&[x, y]| Vector::new(x as f32, y as f32));
            SharedShape::convex_polyline(corners.collect()).expect("a convex polygon")
        }
    };
    let (margin, angle) = (margin(job), |row: &[f64; 7]| 2.0 * row[5].atan2(row[6]) as f32);
    let pose = |_, row: &[f64; 7]| Pose::new(Vector::new(row[0] as f32, row[1] as f32), angle(row));
    serve_pairs(job, pose, |(manifolds, workspace): &mut (Vec<ContactManifold<(), [f32; 2]>>, _), p, q| {
        DefaultQueryDispatcher
            .contact_manifolds(&p.inv_mul(q), &*shape.0, &*shape.0, margin, manifolds, workspace)
            .expect("a supported pair");
        manifolds
            .iter()
            .flat_map(|manifold| &manifold.points)
            .map(|point| point.dist)
            .fold(margin, lesser)
            .into()
    });
}

#[derive(Default)]
struct Bodies {
    shapes: Vec<SharedShape>,
    margin: f32,
    tree: Bvh,
    workspace: BvhWorkspace,
    boxes: Vec<Aabb>,
    changed: Vec<bool>,
    known: HashSet<[u32; 2]>,
    pairs: Vec<([u32; 2], Kept)>,
}

pub fn serve_frames(job: &Arrays) {
    serve_pile(
        job,
        shape,
        |(_, turn), row| pose(row, *turn),
        |shapes, poses| Bodies {
            shapes: shapes.into_iter().map(|(shape, _)| shape).collect(),
            margin: margin(job),
            boxes: vec![Aabb::new_invalid(); poses.len()],
            changed: vec![true; poses.len()],
            ..Bodies::default()
        },
    );
}

impl Pile<Pose> for Bodies {
    fn frame(&mut self, poses: &[Pose]) {
        let Self { shapes, margin, tree, workspace, boxes, changed, known, pairs } = self;
        for (body, pose) in poses.iter().enumerate() {
            boxes[body] = shapes[body].compute_aabb(pose).loosened(0.5 * *margin);
            let status = tree.insert_or_update_partially(boxes[body], body as u32, LEAF_MARGIN);
            changed[body] = !matches!(status, BvhLeafUpdateStatus::Unchanged);
        }
        tree.optimize_incremental(workspace);
        tree.refit(workspace);
        tree.traverse_bvtt_single_tree::<true>(workspace, &mut |a, b| {
            let pair = [a.min(b), a.max(b)];
            if known.insert(pair) {
                pairs.push((pair, Kept::default()));
            }
        });
        let leaf = |body: u32| tree.leaf_node(body).expect("a leaf");
        pairs.retain_mut(|(pair, kept)| {
            let [a, b] = pair.map(|body| body as usize);
            if boxes[a].intersects(&boxes[b]) {
                update([&shapes[a], &shapes[b]], [&poses[a], &poses[b]], *margin, kept);
                return true;
            }
            if !kept.0.is_empty() {
                kept.0.clear();
                kept.1 = None;
            }
            !(changed[a] || changed[b]) || leaf(pair[0]).intersects(leaf(pair[1])) || !known.remove(pair)
        });
    }

    fn distances(&self) -> impl Iterator<Item = f64> {
        self.pairs.iter().map(|(_, kept)| least(kept, self.margin))
    }
}
