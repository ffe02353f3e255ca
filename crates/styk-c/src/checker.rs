//! A robot among its obstacles: the edits and the settings.

use std::ffi::{CString, c_char};

use ::styk_robot::{Checker, Robot, Wrap};
use hashbrown::HashMap;

use crate::handles::{Handle, Kind, Object};
use crate::input::{given, numbers, text, triples};
use crate::output::{handle, list, one};
use crate::pose::styk_pose;
use crate::robot::styk_robot;
use crate::shape::{owned, styk_body};
use crate::status::{Error, Result, c_text, call, styk_status, warn};

/// The handle of a checker: robots, what they carry, and their obstacles, each with a unique name. The names in
/// its answers last until it is freed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_checker {
    pub id: u64,
}

/// One value of a configuration.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_variable {
    pub name: *const c_char,
    /// The least and the greatest value, which are infinite if it has none.
    pub limits: [f64; 2],
    /// Where a planner draws it from: the limits, or one turn for an angle that has none.
    pub range: [f64; 2],
    /// Whether it is an angle in radians, or a length.
    pub is_angle: bool,
    pub reserved: [u64; 4],
}

/// How an angle with no limits takes a step of more than half a turn.
pub type styk_wrap = u32;
/// The motion is free only if it is so both ways round. A checker starts with this.
pub const STYK_WRAP_BOTH: styk_wrap = 0;
/// As it is written.
pub const STYK_WRAP_NEVER: styk_wrap = 1;
/// The short way round, as MoveIt means it.
pub const STYK_WRAP_SHORT: styk_wrap = 2;

pub(crate) struct Named {
    pub checker: Checker,
    /// Every name that the checker has had. None is dropped, since C may still point to it.
    names: HashMap<Box<str>, CString>,
    wrap: styk_wrap,
}

// SAFETY: it is the one type of this kind.
unsafe impl Object for Named {
    const KIND: Kind = Kind::Checker;
}

impl Named {
    #[inline]
    pub fn name(&self, name: &str) -> *const c_char {
        self.names[name].as_ptr()
    }

    fn learn(&mut self, name: &str) {
        if !self.names.contains_key(name) {
            self.names.insert(name.into(), c_text(name));
        }
    }

    fn learn_robot(&mut self, prefix: &str, robot: &Robot) {
        let links = robot.description().links.iter().map(|link| &link.name);
        for name in links.chain(robot.variables().iter().map(|variable| &variable.name)) {
            self.learn(&format!("{prefix}{name}"));
        }
    }
}

impl styk_checker {
    #[inline(always)]
    pub(crate) fn handle(self) -> Handle<Named> {
        Handle::new("checker", self.id)
    }

    fn edit(self, work: impl FnOnce(&mut Checker) -> Result<()>) -> styk_status {
        call(|| self.handle().edit(|it| work(&mut it.checker)))
    }

    /// For an edit that gives `name` a shape.
    fn add(self, name: &str, work: impl FnOnce(&mut Checker) -> Result<()>) -> Result<()> {
        let warning = self.handle().edit(|it| {
            work(&mut it.checker)?;
            it.learn(name);
            Ok(it.checker.obstacle_warning([name]))
        })?;
        warn(warning);
        Ok(())
    }

    unsafe fn set_rule(
        self,
        [a, b]: [*const c_char; 2],
        set: impl FnOnce(&mut Checker, &str, &str) -> Result<()>,
    ) -> styk_status {
        self.edit(|it| unsafe { set(it, text("a", a)?, text("b", b)?) })
    }
}

/// A checker of one robot, with its root link at the origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_new(robot: styk_robot, checker: *mut styk_checker) -> styk_status {
    unsafe {
        handle(checker, || {
            let robot = robot.cloned()?;
            let mut named =
                Named { checker: Checker::new(&robot), names: HashMap::new(), wrap: STYK_WRAP_BOTH };
            named.learn_robot("", &robot);
            Ok(named)
        })
    }
}

