
; This adds to c.scm. A file that defines a method counts as defining its class.
(function_declarator declarator: (qualified_identifier scope: (namespace_identifier) @definition))
(class_specifier name: (type_identifier) @use)
(struct_specifier name: (type_identifier) @use)
(call_expression function: (qualified_identifier name: (identifier) @use))
(namespace_definition name: (namespace_identifier) @use)

(raw_string_literal) @text
(template_argument_list ["<" ">"] @bracket)
(template_parameter_list ["<" ">"] @bracket)
