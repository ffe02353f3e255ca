//! A motion as it is written, and with its continuous joints going the short way round.

use styk_kernel::math::{Pool, Scratch};

use super::joint_motion::Segment;
use crate::model::check_configuration;
use crate::trajectory::unwrapped;
use crate::{Checker, Error, Result, Trajectory, Wrap};

thread_local!(static SHORT_ENDS: Pool<Vec<f64>> = const { Pool::new(Vec::new()) });

/// The segments of a motion, and whether they go the short way round where the written ones do not.
pub(super) type Reading<'a> = (&'a [Segment<'a>], bool);

impl Checker {
    /// Asks about the one or two readings of a straight motion that must be free.
    #[inline]
    pub(super) fn read_motion<T>(
        &self,
        from: &[f64],
        to: &[f64],
        ask: impl FnOnce(&[Reading]) -> T,
    ) -> Result<T> {
        check_configuration(self.variables(), from)?;
        check_configuration(self.variables(), to)?;
        self.check_drives(from, to)?;
        self.tested_model()?;
        let (written, short_end) =
            ([Segment::Straight([from, to])], || Wrap::short_end(self.variables(), from, to));
        if self.wrap == Some(Wrap::Never) || short_end().eq(to.iter().copied()) {
            return Ok(ask(&[(&written, false)]));
        }
        let mut end = Scratch::borrow(&SHORT_ENDS);
        end.clear();
        end.extend(short_end());
        Ok(self.read_both(&written, Some(&[Segment::Straight([from, &end])]), ask))
    }

    /// Likewise for a path.
    pub(super) fn read_path<T>(
        &self,
        path: &[impl AsRef<[f64]>],
        ask: impl FnOnce(&[Reading]) -> T,
    ) -> Result<T> {
        for (index, configuration) in path.iter().enumerate() {
            check_configuration(self.variables(), configuration.as_ref())
                .map_err(|error| error.at("configuration", index))?;
        }
        for (index, ends) in path.windows(2).enumerate() {
            self.check_drives(ends[0].as_ref(), ends[1].as_ref())
                .map_err(|error| error.at("configuration", index + 1))?;
        }
        let short = unwrapped(path.iter().map(AsRef::as_ref), |at| self.variables()[at].is_continuous());
        let short = short.as_deref().map(segments).transpose()?;
        Ok(self.read_both(&segments(path)?, short.as_deref(), ask))
    }

    /// Likewise for a trajectory.
    pub(super) fn read_trajectory<T>(
        &self,
        trajectory: &Trajectory,
        ask: impl FnOnce(&[Reading]) -> T,
    ) -> Result<T> {
        if trajectory.width() != self.variables().len() {
            let joints = self.variables().iter().map(|variable| variable.name.clone()).collect();
            return Err(Error::WrongLength { given: trajectory.width(), joints });
        }
        let short = trajectory.short_way(self.variables());
        let short = short.as_ref().map(curves);
        Ok(self.read_both(&curves(trajectory), short.as_deref(), ask))
    }

    fn read_both<T>(
        &self,
        written: &[Segment],
        short: Option<&[Segment]>,
        ask: impl FnOnce(&[Reading]) -> T,
    ) -> T {
        match (short, self.wrap) {
            (None, _) | (_, Some(Wrap::Never)) => ask(&[(written, false)]),
            (Some(short), Some(Wrap::Short)) => ask(&[(short, true)]),
            (Some(short), None) => ask(&[(written, false), (short, true)]),
        }
    }

    /// For a query that can answer for one reading only.
    pub(super) fn ambiguous_turn(&self, from: &[f64], to: &[f64]) -> Error {
        let at = Wrap::short_end(self.variables(), from, to).zip(to).position(|(short, &to)| short != to);
        let at = at.unwrap_or_default();
        Error::joint(
            &self.variables()[at].name,
            format_args!(
                "goes from {} to {}, as written or the short way round; set the checker's `wrap` to never or short",
                from[at], to[at]
            ),
        )
    }
}

fn segments(path: &[impl AsRef<[f64]>]) -> Result<Vec<Segment<'_>>> {
    match path {
        [] => Err(Error::EmptyPath),
        [only] => Ok(vec![Segment::Straight([only.as_ref(); 2])]),
        _ => {
            Ok(path.windows(2).map(|ends| Segment::Straight([ends[0].as_ref(), ends[1].as_ref()])).collect())
        }
    }
}

fn curves(trajectory: &Trajectory) -> Vec<Segment<'_>> {
    trajectory.segments().map(Segment::Curved).collect()
}