/// A copy that is edited apart. It shares the geometry.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_clone(source: styk_checker, checker: *mut styk_checker) -> styk_status {
    let copy = |it: &Named| Ok(Named { checker: it.checker.clone(), names: it.names.clone(), wrap: it.wrap });
    unsafe { handle(checker, || source.handle().read(copy)) }
}

/// Frees a checker, once the calls that are using it have ended.
#[unsafe(no_mangle)]
pub extern "C" fn styk_checker_free(checker: styk_checker) -> styk_status {
    call(|| checker.handle().free())
}

/// Lists what each value of a configuration stands for: the joints in file order, less fixed, mimic and locked ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_variables(
    checker: styk_checker,
    variables: *mut styk_variable,
    capacity: usize,
    count: *mut usize,
) -> styk_status {
    let failed = styk_variable {
        name: c"".as_ptr(),
        limits: [0.0; 2],
        range: [0.0; 2],
        is_angle: false,
        reserved: [0; 4],
    };
    unsafe {
        list((variables, capacity, count), &failed, |out| {
            checker.handle().read(|it| {
                out.extend(it.checker.variables().iter().map(|variable| {
                    let [limits, range] = [variable.limits, variable.range()]
                        .map(|ends| ends.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]));
                    styk_variable {
                        name: it.name(&variable.name),
                        limits,
                        range,
                        is_angle: variable.is_angle,
                        ..failed
                    }
                }))
            })
        })
    }
}

/// Adds another robot, whose names get the `prefix`. Its values follow the others in a configuration.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_add_robot(
    checker: styk_checker,
    prefix: *const c_char,
    robot: styk_robot,
    base: Option<&styk_pose>,
) -> styk_status {
    call(|| {
        let (prefix, robot) = (unsafe { text("prefix", prefix) }?, robot.cloned()?);
        checker.handle().edit(|it| {
            it.checker.add_robot(prefix, &robot, given("base", base)?.get("base")?)?;
            it.learn_robot(prefix, &robot);
            Ok(())
        })
    })
}

/// Moves the root link of a robot. They are numbered from 0, as they were added.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn styk_checker_set_base(
    checker: styk_checker,
    robot: usize,
    base: Option<&styk_pose>,
) -> styk_status {
    checker.edit(|it| Ok(it.set_base(robot, given("base", base)?.get("base")?)?))
}

/// Adds a body that stands still. It warns of a mesh with holes that is neither solid nor hollow.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_add_obstacle(
    checker: styk_checker,
    name: *const c_char,
    body: Option<&styk_body>,
) -> styk_status {
    call(|| {
        let (name, (shape, pose)) = (unsafe { text("name", name) }?, owned("body", body)?);
        checker.add(name, |it| Ok(it.add_obstacle(name, shape, pose)?))
    })
}

/// Fixes a body to a link, in the link's frame. It warns as styk_checker_add_obstacle does.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_attach(
    checker: styk_checker,
    name: *const c_char,
    link: *const c_char,
    body: Option<&styk_body>,
) -> styk_status {
    call(|| {
        let ((name, link), (shape, pose)) =
            (unsafe { (text("name", name)?, text("link", link)?) }, owned("body", body)?);
        checker.add(name, |it| Ok(it.attach(name, link, shape, pose)?))
    })
}

/// Makes or replaces an obstacle of a ball on each of a sensor's `points[3 * count]`. There may be none. A point
/// with a NaN or an infinity is a pixel with no return, and is passed over.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_set_points(
    checker: styk_checker,
    name: *const c_char,
    points: *const f64,
    count: usize,
    radius: f64,
    sensor: Option<&styk_pose>,
) -> styk_status {
    call(|| {
        let (name, points) = unsafe { (text("name", name)?, triples("points", points, count)?) };
        checker.add(name, |it| {
            Ok(it.set_points(name, points, radius, given("sensor", sensor)?.get("sensor")?)?)
        })
    })
}

