// Only conveniences: the pages read the same without it.
function fit() {
  for (const box of document.querySelectorAll(".scroll")) {
    const wide = box.firstElementChild.offsetWidth > box.clientWidth + 1;
    box.classList.toggle("fits", !wide);
    box.previousElementSibling.hidden = !wide;
    box.tabIndex = wide ? 0 : -1;
  }
}
addEventListener("resize", fit);
fit();
// A pinned heading or column must not cover the link that has the focus, or a linked row.
function clearOfPins(node) {
  const box = node?.closest(".scroll");
  const head = box?.matches(".fits") ? box.querySelector("thead").offsetHeight : 0;
  document.documentElement.style.setProperty("--head", `${head}px`);
  const first = node?.closest("tr")?.firstElementChild;
  const pinned = first && !first.contains(node) ? first.offsetWidth + 4 : 0;
  box?.style.setProperty("--pinned", `${pinned}px`);
}
addEventListener("focusin", ({ target }) => {
  if (!target.matches("main a:focus-visible")) return;
  clearOfPins(target);
  target.scrollIntoView({ block: "nearest", inline: "nearest" });
});
// Back then returns to the link that was followed.
addEventListener("click", (event) => {
  const link = event.target.closest("a[id]");
  if (link) history.replaceState(null, "", `#${link.id}`);
});
addEventListener("pageshow", () => {
  const entry = document.getElementById(location.hash.slice(1));
  if (entry?.matches("tr")) {
    clearOfPins(entry);
    entry.scrollIntoView();
  }
  if (!entry?.href) return;
  entry.focus();
  entry.scrollIntoView({ block: "center", inline: "center" });
});
