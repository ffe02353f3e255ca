//! Clash checks, and their reports.

use std::ffi::{CString, c_char};
use std::sync::OnceLock;

use styk::clash::Kind as FindingKind;
use styk_io::clash::{Baseline, Check, Parts, Report, Rules, Selector};
use styk_io::{Inputs, Length, UnitRule};

use crate::handles::{Handle, Kind, Object};
use crate::input::{check_reserved, each, optional, parsed, path, text};
use crate::output::{handle, list, one};
use crate::shape::{all_owned, styk_body};
use crate::status::{Error, Result, c_text, call, styk_status, warn};

/// The handle of a clash check's report, which never changes. Its texts last until it is freed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_report {
    pub id: u64,
}

/// The options of a clash check, as `styk clash` has them. Each pointer is optional.
#[repr(C)]
pub struct styk_clash_options {
    /// Parts that are apart by less than this are a fault. The default is what a JSON scene asks for, or none.
    /// To ask for 0, set `has_clearance`.
    pub clearance: f64,
    /// An overlap or a gap of at most this is a touch. The default is what a JSON scene asks for, or what
    /// rounding can explain. To ask for 0, set `has_touch`.
    pub touch: f64,
    /// The unit of those two, such as "mm". The default is that of the parts.
    pub length_unit: *const c_char,
    /// For files that state no unit or a wrong one: "mm", or "vendor*.stl=in". Bodies take one plain unit.
    pub units: *const *const c_char,
    pub unit_count: usize,
    /// The last so many files or bodies are checked against the others, and neither set within itself.
    pub against_count: usize,
    /// Only these pairs are checked. Each is two names or patterns, so the array has 2 * only_count.
    pub only: *const *const c_char,
    pub only_count: usize,
    /// Likewise, pairs that are not checked.
    pub ignore: *const *const c_char,
    pub ignore_count: usize,
    /// The path of a file of rules.
    pub rules: *const c_char,
    /// The path of an earlier JSON report. Only findings that are new or worse then fail.
    pub baseline: *const c_char,
    /// Parts that touch keep the clearance.
    pub allow_touch: bool,
    /// Takes the facets as the design, and not the round surfaces that they stand for.
    pub facets: bool,
    /// Makes each body of a part a part of its own.
    pub split: bool,
    /// Whether a `clearance` of 0 is meant, and not the default. Any other value needs no flag.
    pub has_clearance: bool,
    /// Likewise for `touch`.
    pub has_touch: bool,
    pub reserved: [u64; 8],
}

/// How two parts stand to each other. Later releases may add kinds, so let `fails` decide.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum styk_finding_kind {
    /// Something could not be checked, and `parts[0]` says what. An error leaves this too.
    STYK_FINDING_UNCHECKED = 0,
    /// The first lies wholly in the second.
    STYK_FINDING_CONTAINED = 1,
    STYK_FINDING_CLASH = 2,
    /// An overlap that the facets of a free-form surface can explain.
    STYK_FINDING_TESSELLATION = 3,
    STYK_FINDING_TOUCH = 4,
    /// They are apart by less than the clearance.
    STYK_FINDING_NEAR = 5,
}

/// Two parts that overlap, touch or come near. A number that does not apply is 0; the JSON report has more.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_finding {
    pub kind: styk_finding_kind,
    /// Whether it is a fault that no baseline has.
    pub fails: bool,
    /// Whether the depth could not be settled, so that they may overlap by more.
    pub is_unsettled: bool,
    pub parts: [*const c_char; 2],
    pub depth: f64,
    /// For parts that are near.
    pub distance: f64,
    /// The volume that is in both.
    pub volume: f64,
    pub location: [f64; 3],
    pub reserved: [u64; 4],
}

/// The verdict of a clash check. After an error, it has one failure.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_summary {
    /// How many findings fail. The check has passed if this is 0.
    pub failures: usize,
    pub finding_count: usize,
    pub part_count: usize,
    /// The unit of the report's lengths, such as "mm", or "" if it is not known.
    pub unit: *const c_char,
    pub reserved: [u64; 4],
}

