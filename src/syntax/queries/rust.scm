(source_file
  (function_item name: (identifier) @main.optional (#eq? @main.optional "main")))

(mod_item name: (identifier) @import.relative !body)
(attribute (identifier) @_name value: (string_literal) @include (#eq? @_name "path"))
(macro_invocation
  macro: (identifier) @_name
  (token_tree . (string_literal) @include)
  (#eq? @_name "include"))

[(string_literal) (raw_string_literal) (char_literal)] @text
[(line_comment) (block_comment)] @comment
(type_arguments ["<" ">"] @bracket)
(type_parameters ["<" ">"] @bracket)
