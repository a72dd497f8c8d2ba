// The concrete syntax of PVL, and of the annotations in Java's comments. The reader (server/src/vercors) takes a node's named children
// by type and position, and its first keyword or operator as its variant. `Perm`, `held`, `Some` and the like are ordinary calls here.

const PRECEDENCE = {
  // The body of an unfolding reaches as far as it can.
  open: 1,
  conditional: 2,
  implies: 3,
  or: 4,
  and: 5,
  bitXor: 6,
  bitAnd: 7,
  equality: 8,
  comparison: 9,
  membership: 10,
  shift: 11,
  sum: 12,
  product: 13,
  prepend: 14,
  append: 15,
  unary: 16,
  suffix: 17,
};

const words = (text) => (text.includes(" ") ? choice(...text.split(" ")) : text);
const list1 = (rule) => seq(rule, repeat(seq(",", rule)));
const list = (rule) => optional(list1(rule));
const parenthesized = (...rules) => seq("(", ...rules, ")");
const braced = (...rules) => seq("{", ...rules, "}");
const suffix = (...rules) => prec.right(PRECEDENCE.suffix, seq(...rules));

module.exports = grammar({
  name: "pvl",
  word: ($) => $.identifier,
  extras: ($) => [/[ \t\r\n\f\uFEFF]/, $.comment],

  // A name may start a type or an expression, and `[p]` may be a sequence or the amount of what follows.
  conflicts: ($) => [
    [$.named_type, $._expression, $.call, $.adt_member],
    [$._expression, $.call, $.adt_member],
    [$.named_type, $._expression],
    [$._expression, $.call],
    [$.sequence, $.scaled],
  ],

  rules: {
    source_file: ($) => repeat(choice($.import, $._member, $.class, $.adt, $.enum, $.global_axiom, $.foreign)),

    import: ($) => seq("import", $.library_path, ";"),
    library_path: () => /<[^<>\s]+>/,
    class: ($) => seq(optional($._heading), "class", $.identifier, optional($.type_parameters), $.class_body),
    class_body: ($) => braced(repeat(choice($._member, $.constructor, $.run))),
    _member: ($) => choice($.field, $.method, ";"),
    _heading: ($) => choice(seq(alias($.member_contract, $.contract), repeat($.modifier)), repeat1($.modifier)),
    modifier: () => words("pure inline static final thread_local opaque ghost public private bip_annotation"),
    field: ($) => seq(optional($._heading), $._type, list1($.identifier), choice(";", $.definition)),
    // With `=` and an expression it is a function, or a predicate if its type is `resource`.
    method: ($) =>
      seq(
        optional($._heading),
        $._type,
        choice($.identifier, $.operator),
        optional($.type_parameters),
        $.parameters,
        choice($._body, $.definition),
      ),
    operator: () => choice("+", "right+"),
    definition: ($) => seq("=", $._expression, ";"),
    constructor: ($) => seq(optional($._heading), choice("constructor", $.identifier), $.parameters, $._body),
    run: ($) => seq(optional($._heading), "run", $._body),
    _body: ($) => choice($.block, ";"),
    type_parameters: ($) => seq("<", list1($.identifier), ">"),
    parameters: ($) => parenthesized(list($.parameter)),
    parameter: ($) => seq($._type, $.identifier),

    adt: ($) => seq("adt", $.identifier, optional($.type_parameters), braced(repeat(choice($.method, $.axiom)))),
    axiom: ($) => seq("axiom", $._expression, ";"),
    global_axiom: ($) => seq("axiom", $.identifier, braced($._expression)),
    enum: ($) => seq("enum", $.identifier, braced(list($.identifier), optional(","))),
    // Choreographies and raw SMT are recognised only to be refused.
    foreign: ($) =>
      choice(
        seq(optional($._heading), words("choreography seq_program model"), repeat($._foreign_text), $._foreign_block),
        seq(words("prover_type prover_function"), repeat($._foreign_text), ";"),
      ),
    _foreign_text: () => token(prec(-1, /[^{};\s]+/)),
    _foreign_block: ($) => braced(repeat(choice($._foreign_text, ";", $._foreign_block))),

    contract: ($) => repeat1($._clause),
    member_contract: ($) => repeat1(choice($._clause, alias($.method_invariant, $.clause))),
    method_invariant: ($) => seq("invariant", $._expression, ";"),
    _clause: ($) => choice($.clause, $.ghost_parameter, $.decreases, $.signals),
    clause: ($) =>
      seq(
        words("requires ensures context context_everywhere loop_invariant lock_invariant kernel_invariant modifies accessible"),
        list1($._expression),
        ";",
      ),
    ghost_parameter: ($) => seq(words("given yields"), $._type, $.identifier, ";"),
    decreases: ($) => seq("decreases", choice($.assumed, list($._expression)), ";"),
    signals: ($) => seq("signals", parenthesized($.identifier, repeat(seq(".", $.identifier)), $.identifier), $._expression, ";"),
    assumed: () => "assume",

    _type: ($) => choice($._element_type, $.array_type),
    _element_type: ($) => choice($.primitive_type, $.collection_type, $.named_type),
    primitive_type: () => words("int boolean bool void resource frac zfrac rational process string char float32 float64"),
    collection_type: ($) => seq(words("seq set bag map option tuple either pointer"), $.type_arguments),
    named_type: ($) => prec.right(seq($.identifier, optional($.type_arguments))),
    array_type: ($) => seq($._type, $.dimension),
    dimension: ($) => seq("[", optional($._expression), "]"),
    type_arguments: ($) => seq("<", list1($._type), ">"),

    block: ($) => braced(repeat($._statement)),
    _statement: ($) =>
      choice(
        $.block,
        seq($._simple, ";"),
        ";",
        $.command,
        $.cut,
        $.return,
        $.jump,
        $.label,
        $.package,
        $.if,
        $.while,
        $.for,
        $.ghost,
        $.extract,
        $.frame,
        $._region,
        $.barrier,
        $.invariant,
        $.atomic,
        $.send,
      ),
    _simple: ($) => choice($.declaration, $.assignment, $.increment, $.evaluation),
    declaration: ($) => seq($._type, list1($.declarator)),
    declarator: ($) => seq($.identifier, optional(seq("=", $._expression))),
    assignment: ($) => seq($._expression, words("= += -= *= /= %="), $._expression),
    increment: ($) => prec(PRECEDENCE.append, seq($._expression, words("++ --"))),
    evaluation: ($) => $._expression,
    command: ($) =>
      seq(
        words("assert assume inhale exhale refute fold unfold apply lock unlock wait notify fork join commit throw"),
        $._expression,
        ";",
      ),
    // A block needs no semicolon after it.
    cut: ($) =>
      seq(
        "assert",
        $._expression,
        "by",
        repeat(seq(choice($.block, $._expression), "so")),
        choice($.block, seq($._expression, ";")),
      ),
    // A `then` straight after a call starts its ghost arguments, so such a value needs parentheses.
    return: ($) => seq("return", optional(seq($._expression, optional(seq("then", $.block)))), ";"),
    jump: ($) => seq("goto", $.identifier, ";"),
    label: ($) => seq(optional($.contract), "label", $.identifier, ";"),
    package: ($) => seq("package", $._expression, $._body),
    if: ($) => prec.right(seq("if", parenthesized(choice($._expression, $.star)), $.branch, optional(seq("else", $.branch)))),
    branch: ($) => $._statement,
    while: ($) => seq(optional($.contract), "while", parenthesized($._expression), $.branch),
    for: ($) =>
      seq(
        optional($.contract),
        "for",
        parenthesized(choice($.iterator, seq(optional($.start), ";", optional($.condition), ";", optional($.step)))),
        $.branch,
      ),
    start: ($) => choice($.declaration, list1(choice($.assignment, $.increment, $.evaluation))),
    condition: ($) => $._expression,
    step: ($) => list1(choice($.assignment, $.increment, $.evaluation)),
    ghost: ($) => seq("ghost", $.branch),
    extract: ($) => seq("extract", $.branch),
    frame: ($) => seq("frame", optional($.contract), $.block),
    send: ($) => choice(seq("send", $.identifier, ",", $.integer, ":", $._expression, ";"), seq("recv", $.identifier, ";")),

    _region: ($) => choice($.par, $.region),
    region: ($) => seq(words("parallel sequential"), braced(repeat($._region))),
    par: ($) => prec.right(seq(words("par vec"), $.threads, repeat(seq("and", $.threads)))),
    threads: ($) => seq(optional($.identifier), optional(parenthesized(list($.iterator))), optional($.contract), $.block),
    iterator: ($) => seq($._type, $.identifier, "=", $._expression, "..", $._expression),
    barrier: ($) =>
      seq(
        "barrier",
        parenthesized($.identifier, optional(seq(";", list1($.identifier)))),
        choice(braced($.contract), seq(optional($.contract), $.block)),
      ),
    invariant: ($) => seq("invariant", $.identifier, parenthesized($._expression), $.block),
    atomic: ($) => seq("atomic", parenthesized(list1($.identifier)), $.block),

    _expression: ($) =>
      choice(
        $.identifier,
        $.integer,
        $.text,
        $.constant,
        $.parenthesized,
        $.unary,
        $.binary,
        $.cast,
        $.instanceof,
        $.conditional,
        $.call,
        $.new,
        $.new_array,
        $.member,
        $.index,
        $.builtin,
        $.old,
        $.collection,
        $.comprehension,
        $.sequence,
        $.set,
        $.empty,
        $.range,
        $.size,
        $.scaled,
        $.let,
        $.quantifier,
        $.forperm,
        $.trigger,
        $.unfolding,
        $.reveal,
        $._reveal_as_name,
      ),
    constant: () => words("true false null this none write read None \\result"),
    // With two expressions it is a pair.
    parenthesized: ($) => parenthesized(list1($._expression)),
    unary: ($) => prec(PRECEDENCE.unary, seq(words("! - ¬ ~"), $._expression)),
    binary: ($) => {
      const infix = (operators) => seq($._expression, words(operators), $._expression);
      return choice(
        prec.right(PRECEDENCE.implies, infix("==> -* ⇒ ⟹")),
        prec.left(PRECEDENCE.or, infix("|| ∨")),
        prec.left(PRECEDENCE.and, infix("&& ** ∧ ∗")),
        prec.left(PRECEDENCE.bitXor, infix("^")),
        prec.left(PRECEDENCE.bitAnd, infix("&")),
        prec.left(PRECEDENCE.equality, infix("== != ≠")),
        prec.left(PRECEDENCE.comparison, infix("< <= > >= ≤ ≥")),
        prec.left(PRECEDENCE.membership, infix("in \\in \\memberof ∈")),
        prec.left(PRECEDENCE.shift, infix("<< >> >>>")),
        prec.left(PRECEDENCE.sum, infix("+ -")),
        prec.left(PRECEDENCE.product, infix("* / % \\")),
        prec.right(PRECEDENCE.prepend, infix("::")),
        prec.left(PRECEDENCE.append, infix("++")),
      );
    },
    // `(a) - b` is a difference.
    cast: ($) => prec.dynamic(-1, seq("(", choice($.primitive_type, $.named_type), ")", prec(PRECEDENCE.unary, $._operand))),
    instanceof: ($) => prec.left(PRECEDENCE.comparison, seq($._expression, "instanceof", $.identifier)),
    conditional: ($) => prec.right(PRECEDENCE.conditional, seq($._expression, "?", $._expression, ":", $._expression)),

    call: ($) =>
      prec.right(
        seq(
          choice($.identifier, $._reveal_as_name, $.member, $.adt_member),
          choice($.arguments, prec.dynamic(1, seq($.type_arguments, $.arguments))),
          repeat($.ghost_arguments),
        ),
      ),
    // `reveal` is a keyword only before a name.
    reveal: ($) => prec(1, seq("reveal", alias($._revealed, $.call))),
    _revealed: ($) =>
      prec.right(seq(choice($.identifier, alias($._revealed_member, $.member)), $.arguments, repeat($.ghost_arguments))),
    _revealed_member: ($) => seq($.identifier, ".", $.identifier),
    _reveal_as_name: ($) => alias("reveal", $.identifier),
    adt_member: ($) => seq($.identifier, $.type_arguments, ".", $.identifier),
    arguments: ($) => parenthesized(list($._expression)),
    ghost_arguments: ($) => seq(words("given yields with then"), braced(repeat(seq($.ghost_argument, optional(words(", ;")))))),
    ghost_argument: ($) => seq($.identifier, "=", $._expression),
    new: ($) => suffix("new", $.named_type, $.arguments, repeat($.ghost_arguments)),
    new_array: ($) => suffix("new", $._element_type, $._dimensions),
    _dimensions: ($) => suffix($.dimension, optional($._dimensions)),
    member: ($) => suffix($._expression, words(". ?."), $.identifier),
    index: ($) => suffix($._expression, "[", choice($._expression, $.star, $.take, $.drop, $.slice, $.maplet), "]"),
    star: () => "*",
    take: ($) => seq("..", $._expression),
    drop: ($) => seq($._expression, ".."),
    slice: ($) => seq($._expression, "..", $._expression),
    maplet: ($) => seq($._expression, "->", $._expression),

    builtin: ($) => prec.right(seq($.builtin_name, optional($.arguments))),
    builtin_name: () => /\\[a-z_]+/,
    old: ($) => seq("\\old", optional(seq("[", $.identifier, "]")), parenthesized($._expression)),
    collection: ($) => seq($.collection_type, braced(choice(list($._expression), list1($.maplet)))),
    comprehension: ($) => seq($.collection_type, braced($._expression, "|", list1($.selector), ";", $._expression)),
    selector: ($) => seq($._type, $.identifier, optional(seq("<-", $._expression))),
    sequence: ($) => seq("[", list1($._expression), "]"),
    set: ($) => seq(words("{ b{"), list1($._expression), "}"),
    empty: ($) => choice(seq("[t:", $._type, "]"), seq(words("{t: b{t:"), $._type, "}")),
    range: ($) => choice(seq("[", $._expression, "..", $._expression, "]"), braced($._expression, "..", $._expression)),
    size: ($) => seq("|", $._expression, "|"),
    scaled: ($) => prec.dynamic(-1, seq("[", $._expression, "]", prec(PRECEDENCE.unary, $._operand))),
    _operand: ($) => prec(PRECEDENCE.unary, $._expression),
    let: ($) => parenthesized("\\let", $._type, $.identifier, "=", $._expression, ";", $._expression),
    quantifier: ($) =>
      parenthesized(
        words("\\forall \\forall* \\exists \\sum \\product ∀ ∀* ∃ ∑"),
        list1(choice($.parameter, $.iterator)),
        ";",
        $._expression,
        optional(seq(";", $._expression)),
      ),
    forperm: ($) => parenthesized("\\forperm", list1($.parameter), "\\in", $._expression, ";", $._expression),
    trigger: ($) => seq($.trigger_start, $._expression, ":}"),
    trigger_start: () => /\{:<*([0-9]*:)?/,
    unfolding: ($) => prec.right(PRECEDENCE.open, seq(words("unfolding \\unfolding \\Unfolding"), $._unfolded, $._expression)),
    _unfolded: ($) => prec(PRECEDENCE.suffix, seq(choice($.call, $.scaled, $.parenthesized), words("in \\in"))),

    identifier: () => /[A-Za-z_][A-Za-z0-9_]*|`[^`\r\n]+`/,
    integer: () => /(0[xX][0-9a-fA-F]+|[0-9]+)[lL]?/,
    text: () => /"([^"\\\r\n]|\\.)*"|'([^'\\\r\n]|\\.)'|[0-9]+\.[0-9]+f?/,
    // `[/expect ...]` and `[/end]` are marks for VerCors's own tests, and mean nothing to a proof.
    comment: () => token(choice(/\/\/[^\r\n]*/, /\/\*[^*]*\*+([^/*][^*]*\*+)*\//, /\[\/(expect[^\]\r\n]*|end)\]/)),
  },
});
