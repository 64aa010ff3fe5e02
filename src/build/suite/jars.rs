//! Finds JUnit, and the libraries that tests usually bring along.

use std::fs;
use std::path::{Path, PathBuf};

use crate::model::{Error, Framework, Result, Suite};

/// Where Debian and Ubuntu install jars.
const SYSTEM_JARS: &str = "/usr/share/java";

struct Library {
    name: &'static str,
    /// A jar that has the library names this class in its index.
    class: &'static str,
    jars: &'static str,
    debian_package: &'static str,
}

const JUNIT4: Library = Library {
    name: "JUnit 4",
    class: "org/junit/runner/JUnitCore.class",
    jars: "junit4",
    debian_package: "junit4",
};
const HAMCREST: Library = Library {
    name: "Hamcrest",
    class: "org/hamcrest/SelfDescribing.class",
    jars: "hamcrest-core",
    debian_package: "libhamcrest-java",
};
const JUNIT5: Library = Library {
    name: "JUnit 5 with its launcher",
    class: "org/junit/platform/launcher/Launcher.class",
    jars: "junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-commons \
        junit-platform-engine junit-platform-launcher opentest4j apiguardian-api univocity-parsers",
    debian_package: "junit5",
};
const ASSERTJ: Library = Library {
    name: "AssertJ",
    class: "org/assertj/core/api/Assertions.class",
    jars: "assertj-core",
    debian_package: "libassertj-core-java",
};

/// The system's jars for what the suite needs and its own `classpath` lacks.
pub fn from_system(suite: &Suite) -> Result<Vec<PathBuf>> {
    let read = |jar: &PathBuf| fs::read(jar).map_err(|cause| Error::unreadable(jar, cause));
    let own = suite.classpath.iter().map(read).collect::<Result<Vec<_>>>()?;
    let mentions = |text: &str| suite.files.iter().any(|file| file.text.contains(text));
    let needs_junit4 = suite.frameworks().contains(&Framework::JUnit4)
        || ["org.junit.Assert.", "org.junit.Assert;"].into_iter().any(mentions);
    let libraries = [
        (JUNIT4, needs_junit4),
        (HAMCREST, needs_junit4 || mentions("org.hamcrest.")),
        (JUNIT5, suite.frameworks().contains(&Framework::JUnit5)),
        (ASSERTJ, mentions("org.assertj.")),
    ];
    let mut jars = Vec::new();
    for (library, is_needed) in libraries {
        let has_it = |jar: &Vec<u8>| memchr::memmem::find(jar, library.class.as_bytes()).is_some();
        if is_needed && !own.iter().any(has_it) {
            jars.extend(library.installed_in(SYSTEM_JARS.as_ref())?);
        }
    }
    Ok(jars)
}

impl Library {
    fn installed_in(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let jars = self.jars.split_whitespace().map(|name| folder.join(format!("{name}.jar")));
        let jars: Vec<_> = jars.collect();
        if jars.iter().all(|jar| jar.is_file()) {
            return Ok(jars);
        }
        let Self { name, debian_package, .. } = self;
        Err(Error::judge(format!("the tests need {name}, which is not installed")).help(format!(
            "install it (Debian and Ubuntu: apt install {debian_package}), or name its jar in \
             problem.toml: classpath = [\"lib/NAME.jar\"]"
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Fault;

    #[test]
    fn a_missing_framework_is_the_judges_fault_and_names_its_package() {
        let error = JUNIT5.installed_in(tempfile::tempdir().unwrap().path()).unwrap_err();
        assert!(error.is(Fault::Judge));
        assert!(error.diagnostic().unwrap().help.unwrap().contains("apt install junit5"));
    }
}
