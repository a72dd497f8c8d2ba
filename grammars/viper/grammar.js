// The concrete syntax of Viper. The reader (server/src/languages/viper) takes a node's named children by position, and its
// first keyword or operator as its variant, so a rule that has two optional parts of one kind wraps them in rules of their own.

const PRECEDENCE = {
  // The body of a binder and the right side of a wand reach as far as they can.
  open: 1,
  conditional: 2,
  iff: 3,
  implies: 4,
  wand: 5,
  or: 6,
  and: 7,
  equality: 8,
  comparison: 9,
  sum: 10,
  product: 11,
  unary: 12,
  suffix: 13,
};

const RESERVED = `import define field function predicate method domain axiom adt returns requires ensures invariant decreases
  var if elseif else while label goto new inhale exhale assert assume refute fold unfold package apply quasihavoc quasihavocall
  true false null result none write wildcard epsilon acc perm old let in forall exists forperm unfolding applying asserting
  union intersection setminus subset range unique Int Bool Perm Rational Ref Seq Set Multiset Map`.split(/\s+/);

const list1 = (rule) => seq(rule, repeat(seq(",", rule)));
const list = (rule) => optional(list1(rule));
const terminated = (rule) => seq(rule, optional(";"));
const parenthesized = (rule) => seq("(", rule, ")");
const open = (...rules) => prec.right(PRECEDENCE.open, seq(...rules));
const suffix = (...rules) => prec(PRECEDENCE.suffix, seq(...rules));

