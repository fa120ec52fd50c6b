// The scalar part of Symfony's expression language, with its precedence.
grammar Symfony;

whole: expression EOF;

expression
  : STRING                                                             # text
  | NUMBER                                                             # number
  | what=(NULL | TRUE | FALSE)                                         # keyword
  | (owner=NAME '.')? function=NAME '(' (expression (',' expression)*)? ')' # call
  | name=(NAME | VARIABLE | 'starts' | 'ends' | 'with' | 'contains' | 'matches') # name
  | '(' expression ')'                                                 # group
  | op=('-' | '+') expression                                          # sign
  | <assoc=right> expression op='**' expression                        # arithmetic
  | expression op=('*' | '/' | '%') expression                         # arithmetic
  | (NOT | '!') expression                                             # not
  | expression '~' expression                                          # concatenation
  | expression op=('+' | '-') expression                               # arithmetic
  | expression op=('==' | '!=' | '<' | '<=' | '>' | '>=') expression   # comparison
  | expression op=('===' | '!==') expression                           # identity
  | expression NOT? 'in' '[' (expression (',' expression)* ','?)? ']'  # in
  | expression NOT? 'in' (range | '(' range ')')                       # inRange
  | expression 'matches' STRING                                        # matches
  | expression (op=('starts' | 'ends') 'with' | op='contains') expression # search
  | expression ('and' | '&&') expression                               # and
  | expression ('or' | '||') expression                                # or
  | <assoc=right> expression '??' expression                           # coalesce
  | <assoc=right> expression '?' then=expression? ':' otherwise=expression # choice
  | <assoc=right> expression '?' then=expression                       # choice
  ;

range: bound '..' bound;
bound: '-'? NUMBER;

NOT: 'not';
NULL: 'null' | 'NULL';
TRUE: 'true' | 'TRUE';
FALSE: 'false' | 'FALSE';
NUMBER: ([0-9]+ ('.' [0-9]+)? | '.' [0-9]+) ([eE] [+-]? [0-9] [0-9]? [0-9]?)?;
STRING: '\'' (~['\\] | '\\' .)* '\'' | '"' (~["\\] | '\\' .)* '"';
VARIABLE: '{{' ' '* [a-zA-Z0-9_.-]+ ' '* '}}';
NAME: LETTER (LETTER | [0-9])*;
fragment LETTER: [a-zA-Z_\u00aa-\u2017\u2020-\uffff];
SPACE: [ \t\r\n\u00a0]+ -> skip;
OTHER: .;
