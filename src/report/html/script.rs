//! The report's script. A page that is one file cannot import modules, so they are joined into one.

/// Each comes after those that it imports. No two may declare the same name.
const MODULES: [&str; 15] = [
    include_str!("assets/scripts/dom.js"),
    include_str!("assets/scripts/data.js"),
    include_str!("assets/scripts/view.js"),
    include_str!("assets/scripts/arrows.js"),
    include_str!("assets/scripts/matrix.js"),
    include_str!("assets/scripts/evidence.js"),
    include_str!("assets/scripts/overrides_file.js"),
    include_str!("assets/scripts/decisions.js"),
    include_str!("assets/scripts/decisions_bar.js"),
    include_str!("assets/scripts/choices.js"),
    include_str!("assets/scripts/marking.js"),
    include_str!("assets/scripts/cell_panel.js"),
    include_str!("assets/scripts/test_panel.js"),
    include_str!("assets/scripts/decisions_panel.js"),
    include_str!("assets/scripts/panel.js"),
];

pub fn joined() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    lines.filter(|line| !line.starts_with("import ")).collect::<Vec<_>>().join("\n")
}
