//! The names and signs in code, with what each does there. Grammars name their nodes much alike.

use std::ops::RangeInclusive;

use tree_sitter::Node;

use super::grammar::Grammar;

/// Nodes that stand between a name and what binds it.
const AROUND_NAMES: &str = "pattern_list tuple_pattern list_pattern array_pattern mut_pattern \
    expression_list list_splat_pattern reference_declarator structured_binding_declarator";
const FUNCTIONS: &str = "function_definition function_declaration function_item method_declaration \
    method_definition constructor_declaration generator_function_declaration preproc_function_def declProc";
const LAMBDAS: &str = "lambda lambda_expression arrow_function function_expression func_literal";
const TYPES: &str = "class_definition class_declaration interface_declaration enum_declaration \
    record_declaration struct_item enum_item type_spec class_specifier struct_specifier \
    namespace_definition mod_item declType";
const VARIABLES: &str = "variable_declarator formal_parameter default_parameter typed_default_parameter \
    parameter_declaration var_spec const_spec const_item field_declaration enhanced_for_statement \
    named_expression enumerator enum_constant preproc_def declVar declArg declConst";
const ASSIGNMENTS: &str = "assignment for_statement for_in_clause for_in_statement \
    short_var_declaration range_clause assignment_pattern";
const PARAMETERS: &str = "parameters formal_parameters lambda_parameters closure_parameters \
    typed_parameter as_pattern_target inferred_parameters preproc_params";
const LISTS: &str = "argument_list arguments parameter_list parameters formal_parameters";
const QUOTED: &str = "character character_literal char_literal rune_literal regex_pattern \
    regex_flags escape_sequence system_lib_string literalString literalChar raw_string_delimiter";
const QUOTES: &str = "\" ' ` string_start string_end";

#[derive(Debug)]
pub struct Word {
    pub text: String,
    /// Counted from 1.
    pub line: usize,
    pub role: WordRole,
    /// If parentheses follow: how many arguments they hold, or take.
    pub arguments: Option<RangeInclusive<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordRole {
    Use,
    UseOfType,
    /// The text of a string.
    Quoted,
    /// The name of an argument or a key, which stands for nothing.
    Label,
    /// It declares a variable, or a function without its body.
    Variable,
    Type,
    Function,
    /// `needs_owner` says whether it can only be called as `owner.name`.
    Method {
        needs_owner: bool,
    },
}

/// The nodes from the root to a leaf, each with its field in its parent.
type Ancestry<'a> = [(Node<'a>, Option<&'a str>)];

impl Grammar {
    /// With the code inside strings and macros, and without comments. `None` if it is too large.
    pub fn words(&self, text: &[u8]) -> Option<Vec<Word>> {
        self.words_of(text, false)
    }

