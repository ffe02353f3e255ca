//! Lasting contacts: of single pairs, and of a scene.

use crowd::{Pile, serve_pairs, serve_pile};
use protocol::Arrays;
use styk::{BodyId, ContactCache, HeightField, LastingManifold, Pose, Query, Scene, Shape, Up};

pub fn pose(&[x, y, z, q @ ..]: &[f64; 7]) -> Pose {
    Pose::from_quaternion_xyzw([x, y, z], q).expect("a valid pose")
}

pub fn shape(job: &Arrays, body: &str) -> Shape {
    let name = |kind| format!("{body}.{kind}");
    let shape = if let Some(boxes) = job.rows::<6>(&name("boxes")) {
        let part = |&[x, y, z, at @ ..]: &[f64; 6]| Shape::cuboid([x, y, z]).ok().zip(Pose::at(at).ok());
        Shape::compound(boxes.iter().filter_map(part))
    } else if let Some(heights) = job.get(&name("heights")) {
        HeightField::new(heights, heights.len().isqrt(), [0.5; 2]).map(|field| field.with_up(Up::Y).into())
    } else if let Some(cells) = job.rows::<3>(&name("cells")) {
        Shape::voxels(cells.iter().map(|cell| cell.map(|x| x as i32)), 0.5)
    } else if let Some((vertices, triangles)) = job.rows(&name("vertices")).zip(job.indices("triangles")) {
        Ok(crate::build_mesh((vertices.to_vec(), triangles)).into())
    } else {
        Ok(crate::convex(job, body))
    };
    shape.expect("a valid shape")
}

fn outline(job: &Arrays) -> Shape<2> {
    let shape = match ["a.ball", "a.capsule", "a.box"].map(|name| job.get(name)) {
        [Some(&[radius]), ..] => Shape::ball(radius),
        [_, Some(&[radius, half_height]), _] => Shape::capsule(radius, half_height),
        [.., Some(&[x, y, _])] => Shape::cuboid([x, y]),
        _ => Ok(crate::hull(job, "a.polygon")),
    };
    shape.expect("valid sizes")
}

#[inline(always)]
fn least<const D: usize>(manifolds: &[LastingManifold<D>], mut least: f64) -> f64 {
    for manifold in manifolds {
        for contact in manifold.contacts() {
            least = if contact.distance < least { contact.distance } else { least };
        }
    }
    least
}

pub fn serve(job: &Arrays) {
    if job.number("dimension") == Some(2.0) {
        let pose =
            |row: &[f64; 7]| Pose::from_angle([row[0], row[1]], 2.0 * row[5].atan2(row[6])).expect("a pose");
        serve_in(job, [outline(job), outline(job)], pose)
    } else {
        serve_in(job, ["a", "b"].map(|body| shape(job, body)), pose)
    }
}

fn serve_in<const D: usize>(job: &Arrays, [a, b]: [Shape<D>; 2], pose: impl Fn(&[f64; 7]) -> Pose<D>) {
    let [margin, accuracy] = job.rows("options").expect("options")[0];
    serve_pairs(
        job,
        |_, row| pose(row),
        |cache: &mut ContactCache<D>, &p, &q| {
            let query = Query::new().max_distance(margin).accuracy(accuracy);
            query.update_contacts(a.at(p), b.at(q), cache).map_or(f64::NAN, |found| least(found, margin))
        },
    );
}

struct Bodies {
    options: [f64; 2],
    scene: Scene,
    ids: Vec<BodyId>,
}

pub fn serve_frames(job: &Arrays) {
    serve_pile(
        job,
        shape,
        |_, row| pose(row),
        |shapes, poses| {
            let mut scene = Scene::new();
            let insert = |(shape, &pose)| scene.insert(shape, pose).expect("room");
            let ids = shapes.into_iter().zip(poses).map(insert).collect();
            Bodies { options: job.rows("options").expect("options")[0], scene, ids }
        },
    );
}

impl Pile<Pose> for Bodies {
    fn frame(&mut self, poses: &[Pose]) {
        self.ids.iter().zip(poses).for_each(|(&id, &pose)| self.scene.set_pose(id, pose).expect("a body"));
        let [margin, accuracy] = self.options;
        self.scene
            .step_contacts(Query::new().max_distance(margin).accuracy(accuracy))
            .expect("valid options");
    }

    fn distances(&self) -> impl Iterator<Item = f64> {
        self.scene.manifolds().map(|(_, manifolds)| least(manifolds, f64::INFINITY))
    }
}
