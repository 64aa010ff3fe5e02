(function_declaration name: (identifier) @main (#eq? @main "main"))
(package_clause (package_identifier) @package) @statement

(function_declaration name: (identifier) @definition)
(source_file (type_declaration (type_spec name: (type_identifier) @definition)))
[(identifier) (type_identifier)] @use

[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @text
(comment) @comment