    fn words_of(&self, text: &[u8], is_macro: bool) -> Option<Vec<Word>> {
        let tree = self.parse(text)?;
        let (mut words, mut cursor) = (Vec::<Word>::new(), tree.walk());
        let mut path = vec![(cursor.node(), None)];
        while let Some(&(node, field)) = path.last() {
            let (kind, parent) = (node.kind(), path.iter().nth_back(1).map(|it| it.0));
            let (own, line) = (&text[node.byte_range()], node.start_position().row + 1);
            let is_quoted =
                is(node, QUOTED) || kind.ends_with("content") || kind.ends_with("fragment");
            if kind.contains("comment") || is(node, QUOTES) || is_switched_off(parent, field, text)
            {
            } else if kind == "preproc_arg" {
                if !is_macro && parent.is_some_and(|it| it.kind() != "preproc_call") {
                    let body = self.words_of(own, true)?.into_iter();
                    words.extend(body.map(|word| Word { line: word.line + line - 1, ..word }));
                }
            } else if !is_quoted && cursor.goto_first_child() {
                path.push((cursor.node(), cursor.field_name()));
                continue;
            } else if !own.is_empty() {
                if let Some(before) = words.last_mut().filter(|_| kind == "(") {
                    before.arguments = Some(arguments(parent, text));
                }
                let role = match is_quoted {
                    true => WordRole::Quoted,
                    // A macro's body is no whole statement, and so is easily misread.
                    false if is_macro || !node.is_named() => WordRole::Use,
                    false => role(&path),
                };
                let text = String::from_utf8_lossy(own).into();
                words.push(Word { text, line, role, arguments: None });
            }
            while path.pop().is_some() {
                if cursor.goto_next_sibling() {
                    path.push((cursor.node(), cursor.field_name()));
                    break;
                }
                cursor.goto_parent();
            }
        }
        Some(words)
    }
}

fn is(node: Node, kinds: &str) -> bool {
    kinds.split_whitespace().any(|kind| kind == node.kind())
}

/// Whether a child of `parent` lies under `#if 0`.
fn is_switched_off(parent: Option<Node>, field: Option<&str>, text: &[u8]) -> bool {
    let parent = parent.filter(|it| it.kind() == "preproc_if" && field != Some("alternative"));
    let condition = parent.and_then(|it| it.child_by_field_name("condition"));
    condition.is_some_and(|it| &text[it.byte_range()] == b"0")
}

pub(super) fn role(path: &Ancestry) -> WordRole {
    let is_type = path.last().is_some_and(|it| it.0.kind() == "type_identifier");
    let used = if is_type { WordRole::UseOfType } else { WordRole::Use };
    let (mut path, mut is_qualified) = (path, false);
    while let [.., (parent, _), (_, field)] = *path
        && (is(parent, AROUND_NAMES)
            || matches!((parent.kind(), field), ("attribute", Some("attribute")))
            || matches!((parent.kind(), field), ("qualified_identifier", Some("name"))))
    {
        is_qualified |= parent.kind() == "qualified_identifier";
        path = &path[..path.len() - 1];
    }
    let [above @ .., (parent, _), (_, field)] = path else { return used };
    let value = ["value", "right"].into_iter().find_map(|it| parent.child_by_field_name(it));
    let variable = match value.is_some_and(|value| is(value, LAMBDAS)) {
        true => WordRole::Function,
        false => WordRole::Variable,
    };
    match field.unwrap_or_default() {
        "declarator" if parent.kind() == "function_declarator" => {
            let owner = above.iter().rev().find(|it| !it.0.kind().ends_with("declarator"));
            match owner.is_some_and(|it| it.0.kind() == "function_definition") {
                true if is_qualified => WordRole::Method { needs_owner: false },
                true => function(*parent, above),
                false => WordRole::Variable,
            }
        }
        "declarator" if parent.kind() == "type_definition" => WordRole::Type,
        "declarator" | "pattern" => variable,
        "name" if is(*parent, FUNCTIONS) => function(*parent, above),
        "name" if is(*parent, TYPES) => {
            let is_named_only = parent.kind().ends_with("specifier")
                && parent.child_by_field_name("body").is_none();
            if is_named_only { used } else { WordRole::Type }
        }
        "name" if is(*parent, VARIABLES) => variable,
        "name" if parent.kind() == "keyword_argument" => WordRole::Label,
        "key" if path[path.len() - 1].0.kind() == "property_identifier" => WordRole::Label,
        "left" if is(*parent, ASSIGNMENTS) => variable,
        "" if is(*parent, PARAMETERS) => WordRole::Variable,
        _ => used,
    }
}

fn function(definition: Node, above: &Ancestry) -> WordRole {
    if definition.kind() == "method_definition"
        || definition.child_by_field_name("receiver").is_some()
    {
        return WordRole::Method { needs_owner: true };
    }
    let scopes = above.iter().rev().map(|it| it.0);
    let mut scopes = scopes.skip_while(|it| it.kind().ends_with("declarator"));
    if definition.kind() == "function_declarator" {
        scopes.next();
    }
    let found = scopes.find_map(|scope| match scope.kind() {
        "class_definition" | "impl_item" => Some(WordRole::Method { needs_owner: true }),
        "class_body" | "field_declaration_list" => Some(WordRole::Method { needs_owner: false }),
        _ => is(scope, FUNCTIONS).then_some(WordRole::Function),
    });
    found.unwrap_or(WordRole::Function)
}

fn arguments(list: Option<Node>, text: &[u8]) -> RangeInclusive<usize> {
    let Some(list) = list.filter(|it| is(*it, LISTS)) else { return 0..=usize::MAX };
    let (mut least, mut most) = (0, 0_usize);
    for item in list.children(&mut list.walk()) {
        let has = |parts: &[&str]| parts.iter().any(|part| item.kind().contains(part));
        let is_owner = list.kind().contains("parameter") && &text[item.byte_range()] == b"self";
        if has(&["variadic", "splat", "spread", "rest", "..."]) {
            most = usize::MAX;
        } else if item.is_named()
            && !has(&["comment", "self_parameter"])
            && !is_owner
            && &text[item.byte_range()] != b"void"
        {
            least += usize::from(!has(&["default", "optional", "assignment_pattern"]));
            most = most.saturating_add(1);
        }
    }
    least..=most
}
