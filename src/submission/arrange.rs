//! Lays out a program's files as a [`Bundle`].

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bundle::{
    Bundle, BundleFiles, FileContent, Form, Macro, Project, STANDARD_STEM, file_name,
};
use super::codebase::Codebase;
use super::context::Context;
use super::data::DataFile;
use super::edits;
use super::names::extension;
use super::paths::{common_folder, place_of};
use super::project::ProjectFile;
use super::selection::{ProgramPart, Selection};
use super::suite::suite_for;
use crate::model::text::visible;
use crate::model::{Cause, Doubt};

/// A bundle that is being filled.
struct Arranger<'a> {
    code: &'a Codebase,
    selection: &'a Selection,
    /// The parts under the names that they are built with, and their texts.
    parts: Vec<(ProgramPart, Arc<[u8]>)>,
    /// The place that becomes the build's folder.
    top: PathBuf,
    bundle: Bundle,
    /// The indices of the files that the program is known to use.
    used: BTreeSet<usize>,
}

impl Codebase {
    /// Also returns the indices of the files that it is known to use.
    pub fn bundle(
        &self,
        selection: &Selection,
        problem: usize,
        context: &Context,
    ) -> (Bundle, BTreeSet<usize>) {
        if let Some(suite) = suite_for(&selection.entry, problem, context) {
            return self.bundle_for_suite(suite, selection, problem, context);
        }
        let language = &selection.language;
        // The author's build would leave out the problem's driver and the course's strict flags.
        let tool = language.structure.project.as_ref();
        let is_asked_for = context.problems[problem].building.uses_make;
        let tool =
            tool.filter(|_| is_asked_for || selection.driver.is_none() && !language.is_strict());
        let project = tool.and_then(|tool| self.nearest_file(&tool.files, &selection.entry));
        let package = package_folder(selection).map(|folder| folder.with_file_name(STANDARD_STEM));
        let parts = named_parts(selection, project.as_ref(), package.is_some());
        let homes = selection.own().map(|part| &*part.unit.path);
        let home = common_folder(homes.chain(project.iter().map(|it| &*self.files[it.file].inner)));
        let data = self.data_of(selection, &home, problem, context);

        let beside = data.iter().map(|it| it.file).chain(project.iter().map(|it| it.file));
        let beside: Vec<_> = beside.map(|at| place_of(&self.files[at].inner)).collect();
        let forwards = selection.forwards.keys().filter(|place| place.starts_with("program"));
        let places = parts.iter().map(|(part, _)| &part.place).chain(forwards);
        let top = common_folder(places.chain(&beside).chain(&package).map(PathBuf::as_path));

        let bundle = Bundle {
            own: selection.own().map(|part| Arc::clone(&part.unit)).collect(),
            guess: selection.guess.clone().map(Doubt::of_environment),
            macros: self.macros_of(selection),
            ..Bundle::of(Form::Source(Arc::clone(language)))
        };
        let used = selection.files().collect();
        let mut arranger = Arranger { code: self, selection, parts, top, bundle, used };
        // The problem's files go in last, and so replace any namesakes.
        data.iter().rev().for_each(|found| arranger.put_data(found));
        arranger.put_code();
        arranger.put_added_data(problem, context);
        arranger.set_entry(package.is_some());
        project.iter().for_each(|project| arranger.put_project(project, context));
        let caveat = arranger.caveat(project.as_ref());

        let Arranger { bundle, used, .. } = arranger;
        let data: BTreeSet<_> = data.iter().map(|it| it.file).collect();
        let left_out = (0..self.files.len()).filter(|at| !used.contains(at) && !data.contains(at));
        let left_out = left_out.map(|at| self.files[at].inner.clone()).collect();
        (Bundle { caveat, left_out, ..bundle }, used)
    }
}

