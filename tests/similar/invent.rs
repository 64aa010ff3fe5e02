//! Invents programs from a seed, and writes them in any language and disguise. They are never run.

// The tests and the benchmark each use their own part of this.
#![allow(dead_code)]

use std::fs;
use std::path::Path;

pub const EXTENSIONS: [&str; 8] = ["c", "cpp", "go", "java", "js", "pas", "py", "rs"];
const NAMES: [[&str; 5]; 2] =
    [["n", "total", "best", "i", "work"], ["k", "acc", "top", "pos", "calc"]];
const COUNTER: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Disguise {
    Renamed,
    Reformatted,
    Commented,
    FunctionsReordered,
    StatementsReordered,
    WhileForFor,
    DeadCode,
    Split,
}

pub const DISGUISES: [Disguise; 8] = [
    Disguise::Renamed,
    Disguise::Reformatted,
    Disguise::Commented,
    Disguise::FunctionsReordered,
    Disguise::StatementsReordered,
    Disguise::WhileForFor,
    Disguise::DeadCode,
    Disguise::Split,
];

/// A function takes about 12 lines. Variables are written as `@0` to `@3`.
#[derive(Clone)]
pub struct Invented(pub Vec<Vec<Statement>>);

#[derive(Clone)]
pub enum Statement {
    Assign(usize, String),
    Print(String),
    If(String, Vec<Statement>),
    Count(String, Vec<Statement>),
}

struct Dice(u64);

struct Writer<'a> {
    extension: &'a str,
    disguises: &'a [Disguise],
    text: String,
    depth: usize,
}

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % sides
    }

    fn value(&mut self) -> String {
        let mut text = format!("@{}", self.roll(3));
        for _ in 0..=self.roll(3) {
            let sign = ["+", "-", "*", "/"][self.roll(4)];
            text += &match self.roll(4) {
                0 => format!(" {sign} {}", 1 + self.roll(999)),
                1 => format!(" {sign} {}", 1 + self.roll(12)),
                _ => format!(" {sign} @{}", self.roll(3)),
            };
        }
        text
    }

    fn assignments(&mut self) -> Vec<Statement> {
        (0..=self.roll(2)).map(|_| Statement::Assign(1 + self.roll(2), self.value())).collect()
    }

    fn statement(&mut self) -> Statement {
        match self.roll(4) {
            0 => Statement::Print(format!("step {}", self.roll(200))),
            1 => Statement::If(format!("{} > {}", self.value(), self.roll(50)), self.assignments()),
            _ => Statement::Assign(1 + self.roll(2), self.value()),
        }
    }
}

