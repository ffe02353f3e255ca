//! Which findings a baseline has, which are new or worse, and which of its own are fixed.
//!
//! A known finding stands for at most one of the present, so that a second bolt in the same hole is new.

use std::collections::HashMap;

use glam::DVec3;
use styk::clash::Kind;
use styk_kernel::math::Aabb;

use super::filter::{Filter, composed};
use super::finding::Labels;
use super::{Baseline, Finding, Known, Part, Parts, Site};

/// A depth, distance or volume has changed if it has by this factor. Two depths of one clash can differ by 5 %.
const WORSE: f64 = 1.1;

/// A site's radius is only an estimate, so it has changed if it has by this factor.
const WIDER: f64 = 2.0;

/// Of the smaller part's radius: a finding that has moved by less is in the same place.
const SLACK: f64 = 0.05;

/// Of the known findings in its place, a finding competes for this many.
const MOST_RIVALS: usize = 16;

/// Marks the findings and their sites as new or not, and returns the known faults that are fixed.
pub(super) fn compare(
    baseline: &Baseline,
    findings: &mut [Finding],
    parts: &Parts,
    filter: &Filter,
) -> Vec<Known> {
    let known = baseline.findings_in(parts.unit);
    let (index, mut matches) = (Index::new(&known), Vec::new());
    for (number, finding) in findings.iter().enumerate() {
        let now = Present::new(finding, &parts.list, filter);
        let ranked = |old: usize| (now.is_worse(&known[old]), now.miss(&known[old]), number, old);
        let mut rivals = Vec::from_iter(index.rivals(&now, baseline.has_sites).map(ranked));
        rivals.sort_by(best_first);
        matches.extend(rivals.into_iter().take(MOST_RIVALS));
    }
    matches.sort_by(best_first);
    let (mut is_taken, mut persists) = (vec![false; known.len()], vec![false; known.len()]);
    for (is_worse, _, number, old) in matches {
        if findings[number].is_new.is_none() && !std::mem::replace(&mut is_taken[old], true) {
            let now = Present::new(&findings[number], &parts.list, filter);
            let are_new =
                Vec::from_iter(now.finding.sites.iter().map(|site| now.is_new_site(site, &known[old])));
            let finding = &mut findings[number];
            finding.sites.iter_mut().zip(are_new).for_each(|(site, is_new)| site.is_new = is_new);
            (finding.is_new, persists[old]) = (Some(is_worse), finding.is_fault);
        }
    }
    findings.iter_mut().for_each(|finding| _ = finding.is_new.get_or_insert(true));
    let gone = known.into_iter().zip(persists).filter(|(known, persists)| known.was_fault() && !persists);
    still_sought(gone.map(|(known, _)| known), parts, filter)
}

/// Whether it is worse, how far off it is, the finding and the known one.
type Match = (bool, f64, usize, usize);

fn best_first(a: &Match, b: &Match) -> std::cmp::Ordering {
    a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
}

/// A fault is not fixed by leaving its pair unchecked, by a smaller clearance, or by a part that has failed.
fn still_sought(gone: impl Iterator<Item = Known>, parts: &Parts, filter: &Filter) -> Vec<Known> {
    let (members, mut numbers) = (parts.members(), HashMap::new());
    for (number, (name, origin)) in members.iter().enumerate() {
        numbers.extend(origin.attributes.global_id.iter().map(|id| (id.as_str(), number)));
        numbers.insert(name, number);
    }
    let is_sought = |known: &Known| {
        let number =
            |side: usize| numbers.get(known.global_ids[side].as_ref().unwrap_or(&known.parts[side]).as_str());
        let (Some(&a), Some(&b)) = (number(0), number(1)) else { return true };
        let is_overlap = matches!(known.kind, Kind::Clash | Kind::Contained);
        let limits = filter.pairings.of(a, b).filter(|_| filter.accepts(a, b));
        [a, b].iter().all(|&part| members[part].1.attributes.defect.is_none())
            && limits.is_some_and(|it| is_overlap || known.distance.unwrap_or(0.0) < it.clearance)
    };
    gone.filter(is_sought).collect()
}

/// The known findings of each pair of names, in order along x + y + z with uneven weights. A row of namesakes is
/// seldom square to that.
struct Index<'a> {
    known: &'a [Known],
    by_pair: HashMap<[String; 2], Vec<(f64, usize)>>,
}

