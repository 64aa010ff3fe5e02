//! A package from Polygon, the tool in which Codeforces problems are made.

mod assets;
mod points;
mod testset;
mod xml;

use super::format::Format;
use crate::model::{CheckerStyle, Error, Package, Result};
use crate::package::files::{Folder, TemporaryFiles};
use crate::package::options::Overrides;
use crate::package::settings::parse_named_files;
use assets::XmlReader;

pub const FORMAT: Format =
    Format { settings: &["problem.xml"], recognises: |it| it.file("problem.xml").is_some(), read };

fn read(folder: &Folder, _: &Overrides, _: &mut TemporaryFiles) -> Result<Vec<Package>> {
    let file = &folder.file("problem.xml").unwrap_or_default();
    let xml = xml::read(file)?;
    let (reader, judging) = (XmlReader { folder, file, xml: &xml }, &xml.judging);
    if judging.run_count.is_some_and(|count| count > 1) {
        return Err(Error::at(file, "`run-count`: juror does not support Polygon's repeated runs"));
    }
    let testset = judging.testset.iter().find(|testset| testset.name == "tests");
    let testset = testset.ok_or_else(|| Error::at(file, "there is no testset named `tests`"))?;
    let mut problem = Package { format: "Polygon package", ..Package::default() };
    let names = &xml.names.all;
    let title = names.iter().find(|name| name.language == "english").or(names.first());
    problem.task.title = title.map(|name| name.value.clone());
    // The statement in TeX needs Polygon's own macros.
    let languages = title.into_iter().chain(names).map(|name| &name.language);
    let mut statements = languages.map(|it| format!("statements/.pdf/{it}/problem.pdf"));
    problem.authoring.statement = statements.find_map(|it| folder.named_file(file, &it).ok());
    let streams = [(&*judging.input_file, "stdin"), (&*judging.output_file, "stdout")];
    let files =
        streams.map(|(name, standard)| (name != standard && !name.is_empty()).then_some(name));
    problem.task.kind = parse_named_files(files).map_err(|cause| Error::at(file, cause))?;
    reader.add_tests(testset, &mut problem)?;
    for other in judging.testset.iter().filter(|it| !matches!(&*it.name, "tests" | "pretests")) {
        problem.flaws.warnings.push(format!("the testset `{}` is not run", other.name).into());
    }
    let scales = points::read(file, testset, judging.points_are_percent, &mut problem)?;
    reader.add_programs(testset, CheckerStyle::Testlib(scales), &mut problem)?;
    Ok(vec![problem])
}