const EMPTY: *const c_char = c"".as_ptr();

const UNCHECKED: styk_finding = styk_finding {
    kind: styk_finding_kind::STYK_FINDING_UNCHECKED,
    fails: true,
    is_unsettled: true,
    parts: [c"the call failed".as_ptr(), EMPTY],
    depth: 0.0,
    distance: 0.0,
    volume: 0.0,
    location: [0.0; 3],
    reserved: [0; 4],
};

/// A report, with its texts as C needs them.
struct Stored {
    report: Report,
    names: Vec<[CString; 2]>,
    unchecked: Vec<CString>,
    unit: CString,
    json: OnceLock<CString>,
}

// SAFETY: it is the one type of this kind.
unsafe impl Object for Stored {
    const KIND: Kind = Kind::Report;
}

impl styk_report {
    fn handle(self) -> Handle<Stored> {
        Handle::new("report", self.id)
    }
}

/// The options as the library takes them.
#[derive(Default)]
struct Options {
    check: Check,
    units: Vec<String>,
    against_count: usize,
}

impl Options {
    unsafe fn read(options: Option<&styk_clash_options>) -> Result<Self> {
        let Some(it) = options else { return Ok(Self::default()) };
        check_reserved(&it.reserved)?;
        let unit = unsafe { optional("length_unit", it.length_unit, text) }?;
        let unit = unit.map(|unit| parsed("length_unit", unit)).transpose()?;
        let length = |name, value: f64, is_given: bool| -> Result<_> {
            let mut length = Length::from(styk_kernel::error::check_length(name, value)?);
            length.unit = unit;
            Ok((is_given || value != 0.0).then_some(length))
        };
        let pairs = |name, first, count: usize| -> Result<_> {
            let names = unsafe { each(name, first, count.saturating_mul(2), text) }?;
            Ok(names.as_chunks().0.iter().map(|pair: &[&str; 2]| pair.map(Selector::from)).collect())
        };
        let mut check = Check::default();
        check.clearance = length("clearance", it.clearance, it.has_clearance)?;
        check.touch = length("touch", it.touch, it.has_touch)?;
        check.only = pairs("only", it.only, it.only_count)?;
        check.ignore = pairs("ignore", it.ignore, it.ignore_count)?;
        (check.allow_touch, check.facets, check.split) = (it.allow_touch, it.facets, it.split);
        check.rules = unsafe { optional("rules", it.rules, path) }?.map(Rules::read).transpose()?;
        check.baseline =
            unsafe { optional("baseline", it.baseline, path) }?.map(Baseline::read).transpose()?;
        let units = unsafe { each("units", it.units, it.unit_count, text) }?;
        Ok(Self {
            check,
            units: units.into_iter().map(String::from).collect(),
            against_count: it.against_count,
        })
    }

    /// How many of `count` inputs are on the first side.
    fn first_count(&self, count: usize) -> Result<usize> {
        let too_many = || Error::argument("against_count", format_args!("there are only {count} inputs"));
        count.checked_sub(self.against_count).ok_or_else(too_many)
    }

    fn run(mut self, parts: Parts) -> Result<Stored> {
        self.check.prefer_names(&parts);
        let report = self.check.run(parts)?;
        warn(report.warnings());
        Ok(Stored {
            names: report.findings.iter().map(|it| it.parts.each_ref().map(c_text)).collect(),
            unchecked: report.unchecked.iter().map(c_text).collect(),
            unit: c_text(report.unit.map_or("", |unit| unit.symbol)),
            json: OnceLock::new(),
            report,
        })
    }
}

