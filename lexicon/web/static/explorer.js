// Every page: search as you type, the parts that load late, and the theme. All of it is optional.

// The server escapes the lexicon's text, and the page's policy lets no inserted script run.
async function fill(element, address, signal) {
  const url = new URL(address, location);
  url.searchParams.set("bare", "");
  const response = await fetch(url, { signal });
  const text = await response.text();
  element[response.ok ? "innerHTML" : "textContent"] = text;
}

for (const part of document.querySelectorAll("[data-load]")) {
  part.ariaBusy = "true";
  fill(part, part.dataset.load).finally(() => (part.ariaBusy = "false"));
}

// A browser may bring a page back from its memory, with old cards and with what was typed in its forms.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  if ("edit" in document.documentElement.dataset) location.reload();
  else for (const form of document.querySelectorAll("form[autocomplete=off]")) form.reset();
});

// A second click would send the decision again, and be told that the entry has changed.
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || !event.target.matches("[method=post]:not(#editor)")) return;
  if (event.target.ariaDisabled) event.preventDefault();
  event.target.ariaDisabled = "true";
});

const box = document.getElementById("search");
const list = document.getElementById("suggestions");
let asking;

function open(isOpen) {
  list.hidden = !isOpen;
  box.ariaExpanded = String(isOpen);
  choose(null);
}

function choose(option) {
  for (const other of list.children) {
    other.ariaSelected = String(other === option);
    other.id = other === option ? "chosen" : "";
  }
  box.setAttribute("aria-activedescendant", option ? "chosen" : "");
}

box.addEventListener("input", async () => {
  asking?.abort();
  asking = new AbortController();
  // Until the answer comes, the list is that of another text, and nothing in it may be opened.
  choose(null);
  list.inert = true;
  if (!box.value.trim()) return open(false);
  try {
    await fill(list, `${document.documentElement.dataset.root}/suggestions?q=${encodeURIComponent(box.value)}`, asking.signal);
    list.inert = false;
    open(box.form.contains(document.activeElement));
  } catch (error) {
    if (error.name !== "AbortError") open(false);
  }
});

box.addEventListener("keydown", (event) => {
  const options = [null, ...list.querySelectorAll("a")];
  const chosen = list.querySelector("#chosen");
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step && !list.hidden && !list.inert) choose(options.at((options.indexOf(chosen) + step) % options.length));
  else if (event.key === "Enter" && chosen) chosen.click();
  else if (event.key === "Escape") list.hidden ? box.blur() : open(false);
  else return;
  event.preventDefault();
});

// Safari gives a clicked link no focus, so the list would close before the click.
list.addEventListener("mousedown", (event) => event.preventDefault());
box.form.addEventListener("focusout", (event) => box.form.contains(event.relatedTarget) || open(false));

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  box.focus();
  box.select();
});

const theme = document.getElementById("theme");
theme.hidden = false;
theme.addEventListener("click", () => {
  const root = document.documentElement.dataset;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.theme = (root.theme ?? system) === "dark" ? "light" : "dark";
  if (root.theme === system) delete localStorage.theme;
  else localStorage.theme = root.theme;
});
