//! The `[expect]` table of `problem.toml`: what each solution is to score.

use std::ops::Range;

use toml::Value;

use super::settings::Settings;
use crate::model::text::visible;
use crate::model::{Expectation, Result, Scoring, Solution};
use crate::package::settings::{TomlFile, parse_pattern, parse_points, suggest};

const SHAPES: &str =
    "write a score such as 30, a range such as [30, 60], or groups such as [\"small\"]";

pub fn read(
    document: &TomlFile,
    settings: &Settings,
    scoring: &Scoring,
    solutions: &mut [Solution],
) -> Result<()> {
    for (key, value) in &settings.expect {
        let expected = expectation(document, value.get_ref(), value.span(), scoring)?;
        let name = key.get_ref().trim_start_matches("solutions/");
        let glob = parse_pattern(name, true);
        let glob = glob.map_err(|cause| document.error(key.span(), "not a pattern", cause))?;
        let matcher = glob.compile_matcher();
        let is_meant = |own: &str| own == name || matcher.is_match(own);
        if !solutions.iter().any(|solution| is_meant(&solution.name)) {
            let help = suggest(name, solutions.iter().map(|solution| &*solution.name));
            let usual = "name a file in solutions/LABEL/, such as \"partially_accepted/slow.c\"";
            let message = format!("no solution is named `{}`", visible(name));
            return Err(document.error(key.span(), message, help.unwrap_or(usual.into())));
        }
        for solution in solutions.iter_mut().filter(|solution| is_meant(&solution.name)) {
            solution.expectations.push(expected.clone());
        }
    }
    Ok(())
}

fn expectation(
    document: &TomlFile,
    value: &Value,
    at: Range<usize>,
    scoring: &Scoring,
) -> Result<Expectation> {
    let refuse = |message: String, help: &str| document.error(at.clone(), message, help);
    if value.is_table() {
        return Err(refuse("expected a score".into(), "put the solution's name in quotes"));
    }
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    if let Some(names) = items.iter().map(Value::as_str).collect::<Option<Vec<_>>>() {
        let known = || scoring.groups.iter().filter_map(|group| group.name.as_deref());
        if let Some(unknown) = names.iter().find(|name| known().all(|it| it != **name)) {
            let help = suggest(unknown, known()).unwrap_or(SHAPES.into());
            return Err(refuse(format!("no group is named `{}`", visible(unknown)), &help));
        }
        if known().next().is_none() {
            return Err(refuse("the problem has no groups".into(), "write a score, such as 0"));
        }
        let passed_groups = Some(names.into_iter().map(String::from).collect());
        return Ok(Expectation { passed_groups, ..Expectation::default() });
    }
    let bounds = items.iter().map(|item| parse_points(&item.to_string()));
    let bounds = bounds.collect::<Result<Vec<_>, _>>().map_err(|why| refuse(why, SHAPES))?;
    match (&bounds[..], value.is_array()) {
        ([low @ high], false) | ([low, high], true) if low <= high => {
            Ok(Expectation { score: Some((low.clone(), high.clone())), ..Expectation::default() })
        }
        _ => Err(refuse("a range is two scores, the lower first".into(), SHAPES)),
    }
}
