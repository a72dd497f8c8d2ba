// qfis: routines over integers and sequences, in the style of Eiffel. docs/qfis.md describes the language.
const PRECEDENCE = { clause: -1, quantifier: 0, not: 5, prefix: 9, postfix: 10 };

const INFIX = [
  [1, prec.left, ["iff"]],
  [2, prec.right, ["implies"]],
  [3, prec.left, ["or"]],
  [4, prec.left, ["and"]],
  [6, prec.left, ["=", "≐", "/=", "<", "<=", ">", ">="]],
  [7, prec.left, ["+", "-", "++", "∘"]],
  [8, prec.left, ["*", "//", "\\\\"]],
];

const KEYWORDS = `global predicate function axiom routine require modify local do ensure end if then elseif else from invariant
  until loop assert assume forall exist iff implies or and not old true false INTEGER SEQUENCE BOOLEAN`.split(/\s+/);

const list = (rule, separator = ",") => seq(rule, repeat(seq(separator, rule)));
const oneOf = (words) => (words.length > 1 ? choice(...words) : words[0]);
const terminated = (rule) => repeat1(seq(rule, optional(";")));

module.exports = grammar({
  name: "qfis",
  word: ($) => $.name,
  reserved: { global: () => KEYWORDS },
  extras: ($) => [/[ \t\r\n\f\uFEFF]/, $.comment],

  rules: {
    source_file: ($) => repeat(choice($.global, $.predicate, $.function, $.axiom, $.routine)),

    global: ($) => seq("global", $._variables),
    predicate: ($) => seq("predicate", $.name, $.parameters),
    function: ($) => seq("function", $.name, $.parameters, optional(seq(":", $.type))),
    axiom: ($) => seq("axiom", terminated($.clause)),
    routine: ($) =>
      seq(
        "routine",
        $.name,
        optional($.parameters),
        optional(seq(":", alias($.parameters, $.results))),
        repeat(choice($.require, $.modify, $.local)),
        "do",
        optional($.block),
        optional($.ensure),
        "end",
      ),

    parameters: ($) => seq("(", optional(list($.variable, choice(",", ";"))), ")"),
    _variables: ($) => repeat1(seq($.variable, optional(choice(",", ";")))),
    variable: ($) => seq($.name, optional(seq(":", $.type))),
    type: () => choice("INTEGER", "SEQUENCE", "BOOLEAN"),

    require: ($) => seq("require", terminated($.clause)),
    modify: ($) => seq("modify", list($.name)),
    local: ($) => seq("local", $._variables),
    ensure: ($) => seq("ensure", terminated($.clause)),
    invariant: ($) => seq("invariant", terminated($.clause)),
    clause: ($) => prec(PRECEDENCE.clause, seq(optional(seq($.label, ":")), $._expression)),

    block: ($) => terminated(choice($.assignment, $.element_assignment, $.call, $.check, $.if, $.loop)),
    assignment: ($) => seq(list($.name), ":=", $._expression),
    element_assignment: ($) => seq($.name, "[", $._expression, "]", ":=", $._expression),
    call: ($) => seq($.name, $._arguments),
    check: ($) => seq(choice("assert", "assume"), $.clause),
    if: ($) => seq("if", $.branch, repeat(seq("elseif", $.branch)), optional(seq("else", optional($.block))), "end"),
    branch: ($) => seq($._expression, "then", optional($.block)),
    loop: ($) => seq($.from, optional($.invariant), $.until, optional($.invariant), "loop", optional($.block), "end"),
    from: ($) => seq("from", optional($.block)),
    until: ($) => seq("until", $._expression),

    _expression: ($) =>
      choice(
        prec(PRECEDENCE.clause, $.name),
        $.integer,
        $.boolean,
        $.parenthesized,
        $.sequence,
        $.length,
        $.application,
        $.element,
        $.update,
        $.range,
        $.unary,
        $.binary,
        $.conditional,
        $.quantifier,
      ),
    boolean: () => choice("true", "false"),
    parenthesized: ($) => seq("(", $._expression, ")"),
    sequence: ($) => seq("[", optional(list($._expression)), "]"),
    length: ($) => seq("|", $._expression, "|"),
    application: ($) => prec(PRECEDENCE.postfix, seq($.name, $._arguments)),
    _arguments: ($) => seq("(", optional(list($._expression)), ")"),
    element: ($) => prec(PRECEDENCE.postfix, seq($._expression, "[", $._expression, "]")),
    update: ($) => prec(PRECEDENCE.postfix, seq($._expression, "[", $._expression, ":=", $._expression, "]")),
    range: ($) =>
      prec(PRECEDENCE.postfix, seq($._expression, choice("<<", "≪"), $._expression, ":", $._expression, choice(">>", "≫"))),
    unary: ($) =>
      choice(prec(PRECEDENCE.not, seq("not", $._expression)), prec(PRECEDENCE.prefix, seq(choice("-", "old"), $._expression))),
    binary: ($) =>
      choice(...INFIX.map(([level, side, operators]) => side(level, seq($._expression, oneOf(operators), $._expression)))),
    conditional: ($) => seq("if", $._expression, "then", $._expression, "else", $._expression, "end"),
    quantifier: ($) =>
      prec.right(PRECEDENCE.quantifier, seq(choice("forall", "exist"), list($.variable), "::", repeat($.trigger), $._expression)),
    trigger: ($) => seq("{", list($._expression), "}"),

    name: () => /[A-Za-z][A-Za-z0-9_]*\??/,
    label: () => /_[A-Za-z0-9_]+/,
    integer: () => /[0-9]+/,
    comment: () => /--[^\r\n]*/,
  },
});
