// Loading the record: scripts under data/ call `receive`, and hold the run files as they are.
"use strict";

const FORMAT_VERSION = 1;
const arrived = new Map();
const dataPath = { createScriptURL: (name) => `data/${encodeURIComponent(name)}.js` };
const dataPolicy = window.trustedTypes?.createPolicy("data", dataPath) ?? dataPath;
let study;

function receive(version, name, content) {
  if (version === FORMAT_VERSION) arrived.set(name, content);
}

/** Remembers the last few results, so that a search of a whole study needs little memory. */
function recent(size, work) {
  const kept = new Map();
  return (key, ...rest) => {
    const result = kept.get(key) ?? work(key, ...rest);
    kept.delete(key);
    kept.set(key, result);
    if (kept.size > size) kept.delete(kept.keys().next().value);
    result.catch(() => kept.delete(key));
    return result;
  };
}

const load = recent(12, async (name) => {
  const script = document.createElement("script");
  await new Promise((done) => {
    script.onload = script.onerror = done;
    script.src = dataPolicy.createScriptURL(name);
    document.head.append(script);
  });
  script.remove();
  const content = arrived.get(name);
  if (arrived.delete(name)) return content;
  throw new Error(
    `data/${name}.js is missing or damaged. Copy the explorer's whole folder, or make it again ` +
      "with `snakemake explorer --force`.",
  );
});

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

function unzipped(base64) {
  const stream = new Blob([bytesOf(base64)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

const decoded = recent(4, async (_, task, number) => {
  const { runs, frames, society, situations } = await load(task.id);
  const { name, parquet, prompts } = (await load(`${task.id}-${runs[number].chunk}`))[number];
  const file = bytesOf(parquet).buffer;
  const metadata = libraries.parquetMetadata(file);
  const compressors = { ZSTD: (input, size) => libraries.decompress(input, new Uint8Array(size)) };
  const rows = await libraries.parquetReadObjects({ file, metadata, compressors });
  const provenance = metadata.key_value_metadata.find(({ key }) => key === "silica").value;
  // A seed has more digits than a JavaScript number keeps.
  const about = JSON.parse(provenance.replace(/(?<="seed": )\d+/g, '"$&"'));
  const whole = prompts ? await unzipped(prompts) : {};
  const measures = runs[number].measures;
  return {
    task,
    number,
    name,
    file,
    rows: described(labelled(rows), study.cells[task.cell], situations),
    about,
    frames,
    whole,
    society,
    measures,
  };
});

const openRun = (task, number) => decoded(`${task.id} ${number}`, task, number);
const taskOf = (model, cell) =>
  study.tasks.find((task) => task.model === model && task.cell === cell);

/** Adds what the record does not say: a situation, a survey's condition, and options' names. */
function described(rows, cell, situations) {
  for (const row of rows) {
    row.situation = situations?.[row.index];
    // A prediction uses the probabilities alone, so its draw means nothing.
    row.drawn = row.situation ? null : row.action;
    if (row.situation) row.choice = null;
    if (cell.survey && row.note) row.condition = JSON.parse(row.note).condition;
    const own = row.situation?.names ?? cell.survey?.[row.role];
    row.titles = row.names.map((name, place) => {
      const title = own?.[row.options[place]] ?? name;
      return title === name ? name : `${title} (${name})`;
    });
    if (own && row.choice) row.choice = row.titles[row.options.indexOf(row.action)];
    if (cell.faces[row.role] === "Right answer") row.right = row.facing;
  }
  return rows;
}

/** Adds `names` and `choice`. Where no model was asked, an option is named as it is elsewhere. */
function labelled(rows) {
  const known = new Map();
  for (const row of rows.filter((row) => row.labels?.length)) {
    if (!known.has(row.role)) known.set(row.role, new Map());
    row.labels.forEach((label, place) => known.get(row.role).set(row.options[place], label));
  }
  const only = known.size === 1 ? [...known.values()][0] : null;
  for (const row of rows) {
    const names = known.get(row.role) ?? only;
    row.options ??= [];
    row.names = row.labels?.length
      ? row.labels
      : row.options.map((o) => names?.get(o) ?? String(o));
    row.choice = row.names[row.options.indexOf(row.action)] ?? null;
  }
  return rows;
}
