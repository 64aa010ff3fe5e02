//! Lays out a program's files as a [`Bundle`].

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bundle::{Bundle, Content, Form, Project, STANDARD_STEM, file_name};
use super::codebase::Codebase;
use super::data::ProjectFile;
use super::link::{Part, Selection, place_of};
use super::names::extension;
use super::{Context, edits};
use crate::model::Doubt;

impl Codebase {
    /// Also returns the indices of the files that it is known to use.
    pub fn bundle(
        &self,
        selection: &Selection,
        problem: usize,
        context: &Context,
    ) -> (Bundle, BTreeSet<usize>) {
        let language = &selection.language;
        let mut bundle = Bundle::of(Form::Source(Arc::clone(language)));
        let mut used: BTreeSet<_> = selection.files().collect();
        bundle.own = selection.own().map(|part| Arc::clone(&part.unit)).collect();
        bundle.misencoded =
            bundle.own.iter().find(|unit| edits::is_misencoded(unit)).map(|it| file_name(&it.path));
        bundle.guess = selection.guess.clone().map(Doubt::of_environment);

        // The author's build would leave out the problem's driver and the course's strict flags.
        let project = self.project_file(selection);
        let may_be_used = selection.driver.is_none() && !language.is_strict();
        if bundle.guess.is_none() {
            bundle.guess = project.as_ref().and_then(|it| unused_macro(it, selection, may_be_used));
        }
        let project = project.filter(|_| may_be_used);
        let parts = named_parts(selection, project.as_ref());
        let start = &parts[selection.driver.unwrap_or(0)].0;
        let homes = bundle.own.iter().map(|unit| &*unit.path);
        let home = common_folder(homes.chain(project.iter().map(|it| &*self.files[it.file].inner)));
        let data = self.data_of(selection, &home, problem, context);

        let package = package_folder(selection).map(|folder| folder.with_file_name(STANDARD_STEM));
        let beside = data.iter().map(|it| it.file).chain(project.iter().map(|it| it.file));
        let beside: Vec<_> = beside.map(|at| place_of(&self.files[at].inner)).collect();
        let forwards = selection.forwards.keys().filter(|place| place.starts_with("program"));
        let places = parts.iter().map(|(part, _)| &part.place).chain(forwards);
        let top = common_folder(places.chain(&beside).chain(&package).map(PathBuf::as_path));
        let within = |place: &Path| place.strip_prefix(&top).unwrap_or(place).to_owned();

        // The problem's files go in last, and so replace any namesakes.
        for found in data.iter().rev() {
            let (file, place) = (&self.files[found.file], place_of(&self.files[found.file].inner));
            let content = match self.units.get(&found.file) {
                Some(unit) => Content::InMemory(Arc::clone(&unit.text)),
                None => Content::OnDisk(file.path.clone()),
            };
            // The author may have started the program in any folder above it.
            let folders = start.place.ancestors().skip(1).take_while(|it| it.starts_with(&top));
            let relative =
                folders.filter_map(|folder| Some(place.strip_prefix(folder).ok()?.into()));
            for name in relative.chain(found.names.clone()).collect::<BTreeSet<PathBuf>>() {
                bundle.files.insert(name.clone(), content.clone());
                bundle.data.push(name);
            }
            used.extend(Some(found.file).filter(|_| !found.names.is_empty() && !file.is_code()));
        }
        for (place, at) in &selection.forwards {
            let (place, target) = (within(place), within(&parts[*at].0.place));
            let up = "../".repeat(place.iter().count() - 1);
            let forward = language.structure.forward.as_deref().unwrap_or_default();
            let text = forward.replace("{path}", &format!("{up}{}", target.display()));
            bundle.files.insert(place, Content::of(text + "\n"));
        }
        for (part, text) in &parts {
            let name = within(&part.place);
            bundle.files.insert(name.clone(), Content::InMemory(Arc::clone(text)));
            bundle.added.extend(part.unit.file.is_none().then(|| name.clone()));
            let list = if part.is_spare { &mut bundle.spare_sources } else { &mut bundle.sources };
            if !part.unit.is_header && !part.is_included && !list.contains(&name) {
                list.push(name);
            }
        }
        for file in context.added_data(problem, language) {
            bundle.files.insert(file.name.clone(), Content::OnDisk(file.path.clone()));
            bundle.data.retain(|name| *name != file.name);
            bundle.added.push(file.name.clone());
        }
        bundle.sources.sort();

        bundle.entry = Some(within(&start.place));
        if language.names_follow_classes {
            bundle.entry = main_class(start).map(Into::into);
        } else if let (Some(_), Some(launcher)) = (&package, &language.structure.launcher) {
            let module =
                within(&start.place).with_extension("").to_string_lossy().replace('/', ".");
            let name = Path::new(STANDARD_STEM).with_extension(&language.extensions[0]);
            let text = launcher.replace("{module}", &serde_json::Value::from(module).to_string());
            bundle.files.insert(name.clone(), Content::of(text));
            bundle.entry = Some(name);
        }
        if start.place.file_stem().is_some_and(|stem| stem == STANDARD_STEM) {
            let own = file_name(&self.files[selection.file()].inner);
            bundle.renamed = Some((file_name(&start.place), own));
        }
        if let Some(project) = project {
            let place = place_of(&self.files[project.file].inner).with_file_name(&project.name);
            let mut files =
                [(within(&place), Content::InMemory(Arc::clone(&project.text)))].to_vec();
            for at in self.files_of_project(&project, selection) {
                let (file, unit) = (&self.files[at], self.units.get(&at));
                let text = unit.map(|unit| Content::InMemory(Arc::clone(&unit.text)));
                files.push((
                    within(&place_of(&file.inner)),
                    text.unwrap_or(Content::OnDisk(file.path.clone())),
                ));
                let is_part = unit.is_some_and(|it| it.fits(language) && !it.has_sign_of_main());
                used.extend(is_part.then_some(at));
            }
            let folder = within(place.parent().unwrap_or(&top));
            bundle.project = Some(Project { folder, files: files.into_iter().collect() });
        }
        let is_present = |at: usize| used.contains(&at) || data.iter().any(|it| it.file == at);
        let left_out = (0..self.files.len()).filter(|&at| !is_present(at));
        bundle.left_out = left_out.map(|at| self.files[at].inner.clone()).collect();
        (bundle, used)
    }
}