const ALONG: DVec3 = DVec3::new(0.64, 0.6, 0.48);

impl<'a> Index<'a> {
    fn new(known: &'a [Known]) -> Self {
        let mut by_pair = HashMap::<_, Vec<_>>::new();
        for (number, it) in known.iter().enumerate() {
            let position = it.location.map_or(f64::NEG_INFINITY, |point| ALONG.dot(point.into()));
            by_pair.entry(key(&it.parts, &it.global_ids)).or_default().push((position, number));
        }
        by_pair.values_mut().for_each(|row| row.sort_by(|a, b| a.0.total_cmp(&b.0)));
        Self { known, by_pair }
    }

    /// Those of the same parts in the same place. A baseline without sites needs a place only for namesakes.
    fn rivals(&self, now: &Present, has_sites: bool) -> impl Iterator<Item = usize> {
        let Finding { parts, global_ids, .. } = now.finding;
        let mut keys = vec![key(parts, global_ids), key(parts, &[None, None])];
        keys.dedup();
        let is_numbered = |names: &[String; 2]| names.iter().any(|name| stem(name) != name);
        let is_anywhere = move |known: &Known| {
            known.location.is_none() || !has_sites && !is_numbered(parts) && !is_numbered(&known.parts)
        };
        let rows = keys.into_iter().filter_map(|key| self.by_pair.get(&key));
        let candidates = rows.flat_map(|row| if row.len() > MOST_RIVALS { now.stretch_of(row) } else { row });
        candidates
            .map(|&(_, number)| number)
            .filter(move |&number| is_anywhere(&self.known[number]) || now.is_at(&self.known[number]))
    }
}

/// Each part by its `GlobalId`, or else by its name without the number that tells namesakes apart.
fn key(names: &[String; 2], ids: &Labels) -> [String; 2] {
    let mut key = [0, 1].map(|side| ids[side].clone().unwrap_or_else(|| unnumbered(&names[side])));
    key.sort();
    key
}

pub(super) fn unnumbered(name: &str) -> String {
    Vec::from_iter(composed(name).split('/').map(stem)).join("/")
}

fn stem(name: &str) -> &str {
    let bare = name.trim_end_matches(|c: char| c.is_ascii_digit());
    bare.strip_suffix(" #").filter(|_| bare.len() < name.len()).unwrap_or(name)
}

/// A finding, with what is needed to compare it.
struct Present<'a> {
    finding: &'a Finding,
    parts: [&'a Part; 2],
    forbids_touch: bool,
    /// How far a place may be off.
    slack: f64,
    /// The greatest gap that the pair is searched for.
    clearance: f64,
    /// The smaller of the parts' bounding balls.
    ball: (DVec3, f64),
}

impl<'a> Present<'a> {
    fn new(finding: &'a Finding, all: &'a [Part], filter: &Filter) -> Self {
        let (parts, [a, b]) = (finding.numbers.map(|part| &all[part]), finding.numbers);
        let smaller = parts.iter().filter_map(|part| part.bounding_ball()).min_by(|a, b| a.1.total_cmp(&b.1));
        let (ball, limits) = (smaller.unwrap_or_default(), filter.pairings.of(a, b));
        let forbids_touch = limits.is_some_and(|it| it.forbids_touch());
        let (slack, clearance) = (SLACK * ball.1 + finding.touch, limits.map_or(0.0, |it| it.clearance));
        Self { finding, parts, forbids_touch, slack, clearance, ball }
    }

