(call_expression
  function: [(identifier) (import)] @_function
  arguments: (arguments . (string (string_fragment) @import))
  (#any-of? @_function "require" "import")
  (#match? @import "^[.]"))
(import_statement source: (string (string_fragment) @import) (#match? @import "^[.]"))
(export_statement source: (string (string_fragment) @import) (#match? @import "^[.]"))

[(string) (template_string) (regex)] @text
[(comment) (hash_bang_line)] @comment
