// A decision beside the most alike one of another cell or model, as a difference.
"use strict";

const RUNS_SEARCHED = 30;
const DIFF_MILLISECONDS = 300; // past it, a passage is shown as replaced whole

/** Lines first, then the words within changed lines. */
function difference(before, after) {
  const limit = { timeout: DIFF_MILLISECONDS };
  const replaced = (old, now) => [
    { removed: true, value: old },
    { added: true, value: now },
  ];
  const lines = libraries.diffLines(before, after, limit) ?? replaced(before, after);
  const parts = [];
  for (let index = 0; index < lines.length; index++) {
    const [part, next] = [lines[index], lines[index + 1]];
    if (part.removed && next?.added) {
      const words = libraries.diffWordsWithSpace(part.value, next.value, limit);
      parts.push(words ? phrases(words) : [part, next]);
      index++;
    } else parts.push(part);
  }
  const tag = (part) => (part.added ? "ins" : part.removed ? "del" : "span");
  return parts
    .flat()
    .filter((part) => part.value)
    .map((part) => el(tag(part), null, verbatim(part.value)));
}

/** Joins changes that only a space divides, so that a rewritten phrase reads as one. */
function phrases(words) {
  const parts = [];
  for (const word of words) {
    const inChange = parts.at(-1)?.added;
    if (!word.added && !word.removed && !(inChange && word.value === " ")) {
      parts.push(word);
      continue;
    }
    if (!inChange) parts.push({ removed: true, value: "" }, { added: true, value: "" });
    if (!word.added) parts.at(-2).value += word.value;
    if (!word.removed) parts.at(-1).value += word.value;
  }
  return parts;
}

const [IDENTICAL, SAME_TASK, ALIKE, UNLIKE] = [0, 1, 2, 3];
const isQuestions = (run) => study.cells[run.task.cell].isQuestions;

/** How alike two decisions are. Only those that are not UNLIKE have their choices compared. */
function likeness(run, row, theirs, other) {
  if (other.user === row.user) return other.system === row.system ? IDENTICAL : SAME_TASK;
  const facedTheSame =
    !(isQuestions(run) || isQuestions(theirs)) &&
    other.role === row.role &&
    other.facing === row.facing &&
    (!isAimed(run, row) || (other.player === row.player && other.other === row.other));
  return facedTheSame ? ALIKE : UNLIKE;
}

/** As [run, decision]: the most alike, and of those the nearest in round and player. */
async function counterpart(task, run, row) {
  let [best, least] = [[], Infinity];
  for (let step = 0; step < Math.min(task.runs, RUNS_SEARCHED); step++) {
    const theirs = await openRun(task, (run.number + step) % task.runs);
    for (const other of theirs.rows.filter((other) => other.user != null)) {
      const distance =
        1e9 * likeness(run, row, theirs, other) +
        1e8 * (other.role !== row.role) +
        1e6 * step +
        2 * Math.abs(other.round - row.round) +
        (other.player !== row.player);
      if (distance < least) [best, least] = [[theirs, other], distance];
    }
    // A further run can hold the same prompt only if both cells have the same words.
    const enough = theirs.about.prompts === run.about.prompts ? IDENTICAL : ALIKE;
    if (least === Infinity || least < 1e9 * (enough + 1)) break;
  }
  return best;
}

/** The runs that a comparison starts on: the baseline, or else the nearest kin of this cell. */
function relatedTo(task, model) {
  const stem = (cell) => cell.replace(/[-+].*/, "");
  const { game, isQuestions } = study.cells[task.cell];
  const others = study.tasks.filter((other) => other !== task);
  const theirs = others.filter((other) => other.model === (model ?? task.model));
  const kin = (other) => other.cell.replace(/-[^-]*$/, "") === task.cell.replace(/-[^-]*$/, "");
  return [
    theirs.find((other) => other.cell === task.cell),
    theirs.find((other) => other.cell === task.baseline),
    theirs.find(kin),
    isQuestions && !model && others.find((other) => other.cell === task.cell),
    theirs.find((other) => stem(other.cell) === stem(task.cell)),
    theirs.find((other) => study.cells[other.cell].game === game),
    task,
  ].find(Boolean);
}