    /// The part of a row of the [`Index`] that can be in this place.
    fn stretch_of<'r>(&self, row: &'r [(f64, usize)]) -> &'r [(f64, usize)] {
        let (middle, reach) = (ALONG.dot(self.ball.0), 2.0 * self.ball.1 + self.slack + self.clearance);
        &row[row.partition_point(|it| it.0 < middle - reach)
            ..row.partition_point(|it| it.0 <= middle + reach)]
    }

    /// Whether both parts reach the place of the known finding. Their own finding may be at any point of a
    /// flush face or of a ring, so that point is no guide.
    fn is_at(&self, known: &Known) -> bool {
        let sizes = [known.depth, known.distance, self.finding.distance];
        let margin = self.slack + sizes.into_iter().flatten().sum::<f64>();
        let points = known.location.into_iter().chain(known.sites.iter().map(|site| site.location));
        let reaches = |part: &Part, point: [f64; 3]| {
            let around = Aabb::around(part.to_own_frame(point.into()), DVec3::splat(margin));
            part.shape.local_bounds().is_none_or(|ends| Aabb::of(ends.map(DVec3::from)).meets(&around))
        };
        points.into_iter().any(|point| self.parts.iter().all(|part| reaches(part, point)))
    }

    fn miss(&self, known: &Known) -> f64 {
        known.location.map_or(0.0, |point| DVec3::from(point).distance(self.finding.location.into()))
    }

    fn is_worse(&self, known: &Known) -> bool {
        let Finding { kind, depth, distance, unsettled, volume, sites, gaps, .. } = self.finding;
        let has_grown =
            |now: Option<f64>, before: Option<f64>| now.zip(before).is_some_and(|(a, b)| a > WORSE * b);
        // What was not settled may hide anything up to its bound.
        if has_grown(*unsettled, Some(known.depth.unwrap_or(0.0)))
            || gaps.iter().any(|gap| self.is_worse_gap(gap, known))
        {
            return true;
        }
        let (now, before) = (self.severity(*kind), self.severity(known.kind));
        if now != before {
            return now > before;
        }
        let is_overlap = matches!(kind, Kind::Clash | Kind::Contained);
        // A press fit that was allowed is no known fault, and a clash that shrinks may fall into several sites.
        let was_allowed = is_overlap && self.finding.is_fault && !known.was_fault();
        let has_more_sites = !known.sites.is_empty() && sites.len() > known.sites.len();
        was_allowed
            || is_overlap && has_grown(*depth, known.depth)
            || has_grown(known.distance, *distance)
            || has_grown(*volume, known.volume.filter(|&volume| volume > 0.0))
            || has_more_sites && !has_grown(known.volume, *volume)
            || sites.iter().any(|site| self.is_worse_site(site, known))
    }

    /// A gap of zero is worse than any other, unless parts may touch.
    fn severity(&self, kind: Kind) -> u8 {
        match kind {
            Kind::Touch | Kind::Tessellation if self.forbids_touch => 2,
            Kind::Touch | Kind::Tessellation => 0,
            Kind::Near => 1,
            Kind::Clash => 3,
            _ => 4,
        }
    }

    /// `None` if the known finding has no sites.
    fn is_new_site(&self, site: &Site, known: &Known) -> Option<bool> {
        (!known.sites.is_empty()).then(|| self.earlier_sites(site, known).next().is_none())
    }

    /// Whether it is new or deeper. Older reports have no depths for their sites.
    fn is_worse_site(&self, site: &Site, known: &Known) -> bool {
        let is_deeper =
            |old: &Site| site.depth.zip(old.depth).is_some_and(|(a, b)| a > WORSE * b + self.finding.touch);
        !known.sites.is_empty() && self.earlier_sites(site, known).all(is_deeper)
    }

    fn earlier_sites<'k>(&self, site: &'k Site, known: &'k Known) -> impl Iterator<Item = &'k Site> {
        let margin = known.depth.unwrap_or(0.0) + self.finding.touch;
        known.sites.iter().filter(move |old| is_same_place(site, old, margin))
    }

    /// Whether it is new or narrower, and breaks the clearance. Older reports have no gaps.
    fn is_worse_gap(&self, gap: &Site, known: &Known) -> bool {
        let (distance, touch) = (gap.distance.unwrap_or(0.0), self.finding.touch);
        let mut earlier = known.gaps.iter().filter(|old| is_same_place(gap, old, touch));
        !known.gaps.is_empty()
            && (self.forbids_touch || distance > touch)
            && earlier.all(|old| old.distance.is_some_and(|before| before > WORSE * distance + touch))
    }
}

/// Two convex parts have one site, at any point of their overlap.
fn is_same_place(site: &Site, old: &Site, margin: f64) -> bool {
    let moved = DVec3::from(site.center).distance(old.center.into());
    old.radius == 0.0 && site.radius == 0.0
        || moved <= old.radius + margin && site.radius <= WIDER * old.radius + margin
}
