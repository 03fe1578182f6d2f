//! A pallet's dependencies and their version ranges.

use semver::{Version, VersionReq};

use super::{Pallet, Workspace};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::source::Located;

impl Pallet {
    /// The range of versions that this pallet asks of another.
    pub(super) fn range_for(&self, id: &str) -> Option<&Located<String>> {
        self.manifest.dependencies.iter().find(|(own, _)| own.eq_ignore_ascii_case(id)).map(|(_, range)| range)
    }

    /// Whatever is wrong with the dependencies that the manifest lists.
    pub fn dependency_faults<'a>(&'a self, workspace: &'a Workspace) -> impl Iterator<Item = Diagnostic> + 'a {
        self.manifest.dependencies.iter().filter_map(|(id, range)| {
            workspace.find(id).and_then(|other| other.satisfies(range)).map_err(|error| error.at(&range.place)).err()
        })
    }

    pub(super) fn satisfies(&self, range: &Located<String>) -> Result<()> {
        let choices = parse_range(&range.value)
            .ok_or_else(|| misspelt(range, "version range", "^1.4.0, ~1.4 or >=1.0.0 <3.0.0"))?;
        if choices.contains(&VersionReq::STAR) {
            return Ok(());
        }
        let written = self.manifest.version.as_ref();
        let version = written.map(read_version).transpose()?;
        if version.is_some_and(|version| choices.iter().any(|choice| choice.matches(&version))) {
            return Ok(());
        }
        let has = written.map_or("no version".to_owned(), |version| format!("version {}", version.value));
        let message = format!("`{}` is wanted at {}, but {} has {has}", self.id(), range.value, self.source);
        Err(Diagnostic::error(Code::VersionConflict, message, "get a version in that range, or widen the range")
            .at(&range.place))
    }
}

fn misspelt(text: &Located<String>, kind: &str, example: &str) -> Diagnostic {
    Diagnostic::error(Code::BadValue, format!("`{}` is not a {kind}", text.value), format!("write it as {example}"))
        .at(&text.place)
}

pub(super) fn read_version(text: &Located<String>) -> Result<Version> {
    parse_version(&text.value).ok_or_else(|| misspelt(text, "version", "1.4.0"))
}

/// `1.4` is `1.4.0`.
fn parse_version(text: &str) -> Option<Version> {
    ["", ".0", ".0.0"].iter().find_map(|zeros| format!("{}{zeros}", text.trim().trim_start_matches('v')).parse().ok())
}

/// npm's spelling: `||` between choices, spaces between bounds, and a bare version for just that one.
fn parse_range(text: &str) -> Option<Vec<VersionReq>> {
    let parse = |choice: &str| {
        let choice = choice.split_once(" - ").map_or(choice.to_owned(), |(low, high)| format!(">={low} <={high}"));
        let (mut bounds, mut operator) = (Vec::new(), String::new());
        for word in choice.split([' ', ',']) {
            let version = word.trim_start_matches(['<', '>', '=', '^', '~']);
            operator += &word[..word.len() - version.len()];
            let version = version.trim_start_matches('v');
            if operator.is_empty() && version.starts_with(|c: char| c.is_ascii_digit()) {
                operator += "=";
            }
            bounds.extend((!version.is_empty()).then(|| std::mem::take(&mut operator) + version));
        }
        bounds.join(", ").parse().ok()
    };
    text.split("||").map(parse).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_read_as_npm_reads_them() {
        for (range, inside, outside) in [
            ("^1.4.0", "1.9", "2.0.0"),
            ("~1.4", "1.4.7", "1.5.0"),
            (">= 1.0.0 <3.0.0", "v2.5.0", "3"),
            ("1.4.0", "1.4.0", "1.4.1"),
            ("v1.0.0 - 2.0.0", "2.0.0", "2.0.1"),
            ("1.x || ^3", "3.1.0", "2.0.0"),
        ] {
            let holds = |version| {
                parse_range(range).unwrap().iter().any(|choice| choice.matches(&parse_version(version).unwrap()))
            };
            assert!(holds(inside) && !holds(outside), "{range}");
        }
        assert!(parse_range("latest").is_none());
    }
}
