//! The queries of a checker. A configuration is `width` values, and an array of them has one after another.

use std::ffi::c_char;

use styk_kernel::math::{Pool, Scratch};
use styk_robot::{Checker, Distances, Outcome, Trajectory, Waypoint};

use crate::checker::{Named, styk_checker};
use crate::input::{array, check_array, rows, text};
use crate::output::{batch, list, one};
use crate::pose::styk_pose;
use crate::status::{Result, styk_status, warn};

thread_local!(static DISTANCES: Pool<Distances> = const { Pool::new(Vec::new()) });

const NO_NAMES: [*const c_char; 2] = [c"".as_ptr(); 2];

/// Two links, attached objects or obstacles. An obstacle comes second. After an error, both names are "".
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_name_pair {
    pub between: [*const c_char; 2],
}

/// How far apart a tested pair is. After an error, the three lengths are minus infinity.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_pair_distance {
    /// An obstacle comes second.
    pub between: [*const c_char; 2],
    /// Where they overlap, it is minus the depth.
    pub distance: f64,
    /// They are no nearer than this, all rounding included. On a motion, that holds throughout.
    pub lower: f64,
    /// They are no farther apart than this at `time`.
    pub upper: f64,
    /// On a motion, when they are nearest, from 0 to 1.
    pub time: f64,
    /// The point of each that is nearest to the other, or deepest in it, in the world.
    pub points: [[f64; 3]; 2],
    /// The unit direction from the first to the second.
    pub normal: [f64; 3],
    pub reserved: [u64; 4],
}

const FAILED_DISTANCE: styk_pair_distance = styk_pair_distance {
    between: NO_NAMES,
    distance: f64::NEG_INFINITY,
    lower: f64::NEG_INFINITY,
    upper: f64::NEG_INFINITY,
    time: 0.0,
    points: [[0.0; 3]; 2],
    normal: [0.0; 3],
    reserved: [0; 4],
};

/// How a robot's motion, path or trajectory ends. After an error, it is undecided at its start.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_outcome {
    /// Whether all of it is proven free.
    pub is_free: bool,
    /// Whether the work ran out before a proof or a contact was found. It is then not free.
    pub is_undecided: bool,
    /// Whether this is about the short way round, and not about the motion as it is written: see styk_wrap.
    pub short_way: bool,
    /// It is proven free before `time`, from 0 to 1, along the motion from waypoint `segment` to the next.
    pub segment: usize,
    pub time: f64,
    /// The pair in contact, or "" twice. An obstacle comes second.
    pub between: [*const c_char; 2],
    /// Their gap then. It is infinity if all is free, and minus infinity if that is undecided.
    pub distance: f64,
    pub points: [[f64; 3]; 2],
    /// The unit direction from the first to the second.
    pub normal: [f64; 3],
    pub reserved: [u64; 4],
}

const UNDECIDED: styk_outcome = styk_outcome {
    is_free: false,
    is_undecided: true,
    short_way: false,
    segment: 0,
    time: 0.0,
    between: NO_NAMES,
    distance: f64::NEG_INFINITY,
    points: [[0.0; 3]; 2],
    normal: [0.0; 3],
    reserved: [0; 4],
};

impl Named {
    fn pair(&self, names: &[impl AsRef<str>; 2]) -> [*const c_char; 2] {
        names.each_ref().map(|name| self.name(name.as_ref()))
    }

    fn outcome(&self, outcome: Outcome, waypoints: usize) -> styk_outcome {
        let settled = styk_outcome { is_undecided: false, ..UNDECIDED };
        match outcome {
            Outcome::Free => {
                let segment = waypoints.saturating_sub(2);
                styk_outcome { is_free: true, segment, time: 1.0, distance: f64::INFINITY, ..settled }
            }
            Outcome::Undecided { segment, time, short_way, .. } => {
                styk_outcome { segment, time, short_way, ..UNDECIDED }
            }
            Outcome::Contact(it) => {
                let styk_robot::Contact { segment, time, points, normal, distance, short_way, .. } = it;
                let between = self.pair(&it.between);
                styk_outcome { segment, time, points, normal, distance, short_way, between, ..settled }
            }
        }
    }
}

/// Whether any tested pair touches in `configuration[width]`, or is within its clearance. False is proven; an
/// error gives true. If no pair is tested, this and every query below is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_collides(
    checker: styk_checker,
    configuration: *const f64,
    width: usize,
    collides: *mut bool,
) -> styk_status {
    unsafe {
        one(collides, &true, |out| {
            checker
                .handle()
                .read(|it| out.put(it.checker.collides(array("configuration", configuration, width)?)?))
        })
    }
}

