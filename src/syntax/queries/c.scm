; Any word `main` counts, since a syntax error or a macro must not hide it.
([(identifier) (type_identifier)] @main (#eq? @main "main"))
; A prototype, a parameter and a value start nothing.
(declaration declarator: (function_declarator declarator: (identifier) @main.not) . ";"
  (#eq? @main.not "main"))
(parameter_declaration declarator: (identifier) @main.not (#eq? @main.not "main"))
(binary_expression (identifier) @main.not (#eq? @main.not "main"))
; A library often has a test of its own under `#ifdef`.
(preproc_ifdef
  (function_definition declarator: (function_declarator declarator: (identifier) @main.optional))
  (#eq? @main.optional "main"))
(preproc_if
  (function_definition declarator: (function_declarator declarator: (identifier) @main.optional))
  (#eq? @main.optional "main"))

(function_definition
  declarator: (function_declarator declarator: (identifier) @_name)
  body: (compound_statement) @main.body
  (#eq? @_name "main"))
(function_definition
  type: (primitive_type) @main.void
  declarator: (function_declarator declarator: (identifier) @_name)
  (#eq? @main.void "void") (#eq? @_name "main"))
(declaration
  type: (primitive_type) @main.void
  declarator: (function_declarator declarator: (identifier) @_name)
  (#eq? @main.void "void") (#eq? @_name "main"))
((return_statement) @return.bare (#match? @return.bare "^return\\s*;"))

(function_definition
  declarator: [
    (function_declarator declarator: (identifier) @definition)
    (pointer_declarator declarator: (function_declarator declarator: (identifier) @definition))
    (pointer_declarator
      declarator: (pointer_declarator
        declarator: (function_declarator declarator: (identifier) @definition)))
  ])
(translation_unit
  (declaration
    declarator: (init_declarator
      declarator: [(identifier) @definition (_ declarator: (identifier) @definition)])))

(call_expression function: (identifier) @use)
(function_declarator declarator: (identifier) @use)
(declaration
  (storage_class_specifier) @_storage
  declarator: [(identifier) @use (_ declarator: (identifier) @use)]
  (#eq? @_storage "extern"))

(preproc_include path: [(string_literal) (system_lib_string)] @include)

[(string_literal) (char_literal) (system_lib_string)] @text
(comment) @comment
(preproc_arg) @macro
