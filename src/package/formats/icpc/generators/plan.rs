//! The files that `generators.yaml` lists, held against those that are there.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::case::{EXTENSIONS, Solver, Sources};
use super::tree::{self, Tree};
use crate::model::{Authoring, Diagnostic, Origin, Package, Recipe, Result, Source, Submission};
use crate::package::files::{Folder, as_text, has_extension};
use crate::package::formats::icpc::metadata::Metadata;
use crate::package::settings::{Table, read_settings, yaml};

const SETTINGS: &str = "generators/generators.yaml";
const JUDGED: [&str; 2] = ["sample", "secret"];

#[derive(Default)]
pub struct Plan {
    /// The settings of groups and tests that count before their files are written.
    texts: HashMap<PathBuf, String>,
    /// For each of the problem's recipes.
    solvers: Vec<Solver>,
}

impl Plan {
    /// Gives the problem its recipes, and `package` the files that they are yet to write.
    ///
    /// Unless `generate` asks, finished tests count as they are, even if another version of
    /// BAPCtools has named them otherwise.
    pub fn read(
        package: &mut Folder,
        metadata: &Metadata,
        is_generating: bool,
        problem: &mut Package,
    ) -> Result<Self> {
        let Some(file) = package.file(SETTINGS) else { return Ok(Self::default()) };
        let tree = read_settings(&file).and_then(|text| {
            // The key of a numbered test may be null, which no table can hold.
            let text = text.replace("- ~:", "- '':").replace("- null:", "- '':");
            let mut top = Table::parse(file.clone(), &text)?;
            let listed = top.table("generators")?;
            tree::read(top, Sources { package, constants: &metadata.constants, listed })
        });
        let tree = match tree {
            Ok(tree) => tree,
            Err(error) if is_generating => return Err(error),
            Err(error) => {
                problem.flaws.warnings.push(error.diagnostic()?);
                return Ok(Self::default());
            }
        };
        let data = package.path.join("data");
        let is_judged = |stem: &Path| JUDGED.iter().any(|top| stem.starts_with(top));
        let inputs =
            tree.cases.iter().filter(|(stem, (case, _))| is_judged(stem) && case.has_input());
        let stems: Vec<_> = inputs.map(|(stem, _)| data.join(stem)).collect();
        let missing = stems.iter().filter(|it| !it.with_added_extension("in").exists()).count();
        let leftovers = leftovers(package, &tree);
        let unlisted = leftovers.iter().filter(|file| has_extension(file, &["in"])).count();
        if missing > 0 && unlisted > 0 && !is_generating {
            let warning = Diagnostic::saying(
                &file,
                "lists other tests than those in data/, which are judged",
            );
            let warning = warning.help("`juror generate` replaces them");
            match missing > unlisted {
                true => problem.doubt(warning),
                false => problem.flaws.warnings.push(warning),
            }
            return Ok(Self::default());
        }
        if is_generating {
            let gone: HashSet<_> = leftovers.iter().map(PathBuf::as_path).collect();
            package.retain(&|path| !gone.contains(path));
            problem.authoring.leftovers = leftovers;
        }

        let mut plan = Self::default();
        plan.add_recipes(&tree, &data, metadata, &mut problem.authoring);
        let has_answers = !metadata.is_interactive && !metadata.is_multi_pass;
        let extensions = if has_answers { &["in", "ans"][..] } else { &["in"] };
        for stem in &stems {
            extensions.iter().for_each(|it| package.expect_file(&stem.with_added_extension(it)));
        }
        for Recipe { file, origin, companions, .. } in &problem.authoring.recipes {
            let companions = companions.iter().map(|(path, origin)| (path, origin));
            for (path, origin) in [(file, origin)].into_iter().chain(companions) {
                if has_extension(path, &["yaml"]) && (is_generating || !path.exists()) {
                    plan.texts.extend(text_of(origin).map(|text| (path.clone(), text)));
                }
            }
        }
        plan.texts.keys().for_each(|path| package.expect_file(path));
        Ok(plan)
    }

