// One decision: what was answered, from which distribution, and the exact prompt.
"use strict";

const LIKELIEST = 10; // options shown at once; the rest are one click away
const EXACT = [
  "The exact text before the reply",
  "Grey: the model's chat template. Blue: the start of the reply, written for the model.",
];
const SERVED = [
  "The messages sent to the server",
  "The server applied a chat template of its own, which is not recorded. Grey and blue text was not sent.",
];

function chance(value) {
  return value > 0 && value < 0.0005 ? value.toExponential(1).replace("-", "−") : value.toFixed(3);
}

function bars(row, places) {
  const people = row.situation?.people;
  const total = Object.values(people ?? {}).reduce((sum, count) => sum + count, 0);
  const track = (share, kind) =>
    el("span", { class: `track ${kind}` }, el("span", { style: { width: `${100 * share}%` } }));
  function line(place) {
    const [option, value] = [row.options[place], row.probabilities[place]];
    const count = people?.[option] ?? 0;
    return el(
      "div",
      { class: option === row.drawn && "drawn" },
      el(
        "code",
        null,
        verbatim(row.titles[place], !address.in && pattern()),
        option === row.right && el("b", { class: "right" }, " ✓ right"),
      ),
      track(value, "model"),
      el("data", { value, title: value }, chance(value)),
      people && [track(count / total, "people"), el("span", { class: "chose" }, figure(count))],
    );
  }
  const heads = ["", "The model's probability", `People, of ${figure(total)}`];
  return el(
    "div",
    { class: people ? "bars beside" : "bars" },
    people && el("div", { class: "heads" }, heads.map((head) => el("span", null, head))),
    places.map(line),
  );
}

/** The options stand as the prompt lists them, or else in the game's own order. */
function distribution(row, asListed = true) {
  if (!row.options.length) return null;
  if (row.agent === "model" && row.legal_mass == null && row.text != null && !row.invalid) {
    return note("The reply was generated and read, so no distribution was recorded.");
  }
  const fallback =
    row.invalid &&
    note("The reply could not be read. This is the fallback, not the model's choice.");
  const all = row.options.map((_, place) => place);
  if (!asListed) all.sort((a, b) => row.options[a] - row.options[b]);
  if (all.length <= LIKELIEST) return [fallback, bars(row, all)];
  const top = [...all]
    .sort((a, b) => row.probabilities[b] - row.probabilities[a])
    .slice(0, LIKELIEST);
  const some = all.filter((place) => top.includes(place) || row.options[place] === row.drawn);
  const rest = el(
    "details",
    null,
    el("summary", null, `All ${all.length} options`),
    bars(row, all),
  );
  return [fallback, bars(row, some), rest];
}

function flagsOf(row) {
  const held = Object.values(FLAGS).filter(({ holds }) => holds(row));
  return held.map(({ title }) => el("b", { class: "flag" }, title.toLowerCase()));
}

function promptOf(run, row) {
  if (row.user == null) {
    const why =
      row.agent === "rule" ? "the rules left one option" : `the strategy ${row.agent} decided`;
    return note(`No model was asked: ${why}.`);
  }
  const parts = contextOf(run, row);
  const words = address.in === "replies" ? null : pattern();
  if (parts) {
    const spans = parts.map(([kind, text]) => el("span", { class: kind }, verbatim(text, words)));
    const [heading, key] = run.about.engine?.schedule === "endpoint" ? SERVED : EXACT;
    return [el("h3", null, heading), el("pre", { id: "context" }, spans), note(key)];
  }
  return [
    messagesOf(run, row).map(([heading, text]) => [
      el("h3", null, heading),
      el("pre", { class: "message" }, verbatim(text, words)),
    ]),
    note(
      "This run has no one chat template, as in a mix of models, so these are the messages.",
    ),
  ];
}

/** Whether the decision is one of several that its player aims at different others in a round. */
function isAimed(run, row) {
  if (!run.aimed) {
    const [others, roles] = [new Map(), new Set()];
    for (const { round, player, role, other } of run.rows) {
      const key = `${round} ${player} ${role}`;
      if (others.has(key) && others.get(key) !== other) roles.add(role);
      others.set(key, other);
    }
    run.aimed = roles;
  }
  return run.aimed.has(row.role);
}

/** What the decision responds to, as [words, value]. */
function faced(run, row) {
  const words = study.cells[run.task.cell].faces[row.role] ?? "Responds to";
  if (row.condition != null) return ["Condition", row.condition ? verbatim(row.condition) : null];
  const option = /(action|answer)$/.test(words) && row.names[row.options.indexOf(row.facing)];
  return [words, row.facing == null ? null : option || figure(row.facing)];
}

function talkBefore(run, row) {
  const said = run.rows.filter((other) => other.round === row.round && other.role === "talker");
  const line = (talker) =>
    el("li", null, el("b", null, `Player ${talker.player}: `), verbatim(talker.text ?? ""));
  return (
    said.length > 0 && [
      el("h3", null, "This round's messages"),
      el("ul", { class: "messages" }, said.map(line)),
    ]
  );
}

function decisionPanel(run) {
  const element = el("div");
  function update(row) {
    const words = address.in === "prompts" ? null : pattern();
    const recorded = (name, text, id) =>
      text != null && [el("h3", null, name), el("pre", { id }, verbatim(text, words))];
    const number = (value) => (value == null ? null : figure(value));
    fill(
      element,
      facts([
        [
          row.invalid ? "Fallback" : "Chose",
          row.choice && el("code", null, verbatim(row.choice, row.invalid ? null : words)),
        ],
        ["Situation", row.situation && verbatim(row.situation.name)],
        ["Payoff", row.right == null ? number(row.payoff) : null],
        ["Legal mass", row.legal_mass == null ? null : chance(row.legal_mass)],
        [isAimed(run, row) ? "Aimed at" : "With", row.other == null ? null : `player ${row.other}`],
        faced(run, row),
        ["Decided by", row.agent === "model" ? (row.member ?? run.task.model) : spaced(row.agent)],
        ["Persona", row.persona == null ? null : `row ${row.persona} of the population`],
      ]),
      talkBefore(run, row),
      distribution(row),
      recorded("The model wrote", row.text, "written"),
      promptOf(run, row),
      recorded("The game's note", row.note),
    );
  }
  return { element, update };
}