impl Arranger<'_> {
    /// A place's path in the build's folder.
    fn within(&self, place: &Path) -> PathBuf {
        place.strip_prefix(&self.top).unwrap_or(place).to_owned()
    }

    fn start(&self) -> &ProgramPart {
        &self.parts[self.selection.start()].0
    }

    fn put_data(&mut self, found: &DataFile) {
        let file = &self.code.files[found.file];
        let place = place_of(&file.inner);
        // The author may have started the program in any folder above it.
        let folders = self.start().place.ancestors().take_while(|it| it.starts_with(&self.top));
        let relative = folders.skip(1).filter_map(|it| Some(place.strip_prefix(it).ok()?.into()));
        for name in relative.chain(found.names.clone()).collect::<BTreeSet<PathBuf>>() {
            self.bundle.files.insert(name.clone(), self.code.content(found.file));
            self.bundle.data.push(name);
        }
        if !found.names.is_empty() && !file.is_code() {
            self.used.insert(found.file);
        }
    }

    fn put_code(&mut self) {
        let forward = self.selection.language.structure.forward.as_deref().unwrap_or_default();
        for (place, at) in &self.selection.forwards {
            let (place, target) = (self.within(place), self.within(&self.parts[*at].0.place));
            let up = "../".repeat(place.iter().count() - 1);
            let text = forward.replace("{path}", &format!("{up}{}", target.display()));
            self.bundle.files.insert(place, FileContent::of(text + "\n"));
        }
        for (part, text) in &self.parts {
            let (name, bundle) = (self.within(&part.place), &mut self.bundle);
            bundle.files.insert(name.clone(), FileContent::InMemory(Arc::clone(text)));
            bundle.added.extend(part.unit.file.is_none().then(|| name.clone()));
            let list = if part.is_spare { &mut bundle.spare_sources } else { &mut bundle.sources };
            if !part.unit.is_header && !part.is_included && !list.contains(&name) {
                list.push(name);
            }
        }
        self.bundle.sources.sort();
    }

    fn put_added_data(&mut self, problem: usize, context: &Context) {
        for file in context.added_data(problem, &self.selection.language) {
            self.bundle.files.insert(file.name.clone(), FileContent::OnDisk(file.path.clone()));
            self.bundle.data.retain(|name| *name != file.name);
            self.bundle.added.push(file.name.clone());
        }
    }

    fn set_entry(&mut self, is_in_package: bool) {
        let (language, start) = (&self.selection.language, self.within(&self.start().place));
        if start.file_stem().is_some_and(|stem| stem == STANDARD_STEM) {
            let own = file_name(&self.code.files[self.selection.file()].inner);
            self.bundle.renamed = Some((file_name(&start), own));
        }
        self.bundle.entry = match &language.structure.launcher {
            _ if language.names_follow_classes => main_class(self.start()).map(Into::into),
            Some(launcher) if is_in_package => {
                let module = start.with_extension("").to_string_lossy().replace('/', ".");
                let text = launcher.replace("{module}", &serde_json::json!(module).to_string());
                let name = Path::new(STANDARD_STEM).with_extension(&language.extensions[0]);
                self.bundle.files.insert(name.clone(), FileContent::of(text));
                Some(name)
            }
            _ => Some(start),
        };
    }

    fn put_project(&mut self, project: &ProjectFile, context: &Context) {
        let (code, language) = (self.code, &self.selection.language);
        let place = place_of(&code.files[project.file].inner).with_file_name(&project.name);
        let mut files = BundleFiles::from([(self.within(&place), FileContent::of(&project.text))]);
        for at in code.files_of_project(project, self.selection, context) {
            files.insert(self.within(&place_of(&code.files[at].inner)), code.content(at));
            if code.units.get(&at).is_some_and(|it| it.fits(language) && !it.has_sign_of_main()) {
                self.used.insert(at);
            }
        }
        let folder = self.within(place.parent().unwrap_or(&self.top));
        let comes_first = self.bundle.macros.iter().any(|it| it.is_optional);
        self.bundle.project = Some(Project { folder, files, comes_first });
    }

    fn caveat(&self, project: Option<&ProjectFile>) -> Option<Doubt> {
        let taken: BTreeSet<_> = self.selection.files().collect();
        let is_unset = |file: &String| project.is_none_or(|project| project.name != *file);
        if self.code.is_too_tangled() {
            Some(Doubt::of_environment("its files refer to each other too often to be followed"))
        } else if let Some(&other) = self.selection.passed_over.difference(&taken).next() {
            let other = visible(self.code.files[other].name());
            let reason = format!("{other} defines the same as another file, and was left out");
            Some(Doubt { reason, cause: Cause::LeftOut(vec![other]) })
        } else if let Some(unit) = self.bundle.own.iter().find(|it| edits::is_misencoded(it)) {
            let name = file_name(&unit.path);
            Some(Doubt::of_environment(format!(
                "{name} is not saved as UTF-8, which may be why it fails"
            )))
        } else {
            self.bundle
                .macros
                .iter()
                .find(|it| it.is_optional && is_unset(&it.file))
                .map(Macro::doubt)
        }
    }
}