/// Checks the parts in the mesh files, JSON scenes and folders of `paths[count]`, on all cores. It may warn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_clash_files(
    paths: *const *const c_char,
    count: usize,
    options: Option<&styk_clash_options>,
    report: *mut styk_report,
) -> styk_status {
    unsafe {
        handle(report, || {
            let (paths, options) = (each("paths", paths, count, path)?, Options::read(options)?);
            let units =
                options.units.iter().map(|it| parsed("units", it)).collect::<Result<Vec<UnitRule>>>()?;
            let (first, against) = paths.split_at(options.first_count(count)?);
            options.run(Parts::read(&Inputs::list(first, against)?, &units)?)
        })
    }
}

/// Likewise for `bodies[count]`, with the unique `names[count]`. Every mesh counts as solid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_clash_bodies(
    names: *const *const c_char,
    bodies: *const styk_body,
    count: usize,
    options: Option<&styk_clash_options>,
    report: *mut styk_report,
) -> styk_status {
    unsafe {
        handle(report, || {
            let (names, options) = (each("names", names, count, text)?, Options::read(options)?);
            let mut named = names.into_iter().map(String::from).zip(all_owned(bodies, count)?);
            let mut parts = Parts::new(named.by_ref().take(options.first_count(count)?));
            if options.against_count > 0 {
                parts = parts.against(named);
            }
            parts.unit = match &options.units[..] {
                [] => None,
                [unit] => Some(parsed("units", unit)?),
                _ => return Err(Error::argument("units", "bodies take one unit")),
            };
            options.run(parts)
        })
    }
}

/// The verdict.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_report_summary(report: styk_report, summary: *mut styk_summary) -> styk_status {
    let failed = styk_summary { failures: 1, finding_count: 1, part_count: 0, unit: EMPTY, reserved: [0; 4] };
    unsafe {
        one(summary, &failed, |out| {
            report.handle().read(|it| {
                out.put(styk_summary {
                    failures: it.report.failures(),
                    finding_count: it.names.len() + it.unchecked.len(),
                    part_count: it.report.parts.len(),
                    unit: it.unit.as_ptr(),
                    ..failed
                })
            })
        })
    }
}

/// Lists what could not be checked, and then the findings, worst first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_report_findings(
    report: styk_report,
    findings: *mut styk_finding,
    capacity: usize,
    count: *mut usize,
) -> styk_status {
    let finding = |(it, names): (&styk_io::clash::Finding, &[CString; 2])| styk_finding {
        kind: match it.kind {
            FindingKind::Contained => styk_finding_kind::STYK_FINDING_CONTAINED,
            FindingKind::Tessellation => styk_finding_kind::STYK_FINDING_TESSELLATION,
            FindingKind::Touch => styk_finding_kind::STYK_FINDING_TOUCH,
            FindingKind::Near => styk_finding_kind::STYK_FINDING_NEAR,
            _ => styk_finding_kind::STYK_FINDING_CLASH,
        },
        fails: it.fails(),
        is_unsettled: it.unsettled.is_some(),
        parts: names.each_ref().map(|name| name.as_ptr()),
        depth: it.depth.unwrap_or(0.0),
        distance: it.distance.unwrap_or(0.0),
        volume: it.volume.unwrap_or(0.0),
        location: it.location,
        reserved: [0; 4],
    };
    unsafe {
        list((findings, capacity, count), &UNCHECKED, |out| {
            report.handle().read(|it| {
                out.extend(
                    it.unchecked
                        .iter()
                        .map(|cause| styk_finding { parts: [cause.as_ptr(), EMPTY], ..UNCHECKED }),
                )?;
                out.extend(it.report.findings.iter().zip(&it.names).map(finding))
            })
        })
    }
}

/// The whole report as `styk clash --json` writes it, which can be a later check's baseline. An error gives "".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_report_json(report: styk_report, json: *mut *const c_char) -> styk_status {
    unsafe {
        one(json, &EMPTY, |out| {
            report.handle().read(|it| out.put(it.json.get_or_init(|| c_text(it.report.to_json())).as_ptr()))
        })
    }
}

/// Frees a report, once the calls that are using it have ended.
#[unsafe(no_mangle)]
pub extern "C" fn styk_report_free(report: styk_report) -> styk_status {
    call(|| report.handle().free())
}