    pub fn settings(&self, file: &Path) -> Result<String> {
        self.texts.get(file).cloned().map_or_else(|| read_settings(file), Ok)
    }

    /// To be called once the problem's solutions are known.
    pub fn name_solvers(self, Authoring { recipes, solutions, reference, .. }: &mut Authoring) {
        for (recipe, solver) in recipes.iter_mut().zip(self.solvers) {
            recipe.solver = match solver {
                Solver::Reference => reference.clone(),
                Solver::Named(path) => {
                    let known = solutions.iter().find(|it| path.ends_with(&it.name));
                    Some(Submission::Source(
                        known.map_or(Source::at(&path), |it| it.source.clone()),
                    ))
                }
                Solver::Nobody => None,
            };
        }
    }

    fn add_recipes(
        &mut self,
        tree: &Tree,
        data: &Path,
        metadata: &Metadata,
        authoring: &mut Authoring,
    ) {
        for (stem, (case, _)) in &tree.cases {
            let Some(mut recipe) = case.recipe(&data.join(stem)) else { continue };
            let answer = data.join(stem).with_added_extension("ans");
            let is_given = recipe.companions.iter().any(|it| it.0 == answer);
            // The format wants an answer even where no output is one.
            if (metadata.is_interactive || metadata.is_multi_pass) && case.has_input() && !is_given
            {
                recipe.companions.insert(0, (answer, Origin::Text(String::new())));
            }
            authoring.recipes.push(recipe);
            self.solvers.push(if metadata.has_own_answers {
                Solver::Nobody
            } else {
                case.solver.clone()
            });
        }
        let settings = tree
            .settings
            .iter()
            .map(|(path, value)| Recipe::new(data.join(path), Origin::Text(yaml::lines(value))));
        authoring.recipes.extend(settings);
        authoring.recipes.iter_mut().for_each(keep_equal_settings);
    }
}

/// A file of settings that is only laid out otherwise needs no writing.
fn keep_equal_settings(Recipe { file, origin, companions, .. }: &mut Recipe) {
    let companions = companions.iter_mut().map(|(path, origin)| (&*path, origin));
    for (path, origin) in [(&*file, origin)].into_iter().chain(companions) {
        if let Origin::Text(text) = origin
            && has_extension(path, &["yaml"])
            && let Ok(old) = std::fs::read_to_string(path)
            && yaml::mean_the_same(&old, text)
        {
            *text = old;
        }
    }
}

fn text_of(origin: &Origin) -> Option<String> {
    match origin {
        Origin::Text(text) => Some(text.clone()),
        Origin::Copied(path) => read_settings(path).ok(),
        Origin::Generated(_) => None,
    }
}

/// The files of the tests that are not listed, in those judged folders that list any.
fn leftovers(package: &Folder, tree: &Tree) -> Vec<PathBuf> {
    let data = package.path.join("data");
    let tops = JUDGED.iter().filter(|top| tree.cases.keys().any(|stem| stem.starts_with(top)));
    let folders = tops.filter_map(|top| package.folder("data")?.folder(top)).flat_map(Folder::tree);
    let is_attached = |folder: &&Folder| folder.path.iter().any(|it| has_extension(it, &["files"]));
    let mut all = Vec::new();
    for folder in folders.filter(|folder| !is_attached(folder)) {
        for name in &folder.files {
            let name = as_text(name);
            let Some(stem) = name.strip_suffix(".in").map(|stem| folder.path.join(stem)) else {
                continue;
            };
            if !tree.cases.contains_key(stem.strip_prefix(&data).unwrap_or(&stem)) {
                let files = EXTENSIONS.iter().map(|it| stem.with_added_extension(it));
                all.extend(files.filter(|file| file.exists()));
            }
        }
    }
    all
}
