//! The quickest query of each kind, for comparison with the same through the C library.

use std::hint::black_box;
use std::sync::atomic::{AtomicU8, Ordering};
use std::thread;
use std::time::Instant;

use protocol::{Arrays, Request, serve_queries};
use styk::{Field, Mesh, Pose, Query, Ray, Scene, Shape};

pub fn serve(request: &Request, [cuboid, ball]: &[Shape; 2], mesh: &Mesh) {
    let poses = request
        .poses(|[x, y, z, q @ ..]: [f64; 7]| Pose::from_quaternion_xyzw([x, y, z], q).expect("a pose"));
    let field = Field::new(mesh, request.job.number("tolerance").expect("a tolerance")).expect("a field");
    let mut scene = Scene::new();
    let id = scene.insert(cuboid.clone(), Pose::IDENTITY).expect("room");
    let calls = Calls { poses: &poses, has_rival: request.job.number("threads") > Some(1.0) };
    match request.task.as_str() {
        "call-yes-no" => calls.serve(|p, q| styk::intersects(cuboid.at(p), ball.at(q)).into()),
        "call-distance" => calls.serve(|p, q| black_box(&styk::distance(cuboid.at(p), ball.at(q))).distance),
        "call-contacts" => {
            let mut manifolds = Vec::new();
            calls.serve(move |p, q| {
                Query::new().contacts_into(cuboid.at(p), ball.at(q), &mut manifolds).expect("valid options");
                black_box(&manifolds).first().map_or(1.0, |manifold| manifold.contacts()[0].distance)
            })
        }
        "call-ray" => calls.serve(|p, q| {
            let ray = Ray::new(q.position(), towards(p, q)).expect("a ray");
            black_box(&styk::raycast(cuboid.at(p), &ray)).as_ref().map_or(f64::INFINITY, |hit| hit.time)
        }),
        "call-project" => calls.serve(|p, q| {
            black_box(&styk::project(cuboid.at(p), q.position())).as_ref().map_or(f64::NAN, |it| it.distance)
        }),
        "call-cast" => {
            calls.serve(|p, q| black_box(&styk::sweep(ball.at(q).moving_to(p), cuboid.at(p))).safe_time())
        }
        "call-field" => calls
            .serve(|p, q| black_box(&field.lookup(towards(p, q))).as_ref().map_or(f64::NAN, |it| it.value)),
        "call-scene-nearest" => calls.serve(|_, q| {
            black_box(&scene.nearest(ball.at(q))).as_ref().map_or(f64::NAN, |it| it.1.distance)
        }),
        "call-scene-move" => {
            serve_queries(&poses, |&[p, _]| scene.set_pose(id, p).map_or(f64::NAN, |()| 0.0))
        }
        task => panic!("styk has no task {task}"),
    }
}

#[inline(always)]
fn towards(p: Pose, q: Pose) -> [f64; 3] {
    let (to, from) = (p.position(), q.position());
    [to[0] - from[0], to[1] - from[1], to[2] - from[2]]
}

struct Calls<'a> {
    poses: &'a [[Pose; 2]],
    /// Whether a second thread makes the same calls throughout each pass.
    has_rival: bool,
}

impl Calls<'_> {
    fn serve(&self, mut query: impl FnMut(Pose, Pose) -> f64 + Clone + Send) {
        protocol::serve(|count| {
            let (stage, mut rival_query) = (&AtomicU8::new(0), query.clone());
            thread::scope(|scope| {
                if self.has_rival {
                    scope.spawn(move || {
                        stage.store(1, Ordering::Relaxed);
                        while stage.load(Ordering::Relaxed) == 1 {
                            self.poses.iter().for_each(|&[p, q]| _ = black_box(rival_query(p, q)));
                        }
                    });
                    while stage.load(Ordering::Relaxed) == 0 {
                        thread::yield_now();
                    }
                }
                let mut answers = vec![f64::NAN; count];
                let start = Instant::now();
                for (answer, &[p, q]) in answers.iter_mut().zip(black_box(self.poses)) {
                    *answer = query(p, q);
                }
                black_box(&mut answers);
                let seconds = start.elapsed().as_secs_f64();
                stage.store(2, Ordering::Relaxed);
                Arrays::default().with("seconds", [seconds]).with("answers", answers)
            })
        });
    }
}
