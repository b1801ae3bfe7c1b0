// The review queue, from the keyboard. A card says "saved" only when the server has its correction on disk.

const cards = [...document.querySelectorAll(".queue > li[tabindex]")];
const next = document.getElementById("next");
const stops = [...cards, next]; // a decision on the last card leads to the link, so it too can be taken back
const left = document.getElementById("left");
const total = Number(left.textContent.replaceAll(",", ""));
const decided = new Set();
let current, waiting = 0, failures = 0, saving = Promise.resolve(true);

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

// The decided cards have left the queue, so the next page need only be told of those that were skipped.
async function turnPage() {
  const seen = failures;
  await saving;
  if (waiting || failures > seen) return;
  const url = new URL(location);
  const marks = cards.filter((card) => !decided.has(card)).map((card) => card.dataset.mark);
  url.searchParams.set("skipped", (url.searchParams.get("skipped") ?? "") + marks.join(""));
  location.assign(url);
}

function tell(card, state, text) {
  Object.assign(card.querySelector("output"), { className: state, textContent: text });
}

async function fetched(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

async function redraw(card, key, sense) {
  const text = await fetched(`/review?${new URLSearchParams({ key, sense })}`);
  const fresh = new DOMParser().parseFromString(text, "text/html").querySelector(".queue > li[tabindex]");
  for (const part of [".summary .quiet", ".sense"]) card.querySelector(part).replaceWith(fresh.querySelector(part));
}

async function save(card, button) {
  // The form is looked up now, for an earlier decision may have redrawn it.
  const body = new URLSearchParams(new FormData(card.querySelector("form")));
  body.set(button.name, button.value);
  const label = button.querySelector("span").textContent;
  let fault = "Not saved";
  try {
    await fetched("/corrections?bare", { method: "POST", body });
    decided.add(card);
    fault = "Saved, but the card is out of date";
    if (button.name !== "action") await redraw(card, body.get("phrase"), body.get("relation") ?? body.get("shown_relation"));
  } catch (error) {
    failures += 1;
    tell(card, "failed", `${fault}: ${error.message}`);
    return card.scrollIntoView({ block: "nearest" });
  } finally {
    waiting -= 1;
  }
  const verdicts = { confirm: "Confirmed", reject: "Rejected" };
  const texts = { action: verdicts[button.value], relation: `Now ${label}`, order: `Trajector: ${label}` };
  tell(card, "saved", `✓ ${texts[button.name]}`);
  card.classList.toggle("rejected", button.value === "reject");
  left.textContent = (total - decided.size).toLocaleString("en");
}

for (const card of cards) {
  card.addEventListener("click", (event) => card === current || event.target.closest("a, button") || go(card));
  card.addEventListener("submit", (event) => {
    const { submitter } = event;
    event.preventDefault();
    tell(card, "", "Saving…");
    waiting += 1;
    saving = saving.then(() => save(card, submitter)); // in order, since later rows win
    go(stops[stops.indexOf(card) + 1]);
  });
}

if (cards.length) {
  go(cards[0]);
  scrollTo(0, 0);
  next.addEventListener("click", (event) => {
    event.preventDefault();
    turnPage();
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
    const step = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 }[event.key];
    const button = [...current.querySelectorAll("[data-key]")].find((b) => b.dataset.key === event.key);
    if (step) move(step);
    else if (button && !event.repeat) button.click(); // a held key must not decide unread cards
    else return;
    event.preventDefault();
  });
  addEventListener("beforeunload", (event) => waiting && event.preventDefault());
}
