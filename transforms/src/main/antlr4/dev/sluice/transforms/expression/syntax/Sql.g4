// SQL scalar expressions, with PostgreSQL's precedence.
grammar Sql;

options { caseInsensitive = true; }

whole: expression EOF;

expression
  : value                                                              # plain
  | value NOT? BETWEEN value AND value                                 # between
  | value NOT? IN '(' expression (',' expression)* ')'                 # in
  | value NOT? op=(LIKE | ILIKE) value (ESCAPE value)?                 # like
  | expression op=('=' | '<>' | '!=' | '<' | '<=' | '>' | '>=') expression # comparison
  | expression IS NOT? what=(NULL | TRUE | FALSE)                      # is
  | expression IS NOT? DISTINCT FROM expression                        # distinct
  | NOT expression                                                     # not
  | expression AND expression                                          # and
  | expression OR expression                                           # or
  ;

value
  : primary                                                            # single
  | value '::' type                                                    # shortCast
  | value '[' expression ']'                                           # index
  | value '.' field                                                    # member
  | op=('-' | '+') value                                               # sign
  | value AT_TIME_ZONE value                                           # atZone
  | value op='^' value                                                 # binary
  | value op=('*' | '/' | '%') value                                   # binary
  | value op=('+' | '-') value                                         # binary
  | value op=('||' | '->' | '->>' | '~' | '~*' | '!~' | '!~*') value   # binary
  ;

primary
  : STRING                                                             # text
  | ESCAPED_STRING                                                     # escapedText
  | NUMBER                                                             # number
  | what=(NULL | TRUE | FALSE)                                         # keyword
  | INTERVAL STRING                                                    # interval
  | NAME STRING                                                        # typedText
  | '(' expression ')'                                                 # group
  | CASE subject=expression? when+ (ELSE otherwise=expression)? END    # case
  | CAST '(' expression AS type ')'                                    # cast
  | EXTRACT '(' (NAME | STRING) FROM expression ')'                    # extract
  | POSITION '(' value IN value ')'                                    # position
  | SUBSTRING '(' value FROM value (FOR value)? ')'                    # substring
  | TRIM '(' side=(BOTH | LEADING | TRAILING) chars=value? FROM subject=expression ')' # trim
  | name '(' (star='*' | DISTINCT? expression (',' expression)*)? ')'  # call
  | (name | QUOTED)                                                    # column
  ;

when: WHEN expression THEN expression;

type: NAME NAME* ('(' NUMBER (',' NUMBER)? ')')?;

name: NAME | CAST | EXTRACT | POSITION | SUBSTRING | TRIM | INTERVAL | ESCAPE | FROM | FOR | END
  | BOTH | LEADING | TRAILING;

field: name | QUOTED | AND | OR | NOT | IS | IN | AS | NULL | TRUE | FALSE | BETWEEN | LIKE | ILIKE
  | CASE | WHEN | THEN | ELSE | DISTINCT;

AND: 'and'; AS: 'as'; BETWEEN: 'between'; BOTH: 'both'; CASE: 'case'; CAST: 'cast';
DISTINCT: 'distinct'; ELSE: 'else'; END: 'end'; ESCAPE: 'escape'; EXTRACT: 'extract';
FALSE: 'false'; FOR: 'for'; FROM: 'from'; ILIKE: 'ilike'; IN: 'in'; INTERVAL: 'interval'; IS: 'is';
LEADING: 'leading'; LIKE: 'like'; NOT: 'not'; NULL: 'null'; OR: 'or'; POSITION: 'position';
SUBSTRING: 'substring'; THEN: 'then'; TRAILING: 'trailing'; TRIM: 'trim'; TRUE: 'true'; WHEN: 'when';

AT_TIME_ZONE: 'at' [ \t\r\n]+ 'time' [ \t\r\n]+ 'zone';
ESCAPED_STRING: 'e\'' (~['\\] | '\\' . | '\'\'')* '\'';
NUMBER: ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ('e' [+-]? [0-9] [0-9]? [0-9]?)?;
STRING: '\'' (~'\'' | '\'\'')* '\'';
QUOTED: '"' (~'"' | '""')* '"';
NAME: LETTER (LETTER | [0-9])*;
fragment LETTER options { caseInsensitive = false; }: [a-zA-Z_\u00aa-\u2017\u2020-\uffff];
SPACE: ([ \t\r\n\u00a0]+ | '--' ~[\n]* | '/*' .*? '*/') -> skip;
OTHER: .;
