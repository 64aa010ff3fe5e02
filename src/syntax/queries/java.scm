(method_declaration
  type: (void_type)
  name: (identifier) @main.optional
  parameters: (formal_parameters) @_parameters
  (#eq? @main.optional "main")
  (#match? @_parameters "^\\(\\s*\\)$|^[^,]*String[^,]*$"))

(package_declaration [(identifier) (scoped_identifier)] @package) @statement
(import_declaration [(identifier) (scoped_identifier)] @import) @statement

[
  (class_declaration name: (identifier) @class.name)
  (interface_declaration name: (identifier) @class.name)
  (enum_declaration name: (identifier) @class.name)
  (record_declaration name: (identifier) @class.name)
] @class
(program
  [
    (class_declaration name: (identifier) @definition)
    (interface_declaration name: (identifier) @definition)
    (enum_declaration name: (identifier) @definition)
    (record_declaration name: (identifier) @definition)
    (annotation_type_declaration name: (identifier) @definition)
  ])
(program
  [
    (class_declaration (modifiers "public") name: (identifier) @class.public)
    (interface_declaration (modifiers "public") name: (identifier) @class.public)
    (enum_declaration (modifiers "public") name: (identifier) @class.public)
    (record_declaration (modifiers "public") name: (identifier) @class.public)
    (annotation_type_declaration (modifiers "public") name: (identifier) @class.public)
  ])
[(identifier) (type_identifier)] @use

[(string_literal) (character_literal)] @text
[(line_comment) (block_comment)] @comment
(type_arguments ["<" ">"] @bracket)
(type_parameters ["<" ">"] @bracket)
