//! Baselines match by the parts and the place.

use fastrand::Rng;
use serde_json::{Value, json};
use styk_io::clash::{Baseline, Check, Parts, Report};

use crate::clash_models::{Block, between, check, failing, obj, obj_with, parts, saved, turn};

const SEEDS: u64 = 16;
const PLATE: Block = ([0.0; 3], [1000.0, 20.0, 10.0]);

/// On the plate, in one of fifty places.
fn bolt(place: u8, depth: f64) -> Block {
    ([20.0 * f64::from(place) + 5.0, 8.0, 10.0 - depth], [4.0; 3])
}

fn baseline(report: &Report) -> Option<Baseline> {
    Some(saved("known.json", &report.to_json(), Baseline::read).unwrap())
}

/// With only the keys that version 1 had.
fn baseline_of_version_1(report: &Report) -> Option<Baseline> {
    let old = |it: &styk_io::clash::Finding| json!({"kind": it.kind.name(), "parts": it.parts, "depth": it.depth.unwrap_or(0.0), "location": it.location});
    let findings = Value::from_iter(report.findings.iter().map(old));
    let text = json!({"format": "styk-clash-report", "version": 1, "findings": findings}).to_string();
    Some(saved("known.json", &text, Baseline::read).unwrap())
}

#[test]
fn namesakes_are_told_by_their_place_and_not_their_number() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (turn, mut places) = (turn(rng), Vec::from_iter(0..50));
        rng.shuffle(&mut places);
        let count = [1, 3, 30][seed as usize % 3];
        let known = Vec::from_iter(places[..count].iter().map(|&place| bolt(place, between(rng, 0.5, 1.5))));
        let mut run = |bolts: &[Block], baseline: &Option<Baseline>| {
            let mut all =
                Vec::from_iter(bolts.chunks(1).map(|it| ("bolt", it)).chain([("plate", &[PLATE][..])]));
            rng.shuffle(&mut all);
            let text = obj_with(&all, |point| turn(point).map(|x| x.to_string()));
            check("a.obj", &text, |it| it.baseline.clone_from(baseline))
        };
        let (before, harmless) = (run(&known, &None), bolt(places[49], 0.0));
        for baseline in [baseline(&before), baseline_of_version_1(&before)] {
            let mut outcome = |bolts: &[&[Block]]| {
                let report = run(&[&[harmless], &bolts.concat()[..]].concat(), &baseline);
                (report.failures(), report.fixed.len())
            };
            assert_eq!(outcome(&[&known]), (0, 0), "seed {seed}: renumbered");
            assert_eq!(outcome(&[&known[1..]]), (0, 1), "seed {seed}: one is gone");
            assert_eq!(
                outcome(&[&known[1..], &[bolt(places[0], 0.0)]]),
                (0, 1),
                "seed {seed}: one is mended"
            );
            assert_eq!(
                outcome(&[&known[1..], &[bolt(places[0], 2.0)]]),
                (1, 0),
                "seed {seed}: one is deeper"
            );
            assert_eq!(
                outcome(&[&known[1..], &[bolt(places[48], 0.4)]]),
                (1, 1),
                "seed {seed}: another clashes"
            );
            assert_eq!(
                outcome(&[&known, &known[..1]]),
                (2, 0),
                "seed {seed}: a twin, in the plate and in the first"
            );
        }
    }
}

#[test]
fn a_new_site_on_a_known_pair_fails_however_small() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (turn, first, second, small) =
            (turn(rng), rng.u8(..20), rng.u8(21..50), between(rng, 0.001, 0.05));
        let run = |teeth: &[Block], baseline: Option<Baseline>| {
            let text =
                obj_with(&[("plate", &[PLATE]), ("teeth", teeth)], |it| turn(it).map(|x| x.to_string()));
            check("a.obj", &text, |it| it.baseline = baseline)
        };
        let (one, two) = ([bolt(first, 1.0), bolt(second, -1.0)], [bolt(first, 1.0), bolt(second, small)]);
        let (with_one, with_two) = (run(&one, None), run(&two, None));
        let added = run(&two, baseline(&with_one));
        let sites = Vec::from_iter(added.findings[0].sites.iter().map(|site| site.is_new));
        assert!(
            added.failures() == 1 && sites.contains(&Some(true)) && sites.contains(&Some(false)),
            "{sites:?}"
        );
        assert_eq!(
            run(&[bolt(first, -1.0), bolt(second, small)], baseline(&with_one)).failures(),
            1,
            "moved"
        );
        assert_eq!(run(&one, baseline(&with_two)).failures(), 0, "one site fewer");
        assert_eq!(run(&two, baseline(&with_two)).failures(), 0, "the same");
        assert_eq!(run(&two, baseline_of_version_1(&with_two)).failures(), 0, "version 1 has no sites");
    }
}

