(module
  (if_statement
    condition: (comparison_operator (identifier) @main.optional)
    (#eq? @main.optional "__name__")))

(import_statement name: [(dotted_name) @import (aliased_import name: (dotted_name) @import)])
(import_from_statement module_name: (_) @import)
(import_from_statement
  module_name: (_) @owner
  name: [(dotted_name) @member (aliased_import name: (dotted_name) @member)])
(import_from_statement module_name: (_) @owner (wildcard_import) @member)
(attribute object: (identifier) @owner attribute: (identifier) @member)

(module
  [
    (function_definition name: (identifier) @definition)
    (class_definition name: (identifier) @definition)
    (decorated_definition definition: (_ name: (identifier) @definition))
  ])
(call function: (identifier) @use)
(module
  (expression_statement) @action
  (#match? @action "^(print|main|unittest[.]main)[(]|^[^\"']*\\binput[(]"))

(string) @text
(comment) @comment
