//! Writes the SRDF of `styk srdf`.

use std::collections::HashSet;
use std::fmt::Write;

use quick_xml::escape::escape;
use styk_robot::{Relation, Robot, SurveyedPair};

use crate::Error;
use crate::text::{counted, listed};

/// Writes an SRDF that disables the pairs of links that are adjacent, always in contact or proven never to be.
///
/// ```no_run
/// let robot = styk_io::Urdf::new("arm.urdf").load()?;
/// let (srdf, warnings) = styk_io::SrdfWriter::default().write(&robot)?;
/// # Ok::<(), styk_io::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SrdfWriter {
    /// How many random configurations are tried. It starts as 10,000.
    pub samples: usize,
    /// Keeps testing the pairs that touch in no sample, unless they are proven never to. It starts as `true`.
    pub proven_only: bool,
    /// Also disables the pairs that touch when all values are 0, though they can part.
    pub allow_at_zero: bool,
}

impl Default for SrdfWriter {
    fn default() -> Self {
        Self { samples: 10_000, proven_only: true, allow_at_zero: false }
    }
}

impl SrdfWriter {
    /// The text of the file, and what its user should be told.
    pub fn write(&self, robot: &Robot) -> Result<(String, Vec<String>), Error> {
        if self.samples == 0 {
            return Err(Error::invalid("--samples must be at least 1"));
        }
        let mut pairs = robot.survey(self.samples).map_err(Error::invalid)?;
        // An SRDF replaces the pairs of MJCF, so it must keep those that the model does not test.
        let description = robot.description();
        let is_mjcf = description.links.iter().any(|link| link.is_world);
        let allowed = description.allowed.iter().filter(|_| is_mjcf);
        let allowed: HashSet<_> = allowed.flat_map(|[a, b]| [[a, b], [b, a]]).collect();
        let is_exempt = |pair: &mut SurveyedPair| {
            matches!(pair.relation, Relation::Sometimes | Relation::NeverSampled)
                && allowed.contains(&pair.links.each_ref())
        };
        let exempt = Vec::from_iter(pairs.extract_if(.., is_exempt));
        let name = escape(&robot.description().name);
        let mut text = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<robot name=\"{name}\">\n");
        let held = if robot.description().locked.is_empty() { "" } else { ", with the locked joints held" };
        let _ = writeln!(
            text,
            "  <!-- From {} within the joint limits{held}. -->",
            counted(self.samples, "sample")
        );
        let written =
            |relation| pairs.iter().filter(move |pair| pair.relation == relation && self.disables(pair));
        for (relation, heading, attributes) in SECTIONS {
            let count = written(relation).count();
            if count > 0 {
                let _ = writeln!(text, "  <!-- {}: {heading} -->", counted(count, "pair"));
            }
            for [a, b] in written(relation).map(|pair| pair.links.each_ref().map(escape)) {
                let _ = writeln!(text, "  <disable_collisions link1=\"{a}\" link2=\"{b}\" {attributes}/>");
            }
        }
        if !exempt.is_empty() {
            let _ = writeln!(text, "  <!-- {}: not tested in the model -->", counted(exempt.len(), "pair"));
        }
        for [a, b] in exempt.iter().map(|pair| pair.links.each_ref().map(escape)) {
            let _ = writeln!(text, "  <disable_collisions link1=\"{a}\" link2=\"{b}\" reason=\"User\"/>");
        }
        Ok((text + "</robot>\n", self.warnings(&pairs)))
    }

    fn disables(&self, pair: &SurveyedPair) -> bool {
        match pair.relation {
            Relation::Sometimes => self.allow_at_zero && pair.touches_at_zero,
            Relation::NeverSampled => !self.proven_only,
            _ => true,
        }
    }

    fn warnings(&self, pairs: &[SurveyedPair]) -> Vec<String> {
        let about = |test: &dyn Fn(&SurveyedPair) -> bool, text: &str| {
            let names =
                Vec::from_iter(pairs.iter().filter(|pair| test(pair)).map(|pair| pair.links.join(" and ")));
            (!names.is_empty()).then(|| format!("{text}: {}", listed(&names, 6)))
        };
        let sampled = about(
            &|pair| pair.relation == Relation::NeverSampled && self.disables(pair),
            "these pairs touch in no sample and are disabled without a proof, so \"free\" is no proof for them",
        );
        let at_zero = about(
            &|pair| pair.touches_at_zero && !self.disables(pair),
            "these pairs touch with all joints at zero, but can part and so stay tested (--allow-at-zero disables them)",
        );
        sampled.into_iter().chain(at_zero).collect()
    }
}

/// The reasons are those of MoveIt's Setup Assistant.
const SECTIONS: [(Relation, &str, &str); 5] = [
    (Relation::Adjacent, "the neighbours of a joint", r#"reason="Adjacent""#),
    (Relation::Always, "in contact in every sample", r#"reason="Always""#),
    (Relation::Sometimes, "in contact with all joints at zero", r#"reason="Default""#),
    (
        Relation::NeverProven,
        "never in contact, proven over the joint limits",
        r#"reason="Never" proven="true""#,
    ),
    (Relation::NeverSampled, "in contact in no sample, but not proven", r#"reason="Never" proven="false""#),
];