#[test]
fn a_small_site_that_deepens_or_a_gap_that_is_new_fails_beside_a_worse_one() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (turn, place, small) = (turn(rng), rng.u8(25..50), between(rng, 0.01, 0.4));
        let run = |[large, small]: [f64; 2], clearance: f64, baseline: Option<Baseline>| {
            let teeth = [([5.0, 2.0, 10.0 - large], [300.0, 16.0, 9.0]), bolt(place, small)];
            let text =
                obj_with(&[("plate", &[PLATE]), ("teeth", &teeth)], |it| turn(it).map(|x| x.to_string()));
            check("a.obj", &text, |it| (it.baseline, it.clearance) = (baseline, Some(clearance.into())))
        };
        let sites = run([2.0, small], 0.0, None).findings.remove(0).sites;
        let depths = Vec::from_iter(sites.iter().filter_map(|site| site.depth).filter(|&depth| depth < 1.0));
        assert!(depths.len() == 1 && (depths[0] / small - 1.0).abs() < 0.06, "{small}: {sites:?}");
        // A negative depth is a gap.
        for (clearance, before, after) in [
            (0.0, [2.0, small], [2.0, 1.3 * small]),
            (0.5, [-0.005, -2.0], [-0.005, -small]),
            (0.5, [-0.005, -1.2 * small], [-0.005, -small]),
            (0.5, [0.0, -2.0], [0.0, -small]),
            (0.5, [2.0, -2.0], [2.0, -small]),
        ] {
            let failures = |old, new| run(new, clearance, baseline(&run(old, clearance, None))).failures();
            let all = [failures(before, after), failures(after, after), failures(after, before)];
            assert_eq!(all, [1, 0, 0], "seed {seed}: {before:?} to {after:?}");
        }
    }
}

#[test]
fn a_fault_is_not_fixed_by_looking_away_and_a_gap_that_closes_is_worse() {
    let model = |depth| obj(&[("plate", &[PLATE]), ("a", &[bolt(0, 1.0)]), ("b", &[bolt(5, depth)])]);
    let before = check("a.obj", &model(-0.5), |it| it.clearance = Some(1.0.into()));
    let blind = check("a.obj", &model(-0.5), |it| {
        it.ignore.push(["a".into(), "*".into()]);
        it.baseline = baseline(&before);
    });
    assert!(before.failures() == 2 && blind.fixed.is_empty());
    for (allow_touch, faults, fixed) in [(false, 1, 0), (true, 0, 1)] {
        let after = check("a.obj", &model(0.0), |it| {
            (it.clearance, it.allow_touch, it.baseline) = (Some(1.0.into()), allow_touch, baseline(&before));
        });
        assert_eq!((after.failures(), after.fixed.len()), (faults, fixed));
    }
}

#[test]
fn a_baseline_is_converted_to_the_unit_of_the_check() {
    let run = |unit, factor: f64, baseline| {
        let text = obj_with(&[("plate", &[PLATE]), ("a", &[bolt(9, 1.0)])], |it| {
            it.map(|x| (x * factor).to_string())
        });
        let mut check = Check::default();
        check.baseline = baseline;
        check.run(parts(&[("a.obj", &text)], Some(unit)).unwrap()).unwrap()
    };
    assert_eq!(run("mm", 1.0, baseline(&run("cm", 0.1, None))).failures(), 0);
    assert_eq!(run("mm", 1.0, baseline(&run("cm", 1.0, None))).failures(), 1);
}

/// A wall and a pipe in it, as elements with these names and ids.
fn elements(names: [&str; 2], ids: [&str; 2]) -> Parts {
    let text = obj(&[(names[0], &[PLATE]), (names[1], &[bolt(3, 1.0)])]);
    let mut assembly = saved("a.obj", &text, styk_io::read_assembly).unwrap();
    assembly.parts.iter_mut().zip(ids).for_each(|(part, id)| part.global_id = Some(id.into()));
    let joined = assembly.joined(1.0).unwrap();
    let provenance = styk_io::clash::Provenance::new(&assembly, &joined, 1.0);
    let bodies = joined.meshes.into_iter().map(|(mesh, pose)| (mesh.into(), pose));
    Parts::new(joined.names.into_iter().zip(bodies)).with_provenance(provenance)
}

#[test]
fn elements_are_followed_by_their_global_ids() {
    let mut check = Check::default();
    check.baseline = baseline(&check.run(elements(["wall", "pipe"], ["1", "2"])).unwrap());
    assert_eq!(check.run(elements(["Wand", "Rohr"], ["1", "2"])).unwrap().failures(), 0);
    let replaced = check.run(elements(["wall", "pipe"], ["1", "3"])).unwrap();
    assert_eq!((failing(&replaced), replaced.fixed.len()), (vec!["clash wall+pipe".into()], 1));
}