fn named_parts(
    selection: &Selection,
    project: Option<&ProjectFile>,
    is_in_package: bool,
) -> Vec<(ProgramPart, Arc<[u8]>)> {
    let is_alone = project.is_none()
        && selection.parts.iter().filter(|it| !it.unit.is_header && !it.is_spare).count() == 1
        && selection.driver.is_none()
        && !is_in_package;
    let mut parts: Vec<(ProgramPart, Arc<[u8]>)> = Vec::new();
    for (at, part) in selection.parts.iter().enumerate() {
        let (unit, mut place) = (&part.unit, part.place.clone());
        let text = match unit.file {
            Some(_) => edits::text_of(unit, selection),
            None => Arc::clone(&unit.text),
        };
        let mut rename =
            |stem: &str| place.set_file_name(format!("{stem}.{}", extension(&unit.path)));
        let is_in_project = |stem| project.is_some_and(|it| it.text.contains(&format!("{stem}.")));
        if unit.language.names_follow_classes {
            let is_edited = !Arc::ptr_eq(&text, &unit.text);
            let edited =
                unit.language.grammar().filter(|_| is_edited).and_then(|it| it.outline(&text));
            match &edited.as_ref().unwrap_or(unit.outline()).public_class {
                Some(class) => rename(class),
                // A file without a class is its own class, which needs a plain name.
                None if at == 0 => rename(STANDARD_STEM),
                None => {}
            }
        } else if at == 0 && is_alone {
            rename(STANDARD_STEM);
        } else if !unit.is_header && is_in_project(&unit.module) && !is_in_project(&unit.stem) {
            rename(&unit.module);
        }
        parts.push((ProgramPart { place, ..part.clone() }, text));
    }
    // A namesake of the driver holds more than the author's own `main`, or it would be no part.
    if let Some(driver) = selection.driver.map(|at| parts[at].0.place.clone()) {
        let namesakes =
            parts.iter_mut().filter(|(it, _)| it.unit.file.is_some() && it.place == driver);
        namesakes.for_each(|(it, _)| it.place.set_file_name(format!("own_{}", file_name(&driver))));
    }
    parts
}

/// The folder that must be importable, if the program cannot start as a plain script.
fn package_folder(selection: &Selection) -> Option<PathBuf> {
    selection.language.structure.launcher.as_ref()?;
    let start = &selection.parts[selection.start()];
    let home = start.place.parent()?;
    let mut folder = common_folder(selection.parts.iter().map(|part| &*part.place));
    let mut is_needed = folder != home;
    let parts = selection.parts.iter().filter(|_| selection.parts.len() > 1);
    for part in parts.filter(|part| part.place.parent() == Some(home)) {
        for import in &part.unit.outline().imports {
            let is_named = |it: &&Path| import.path.len() > 1 && it.ends_with(&import.path[0]);
            let is_own = |it: &&Path| import.path.first().is_some_and(|name| it.ends_with(name));
            let is_module = |name| selection.parts.iter().any(|it| it.unit.stem == name);
            let named = home
                .ancestors()
                .find(|it| is_named(it) || is_own(it) && !is_module(import.path[0].as_str()));
            is_needed |= import.is_relative || named.is_some();
            folder = named.filter(|named| folder.starts_with(named)).map_or(folder, Into::into);
        }
    }
    is_needed.then_some(folder)
}

/// The class to start, as `java` takes its name.
fn main_class(start: &ProgramPart) -> Option<String> {
    let outline = start.unit.outline();
    let main = outline.mains.iter().rev().max_by_key(|main| {
        let name = main.classes.last();
        (
            name.is_some_and(|it| it.eq_ignore_ascii_case("main")),
            name == outline.public_class.as_ref(),
        )
    })?;
    let class = match main.classes.is_empty() {
        true => start.place.file_stem()?.to_string_lossy().into(),
        false => main.classes.join("$"),
    };
    let package = outline.package.iter().flat_map(|package| package.path.iter().cloned());
    Some(package.chain([class]).collect::<Vec<_>>().join("."))
}