impl Invented {
    pub fn new(seed: usize, functions: usize) -> Self {
        let mut dice = Dice((seed as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let mut function = |_| {
            let count = Statement::Count(dice.value(), dice.assignments());
            vec![dice.statement(), dice.statement(), count, dice.statement()]
        };
        Self((0..functions).map(&mut function).collect())
    }

    /// With the functions of `other` before its own.
    pub fn after(self, other: &Self) -> Self {
        Self([other.0.clone(), self.0].concat())
    }

    /// Writes its files into `folder`.
    pub fn save(&self, folder: &Path, extension: &str, disguises: &[Disguise]) {
        let mut functions: Vec<_> = self.0.iter().cloned().enumerate().collect();
        if disguises.contains(&Disguise::DeadCode) {
            let unused = Self::new(1_000_000, 2).0;
            functions.iter_mut().for_each(|(_, body)| {
                body.insert(1, Statement::If("1 > 2".into(), unused[0].clone()))
            });
            functions.push((self.0.len(), unused[1].clone()));
        }
        if disguises.contains(&Disguise::StatementsReordered) {
            functions.iter_mut().for_each(|(_, body)| body.reverse());
        }
        if disguises.contains(&Disguise::FunctionsReordered) {
            functions.reverse();
        }
        let moved = if disguises.contains(&Disguise::Split) { functions.len() / 2 } else { 0 };
        let writer = || Writer { extension, disguises, text: String::new(), depth: 0 };
        fs::create_dir_all(folder).unwrap();
        let main = writer().file(&functions[moved..], Some(&functions[..moved]));
        fs::write(folder.join(format!("Main.{extension}")), main).unwrap();
        if moved > 0 {
            let part = writer().file(&functions[..moved], None);
            fs::write(folder.join(format!("Part.{extension}")), part).unwrap();
        }
    }
}

type Functions<'f> = &'f [(usize, Vec<Statement>)];

impl Writer<'_> {
    fn has(&self, disguise: Disguise) -> bool {
        self.disguises.contains(&disguise)
    }

    fn line(&mut self, line: &str) {
        let names = NAMES[usize::from(self.has(Disguise::Renamed))].iter().enumerate();
        let mut line =
            names.fold(line.to_owned(), |line, (at, name)| line.replace(&format!("@{at}"), name));
        let mut indent = "    ";
        if self.has(Disguise::Reformatted) {
            line = line.replace(" * ", "*").replace(" + ", "+").replace('(', "( ") + "\n";
            line = if self.extension == "pas" && !line.contains('\'') {
                line.to_uppercase()
            } else {
                line
            };
            indent = "\t";
        }
        self.text += &format!("{}{line}\n", indent.repeat(self.depth));
    }

    /// `moved` is what the main file takes from the other.
    fn file(mut self, functions: Functions, moved: Option<Functions>) -> String {
        let is_split = moved.is_some_and(|it| !it.is_empty());
        self.line(match (self.extension, moved.is_some(), is_split) {
            ("c" | "cpp", _, true) => {
                "#include <stdio.h>\nint @40(int), @41(int), @42(int), @43(int);"
            }
            ("c" | "cpp", ..) => "#include <stdio.h>",
            ("go", ..) => "package main\nimport \"fmt\"",
            ("java", true, _) => "public class Main {",
            ("java", ..) => "class Part {",
            ("js", _, true) => "const Part = require('./Part.js');",
            ("pas", true, true) => "program Main;\nuses Part;",
            ("pas", true, _) => "program Main;",
            ("pas", ..) => "unit Part;\ninterface\nimplementation",
            ("py", _, true) => "import Part",
            ("rs", _, true) => "mod Part;",
            _ => "",
        });
        functions.iter().for_each(|(number, body)| self.function(*number, body));
        let Some(moved) = moved else {
            self.line(match self.extension {
                "java" => "}",
                "pas" => "end.",
                _ => "",
            });
            return self.text;
        };
        let (head, module, end) = match self.extension {
            "c" | "cpp" => ("int main(void) {", "", "}"),
            "go" => ("func main() {", "", "}"),
            "java" => ("public static void main(String[] args) {", "Part.", "}\n}"),
            "js" => ("function main() {", "Part.", "}\nmain();"),
            "pas" => ("begin", "", "end."),
            "py" => ("if __name__ == '__main__':", "Part.", ""),
            _ => ("fn main() {", "Part::", "}"),
        };
        self.line(head);
        moved.iter().for_each(|(it, _)| self.line(&format!("    {module}@4{it}({it});")));
        functions.iter().for_each(|(it, _)| self.line(&format!("    @4{it}({it});")));
        self.line(end);
        self.text
    }

    fn function(&mut self, number: usize, body: &[Statement]) {
        let (head, locals) = match self.extension {
            "c" | "cpp" => ("int NAME(int @0) {", "int @1 = 0, @2 = 0, @3;"),
            "go" => ("func NAME(@0 int) int {", "var @1, @2, @3 int"),
            "java" => ("static int NAME(int @0) {", "int @1 = 0, @2 = 0, @3;"),
            "js" => ("function NAME(@0) {", "let @1 = 0, @2 = 0, @3;"),
            "pas" => ("function NAME(@0: longint): longint;", "var @1, @2, @3: longint;\nbegin"),
            "py" => ("def NAME(@0):", "@1 = @2 = 0"),
            _ => ("fn NAME(@0: i64) -> i64 {", "let (mut @1, mut @2, mut @3) = (0, 0, 0);"),
        };
        self.line(&head.replace("NAME", &format!("@4{number}")));
        self.depth += 1;
        self.line(locals);
        body.iter().for_each(|statement| self.statement(statement));
        self.line(if self.extension == "pas" { "exit(@1);" } else { "return @1;" });
        self.close();
    }

    fn statement(&mut self, statement: &Statement) {
        if self.has(Disguise::Commented) {
            let sign = if self.extension == "py" { "#" } else { "//" };
            self.line(&format!("{sign} I thought of this at byte {}.", self.text.len()));
        }
        match statement {
            Statement::Assign(variable, value) => {
                let sign = if self.extension == "pas" { ":=" } else { "=" };
                self.line(&format!("@{variable} {sign} {value};"));
            }
            Statement::Print(text) => self.line(&match self.extension {
                "c" | "cpp" => format!("printf(\"{text} %d\", @1);"),
                "go" => format!("fmt.Println(\"{text}\", @1)"),
                "java" => format!("System.out.println(\"{text}\" + @1);"),
                "js" => format!("console.log(`{text} ${{@1}}`);"),
                "pas" => format!("writeln('{text}', @1);"),
                "py" => format!("print(f\"{text} {{@1}}\")"),
                _ => format!("println!(\"{text} {{}}\", @1);"),
            }),
            Statement::If(condition, body) => self.block(&self.head("if", condition), body),
            Statement::Count(end, body) if self.has(Disguise::WhileForFor) => {
                self.statement(&Statement::Assign(COUNTER, "0".into()));
                let step = Statement::Assign(COUNTER, "@3 + 1".into());
                let (keyword, sign) = match self.extension {
                    "go" => ("for", "<"),
                    "pas" => ("while", "<="),
                    _ => ("while", "<"),
                };
                self.block(
                    &self.head(keyword, &format!("@3 {sign} {end}")),
                    &[body, &[step][..]].concat(),
                );
            }
            Statement::Count(end, body) => {
                let head = match self.extension {
                    "go" => format!("for @3 = 0; @3 < {end}; @3++ {{"),
                    "pas" => format!("for @3 := 0 to {end} do begin"),
                    "py" => format!("for @3 in range({end}):"),
                    "rs" => format!("for @3 in 0..{end} {{"),
                    _ => format!("for (@3 = 0; @3 < {end}; @3++) {{"),
                };
                self.block(&head, body);
            }
        }
    }

    fn head(&self, keyword: &str, condition: &str) -> String {
        match (self.extension, keyword) {
            ("go" | "rs", _) => format!("{keyword} {condition} {{"),
            ("pas", "if") => format!("if {condition} then begin"),
            ("pas", _) => format!("while {condition} do begin"),
            ("py", _) => format!("{keyword} {condition}:"),
            _ => format!("{keyword} ({condition}) {{"),
        }
    }

    fn block(&mut self, head: &str, body: &[Statement]) {
        self.line(head);
        self.depth += 1;
        body.iter().for_each(|statement| self.statement(statement));
        self.close();
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.line(match self.extension {
            "pas" => "end;",
            "py" => "",
            _ => "}",
        });
    }
}