module.exports = grammar({
  name: "viper",
  word: ($) => $.identifier,
  reserved: { global: () => RESERVED },
  extras: ($) => [/[ \t\r\n\f\uFEFF]/, $.comment],
  inline: ($) => [$._name, $._statement_name, $._ghost_operand],

  // Statements need no separator, and the words of the 2015 wand syntax are ordinary names elsewhere.
  conflicts: ($) => [
    [$._expression, $.call],
    [$._expression, $.ghost_operation],
    [$._expression, $.ghost_operation, $.call],
    [$._expression, $.macro_parameters],
    [$.invocation, $.call],
    [$.invocation, $._wand_call],
    [$.invocation, $.wand_declaration],
    [$.parenthesized, $._arguments],
    [$.named_type],
    [$.decreases],
  ],

  rules: {
    source_file: ($) => repeat($._declaration),

    _declaration: ($) =>
      seq(
        repeat($.annotation),
        choice($.function, $.method, terminated(choice($.import, $.macro, $.field, $.predicate, $.domain, $.adt))),
      ),

    annotation: ($) => seq("@", $.annotation_name, "(", list($.string), ")"),
    annotation_name: () => /[A-Za-z$_][A-Za-z0-9$_'.]*/,

    import: ($) => seq("import", choice($.string, $.library_path)),
    library_path: () => /<[^<>\r\n]*>/,

    macro: ($) => seq("define", $.identifier, optional($.macro_parameters), choice($.block, open($._expression))),
    macro_parameters: ($) => prec.dynamic(1, parenthesized(list($._name))),

    field: ($) => seq("field", list1($.binding)),
    predicate: ($) => seq("predicate", $.identifier, $.parameters, optional($.body)),
    function: ($) =>
      seq("function", $.identifier, $.parameters, ":", $._type, optional($.contract), optional(terminated($.body))),
    method: ($) =>
      seq("method", $.identifier, $.parameters, optional($.results), optional($.contract), optional(terminated($.block))),

    binding: ($) => seq($.identifier, ":", $._type),
    parameters: ($) => parenthesized(list($.binding)),
    results: ($) => seq("returns", parenthesized(list($.binding))),
    body: ($) => seq("{", $._expression, "}"),

    contract: ($) => repeat1(choice($.requires, $.ensures, $.decreases, ";")),
    requires: ($) => seq("requires", $._expression),
    ensures: ($) => seq("ensures", $._expression),
    invariant: ($) => seq("invariant", $._expression),
    decreases: ($) =>
      seq("decreases", choice($.star, seq(optional(choice($.underscore, list1($._expression))), optional($.condition)))),
    condition: ($) => seq("if", $._expression),
    star: () => "*",
    underscore: () => "_",

    domain: ($) =>
      seq(
        "domain",
        $.identifier,
        optional($.type_parameters),
        optional($.sorts),
        "{",
        repeat(seq(repeat($.annotation), terminated(choice($.domain_function, $.axiom)))),
        "}",
      ),
    type_parameters: ($) => seq("[", list($.identifier), "]"),
    sorts: ($) => seq("interpretation", parenthesized(list($.sort))),
    sort: ($) => seq($.identifier, ":", $.string),
    domain_function: ($) =>
      seq(optional("unique"), "function", $.identifier, $.signature, ":", $._type, optional(seq("interpretation", $.string))),
    signature: ($) => parenthesized(list(choice($.binding, $._type))),
    axiom: ($) => seq("axiom", optional($.identifier), $.body),

    adt: ($) =>
      seq(
        "adt",
        $.identifier,
        optional($.type_parameters),
        "{",
        repeat(terminated($.adt_constructor)),
        "}",
        optional($._derives),
      ),
    adt_constructor: ($) => seq(repeat($.annotation), $.identifier, $.parameters),
    _derives: ($) => seq("derives", "{", repeat(terminated($.derivation)), "}"),
    derivation: ($) => seq($.identifier, optional($.type_arguments), optional(seq("without", list1($.identifier)))),

    _type: ($) => choice($.primitive_type, $.collection_type, $.named_type),
    primitive_type: () => choice("Int", "Bool", "Perm", "Rational", "Ref"),
    collection_type: ($) => seq(choice("Seq", "Set", "Multiset", "Map"), $.type_arguments),
    named_type: ($) => seq($.identifier, optional($.type_arguments)),
    type_arguments: ($) => seq("[", list($._type), "]"),

    block: ($) => seq("{", repeat(seq(repeat($.annotation), terminated($._statement))), "}"),
    _statement: ($) =>
      choice(
        $.block,
        $.macro,
        $.variable_declaration,
        $.wand_declaration,
        $.assignment,
        $.invocation,
        $.command,
        $.package,
        $.havoc,
        $.if,
        $.while,
        $.label,
        $.goto,
      ),
    variable_declaration: ($) => seq("var", list1($.binding), optional(seq(":=", $._value))),
    wand_declaration: ($) => prec.dynamic(1, seq("wand", $.identifier, ":=", open($._expression))),
    assignment: ($) => seq(list1($._place), ":=", $._value),
    _value: ($) => choice($.new, open($._expression)),
    new: ($) => seq("new", parenthesized(choice($.star, list($.identifier)))),
    invocation: ($) => choice($._statement_name, $.call, alias($._wand_call, $.call)),
    command: ($) => seq(choice("inhale", "exhale", "assert", "assume", "refute", "fold", "unfold", "apply"), $._expression),
    package: ($) => prec.right(seq("package", $._expression, optional($.block))),
    havoc: ($) => seq(choice("quasihavoc", seq("quasihavocall", list1($.binding), "::")), $._expression),
    if: ($) => seq("if", $._branch, repeat(seq("elseif", $._branch)), optional(seq("else", $.block))),
    _branch: ($) => seq(parenthesized($._expression), $.block),
    while: ($) => seq("while", parenthesized($._expression), repeat(terminated(choice($.invariant, $.decreases))), $.block),
    label: ($) => seq("label", $.identifier, repeat($.invariant)),
    goto: ($) => seq("goto", $.identifier),

    // A statement starts with none of the tokens that could continue an expression, except for a parenthesis.
    _place: ($) =>
      choice(
        $._statement_name,
        $.call,
        alias($._wand_call, $.call),
        $.parenthesized,
        $.old,
        $.collection,
        alias($._place_member, $.member),
        alias($._place_index, $.index),
      ),
    _place_member: ($) => seq($._place, ".", $.identifier),
    _place_index: ($) => seq($._place, "[", $._subscript, "]"),

    _expression: ($) =>
      choice(
        $._name,
        $.integer,
        $.constant,
        $.parenthesized,
        $.annotated,
        $.unary,
        $.binary,
        $.conditional,
        $.call,
        $.member,
        $.index,
        $.builtin,
        $.collection,
        $.interval,
        $.size,
        $.old,
        $.let,
        $.quantifier,
        $.forperm,
        $.ghost_operation,
        $.inhale_exhale,
      ),
    constant: () => choice("true", "false", "null", "result", "none", "write", "wildcard", "epsilon"),
    parenthesized: ($) => parenthesized(seq($._expression, optional(seq(":", $._type)))),
    annotated: ($) => prec(PRECEDENCE.unary, seq($.annotation, $._expression)),
    unary: ($) => prec(PRECEDENCE.unary, seq(choice("!", "-"), $._expression)),
    binary: ($) => {
      const infix = (operator) => seq($._expression, operator, $._expression);
      return choice(
        prec.right(PRECEDENCE.iff, infix("<==>")),
        prec.right(PRECEDENCE.implies, infix("==>")),
        open(prec(PRECEDENCE.wand, seq($._expression, "--*")), $._expression),
        prec.right(PRECEDENCE.or, infix("||")),
        prec.right(PRECEDENCE.and, infix("&&")),
        prec.right(PRECEDENCE.equality, infix(choice("==", "!="))),
        prec.left(PRECEDENCE.comparison, infix($._comparison_operator)),
        prec.left(PRECEDENCE.sum, infix($._sum_operator)),
        prec.left(PRECEDENCE.product, infix($._product_operator)),
      );
    },
    _comparison_operator: () => choice("<", "<=", ">", ">=", "in"),
    _sum_operator: () => choice("+", "-", "++", "union", "intersection", "setminus", "subset"),
    _product_operator: () => choice("*", "/", "\\", "%"),
    conditional: ($) => prec.right(PRECEDENCE.conditional, seq($._expression, "?", $._expression, ":", $._expression)),

    // Only a parenthesis after a space may also start the next statement, so the usual call never makes the parser fork.
    call: ($) => seq($._name, $._arguments),
    _wand_call: ($) => seq(alias("wand", $.identifier), $._arguments),
    _arguments: ($) => seq(choice(token.immediate("("), "("), list($._expression), ")"),
    member: ($) => suffix($._expression, ".", $.identifier),
    index: ($) => suffix($._expression, "[", $._subscript, "]"),
    _subscript: ($) => choice($._expression, $.take, $.drop, $.slice, $.maplet),
    take: ($) => seq("..", $._expression),
    drop: ($) => seq($._expression, ".."),
    slice: ($) => seq($._expression, "..", $._expression),
    maplet: ($) => seq($._expression, ":=", $._expression),

    builtin: ($) =>
      choice(
        seq("acc", parenthesized(seq($._expression, optional(seq(",", $._expression))))),
        seq(choice("perm", "domain", "range"), parenthesized($._expression)),
      ),
    collection: ($) =>
      choice(
        seq(choice("Seq", "Set", "Multiset"), optional($.type_arguments), parenthesized(list($._expression))),
        seq("Map", optional($.type_arguments), parenthesized(list($.maplet))),
      ),
    interval: ($) => seq("[", $._expression, "..", $._expression, ")"),
    size: ($) => seq("|", $._expression, "|"),
    inhale_exhale: ($) => seq("[", $._expression, ",", $._expression, "]"),
    old: ($) => seq("old", optional(seq("[", $.identifier, "]")), parenthesized($._expression)),
    let: ($) => open("let", $.identifier, "==", parenthesized($._expression), "in", $._expression),
    quantifier: ($) => open(choice("forall", "exists"), list1($.binding), "::", repeat($.trigger), $._expression),
    trigger: ($) => seq("{", list($._expression), "}"),
    forperm: ($) => open("forperm", list1($.binding), "[", $._expression, "]", "::", $._expression),
    ghost_operation: ($) =>
      choice(
        open(choice("unfolding", "applying", "asserting"), $._ghost_operand, "in", $._expression),
        prec.dynamic(1, seq(choice("folding", "packaging"), $._ghost_operand, "in", open($._expression))),
      ),
    _ghost_operand: ($) => choice($._name, $.call, $.builtin, $.parenthesized),

    _name: ($) => choice($.identifier, alias(choice("folding", "packaging"), $.identifier)),
    _statement_name: ($) => choice($._name, alias("wand", $.identifier)),
    identifier: () => /[A-Za-z$_][A-Za-z0-9$_']*/,
    integer: () => /[0-9]+/,
    string: () => /"[^"\r\n]*"/,
    comment: () => token(choice(/\/\/[^\r\n]*/, /\/\*[^*]*\*+([^/*][^*]*\*+)*\//)),
  },
});