/// styk_checker_collides for `configurations[count * width]`, on all cores.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_collides_batch(
    checker: styk_checker,
    configurations: *const f64,
    count: usize,
    width: usize,
    collides: *mut bool,
) -> styk_status {
    unsafe {
        batch(collides, count, &true, || {
            let configurations = rows("configurations", configurations, count, width)?;
            checker.handle().read(|it| Ok(it.checker.collides_batch(&configurations)?))
        })
    }
}

/// Lists the pairs that make styk_checker_collides true, sorted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_colliding_pairs(
    checker: styk_checker,
    configuration: *const f64,
    width: usize,
    pairs: *mut styk_name_pair,
    capacity: usize,
    count: *mut usize,
) -> styk_status {
    unsafe {
        list((pairs, capacity, count), &styk_name_pair { between: NO_NAMES }, |out| {
            checker.handle().read(|it| {
                let found = it.checker.colliding_pairs(array("configuration", configuration, width)?)?;
                out.extend(found.iter().map(|names| styk_name_pair { between: it.pair(names) }))
            })
        })
    }
}

/// Copies to an optional array, which has room for `capacity` numbers, unless they do not fit.
unsafe fn put_gradients(gradients: &[f64], out: *mut f64, capacity: usize) -> Result<()> {
    if !out.is_null() && gradients.len() <= capacity {
        check_array("gradients", out, gradients.len())?;
        unsafe { out.copy_from(gradients.as_ptr(), gradients.len()) };
    }
    Ok(())
}

/// After an error, fills the optional array with NaN. It passes the status on.
unsafe fn fail_gradients(status: styk_status, out: *mut f64, capacity: usize) -> styk_status {
    if status != styk_status::STYK_OK && !out.is_null() && check_array("gradients", out, capacity).is_ok() {
        (0..capacity).for_each(|at| unsafe { out.add(at).write(f64::NAN) });
    }
    status
}

/// The nearest tested pair. The optional `gradient[width]` gets the derivative of its distance by each value, or
/// NaN after an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_clearance(
    checker: styk_checker,
    configuration: *const f64,
    width: usize,
    gradient: *mut f64,
    nearest: *mut styk_pair_distance,
) -> styk_status {
    unsafe {
        let status = one(nearest, &FAILED_DISTANCE, |out| {
            checker.handle().read(|it| {
                let found = it.checker.clearance(array("configuration", configuration, width)?)?;
                let found = found.ok_or(styk_robot::Error::Untested)?;
                put_gradients(&found.gradient, gradient, width)?;
                let styk_robot::Clearance { distance, lower, upper, points, normal, .. } = found;
                let between = it.pair(&found.between);
                out.put(styk_pair_distance {
                    between,
                    distance,
                    lower,
                    upper,
                    points,
                    normal,
                    ..FAILED_DISTANCE
                })
            })
        });
        fail_gradients(status, gradient, width)
    }
}

unsafe fn list_distances(
    checker: styk_checker,
    (gradients, width): (*mut f64, usize),
    out: (*mut styk_pair_distance, usize, *mut usize),
    find: impl FnOnce(&Checker, &mut Distances) -> Result<()>,
) -> styk_status {
    let room = out.1.saturating_mul(width);
    unsafe {
        let status = list(out, &FAILED_DISTANCE, |out| {
            checker.handle().read(|it| {
                let mut found = Scratch::borrow(&DISTANCES);
                find(&it.checker, &mut found)?;
                put_gradients(found.gradients(), gradients, room)?;
                out.extend(found.iter().map(|pair| {
                    let styk_robot::PairDistance { distance, lower, upper, time, points, normal, .. } = pair;
                    let between = it.pair(&pair.between);
                    styk_pair_distance {
                        between,
                        distance,
                        lower,
                        upper,
                        time,
                        points,
                        normal,
                        reserved: [0; 4],
                    }
                }))
            })
        });
        fail_gradients(status, gradients, room)
    }
}

/// Lists every tested pair of shapes whose signed distance is at most `margin`. The optional
/// `gradients[capacity * width]` gets a row for each. An error fills it with NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_distances(
    checker: styk_checker,
    configuration: *const f64,
    width: usize,
    margin: f64,
    gradients: *mut f64,
    pairs: *mut styk_pair_distance,
    capacity: usize,
    count: *mut usize,
) -> styk_status {
    unsafe {
        list_distances(checker, (gradients, width), (pairs, capacity, count), |it, found| {
            Ok(it.distances_into(array("configuration", configuration, width)?, margin, found)?)
        })
    }
}