/// The parts under the names that they are built with, and their texts.
fn named_parts(selection: &Selection, project: Option<&ProjectFile>) -> Vec<(Part, Arc<[u8]>)> {
    let is_alone = project.is_none()
        && selection.parts.iter().filter(|it| !it.unit.is_header && !it.is_spare).count() == 1
        && selection.driver.is_none()
        && package_folder(selection).is_none();
    let mut parts: Vec<(Part, Arc<[u8]>)> = Vec::new();
    for (at, part) in selection.parts.iter().enumerate() {
        let (unit, mut place) = (&part.unit, part.place.clone());
        let text = match unit.file {
            Some(_) => edits::text_of(unit, selection),
            None => Arc::clone(&unit.text),
        };
        let mut rename =
            |stem: &str| place.set_file_name(format!("{stem}.{}", extension(&unit.path)));
        let is_in_project = |stem: &str| {
            let name = format!("{stem}.");
            project.is_some_and(|it| memchr::memmem::find(&it.text, name.as_bytes()).is_some())
        };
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
        parts.push((Part { place, ..part.clone() }, text));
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
    let start = &selection.parts[selection.driver.unwrap_or(0)];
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
fn main_class(start: &Part) -> Option<String> {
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

/// A Makefile's `-DNAME` goes unused where the code tests for it, and so builds without it too.
fn unused_macro(project: &ProjectFile, selection: &Selection, may_be_used: bool) -> Option<Doubt> {
    let text = String::from_utf8_lossy(&project.text);
    let names =
        text.split_whitespace().filter_map(|word| word.strip_prefix("-D")?.split('=').next());
    let mut names = names.filter(|name| !name.is_empty() && !name.contains("DEBUG"));
    let tests = ["def ", "defined(", "defined ", "#if "];
    let starts = if may_be_used { &tests[..] } else { &[""] };
    let mentions = |text: String| selection.own().any(|part| part.unit.mentions(&text));
    let name = names.find(|name| starts.iter().any(|start| mentions(format!("{start}{name}"))))?;
    let reason = format!("its {} sets {}", project.name, crate::model::text::visible(name));
    Some(Doubt::of_environment(reason + ", but was not used"))
}

/// The deepest folder that holds all these files.
fn common_folder<'a>(mut files: impl Iterator<Item = &'a Path>) -> PathBuf {
    let first = files.next().and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
    files.fold(first, |mut folder, file| {
        while !file.starts_with(&folder) && folder.pop() {}
        folder
    })
}
