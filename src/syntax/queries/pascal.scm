; A program need not start with the word `program`, so every file is one unless it is a unit.
(root) @main
(kUnit) @library

(unit (moduleName) @definition)
(declUses (moduleName) @import)
((pp) @include (#match? @include "^[{][$](?i:i|include)\\s"))

(literalString) @text
[(comment) (pp)] @comment
