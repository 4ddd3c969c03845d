// From the address to a view.
"use strict";

const view = document.getElementById("view");
let opened; // the run on screen, if any
let showing; // a view that loads slowly must not replace a later one

const fault = (error) => el("p", { class: "fault", role: "alert" }, error.message);

function trail(task) {
  const steps = [[{}, "Transcripts"]];
  if (task) steps.push([{ model: task.model }, task.model], [placeOf(task), task.cell]);
  if (task && address.run)
    steps.push([{ ...placeOf(task), run: address.run }, `run ${address.run}`]);
  fill(
    document.getElementById("trail"),
    steps.map(([keys, text]) => link(keys, text)),
  );
  document.title = `${steps
    .slice(task ? 1 : 0)
    .map(([, text]) => text)
    .join(", ")} · ${study.title}`;
}

/** Lists are kept, so that Back finds their order, scrolling, focus and search results. */
const listOf = recent(10, async (_, task) => {
  const element = el("div", null, task ? await runsView(task) : cellsView());
  const boxes = [document.scrollingElement, ...element.querySelectorAll(".scroll, .hits")];
  let [places, focused] = [[[0, 0]], null];
  return {
    element,
    leave() {
      places = boxes.map((box) => [box.scrollLeft, box.scrollTop]);
      focused = document.activeElement.closest("a");
    },
    update() {
      element.querySelector(".scroll")?.dispatchEvent(new Event("arrange"));
    },
    enter() {
      focused?.focus();
      places.forEach((place, at) => boxes[at].scrollTo(...place));
      element.querySelector(".search")?.dispatchEvent(new Event("resume"));
      // The controls still show the change that led away from here.
      for (const control of element.querySelectorAll("[name]")) control.value = address[control.name] ?? "";
    },
  };
});

async function viewOf(task) {
  if (!task || !address.run) return listOf(linkTo({ ...address, sort: null }), task);
  if (!/^\d+$/.test(address.run) || +address.run >= task.runs) {
    throw new Error(
      `${task.model} has no run ${address.run} of ${task.cell}; they go from 0 to ${task.runs - 1}.`,
    );
  }
  if (opened?.run && isAddressed(opened.run)) return opened;
  return runView(await openRun(task, +address.run));
}

async function show() {
  const mine = (showing = {});
  view.setAttribute("aria-busy", true);
  try {
    study ??= await load("study");
    fill(document.getElementById("notice"), study.notice).hidden = !study.notice;
    const task = taskOf(address.model, address.cell);
    trail(task);
    document.getElementById("report").href = wayBack();
    const next = await viewOf(task);
    if (mine !== showing) return;
    const focused = document.activeElement.name;
    if (next !== opened) {
      opened?.leave?.();
      fill(view, (opened = next).element);
      next.enter?.();
    }
    await next.update?.();
    // Controls are rebuilt from the address, and whoever was using one goes on with it.
    if (focused) document.getElementsByName(focused)[0]?.focus();
  } catch (error) {
    if (mine !== showing) return;
    opened = null;
    fill(view, fault(error));
  }
  if (mine === showing) view.setAttribute("aria-busy", false);
}

addEventListener("keydown", (event) => {
  const inControl = event.target.matches("input, select") && event.key.startsWith("Arrow");
  const typing = event.target.matches("[type=search]");
  if (typing && event.key === "Escape") {
    event.preventDefault(); // which would clear the search
    event.target.blur();
  }
  // Some keyboards need AltGr or Option for the brackets.
  if (
    typing ||
    inControl ||
    event.metaKey ||
    ((event.ctrlKey || event.altKey) && !"[]".includes(event.key))
  )
    return;
  if (event.key === "/") document.getElementsByName("q")[0]?.focus();
  else if (!opened?.press?.(event.key)) return;
  event.preventDefault();
});
document.getElementById("skip").addEventListener("click", () => view.focus());
history.scrollRestoration = "manual";
addEventListener("hashchange", readAddress);
readAddress();