/// Likewise for the least distance of each pair on a motion, to within `accuracy`. A row of the optional
/// `gradients[capacity * 2 * width]` is by the values of `from` and then by those of `to`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_motion_distances(
    checker: styk_checker,
    from: *const f64,
    to: *const f64,
    width: usize,
    margin: f64,
    accuracy: f64,
    gradients: *mut f64,
    pairs: *mut styk_pair_distance,
    capacity: usize,
    count: *mut usize,
) -> styk_status {
    unsafe {
        list_distances(
            checker,
            (gradients, width.saturating_mul(2)),
            (pairs, capacity, count),
            |it, found| {
                Ok(it.motion_distances_into(
                    array("from", from, width)?,
                    array("to", to, width)?,
                    margin,
                    accuracy,
                    found,
                )?)
            },
        )
    }
}

/// Whether the straight motion between two configurations is proven free, its ends included. A contact, running
/// out of work and an error all give false.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_is_motion_free(
    checker: styk_checker,
    from: *const f64,
    to: *const f64,
    width: usize,
    is_free: *mut bool,
) -> styk_status {
    unsafe {
        one(is_free, &false, |out| {
            let (from, to) = (array("from", from, width)?, array("to", to, width)?);
            checker.handle().read(|it| out.put(it.checker.is_motion_free(from, to)?))
        })
    }
}

/// styk_checker_is_motion_free for `from[count * width]` and `to[count * width]`, on all cores.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_is_motion_free_batch(
    checker: styk_checker,
    from: *const f64,
    to: *const f64,
    count: usize,
    width: usize,
    is_free: *mut bool,
) -> styk_status {
    unsafe {
        batch(is_free, count, &false, || {
            let ends = rows("from", from, count, width)?.into_iter().zip(rows("to", to, count, width)?);
            let motions = Vec::from_iter(ends.map(<[_; 2]>::from));
            checker.handle().read(|it| Ok(it.checker.is_motion_free_batch(&motions)?))
        })
    }
}

/// The first contact on the straight motion between two configurations.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_first_contact(
    checker: styk_checker,
    from: *const f64,
    to: *const f64,
    width: usize,
    outcome: *mut styk_outcome,
) -> styk_status {
    unsafe {
        one(outcome, &UNDECIDED, |out| {
            let (from, to) = (array("from", from, width)?, array("to", to, width)?);
            checker.handle().read(|it| out.put(it.outcome(it.checker.first_contact(from, to)?, 2)))
        })
    }
}

/// The first contact on the straight motions through `waypoints[count * width]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_check_path(
    checker: styk_checker,
    waypoints: *const f64,
    count: usize,
    width: usize,
    outcome: *mut styk_outcome,
) -> styk_status {
    unsafe {
        one(outcome, &UNDECIDED, |out| {
            let path = rows("waypoints", waypoints, count, width)?;
            checker.handle().read(|it| out.put(it.outcome(it.checker.check_path(&path)?, count)))
        })
    }
}

/// The first contact on the curve of ROS's joint_trajectory_controller, through `positions[count * width]` at
/// `times[count]`. It is cubic with the optional `velocities`, and quintic with `accelerations` too. It warns
/// where the curve goes beyond a joint's limits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_check_trajectory(
    checker: styk_checker,
    times: *const f64,
    positions: *const f64,
    velocities: *const f64,
    accelerations: *const f64,
    count: usize,
    width: usize,
    outcome: *mut styk_outcome,
) -> styk_status {
    unsafe {
        one(outcome, &UNDECIDED, |out| {
            let (times, positions) =
                (array("times", times, count)?, rows("positions", positions, count, width)?);
            let optional =
                |name, first: *const f64| rows(name, first, count, if first.is_null() { 0 } else { width });
            let (velocities, accelerations) =
                (optional("velocities", velocities)?, optional("accelerations", accelerations)?);
            let waypoint = |at: usize| {
                Waypoint::new(times[at], positions[at])
                    .with_velocities(velocities[at])
                    .with_accelerations(accelerations[at])
            };
            let trajectory = Trajectory::new(&Vec::from_iter((0..count).map(waypoint)))?;
            let (outcome, warnings) = checker.handle().read(|it| {
                let outcome = it.outcome(it.checker.check_trajectory(&trajectory)?, count);
                Ok((outcome, trajectory.limit_warnings(it.checker.variables())))
            })?;
            warn(warnings);
            out.put(outcome)
        })
    }
}

/// The pose in the world of a link or an attached object. It needs no tested pair.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_link_pose(
    checker: styk_checker,
    configuration: *const f64,
    width: usize,
    name: *const c_char,
    pose: *mut styk_pose,
) -> styk_status {
    unsafe {
        one(pose, &styk_pose::FAILED, |out| {
            let (configuration, name) = (array("configuration", configuration, width)?, text("name", name)?);
            checker.handle().read(|it| out.put(styk_pose::of(it.checker.link_pose(configuration, name)?)))
        })
    }
}