function flattened(value, path = "") {
  if (!value || typeof value !== "object" || Array.isArray(value))
    return [[path, JSON.stringify(value)]];
  return Object.entries(value).flatMap(([key, inner]) =>
    flattened(inner, path ? `${path}.${key}` : key),
  );
}

function settingsOf(run, row) {
  const about = { ...run.about, ...run.about.members?.[row.member] };
  const { rules, apparatus, decoding, format, strategy = {} } = about;
  const { source, revision, quantisation, checksum, adapter } = about.weights ?? {};
  const { schedule, device, request = {} } = about.engine ?? {};
  const weights = { source, revision, quantisation, adapter, checksum: checksum?.slice(0, 12) };
  const engine = { schedule, device, request };
  return new Map(flattened({ weights, decoding, format, rules, apparatus, strategy, engine }));
}

function changedSettings(before, after) {
  const keys = distinct([...before.keys(), ...after.keys()]).filter(
    (key) => before.get(key) !== after.get(key),
  );
  const change = (key) => [
    el("del", null, before.get(key) ?? "–"),
    " ",
    el("ins", null, after.get(key) ?? "–"),
  ];
  return facts(keys.map((key) => [key, change(key)]));
}

function comparePanel(run) {
  const [{ task }, element] = [run, el("div")];
  const game = (cell) => study.cells[cell].game;
  let latest;

  async function update(row) {
    const chosen = taskOf(address.with_model ?? task.model, address.with);
    const other = chosen ?? relatedTo(task, address.with_model);
    const { model } = other;
    const played = study.tasks.filter((other) => other.model === model).map((other) => other.cell);
    const cells = played.filter((cell) => game(cell) === game(task.cell) || cell === task.baseline);
    const models = study.tasks
      .filter(({ cell }) => game(cell) === game(task.cell))
      .map((t) => t.model);
    const named = (names) => distinct(names).map((name) => [name, name]);
    const controls = el(
      "div",
      { class: "controls" },
      menu("Against the cell", "with", named([...cells, other.cell]), other.cell, {
        with_model: model,
      }),
      menu("Of the model", "with_model", named(models), model),
    );
    const mine = (latest = {});
    const [theirs, match] = await counterpart(other, run, row);
    if (mine !== latest) return;
    if (row.user == null) fill(element, controls, promptOf(run, row));
    else if (!match)
      fill(element, controls, note("No model was asked there, so there is nothing to compare."));
    else fill(element, controls, comparison(theirs, match, run, row));
  }
  return { element, update };
}

function comparison(theirs, match, run, row) {
  const [before, after] = [promptText(theirs, match), promptText(run, row)];
  const side = (tag, { task, number }, decision) =>
    el(
      "div",
      null,
      el("h3", null, el(tag, null, `${task.model}, ${task.cell}`)),
      note(
        link(
          { ...placeOf(task), run: number, at: decision.index },
          `Run ${number}, decision ${decision.index}`,
        ),
        `: ${momentOf(decision)}`,
      ),
      distribution(decision, false),
    );
  const alike = likeness(run, row, theirs, match);
  const [words, value] = faced(run, row);
  const what = value == null || isQuestions(run) ? null : words.toLowerCase();
  const unmatched = [
    `No decision found in ${theirs.task.cell} `,
    what ? [`faced the same (${what}: `, value, ")"] : "was asked the same",
    ", so the choices are not compared. The prompt below is the nearest.",
  ];
  const pairing = [
    "The two decisions were given the same messages.",
    "The two decisions were given the same task, under different personas.",
    `No decision with the same prompt was found. This is the nearest in the same role${
      what ? ` and with the same ${what === "responds to" ? "number before it" : what}` : ""
    }, so the histories may differ too.`,
  ][alike];
  return [
    alike === UNLIKE
      ? el("p", { class: "fault" }, unmatched)
      : el("div", { class: "sides" }, side("del", theirs, match), side("ins", run, row)),
    pairing && el("p", { class: "note pairing" }, pairing),
    changedSettings(settingsOf(theirs, match), settingsOf(run, row)),
    el("h3", null, before === after ? "The prompts are the same" : "The prompts' difference"),
    el("pre", { id: "difference" }, difference(before, after)),
  ];
}