/// Moves an obstacle in the world, or an attached object in its link's frame.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_set_pose(
    checker: styk_checker,
    name: *const c_char,
    pose: Option<&styk_pose>,
) -> styk_status {
    checker.edit(|it| Ok(it.set_pose(unsafe { text("name", name) }?, given("pose", pose)?.get("pose")?)?))
}

/// Takes an obstacle or an attached object away, with the rules for its pairs.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_remove(checker: styk_checker, name: *const c_char) -> styk_status {
    checker.edit(|it| Ok(it.remove(unsafe { text("name", name) }?)?))
}

/// Lets two links, attached objects or obstacles touch: they are no longer tested.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_allow(
    checker: styk_checker,
    a: *const c_char,
    b: *const c_char,
) -> styk_status {
    unsafe { checker.set_rule([a, b], |it, a, b| Ok(it.allow(a, b)?)) }
}

/// Has a pair tested, whatever the SRDF or an earlier rule says.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_forbid(
    checker: styk_checker,
    a: *const c_char,
    b: *const c_char,
) -> styk_status {
    unsafe { checker.set_rule([a, b], |it, a, b| Ok(it.forbid(a, b)?)) }
}

/// Lets a load rest on an obstacle, but not pass through it. For this pair, the obstacle is moved by `sink[3]`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_allow_resting(
    checker: styk_checker,
    a: *const c_char,
    b: *const c_char,
    sink: *const f64,
) -> styk_status {
    unsafe { checker.set_rule([a, b], |it, a, b| Ok(it.allow_resting(a, b, numbers::<3>("sink", sink)?)?)) }
}

/// Makes a tested pair that is this near count as colliding. It starts as 0.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn styk_checker_require_clearance(checker: styk_checker, clearance: f64) -> styk_status {
    checker.edit(|it| Ok(it.require_clearance(clearance)?))
}

/// Takes the place of that within one robot and what it carries.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn styk_checker_require_self_clearance(checker: styk_checker, clearance: f64) -> styk_status {
    checker.edit(|it| Ok(it.require_self_clearance(clearance)?))
}

/// Has a pair tested, with a clearance of its own.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_require_pair_clearance(
    checker: styk_checker,
    a: *const c_char,
    b: *const c_char,
    clearance: f64,
) -> styk_status {
    unsafe { checker.set_rule([a, b], |it, a, b| Ok(it.require_pair_clearance(a, b, clearance)?)) }
}

/// Whether each robot is tested against itself. It starts as true.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn styk_checker_set_self_collision(checker: styk_checker, is_tested: bool) -> styk_status {
    checker.edit(|it| {
        it.set_self_collision(is_tested);
        Ok(())
    })
}

/// The most that the gap at a reported contact exceeds the required clearance by. It starts as 1e-6.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn styk_checker_set_tolerance(checker: styk_checker, tolerance: f64) -> styk_status {
    checker.edit(|it| Ok(it.set_tolerance(tolerance)?))
}

/// The work for one motion, after which it is undecided. It starts as a million.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn styk_checker_set_max_steps(checker: styk_checker, steps: u64) -> styk_status {
    checker.edit(|it| {
        it.set_max_steps(steps);
        Ok(())
    })
}

/// Settles which way round angles go, as STYK_WRAP_NEVER or STYK_WRAP_SHORT.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn styk_checker_set_wrap(checker: styk_checker, wrap: styk_wrap) -> styk_status {
    call(|| {
        checker.handle().edit(|it| {
            it.checker.set_wrap(match wrap {
                STYK_WRAP_NEVER => Wrap::Never,
                STYK_WRAP_SHORT => Wrap::Short,
                _ => return Err(Error::argument("wrap", "expected STYK_WRAP_NEVER or STYK_WRAP_SHORT")),
            });
            it.wrap = wrap;
            Ok(())
        })
    })
}

/// Which way round angles go.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_checker_wrap(checker: styk_checker, wrap: *mut styk_wrap) -> styk_status {
    unsafe { one(wrap, &STYK_WRAP_BOTH, |out| checker.handle().read(|it| out.put(it.wrap))) }
}
