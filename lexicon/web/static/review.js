// The review queue, from the keyboard. A card says "saved" only when the server has its decision on disk.

const cards = [...document.querySelectorAll(".queue > li[tabindex]")];
const next = document.getElementById("next");
const stops = [...cards, next]; // a decision on the last card leads to the link, so it too can be taken back
const made = []; // this page's decisions that stand, in order
const unsaved = new Map(); // for each card, the decision that did not reach the server
let current, waiting = 0, refusals = 0, saving = Promise.resolve();

function go(card) {
  current = card;
  for (const other of cards) other.classList.toggle("closed", other !== card);
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

function move(step) {
  const place = stops.indexOf(current) + step;
  if (cards[place]) go(cards[place]);
  else if (step > 0) turnPage();
}

// In order, for each decision must see what the one before has left.
function enqueue(work) {
  waiting += 1;
  saving = saving.then(work).finally(() => (waiting -= 1));
}

// The decided cards have left the queue, so the next page need only be told of those that were skipped.
async function turnPage() {
  const seen = refusals;
  await saving;
  for (const [card, choice] of unsaved) enqueue(() => decide(card, choice));
  await saving;
  if (waiting || unsaved.size || refusals > seen) return;
  const url = new URL(location);
  const marks = cards.filter((card) => !standing(card)).map((card) => card.dataset.mark);
  url.searchParams.set("skipped", (url.searchParams.get("skipped") ?? "") + marks.join(""));
  location.assign(url);
}

function standing(card) {
  return made.findLast((decision) => decision.card === card);
}

function tell(card, state, text) {
  Object.assign(card.querySelector("output"), { className: state, textContent: text });
  card.querySelector(".undo").hidden = !standing(card);
  if (state === "failed") card.scrollIntoView({ block: "nearest" });
}

async function fetched(path, options) {
  const response = await fetch(document.documentElement.dataset.root + path, options);
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response;
}

async function redraw(card, sense) {
  const asked = new URLSearchParams(location.search);
  asked.delete("skipped");
  for (const [name, value] of Object.entries({ key: card.dataset.key, sense, bare: "" })) asked.set(name, value);
  const fresh = new DOMParser().parseFromString(await (await fetched(`/card?${asked}`)).text(), "text/html");
  for (const part of [".summary .quiet", ".sense"]) card.querySelector(part).replaceWith(fresh.querySelector(part));
  const drawn = fresh.querySelector("li");
  card.classList.toggle("rejected", drawn.classList.contains("rejected"));
  card.dataset.sense = drawn.classList.contains("rejected") ? sense : drawn.dataset.sense;
  for (const count of fresh.querySelectorAll("data")) document.getElementById(count.id).replaceWith(count);
}

async function show(card, sense, state, text) {
  try {
    await redraw(card, sense);
    tell(card, state, text);
  } catch (error) {
    tell(card, "failed", `${text}, but the card is out of date: ${error.message}`);
  }
}

async function decide(card, choice) {
  // The form is looked up now, for an earlier decision may have redrawn it.
  const body = new URLSearchParams(new FormData(card.querySelector("form")));
  const was = card.dataset.sense;
  body.set(choice.name, choice.value);
  try {
    const { number } = await (await fetched("/corrections?bare", { method: "POST", body })).json();
    made.push({ card, number, was });
  } catch (error) {
    if (![400, 409].includes(error.status)) {
      unsaved.set(card, choice);
      return tell(card, "failed", `Not saved, and tried again at Next: ${error.message}`);
    }
    unsaved.delete(card);
    refusals += 1;
    card.dataset.refused = refusals;
    return show(card, was, "failed", `Not saved: ${error.message}`);
  }
  unsaved.delete(card);
  const verdicts = { confirm: "Confirmed", reject: "Rejected" };
  const texts = { action: verdicts[choice.value], relation: `Now ${choice.label}`, order: `Trajector: ${choice.label}` };
  await show(card, choice.name === "relation" ? choice.value : was, "saved", `✓ ${texts[choice.name]}`);
}

async function undo(decision) {
  if (!decision) return;
  const { card, number, was } = decision;
  try {
    await fetched("/undo?bare", { method: "POST", body: new URLSearchParams({ number }) });
  } catch (error) {
    if (error.status !== 409) return tell(card, "failed", `Not undone: ${error.message}`);
  }
  made.splice(made.indexOf(decision), 1);
  await show(card, was, "", "Undone");
  go(card);
}

for (const card of cards) {
  card.addEventListener("click", (event) => {
    // The first click has moved on, and put the next card's button under the second.
    if (event.detail > 1 && event.target.closest("a, button")) event.preventDefault();
    else if (event.target.closest(".undo")) enqueue(() => undo(standing(card)));
    else if (card !== current && event.detail < 2 && !event.target.closest("a, button")) go(card);
  });
  card.addEventListener("submit", (event) => {
    const { name, value } = event.submitter;
    const choice = { name, value, label: event.submitter.querySelector("span").textContent };
    const refused = card.dataset.refused;
    event.preventDefault();
    tell(card, "", "Saving…");
    // If the decision before it is refused, the user has yet to see what the card now says.
    enqueue(() => refused === card.dataset.refused && decide(card, choice));
    go(stops[stops.indexOf(card) + 1]);
  });
}

if (cards.length) {
  go(cards[0]);
  scrollTo(0, 0);
  next.addEventListener("click", (event) => {
    event.preventDefault();
    if (event.detail < 2) turnPage();
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
    const step = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 }[event.key];
    const button = [...current.querySelectorAll("[data-shortcut]")].find((b) => b.dataset.shortcut === event.key);
    if (step) move(step);
    else if (event.repeat) return; // a held key must not decide unread cards
    else if (event.key === "u") enqueue(() => undo(made.at(-1)));
    else if (button) button.click();
    else return;
    event.preventDefault();
  });
  addEventListener("beforeunload", (event) => (waiting || unsaved.size) && event.preventDefault());
}
